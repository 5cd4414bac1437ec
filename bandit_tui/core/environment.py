"""What the loop needs from a source of rewards."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.core import draws
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Bools, Floats, Ints, constant, only_if


class Environment(Compilable):
    switches = ("sleeping",)

    def __init__(self, setting: Setting, means: ArrayLike) -> None:
        self.setting = setting
        self.sleeping = setting.sleeping
        self.means: Floats = np.array(means, dtype=np.float64)
        """The true means in the open round; NaN where there are none."""
        self.awake: Bools = np.ones(setting.arms, np.bool_)
        self.context: Floats = np.ones(len(setting.features))
        self.advice: Floats = np.zeros((len(setting.experts), setting.arms))
        """The chance that each expert gives each arm in the open round."""
        self.best = 0
        """The awake arm of highest true mean in the open round."""
        self.average = 0.0
        """Of the true means before round 1."""
        self.shortfall = 0.0
        """By how much even the best arm trails what regret is measured against."""
        self.key = 0
        self.arm_keys: Ints = np.zeros(setting.arms, np.int64)
        self.places: Ints = constant(np.arange(setting.arms), np.int64)
        """Where this run has each of the arms that the scenario lists."""

    def begin(self, key: int) -> None:
        """Start the run that `key` names."""
        self.key = key
        rewards = draws.subkey(key, draws.REWARDS)
        for arm in range(len(self.arm_keys)):
            self.arm_keys[arm] = draws.subkey(rewards, arm)
        self.draw_instance()
        self.find_best()
        self.average = 0.0
        for mean in self.means:
            self.average += mean / len(self.means)

    def draw_instance(self) -> None:
        """Draw whatever is random about this run's arms."""

    def seat(self, places: Ints) -> None:
        """Where the arms are shuffled, their places in this run, by which `advice` is to go."""

    def open_round(self, t: int) -> None:
        """Set `awake`, `context`, `means` and `best` for round t. Rounds open in order, from 1."""

    def reward(self, arm: int, m: int, t: int) -> float:
        """What `arm` pays as its m-th reward, in the open round t. Changes nothing."""
        raise NotImplementedError

    def pay(self, arm: int, m: int, t: int) -> float:
        """`reward`, as the run collects it: once for each m, in order."""
        return self.reward(arm, m, t)

    def supervise(self, play: Callable[[int], None], t: int, until: int, is_compiled: bool) -> None:
        """Let a built-in policy `play` on from round t. A user's world may stop it before `until`."""
        play(until)

    def find_best(self) -> None:
        means, awake = self.means, self.awake
        best, top, anyone = 0, -np.inf, False
        for arm in range(len(means)):
            mean = only_if(awake[arm], means[arm])
            # With no branch to mispredict, and so that an awake arm is found even among NaNs.
            best = max(best, arm * int(not mean <= top))
            top, anyone = max(top, mean), anyone | awake[arm]
        self.best = best if anyone else NOBODY
