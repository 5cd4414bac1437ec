"""Plots as matplotlib figures. Get one from `figure_of`, which imports this only if it can."""

import io
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import ArrayLike

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.support.text import fitted, printable

_SHOWN_DPI = 84
# Okabe and Ito's colour-blind-safe set, in the terminal's order.
_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#8C7A00", "#D55E00", "#7B52AB", "#56B4E9")
_MARKERS = "o^sDvXP*h"
_DASHES = ("--", "-.", (0, (7, 2)), (0, (2, 1.5)), (0, (6, 1.5, 1, 1.5, 1, 1.5)))
_STYLE: dict[Any, Any] = {
    "text.parse_math": True,
    "text.usetex": False,
    "svg.fonttype": "none",
    "svg.hashsalt": "bandit-tui",
    "pdf.fonttype": 42,
    "axes.formatter.useoffset": False,
    "axes.formatter.limits": (-4, 7),
    "axes.formatter.min_exponent": 4,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "0.9",
}


@contextmanager
def _styled() -> Iterator[None]:
    with rc_context(_STYLE), warnings.catch_warnings():
        # A name in a script that the font lacks is drawn as boxes, which says as much as the warning.
        warnings.filterwarnings("ignore", "Glyph .* missing")
        yield


class PlotFigure(Figure):
    """pyplot never hears of it, so a notebook shows it only as the value of a cell."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with _styled():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        """At twice the size that it is shown at, for sharp screens."""
        self.savefig(picture := io.BytesIO(), format="png", dpi=2 * _SHOWN_DPI)
        return picture.getvalue(), {"width": round(_SHOWN_DPI * self.get_figwidth())}


def drawn(plots: Sequence[Plot], caption: str) -> PlotFigure:
    """The plots side by side, two to a row, under the caption."""
    columns, rows = min(2, len(plots)), (len(plots) + 1) // 2
    with _styled():
        figure = PlotFigure(figsize=(1.6 + 5.2 * columns, 0.4 + 4.4 * rows), layout="constrained")
        figure.suptitle(_short(caption, 80 * columns), fontsize="medium", color="0.3")
        for number, plot in enumerate(plots, 1):
            _draw(figure.add_subplot(rows, columns, number), plot)
    return figure


def _short(text: str, width: int) -> str:
    """With $ escaped, which matplotlib would take for the start of a formula."""
    return fitted(printable(text), width).rstrip().replace("$", r"\$")


def _suits_log(columns: Sequence[ArrayLike]) -> bool:
    """Whether some of the values are positive and apart, within what matplotlib can put margins round."""
    values = np.concatenate([np.zeros(0), *columns])
    logs = np.log10(values[(values > 0) & np.isfinite(values)])
    return len(logs) > 1 and np.ptp(logs) > 1e-9 and np.abs(logs).max() < 250


def _draw(axes: Axes, plot: Plot) -> None:
    axes.set(title=_short(plot.title, 80), xlabel=_short(plot.x_label, 60), ylabel=_short(plot.y_label, 60))
    leading = [trace for trace in plot.traces if trace.sets_limits]
    log_y = plot.log_y and (plot.y_limits is not None or _suits_log([trace.ys for trace in leading]))
    if plot.log_x and _suits_log([trace.xs for trace in leading]):
        axes.set_xscale("log", nonpositive="mask")
    if log_y:
        axes.set_yscale("log")
    axes.margins(x=0.5 / len(plot.x_names) if plot.x_names else 0.01)
    handles = {trace: _draw_trace(axes, trace, log_y) for trace in leading}
    low, high = axes.get_ylim()
    if plot.y_limits:
        # A little more, so that a line at 100% is not cut in half.
        low, high = plot.y_limits
        high += (0.2 if log_y else 0.02) * (high - low)
    elif not log_y and 0 <= axes.dataLim.y0 < high / 2:
        low = 0
    axes.set_ylim(low, high)
    axes.set_xlim(axes.get_xlim())
    handles |= {trace: _draw_trace(axes, trace, log_y) for trace in plot.traces if not trace.sets_limits}
    if plot.x_names:
        _name_places(axes, plot.x_names)
    named = [trace for trace in plot.traces if trace.label]
    labels = [_short(trace.label, 60) for trace in named]
    # Where it hides nothing.
    place: dict[str, Any] = {"loc": "upper center", "bbox_to_anchor": (0.5, -0.15)}
    if plot.x_names:
        place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    columns = 1 if plot.x_names else max(1, min(5, 84 // (7 + max(map(len, labels), default=0))))
    axes.legend(
        [handles[trace] for trace in named], labels, ncols=columns, frameon=False, fontsize="small", **place
    )


def _name_places(axes: Axes, names: Sequence[str]) -> None:
    """Ads' names are long and often begin alike, so they slant where they would have to be cut."""
    slant: dict[str, Any] = {"rotation": 30, "ha": "right", "rotation_mode": "anchor", "fontsize": "small"}
    fit = max(map(len, names)) * len(names) <= 48
    axes.set_xticks(range(len(names)), [_short(name, 40) for name in names], **({} if fit else slant))


def _draw_trace(axes: Axes, trace: Trace, log_y: bool) -> Artist:
    number = trace.colour if isinstance(trace.colour, int) else 0
    colour = "0.25" if trace.colour is None else _COLOURS[number % len(_COLOURS)]
    xs, ys = np.asarray(trace.xs, np.float64), np.asarray(trace.ys, np.float64)
    if trace.style == "bars":
        return axes.stairs(ys, xs, fill=True, facecolor=(colour, 0.45), edgecolor=colour, linewidth=1)
    if trace.band and trace.style == "points":
        axes.vlines(xs, *trace.band, color=colour, alpha=0.4)
    elif trace.band:
        low, high = (np.asarray(edge) for edge in trace.band)
        axes.fill_between(xs, low, high, color=colour, alpha=0.16, linewidth=0)
    dashes = {"upright": ":", "path": "-"}.get(trace.style, _DASHES[number % len(_DASHES)])
    look: dict[str, Any] = {"linestyle": dashes, "linewidth": 1.2}
    if trace.style in ("line", "points"):
        # Markers tell the lines apart in a black-and-white print.
        along = np.log(np.maximum(xs, 1e-300)) if axes.get_xscale() == "log" else xs
        spots = along[0] + (along[-1] - along[0]) * (np.arange(6) + 0.2 + 0.15 * (number % 5)) / 6
        sparse = trace.style == "line" and len(xs) > 30
        look = {
            "linestyle": "-" if trace.style == "line" else "",
            "marker": _MARKERS[number % len(_MARKERS)],
            "markersize": 4,
            "markevery": np.searchsorted(along, spots).tolist() if sparse else None,
        }
    return axes.plot(xs, np.where(ys > 0, ys, np.nan) if log_y else ys, color=colour, **look)[0]
