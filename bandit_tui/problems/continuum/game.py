"""The K-armed round on points of a curve, where every gap is measured from the peak."""

import math
from bisect import bisect

import numpy as np

from bandit_tui.core.environment import Environment
from bandit_tui.core.events import EventKind
from bandit_tui.core.game import Setup
from bandit_tui.core.policy import Policy
from bandit_tui.problems.k_armed.game import NEXT_SLOT, PSEUDO_REGRET, REALISED_REGRET, KArmedGame
from bandit_tui.problems.k_armed.late.game import LateGame
from bandit_tui.support.arrays import Floats

ARMS_IN_USE, DISCRETISATION_ERROR, LEARNING_REGRET, HAS_ARMS = range(NEXT_SLOT, NEXT_SLOT + 4)
_ACTIVATION = int(EventKind.ACTIVATION)
_COLOURS = 5
"""Every theme has so many."""


class CurveGame(KArmedGame):
    charge_gap = KArmedGame.charge

    def __init__(self, environment: Environment, policy: Policy, setup: Setup) -> None:
        # The benchmark is the peak's mean, which needs no rewards drawn for it.
        super().__init__(environment, policy, setup._replace(realised=False, on_screen=False))
        setting, self.realised = environment.setting, setup.realised
        self.top_mean = float(np.max(environment.means))
        self.arms_in_use = 0 if setting.continuum else setting.arms
        self.best_in_use = -math.inf if setting.continuum else self.top_mean
        self.activated = np.zeros(setting.arms * setting.continuum, np.int16)
        """The first `arms_in_use` are the points pulled so far, by their first pulls."""

    def charge(self, arm: int) -> None:
        self.charge_gap(arm)
        if self.bandit.continuum and self.bandit.pulls[arm] == 1:
            self.activated[self.arms_in_use] = arm
            self.arms_in_use += 1
            self.best_in_use = max(self.best_in_use, float(self.environment.means[arm]))
            self.announce(self.bandit.round, _ACTIVATION, arm)

    def colours(self) -> dict[int, int]:
        """A new point takes one that neither neighbour has, and keeps it."""
        colours: dict[int, int] = {}
        line: list[int] = []
        coming = [int(self.choice)] * self.bandit.continuum
        for number, arm in enumerate(dict.fromkeys(self.activated[: self.arms_in_use].tolist() + coming)):
            place = bisect(line, arm)
            taken = [colours[neighbour] for neighbour in line[max(0, place - 1) : place + 1]]
            in_turn = ((number + step) % _COLOURS for step in range(_COLOURS))
            colours[arm] = next(colour for colour in in_turn if colour not in taken)
            line.insert(place, arm)
        return colours

    def measure_own(self, out: Floats) -> None:
        rounds, shortfall = self.bandit.round - 1, self.environment.shortfall
        error = self.top_mean - self.best_in_use + shortfall if self.arms_in_use else 0.0
        out[PSEUDO_REGRET] = self.pseudo_regret
        out[REALISED_REGRET] = rounds * (self.top_mean + shortfall) - self.total_reward
        out[ARMS_IN_USE], out[DISCRETISATION_ERROR] = self.arms_in_use, error
        out[HAS_ARMS] = self.arms_in_use > 0
        rest = self.pseudo_regret - rounds * error
        out[LEARNING_REGRET] = rest if rest > 1e-14 * self.pseudo_regret else 0.0  # Else it is rounding.


class LateCurveGame(CurveGame, LateGame):
    pass
