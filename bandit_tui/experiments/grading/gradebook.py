"""Everybody's grades."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import indent
from typing import Any, Literal, NamedTuple

from bandit_tui.core.display.displayed import Displayed, Section
from bandit_tui.core.display.table import Columns, Table
from bandit_tui.experiments.checks.verdict import Verdict
from bandit_tui.support.text import counted

SUMMARY = ("name", "points", "out_of", "status")


def _total(points: list[float]) -> float:
    """Whole where it can be, and with three tenths making 0.3."""
    total = round(math.fsum(points), 9)
    return int(total) if total.is_integer() else total


class Mark(NamedTuple):
    out_of: float
    verdict: Verdict

    @property
    def points(self) -> float:
        return _total([self.out_of] * self.verdict.passed)


@dataclass(frozen=True)
class Grade:
    name: str
    marks: tuple[Mark, ...]
    timed_out: bool = False

    @property
    def points(self) -> float:
        return _total([mark.points for mark in self.marks])

    @property
    def out_of(self) -> float:
        return _total([mark.out_of for mark in self.marks])

    @property
    def error(self) -> str:
        """The first, on one line."""
        errors = (mark.verdict.actual for mark in self.marks if mark.verdict.status == "error")
        return " ".join(line.strip() for line in next(errors, "").splitlines())

    @property
    def status(self) -> Literal["graded", "error", "timeout"]:
        return "timeout" if self.timed_out else "error" if self.error else "graded"

    @property
    def feedback(self) -> str:
        """For the student, who is told of a fault only once."""
        lines, told = [f"{self.name}: {self.points} of {self.out_of} points"], dict[str, str]()
        for mark in self.marks:
            verdict, score = mark.verdict, f"{mark.points}/{_total([mark.out_of])}"
            text = str(verdict)
            if verdict.status == "error" and told.setdefault(verdict.actual, verdict.title) != verdict.title:
                text = text.partition("\n")[0] + f": as for {told[verdict.actual].split()[0]}"
            lines.append(f"{score:>7}  {indent(text, ' ' * 9).lstrip()}")
        return "\n".join(lines)

    def report(self) -> dict[str, Any]:
        checks = [
            {**mark.verdict.report(), "points": mark.points, "out_of": _total([mark.out_of])}
            for mark in self.marks
        ]
        return {key: getattr(self, key) for key in SUMMARY} | {"checks": checks}


@dataclass(frozen=True, repr=False)
class Gradebook(Displayed):
    task: str
    submissions: tuple[Grade, ...]
    """Those that have a grade, by name."""
    handed_in: int

    @property
    def partial(self) -> bool:
        return len(self.submissions) < self.handed_in

    def report(self) -> dict[str, Any]:
        """What `grade --json` prints."""
        return {"submissions": [grade.report() for grade in self.submissions], "partial": self.partial}

    def _heading(self) -> str:
        done = f"{len(self.submissions):,} of " * self.partial
        return f"{self.task} · {done}{counted(self.handed_in, 'submission')}"

    def _gist(self) -> str:
        if not (grades := self.submissions):
            return ""
        statuses = [grade.status for grade in grades]
        counts = {"with full marks": sum(grade.points == grade.out_of for grade in grades)}
        counts |= {"with an error": statuses.count("error"), "out of time": statuses.count("timeout")}
        mean = sum(grade.points for grade in grades) / len(grades)
        tally = (f"{count:,} {what}" for what, count in counts.items() if count)
        return " · ".join([f"mean {mean:,.4g} of {grades[0].out_of} points", *tally])

    def _columns(self) -> Columns:
        grades = self.submissions
        columns = {key: [getattr(one, key) for one in grades] for key in SUMMARY}
        for marks in zip(*(grade.marks for grade in grades), strict=True):
            columns[marks[0].verdict.title] = [mark.points for mark in marks]
        return columns | {"error": [grade.error or None for grade in grades]}

    def _sections(self) -> Iterator[Section]:
        rows = [("name", "points", "status", "blocks lost")]
        for grade in self.submissions:
            lost = (mark.verdict.title.split()[0] for mark in grade.marks if not mark.verdict.passed)
            rows.append((grade.name, f"{grade.points} / {grade.out_of}", grade.status, " ".join(lost)))
        yield Table([*rows], "<><<")
        yield self._gist()
