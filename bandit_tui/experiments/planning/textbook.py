"""The size of the usual test, which is fixed beforehand and read once."""

import math
from statistics import NormalDist

import numpy as np

from bandit_tui.core.draws import run_key
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.arrays import Floats
from bandit_tui.support.limits import MAX_ROUNDS
from bandit_tui.theory.separation import fixed_threshold

POWERS = (0.8, 0.95)
_WORLDS = 401


def fixed_sizes(scenario: Scenario) -> tuple[int, ...]:
    """The visitors with which a z-test parts the top two arms, at each of `POWERS`, in the median world.

    Empty if no size would do, or the rewards' variance is not known.
    """
    setting = scenario.setting
    if setting.bounded and not (setting.binary or scenario.evidence):
        return ()
    second, best = _top_two(scenario)
    if_equal = np.sqrt(2 * _variance(scenario, (best + second) / 2))
    if_apart = np.sqrt(_variance(scenario, best) + _variance(scenario, second))
    z, gap = math.sqrt(2 * fixed_threshold(setting.arms, setting.delta)), best - second + setting.epsilon
    with np.errstate(all="ignore"):
        each = [
            np.median(((z * if_equal + NormalDist().inv_cdf(one) * if_apart) / gap) ** 2) for one in POWERS
        ]
    return tuple(setting.arms * math.ceil(n) for n in each) if 0 < each[0] < MAX_ROUNDS**2 else ()


def _top_two(scenario: Scenario) -> Floats:
    world, pairs = scenario.environment(), []
    for run in range(_WORLDS if scenario.setting.random_means else 1):
        world.begin(run_key(scenario.seed, run))
        pairs.append(np.sort(world.means)[-2:])
    return np.transpose(pairs)


def _variance(scenario: Scenario, means: Floats) -> Floats:
    setting, evidence = scenario.setting, scenario.evidence
    if not setting.bounded:
        return np.full(len(means), setting.scale**2)
    if not evidence:
        return (means - setting.low) * (setting.high - means)
    rates = evidence.scaled(means)
    return evidence.dispersion * evidence.width**2 * rates * (1 - rates)
