"""What a student hands in, and which of its files defines a class. Nothing here runs their code."""

import os
import re
import shutil
import sys
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path

from bandit_tui.experiments.grading.archives import ARCHIVES, unpack
from bandit_tui.plugins.adapting.forms import FORMS
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import make_folder

_LITTER = ("__MACOSX", "__pycache__", "site-packages")
PACKED = (*ARCHIVES, ".rar", ".7z", ".ipynb")
_UNPACKED = ".unpacked"
_IMPORT = re.compile(r"^(?:import (\w+)|from (\w+)[\w.]* import )", re.MULTILINE)
_CHOOSERS = "|".join(["choose", *(form.choose for form in FORMS if not form.library)])


def is_litter(name: str) -> bool:
    return name.startswith(".") or name in _LITTER


def _files_below(top: Path) -> Iterator[Path]:
    for folder, folders, names in os.walk(top):
        folders[:] = [name for name in folders if not is_litter(name)]
        if "pyvenv.cfg" in names:
            folders.clear()
        yield from (Path(folder, name) for name in names if not is_litter(name))


@dataclass(frozen=True)
class Submission:
    name: str
    path: Path
    """As a command would name it."""
    fault: str = ""
    """Why it could not be unpacked."""

    @cached_property
    def files(self) -> list[Path]:
        return sorted(_files_below(self.path)) if self.path.is_dir() else [self.path]

    @cached_property
    def sources(self) -> dict[Path, str]:
        """The text of its Python files."""
        found = {}
        for file in self.files:
            if file.suffix.lower() == ".py" and os.path.isfile(file):  # noqa: PTH113 (pathlib's can raise)
                found[file] = ""
                with suppress(OSError):  # Loading it will say why.
                    found[file] = file.read_text(encoding="utf-8-sig", errors="replace")
        return found

    def unpacked(self) -> "Submission":
        """Itself, unless its code is in archives. What comes out stays, for the commands in its report."""
        archives = [file for file in self.files if file.suffix.lower() in ARCHIVES]
        if self.sources or not archives:
            return self
        folder = self.path.parent / _UNPACKED / self.path.name
        shutil.rmtree(folder, ignore_errors=True)
        make_folder(folder)
        try:
            for archive in archives:
                unpack(archive, folder / archive.relative_to(self.path), is_litter)
        except InputError as error:
            return replace(self, fault=str(error))
        return replace(self, path=folder)

    def missing_packages(self, name: str) -> set[str]:
        """Those that the file with this class imports, and that are neither installed nor handed in."""
        try:
            imported = {"".join(match) for match in _IMPORT.findall(self.sources[self.file_of(name)])}
        except InputError:
            return set()
        own = {Path(part).stem for file in self.sources for part in file.parts}
        return {one for one in imported - own - sys.modules.keys() if not find_spec(one)}

    def file_of(self, name: str) -> Path:
        """Where the class of this name is defined or, with no name, a policy."""
        if not self.sources:
            is_packed = any(file.suffix.lower() in PACKED for file in self.files)
            advice = " Unpack or export what it has." * is_packed
            raise InputError(self.fault or f"{self.path} has no .py file.{advice}")
        files = list(self.sources) if len(self.sources) == 1 else self.defining(name)
        what = f"class {name}" if name else "a policy"
        if not files:
            alike = (re.search(rf"(?im)^class\s+({name})\b", text) for text in self.sources.values())
            hint = next((f" Capitals count, so {match[1]} is not it." for match in alike if match), "")
            raise InputError(f"no file in {self.path} defines {what}.{hint}")
        # A folder of drafts gives way to what lies above it.
        nearest = [file for file in files if len(file.parts) == min(len(one.parts) for one in files)]
        if len({self.sources[file] for file in nearest}) > 1:
            listing = " and ".join(str(file.relative_to(self.path)) for file in nearest)
            raise InputError(f"in {self.path}, {listing} each define {what}. Keep one.")
        return nearest[0]

    def defining(self, name: str) -> list[Path]:
        if name:
            return self._matching(rf"^[ \t]*class\s+{name}\b") or self._matching(rf"^{name}\s*=")
        # A module that the others import holds their base class or their helpers.
        files = self._matching(rf"^\s+def\s+({_CHOOSERS})\b") or self._matching(r"^from bandit_tui\b")
        imported = r"^\s*(from|import)\s+{}\b"
        return [
            one for one in files if not {*self._matching(imported.format(re.escape(one.stem)))} & {*files}
        ]

    def _matching(self, pattern: str) -> list[Path]:
        """By text, so that a file with a syntax error is still found, and then blamed for it."""
        return [file for file, text in self.sources.items() if re.search(pattern, text, re.MULTILINE)]
