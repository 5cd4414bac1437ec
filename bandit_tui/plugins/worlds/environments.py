"""A world as the game sees it: drawn ahead if its arms stay as they are, and else pull by pull."""

from collections.abc import Callable
from contextlib import nullcontext
from copy import deepcopy
from functools import lru_cache

import numpy as np

from bandit_tui.core.compilable import Shared, compiled_as
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.plugins.worlds.claims import FalseClaim, RewardSums
from bandit_tui.plugins.worlds.live import LiveWorld
from bandit_tui.support.arrays import Floats, Ints

UNREPEATABLE = (
    "it does not give the same numbers twice, so it cannot be rewound. Keep its state in attributes of self, "
    "and draw from random or np.random"
)
_FIRST_BLOCK, _LONGEST_BLOCK = 64, 1024
_CHANGED = (
    "reward() changed the world, which it did not do in a trial. "
    "Add changes = 1 to the class, to have it played pull by pull"
)


class _Coded(Environment):
    def __init__(self, setting: Setting, means: Floats, bring_to_life: Callable[[int], LiveWorld]) -> None:
        super().__init__(setting, means)
        self.bring_to_life = bring_to_life

    def new_world(self) -> LiveWorld:
        world = self.bring_to_life(self.key)
        with world.blamed("means"):
            if not (self.setting.random_means or np.array_equal(self.means, world.first_means)):
                raise FalseClaim(UNREPEATABLE)
        self.means[:] = world.first_means
        return world


class _RewardBlocks(Shared):
    """R(arm, m) for one run. A change of generators costs as much as a hundred rewards, hence the blocks."""

    def __init__(self, world: LiveWorld) -> None:
        self.world, self.state = world, world.state()
        # An arm is read where it is pulled, where hindsight is, and where the Table tab is.
        self.block = lru_cache(4 * len(world.first_means))(self._drawn)
        self.audits = [RewardSums()] * len(world.first_means)
        self.audited: set[tuple[int, int]] = set()
        self.stock: Floats = np.empty((len(world.first_means), 0))
        self.spans: Ints = np.zeros((len(world.first_means), 2), np.int64)
        """For compiled code: each arm's row of `stock` holds its rewards from the first up to the second."""

    def _drawn(self, arm: int, start: int, size: int) -> Floats:
        rewards = np.array(self.world.rewards(arm, start, size))
        with self.world.blamed("reward"):
            if self.world.state() != self.state:
                raise FalseClaim(_CHANGED)
        if (arm, start) not in self.audited:
            self.audits[arm] = self.world.audited(arm, rewards, self.audits[arm])
            self.audited.add((arm, start))
        return rewards

    def block_with(self, arm: int, earlier: int) -> tuple[int, Floats]:
        """The one that holds the reward after so many, and where it starts. Blocks double at first."""
        size = min(_LONGEST_BLOCK, 1 << (max(_FIRST_BLOCK, earlier).bit_length() - 1))
        start = earlier - earlier % size
        return start, self.block(arm, start, size)

    def stock_up(self, paid: Ints, rounds: int) -> None:
        """Enough for any arm to pay in all those rounds, which are at most a block."""
        if not self.stock.size:
            self.stock = np.empty((len(paid), 3 * _LONGEST_BLOCK))
        for arm in np.flatnonzero((paid < self.spans[:, 0]) | (paid + rounds > self.spans[:, 1])).tolist():
            first, row = self.block_with(arm, int(paid[arm]))
            while first + len(row) < paid[arm] + rounds:
                row = np.append(row, self.block_with(arm, first + len(row))[1])
            self.stock[arm, : len(row)], self.spans[arm] = row, (first, first + len(row))


class SteadyWorld(_Coded):
    def draw_instance(self) -> None:
        self.table = _RewardBlocks(self.new_world())
        self.paid: Ints = np.zeros(len(self.means), np.int64)

    def supervise(self, play: Callable[[int], None], t: int, until: int, is_compiled: bool) -> None:
        if is_compiled and until > t:
            # What is drawn for arms that are then left alone stays in proportion to the run.
            until = min(until, t + min(_LONGEST_BLOCK, max(_FIRST_BLOCK, t // len(self.paid))))
            self.table.stock_up(self.paid, until - t)
        play(until)

    def _compiled_pay(self, arm: int, m: int, t: int) -> float:
        self.paid[arm] = m
        return float(self.table.stock[arm, m - 1 - self.table.spans[arm, 0]])

    @compiled_as(_compiled_pay)
    def pay(self, arm: int, m: int, t: int) -> float:
        self.paid[arm] = m
        return self.reward(arm, m, t)

    def reward(self, arm: int, m: int, t: int) -> float:
        start, block = self.table.block_with(int(arm), int(m) - 1)
        return float(block[m - 1 - start])


class ChangingWorld(_Coded):
    def draw_instance(self) -> None:
        self.world = self.new_world()
        self.audits: Floats = np.zeros((len(self.means), len(RewardSums())))
        """A row for each arm, which checkpoints copy."""

    def supervise(self, play: Callable[[int], None], t: int, until: int, is_compiled: bool) -> None:
        with self.world.held() if until > t else nullcontext():
            play(until)

    def open_round(self, t: int) -> None:
        if t > 1:
            self.means[:] = self.world.means(t)
            self.find_best()

    def reward(self, arm: int, m: int, t: int) -> float:
        return deepcopy(self.world).rewards(arm, int(self.audits[arm, 0]), 1, t)[0]

    def pay(self, arm: int, m: int, t: int) -> float:
        audit, mean = RewardSums(*self.audits[arm].tolist()), float(self.means[arm])
        [reward] = self.world.rewards(arm, int(audit.rewards), 1, t)
        self.audits[arm] = audit = audit.plus(1, mean, reward - mean, (reward - mean) ** 2)
        if int(audit.rewards).bit_count() <= 2:
            with self.world.blamed("reward", arm, t):
                self.world.claims.require_agreement(audit)
        return reward
