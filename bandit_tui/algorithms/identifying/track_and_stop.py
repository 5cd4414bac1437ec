import math

from bandit_tui.algorithms.parts.contest import OptimalShares, leader_of, wins_tie
from bandit_tui.algorithms.parts.wording import RoughIntervals
from bandit_tui.core.needs import A_CONFIDENCE
from bandit_tui.core.policy import Bandit, Explanation, Policy, View
from bandit_tui.support.numbers import amount, decimal, told_apart

_SHARES_ERROR = 1e-6


class TrackAndStop(RoughIntervals, Policy):
    """Find the shares w* that would be best if the means so far were true, and pull the arm most behind.

    After t pulls that is the largest t·w* − n, unless an arm has fewer than √t − K/2, when the least pulled
    goes first. It stops when every other arm's Z passes the threshold. As δ falls, no rule needs fewer pulls.
    Garivier and Kaufmann (2016).
    """

    name = "track-and-stop"
    title = "Track-and-Stop"
    pseudocode = (
        "pull any arm with under √t − K/2 pulls",
        "else the one most behind its share w*",
    )
    needs = (A_CONFIDENCE,)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.optimal = OptimalShares(bandit.setting, _SHARES_ERROR)
        self.is_forced, self.leader = True, 0

    def choose(self, bandit: Bandit) -> int:
        rarest = 0
        for arm in range(bandit.arms):
            rarest = arm if bandit.counts[arm] < bandit.counts[rarest] else rarest
        self.is_forced = bandit.counts[rarest] < max(1.0, self.least_pulls(bandit))
        if self.is_forced:
            return rarest
        self.leader = leader_of(bandit, False, self.leader)
        self.optimal.solve(bandit.means, self.leader)
        neediest, most = 0, -math.inf
        for arm in range(bandit.arms):
            behind = self.behind(bandit, arm)
            if behind > most or (behind == most and wins_tie(bandit, arm, neediest)):
                neediest, most = arm, behind
        return neediest

    def least_pulls(self, bandit: Bandit) -> float:
        return math.sqrt(bandit.round - 1) - bandit.arms / 2

    def behind(self, bandit: Bandit, arm: int) -> float:
        return float((bandit.round - 1) * self.optimal.shares[arm] - bandit.counts[arm])

    # Display and words.

    score_name = "behind"

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return math.nan if self.is_forced else self.behind(bandit, arm)

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        if self.is_forced:
            return bool(bandit.counts[arm] == bandit.counts[choice])
        return self.behind(bandit, arm) >= self.behind(bandit, choice) - 10 * _SHARES_ERROR * bandit.round

    def _deficit(self, view: View, arm: int) -> str:
        due = f"{view.round:,} × {decimal(self.optimal.shares[arm])}"
        return f"{due} − {view.bandit.counts[arm]:,} = {amount(view.scores[arm])}"

    def explain_round(self, view: View) -> Explanation:
        name, pulls = view.names[view.choice], int(view.bandit.counts[view.choice])
        if not self.is_forced:
            text = f"{name} is furthest behind its share: {self._deficit(view, view.choice)} pulls."
            return Explanation(1, text, view.choice)
        too_few = (
            f"has {pulls:,} of the √t − K/2 = {amount(self.least_pulls(view.bandit))} pulls that it needs"
        )
        return Explanation(0, f"{name} {too_few if pulls else 'has not been tried yet'}.", view.choice)

    def explain_arm(self, view: View, arm: int) -> list[str]:
        if self.is_forced:
            return [view.mean_line(arm)]
        share = f"w* = {decimal(self.optimal.shares[arm])}, for the means so far"
        return [view.mean_line(arm), share, f"behind = {self._deficit(view, arm)}"]

    def explain_passed_over(self, view: View, arm: int) -> str:
        if self.is_forced:
            return f"{view.names[view.choice]} has too few pulls, and none has fewer."
        own, most = told_apart(view.scores[arm], view.scores[view.choice])
        return f"It is {own} pulls behind its share, and {view.names[view.choice]} {most}."
