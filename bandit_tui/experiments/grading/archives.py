"""Unpacking what students hand in as zip or tar files."""

import tarfile
import zipfile
from collections import deque
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PureWindowsPath
from shutil import copyfileobj
from typing import IO, Any, NamedTuple

from bandit_tui.support.errors import InputError

ARCHIVES = (".zip", ".tar", ".gz", ".tgz", ".bz2", ".xz")
_MOST_MEGABYTES = 200
_MOST_ARCHIVES = 20


class _Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], IO[bytes] | Any]


def _members(archive: Path) -> Iterator[_Member]:
    """Its plain files, and so no links. Students misname archives, so the content tells the format."""
    if tarfile.is_tarfile(archive):
        with tarfile.open(archive) as tar:
            yield from (
                _Member(one.name, one.size, partial(tar.extractfile, one)) for one in tar if one.isfile()
            )
    elif zipfile.is_zipfile(archive):
        with zipfile.ZipFile(archive) as zipped:
            files = (one for one in zipped.infolist() if not one.filename.endswith(("/", "\\")))
            yield from (_Member(one.filename, one.file_size, partial(zipped.open, one)) for one in files)
    else:
        raise InputError("it is damaged, or is no zip or tar file")


def _is_archive(file: Path) -> bool:
    """Not a compressed table, and not a document that is a zip inside."""
    return file.suffix.lower() in ARCHIVES and (tarfile.is_tarfile(file) or zipfile.is_zipfile(file))


def unpack(archive: Path, folder: Path, is_litter: Callable[[str], bool]) -> None:
    """Every file lands inside `folder`, whatever its name says. With no code, its archives are opened."""
    size, waiting = 0, deque([(archive, folder)])
    try:
        for _ in range(_MOST_ARCHIVES):
            (packed, place), files = waiting.popleft(), []
            for member in _members(packed):
                path = PureWindowsPath(member.name)  # This reads both kinds of slash.
                parts = [part for part in path.parts if part not in (path.anchor, "..")]
                if any(map(is_litter, parts)):
                    continue
                if (size := size + member.size) > _MOST_MEGABYTES << 20:
                    raise InputError(f"it holds more than {_MOST_MEGABYTES} MB")
                (target := place.joinpath(*parts)).parent.mkdir(parents=True, exist_ok=True)
                with member.open() as source, target.open("wb") as copy:
                    copyfileobj(source, copy)
                files.append(target)
            if not any(file.suffix.lower() == ".py" for file in files):
                waiting += ((one, Path(f"{one}.d")) for one in files if _is_archive(one))
            if not waiting:
                return
        raise InputError(f"it holds more than {_MOST_ARCHIVES} archives")
    except Exception as error:  # Each compression has errors of its own for a damaged file.
        raise InputError(f"{archive} cannot be unpacked: {str(error).rstrip('.')}.") from None
