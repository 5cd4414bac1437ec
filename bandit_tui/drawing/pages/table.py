"""The reward table: what each arm pays, fixed before the first round."""

import math
from typing import NamedTuple

from bandit_tui.drawing.panels.columns import draw_cells, mark_selection, paging_note
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, Span, next_view
from bandit_tui.study.cursor.reward_table import Payment, TableWindow
from bandit_tui.support.numbers import brief

_FRAME_COLUMNS = 4
_LABEL_EVERY = 5


class _Geometry(NamedTuple):
    name_width: int
    left: int
    """Where the cells start."""
    cell_width: int
    across: int
    """Columns in a band."""
    bands: int
    """With few arms, the table wraps to fill the page."""


def _geometry(scene: Scene, width: int, height: int, is_apart: bool = False) -> _Geometry:
    """Where the arms are apart, a line starts with its own m, and an arm's lines are its bands."""
    setting, arms = scene.snapshot.bandit.setting, len(scene.order)
    name_width = scene.name_width(width // 5)
    left = name_width + 3 + is_apart * len(f"{scene.span - 1:,} ")
    cell_width = 3 if setting.binary and (setting.low, setting.high) == (0, 1) else 2 + scene.number_width(5)
    across = max(1, (width - _FRAME_COLUMNS - left) // cell_width)
    across -= across % _LABEL_EVERY if across > 2 * _LABEL_EVERY else 0
    bands = (height - 3) // arms - 1 if is_apart else (height - 2) // (arms + 2)
    return _Geometry(name_width, left, cell_width, across, max(1, bands))


def visible_columns(scene: Scene, width: int, height: int) -> tuple[range, dict[int, range]]:
    """The selected arm's, and each arm's own once pulls have taken them apart, beyond the first page."""
    bandit, shift = scene.snapshot.bandit, scene.display.scroll
    geometry, by_pull = _geometry(scene, width, height), bandit.setting.rewards_by_pull
    count = geometry.across * geometry.bands
    if not by_pull or bandit.setting.full_information or bandit.counts.max() <= count:
        latest = int(bandit.counts[scene.arm]) if by_pull else scene.snapshot.round
        first = count * max(0, min(max(0, latest - 1) // count + shift, (bandit.horizon - 1) // count))
        return range(first + 1, min(first + count, bandit.horizon) + 1), {}
    geometry = _geometry(scene, width, height, is_apart=True)
    count = min(geometry.across * geometry.bands, bandit.horizon)
    # Moving in strides keeps the cells still, and the latest reward near the end.
    stride = geometry.across if geometry.bands > 1 else max(1, geometry.across // 3)
    apart = {}
    for arm in scene.visible_arms(height - 4):
        first = max(0, (int(bandit.counts[arm]) // stride + 1) * stride - count) + shift * count
        first = max(0, min(first, bandit.horizon - count))
        apart[arm] = range(first + 1, first + count + 1)
    return apart[scene.arm], apart


def _cell(entry: Payment, ink: str, width: int, revealed: bool) -> Span:
    if not (entry.used or revealed) or math.isnan(entry.reward or 0):
        return " ·" if width == 3 else "   ·", "frame"
    if entry.reward is None:
        return "z".center(width), "frame"
    text = f"{entry.reward:.0f}" if width == 3 else brief(entry.reward, width - 2).rjust(width - 2)
    if not entry.used:
        return f" {text}", "muted"
    return f"[{text}]" if revealed else f" {text} ", ink + (" bold reverse" if entry.latest else "")


def other_view(scene: Scene) -> str:
    """What the v key would do to the unused rewards, if they can be shown."""
    if scene.blind or scene.snapshot.bandit.setting.is_record:
        return ""
    return "hide" if scene.panel % 2 else "reveal"


def _is_revealed(scene: Scene) -> bool:
    return other_view(scene) == "hide"


def _draw_labels(area: Area, columns: range, geometry: _Geometry, sign: str = "") -> None:
    width = geometry.cell_width
    every = max(1 if width > 3 else _LABEL_EVERY, len(f"{columns[-1]:{sign},}") // width + 1)
    for place in range(0, len(columns), every):
        label, x = f"{columns[place]:{sign},}".rjust(width - 2), geometry.left + place * width + (not sign)
        if x + len(label) <= area.width:
            area.put(x, 0, label.rjust(width - 1) if sign else label, "muted")


def _draw_line(
    row: Area, scene: Scene, table: TableWindow, arm: int, columns: range, geometry: _Geometry
) -> None:
    for place, column in enumerate(columns):
        text, ink = _cell(table.entry(arm, column), scene.ink(arm), geometry.cell_width, _is_revealed(scene))
        row.put(geometry.left + place * geometry.cell_width, 0, text.replace("·", row.glyph("·")), ink)


def _lines(columns: range, geometry: _Geometry) -> list[range]:
    starts = range(0, len(columns), geometry.across)[: geometry.bands]
    return [columns[start : start + geometry.across] for start in starts]


def _draw_together(
    area: Area, scene: Scene, table: TableWindow, arms: list[int], geometry: _Geometry
) -> None:
    for number, columns in enumerate(_lines(table.columns, geometry)):
        band = area.part(y=number * (len(arms) + 2))
        band.put(2, 0, "t" if table.by_round else "m", "muted")
        _draw_labels(band, columns, geometry)
        for y, arm in enumerate(arms, 1):
            row = band.part(y=y, height=1)
            draw_cells(row, scene, arm, geometry.name_width, [])
            _draw_line(row, scene, table, arm, columns, geometry)
            mark_selection(row, scene, arm)


def _draw_apart(area: Area, scene: Scene, table: TableWindow, arms: list[int], geometry: _Geometry) -> None:
    area.put(geometry.left - 2, 0, "m", "muted")
    _draw_labels(area, range(geometry.across), geometry, "+")
    rows = geometry.bands + (len(arms) * (geometry.bands + 1) < area.height)
    for place, arm in enumerate(arms):
        block = area.part(y=1 + place * rows, height=geometry.bands)
        draw_cells(block.part(height=1), scene, arm, geometry.name_width, [])
        for y, columns in enumerate(_lines(table.columns_of(arm), geometry)):
            row, label = block.part(y=y, height=1), f"{columns[0]:,}"
            row.put(geometry.left - 1 - len(label), 0, label, "muted")
            _draw_line(row, scene, table, arm, columns, geometry)
        mark_selection(block.part(height=1), scene, arm)


def _remark(scene: Scene, width: int) -> str:
    bandit = scene.snapshot.bandit
    if bandit.setting.is_record:
        return "A record holds only the rewards that were paid."
    if _is_revealed(scene) and bandit.sleeping and not bandit.setting.rewards_by_pull:
        return "[Bracketed] rewards are used so far, and z is asleep."
    whose = "Other pulls could change these" if bandit.setting.reacts else "Every algorithm meets these same"
    used = f"{'[Bracketed] ones' if _is_revealed(scene) else 'Those shown'} are used so far."
    return both if len(both := f"{whose} rewards. {used}") <= width else used


def draw(area: Area, scene: Scene) -> None:
    table, switch = scene.moment.table, next_view(other_view(scene))
    by_round = not scene.snapshot.bandit.setting.rewards_by_pull
    subtitle = "R(arm, t), what it pays in round t" if by_round else "R(arm, m), the m-th reward it gives"
    inside = area.box("Reward table", switch, subtitle=subtitle, note_action="next_panel")
    inside.put(0, inside.height - 1, _remark(scene, inside.width), "muted")
    arms, columns = scene.visible_arms(inside.height - 2), table.columns if table else range(0)
    if table:
        geometry = _geometry(scene, area.width, area.height, bool(table.apart))
        (_draw_apart if table.apart else _draw_together)(inside, scene, table, arms, geometry)
    span = f"{columns[0]:,}–{columns[-1]:,} of {scene.snapshot.bandit.horizon:,}" if columns else ""
    paging = [(f"{text}  ", ink) for text, ink in paging_note(scene, arms)]
    area.footnote([*paging, ("( ", "accent bold"), (span, "muted"), (" )", "accent bold")])
    earlier, later = area.part(y=area.height - 1).left_of(area.width - 12)
    earlier.on_click("scroll_table(-1)")
    later.on_click("scroll_table(1)")
