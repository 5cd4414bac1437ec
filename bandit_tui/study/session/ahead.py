"""Compiling ahead of need: what the tour's next stops play, this scenario's Compare, and the next lesson."""

import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core import right_of_way
from bandit_tui.core.compilable import is_built_in
from bandit_tui.core.job import compile_kernel
from bandit_tui.core.simulation import Simulation
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.runs.twins import with_twin
from bandit_tui.scenario.catalog import lesson_after
from bandit_tui.study.comparing import CompareSettings
from bandit_tui.study.cursor.cursor import watched
from bandit_tui.study.cursor.warming import repays_compiling
from bandit_tui.study.lessons import tour
from bandit_tui.study.session.moment import StudyPlan
from bandit_tui.support.errors import InputError

_Screen = tuple[tuple[Run, ...], CompareSettings | None]


class CompilingAhead:
    """On a thread of its own, which waits for a helper process. It turns to each new plan at once."""

    def __init__(self) -> None:
        self._plan: StudyPlan | None = None
        self._news = threading.Event()

    def follow(self, plan: StudyPlan) -> None:
        if self._plan is None:
            threading.Thread(target=self._serve, name="ahead", daemon=True).start()
        if self._plan is None or _prospects(plan) != _prospects(self._plan):
            self._plan = plan
            self._news.set()

    def _serve(self) -> None:
        while self._news.wait() and self._plan:
            self._news.clear()
            for simulation in needed_after(self._plan):
                compile_kernel(simulation)
                right_of_way.give_way()
                if self._news.is_set():
                    break


def _prospects(plan: StudyPlan) -> object:
    scenario, algorithms = plan.chosen_runs[0].scenario, [run.algorithm for run in plan.chosen_runs]
    return id(scenario.origin), algorithms, plan.visit and plan.visit.number


def needed_after(plan: StudyPlan, given: Sequence[Algorithm] | None = None) -> Iterator[Simulation]:
    """The soonest first. A user's code runs only when they ask for it, which `given` does."""
    for runs, compare in _screens_after(plan, given or ()):
        with suppress(InputError):
            yield from _of_screen(runs, compare, _is_ours if given is None else _can_be_compiled)


def _screens_after(plan: StudyPlan, given: Sequence[Algorithm]) -> Iterator[_Screen]:
    scenario = plan.chosen_runs[0].scenario.original()
    if plan.visit:
        yield from _stops(scenario, plan.visit.number, given)
    yield plan.chosen_runs, plan.view.compare
    if not plan.visit:
        yield from _stops(scenario, 0, given)
    if following := lesson_after(scenario.label):
        first = Run(following)
        yield (first,), None
        yield from _stops(first.scenario, 0, ())


def _stops(scenario: Scenario, first: int, given: Sequence[Algorithm]) -> Iterator[_Screen]:
    for stop in scenario.file.tour[first:]:
        with suppress(InputError):  # The stop will say what is wrong with it.
            yield tour.changed_runs(tour.runs_of(scenario, stop, given), stop), tour.compare_at(stop)


def _of_screen(
    runs: tuple[Run, ...], compare: CompareSettings | None, is_wanted: Callable[[Run], bool]
) -> Iterator[Simulation]:
    wanted = filter(is_wanted, with_twin(runs))
    stepped = [run for run in wanted if repays_compiling(run, run.scenario.horizon)]
    yield from map(watched, stepped)
    compared = filter(is_wanted, compare.first_runs(runs) if compare else [])
    yield from (run.blank_simulation() for run in compared)
    if stepped and stepped[0] is runs[0] and any(metric.costly for metric in runs[0].scenario.metrics):
        yield runs[0].blank_simulation(realised=True)


def _is_ours(run: Run) -> bool:
    return is_built_in(run.algorithm.policy) and not run.scenario.setting.in_python


def _can_be_compiled(run: Run) -> bool:
    return run.blank_simulation().engine_for("compiled") == "compiled"
