"""The options that say which moment to show, for the app, `snapshot`, `record` and `serve`."""

from typing import TYPE_CHECKING

import click

from bandit_tui.cli.options import (
    COUNT,
    Options,
    arms_option,
    at_option,
    combined,
    run_option,
    scenario_options,
)
from bandit_tui.scenario.tabs import EXAMPLES, ORDERS, TABS

if TYPE_CHECKING:
    from bandit_tui.drawing.glyphs import Charset
    from bandit_tui.study.session.study import Study
    from bandit_tui.tui.viewer import Viewer

_THEMES = ("dark", "light", "terminal")

_view_options = combined(
    click.option("--view", type=click.Choice(TABS, case_sensitive=False), help="The tab to show."),
    click.option("--panel", metavar="NAME", help="Which of the tab's views, by name or number."),
    click.option("--arm", metavar="ARM", help="The arm to select, by name or number."),
    click.option("--order", type=click.Choice(ORDERS), help="How the arms are sorted."),
    click.option("--row", type=click.IntRange(1), metavar="N", help="When, Compare: the row to select."),
    click.option("--scroll", type=int, metavar="PAGES", help="Table tab: how far it is scrolled."),
    click.option("--log-time", is_flag=True, help="Use a logarithmic time axis."),
    click.option("--hide-means", is_flag=True, help="Hide the true means."),
    click.option("--show-means", is_flag=True, help="Show them where they would be hidden."),
    click.option("--ghost", metavar="FLAGS", help="Add the curve of another run, such as '-a se --seed 1'."),
    click.option("--runs", type=COUNT, help="Compare tab: the runs of each algorithm."),
    click.option("--over", metavar="KEY=V1,V2,...", help="Compare tab: what to sweep."),
    click.option("--compare", multiple=True, metavar="SPEC", help="Compare tab: an algorithm to show."),
    click.option("--example", type=click.Choice(EXAMPLES), help="Compare tab: the run to select."),
    click.option("--lab", metavar="KEY=VALUE,...", help="Lab tab: its settings, such as m=400,epsilon=0.05."),
)
_mode_options = combined(
    click.option("--stop", type=COUNT, help="A stop of the scenario's tour, from 1."),
    click.option("--caption", type=COUNT, help="That stop's caption, over what the other flags show."),
    click.option("--answer", is_flag=True, help="With a stop: show the answer to its question."),
    click.option("--given", multiple=True, metavar="SPEC", help="A policy for the tour, in place of -a."),
    click.option("--by-hand", is_flag=True, help="Play the run yourself."),
    click.option("--pulled", metavar="ARM,ARM,...", help="The same, with these pulls made."),
    click.option("--quiz", is_flag=True, help="Start the quiz."),
    click.option("--score", metavar="RIGHT/ASKED", help="Take up a quiz with this score."),
    click.option("--question", type=COUNT, metavar="ROUND", help="Quiz: ask the question after this round."),
    click.option("--guess", metavar="ARM", help="Quiz: answer it."),
)
moment_options = combined(
    at_option,
    click.option(
        "--pulls", metavar="FILE|SPEC", help="A record, or a policy playing SCENARIO, to hold against -a."
    ),
    arms_option,
    _view_options,
    _mode_options,
    click.option(
        "--break",
        "breakpoints",
        multiple=True,
        metavar="WHEN",
        help="A breakpoint, such as elimination, pull=ARM, pulls=ARM:100 or regret=50.",
    ),
    click.option("--theme", type=click.Choice(_THEMES, case_sensitive=False), help="Colours."),
    click.option("--ascii", "ascii_only", is_flag=True, help="Draw with ASCII characters only."),
    run_option,
    scenario_options,
)
app_options = combined(
    click.option("--fps", type=click.FloatRange(0.1, 240), default=30, help="The most frames a second."),
    click.option("--speed", metavar="N|max", help="The rounds that play goes through in a second."),
    click.option("--tour", is_flag=True, help="Play the scenario's tour by itself, on a loop."),
    moment_options,
)


def study_from(options: Options) -> "tuple[Study, Viewer]":
    from bandit_tui.cli.placing import placed_study
    from bandit_tui.tui.viewer import Viewer

    study = placed_study(options)
    return study, Viewer(study.plan)


def charset_from(options: Options, *, for_terminal: bool = True) -> "Charset":
    """A file or a browser can hold any character, whatever this terminal shows."""
    from bandit_tui.drawing.glyphs import terminal_charset

    return "ascii" if options["ascii_only"] else terminal_charset() if for_terminal else "unicode"
