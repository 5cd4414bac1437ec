"""Paths as users type them, and writing output files without losing anything."""

import logging
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from itertools import count
from pathlib import Path
from typing import BinaryIO

from bandit_tui.support.errors import InputError
from bandit_tui.support.text import printable

_DESCRIPTOR_FOLDERS = re.compile(r"/dev/fd|/proc/(?P<process>\d+)(/task/\d+)?/fd")

shell_folder = ContextVar("shell_folder", default=Path())
"""Where the commands that are printed will be run, if this process has moved away from there."""


def typed_path(text: str | Path) -> Path:
    """With ~ expanded, where no shell has done it."""
    return Path(os.path.expanduser(text))  # noqa: PTH111 (pathlib's raises on ~x)


def is_folder(source: object) -> bool:
    return isinstance(source, str | Path) and os.path.isdir(source)  # noqa: PTH112 (pathlib's can raise)


def path_from_here(path: Path, typed: str) -> str:
    """For a command: as it was typed, unless that no longer leads to `path`, which is absolute."""
    if not path.exists():
        raise InputError(f"{typed} is no longer there, so no command can open it.")
    return typed if (shell_folder.get() / typed_path(typed)).absolute() == path else str(path)


def check_output(path: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a place that cannot be written or is one of `inputs`. Call it before long work."""
    if str(path) == "-":
        raise InputError("'-' is not a file name. To print the file, give /dev/stdout.")
    with _blaming(path):
        if path.is_dir():
            raise InputError(f"{path} is a folder. Give a file name.")
        if not path.parent.is_dir():
            raise InputError(f"{path}: the folder {path.parent} does not exist. Create it first.")
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise InputError(f"{path} is an input of this run and would be lost. Choose another file name.")
        if isinstance(stream := _stream(path), int):
            os.write(stream, b"")
        elif path.exists() and not os.access(path, os.W_OK):
            raise InputError(f"{path} is read-only. Choose another file name.")
        elif stream is None:
            with _draft_for(path):
                pass  # Only trying tells whether a folder takes a new file.


@contextmanager
def writing(
    path: Path, inputs: Iterable[Path] = (), is_whole: Callable[[], bool] = lambda: True
) -> Iterator[BinaryIO]:
    """Yield a draft, which takes the place of `path` only at the end, and only if `is_whole()` then."""
    check_output(path, inputs)
    with _blaming(path):
        if (stream := _stream(path)) is not None:
            with os.fdopen(os.dup(stream), "wb") if isinstance(stream, int) else stream.open("ab") as file:
                yield file
            return
        with _draft_for(path) as draft:
            with draft.open("wb") as file:
                yield file
            draft.replace((path if is_whole() else place_for_partial(path)).resolve())


def make_folder(path: Path) -> None:
    with _blaming(path):
        path.mkdir(parents=True, exist_ok=True)


def place_for_partial(path: Path) -> Path:
    """Where an unfinished result replaces nothing: `path`, or else a new name beside it."""
    if not path.exists() or _stream(path) is not None:
        return path
    folder = path.resolve().parent if path.is_symlink() else path.parent
    names = (f"{path.stem[:60]}.partial{f'-{n}' if n > 1 else ''}{path.suffix}" for n in count(1))
    spare = next(folder / name for name in names if not os.path.lexists(folder / name))
    logging.getLogger(__name__).warning(printable(f"{path} is unchanged. The partial results go to {spare}."))
    return spare


def _stream(path: Path) -> int | Path | None:
    """What must be added to and never replaced: one of our descriptors, or a pipe, a device or another's."""
    try:
        status = path.stat()
    except FileNotFoundError:
        return None
    # /dev/stdout leads through /dev/fd/1 to a plain file, if the shell has sent the output to one.
    link = path
    while not (folder := _DESCRIPTOR_FOLDERS.fullmatch(str(link.parent.resolve()))) and link.is_symlink():
        link = link.parent / link.readlink()
    if folder and folder["process"] in (None, str(os.getpid())):
        return int(link.name)
    for descriptor in (1, 2):
        with suppress(OSError):
            if path.is_file() and os.path.samestat(status, os.fstat(descriptor)):
                return descriptor
    return path if folder or not path.is_file() else None


@contextmanager
def _draft_for(path: Path) -> Iterator[Path]:
    draft = path.resolve().with_name(f".draft-{os.urandom(6).hex()}")
    try:
        draft.touch(path.stat().st_mode & 0o777 if path.exists() else 0o666)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def _blaming(path: Path) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, which is not bad input.
    except OSError as error:
        raise InputError(f"{path} cannot be written: {error.strerror or error}.") from error
