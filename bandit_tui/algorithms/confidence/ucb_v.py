import math

import numpy as np

from bandit_tui.algorithms.parts.variances import VarianceIndex
from bandit_tui.core.policy import Bandit, Setting, View, parameter
from bandit_tui.support.numbers import decimal, times


class UcbV(VarianceIndex):
    """Pull the highest UCB = mean + s·(√(2V·E / n) + 3c·E / n), where E = ζ·ln t.

    V is the variance of the arm's rewards scaled to [0, 1]. This is Bernstein's inequality in place of
    Hoeffding's, so steady arms and rare rewards cost far less than with ucb1.
    """

    name = "ucb-v"
    title = "UCB-V"
    zeta: float = parameter(1.0, "the weight ζ of ln t", above=0)
    c: float = parameter(1.0, "the weight of the term in 1/n", at_least=0)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.spreads, self.slopes = np.zeros((2, bandit.arms))

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.update_variance(bandit, arm, reward)
        inverse = 1.0 / int(bandit.counts[arm])
        self.spreads[arm] = bandit.scale * math.sqrt(2.0 * self.variances[arm] * inverse)
        self.slopes[arm] = bandit.scale * 3.0 * self.c * inverse

    def level(self, bandit: Bandit, t: int) -> float:
        """√E."""
        return math.sqrt(self.zeta * math.log(t))

    def radius(self, bandit: Bandit, arm: int, level: float) -> float:
        return (
            level * float(self.spreads[arm] + level * self.slopes[arm])
            if bandit.counts[arm] > 0
            else math.inf
        )

    # Speed and words.

    _has_cheap_index = True

    def _formula(self, scale: float, budget: str) -> str:
        terms = f"√(2V·{budget}) + {times(3 * self.c)}{budget}"
        return terms if scale == 1 else f"{times(scale)}({terms})"

    def interval_kind(self, setting: Setting) -> str:
        return f"Bernstein ±{self._formula(setting.scale, f'{times(self.zeta)}ln t/n')}"

    def explain_arm(self, view: View, arm: int) -> list[str]:
        bandit, seen = view.bandit, int(view.bandit.counts[arm])
        if seen == 0:
            return [view.mean_line(arm)]
        budget = decimal(self.zeta * math.log(bandit.round) / seen, 4)
        return [
            f"{view.mean_line(arm)}, V = {decimal(self.variances[arm])}",
            f"b = {times(self.zeta)}ln {bandit.round:,} / {seen:,} = {budget}",
            *view.bound_lines(arm, self._formula(bandit.scale, "b")),
        ]
