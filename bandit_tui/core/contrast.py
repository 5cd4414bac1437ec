"""How a scenario's arms differ from its alternative's, and what a run has seen of that."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.compilable import Compilable
from bandit_tui.support.arrays import Floats, Ints, constant


class MovedArm(NamedTuple):
    arm: int
    """In the file's order."""
    here: float
    there: float
    """Its mean in the scenario, and in the alternative."""
    kl: float
    slope: float
    offset: float
    """A reward r is exp(slope·r + offset) times as likely here as there."""


class Contrast(Compilable):
    """With no moved arms it measures nothing."""

    switches = ("has_arms",)

    def __init__(self, moved: Sequence[MovedArm] = (), first_slot: int = 0) -> None:
        self.arms: Ints = constant([one.arm for one in moved], np.int64)
        self.kls: Floats = constant([one.kl for one in moved])
        self.slopes: Floats = constant([one.slope for one in moved])
        self.offsets: Floats = constant([one.offset for one in moved])
        self.first_slot, self.has_arms = first_slot, bool(moved)

    def measure(self, bandit: Bandit, places: Ints, out: Floats) -> None:
        """Σ N·kl, and whether the rewards so far are likelier in the other world. A tie is half an error."""
        if not self.has_arms:
            return
        kl_sum = log_ratio = 0.0
        for moved, arm in enumerate(self.arms):
            count, total = bandit.counts[places[arm]], bandit.sums[places[arm]]
            kl_sum += count * self.kls[moved]
            log_ratio += total * self.slopes[moved] + count * self.offsets[moved]
        out[self.first_slot] = kl_sum
        out[self.first_slot + 1] = 0.5 if log_ratio == 0 else 1.0 if log_ratio < 0 else 0.0
