"""The study that a command line describes. It reads what `study/session/command.py` writes."""

import shlex
from dataclasses import replace
from typing import Any

import click

from bandit_tui.algorithms.spec import Algorithm, parse_settings
from bandit_tui.cli.given import algorithms_from, runs_from, scenario_keys, with_means_moved
from bandit_tui.cli.options import Options, algorithm_option, change_options, run_option
from bandit_tui.runs.run import Run
from bandit_tui.study.cursor.spelling import breakpoint_from
from bandit_tui.study.ghost import Ghost
from bandit_tui.study.lessons import by_hand, quiz, tour
from bandit_tui.study.lessons.panels import panel_index
from bandit_tui.study.session import modes, what_if
from bandit_tui.study.session.study import MOST_LANES, Study
from bandit_tui.study.viewpoint import Viewpoint
from bandit_tui.support.errors import InputError, located, unknown
from bandit_tui.support.numbers import whole_number
from bandit_tui.support.text import names_in

_SET_BY_A_STOP = {"at": "--at", "algorithms": "-a", "index": "--run", "seed": "--seed"}
_SET_BY_A_STOP |= {"horizon": "--horizon", "forced": "--force", "moved": "--mean", "caption": "--caption"}
_SET_BY_A_STOP |= {"alternative": "--alternative"}


def placed_study(options: Options) -> Study:
    """Several -a make a race."""
    runs = [_as_shown(run, options) for run in runs_from(options, most=MOST_LANES, required=False)]
    study = Study(runs, runs[0].round_from(options["at"] or 0))
    study.given = _algorithms(options["given"], study, options)
    study.given = study.given or tuple(run.algorithm for run in runs if options["algorithms"])
    _join_tour(study, options)
    _join_game(study, options)
    _join_quiz(study, options)
    if options["at"]:
        _go_on_to(study, runs[0].round_from(options["at"]))
    if options["ghost"]:
        with located("--ghost"):
            study.update(ghost=_ghost(study, options))
    with located("--break"):
        points = [breakpoint_from(text, study.run.scenario) for text in options["breakpoints"]]
    study.update(view=_view(study, options), breakpoints=tuple(dict.fromkeys(points)), undo=())
    study.tell(what_if.opening_notes(runs))
    return study


def _as_shown(run: Run, options: Options) -> Run:
    if not options.get("visitor"):
        return run
    from bandit_tui.sharing.visitors import without_folders

    return without_folders(run)


def _algorithms(specs: tuple[str, ...], study: Study, options: Options) -> tuple[Algorithm, ...]:
    scenario = study.plan.chosen_runs[0].scenario
    return tuple(
        _as_shown(Run(scenario, one), options).algorithm for one in algorithms_from({"algorithms": specs})
    )


def _join_tour(study: Study, options: Options) -> None:
    scenario, at_stop = study.run.scenario, options["stop"] is not None or options.get("tour")
    if (at_stop or options["caption"] is not None) and not scenario.file.tour:
        raise InputError(f"{scenario.label} has no tour. Choose a lesson from bandit-tui list.")
    if at_stop:
        for key, flag in _SET_BY_A_STOP.items():
            is_for_tour = key == "algorithms" and tour.uses_given(scenario.file.tour, study.given)
            if options[key] not in (None, ()) and not is_for_tour:
                raise InputError(
                    f"{flag} has no effect on a tour, whose stops choose their own runs. Drop it."
                )
        modes.visit_stop(study, 0 if options["stop"] is None else options["stop"] - 1)
    elif options["caption"] is not None:
        visit, _ = tour.visit_to(scenario, options["caption"] - 1, study.given, study.cursor_for)
        study.update(visit=visit)
    if options["answer"]:
        if not (visit_now := study.plan.visit) or not visit_now.awaits_answer:
            raise InputError("--answer needs a stop that has one. Choose it with --stop.")
        study.update(visit=replace(visit_now, answered=True))


def _join_game(study: Study, options: Options) -> None:
    if not (options["by_hand"] or options["pulled"]):
        return
    with located("--pulled"):
        arms = [
            by_hand.scenario_for_hand(study.run).arm_index(arm) for arm in names_in(options["pulled"] or "")
        ]
        if len((game := by_hand.game_on(study.run, arms)).pulls) < len(arms):
            raise InputError(f"pull {len(game.pulls) + 1:,} is of a sleeping arm, or after the run's end.")
    modes.toggle_playing_by_hand(study)
    study.change(game=game, round=game.played)


def _join_quiz(study: Study, options: Options) -> None:
    if not options["quiz"] and all(options[key] is None for key in ("score", "question", "guess")):
        return
    if study.plan.game:
        raise InputError("a quiz is about an algorithm's pulls, not your own. Drop one of the two.")
    t = study.plan.round
    modes.toggle_quiz(study)
    if options["score"] is not None:
        with located("--score"):
            study.update(quiz=_score(options["score"]), round=t)
    if options["question"] is not None:
        asked = quiz.ask(study.cursor, study.plan.quiz or quiz.Quiz(), max(0, options["question"]))
        study.update(quiz=asked, round=asked.round)
    if options["guess"] is not None:
        if not (study.plan.quiz and study.plan.quiz.is_open):
            raise InputError("--guess has no question to answer. Give one with --question.")
        modes.answer_quiz(study, study.run.scenario.arm_index(options["guess"]))


def _score(text: str) -> quiz.Quiz:
    right, slash, asked = text.partition("/")
    if not slash or not 0 <= whole_number(right) <= whole_number(asked):
        raise InputError("write the right answers and then all of them, like 2/3.")
    return quiz.Quiz(whole_number(asked), whole_number(right))


def _go_on_to(study: Study, t: int) -> None:
    """An open question has its own round."""
    if not (study.plan.quiz and study.plan.quiz.is_open):
        study.update(round=min(t, study.last_round))


@click.command(add_help_option=False)
@algorithm_option
@run_option
@change_options
def _ghost_flags() -> None:
    """Only ever parsed."""


def _ghost(study: Study, options: Options) -> Ghost:
    """Its flags change the scenario as that was opened."""
    try:
        flags = _ghost_flags.make_context("--ghost", shlex.split(options["ghost"])).params
    except (click.UsageError, ValueError) as error:
        raise InputError(f"{error} It takes -a, --run, --seed, --horizon, --force and --mean.") from None
    scenario = study.run.scenario.original().changed(**scenario_keys(flags))
    algorithm, *_ = *_algorithms(flags["algorithms"], study, options), None
    run = Run(with_means_moved(scenario, flags), algorithm, flags["index"])
    return Ghost.played(run, study.run, study.plan.round)


def _view(study: Study, options: Options) -> Viewpoint:
    view, run = study.plan.view, study.plan.chosen_runs[0]
    compare = {key: options[key] for key in ("runs", "over") if options[key] is not None}
    compare |= {"algorithms": _algorithms(options["compare"], study, options)} if options["compare"] else {}
    tab = options["view"] or ("compare" if compare else "lab" if options["lab"] else view.tab)
    changes = {key: options[key] for key in ("order", "scroll", "example") if options[key] is not None}
    if options["arm"] is not None:
        changes["arm"] = study.run.scenario.arm_index(options["arm"])
    if options["row"]:
        changes["row"] = options["row"] - 1
    if options["lab"]:
        with located("--lab"):
            changes["lab"] = _lab(options["lab"])
    view = replace(
        view if tab == view.tab else view.on_tab(tab),
        compare=view.compare._replace(**compare),
        log=view.log or options["log_time"],
        true_means=(view.true_means or options["show_means"]) and not options["hide_means"],
        **changes,
    )
    with located("--panel"):
        return replace(view, panel=panel_index(options["panel"], view, run)) if options["panel"] else view


def _lab(settings: str) -> Any:
    from bandit_tui.experiments.lab.concentration import LAB_KEYS, Lab

    values = parse_settings(settings)
    for key in (key for key in values if key not in LAB_KEYS):
        raise unknown("setting", key, LAB_KEYS)
    return Lab(**{key: LAB_KEYS[key](text) for key, text in values.items()})
