"""A comparison at each value of one key."""

from collections.abc import Generator, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

import numpy as np

from bandit_tui.core.display.table import Columns
from bandit_tui.core.parameters import Value, spelled
from bandit_tui.experiments.arguments import Algorithms, algorithms_in
from bandit_tui.experiments.compare.comparison import Comparison, fill, last_of, opened_with
from bandit_tui.experiments.compare.displayed import DisplayedRuns
from bandit_tui.experiments.compare.result import Result
from bandit_tui.experiments.compare.sweep_keys import SIZES, Key, key_named
from bandit_tui.experiments.compare.sweep_values import MAX_VALUES, values_from
from bandit_tui.runs.loading import ScenarioLike
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import require_at_most
from bandit_tui.support.text import counted


@dataclass(frozen=True, eq=False, repr=False)
class Sweep(DisplayedRuns):
    key: str
    key_label: str
    algorithms: tuple[str, ...]
    """Their specs, without the swept parameter."""
    planned_values: tuple[Value, ...]
    points: tuple[Comparison, ...]
    """One for each of `values`. A point's curves have the horizon alone."""

    @property
    def scenario(self) -> Scenario:
        """At the first value."""
        return self.points[0].scenario

    @property
    def values(self) -> tuple[Value, ...]:
        """Those that have runs so far."""
        return self.planned_values[: len(self.points)]

    @property
    def runs(self) -> int:
        """Over all values."""
        return sum(point.runs for point in self.points)

    @property
    def planned_runs(self) -> int:
        return self.points[0].planned_runs * len(self.planned_values)

    @property
    def partial(self) -> bool:
        return self.runs < self.planned_runs

    @property
    def series(self) -> dict[str, list[Result]]:
        """Each algorithm's result at each value."""
        return {name: [point[place] for point in self.points] for place, name in enumerate(self.algorithms)}

    @property
    def slopes(self) -> dict[str, float | None]:
        """The least-squares slope of ln(mean headline) against ln T or ln K. Empty for other keys."""
        if self.key not in SIZES:
            return {}
        return {name: _slope(self.values, results) for name, results in self.series.items()}

    def report(self) -> dict[str, Any]:
        """What `sweep --json` prints."""
        first = self.points[0]
        return {
            "scenario": first.scenario.name,
            "seed": first.scenario.seed,
            "runs": first.planned_runs,
            "partial": self.partial,
            "over": self.key,
            "label": self.key_label,
            "points": [
                {"value": x, **point.report()} for x, point in zip(self.values, self.points, strict=True)
            ],
            "slopes": [{"algorithm": name, "slope": slope} for name, slope in self.slopes.items()],
        }

    def _gist(self) -> str:
        return f"{', '.join(self.algorithms)} at {counted(len(self.values), 'value')} of {self.key}"

    def _columns(self) -> Columns:
        columns: dict[str, list[Any]] = {}
        for point in self.points:
            for key, values in {**point._columns(), "algorithm": self.algorithms}.items():
                columns.setdefault(key, []).extend(values)
        return {self.key: [value for value in self.values for _ in self.algorithms], **columns}


Outcome = Comparison | Sweep


def _slope(sizes: Sequence[Any], results: list[Result]) -> float | None:
    """Sizes without a positive mean have no logarithm, and are left out."""
    points = [
        (size, one.headline.mean) for size, one in zip(sizes, results, strict=True) if one.headline.mean > 0
    ]
    if len(points) < 2:
        return None
    xs, ys = np.log(points).T
    return float(np.polyfit(xs, ys, 1)[0])


def swept_values(key: Key, values: str | Iterable[Value]) -> tuple[Value, ...]:
    with located(key.name):
        if isinstance(values, str):
            values = values_from(values, whole=key.whole, geometric=key.name in SIZES)
        given = list(islice(values, MAX_VALUES + 1))
        require_at_most(len(given), MAX_VALUES, "values")
        if not given:
            raise InputError("no values are given. Write them like 10,20,50 or 0..1.")
        return tuple(dict.fromkeys(key.parse(str(value)) for value in given))


def sweeping(
    scenario: ScenarioLike,
    over: str,
    values: str | Iterable[Value],
    algorithms: Algorithms = (),
    **keys: Any,
) -> Generator[Sweep, None, None]:
    """`sweep`, giving the sweep so far each time more runs finish. Close it, or set `cancel`, to stop."""
    scenario, execution = opened_with(scenario, keys)
    key = key_named(over, scenario, algorithms_in(algorithms, scenario.algorithms))
    names = tuple(algorithm.spec for algorithm in key.algorithms)
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"with {key.name} swept, {twice} is there twice. Give it once, with -a {twice}.")
    distinct = swept_values(key, values)
    planned = []
    for value in distinct:
        with located(f"{key.name}={spelled(value)}"):
            changed, players = key.point_at(value)
        planned.append(Comparison.planned(changed, players, (changed.horizon,), execution))
    labels = [[{key.name: value, "algorithm": name} for name in names] for value in distinct]
    empty = Sweep(key.name, key.label, names, distinct, ())
    return (replace(empty, points=points) for points in fill(planned, execution, labels))


def sweep(
    scenario: ScenarioLike,
    over: str,
    values: str | Iterable[Value],
    algorithms: Algorithms = (),
    **keys: Any,
) -> Sweep:
    """Compare at each value of a key, such as "horizon", "arms" or a parameter. See docs/experiments.md."""
    return last_of(sweeping(scenario, over, values, algorithms, **keys))
