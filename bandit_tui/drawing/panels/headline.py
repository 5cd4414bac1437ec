"""The chart of the headline metric, such as regret, for one run or a race."""

import math

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.drawing.axis import Axis
from bandit_tui.drawing.chart import draw_chart
from bandit_tui.drawing.panels.evidence import draw_evidence
from bandit_tui.drawing.scene import Scene, ghost_traces
from bandit_tui.drawing.sheet import Area
from bandit_tui.support.numbers import amount


def draw_headline(area: Area, scene: Scene, *, race: bool = False, bound: bool = False) -> None:
    """Playing blind, it shows reward: the headline would tell which arm is best."""
    moment, snapshot, metric = scene.moment, scene.snapshot, scene.moment.run.scenario.headline
    lanes = moment.lanes if race or scene.by_hand else moment.lanes[:1]
    if snapshot.bandit.setting.seeks_best:
        draw_evidence(area, scene, lanes)
        return
    x_axis = scene.time_axis()
    series, y_axis = [], None
    for number, lane in enumerate(lanes):
        curve = lane.reward_curve() if scene.blind else lane.headline_curve()
        if len(lanes) == 1:
            series.append(Trace("", *curve, "accent"))
        else:
            label = f"{scene.lane_label(number)} {amount(curve.values[-1])}"
            series.append(Trace(label, *curve, number))
    series[:0] = [] if scene.blind else ghost_traces(scene)
    if bound and (guarantee := moment.run.guarantee):
        label = f"bound at T {amount(guarantee.value)}" + (", vacuous" if moment.run.bound_is_vacuous else "")
        series.insert(0, Trace(label, [x_axis.low, x_axis.high], [guarantee.value] * 2, "note", "dashed"))
        if 10 <= guarantee.value < math.inf and guarantee.value > 20 * snapshot.headline >= 20:
            # On a linear axis the curve would lie flat on the floor. Below 1 it would be off this one.
            y_axis = Axis.around(1, guarantee.value, log=True)

    title = "Total reward" if scene.blind else metric.label.capitalize()
    if len(lanes) == 1:
        value = amount(snapshot.game.known_reward() if scene.blind else snapshot.headline)
        title = f"{title if len(title + value) + 5 <= area.width else metric.name.capitalize()} {value}"
    inside = area.box(title, subtitle="log axis" if y_axis else "")
    if len(lanes) == 1 and not scene.blind:
        area.footnote([("total reward ", "muted"), (amount(snapshot.total_reward), "text")])
    draw_chart(inside, Plot("", "round", "", series), x_axis, y_axis)
