"""Many runs in a scenario and in its alternative: the two errors added, and the floors under them."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from bandit_tui.core.display.table import Table
from bandit_tui.core.plot import Plot, Trace
from bandit_tui.experiments.compare.result import Result
from bandit_tui.experiments.plots.floors import ERRORS_ADDED, floor_traces
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import decimal
from bandit_tui.support.text import printable
from bandit_tui.theory.lower_bound import FLOOR_NAMES, floors_at
from bandit_tui.theory.tails import wilson_interval

if TYPE_CHECKING:
    from bandit_tui.experiments.compare.comparison import Comparison

_METRICS = {"wrong_world": "wrong_world", "wrong_arm": "error_rate"}
"""What each kind of error is measured by, in one world."""
_LEAST_NATS = 10


class Errors(NamedTuple):
    """The shares of runs that err in each world."""

    scenario: float
    alternative: float
    added: float
    low: float
    high: float
    """The two shares' 95% intervals, added."""

    def __str__(self) -> str:
        return f"{self.added:.3f} ({self.low:.2f}–{self.high:.2f})"


class Separation(NamedTuple):
    """How far one algorithm's runs tell the two worlds apart."""

    here: Result
    there: Result

    @property
    def divergence(self) -> float:
        """Σ E[N]·kl, with the mean over runs for E."""
        return float(self.here.kl_sum.mean)

    @property
    def floors(self) -> dict[str, float]:
        return {key: float(floor) for key, floor in floors_at(self.divergence).items()}

    def error_curve(self, kind: str) -> Floats:
        curve: Floats = np.add(*(getattr(one.curves, _METRICS[kind]) for one in self))
        return curve

    def errors(self, kind: str) -> Errors:
        here, there = (float(getattr(one, _METRICS[kind]).mean) for one in self)
        ends = np.add(wilson_interval(here, self.here.runs), wilson_interval(there, self.there.runs))
        return Errors(here, there, here + there, *ends.tolist())

    def report(self, kinds: list[str]) -> dict[str, Any]:
        return {
            "algorithm": self.here.algorithm,
            "divergence": {"mean": self.divergence, "stderr": self.here.kl_sum.stderr},
            **self.floors,
            **{kind: self.errors(kind)._asdict() if kind in kinds else None for kind in _METRICS},
        }


def separations(comparison: "Comparison") -> list[Separation]:
    other = comparison.alternative
    return list(map(Separation, comparison.results, other.results)) if other else []


def kinds_of_error(scenario: Scenario) -> list[str]:
    """The floors are under naming a wrong arm only if no arm is right in both worlds."""
    if not (other := scenario.alternative):
        return []
    slack = scenario.setting.epsilon * (1 + 1e-9)
    right = [means.max() - means <= slack for means in (one.environment().means for one in (scenario, other))]
    tells_apart = scenario.setting.seeks_best and not np.logical_and(*right).any()
    return list(_METRICS) if tells_apart else ["wrong_world"]


def two_worlds_report(comparison: "Comparison", curves: bool) -> dict[str, Any]:
    """What `compare --json` adds."""
    if not (other := comparison.alternative):
        return {}
    kinds = kinds_of_error(comparison.scenario)
    return {
        "alternative": {
            "means": comparison.scenario.file.alternative,
            "separations": [one.report(kinds) for one in separations(comparison)],
            "results": other.report(curves=curves)["results"],
        }
    }


def floors_table(comparison: "Comparison", only: str = "") -> Table | None:
    """With every kind of error, or `only` one."""
    if not (kinds := [only] if only else kinds_of_error(comparison.scenario)):
        return None
    heading = "algorithm", "Σ E[N]·kl", *(kind.replace("_", " ") for kind in kinds), *FLOOR_NAMES.values()
    rows = [
        (
            printable(one.here.algorithm),
            decimal(one.divergence),
            *(str(one.errors(kind)) for kind in kinds),
            *map(decimal, one.floors.values()),
        )
        for one in separations(comparison)
    ]
    return Table([heading, *rows], "<".ljust(len(heading), ">"))


def floors_note(scenario: Scenario) -> str:
    note = (
        "Errors are added over both worlds, with a 95% interval. The world is named by the likelihood ratio, "
        "and E[N] is the mean over these runs."
    )
    if scenario.setting.seeks_best and len(kinds_of_error(scenario)) == 1:
        note += " Some arm is right in both worlds, so the floors say nothing of naming a wrong arm."
    return note


def _errors_plot(kind: str, comparison: "Comparison", look: Any) -> Plot:
    """Against the divergence, so that one pair of floors serves every algorithm."""
    pairs = separations(comparison)
    curves = [(one.here.curves.kl_sum, one.error_curve(kind)) for one in pairs]
    reach = max(one.divergence for one in pairs) or 1.0
    if not (look.log_x or look.log_y):  # A long tail of zeros would squeeze all the rest against the axis.
        reach = min(reach, 1.5 * max(sums[errors > 0].max(initial=_LEAST_NATS) for sums, errors in curves))
    traces = []
    for colour, (one, (sums, errors)) in enumerate(zip(pairs, curves, strict=True)):
        shown = np.searchsorted(sums, reach) + 1
        traces.append(Trace(one.here.algorithm, sums[:shown], errors[:shown], colour))
    # Pinsker's floor falls steeply at first.
    nats = reach * np.linspace(0, 1, 201) ** 2
    traces += floor_traces(nats, nats, len(pairs))
    title = f"Naming the {kind.replace('_', ' ')}: the {ERRORS_ADDED}"
    return Plot(title, "Σ E[N]·kl", ERRORS_ADDED, traces, look.log_x, look.log_y)


def error_plots(scenario: Scenario) -> dict[str, Callable[..., Plot]]:
    return {kind.replace("_", "-"): partial(_errors_plot, kind) for kind in kinds_of_error(scenario)}
