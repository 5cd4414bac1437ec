"""Text as blocks of cells, split by polars."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, dropwhile
from typing import NamedTuple, TextIO

import numpy as np
import polars as pl

from bandit_tui.datafiles.notation import Kind, is_among, kind_of
from bandit_tui.datafiles.shapes import Reading
from bandit_tui.datafiles.vocabulary import MEANS, key
from bandit_tui.datafiles.wording import ambiguous, quoted
from bandit_tui.support.arrays import Ints
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_COLUMNS, MAX_SHEET_CELLS, require_at_most

BLOCK_CHARACTERS = 1 << 22
_NONE = "\x1f"
# A comma may be a decimal mark and a space part of a name, so they count only where no other fits.
_SEPARATORS = ("\t", ";", "|", "::", ",", _NONE, " ")
_COMMA_NUMBERS = re.compile(r"(?:[-+]?\d+(?:,\d+)?(?:[eE][-+]?\d+)?%?(?: +|$))+")
_QUOTED = '"(?:[^"]|"")*"'


class Row(NamedTuple):
    line: int
    cells: list[str]
    """Without padding, or empty cells at the end."""
    kinds: list[Kind]
    width: int


class CellBlock(NamedTuple):
    lines: Ints
    widths: Ints
    cells: pl.DataFrame

    def rows(self, which: Ints, reading: Reading) -> Iterator[Row]:
        for at, row in zip(which, self.cells[which].rows(), strict=True):
            cells = [(cell or "").strip() for cell in row[: self.widths[at]]]
            while cells and not cells[-1]:
                cells.pop()
            kinds = [Kind.MISSING if is_among(cell, reading.missing) else kind_of(cell) for cell in cells]
            yield Row(int(self.lines[at]), cells, kinds, int(self.widths[at]))


def split(file: TextIO, separator: str | None, reading: Reading) -> tuple[str, Iterator[CellBlock]]:
    """The separator, found if it is not given, and the blocks."""
    if not (first := next(texts := _passages(file), "")).strip():
        raise InputError("the file is empty. Give a column for each arm and a row for each round.")
    separator = separator or _find_separator(first, reading)
    return separator, _blocks(chain([first], texts), separator)


def _passages(file: TextIO) -> Iterator[str]:
    """Whole rows, a few megabytes at a time."""
    while text := file.read(BLOCK_CHARACTERS) + file.readline(BLOCK_CHARACTERS):
        # An odd quote may open a cell that goes on over the next lines.
        parts, quotes = [text], text.count('"') if '"' in text else 0
        while quotes % 2 and len(parts) < 200:
            parts.append(file.readline(BLOCK_CHARACTERS))
            quotes += parts[-1].count('"')
        if text.count("\0", 0, 1000) > 2 or len(text) - text.rfind("\n") > BLOCK_CHARACTERS:
            raise InputError("this is not text with a row on each line. Save it as CSV, or give --encoding.")
        yield "".join(parts).lstrip("\ufeff").removesuffix("\x1a").removesuffix("\n") + "\n"


def _blocks(texts: Iterable[str], separator: str) -> Iterator[CellBlock]:
    line, mark = 1, separator.replace("::", "\t")
    for text in texts:
        if separator == " ":
            text = pl.Series([text]).str.replace_all(r"[ \t]{2,}|\t", " ").str.replace_all("(?m)^ | $", "")[0]
        data = _strictly_quoted(text.replace(separator, mark), mark, line).encode()
        # polars pads a short row, which would put its last arms to sleep, so the cells are counted here.
        codes = np.frombuffer(data, np.uint8)
        breaks = np.flatnonzero(codes == ord("\n"))
        outside = ~np.logical_xor.accumulate(codes == ord('"')) if b'"' in data else np.ones(len(data), bool)
        firsts = np.r_[0, np.flatnonzero(outside[breaks])[:-1] + 1]
        starts, between = np.r_[0, breaks + 1][firsts], (codes == ord(mark)) & outside
        widths = np.add.reduceat(between, starts, dtype=np.int32) + 1
        with located(f"line {line + firsts[widths.argmax()]}"):
            require_at_most(int(widths.max()), min(MAX_COLUMNS, MAX_SHEET_CELLS // len(widths)), "columns")
        schema = dict.fromkeys(map(str, range(widths.max())), pl.String)
        cells = pl.read_csv(data, has_header=False, separator=mark, schema=schema, missing_columns="insert")
        yield CellBlock(line + firsts, widths, cells)
        line += len(breaks)


def _strictly_quoted(text: str, mark: str, line: int) -> str:
    """polars follows RFC 4180, which has no padding round quotes and no inch marks."""
    if '"' not in text or pl.Series([text]).str.contains(f'^(?:(?:{_QUOTED}|[^"{mark}\n]*)[{mark}\n])*$')[0]:
        return text

    def mended(cell: re.Match[str]) -> str:
        if cell[2] and cell[2].lstrip().startswith('"') and cell[2].count('"') % 2:
            line_of_cell = line + text.count("\n", 0, cell.start())
            raise InputError(f"line {line_of_cell}: a quote is never closed. Close it or remove it.")
        return cell[1] or '"' + cell[2].replace('"', '""') + '"'

    start, end, plain = f"(?<![^{mark}\n])", f"(?=[{mark}\n])", f"[^{mark}\n]*"
    return re.sub(f'{start}(?: *({_QUOTED})[ \t]*?{end}|((?={plain}"){plain}))', mended, text)


def _find_separator(text: str, reading: Reading) -> str:
    """The separator that sets numbers apart. General sniffers trip on titles and decimal commas."""
    lines = [line[:2000] for line in text.split("\n", 200)[:-1] if line.strip()]
    # A tab at the edge of a line marks a sleeping arm, unless tabs are only ever padding.
    lines = lines if any("\t" in line.strip() for line in lines) else [line.strip() for line in lines]
    votes = {each: sum(_sets_apart(line, each) for line in lines) for each in _SEPARATORS}
    separator = next((each for each in _SEPARATORS if 2 * votes[each] > max(votes.values())), ",")
    if separator not in (",", _NONE) or not votes[","]:
        return separator
    # Lines such as 0,5 hold one fraction or two whole numbers.
    data = list(dropwhile(lambda line: not _COMMA_NUMBERS.fullmatch(line), lines))
    heading, numeric = "".join(lines[: -len(data)][-1:]), list(filter(_COMMA_NUMBERS.fullmatch, data))
    if re.search(r",\S" if separator == _NONE else ",", heading) or reading.decimal == "point":
        return ","
    if separator == _NONE or 2 * len(numeric) <= len(data):
        return separator
    if reading.decimal or key(heading) in MEANS or all(" " in line for line in numeric):
        return " " if " " in "".join(numeric) else _NONE
    for form, fitting in (("[01](,[01])?", ","), ("0(,.*)?|1(,0*)?", _NONE)):
        if all(re.fullmatch(form, line) for line in numeric):
            return fitting
    if heading or re.search(r",0\d|%", " ".join(numeric)):
        choices = ("one number", {"decimal": "comma"}), ("two", {"decimal": "point"})
        raise ambiguous(f"{quoted(numeric[0])} may be one number or two", reading, *choices)
    return ","


def _sets_apart(line: str, separator: str) -> bool:
    cells = re.sub(_QUOTED, lambda cell: "0" if _is_value(cell[0][1:-1]) else "x", line).split(separator)
    if separator == " " and any(cell != cell.strip(",;|") for cell in cells):
        return False
    return (len(cells) > 1 or separator == _NONE) and any(map(_is_value, cells[:50] + cells[-50:]))


def _is_value(cell: str) -> bool:
    return kind_of(cell) in (Kind.NUMBER, Kind.ANSWER)
