"""Bins for a histogram."""

import math

import numpy as np

from bandit_tui.support.arrays import Floats

_FINEST_LATTICE = 1000


def histogram_edges(values: Floats, most: int = 40) -> Floats:
    """Equal bins, at most `most`.

    Regrets and means of coins lie on a lattice. Each bin then holds the same number of its points, or the
    bars would rise and fall for no reason.
    """
    low, high = float(values.min()), float(values.max())
    span = high - low
    if span <= 1e-9 * max(abs(low), abs(high)):
        half = max(0.5, abs(low) / 20)
        return np.array([low - half, low + half])
    bins = min(most, max(5, round(2 * math.sqrt(len(values)))))
    levels = np.unique(np.round((values - low) / span, 9))
    points = round(1 / float(np.diff(levels).min()))
    if points > _FINEST_LATTICE or not np.allclose(levels * points, np.round(levels * points), 0, 1e-4):
        return np.linspace(low, high, bins + 1)
    per_bin = math.ceil((points + 1) / bins)
    bins, step = math.ceil((points + 1) / per_bin), span / points
    return np.linspace(low - step / 2, low + (bins * per_bin - 0.5) * step, bins + 1)
