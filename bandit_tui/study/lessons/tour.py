"""Guided tours: where a stop is, and its caption with the run's numbers filled in."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

import numpy as np

from bandit_tui.algorithms.spec import Algorithm, parse_settings
from bandit_tui.core.bandit import NOBODY
from bandit_tui.plugins.loading.specs import algorithm_among, class_named
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.runs.twins import with_twin
from bandit_tui.scenario.catalog import lesson_after
from bandit_tui.scenario.tour_schema import Stop
from bandit_tui.study.comparing import USUAL_RUNS, CompareSettings
from bandit_tui.study.cursor.breakpoints import OnEvent, next_hit
from bandit_tui.study.cursor.cursor import Cursor, RunSoFar
from bandit_tui.study.cursor.events import event_kind
from bandit_tui.study.ghost import Ghost, is_same
from bandit_tui.study.lessons.panels import panel_index
from bandit_tui.study.viewpoint import Viewpoint
from bandit_tui.support.errors import InputError, located, unknown
from bandit_tui.support.numbers import amount, decimal
from bandit_tui.support.text import printable

if TYPE_CHECKING:
    from bandit_tui.experiments.compare.sweeps import Outcome

YOURS = "yours"
"""What a stop calls the first algorithm that is given with -a."""
_COMPARE = "compare."
_PLACEHOLDER = re.compile(r"(\{\{|\}\}|\{[^{}]*\})")


def _name(lane: RunSoFar, arm: int) -> str:
    return "nobody" if arm == NOBODY else lane.snapshot.names[arm]


def _best(lane: RunSoFar) -> int:
    """The awake arm of highest true mean. An adversary's arms have none."""
    environment = lane.snapshot.game.environment
    return int(environment.best) if environment.setting.has_means else NOBODY


def _pull_bound(lane: RunSoFar, arm: int) -> str:
    limits = lane.run.guarantee.pull_limits if lane.run.guarantee else None
    return "none" if limits is None else amount(np.floor(limits[arm]))


RUN_VALUES: dict[str, Callable[[RunSoFar], str]] = {
    "round": lambda lane: f"{lane.snapshot.round:,}",
    "horizon": lambda lane: f"{lane.run.scenario.horizon:,}",
    "regret": lambda lane: amount(lane.snapshot.values.get("regret", lane.snapshot.headline)),
    "reward": lambda lane: amount(lane.snapshot.total_reward),
    "kl_sum": lambda lane: decimal(lane.snapshot.values.get("kl_sum", 0.0)),
    "bound": lambda lane: amount(lane.run.guarantee.value) if lane.run.guarantee else "none",
    "active": lambda lane: f"{lane.snapshot.active.sum():,}",
    "tried": lambda lane: f"{np.count_nonzero(lane.snapshot.bandit.pulls):,}",
    "last": lambda lane: _name(lane, lane.snapshot.bandit.pulled),
    "paid": lambda lane: "nothing" if lane.snapshot.bandit.pulled == NOBODY else amount(lane.snapshot.reward),
    "next": lambda lane: _name(lane, lane.snapshot.next_arm),
    "leader": lambda lane: _name(lane, lane.watcher.leader),
    "best": lambda lane: _name(lane, _best(lane)),
}
ARM_VALUES: dict[str, Callable[[RunSoFar, int], str]] = {
    "arm": _name,
    "pulls": lambda lane, arm: f"{lane.snapshot.bandit.pulls[arm]:,}",
    "share": lambda lane, arm: f"{lane.snapshot.bandit.pulls[arm] / max(1, lane.snapshot.round):.0%}",
    "pull_bound": _pull_bound,
    "mean": lambda lane, arm: decimal(lane.snapshot.estimates[arm]),
    "lcb": lambda lane, arm: decimal(lane.snapshot.lcbs[arm]),
    "ucb": lambda lane, arm: decimal(lane.snapshot.ucbs[arm]),
    "radius": lambda lane, arm: decimal(lane.snapshot.ucbs[arm] - lane.snapshot.estimates[arm]),
    "score": lambda lane, arm: decimal(lane.snapshot.scores[arm]),
    "true_mean": lambda lane, arm: decimal(lane.snapshot.true_means[arm]),
    "gap": lambda lane, arm: decimal(lane.snapshot.gaps[arm]),
}


Quote = Callable[["Outcome"], str]
Wording = tuple[str | Quote, ...]
"""A text in pieces, some of which wait for Compare's results."""


@dataclass(frozen=True, eq=False)
class Visit:
    """A stop: where it puts the user, and what it says."""

    number: int
    """From 0."""
    count: int
    runs: tuple[Run, ...]
    round: int
    view: Viewpoint
    ghost: Ghost | None
    wordings: tuple[Wording, ...]
    answered: bool = False

    def texts(self, outcome: "Outcome | None" = None) -> list[str]:
        """The caption, the question and the answer."""
        return [
            "".join(one if isinstance(one, str) else one(outcome) if outcome else "…" for one in wording)
            for wording in self.wordings
        ]

    @property
    def quotes_compare(self) -> bool:
        return any(callable(piece) for wording in self.wordings for piece in wording)

    @property
    def awaits_answer(self) -> bool:
        return bool(self.wordings[-1]) and not self.answered

    @property
    def what_follows(self) -> str:
        if self.awaits_answer:
            return "answer"
        if self.number + 1 < self.count:
            return "next stop"
        return "next lesson" if lesson_after(self.runs[0].scenario.label) else "first stop"

    @property
    def reading_seconds(self) -> float:
        """Time to read it, and to look at the page."""
        caption, question, answer = self.texts()
        return 4 + len((answer if self.answered else f"{caption} {question}").split()) / 3


def _algorithm(spec: str, given: Sequence[Algorithm]) -> Algorithm:
    name, _, settings = spec.partition(":")
    if name.strip().lower() != YOURS:
        return algorithm_among(spec, given)
    if not given:
        raise InputError("this stop shows a policy of yours. Give it on the command line, with -a FILE.py.")
    return given[0].with_values(parse_settings(settings))


def uses_given(stops: Sequence[Stop], given: Sequence[Algorithm]) -> bool:
    """Whether any of these stops shows one of these algorithms."""
    names = [spec.partition(":")[0].strip() for stop in stops for spec in stop.algorithms]
    return any(name.lower() == YOURS or class_named(name, given) for name in names) and bool(given)


def runs_of(scenario: Scenario, stop: Stop, given: Sequence[Algorithm]) -> tuple[Run, ...]:
    """Before the stop changes any mean or parameter."""
    scenario = scenario.changed(horizon=stop.horizon, seed=stop.seed, alternative=stop.alternative)
    specs = stop.algorithms or scenario.algorithms[:1]
    return tuple(Run(scenario, _algorithm(spec, given), stop.run) for spec in specs)


def changed_runs(runs: tuple[Run, ...], stop: Stop) -> tuple[Run, ...]:
    """A parameter is set in every algorithm that has it."""
    scenario, algorithms = runs[0].scenario.undealt, [run.algorithm for run in runs]
    if isinstance(stop.means, dict):
        means = {scenario.arm_index(arm): mean for arm, mean in stop.means.items()}
    elif len(means := dict(enumerate(stop.means))) not in (0, len(scenario.names)):
        raise InputError(f"means lists {len(means)} for {len(scenario.names):,} arms. Give one for each.")
    scenario = scenario.with_means(means) if means else scenario
    for key, value in (stop.parameters or {}).items():
        if key not in (known := [name for one in algorithms for name in one.parameters]):
            raise unknown("parameter", key, dict.fromkeys(known))
        algorithms = [one.with_values({key: value}) if key in one.parameters else one for one in algorithms]
    return tuple(Run(scenario, one, stop.run) for one in algorithms)


def compare_at(stop: Stop) -> CompareSettings | None:
    """If the stop shows Compare, or quotes it."""
    is_used = stop.view == "compare" or f"{{{_COMPARE}" in f"{stop.caption}{stop.question}{stop.answer}"
    return _settings_of(stop) if is_used else None


def _settings_of(stop: Stop) -> CompareSettings:
    return CompareSettings(stop.runs or USUAL_RUNS, stop.sweep or "")


def view_of(stop: Stop, runs: tuple[Run, ...], arm: int | None) -> Viewpoint:
    if stop.view == "race" and len(with_twin(runs)) < 2:
        raise InputError('a race needs two to four algorithms, as in ["se", "ucb"], or an alternative.')
    compare = _settings_of(stop)
    view = Viewpoint(stop.view, arm=arm, true_means=stop.true_means, log=stop.log, compare=compare)
    if stop.sweep:
        compare.growing(runs).close()
    if stop.m or stop.epsilon:
        from bandit_tui.experiments.lab.concentration import Lab

        view = replace(view, lab=Lab(m=stop.m or Lab.m, epsilon=stop.epsilon or Lab.epsilon))
    return replace(view, panel=panel_index(stop.panel, view, runs[0]))


def locate(cursor: Cursor, stop: Stop) -> tuple[int, int | None]:
    """The stop's round, and the arm it is about."""
    scenario = cursor.run.scenario
    arm = None if stop.arm is None else scenario.arm_index(stop.arm)
    if stop.event is None:
        return cursor.run.round_from(stop.at or 0), arm
    kind, t = event_kind(stop.event), 0
    for _ in range(stop.nth):
        if not (hit := next_hit(cursor, [OnEvent(kind)], t, scenario.horizon)):
            raise InputError(
                f"this run has no {stop.event} number {stop.nth}. Change nth or the seed, or use at."
            )
        t = hit.round
    concerned = (event.arm for event in cursor.events if event[:2] == (t, kind) and event.arm != NOBODY)
    return t, next(concerned, None) if arm is None else arm


def _place(number: str, count: int) -> int:
    """Of the algorithm with this number."""
    if (number := number.strip() or "1") not in [str(place + 1) for place in range(count)]:
        raise InputError(f"'{number}' is not the number of an algorithm. This stop has {count}.")
    return int(number) - 1


def _value(placeholder: str, lanes: Sequence[RunSoFar], arm: int | None) -> str:
    key, _, which = (part.strip() for part in placeholder.partition(":"))
    if key in RUN_VALUES:
        return RUN_VALUES[key](lanes[_place(which, len(lanes))])
    if key not in ARM_VALUES:
        raise unknown("placeholder", key, [*RUN_VALUES, *ARM_VALUES, f"{_COMPARE}mean"])
    scenario, number = lanes[0].run.scenario, ""
    # An arm's own name may hold a colon.
    if ":" in which and which not in scenario.names:
        which, _, number = (part.strip() for part in which.rpartition(":"))
    about = scenario.arm_index(which) if which else arm
    if about is None:
        raise InputError(f"it needs an arm. Write {{{key}:NAME}}, or give the stop an arm.")
    return ARM_VALUES[key](lanes[_place(number, len(lanes))], about)


def _quote(placeholder: str, lanes: Sequence[RunSoFar], settings: CompareSettings) -> Quote:
    from bandit_tui.study.lessons.quotes import quote  # Late, to keep experiments off the first frame.

    what, _, at = placeholder.removeprefix(_COMPARE).partition("@")
    key, _, number = what.partition(":")
    means = lanes[0].run.scenario.moved_means  # A twin has others, and is no rival.
    runs = tuple(lane.run for lane in lanes if lane.run.scenario.moved_means == means)
    return quote(key.strip(), _place(number, len(settings.compared(runs))), at.strip(), settings, runs)


def filled(text: str, lanes: Sequence[RunSoFar], view: Viewpoint) -> Wording:
    """{ucb} is about the stop's arm and {ucb:NAME} another; {regret:2} and {ucb:NAME:2} racer 2."""

    def value(found: str) -> str | Quote:
        if found in ("{{", "}}"):
            return found[0]
        with located(printable(found[:60])):
            if (placeholder := found[1:-1].strip()).startswith(_COMPARE):
                return _quote(placeholder, lanes, view.compare)
            return printable(_value(placeholder, lanes, view.arm))

    # Text and placeholders take turns.
    pieces = enumerate(_PLACEHOLDER.split(" ".join(text.split())))
    return tuple(value(piece) if place % 2 else printable(piece) for place, piece in pieces if piece)


def wordings_of(stop: Stop, lanes: Sequence[RunSoFar], view: Viewpoint) -> tuple[Wording, ...]:
    return tuple(filled(text, lanes, view) for text in (stop.caption, stop.question, stop.answer))


def visit_to(
    scenario: Scenario, number: int, given: Sequence[Algorithm], cursor_for: Callable[[Run], Cursor]
) -> tuple[Visit, list[Cursor]]:
    """A stop shows the scenario as its file has it, whatever was changed since."""
    stops = scenario.file.tour
    if not stops:
        raise InputError("This scenario has no tour. Press o and choose a lesson.")
    if not 0 <= number < len(stops):
        raise InputError(f"There is no stop {number + 1}. This tour has {len(stops)}.")
    stop = stops[number]
    with located(f"{scenario.label}: tour #{number + 1}"):
        before = runs_of(scenario.original(), stop, given)
        cursors = [cursor_for(run) for run in with_twin(changed_runs(before, stop))]
        runs = tuple(cursor.run for cursor in cursors[: len(before)])
        t, arm = locate(cursors[0], stop)
        view = view_of(stop, runs, arm)
        wordings = wordings_of(stop, [cursor.at(t) for cursor in cursors], view)
        ghost = None if is_same(before[0], runs[0]) else Ghost.played(before[0], runs[0], t)
    return Visit(number, len(stops), runs, t, view, ghost, wordings), cursors
