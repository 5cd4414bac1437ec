"""Linear rewards: an arm's mean in a round is its weights times that round's context."""

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.environments.laws import Law, Laws, laws_of
from bandit_tui.support.arrays import Floats, constant


class Contextual(Environment):
    def __init__(
        self, setting: Setting, means: Floats, laws: Laws, weights: Floats, feature_law: Law
    ) -> None:
        """`means` are the weights of the context's constant first entry."""
        super().__init__(setting, means)
        self.laws = laws
        self.weights: Floats = constant(np.column_stack([means, weights]))
        self.feature_law = laws_of([feature_law])

    def open_round(self, t: int) -> None:
        context, weights = self.context, self.weights
        key = draws.subkey(draws.subkey(self.key, draws.WORLD), t)
        for feature in range(1, len(context)):
            context[feature] = self.feature_law.draw(0, self.feature_law.centres[0], draws.word(key, feature))
        for arm in range(len(self.means)):
            mean = 0.0
            for feature in range(len(context)):
                mean += weights[arm, feature] * context[feature]
            self.means[arm] = mean
        self.find_best()

    def reward(self, arm: int, m: int, t: int) -> float:
        return self.laws.draw(arm, self.means[arm], draws.word(self.arm_keys[arm], t))
