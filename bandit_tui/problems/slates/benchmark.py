"""The best slate, and what it would have earned."""

import math

import numpy as np

from bandit_tui.core.compilable import Compilable
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.hindsight import BestFixedArm, Hindsight
from bandit_tui.support.arrays import Bools, Floats, Ints


class BestSlate(Compilable):
    """The awake arms of highest value, from the top. There are `size` of them."""

    def __init__(self, setting: Setting) -> None:
        self.cascade = setting.cascade
        self.arms: Ints = np.zeros(setting.plays, np.int64)
        self.size = 0
        self.cut = 0.0
        """The last one's value."""
        self.above_cut = 0
        self.excess, self.no_click = 0.0, 1.0
        """Σ(value − cut), and Π(1 − value)."""

    def find(self, values: Floats, awake: Bools) -> None:
        arms, size = self.arms, 0
        for arm in range(len(values)):
            if awake[arm] and (size < len(arms) or values[arm] > values[arms[size - 1]]):
                size = min(size + 1, len(arms))
                place = size - 1
                while place > 0 and values[arm] > values[arms[place - 1]]:
                    arms[place] = arms[place - 1]
                    place -= 1
                arms[place] = arm
        self.size, self.cut = size, float(values[arms[size - 1]]) if size else math.nan
        self.above_cut, self.excess, self.no_click = 0, 0.0, 1.0
        for place in range(size):
            value = float(values[arms[place]])
            self.above_cut += int(value > self.cut)
            self.excess += value - self.cut
            self.no_click *= 1.0 - value if self.cascade else 1.0

    def gap(self, slate: Ints, values: Floats) -> float:
        """How much more it is worth than `slate`. For one as good that is 0, whatever the rounding."""
        above_cut, below_cut, excess, no_click = 0, 0, 0.0, 1.0
        for place in range(self.size):
            value = float(values[slate[place]])
            above_cut += int(value > self.cut)
            below_cut += int(value < self.cut)
            excess += value - self.cut
            no_click *= 1.0 - value if self.cascade else 1.0
        gap = no_click - self.no_click if self.cascade else self.excess - excess
        return max(0.0, gap) * int(below_cut + self.above_cut - above_cut > 0)


class BestFixedSlate(BestFixedArm):
    """The arms with the highest totals so far."""

    add_up = BestFixedArm.tally

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting.arms)
        self.best = BestSlate(setting)

    def tally(self, environment: Environment, t: int) -> None:
        self.add_up(environment, t)
        self.best.find(self.totals, environment.awake)
        self.earned = 0.0
        for arm in self.best.arms:
            self.earned += self.totals[arm]


class BestSlatePlayer(Hindsight):
    """Always plays the awake arms of highest true mean, and reads each arm's entries in order."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting.arms)
        self.best = BestSlate(setting)

    def tally(self, environment: Environment, t: int) -> None:
        self.best.find(environment.means, environment.awake)
        for place in range(self.best.size):
            arm = self.best.arms[place]
            self.entries_read[arm] += 1
            reward = environment.reward(arm, self.entries_read[arm], t)
            self.earned += reward
            if self.best.cascade and reward > 0.0:
                break


def slate_benchmark(setting: Setting) -> Hindsight:
    """As for one arm a round, except that a cascade's best fixed slate is too hard to find."""
    is_fixed = setting.fixed_means and not (setting.sleeping or setting.cascade)
    return (BestFixedSlate if is_fixed else BestSlatePlayer)(setting)
