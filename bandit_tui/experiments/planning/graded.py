"""Graded rewards, such as revenue, are tested by their variance.

A test for coins allows for the most noise that the range could hold. It would take hundreds of times as long.
"""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.environment import Environment
from bandit_tui.datafiles.shapes import RewardLog
from bandit_tui.problems.problem import World
from bandit_tui.runs.scenario import Scenario
from bandit_tui.theory.rates import dispersion

_SAMPLE = 5000


class NormalRewards(Environment):
    """Another environment's means. Sums of many rewards are normal, whatever the law of each."""

    def __init__(self, graded: Environment, sd: float) -> None:
        super().__init__(replace(graded.setting, low=-math.inf, high=math.inf, scale=sd), graded.means)
        self.graded, self.sd = graded, sd

    def draw_instance(self) -> None:
        self.graded.begin(self.key)
        for arm in range(len(self.means)):
            self.means[arm] = self.graded.means[arm]

    def reward(self, arm: int, m: int, t: int) -> float:
        return float(self.means[arm]) + self.sd * draws.normal(draws.word(self.arm_keys[arm], m))


def tested_by_variance(question: Scenario) -> Scenario:
    """Unchanged for coins, and where a prior or a user's code says what the rewards are."""
    setting = question.setting
    if setting.binary or not setting.bounded or setting.priors or setting.in_python:
        return question
    if not (sd := _usual_sd(question)):
        return question
    build = partial(_with_normal_rewards, question.problem.build, sd)
    return replace(question, problem=replace(question.problem, build=build))


def _with_normal_rewards(build: Callable[..., World], sd: float, *arguments: Any) -> World:
    world = build(*arguments)
    return world._replace(environment=NormalRewards(world.environment, sd))


def _usual_sd(scenario: Scenario) -> float:
    """Of a reward in the log, or else of the two best arms' rewards. 0 if coins would have no more."""
    if isinstance(log := scenario.data, RewardLog):
        low, high, groups = log.low, log.high, log.rewards
    else:
        low, high, world = scenario.setting.low, scenario.setting.high, scenario.environment()
        world.begin(0)
        leaders = np.argsort(world.means)[-2:].tolist()
        groups = tuple(np.array([world.reward(arm, m + 1, 1) for m in range(_SAMPLE)]) for arm in leaders)
    scaled = [(rewards - low) / (high - low) for rewards in groups]
    of_coins = np.average([one.mean() * (1 - one.mean()) for one in scaled], weights=[*map(len, scaled)])
    share = dispersion(scaled)
    return (high - low) * math.sqrt(share * of_coins) if share < 1 else 0.0
