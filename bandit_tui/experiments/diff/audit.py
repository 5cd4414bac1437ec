"""The first pull that an algorithm could not have made, with its numbers, and what would explain it."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, cast

import numpy as np

from bandit_tui.algorithms.spec import Algorithm, AlgorithmLike
from bandit_tui.core.display.displayed import Displayed, Section
from bandit_tui.core.display.table import Columns, Table, columns_of
from bandit_tui.core.job import Engine
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.datafiles.shapes import PullRecord
from bandit_tui.experiments.diff.explanations import Cause, explanations
from bandit_tui.experiments.diff.pulls import Pulls
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.problems.recorded.game import RecordGame
from bandit_tui.problems.recorded.views import RecordViews
from bandit_tui.problems.recorded.wagers import FALSE_ALARMS
from bandit_tui.runs.loading import ScenarioLike, load_scenario
from bandit_tui.runs.recording import record_of
from bandit_tui.runs.run import Run
from bandit_tui.support.errors import InputError
from bandit_tui.support.numbers import decimal, places_to_tell
from bandit_tui.support.text import counted, printable

_MOST_ARMS_SHOWN = 10
_MAGNIFIED = "by then a rounding error can have changed its chances"


class Departure(NamedTuple):
    round: int
    pulled: str
    expected: list[str]
    """The arms that the algorithm could have pulled or, if it is randomised, the one that it drew."""


@dataclass(frozen=True, eq=False, repr=False)
class Audit(Displayed):
    shown: Run
    """The record under the algorithm, or the policy's own."""
    reference: Algorithm
    pulls: Pulls
    game: RecordGame
    """Once it has followed every pull."""
    round: int
    """That of the departure that it tells of, which is the first unless that was excused. 0 if none."""

    @classmethod
    def of(cls, shown: Run, reference: Algorithm, pulls: Pulls, engine: Engine = "auto") -> "Audit":
        game = cast(RecordGame, pulls.followed(reference, None, engine).game)
        return cls(shown, reference, pulls, game, game.first_departure)

    def excused_until(self, t: int) -> "Audit":
        """Telling of round t instead, if that is a later departure."""
        later = replace(self, round=t)
        return later if t > self.round and later._views.game.departs else self

    @property
    def rounds(self) -> int:
        return len(self.pulls.arms)

    @property
    def departures(self) -> int:
        return int(self.game.departures)

    @property
    def rounds_tested(self) -> int:
        return int(self.game.untestable_from) - 1 if self.game.untestable_from else self.rounds

    @cached_property
    def _views(self) -> RecordViews:
        """As that round is decided."""
        simulation = self.pulls.followed(self.reference, self.round - 1)
        return RecordViews(Snapshot.of(simulation, self.pulls.scenario.names, (), None), None)

    @property
    def first_departure(self) -> Departure | None:
        if not self.departures:
            return None
        names, pulled = self.pulls.scenario.names, self._views.snapshot.choice
        return Departure(self.round, names[pulled], [names[arm] for arm in self._views.expected()])

    @cached_property
    def explanations(self) -> list[Cause]:
        return explanations(self.pulls, self.reference, self.game) if self.departures else []

    @property
    def command(self) -> str | None:
        """Opens the app just before the first departure, with the algorithm's numbers if it can."""
        run = self.shown
        if not run.scenario.setting.is_record:
            with suppress(InputError):
                run = Run(record_of(run, self.pulls.arms, self.pulls.rewards), self.reference)
        with suppress(InputError):
            return run.command(max(0, self.round - 1))
        return None

    def report(self) -> dict[str, Any]:
        """What `diff --json` prints."""
        return {
            "algorithm": self.reference.spec,
            "rounds": self.rounds,
            "rounds_tested": self.rounds_tested,
            "departures": self.departures,
            "first_departure": self.first_departure and self.first_departure._asdict(),
            "false_alarm_rate": FALSE_ALARMS if self.game.randomised else 0,
            "explanations": [cause._asdict() for cause in self.explanations],
            "command": self.command,
        }

    def _heading(self) -> str:
        scenario = self.pulls.scenario
        subject = (
            scenario.title
            if self.shown.algorithm is self.reference
            else f"{self.shown.algorithm.spec} on {scenario.title}"
        )
        return printable(f"{subject} against {self.reference.spec} · {counted(self.rounds, 'round')}")

    def _gist(self) -> str:
        return self.finding

    @property
    def finding(self) -> str:
        spec, first = self.reference.spec, self.first_departure
        if self.game.randomised:
            rate = f"The test accuses at most {FALSE_ALARMS:.1%} of right programs."
            if not first and self.rounds_tested < self.rounds:
                rate = f"Those after round {self.rounds_tested:,} cannot be tested: {_MAGNIFIED}. {rate}"
            if not first:
                return f"The pulls are plausible for {spec}, which is no proof that they are its. {rate}"
            alarm = f"By round {first.round:,} the pulls are implausible for {spec}."
            return f"{alarm} {self._views.suspicion()} {rate}"
        if not first:
            return f"{spec} could have made every pull."
        if self.round > self.game.first_departure:
            others = "Earlier pulls fit if t counts the pulls so far."
        elif self.departures > 1:
            others = f"It is the first of {self.departures:,} departures."
        else:
            others = "No other pull departs."
        return f"In round {first.round:,} {self._views.why_next().text} {others}"

    def _columns(self) -> Columns:
        arms = self._views.snapshot.arms if self.departures else []
        return columns_of(
            [{key: getattr(arm, key) for key in ("name", "pulls", "mean", "lcb", "ucb")} for arm in arms]
        )

    def _sections(self) -> Iterator[Section]:
        yield printable(self.finding)
        if not self.departures:
            return
        yield _numbers(self._views) if self._views.expected() and not self.game.randomised else None
        if causes := self.explanations:
            yield "This fits every round:" if len(causes) == 1 else "Each of these fits every round:"
            yield Table([("", printable(cause.text)) for cause in causes], "<<")
        else:
            yield "No other constant, built-in rule or usual slip fits every round."


def _numbers(views: RecordViews) -> Table:
    """The arms at issue, and the highest of the others."""
    snapshot, expected = views.snapshot, views.expected()
    indices, pulled = snapshot.indices, snapshot.choice
    ranked = snapshot.listed[np.argsort(-indices[snapshot.listed], kind="stable")].tolist()
    arms = sorted([*dict.fromkeys([pulled, *expected, *ranked])][:_MOST_ARMS_SHOWN])
    places = places_to_tell(indices[pulled], indices[expected[0]])
    policy, columns = snapshot.simulation.policy, {"mean": snapshot.estimates}
    if policy.compares_lcbs:
        columns["LCB"] = snapshot.lcbs
    if policy.compares_lcbs or views.has_scores:
        columns[policy.score_name or "UCB"] = indices
    rows: list[tuple[str, ...]] = [("arm", "pulls", *columns, "")]
    for arm in arms:
        numbers = (decimal(column[arm], places) for column in columns.values())
        mark = "← pulled" if arm == pulled else "← expected" if arm in expected else ""
        rows.append((snapshot.names[arm], f"{snapshot.bandit.pulls[arm]:,}", *numbers, mark))
    return Table(rows, f"<>{'>' * len(columns)}<")


def diff(source: ScenarioLike | Run, reference: AlgorithmLike, **keys: Any) -> Audit:
    """Hold a record of pulls, or a `Run` of a policy, against an algorithm. See docs/diff.md."""
    algorithm = as_algorithm(reference)
    if isinstance(source, Run):
        shown, pulls = source, Pulls.played(source)
    else:
        is_bare = isinstance(source, str | Path) and Path(source).suffix.lower() != ".toml"
        scenario = load_scenario(source, **keys, **({"pulls": True} if is_bare else {}))
        if not isinstance(scenario.data, PullRecord):
            raise InputError(f"{scenario.label} is no record of pulls. For a policy, give its Run.")
        shown, pulls = Run(scenario, algorithm), Pulls.recorded(scenario, scenario.data)
    pulls.require_testable(algorithm)
    return Audit.of(shown, algorithm, pulls)
