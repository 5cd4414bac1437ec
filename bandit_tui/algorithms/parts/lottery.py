"""Drawing an arm by weight, at a cost of log K. Every weight starts at 1."""

import numpy as np

from bandit_tui.core.compilable import Compilable
from bandit_tui.support.arrays import Floats

_MOST_TO_SCAN = 16


def holder_of(ticket: float, weights: Floats) -> int:
    """The one whose stretch holds it, with the weights laid end to end. It is never one of no weight."""
    holder, start = 0, 0.0
    for place in range(len(weights)):
        holder = max(holder, place * int((ticket >= start) & (weights[place] > 0.0)))
        start += weights[place]
    return holder


class Lottery(Compilable):
    """Node n holds the sum of nodes 2n and 2n + 1. Sums are redone, not adjusted, so none drifts."""

    def __init__(self, arms: int) -> None:
        self.arms, self.first_leaf = arms, 1 << (arms - 1).bit_length()
        self.sums = np.zeros(2 * self.first_leaf)
        self.sums[self.first_leaf :][:arms] = 1.0
        self.add_up()

    def total(self) -> float:
        return float(self.sums[1])

    def weight(self, arm: int) -> float:
        return float(self.sums[self.first_leaf + arm])

    def chance(self, arm: int) -> float:
        return float(self.sums[self.first_leaf + arm] / self.sums[1])

    def put(self, arm: int, weight: float) -> None:
        """One of many changes; `add_up` must follow."""
        self.sums[self.first_leaf + arm] = weight

    def add_up(self) -> None:
        sums = self.sums
        for node in range(self.first_leaf - 1, 0, -1):
            sums[node] = sums[2 * node] + sums[2 * node + 1]

    def change(self, arm: int, weight: float) -> None:
        sums, node = self.sums, self.first_leaf + arm
        while node > 0:
            sums[node] = weight
            weight += sums[node ^ 1]
            node >>= 1

    def draw(self, uniform: float) -> int:
        """The arm whose stretch of [0, 1) holds `uniform`. Rounding never picks an arm of no weight."""
        sums, node = self.sums, 1
        ticket = uniform * sums[1]
        if self.arms <= _MOST_TO_SCAN:  # Quicker, since no step waits for a comparison.
            return holder_of(ticket, sums[self.first_leaf : self.first_leaf + self.arms])
        while node < self.first_leaf:
            left = sums[2 * node]
            right = int((ticket >= left) & (sums[2 * node + 1] > 0.0))
            ticket -= left * right
            node = 2 * node + right
        return node - self.first_leaf
