"""Many runs of several algorithms on one scenario, all meeting the same luck."""

import math
import threading
from collections import deque
from collections.abc import Generator, Mapping, Sequence
from concurrent.futures import CancelledError
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any, NamedTuple, TypedDict, TypeVar, cast

import numpy as np

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.display.table import Columns, columns_of
from bandit_tui.core.snapshot import finite
from bandit_tui.experiments.arguments import Algorithms, algorithms_in, count_within
from bandit_tui.experiments.batch.schedule import Delivery, Workload, play
from bandit_tui.experiments.compare.displayed import DisplayedRuns
from bandit_tui.experiments.compare.gains import Gain, gains_of, verdict_on, verdict_report
from bandit_tui.experiments.compare.result import Result, recording_of
from bandit_tui.experiments.compare.running_sums import RunningSums
from bandit_tui.experiments.compare.runs_file import Labels, runs_file
from bandit_tui.experiments.compare.two_worlds import two_worlds_report
from bandit_tui.experiments.plots.histogram import histogram_edges
from bandit_tui.problems.problem import Floor
from bandit_tui.runs.loading import ScenarioLike, load_scenario
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.runs.twins import WORLDS
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.errors import InputError, unknown
from bandit_tui.support.limits import MAX_RUNS
from bandit_tui.support.numbers import amount

DEFAULT_RUNS = 100
EVEN_SAMPLES = 250
_TURNS = 10

Growing = TypeVar("Growing")


class Execution(TypedDict, total=False):
    """The keywords that `compare` and `sweep` share."""

    runs: int
    realised: bool
    jobs: int | None
    cluster: str | None
    csv: Path | str | None
    cancel: threading.Event | None


def opened_with(scenario: ScenarioLike, keys: Mapping[str, Any]) -> tuple[Scenario, Execution]:
    """The keywords that are not about the runs are for `load_scenario`."""
    execution = {key: value for key, value in keys.items() if key in Execution.__optional_keys__}
    rest = {key: value for key, value in keys.items() if key not in execution}
    return load_scenario(scenario, **rest), cast(Execution, execution)


class Difference(NamedTuple):
    """The first algorithm's headline minus the second's, run by run."""

    first: str
    second: str
    mean: float
    stderr: float | None
    first_lower: float
    second_lower: float
    """The shares of runs in which that algorithm had strictly less."""
    q05: float
    q95: float


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(DisplayedRuns):
    plan: Workload
    results: tuple[Result, ...]
    pairs: dict[tuple[int, int], RunningSums]
    alternative: "Comparison | None" = None
    """The same runs in the scenario's alternative. While they are played it may be some runs ahead."""

    @classmethod
    def planned(
        cls,
        scenario: Scenario,
        algorithms: Sequence[Algorithm],
        rounds: tuple[int, ...],
        execution: Execution,
    ) -> "Comparison":
        """Before its first run. Whatever cannot be played is refused here."""
        runs = count_within("runs", execution.get("runs", DEFAULT_RUNS), 1, MAX_RUNS)
        if scenario.setting.is_record:
            raise InputError("A record is one run, so there are no others to compare. Race algorithms on it.")
        scenario = scenario.for_many_runs()
        recording = recording_of(scenario.metrics, rounds, execution.get("realised", False))
        results = tuple(Result.empty(Run(scenario, algorithm, 0), recording) for algorithm in algorithms)
        pairs = dict.fromkeys(combinations(range(len(results)), 2), RunningSums.empty(3))
        return cls(Workload(scenario, tuple(algorithms), range(runs), recording), results, pairs)

    @classmethod
    def of(cls, result: Result) -> "Comparison":
        run = result.first_run
        return cls(
            Workload(run.scenario, (run.algorithm,), range(result.runs), result.recording), (result,), {}
        )

    def with_block(self, block: Delivery) -> "Comparison":
        finals = [ledger.finals[:, self.scenario.headline.slot] for ledger in block.ledgers]
        pairs = {}
        for (first, second), moments in self.pairs.items():
            gap = finals[first] - finals[second]
            # The same pulls in another order can round differently, and must still count as a tie.
            rounding = 1e-12 * np.abs(finals[first])
            pairs[first, second] = moments.with_rows(np.column_stack([gap, gap < -rounding, gap > rounding]))
        results = tuple(map(Result.with_runs, self.results, block.ledgers))
        return replace(self, results=results, pairs=pairs)

    @property
    def scenario(self) -> Scenario:
        return self.plan.scenario

    @property
    def runs(self) -> int:
        """How many every algorithm has finished. They are runs 0, 1, … in order."""
        return self.results[0].runs

    @property
    def planned_runs(self) -> int:
        return len(self.plan.runs)

    @property
    def partial(self) -> bool:
        return self.runs < self.planned_runs

    def __getitem__(self, algorithm: str | int) -> Result:
        """By its spec, or its place in `results`."""
        if not isinstance(algorithm, str):
            return self.results[algorithm]
        by_spec = {result.algorithm: result for result in self.results}
        if algorithm not in by_spec:
            raise unknown("algorithm", algorithm, by_spec)
        return by_spec[algorithm]

    def difference(self, first: int, second: int) -> Difference:
        """Between two places in `results`."""
        moments = self.pairs[min(first, second), max(first, second)]
        mean, lower, higher = moments.mean.tolist()
        if first > second:
            mean, lower, higher = -mean, higher, lower
        names = self.results[first].algorithm, self.results[second].algorithm
        gaps = self.results[first].final_headlines - self.results[second].final_headlines
        ends = np.quantile(gaps, (0.05, 0.95)).tolist()
        return Difference(*names, mean + 0.0, finite(moments.stderr[0]), lower, higher, *ends)

    @property
    def differences(self) -> list[Difference]:
        return [self.difference(*pair) for pair in self.pairs]

    @property
    def gains(self) -> list[Gain]:
        """Over an even split, where each run plays a world that the data cannot rule out."""
        return gains_of(self.results)

    @property
    def verdict(self) -> str:
        """What the data can show of the best gain. Empty where the runs are not drawn from data."""
        return verdict_on(self.scenario, self.gains)

    @property
    def floors(self) -> tuple[Floor, ...]:
        floors = self.scenario.problem.floors
        return floors(self.scenario.environment()) if floors else ()

    @property
    def good_event_promise(self) -> float | None:
        """1 − 2/T², if theory promises every one of the algorithms that chance of the good event."""
        risk = 2 / self.scenario.horizon**2
        return 1 - risk if all((one.good_event_risk or math.inf) <= risk for one in self.results) else None

    @property
    def histogram(self) -> tuple[Floats, list[Ints]]:
        """The edges of bins of the final headline, and each algorithm's count of runs in them."""
        finals = [result.final_headlines for result in self.results]
        edges = histogram_edges(np.concatenate(finals), 40 if len(finals) == 1 else 60)
        return edges, [np.histogram(values, edges)[0] for values in finals]

    def report(self, *, curves: bool = False) -> dict[str, Any]:
        """What `compare --json` prints."""
        results = [result.report() for result in self.results]
        if curves:
            edges, all_counts = self.histogram
            for entry, result, counts in zip(results, self.results, all_counts, strict=True):
                columns = vars(result.curves).items()
                entry["curves"] = {
                    key: [None if math.isnan(x) else x for x in row.tolist()] for key, row in columns
                }
                entry["histogram"] = {"edges": edges.tolist(), "counts": counts.tolist()}
        return {
            "scenario": self.scenario.name,
            "seed": self.scenario.seed,
            "horizon": self.scenario.horizon,
            **{key: getattr(self, key) for key in ("runs", "partial", "good_event_promise")},
            **{floor.key: floor.constant for floor in self.floors},
            **verdict_report(self.scenario, self.gains),
            "results": results,
            "differences": [difference._asdict() for difference in self.differences],
            **two_worlds_report(self, curves),
        }

    def _gist(self) -> str:
        means = (f"{one.algorithm} {amount(one.headline.mean)}" for one in self.results)
        return f"mean {self.scenario.headline.label}: {', '.join(means)}"

    def _columns(self) -> Columns:
        gains = [{"gain": gain._asdict()} for gain in self.gains]
        extra = {key: values for key, values in columns_of(gains).items() if key != "gain_algorithm"}
        return {**columns_of([result.row() for result in self.results]), **extra}


def plotted_rounds(horizon: int) -> tuple[int, ...]:
    """Every early round, then steps of 5%, then even steps: smooth on a linear axis and on a log one."""
    rounds, widest = [1], -(-horizon // EVEN_SAMPLES)
    while rounds[-1] < horizon:
        step = max(1, min(rounds[-1] // 20, widest))
        # A short last stretch would make the last point of a rate the noisiest.
        rounds.append(horizon if rounds[-1] + 2 * step > horizon else rounds[-1] + step)
    return tuple(rounds)


def fill(
    comparisons: Sequence[Comparison], execution: Execution, labels: Sequence[Labels], turns: int = 1
) -> Generator[tuple[Comparison, ...], None, None]:
    """Play planned comparisons in turn, and give those that have runs whenever they have more.

    With several `turns`, each plays only a part of its runs at a time.
    """
    runs, filled = comparisons[0].plan.runs, list(comparisons)
    size = -(-len(runs) // turns)
    plans = [replace(one.plan, runs=runs[start : start + size]) for start in runs[::size] for one in filled]
    blocks = play(plans, execution.get("jobs"), execution.get("cluster"), execution.get("cancel"))
    with closing(blocks), runs_file(execution.get("csv"), plans) as write_rows:
        for block in blocks:
            place = block.plan % len(filled)
            write_rows(plans[block.plan], block, labels[place])
            filled[place] = filled[place].with_block(block)
            yield tuple(filled[: block.plan + 1])


def last_of(growing: Generator[Growing, None, None]) -> Growing:
    with closing(growing):
        for latest in deque(growing, maxlen=1):
            return latest
    raise CancelledError("stopped before the first run finished")


def comparing(
    scenario: ScenarioLike, algorithms: Algorithms = (), **keys: Any
) -> Generator[Comparison, None, None]:
    """`compare`, giving the result so far whenever more runs finish. Close it, or set `cancel`, to stop."""
    scenario, execution = opened_with(scenario, keys)
    players, rounds = algorithms_in(algorithms, scenario.algorithms), plotted_rounds(scenario.horizon)
    planned = Comparison.planned(scenario, players, rounds, execution)
    labels = [{"algorithm": result.algorithm} for result in planned.results]
    if not scenario.alternative:
        return (comparison for (comparison,) in fill([planned], execution, [labels]))
    both = Comparison.planned(scenario.alternative, players, rounds, execution), planned
    by_world = [[{"world": world, **label} for label in labels] for world in reversed(WORLDS)]
    growing = fill(both, execution, by_world, _TURNS)
    return (replace(here[0], alternative=there) for there, *here in growing if here)


def compare(scenario: ScenarioLike, algorithms: Algorithms = (), **keys: Any) -> Comparison:
    """Play runs 0 to `runs` − 1 of each algorithm, by default the scenario's own. See docs/experiments.md.

    `keys` are `runs`, `realised`, `jobs`, `cluster`, `csv`, `cancel` and those of `load_scenario`.
    """
    return last_of(comparing(scenario, algorithms, **keys))
