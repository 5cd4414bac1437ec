"""How well pulls tell the best arm from the rest (Garivier and Kaufmann, 2016). It all runs compiled.

Means are scaled: to [0, 1] for bounded rewards, and by 1/σ for Gaussian ones.
"""

import math
from statistics import NormalDist

from bandit_tui.support.arrays import Floats
from bandit_tui.theory.divergence import bernoulli_kl

# With ε, coins near an end of the range can need next to no pulls of one arm. It gets this to the other's 1.
_LEAST_RATIO = 1e-4
_MOST_STEPS = 200
# Of the normal prior that proves the Gaussian threshold, in rewards' worth.
_PRIOR_WEIGHT = 1 / 16


def divergence(p: float, q: float, gaussian: bool) -> float:
    if gaussian:
        return (p - q) * (p - q) / 2
    # Between near neighbours the logarithms cancel, and the first term of the series is the more exact.
    middle = (2 * p + q) / 3
    if abs(p - q) < 1e-4 * middle * (1 - middle):
        return (p - q) * (p - q) / (2 * middle * (1 - middle))
    return bernoulli_kl(p, q)


def separation(n: float, mean: float, other_n: float, other: float, epsilon: float, gaussian: bool) -> float:
    """Z: the log likelihood ratio against the other arm's being better by ε. 0 if that looks to be so."""
    if n == 0 or other_n == 0 or mean + epsilon <= other:
        return 0.0
    ours, theirs = _meeting(n, mean, other_n, other, epsilon, gaussian)
    return n * divergence(mean, ours, gaussian) + other_n * divergence(other, theirs, gaussian)


def _meeting(
    n: float, mean: float, other_n: float, other: float, epsilon: float, gaussian: bool
) -> tuple[float, float]:
    """The two arms' likeliest true means, if the other's is ε more."""
    x = (n * mean + other_n * (other - epsilon)) / (n + other_n)
    if gaussian or epsilon == 0:
        return x, x + epsilon
    # For coins it is the root of a cubic, which Newton's method finds between these two.
    low, high = max(0.0, other - epsilon), min(mean, 1 - epsilon)
    for _ in range(_MOST_STEPS):
        x = x if low < x < high else (low + high) / 2
        y = x + epsilon
        ours, theirs = x * (1 - x), y * (1 - y)
        value = n * (x - mean) * theirs + other_n * (y - other) * ours
        slope = n * (theirs + (x - mean) * (1 - 2 * y)) + other_n * (ours + (y - other) * (1 - 2 * x))
        if not low < x < high or abs(value) < 1e-10 * slope * min(x, 1 - y):
            break
        low, high = (low, x) if value > 0 else (x, high)
        x = x - value / slope if slope > 0 else low
    return x, min(x + epsilon, 1 - 1e-15)


def fixed_threshold(arms: int, delta: float) -> float:
    """z²/2 of the textbook's two-sided test, with δ shared among the rivals. It allows for one look only.

    This one is worked out before the run, and is not compiled.
    """
    return NormalDist().inv_cdf(delta / (2 * (arms - 1))) ** 2 / 2


def heuristic_threshold(t: int, delta: float) -> float:
    """That of the published experiments. It is not proved."""
    return math.log((math.log(t) + 1) / delta)


def proved_threshold(t: int, arms: int, delta: float, gaussian: bool) -> float:
    """The chance that a wrong leader's least Z ever passes it is at most δ."""
    if gaussian:
        return (1 + _PRIOR_WEIGHT) * math.log((1 + t / (2 * _PRIOR_WEIGHT)) * (arms - 1) / delta)
    return math.log(2 * t * (arms - 1) / delta)


def solve_shares(
    best: float, rivals: Floats, epsilon: float, gaussian: bool, room: Floats, level: float, error: float
) -> float:
    """Fill `room[0]` with w*(rival)/w*(best), and return the Z that each pull of the best then adds.

    Each of `rivals` is below `best` + ε, or NaN to be left out. The old ratios and `level` are first
    guesses. All rivals have equal Z at the optimum, and the ratios of their two divergences add up to 1.
    """
    ratios, paces, nearest = room[0], room[1], -math.inf
    for rival in rivals:
        nearest = rival if rival > nearest else nearest
    if gaussian or epsilon == 0:
        low, high = 0.0, divergence(best, nearest - epsilon, gaussian)
    else:
        low = separation(1.0, best, _LEAST_RATIO, nearest, epsilon, gaussian)
        high = separation(1.0, best, 1 / _LEAST_RATIO, nearest, epsilon, gaussian)
    narrowest = max(error * _LEAST_RATIO * (high - low), 1e-14 * high)
    for _ in range(_MOST_STEPS):
        level = level if low < level < high else (low + high) / 2
        total = slope = 0.0
        for arm in range(len(rivals)):
            if not math.isnan(rivals[arm]):
                ratio, pace, term, change = _reach(
                    best, rivals[arm], epsilon, gaussian, ratios[arm], level, error
                )
                ratios[arm], paces[arm], total, slope = ratio, pace, total + term, slope + change * pace
        if high - low < narrowest:
            break
        step = -total * math.log(total) / slope if total > 0 and slope > 0 else math.inf
        if low < level + step < high and _follow(step, rivals, ratios, paces) < math.sqrt(error):
            return level + step
        low, high = (level, high) if total < 1 else (low, level)
        level += step
    return level


def _follow(step: float, rivals: Floats, ratios: Floats, paces: Floats) -> float:
    """Move the ratios along with the level. Returns the most that one moved, as a share of itself."""
    most = 0.0
    for arm in range(len(rivals)):
        if not math.isnan(rivals[arm]):
            share = max(step * paces[arm] / ratios[arm], -0.9)
            ratios[arm] *= 1 + share
            most = max(most, abs(share))
    return most


def _reach(
    best: float, rival: float, epsilon: float, gaussian: bool, ratio: float, level: float, error: float
) -> tuple[float, float, float, float]:
    """By Newton's method, the ratio at which Z is `level`, and its term in the sum, each with its slope."""
    ratio, term, change, theirs = ratio if ratio > 0 else 0.5, 0.0, 0.0, 1.0
    for _ in range(_MOST_STEPS):
        x, y = _meeting(1.0, best, ratio, rival, epsilon, gaussian)
        ours, theirs = divergence(best, x, gaussian), max(divergence(rival, y, gaussian), 1e-150)
        tilt = (y - rival) / (1.0 if gaussian else y * (1 - y))
        bend = 1 + ratio if gaussian else _curvature(best, x) + ratio * _curvature(rival, y)
        change = tilt * tilt / bend * (ratio + ours / theirs) / theirs
        step = max((level - ours) / theirs - ratio, -0.9 * ratio)
        ratio, term = max(ratio + step, 1e-30), ours / theirs + change * step
        if step * step < error * ratio * ratio:
            break
    return ratio, 1 / theirs, term, change


def _curvature(p: float, q: float) -> float:
    """Of kl(p, q), in q."""
    return ((q - p) ** 2 + p * (1 - p)) / (q * (1 - q)) ** 2
