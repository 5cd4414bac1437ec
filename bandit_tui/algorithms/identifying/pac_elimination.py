import math

import numpy as np

from bandit_tui.algorithms.parts.contest import wins_tie
from bandit_tui.algorithms.parts.phases import PhasedPolicy
from bandit_tui.algorithms.parts.wording import who_is_out
from bandit_tui.core.needs import A_CONFIDENCE
from bandit_tui.core.policy import Bandit, Explanation, Setting, Theory, View, parameter
from bandit_tui.support.numbers import decimal, times, told_apart


class PacElimination(PhasedPolicy):
    """After pass n, let α = B·√(ln(c·K·n²/δ)/n), and drop every arm that trails the leader by 2α.

    Stop when one is left, or when 2α ≤ ε. This is Successive Elimination as it was invented, for finding the
    best arm. B is the width of the reward range, or 2σ. Even-Dar, Mannor and Mansour (2006), who need c > 4.
    """

    name = "pac-elimination"
    title = "PAC Elimination"
    pseudocode = ("pull every survivor once", "drop any that trails the leader by 2α")
    needs = (A_CONFIDENCE,)
    c: float = parameter(5.0, "the constant in the logarithm; up to 4 nothing is promised", at_least=1)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.alpha, self.leader = math.inf, 0

    def quota(self, bandit: Bandit) -> int:
        return 1

    def radius(self, bandit: Bandit, n: int) -> float:
        return self.width * math.sqrt(math.log(self.c * bandit.arms * n * n / bandit.delta) / n)

    def end_phase(self, bandit: Bandit) -> None:
        self.alpha = self.radius(bandit, self.phase)
        self.leader = self.survivors[0]
        for arm in self.survivors[: self.left]:
            self.marks[arm] = bandit.means[arm]
            lead = self.marks[arm] - self.marks[self.leader]
            if lead > 0 or (lead == 0 and wins_tie(bandit, arm, self.leader)):
                self.leader = arm
        for arm in self.survivors[: self.left]:
            if bandit.means[self.leader] - bandit.means[arm] >= 2 * self.alpha:
                bandit.eliminate(arm)
        self.close_ranks(bandit)
        if 2 * self.alpha <= bandit.epsilon:
            bandit.recommend(self.leader)

    # Display, theory and words.

    compares_lcbs = True
    interval_holds = Theory.interval_holds

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return self.radius(bandit, bandit.counts[arm]) if bandit.counts[arm] else math.inf

    def good_event_risk(self, setting: Setting) -> float | None:
        return setting.delta if self.c > 4 else None

    def interval_kind(self, setting: Setting) -> str:
        return f"intervals ±α = {times(setting.noise_width)}√(ln({self.c:g}Kn²/δ)/n)"

    def explain_round(self, view: View) -> Explanation:
        return Explanation(0, f"{view.names[view.choice]} gets its pull in pass {self.phase:,}.", view.choice)

    def explain_aftermath(self, view: View) -> Explanation | None:
        if self.phase_ended != view.round:
            return None
        dropped = np.flatnonzero(view.bandit.eliminated_at == view.round).tolist()
        rivals = [arm for arm in self.survivors[: self.left] if arm != self.leader]
        arm = max(dropped, key=self.marks.__getitem__) if dropped else min(rivals, key=self.marks.__getitem__)
        gap, needed = told_apart(self.marks[self.leader] - self.marks[arm], 2 * self.alpha)
        trails = f"{who_is_out(view, dropped, arm)} {view.names[self.leader]}"
        return Explanation(1, f"{trails} by {gap}, and 2α is {needed}.")

    def explain_arm(self, view: View, arm: int) -> list[str]:
        alpha = self.confidence_radius(view.bandit, arm)
        return [
            view.mean_line(arm),
            f"α = {decimal(alpha, 4)}",
            f"it goes out if it trails by {decimal(2 * alpha, 4)}",
        ]
