"""What a log or counts show: whether the arms differ, and what each algorithm would have earned."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from bandit_tui.core.display.displayed import Displayed, Section
from bandit_tui.core.display.table import Columns, columns_of
from bandit_tui.core.plot import arms_plot, figure_of
from bandit_tui.datafiles.shapes import RewardLog
from bandit_tui.experiments.arguments import Algorithms, algorithms_in
from bandit_tui.experiments.offline.estimators import (
    ArmRate,
    Estimate,
    OnTheLog,
    arm_rates,
    difference_of,
    on_the_log,
)
from bandit_tui.experiments.offline.replay import replayed
from bandit_tui.experiments.offline.tables import (
    COST,
    arm_table,
    difference_in_words,
    places_of,
    result_table,
)
from bandit_tui.problems.evidence import Evidence
from bandit_tui.runs.loading import ScenarioLike, load_scenario
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.errors import InputError
from bandit_tui.support.numbers import p_value, rounded
from bandit_tui.support.text import counted, printable
from bandit_tui.theory.rates import CONFIDENCE
from bandit_tui.theory.tails import LEAST_EXPECTED

_USUAL_ALGORITHMS = ("uniform", "thompson", "kl-ucb")
_FEW_ROWS = 10


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation(Displayed):
    scenario: Scenario
    evidence: Evidence
    arms: tuple[ArmRate, ...]
    results: tuple[OnTheLog, ...]
    """Empty for counts, which have no rows to replay, and where the arms cannot be compared."""

    @property
    def rows(self) -> int:
        return sum(arm.rows for arm in self.arms)

    @property
    def arms_differ(self) -> bool:
        return self.evidence.arms_differ

    @property
    def difference(self) -> Estimate | None:
        """The second arm's mean less the first's. Among more than two, any pair would be picked by luck."""
        return difference_of(*self.arms[::-1]) if len(self.arms) == 2 and not self.evidence.unfair else None

    @property
    def too_thin(self) -> str:
        """In what way, if it is."""
        evidence, arms = self.evidence, len(self.arms)
        pooled = np.average(evidence.rates, weights=evidence.tosses)
        rarer = min(pooled, 1 - pooled)
        if rarer * np.median(evidence.tosses) < LEAST_EXPECTED and not self.arms_differ:
            typical = counted(round(np.median(evidence.rows)), evidence.unit)
            enough = " Every reward is the same."
            if rarer:
                enough = f" It would need about {_about(rarer, evidence):,} to show much."
            return f"The data is too thin to rank its arms: a typical one has {typical}.{enough}"
        if not (self.results and isinstance(log := self.scenario.data, RewardLog)):
            return ""
        row = int(log.history.propensities.argmin())
        rounds = (least := log.history.propensities[row]) * self.rows
        if rarer * rounds / evidence.dispersion < LEAST_EXPECTED * arms:
            each = f"about {counted(round(rounds), 'round')} to learn {counted(arms, 'arm')}"
            rarest = f", since {self.arms[log.history.arms[row]].name} had a chance of only {least:.2g}"
            cause = rarest if least * arms < 0.5 else ""
            return f"The log is too thin to tell algorithms apart: it gives each {each}{cause}."
        return ""

    @property
    def verdict(self) -> str:
        if self.evidence.unfair:
            return printable(f"No arm can be named best: {self.evidence.unfair}")
        if len(self.arms) == 1:
            return "There is only one arm."
        test = p_value(self.evidence.p_value)
        if not self.arms_differ:
            return f"The arms may all be equal ({test}): the data does not show that any is better."
        leader = max(self.arms, key=lambda arm: arm.chance_best or 0)
        name = leader.name
        if leader.rows < _FEW_ROWS:
            rows = counted(leader.rows, self.evidence.unit)
            return f"The arms differ ({test}). {name} is the likeliest to be best, but it has only {rows}."
        if (leader.chance_best or 0) >= CONFIDENCE:
            return f"The arms differ ({test}), and {name} is very likely the best."
        if len(self.arms) == 2:  # To say that two differ would be to say which is better.
            return f"{name} is probably the best ({test}), but its chance is still under {CONFIDENCE:.0%}."
        return f"The arms are not all equal ({test}). Which is best is open, and {name} is the likeliest."

    def _heading(self) -> str:
        size = f"{counted(self.rows, self.evidence.unit)} · {counted(len(self.arms), 'arm')}"
        return printable(f"{self.scenario.title} · {size}")

    def _gist(self) -> str:
        return f"{self.too_thin} {self.verdict}".strip()

    def _columns(self) -> Columns:
        return columns_of([arm._asdict() for arm in self.arms])

    @property
    def _measure(self) -> str:
        is_rate = (self.evidence.low, self.evidence.width) == (0, 1)
        return COST if _has_costs(self.scenario) else "rate" if is_rate else "mean"

    def _sections(self) -> Iterator[Section]:
        places, finer = places_of(self.arms), places_of(self.arms, extra=1)
        yield self._gist()
        yield arm_table(self.arms, self.evidence.unit, self._measure, places)
        if self.evidence.unfair:
            return
        if self.difference:
            yield difference_in_words(self.arms, finer)
        if all((arm.chance_best or 0) < CONFIDENCE for arm in self.arms):
            yield "For how many visitors it would take to name the best arm, use how-long."
        if self.results:
            yield result_table(self.results, self._measure, finer)
            yield "Each algorithm plays as many rounds as replay has rows. For longer runs, use compare."
        else:
            same = f"use compare with a horizon of {self.rows:,}"
            yield f"Counts have no rows to replay. For what an algorithm would have earned, {same}."

    def plot(self) -> Any:
        """A matplotlib figure of each arm's rate and interval."""
        names, _, means, lows, highs, _ = zip(*self.arms, strict=True)
        title = f"{self._measure.capitalize()}s, with {CONFIDENCE:.0%} intervals"
        plot = arms_plot(title, names, {f"logged {self._measure}": means}, (lows, highs))
        caption = self.verdict if self.evidence.unfair else self._heading()
        return figure_of([replace(plot, y_label=self._measure)], caption)

    def report(self) -> dict[str, Any]:
        """What `evaluate --json` prints."""
        results = [
            {**one._asdict(), "estimates": {key: value._asdict() for key, value in one.estimates.items()}}
            for one in self.results
        ]
        return {
            "too_thin": self.too_thin or None,
            "verdict": self.verdict,
            "rows": self.rows,
            "arms_differ": self.arms_differ,
            "p_value": None if self.evidence.unfair else self.evidence.p_value,
            "arms": [arm._asdict() for arm in self.arms],
            "difference": self.difference._asdict() if self.difference else None,
            "results": results,
        }


def _has_costs(scenario: Scenario) -> bool:
    return bool(getattr(scenario.file, "minimise", False))


def _about(rate: float, evidence: Evidence) -> int:
    """The rows in which an arm can expect enough of the rarer outcome, to two figures."""
    return int(rounded(LEAST_EXPECTED / rate * np.median(evidence.rows / evidence.tosses), 2))


def evaluate(log: ScenarioLike, algorithms: Algorithms = (), **keys: Any) -> Evaluation:
    """`keys` say how to read the log, as for `load_scenario`. See docs/your-data.md."""
    scenario = load_scenario(log, **keys)
    if not (evidence := scenario.evidence):
        raise InputError(
            f"{scenario.label} was not read as a log or as counts. To evaluate it takes a row for each pull, "
            "or each arm's successes and trials. For what algorithms earn on it as it stands, use compare."
        )
    results: tuple[OnTheLog, ...] = ()
    if isinstance(data := scenario.data, RewardLog) and not evidence.unfair:
        players = algorithms_in(algorithms, scenario.file.algorithms or _USUAL_ALGORITHMS)
        results = tuple(
            on_the_log(one.spec, replayed(scenario, data.history, one), evidence) for one in players
        )
    arms = arm_rates(scenario.names, evidence)
    if _has_costs(scenario):
        arms, results = tuple(map(ArmRate.as_cost, arms)), tuple(map(OnTheLog.as_cost, results))
    return Evaluation(scenario, evidence, arms, results)
