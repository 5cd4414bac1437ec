"""An object as compiled code finds it: a block of 8-byte slots.

A number takes one slot. An array takes its address and its shape, and is never copied. Parts are inline.
"""

import struct
from collections.abc import Iterator
from functools import reduce
from operator import attrgetter
from typing import cast

import numpy as np

from bandit_tui.core.compilable import ArrayKind, Compilable, Layout, Proxy
from bandit_tui.support.arrays import Ints

SLOT_BYTES = 8
EXACT_INTEGERS = 1 << 53
"""Below this an integer is the same number as a float."""


def slot_count(kind: type | ArrayKind | Layout) -> int:
    if isinstance(kind, Layout):
        return sum(slot_count(field) for _, field in kind.fields)
    return 1 + kind.dimensions if isinstance(kind, ArrayKind) else 1


def _leaves(layout: Layout, holder: str = "") -> Iterator[tuple[str, type | ArrayKind]]:
    holder += "proxy." if issubclass(layout.owner, Proxy) else ""
    for name, kind in layout.fields:
        if isinstance(kind, Layout):
            yield from _leaves(kind, f"{holder}{name}.")
        else:
            yield holder + name, kind


class Packing:
    """It is done for each slice of work, so the layout is gone through only once."""

    def __init__(self, layout: Layout) -> None:
        self._leaves = [*_leaves(layout)]
        self._read = attrgetter(*(path for path, _ in self._leaves))
        self._by_slot = [leaf for leaf in self._leaves for _ in range(slot_count(leaf[1]))]
        self._format = struct.Struct("".join("d" if kind is float else "q" for _, kind in self._by_slot))
        # Python is told numbers along the way, which may then go back to what they were.
        calls_python = layout.calls_python
        self._unsure = np.array([calls_python and isinstance(kind, type) for _, kind in self._by_slot])

    def packed(self, part: Compilable) -> Ints:
        slots: list[object] = []
        for (path, kind), value in zip(self._leaves, self._read(part), strict=True):
            if type(value) is kind:
                slots.append(value)
            elif isinstance(kind, ArrayKind):
                slots += value.ctypes.data, *value.shape
            elif kind is float and isinstance(value, int | np.integer) and abs(int(value)) >= EXACT_INTEGERS:
                raise OverflowError(f"self.{path.rpartition('.')[2]} is too large an integer")
            else:
                slots.append(kind(value))
        return np.frombuffer(self._format.pack(*slots), np.int64)

    def write_back(self, part: Compilable, before: Ints, after: Ints) -> None:
        """Only what may have changed. Of a part that is there twice, the later copy counts."""
        values = self._format.unpack(after.data)
        for slot in np.flatnonzero((before != after) | self._unsure).tolist():
            path, kind = self._by_slot[slot]
            *holders, name = path.split(".")
            setattr(reduce(getattr, holders, part), name, cast(type, kind)(values[slot]))
