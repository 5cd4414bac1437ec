"""The K-armed round, with advice before it and each expert's account after it."""

import math
from typing import cast

import numpy as np

from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Setup
from bandit_tui.core.policy import Policy
from bandit_tui.core.shuffling import unshuffled
from bandit_tui.problems.experts.advice import Advised
from bandit_tui.problems.k_armed.game import PSEUDO_REGRET, KArmedGame
from bandit_tui.problems.k_armed.hindsight import Hindsight
from bandit_tui.support.arrays import Floats, Ints, constant


class BestExpert(Hindsight):
    """Its `totals` are the experts', each of which earns the round's rewards in the shares of its advice."""

    def __init__(self, environment: Environment) -> None:
        super().__init__(len(environment.advice))
        self.rewards: Floats = np.zeros(len(environment.means))

    def tally(self, environment: Environment, t: int) -> None:
        rewards, self.earned = self.rewards, -math.inf
        for arm in range(len(rewards)):
            rewards[arm] = environment.reward(arm, t, t)
        for expert in range(len(self.totals)):
            earned = 0.0
            for arm in range(len(rewards)):
                earned += environment.advice[expert, arm] * rewards[arm]
            self.totals[expert] += earned
            self.earned = max(self.earned, self.totals[expert])


class ExpertGame(KArmedGame):
    """`pseudo_regret` stays that against the best arm, and the best expert's own is taken off it."""

    switches = (*KArmedGame.switches, "means_move")
    begin_pulls, pull, measure_pulls = KArmedGame.begin, KArmedGame.play, KArmedGame.measure_own

    def __init__(self, environment: Environment, policy: Policy, setup: Setup) -> None:
        super().__init__(environment, policy, setup)
        if setup.realised or self.in_hindsight:
            self.hindsight = BestExpert(environment)
        advised = cast(Advised, unshuffled(environment))
        self.rows, self.first_rows = advised.rows, advised.first_rows
        self.in_order: Ints = constant(np.arange(environment.setting.arms), np.int64)
        self.means_move = not environment.setting.fixed_means
        self.gaps_so_far: Floats = np.zeros(len(environment.advice) if self.means_move else len(self.rows))
        """Each expert's. Where the means stay put they repeat, and this has them up to each row of advice."""
        self.best_total = 0.0
        """What the best arm of each round was worth."""

    def begin(self, key: int) -> None:
        self.begin_pulls(key)
        for expert in range(0 if self.means_move else self.bandit.experts):
            total = 0.0
            for row in range(self.first_rows[expert], self.first_rows[expert + 1]):
                total += self.gap_of(self.rows[row], self.environment.places)
                self.gaps_so_far[row] = total

    def gap_of(self, chances: Floats, places: Ints) -> float:
        means, best, gap = self.environment.means, self.environment.best, 0.0
        for arm in range(len(chances)):
            gap += chances[arm] * (means[best] - means[places[arm]])
        return gap

    def play(self, t: int, forced: int) -> bool:
        if not self.pull(t, forced):
            return False
        self.best_total += self.environment.means[self.environment.best]
        if self.means_move:
            for expert in range(self.bandit.experts):
                self.gaps_so_far[expert] += self.gap_of(self.bandit.advice[expert], self.in_order)
        return True

    def regret_of(self, expert: int) -> float:
        """Against the best arm."""
        if self.means_move:
            return float(self.gaps_so_far[expert])
        first, end = self.first_rows[expert], self.first_rows[expert + 1]
        cycles, rest = divmod(self.bandit.round - 1, end - first)
        return float(
            cycles * self.gaps_so_far[end - 1] + (self.gaps_so_far[first + rest - 1] if rest else 0.0)
        )

    def against_best_expert(self) -> float:
        least = math.inf
        for expert in range(self.bandit.experts):
            least = min(least, self.regret_of(expert))
        return self.pseudo_regret - least

    def headline(self) -> float:
        return self.hindsight.earned - self.total_reward if self.in_hindsight else self.against_best_expert()

    def measure_own(self, out: Floats) -> None:
        self.measure_pulls(out)
        out[PSEUDO_REGRET] = 0.0 if self.in_hindsight else self.against_best_expert()

    def earnings(self) -> Floats:
        """Each expert's so far, as runs are ranked: realised, or else by the true means."""
        if self.in_hindsight:
            return self.hindsight.totals
        return np.array([self.best_total - self.regret_of(one) for one in range(self.bandit.experts)])
