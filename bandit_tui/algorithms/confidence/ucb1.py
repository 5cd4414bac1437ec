import math
from dataclasses import replace

import numpy as np

from bandit_tui.algorithms.parts.index import IndexPolicy
from bandit_tui.algorithms.parts.slate_bound import bound_for_slates
from bandit_tui.core.policy import Bandit, Floats, Guarantee, Setting, View, parameter
from bandit_tui.support.numbers import times
from bandit_tui.theory.guarantees import gap_bound, gaps_of


class Ucb1(IndexPolicy):
    """In round t, pull the arm with the highest UCB = mean + s·√(c·ln t / n).

    It needs no horizon, and an idle arm's UCB creeps up. Auer, Cesa-Bianchi and Fischer (2002).
    """

    name = "ucb1"
    title = "UCB1"
    c: float = parameter(2.0, "the constant in the radius", above=0)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.spreads = np.full(bandit.arms, math.inf)
        self.latest_count, self.latest_spread = 0, 0.0

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        if bandit.counts[arm] != self.latest_count:  # Under full information all arms share one.
            self.latest_count = int(bandit.counts[arm])
            self.latest_spread = bandit.scale / math.sqrt(self.latest_count)
        self.spreads[arm] = self.latest_spread

    def level(self, bandit: Bandit, t: int) -> float:
        return math.sqrt(self.c * math.log(t))

    def radius(self, bandit: Bandit, arm: int, level: float) -> float:
        spread = float(self.spreads[arm])
        return level * spread if spread < math.inf else math.inf

    def index(self, bandit: Bandit, arm: int, level: float) -> float:
        return float(bandit.means[arm]) + self.radius(bandit, arm, level)

    choose = IndexPolicy.highest_index

    # Speed, theory and words.

    alike, _has_cheap_index = IndexPolicy.same_record, True

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        if setting.plays > 1:
            return bound_for_slates(setting, true_means, self.c)
        if not replace(setting, delay=0, batch=1).classic:
            return None
        factor = 4 * self.c * setting.scale**2
        under_good_event = gap_bound(true_means, factor, setting.horizon)
        if self.c != 2 or not setting.bounded:
            return None if setting.lag else under_good_event
        value = under_good_event.value + math.pi**2 / 3 * float(gaps_of(true_means).sum())
        formula = f"Σ({factor:g} ln T/Δ + (1 + π²/3)Δ)"
        if setting.lag:  # Joulani, György and Szepesvári (2013)
            terms = ("with no delay", value), ("lag × ΣΔ", setting.lag * float(gaps_of(true_means).sum()))
            return Guarantee(value + terms[1][1], f"{formula} + lag·ΣΔ", "in expectation", terms)
        return Guarantee(value, formula, "in expectation", pull_limits=under_good_event.pull_limits)

    def interval_kind(self, setting: Setting) -> str:
        return f"confidence intervals ±{times(setting.scale)}√({self.c:g} ln t/n)"

    def explain_arm(self, view: View, arm: int) -> list[str]:
        return view.interval_formula(arm, self.c, view.bandit.round)
