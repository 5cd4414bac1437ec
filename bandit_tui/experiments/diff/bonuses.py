"""Rules of the form mean + bonus, right and wrong, and the constants with which each fits every pull."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from bandit_tui.experiments.diff.pulls import Pulls
from bandit_tui.support.arrays import Floats

_FIRST_ROUNDS = 256
_BLOCK_CELLS = 1 << 17


class Bonus(NamedTuple):
    slip: str
    """What is wrong with it, beside UCB1. Empty for UCB1 itself."""
    formula: str
    """With c for the constant, and t for what the logarithm is of."""
    bonus: Callable[[Floats, Floats], Floats]
    """From t and n, for c = 1."""
    power: float = 0.5
    """To which the bonus has c."""
    estimate: Callable[[Floats, Floats], Floats] = np.divide
    """From the sum of an arm's rewards, and n."""
    is_stale: bool = False
    """Whether t is the round of the arm's latest pull."""
    tries_each_arm: bool = True


def _usual(t: Floats, n: Floats) -> Floats:
    return np.sqrt(np.log(t) / n)


USUAL = Bonus("", "mean + √(c·ln t/n)", _usual)
SLIPS = (
    Bonus("the square root is missing", "mean + c·ln t/n", lambda t, n: np.log(t) / n, 1),
    Bonus("the square root leaves out n", "mean + √(c·ln t)/n", lambda t, n: np.sqrt(np.log(t)) / n),
    Bonus("the logarithm is missing", "mean + √(c·t/n)", lambda t, n: np.sqrt(t / n)),
    Bonus(
        "the logarithm takes in n", "mean + √(c·ln(t/n))", lambda t, n: np.sqrt(np.log(np.maximum(1, t / n)))
    ),
    Bonus("the logarithm is of n, not t", "mean + √(c·ln n/n)", lambda t, n: _usual(n, n)),
    Bonus("the count n is one too high", "mean + √(c·ln t/(n + 1))", lambda t, n: _usual(t, n + 1)),
    Bonus("the bonus is subtracted", "mean − √(c·ln t/n)", lambda t, n: -_usual(t, n)),
    Bonus("the sum of rewards stands for their mean", "sum + √(c·ln t/n)", _usual, 0.5, lambda sums, n: sums),
    Bonus(
        "the mean is a division of integers",
        "⌊sum/n⌋ + √(c·ln t/n)",
        _usual,
        0.5,
        lambda sums, n: np.floor(sums / n),
    ),
    Bonus(
        "the lowest index is pulled",
        "−(mean + √(c·ln t/n))",
        lambda t, n: -_usual(t, n),
        estimate=lambda sums, n: -sums / n,
    ),
    Bonus(
        "only the pulled arm's index is worked out anew",
        "mean + √(c·ln t/n), as of the arm's latest pull",
        _usual,
        is_stale=True,
    ),
    Bonus(
        "the count n is one too high, and untried arms do not go first",
        "mean + √(c·ln t/(n + 1))",
        lambda t, n: _usual(t, n + 1),
        estimate=lambda sums, n: sums / np.maximum(1, n),
        tries_each_arm=False,
    ),
    Bonus(
        "each count starts at 1, as if the arm had paid 0 once",
        "sum/(n + 1) + √(c·ln t/(n + 1))",
        lambda t, n: _usual(t, n + 1),
        estimate=lambda sums, n: sums / (n + 1),
        tries_each_arm=False,
    ),
    Bonus(
        "a tiny ε stands in for first pulls, but ln 1 = 0 leaves an untried arm no bonus",
        "mean + √(c·ln t/(n + ε))",
        lambda t, n: _usual(t, np.maximum(1e-9, n)),
        estimate=lambda sums, n: sums / np.maximum(1, n),
        tries_each_arm=False,
    ),
)


class Constants(NamedTuple):
    low: float
    high: float

    def __contains__(self, c: object) -> bool:
        return isinstance(c, float) and self.low <= c <= self.high

    @property
    def plainest(self) -> float:
        """The one with the fewest figures."""
        middle = (self.low + self.high) / 2 if self.high < math.inf else 2 * self.low + 1
        for figures in range(16):
            if (rounded := float(f"{middle:.{figures}e}")) in self:
                return rounded
        return middle


def _blocks(pulls: Pulls) -> Iterator[tuple[slice, Floats, Floats]]:
    """Some rounds, with a row for each arm of the count and the sum seen before each. They start small."""
    setting, start, size = pulls.scenario.setting, 0, _FIRST_ROUNDS
    totals = np.zeros((2, setting.arms, 1))
    while start < len(pulls.arms):
        rounds = slice(start, min(len(pulls.arms), start + size))
        seen = np.arange(setting.seen_until(start), setting.seen_until(rounds.stop))
        totals = np.concatenate([totals[:, :, -1:], np.zeros((2, setting.arms, rounds.stop - start))], axis=2)
        arrivals = pulls.arms[seen], setting.due_after(seen + 1) - start
        np.add.at(totals[0], arrivals, 1.0)
        np.add.at(totals[1], arrivals, pulls.rewards[seen])
        totals = totals.cumsum(axis=2)
        yield rounds, totals[0, :, :-1], totals[1, :, :-1]
        start, size = rounds.stop, min(4 * size, max(_FIRST_ROUNDS, _BLOCK_CELLS // setting.arms))


@np.errstate(divide="ignore", invalid="ignore")
def fitting_constants(
    pulls: Pulls, form: Bonus, clock: Callable[[Floats], Floats], slack: float
) -> Constants | None:
    """Each pull says that one arm's index was the highest, which bounds the bonus's factor from one side."""
    scale, low, high = pulls.scenario.setting.scale, 0.0, math.inf
    latest = np.zeros((pulls.scenario.setting.arms, 1))
    for rounds, counts, sums in _blocks(pulls):
        own = pulls.arms[rounds], np.arange(counts.shape[1])
        t, judged = own[1] + rounds.start + 1.0, (counts[own] > 0) | (not form.tries_each_arm)
        if form.tries_each_arm and np.any((counts == 0).any(axis=0) & judged):
            return None
        if form.is_stale:
            pulled_at = t * (own[0] == np.arange(len(counts))[:, None])
            latest = np.maximum.accumulate(np.hstack([latest[:, -1:], pulled_at]), axis=1)
            t = latest[:, :-1]
        estimates = form.estimate(sums, counts)
        bonuses = scale * form.bonus(np.maximum(1, clock(t)), counts)
        behind, ahead = estimates - estimates[own] - slack, bonuses[own] - bonuses
        if np.any(judged & (ahead == 0) & (behind > 0)):
            return None
        ratios = behind / ahead
        low = ratios.max(initial=low, where=judged & (ahead > 0))
        high = ratios.min(initial=high, where=judged & (ahead < 0))
        if low > high:
            return None
    return Constants(float(low) ** (1 / form.power), float(high) ** (1 / form.power))
