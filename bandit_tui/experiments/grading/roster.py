"""Who has handed in what, going by the entries of a folder."""

from collections.abc import Collection, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from bandit_tui.experiments.grading.submissions import PACKED, Submission, is_litter
from bandit_tui.support.errors import InputError
from bandit_tui.support.text import counted, printable

_MOST_NAMED = 5


class Roster(NamedTuple):
    submissions: list[Submission]
    """By name."""
    remarks: list[str]

    @classmethod
    def of(cls, folder: Path, classes: Collection[str] = (), tasks: Collection[Path] = ()) -> "Roster":
        """Each folder, Python file and archive in it. A file, or one student's folder, is a class of one."""
        entries = _entries(folder)
        named = _named(entries)
        if not named:
            raise InputError(
                f"{folder} has no submissions. Give each student a .py file, a folder or an archive in it."
            )
        in_order = sorted(named, key=lambda name: (name.casefold(), name))
        submissions = [Submission(_shown(name), named[name]) for name in in_order]
        if _are_parts_of_one(submissions, classes):
            remark = f"{folder} has each class just once, so it is graded as one student's."
            return cls([Submission(_shown(folder.resolve().name), folder)], [printable(remark)])
        used = {path.resolve() for path in (*named.values(), *tasks)}
        left = [one.name for one in entries if one.resolve() not in used and one.name != "__init__.py"]
        return cls(submissions, [*_remark_on(left)])

    def only(self, names: Sequence[str]) -> list[Submission]:
        """A student's name, or that of what they handed in. With none, everybody."""
        known = {one.path.name: one for one in self.submissions} | {one.name: one for one in self.submissions}
        if unknown := [name for name in names if name not in known]:
            raise InputError(f"there is no submission {unknown[0]!r}. Put it among the others first.")
        return [one for one in self.submissions if not names or one in map(known.get, names)]


def _entries(folder: Path) -> list[Path]:
    try:
        if folder.is_file():
            return [folder]
        return sorted(one for one in folder.iterdir() if not is_litter(one.name))
    except OSError as error:
        raise InputError(
            f"{folder} cannot be read: {error.strerror}. Give the folder of submissions."
        ) from None


def _named(entries: Sequence[Path]) -> dict[str, Path]:
    named = {entry.name: entry for entry in entries if entry.is_dir()}
    files = [entry for entry in entries if not entry.is_dir()]
    for file in (file for file in files if file.suffix.lower() == ".py"):
        named[file.name if file.stem in named else file.stem] = file
    for file in (file for file in files if file.suffix.lower() in PACKED):
        named.setdefault(file.stem.removesuffix(".tar"), file)
    named.pop("__init__", None)
    return named


def _shown(name: str) -> str:
    """Escaped and not replaced, so that names which differ still do."""
    return name if printable(name) == name else ascii(name)[1:-1]


def _are_parts_of_one(entries: Sequence[Submission], classes: Collection[str]) -> bool:
    """Whether loose files share the classes out, as task1.py and task2.py do. Students would repeat them."""
    if sum(any(file.suffix.lower() in PACKED for file in one.files) for one in entries) > 1:
        return False  # One may be what the student is about to hand in.
    homes = [[one.path for one in entries if one.defining(name)] for name in classes if name]
    is_shared_out = all(len(paths) <= 1 and all(map(Path.is_file, paths)) for paths in homes)
    return is_shared_out and len({path for paths in homes for path in paths}) > 1


def _remark_on(left: Sequence[str]) -> Iterator[str]:
    """So that nobody drops out of the gradebook unnoticed, and no second upload does."""
    if left:
        more = f" and {counted(len(left) - _MOST_NAMED, 'other')}" * (len(left) > _MOST_NAMED)
        listing = ", ".join(left[:_MOST_NAMED]) + more
        yield printable(f"Not graded, being no code or a second file under one name: {listing}.")
