"""Grading a whole class, on all cores."""

import pickle
import tempfile
from collections import deque
from collections.abc import Generator, Sequence
from concurrent.futures import as_completed
from functools import lru_cache
from pathlib import Path

from bandit_tui.experiments.batch.workers import job_count, processes
from bandit_tui.experiments.grading.assignment import Assignment
from bandit_tui.experiments.grading.confinement import Allowance
from bandit_tui.experiments.grading.examination import examine
from bandit_tui.experiments.grading.gradebook import Grade, Gradebook
from bandit_tui.experiments.grading.roster import Roster
from bandit_tui.experiments.grading.submissions import Submission
from bandit_tui.runs.loading import ScenarioLike
from bandit_tui.support.files import typed_path
from bandit_tui.support.limits import GRADING_MEGABYTES, GRADING_SECONDS


@lru_cache(1)
def _ready(parcel: bytes) -> Assignment:
    """A worker runs no student's code itself. It gets ready once, and every student's process starts so."""
    assignment: Assignment = pickle.loads(parcel)
    assignment.load_references()
    return assignment


def _examine(parcel: bytes, submission: Submission, allowance: Allowance, scratch: str) -> Grade:
    tempfile.tempdir = scratch  # A worker that is stopped cannot tidy up.
    return examine(_ready(parcel), submission, allowance)


def grading(
    assignment: Assignment, submissions: Sequence[Submission], allowance: Allowance, jobs: int | None = None
) -> Generator[Gradebook, None, None]:
    """The gradebook, empty at first, and again each time that it gains a grade."""
    count, grades = min(job_count(jobs), len(submissions)), dict[int, Grade]()

    def so_far() -> Gradebook:
        return Gradebook(assignment.title, tuple(grades[n] for n in sorted(grades)), len(submissions))

    yield so_far()
    assignment.play_rivals(jobs)
    parcel = pickle.dumps(assignment)
    scratch = tempfile.TemporaryDirectory(prefix="bandit-tui-", ignore_cleanup_errors=True)
    with scratch, processes(count) as pool:
        places = {
            pool.submit(_examine, parcel, one, allowance, scratch.name): n
            for n, one in enumerate(submissions)
        }
        for future in as_completed(places):
            grades[places[future]] = future.result()
            yield so_far()


def grade(
    task: ScenarioLike,
    folder: str | Path,
    *,
    timeout: float = GRADING_SECONDS,
    memory: float = GRADING_MEGABYTES,
    shuffle: bool | None = None,
    jobs: int | None = None,
) -> Gradebook:
    """Check a task, or a folder of them, on every submission. This runs their code, and is no sandbox.

    `timeout` is in seconds for each run, and `memory` in megabytes. See docs/grading.md.
    """
    allowance, assignment = Allowance(timeout, memory), Assignment.of(task, shuffle)
    submissions = [one.unpacked() for one in Roster.of(typed_path(folder), assignment.classes).submissions]
    return deque(grading(assignment, submissions, allowance, jobs), maxlen=1).pop()
