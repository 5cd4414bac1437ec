"""Whether the data that is already there can name the best arm."""

from typing import NamedTuple

import numpy as np

from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.arrays import Floats
from bandit_tui.theory.separation import fixed_threshold, proved_threshold, separation


class SoFar(NamedTuple):
    rows: int
    leader: str
    can_tell: bool
    """Whether the test that stops the runs would stop on this data."""
    is_best: bool
    """Whether it would without ε too."""
    fixed_test_tells: bool
    """Whether the textbook's test names the leader, which holds only if the size was fixed beforehand."""


def so_far(scenario: Scenario) -> SoFar | None:
    evidence, setting = scenario.evidence, scenario.setting
    if not evidence or scenario.moved is not None:
        return None
    rates, leader, rows = evidence.rates.tolist(), int(evidence.rates.argmax()), round(evidence.rows.sum())

    def least_z(tosses: Floats, epsilon: float) -> float:
        others = (arm for arm in range(setting.arms) if arm != leader)
        own = float(tosses[leader]), rates[leader]
        return min(separation(*own, float(tosses[arm]), rates[arm], epsilon, False) for arm in others)

    # The proof for coins takes each row for one toss at most. Graded rewards count by their own variance.
    most = evidence.rows / evidence.design_effects if setting.bounded else np.inf
    tosses = np.minimum(most, evidence.tosses)
    proved = proved_threshold(max(1, rows), setting.arms, setting.delta, not setting.bounded)
    return SoFar(
        rows,
        scenario.names[leader],
        least_z(tosses, setting.epsilon / evidence.width) > proved,
        least_z(tosses, 0.0) > proved,
        evidence.arms_differ and least_z(evidence.tosses, 0.0) > fixed_threshold(setting.arms, setting.delta),
    )
