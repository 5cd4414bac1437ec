"""Independent rewards from fixed laws: the m-th pull of an arm pays R(arm, m), whenever it comes."""

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.compilable import compiled_as
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.environments.laws import Laws
from bandit_tui.problems.k_armed.environments.plausible import PlausibleMeans
from bandit_tui.problems.k_armed.environments.sleep import Sleep
from bandit_tui.support.arrays import Floats, Ints, constant, first_flagged

_LEAST_BLOCK, _LONGEST_BLOCK, _DRAWN_AHEAD = 8, 1000, 2000


class _Blocks(dict[int, tuple[int, int, Floats]]):
    """For each arm a run's key, some m, and its rewards from the m-th on. A checkpoint need not hold them."""

    def __deepcopy__(self, memo: object) -> "_Blocks":
        return _Blocks()


class Stochastic(Environment):
    def __init__(
        self, setting: Setting, means: Floats, laws: Laws, sleep: Sleep, mean_laws: Laws | PlausibleMeans
    ) -> None:
        """Each run draws its own true means from `mean_laws`, if there are any."""
        super().__init__(setting, means)
        self.laws, self.sleep, self.mean_laws = laws, sleep, mean_laws
        self.next_rewards: Floats = np.zeros(setting.arms)
        self.by_mean: Ints = constant(
            () if setting.random_means else np.argsort(-self.means, kind="stable"), np.int64
        )
        """The arms from the best down, unless each run has its own order."""
        self.blocks = _Blocks()

    def draw_instance(self) -> None:
        self.mean_laws.draw_means(draws.subkey(self.key, draws.INSTANCE), self.means)
        for arm in range(len(self.next_rewards)):
            self.next_rewards[arm] = self.reward(arm, 1, 1)

    def open_round(self, t: int) -> None:
        if self.sleeping:
            self.sleep.wake(self.awake, self.key, t)
            rank = first_flagged(self.by_mean, self.awake)
            if rank < len(self.by_mean):
                self.best = int(self.by_mean[rank])
            else:
                self.find_best()

    def reward(self, arm: int, m: int, t: int) -> float:
        return self.laws.draw(arm, self.means[arm], draws.word(self.arm_keys[arm], m))

    def _compiled_pay(self, arm: int, m: int, t: int) -> float:
        # Drawn a pull ahead, so that the next choice need not wait for the draw.
        reward = float(self.next_rewards[arm])
        self.next_rewards[arm] = self.reward(arm, m + 1, t)
        return reward

    @compiled_as(_compiled_pay)
    def pay(self, arm: int, m: int, t: int) -> float:
        """The interpreter draws a block ahead."""
        key, first, block = self.blocks.get(arm) or (self.key, 0, ())
        place = int(m) - first
        if key != self.key or not 0 <= place < len(block) - 1:
            words = draws.words(self.arm_keys[arm], range(m, m + self._block_size(int(m))))
            place, block = 0, self.laws.draw_each(arm, float(self.means[arm]), words)
            self.blocks[arm] = self.key, int(m), block
        self.next_rewards[arm] = block[place + 1]
        return float(block[place])

    def _block_size(self, m: int) -> int:
        """Longer the more the arm is pulled. Where each draw costs, few are made that may go unused."""
        share = _DRAWN_AHEAD // len(self.means)
        if not self.laws.draws_at_once:
            return _LEAST_BLOCK + min(m, share)
        return _LEAST_BLOCK + min(m + share, _LONGEST_BLOCK, self.setting.horizon)

    def rewards_from(self, arm: int, m: int) -> Floats:
        """Its m-th reward and some that follow. Before compiled code goes on, `pay` the last one taken."""
        self.pay(arm, m, 0)
        _, first, block = self.blocks[arm]
        return block[m - first :]
