"""What `list --stops` prints: where each stop of a tour is, and what it is about."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from bandit_tui.cli.output import print_table, print_text
from bandit_tui.support.errors import InputError
from bandit_tui.support.text import printable, shell_line

if TYPE_CHECKING:
    from bandit_tui.scenario.tour_schema import Stop


def print_stops(sources: Sequence[str]) -> None:
    from bandit_tui.runs.loading import load_scenario

    tours = {name: one for name in sources if (one := load_scenario(name, load_code=True)).file.tour}
    if not tours:
        raise InputError("nothing that was found has a tour. For the lessons, run: bandit-tui list")
    for name, scenario in tours.items():
        print_text(printable(f"{scenario.title_for(False)}: bandit-tui {shell_line([name])} --stop N"))
        stops = enumerate(scenario.file.tour, 1)
        print_table(
            [(str(number), one.view, _moment(one), _gist(one)) for number, one in stops], "><<<", "  "
        )
        print_text()


def _moment(stop: "Stop") -> str:
    if stop.view in ("compare", "lab"):
        return ""
    return printable(stop.event or f"at {stop.at or 0}")


def _gist(stop: "Stop") -> str:
    """The question for the class, or else the caption's first sentence."""
    from bandit_tui.study.lessons.captions import blanked

    text = " ".join((stop.question or stop.caption).split())
    return printable(blanked(text if stop.question else re.split(r"(?<=[.?!]) ", text)[0]))
