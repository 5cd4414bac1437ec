"""One submission's grade. Each class that the task names is judged in a process of its own."""

import os
import sys
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.compiler.identity import never_cache_users_code
from bandit_tui.experiments.checks.expectation import Expectation
from bandit_tui.experiments.checks.verdict import Verdict, judge
from bandit_tui.experiments.grading.assignment import Assignment, ClassSpec, Exercise
from bandit_tui.experiments.grading.confinement import Allowance, Died, Send, confined
from bandit_tui.experiments.grading.gradebook import Grade, Mark
from bandit_tui.experiments.grading.submissions import Submission
from bandit_tui.plugins.guard.blame import Author, described
from bandit_tui.plugins.loading.own import from_file
from bandit_tui.runs.run import Run, on_begin
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import shell_folder
from bandit_tui.support.text import printable, printable_lines

_SLOW_TO_IMPORT = ("numpy.random", "matplotlib.pyplot", "pandas", "scipy.stats")


class _Playing(NamedTuple):
    """Sent as a run begins, which also starts its time."""

    command: str


def examine(assignment: Assignment, submission: Submission, allowance: Allowance) -> Grade:
    _import_libraries(submission)
    by_class: dict[str, list[Exercise]] = {}
    # The shortest first, so that code which is too slow for long runs keeps as many points as it can.
    for exercise in sorted(assignment.exercises, key=lambda one: one.pattern.likely_rounds):
        by_class.setdefault(exercise.tested.name, []).append(exercise)
    examination = _Examination(submission, allowance)
    for exercises in by_class.values():
        examination.sit(exercises)
    marks = tuple(
        Mark(one.pattern.block.points, examination.verdicts[one.title]) for one in assignment.exercises
    )
    return Grade(submission.name, marks, examination.timed_out)


def _import_libraries(submission: Submission) -> None:
    """Here, once for all students, and on nobody's time."""
    os.environ["MPLBACKEND"] = "agg"  # So that plt.show() returns at once.
    for library in _SLOW_TO_IMPORT:
        package = library.partition(".")[0]
        if package in sys.modules or any(package in text for text in submission.sources.values()):
            with suppress(ImportError):
                import_module(library)


class _Examination:
    def __init__(self, submission: Submission, allowance: Allowance) -> None:
        self.submission, self.allowance = submission, allowance
        self.verdicts: dict[str, Verdict] = {}
        self.timed_out = False
        self.deaths_on_import: dict[Path, str] = {}
        """So that a file which never loads is waited for only once."""

    def sit(self, exercises: Sequence[Exercise]) -> None:
        """Those of one class."""
        try:
            file = self.submission.file_of(exercises[0].tested.name)
        except InputError as error:
            fault, command = str(error), ""
        else:
            is_fatal = file in self.deaths_on_import
            fault, command = (self.deaths_on_import[file], "") if is_fatal else self._judge(exercises, file)
        for exercise in exercises:
            self.verdicts.setdefault(exercise.title, _error(exercise, fault, command))

    def _judge(self, exercises: Sequence[Exercise], file: Path) -> tuple[str, str]:
        """Keeps the verdicts. If the process dies first, gives why, and the command of its last run."""
        home, command = Path.cwd(), None
        try:
            with closing(confined(partial(_work, exercises, self.submission, home), self.allowance)) as news:
                for message in news:
                    if isinstance(message, _Playing):
                        command = message.command
                    else:
                        self.verdicts[message.title] = message
        except Died as death:
            self.timed_out |= death.timed_out
            place = death.place_among(home / source for source in self.submission.sources)
            when = "while it was loading, " * (command is None)
            fault = str(Author(str(file)).failure(when + death.cause, place))
            if command is None:
                self.deaths_on_import[file] = fault
            return fault, command or ""
        return "", ""


def _error(exercise: Exercise, fault: str, command: str = "") -> Verdict:
    label = printable(exercise.pattern.scenario.label)
    return Verdict(label, exercise.title, "error", actual=printable_lines(fault), command=command)


def _work(exercises: Sequence[Exercise], submission: Submission, home: Path, send: Send) -> None:
    """In the student's process, whose own folder is no longer `home`."""
    shell_folder.set(home)
    never_cache_users_code()  # So that no student's time depends on what was graded before.

    @cache
    def loaded(name: str) -> Algorithm:
        file = submission.file_of(name)
        return from_file(home / file, str(file), name)

    def algorithm_for(spec: ClassSpec) -> Algorithm:
        return loaded(spec.name).with_values(spec.values)

    for exercise in exercises:
        try:
            rival = algorithm_for(exercise.own_rival) if exercise.own_rival else exercise.pattern.rival
            verdict = _verdict(exercise, algorithm_for(exercise.tested), rival, send)
        except InputError as error:
            verdict = _error(exercise, str(error))
        except BaseException as error:
            author = Author(str(submission.path), {str(home / file) for file in submission.sources})
            failure = author.failure(f"it raised {described(error)}", author.last_place(error))
            verdict = _error(exercise, str(failure))
        send(verdict)


def _verdict(exercise: Exercise, algorithm: Algorithm, rival: Algorithm | None, send: Send) -> Verdict:
    pattern = exercise.pattern  # Its stand-in may have other arms.
    expectation = replace(
        Expectation.on(pattern.scenario, pattern.number, algorithm, rival), kept=pattern.kept
    )
    latest = [Run(expectation.scenario, algorithm, expectation.runs[0])]

    def command(at: int = 0) -> str:
        with suppress(InputError):
            return printable(latest[0].command(at))
        return ""

    def note(run: Run) -> None:
        if run.algorithm.inputs:
            latest[:] = [run]
            send(_Playing(command()))

    on_begin[:] = [note]
    note(latest[0])
    verdict = replace(judge(expectation, jobs=1), title=exercise.title)
    return replace(verdict, command=command(expectation.at)) if verdict.status == "error" else verdict
