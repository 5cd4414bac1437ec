"""Means and spreads over any number of runs, in constant memory.

Rows are added strictly one after another, so no bit depends on how they arrive in blocks.
"""

from dataclasses import dataclass

import numpy as np

from bandit_tui.support.arrays import Floats


def added(total: Floats | float, rows: Floats) -> Floats:
    """total + rows[0] + rows[1] + …, in that order. Overwrites `rows[0]`."""
    rows[0] += total
    # numpy sums in pairs along the fastest axis, which a single column's rows are.
    result: Floats = rows.sum(axis=0) if rows[0].size > 1 else rows.cumsum(axis=0)[-1]
    return result


@dataclass(frozen=True, eq=False)
class RunningSums:
    """Of each column. Sums are taken about the first row, so that a large mean does not drown the spread."""

    count: int
    origin: Floats
    total: Floats
    squares: Floats

    @classmethod
    def empty(cls, columns: int) -> "RunningSums":
        return cls(0, np.zeros(columns), np.zeros(columns), np.zeros(columns))

    def with_rows(self, rows: Floats) -> "RunningSums":
        origin = self.origin if self.count else rows[0].copy()
        deviations = np.subtract(rows, origin, order="C")
        total = added(self.total, deviations)
        deviations[0] = rows[0] - origin
        squares = added(self.squares, np.square(deviations, out=deviations))
        return RunningSums(self.count + len(rows), origin, total, squares)

    @property
    def mean(self) -> Floats:
        # One division of the whole sum, so that 199 of 200 is 0.995 to the last digit.
        return np.where(self.squares > 0, (self.origin * self.count + self.total) / self.count, self.origin)

    @property
    def sd(self) -> Floats:
        """NaN for a single row."""
        if self.count < 2:
            return np.full(len(self.origin), np.nan)
        return np.sqrt(np.maximum(self.squares - self.total**2 / self.count, 0.0) / (self.count - 1))

    @property
    def stderr(self) -> Floats:
        stderr: Floats = self.sd / np.sqrt(self.count)
        return stderr
