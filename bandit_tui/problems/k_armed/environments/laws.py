"""Reward distributions, each placed by its mean so that means can be redrawn or moved."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.compilable import Compilable
from bandit_tui.support.arrays import Floats, Ints, constant
from bandit_tui.support.numbers import rounded

BERNOULLI, GAUSSIAN, BETA, UNIFORM, CONSTANT = range(5)
FAMILIES = ("bernoulli", "gaussian", "beta", "uniform", "constant")


def tidy_end(end: float) -> float:
    """Rounded, or (0.2 + 1) / 2 + (1 − 0.2) / 2 could fall outside [0, 1]."""
    return rounded(end, 15)


class Law(NamedTuple):
    family: int
    mean: float
    spread: float = 0.0
    """Gaussian: σ. Beta: α + β. Uniform: half the width."""
    low: float = 0.0
    high: float = 1.0
    """The two values of a Bernoulli law."""

    @property
    def support(self) -> tuple[float, float]:
        if self.family in (BERNOULLI, BETA):
            return self.low, self.high
        spread = math.inf if self.family == GAUSSIAN else self.spread
        return tidy_end(self.mean - spread), tidy_end(self.mean + spread)

    def chance_of_at_least(self, value: float) -> float:
        """For Gaussian, uniform and constant laws."""
        if self.spread == 0:
            return float(self.mean >= value)
        if self.family == GAUSSIAN:
            return 0.5 * math.erfc((value - self.mean) / (self.spread * math.sqrt(2)))
        return min(1.0, max(0.0, (self.mean + self.spread - value) / (2 * self.spread)))


class Laws(Compilable):
    """A law for each arm."""

    def __init__(self, laws: Sequence[Law]) -> None:
        self.families: Ints = constant([law.family for law in laws], np.int64)
        self.centres: Floats = constant([law.mean for law in laws])
        self.spreads: Floats = constant([law.spread for law in laws])
        self.ends: Floats = constant(np.reshape([(law.low, law.high) for law in laws], (-1, 2)))

    def draw(self, arm: int, mean: float, bits: int) -> float:
        family = self.families[arm]
        spread: float = self.spreads[arm]
        if family == BERNOULLI:
            return self.draw_bernoulli(arm, mean, bits)
        if family == GAUSSIAN:
            return self.draw_gaussian(arm, mean, bits)
        if family == BETA:
            return draws.beta(bits, mean * spread, (1.0 - mean) * spread) if 0.0 < mean < 1.0 else mean
        return mean + spread * (2.0 * draws.unit(bits) - 1.0)

    draws_at_once = False
    """Whether `draw_each` takes hardly longer for many words than for few."""

    def draw_each(self, arm: int, mean: float, words: Any) -> Floats:
        return np.array([self.draw(arm, mean, bits) for bits in words.tolist()])

    def draw_means(self, key: int, means: Floats) -> None:
        """For laws of the means themselves. With none, `means` stay as they are."""
        for arm in range(len(self.centres)):
            means[arm] = self.draw(arm, self.centres[arm], draws.word(key, arm))

    def draw_bernoulli(self, arm: int, mean: float, bits: int) -> float:
        # Indexed, because a branch here is mispredicted as often as the coin surprises.
        return float(self.ends[arm, int(self.falls_high(arm, mean, bits))])

    def falls_high(self, arm: int, mean: float, bits: Any) -> Any:
        """For one word, or an array of them."""
        low, high = float(self.ends[arm, 0]), float(self.ends[arm, 1])
        return draws.unit(bits) * (high - low) < float(mean) - low

    def draw_gaussian(self, arm: int, mean: float, bits: int) -> float:
        return float(mean + self.spreads[arm] * draws.normal(bits))


class _BernoulliLaws(Laws):
    draw, draws_at_once = Laws.draw_bernoulli, True

    def draw_each(self, arm: int, mean: float, words: Any) -> Floats:
        rewards: Floats = self.ends[arm].take(self.falls_high(arm, mean, words))
        return rewards


class _CoinLaws(_BernoulliLaws):
    """Pay 0 or 1, so there is nothing to scale or look up."""

    def draw(self, arm: int, mean: float, bits: int) -> float:
        return 1.0 * (draws.unit(bits) < mean)


class _GaussianLaws(Laws):
    draw, draws_at_once = Laws.draw_gaussian, True

    def draw_each(self, arm: int, mean: float, words: Any) -> Floats:
        rewards: Floats = mean + self.spreads[arm] * draws.normals(words)
        return rewards


def laws_of(laws: Sequence[Law]) -> Laws:
    """Where one family will do, the others' samplers need not be compiled."""
    families = {law.family for law in laws}
    if families <= {BERNOULLI}:
        return (_CoinLaws if all(law.support == (0, 1) for law in laws) else _BernoulliLaws)(laws)
    return _GaussianLaws(laws) if families == {GAUSSIAN} else Laws(laws)
