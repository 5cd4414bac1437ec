"""The linear programme for the best mixture of arms, by the revised simplex method."""

import math

import numpy as np

from bandit_tui.core.compilable import Compilable
from bandit_tui.support.arrays import Floats, Ints

_NONE = -1
_TINY = 1e-12
_LEAST_PIVOT = 1e-8
"""A smaller one comes of two arms that are all but alike, and would magnify rounding."""
_MOST_PIVOTS = 100
"""After so many it starts afresh, so that rounding cannot build up."""


class Programme(Compilable):
    """Maximise Σ p·reward over p ≥ 0, where Σ p·use = limit in every row. Rewards and uses lie in [0, 1].

    Row 0 makes the chances add up to 1, and each further row is a resource. There is a column for each arm,
    and then one for what is spare of each resource. The last arm does nothing, so it is row 0's spare.
    """

    def __init__(self, arms: int, resources: int) -> None:
        self.rows, self.first_spare = 1 + resources, arms - 1
        self.rewards: Floats = np.zeros(arms + resources)
        self.uses: Floats = np.zeros((arms + resources, self.rows))
        self.uses[:arms, 0], self.uses[self.first_spare :] = 1.0, np.eye(self.rows)
        self.limits: Floats = np.ones(self.rows)

        self.basis: Ints = np.zeros(self.rows, np.int64)
        self.levels: Floats = np.zeros(self.rows)
        """The solution: the p of each column in `basis`. All others are 0."""
        self.prices: Floats = np.zeros(self.rows)
        """The dual solution: what one more unit of each row's limit would earn."""
        self.inverse: Floats = np.zeros((self.rows, self.rows))
        self.falls: Floats = np.zeros(self.rows)
        """How fast each level falls as a column comes in."""
        self.pivots = 0
        self.start_afresh()

    def start_afresh(self) -> None:
        self.pivots = 0
        for row in range(self.rows):
            self.basis[row] = self.first_spare + row
            for place in range(self.rows):
                self.inverse[row, place] = 1.0 if row == place else 0.0

    def revise(self, arm: int) -> None:
        """Call it once the arm's uses have changed. The last basis is mostly still the best."""
        for row in range(self.rows):
            if self.basis[row] == arm:
                self.times_inverse(self.uses[arm], self.falls)
                if self.pivots < _MOST_PIVOTS and 0.5 < self.falls[row] < 2.0:
                    self.pivot(row, arm)
                else:
                    self.start_afresh()

    def solve(self) -> None:
        if self.times_inverse(self.limits, self.levels) < -1e-15:
            self.start_afresh()
            self.times_inverse(self.limits, self.levels)
        has_stalled = False
        # Far more steps than it takes. Only rounding could use them up, among mixtures that are as good.
        for _ in range(_MOST_PIVOTS * len(self.rewards)):
            column = self.improving_column(has_stalled)
            if column == _NONE:
                return
            self.times_inverse(self.uses[column], self.falls)
            row = self.blocking_row()
            has_stalled = self.levels[row] <= _TINY
            self.pivot(row, column)
            self.times_inverse(self.limits, self.levels)

    def times_inverse(self, vector: Floats, out: Floats) -> float:
        """Returns the least entry of the product."""
        least = math.inf
        for row in range(self.rows):
            total = 0.0
            for place in range(self.rows):
                total += self.inverse[row, place] * vector[place]
            out[row], least = total, min(least, total)
        return least

    def improving_column(self, takes_first: bool) -> int:
        """The one that earns most over its price. Taking the first is Bland's rule, which cannot cycle."""
        noise = _TINY
        for row in range(self.rows):
            price = 0.0
            for place in range(self.rows):
                price += self.rewards[self.basis[place]] * self.inverse[place, row]
            self.prices[row], noise = price, noise + _TINY * abs(price)
        best, most = _NONE, noise
        for column in range(len(self.rewards)):
            gain = self.rewards[column]
            for row in range(self.rows):
                gain -= self.prices[row] * self.uses[column, row]
            if gain > most and self.row_of(column) == _NONE:
                best, most = column, math.inf if takes_first else gain
        return best

    def blocking_row(self) -> int:
        """The first whose level falls to 0."""
        best, least = 0, math.inf
        for row in range(self.rows):
            if self.falls[row] > _LEAST_PIVOT:
                room = max(0.0, self.levels[row]) / self.falls[row]
                if room < least or (room == least and self.basis[row] < self.basis[best]):
                    best, least = row, room
        return best

    def pivot(self, row: int, column: int) -> None:
        self.basis[row], self.pivots, factor = column, self.pivots + 1, 1.0 / self.falls[row]
        for place in range(self.rows):
            scaled = self.inverse[row, place] * factor
            for other in range(self.rows):
                self.inverse[other, place] -= self.falls[other] * scaled
            self.inverse[row, place] = scaled

    def row_of(self, column: int) -> int:
        for row in range(self.rows):
            if self.basis[row] == column:
                return row
        return _NONE

    def chance(self, arm: int) -> float:
        row = self.row_of(arm)
        return min(1.0, float(self.levels[row])) if row != _NONE and self.levels[row] > _TINY else 0.0

    def draw(self, uniform: float) -> int:
        arm = self.first_spare
        for row in range(self.rows):
            if self.basis[row] <= self.first_spare and self.levels[row] > _TINY and uniform >= 0.0:
                arm, uniform = int(self.basis[row]), uniform - self.levels[row]
        return arm

    def value(self) -> float:
        return float(self.rewards[self.basis] @ self.levels)
