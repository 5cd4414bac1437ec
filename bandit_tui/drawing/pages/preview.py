"""A data file's first rows with each column's role, and the arms that they give."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, takewhile
from typing import NamedTuple

from bandit_tui.core.parameters import as_flags, each_spelled
from bandit_tui.datafiles.columns import Column
from bandit_tui.datafiles.drafts import KINDS, Draft
from bandit_tui.datafiles.roles import ARMS, FORMS
from bandit_tui.datafiles.shapes import ArmList
from bandit_tui.datafiles.wording import listed
from bandit_tui.drawing.frame import Hint, draw_hints
from bandit_tui.drawing.palette import arm_ink
from bandit_tui.drawing.plotting import bar
from bandit_tui.drawing.scene import nearest
from bandit_tui.drawing.sheet import Area, Span
from bandit_tui.runs.previewing import Outcome, Request
from bandit_tui.support.numbers import decimal, places_for
from bandit_tui.support.text import counted, printable, shell_line

_WIDEST_CELL, _WIDEST_NAME, _WIDEST_BAR = 24, 30, 48


class ReadingOption(NamedTuple):
    """An option of the reading. One with an example is typed, and any other is on or off."""

    key: str
    name: str
    label: str
    example: str = ""


SETTINGS = (
    ReadingOption("H", "header", "header"),
    ReadingOption("c", "minimise", "costs"),
    ReadingOption("p", "returns", "prices"),
    ReadingOption("r", "range", "range", "the least and greatest reward, such as 0 100"),
    ReadingOption("m", "missing", "missing", "cells that mean no reward, such as 99, ?"),
    ReadingOption("b", "blank", "blank", "zero or skip, for a log's rows that have no reward"),
    ReadingOption("d", "decimal", "decimal", "point or comma"),
    ReadingOption("e", "encoding", "encoding", "such as cp1250"),
    ReadingOption("s", "sheet", "sheet", "the name of a workbook's sheet"),
)
_HINTS = (
    Hint("Enter", "open", "open"),
    Hint("← →", "column", "move(1)"),
    Hint("space", "role", "next_role"),
    Hint("Tab", "kind", "next_kind(1)"),
    Hint("↑↓", "reading", "next_offer(1)"),
    Hint("W", "save", "save"),
    Hint("Esc", "leave", "leave"),
)


@dataclass
class PreviewState:
    request: Request
    draft: Draft
    outcome: Outcome | None = None
    """None while a long read goes on."""
    offer: int = 0
    """Which of the request's drafts was chosen last."""
    column: int = 0
    first_column: int = 0
    first_line: int = 0
    """Of the arms and their report."""
    notice: str = ""

    def is_on(self, name: str) -> bool:
        if name == "header":
            return any(column.name for column in self.draft.columns)
        return bool(getattr(self.draft.options, name))


def draw_preview(area: Area, state: PreviewState) -> Area:
    """Returns where the arms are."""
    request, line = state.request, area.part(1, 0, area.width - 2)
    start = line.write_right(0, [("How is it to be read?", "note")])
    line.part(width=start - 2).put(0, 0, printable(request.path.name), "text bold")
    body = area.part(y=1, height=area.height - 2)
    if len(request.drafts) > 1 and area.height >= 20:
        offers, body = body.above(2 + min(len(request.drafts), max(2, area.height // 10)))
        _draw_offers(offers, state)
    top, body = body.above(min(6 + len(state.draft.columns[0].sample), max(8, body.height // 2)))
    _draw_file(top, state)
    body = body.part(y=_draw_settings(body.part(1, 0, line.width), state))
    body = body.part(height=_draw_flags(body.part(1, 0, line.width), state))
    _draw_outcome(body, state)
    hints = [hint for hint in _HINTS if len(request.drafts) > 1 or hint.label != "reading"]
    draw_hints(line.part(y=area.height - 1), hints)
    return body


def _kind_name(form: str) -> str:
    """'table', 'list of means'."""
    return FORMS[form].description.partition(",")[0].removeprefix("a ")


def _role_ink(role: str | None) -> str:
    return "muted" if role is None else "accent" if role == ARMS else "good"


def _tab(key: str, label: str, ink: str, *, is_chosen: bool) -> list[Span]:
    if is_chosen:
        return [(f" {key} {label} ".replace("  ", " "), f"{ink} bold reverse")]
    return [(f" {key}" * bool(key), "accent bold"), (f" {label} ", "muted")]


def _draw_offers(area: Area, state: PreviewState) -> None:
    offers = state.request.drafts
    title = f"{len(offers)} readings fit"
    inside = area.box(
        title, [(f"{state.offer + 1} of {len(offers)}", "muted")] * (len(offers) > area.height - 2)
    )
    first = nearest(state.offer - inside.height // 2, len(offers) - inside.height + 1)
    width = max(len(_kind_name(offer.form)) for offer in offers)
    for y, offer in enumerate(offers[first : first + inside.height]):
        is_shown = offer == state.draft
        inside.put(0, y, "▶" * is_shown, "accent")
        x = inside.put(2, y, _kind_name(offer.form), "text bold" if is_shown else "text", width + 2)
        if flags := shell_line(as_flags(offer.options.given())):
            x = inside.put(x, y, printable(f"{flags}  "), "note")
        for role in dict.fromkeys([*offer.roles_on_offer, *offer.roles.values()]):
            if names := [offer.columns[at].label for at, own in offer.roles.items() if own == role]:
                x = inside.write(x, y, [(f"{role} ", "muted"), (f"{listed(names)}  ", _role_ink(role))])
        inside.part(y=y, height=1).on_click(f"offer({first + y})")
        if is_shown:
            inside.highlight(y)


def _draw_file(area: Area, state: PreviewState) -> None:
    draft, inside = state.draft, area.box("Read it as")
    edge, x = area.part(13, 0, area.width - 14, 1), 0
    for form in KINDS:
        is_chosen = _kind_name(form) == _kind_name(draft.form)
        x = edge.button(x, _tab("", _kind_name(form), "accent", is_chosen=is_chosen), f"kind('{form}')")
    edge.put(x, 0, " ")
    cells, choices = inside.above(inside.height - 1)
    last = _draw_columns(cells, state)
    _draw_roles(choices, state)
    if state.first_column or last < len(draft.columns):
        place = f" columns {state.first_column + 1:,}–{last:,} of {len(draft.columns):,} "
        edge = area.part(max(1, area.width - area.measure(place) - 8), area.height - 1)
        x = edge.button(0, [(" ◀", "accent")], f"column({state.first_column - 1})")
        edge.button(edge.put(x, 0, place, "muted"), [("▶ ", "accent")], f"column({last})")


def _draw_columns(area: Area, state: PreviewState) -> int:
    """Scrolls to the selected column. Returns the position after the last that shows whole."""
    draft, rows = state.draft, max(0, area.height - 2)
    # With room for any role, so that choosing one moves nothing.
    least = max(map(len, ["unused", *draft.roles_on_offer, *draft.roles.values()]))

    def width_of(column: Column) -> int:
        texts = [printable(text[: _WIDEST_CELL + 1]) for text in (column.name, *column.sample[:rows])]
        return 3 + max(least, min(_WIDEST_CELL, max(map(area.measure, texts))))

    def first_to_show(last: int) -> int:
        widths = accumulate(map(width_of, draft.columns[last::-1]))
        return last + 1 - max(1, len(list(takewhile(lambda total: total <= area.width, widths))))

    state.column = nearest(state.column, len(draft.columns))
    furthest = min(state.column, first_to_show(len(draft.columns) - 1))
    state.first_column = max(first_to_show(state.column), min(state.first_column, furthest))
    x = 0
    for column in draft.columns[state.first_column :]:
        _draw_column(area.part(x, 0, width := width_of(column)), column, state)
        if (x := x + width) > area.width:
            return column.position
    return len(draft.columns)


def _draw_column(area: Area, column: Column, state: PreviewState) -> None:
    is_selected, role = column.position == state.column, state.draft.roles.get(column.position)
    ink, width = _role_ink(role), area.width - 3
    lines = [(role or "unused", f"{ink} bold" if role else "frame")]
    lines += [(column.name or column.label, "text bold" if role else "muted bold")]
    lines += [(cell, "text" if role else "muted") for cell in column.sample[: area.height]]
    for y, (text, ink) in enumerate(lines):
        area.put(2, y, printable(text[:100]), ink, width, ">" if column.is_numeric else "<")
        if is_selected:
            area.highlight(y)
    if is_selected:
        area.put(0, 0, "▶", "accent selected")
    area.on_click("next_role" if is_selected else f"column({column.position})")


def _draw_roles(area: Area, state: PreviewState) -> None:
    draft = state.draft
    own = draft.roles.get(state.column)
    tabs = [
        _tab(str(number), role or "unused", _role_ink(role), is_chosen=role == own)
        for number, role in enumerate([None, *draft.roles_on_offer])
    ]
    room = area.width - sum(len(text) for tab in tabs for text, _ in tab) - 9
    x = area.put(0, 0, "Column ", "muted")
    x = area.part(width=x + room).put(x, 0, draft.columns[state.column].label, "text bold") + 1
    for number, tab in enumerate(tabs):
        x = area.button(x, tab, f"role({number})")


def _draw_settings(area: Area, state: PreviewState) -> int:
    """Returns the rows that they take."""
    draft, x, y = state.draft, 0, 0
    idle = {
        "returns": draft.form != "table",
        "sheet": not state.request.path.suffix.lower().startswith((".xl", ".ods")),
    }
    idle["encoding"] = not idle["sheet"]
    for key, name, label, example in SETTINGS:
        is_on = state.is_on(name)
        if idle.get(name) and not is_on:
            continue
        if not example:
            label += " ✓" * is_on
        elif is_on:
            label = printable(" ".join([label, *each_spelled(getattr(draft.options, name))]))
        if x and x + area.measure(f"{key} {label}") > area.width:
            x, y = 0, y + 1
        spans = [(key, "accent bold"), (f" {label}", "text" if is_on else "muted")]
        x = area.part(y=y, height=1).button(x, spans, f"setting('{name}')") + 2
    return y + 1


def _draw_outcome(area: Area, state: PreviewState) -> None:
    if not (outcome := state.outcome):
        area.box("Arms").put(0, 0, "Reading the whole file…", "muted")
        return
    if outcome.error:
        inside, y = area.box("No arms yet"), 0
        for line in (outcome.error[0].upper() + outcome.error[1:]).splitlines():
            y = inside.paragraph(y, printable(line), "bad")
        return
    scenario, arms = outcome.runs[0].scenario, len(outcome.arms)
    rewards = f"rewards from {scenario.setting.low:.6g} to {scenario.setting.high:.6g}"
    inside = area.box(counted(arms, "arm"), subtitle=rewards)
    report = inside.wrap(scenario.report)
    hidden = arms + len(report) - inside.height
    state.first_line = first = nearest(state.first_line, hidden + 1)
    _draw_arms(inside, outcome, first)
    for y, line in enumerate(report, arms - first + (hidden < 0)):
        inside.put(0, y, line, "muted")
    if hidden > 0:
        key, label, by = ("PgDn", "more", inside.height) if first < hidden else ("PgUp", "back", -hidden)
        area.footnote([(key, "accent bold"), (f" {label}", "muted")])
        area.part(y=area.height - 1).on_click(f"scroll({by})")


def _draw_arms(area: Area, outcome: Outcome, first: int) -> None:
    arms, shown = outcome.arms, outcome.arms[first : first + area.height]
    rates = [arm.rate for arm in arms]
    places, least = places_for(rates), min(0.0, *rates)
    span = max(rates) - least or 1.0
    noun = "trial" if isinstance(outcome.runs[0].scenario.data, ArmList) else "row"
    cells: Sequence[tuple[str, ...]] = [
        (arm.name, decimal(arm.rate, places), counted(arm.rows, noun) if arm.rows else "") for arm in shown
    ]
    widths = [min(_WIDEST_NAME, max(map(area.measure, texts))) for texts in zip(*cells, strict=True)]
    for y, (arm, (name, rate, rows)) in enumerate(zip(shown, cells, strict=True)):
        ink = arm_ink(first + y)
        x = area.put(0, y, printable(name), ink, widths[0])
        x = area.put(x + 2, y, rate, "text", widths[1], ">")
        x = area.put(x + 2 * bool(rows), y, rows, "muted", widths[2], ">") + 2
        area.put(x, y, bar((arm.rate - least) / span, min(_WIDEST_BAR, area.width - x)), ink)


def _draw_flags(area: Area, state: PreviewState) -> int:
    """Or a notice, against the bottom edge. Returns the row where it starts."""
    outcome, text = state.outcome, state.notice
    if not text and outcome:
        text = outcome.flags or "It needs no flags." * bool(outcome.runs)
    can_copy = bool(not state.notice and outcome and outcome.runs)
    indent = len("y copy  ") * can_copy
    start = area.height - min(max(1, len(area.wrap(printable(text), indent))), 2 + area.height // 12)
    area.paragraph(start, printable(text), "note" if state.notice else "text", indent)
    if can_copy:
        area.write(0, start, [("y", "accent bold"), (" copy", "muted")])
        area.part(y=start).on_click("copy")
    return start
