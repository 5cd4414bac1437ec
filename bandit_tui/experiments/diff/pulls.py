"""One run's pulls, from a record or from a policy, and an algorithm that is made to follow them."""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import NamedTuple, cast

from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.compilable import layout_of
from bandit_tui.core.job import (
    FIRST_COMPILING_SECONDS,
    Engine,
    guessed_seconds,
    is_cached,
    loaded_kernel,
    worth_compiling,
)
from bandit_tui.core.simulation import Simulation
from bandit_tui.datafiles.shapes import PullRecord
from bandit_tui.experiments.staging import Stage
from bandit_tui.problems.recorded.game import RecordGame, following
from bandit_tui.runs.recording import pulls_of
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.cancel import check
from bandit_tui.support.errors import InputError

_TRIAL_ROUNDS = 300
# Most wrong explanations fail within these, and so are never compiled.
_FIRST_ROUNDS = 3000
# Judging a round that departs takes about this many times as long as playing it.
_COST_OF_JUDGING = 5


class Clock(NamedTuple):
    """The round that a program takes round t for: rate·t + offset."""

    rate: int = 1
    offset: int = 0
    for_horizon: bool = False
    """Whether it also takes t for T."""


ON_TIME, PULLS_SO_FAR = Clock(), Clock(offset=-1)


def _follow(run: Run, simulation: Simulation, until: int, engine: Engine = "auto") -> None:
    """A record is seldom judged many times, so compiling has to pay at once."""
    seconds = _COST_OF_JUDGING * guessed_seconds(until - simulation.t, simulation.bandit.arms)
    if engine == "auto" and seconds < FIRST_COMPILING_SECONDS and not loaded_kernel(simulation):
        may_load = worth_compiling(seconds) and not simulation.done and simulation.qualifies(find_out=False)
        engine = "auto" if may_load and is_cached(layout_of(simulation.carrier())) else "interpreted"
    run.advance(simulation, until, engine, check)


@dataclass(frozen=True, eq=False)
class Pulls:
    scenario: Scenario
    index: int
    arms: Ints
    rewards: Floats
    among: int = 1
    """How many runs share the chance of a false alarm."""

    @classmethod
    def recorded(cls, scenario: Scenario, record: PullRecord) -> "Pulls":
        return cls(scenario, 0, record.arms[: scenario.horizon], record.rewards[: scenario.horizon])

    @classmethod
    def played(cls, run: Run, until: int | None = None, among: int = 1) -> "Pulls":
        return cls(run.scenario, run.index, *pulls_of(run, until), among)

    @cached_property
    def _stage(self) -> Stage:
        if isinstance(self.scenario.data, PullRecord):
            return Stage(self.scenario, self.scenario.problem.game)
        return Stage(self.scenario, partial(following, arms=self.arms))

    def _begun(self, run: Run, clock: Clock, stopping_margin: float) -> tuple[Simulation, RecordGame]:
        game = cast(RecordGame, (simulation := self._stage.simulation(run.algorithm)).game)
        game.clock_rate, game.clock_offset, game.takes_round_for_horizon = clock
        game.stopping_margin = stopping_margin
        game.wagers.false_alarms /= self.among
        simulation.begin(run.key)
        return simulation, game

    def followed(self, algorithm: Algorithm, until: int | None = None, engine: Engine = "auto") -> Simulation:
        """The algorithm after it has followed so many rounds, by default all."""
        run = Run(self.scenario, algorithm, self.index)
        simulation, _ = self._begun(run, ON_TIME, -1.0)
        _follow(run, simulation, len(self.arms) if until is None else until, engine)
        return simulation

    def tried(self, algorithm: Algorithm, clock: Clock = ON_TIME, margin: float = 0.0) -> RecordGame:
        """The game at the first departure by `margin` or more, or else at the end."""
        run = Run(self.scenario, algorithm, self.index)
        simulation, game = self._begun(run, clock, margin)
        _follow(run, simulation, min(_FIRST_ROUNDS, len(self.arms)))
        _follow(run, simulation, len(self.arms))
        if self.scenario.setting.seeks_best and algorithm.policy.stops_itself and not game.has_stopped:
            game.departures, game.widest_margin = game.departures + 1, math.inf  # It would have gone on.
        return game

    def can_test(self, algorithm: Algorithm) -> bool:
        """Not if it tosses a coin to learn from a reward, since no record shows how that fell."""
        setting = self.scenario.setting
        return algorithm.policy.drawn_as != "posteriors" or setting.binary or not setting.bounded

    def require_testable(self, algorithm: Algorithm) -> None:
        run = Run(self.scenario, algorithm, self.index)
        if run.scenario.setting != self.scenario.setting:
            raise InputError(f"{algorithm.spec} has other arms on this curve. Compare their regret instead.")
        if algorithm.name in BUILT_IN and not self.can_test(algorithm):
            raise InputError(
                f"{algorithm.name} tosses a coin for each reward between the two ends, and no record shows "
                "how those fell. Use rewards of two values or, with --sd, Gaussian ones."
            )
        if algorithm.name in BUILT_IN or algorithm.policy.draws_lots is not None:
            return
        if self._own_choices(run, 0) != self._own_choices(run, 1):
            raise InputError(
                f"{algorithm.name} chooses at random. Set draws_lots = True in its class, to have the pulls "
                "tested for plausibility. If it only breaks ties, use bandit.argmax, or give it shown_score "
                "and set draws_lots = False."
            )

    def _own_choices(self, run: Run, luck: int) -> list[int]:
        game = cast(RecordGame, (simulation := self._stage.simulation(run.algorithm)).game)
        simulation.begin(run.key + luck)
        game.environment.begin(run.key)
        choices = []
        for t in range(1, min(_TRIAL_ROUNDS, len(self.arms))):
            choices.append(game.own_choice)
            run.advance(simulation, t, "interpreted")
        return choices
