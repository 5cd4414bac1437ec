"""Dates and times as people write them, put in order."""

import re
from contextlib import suppress
from datetime import UTC, datetime
from itertools import product

import numpy as np
import polars as pl

from bandit_tui.datafiles.notation import Kind, kind_of, rough_value
from bandit_tui.support.arrays import Ints

_MOST_PARSED = 20_000
_DAYS = [f"{day} %{year}" for day in ("%d %m", "%m %d", "%d %b", "%b %d", "%b") for year in "Yy"]
_CLOCKS = ["", " %H:%M", " %H:%M:%S", " %I:%M %p", " %I:%M:%S %p"]
# Weekdays, the ends of months' names, fractions of a second and time zones.
_NEEDLESS = r"^(mon|tue|wed|thu|fri|sat|sun)\w*|(?<=[a-z]{3})[a-z]+|(?<=:\d\d)([.,+-]\d.*| ?z| [a-z]{3}.*)$"


def timelines(dates: list[str]) -> list[list[float]]:
    """The dates as numbers, once for each way of reading them all."""
    if all(kind_of(date) is Kind.NUMBER for date in dates[:9]):
        return [list(map(rough_value, dates))]
    with suppress(ValueError):
        moments = map(datetime.fromisoformat, dates)
        return [[moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() for moment in moments]]
    plain = [" ".join(re.findall(r"[\d:]+|[a-z]{2,}", re.sub(_NEEDLESS, "", each.lower()))) for each in dates]
    found = []
    for form in map("".join, product([*_DAYS, "%Y %m %d", "%Y %m", "%m %Y"], _CLOCKS)):
        with suppress(ValueError):
            found.append([datetime.strptime(date, form).replace(tzinfo=UTC).timestamp() for date in plain])
    return found


def ranks_in_time(dates: pl.Series) -> Ints:
    """Equal for equal dates. Those that cannot be read, or can in two ways, keep the order of the file."""
    if not (numbers := dates.cast(pl.Float64, strict=False)).has_nulls():
        return numbers.rank("dense").to_numpy().astype(np.int64)
    if dates.str.contains(r"^\d{4}-\d\d-\d\d").all():
        return dates.rank("dense").to_numpy().astype(np.int64)
    distinct = dates.unique(maintain_order=True)
    readings = timelines(distinct.to_list()) if len(distinct) <= _MOST_PARSED else []
    if len({tuple(np.argsort(moments)) for moments in readings}) == 1:
        distinct = distinct.gather(np.argsort(readings[0], kind="stable"))
    return dates.cast(pl.Enum(distinct)).to_physical().to_numpy().astype(np.int64)
