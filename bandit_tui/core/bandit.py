"""What a policy sees of a run: everything but the true means."""

import math
from copy import copy
from typing import Any

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Bools, Floats, Ints, constant

NOBODY = -1


class Bandit(Compilable):
    """The statistics, who is awake, the context, and the run's own coins."""

    switches = ("sleeping", "late")

    def __init__(self, setting: Setting, awake: Bools, context: Floats, first_ties: bool) -> None:
        self.setting = setting
        self.arms = setting.arms
        self.horizon = setting.horizon
        self.log_horizon = math.log(setting.horizon)
        self.low, self.high, self.scale = setting.low, setting.high, setting.scale
        self.sleeping = setting.sleeping
        self.delta, self.epsilon = float(setting.delta), float(setting.epsilon)
        self.late = setting.lag > 0
        self.continuum = setting.continuum
        self.plays = setting.plays
        self.first_ties = first_ties

        self.round = 1
        """The round being decided or observed, from 1."""
        self.awake = awake
        self.context = context
        self.experts = len(setting.experts)
        self.advice: Floats = np.zeros((0, self.arms))
        """The chance that each expert gives each arm. A game puts the environment's here."""
        self.slate: Ints = np.full(setting.plays, NOBODY, np.int64)
        self.place = 0
        """With several arms a round, that of `slate` which is being filled. Arms above it are not awake."""
        self.vectors: Floats = constant(setting.vectors or np.zeros((self.arms, 0)))
        self.pulls: Ints = np.zeros(self.arms, np.int64)
        self.counts: Ints = np.zeros(self.arms, np.int64)
        """Rewards seen. More than `pulls` under full information, and fewer if late or in a cascade."""
        self.sums: Floats = np.zeros(self.arms)
        self.means: Floats = np.zeros(self.arms)
        """Empirical means; 0 until an arm's first reward."""
        self.pulled = NOBODY
        self.forced = False
        """Whether the latest pull was the user's choice and not the policy's."""
        self.chance_then = math.nan
        """While a late reward is observed: the chance that its pull had, for a policy that shows chances."""

        self.eliminated_at: Ints = np.zeros(self.arms, np.int64)
        self.eliminations = 0
        self.committed = NOBODY
        self.committed_at = 0
        self.recommended = NOBODY
        self.phase_ended_at = 0
        self.restarted_after = 0
        self.pulls_at_restart: Ints = np.zeros(self.arms, np.int64)
        self.coin_key = 0
        self.coins = 0

    def record(self, arm: int, reward: float) -> None:
        self.counts[arm] = count = self.counts[arm] + 1
        self.sums[arm] = total = self.sums[arm] + reward
        # A running mean would break exact ties.
        self.means[arm] = total / count

    def chose(self, arm: int) -> bool:
        """Whether the reward being observed comes from the policy's own choice."""
        return arm == self.pulled and not self.forced

    def is_active(self, arms: Any) -> Any:
        """Awake, not eliminated, and not passed over by a commitment; on a continuum, also pulled.

        For one arm, or an array of them.
        """
        in_play = self.awake[arms] & (self.eliminated_at[arms] == 0)
        if self.continuum:
            in_play &= self.pulls[arms] > self.pulls_at_restart[arms]
        return in_play if self.committed == NOBODY else arms == self.committed

    def radius(self, arm: int, level: float) -> float:
        """s·√(level / n), the confidence radius for level = c·ln T."""
        seen = float(self.counts[arm])  # Python is slow to divide a float by one of numpy's integers.
        return self.scale * math.sqrt(level / seen) if seen > 0 else math.inf

    def is_within(self, arm: int, value: float, level: float) -> bool:
        """Whether it is within `radius` of the arm's mean. Squared, that needs no root and no division."""
        error = self.means[arm] - value
        return bool(self.counts[arm] * error * error <= self.scale * self.scale * level)

    def rescaled(self, reward: float) -> float:
        """A bounded reward, mapped onto [0, 1]."""
        return (reward - self.low) / (self.high - self.low)

    def argmax(self, scores: Floats) -> int:
        """The awake arm with the highest score.

        Of several at +∞ the first listed wins or, where rewards come late, the least pulled. Other ties
        fall at random, unless `ties=first`.
        """
        if len(scores) != len(self.awake):
            raise ValueError("argmax needs one score for each arm")
        best, top, tied = NOBODY, -math.inf, 0
        for arm in range(len(scores)):
            score = scores[arm]
            if score < top or not self.awake[arm]:
                continue
            if score > top or tied == 0:
                best, top, tied = arm, score, 0
            if math.isnan(score):
                raise ValueError("a score is NaN")
            tied += 1
        if tied > 1 and self.late:
            best = self.least_pulled_at_infinity(scores, best)
        if tied > 1 and top < math.inf and not self.first_ties:
            skip = self.integer(tied)
            while skip > 0:
                best += 1
                skip -= 1 if scores[best] == top and self.awake[best] else 0
        return best

    def lot(self, arm: int) -> float:
        """Of arms that tie where only some can stay, those with the highest lots do."""
        return float(-arm) if self.first_ties else self.uniform()

    def least_pulled_at_infinity(self, scores: Floats, best: int) -> int:
        """Of the awake arms that share `best`'s score, if that is +∞. Otherwise `best`."""
        for arm in range(len(scores) if scores[best] == math.inf else 0):
            if scores[arm] == math.inf and self.awake[arm] and self.pulls[arm] < self.pulls[best]:
                best = arm
        return best

    def eliminate(self, arm: int) -> None:
        """Show `arm` as eliminated in this round."""
        if not 0 <= arm < len(self.eliminated_at):
            raise IndexError("no such arm to eliminate")
        if self.eliminated_at[arm] == 0:
            self.eliminated_at[arm] = self.round
            self.eliminations += 1

    def commit(self, arm: int) -> None:
        """Show `arm` as the one committed to from this round on."""
        if not 0 <= arm < len(self.eliminated_at):
            raise IndexError("no such arm to commit to")
        if self.committed == NOBODY:
            self.committed, self.committed_at = int(arm), self.round

    def recommend(self, arm: int) -> None:
        """Where the goal is the best arm, name it, and so end the run with this round."""
        if not 0 <= arm < len(self.eliminated_at) or arm != int(arm):
            raise IndexError("no such arm to recommend")
        if self.recommended == NOBODY:
            self.recommended = int(arm)

    def end_phase(self) -> None:
        """Where the goal is the best arm, show this round as the end of a phase."""
        self.phase_ended_at = self.round

    def restart(self) -> None:
        """From `choose`, show that the policy starts afresh: every arm is back in play."""
        self.restarted_after, self.eliminations = self.round - 1, 0
        self.committed, self.committed_at = NOBODY, 0
        for arm in range(len(self.eliminated_at)):
            self.eliminated_at[arm], self.pulls_at_restart[arm] = 0, self.pulls[arm]

    def afresh(self) -> "Bandit":
        """A bandit of the same run that has seen nothing, for a policy that is to be restarted."""
        other = copy(self)
        Bandit.__init__(other, self.setting, self.awake, self.context, self.first_ties)
        other.advice, other.slate = self.advice, self.slate
        other.coin_key, other.coins = self.coin_key, self.coins
        return other

    def coin(self) -> int:
        self.coins += 1
        return draws.word(self.coin_key, self.coins)

    def uniform(self) -> float:
        return draws.unit(self.coin())

    def integer(self, limit: int) -> int:
        """One of 0, 1, … limit − 1."""
        return int(self.uniform() * limit)

    def normal(self) -> float:
        return draws.normal(self.coin())

    def beta(self, a: float, b: float) -> float:
        if not (0.0 < a < math.inf and 0.0 < b < math.inf):
            raise ValueError("beta needs two positive numbers")
        return draws.beta(self.coin(), float(a), float(b))

    def any_arm(self) -> int:
        """An awake arm, each as likely."""
        while True:
            arm = self.integer(len(self.awake))
            if self.awake[arm]:
                return arm
