"""What a policy sees of a run with budgets."""

import numpy as np

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.needs import Need
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Bools, Floats, Ints, constant

BUDGETS = Need("budgets or a supply", "this scenario sets neither", lambda setting: setting.budgets)


class BudgetedBandit(Bandit):
    def __init__(self, setting: Setting, awake: Bools, context: Floats, first_ties: bool) -> None:
        super().__init__(setting, awake, context, first_ties)
        self.skip = setting.arms - 1
        """The arm that pays nothing and uses nothing."""
        self.budgets: Ints = constant(setting.budgets, np.int64)
        self.left: Ints = self.budgets.copy()
        self.used: Ints = np.zeros(len(self.budgets), np.int64)
        """By the latest pull: 0 or 1 of each resource."""
        self.spent: Ints = np.zeros((self.arms, len(self.budgets)), np.int64)
        """By each arm so far."""
