"""Whether an expectation is met, with what was expected, what was found, and the run to look at."""

import math
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from textwrap import indent
from typing import Any, Literal

import numpy as np

from bandit_tui.experiments.checks.expectation import Expectation
from bandit_tui.experiments.checks.findings import Finding, findings, run_in
from bandit_tui.experiments.checks.likeness import first_unlike
from bandit_tui.experiments.checks.measuring import Measured, measure
from bandit_tui.support.errors import InputError
from bandit_tui.support.text import printable, printable_lines

_MARKS = {"passed": "ok   ", "failed": "FAIL ", "error": "ERROR"}


@dataclass(frozen=True)
class Verdict:
    scenario: str
    title: str
    status: Literal["passed", "failed", "error"]
    """An error is a run that could not be played; `actual` then says why."""
    expected: str = ""
    actual: str = ""
    command: str = ""
    """Opens the offending run in the app."""
    seconds: float = 0.0

    @property
    def passed(self) -> bool:
        return self.status == "passed"

    @property
    def details(self) -> str:
        if self.status == "error":
            return f"{self.actual}\nopen      {self.command}" if self.command else self.actual
        actual = self.actual.replace("\n", "\n          ")
        lines = f"expected  {self.expected}", f"actual    {actual}", f"open      {self.command}"
        return "\n".join(lines if self.command else lines[:2])

    def __str__(self) -> str:
        line = f"{_MARKS[self.status]} {self.title}"
        if self.passed:
            return f"{line}: {self.actual}; expected {self.expected}"
        return f"{line}\n{indent(self.details, ' ' * 6)}"

    def report(self) -> dict[str, Any]:
        keys = ("scenario", "title", "status", "expected", "actual", "command")
        return {key: getattr(self, key) or None for key in keys}


def judge(expectation: Expectation, jobs: int | None = None) -> Verdict:
    started = time.perf_counter()
    verdict = Verdict(printable(expectation.scenario.label), expectation.title, "passed")
    try:
        if expectation.block.same_as:
            verdict = _by_likeness(expectation, verdict)
        else:
            verdict = _by_metric(expectation, verdict, jobs)
    except InputError as error:
        verdict = replace(verdict, status="error", actual=printable_lines(str(error)))
    return replace(verdict, seconds=time.perf_counter() - started)


def _by_metric(expectation: Expectation, verdict: Verdict, jobs: int | None) -> Verdict:
    measured, found = _settled(expectation, jobs)
    expected = " and ".join(one.expected for one in found)
    actual = "; ".join(dict.fromkeys(one.actual for one in found))
    verdict = replace(verdict, expected=printable(expected), actual=printable(actual))
    if failed := next((one for one in found if not one.holds), None):
        return replace(verdict, status="failed", command=_command(expectation, measured, failed.offender))
    return verdict


def _by_likeness(expectation: Expectation, verdict: Verdict) -> Verdict:
    reference = expectation.algorithms[-1]
    claim = "are plausible for" if reference.policy.draws_lots else "could all be those of"
    verdict = replace(
        verdict, expected=printable(f"pulls that {claim} {reference.spec}"), actual="no departure"
    )
    if not (audit := first_unlike(expectation)):
        return verdict
    lines = f"run {audit.shown.index}: {audit.finding}", *(cause.text for cause in audit.explanations)
    actual = "\n".join(map(printable, lines))
    return replace(verdict, status="failed", actual=actual, command=printable(audit.command or ""))


def _settled(expectation: Expectation, jobs: int | None) -> tuple[Measured, list[Finding]]:
    """Plays further runs only while a claim wants them, and keeps a claim's first settled finding."""
    measured, found = Measured(*np.empty((3, 0))), list[Finding]()
    for size in expectation.sample_sizes:
        start = expectation.runs.start
        more = measure(expectation, range(start + len(measured.values), start + size), jobs)
        measured = Measured(*np.hstack([measured, more]))
        latest = list(findings(expectation, measured))
        found = [
            new if old.wants_more_runs else old for old, new in zip(found or latest, latest, strict=True)
        ]
        if not any(one.wants_more_runs for one in found):
            break
    return measured, found


def _command(expectation: Expectation, measured: Measured, row: int) -> str:
    """At the round in which it happened, for a metric that is about an event."""
    events = {"good_event": measured.first_misses[row], "eliminated_at": measured.values[row]}
    at = min(events.get(expectation.block.metric) or math.inf, expectation.at)
    with suppress(InputError):  # What was made in Python may have no command.
        return printable(run_in(expectation, row).command(int(at)))
    return ""
