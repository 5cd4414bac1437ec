"""Regret where the means of nearby arms differ little, after chapter 4 of Slivkins (2019)."""

import math

import numpy as np

from bandit_tui.support.arrays import Floats
from bandit_tui.theory.guarantees import Guarantee, gaps_of

_BANDS = 20


def balanced_grid(horizon: int, rise: float) -> float:
    """The N at which √(NT ln T) + T·rise/2N is least, where `rise` is L times the width of the continuum."""
    return float(math.cbrt(horizon / max(1.0, math.log(horizon))) * rise ** (2 / 3))


def most_apart(points: Floats, distance: float) -> int:
    """The most of these rising points that can all be more than `distance` from one another."""
    count, place = 0, 0
    while place < len(points):
        count, place = count + 1, int(np.searchsorted(points, points[place] + distance, "right"))
    return count


def zooming_bound(means: Floats, step: float, level: float, horizon: int) -> Guarantee:
    """For evenly spaced points whose neighbours are `step` apart, with r = √(level·ln T/(n + 1)).

    Under the good event an arm is pulled again only while Δ ≤ 3r, which limits its pulls. That pull leaves
    r at least √(2/3) of what it was, and no point within r is activated, which limits the number of arms.
    Both are added up over bands of gaps, each half the last, down to whichever ε gives the least.
    """
    gaps, budget = gaps_of(means), level * math.log(horizon)
    distances = np.arange(len(means), dtype=np.float64) * step
    cuts = [(float(gaps.max()), 0.0)]
    for _ in range(_BANDS if gaps.any() else 0):
        widest, above = cuts[-1]
        least = widest / 2
        apart = min(least / 3 * math.sqrt(2 / 3), math.sqrt(budget / 2))
        arms = most_apart(distances[(least < gaps) & (gaps <= widest)], apart)
        cuts.append((least, above + arms * max(widest, 9 * budget / least)))
    epsilon, above = min(cuts, key=lambda cut: cut[0] * horizon + cut[1])
    with np.errstate(divide="ignore", over="ignore"):
        limits = np.where(gaps > 0, np.maximum(1, 9 * budget / gaps / gaps), np.inf)
    return Guarantee(
        epsilon * horizon + above,
        f"εT + Σ {9 * level:g} ln T/Δ over arms about Δ/3 apart",
        "under the good event",
        ((f"gaps up to ε = {epsilon:.2g}", epsilon * horizon), ("wider gaps", above)),
        limits,
    )
