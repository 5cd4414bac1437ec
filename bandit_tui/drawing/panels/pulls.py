"""Which arm was pulled when."""

import numpy as np

from bandit_tui.drawing.chart import draw_x_axis
from bandit_tui.drawing.panels.columns import draw_cells, paging_note
from bandit_tui.drawing.plotting import plot_bars
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.shares import shares_of
from bandit_tui.drawing.sheet import Area

FRAME_ROWS = 4


def rows_each(scene: Scene, height: int) -> int:
    return max(1, min(4, (height - FRAME_ROWS) // len(scene.order)))


def draw_pulls(area: Area, scene: Scene) -> None:
    """A strip for each arm. A cell's height is the arm's share of the rounds that the cell covers."""
    inside = area.part(2, 1, area.width - 4, area.height - 2)
    arms, height = scene.visible_arms(inside.height - 2), rows_each(scene, area.height)
    name_width = scene.name_width(inside.width // 5)
    strips = inside.part(name_width + 4, 0, None, height * len(arms))
    axis = scene.time_axis()
    along = np.arange(strips.width + 1) / max(1, strips.width)
    edges = np.append(0, axis.values_at(along[1:]))
    curves, turn = [scene.lane.pulls_curve(arm) for arm in arms], len(scene.order)
    shares = np.array([shares_of(curve, edges, turn) for curve in curves], ndmin=2)
    fullest = shares.max(initial=0) or 1
    scale = [(f"full = {round(100 * fullest, 0 if fullest > 0.095 else 2):g}%", "muted")]
    area.box("Pulls", scale, subtitle="each arm's share of the rounds")
    for place, (arm, row) in enumerate(zip(arms, shares / fullest, strict=False)):
        y = place * height
        draw_cells(inside.part(0, y + height - 1, name_width + 2, 1), scene, arm, name_width, [])
        # Never quite full, so that one strip does not run into the next.
        plot_bars(strips.part(y=y, height=height), along, row * (1 - 0.25 / height), scene.ink(arm))
    for y in range(strips.height):
        inside.put(name_width + 3, y, "│", "frame")
    draw_x_axis(inside.part(name_width + 3, strips.height), axis, "round")
    strips.on_click("seek_in_chart", slides=True, release="free_axis")
    if note := paging_note(scene, arms):
        area.footnote(note)
