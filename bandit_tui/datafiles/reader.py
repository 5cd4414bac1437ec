"""From a path and the reading options to a table, a log or a list of arms."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TextIO

import numpy as np

from bandit_tui.datafiles.builders import build
from bandit_tui.datafiles.candidates import choose
from bandit_tui.datafiles.frames import GivenFrame
from bandit_tui.datafiles.grid import Grid
from bandit_tui.datafiles.keywords import reword, reworded
from bandit_tui.datafiles.shapes import AmbiguousData, ArmList, Reading, RefusedData, RewardLog, RewardTable
from bandit_tui.datafiles.source import opened
from bandit_tui.datafiles.totals import find_totals
from bandit_tui.datafiles.wording import Notes
from bandit_tui.support.errors import InputError, located, unknown
from bandit_tui.support.limits import MAX_MAGNITUDE
from bandit_tui.support.text import printable


@contextmanager
def _refusing() -> Iterator[None]:
    try:
        yield
    except AmbiguousData:
        raise
    except InputError as error:
        raise RefusedData(*error.args) from error


@contextmanager
def opened_as_text(
    path: Path | GivenFrame, reading: Reading
) -> Iterator[tuple[TextIO, str | None, Reading, Notes]]:
    """Errors inside become RefusedData with the path in front, or stay AmbiguousData."""
    notes, reading = Notes(), replace(reading, decimal=reading.decimal and reading.decimal.lower())
    with located(printable(str(path))), _refusing():
        low, high = reading.range or (0, 1)
        if not -MAX_MAGNITUDE <= low < high <= MAX_MAGNITUDE:
            raise InputError(f"--range {low:g} {high:g} is no range. Give two finite numbers, lower first.")
        if reading.decimal not in (None, "point", "comma"):
            raise unknown("decimal mark", reading.decimal, ("point", "comma"))
        if reading.blank not in (None, "zero", "skip"):
            raise unknown("value of blank", reading.blank, ("zero", "skip"))
        with opened(path, reading, notes) as (text, separator, reading):
            yield text, separator, reading, notes


def read_data(path: Path | GivenFrame, reading: Reading) -> RewardTable | RewardLog | ArmList:
    with opened_as_text(path, reading) as (text, separator, reading, notes):
        grid = Grid(text, separator, reading, notes)
        roles = choose(grid.columns, reading)
        rows = grid.read(path.without_index(roles) if isinstance(path, GivenFrame) else roles)
        # Totals add up all the rows, so they are found first.
        rows = rows.without(find_totals(rows), "totals")
        rows = rows.without(np.isin(rows.lines, grid.unwanted_lines), "by --where")
        if reading.where and not len(rows.lines):
            raise InputError("no row meets every --where. Leave one out.")
        return build(rows, reading)


def read_frame(frame: GivenFrame, reading: Reading) -> RewardTable | RewardLog | ArmList:
    """By the rules of a file, but with advice for someone who is writing Python."""
    with located(frame):
        reading = frame.settled(reading)
    try:
        data = read_data(frame, reading)
    except InputError as error:
        reword(error, reading)
        raise error from None
    return replace(data, report=reworded(data.report, reading))
