"""Cells as people write them: 0.5, 0,5, 50%, $1,250.00, yes, NA, 5 Mar 2024."""

import math
import re
import unicodedata
from collections.abc import Sequence
from contextlib import suppress
from enum import Enum
from functools import lru_cache

import numpy as np
import polars as pl

from bandit_tui.datafiles.shapes import Reading
from bandit_tui.datafiles.wording import ambiguous, quoted
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_MAGNITUDE

Kind = Enum("Kind", "NUMBER ANSWER DATE TEXT MISSING")
_MISSING = ("", "na", "n/a", "nan", "-nan", "<na>", "null", "none", "\\n")
_ANSWERS = {"true": 1.0, "false": 0.0, "yes": 1.0, "no": 0.0, "t": 1.0, "f": 0.0, "y": 1.0, "n": 0.0}
_FAILED_NUMBER = re.compile(r"[-+]?(inf|infinity|∞)|#(n/a|[a-z/0]+[!?]|##+)")
_NUMBER = {
    mark: re.compile(
        rf"(?a)([-+]?)(?=[{mark}]?\d)"
        rf"(\d*|[1-9]\d{{0,2}}(?:[{group} '’]\d{{3}})+|[1-9]\d?(?:[{group}]\d\d)+[{group}]\d{{3}})"
        rf"(?:[{mark}](\d*))?(?:e([-+]?\d{{1,4}}))?( ?%)?"
    )
    for mark, group in (".,", ",.")
}
_MONTH = r"\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DATE = re.compile(
    r"((mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?(\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.](\d\d){1,2}"
    rf"|\d{{4}}[-/]\d\d?|\d\d?/\d{{4}}|\d\d?[-/]{_MONTH}"
    rf"|(\d\d?[-./ ] ?)?{_MONTH}[-/ ](\d\d?,? )?(\d\d){{1,2}})?"
    r"((^|,? |t)\d\d?(:\d\d){1,2}([.,]\d+)? ?([ap]m)?( ?(z|[a-z]{3,4}|[-+]\d\d:?(\d\d)?)){0,2})?"
)


def _tidy(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lower().replace("−", "-").replace("–", "-")


@lru_cache(maxsize=1 << 15)
def _numbers(cell: str) -> dict[str, float]:
    """The cell's value under each decimal mark that fits it."""
    text = re.sub(r"^([-+(]?)[$€£¥₹] ?| ?[$€£¥₹]$", r"\1", _tidy(cell))
    text = re.sub(r"^\(([^-+]+)\)$|^([^-+]+)-$", r"-\1\2", text)
    values = {}
    for mark, pattern in _NUMBER.items():
        if found := pattern.fullmatch(text):
            sign, whole, fraction, exponent, percent = found.groups("")
            # Moving the point, unlike dividing by 100, makes 7.3% exactly 0.073.
            power = int(exponent or 0) - 2 * bool(percent)
            values[mark] = float(f"{sign}0{''.join(filter(str.isdigit, whole))}.{fraction}e{power}")
    return values


def rough_value(cell: str) -> float:
    """Enough to recognise a column by, before the decimal mark is known. NaN if it is no number."""
    return next(iter(_numbers(cell).values()), math.nan)


@lru_cache(maxsize=1 << 15)
def kind_of(cell: str) -> Kind:
    """#N/A and a dash stand where a number should, so they must not pass for names."""
    if _numbers(cell) or _FAILED_NUMBER.fullmatch(text := _tidy(cell)):
        return Kind.NUMBER
    if text in _MISSING or not text.strip("-—?."):
        return Kind.MISSING
    return Kind.ANSWER if text in _ANSWERS else Kind.DATE if _DATE.fullmatch(text) else Kind.TEXT


def is_among(cell: str, marks: Sequence[str]) -> bool:
    return any(_tidy(cell) == _tidy(mark) or rough_value(cell) == rough_value(mark) for mark in marks)


class Notation:
    """How one file writes its numbers. Among `counts`, 1,234 is a whole number."""

    def __init__(self, reading: Reading, separator: str, sample: list[str], *, counts: bool) -> None:
        self._reading, self._counts = reading, counts
        telling = (next(iter(values)) for values in map(_numbers, sample) if len(values) == 1)
        self.mark = {"point": ".", "comma": ","}.get(reading.decimal or "") or next(telling, None)
        # Semicolons come from places that write a thousand as 1.000.
        self._is_point = self.mark == "." or (self.mark is None and separator != ";")
        self._has_answers = sum(kind_of(cell) is Kind.ANSWER for cell in sample) >= min(2, len(sample))

    def value(self, cell: str) -> float:
        if (text := _tidy(cell)) in _MISSING or is_among(cell, self._reading.missing):
            return math.nan
        if text in _ANSWERS and (len(text) > 1 or self._has_answers):
            return _ANSWERS[text]
        if not (values := _numbers(cell)):
            raise InputError(f"{quoted(cell)} is not a number. Mend it, or give --missing if it means none.")
        fitting = {value for mark, value in values.items() if self.mark in (mark, None)}
        if len(fitting) == 2 and self._is_point and "," not in cell:
            return values["."]
        if len(fitting) != 1 and not (fitting and self._counts):
            choices = [(f"a decimal {mark}", {"decimal": mark}) for mark in ("point", "comma")]
            raise ambiguous(f"{quoted(cell)} leaves the decimal mark in doubt", self._reading, *choices)
        if abs(value := max(fitting, key=abs)) > MAX_MAGNITUDE:
            raise InputError(f"{quoted(cell)} is beyond ±{MAX_MAGNITUDE:g}. Scale the rewards down.")
        return value

    def values(self, cells: pl.Series) -> Floats:
        """Plain numbers all at once, and each other spelling once. Infinite where `value` would raise."""
        plain = cells.str.replace_many([",", "."], [".", ","]) if self.mark == "," else cells
        form = pl.Float64 if self.mark or self._is_point else pl.Int64
        if 2 * (numbers := plain.cast(form, strict=False)).null_count() > len(cells):
            numbers = plain.str.strip_chars().str.replace("%$", "e-2").cast(form, strict=False)
        values = numbers.cast(pl.Float64).to_numpy(writable=True)
        values[np.isin(values, list(map(rough_value, self._reading.missing)))] = math.nan
        if (odd := np.flatnonzero(~(np.abs(values) <= MAX_MAGNITUDE))).size:
            words = cells.gather(odd).fill_null("")
            known = dict.fromkeys(words.unique(), math.inf)
            for word in known:
                with suppress(InputError):
                    known[word] = self.value(word)
            values[odd] = words.replace_strict(known, return_dtype=pl.Float64).to_numpy()
        return values
