"""A window on the K × T table of everything that the arms would pay."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Self

import numpy as np

from bandit_tui.core.environment import Environment
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.cancel import check


class Payment(NamedTuple):
    reward: float | None
    """None where the arm is asleep."""
    used: bool
    latest: bool


@dataclass(frozen=True, eq=False)
class TableWindow:
    snapshot: Snapshot
    columns: range
    """Pull numbers or, where rewards are tied to time, rounds."""
    worlds: tuple[Environment, ...] = ()
    """For rewards tied to time: the environment with each column's round open."""
    pulled: Ints | None = None
    settled: Floats | None = None
    """The rewards of a user's world, whose code must not run as a frame is drawn. NaN is not yet known."""
    apart: Mapping[int, range] = field(default_factory=dict)
    """As many columns for each arm on show, once their latest pulls no longer share a page."""

    @property
    def by_round(self) -> bool:
        return self.pulled is not None

    def columns_of(self, arm: int) -> range:
        return self.apart.get(arm, self.columns)

    def _reward(self, arm: int, column: int) -> float:
        offset = column - self.columns_of(arm).start
        if self.settled is not None:
            return float(self.settled[arm, offset])
        if self.by_round and offset >= len(self.worlds):
            return math.nan
        world = self.worlds[offset] if self.by_round else self.snapshot.game.environment
        return float(world.reward(arm, column, column))

    def with_rewards_settled(self) -> Self:
        rows = []
        for arm in range(self.snapshot.bandit.arms):
            check()
            rows.append([self._reward(arm, column) for column in self.columns_of(arm)])
        return replace(self, settled=np.array(rows))

    def entry(self, arm: int, column: int) -> Payment:
        bandit, now = self.snapshot.bandit, self.snapshot.bandit.setting.seen_until(self.snapshot.round)
        if self.pulled is None:
            reward = self._reward(arm, column)
            seen = int(bandit.counts[arm])
            return Payment(
                reward, column <= seen, column == seen and arm in self.snapshot.seen and not bandit.late
            )
        offset = column - self.columns.start
        if offset < len(self.worlds) and not self.worlds[offset].awake[arm]:
            return Payment(None, False, False)
        pulled = column <= now and arm in self.pulled[offset]
        used = pulled or (column <= now and bandit.setting.full_information)
        return Payment(self._reward(arm, column), bool(used), bool(pulled and column == now))


def table_window(
    cursor: Cursor, snapshot: Snapshot, columns: range, apart: Mapping[int, range] | None = None
) -> TableWindow:
    setting = snapshot.bandit.setting
    if setting.rewards_by_pull:
        window = TableWindow(snapshot, columns, apart=apart or {})
    else:
        window = _by_round(cursor, snapshot, columns)
    return window.with_rewards_settled() if setting.in_python else window


def _opened(cursor: Cursor, snapshot: Snapshot, columns: range) -> list[Environment]:
    if snapshot.bandit.setting.reacts:  # Later rounds depend on pulls that are yet to be made.
        return [cursor.replay.at(t - 1).game.environment for t in columns if t <= snapshot.round + 1]
    before = cursor.replay.at(columns.start - 1)
    world, worlds = before.game.environment.clone(), []
    for t in range(before.t + 1, columns.stop):
        if t > before.t + 1 or before.done:  # A run that goes on has its next round open.
            world.open_round(t)
        worlds += [world.clone()] if t in columns else []
    return worlds


def _by_round(cursor: Cursor, snapshot: Snapshot, columns: range) -> TableWindow:
    worlds = _opened(cursor, snapshot, columns)
    played = cursor.stretches(columns.start - 1, min(columns[-1], snapshot.round))
    pulled = np.concatenate(
        [np.zeros((0, snapshot.game.most_plays), np.int64), *(stretch.arms for stretch in played)]
    )
    return TableWindow(snapshot, columns, tuple(worlds), pulled)
