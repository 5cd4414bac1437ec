"""Each arm pays draws, with replacement, from its own logged rewards."""

from itertools import accumulate

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.datafiles.shapes import RewardLog
from bandit_tui.problems.k_armed.environments.plausible import PlausibleMeans
from bandit_tui.support.arrays import Floats, Ints, constant


class Logged(Environment):
    def __init__(self, setting: Setting, log: RewardLog, means: Floats) -> None:
        super().__init__(setting, means)
        self.rewards: Floats = constant(np.concatenate(log.rewards))
        self.starts: Ints = constant([0, *accumulate(map(len, log.rewards))], np.int64)
        is_weighted = any(map(np.ptp, log.weights))
        self.cumulative: Floats = constant(
            np.concatenate([*map(np.cumsum, log.weights)]) if is_weighted else ()
        )
        """Of each arm's weights, unless they are equal."""

    def resampled(self, arm: int, bits: int) -> float:
        start, stop = self.starts[arm], self.starts[arm + 1]
        if len(self.cumulative):
            return float(self.rewards[start + draws.by_weight(self.cumulative[start:stop], bits)])
        return float(self.rewards[start + int(draws.unit(bits) * (stop - start))])

    def reward(self, arm: int, m: int, t: int) -> float:
        return self.resampled(arm, draws.word(self.arm_keys[arm], m))


class PlausiblyLogged(Logged):
    """Just enough of an arm's rewards are moved to one end of the range to give it the mean that is drawn."""

    def __init__(self, setting: Setting, log: RewardLog, means: Floats, plausible: PlausibleMeans) -> None:
        super().__init__(setting, log, means)
        self.logged_means, self.plausible = constant(means), plausible
        self.ends: Floats = constant([log.low, log.high])

    def draw_instance(self) -> None:
        self.plausible.draw_means(draws.subkey(self.key, draws.INSTANCE), self.means)

    def reward(self, arm: int, m: int, t: int) -> float:
        bits, logged = draws.word(self.arm_keys[arm], m), self.logged_means[arm]
        end = self.ends[int(self.means[arm] > logged)]
        if draws.unit(draws.word(bits, 1)) * abs(end - logged) < abs(self.means[arm] - logged):
            return float(end)
        return self.resampled(arm, bits)
