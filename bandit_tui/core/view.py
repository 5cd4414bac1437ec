"""One round as an algorithm knows it, and the forms its explanations take."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import amount, decimal, sum_shown, times


class Explanation(NamedTuple):
    line: int
    """The line of the pseudocode, from 0."""
    text: str
    arm: int = NOBODY
    """The arm that the text announces as the next pull."""


def _count(value: float) -> str:
    """Short, and without a comma that could be taken for the one between two parameters."""
    if value < 9999.5:
        return f"{value:.4g}"
    return f"{value / 1e3:.3g}k" if value < 999_500 else f"{value / 1e6:.3g}M"


class Posterior(NamedTuple):
    """A belief about a mean: Beta(a, b) stretched over [low, high], or Gaussian(a, b²) if unbounded."""

    a: float
    b: float
    low: float = -math.inf
    high: float = math.inf

    @property
    def is_beta(self) -> bool:
        return math.isfinite(self.low)

    @property
    def label(self) -> str:
        if self.is_beta:
            return f"Beta({_count(self.a)}, {_count(self.b)})"
        return "flat" if math.isinf(self.b) else f"N({self.a:.3g}, {self.b:.2g}²)"

    @property
    def mean(self) -> float:
        return self.low + (self.high - self.low) * self.a / (self.a + self.b) if self.is_beta else self.a

    @property
    def bulk(self) -> tuple[float, float]:
        """Where nearly all of it lies."""
        return self.within(2.5)

    def within(self, deviations: float) -> tuple[float, float]:
        """So many standard deviations either side of the mean, as far as its range allows."""
        total, sd = self.a + self.b, self.b
        if self.is_beta:
            sd = (self.high - self.low) * math.sqrt(self.a * self.b / (total + 1)) / total
        return max(self.low, self.mean - deviations * sd), min(self.high, self.mean + deviations * sd)

    @np.errstate(all="ignore")
    def log_density(self, points: Floats) -> Floats:
        """Up to a constant."""
        if not self.is_beta:
            return -0.5 * ((points - self.a) / self.b) ** 2
        share = (points - self.low) / (self.high - self.low)
        edge = min(max(1e-3 / (self.a + self.b), 1e-15), 0.01)
        inside = np.clip(share, edge, 1 - edge)
        density = (self.a - 1) * np.log(inside) + (self.b - 1) * np.log1p(-inside)
        return np.where((share >= 0) & (share <= 1), density, -np.inf)


@dataclass(frozen=True, eq=False)
class View:
    """The state after `round` rounds, with the numbers that decide the next one."""

    names: tuple[str, ...]
    bandit: Bandit
    round: int
    choice: int
    """The arm the policy wants next; NOBODY at the horizon or when all are asleep."""
    reward: float
    """What `bandit.pulled` just paid."""
    estimates: Floats
    lcbs: Floats
    ucbs: Floats
    scores: Floats

    @property
    def chosen(self) -> list[int]:
        """`choice` or, with several arms a round, the slate that it heads."""
        return [self.choice, *(arm for arm in self.bandit.slate[1:].tolist() if arm != NOBODY)]

    def mean_line(self, arm: int) -> str:
        bandit = self.bandit
        if bandit.counts[arm] == 0:
            return "n = 0: no reward seen yet"
        return f"mean = {amount(bandit.sums[arm])} / {bandit.counts[arm]:,} = {decimal(bandit.means[arm])}"

    def bound_lines(self, arm: int, radius_formula: str) -> list[str]:
        """The radius and both ends of an interval that is centred on the estimate."""
        estimate, radius = float(self.estimates[arm]), float(self.ucbs[arm] - self.estimates[arm])
        return [
            f"λ = {radius_formula} = {decimal(radius, 4)}",
            f"UCB = {sum_shown(estimate, radius)}",
            f"LCB = {sum_shown(estimate, -radius)}",
        ]

    def interval_formula(self, arm: int, c: float, rounds: int) -> list[str]:
        """The mean, the radius s·√(c·ln rounds / n) and both bounds."""
        seen, factor = self.bandit.counts[arm], times(self.bandit.scale)
        if seen == 0:
            return ["n = 0, so the interval is the whole line"]
        return [self.mean_line(arm), *self.bound_lines(arm, f"{factor}√({c:g}·ln {rounds:,} / {seen:,})")]


def listed(view: View, arms: Sequence[int], most: int = 3) -> str:
    """'A', 'A and B', or 'A, B and 7 more'."""
    names = [view.names[arm] for arm in arms[: most if len(arms) <= most else most - 1]]
    if len(arms) > most:
        names.append(f"{len(arms) - len(names):,} more")
    return names[0] if len(names) == 1 else f"{', '.join(names[:-1])} and {names[-1]}"
