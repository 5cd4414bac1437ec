"""Keeps machine code between runs. A file that is stale or damaged is never loaded, only replaced."""

import glob
import hashlib
import os
import pickle
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

from platformdirs import user_cache_path

from bandit_tui.core import LOADED_AT
from bandit_tui.core.compiler.identity import USERS
from bandit_tui.core.compiler.machine import processor

_PACKAGE = Path(__file__).parents[2]
_PATIENCE_SECONDS = 20
_MOST_TURNS = 6
# Each edit of a policy makes new ones.
_MOST_OF_USERS = 200


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:32]


@cache
def source_digest() -> str | None:
    """Covers every source file. None after an edit, since what is in memory may be older than the files."""
    # Unlike pathlib, this follows links to folders and skips hidden files, such as editors' locks.
    names = sorted(glob.glob("**/*.py", root_dir=_PACKAGE, recursive=True))  # noqa: PTH207
    sources = {name: (_PACKAGE / name).read_bytes() for name in names}
    if any(LOADED_AT < (_PACKAGE / name).stat().st_mtime <= time.time() for name in names):
        return None
    return _digest(b"".join(name.encode() + b"\0" + source for name, source in sources.items()))


@cache
def _tools() -> str:
    return repr((*map(version, ("numba", "llvmlite", "numpy")), sys.version, processor()))


def _paths(identity: str) -> list[Path]:
    """Where a kernel may be kept, the best place first."""
    if not (sources := source_digest()):
        return []
    installation = f"bandit-tui-{_digest(os.fsencode(_PACKAGE))[:8]}"
    folders = [_PACKAGE / "__pycache__", user_cache_path() / installation]
    if chosen := os.environ.get("NUMBA_CACHE_DIR"):
        folders = [Path(chosen) / installation]
    whose = USERS if identity.startswith(USERS) else "ours"
    name = f"{sources}-{whose}-{_digest((identity + _tools()).encode())}.kernel"
    return [folder / name for folder in folders]


def _checksum(path: Path, code: bytes) -> bytes:
    return _digest(path.name.encode() + code).encode()


def read(identity: str) -> tuple[Any, ...] | None:
    for path in _paths(identity):
        with suppress(OSError):
            checksum, _, code = path.read_bytes().partition(b"\n")
            if checksum == _checksum(path, code):
                with suppress(OSError):
                    os.utime(path)  # So that it is not the next to go.
                return tuple(pickle.loads(code))
    return None


@contextmanager
def claimed(identity: str) -> Iterator[None]:
    """While one process compiles a kernel, the others that want it wait, such as a class's sessions."""
    from filelock import FileLock

    with ExitStack() as held:
        for path in _paths(identity):
            with suppress(OSError, NotImplementedError):
                # A holder may have been suspended. Then one more takes over, and not all that wait.
                for lock in (f"{path}.lock", *(f"{path}.lock{turn}" for turn in range(1, _MOST_TURNS))):
                    with suppress(TimeoutError):
                        held.enter_context(FileLock(lock, _PATIENCE_SECONDS))
                        break
                break
        yield


def write(identity: str, entry: tuple[Any, ...]) -> None:
    if source_digest.__wrapped__() != source_digest():  # What was imported since may be of another version.
        return
    code = pickle.dumps(tuple(entry))
    for path in _paths(identity):
        with suppress(OSError):  # Half a file, from a full disk or a second writer, fails its checksum.
            path.parent.mkdir(parents=True, exist_ok=True)
            for old in path.parent.glob("*.kernel*"):
                if old == path or not old.name.startswith(f"{source_digest()}-"):
                    shutil.rmtree(old, ignore_errors=True)
                    old.unlink(missing_ok=True)
            path.write_bytes(_checksum(path, code) + b"\n" + code)
            _drop_least_used(path.parent)
            return


def _drop_least_used(folder: Path) -> None:
    with suppress(OSError):
        of_users = sorted(folder.glob(f"*-{USERS}-*.kernel*"), key=lambda path: path.stat().st_mtime)
        for old in of_users[:-_MOST_OF_USERS]:
            old.unlink()
