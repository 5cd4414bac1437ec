"""One arm over time, in the numbers that the algorithm goes by."""

from collections.abc import Callable

import numpy as np

from bandit_tui.core.plot import Plot, Style, Trace
from bandit_tui.core.policy import has_own_intervals
from bandit_tui.drawing.axis import Axis
from bandit_tui.drawing.chart import draw_chart
from bandit_tui.drawing.panels.report import view_and_next
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, next_view
from bandit_tui.study.cursor.readings import BAND_DEVIATIONS, chart_names
from bandit_tui.support.arrays import Floats

Chart = tuple[str, list[Trace]]
"""A title and its curves."""
_NOT_REWARDS = ("behind", "−index")
"""Scores in other units, which cannot share an axis with a mean."""


def _truth(scene: Scene) -> list[Trace]:
    """With contexts it jumps in every round."""
    setting = scene.snapshot.bandit.setting
    if not scene.shows_truth or setting.features:
        return []
    return [Trace(setting.mean_name.split()[0], *scene.lane.true_mean_curve(scene.arm), "muted", "dashed")]


def _score(scene: Scene) -> list[Trace]:
    """Unjoined, since a sample leaps about."""
    name = scene.snapshot.simulation.policy.score_name
    scores = scene.lane.curves(scene.arm).scores
    return [Trace(name, *scores, "text", "dots")] if name not in ("", "UCB") else []


def _interval(scene: Scene) -> Chart:
    curves, ink, setting = (
        scene.lane.curves(scene.arm),
        scene.ink(scene.arm),
        scene.snapshot.bandit.setting,
    )
    style: Style = "dots" if setting.features else "line"
    bounds = [Trace("UCB, LCB", *curves.ucbs, ink, style), Trace("", *curves.lcbs, ink, style)]
    mean = Trace(scene.estimate_name, *curves.estimates, "text", style)
    if not has_own_intervals(scene.snapshot.simulation.policy, setting):
        return "Interval, not used", [*_truth(scene), *bounds, mean]
    title = "Interval by context" if setting.features else "Interval over time"
    return title, [*_truth(scene), *bounds, mean, *_score(scene)]


def _posterior(scene: Scene) -> Chart:
    (means, lows, highs), ink = scene.lane.posterior_curves(scene.arm), scene.ink(scene.arm)
    edges = [Trace("", *edge, ink) for edge in (lows, highs)]
    mean = Trace(f"mean±{BAND_DEVIATIONS}sd", *means, ink)
    return "Posterior over time", [*_truth(scene), *_score(scene), *edges, mean]


def _chance(scene: Scene) -> Chart:
    time, arms = scene.time_axis(), len(scene.order)
    even = Trace(f"even share 1/{arms:,}", [time.low, time.high], [1 / arms] * 2, "muted", "dashed")
    chance = Trace("chance", *scene.lane.curves(scene.arm).scores, scene.ink(scene.arm))
    return "Chance of being pulled", [even, chance]


def _value(scene: Scene) -> Chart:
    curves, name = scene.lane.curves(scene.arm), scene.snapshot.simulation.policy.score_name
    title, score = (
        f"{name[0].upper()}{name[1:]} over time",
        Trace(name, *curves.scores, scene.ink(scene.arm)),
    )
    if name in _NOT_REWARDS:
        return title, [score]
    is_the_mean = np.isnan(curves.estimates.values) | (curves.scores.values == curves.estimates.values)
    mean = [] if is_the_mean.all() else [Trace("mean", *curves.estimates, "text")]
    return title, [*_truth(scene), *mean, score]


def _mean(scene: Scene) -> Chart:
    mean = Trace(scene.estimate_name, *scene.lane.curves(scene.arm).estimates, scene.ink(scene.arm))
    return f"{scene.estimate_name.capitalize()} over time", [*_truth(scene), mean]


_CHARTS: dict[str, Callable[[Scene], Chart]] = {
    "interval": _interval,
    "posterior": _posterior,
    "chance": _chance,
    "value": _value,
    "mean": _mean,
}


def _later_values(trace: Trace, time: Axis) -> Floats:
    """The first would dwarf the rest, so these start a tenth of the way from there to the axis's end."""
    is_known = np.isfinite(trace.ys)
    along, values = time.shares(trace.xs)[is_known].clip(0), np.asarray(trace.ys, np.float64)[is_known]
    return values[along >= min(0.1 + 0.9 * along[0], along[-1])] if len(values) else values


def _value_axis(scene: Scene, traces: list[Trace], from_zero: bool) -> Axis:
    values = np.concatenate([_later_values(one, scene.time_axis()) for one in traces])
    if not len(values):
        return Axis(0, 1)
    low, high = float(values.min()), float(values.max())
    if from_zero:
        return Axis(0, min(1.0, Axis.with_zero(0, 1.1 * high).high))
    # A curve that has settled is shown as settled, and not magnified.
    margin = max(0.0, 0.1 * scene.snapshot.bandit.scale - (high - low)) / 2
    return Axis.around(low - margin, high + margin, ticks=10)


def draw_readings(area: Area, scene: Scene, *, second: bool = False) -> None:
    """The `second` chart is the one that v would bring to the fore."""
    names = chart_names(scene.snapshot.simulation.policy, scene.snapshot.bandit.setting)
    name, following = view_and_next(names, scene.panel)
    title, traces = _CHARTS[shown := following if second else name](scene)
    note = [] if second else next_view(following)
    inside, axis = area.box(title, note), _value_axis(scene, traces, shown == "chance")
    area.on_click("next_panel")
    draw_chart(inside, Plot("", "round", "", traces), scene.time_axis(), axis)
