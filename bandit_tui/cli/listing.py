from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.given import scenario_from, scenario_keys
from bandit_tui.cli.options import complete_scenario, json_option, scenario_flags
from bandit_tui.cli.output import print_json, print_table, print_text
from bandit_tui.cli.stops import print_stops
from bandit_tui.core.course import Week
from bandit_tui.support.errors import InputError
from bandit_tui.support.searching import is_found
from bandit_tui.support.text import printable, printable_lines, shell_line

if TYPE_CHECKING:
    from bandit_tui.algorithms.spec import Algorithm
    from bandit_tui.runs.scenario import Scenario
    from bandit_tui.scenario.catalog import Entry


@click.command("list")
@click.argument("words", nargs=-1)
@click.option(
    "--for", "scenario", metavar="SCENARIO", shell_complete=complete_scenario, help="Only what fits it."
)
@click.option("--stops", is_flag=True, help="List the stops of those lessons' tours, or of a file's.")
@json_option
@scenario_flags
def list_command(words: tuple[str, ...], stops: bool, as_json: bool, **options: Any) -> None:
    """List the lessons and the algorithms, week by week.

    WORDS are sought in names, weeks and descriptions: try 'list thompson' or 'list week 5'.
    """
    from bandit_tui.scenario.catalog import bundled_paths, bundled_scenarios

    typed = " ".join(words)
    lessons = [one for one in bundled_scenarios() if is_found(typed, f"{one.name} {one.title}", one.about)]
    algorithms = [one for one in _algorithms() if is_found(typed, f"{one.name} {one.title}", one.about)]
    if options["scenario"] is not None or options["means"] or options["world"] or scenario_keys(options):
        scenario = scenario_from(options, required=False)
        lessons = [one for one in lessons if _is_like(scenario, one)]
        algorithms = [one for one in algorithms if not one.refusal(scenario.setting)]
    if stops:
        if as_json:
            raise InputError("--stops is for reading, and has no JSON. Drop one of the two.")
        is_named = typed in bundled_paths() or "." in typed
        print_stops([typed] if is_named else [one.name for one in lessons])
        return
    if as_json:
        print_json({"scenarios": [*map(_lesson_json, lessons)], "algorithms": [*map(_json, algorithms)]})
        return
    _print_weeks(lessons, algorithms)
    if not lessons and not algorithms:
        print_text(f"Nothing matches '{printable(typed)}'. Try fewer words.")
    if typed in bundled_paths() or ("." in typed and not lessons and not algorithms):
        print_text(printable(f"For what fits that scenario: bandit-tui list --for {shell_line([typed])}"))


def _algorithms() -> "list[Algorithm]":
    from bandit_tui.algorithms.catalog import BUILT_IN
    from bandit_tui.plugins.loading.specs import as_algorithm, registered

    algorithms = [as_algorithm(name) for name in BUILT_IN]
    for name in registered():
        try:
            algorithms.append(as_algorithm(name))
        except InputError as error:  # One broken package must not hide the rest.
            click.echo(printable_lines(str(error)), err=True)
    return algorithms


def _is_like(scenario: "Scenario", lesson: "Entry") -> bool:
    """Whether both pose one problem, and in settings that call for the same algorithms."""
    from bandit_tui.runs.loading import load_scenario

    other, problem = load_scenario(lesson.name), scenario.problem
    is_same = other.problem == problem
    return is_same and problem.algorithms(other.setting) == problem.algorithms(scenario.setting)


def _place(week: Week | None) -> dict[str, object]:
    return {"group": week and week.value, "week": week and week.number}


def _lesson_json(lesson: "Entry") -> dict[str, object]:
    return {"name": lesson.name, "title": lesson.title, "description": lesson.description} | _place(
        lesson.week
    )


def _json(algorithm: "Algorithm") -> dict[str, object]:
    defaults = {name: one.default for name, one in algorithm.parameters.items()}
    return {"name": algorithm.name, "title": algorithm.title, "parameters": defaults} | _place(algorithm.week)


def _defaults(algorithm: "Algorithm") -> str:
    return ", ".join(f"{name}={one.shown_default}" for name, one in algorithm.own_parameters.items())


def _print_weeks(lessons: "Sequence[Entry]", algorithms: "Sequence[Algorithm]") -> None:
    """The columns line up from week to week."""
    names = max([len(one.name) for one in lessons] + [len(one.name) for one in algorithms], default=0)
    titles = max([len(one.title) for one in algorithms], default=0)
    for week in (*Week, None):
        rows = [("lesson", one.name.ljust(names), one.title) for one in lessons if one.week is week]
        rows += [
            ("    -a", one.name.ljust(names), f"{one.title:<{titles}}  {_defaults(one)}")
            for one in algorithms
            if one.week is week
        ]
        if rows:
            print_text(week.heading if week else "From other packages")
            print_table(rows, "<<<", "  ")
            print_text()
    if lessons:
        print_text(
            f"To take a lesson: bandit-tui {lessons[0].name} --stop 1. To list its stops, add --stops here."
        )
    if algorithms:
        print_text("Algorithms (-a) are shown with their defaults. All take ties=first and doubling=true.")
