import math

import numpy as np

from bandit_tui.algorithms.parts.index import IndexPolicy
from bandit_tui.core.policy import Bandit, Floats, Guarantee, Setting, View, risk_with
from bandit_tui.support.numbers import times
from bandit_tui.theory.guarantees import DEFAULT_C, gaps_of


class Moss(IndexPolicy):
    """Pull the highest UCB = mean + B·√(max(0, ln(T / Kn)) / n).

    The bonus is gone after T/K pulls, so it is no confidence radius, but it takes the ln T out of the
    worst-case regret. B is the width of the reward range, or 2σ. Audibert and Bubeck (2009); the
    bound shown is that of Lattimore and Szepesvári (2020).
    """

    name = "moss"
    title = "MOSS"

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.width = bandit.setting.noise_width
        self.fair_share = bandit.horizon / bandit.arms
        self.bonuses = np.full(bandit.arms, math.inf)

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        n, share = bandit.counts[arm], self.fair_share
        self.bonuses[arm] = self.width * math.sqrt(math.log(share / n) / n) if n < share else 0.0

    def index(self, bandit: Bandit, arm: int, level: float) -> float:
        return float(bandit.means[arm] + self.bonuses[arm])

    choose = IndexPolicy.highest_index

    # Display, theory and words.

    def radius(self, bandit: Bandit, arm: int, level: float) -> float:
        return float(self.bonuses[arm])

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        return bandit.is_within(arm, true_mean, DEFAULT_C * bandit.log_horizon)

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        factor = 19.5 * setting.noise_width
        value = factor * math.sqrt(setting.arms * setting.horizon) + float(gaps_of(true_means).sum())
        return Guarantee(value, f"{factor:.4g}√(KT) + ΣΔ", "in expectation") if setting.classic else None

    def good_event_risk(self, setting: Setting) -> float | None:
        return risk_with(setting, DEFAULT_C)

    def interval_kind(self, setting: Setting) -> str:
        return "mean ± bonus, not confidence intervals"

    def explain_arm(self, view: View, arm: int) -> list[str]:
        seen = int(view.bandit.counts[arm])
        if seen == 0:
            return [view.mean_line(arm)]
        formula = f"{times(self.width)}√(max(0, ln({self.fair_share:,.6g} / {seen:,})) / {seen:,})"
        return [view.mean_line(arm), *view.bound_lines(arm, formula)]
