"""Whether a log gave its arms the same shares throughout, by Pearson's χ² test."""

from itertools import pairwise, starmap

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.theory.tails import LEAST_EXPECTED

# A false alarm withholds a verdict. The bound below makes one about ten times rarer than this.
_FALSE_ALARMS = 0.01
_CUTS_TRIED = 32
_PIECES_TRIED = (512, 128, 32)
_MOST_STRETCHES = 1000


def _tail_bound(statistic: ArrayLike, freedom: ArrayLike) -> Floats:
    """Chernoff's, on the chance that χ² is at least `statistic`."""
    ratio = np.maximum(1.0, np.divide(statistic, np.maximum(1, freedom)))
    bound: Floats = np.exp(np.multiply(freedom, 1 - ratio + np.log(ratio)) / 2)
    return bound


def are_even(counts: Ints) -> bool:
    """Whether a fair die could have given these counts."""
    return bool(_tail_bound(len(counts) * counts.var() / counts.mean(), len(counts) - 1) > _FALSE_ALARMS)


def steady_stretches(arms: Ints, cuts: Ints) -> list[slice]:
    """The rows, split at some of `cuts` until no arm's share moves within a stretch."""
    found: list[slice] = []
    waiting = [slice(0, len(arms))]
    while waiting:
        start, stop = (stretch := waiting.pop(0)).start, stretch.stop
        inside = cuts[slice(*np.searchsorted(cuts, [start + 1, stop]))] - start
        if not len(inside) or len(found) + len(waiting) >= _MOST_STRETCHES:
            found.append(stretch)
        elif cut := _clearest_change(arms[stretch], inside):
            waiting += [slice(start, start + cut), slice(start + cut, stop)]
        else:
            ends = [start, *(start + cut for cut in _swings(arms[stretch], inside)), stop]
            found += starmap(slice, pairwise(ends))
    return sorted(found, key=lambda stretch: stretch.start)


def _in_pieces(arms: Ints, cuts: Ints, pieces: int) -> tuple[Ints, Ints]:
    """The cuts that come nearest to so many equal pieces, and each piece's count of each arm that occurs."""
    evenly = np.searchsorted(cuts, np.linspace(0, len(arms), pieces + 1)[1:-1])
    tried, totals = np.unique(cuts[np.minimum(evenly, len(cuts) - 1)]), np.bincount(arms)
    counts = np.array([np.bincount(part, minlength=len(totals)) for part in np.split(arms, tried)])
    return tried, counts[:, totals > 0]


def _swings(arms: Ints, cuts: Ints) -> list[int]:
    """Where to cut shares that go to and fro, as between weekdays and weekends. No one cut shows that."""
    for pieces in _PIECES_TRIED:
        if min(pieces, len(cuts)) * LEAST_EXPECTED * np.count_nonzero(np.bincount(arms)) > len(arms):
            continue
        tried, counts = _in_pieces(arms, cuts, pieces)
        expected = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / len(arms)
        freedom = len(tried) * (counts.shape[1] - 1)
        chance = _tail_bound(np.sum((counts - expected) ** 2 / expected), freedom)
        # Arms that come in runs, as one visitor's rows do, make the counts uneven though no share moves.
        switches = len(arms) - np.sum(counts**2 / counts.sum(axis=1, keepdims=True))
        are_mixed = counts.all() and 2 * np.count_nonzero(np.diff(arms)) > switches
        if are_mixed and chance < _FALSE_ALARMS / len(_PIECES_TRIED):
            return list(tried)
    return []


def _clearest_change(arms: Ints, cuts: Ints) -> int:
    """The cut across which the shares differ most, or 0 if chance explains them all."""
    tried, counts = _in_pieces(arms, cuts, _CUTS_TRIED)
    totals, share = counts.sum(axis=0), tried[:, None] / len(arms)
    telling = totals * np.minimum(share, 1 - share) >= LEAST_EXPECTED
    surprises = (np.cumsum(counts[:-1], axis=0) - share * totals) ** 2 / (share * (1 - share) * totals)
    statistics = np.sum(surprises, axis=1, where=telling)
    alarms = _tail_bound(statistics, telling.sum(axis=1)) < _FALSE_ALARMS / len(tried)
    return int(tried[np.argmax(statistics * alarms)]) if alarms.any() else 0
