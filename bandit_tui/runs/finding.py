"""What a typed name means: a bundled scenario, a scenario file, a data file or a world."""

import os
from collections.abc import Container, Sequence
from pathlib import Path

from bandit_tui.plugins.loading.specs import FILE_SPEC, is_world
from bandit_tui.scenario.catalog import bundled_paths
from bandit_tui.support.errors import InputError, unknown
from bandit_tui.support.files import typed_path
from bandit_tui.support.text import printable


def find_scenario(source: str | Path) -> tuple[Path, str]:
    """The file that `source` means, and how a command line should name it."""
    bundled, path = bundled_paths(), typed_path(source)
    if isinstance(source, str) and (name := source.lower()) in bundled:
        return bundled[name], name
    if not source:
        raise InputError("the scenario's name is empty. Name one (see bandit-tui list) or a file.")
    try:
        if path.is_dir():
            raise InputError(f"{source} is a folder. Give a scenario file or a data file in it.")
        if path.exists():
            # Without ./ the name could pass for a flag, a command or a bundled scenario.
            is_plain = path.is_absolute() or (path.suffix and str(path)[0] not in "-~")
            return path, str(path) if is_plain else f"./{path}"
        beside = [other.name for other in path.parent.glob("*.*")]
    except OSError as error:
        raise InputError(f"{str(source)[:200]} cannot be read: {error.strerror}.") from None
    if path.suffix or len(path.parts) > 1:
        raise InputError(f"{source}: no such file. {_other_file(path, beside, bundled)}")
    raise unknown("scenario", str(source), [*bundled, *beside])


def _other_file(path: Path, beside: Sequence[str], bundled: Container[str]) -> str:
    from difflib import get_close_matches

    spellings = {name.casefold(): name for name in beside}
    # A shared ending is half of a short name, so the usual cutoff would offer any file at all.
    if nearest := get_close_matches(path.name.casefold(), spellings, n=1, cutoff=0.8):
        return f"Did you mean '{path.with_name(spellings[nearest[0]])}'?"
    return f"Did you mean the bundled '{path.stem}'?" if path.stem in bundled else "Check the path."


def absolute_path(path: Path | None, word: str) -> Path | None:
    """The absolute path of a file that is not bundled."""
    return path.absolute() if path and word not in bundled_paths() else None


def names_a_world(source: object) -> bool:
    if isinstance(source, str | Path):
        return bool(FILE_SPEC.fullmatch(str(source).strip()))
    return isinstance(source, type) or is_world(source)


def data_file_named(source: str | Path) -> Path | None:
    """None if `source` means a scenario or a world."""
    if names_a_world(source):
        return None
    path, _ = find_scenario(source)
    return None if path.suffix.lower() == ".toml" else path


def data_path_in(folder: Path, written: str) -> Path:
    """A path written on Windows means the same everywhere."""
    if os.path.isfile(folder / written):  # noqa: PTH113 (pathlib's raises on a name that is too long)
        return folder / written
    if printable(written) != written:
        raise InputError(f"{written!r} has a control character. Write / between folders, not \\.")
    return folder / typed_path(written.replace("\\", "/"))
