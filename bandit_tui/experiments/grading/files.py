"""A gradebook as CSV, as JUnit XML, and as a report for each student."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from bandit_tui.experiments.checks.checking import CheckReport
from bandit_tui.experiments.checks.junit import write_junit
from bandit_tui.experiments.grading.gradebook import SUMMARY, Gradebook
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import make_folder, writing
from bandit_tui.support.text import spreadsheet_safe

_LONGEST_NAME_BYTES = 200


def rows_to_keep(path: Path, titles: Iterable[str], names: Iterable[str]) -> list[list[str]]:
    """Other students' rows in a gradebook that is there already, so that a late grade wipes none out."""
    try:
        content = path.read_bytes() if path.is_file() and not path.is_relative_to("/dev") else b""
        text = content.decode("utf-8-sig", errors="replace")
        if not (start := re.match(r'"?name"?([,;\t])', text)):
            return []
        heading, *rows = csv.reader(io.StringIO(text, newline=""), delimiter=start[1])
    except (OSError, csv.Error) as error:
        raise InputError(f"{path} cannot be read: {error}. Choose another file name.") from None
    graded = set(map(spreadsheet_safe, names))
    kept = [row for row in rows if any(row) and row[0] not in graded]
    is_alike = heading == [*SUMMARY, *map(spreadsheet_safe, titles), "error"] and start[1] == ","
    if kept and not (is_alike and content.endswith(text.encode())):
        raise InputError(
            f"{path} has grades that would be lost, such as that of {kept[0][0]}, and its columns or its "
            "encoding are not this gradebook's. Choose another file name."
        )
    return kept


def write_gradebook(gradebook: Gradebook, path: Path, kept: Sequence[Sequence[str]] = ()) -> None:
    columns, text = gradebook._columns(), io.StringIO()
    heading, *rows = (
        [spreadsheet_safe(cell) if isinstance(cell, str) else cell for cell in row]
        for row in (columns, *zip(*columns.values(), strict=True))
    )
    by_name = sorted([*rows, *kept], key=lambda row: row[0].casefold())
    csv.writer(text, lineterminator="\n").writerows([heading, *by_name])
    with writing(path) as draft:
        # Without the mark, Excel takes UTF-8 for the local code page.
        draft.write(text.getvalue().encode("ascii" if text.getvalue().isascii() else "utf-8-sig"))


def write_suites(gradebook: Gradebook, path: Path) -> None:
    """A suite for each student."""
    verdicts = (
        replace(mark.verdict, scenario=one.name) for one in gradebook.submissions for mark in one.marks
    )
    write_junit(CheckReport(tuple(verdicts)), path, command="grade")


def make_report_folder(folder: Path, submissions: Path) -> None:
    if folder.resolve().is_relative_to(submissions.resolve()):
        raise InputError(f"{folder} is among the submissions. Put the reports outside {submissions}.")
    make_folder(folder)


def report_paths(folder: Path, names: Iterable[str]) -> dict[str, Path]:
    """File names that any system takes, and that differ even where case does not count."""
    paths, taken = {}, set[str]()
    for name in names:
        stem = re.sub(r'[<>:"/\\|?*]', "_", name).encode()[:_LONGEST_NAME_BYTES].decode(errors="ignore")
        spellings = (f"{stem} ({n})" if n > 1 else stem for n in count(1))
        stem = next(one for one in spellings if one.casefold() not in taken)
        taken.add(stem.casefold())
        paths[name] = folder / f"{stem}.txt"
    return paths


def write_reports(gradebook: Gradebook, paths: Mapping[str, Path]) -> None:
    for grade in gradebook.submissions:
        with writing(paths[grade.name]) as draft:
            draft.write(f"{gradebook.task}\n{grade.feedback}\n".encode())
