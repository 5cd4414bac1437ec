"""The benchmark of realised regret."""

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.environment import Environment
from bandit_tui.problems.k_armed.environments.table import Tabulated
from bandit_tui.support.arrays import Floats, Ints


class Hindsight(Compilable):
    """What a benchmark has earned so far. This one is for runs that do not ask, and costs nothing."""

    def __init__(self, arms: int) -> None:
        self.totals: Floats = np.zeros(arms)
        self.entries_read: Ints = np.zeros(arms, np.int64)
        self.best_arm = 0
        self.earned = 0.0

    def tally(self, environment: Environment, t: int) -> None:
        """Count the open round t."""


class BestPlayer(Hindsight):
    """Always pulls the awake arm of highest true mean, and reads each arm's entries in order."""

    def tally(self, environment: Environment, t: int) -> None:
        arm = environment.best
        if arm != NOBODY:
            self.entries_read[arm] += 1
            self.earned += environment.reward(arm, self.entries_read[arm], t)


class BestFixedArm(Hindsight):
    def tally(self, environment: Environment, t: int) -> None:
        totals, best = self.totals, 0
        for arm in range(len(totals)):
            totals[arm] += environment.reward(arm, t, t)
            if totals[arm] > totals[best]:
                best = arm
        self.best_arm, self.earned = best, totals[best]


class BestColumn(Hindsight):
    """Looks up what `BestFixedArm` would add up."""

    def tally(self, environment: Tabulated, t: int) -> None:  # type: ignore[override]
        self.earned = environment.best_totals[t - 1]


def benchmark_for(environment: Environment) -> Hindsight:
    setting = environment.setting
    if setting.reacts:
        return Hindsight(0)
    if setting.sleeping or setting.kind in ("drifting", "contextual"):
        return BestPlayer(setting.arms)
    has_totals = isinstance(environment, Tabulated) and setting.has_means
    return BestColumn(0) if has_totals else BestFixedArm(setting.arms)
