"""Telling two coins apart from their flips: what the best test does, and what no test can do."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

from bandit_tui.core.snapshot import finite
from bandit_tui.support.arrays import Floats
from bandit_tui.theory.divergence import bernoulli_kl
from bandit_tui.theory.lower_bound import floors_at
from bandit_tui.theory.tails import binomial_chances


@dataclass(frozen=True)
class TwoCoins:
    """By their chances of heads."""

    first: float
    second: float

    @property
    def label(self) -> str:
        return f"Bernoulli({self.first:g}) or Bernoulli({self.second:g})"

    @property
    def kl(self) -> float:
        return bernoulli_kl(self.first, self.second)

    def laws(self, flips: int) -> tuple[Floats, Floats]:
        """The chance of each number of heads."""
        return binomial_chances(flips, self.first), binomial_chances(flips, self.second)

    def threshold(self, flips: int) -> int:
        """The fewest heads for which the second coin is the likelier, so that the best test names it."""
        if self.second == 1:
            return flips
        heads = np.log(self.second) - np.log(self.first)
        tails = np.log1p(-self.first) - np.log1p(-self.second)
        return int(flips * tails / (heads + tails)) + 1 if heads + tails else flips + 1

    def report(self, flips: int) -> dict[str, Any]:
        return {
            "means": [self.first, self.second],
            "divergence": finite(flips * self.kl),
            "threshold": self.threshold(flips),
            "errors_added": least_errors(self, flips),
            **{key: float(floor) for key, floor in floors_at(flips * self.kl).items()},
        }


@lru_cache(512)
def least_errors(coins: TwoCoins, flips: int) -> float:
    """Added over both coins. Whatever the heads, the best test errs on the less likely one."""
    return min(1.0, float(np.minimum(*coins.laws(flips)).sum()))
