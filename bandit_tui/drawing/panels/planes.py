"""Outlines and named points, on axes that can keep a circle round."""

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.drawing.axis import Axis
from bandit_tui.drawing.chart import draw_axes
from bandit_tui.drawing.panels.phrases import write_phrases
from bandit_tui.drawing.plotting import dots_in_cell, plot_path
from bandit_tui.drawing.sheet import Area
from bandit_tui.problems.views import Plane, Planes, Spot

_LEAST_WIDTH, _LEAST_ROWS = 24, 3
_GUTTER = 6
_CELL_HEIGHT = 2
"""In cell widths."""


def draw_planes(area: Area, planes: Planes) -> None:
    shown = planes.each[: area.width // _LEAST_WIDTH] if area.height >= _LEAST_ROWS else ()
    for number, plane in enumerate(shown):
        width = area.width // len(shown)
        _draw_plane(area.part(number * width, 0, width - 1), plane)


def _axes(area: Area, plane: Plane) -> tuple[Axis, Axis]:
    """Round limits, so that they stay still while the frame moves a little."""
    x_axis, y_axis = (Axis.around(float(one.min()), float(one.max()), ticks=10) for one in plane.frame.T)
    if not plane.to_scale:
        return x_axis._replace(whole=True), y_axis
    across, down = area.width - _GUTTER, _CELL_HEIGHT * (area.height - 2)
    unit = max((x_axis.high - x_axis.low) / across, (y_axis.high - y_axis.low) / down)
    return _widened(x_axis, unit * across), _widened(y_axis, unit * down)


def _widened(axis: Axis, length: float) -> Axis:
    spare = (length - (axis.high - axis.low)) / 2
    return Axis(axis.low - spare, axis.high + spare)


def _draw_plane(area: Area, plane: Plane) -> None:
    x_axis, y_axis = _axes(area, plane)
    plot = draw_axes(area, x_axis, y_axis, plane.label)
    across, down = dots_in_cell(plot)

    def cells_of(points: ArrayLike) -> list[tuple[int, int]]:
        """Those that a path through them would cross."""
        xs, ys = np.reshape(points, (-1, 2)).T
        columns = np.round(x_axis.shares(xs).clip(-1, 2) * (plot.width * across - 1)) // across
        rows = np.round((1 - y_axis.shares(ys).clip(-1, 2)) * (plot.height * down - 1)) // down
        return list(zip(columns.astype(int).tolist(), rows.astype(int).tolist(), strict=True))

    plot_path(plot, x_axis.shares(plane.path[:, 0]), y_axis.shares(plane.path[:, 1]), "note")
    for x, y in set(cells_of(plane.crowd)):
        if plot.glyph_at(x, y) == " ":
            plot.put(x, y, plot.glyph("·"), "muted")
    cells = zip(cells_of([spot.point for spot in plane.spots]), plane.spots, strict=True)
    _draw_spots(
        plot, {(x, y): spot for (x, y), spot in cells if 0 <= x < plot.width and 0 <= y < plot.height}
    )


def _draw_spots(plot: Area, placed: dict[tuple[int, int], Spot]) -> None:
    taken = np.zeros((plot.height, plot.width), np.bool_)
    for (x, y), spot in placed.items():
        taken[y, x] = True
        _write(plot, x, y, plot.glyph(spot.glyph), spot)
    for (x, y), spot in reversed(placed.items()):
        width = plot.measure(spot.name)
        sides = (x + 2, x - 1 - width)[:: 1 if 2 * x >= plot.width else -1]  # Outward first.
        for start in sides if width else ():
            if 0 <= start <= plot.width - width and not taken[y, max(0, start - 1) : start + width + 1].any():
                taken[y, start : _write(plot, start, y, spot.name, spot)] = True
                break


def _write(plot: Area, x: int, y: int, text: str, spot: Spot) -> int:
    return write_phrases(plot.part(x, y, height=1), [(text, spot.ink)]) + x
