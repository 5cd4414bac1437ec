"""The arms panel: each arm's numbers, its bar and its standing."""

import math

import numpy as np

from bandit_tui.drawing.panels.bars import bar_axis, best_lcb, draw_bar, draw_scale, legend
from bandit_tui.drawing.panels.columns import (
    draw_cells,
    draw_headings,
    mark_selection,
    paging_note,
)
from bandit_tui.drawing.plotting import shade
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, Span, next_view
from bandit_tui.problems.views import ArmColumn, count_column, number_column

FRAME_ROWS = 3
_WIDE = 100
_LEAST_BAR = 18


def arms_height(scene: Scene, room: int) -> int:
    """The rows it would like of `room`: two for each arm where there are plenty."""
    arms = len(scene.order)
    return 2 * arms + FRAME_ROWS + 1 if 2 * arms + FRAME_ROWS + 4 <= room else min(room, arms + FRAME_ROWS)


def _columns(scene: Scene, arms: list[int], width: int) -> list[ArmColumn]:
    snapshot = scene.snapshot
    bandit, policy = snapshot.bandit, snapshot.simulation.policy
    digits = scene.number_width(7 if width >= _WIDE else 6)
    columns = [count_column("pulls", bandit.pulls, scene.span)]
    if bandit.setting.cascade or (bandit.setting.full_information and width >= _WIDE):
        columns.append(count_column("seen", bandit.counts, scene.span))
    columns.append(number_column(scene.estimate_name.replace("estimate", "est."), snapshot.estimates, digits))
    if policy.drawn_as == "intervals" and scene.lane.views.shows_bounds:
        columns += [number_column("LCB", snapshot.lcbs, digits), number_column("UCB", snapshot.ucbs, digits)]
    if policy.drawn_as == "posteriors":
        labels = {arm: policy.shown_posterior(bandit, arm).label for arm in arms}
        label_width = max(18 if width >= _WIDE else 16, *map(len, labels.values()))
        columns.append(ArmColumn("posterior", label_width, labels.__getitem__))
    if policy.score_name not in ("", "UCB"):
        columns.append(number_column(policy.score_name, snapshot.scores, digits))
    columns += scene.lane.views.arm_columns(wide=width >= _WIDE)
    if scene.shows_truth and (width >= _WIDE or policy.drawn_as == "probabilities"):
        heading = bandit.setting.mean_name.split()[0]
        columns.append(number_column(heading, snapshot.true_means, digits)._replace(ink="muted"))
    if evidence := scene.lane.run.scenario.evidence:
        rows = evidence.rows[scene.lane.run.scenario.order].round().astype(np.int64)
        columns.append(count_column(f"{evidence.unit}s", rows, max(10**4, rows.max()))._replace(ink="muted"))
    return columns


def _standing(scene: Scene, arm: int, wide: bool) -> Span:
    snapshot = scene.snapshot
    bandit, status = snapshot.bandit, snapshot.status(arm)
    if status == "eliminated":
        return f"out {'at ' * wide}{bandit.eliminated_at[arm]:,}", "bad"
    if status not in ("active", "inactive") and not snapshot.bandit.setting.seeks_best:
        return {"asleep": ("asleep", "muted"), "committed": ("chosen", "good")}.get(status, ("out", "muted"))
    is_next = arm in snapshot.upcoming and not scene.hides_next
    return scene.lane.views.standing(arm) or (("next", "accent") if is_next else ("", "muted"))


def _standing_width(scene: Scene, wide: bool) -> int:
    snapshot = scene.snapshot
    if snapshot.simulation.policy.compares_lcbs or snapshot.bandit.eliminations:
        return max(len(f"out {'at ' * wide}{scene.span:,}"), scene.lane.views.standing_width())
    return max(6, scene.lane.views.standing_width())


def draw_arms(area: Area, scene: Scene, next_name: str = "") -> None:
    """`next_name` is what the v key would show in its place."""
    snapshot, truth = scene.snapshot, scene.shows_truth
    policy, count = snapshot.simulation.policy, len(scene.order)
    kind = "your pulls so far" if scene.by_hand else policy.interval_kind(snapshot.bandit.setting)
    if len(f"╭ Arms {kind} ╮") > area.width:
        kind = kind.replace("not used by the rule", "unused")
    inside = area.box("Arms", legend(scene), subtitle=kind)
    overview = count > 3 * inside.height > 24
    rows = inside.height - 1 - overview
    spacing = 2 if 2 * count + 1 <= rows else 1
    arms = scene.visible_arms(rows)

    wide, columns = inside.width >= _WIDE, _columns(scene, arms, inside.width)
    standing_width = _standing_width(scene, wide)
    fixed = 2 + sum(column.width + 1 for column in columns) + 2 + 1 + standing_width
    name_width = scene.name_width(max(9, (inside.width - fixed - _LEAST_BAR) * 2 // 3))
    end = draw_headings(inside, name_width, columns)
    bars = inside.part(end + 2, 0, inside.width - end - 3 - standing_width, 1 + rows)
    axis = bar_axis(snapshot, arms, truth)
    draw_scale(bars, axis)
    guide = -1 if math.isnan(lcb := best_lcb(snapshot)) else axis.cell(lcb, bars.width)
    for y in range(1, 1 + min(rows, spacing * len(arms) + spacing - 1)):
        bars.put(guide, y, "┊", "note")
    for place, arm in enumerate(arms):
        y = spacing * (place + 1)
        row = inside.part(y=y, height=1)
        draw_cells(row, scene, arm, name_width, columns)
        draw_bar(bars.part(y=y, height=1), snapshot, arm, axis, truth)
        if bars.glyph_at(guide, y) in (bars.glyph("─"), bars.glyph("·")):
            bars.put(guide, y, "┊", "note")
        row.put(row.width - standing_width, 0, *_standing(scene, arm, wide))
        mark_selection(row, scene, arm)
    if overview:
        _draw_overview(inside.part(y=inside.height - 1), scene, arms)
    end = area.footnote(next_view(next_name), "next_panel") + 1 if next_name else area.width
    if note := paging_note(scene, arms):
        area.part(width=end).footnote(note)


def _draw_overview(area: Area, scene: Scene, shown: list[int]) -> None:
    """All the arms' pulls in one row, with the visible ones picked out."""
    area = area.part(area.put(2, 0, "all pulls ", "muted"))
    pulls = scene.snapshot.bandit.pulls[scene.order]
    cells = min(area.width, len(pulls))
    starts = np.arange(cells) * len(pulls) // cells
    heights = np.maximum.reduceat(pulls, starts) / max(1, pulls.max())
    line = "".join(shade(height) if height else "_" for height in heights.tolist())
    first = scene.place_of(shown[0])
    left, right = (np.searchsorted(starts, [first, first + len(shown) - 1], "right") - 1).tolist()
    area.write(
        0, 0, [(line[:left], "frame"), (line[left : right + 1], "accent"), (line[right + 1 :], "frame")]
    )
    area.part(width=cells).on_click("select_share", slides=True)
