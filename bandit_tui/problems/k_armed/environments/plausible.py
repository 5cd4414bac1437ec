"""Means for one run, drawn from those that data cannot rule out."""

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.compilable import Compilable
from bandit_tui.problems.evidence import Evidence
from bandit_tui.support.arrays import Floats, constant


class PlausibleMeans(Compilable):
    def __init__(self, evidence: Evidence, moved: Floats | None) -> None:
        """A mean that the user has moved is not drawn."""
        alphas, betas, chances = evidence.populations
        self.alphas, self.betas, self.cumulative = map(constant, (alphas, betas, np.cumsum(chances)))
        self.wins, self.losses = map(constant, evidence.record)
        self.drawn = constant(np.ones(len(self.wins)) if moved is None else np.isnan(moved), np.bool_)
        self.low, self.width = evidence.low, evidence.width

    def draw_means(self, key: int, means: Floats) -> None:
        population = draws.by_weight(self.cumulative, draws.word(key, len(means)))
        for arm in range(len(means)):
            if self.drawn[arm]:
                a, b = self.alphas[population] + self.wins[arm], self.betas[population] + self.losses[arm]
                means[arm] = self.low + self.width * draws.beta(draws.word(key, arm), a, b)
