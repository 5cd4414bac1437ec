"""Sending a user's class to another process, which may not be able to import it."""

import io
import pickle
from collections.abc import Callable
from hashlib import sha256
from typing import Any

from bandit_tui.core.compiler.parcels import CodePickler
from bandit_tui.plugins.guard.folder import Folder
from bandit_tui.plugins.guard.generators import GLOBAL_GENERATORS
from bandit_tui.plugins.guard.surroundings import between_turns
from bandit_tui.plugins.loading.files import executed

# Unpickling a class again would give it new functions, and lose its machine code.
_known: dict[bytes, tuple[object, Folder | None]] = {}


class _Packer(CodePickler):
    def persistent_id(self, thing: object) -> str | None:
        """`from random import choice` must mean the other process's generator, not a copy of this one's."""
        return next((name for name, generator in GLOBAL_GENERATORS.items() if thing is generator), None)


class _Unpacker(pickle.Unpickler):
    def persistent_load(self, name: str) -> object:
        return GLOBAL_GENERATORS[name]


def packed(sent: object, folder: Folder | None, label: str) -> bytes:
    """As it is now. A class from a file goes as its sources, so that its modules hang together as here."""
    with between_turns(), io.BytesIO() as parcel:
        _Packer(parcel).dump((folder.main, folder.sources, label, folder.name) if folder else sent)
        _known[sha256(parcel.getvalue()).digest()] = sent, folder
        return parcel.getvalue()


def unpacked(parcel: bytes, adapt: Callable[[Any, str], object]) -> tuple[Any, Folder | None]:
    """`adapt` turns what a file has under a name into what was sent."""
    if (digest := sha256(parcel).digest()) not in _known:
        sent, folder = _Unpacker(io.BytesIO(parcel)).load(), None
        if isinstance(sent, tuple):
            shown, _, name = sent[2].rpartition(":")
            folder = executed(Folder(*sent[:2]), shown)
            sent = adapt(getattr(folder.modules[folder.name], name), name)
        # cloudpickle updates a class that it has met before, which so is no longer what older parcels hold.
        for older in [key for key, known in _known.copy().items() if known[0] is sent]:
            _known.pop(older, None)
        _known[digest] = sent, folder
    return _known[digest]
