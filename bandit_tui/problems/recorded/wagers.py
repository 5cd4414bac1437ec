"""A test of whether pulls come from a randomised rule, which holds at every round at once.

In each round the rule draws an arm of its own. If the record follows the rule, that arm and the record's are
alike in law, so which is the higher by any feature is a fair coin. We bet on each feature's coin, and by
Ville's inequality the mean wealth ever reaches 1/α with chance at most α.
"""

import math

import numpy as np

from bandit_tui.core.compilable import Compilable
from bandit_tui.support.arrays import Floats, Ints

FALSE_ALARMS = 0.001
MEAN, PULLS, REPEAT, CHANCE, TOP, FIRST_ARM = range(6)
"""From FIRST_ARM on, the feature is being that arm."""
_LEAST_ERROR = 1e-6  # It allows for single precision.
_LARGEST_STEP = 2.0


class Wagers(Compilable):
    def __init__(self, arms: int) -> None:
        self.tallies: Ints = np.zeros((FIRST_ARM + arms, 2), np.int64)
        """The rounds in which the record's arm was the lower, and the higher."""
        self.stakes: Floats = np.append(np.full(FIRST_ARM, 0.8 / FIRST_ARM), np.full(arms, 0.2 / arms))
        self.wealth: Floats = self.stakes.copy()
        self.total, self.false_alarms = 1.0, FALSE_ALARMS

    def settle(self, feature: int, lead: float) -> None:
        """The bet is Krichevsky and Trofimov's: on each side, about its share of the past."""
        if lead != 0:
            side, tally = int(lead > 0), self.tallies[feature]
            gain = self.wealth[feature] * ((2 * tally[side] + 1) / (tally[0] + tally[1] + 1) - 1)
            self.wealth[feature] += gain
            self.total += gain
            tally[side] += 1

    def is_alarmed(self) -> bool:
        return self.total * self.false_alarms >= 1

    def start_again(self) -> None:
        self.total = 1.0
        for feature in range(len(self.wealth)):
            self.wealth[feature] = self.stakes[feature]
            self.tallies[feature, 0] = self.tallies[feature, 1] = 0


class Magnification(Compilable):
    """How long a rule's chances can be known from a record.

    A rule that divides by a chance enlarges any error in it: by a factor of about 1 + x, in a pull that takes
    x off the arm's log-odds. In time two right programs, which differ only in rounding, have other chances.
    """

    def __init__(self, arms: int, error: float) -> None:
        """`error` is that of the rewards, as a share of their scale."""
        self.logs: Floats = np.zeros(arms)
        self.limit = -math.log(max(10 * error, _LEAST_ERROR))

    def exceeds_limit(self, arm: int, before: float, after: float) -> bool:
        """Count a pull, given the arm's chance on either side of it."""
        if 0 < after < before < 1:
            fall = math.log(before / (1 - before)) - math.log(after / (1 - after))
            # A wrong program soon pulls an arm of next to no chance, and that must not end its test.
            self.logs[arm] += min(math.log1p(fall), _LARGEST_STEP)
        return bool(self.logs[arm] > self.limit)
