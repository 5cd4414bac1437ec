"""One arm's picture on a shared axis: an interval, a posterior or a probability."""

import math
from collections.abc import Sequence

import numpy as np

from bandit_tui.core.policy import has_own_intervals
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.drawing.axis import Axis
from bandit_tui.drawing.chart import write_labels
from bandit_tui.drawing.plotting import bar, shade
from bandit_tui.drawing.scene import Scene, ink_of
from bandit_tui.drawing.sheet import Area, Span

# How far the axis reaches below the means for LCBs that decide nothing, as a share of its length.
_LOWER_TAILS = 0.4
_IDLE_RADIUS = 0.25
_FLAT_HEIGHT = 0.25
_LEAST_WIDTH = 4


def best_lcb(snapshot: Snapshot) -> float:
    """NaN unless the algorithm compares with it."""
    lcbs = snapshot.lcbs[snapshot.active]
    compares = snapshot.simulation.policy.compares_lcbs and len(lcbs) > 1 and math.isfinite(lcbs.max())
    return float(lcbs.max()) if compares else math.nan


def bar_axis(snapshot: Snapshot, arms: Sequence[int], truth: bool) -> Axis:
    """Zooms in steps, keeping the means and the bounds that decide in view."""
    policy, setting = snapshot.simulation.policy, snapshot.bandit.setting
    if policy.drawn_as == "probabilities":
        return (
            Axis(0, 1) if setting.arms <= 10 else Axis.around(0, float(np.nanmax([*snapshot.scores, 1e-4])))
        )
    # The axis stays still for the round in which an arm goes out, so that one can see it happen.
    in_play = snapshot.active | ~snapshot.bandit.awake | (snapshot.bandit.eliminated_at == snapshot.round)
    wanted = [snapshot.true_means] if truth else []
    if policy.drawn_as == "posteriors":
        beliefs = [policy.shown_posterior(snapshot.bandit, arm) for arm in arms]
        wanted += [snapshot.scores[arms], np.array([belief.bulk for belief in beliefs]).ravel()]
    else:
        ucbs = snapshot.ucbs[in_play]
        if not has_own_intervals(policy, setting):
            # The default intervals decide nothing, and must not squeeze the means that do.
            ucbs = np.minimum(ucbs, snapshot.estimates[in_play] + _IDLE_RADIUS * setting.scale)
        wanted += [snapshot.estimates, ucbs, np.array([best_lcb(snapshot)])]
    values = np.concatenate(wanted)
    values = values[np.isfinite(values)]
    ends = (setting.low, setting.high) if setting.bounded else (-setting.scale, setting.scale)
    low, high = (float(values.min()), float(values.max())) if len(values) else ends
    if policy.drawn_as == "intervals":
        lcbs = snapshot.lcbs[in_play & np.isfinite(snapshot.lcbs)]
        low = min(low, max(float(lcbs.min(initial=low)), low - _LOWER_TAILS * (high - low)))
    if setting.bounded and (not snapshot.bandit.counts.any() or high - low > 0.6 * (ends[1] - ends[0])):
        low, high = min(low, ends[0]), max(high, ends[1])
    return Axis.around(low, high, ticks=12)


def draw_scale(area: Area, axis: Axis) -> None:
    if area.width < _LEAST_WIDTH:
        return
    ticks = axis.labelled_ticks(max(2, area.width // 7 + 1, min(5, area.width // 5 + 1)))
    write_labels(area, [(axis.cell(tick, area.width), text) for tick, text in ticks])


def draw_bar(area: Area, snapshot: Snapshot, arm: int, axis: Axis, truth: bool) -> None:
    if area.width < _LEAST_WIDTH:
        return
    drawn_as, ink = snapshot.simulation.policy.drawn_as, ink_of(snapshot, arm)
    if drawn_as == "probabilities":
        area.put(0, 0, bar(axis.share(snapshot.scores[arm]), area.width), ink)
        return
    if drawn_as == "posteriors":
        _draw_posterior(area, snapshot, arm, axis, ink)
    else:
        _draw_interval(area, snapshot, arm, axis, ink)
    mark = snapshot.scores[arm] if drawn_as == "posteriors" else snapshot.estimates[arm]
    true_cell = axis.cell(snapshot.true_means[arm], area.width) if truth else -1
    area.put(true_cell, 0, "◇", "text")
    cell = axis.cell(mark, area.width)
    if drawn_as == "posteriors":
        area.put(cell, 0, "▼", f"{ink} bold")
    else:
        area.put(cell, 0, "◆" if cell == true_cell else "●", f"{ink} bold")


def _draw_interval(area: Area, snapshot: Snapshot, arm: int, axis: Axis, ink: str) -> None:
    low, high = float(snapshot.lcbs[arm]), float(snapshot.ucbs[arm])
    if math.isnan(low) or math.isnan(high):
        return
    last = area.width - 1
    left, right = axis.cell(low, area.width), axis.cell(high, area.width)
    start, end = min(max(left, 0), last), min(max(right, 0), last)
    untried = math.isinf(low) and math.isinf(high)
    stroke = "·" if untried else "─" if snapshot.active[arm] else "╌"
    area.put(start, 0, area.glyph(stroke) * (end - start + 1), ink)
    area.put(start, 0, "‹" if left < 0 else "├", ink)
    area.put(end, 0, "›" if right > last else "‹" if right < 0 else "┤", ink)


def _draw_posterior(area: Area, snapshot: Snapshot, arm: int, axis: Axis, ink: str) -> None:
    belief = snapshot.simulation.policy.shown_posterior(snapshot.bandit, arm)
    density = belief.log_density(axis.values_at((np.arange(area.width) + 0.5) / area.width))
    if math.isfinite(peak := density.max()):
        heights = np.exp(density - peak)
        # A vague belief lies low, and no peak touches the row above.
        heights = np.where(heights > 0.02, heights, 0) * min(7 / 8, _FLAT_HEIGHT / heights.mean())
        area.put(0, 0, "".join(map(shade, heights.tolist())), ink)


def legend(scene: Scene) -> list[Span]:
    policy, setting = scene.snapshot.simulation.policy, scene.snapshot.bandit.setting
    if policy.drawn_as == "probabilities":
        return []
    keys = [("▼", policy.score_name) if policy.drawn_as == "posteriors" else ("●", scene.estimate_name)]
    keys += [("◇", setting.mean_name.split()[0])] if scene.shows_truth else []
    spans = [span for glyph, word in keys for span in ((glyph, "text"), (f" {word}  ", "muted"))]
    spans += [("┊", "note"), (" best LCB", "muted")] if policy.compares_lcbs else []
    return [*spans[:-1], (spans[-1][0].rstrip(), "muted")]
