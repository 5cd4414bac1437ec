"""One `[[expect]]` block, tied to its scenario and its algorithms."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.batch import Ledger, Recording
from bandit_tui.core.metric import ARM_METRICS, Metric, slot_count
from bandit_tui.experiments.batch.schedule import Workload
from bandit_tui.experiments.checks.sampling import SAMPLE_SIZES
from bandit_tui.plugins.loading.specs import algorithm_among, as_algorithm
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.scenario.expect_schema import Expect
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_RUNS
from bandit_tui.support.text import counted, printable

Kept = dict[tuple[type, str, range, Recording], list[Ledger]]
"""Runs of one scenario that have been played, under their algorithm's class and spec."""

_FEW_ARMS = 100


@dataclass(frozen=True, eq=False)
class Expectation:
    scenario: Scenario
    number: int
    """Its place among the file's blocks, from 1."""
    block: Expect
    algorithm: Algorithm
    rival: Algorithm | None
    """That of `better_than` or of `same_as`."""
    runs: range
    """Those that the block names. A statistical claim goes on past them."""
    at: int
    arm: int | None
    kept: Kept | None = None
    """Expectations that share this play the same runs only once."""

    @classmethod
    def of(cls, scenario: Scenario, number: int, supplied: Sequence[Algorithm]) -> list["Expectation"]:
        """The block with this number, once for each algorithm that it is to test."""
        block = scenario.file.expect[number - 1]
        with located(f"{scenario.label}: expect #{number}"):
            if block.algorithm is not None:
                algorithms = [algorithm_among(block.algorithm, supplied)]
            else:
                algorithms = list(supplied) or [as_algorithm(scenario.algorithms[0])]
            rival = None if block.rival is None else algorithm_among(block.rival, supplied)
            made = [cls.on(scenario, number, algorithm, rival) for algorithm in algorithms]
            for expectation in made if block.within_bound else ():
                expectation.bound_in(Run(scenario, expectation.algorithm, expectation.runs[0]))
        return made

    @classmethod
    def on(
        cls, scenario: Scenario, number: int, algorithm: Algorithm, rival: Algorithm | None
    ) -> "Expectation":
        """The block with this number, for these algorithms, whichever it names."""
        block = scenario.file.expect[number - 1]
        count = block.runs or (SAMPLE_SIZES[0] if block.statistic == "sd" else 1)
        first = block.run if block.run is not None else scenario.file.run if count == 1 else 0
        scenario = scenario.met_by(algorithm)
        at = Run(scenario, algorithm).round_from(block.at)
        arm = None if block.arm is None else scenario.arm_index(block.arm)
        made = cls(scenario, number, block, algorithm, rival, range(first, first + count), at, arm)
        made._require_sense()
        return made

    @cached_property
    def metric(self) -> Metric:
        return self.block.metric_among(self.scenario.metrics)

    def _require_sense(self) -> None:
        block, metric, headline = self.block, self.metric, self.scenario.headline.key
        for algorithm in self.algorithms:
            setting = Run(self.scenario, algorithm, self.runs[0]).scenario.setting
            if setting != self.scenario.setting and (block.same_as or metric in ARM_METRICS):
                raise InputError("the two algorithms have different arms. Compare their regret instead.")
        if block.same_as and not self.at:
            raise InputError("at is 0, so there is no pull to look at. Raise it, or leave it out.")
        if metric.lacking:
            raise InputError(f'{metric.lacking}. Choose another metric, such as "{headline}".')
        if (block.since or metric.per_round) and self.since > self.at:
            raise InputError(f"it counts no rounds: from {self.since:,} to {self.at:,}. Change since or at.")
        if block.within_bound and not metric.bounded:
            raise InputError(
                f"no theorem bounds {metric.key} here. Use within_bound with {headline} or pulls."
            )
        if isinstance(block.equals, tuple):
            self.wanted_arms()
        if self.runs.start + self.sample_sizes[0] > MAX_RUNS:
            raise InputError(f"its last run is past the limit of {MAX_RUNS:,}. Lower run or runs.")

    @cached_property
    def sense(self) -> str:
        """In which the bound is claimed to hold, if the block tests one."""
        guarantee = Run(self.scenario, self.algorithm, self.runs[0]).guarantee
        if not (self.block.within_bound and guarantee):
            return ""
        return guarantee.sense if self.arm is None else "under the good event"

    @property
    def samples_rival(self) -> bool:
        """Whether `better_than` is about the algorithms, and not just about runs that the block names."""
        block = self.block
        names_runs = block.runs is not None or block.run is not None
        return bool(block.better_than) and not (
            names_runs and (len(self.runs) == 1 or block.statistic == "every")
        )

    @property
    def is_statistical(self) -> bool:
        return self.samples_rival or self.sense in ("in expectation", "with high probability")

    @property
    def likely_rounds(self) -> int:
        """Of each run. Where runs stop by themselves it is a guess."""
        return min(self.at, self.scenario.setting.likely_length())

    @property
    def sample_sizes(self) -> list[int]:
        """After how many runs it is judged, until it is settled."""
        least = max(len(self.runs), SAMPLE_SIZES[0] if self.is_statistical else 1)
        return [least, *(size for size in SAMPLE_SIZES if least < size <= MAX_RUNS - self.runs.start)]

    @property
    def algorithms(self) -> tuple[Algorithm, ...]:
        return (self.algorithm, self.rival) if self.rival else (self.algorithm,)

    @property
    def since(self) -> int:
        return self.block.since or 1

    @property
    def plan(self) -> Workload:
        rounds = (self.since - 1, self.at) if self.since > 1 else (self.at,)
        metric, slots = self.metric, slot_count(self.scenario.metrics)
        curves = () if metric.running is None or self.since == 1 else (metric.running,)
        # What costs little is recorded anyway, so that most blocks can share their runs.
        arms = self.scenario.setting.arms
        arms *= metric in ARM_METRICS or (arms <= _FEW_ARMS and not self.scenario.problem.keys_for)
        judged = self.block.within_bound or metric.key == "good_event"
        recording = Recording(rounds, slots, curves, metric.costly, arms, judged)
        return Workload(self.scenario, self.algorithms, self.runs, recording)

    @property
    def inputs(self) -> Sequence[Path]:
        return self.plan.inputs

    def wanted_arms(self) -> list[int]:
        """The active set that `equals` lists."""
        assert isinstance(self.block.equals, tuple)
        return sorted(set(map(self.scenario.arm_index, self.block.equals)))

    def bound_in(self, run: Run) -> float:
        """What the theorem allows of the metric."""
        guarantee = run.guarantee
        if guarantee and self.arm is None:
            return guarantee.value
        if guarantee and guarantee.pull_limits is not None and self.arm is not None:
            limit = float(guarantee.pull_limits[run.scenario.arm_index(self.scenario.names[self.arm])])
            if limit < float("inf") or self.scenario.setting.random_means:
                return limit
        bounded = self.metric.label if self.arm is None else f"pulls of {self.scenario.names[self.arm]}"
        raise InputError(f"no theorem bounds {self.algorithm.spec}'s {bounded} here. Use at_most instead.")

    @property
    def named_runs(self) -> str:
        return counted(len(self.runs), "run") if len(self.runs) > 1 else f"run {self.runs[0]}"

    @property
    def title(self) -> str:
        block = self.block
        subject = block.metric + ("" if self.arm is None else f" of {self.scenario.names[self.arm]}")
        if block.same_as and self.rival:
            subject = f"pulls as {self.rival.spec} does" + f" up to round {self.at:,}" * (
                block.at is not None
            )
        elif block.since:
            subject += f" in rounds {self.since:,} to {self.at:,}"
        elif block.at is not None:
            subject += f" at round {self.at:,}"
        runs = f"{self.sample_sizes[0]:,} runs or more" if self.is_statistical else self.named_runs
        return printable(f"#{self.number} {self.algorithm.spec}: {block.claim or subject} ({runs})")

    def __str__(self) -> str:
        return f"{printable(self.scenario.name)} {self.title}"
