"""K-armed rewards with a cost for each pull, a further arm that skips the round, and the best mixture."""

from typing import NamedTuple

import numpy as np

from bandit_tui.algorithms.knapsacks.programme import Programme
from bandit_tui.core import draws
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Floats, Ints, constant
from bandit_tui.support.numbers import rounded


class BestMixture(NamedTuple):
    """The solution of the programme with the true means and costs."""

    chances: Floats
    value: float
    """In each round."""
    prices: Floats
    """What one more round would earn, and then one more unit of each resource."""
    gaps: Floats
    """What each arm's pull takes, at those prices, less its mean. It is 0 for the arms in the mixture."""


def best_mixture(setting: Setting, means: Floats, costs: Floats) -> BestMixture:
    programme, top = Programme(*costs.shape), float(means.max()) or 1.0
    programme.rewards[: setting.arms], programme.uses[: setting.arms, 1:] = means / top, costs
    programme.limits[1:] = np.divide(setting.budgets, setting.horizon)
    programme.solve()
    chances = constant([programme.chance(arm) for arm in range(setting.arms)])
    prices = np.where(programme.prices > 1e-12, programme.prices * top, 0.0)
    gaps = programme.uses[: setting.arms] @ prices - means
    gaps[(chances > 0) | (gaps < 1e-11 * top)] = 0.0
    return BestMixture(chances, rounded(float(chances @ means), 14), constant(prices), constant(gaps))


class Costly(Environment):
    def __init__(self, setting: Setting, paying: Environment, costs: Floats) -> None:
        """`paying` has the arms that pay, and `costs` a row for each of them."""
        super().__init__(setting, [*paying.means, 0.0])
        self.paying, self.skip, self.sells = paying, setting.arms - 1, bool(setting.prices)
        self.costs: Floats = constant([*costs, np.zeros(len(setting.budgets))])
        self.mixture = best_mixture(setting, self.means, self.costs)
        self.cost_keys: Ints = np.zeros(self.skip, np.int64)

    def draw_instance(self) -> None:
        self.paying.begin(self.key)
        for arm in range(self.skip):
            self.cost_keys[arm] = draws.subkey(draws.subkey(self.key, draws.WORLD), arm)

    def open_round(self, t: int) -> None:
        self.paying.open_round(t)

    def reward(self, arm: int, m: int, t: int) -> float:
        return 0.0 if arm == self.skip else self.paying.reward(arm, m, t)

    def pay(self, arm: int, m: int, t: int) -> float:
        return 0.0 if arm == self.skip else self.paying.pay(arm, m, t)

    def uses(self, arm: int, m: int, resource: int, reward: float) -> bool:
        """Whether the arm's m-th pull, which paid `reward`, takes a unit of the resource."""
        if self.sells or arm == self.skip:
            return reward > 0.0
        bits = draws.word(self.cost_keys[arm], m * self.costs.shape[1] + resource)
        return bool(draws.unit(bits) < self.costs[arm, resource])
