import math
from typing import cast

import numpy as np

from bandit_tui.algorithms.knapsacks.budgeted import BUDGETS, BudgetedBandit
from bandit_tui.algorithms.knapsacks.programme import Programme
from bandit_tui.algorithms.parts.wording import drawn_instead
from bandit_tui.core.policy import Bandit, Explanation, Policy, Setting, View, parameter
from bandit_tui.support.arrays import constant
from bandit_tui.support.numbers import amount, decimal, times, told_apart
from bandit_tui.support.text import fitted


class UcbKnapsack(Policy):
    """Draw from the mixture of arms with the highest UCB whose optimistic use of each resource is within B/T.

    With g = c·ln T/n, a reward's UCB is m + √(g·m) + g, and a cost's LCB is m − √(g·m), for a mean m scaled
    to [0, 1]. Each fails with chance at most T^(−c/2). Skipping is one of the arms. With replan, what is
    left of a budget, over the rounds that are left, takes the place of B/T.
    """

    name = "ucb-knapsack"
    title = "UCB with Knapsacks"
    pseudocode = ("rewards at their UCB, costs at LCB", "find the best mixture within budget", "draw an arm")
    needs = (BUDGETS,)
    c: float = parameter(1.0, "the constant in the radius", above=0)
    replan: bool = parameter(False, "whether to share out what is left, in place of B/T")

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        setting = bandit.setting
        self.tops = constant(setting.prices or [bandit.high] * bandit.arms)
        """The most that each arm can pay."""
        self.programme = programme = Programme(bandit.arms, len(setting.budgets))
        programme.rewards[: bandit.arms - 1] = self.tops[:-1] / bandit.high
        programme.limits[1:] = np.divide(setting.budgets, bandit.horizon)

    def choose(self, bandit: BudgetedBandit) -> int:  # type: ignore[override]
        for resource in range(len(bandit.left) if self.replan else 0):
            self.programme.limits[1 + resource] = bandit.left[resource] / (bandit.horizon - bandit.round + 1)
        self.programme.solve()
        return self.programme.draw(bandit.uniform())

    def observe(self, bandit: BudgetedBandit, arm: int, reward: float) -> None:  # type: ignore[override]
        if arm != bandit.skip:
            self.programme.rewards[arm] = self.confidence_interval(bandit, arm)[1] / bandit.high
            for resource in range(len(bandit.left)):
                mean = bandit.spent[arm, resource] / bandit.counts[arm]
                self.programme.uses[arm, 1 + resource] = self.bounds(bandit, arm, mean)[0]
            self.programme.revise(arm)

    def bounds(self, bandit: Bandit, arm: int, mean: float) -> tuple[float, float]:
        """From Chernoff's bound, which is much narrower than Hoeffding's where sales are rare."""
        if bandit.counts[arm] == 0:
            return 0.0, 1.0
        g = self.c * bandit.log_horizon / bandit.counts[arm]
        radius = math.sqrt(g * mean)
        return max(0.0, mean - radius), min(1.0, mean + radius + g)

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        if arm == bandit.arms - 1:
            return 0.0, 0.0
        top = float(self.tops[arm])
        low, high = self.bounds(bandit, arm, bandit.means[arm] / top)
        return top * low, top * high

    # Display and words.

    draws_lots = True
    drawn_as = "probabilities"
    score_name = "chance"

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return self.programme.chance(arm)

    def interval_kind(self, setting: Setting) -> str:
        return "each arm's chance in the mixture"

    def explain_round(self, view: View) -> Explanation:
        programme, bandit, name = self.programme, view.bandit, view.names[view.choice]
        hope = f"UCB {amount(programme.value() * bandit.high)}"
        if not (binding := np.flatnonzero(programme.prices[1:] > 1e-9).tolist()):
            text = f"{name} has the highest {hope}, and at their LCBs the costs are within budget."
            return Explanation(1, text, view.choice)
        first = binding[0]
        limit = f"{amount(programme.limits[1 + first])} {fitted(bandit.setting.resources[first], 20).strip()}"
        limit += " a round" + ", among other limits" * (len(binding) > 1)
        drawn = f"{name} was drawn with chance {decimal(view.scores[view.choice])}"
        return Explanation(2, f"{drawn}. No mixture beats this one's {hope} on {limit}.", view.choice)

    def explain_arm(self, view: View, arm: int) -> list[str]:
        bandit, chance = cast(BudgetedBandit, view.bandit), f"chance = {decimal(view.scores[arm])}"
        if arm == bandit.skip:
            return ["It is known to pay nothing and use nothing.", chance]
        if not (seen := bandit.counts[arm]):
            return [f"n = 0, so UCB = {amount(view.ucbs[arm])} and every cost's LCB is 0", chance]
        g, top = self.c * bandit.log_horizon / seen, self.tops[arm]
        lines = [
            view.mean_line(arm),
            f"g = {self.c:g}·ln {bandit.horizon:,} / {seen:,} = {decimal(g, 4)}",
            f"m = {decimal(bandit.means[arm] / top)}",
            f"UCB = {times(top)}min(1, m + √(g·m) + g) = {decimal(view.ucbs[arm])}",
        ]
        costs = zip(bandit.setting.resources, bandit.spent[arm], self.programme.uses[arm, 1:], strict=True)
        lines += [f"{name}: m = {spent:,} / {seen:,}, LCB = {decimal(lcb)}" for name, spent, lcb in costs]
        return [*lines, chance]

    def explain_passed_over(self, view: View, arm: int) -> str:
        if view.scores[arm] > 0:
            return drawn_instead(view, arm)
        worth = float(self.programme.prices @ self.programme.uses[arm]) * view.bandit.high
        if worth - view.ucbs[arm] < 1e-9 * view.bandit.high:
            return f"With UCB {decimal(view.ucbs[arm])} it would do as well as the mixture, but no better."
        own, other = told_apart(view.ucbs[arm], worth)
        return (
            f"Its UCB is {own}, but the mixture can earn {other} with the round and the resources it takes."
        )
