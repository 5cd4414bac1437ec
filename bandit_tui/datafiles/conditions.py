"""The rows that `--where` keeps."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import polars as pl

from bandit_tui.datafiles.columns import Column, find_column
from bandit_tui.datafiles.wording import quoted
from bandit_tui.support.arrays import Bools
from bandit_tui.support.errors import InputError


class Conditions:
    """Each is COLUMN=VALUE or COLUMN!=VALUE. Of several values that one column is to have, any will do."""

    def __init__(self, written: Sequence[str], columns: Sequence[Column]) -> None:
        self._values: dict[tuple[Column, bool], list[str]] = defaultdict(list)
        for condition in written:
            name, equals, value = condition.partition("=")
            if not equals:
                raise InputError(f"write --where {quoted(condition)} as COLUMN=VALUE or COLUMN!=VALUE.")
            column = find_column(columns, name.removesuffix("!"))
            self._values[column, not name.endswith("!")].append(value.strip().lower())
        self.columns = {column for column, _ in self._values}
        self._unseen = [(column, value) for (column, _), values in self._values.items() for value in values]

    def met_in(self, block: Sequence[pl.Series]) -> Bools:
        met = np.ones(len(block[0]), bool)
        for (column, is_wanted), values in self._values.items():
            cells = block[column.position].fill_null("").str.strip_chars().str.to_lowercase()
            met &= cells.is_in(values).to_numpy() == is_wanted
            self._unseen = [pair for pair in self._unseen if pair[0] is not column or pair[1] not in cells]
        return met

    def require_all_seen(self) -> None:
        """A misspelt value would otherwise keep or drop rows unnoticed."""
        for column, value in self._unseen:
            raise InputError(f"no row has {quoted(value)} in column {column.label}. Check --where.")
