"""A file of any format as text."""

import gzip
import io
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TextIO

import chardet
import numpy as np
import polars as pl

from bandit_tui.datafiles.frames import PLAIN, GivenFrame
from bandit_tui.datafiles.shapes import Reading
from bandit_tui.datafiles.wording import Notes
from bandit_tui.datafiles.workbook import sheet_as_text
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_DATA_BYTES, MAX_PARQUET_CELLS, require_at_most

# Each further code page is one more that a few Western letters can be mistaken for.
_CODE_PAGES = [f"cp{number}" for number in (932, 949, *range(1250, 1257))]
_ENCODINGS = ["ascii", "utf-8", "utf-8-sig", "utf-16", "gb18030", *_CODE_PAGES]
_JUDGED_BYTES = 200_000
_WEB_PAGE = re.compile(rb"(?i)\s*<(!doctype )?html[\s>]")


@contextmanager
def opened(
    path: Path | GivenFrame, reading: Reading, notes: Notes
) -> Iterator[tuple[TextIO, str | None, Reading]]:
    """The text, its separator if the format fixes it, and the reading with what else the format fixes."""
    if isinstance(path, GivenFrame):
        yield path.as_text(reading.decimal), ",", reading
        return
    try:
        if not path.is_file():
            raise InputError("there is no such file. Check the name and the folder.")
        if path.suffix.lower() in (".json", ".jsonl", ".yaml", ".yml", ".xml", ".html", ".zip", ".pdf"):
            raise InputError(f"{path.suffix} files are not read. Save it as CSV, Parquet or .xlsx.")
        require_at_most(path.stat().st_size, MAX_DATA_BYTES, "bytes")
        is_packed = path.suffix.lower() == ".gz"
        with gzip.open(path) if is_packed else path.open("rb") as file:
            data = file.read(MAX_DATA_BYTES + 1 if is_packed else -1)
            require_at_most(len(data), MAX_DATA_BYTES, "unpacked bytes")
            if data.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")) or reading.sheet is not None:
                yield sheet_as_text(data, reading, notes), "\t", reading
            elif data.startswith(b"PAR1") and data.endswith(b"PAR1"):
                table = pl.scan_parquet(data).select(PLAIN)
                cells = table.select(pl.len()).collect().item() * len(table.collect_schema())
                require_at_most(cells, MAX_PARQUET_CELLS, "cells")
                yield io.StringIO(table.collect().write_csv()), ",", replace(reading, header=True)
            elif _WEB_PAGE.match(data):
                raise InputError("this is a web page. Download the raw file, or save the table as CSV.")
            else:
                name = reading.encoding or _encoding(data)
                if name.lower() not in ("ascii", "utf-8", "utf-8-sig"):
                    notes.remarks.append(f"It was read as {name}; if names look wrong, give --encoding.")
                del data
                file.seek(0)
                yield _decoded(file, name), None, reading
    except (OSError, EOFError, zlib.error, pl.exceptions.PolarsError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or not what its name says"
        raise InputError(f"the file cannot be read: {cause}.") from error
    except UnicodeError as error:
        raise InputError("this is not text in that encoding. Save it as CSV, or give --encoding.") from error


def _decoded(file: Any, encoding: str) -> TextIO:
    try:
        return io.TextIOWrapper(file, encoding)
    except (LookupError, ValueError):
        raise InputError(f"unknown encoding {encoding[:40]!r}. Give one such as utf-8 or cp1252.") from None


def _encoding(data: bytes) -> str:
    """Judged on the first lines with an accent, which may come late in a log. Rows of numbers mislead."""
    start = max(0, int(np.argmax(np.frombuffer(data or b" ", np.uint8) > 127)) - 1000)
    lines = dict.fromkeys(
        line for line in data[start : start + _JUDGED_BYTES].splitlines() if not line.isascii()
    )
    return chardet.detect(b"\n".join(lines), include_encodings=_ENCODINGS)["encoding"] or "utf-8"
