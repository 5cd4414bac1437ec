"""What observed rewards show of their means. Rewards are scaled to [0, 1] throughout."""

from collections.abc import Sequence

import numpy as np
from scipy.special import betaincinv, chdtrc, ndtri, stdtrit

from bandit_tui.support.arrays import Floats
from bandit_tui.theory.tails import LEAST_EXPECTED

CONFIDENCE = 0.95
_SIMULATED_LOGS = 1999


def effective_rows(weights: Floats) -> float:
    """Kish's: so many rows of equal weight would tell as much."""
    return float(weights.sum() ** 2 / np.sum(weights**2)) if weights.any() else 0.0


def dispersion(groups: Sequence[Floats]) -> float:
    """The variance within groups, as a share of that of coins with the same means. It is 1 for coins."""
    everything = np.concatenate(groups)
    # One more row, as varied as them all, speaks for groups too small to show a spread.
    observed, of_coins = everything.var(), everything.mean() * (1 - everything.mean())
    for group in (group for group in groups if len(group) > 1):
        observed += len(group) * group.var(ddof=1)
        of_coins += len(group) * group.mean() * (1 - group.mean())
    # A variance from few rows may well be too small, so it is widened as Student's t widens an interval.
    freedom, upper = max(1, len(everything) - len(groups)), (1 + CONFIDENCE) / 2
    observed *= (stdtrit(freedom, upper) / ndtri(upper)) ** 2
    return float(observed / of_coins) if 0 < observed < of_coins else 1.0


def coin_tosses(rewards: Floats, weights: Floats, shared_dispersion: float) -> float:
    """How many tosses of a coin would fix a mean as well as these rows do (Korn and Graubard)."""
    mean = np.average(rewards, weights=weights)
    variance = np.sum((weights * (rewards - mean)) ** 2) / weights.sum() ** 2
    by_rows = effective_rows(weights) / shared_dispersion
    return float(min(by_rows, mean * (1 - mean) / variance) if variance > 1e-30 else by_rows)


def reach_of(rewards: Floats) -> tuple[float, float]:
    """How low and how high the next reward may be, were it unlike any so far.

    An extreme that was seen only once is no limit: one twice as far from the mean may yet come.
    """
    if np.isin(rewards, (0, 1)).all() or not np.ptp(rewards):
        return 0.0, 1.0
    ends = rewards.min(), rewards.max()
    least, most = (end if np.sum(rewards == end) > 1 else 2 * end - rewards.mean() for end in ends)
    # A range that is wider than the rewards does not come from them, and so is known to hold.
    return float(max(0, least) if ends[0] > 0 else least), float(min(1, most) if ends[1] < 1 else most)


def mean_interval(means: Floats, rows: Floats, tosses: Floats, reach: tuple[float, float]) -> Floats:
    """Each end allows for one more row, as far out as `reach`. For coins that is Clopper and Pearson's.

    It is Gaffke's bound, with a Beta law of the same two moments for the mean under Dirichlet weights.
    """
    least, width, rows = reach[0], reach[1] - reach[0], np.minimum(rows, tosses)
    variances = rows * means * (1 - means) / tosses / width**2
    shares = np.clip((means - least) / width, 0, 1)
    ends = np.array([1 - _upper_end(1 - shares, variances, rows), _upper_end(shares, variances, rows)])
    return np.clip(least + width * ends, 0, 1)


def _upper_end(means: Floats, variances: Floats, rows: Floats) -> Floats:
    """For rows from 0 to 1, and one more at 1."""
    lack = rows * (1 - means) / (rows + 1)
    spread = (rows * variances + lack * (1 - means)) / ((rows + 1) * (rows + 2))
    with np.errstate(invalid="ignore"):
        size = np.maximum(lack * (1 - lack) / spread - 1, rows + 1)
    return np.where(means < 1, betaincinv((1 - lack) * size, lack * size, (1 + CONFIDENCE) / 2), 1.0)


def _pearson(wins: Floats, tosses: Floats) -> Floats:
    pooled = wins.sum(axis=-1, keepdims=True) / tosses.sum()
    variances = np.maximum(tosses * pooled * (1 - pooled), 1e-300)
    statistics: Floats = np.sum((wins - tosses * pooled) ** 2 / variances, axis=-1)
    return statistics


def chance_if_equal(rates: Floats, tosses: Floats) -> float:
    """The p-value of Pearson's test that all the coins are alike. For small counts its law is simulated."""
    pooled, seen = np.average(rates, weights=tosses), _pearson(rates * tosses, tosses)
    if len(rates) < 2 or tosses.min() * min(pooled, 1 - pooled) >= LEAST_EXPECTED:
        return float(chdtrc(max(1, len(rates) - 1), seen))
    whole, generator = np.maximum(1, tosses.round()), np.random.default_rng(0)
    batches = np.array_split(np.arange(_SIMULATED_LOGS), 1 + len(rates) // 500)
    simulated = (generator.binomial(whole.astype(int), pooled, (len(one), len(whole))) for one in batches)
    as_uneven = sum(np.sum(_pearson(wins.astype(float), whole) >= seen * (1 - 1e-9)) for wins in simulated)
    return float((1 + as_uneven) / (1 + _SIMULATED_LOGS))
