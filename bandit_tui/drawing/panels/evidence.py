"""Where the goal is the best arm: the evidence for the leader, on its way to the stop."""

import math
from collections.abc import Sequence

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.drawing.chart import draw_chart
from bandit_tui.drawing.scene import Scene, ghost_traces
from bandit_tui.drawing.sheet import Area
from bandit_tui.study.cursor.cursor import Curve, RunSoFar
from bandit_tui.support.numbers import amount, decimal


def draw_evidence(area: Area, scene: Scene, lanes: Sequence[RunSoFar]) -> None:
    """Rules stop by different numbers, so in a race all are shown by the least Z."""
    if len(lanes) > 1:
        traces = [_lane_trace(scene, lane, number) for number, lane in enumerate(lanes)]
        tested = (lane for lane in lanes if not lane.snapshot.simulation.policy.progress_name)
        targets = {lane.gauge_curves()[2].values[-1]: lane.gauge_curves()[2] for lane in tested}
        traces[:0] = [_target_trace(target) for now, target in targets.items() if not math.isnan(now)]
        draw_chart(
            area.box("Evidence", subtitle="the least Z"), Plot("", "round", "", traces), scene.time_axis()
        )
        return
    _, progress, target = lanes[0].gauge_curves()
    own = scene.snapshot.simulation.policy.progress_name * scene.snapshot.bandit.setting.open_ended
    traces = [*(() if own else ghost_traces(scene)), Trace("", *progress, "accent")]
    if not math.isnan(target.values[-1]):
        traces.insert(0, _target_trace(target))
    value = progress.values[-1]
    title = f"{own[0].upper()}{own[1:]} {amount(value)}" if own else f"Evidence {decimal(value, 2)}"
    draw_chart(
        area.box(title, subtitle="" if own else "the least Z"),
        Plot("", "round", "", traces),
        scene.time_axis(),
    )


def _target_trace(target: Curve) -> Trace:
    return Trace(f"stop at {amount(target.values[-1])}", *target, "note", "dashed")


def _lane_trace(scene: Scene, lane: RunSoFar, number: int) -> Trace:
    evidence, snapshot = lane.gauge_curves()[0], lane.snapshot
    standing = decimal(evidence.values[-1], 1)
    if snapshot.finished:
        standing = (
            f"names {snapshot.recommended}" + f" at {snapshot.round:,}" * snapshot.bandit.setting.open_ended
        )
    return Trace(f"{scene.lane_label(number)} {standing}", *evidence, number)
