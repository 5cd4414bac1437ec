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
    cell_width: int
    across: int
    """Columns in a band."""
    bands: int
    """With few arms, the table wraps to fill the page."""


def _geometry(scene: Scene, width: int, height: int) -> _Geometry:
    setting = scene.snapshot.bandit.setting
    name_width = scene.name_width(width // 5)
    cell_width = 3 if setting.binary and (setting.low, setting.high) == (0, 1) else 2 + scene.number_width(5)
    across = max(1, (width - _FRAME_COLUMNS - name_width - 3) // cell_width)
    across -= across % _LABEL_EVERY if across > 2 * _LABEL_EVERY else 0
    return _Geometry(name_width, cell_width, across, max(1, (height - 2) // (len(scene.order) + 2)))


def visible_columns(scene: Scene, width: int, height: int, shift: int) -> range:
    """The page of columns that holds the selected arm's latest entry, shifted by the user's scrolling."""
    snapshot, geometry = scene.snapshot, _geometry(scene, width, height)
    count, horizon = geometry.across * geometry.bands, snapshot.bandit.horizon
    by_pull = snapshot.bandit.setting.rewards_by_pull
    latest = int(snapshot.bandit.counts[scene.arm]) if by_pull else snapshot.round
    page = max(0, min(max(0, latest - 1) // count + shift, (horizon - 1) // count))
    return range(page * count + 1, min((page + 1) * count, horizon) + 1)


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


def _draw_band(
    area: Area, scene: Scene, table: TableWindow, columns: range, arms: list[int], geometry: _Geometry
) -> None:
    left, width = geometry.name_width + 3, geometry.cell_width
    area.put(2, 0, "t" if table.by_round else "m", "muted")
    every = max(1 if width > 3 else _LABEL_EVERY, len(f"{columns[-1]:,}") // width + 1)
    for place in range(0, len(columns), every):
        label = f"{columns[place]:,}".rjust(width - 2)
        if left + place * width + 1 + len(label) <= area.width:
            area.put(left + place * width + 1, 0, label, "muted")
    for y, arm in enumerate(arms, 1):
        row = area.part(y=y, height=1)
        draw_cells(row, scene, arm, geometry.name_width, [])
        for place, column in enumerate(columns):
            text, ink = _cell(table.entry(arm, column), scene.ink(arm), width, _is_revealed(scene))
            row.put(left + place * width, 0, text.replace("·", row.glyph("·")), ink)
        mark_selection(row, scene, arm)


def _remark(scene: Scene) -> str:
    bandit = scene.snapshot.bandit
    if bandit.setting.is_record:
        return "A record holds only the rewards that were paid."
    if _is_revealed(scene) and bandit.sleeping and not bandit.setting.rewards_by_pull:
        return "[Bracketed] rewards are used so far, and z marks an arm that is asleep."
    whose = "Other pulls could change these" if bandit.setting.reacts else "Every algorithm meets these same"
    return f"{whose} rewards. {'[Bracketed] ones' if _is_revealed(scene) else 'Those shown'} are used so far."


def draw(area: Area, scene: Scene) -> None:
    table, switch = scene.moment.table, next_view(other_view(scene))
    by_round = not scene.snapshot.bandit.setting.rewards_by_pull
    subtitle = "R(arm, t), what it pays in round t" if by_round else "R(arm, m), the m-th reward it gives"
    inside = area.box("Reward table", switch, subtitle=subtitle, note_action="next_panel")
    inside.put(0, inside.height - 1, _remark(scene), "muted")
    geometry = _geometry(scene, area.width, area.height)
    arms, columns = scene.visible_arms(inside.height - 2), table.columns if table else range(0)
    for band in range(geometry.bands):
        if table and (part := columns[band * geometry.across :][: geometry.across]):
            _draw_band(inside.part(y=band * (len(arms) + 2)), scene, table, part, arms, geometry)
    span = f"{columns[0]:,}–{columns[-1]:,} of {scene.snapshot.bandit.horizon:,}" if columns else ""
    paging = [(f"{text}  ", ink) for text, ink in paging_note(scene, arms)]
    area.footnote([*paging, ("( ", "accent bold"), (span, "muted"), (" )", "accent bold")])
    earlier, later = area.part(y=area.height - 1).left_of(area.width - 12)
    earlier.on_click("scroll_table(-1)")
    later.on_click("scroll_table(1)")
