"""Means that jump, glide to a new value, or take a random walk."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.environments.laws import GAUSSIAN
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.support.arrays import Floats, Ints, constant
from bandit_tui.support.limits import MAX_ARMS


class Change(NamedTuple):
    """From round `at`, the arm's mean moves to `mean` in `over` equal steps."""

    at: int
    arm: int
    mean: float
    over: int = 1


class Drifting(Stochastic):
    def __init__(self, changes: Sequence[Change], walks: Floats, setting: Setting, *fixed: Any) -> None:
        """`walks` holds the standard deviation of each mean's step in a round. The rest is `Stochastic`'s."""
        super().__init__(setting, *fixed)
        # The closing change matches no round.
        ordered = [*sorted(changes), Change(0, 0, 0.0)]
        self.changes: Ints = constant([(one.at, one.arm, one.over) for one in ordered], np.int64)
        self.change_means: Floats = constant([one.mean for one in ordered])
        self.changes_begun = 0
        self.walks: Floats = constant(walks)
        self.targets: Floats = np.zeros(setting.arms)
        self.arrivals: Ints = np.zeros(setting.arms, np.int64)
        self.moving_until = setting.horizon if walks.any() else 0

    def open_round(self, t: int) -> None:
        while self.changes[self.changes_begun, 0] == t:
            arm, over = self.changes[self.changes_begun, 1], self.changes[self.changes_begun, 2]
            self.targets[arm], self.arrivals[arm] = self.change_means[self.changes_begun], t + over - 1
            self.moving_until = max(self.moving_until, t + over - 1)
            self.changes_begun += 1
        if t <= self.moving_until:
            self.move(t)
        if self.sleeping:
            self.sleep.wake(self.awake, self.key, t)
        if self.sleeping or t <= self.moving_until:
            self.find_best()

    def move(self, t: int) -> None:
        key = draws.subkey(self.key, draws.WORLD)
        for arm in range(len(self.means)):
            mean, steps_left = self.means[arm], self.arrivals[arm] - t
            if steps_left >= 0:
                mean = self.targets[arm] - (self.targets[arm] - mean) * steps_left / (steps_left + 1)
            elif self.walks[arm] > 0.0 and t > 1:
                mean += self.walks[arm] * draws.normal(draws.word(key, t * MAX_ARMS + arm))
                if self.laws.families[arm] != GAUSSIAN:
                    mean = min(max(mean, self.laws.ends[arm, 0]), self.laws.ends[arm, 1])
            self.means[arm] = mean

    pay = Environment.pay

    def reward(self, arm: int, m: int, t: int) -> float:
        return self.laws.draw(arm, self.means[arm], draws.word(self.arm_keys[arm], t))
