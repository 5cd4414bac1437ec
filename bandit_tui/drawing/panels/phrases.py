"""Words in a panel: their inks, where their lines break, and the room that they take."""

import re
from collections.abc import Sequence

from bandit_tui.drawing.palette import arm_ink
from bandit_tui.drawing.sheet import Area, Span
from bandit_tui.problems.views import Phrase

_WITHIN_A_FORMULA = re.compile(
    r"(?<=\w) (?=[+−=×] [-\d])|(?<=\w.[+−=×]) (?=[-\d])|(?<=\w) (?=ln )|(?<=\bln) "
)


def unbroken(text: str) -> str:
    """Keeps each sum and logarithm on one line."""
    return _WITHIN_A_FORMULA.sub("\xa0", text)


def words_width(page: Area) -> int:
    """For a panel of sentences beside a chart."""
    return max(44, min(64, page.width * 2 // 5))


def spans_of(line: Sequence[Phrase]) -> list[Span]:
    return [(text, ink if isinstance(ink, str) else arm_ink(ink)) for text, ink in line]


def write_phrases(row: Area, line: Sequence[Phrase]) -> int:
    """A click on what is in an arm's colour selects that arm. Returns the column after them."""
    x = 0
    for (_, ink), span in zip(line, spans_of(line), strict=True):
        x = row.button(x, [span], "" if isinstance(ink, str) else f"select_arm({ink})")
    return x
