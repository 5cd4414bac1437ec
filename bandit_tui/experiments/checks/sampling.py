"""What a sample of runs can show about all runs, and how many to play."""

import math
from typing import NamedTuple

import numpy as np

from bandit_tui.support.arrays import Floats

SAMPLE_SIZES = (100, 400, 1_600, 6_400, 25_600)
"""A claim is judged after each of these many runs, until it is settled."""
AMPLE_RUNS = 1_600
# Student's t with 99 degrees of freedom passes this with chance 0.00018, so five looks err less than 0.001.
_STANDARD_ERRORS = 3.7


class SampleMean(NamedTuple):
    value: float
    stderr: float

    @classmethod
    def of(cls, values: Floats) -> "SampleMean":
        return cls(float(values.mean()), sd_of(values) / math.sqrt(len(values)))

    @property
    def margin(self) -> float:
        """How far luck can have moved it."""
        return _STANDARD_ERRORS * self.stderr

    def __str__(self) -> str:
        if not self.stderr:
            return shown(self.value)
        return f"{shown(float(f'{self.value:.6g}'))} ± {shown(float(f'{self.stderr:.2g}'))}"


def sd_of(values: Floats) -> float:
    # In units of the range, since squares of very large or small numbers do not fit.
    width = float(np.ptp(values))
    return width * float((values / width).std(ddof=1)) if width else 0.0


def shown(value: float) -> str:
    return f"{value + 0.0:,.10g}" if math.isfinite(value) else "never"
