"""Axes: limits that stay still, ticks and their labels."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.support.arrays import Floats

LIMIT_STEPS = (1, 1.5, 2, 3, 4, 5, 6, 8, 10)
_TICK_STEPS = (1, 2, 2.5, 5, 10)
LEAST, MOST = 1e-290, 1e290
"""The sizes that an axis can span, with room to round and divide."""


def round_up(value: float, steps: tuple[float, ...] = (1, 2, 5, 10)) -> float:
    """The least of the steps, times a power of ten, that reaches a positive `value`."""
    power = 10.0 ** math.floor(math.log10(value))
    return next(step * power for step in steps if step * power >= value * (1 - 1e-12))


def can_span(low: float, high: float) -> bool:
    return high - low > max(LEAST, 1e-12 * abs(high))


def _labels(ticks: Sequence[float]) -> list[str]:
    """Short, unless the ticks lie so close together that it takes all their figures to tell them apart."""
    size, span = max(map(abs, ticks), default=0), ticks[-1] - ticks[0] if ticks else 0
    if not 0 < 100 * span < size:
        return [_short_label(tick) for tick in ticks]
    figures = 4 + math.ceil(math.log10(size / span))
    return [f"{tick:,.{figures}g}" for tick in ticks]


def _short_label(value: float) -> str:
    size = abs(value)
    for unit, suffix, least in ((1e9, "G", 1e9), (1e6, "M", 1e6), (1e3, "k", 1e4)):
        if least <= size < 1e12:
            return f"{value / unit:.6g}{suffix}"
    if 1000 <= size < 1e4:
        return f"{value:,.8g}"
    return f"{value + 0.0:.6g}".replace("e-0", "e-").replace("e+", "e")


class Axis(NamedTuple):
    low: float
    high: float
    log: bool = False
    whole: bool = False
    """Whether it counts things, so that its ticks are whole numbers."""

    @classmethod
    def around(cls, low: float, high: float, log: bool = False, ticks: int = 4) -> "Axis":
        """Round limits that hold `low` and `high`."""
        if log:
            low, high = (min(max(end, LEAST), MOST) for end in (low, high))
            first = math.floor(math.log10(low))
            return cls(10.0**first, 10.0 ** max(first + 1, math.ceil(math.log10(high))), True)
        if not can_span(low, high):
            high = low + (abs(low) if abs(low) > LEAST else 1.0)
        step = round_up((high - low) / ticks)
        return cls(math.floor(low / step + 1e-9) * step, math.ceil(high / step - 1e-9) * step)

    @classmethod
    def with_zero(cls, low: float, high: float) -> "Axis":
        """Limits that hold 0 too, and move in steps, so that a growing chart is seldom redrawn whole."""
        top = round_up(high, LIMIT_STEPS) if high > LEAST else 0.0
        return cls(0, top) if low >= 0 and top else cls.around(min(low, 0.0), top, ticks=16)

    def share(self, value: float) -> float:
        """How far along the axis a value lies: 0 at `low`, 1 at `high`."""
        return float(self.shares(value)) if self.log else (value - self.low) / (self.high - self.low)

    @np.errstate(over="ignore")
    def shares(self, values: ArrayLike) -> Floats:
        numbers, low, high = np.asarray(values, dtype=np.float64), self.low, self.high
        if self.log:
            numbers, low, high = np.log(np.maximum(numbers, 1e-300)), math.log(low), math.log(high)
        return (numbers - low) / (high - low)

    def values_at(self, shares: ArrayLike) -> Floats:
        along, low, high = np.asarray(shares, dtype=np.float64), self.low, self.high
        return low * (high / low) ** along if self.log else low + along * (high - low)

    def cell(self, value: float, cells: int) -> int:
        """Which of `cells` equal cells holds it; −1 or `cells` for a value off either end."""
        share = self.share(value)
        return -1 if not share >= -1e-9 else cells if share > 1 + 1e-9 else min(cells - 1, int(share * cells))

    def labelled_ticks(self, most: int) -> list[tuple[float, str]]:
        ticks = self.ticks(most)
        return list(zip(ticks, _labels(ticks), strict=True))

    def ticks(self, most: int) -> list[float]:
        """At most about `most` round values."""
        gaps = max(1, most - 1)
        if self.log and self.high >= 10 * self.low:
            first, last = math.ceil(math.log10(self.low) - 1e-9), math.floor(math.log10(self.high) + 1e-9)
            if first == last:  # One label gives no scale.
                marks = (step * 10.0**power for power in (first - 1, first) for step in (1, 2, 5))
                inside = [mark for mark in marks if self.low <= mark <= self.high]
                return inside[:: math.ceil(len(inside) / (gaps + 1))]
            return [
                10.0**power for power in range(last, first - 1, -max(1, math.ceil((last - first) / gaps)))
            ][::-1]
        length = self.high - self.low
        step = max(round_up(length / gaps), 1.0 if self.whole else 0.0)
        # From 0, a step that ends on the limit is better, if only halves: 0, 1.5, 3 rather than 0, 2.
        for parts in range(gaps, 1, -1) if self.low == 0 else ():
            part = length / parts
            is_round = (parts == 2 and gaps < 4) or math.isclose(part, round_up(part, _TICK_STEPS))
            if is_round and (not self.whole or part.is_integer()):
                step = part
                break
        first, last = math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9)
        if last <= first and not (self.whole and step == 1):  # One label gives no scale.
            finer = self.ticks(gaps + 2)
            return finer if gaps > 1 and len(finer) <= 3 else [finer[0], finer[-1]]
        return [float(f"{index * step:.15g}") for index in range(first, last + 1)]
