"""What the rules that draw an arm by known chances share."""

import numpy as np

from bandit_tui.algorithms.parts.lottery import Lottery
from bandit_tui.algorithms.parts.wording import drawn_instead
from bandit_tui.core.needs import ALL_AWAKE, BOUNDED_REWARDS
from bandit_tui.core.policy import Bandit, Explanation, Policy, View
from bandit_tui.support.numbers import amount, decimal, told_apart

FAINTEST_TOTAL = 1e-30
"""Weights that add up to less are worked out afresh."""


class LotteryPolicy(Policy):
    """All arms start with equal chances. A rule keeps the lottery up to date, and draws in line 1."""

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.full_information = bandit.setting.full_information
        self.lottery = Lottery(bandit.arms)

    def chance_of_seeing(self, bandit: Bandit, arm: int) -> float:
        """As it was at the pull. It is 1 for a pull that the user forced, and under full information."""
        if self.full_information or not bandit.chose(arm):
            return 1.0
        return bandit.chance_then if bandit.late else self.lottery.chance(arm)

    # Display and words.

    draws_lots = True
    drawn_as = "probabilities"
    score_name = "chance"

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return self.lottery.chance(arm)

    def explain_round(self, view: View) -> Explanation:
        choice, chances, likeliest = view.choice, view.scores, int(view.scores.argmax())
        if chances[choice] == chances[likeliest]:
            standing = "like every arm" if chances.min() == chances[choice] else "the highest"
            text = f"with chance {decimal(chances[choice])}, {standing}."
        else:
            own, highest = told_apart(chances[choice], chances[likeliest])
            text = f"with chance {own}; {view.names[likeliest]} had the highest, {highest}."
        return Explanation(1, f"{view.names[choice]} was drawn {text}", choice)

    def explain_passed_over(self, view: View, arm: int) -> str:
        return drawn_instead(view, arm)


class MixedPolicy(LotteryPolicy):
    """Its chances mix its weights with a share γ of even play, and it learns from gains, not losses."""

    needs = (BOUNDED_REWARDS, ALL_AWAKE)
    gamma: float

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.weights = np.ones(bandit.arms)
        self.divisor = 1.0
        """What the latest reward was divided by."""
        self.mix()

    def estimated_gain(self, bandit: Bandit, arm: int, reward: float) -> float:
        self.divisor = self.chance_of_seeing(bandit, arm)
        return bandit.rescaled(reward) / self.divisor

    def mix(self) -> None:
        """Make the weights add up to 1, and put the chances in the lottery."""
        weights, total = self.weights, 0.0
        for arm in range(len(weights)):
            total += weights[arm]
        factor, floor = 1.0 / total, self.gamma / len(weights)
        for arm in range(len(weights)):
            weights[arm] *= factor
            self.lottery.put(arm, (1.0 - self.gamma) * weights[arm] + floor)
        self.lottery.add_up()

    def gain_in_words(self, view: View) -> str:
        name, gain = view.names[view.bandit.pulled], view.bandit.rescaled(view.reward)
        if self.full_information:
            return f"Every arm's reward counts, {name}'s as {amount(gain)}"
        quotient = f"{amount(gain)} / {amount(self.divisor)} = {amount(gain / self.divisor)}"
        return f"{name}'s reward counts as {quotient}"

    def mixing_lines(self, view: View, arm: int) -> list[str]:
        share, gamma = decimal(self.weights[arm]), f"{self.gamma:.3g}"
        return [
            f"share of all weight = {share}",
            f"chance = (1 − {gamma}) × {share} + {gamma}/{view.bandit.arms:,} = {decimal(view.scores[arm])}",
        ]
