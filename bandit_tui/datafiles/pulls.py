"""A program's own record: a row for each round, with the arm that it pulled and the reward."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import polars as pl

from bandit_tui.datafiles import vocabulary as words
from bandit_tui.datafiles.columns import Column, find_column, named
from bandit_tui.datafiles.grid import Grid
from bandit_tui.datafiles.notation import Kind, kind_of, rough_value
from bandit_tui.datafiles.reader import opened_as_text
from bandit_tui.datafiles.roles import Roles
from bandit_tui.datafiles.rows import Rows, extremes
from bandit_tui.datafiles.shapes import PullRecord, Reading
from bandit_tui.datafiles.wording import listed, quoted
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_ARMS, require_at_most
from bandit_tui.support.text import counted

_ROUNDS = frozenset(("round", "t", "step", "timestep", "time_step", "iteration"))


def read_pulls(path: Path, reading: Reading) -> PullRecord:
    with opened_as_text(path, reading) as (text, separator, reading, notes):
        grid = Grid(text, separator, replace(reading, header=reading.header is not False), notes)
        if reading.header is None and kind_of(grid.columns[-1].name) in (Kind.NUMBER, Kind.ANSWER):
            return read_pulls(path, replace(reading, header=False))
        rows = grid.read(_roles(grid.columns, reading))
        _require_whole_rounds(rows)
        low, high = extremes(rows.values)
        if ends := reading.range:
            rows.refuse(
                (rows.values < ends[0]) | (rows.values > ends[1]), "{0} is outside --range. Widen it."
            )
        labels = _labels(rows)
        names = _names(labels.unique(maintain_order=True))
        arms = rows._replace(labels=labels).arms_among(names)
        source = f" ({rows.roles.told()})" if reading.header is not False else ""
        what = f"Read {counted(len(arms), 'pull')} of {counted(len(names), 'arm')}{source}."
        return PullRecord(
            names, low, high, " ".join([what, *notes.sentences()]), arms, rows.values[:, 0].copy()
        )


def _roles(columns: list[Column], reading: Reading) -> Roles:
    def role(asked: str | None, exact: str, alike: frozenset[str]) -> Column | None:
        found = named(columns, frozenset([exact])) or named(columns, alike)
        return find_column(columns, asked) if asked else found[0] if len(found) == 1 else None

    arm, reward = (
        role(reading.arm_column, "arm", words.NAMES),
        role(reading.reward_column, "reward", words.REWARDS),
    )
    if len(columns) == 2:
        arm = arm or columns[reward is columns[0]]
        reward = reward or columns[arm is columns[0]]
    if not arm or not reward or arm is reward:
        raise InputError(
            "a record of pulls has the columns arm and reward, or just those two. Its columns are "
            f"{listed([each.label for each in columns], 30)}. Choose with --arm-column and --reward-column."
        )
    rounds = [each for each in named(columns, _ROUNDS) if each.is_whole and each not in (arm, reward)]
    return Roles("log", arm, [reward], time=next(iter(rounds), None))


def _require_whole_rounds(rows: Rows) -> None:
    """Every later pull depends on a round that is missing, so none can be set aside."""
    for line in rows.lines[(rows.labels == "").to_numpy()][:1]:
        raise InputError(f"line {line} names no arm. Fill it in or, if arms sleep, diff the policy itself.")
    rows.refuse(np.isnan(rows.values), "the reward is missing. Every pull needs its own.")
    steps = np.diff(rows.times.cast(pl.Float64, strict=False).to_numpy())
    for at in np.flatnonzero(steps != 1)[:1].tolist():
        raise InputError(
            f"line {rows.lines[at + 1]}: round {rows.times[at + 1]} follows round {rows.times[at]}. "
            "A record holds one run, with a row for every round."
        )


def _labels(rows: Rows) -> pl.Series:
    """A program may write arm 10 as 10.0 or 1.0e+01. A word among such numbers is a slip, and no arm."""
    distinct = rows.labels.unique()
    numbers = dict(zip(distinct, map(rough_value, distinct), strict=True))
    wholes = {
        label: str(int(number)) for label, number in numbers.items() if abs(number) < 1e15 and number % 1 == 0
    }
    if len(wholes) == len(numbers):
        return rows.labels.replace(wholes)
    strays = np.flatnonzero(~rows.labels.is_in([*wholes]).to_numpy()).tolist() if len(wholes) > 1 else []
    if 0 < len(strays) < 0.1 * len(rows.lines):
        line, stray = rows.lines[strays[0]], quoted(rows.labels[strays[0]])
        raise InputError(f"line {line}: the arms are numbers, but this is {stray}. Mend it.")
    return rows.labels


def _names(labels: pl.Series) -> tuple[str, ...]:
    """Numbers count from 0 or from 1, so one that is skipped is an arm that was never pulled."""
    require_at_most(len(labels), MAX_ARMS, "arms")
    if labels.str.contains(r"^(0|[1-9][0-9]{0,3})$").all():
        numbers = labels.cast(pl.Int64).to_list()
        if max(numbers) <= 10 * len(numbers):  # Beyond that they are codes.
            return tuple(map(str, range(min(1, *numbers), max(numbers) + 1)))
    endings = labels.str.extract(r"([0-9]{1,9})$").cast(pl.Int64)
    return tuple(labels if endings.has_nulls() else labels.gather(endings.arg_sort()))
