"""The curve of means, and the evenly spaced points of it that an algorithm has for arms."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from bandit_tui.support.arrays import Floats, constant
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MIN_SCALE
from bandit_tui.support.numbers import rounded, tidy

_NARROWEST = 1e-6
"""Of the width, beside the size of x. Any less, and 10,000 points could not be evenly spaced."""


class MeanCurve:
    """Straight lines between the knots."""

    def __init__(self, knots: Sequence[tuple[float, float]]) -> None:
        if len(knots) < 2:
            raise InputError("it needs two points or more, as in curve = [[0, 0.2], [0.6, 0.9], [1, 0.1]].")
        for (before, _), (x, _) in pairwise(knots):
            if x - before < MIN_SCALE:
                raise InputError(f"x must rise from point to point, but {x:g} follows {before:g}.")
        self.xs, self.means = (constant(column) for column in zip(*knots, strict=True))
        self.width, self.extent = float(np.ptp(self.xs)), float(np.abs(self.xs).max())
        if self.width < _NARROWEST * self.extent:
            raise InputError(f"its x span only {self.width:g} near {self.extent:g}. Move them towards 0.")
        self.peak = float(self.means.max())
        self.slopes = np.abs(np.diff(self.means) / np.diff(self.xs))

    def __deepcopy__(self, memo: object) -> "MeanCurve":
        return self

    def lipschitz(self, given: float | None) -> float:
        """By default the steepest slope."""
        piece = int(self.slopes.argmax())
        steepest = rounded(self.slopes[piece], 10)
        if given is not None and given < steepest * (1 - 1e-9):
            raise InputError(
                f"lipschitz is {given:.10g}, but from x = {self.xs[piece]:g} to {self.xs[piece + 1]:g} the "
                f"curve has a slope of {steepest:.10g}. Raise it to that, or leave it out."
            )
        return steepest if given is None else given

    def points(self, count: int) -> list[float]:
        """Both ends are among them."""
        return [tidy(x, self.extent) for x in np.linspace(self.xs[0], self.xs[-1], count).tolist()]

    def means_at(self, points: Sequence[float]) -> Floats:
        """Tidied, so that points of equal height tie, and one on the peak has no gap."""
        size, means = float(np.abs(self.means).max()), np.interp(points, self.xs, self.means).tolist()
        return np.clip([tidy(mean, size) for mean in means], self.means.min(), self.peak)


def names_of(points: Sequence[float]) -> tuple[str, ...]:
    """To a hundredth of the distance between them."""
    places = 2 - math.floor(math.log10(points[1] - points[0]) + 1e-6)
    return tuple(f"x={round(x, places) + 0.0:.14g}" for x in points)
