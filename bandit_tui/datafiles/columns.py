"""What each column holds, as far as its name and first rows show."""

import re
from collections import Counter
from collections.abc import Container, Iterable, Sequence

import numpy as np

from bandit_tui.datafiles import vocabulary as words
from bandit_tui.datafiles.notation import Kind, is_among, kind_of, rough_value
from bandit_tui.datafiles.wording import listed, quoted
from bandit_tui.support.errors import InputError, unknown
from bandit_tui.support.text import printable

_ROUND_LABEL = re.compile(r"(?i)(r|t|round|day|week|step|trial|user)[ _-]?\d+")


def commonest_kind(cells: Sequence[str]) -> Kind:
    """Numbers win a tie, so that a stray word is reported and does not hide its column."""
    kinds = Counter[Kind](kind for kind in map(kind_of, cells) if kind is not Kind.MISSING)
    kind = max(Kind, key=lambda kind: kinds[kind]) if kinds else Kind.MISSING
    # Y and N, or T and F, are names unless one comes again.
    letters = [cell.lower() for cell in cells if kind_of(cell) is Kind.ANSWER]
    return Kind.TEXT if kind is Kind.ANSWER and len("".join(letters)) == len(set(letters)) else kind


class Column:
    def __init__(self, position: int, name: str, sample: list[str], missing: Sequence[str]) -> None:
        sample = ["NA" if is_among(cell, missing) else cell for cell in sample]
        self.position, self.name, self.sample, self.key = position, name, sample, words.key(name)
        self.label = quoted(name) if name else str(position + 1)
        self.kind = commonest_kind(sample)
        self.is_numeric = self.kind in (Kind.NUMBER, Kind.ANSWER)
        self.numbers = np.array(list(map(rough_value, sample)))
        # The last number may be a total.
        self.values = values = (first := self.numbers[: max(3, len(sample) - 1)])[np.isfinite(first)]
        self.is_whole = self.kind is Kind.NUMBER and values.size > 0 and bool(np.all(values % 1 == 0))
        self.in_unit = bool(np.all((values >= 0) & (values <= 1)))
        filled = list(filter(None, sample))
        self.repeats = len(set(filled)) < len(filled)
        # Words with numbers among them are rewards with mistakes in them.
        self.is_words = self.kind is Kind.TEXT and not values.size
        self.is_remark = self.key in words.REMARKS and not self.is_numeric
        self.is_id = self.key.endswith("_id")
        self.is_stamp = self.is_whole and bool(values.min() > 5e8)
        self.is_time = self.kind is Kind.DATE or self.key in words.TIMES | words.MAYBE_TIMES

    def has_word(self, among: frozenset[str]) -> bool:
        return not among.isdisjoint(self.key.split("_"))

    def crosses(self, other: "Column") -> bool:
        """Whether neither column is the other's groups, cut finer."""
        pairs = set(zip(self.sample, other.sample, strict=True))
        return len(pairs) > max(len(set(self.sample)), len(set(other.sample)))

    def cell(self, cells: list[str]) -> str:
        return cells[self.position] if self.position < len(cells) else ""

    def word(self, columns: Sequence["Column"]) -> str:
        """How a flag may refer to it."""
        is_clear = self.key and sum(each.key == self.key for each in columns) == 1
        return self.name if is_clear and self.name.isprintable() else str(self.position + 1)


def named(columns: Iterable[Column], keys: Container[str]) -> list[Column]:
    return [column for column in columns if column.key in keys]


def find_column(columns: Sequence[Column], wanted: str) -> Column:
    """By name, as exactly as possible, or else by position from 1."""
    for spelling in (str, str.casefold, words.key):
        sought = spelling(wanted.strip())
        if len(found := [each for each in columns if sought and spelling(each.name) == sought]) > 1:
            positions = listed([column.position + 1 for column in found])
            raise InputError(f"columns {positions} are all called {quoted(wanted)}. Give the number of one.")
        if found:
            return found[0]
    if found := [column for column in columns if wanted.strip() == str(column.position + 1)]:
        return found[0]
    raise unknown("column", printable(wanted), [printable(column.name) or column.label for column in columns])


def is_index(column: Column, columns: Sequence[Column], *, of_prices: bool) -> bool:
    """Whether it numbers, dates or identifies the rows."""
    if column.kind is Kind.DATE or (column.key in words.TIMES | words.IDENTIFIERS and len(columns) > 1):
        return True
    counts_trials = column.key in words.TRIALS and named(columns, words.SUCCESSES)
    if len(columns) == 1 or column.kind is Kind.MISSING or column.key in words.NAMES or counts_trials:
        return False
    if column.kind is Kind.TEXT:
        return column.key in words.INDEXES or all(map(_ROUND_LABEL.fullmatch, column.sample[:3]))
    steps, is_big = np.diff(column.values), column.is_whole and not column.in_unit
    is_first = all(columns[at].kind is Kind.MISSING for at in range(column.position))
    if column.key in words.INDEXES:
        is_even = column.is_whole or column.key == "time" or np.allclose(steps, steps[:1])
        # Hours and days of the month start again now and then; a year may never change.
        is_one_way = bool(max(np.sum(steps >= 0), np.sum(steps <= 0)) >= 0.8 * steps.size)
        return (is_first and all(steps > 0) and is_even) or (is_big and is_one_way)
    if not is_first or not column.is_whole or (of_prices and column.name) or column.key in words.SUCCESSES:
        return False
    if not column.name and any(each.name for each in columns):
        return not column.repeats
    every_step, least = np.diff(column.numbers[np.isfinite(column.numbers)]), column.values.min()
    if not (is_big and steps.size and (all(every_step > 0) or all(every_step < 0))):
        return False
    enough = 20 if any(abs(steps) != 1) else 6 if column.name or least > 1 else 3
    stands_out = all(each.in_unit for each in columns if each is not column) and (enough < 20 or least > 1)
    # Numbers this large are dates such as 20240131, or seconds since 1970.
    return bool(len(column.sample) >= enough or stands_out or least > 1e7)
