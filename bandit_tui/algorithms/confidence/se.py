import math

import numpy as np

from bandit_tui.algorithms.parts.wording import HorizonIntervals
from bandit_tui.core.needs import ALL_AWAKE
from bandit_tui.core.policy import Bandit, Explanation, Floats, Policy, Setting, View, parameter
from bandit_tui.core.view import listed
from bandit_tui.support.numbers import places_to_tell, sum_shown, told_apart
from bandit_tui.theory.guarantees import Guarantee, gap_bound


class SuccessiveElimination(HorizonIntervals, Policy):
    """Pull each active arm once, in order. After each pass, drop every arm whose UCB is below an active LCB.

    The bounds are mean ± s·√(c·ln T / n): n counts the arm's rewards, T is the horizon, and s is 1 for
    rewards in [0, 1]. Even-Dar, Mannor and Mansour (2006). c is 8 here, and 2 in Slivkins (2019).
    """

    name = "se"
    title = "Successive Elimination"
    pseudocode = ("pull every active arm once", "drop any arm whose UCB is below an LCB")
    needs = (ALL_AWAKE,)
    c: float = parameter(8.0, "the constant in the radius", above=0)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.active, self.active_count = np.arange(bandit.arms, dtype=np.int64), bandit.arms
        self.place = self.passes = 0
        self.radii = np.full(bandit.arms, math.inf)
        # Only to explain each drop.
        self.dropped_by, self.dropped_bounds = np.zeros(bandit.arms, np.int64), np.zeros((bandit.arms, 2))

    def choose(self, bandit: Bandit) -> int:
        return int(self.active[self.place])

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.radii[arm] = bandit.scale * math.sqrt(self.c * bandit.log_horizon / bandit.counts[arm])
        if not bandit.late:
            self.after_pull(bandit, arm)

    def after_pull(self, bandit: Bandit, arm: int) -> None:
        if bandit.chose(arm):  # A pull that the user forced is no part of a pass.
            if self.active[self.place] != arm:
                self.bring_forward(arm)
            self.place += 1
        if self.place == self.active_count:
            self.place, self.passes = 0, self.passes + 1
            if self.active_count > 1:
                self.drop_beaten_arms(bandit)

    def drop_beaten_arms(self, bandit: Bandit) -> None:
        leader, highest_lcb, kept = 0, -math.inf, 0
        for arm in self.active[: self.active_count]:
            lcb = bandit.means[arm] - self.radii[arm]
            if lcb > highest_lcb:
                leader, highest_lcb = arm, lcb
        for arm in self.active[: self.active_count]:
            ucb = bandit.means[arm] + self.radii[arm]
            if ucb < highest_lcb:
                self.note_drop(bandit, arm, ucb, leader, highest_lcb)
            else:
                self.active[kept] = arm
                kept += 1
        self.active_count = kept

    # Display, theory and words.

    compares_lcbs = True

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        return self.place_in_pass(arm) >= self.place

    def place_in_pass(self, arm: int) -> int:
        for place in range(self.active_count):
            if self.active[place] == arm:
                return place
        return -1

    def bring_forward(self, arm: int) -> None:
        """Another program may take a pass in another order."""
        place = self.place_in_pass(arm)
        self.active[place], self.active[self.place] = self.active[self.place], arm

    def note_drop(self, bandit: Bandit, arm: int, ucb: float, leader: int, lcb: float) -> None:
        bandit.eliminate(arm)
        self.dropped_by[arm], self.dropped_bounds[arm, 0], self.dropped_bounds[arm, 1] = leader, ucb, lcb

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return float(self.radii[arm])

    def pass_progress(self, bandit: Bandit) -> tuple[int, int]:
        return self.place, self.active_count

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        factor = 16 * self.c * setting.scale**2
        return gap_bound(true_means, factor, setting.horizon) if setting.classic else None

    def explain_round(self, view: View) -> Explanation:
        name, last = view.names[view.choice], self.active_count - 1
        doing = "starts" if self.place == 0 else "ends" if self.place == last else "continues"
        text = f"{name} {doing} pass {self.passes + 1:,}." if last else f"{name} is the only arm left."
        return Explanation(0, text, view.choice)

    def explain_aftermath(self, view: View) -> Explanation | None:
        if self.place > 0 or view.bandit.forced:
            return None
        if dropped := np.flatnonzero(view.bandit.eliminated_at == view.round).tolist():
            closest = max(dropped, key=lambda arm: view.ucbs[arm])
            comparison = self._comparison(view, closest, "is below", int(self.dropped_by[closest]))
            verdict = "is out: its" if len(dropped) == 1 else f"are out: even {view.names[closest]}'s"
            return Explanation(1, f"{listed(view, dropped)} {verdict} {comparison}.")
        if self.active_count == 1:
            return None
        active = self.active[: self.active_count]
        weakest, leader = active[view.ucbs[active].argmin()], active[view.lcbs[active].argmax()]
        if weakest == leader:
            return Explanation(1, "Nobody is out: all the intervals overlap.")
        comparison = self._comparison(view, weakest, "is not below", leader)
        return Explanation(1, f"Nobody is out: {view.names[weakest]}'s {comparison}.")

    def _comparison(self, view: View, arm: int, relation: str, leader: int) -> str:
        places = places_to_tell(view.ucbs[arm], view.lcbs[leader])
        ucb = sum_shown(view.estimates[arm], self.radii[arm], places)
        lcb = sum_shown(view.estimates[leader], -self.radii[leader], places)
        return f"UCB {ucb} {relation} {view.names[leader]}'s LCB {lcb}"

    def explain_passed_over(self, view: View, arm: int) -> str:
        if dropped_at := view.bandit.eliminated_at[arm]:
            (ucb, lcb), leader = told_apart(*self.dropped_bounds[arm]), view.names[self.dropped_by[arm]]
            return f"It went out in round {dropped_at:,}: its UCB {ucb} was below {leader}'s LCB {lcb}."
        turn = "has had its pull" if self.place_in_pass(arm) < self.place else "comes later"
        return f"It is active and {turn} in this pass."
