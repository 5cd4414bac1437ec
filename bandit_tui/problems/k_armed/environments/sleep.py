"""Who is awake in a round."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.compilable import Compilable, Vectorised
from bandit_tui.support.arrays import Bools, Floats, Ints, constant
from bandit_tui.support.limits import MAX_ARMS, MAX_ROUNDS


class Hours(NamedTuple):
    """An arm is awake in a round when all three rules agree."""

    chance: float = 1.0
    schedule: tuple[bool, ...] = (True,)
    first: int = 1
    last: int = MAX_ROUNDS


class Sleep(Compilable):
    switches = ("timetabled",)

    def __init__(self, hours: Sequence[Hours]) -> None:
        self.chances: Floats = constant([arm.chance for arm in hours])
        self.limits: Ints = constant(np.ceil(self.chances * draws.TICKETS), np.int64)
        """Each chance as a number of tickets, which is quicker to compare."""
        self.firsts: Ints = constant([arm.first for arm in hours], np.int64)
        self.lasts: Ints = constant([arm.last for arm in hours], np.int64)
        self.schedules: Bools = constant([awake for arm in hours for awake in arm.schedule], np.bool_)
        self.starts: Ints = constant([0, *accumulate(len(arm.schedule) for arm in hours)], np.int64)
        self.timetabled = any(arm != Hours(arm.chance) for arm in hours)

    def ever_sleeps(self, horizon: int) -> bool:
        always = self.chances.min() >= 1 and self.schedules.all()
        return not (always and self.firsts.max() <= 1 and self.lasts.min() >= horizon)

    def wake(self, awake: Bools, run: int, t: int) -> None:
        key, limits = draws.subkey(run, draws.SLEEP), self.limits
        for arm in range(len(awake)):
            awake[arm] = draws.ticket(draws.word(key, t * MAX_ARMS + arm)) < limits[arm]
        if self.timetabled:
            for arm in range(len(awake)):
                start, period = self.starts[arm], self.starts[arm + 1] - self.starts[arm]
                scheduled = self.schedules[start + (t - 1) % period]
                awake[arm] &= scheduled and self.firsts[arm] <= t <= self.lasts[arm]


class _ChanceSleep(Sleep, Vectorised):
    """Compiled to toss several arms' coins at a time. Kernels with no coin to toss are spared the wait."""


def sleep_of(hours: Sequence[Hours]) -> Sleep:
    return (_ChanceSleep if any(arm.chance < 1 for arm in hours) else Sleep)(hours)
