"""The unit of work that a thread, a process or a cluster is handed: some runs of one algorithm."""

import math
import time
from collections.abc import Callable
from typing import NamedTuple

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.batch import Batch, Ledger, Recording
from bandit_tui.core.job import Slices, drive
from bandit_tui.core.simulation import Keeper, Simulation
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.cancel import Cancelled, PolledToken, check
from bandit_tui.support.errors import located

_MOST_ROUNDS_AT_FIRST = 5000


class Chunk(NamedTuple):
    algorithm: Algorithm
    runs: range
    recording: Recording
    rounds_ahead: int
    """In this chunk and all later ones. Whether compiling pays depends on them all."""
    seconds_ahead: float
    """About what those will take, at the pace so far or a guess."""
    round_seconds: float
    """That pace; 0 until it has been timed."""
    interpreted: bool
    """Whether the algorithm `needs_interpreter`."""


class Played(NamedTuple):
    ledger: Ledger
    seconds: float


def needs_interpreter(simulation: Simulation) -> bool:
    return not simulation.reusable or simulation.engine_for("auto") == "interpreted"


def play_chunk(scenario: Scenario, chunk: Chunk, stopped: Callable[[], bool]) -> Played:
    with PolledToken(stopped):
        return _play(scenario, chunk)


def _slices_for(chunk: Chunk) -> Slices:
    if not chunk.round_seconds:
        return Slices()
    # The pace may have been that of compiled code, or of a far quicker scenario.
    rounds = min(math.ceil(Slices.seconds / chunk.round_seconds), _MOST_ROUNDS_AT_FIRST)
    return Slices(compiled_rounds=rounds, interpreted_rounds=rounds, quickest_call=0.0)


def _play(scenario: Scenario, chunk: Chunk) -> Played:
    started, recording = time.perf_counter(), chunk.recording
    ledger = Ledger(len(chunk.runs), recording)
    if not chunk.interpreted:
        blank = Run(scenario, chunk.algorithm, chunk.runs.start).blank_simulation(realised=recording.realised)
        blank.game.judged &= recording.judged
        try:
            batch = Batch.of_runs(blank, scenario.seed, chunk.runs.start, ledger)
            # The interpreter starts small, or it could finish a chunk before it finds that compiling pays.
            slices = Slices(compiled_rounds=_slices_for(chunk).compiled_rounds)
            drive(batch, chunk.rounds_ahead, "auto", check, slices)
        except Exception as error:
            if isinstance(error, Cancelled) or type(blank) is Simulation:
                raise
    # What the batch left is played run by run. That also says why a run failed, which a batch cannot.
    ledger.sample = 0
    keeper, slices = Keeper(ledger), _slices_for(chunk)
    algorithm, left = chunk.algorithm, chunk.runs[ledger.row :]
    if len(left) > 1:
        algorithm = algorithm.for_many_runs(scenario.met_by(algorithm))
    for index in left:
        run = Run(scenario, algorithm, index)
        with located(f"run {index}"):
            simulation = run.simulation(realised=recording.realised)
            simulation.game.judged &= recording.judged
            simulation.recorder = keeper
            keeper.saw_round(simulation)
            # No one run may be long enough to compile for.
            is_long = simulation.repays_compiling(chunk.seconds_ahead, chunk.rounds_ahead)
            run.advance(simulation, recording.rounds[-1], "compiled" if is_long else "auto", check, slices)
    return Played(ledger, time.perf_counter() - started)
