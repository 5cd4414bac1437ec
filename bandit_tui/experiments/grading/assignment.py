"""The tasks' blocks, made ready before any submission is seen, so that their mistakes cost no student."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.algorithms.spec import parse_settings
from bandit_tui.core.shuffling import Dealer
from bandit_tui.experiments.checks.checking import scenario_files
from bandit_tui.experiments.checks.expectation import Expectation, Kept
from bandit_tui.experiments.checks.likeness import load_reference
from bandit_tui.experiments.checks.measuring import columns_for
from bandit_tui.experiments.checks.sampling import AMPLE_RUNS
from bandit_tui.experiments.grading.submissions import Submission
from bandit_tui.plugins.loading.specs import as_algorithm, registered
from bandit_tui.runs.loading import ScenarioLike, load_scenario
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.files import is_folder
from bandit_tui.support.text import counted, printable


class ClassSpec(NamedTuple):
    """A class that each submission must define, with values for its parameters."""

    name: str
    """Empty for the submission's only policy."""
    values: dict[str, str]


def _class_in(spec: str | None) -> ClassSpec | None:
    """None for an algorithm that is there already. `UCB` is a class: it must never fall back on `ucb`."""
    name, _, settings = (part.strip() for part in (spec or "").partition(":"))
    if name and (not name.isidentifier() or name.replace("_", "-") in (*BUILT_IN, *registered())):
        return None
    return ClassSpec(name, parse_settings(settings))


class Exercise(NamedTuple):
    title: str
    """It starts with its number, which runs on from one task to the next."""
    tested: ClassSpec
    own_rival: ClassSpec | None
    """For `better_than`, where that names another of the student's classes."""
    pattern: Expectation
    """With built-in algorithms standing in for the student's."""


@dataclass(frozen=True, eq=False)
class Assignment:
    title: str
    tasks: tuple[Scenario, ...]
    exercises: tuple[Exercise, ...]

    @classmethod
    def of(cls, source: ScenarioLike, shuffle: bool | None, **opening: Any) -> "Assignment":
        """A task, or a folder of them. `opening` is for `load_scenario`."""
        files: Sequence[ScenarioLike] = _tasks_in(Path(str(source))) if is_folder(source) else [source]
        tasks = tuple(_shuffled(load_scenario(file, **opening), shuffle) for file in files)
        exercises: list[Exercise] = []
        blocks = 0
        for task in tasks:
            if not (own := [*_exercises(task, blocks, f"{task.name} " * (len(tasks) > 1))]):
                raise InputError(
                    f"{task.label} has no [[expect]] block that tests a student's class. "
                    'Add one, with no algorithm or with algorithm = "ClassName".'
                )
            exercises, blocks = exercises + own, blocks + len(task.file.expect)
        title = tasks[0].title if len(tasks) == 1 else printable(Path(str(source)).resolve().name)
        return cls(title, tasks, tuple(exercises))

    @property
    def inputs(self) -> list[Path]:
        return [path for task in self.tasks for path in task.inputs]

    @property
    def classes(self) -> set[str]:
        return {exercise.tested.name for exercise in self.exercises}

    def remarks(self, submissions: Sequence[Submission]) -> Iterator[str]:
        """What would cost students points, or give them some, that its author may not have meant to."""
        for task in self.tasks:
            yield from (printable(f"{task.label}: {remark}") for remark in _remarks_on(task))
        needs = {one.name: set[str]().union(*map(one.missing_packages, self.classes)) for one in submissions}
        for package in sorted(set[str]().union(*needs.values())):
            names = [name for name in needs if package in needs[name]]
            who = names[0] if len(names) == 1 else f"{names[0]} and {counted(len(names) - 1, 'other')}"
            yield printable(
                f"{package} is not installed, but is imported by {who}. Install it, if it is allowed."
            )

    def play_rivals(self, jobs: int | None) -> None:
        """Once for all students: every run that `better_than` can come to ask for."""
        for _, _, own_rival, pattern in self.exercises:
            if pattern.block.better_than and not own_rival:
                least, *further = pattern.sample_sizes
                ample = [size for size in further if size <= AMPLE_RUNS and pattern.samples_rival]
                for start, stop in pairwise(pattern.runs.start + size for size in (0, least, *ample)):
                    columns_for(pattern, pattern.algorithm, range(start, stop), jobs)

    def load_references(self) -> None:
        for pattern in (exercise.pattern for exercise in self.exercises):
            if pattern.block.same_as:
                with located(f"{pattern.scenario.label}: expect #{pattern.number}"):
                    load_reference(pattern)


def _tasks_in(folder: Path) -> list[Path]:
    """Not those further down, where the submissions may be."""
    if files := [file for file in scenario_files(folder) if file.parent == folder]:
        return files
    raise InputError(f"{folder} has no .toml file. Give the tasks first, and then the submissions.")


def _shuffled(task: Scenario, shuffle: bool | None) -> Scenario:
    """`shuffle` overrules the task's key, which by default is on where the arms can be shuffled."""
    if task.file.shuffle is None or shuffle not in (None, task.file.shuffle):
        return task.with_flags(shuffle=task.can_shuffle if shuffle is None else shuffle)
    return task


def _remarks_on(task: Scenario) -> Iterator[str]:
    for number, block in enumerate(task.file.expect, 1):
        if not _class_in(block.algorithm):
            yield f"#{number} tests {block.algorithm}, no student's class, so it is left out."
    if task.shuffles and not Dealer(task.setting).ranks.any():
        yield "no two arms have the same price, prior and vector, so shuffling leaves each in its place."
    if not task.can_shuffle:
        yield "these arms cannot be shuffled, so a submission could rely on their order."


def _exercises(scenario: Scenario, earlier_blocks: int, prefix: str) -> Iterator[Exercise]:
    kept: Kept = {}
    named = {(block.algorithm or "").partition(":")[0].strip() for block in scenario.file.expect}
    stand_in = as_algorithm(scenario.problem.algorithms(scenario.setting)[0])
    for number, block in enumerate(scenario.file.expect, 1):
        with located(f"{scenario.label}: expect #{number}"):
            if not (tested := _class_in(block.algorithm)):
                as_algorithm(str(block.algorithm))
                continue
            own_rival = _class_in(block.better_than) if block.better_than else None
            own_rival = own_rival if own_rival and own_rival.name in named else None
            rival = None if block.rival is None else stand_in if own_rival else as_algorithm(block.rival)
            pattern = Expectation.on(scenario, number, rival or stand_in, rival)
        subject = block.claim or block.metric or f"same as {block.same_as}"
        title = f"#{earlier_blocks + number} {prefix}{tested.name and tested.name + ': '}{subject}"
        yield Exercise(printable(title), tested, own_rival, replace(pattern, kept=kept))
