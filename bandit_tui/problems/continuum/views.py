"""The curve with each arm's ball and interval, and the two sides of the proof."""

import math
from collections.abc import Sequence
from typing import cast

import numpy as np

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.core.policy import has_own_intervals
from bandit_tui.problems.continuum.building import OnCurve
from bandit_tui.problems.continuum.curve import MeanCurve
from bandit_tui.problems.k_armed.late.views import LateViews
from bandit_tui.problems.k_armed.views import KArmedViews
from bandit_tui.problems.views import (
    ArmTable,
    Exhibit,
    Phrase,
    bound_column,
    count_column,
    number_column,
)
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.numbers import amount, decimal, rounded, times
from bandit_tui.support.text import counted
from bandit_tui.theory.lipschitz import balanced_grid

_GRID_INTERVALS = 8
"""Those of the arms pulled most. A fine grid's would bury the curve."""


def _strokes(starts: Floats, ends: Floats) -> Floats:
    """One coordinate of a path that is lifted between them."""
    return np.column_stack([starts, ends, np.full(len(starts), np.nan)]).ravel()


class CurveViews(KArmedViews):
    @property
    def curve(self) -> MeanCurve:
        return cast(OnCurve, self.game.environment).curve

    @property
    def radii(self) -> Floats:
        """Infinite or NaN for an arm that has none yet."""
        return self.snapshot.ucbs - self.snapshot.estimates

    @property
    def arms_in_play(self) -> int:
        """A point counts once it is pulled. A restart leaves out those of earlier stages."""
        arms = self.setting.arms
        return int(self.snapshot.bandit.is_active(np.arange(arms)).sum()) if self.setting.continuum else arms

    def situation(self) -> Sequence[Phrase]:
        if not self.setting.continuum:
            return super().situation()
        active = f"{self.arms_in_play:,} of a continuum  "
        return [("Active ", "muted"), (active, "text"), *super().situation()]

    def picture(self, shows_truth: bool, hides_next: bool) -> Exhibit:
        setting, curve = self.setting, self.curve
        # Without the truth, a curve of NaNs still sets the ends of the axis.
        heights = curve.means if shows_truth else np.full(len(curve.xs), np.nan)
        truth = Trace("", curve.xs, heights, "good", "path")
        has_extents = has_own_intervals(self.snapshot.simulation.policy, setting)
        traces = [*(self._extents() if has_extents else ()), truth, *self._marks(hides_next)]
        plot = Plot("", "x", "mean", traces, y_limits=self._y_limits(traces))
        keys: list[Phrase] = [("─", "good"), (" true  ", "muted")] * shows_truth
        keys += [("●", "text"), (" mean  ", "muted")]
        keys += [("│", "frame"), (" interval  ", "muted")] * has_extents
        keys += [("─", "note"), (" ball  ", "muted")] * (has_extents and setting.continuum)
        keys += [("●", "accent"), (" next  ", "muted")] * (not hides_next)
        error = self.snapshot.values["discretisation_error"]
        if shows_truth and error is not None:
            keys += [("discretisation error ", "muted"), (decimal(error), "text")]
        title = counted(self.arms_in_play, "arm") + (" on the curve" if setting.continuum else " in a grid")
        subtitle = f"slope at most L = {setting.lipschitz:.4g}"
        return Exhibit("curve", title, plot, subtitle, above=[keys], arms_along=self._nearest_arms)

    def _nearest_arms(self, shares: Floats) -> Ints:
        arms, xs = self.snapshot.listed, self.curve.xs[0] + shares * self.curve.width
        places = np.interp(xs, np.take(self.setting.positions, arms), np.arange(len(arms)))
        return np.asarray(arms[places.round().astype(np.int64)])

    def _extents(self) -> list[Trace]:
        """Each arm's interval, and where it chooses its own arms each one's ball."""
        snapshot, arms = self.snapshot, np.flatnonzero(self.snapshot.bandit.counts)
        arms = arms[np.argsort(-snapshot.bandit.pulls[arms], kind="stable")]
        xs, means = np.take(self.setting.positions, arms), snapshot.estimates[arms]
        most = slice(None if self.setting.continuum else _GRID_INTERVALS)
        strokes = [(xs[most], xs[most], snapshot.lcbs[arms[most]], snapshot.ucbs[arms[most]], "frame")]
        if self.setting.continuum:
            reaches = np.minimum([*map(self.setting.reach_of, self.radii[arms].tolist())], self.curve.width)
            strokes.append((xs - reaches, xs + reaches, means, means, "note"))
        return [
            Trace("", _strokes(left, right), _strokes(low, high), ink, "path", sets_limits=False)
            for left, right, low, high, ink in strokes
        ]

    def _marks(self, hides_next: bool) -> list[Trace]:
        xs, means = np.array(self.setting.positions), self.snapshot.estimates
        seen = np.flatnonzero(self.snapshot.bandit.counts)
        marks = [Trace("", xs[seen], means[seen], "text", "points")]
        for arm in () if hides_next else self.snapshot.upcoming:
            if arm in seen:
                marks.append(Trace("", xs[[arm]], means[[arm]], "accent", "points"))
            else:  # It has no height yet.
                marks.insert(0, self._upright(arm, "accent"))
        return marks

    def pointer_to(self, arm: int) -> Trace:
        return self._upright(arm, "text")

    def _upright(self, arm: int, ink: str) -> Trace:
        ends = 1e6 * max(self.setting.scale, *np.abs(self.curve.means)) * np.array([-1, 1])
        return Trace("", [self.setting.positions[arm]] * 2, ends, ink, "path", sets_limits=False)

    def _y_limits(self, traces: Sequence[Trace]) -> tuple[float, float] | None:
        """Gaussian means may lie far from 0, so their axis goes by whole standard deviations."""
        if self.setting.bounded:
            return None
        heights, scale = np.concatenate([one.ys for one in traces if one.sets_limits]), self.setting.scale
        heights = heights[np.isfinite(heights)] / scale if np.isfinite(heights).any() else np.zeros(1)
        return math.floor(heights.min() - 0.25) * scale, math.ceil(heights.max() + 0.25) * scale

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        usual, limits = super().exhibits(hides_next), self.guarantee.pull_limits if self.guarantee else None
        if self.snapshot.simulation.policy.name == "zooming" and limits is not None:
            return [self._lemmas(limits), *usual]
        return usual if self.setting.continuum else [self._trade_off(), *usual]

    def _lemmas(self, limits: Floats) -> Exhibit:
        gaps, pulls = self.snapshot.gaps, self.snapshot.bandit.pulls
        arms, tripled = np.flatnonzero(pulls), 3 * self.radii
        between = np.diff(arms) * self.setting.rise_per_step
        nearest = np.full(len(gaps), np.nan)
        nearest[arms] = np.minimum([math.inf, *between], [*between, math.inf])[: len(arms)]
        columns = [
            number_column("Δ", gaps),
            number_column("3r", tripled),
            number_column("Δ/3", gaps / 3)._replace(ink="muted"),
            number_column("apart", nearest),
            count_column("pulls", pulls, self.setting.horizon),
            bound_column(limits),
        ]
        # Any pair is at least as far apart as the neighbours that lie between them.
        claims = {
            "every Δ ≤ 3r": np.all(gaps[arms] <= tripled[arms]),
            "neighbours are over min(Δ)/3 apart, in L·|x − y|": np.all(
                between > np.minimum(gaps[arms[1:]], gaps[arms[:-1]]) / 3
            ),
        }
        verdicts = [
            (f"✓ {text}  ", "good") if holds else (f"✗ {text}  ", "bad") for text, holds in claims.items()
        ]
        table = ArmTable(columns, pulls.astype(float), limits, "pulls / bound")
        return Exhibit("lemmas", "Poor arms are few, and seldom pulled", table, below=[verdicts])

    def _trade_off(self) -> Exhibit:
        setting, rise = self.setting, self.setting.lipschitz * self.curve.width
        horizon, best = setting.horizon, balanced_grid(setting.horizon, rise / setting.scale)
        sizes = np.geomspace(2, max(20, 2 * setting.arms, 4 * best), 80)
        coarse = horizon * rise / (2 * (sizes - 1))
        fine = setting.scale * np.sqrt(sizes * horizon * math.log(horizon))
        top = rounded(2.5 * float((coarse + fine).min()), 1) or 1.0
        traces = [
            Trace("missing the peak, T·L·step/2", sizes, coarse, "good"),
            Trace(f"learning, {times(setting.scale)}√(NT ln T)", sizes, fine, "note"),
            Trace("sum", sizes, coarse + fine, "text"),
            Trace("", [setting.arms] * 2, [0, top], "accent", "path"),
        ]
        plot = Plot("", "grid N", "regret", traces, log_x=True, y_limits=(0, top))
        subtitle = f"here N = {setting.arms:,}; they balance near {amount(math.ceil(best))}"
        return Exhibit("trade-off", "The two costs of a grid", plot, subtitle)


class LateCurveViews(CurveViews, LateViews):
    pass
