"""The random generators that a user's code may draw from, behind one interface."""

import pickle
import random
import zlib
from collections.abc import Iterable, Mapping
from functools import lru_cache
from types import ModuleType
from typing import Any

import numpy as np

from bandit_tui.core import draws

Generator = random.Random | np.random.RandomState | np.random.Generator

GLOBAL_GENERATORS: dict[str, Generator] = {
    "random.random": random.random.__self__,  # type: ignore[attr-defined]
    "np.random": np.random.rand.__self__,  # type: ignore[attr-defined]
}
"""The objects behind those modules' functions. scipy draws from the second."""

# Making a generator takes far longer than seeding one.
_SPARE_PYTHONS, _SPARE_NUMPYS = random.Random(0), np.random.RandomState(0)


def state_of(generator: Generator) -> Any:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    return generator.getstate() if isinstance(generator, random.Random) else generator.get_state(legacy=False)


def set_state(generator: Generator, state: Any) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = state
    elif isinstance(generator, random.Random):
        generator.setstate(state)
    else:
        inner = state["state"]
        # numpy reads a list ten times as fast as an array.
        listed = inner | {"key": inner["key"].tolist()} if state["bit_generator"] == "MT19937" else inner
        generator.set_state(state | {"state": listed})


def seeded_state(generator: Generator, key: int, name: str) -> Any:
    """The start of the stream that belongs to this run and name. For one thread at a time."""
    key = draws.subkey(draws.subkey(key, draws.GENERATORS), zlib.crc32(name.encode()))
    if isinstance(generator, np.random.Generator):
        return type(generator.bit_generator)(key).state
    return _old_style_state(isinstance(generator, random.Random), key)


@lru_cache(16)  # Each run is first set up with the same key.
def _old_style_state(is_pythons: bool, key: int) -> Any:
    reseed(spare := _SPARE_PYTHONS if is_pythons else _SPARE_NUMPYS, key)
    return state_of(spare)


def reseed(generator: Generator, key: int) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = type(generator.bit_generator)(key).state
    elif isinstance(generator, random.Random):
        generator.seed(key)
    else:
        generator.seed(divmod(key, 1 << 32))


def fingerprint(generator: Generator) -> bytes:
    return pickle.dumps(state_of(generator))


def generators_in(namespace: Mapping[str, object]) -> dict[str, Generator]:
    """Other than the global ones."""
    return {
        name: value
        for name, value in namespace.items()
        if isinstance(value, Generator)
        and not isinstance(value, random.SystemRandom)
        and value not in GLOBAL_GENERATORS.values()
    }


def generators_within(namespace: Mapping[str, object]) -> dict[str, Generator]:
    """At any depth, each named by the shortest way to it."""
    found, seen = generators_in(namespace), set()
    while namespace:
        deeper: dict[str, object] = {}
        for path, thing in namespace.items():
            if id(thing) not in seen:
                seen.add(id(thing))
                deeper.update((f"{path}.{place}", part) for place, part in enumerate(_parts_of(thing)))
        found |= {path: one for path, one in generators_in(deeper).items() if one not in found.values()}
        namespace = {path: part for path, part in deeper.items() if not isinstance(part, int | float | str)}
    return found


def _parts_of(thing: object) -> Iterable[object]:
    if isinstance(thing, list | tuple | dict):
        return thing.values() if isinstance(thing, dict) else thing
    return () if isinstance(thing, type | ModuleType) else getattr(thing, "__dict__", {}).values()
