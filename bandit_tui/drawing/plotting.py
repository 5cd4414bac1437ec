"""Marks inside a chart's axes. Coordinates are shares of the plot, from 0 to 1, with y upward."""

import numpy as np

from bandit_tui.core.plot import Style
from bandit_tui.drawing.axis import Axis
from bandit_tui.drawing.sheet import Area
from bandit_tui.support.arrays import Bools, Floats

_BRAILLE_BITS = np.array([[0x01, 0x08], [0x02, 0x10], [0x04, 0x20], [0x40, 0x80]])
_BLANK_BRAILLE = 0x2800
_EIGHTHS = " ▁▂▃▄▅▆▇█"
_MARKER_SPACING = 16
_THICK_ROWS = 3
_SHARES = Axis(0.0, 1.0)


def _resampled(xs: Floats, ys: Floats, columns: int) -> Floats:
    """y at evenly spaced x; NaN where the series does not reach."""
    known = np.isfinite(xs) & ~np.isnan(ys)
    if not known.any():
        return np.full(columns, np.nan)
    xs, at = xs[known] * (columns - 1), np.arange(columns)
    # The last column shows the last value, even where that is a jump.
    heights = np.interp(np.where(at >= xs[-1] - 0.5, xs[-1], at), xs, np.clip(ys[known], -1e6, 1e6))
    return np.where((at >= xs[0] - 0.5) & (at <= xs[-1] + 0.5), heights, np.nan)


def _dots_of(glyph: str) -> int:
    """So that a line which shares a cell with another does not rub it out."""
    return ord(glyph) - _BLANK_BRAILLE if "⠀" <= glyph <= "⣿" else 0


def _nearest(xs: Floats, ys: Floats, columns: int) -> Floats:
    """One of the points in each column, and none made up between them."""
    heights, inside = np.full(columns, np.nan), (xs >= 0) & (xs <= 1)
    heights[np.round(xs[inside] * (columns - 1)).astype(int)] = ys[inside]
    return heights


def _extents(xs: Floats, depths: Floats, columns: int) -> tuple[Floats, Floats]:
    """The first and the last row of dots in each column of a line."""
    here = np.round(_resampled(xs, depths, columns))
    # Each column reaches toward the one before, so that steep lines have no gaps.
    before = np.concatenate([here[:1], here[:-1]])
    reach = np.where(np.isnan(before), here, before + np.sign(here - before))
    first, last = np.minimum(here, reach), np.maximum(here, reach)
    # Where it turns round between two columns, they alone would miss how far it went.
    rises = np.diff(depths)
    turns = 1 + np.flatnonzero((rises[:-1] * rises[1:] < 0) & (xs[1:-1] >= 0) & (xs[1:-1] <= 1))
    at = np.round(xs[turns] * (columns - 1)).astype(int)
    np.minimum.at(first, at, np.round(depths[turns]))
    np.maximum.at(last, at, np.round(depths[turns]))
    return first, last


def dots_in_cell(plot: Area) -> tuple[int, int]:
    return (2, 4) if plot.sheet.charset == "unicode" else (1, 3)


def plot_line(plot: Area, xs: Floats, ys: Floats, ink: str, style: Style) -> None:
    if plot.width < 2 or plot.height < 1:
        return
    across, down = dots_in_cell(plot)
    columns, bottom = plot.width * across, plot.height * down - 1
    depths = (1 - ys.clip(-1e6, 1e6)) * bottom
    if style == "dots":
        highest = lowest = np.round(_nearest(xs, depths, columns))
    else:
        highest, lowest = _extents(xs, depths, columns)
    pixel_rows = np.arange(bottom + 1)[:, None]
    dots = (pixel_rows >= highest) & (pixel_rows <= lowest)
    if style == "dashed":
        dots[:, 1::2] = False
    _stamp(plot, dots, ink)


def plot_path(plot: Area, xs: Floats, ys: Floats, ink: str) -> None:
    if plot.width < 2 or plot.height < 1:
        return
    across, down = dots_in_cell(plot)
    dots = np.zeros((plot.height * down, plot.width * across), np.bool_)
    corner = np.array(dots.shape) - 1
    starts, strides = _inside_unit_square(np.stack([1 - ys, xs], axis=1))
    steps = np.ceil(np.abs(strides * corner).max(axis=1, initial=1)).astype(int)
    segment = np.repeat(np.arange(len(steps)), steps + 1)
    along = (np.arange(len(segment)) - np.searchsorted(segment, segment)) / steps[segment]
    places = np.round((starts[segment] + along[:, None] * strides[segment]).clip(0, 1) * corner).astype(int)
    dots[places[:, 0], places[:, 1]] = True
    _stamp(plot, dots, ink)


def _inside_unit_square(points: Floats) -> tuple[Floats, Floats]:
    """The start and the stride of what shows of each segment."""
    with np.errstate(all="ignore"):
        starts, strides = points[:-1], np.diff(points, axis=0)
        # The edges lie a hair outside, so that a segment along one of them is kept.
        edges = np.sort([(-1e-9 - starts) / strides, (1 + 1e-9 - starts) / strides], axis=0)
    enters, leaves = edges[0].max(axis=1, initial=0), edges[1].min(axis=1, initial=1)
    shows = (enters <= leaves) & np.isfinite(strides).all(axis=1)
    enters, leaves, starts, strides = enters[shows, None], leaves[shows, None], starts[shows], strides[shows]
    return starts + enters * strides, (leaves - enters) * strides


def _stamp(plot: Area, dots: Bools, ink: str) -> None:
    braille = plot.sheet.charset == "unicode"
    across, down = dots_in_cell(plot)
    cells = dots.reshape(plot.height, down, plot.width, across)
    weights = _BRAILLE_BITS if braille else np.array([[1], [2], [4]])
    codes = (cells * weights[:, None, :]).sum(axis=(1, 3))
    rows, columns = np.nonzero(codes)
    for x, y, code in zip(columns.tolist(), rows.tolist(), codes[rows, columns].tolist(), strict=True):
        beneath = _dots_of(plot.glyph_at(x, y))
        row, column = plot.y + y, plot.x + x
        plot.sheet.glyphs[row][column] = chr(_BLANK_BRAILLE | code | beneath) if braille else " '-|.:||"[code]
        # A cell has one colour, so lines that share cells take turns.
        if not (beneath and x % 2):
            plot.sheet.inks[row][column] = ink


def plot_markers(plot: Area, xs: Floats, ys: Floats, marker: str, ink: str, number: int) -> None:
    """Staggered by `number`, so that lines which lie on one another can still be seen."""
    at = np.arange((6 + 5 * number) % _MARKER_SPACING, plot.width, _MARKER_SPACING)
    plot_points(plot, (at + 0.5) / max(1, plot.width), _resampled(xs, ys, plot.width)[at], marker, ink)


def plot_points(plot: Area, xs: Floats, ys: Floats, glyph: str, ink: str) -> None:
    for x, y in zip(xs.tolist(), ys.tolist(), strict=True):
        if 0 <= x <= 1 and 0 <= y <= 1:
            plot.put(_SHARES.cell(x, plot.width), plot.height - 1 - _SHARES.cell(y, plot.height), glyph, ink)


def plot_band(plot: Area, xs: Floats, lows: Floats, highs: Floats, ink: str, *, alone: bool) -> None:
    """Shaded where it is thick, unless that would hide other bands. Otherwise it is outlined."""
    if plot.width < 2:
        return
    bottom, top = ((1 - _resampled(xs, ys, plot.width)) * plot.height for ys in (lows, highs))
    thick, columns = np.flatnonzero(alone & (bottom - top >= _THICK_ROWS)), np.arange(plot.width)
    shaded = (columns >= thick[0]) & (columns <= thick[-1]) if len(thick) >= plot.width / 4 else columns < 0
    for edge in (lows, highs):
        outline = np.where(shaded, np.nan, _resampled(xs, edge, plot.width))
        plot_line(plot, (columns + 0.25) / plot.width, outline, ink, "dots")
    middles = np.arange(plot.height)[:, None] + 0.5
    rows, columns = np.nonzero((middles >= top) & (middles <= bottom) & shaded)
    glyph = plot.glyph("░")
    for row, column in zip((plot.y + rows).tolist(), (plot.x + columns).tolist(), strict=True):
        plot.sheet.glyphs[row][column], plot.sheet.inks[row][column] = glyph, ink


def plot_bars(plot: Area, edges: Floats, heights: Floats, ink: str) -> None:
    """A column shows the tallest bar that it covers, so no bar is lost between columns."""
    sides = np.clip(np.round(edges * plot.width), 0, plot.width).astype(int).tolist()
    tallest = [0.0] * plot.width
    for left, right, height in zip(sides[:-1], sides[1:], heights.tolist(), strict=True):
        for column in range(min(left, plot.width - 1), min(max(right, left + 1), plot.width)):
            tallest[column] = max(tallest[column], min(height, 1.0))
    eighths = [max(1, round(height * plot.height * 8)) if height > 0 else 0 for height in tallest]
    for row in range(plot.height):
        line = "".join([_EIGHTHS[max(0, min(8, count - 8 * row))] for count in eighths])
        plot.put(len(line) - len(line.lstrip()), plot.height - 1 - row, line.strip(), ink)


def shade(share: float) -> str:
    """A block whose height shows a share from 0 to 1. Anything above 0 is visible."""
    return _EIGHTHS[0 if not share > 0 else max(1, min(8, round(share * 8)))]


def bar(share: float, width: int) -> str:
    """A horizontal bar that stops short of the row above. Anything above 0 is visible."""
    return ("▇" * round(min(1.0, share) * width) or "▏") if share > 0 else ""
