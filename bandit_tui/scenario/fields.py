"""The building blocks of the scenario schema."""

from collections.abc import Iterable
from typing import Annotated

from msgspec import Meta, Struct, to_builtins

from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_MAGNITUDE, MAX_ROUNDS, MAX_SEED, MIN_SCALE

Number = Annotated[float, Meta(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Positive = Annotated[float, Meta(ge=MIN_SCALE, le=MAX_MAGNITUDE)]
Spread = Annotated[float, Meta(ge=0, le=MAX_MAGNITUDE)]
Chance = Annotated[float, Meta(ge=0, le=1)]
Round = Annotated[int, Meta(ge=1, le=MAX_ROUNDS)]
Delay = Annotated[int, Meta(ge=0, le=MAX_ROUNDS)]
Seed = Annotated[int, Meta(ge=0, le=MAX_SEED)]


class Block(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """A TOML table."""


def keys_set(block: Struct) -> set[str]:
    return {key for key, value in to_builtins(block).items() if value != ()}


def refuse_keys(keys: Iterable[str], beside: str) -> None:
    """A key that would have no effect is an error, never ignored."""
    for key in sorted(keys):
        raise InputError(f"'{key}' has no meaning with {beside}. Remove it.")
