"""The leader, its challenger, and the shares of pulls that would settle the matter soonest."""

import math

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Floats
from bandit_tui.theory.separation import separation, solve_shares

# Beyond the counter of any round's coins.
_RANKING = 1 << 62


def wins_tie(bandit: Bandit, arm: int, other: int, draw: int = 0) -> bool:
    """By a random ranking that `draw` names, so that asking changes nothing."""
    if bandit.first_ties:
        return arm < other
    key = draws.subkey(bandit.coin_key, _RANKING + draw)
    return draws.subkey(key, arm) > draws.subkey(key, other)


def leader_of(bandit: Bandit, among_active: bool, guess: int) -> int:
    """The tried arm of highest mean. A good `guess` only finds it sooner."""
    leader, top = NOBODY, -math.inf
    if guess != NOBODY and bandit.counts[guess] > 0 and not (among_active and bandit.eliminated_at[guess]):
        leader, top = guess, bandit.means[guess]
    for arm in range(bandit.arms):
        if bandit.means[arm] < top or arm == leader or (among_active and bandit.eliminated_at[arm]):
            continue
        mean = bandit.means[arm] if bandit.counts[arm] > 0 else -math.inf
        if mean > top or (mean == top and (leader == NOBODY or wins_tie(bandit, arm, leader))):
            leader, top = arm, mean
    return max(leader, 0)


class Contest(Compilable):
    def __init__(self, setting: Setting) -> None:
        self.gaussian = not setting.bounded
        self.origin, self.unit = 0.0 if self.gaussian else setting.low, setting.scale
        self.epsilon = setting.epsilon / setting.scale

    def scaled(self, mean: float) -> float:
        share = (mean - self.origin) / self.unit
        return share if self.gaussian else min(max(share, 0.0), 1.0)

    def z(self, bandit: Bandit, arm: int, other: int) -> float:
        """The evidence that `other` is not better than `arm`, by more than ε."""
        own, theirs = self.scaled(bandit.means[arm]), self.scaled(bandit.means[other])
        return separation(bandit.counts[arm], own, bandit.counts[other], theirs, self.epsilon, self.gaussian)

    def challenger(self, bandit: Bandit, leader: int, draw: int = 0) -> int:
        """The arm of least Z."""
        found, least = NOBODY, math.inf
        for arm in range(bandit.arms):
            z = math.nan if arm == leader else self.z(bandit, leader, arm)
            if z < least or (z == least and (found == NOBODY or wins_tie(bandit, arm, found, draw))):
                found, least = arm, z
        return found


class OptimalShares(Compilable):
    """w*: the shares of pulls under which the least Z grows fastest."""

    def __init__(self, setting: Setting, error: float) -> None:
        self.contest, self.error = Contest(setting), error
        self.shares: Floats = np.full(setting.arms, 1 / setting.arms)
        self.rate = 0.0
        """1/T*: the Z that a pull adds. It is 0 if arms tie for best, and those then share all the pulls."""
        self.rivals, self.room, self.level = np.zeros(setting.arms), np.zeros((2, setting.arms)), 0.0

    def inside(self, mean: float) -> float:
        """Scaled, and off the ends of the range, where a divergence is infinite."""
        scaled, edge = self.contest.scaled(mean), 1e-6 if self.contest.epsilon else 1e-9
        return scaled if self.contest.gaussian else min(max(scaled, edge), 1 - edge)

    def solve(self, means: Floats, best: int) -> None:
        contest, tied = self.contest, 0
        top = self.inside(means[best])
        for arm in range(len(means)):
            rival = self.inside(means[arm])
            self.rivals[arm] = math.nan if arm == best else rival
            self.shares[arm] = arm == best or top + contest.epsilon - rival < 1e-12
            tied += int(self.shares[arm])
        total = float(tied)
        if tied == 1:
            self.level = solve_shares(
                top, self.rivals, contest.epsilon, contest.gaussian, self.room, self.level, self.error
            )
            for arm in range(len(means)):
                if arm != best:
                    self.shares[arm] = self.room[0, arm]
                    total += self.room[0, arm]
        self.rate = self.level / total if tied == 1 else 0.0
        for arm in range(len(means)):
            self.shares[arm] /= total
        if contest.epsilon > 0:
            self.level_leaders(means, best)

    def level_leaders(self, means: Floats, best: int) -> None:
        """Any of those that tie could have been taken for the best, so they share alike."""
        pooled, leaders = 0.0, 0
        for arm in range(len(means)):
            if means[arm] == means[best]:
                pooled, leaders = pooled + self.shares[arm], leaders + 1
        for arm in range(len(means)):
            if means[arm] == means[best]:
                self.shares[arm] = pooled / leaders
