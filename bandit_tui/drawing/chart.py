"""Line charts with bands, log axes and histograms, in braille or plain characters."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.drawing.axis import LEAST, MOST, Axis, can_span
from bandit_tui.drawing.palette import series_ink
from bandit_tui.drawing.plotting import plot_band, plot_bars, plot_line, plot_markers, plot_path, plot_points
from bandit_tui.drawing.sheet import Area
from bandit_tui.support.arrays import Floats
from bandit_tui.support.text import printable

MARKERS = "●▲■◆▼×+*"
_KEYS = {"line": "─", "dashed": "╌", "dots": "·", "points": "●", "bars": "█", "upright": "│", "path": "─"}
# More bands than this hide one another, since a cell has only one colour.
_MOST_BANDS = 4


def charts_of(plot: Plot) -> list[Plot]:
    """What suits a terminal: one, except that histograms would hide one another, and so get one each."""
    traces, title = plot.traces, plot.title
    if sum(one.band is not None for one in traces) > _MOST_BANDS:
        traces, title = [replace(one, band=None) for one in traces], title.partition(", with")[0]
    if any(one.style != "bars" for one in traces):
        return [replace(plot, traces=traces, title=title)]
    title = title[0].lower() + title[1:]
    return [
        replace(plot, traces=[replace(one, label="")], title=printable(f"{one.label}: {title}"))
        for one in traces
    ]


def _ink(trace: Trace) -> str:
    return series_ink(trace.colour) if isinstance(trace.colour, int) else trace.colour or "muted"


def _key(trace: Trace) -> str:
    """A marker is stamped along a line, so that it can be told without colour."""
    if isinstance(trace.colour, int) and trace.style not in ("bars", "upright", "path"):
        return MARKERS[trace.colour % len(MARKERS)]
    return _KEYS[trace.style]


def _drawable(columns: Sequence[ArrayLike], log: bool) -> Floats:
    values = np.concatenate([np.zeros(0), *(np.asarray(column, np.float64) for column in columns)])
    values = values[(np.abs(values) < MOST) & ((values > LEAST) | (not log))]
    return values if len(values) else np.ones(1)


def _axes(chart: Plot) -> tuple[Axis, Axis]:
    leading = [trace for trace in chart.traces if trace.sets_limits]
    xs = _drawable([trace.xs for trace in leading], chart.log_x)
    ys = _drawable([ys for trace in leading for ys in (trace.ys, *(trace.band or ()))], chart.log_y)
    left, right = float(xs.min()), float(xs.max())
    x_axis = (Axis if can_span(left, right) else Axis.around)(left, right, chart.log_x)
    bottom, top = float(ys.min()), float(ys.max())
    y_axis = Axis.around(max(bottom, top * 1e-12), top, True) if chart.log_y else Axis.with_zero(bottom, top)
    y_axis = y_axis._replace(whole=all(one.style == "bars" for one in leading) and not (ys % 1).any())
    return x_axis, Axis(*chart.y_limits, chart.log_y) if chart.y_limits else y_axis


def draw_chart(area: Area, chart: Plot, x_axis: Axis | None = None, y_axis: Axis | None = None) -> Area:
    """Returns the area inside the axes. One that is not given is fitted, and a linear y includes 0."""
    if area.width < 12 or area.height < 3:
        return area.part(width=0)
    area = area.part(y=_draw_legend(area.part(height=min(3, area.height - 3)), chart))
    x_axis, y_axis = (given or fitted for given, fitted in zip((x_axis, y_axis), _axes(chart), strict=True))
    names = ", ".join(f"{place} = {name}" for place, name in enumerate(chart.x_names))
    x_label = printable(f"{chart.x_label}: {names}" if names else chart.x_label)
    plot = draw_axes(area, x_axis, y_axis, x_label)
    placed = [(trace, x_axis.shares(trace.xs), y_axis.shares(trace.ys)) for trace in chart.traces]
    bands = [(xs, *trace.band, _ink(trace)) for trace, xs, _ in placed if trace.band]
    for xs, lows, highs, ink in bands:
        plot_band(plot, xs, y_axis.shares(lows), y_axis.shares(highs), ink, alone=len(bands) == 1)
    for trace, xs, ys in placed:
        if trace.style == "bars":
            plot_bars(plot, xs, ys, _ink(trace))
        elif trace.style in ("points", "upright"):
            plot_points(plot, xs, ys, _key(trace), _ink(trace))
        elif trace.style == "path":
            plot_path(plot, xs, ys, _ink(trace))
        else:
            plot_line(plot, xs, ys, _ink(trace), trace.style)
    for number, (trace, xs, ys) in enumerate(placed):
        if isinstance(trace.colour, int) and trace.style in ("line", "dashed"):
            plot_markers(plot, xs, ys, _key(trace), _ink(trace), number)
    return plot


def draw_axes(area: Area, x_axis: Axis, y_axis: Axis, x_label: str) -> Area:
    """Returns the area inside them."""
    rows = area.height - 2 if area.height >= 6 else area.height - 1
    ticks = y_axis.labelled_ticks(max(2 + (rows >= 5), min(7, rows // 3 + 1)))
    labels = {rows - 1 - y_axis.cell(y, rows): text for y, text in ticks}
    gutter = max([3, *map(len, labels.values())]) + 1
    for row in range(rows):
        area.put(0, row, labels.get(row, ""), "muted", gutter - 1, ">")
        area.put(gutter, row, "│" if row not in labels or area.sheet.charset == "ascii" else "┤", "frame")
    draw_x_axis(area.part(gutter, rows), x_axis, x_label, rule=area.height >= 6)
    return area.part(gutter + 1, 0, None, rows)


def draw_x_axis(area: Area, axis: Axis, label: str = "", rule: bool = True) -> None:
    """The area's first column is the corner, and the axis spans the rest."""
    cells = area.width - 1
    axis = axis._replace(whole=True) if label == "round" else axis
    ticks = axis.labelled_ticks(max(2, min(11, cells // 9 + 1)))
    placed = [(1 + axis.cell(tick, cells), text) for tick, text in ticks]
    columns = write_labels(area.part(y=int(rule)), placed)
    if rule:
        area.put(0, 0, "└" + "─" * cells, "frame")
        for x in columns:
            area.put(x, 0, "┬", "frame")
        area.write_right(0, [(f" {label} " * bool(label), "muted")], margin=2)


def write_labels(row: Area, labels: Sequence[tuple[int, str]]) -> list[int]:
    """Each centred on its column, unless it would touch the one before. Returns the columns that got one."""
    free, labelled = 0, []
    for x, text in labels:
        start = max(0, min(x - len(text) // 2, row.width - len(text)))
        if start >= free and len(text) <= row.width:
            free = row.put(start, 0, text, "muted") + 1
            labelled.append(x)
    return labelled


def _draw_legend(area: Area, chart: Plot) -> int:
    """Returns how many rows it took."""
    x = rows = 0
    for trace in chart.traces:
        if trace.label:
            if rows == 0 or x + area.measure(trace.label) + 2 > area.width:
                x, rows = 0, rows + 1
            key = f"{area.glyph(_key(trace))} ", _ink(trace)
            x = area.write(x, rows - 1, [key, (printable(trace.label), "muted")]) + 2
    return min(rows, area.height)
