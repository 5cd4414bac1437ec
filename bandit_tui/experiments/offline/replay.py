"""A learner walks a log's rows, and is taught only those in which it would have chosen the same arm.

Rejection sampling makes every arm as likely to be matched.
"""

import math
from dataclasses import replace
from functools import partial
from typing import NamedTuple, cast

import numpy as np

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Shared
from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.job import guessed_seconds
from bandit_tui.core.policy import Policy
from bandit_tui.datafiles.history import apart_from_data
from bandit_tui.datafiles.shapes import LogHistory
from bandit_tui.experiments.staging import Stage
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.arrays import Floats, Ints, constant
from bandit_tui.support.cancel import check

_RERUN_ROUNDS = 1_000_000
_FEWEST_RERUNS, _MOST_RERUNS = 5, 20


class Walk(Shared):
    """The rows, and what the learner made of each."""

    def __init__(self, history: LogHistory, seed: int) -> None:
        generator = apart_from_data(seed)
        order = _unpredictable_order(history, generator)
        self.arms, self.rewards = constant(history.arms[order], np.int64), constant(history.rewards[order])
        self.propensities = constant(history.propensities[order])
        self.usable = constant(
            generator.random(len(order)) * self.propensities < self.propensities.min(), np.bool_
        )
        self.chances: Floats = np.zeros(len(order))
        """With which the learner would have chosen the row's arm."""
        self.forecasts: Floats = np.zeros(len(order))
        """What the arms' logged rates say that its choice was worth."""
        self.taught: Floats = np.zeros(len(order))
        """1 for the rows that it learnt from."""


def _unpredictable_order(history: LogHistory, generator: np.random.Generator) -> Ints:
    """Replay needs arms that were drawn. Where they took turns or came in runs, nearby rows are shuffled."""
    rows, expected = np.arange(len(history.arms)), history.propensities[1:].sum()
    repeats = np.count_nonzero(history.arms[1:] == history.arms[:-1])
    if abs(repeats - expected) <= 4 * math.sqrt(expected):
        return rows
    block = max(len(rows) // 20, 50 * (history.arms.max() + 1))
    return np.lexsort((generator.random(len(rows)), rows // block))


class ReplayGame(Game):
    def __init__(
        self, environment: Environment, policy: Policy, setup: Setup, walk: Walk, is_plain: bool
    ) -> None:
        """`is_plain` is whether the policy is a built-in one, with no wrapper."""
        super().__init__(environment, policy, setup)
        self.walk, self.row, self.judged = walk, 0, False
        # A user's scores need not be true chances. The arm that was drawn stands in for them, without bias.
        self.tells_chances = policy.drawn_as == "probabilities" and is_plain
        self.resampling = False
        """Whether rewards are drawn from the whole log instead, to see how the learner's luck varies."""
        self.expected = 0.0

    def decide(self, t: int) -> None:
        self.environment.open_round(t)
        self.choice = self.policy.choose(self.bandit)

    def chance(self, arm: int) -> float:
        if self.tells_chances:
            return self.policy.shown_score(self.bandit, arm)
        return 1.0 if arm == self.choice else 0.0

    def forecast(self) -> float:
        means = self.environment.means
        total = 0.0 if self.tells_chances else means[self.choice]
        for arm in range(len(means) if self.tells_chances else 0):
            total += self.chance(arm) * means[arm]
        return total

    def find_match(self, forecast: float) -> int:
        walk = self.walk
        while self.row < len(walk.arms):
            row, self.row = self.row, self.row + 1
            walk.chances[row], walk.forecasts[row] = self.chance(walk.arms[row]), forecast
            walk.taught[row] = walk.arms[row] == self.choice and walk.usable[row]
            if walk.taught[row]:
                return row
        return NOBODY

    def play(self, t: int, forced: int) -> bool:
        arm, bandit, forecast = self.choice, self.bandit, self.forecast()
        if self.resampling:
            self.reward = self.environment.pay(arm, bandit.counts[arm] + 1, t)
        else:
            row = self.find_match(forecast)
            self.done = row == NOBODY
            if self.done:
                return True
            self.reward = self.walk.rewards[row]
        self.expected += forecast
        bandit.pulled = arm
        bandit.pulls[arm] += 1
        bandit.record(arm, self.reward)
        self.policy.observe(bandit, arm, self.reward)
        return True


class Replayed(NamedTuple):
    walk: Walk
    reruns: Floats
    """What its choices were worth in a round, by the logged rates, in runs with other luck."""


def replayed(scenario: Scenario, history: LogHistory, algorithm: Algorithm) -> Replayed:
    expected = len(history.arms) * history.propensities.min()
    reruns = int(np.clip(_RERUN_ROUNDS / expected, _FEWEST_RERUNS, _MOST_RERUNS))
    seconds = guessed_seconds(expected * reruns + len(history.arms) / 5, len(scenario.names))
    walk, horizon, rows = Walk(history, scenario.seed), math.ceil(expected + 4 * math.sqrt(expected)), 0
    make_game = partial(ReplayGame, walk=walk, is_plain=algorithm.is_built_in and not algorithm.doubles)

    def played(index: int, until: int) -> ReplayGame:
        run = Run(stage.scenario, algorithm, index)
        simulation = stage.simulation(algorithm)
        game = cast(ReplayGame, simulation.game)
        game.resampling = index > 0
        simulation.begin(run.key)
        run.advance(simulation, until, "compiled" if simulation.repays_compiling(seconds) else "auto", check)
        return game

    while rows < len(history.arms):  # The horizon nearly always outlasts the log at the first try.
        plain = scenario.file.played_plainly(horizon=horizon, full_information=False)
        stage = Stage(replace(scenario, file=plain), make_game)
        rows, horizon = played(0, horizon).row, 2 * horizon
    rounds = max(1, int(walk.taught.sum()))
    worths = [played(index, rounds).expected / rounds for index in range(1, reruns + 1)]
    return Replayed(walk, np.array(worths))
