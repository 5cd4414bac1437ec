"""The plots of comparisons and sweeps, by the names that `--show` takes."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from bandit_tui.core.game import ROUNDS_PLAYED
from bandit_tui.core.metric import Metric, Trend
from bandit_tui.core.parameters import spelled
from bandit_tui.core.plot import Plot, Style, Trace
from bandit_tui.experiments.compare.comparison import EVEN_SAMPLES, Comparison
from bandit_tui.experiments.compare.result import Result, Summary
from bandit_tui.experiments.compare.sweep_keys import SIZES
from bandit_tui.experiments.compare.sweeps import Outcome, Sweep
from bandit_tui.experiments.compare.two_worlds import error_plots
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import unknown
from bandit_tui.support.text import counted, printable

# A reference line further above the data than this would flatten it, and so is let run off the plot.
_HEADROOM = 2.0
_LONG_AXIS_ROUNDS = 2000
_LOG_AXES = ("x", "y", "xy", "none")


class Look(NamedTuple):
    log_x: bool = False
    log_y: bool = False
    bounds: bool = False
    """Whether to draw the theorems' bounds, which are mostly far above the data."""


def caption(outcome: Outcome) -> str:
    first = outcome if isinstance(outcome, Comparison) else outcome.points[0]
    runs = counted(first.planned_runs, "run")
    if isinstance(outcome, Sweep) and outcome.key == "horizon":
        size = f"{runs} at each horizon"
    elif delta := first.scenario.setting.delta:
        cap = f", capped at {first.scenario.horizon:,}" if first.scenario.file.horizon else ""
        size = f"{runs} to δ = {delta:g}{cap}"
    else:
        size = f"{runs} of {counted(first.scenario.horizon, 'round')}"
    partial = f" · partial: {outcome.runs:,} of {outcome.planned_runs:,} runs" if outcome.partial else ""
    return printable(f"{first.scenario.title} · {size} · seed {first.scenario.seed}{partial}")


def _reference(label: str, xs: Floats, ys: Floats, data: list[Trace]) -> Trace:
    top = max(np.max(trace.band[1] if trace.band else trace.ys) for trace in data)
    return Trace(label, xs, ys, None, "dashed", sets_limits=bool(np.nanmax(ys) <= _HEADROOM * top))


def _headline(comparison: Comparison, look: Look) -> Plot:
    name, rounds = comparison.scenario.headline.label, comparison.results[0].curves.rounds.astype(np.float64)
    traces = [
        Trace(
            result.algorithm, rounds, result.curves.mean, colour, band=(result.curves.q05, result.curves.q95)
        )
        for colour, result in enumerate(comparison.results)
    ]
    for floor in comparison.floors:
        if floor.curve:
            traces.append(_reference(floor.label, rounds, floor.curve(rounds), traces))
    for colour, result in enumerate(comparison.results):
        if look.bounds and result.bound is not None:
            traces.append(
                Trace(f"{result.algorithm} bound", rounds[[0, -1]], [result.bound] * 2, colour, "dashed")
            )
    return Plot(f"Mean {name}, with the 5–95% band", "round", name, traces, look.log_x, look.log_y)


def _trend_plot(metric: Metric, trend: Trend, plot: Plot) -> Plot:
    """Shares are drawn as percentages."""
    factor, limits = (100, (0, 100) if metric.form != "rate" else None) if trend.percent else (1, None)
    traces = [replace(trace, ys=np.multiply(factor, trace.ys)) for trace in plot.traces]
    return replace(plot, title=trend.title, y_label=trend.axis, traces=traces, log_y=False, y_limits=limits)


def _trend(metric: Metric, trend: Trend, comparison: Comparison, look: Look) -> Plot:
    """On a long linear axis the first short stretches would be a smear, so they are averaged together."""
    if trend.level:
        return _level(metric, trend, comparison, look)
    rounds, horizon = comparison.results[0].curves.rounds, comparison.scenario.horizon
    width = 1 if look.log_x or horizon <= _LONG_AXIS_ROUNDS else horizon // EVEN_SAMPLES
    ends = np.flatnonzero(np.diff((rounds - 1) // width, append=horizon))
    traces = []
    for colour, result in enumerate(comparison.results):
        totals = np.cumsum(getattr(result.curves, trend.key) * np.diff(rounds, prepend=0))[ends]
        means = np.diff(totals, prepend=0) / np.diff(rounds[ends], prepend=0)
        traces.append(Trace(result.algorithm, rounds[ends], means, colour))
    return _trend_plot(metric, trend, Plot("", "round", "", traces, look.log_x))


def _level(metric: Metric, trend: Trend, comparison: Comparison, look: Look) -> Plot:
    """Up to the round by which every run has ended."""
    rounds = comparison.results[0].curves.rounds
    last = max(result.kept_finals[:, ROUNDS_PLAYED].max() for result in comparison.results)
    shown = slice(int(np.searchsorted(rounds, last)) + 1)
    traces = [
        Trace(result.algorithm, rounds[shown], getattr(result.curves, trend.key)[shown], colour)
        for colour, result in enumerate(comparison.results)
    ]
    for floor in comparison.floors if metric == comparison.scenario.headline else ():
        if floor.constant:
            traces.append(Trace(floor.label, [floor.constant] * 11, np.linspace(0, 1, 11), None, "upright"))
    plot = _trend_plot(metric, trend, Plot("", "round", "", traces, look.log_x))
    return replace(plot, log_y=look.log_y and not plot.y_limits)


def _histogram(comparison: Comparison, look: Look) -> Plot:
    edges, counts = comparison.histogram
    traces = [
        Trace(result.algorithm, edges, counts[colour], colour, "bars")
        for colour, result in enumerate(comparison.results)
    ]
    name = comparison.scenario.headline.label
    title = f"Runs by {name}" if comparison.scenario.setting.open_ended else f"Runs by final {name}"
    return Plot(title, name, "runs", traces, log_y=look.log_y)


def _along(
    sweep: Sweep,
    look: Look,
    title: str,
    y_label: str,
    measure: Callable[[Result], float | None],
    band: Callable[[Summary], tuple[float, float]] | None = None,
) -> Plot:
    named = isinstance(sweep.values[0], str | bool)
    xs = np.arange(len(sweep.values), dtype=np.float64) if named else np.array(sweep.values, np.float64)
    order, traces = np.argsort(xs), []
    style: Style = "points" if named or len(xs) == 1 else "line"
    for colour, (name, results) in enumerate(sweep.series.items()):
        trace = Trace(
            name, xs[order], np.array([measure(results[n]) for n in order], np.float64), colour, style
        )
        if band:
            low, high = zip(*(band(results[n].headline) for n in order), strict=True)
            trace = replace(trace, band=(low, high))
        traces.append(trace)
    names = [spelled(value) for value in sweep.values] if named else []
    return Plot(title, sweep.key_label, y_label, traces, look.log_x and not named, look.log_y, x_names=names)


def _swept_headline(sweep: Sweep, look: Look) -> Plot:
    def margin(runs: Summary) -> tuple[float, float]:
        return runs.mean - 2 * (runs.stderr or 0), runs.mean + 2 * (runs.stderr or 0)

    name, slopes = sweep.scenario.headline.label, sweep.slopes
    plot = _along(
        sweep, look, f"Mean {name}, with ±2 standard errors", name, lambda one: one.headline.mean, margin
    )
    traces = [
        trace
        if slopes.get(trace.label) is None
        else replace(trace, label=f"{trace.label}, slope {slopes[trace.label]:.2f}")
        for trace in plot.traces
    ]
    for trace in _along(sweep, look, "", "", lambda one: one.bound).traces if look.bounds else ():
        if np.isfinite(trace.ys).any():
            traces.append(replace(trace, label=f"{trace.label} bound", style="dashed"))
    return replace(plot, traces=traces)


def _swept_quantiles(sweep: Sweep, look: Look) -> Plot:
    name = sweep.scenario.headline.label
    title = f"Median {name}, with the 5–95% band"
    return _along(sweep, look, title, name, lambda one: one.headline.q50, lambda one: (one.q05, one.q95))


def _swept_spread(sweep: Sweep, look: Look) -> Plot:
    title = f"Standard deviation of {sweep.scenario.headline.label}"
    return _along(sweep, look, title, "standard deviation", lambda one: one.headline.sd)


def _swept_trend(metric: Metric, trend: Trend, sweep: Sweep, look: Look) -> Plot:
    plot = _along(sweep, look, "", "", lambda one: one.summary(metric).mean)
    if trend.level:  # Of the metric itself, at the end of the runs.
        is_share = metric.form != "amount"
        title = f"{metric.label.capitalize()}, in % of runs" if is_share else f"Mean {metric.label}"
        plot = _trend_plot(metric, trend._replace(title=title, axis=metric.label, percent=is_share), plot)
        return replace(plot, log_y=look.log_y and not plot.y_limits)
    return _trend_plot(metric, trend, plot)


def plots_for(scenario: Scenario, swept: bool) -> dict[str, Callable[..., Plot]]:
    """Unless an alternative or a trend leads, the first is the headline's, and is named after it."""
    name = scenario.headline.key.replace("_", "-")
    plots: dict[str, Callable[..., Plot]] = {name: _headline, "histogram": _histogram}
    if swept:
        plots = {name: _swept_headline, "spread": _swept_spread, "quantiles": _swept_quantiles}
    draw: Callable[..., Plot] = _swept_trend if swept else _trend
    metrics = scenario.problem.metrics(scenario.setting) if swept else scenario.metrics
    trends = [(one, one.trend) for one in metrics if one.trend]
    for metric, trend in trends:
        if not (swept and trend.name == name):
            plots[trend.name] = partial(draw, metric, trend)
    errors = {} if swept else error_plots(scenario)
    return errors | {trend.name: plots[trend.name] for _, trend in trends if trend.leads} | plots | errors


def plot_of(outcome: Outcome, name: str | None = None, look: Look | None = None) -> Plot:
    """By default the axes are linear, but for sweeps over a size or over values that grow by ratios."""
    known = plots_for(outcome.scenario, isinstance(outcome, Sweep))
    if (name := name or next(iter(known))) not in known:
        raise unknown("plot", name, known)
    return known[name](outcome, look or default_look(outcome))


def plots_named(outcome: Outcome, names: Iterable[str | None], log: str | None, bounds: bool) -> list[Plot]:
    """`log` says which axes are logarithmic."""
    if log not in (None, *_LOG_AXES):
        raise unknown("value of log", str(log), _LOG_AXES)
    look = default_look(outcome) if log is None else Look("x" in log, "y" in log)
    return [plot_of(outcome, name, look._replace(bounds=bounds)) for name in names]


def default_look(outcome: Outcome) -> Look:
    if not isinstance(outcome, Sweep):
        return Look()
    values = sorted(value for value in outcome.planned_values if not isinstance(value, bool | str))
    # Values such as 1, 3, 10, 30, 100 would crowd into one corner of a linear axis.
    spread_by_ratio = len(values) > 3 and values[0] > 0 and values[(len(values) - 1) // 2] <= values[-1] / 5
    return Look(spread_by_ratio or outcome.key in SIZES, outcome.key in SIZES)
