"""Cuts plans into chunks, keeps the workers busy, and hands back the runs in order.

Chunks are sized by the clock, so whoever takes the blocks must not let a result depend on where they are cut.
"""

import threading
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, wait
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.batch import Ledger, Recording
from bandit_tui.core.simulation import Simulation
from bandit_tui.experiments.batch.chunk import Chunk, Played, needs_interpreter
from bandit_tui.experiments.batch.cluster import Cluster
from bandit_tui.experiments.batch.workers import ThisMachine, Workers
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.cancel import PolledToken
from bandit_tui.support.errors import InputError

_CHUNK_SECONDS = 0.1
_CHUNK_NUMBERS = 1 << 20
_CANCEL_POLL_SECONDS = 0.05
# About what starting processes costs, and what a round of plain Python does.
_WORTH_PROCESSES_SECONDS = 1.5
_INTERPRETED_ROUND_SECONDS = 1e-5


@dataclass(frozen=True, eq=False)
class Workload:
    """The same runs of each algorithm."""

    scenario: Scenario
    algorithms: tuple[Algorithm, ...]
    runs: range
    recording: Recording

    @property
    def inputs(self) -> list[Path]:
        """The files that no output may replace."""
        return [path for algorithm in self.algorithms for path in Run(self.scenario, algorithm).inputs]

    @property
    def run_cost(self) -> int:
        """In rounds, as a batch counts them."""
        return self.recording.rounds[-1] + 1


class Delivery(NamedTuple):
    """Consecutive runs of the plan with this index, with a ledger for each algorithm."""

    plan: int
    runs: range
    ledgers: tuple[Ledger, ...]


class _Pending(NamedTuple):
    plan: int
    runs: range
    futures: list[Future[Played]]


class _Dispatcher:
    def __init__(self, plans: Sequence[Workload], workers: Workers, cancel: threading.Event) -> None:
        self.plans, self.workers, self.cancel = plans, workers, cancel
        self.round_seconds = 0.0
        """Of the slowest algorithm in the latest block; 0 before the first."""
        self.own_seconds: dict[int, float] = {}
        """The same for each algorithm, by its place."""
        self.rounds_ahead = sum(plan.run_cost * len(plan.runs) for plan in plans)
        self.worth_processes = False

    def submissions(self) -> Iterator[_Pending]:
        for number, plan in enumerate(self.plans):
            with PolledToken(self.cancel.is_set):  # A user's policy is tried out here.
                blanks = [Run(plan.scenario, algorithm).blank_simulation() for algorithm in plan.algorithms]
            left = plan.runs
            # A cap says nothing of the work, so there only the runs so far can tell.
            least_seconds = 0.0 if plan.scenario.setting.open_ended else _INTERPRETED_ROUND_SECONDS
            while left:
                size = self._size(plan)
                runs, left = left[:size], left[size:]
                seconds_ahead = self.rounds_ahead * max(self.round_seconds, least_seconds)
                divisible = self.rounds_ahead * len(blanks) > plan.run_cost * len(runs)
                self.worth_processes |= divisible and seconds_ahead > _WORTH_PROCESSES_SECONDS
                chunks = (self._chunk(plan, runs, *one, least_seconds) for one in enumerate(blanks))
                futures = [
                    self.workers.submit(plan.scenario, one, lengthy=self.worth_processes) for one in chunks
                ]
                self.rounds_ahead -= plan.run_cost * len(runs)
                yield _Pending(number, runs, futures)

    def _chunk(self, plan: Workload, runs: range, place: int, blank: Simulation, guess: float) -> Chunk:
        """A user's policy is interpreted until the work ahead repays finding out whether it compiles."""
        pace = self.own_seconds.get(place, 0.0)
        seconds = self.rounds_ahead * (pace or guess)
        if needs_interpreter(blank):
            with PolledToken(self.cancel.is_set):
                blank.qualifies(find_out=blank.repays_compiling(seconds))
        ahead = self.rounds_ahead, seconds, pace
        return Chunk(plan.algorithms[place], runs, plan.recording, *ahead, needs_interpreter(blank))

    def _size(self, plan: Workload) -> int:
        if not self.round_seconds:
            return 1
        # Setting a chunk up holds the GIL, so many workers need longer chunks.
        rounds = _CHUNK_SECONDS * max(1, self.workers.count / 8) / self.round_seconds
        if self.workers.count > 1:  # Shorter near the end, so that they finish together.
            rounds = min(rounds, max(rounds / 8, self.rounds_ahead / (2 * self.workers.count)))
        return max(1, min(int(rounds / plan.run_cost), _CHUNK_NUMBERS // plan.recording.numbers))

    def collected(self, pending: _Pending) -> Delivery:
        played = [future.result() for future in pending.futures]
        rounds = self.plans[pending.plan].run_cost * len(pending.runs)
        self.own_seconds = {place: one.seconds / rounds for place, one in enumerate(played)}
        self.round_seconds = max(self.own_seconds.values())
        return Delivery(pending.plan, pending.runs, tuple(one.ledger for one in played))


def play(
    plans: Sequence[Workload],
    jobs: int | None = None,
    cluster: str | None = None,
    cancel: threading.Event | None = None,
) -> Generator[Delivery, None, None]:
    """Every run of every plan, in order. Setting `cancel` ends it early, and so does closing it."""
    if cluster is not None and jobs is not None:
        raise InputError("a cluster brings its own workers. Give jobs or cluster, not both.")
    cancel = cancel or threading.Event()
    with ThisMachine(jobs, cancel) if cluster is None else Cluster(cluster) as workers:
        dispatcher = _Dispatcher(plans, workers, cancel)
        submissions = dispatcher.submissions()
        # A lone worker plays nothing past a run that fails.
        queue = deque(islice(submissions, 2 * workers.count - 1))
        while queue:
            while wait(queue[0].futures, _CANCEL_POLL_SECONDS).not_done:
                if cancel.is_set():
                    return
            block = dispatcher.collected(queue.popleft())
            if not cancel.is_set():
                queue.extend(islice(submissions, 1))
            yield block
