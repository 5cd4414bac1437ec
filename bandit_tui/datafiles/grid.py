"""A file as named columns, and the numbers of those that are chosen."""

import re
from itertools import chain, zip_longest
from statistics import mode
from typing import TextIO

import numpy as np
import polars as pl

from bandit_tui.datafiles.cells import CellBlock, Row, split
from bandit_tui.datafiles.columns import Column
from bandit_tui.datafiles.conditions import Conditions
from bandit_tui.datafiles.layout import find_layout
from bandit_tui.datafiles.notation import Kind, Notation
from bandit_tui.datafiles.roles import Roles, maybe_trials
from bandit_tui.datafiles.rows import Rows
from bandit_tui.datafiles.shapes import Reading
from bandit_tui.datafiles.vocabulary import PROSE, SUMMARIES, TOTALS, key
from bandit_tui.datafiles.wording import Notes, quoted
from bandit_tui.support.arrays import Bools, Floats
from bandit_tui.support.cancel import check
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.text import counted

_TOTAL = re.compile(rf"(?i)({'|'.join(TOTALS)})\s*:|grand total$")
_MAYBE_NO_ROW = rf"(?i)^\s*(# |({'|'.join(SUMMARIES)}|grand total)[\W_]*($|[:(\[]| - ))"


class Grid:
    def __init__(self, file: TextIO, separator: str | None, reading: Reading, notes: Notes) -> None:
        self._separator, blocks = split(file, separator, reading)
        self._reading, self._notes, self._blocks = reading, notes, chain([first := next(blocks)], blocks)
        sampled = np.flatnonzero(first.widths.cumsum() < 20_000 + 8 * first.widths.max())[:1000]
        rows = [row for row in first.rows(sampled, reading) if row.cells]
        self._header, data = find_layout(rows, reading)
        if not data:
            raise InputError("there is a header but no reward under it. Add the rewards.")
        above = [row.line for row in rows[: -len(data)] if row is not self._header]
        notes.set_aside("line", above, "above the table")
        names = _names(self._header, data)
        self._start, self._width = data[0].line, len(names)
        # With no header, the last cells of every row may come from trailing separators.
        self._needed = min(len(names), max(len(row.cells) for row in (self._header, *data) if row))
        self._gaps = set(range(self._start, data[-1].line)) - {row.line for row in data}
        sample = [row.cells for row in data if not self._why_aside(row, may_be_arm=False)] or [[""]]
        cells = list(zip_longest(names, *sample, fillvalue=""))[: len(names)]
        self.columns = [Column(at, name, rest, reading.missing) for at, (name, *rest) in enumerate(cells)]
        self._conditions = Conditions(reading.where, self.columns)
        self.unwanted_lines: list[int] = []
        """Those that `read` has found not to meet the conditions."""

    def read(self, roles: Roles) -> Rows:
        """Every row, once."""
        self._note_unused(roles)
        notation = self._notation(roles.numbers, counts=roles.are_counts)
        # A bytearray grows in place, so the whole table is never held twice.
        lines, values = bytearray(), bytearray()
        as_text = [(each, pl.Series(dtype=pl.String)) for each in roles.as_text]
        for block in self._blocks:
            check()
            columns = block.cells.get_columns()
            columns += [columns[0].clear(len(block.lines))] * (self._width - len(columns))
            self.unwanted_lines += block.lines[~self._conditions.met_in(columns)].tolist()
            found, kept = self._numbers_in(block, columns, roles, notation)
            lines += block.lines[kept].tobytes()
            values += (found if kept.all() else found[kept]).tobytes()
            for column, cells in as_text:
                if column:
                    cells.append(columns[column.position].fill_null("").str.strip_chars().filter(kept))
        self._conditions.require_all_seen()
        self._notes.remarks += ["Numbers were read with a decimal comma."] * (notation.mark == ",")
        if not lines:
            raise InputError("every row was set aside as totals or notes. Add the rewards.")
        table = np.frombuffer(values).reshape(-1, len(roles.numbers))
        labels, chances, *others = (cells for _, cells in as_text)
        if roles.propensity:
            chances = pl.Series(self._notation([roles.propensity], counts=False).values(chances))
        return Rows(roles, self._notes, np.frombuffer(lines, np.int64), table, labels, chances, *others)

    def _notation(self, columns: list[Column], *, counts: bool) -> Notation:
        sample = [cell for column in columns for cell in column.sample]
        return Notation(self._reading, self._separator, sample, counts=counts)

    def _numbers_in(
        self, block: CellBlock, columns: list[pl.Series], roles: Roles, notation: Notation
    ) -> tuple[Floats, Bools]:
        """With which of the block's rows are data."""
        numbers, names = roles.numbers, None if roles.form == "table" else roles.label
        chosen = pl.concat([columns[each.position] for each in numbers])
        found, kept = notation.values(chosen).reshape(len(numbers), -1).T, block.lines >= self._start
        if roles.are_counts:  # Reports leave a count of no clicks blank.
            found[_is_blank(columns[numbers[0].position]), 0] = 0
        wrong = np.any(np.isinf(found), axis=1) | (block.widths < self._needed)
        texts = {each for each in self.columns if not (each.is_numeric and each.position)} - {*numbers}
        odd = np.flatnonzero(kept & (wrong | self._are_odd(columns, texts)))
        for at, row in zip(odd, block.rows(odd, self._reading), strict=True):
            is_named = names is not None and names.cell(row.cells).strip("-") != ""
            if why := self._why_aside(row, may_be_arm=is_named and not wrong[at]):
                self._notes.set_aside("line", [row.line], why)
                self._gaps.add(row.line)
                kept[at] = False
            else:
                self._check(row, numbers, notation)
        return found, kept

    def _note_unused(self, roles: Roles) -> None:
        """With a word on one that may change what the rows mean."""
        form, numbers = roles.form, roles.numbers
        used = {*numbers, *roles.as_text[form == "table" :], *self._conditions.columns}
        unused = [each for each in self.columns if each not in used and (each.name or any(each.sample))]
        self._notes.set_aside("column", [each.label for each in unused], "")
        remarks = self._notes.remarks
        if form == "log":
            for each in maybe_trials(numbers[0], unused)[:1]:
                remarks.append(f"Each row is one pull. If {each.label} counts pulls, give --trials-column.")

    def _are_odd(self, columns: list[pl.Series], texts: set[Column]) -> Bools:
        """The few rows that need a look of their own: all but empty, too long, or perhaps totals."""
        odd = np.ones(len(columns[0]), bool)
        for cells in columns[self._width > 1 :]:
            if not (odd := odd & _is_blank(cells)).any():
                break
        if odd.any():  # A known name with no reward beside it is no footnote.
            odd &= ~columns[0].is_in(list(filter(None, self.columns[0].sample))).fill_null(False).to_numpy()
        for cells in columns[self._width :]:
            odd |= ~_is_blank(cells)
        for column in texts:
            odd |= columns[column.position].str.contains(_MAYBE_NO_ROW).fill_null(False).to_numpy()
        return odd

    def _why_aside(self, row: Row, *, may_be_arm: bool) -> str:
        """An arm may be called Total or Average, so such a row is left for arithmetic to judge."""
        if not row.cells or (self._header and row.cells == self._header.cells):
            return "the header again" if row.cells else "empty"
        text = " ".join(row.cells)
        is_alone = len(row.cells) == 1 or (self._separator == " " and row.kinds[-1] is Kind.TEXT)
        is_set_off = row.line - 1 in self._gaps and self._width > 1 and " " in text
        if is_alone and row.kinds[0] is Kind.TEXT and (is_set_off or PROSE.match(text)):
            return "notes"
        is_total = key(row.cells[0].partition(" - ")[0]) in SUMMARIES and not may_be_arm
        captions = *row.cells[:2], next(filter(None, row.cells)), *row.cells[self._width :]
        return "totals" if is_total or any(map(_TOTAL.match, captions)) else ""

    def _check(self, row: Row, numbers: list[Column], notation: Notation) -> None:
        if row.line - 1 in self._gaps and len(row.cells) > 1 and set(row.kinds) == {Kind.TEXT}:
            raise InputError(f"a second table starts at line {row.line}. Keep each in a file of its own.")
        if row.width < self._needed or len(row.cells) > self._width:
            raise InputError(
                f"line {row.line}: {quoted(', '.join(row.cells))} has {counted(row.width, 'cell')}, not "
                f"{self._width:,}. Write NA where there is no number, and quote a cell that has a separator."
            )
        for column in numbers:
            with located(f"line {row.line}, column {column.label}"):
                notation.value(column.cell(row.cells))


def _is_blank(cells: pl.Series) -> Bools:
    return (cells.str.strip_chars() == "").fill_null(True).to_numpy()


def _names(header: Row | None, data: list[Row]) -> list[str]:
    """numpy's savetxt puts # before the names, and R's write.table has none for its row numbers."""
    width = mode(row.width for row in data)
    names = [header.cells[0].removeprefix("# "), *header.cells[1:]] if header else [""] * width
    if names[0] == "#" and len(names) == width + 1:
        return names[1:]
    is_from_r = header and header.width == width - 1 and [row.cells[0] for row in data[:2]] == ["1", "2"]
    return ["", *names] if is_from_r else names
