"""What a log or a list of counts shows of its arms' means. The statistics load when first needed."""

from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

import numpy as np

from bandit_tui.datafiles.shapes import ArmList, Data, RewardLog
from bandit_tui.support.arrays import Floats

if TYPE_CHECKING:
    from bandit_tui.theory.pooling import Populations

SIGNIFICANCE = 0.05
# Beyond this the logarithm of the Beta function has too few digits.
_MOST_TOSSES = 1e10
# How many times fewer its effective rows are than its rows, for an arm to count as starved.
_STARVED = 2


class Evidence:
    """Each arm is taken for a coin that pays one end of the range, tossed as often as its rows are worth."""

    def __init__(self, data: RewardLog | ArmList) -> None:
        self.data, self.low, self.width = data, float(data.low), float(data.high - data.low) or 1.0
        if isinstance(data, RewardLog):
            self.rows: Floats = np.array([len(rewards) for rewards in data.rewards], float)
            self.means = np.array(list(map(_mean, data.rewards, data.weights)))
        else:
            self.rows, self.means = np.array(data.trials), np.array(data.means)
        self.design_effects = data.design_effects if isinstance(data, RewardLog) else np.ones(len(self.rows))
        self.rates: Floats = np.clip(self.scaled(self.means), 0, 1)
        self.unit = "row" if isinstance(data, RewardLog) else "trial"
        self.unfair = data.history.unfair if isinstance(data, RewardLog) else data.unfair

    def scaled(self, rewards: Floats) -> Floats:
        return np.divide(rewards - self.low, self.width, dtype=np.float64)

    @cached_property
    def dispersion(self) -> float:
        from bandit_tui.theory.rates import dispersion

        return dispersion([*map(self.scaled, self.data.rewards)]) if isinstance(self.data, RewardLog) else 1.0

    @cached_property
    def tosses(self) -> Floats:
        from bandit_tui.theory.rates import coin_tosses

        if isinstance(self.data, ArmList):
            return np.minimum(self.data.tosses, _MOST_TOSSES)
        arms = zip(map(self.scaled, self.data.rewards), self.data.weights, strict=True)
        by_rows = [coin_tosses(*arm, self.dispersion) for arm in arms]
        return np.minimum(by_rows / self.design_effects, _MOST_TOSSES)

    @cached_property
    def reach(self) -> tuple[float, float]:
        from bandit_tui.theory.rates import reach_of

        return (
            reach_of(self.scaled(self.data.history.rewards)) if isinstance(self.data, RewardLog) else (0, 1)
        )

    @property
    def intervals(self) -> Floats:
        """The lower ends of the means' 95% intervals, and the upper ones."""
        from bandit_tui.theory.rates import effective_rows, mean_interval

        data = self.data
        rows = np.array([*map(effective_rows, data.weights)]) if isinstance(data, RewardLog) else self.rows
        return self.low + self.width * mean_interval(
            self.rates, rows / self.design_effects, self.tosses, self.reach
        )

    @cached_property
    def compared(self) -> tuple[Floats, Floats]:
        """The rates and tosses that the arms are compared by.

        An adaptive rule starves its losers, whose few late rows then outweigh all the rest and hide any gap.
        Comparing period by period is as fair, and keeps what every row shows.
        """
        from bandit_tui.theory.periods import rates_in_weighted_log
        from bandit_tui.theory.rates import coin_tosses, effective_rows

        data = self.data
        if isinstance(data, RewardLog) and np.any(
            _STARVED * np.array([*map(effective_rows, data.weights)]) < self.rows
        ):
            arms, rewards, propensities, _ = data.history
            if found := rates_in_weighted_log(arms, self.scaled(rewards), 1 / propensities):
                plain = [
                    coin_tosses(self.scaled(own), np.ones(len(own)), self.dispersion) for own in data.rewards
                ]
                return found[0], np.minimum(found[1] * plain / self.rows / self.design_effects, _MOST_TOSSES)
        return self.rates, self.tosses

    @property
    def record(self) -> tuple[Floats, Floats]:
        """The wins and the losses."""
        rates, tosses = self.compared
        return rates * tosses, (1 - rates) * tosses

    @cached_property
    def populations(self) -> "Populations":
        from bandit_tui.theory.pooling import populations

        return populations(*self.record)

    @cached_property
    def p_value(self) -> float:
        """Of the test that all arms have one mean."""
        from bandit_tui.theory.rates import chance_if_equal

        return chance_if_equal(*self.compared)

    @property
    def arms_differ(self) -> bool:
        return not self.unfair and self.p_value <= SIGNIFICANCE


def _mean(rewards: Floats, weights: Floats) -> float:
    return float(np.average(rewards, weights=weights if np.ptp(weights) else None))


@lru_cache(2)
def evidence_in(data: Data | None) -> Evidence | None:
    if isinstance(data, RewardLog) or (isinstance(data, ArmList) and data.trials):
        return Evidence(data)
    return None
