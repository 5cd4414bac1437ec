"""Reading the scenario's and the policies' files again, without losing one's place."""

from dataclasses import replace

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.runs.loading import reloaded
from bandit_tui.runs.recording import pulls_of, record_of
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.study.lessons import tour
from bandit_tui.study.session import what_if
from bandit_tui.study.session.study import Study
from bandit_tui.support.errors import InputError


def reload_files(study: Study) -> None:
    plan = study.plan
    scenario = plan.chosen_runs[0].scenario
    algorithms = [*(run.algorithm for run in plan.chosen_runs), *plan.view.compare.algorithms, *study.given]
    # A pipe can be read only once.
    has_file = bool(scenario.inputs) and all(path.is_file() or not path.exists() for path in scenario.inputs)
    world = scenario.own_world.code.inputs[:1] if scenario.own_world else ()
    paths = [*scenario.inputs[:has_file], *world, *(path for one in algorithms for path in one.inputs[:1])]
    if not paths:
        raise InputError("There is no file to reload. Open a scenario file, or a policy with -a mine.py.")
    try:
        # What a stop has changed is for the new file to say.
        scenario = scenario.original() if plan.has_runs_of_stop and not plan.quiz else scenario
        _reload(study, _read_again(scenario) if has_file else scenario)
    except InputError as error:
        raise type(error)(f"Not reloaded: {error}") from None
    names = " and ".join(dict.fromkeys(path.name for path in paths))
    study.tell(f"Reloaded {names}. {study.notice.text}".strip())


def _read_again(old: Scenario) -> Scenario:
    """The same one if nothing can have changed, so that its runs need not be played again."""
    if played := old.origin.played:
        scenario = _read_again(played.scenario.undealt) if played.scenario.inputs else played.scenario
        run = Run(scenario, played.algorithm.reloaded(), played.index)
        return record_of(run, *pulls_of(run))
    new = reloaded(old)
    return old if new.origin.file == old.origin.file and not new.data else new


def _reload(study: Study, scenario: Scenario) -> None:
    old = study.plan
    read: list[tuple[Algorithm, Algorithm]] = []

    def fresh(algorithm: Algorithm) -> Algorithm:
        """Read once, so that it equals itself wherever it is used."""
        if not (new := next((new for one, new in read if one == algorithm), None)):
            read.append((algorithm, new := algorithm.reloaded()))
        return new

    given = tuple(map(fresh, study.given))
    visit, cursors = _visit_again(study, scenario, given)
    compare = old.view.compare._replace(algorithms=tuple(map(fresh, old.view.compare.algorithms)))
    view = old.view.imposed(compare=compare)
    if visit and old.visit and old.has_runs_of_stop and not old.quiz:
        # Whoever has not moved from the stop moves with it.
        t = visit.round if old.round == old.visit.round else min(old.round, visit.runs[0].scenario.horizon)
        view = visit.view if old.view == old.visit.view else view
        study.change_to(replace(old, chosen_runs=visit.runs, round=t, view=view, ghost=visit.ghost), cursors)
    else:
        runs = [_follow(run, scenario, fresh(run.algorithm), len(old.chosen_runs)) for run in old.chosen_runs]
        what_if.switch(study, runs, view=view)
    same_arms = study.run.scenario.names == old.runs[0].scenario.names
    bookmark = old.bookmark if old.bookmark < len(scenario.file.tour) else 0
    study.update(visit=visit, bookmark=bookmark, breakpoints=old.breakpoints if same_arms else ())
    study.given = given


def _visit_again(
    study: Study, scenario: Scenario, given: tuple[Algorithm, ...]
) -> tuple[tour.Visit | None, list[Cursor]]:
    old, count = study.plan.visit, len(scenario.file.tour)
    if not (old and count):
        return None, []
    visit, cursors = tour.visit_to(scenario, min(old.number, count - 1), given, study.cursor_for)
    return replace(visit, answered=old.answered and visit.awaits_answer), cursors


def _follow(run: Run, scenario: Scenario, algorithm: Algorithm, lanes: int) -> Run:
    """What the user had left to the old file is left to the new one."""
    old = run.scenario
    is_usual = lanes == 1 and run.algorithm == as_algorithm(old.algorithms[0])
    return Run(scenario, None if is_usual else algorithm, None if run.index == old.file.run else run.index)
