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
from bandit_tui.cli.sections import under
from bandit_tui.scenario.tabs import EXAMPLES, ORDERS, TABS

if TYPE_CHECKING:
    from bandit_tui.drawing.glyphs import Charset
    from bandit_tui.study.session.study import Study
    from bandit_tui.tui.viewer import Viewer

_THEMES = ("dark", "light", "terminal")
_showing, _touring = map(under, ("What is shown", "Tours, games and quizzes"))

_view_options = combined(
    _showing("--view", type=click.Choice(TABS, case_sensitive=False), help="The tab to show."),
    _showing("--panel", metavar="NAME", help="Which of the tab's views, by name or number."),
    _showing("--arm", metavar="ARM", help="The arm to select, by name or number."),
    _showing("--order", type=click.Choice(ORDERS), help="How the arms are sorted."),
    _showing("--row", type=click.IntRange(1), metavar="N", help="When, Compare: the row to select."),
    _showing("--scroll", type=int, metavar="PAGES", help="Table tab: how far it is scrolled."),
    _showing("--log-time", is_flag=True, help="Use a logarithmic time axis."),
    _showing("--hide-means", is_flag=True, help="Hide the true means."),
    _showing("--show-means", is_flag=True, help="Show them where they would be hidden."),
    _showing("--ghost", metavar="FLAGS", help="Add the curve of another run, such as '-a se --seed 1'."),
    _showing("--runs", type=COUNT, help="Compare tab: the runs of each algorithm."),
    _showing("--over", metavar="KEY=V1,V2,...", help="Compare tab: what to sweep."),
    _showing("--compare", multiple=True, metavar="SPEC", help="Compare tab: an algorithm to show."),
    _showing("--example", type=click.Choice(EXAMPLES), help="Compare tab: the run to select."),
    _showing("--lab", metavar="KEY=VALUE,...", help="Lab tab: its settings, such as m=400,epsilon=0.05."),
)
_mode_options = combined(
    _touring("--stop", type=COUNT, help="A stop of the scenario's tour, from 1."),
    _touring("--caption", type=COUNT, help="That stop's caption, over what the other flags show."),
    _touring("--answer", is_flag=True, help="With a stop: show the answer to its question."),
    _touring("--given", multiple=True, metavar="SPEC", help="A policy for the tour, in place of -a."),
    _touring("--by-hand", is_flag=True, help="Play the run yourself."),
    _touring("--pulled", metavar="ARM,ARM,...", help="The same, with these pulls made."),
    _touring("--quiz", is_flag=True, help="Start the quiz."),
    _touring("--score", metavar="RIGHT/ASKED", help="Take up a quiz with this score."),
    _touring("--question", type=COUNT, metavar="ROUND", help="Quiz: ask the question after this round."),
    _touring("--guess", metavar="ARM", help="Quiz: answer it."),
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
