"""The G-optimal design: the shares π of pulls under which the largest xᵀV(π)⁻¹x is least.

By Kiefer and Wolfowitz's theorem that least is the dimension that the vectors span, and π maximises det V(π).
"""

from functools import lru_cache

import numpy as np

from bandit_tui.algorithms.linear.fit import SharedFit
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Compilable
from bandit_tui.support.arrays import Floats, Ints, constant

TOLERANCE = 1.001
# Beside the longest vector's square. It only keeps V invertible where the vectors do not span the space.
_RIDGE = 1e-24
_UNSPANNED = 1e3
_MOST_STEPS = 100_000


class Design(Compilable):
    def __init__(self, vectors: Floats) -> None:
        self.fit = SharedFit(vectors, _RIDGE * float(np.square(vectors).sum(axis=1).max()))
        self.shares = np.zeros(len(vectors))
        self.support, self.supported = np.zeros(len(vectors), np.int64), 0
        """The first `supported` are the arms with a share."""
        self.spreads, self.worst = np.zeros(len(vectors)), 0.0
        """Each arm's xᵀV(π)⁻¹x, and the largest."""

    def solve(self, eliminated_at: Ints) -> None:
        """For the arms that are left, by Frank and Wolfe's method. Shares add up to 1 only at the end."""
        self.fit.forget(eliminated_at)
        while self.supported:
            self.supported -= 1
            self.shares[self.support[self.supported]] = 0.0
        for _ in range(_MOST_STEPS):
            arm, change = self.next_step()
            if arm == NOBODY:
                break
            self.shift(arm, change)
        total = 0.0
        for arm in self.support[: self.supported]:
            total += self.shares[arm]
        for arm in self.support[: self.supported]:
            self.shares[arm] /= total
        for arm in range(len(self.spreads)):
            self.spreads[arm] = total * self.fit.spreads[arm]
        self.worst = float(self.spreads[self.spreads.argmax()])

    def next_step(self) -> tuple[int, float]:
        """The arm whose spread is furthest from the mean, and the change of share that is best for det V."""
        spreads, shares = self.fit.spreads, self.shares
        least = most = int(spreads.argmax())
        if spreads[most] > _UNSPANNED:
            return most, 1.0
        total = rank = 0.0
        for arm in self.support[: self.supported]:
            total, rank = total + shares[arm], rank + shares[arm] * spreads[arm]
            least = arm if spreads[arm] < spreads[least] else least
        if total * spreads[most] <= TOLERANCE * rank:
            return NOBODY, 0.0
        arm = most if total * (spreads[most] + spreads[least]) >= 2.0 * rank else least
        change = (total - rank / spreads[arm]) / max(rank - 1.0, 1e-9)
        return arm, max(change, -shares[arm])

    def shift(self, arm: int, change: float) -> None:
        if self.shares[arm] == 0.0:
            self.support[self.supported] = arm
            self.supported += 1
        self.shares[arm] += change
        for place in range(self.supported if self.shares[arm] == 0.0 else 0):
            if self.support[place] == arm:
                self.supported -= 1
                self.support[place] = self.support[self.supported]
                break
        self.fit.learn(arm, 0.0, change)


@lru_cache(2)
def first_design(vectors: tuple[tuple[float, ...], ...]) -> Design:
    """For all the arms. Every run begins with a clone of it."""
    design = Design(constant(vectors))
    design.solve(np.zeros(len(vectors), np.int64))
    return design
