"""A reading as someone makes it up by hand: a kind of file, and a role for some of its columns."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from bandit_tui.datafiles.candidates import choose
from bandit_tui.datafiles.columns import Column, is_index
from bandit_tui.datafiles.grid import Grid
from bandit_tui.datafiles.roles import ARMS, FORMS, Roles, keys_against_counts
from bandit_tui.datafiles.shapes import AmbiguousData, Reading
from bandit_tui.datafiles.source import opened
from bandit_tui.datafiles.vocabulary import COSTS
from bandit_tui.datafiles.wording import Notes
from bandit_tui.support.errors import InputError

KINDS = tuple(form for form, kind in FORMS.items() if all(kind.numbers.values()))
"""The forms that flags can ask for."""
_ROLE_KEYS = {"columns", *(key for kind in FORMS.values() for key in kind.keys.values())}
_NOT_ABOUT_SPLITTING: dict[str, Any] = dict.fromkeys(
    ("range", "blank", "minimise", "propensity_column", "trials_column")
)


def _roles_by_position(roles: Roles) -> dict[int, str]:
    return {column.position: role for role, columns in roles.by_role().items() for column in columns}


@dataclass(frozen=True)
class Draft:
    columns: Sequence[Column]
    options: Reading
    """All of the reading that names no column."""
    form: str
    roles: Mapping[int, str]
    """By the column's position."""

    @property
    def roles_on_offer(self) -> list[str]:
        return list(FORMS[self.form].keys)

    @property
    def free_roles(self) -> list[str]:
        """Those that one more column could have."""
        taken = () if self.form == "table" else self.roles.values()
        return [role for role in self.roles_on_offer if role not in taken]

    def with_role(self, position: int, role: str | None) -> "Draft":
        """Takes the role from the column that had it, unless several can."""
        others = {at: own for at, own in self.roles.items() if own != role or self.form == "table"}
        roles = others | {position: role}
        draft = replace(self, roles={at: own for at, own in sorted(roles.items()) if own})
        # Otherwise the reader would find an optional column again, by its name.
        key = FORMS[self.form].optional.get(self.roles.get(position, ""))
        return draft.with_options(**{key: ""}) if key and role is None else draft

    def with_form(self, form: str) -> "Draft":
        """A table starts with every column of numbers. The others keep the arms and the first numbers."""
        unset = dict.fromkeys([*FORMS[self.form].optional.values(), "trials_column"])
        blank = replace(self, form=form, roles={}).with_options(returns=False, **unset)
        if form == "table":
            numbers = [each for each in self.columns if each.is_numeric]
            arms = [each for each in numbers if not is_index(each, self.columns, of_prices=False)]
            return replace(blank, roles={each.position: ARMS for each in arms})
        if self.form == "table":
            return blank
        heirs = dict(zip([ARMS, *FORMS[self.form].numbers], blank.roles_on_offer[:2], strict=False))
        return replace(blank, roles={at: heirs[own] for at, own in self.roles.items() if own in heirs})

    def with_options(self, **changes: Any) -> "Draft":
        options = replace(self.options, **changes)
        return replace(self, options=replace(options, minimise=options.minimise or None))

    def with_columns(self, columns: Sequence[Column]) -> "Draft":
        roles = {at: role for at, role in self.roles.items() if at < len(columns)}
        return replace(self, columns=columns, roles=roles)

    def as_reading(self) -> tuple[Reading, "Draft"]:
        """With no flag that the file can do without. Also this draft, with any role that the reader adds."""
        columns = list(self.columns)
        with suppress(InputError):
            unasked = choose(columns, self.options)
            if (unasked.form, _roles_by_position(unasked)) == (self.form, self.roles):
                return self.options, self
        reading = replace(self.options, **self._role_keys())
        if any(columns[at].has_word(COSTS) for at in self.roles):  # The screen shows that it is off.
            reading = replace(reading, minimise=bool(reading.minimise))
        # The reader would guess at what is left open, and might take the file for another kind.
        if self.roles and (self.form == "table" or set(self.roles.values()) != {ARMS}):
            with suppress(InputError):
                if (chosen := choose(columns, reading)).form == self.form:
                    return reading, replace(self, roles=_roles_by_position(chosen))
        lacking = " or ".join(role for role in self.free_roles if role not in FORMS[self.form].optional)
        raise InputError(
            f"No column holds the {lacking} yet. Select one, and press its role's number."
            if lacking
            else "No flags ask for this reading. Choose another kind of file."
        )

    def _role_keys(self) -> dict[str, Any]:
        words = {at: self.columns[at].word(self.columns) for at in self.roles}
        if self.form == "table":
            return {"columns": tuple(words.values())}
        keys = FORMS[self.form].keys
        named = {keys[role]: words[at] for at, role in self.roles.items() if role in keys}
        for at in (at for at, role in self.roles.items() if role == "rewards"):
            named |= keys_against_counts(self.columns[at], self.columns)
        return named


class DataFile:
    """Looks at a file's first rows, once for each way of splitting them."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._peek = lru_cache(8)(self._first_rows)

    def _first_rows(self, reading: Reading) -> list[Column]:
        with opened(self.path, reading, notes := Notes()) as (text, separator, reading):
            return Grid(text, separator, reading, notes).columns

    def columns(self, options: Reading) -> list[Column]:
        return self._peek(replace(options, returns=False, **_NOT_ABOUT_SPLITTING))

    def drafts(self, readings: Sequence[Reading]) -> Iterator[Draft]:
        """One for each reading or, if that is ambiguous, each candidate. None where no columns show."""
        for reading in readings:
            naming = {key for key in _ROLE_KEYS if getattr(reading, key)}
            options = Reading(**{key: value for key, value in reading.given().items() if key not in naming})
            columns = []
            try:
                roles = choose(columns := self.columns(options), reading)
                yield Draft(columns, options, roles.form, _roles_by_position(roles))
            except AmbiguousData as error:
                yield from self.drafts([each for each in error.candidates if each != reading])
            except InputError:
                if columns:
                    yield Draft(columns, options, "table", {}).with_form("table")
