"""A plan as the shell command that opens it. `cli/placing.py` reads what this writes."""

import shlex
from collections.abc import Iterator, Sequence
from dataclasses import fields

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.parameters import spelled
from bandit_tui.runs.scenario import Scenario
from bandit_tui.study.cursor.spelling import spelling_of
from bandit_tui.study.ghost import Ghost
from bandit_tui.study.lessons.quiz import Quiz
from bandit_tui.study.lessons.tour import uses_given
from bandit_tui.study.session.moment import StudyPlan
from bandit_tui.study.session.study import fresh_plan
from bandit_tui.support.text import as_listed, shell_line


def command_line(plan: StudyPlan, given: Sequence[Algorithm] = (), more: Sequence[str] = ()) -> str:
    first, *others = plan.chosen_runs
    scenario, visit = first.scenario, plan.visit
    given = given if uses_given(scenario.file.tour, given) else ()
    answer = ["--answer"] * bool(visit and visit.answered)
    more = [*_breakpoint_flags(plan), *more]
    if visit and plan.is_at_stop:
        words = [*scenario.origin.words, *_each("-a", given), "--stop", str(visit.number + 1)]
        return shell_line(["bandit-tui", *words, *answer, *more])
    words = [*_each("-a", [run.algorithm for run in others]), *_view_flags(plan), *_mode_flags(plan), *answer]
    words += _each("--given", given) if list(given) != [run.algorithm for run in plan.chosen_runs] else []
    words += (
        _ghost_flags(plan.ghost) if plan.ghost and plan.ghost.run.scenario.origin is scenario.origin else []
    )
    # Without --at, a game or a quiz would open at its own round.
    words += ["--at", "0"] * (plan.hides_future and not plan.round and bool(plan.played or plan.quiz))
    return f"{first.command(plan.round)} {shell_line([*words, *more])}".rstrip()


def _each(flag: str, algorithms: Sequence[Algorithm]) -> list[str]:
    return [word for algorithm in algorithms for word in (flag, algorithm.spec)]


def _breakpoint_flags(plan: StudyPlan) -> Iterator[str]:
    for point in plan.breakpoints:
        yield from ("--break", spelling_of(point, plan.runs[0].scenario))


def _view_flags(plan: StudyPlan) -> Iterator[str]:
    """Only what differs from how the app opens."""
    view, usual, names = plan.view, fresh_plan(plan.chosen_runs).view, plan.runs[0].scenario.names
    compare = view.compare
    # Settings for a tab imply that tab.
    if view.tab != ("run" if plan.hides_future else plan.first_tab) or compare != usual.compare or view.lab:
        yield from ("--view", view.tab)
    for flag, value, differs in (
        ("--panel", view.panel + 1, view.panel),
        ("--arm", names[min(view.arm or 0, len(names) - 1)], view.arm != (0 if plan.hides_future else None)),
        ("--row", (view.row or 0) + 1, view.row is not None),
        ("--example", view.example, view.example != usual.example),
        ("--scroll", view.scroll, view.scroll),
        ("--order", view.order, view.order != usual.order),
        ("--runs", compare.runs, compare.runs != usual.compare.runs),
        ("--over", compare.over, compare.over),
    ):
        yield from (flag, str(value)) if differs else ()
    yield from _each("--compare", compare.algorithms)
    if lab := view.lab:
        values = {one: getattr(lab, one.name) for one in fields(lab) if one.init}
        settings = [f"{one.name}={spelled(value)}" for one, value in values.items() if value != one.default]
        yield from ("--lab", ",".join(settings)) if settings else ()
    yield from ["--log-time"] * view.log
    if view.true_means != (usual.true_means and not plan.game):
        yield "--show-means" if view.true_means else "--hide-means"


def _mode_flags(plan: StudyPlan) -> Iterator[str]:
    scenario = plan.runs[0].scenario
    if game := plan.game:
        words = {arm: as_listed(_short_name(scenario, arm)) for arm in set(game.arms)}
        yield from ("--pulled", ",".join(words[arm] for arm in game.arms)) if game.pulls else ["--by-hand"]
    if plan.quiz:
        yield from _quiz_flags(plan.quiz, scenario)
    if plan.visit:
        yield from ("--caption", str(plan.visit.number + 1))


def _short_name(scenario: Scenario, arm: int) -> str:
    """Its number, unless that is some arm's name."""
    number = str(scenario.order[arm] + 1)
    return scenario.names[arm] if number in scenario.names else number


def _quiz_flags(quiz: Quiz, scenario: Scenario) -> list[str]:
    answered = quiz.guess is not None
    words = ["--score", f"{quiz.right - quiz.was_right}/{quiz.asked - answered}"]
    words += [] if quiz.start is None else ["--question", str(quiz.start)]
    return words if quiz.guess is None else [*words, "--guess", _short_name(scenario, quiz.guess)]


def _ghost_flags(ghost: Ghost) -> list[str]:
    run, scenario = ghost.run, ghost.run.scenario
    words = [*scenario.arguments()[len(scenario.origin.words) :], "-a", run.algorithm.spec]
    words += ["--run", str(run.index)] * (run.index != scenario.file.run)
    return ["--ghost", shlex.join(words)]
