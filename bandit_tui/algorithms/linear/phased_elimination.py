import math

import numpy as np

from bandit_tui.algorithms.linear.design import TOLERANCE, first_design
from bandit_tui.algorithms.linear.fit import sigma_of
from bandit_tui.algorithms.parts.wording import who_is_out
from bandit_tui.core.needs import ALL_AWAKE, VECTORS, Need
from bandit_tui.core.policy import Bandit, Explanation, Floats, Guarantee, Policy, Setting, View, parameter
from bandit_tui.support.numbers import amount, decimal, percent, told_apart
from bandit_tui.theory.guarantees import gaps_of

PROMPT_REWARDS = Need("each reward at once", "here they come late", lambda setting: not setting.lag)


class PhasedElimination(Policy):
    """In phase l, pull the arms by a G-optimal design until all are known to e = σ/2ˡ. Drop gaps over 2e.

    An arm with the share π gets ⌈2d·π·4ˡ·ln(Kl(l + 1)/δ)⌉ pulls, where d is the dimension that the active
    arms span. θ is fitted to that phase alone.
    """

    name = "phased-elimination"
    title = "Phased Elimination"
    pseudocode = ("pull the arms by the best design", "fit θ, and drop gaps over 2e", "halve e")
    needs = (VECTORS, ALL_AWAKE, PROMPT_REWARDS)
    delta: float = parameter(0.05, "the δ in the length of a phase", above=0, below=1)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.design, self.sigma = first_design(bandit.setting.vectors).clone(), sigma_of(bandit.setting)
        self.quotas, self.taken = np.zeros(bandit.arms, np.int64), np.zeros(bandit.arms, np.int64)
        self.phase_sums = np.zeros(bandit.arms)
        self.estimates, self.radii = np.full(bandit.arms, math.nan), np.full(bandit.arms, math.inf)
        self.gaps = np.zeros(bandit.arms)
        """All three are from the last phase that the arm saw the end of."""
        self.phase = self.turn = self.length = self.leader = 0
        self.begin_phase(bandit)

    def tolerance(self) -> float:
        """e."""
        return float(self.sigma / 2.0**self.phase)

    def pulls_per_dimension(self, phase: int, arms: int) -> float:
        return 2.0 * 4.0**phase * (math.log(arms * phase * (phase + 1)) - math.log(self.delta))

    def begin_phase(self, bandit: Bandit) -> None:
        self.phase, self.length = self.phase + 1, 0
        pulls = self.design.worst * self.pulls_per_dimension(self.phase, bandit.arms)
        for arm in range(bandit.arms - 1, -1, -1):
            self.quotas[arm] = math.ceil(pulls * self.design.shares[arm])
            self.taken[arm], self.phase_sums[arm] = 0, 0.0
            self.length += self.quotas[arm]
            if self.quotas[arm] or not (self.length or bandit.eliminated_at[arm]):
                self.turn = arm
        if not self.length:  # Only vectors of 0 are left, and there is nothing to learn of those.
            self.quotas[self.turn] = self.length = bandit.horizon + 1

    def choose(self, bandit: Bandit) -> int:
        return self.turn

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        if not bandit.chose(arm):  # A pull that the user forced is no part of a phase.
            return
        self.taken[arm] += 1
        self.phase_sums[arm] += reward
        while self.turn < bandit.arms and self.taken[self.turn] >= self.quotas[self.turn]:
            self.turn += 1
        if self.turn == bandit.arms:
            self.end_phase(bandit)
            self.begin_phase(bandit)

    def end_phase(self, bandit: Bandit) -> None:
        fit, e, top = self.design.fit, self.tolerance(), -math.inf
        fit.forget(bandit.eliminated_at)
        for arm in self.design.support[: self.design.supported]:
            fit.learn(arm, self.phase_sums[arm] / self.taken[arm], self.taken[arm] / self.length)
        for arm in range(bandit.arms):
            if fit.estimates[arm] > top and not bandit.eliminated_at[arm]:
                self.leader, top = arm, fit.estimates[arm]
        earlier = bandit.eliminations
        for arm in range(bandit.arms):
            if not bandit.eliminated_at[arm]:
                self.estimates[arm], self.radii[arm] = fit.estimates[arm], e
                self.gaps[arm] = top - fit.estimates[arm]
                if self.gaps[arm] > 2.0 * e:
                    bandit.eliminate(arm)
        bandit.end_phase()
        if bandit.eliminations > earlier:
            self.design.solve(bandit.eliminated_at)

    # Display, theory and words.

    compares_lcbs = True

    def shown_estimate(self, bandit: Bandit, arm: int) -> float:
        return float(self.estimates[arm])

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return float(self.radii[arm])

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        estimate, radius = self.shown_estimate(bandit, arm), self.confidence_radius(bandit, arm)
        return (estimate - radius, estimate + radius) if radius < math.inf else (-math.inf, math.inf)

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        return bool(self.taken[arm] < self.quotas[arm])

    def pass_progress(self, bandit: Bandit) -> tuple[int, int]:
        return int(self.taken.sum()), int(self.length)

    def good_event_risk(self, setting: Setting) -> float | None:
        """Each side of an interval misses with chance at most δ/(Kl(l + 1))."""
        return 2 * self.delta if self.delta < 0.5 else None

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        """The best arm stays, so an arm that reaches a later phase has a gap of at most 8e."""
        gaps, left, phase, value = gaps_of(true_means), float(setting.horizon), 0, 0.0
        dimension = TOLERANCE * min(setting.arms, len(setting.vectors[0]))
        while left > 0:
            phase += 1
            rounds = min(left, dimension * self.pulls_per_dimension(phase, setting.arms) + setting.arms)
            widest = 8 * sigma_of(setting) / 2**phase if phase > 1 else math.inf
            value, left = value + rounds * float(gaps[gaps <= widest].max()), left - rounds
        formula = "Σ phase length × widest gap left"
        return Guarantee(value, formula, "under the good event", (("phases", phase),))

    def interval_kind(self, setting: Setting) -> str:
        return "the last phase's fit, ± its e"

    def explain_round(self, view: View) -> Explanation:
        arm = view.choice
        pull = f"pull {self.taken[arm] + 1:,} of {self.quotas[arm]:,} in phase {self.phase}"
        share = percent(self.design.shares[arm] if self.design.worst else 1)
        return Explanation(0, f"{view.names[arm]} gets {pull}: its share of the design is {share}.", arm)

    def explain_aftermath(self, view: View) -> Explanation | None:
        out_at = view.bandit.eliminated_at
        dropped, active = np.flatnonzero(out_at == view.round).tolist(), np.flatnonzero(out_at == 0).tolist()
        if view.bandit.phase_ended_at != view.round or len(dropped + active) == 1:
            return None
        arm = min(dropped, key=self.gaps.__getitem__) if dropped else max(active, key=self.gaps.__getitem__)
        gap, margin = told_apart(self.gaps[arm], 2 * self.radii[arm])
        return Explanation(1, f"{who_is_out(view, dropped, arm)} by {gap}, and 2e is {margin}.")

    def explain_arm(self, view: View, arm: int) -> list[str]:
        lines = []
        if self.radii[arm] < math.inf:
            lines.append(
                f"x·θ̂ = {decimal(self.estimates[arm])} ± {decimal(self.radii[arm])}, by its last phase"
            )
        if not view.bandit.eliminated_at[arm] and self.design.worst:
            level = amount(view.bandit.arms * self.phase * (self.phase + 1) / self.delta)
            factors = f"2·{amount(self.design.worst)}·{amount(self.design.shares[arm])}·{4**self.phase:,}"
            lines.append(f"quota = ⌈{factors}·ln {level}⌉ = {self.quotas[arm]:,}")
        return lines

    def explain_passed_over(self, view: View, arm: int) -> str:
        if dropped_at := view.bandit.eliminated_at[arm]:
            gap, margin = told_apart(self.gaps[arm], 2 * self.radii[arm])
            return f"It went out in round {dropped_at:,}: it trailed by {gap}, and 2e was {margin}."
        if not self.quotas[arm]:
            return "It is active, but has no share of the design: the others' rewards tell enough of it."
        return f"It is active, and {'has had its pulls' if arm < self.turn else 'comes later'} in this phase."
