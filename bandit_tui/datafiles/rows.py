"""The numbers read from a file, with the line and the column that each came from."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
import polars as pl

from bandit_tui.datafiles.roles import Roles
from bandit_tui.datafiles.wording import Notes
from bandit_tui.support.arrays import Bools, Floats, Ints
from bandit_tui.support.errors import InputError


def extremes(values: Floats) -> tuple[float, float]:
    least, most = (each.reduce(values, axis=None, initial=np.nan) for each in (np.fmin, np.fmax))
    return float(least), float(most)


class Rows(NamedTuple):
    roles: Roles
    notes: Notes
    lines: Ints
    values: Floats
    """A row for each line, with NaN where a cell is missing."""
    labels: pl.Series
    """Each row's arm or round. Empty if no column says."""
    propensities: pl.Series
    times: pl.Series
    campaigns: pl.Series
    visitors: pl.Series
    """These four are empty, except in a log or counts that have them."""

    def without(self, aside: Bools, why: str) -> "Rows":
        if not aside.any():
            return self
        self.notes.set_aside("line", self.lines[aside].tolist(), why)
        series = (self.labels, self.propensities, self.times, self.campaigns, self.visitors)
        kept = (each.filter(~aside) if len(each) else each for each in series)
        return Rows(self.roles, self.notes, self.lines[~aside], self.values[~aside], *kept)

    def arms_among(self, names: Iterable[str]) -> Ints:
        """The place of each row's label."""
        return self.labels.cast(pl.Enum(names)).to_physical().to_numpy().astype(np.int64)

    def report(self, what: str, low: float, high: float) -> str:
        read = f"Read {what} ({self.roles.told()}), with rewards from {low:.6g} to {high:.6g}."
        return " ".join([read, *self.notes.sentences()])

    def refuse(self, wrong: Bools, cause: str) -> None:
        """Raises for the first cell that is `wrong`. Its number takes the place of {0} in `cause`."""
        if wrong.any():
            row, column = divmod(int(np.argmax(wrong)), wrong.shape[1])
            place = f"line {self.lines[row]}, column {self.roles.numbers[column].label}"
            raise InputError(f"{place}: {cause.format(f'{self.values[row, column]:.10g}')}")
