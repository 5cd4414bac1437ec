"""What adapting would gain over an even split, across the worlds that a log or counts cannot rule out."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.experiments.compare.result import QUANTILES, Result
from bandit_tui.problems.evidence import Evidence
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.numbers import amount, p_value
from bandit_tui.support.text import counted, printable


class Gain(NamedTuple):
    """In expected reward, with its quantiles over the worlds."""

    algorithm: str
    relative: bool
    """Whether it is a share of what an even split earns or costs. If that has no meaning, it is a total."""
    q05: float
    q50: float
    q95: float

    def shown(self, value: float) -> str:
        if self.relative:
            return f"{round(100 * value, 1) + 0.0:+,.1f}%"
        return "+" * (value >= 0) + amount(value)

    @property
    def span(self) -> str:
        return f"{self.shown(self.q05)} to {self.shown(self.q95)}"


def _drawn_from(scenario: Scenario) -> Evidence | None:
    return scenario.evidence if scenario.setting.random_means else None


def gains_of(results: Sequence[Result]) -> list[Gain]:
    scenario = results[0].first_run.scenario
    metrics, evidence = {metric.key: metric for metric in scenario.metrics}, _drawn_from(scenario)
    if not evidence or evidence.unfair or "gain" not in metrics:
        return []
    relative, gains = evidence.low >= 0 or evidence.low + evidence.width <= 0, []
    for result in results:
        extra, even = (metrics[key].of(result.kept_finals) for key in ("gain", "even_reward"))
        quantiles = np.quantile(extra / np.maximum(np.abs(even), 1e-300) if relative else extra, QUANTILES)
        gains.append(Gain(result.algorithm, relative, *quantiles.tolist()))
    return gains


def verdict_on(scenario: Scenario, gains: Sequence[Gain]) -> str:
    if not (evidence := _drawn_from(scenario)):
        return ""
    if evidence.unfair:
        return printable(f"No verdict: {evidence.unfair}")
    rows = counted(round(evidence.rows.sum()), evidence.unit)
    parts = [f"Each run plays a world that the data ({rows}) cannot rule out."]
    if is_unclear := scenario.moved is None and not evidence.arms_differ:
        parts.append(f"The arms may all be equal ({p_value(evidence.p_value)}), so the data shows no gain.")
    if best := max(gains, key=lambda gain: gain.q50, default=None):
        verb = "would gain" if is_unclear else "gains"
        unit = "" if best.relative else " in total"
        size = f"{best.shown(best.q50)}{unit} over an even split ({best.span} in 90% of worlds)"
        parts.append(f"In the median world {best.algorithm} {verb} {size}.")
    return printable(" ".join(parts))


def verdict_report(scenario: Scenario, gains: Sequence[Gain]) -> dict[str, Any]:
    if not (evidence := _drawn_from(scenario)):
        return {}
    listed = [gain._asdict() for gain in gains]
    return {"verdict": verdict_on(scenario, gains), "arms_differ": evidence.arms_differ, "gains": listed}
