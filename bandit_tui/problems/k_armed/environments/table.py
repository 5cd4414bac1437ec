"""Rewards fixed by round, from a table. An empty cell means asleep."""

import math

import numpy as np

from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Floats, constant

_BLOCK_CELLS = 1 << 16


def best_totals(cells: Floats) -> Floats:
    """The largest column total after each row. In blocks, which stay in the processor's cache."""
    best, totals = np.empty(len(cells)), np.zeros(cells.shape[1])
    rows = max(1, _BLOCK_CELLS // len(totals))
    for start in range(0, len(cells), rows):
        block = cells[start : start + rows].T.copy()
        block[:, 0] += totals
        totals = np.cumsum(block, axis=1, out=block)[:, -1]
        block.max(axis=0, out=best[start : start + rows])
    return best


def column_means(cells: Floats) -> Floats:
    """Over each column's non-empty cells; NaN for an arm that never wakes."""
    filled = ~np.isnan(cells)
    with np.errstate(invalid="ignore"):
        means: Floats = np.sum(cells, axis=0, where=filled) / np.count_nonzero(filled, axis=0)
    return means


class Tabulated(Environment):
    def __init__(self, setting: Setting, cells: Floats) -> None:
        adversarial = setting.kind == "adversarial"
        super().__init__(setting, np.full(setting.arms, math.nan) if adversarial else column_means(cells))
        self.cells: Floats = constant(cells)
        self.best_totals: Floats = constant(() if adversarial or self.sleeping else best_totals(cells))

    def open_round(self, t: int) -> None:
        if self.sleeping:
            awake, row = self.awake, self.cells[t - 1]
            for arm in range(len(awake)):
                awake[arm] = not math.isnan(row[arm])
            self.find_best()

    def reward(self, arm: int, m: int, t: int) -> float:
        return float(self.cells[t - 1, arm])
