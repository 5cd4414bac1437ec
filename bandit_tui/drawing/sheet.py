"""A grid of character cells, and rectangles of it to draw in."""

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import groupby
from typing import NamedTuple

from rich.cells import cell_len, chop_cells, split_graphemes
from rich.segment import Segment

from bandit_tui.drawing.glyphs import Charset, reduced, stand_in
from bandit_tui.drawing.palette import Theme, style_of
from bandit_tui.support.text import fitted, printable

Span = tuple[str, str]
"""Text and its ink."""

_LEAST_SUBTITLE = 12
_ONE_CELL_EACH = re.compile("[ -~®-˿Α-ω‐-‧←-⋿─-◼⠀-⣿]*")


def next_view(name: str) -> list[Span]:
    """A note that says what the v key would show, if anything."""
    return [("v", "accent bold"), (f" {name}", "muted")] if name else []


class Zone(NamedTuple):
    """Where a click runs an action."""

    x: int
    y: int
    width: int
    height: int
    action: str
    slides: bool = False
    """Whether the action takes how far along the zone the pointer is, from 0 to 1, and follows a drag."""
    release: str = ""
    """The action for when the button is let go."""


class Sheet:
    def __init__(self, width: int, height: int, charset: Charset = "unicode") -> None:
        self.width, self.height, self.charset = width, height, charset
        self.glyphs = [[" "] * width for _ in range(height)]
        """The second cell of a wide glyph is empty."""
        self.inks = [["text"] * width for _ in range(height)]
        self.zones: list[Zone] = []

    @property
    def area(self) -> "Area":
        return Area(self, 0, 0, self.width, self.height)

    def text(self) -> str:
        return "\n".join("".join(row).rstrip() for row in self.glyphs)

    def segments(self, y: int, theme: Theme) -> list[Segment]:
        glyphs, segments, start = self.glyphs[y], [], 0
        for ink, run in groupby(self.inks[y]):
            end = start + len(list(run))
            segments.append(Segment("".join(glyphs[start:end]), style_of(ink, theme)))
            start = end
        return segments

    def changes(self, old: "Sheet", y: int) -> list[int]:
        """The columns of a row that differ from those of a sheet of the same size."""
        glyphs, inks, old_glyphs, old_inks = self.glyphs[y], self.inks[y], old.glyphs[y], old.inks[y]
        if glyphs == old_glyphs and inks == old_inks:
            return []
        return [x for x in range(self.width) if glyphs[x] != old_glyphs[x] or inks[x] != old_inks[x]]

    def zones_at(self, x: int, y: int) -> list[Zone]:
        """The uppermost first."""
        return [z for z in reversed(self.zones) if z.x <= x < z.x + z.width and z.y <= y < z.y + z.height]


@lru_cache(maxsize=1024)
def _wide_cells(text: str) -> tuple[str, ...]:
    graphemes = split_graphemes(text)[0]
    return tuple(
        cell for start, end, size in graphemes if size for cell in (text[start:end], *[""] * (size - 1))
    )


def wrapped(text: str, width: int) -> list[str]:
    """Broken at spaces and measured in cells. A no-break space keeps its neighbours together."""
    lines: list[str] = []
    for word in text.split(" "):
        if lines and cell_len(lines[-1]) + 1 + cell_len(word) <= width:
            lines[-1] += " " + word
        else:
            lines += chop_cells(word, max(2, width))
    return [line.replace("\xa0", " ") for line in lines]


class Area(NamedTuple):
    """Coordinates are relative to the area, and nothing is drawn outside it."""

    sheet: Sheet
    x: int
    y: int
    width: int
    height: int

    def part(self, x: int = 0, y: int = 0, width: int | None = None, height: int | None = None) -> "Area":
        """By default it reaches this area's right and bottom edges."""
        x, y = max(0, x), max(0, y)
        width = self.width - x if width is None else min(width, self.width - x)
        height = self.height - y if height is None else min(height, self.height - y)
        return Area(self.sheet, self.x + x, self.y + y, max(0, width), max(0, height))

    def above(self, y: int) -> tuple["Area", "Area"]:
        """The rows above `y`, and the rest."""
        return self.part(height=y), self.part(y=y)

    def left_of(self, x: int) -> tuple["Area", "Area"]:
        """The columns left of `x`, and the rest."""
        return self.part(width=x), self.part(x=x)

    def glyph(self, glyph: str) -> str:
        """For drawing with, where `put` would spell it out as part of a formula."""
        return "." if glyph == "·" and self.sheet.charset == "ascii" else stand_in(glyph, self.sheet.charset)

    def glyph_at(self, x: int, y: int) -> str:
        inside = 0 <= x < self.width and 0 <= y < self.height
        return self.sheet.glyphs[self.y + y][self.x + x] if inside else ""

    def clear(self) -> None:
        for y in range(self.height):
            self.put(0, y, "", width=self.width)

    def measure(self, text: str) -> int:
        return cell_len(reduced(text, self.sheet.charset))

    def wrap(self, text: str, indent: int = 0) -> list[str]:
        return wrapped(reduced(text, self.sheet.charset), self.width - indent)

    def put(
        self, x: int, y: int, text: str, ink: str = "text", width: int | None = None, align: str = "<"
    ) -> int:
        """Write text, padded or cut to `width`, or else cut at the edge. Returns the column after it."""
        room = self.width - x
        if not 0 <= y < self.height or x < 0 or room <= 0:
            return x
        charset = self.sheet.charset
        text = reduced(text, charset)
        if not text.isprintable():  # A control character has no width, but what stands for it has.
            text = printable(text)
        if width is not None or (2 * len(text) > room and cell_len(text) > room):
            text = fitted(text, min(room, room if width is None else width), align, stand_in("…", charset))
        cells: Sequence[str] = text if _ONE_CELL_EACH.fullmatch(text) else _wide_cells(text)[:room]
        glyphs, start, end = self.sheet.glyphs[self.y + y], self.x + x, self.x + x + len(cells)
        if cells and glyphs[start] == "":
            glyphs[start - 1] = " "
        if cells and end < len(glyphs) and glyphs[end] == "":
            glyphs[end] = " "
        glyphs[start:end] = cells
        self.sheet.inks[self.y + y][start:end] = [ink] * len(cells)
        return x + len(cells)

    def write(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, ink in spans:
            x = self.put(x, y, text, ink)
        return x

    def button(self, x: int, spans: Iterable[Span], action: str) -> int:
        """Text in the first row, clickable if it has an action. Returns the column after it."""
        end = self.write(x, 0, spans)
        if action:
            self.part(x, 0, end - x).on_click(action)
        return end

    def write_right(self, y: int, spans: Sequence[Span], margin: int = 0) -> int:
        """Against the right edge. Returns the column where it starts."""
        start = max(0, self.width - margin - sum(self.measure(text) for text, _ in spans))
        self.write(start, y, spans)
        return start

    def paragraph(self, y: int, text: str, ink: str = "text", indent: int = 0) -> int:
        """Returns the row after it. What does not fit ends in an ellipsis."""
        lines, room = self.wrap(text, indent), self.height - y
        if 0 < room < len(lines):
            lines[room - 1 :] = [" ".join(lines[room - 1 :])]
        for row, line in enumerate(lines, y):
            self.put(indent, row, line, ink)
        return y + len(lines)

    def box(
        self,
        title: str = "",
        note: Sequence[Span] = (),
        ink: str = "frame",
        *,
        subtitle: str = "",
        title_ink: str = "text bold",
        note_action: str = "",
    ) -> "Area":
        """Draw a frame and return the inside. A note with no room beside the title goes to the bottom."""
        if self.width < 6 or self.height < 2:
            return self.part(width=0, height=0)
        rule = "─" * (self.width - 2)
        self.put(0, 0, f"╭{rule}╮", ink)
        self.put(0, self.height - 1, f"╰{rule}╯", ink)
        side = reduced("│", self.sheet.charset)
        for y in range(self.y + 1, self.y + self.height - 1):
            for x in (self.x, self.x + self.width - 1):
                self.sheet.glyphs[y][x], self.sheet.inks[y][x] = side, ink
        top = self.part(1, 0, self.width - 2, 1)
        end = top.put(0, 0, f" {title} ", title_ink) if title else 0
        if subtitle and top.width - end > min(self.measure(subtitle), _LEAST_SUBTITLE):
            end = top.put(end, 0, f"{subtitle} ", "muted")
        if note:
            spans, width = [(" ", ink), *note, (" ", ink)], 2 + sum(self.measure(text) for text, _ in note)
            if end + 1 + width <= top.width:
                top.button(top.width - width, spans, note_action)
            else:
                self.part(1, self.height - 1, self.width - 2).button(0, spans, note_action)
        return self.part(2, 1, self.width - 4, self.height - 2)

    def footnote(self, spans: Sequence[Span], action: str = "") -> int:
        """On the bottom edge of this area's box. Returns the column where it starts."""
        edge = self.part(1, self.height - 1, self.width - 2, 1)
        start = max(0, edge.width - 2 - sum(self.measure(text) for text, _ in spans))
        edge.button(start, [(" ", "frame"), *spans, (" ", "frame")], action)
        return 1 + start

    def highlight(self, y: int) -> None:
        """Mark a finished row as the selected one."""
        if 0 <= y < self.height:
            inks, row = self.sheet.inks[self.y + y], slice(self.x, self.x + self.width)
            inks[row] = [f"{ink} selected" for ink in inks[row]]

    def on_click(self, action: str, slides: bool = False, release: str = "") -> None:
        self.sheet.zones.append(Zone(self.x, self.y, self.width, self.height, action, slides, release))
