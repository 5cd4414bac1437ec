"""How hard the true means make it: the optimal shares, T*, and the floor on the stopping time."""

import math
from typing import NamedTuple

import numpy as np

from bandit_tui.algorithms.parts.contest import OptimalShares
from bandit_tui.core.environment import Environment
from bandit_tui.problems.k_armed.environments.laws import GAUSSIAN
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.support.arrays import Floats
from bandit_tui.theory.divergence import bernoulli_kl


class Difficulty(NamedTuple):
    shares: Floats
    """w*."""
    time: float
    """T*: the pulls that each nat of evidence takes, at best."""
    floor: float | None
    """T*·kl(δ, 1 − δ), where that is a theorem: for coins or Gaussians of one σ, δ < ½ and no ε."""


def difficulty_of(environment: Environment, means: Floats) -> Difficulty:
    setting, optimal = environment.setting, OptimalShares(environment.setting, 1e-10)
    optimal.solve(means, int(means.argmax()))
    time = 1 / optimal.rate if optimal.rate else math.inf
    laws = environment.laws if isinstance(environment, Stochastic) else None
    is_gaussian = (
        laws is not None and np.all(laws.families == GAUSSIAN) and np.all(laws.spreads == setting.scale)
    )
    holds = (
        (setting.binary or is_gaussian)
        and 0 < setting.delta < 0.5
        and not setting.epsilon
        and time < math.inf
    )
    return Difficulty(
        optimal.shares, time, time * bernoulli_kl(setting.delta, 1 - setting.delta) if holds else None
    )
