"""Arms' rates from counts by period, with what good and bad periods did to them taken out.

Successes are Poisson, with a factor for each arm and one for each period. Arrays have a row for each arm.
"""

import numpy as np

from bandit_tui.support.arrays import Floats, Ints

_LOG_PERIODS = 100
_NEWTON_STEPS = 30
# From one period to the next, in logarithms. So vague a prior only ties down what no arm speaks for.
_USUAL_CHANGE = 4


def by_period(arms: Ints, periods: Ints, values: Floats) -> Floats:
    sums = np.zeros((arms.max() + 1, periods.max() + 1))
    np.add.at(sums, (arms, periods), values)
    return sums


def first_unbridged(trials: Floats) -> int:
    """The first period whose arms cannot be compared with those before it, or 0 if there is none."""
    if len(trials) > 1 and np.count_nonzero(trials) == trials.shape[1]:  # They took turns, and never met.
        return int(np.argmin(trials[np.argmax(trials[:, 0])] > 0))
    so_far = np.cumsum(trials > 0, axis=1)
    is_bridged = np.any((so_far > 0) & (so_far < so_far[:, -1:]), axis=0)
    return int(np.argmin(is_bridged) + 1) % len(is_bridged)


def _go_by_time(arms: Ints, values: Floats) -> bool:
    """Whether an arm's next value is much like its last. By chance the squared step is twice the variance."""
    each_arm = np.split(values[np.argsort(arms, kind="stable")], np.bincount(arms).cumsum()[:-1])
    steps = sum(np.sum(np.diff(own) ** 2) / max(1, len(own) - 1) for own in each_arm)
    return bool(steps < 0.5 * sum(own.var() for own in each_arm))


def rates_in_weighted_log(arms: Ints, rewards: Floats, weights: Floats) -> tuple[Floats, Floats] | None:
    """As below, from rows in the order of time. None if the weights go by something other than time."""
    if not _go_by_time(arms, np.log(weights)):
        return None
    periods = np.arange(len(arms)) * min(_LOG_PERIODS, len(arms)) // len(arms)
    paid, sums, squares = (by_period(arms, periods, weights * each) for each in (rewards, 1, weights))
    worth = sums / np.maximum(squares, 1e-300)  # Scales the weights to Kish's effective rows.
    return rates_in_like_periods(worth * paid, worth * sums)


def rates_in_like_periods(wins: Floats, trials: Floats) -> tuple[Floats, Floats]:
    """With the coin tosses that each is worth. They are the plain rates, unless those clearly mislead."""
    if wins.sum() <= trials.sum() / 2:
        return _rates_of_rare(wins, trials)
    failing, tosses = _rates_of_rare(trials - wins, trials)
    return 1 - failing, tosses


def _rates_of_rare(wins: Floats, trials: Floats) -> tuple[Floats, Floats]:
    won, tried = wins.sum(axis=1), trials.sum(axis=1)
    factors, information = _period_factors(wins, trials)
    exposures = trials * factors / np.average(factors, weights=trials.sum(axis=0))
    exposed = exposures.sum(axis=1)
    # How far each arm's mix of periods is from that of all arms, and so how much it rests on the factors.
    tilts = exposures / exposed[:, None] - exposures.sum(axis=0) / exposed.sum()
    doubts = np.sum(tilts * np.linalg.solve(information, tilts.T).T, axis=1)
    shifts = np.log(exposed / tried) ** 2
    if np.any(won * (shifts - 4 * doubts) > 0.25):  # By two of its own standard errors, and half the rate's.
        tried = exposed
    else:
        doubts = np.maximum(doubts, shifts)
    # Two arms' errors are opposed, which at worst doubles what they add to the variance of a difference.
    return np.minimum(1, won / tried), tried / (1 + 2 * won * doubts)


def _period_factors(wins: Floats, trials: Floats) -> tuple[Floats, Floats]:
    """With the information on their logarithms."""
    steps = np.diff(np.eye(trials.shape[1]), axis=0) / _USUAL_CHANGE
    prior, logs = steps.T @ steps + 1 / trials.shape[1], np.zeros(trials.shape[1])
    for _ in range(_NEWTON_STEPS):
        mixes = trials * np.exp(logs)
        mixes /= mixes.sum(axis=1, keepdims=True)
        expected = mixes * wins.sum(axis=1, keepdims=True)
        information = np.diag(expected.sum(axis=0)) - expected.T @ mixes + prior
        step = np.linalg.solve(information, np.sum(wins - expected, axis=0) - prior @ logs)
        if (longest := np.abs(step).max()) < 1e-6:
            break
        logs += step / max(1, longest)
    return np.exp(logs), information
