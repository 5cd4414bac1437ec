"""The visitors that one rule needs, as far as its runs can show."""

import math
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr

from bandit_tui.experiments.compare.result import Result
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import rounded
from bandit_tui.theory.rates import CONFIDENCE


class Visitors(NamedTuple):
    """A quantile of the stopping time, with its 95% interval. None is what the runs cannot show."""

    value: int | None
    low: int | None
    high: int | None

    @property
    def roughly(self) -> str:
        if self.value:
            return f"{rounded(self.value, 2):,.0f}"
        return f"more than {self.low - self.low % 10 ** max(0, len(str(self.low)) - 2):,}" if self.low else ""

    @property
    def margin(self) -> str:
        if not (self.value and self.low and self.high):
            return ""
        return f"±{max(self.high - self.value, self.value - self.low) / self.value:.0%}"


class Needs(NamedTuple):
    algorithm: str
    median: Visitors
    q95: Visitors
    wrong: int
    """The runs that stopped and named a wrong arm."""
    unfinished: int
    """Those that reached the cap."""


def quantile_of(stops: Floats, share: float, cap: int) -> Visitors:
    """A run that reached the cap stops at ∞. The interval lies between two runs, whatever their law."""
    runs, tail = len(stops), (1 - CONFIDENCE) / 2
    # The chance that the quantile lies below each run in turn is binomial.
    below = bdtr(np.arange(runs), runs, share)
    ranks = math.ceil(share * runs), np.sum(below <= tail), np.sum(below < 1 - tail) + 1
    value, low, high = np.concatenate([[0], np.sort(stops), [np.inf]])[[*ranks]].tolist()
    if low and high < math.inf:
        return Visitors(int(value), int(low), int(high))
    return Visitors(None, int(min(low, cap)) or None, None)


def needs_of(result: Result) -> Needs:
    finals = {metric.key: result.kept_finals[:, metric.slot] for metric in result.metrics}
    capped, cap = finals["capped"] > 0, result.first_run.scenario.horizon
    stops = np.where(capped, np.inf, finals["stopped_at"])
    quantiles = quantile_of(stops, 0.5, cap), quantile_of(stops, 0.95, cap)
    return Needs(result.algorithm, *quantiles, int(finals["error_rate"][~capped].sum()), int(capped.sum()))
