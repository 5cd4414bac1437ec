"""What many runs of one algorithm came to."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.core.batch import Ledger, Recording
from bandit_tui.core.display.displayed import Displayed, Section
from bandit_tui.core.display.table import Columns, columns_of, table_of
from bandit_tui.core.game import ROUNDS_PLAYED
from bandit_tui.core.metric import Metric, slot_count
from bandit_tui.core.snapshot import finite
from bandit_tui.experiments.compare.running_sums import RunningSums, added
from bandit_tui.runs.run import Run
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.numbers import amount
from bandit_tui.support.text import counted
from bandit_tui.theory.guarantees import Guarantee
from bandit_tui.theory.tails import Z_95, wilson_interval

# Quantiles need the values themselves, so they come from this many of the first runs.
KEPT_FINALS = 100_000
KEPT_CURVES = 2_000
QUANTILES = (0.05, 0.5, 0.95)


class Summary(NamedTuple):
    """One number's distribution over runs. A single run has no `stderr` or `sd`."""

    mean: float
    stderr: float | None
    q05: float
    q50: float
    q95: float
    sd: float | None
    low: float | None
    high: float | None
    """A 95% interval for the mean."""


class Curves(Displayed, SimpleNamespace):
    """The headline after each of `rounds`. Under its key, each trend has its mean since the round before."""

    rounds: Ints
    mean: Floats
    stderr: Floats
    q05: Floats
    q50: Floats
    q95: Floats

    def _heading(self) -> str:
        return f"{counted(len(self.rounds), 'sample')} up to round {self.rounds[-1]:,}"

    def _columns(self) -> Columns:
        return vars(self)

    def _sections(self) -> Iterator[Section]:
        rows = np.unique(np.linspace(0, len(self.rounds) - 1, 10).astype(int))
        yield table_of({name: values[rows].tolist() for name, values in vars(self).items()})


class Example(NamedTuple):
    """A run worth opening, by its index."""

    run: int
    headline: float


def recording_of(metrics: tuple[Metric, ...], rounds: tuple[int, ...], realised: bool) -> Recording:
    """Its first curve is the headline's, and the others are the trends' in order."""
    curves = (
        metrics[0].slot,
        *(metric.trend.level or metric.running or 0 for metric in metrics if metric.trend),
    )
    return Recording(rounds, slot_count(metrics), curves, realised)


def _reported_as(metric: Metric) -> str:
    return metric.key + "_rate" * (metric.form == "flag")


@dataclass(frozen=True, eq=False, repr=False)
class Result(Displayed):
    """Each metric is an attribute too, under its name in `report`: `regret`, `best_arm_share` and so on."""

    first_run: Run
    recording: Recording
    finals: RunningSums
    headlines: RunningSums
    running_totals: Floats
    kept_finals: Floats
    kept_curves: Floats
    best: Example
    worst: Example

    @classmethod
    def empty(cls, first_run: Run, recording: Recording) -> "Result":
        columns, samples = recording.slots, len(recording.rounds)
        moments = RunningSums.empty(columns), RunningSums.empty(samples)
        kept = np.empty((0, columns)), np.empty((0, samples))
        totals = np.zeros((len(recording.curves), samples))
        return cls(first_run, recording, *moments, totals, *kept, Example(0, np.inf), Example(0, -np.inf))

    def with_runs(self, ledger: Ledger) -> "Result":
        """With the next runs added. The ledger's curves are used up."""
        curves = ledger.curves[:, 0]
        lowest, highest = (
            Example(self.runs + int(row), float(curves[row, -1]))
            for row in (curves[:, -1].argmin(), curves[:, -1].argmax())
        )
        return replace(
            self,
            finals=self.finals.with_rows(ledger.finals),
            headlines=self.headlines.with_rows(curves),
            kept_finals=_topped_up(self.kept_finals, ledger.finals, KEPT_FINALS),
            kept_curves=_topped_up(self.kept_curves, curves, KEPT_CURVES),
            best=lowest if lowest.headline < self.best.headline else self.best,
            worst=highest if highest.headline > self.worst.headline else self.worst,
            running_totals=added(self.running_totals, ledger.curves),
        )

    @property
    def algorithm(self) -> str:
        return self.first_run.algorithm.spec

    @property
    def runs(self) -> int:
        return self.finals.count

    def run(self, index: int) -> Run:
        """That very run, to step through or to print the `command` of."""
        return Run(self.first_run.scenario, self.first_run.algorithm, index)

    @property
    def metrics(self) -> tuple[Metric, ...]:
        return self.first_run.scenario.metrics

    def _rounds_under(self, metric: Metric) -> float:
        """A mean per round is over all the rounds of all the runs."""
        return max(1.0, float(self.finals.mean[ROUNDS_PLAYED])) if metric.per_round else 1.0

    def summary(self, metric: Metric) -> Summary:
        finals, rounds = self.finals, self._rounds_under(metric)
        low, median, high = np.quantile(metric.of(self.kept_finals), QUANTILES).tolist()
        mean, stderr, sd = (one[metric.slot] / rounds for one in (finals.mean, finals.stderr, finals.sd))
        ends = mean - Z_95 * stderr, mean + Z_95 * stderr
        if metric.form == "rate":
            ends = wilson_interval(mean, self.runs)
        elif metric.mostly_zero and stderr == 0 == mean:
            ends = 0.0, float(np.ptp(self.first_run.true_means)) * wilson_interval(0.0, self.runs)[1]
        elif metric.mostly_zero:  # As if every run that suffers did so equally.
            share = np.count_nonzero(metric.of(self.kept_finals)) / len(self.kept_finals) or 1 / self.runs
            least, most = (end * mean / share for end in wilson_interval(share, self.runs))
            ends = min(least, max(0.0, ends[0])), max(most, ends[1])
        return Summary(float(mean), finite(stderr), low, median, high, finite(sd), *map(finite, ends))

    def value(self, metric: Metric) -> Summary | float | None:
        """For a share or a flag, the mean alone. None if it was not measured."""
        if not metric.is_measured(self.recording.realised):
            return None
        if metric.form == "rate" and metric.defined_by and not self.finals.mean[metric.defined_by]:
            return None
        if metric.form in ("amount", "rate"):
            return self.summary(metric)
        return float(self.finals.mean[metric.slot] / self._rounds_under(metric))

    def __getattr__(self, name: str) -> Any:
        # Copying and unpickling ask for attributes before there are any.
        for metric in self.metrics if "first_run" in vars(self) else ():
            if _reported_as(metric) == name:
                return self.value(metric)
        raise AttributeError(f"'Result' object has no attribute '{name}'")

    @cached_property
    def headline(self) -> Summary:
        return self.summary(self.metrics[0])

    @property
    def guarantee(self) -> Guarantee | None:
        """None also where each run draws its own means, and so has a bound of its own."""
        return None if self.first_run.scenario.setting.random_means else self.first_run.guarantee

    @property
    def good_event_risk(self) -> float | None:
        """The most chance of its failure that theory allows this algorithm's intervals."""
        return self.first_run.policy.good_event_risk(self.first_run.scenario.setting)

    @property
    def bound(self) -> float | None:
        return finite(self.guarantee.value) if self.guarantee else None

    @property
    def final_headlines(self) -> Floats:
        """Of the first 100,000 runs, in order."""
        return self.kept_finals[:, self.metrics[0].slot]

    @cached_property
    def median(self) -> Example:
        values = self.final_headlines
        middle = int(np.argsort(values, kind="stable")[(len(values) - 1) // 2])
        return Example(middle, float(values[middle]))

    @cached_property
    def curves(self) -> Curves:
        rounds = np.array(self.recording.rounds, np.int64)
        low, median, high = np.quantile(self.kept_curves, QUANTILES, axis=0)
        rates = np.diff(self.running_totals, prepend=0.0) / (np.diff(rounds, prepend=0) * float(self.runs))
        trends = zip(
            (one.trend for one in self.metrics if one.trend), rates[1:], self.running_totals[1:], strict=True
        )
        by_trend = {trend.key: totals / self.runs if trend.level else rate for trend, rate, totals in trends}
        mean, stderr = self.headlines.mean, self.headlines.stderr
        return Curves(rounds=rounds, mean=mean, stderr=stderr, q05=low, q50=median, q95=high, **by_trend)

    def report(self) -> dict[str, Any]:
        values = {_reported_as(metric): self.value(metric) for metric in self.metrics if metric.listed}
        return {
            "algorithm": self.algorithm,
            **{key: one._asdict() if isinstance(one, Summary) else one for key, one in values.items()},
            "bound": self.bound,
            **{f"{key}_run": getattr(self, key).run for key in ("best", "median", "worst")},
        }

    def _heading(self) -> str:
        return f"{self.algorithm} · {counted(self.runs, 'run')} · {self.first_run.scenario._heading()}"

    def _gist(self) -> str:
        return f"mean {self.metrics[0].label} {amount(self.headline.mean)}"

    def _measured(self) -> list[Metric]:
        return [one for one in self.metrics if one.listed and one.is_measured(self.recording.realised)]

    def _columns(self) -> Columns:
        """A row for each of the first 100,000 runs."""
        finals = self.kept_finals
        values = {
            one.key: one.of(finals).astype(bool if one.form == "flag" else float) for one in self._measured()
        }
        for one in (one for one in self._measured() if one.defined_by is not None):
            values[one.key][~one.is_defined(finals)] = np.nan
        return {"algorithm": [self.algorithm] * len(finals), "run": np.arange(len(finals)), **values}

    def _sections(self) -> Iterator[Section]:
        yield table_of(
            columns_of([{"": one.label, **self.summary(one)._asdict()} for one in self._measured()])
        )

    def row(self) -> dict[str, Any]:
        """Its `report` as a row of a comparison's frame, without what was not measured."""
        absent = {*map(_reported_as, self.metrics)} - {*map(_reported_as, self._measured())}
        kept = {key: value for key, value in self.report().items() if key not in absent}
        return {"algorithm": self.algorithm, "runs": self.runs, **kept}

    def plot(self, *names: str, log: str | None = None, bounds: bool = False) -> Any:
        """As `Comparison.plot`, for this algorithm alone."""
        from bandit_tui.experiments.compare.comparison import Comparison

        return Comparison.of(self).plot(*names, log=log, bounds=bounds)


def _topped_up(kept: Floats, rows: Floats, limit: int) -> Floats:
    return np.concatenate([kept, rows[: limit - len(kept)]]) if len(kept) < limit else kept
