"""Guided tours: what a stop plays, and where it puts the user."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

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
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.study.cursor.events import EVENTS_BY_NAME
from bandit_tui.study.ghost import Ghost, is_same
from bandit_tui.study.lessons.captions import Wording, quotes_compare, wordings_of
from bandit_tui.study.lessons.panels import panel_index
from bandit_tui.study.viewpoint import Viewpoint
from bandit_tui.support.errors import InputError, located, unknown

if TYPE_CHECKING:
    from bandit_tui.experiments.compare.sweeps import Outcome

YOURS = "yours"
"""What a stop calls the first algorithm that is given with -a."""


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
    return _settings_of(stop) if stop.view == "compare" or quotes_compare(stop) else None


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
    kind, t = EVENTS_BY_NAME[stop.event], 0
    for _ in range(stop.nth):
        if not (hit := next_hit(cursor, [OnEvent(kind)], t, scenario.horizon)):
            raise InputError(
                f"this run has no {stop.event} number {stop.nth}. Change nth or the seed, or use at."
            )
        t = hit.round
    concerned = (event.arm for event in cursor.events if event[:2] == (t, kind) and event.arm != NOBODY)
    return t, next(concerned, None) if arm is None else arm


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
