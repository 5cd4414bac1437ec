"""The arms as points and the ellipse round θ, and the quantities of OFUL's proof."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from bandit_tui.algorithms.linear.fit import usual_ridge
from bandit_tui.algorithms.linear.linear_thompson import LinearThompson
from bandit_tui.algorithms.linear.oful import USUAL_DELTA, Oful, most_growth
from bandit_tui.algorithms.linear.phased_elimination import PhasedElimination
from bandit_tui.algorithms.parts.restarts import in_play
from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.core.policy import Policy
from bandit_tui.problems.k_armed.late.views import LateViews
from bandit_tui.problems.k_armed.views import KArmedViews
from bandit_tui.problems.linear.ellipsoid import Ellipsoid, plane_of
from bandit_tui.problems.linear.game import EllipsoidGame, theta_of
from bandit_tui.problems.views import (
    ArmColumn,
    ArmTable,
    Exhibit,
    Phrase,
    Plane,
    Planes,
    Spot,
    count_column,
    number_column,
)
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import amount, percent, told_apart
from bandit_tui.support.text import counted

_POSTERIOR_DEVIATIONS = 2
_MOST_NAMED, _MOST_SPOTS = 12, 30


class _Theta(NamedTuple):
    entries: Floats
    glyph: str
    ink: str
    word: str


class LinearViews(KArmedViews):
    @cached_property
    def stage(self) -> tuple[Policy, Bandit]:
        """A user's subclass is drawn like its parent, and a restarted rule by what it has seen since."""
        return in_play(self.snapshot.simulation.policy, self.snapshot.bandit)

    @property
    def rule(self) -> Policy:
        return self.stage[0]

    @cached_property
    def ellipsoid(self) -> Ellipsoid:
        rule, bandit = self.stage
        if isinstance(rule, LinearThompson):
            return Ellipsoid.of(bandit, rule.ridge, USUAL_DELTA)._replace(
                radius=_POSTERIOR_DEVIATIONS * rule.v
            )
        if isinstance(rule, Oful):
            return Ellipsoid.of(bandit, rule.ridge, rule.delta)
        return Ellipsoid.of(bandit, usual_ridge(self.setting), USUAL_DELTA)

    def picture(self, shows_truth: bool, hides_next: bool) -> Exhibit:
        snapshot, ellipsoid, plane = self.snapshot, self.ellipsoid, plane_of(self.setting.vectors)
        thetas = [_Theta(ellipsoid.centre, "+", "text", "fit"), *([] if hides_next else self._acted_on())]
        if shows_truth:
            thetas.append(_Theta(theta_of(snapshot.game.environment), "◇", "text bold", "true"))
        upcoming = NOBODY if hides_next else snapshot.next_arm
        spots = [Spot((plane @ theta.entries).tolist(), theta.glyph, theta.ink) for theta in thetas]
        close_up = Plane("close up", outline := ellipsoid.outline(plane), outline, spots)
        whole = self._among_arms(close_up, snapshot.bandit.vectors @ plane.T, upcoming)
        detail = close_up if len(ellipsoid.centre) == 2 else self._entries(thetas)
        legend = [f"{theta.glyph} {theta.word}" for theta in thetas] + ["■ next"] * (upcoming != NOBODY)
        return Exhibit("ellipse", self._title(), Planes([whole, detail]), "  ".join(legend))

    def _title(self) -> str:
        if isinstance(self.rule, LinearThompson):
            return f"θ's posterior, to {_POSTERIOR_DEVIATIONS} sd"
        return "Where θ can be" if isinstance(self.rule, Oful) else "Where θ can be, not used by the rule"

    def _acted_on(self) -> list[_Theta]:
        rule, snapshot = self.rule, self.snapshot
        if snapshot.choice != NOBODY and isinstance(rule, Oful):
            best_case = self.ellipsoid.best_for(snapshot.bandit.vectors[snapshot.choice])
            return [_Theta(best_case, "▼", "accent", "best case")]
        if snapshot.choice != NOBODY and isinstance(rule, LinearThompson):
            return [_Theta(rule.drawn_theta(), "▼", "accent", "draw")]
        return []

    def _among_arms(self, close_up: Plane, points: Floats, upcoming: int) -> Plane:
        """The arms that matter most come last, and so lie on top. Of many, the rest are only a crowd."""
        names, pulls, active = self.snapshot.names, self.snapshot.bandit.pulls, self.snapshot.active
        order = np.lexsort((pulls, active, np.arange(len(pulls)) == upcoming))[-_MOST_SPOTS:].tolist()
        spots = [
            Spot(
                points[arm].tolist(),
                "■" if arm == upcoming else "●" if pulls[arm] else "○",
                arm if active[arm] else "muted",
                names[arm] * (len(order) <= _MOST_NAMED or arm == upcoming),
            )
            for arm in order
            if len(pulls) <= _MOST_SPOTS or pulls[arm] or arm == upcoming
        ]
        # It goes by S, since going by θ would give that away.
        frame = np.vstack([points, self.setting.theta_bound * np.array([[-1, -1], [1, 1]])])
        dimension = len(self.ellipsoid.centre)
        label = f"a shadow of {dimension} dimensions" * (dimension > 2)
        return Plane(label, frame, close_up.path, [*spots[:-1], *close_up.spots, *spots[-1:]], points)

    def _entries(self, thetas: Sequence[_Theta]) -> Plane:
        """The ellipsoid's shadow on each axis."""
        centre, bound = self.ellipsoid.centre, self.setting.theta_bound
        ends = centre[:, None] + np.outer(self.ellipsoid.reaches(np.eye(len(centre))), [-1, 1, np.nan])
        whiskers = np.column_stack([np.arange(1, len(centre) + 1).repeat(3), ends.ravel()]).astype(float)
        spots = [
            Spot((i, entry), one.glyph, one.ink) for one in thetas for i, entry in enumerate(one.entries, 1)
        ]
        frame = np.array([[0.5, -bound], [len(centre) + 0.5, bound]])
        return Plane("entry of θ", frame, whiskers, spots, to_scale=False)

    def outcome(self) -> Phrase | None:
        game = self.snapshot.game
        if not isinstance(game, EllipsoidGame) or not self.snapshot.good_event:
            return None
        if game.theta_lost_at:
            lost = f"θ left the ellipsoid in round {game.theta_lost_at:,}"
            return f"✓ The good event holds: {lost}, but no interval has lost its mean.", "note"
        return "✓ The good event holds: θ has never left the ellipsoid.", "good"

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        own = [self._widths(self.rule)] if isinstance(self.rule, Oful) else []
        if isinstance(self.rule, PhasedElimination):
            own = [self._design(self.rule)]
        return [*own, *super().exhibits(hides_next)]

    def _widths(self, rule: Oful) -> Exhibit:
        snapshot, ellipsoid = self.snapshot, self.ellipsoid
        means, widths = snapshot.true_means, snapshot.ucbs - snapshot.lcbs
        gaps = (means[snapshot.bandit.awake].max(initial=means.min()) - means).clip(0)
        distance = ellipsoid.distance_to(theta_of(snapshot.game.environment))
        (near, radius), is_in = told_apart(distance, ellipsoid.radius), distance <= ellipsoid.radius
        most = most_growth(self.setting, rule.ridge, snapshot.round)
        facts: list[Phrase] = [
            ("‖θ − θ̂‖ in V = ", "muted"),
            (f"{near} {'≤' if is_in else '>'} β = {radius}", "good" if is_in else "bad"),
            ("    ln(det V/λ^d) = ", "muted"),
            (f"{amount(ellipsoid.growth)} ≤ {amount(most)}", "note"),
        ]
        columns = [
            number_column("Δ", gaps),
            count_column("pulls", snapshot.bandit.pulls, self.setting.horizon),
            number_column("width", widths)._replace(ink="note"),
        ]
        table = ArmTable(columns, widths, None, "width 2β√(xᵀV⁻¹x), and ◇ Δ", gaps)
        return Exhibit("widths", "An arm is pulled only while its width covers its gap", table, above=[facts])

    def _design(self, rule: PhasedElimination) -> Exhibit:
        design, active = rule.design, self.snapshot.active
        spreads, rank = design.spreads, round(float(design.shares @ design.spreads))
        columns = [
            number_column("Δ", self.snapshot.gaps),
            ArmColumn("π", 6, lambda arm: percent(design.shares[arm]) * bool(active[arm]), "note"),
            ArmColumn("quota", 9, lambda arm: f"{rule.quotas[arm]:,}" * bool(active[arm])),
            ArmColumn("xᵀV(π)⁻¹x", 9, lambda arm: f"{spreads[arm]:.2f}" * bool(active[arm])),
        ]
        facts: list[Phrase] = [
            ("The largest xᵀV(π)⁻¹x is ", "muted"),
            (f"{design.worst:.2f}", "note"),
            (f", and the active arms span {counted(rank, 'dimension')}.", "muted"),
        ]
        title = f"The design of phase {rule.phase}, for e = {amount(rule.tolerance())}"
        return Exhibit("design", title, ArmTable(columns, design.shares, None, "π"), above=[facts])


class LateLinearViews(LinearViews, LateViews):
    pass
