"""A picker that walks through folders. It looks only at names and sizes."""

import os
from collections.abc import Callable
from contextlib import suppress
from itertools import groupby, islice
from pathlib import Path
from typing import ClassVar

from rich.filesize import decimal
from textual.binding import Binding, BindingType
from textual.containers import Vertical

from bandit_tui.support.errors import InputError
from bandit_tui.support.files import is_folder, typed_path
from bandit_tui.support.text import fitted, printable
from bandit_tui.tui.actions import Reply
from bandit_tui.tui.dialogs.picker import Choice, Picker

_ENDINGS = tuple(
    f".{each}"
    for each in ["toml", "csv", "tsv", "tab", "txt", "dat", "data", "parquet", "xlsx", "xlsm", "xls", "ods"]
)
_PLACES = [Choice("..", "..  up", group="Folders"), Choice("~", "~   home", group="Folders")]
_MOST_LISTED = 300
"""Of files, and of folders. Typing finds the rest."""
_NAME_CELLS = 58


def _listing(folder: Path) -> list[Choice]:
    files, folders = [], []
    try:
        entries = sorted(os.scandir(folder), key=lambda entry: entry.name.casefold())
    except OSError as error:
        raise InputError(f"{folder} cannot be listed: {error.strerror}.") from None
    for entry in entries:
        with suppress(OSError):  # It has gone, or is a link that leads nowhere.
            if entry.is_dir():
                folders.append(Choice(f"{entry.name}/", f"{entry.name}/", group="Folders"))
            elif entry.is_file() and entry.name.lower().removesuffix(".gz").endswith(_ENDINGS):
                label = f"{fitted(printable(entry.name), _NAME_CELLS)} {decimal(entry.stat().st_size):>10}"
                files.append(Choice(entry.name, label, group="Files"))
    return [*files, *_PLACES, *folders]


def _fitting(entries: list[Choice], typed: str) -> list[Choice]:
    """As in a shell, a name that starts with a dot shows only once a dot is typed."""
    shown = [one for one in entries if one in _PLACES or one.key[0] != "." or typed.startswith(".")]
    fitting = [one for one in shown if all(word in one.key.casefold() for word in typed.casefold().split())]
    groups = groupby(fitting, lambda choice: choice.group)
    return [choice for _, group in groups for choice in islice(group, _MOST_LISTED)]


def _short(path: Path) -> Path:
    """From the working folder, if it is inside that."""
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


class Browser(Picker):
    BINDINGS: ClassVar[list[BindingType]] = [Binding("left,backspace", "up", priority=True)]
    keys_hint = "↑↓ select · Enter opens · ← up · Esc closes"

    def __init__(self, folder: Path, open_file: Callable[[Path], Reply]) -> None:
        self._folder, self._entries = folder.resolve(), _listing(folder)
        super().__init__(self._title(), [], lambda name: open_file(_short(self._place(name))), also="a path")

    def _title(self) -> str:
        home, folder = typed_path("~"), self._folder
        shown = str("~" / folder.relative_to(home) if folder.is_relative_to(home) else folder)
        return f"Open a file in {shown if len(shown) <= 55 else '…' + shown[-54:]}"

    def _place(self, typed: str) -> Path:
        return self._folder / typed_path(typed)

    def _enter(self, folder: Path, typed: str = "") -> None:
        try:
            self._entries = _listing(folder)
        except InputError as error:
            self.complain(error)
            return
        left, self._folder = self._folder, folder.resolve()
        self._current = f"{left.name}/" if left.parent == self._folder else ""
        self._typed.value, self._narrowed_by, self._problem.display = typed, None, False
        self.query_one(Vertical).border_title = self.literal(self._title())
        self._narrow()

    def on_input_changed(self) -> None:
        """A typed path leads into its folders one by one."""
        folder, name = os.path.split(self._typed.value)
        if folder and is_folder(self._place(folder)):
            self._enter(self._place(folder), name)
        self._narrow()

    def _narrow(self) -> None:
        self._choices = _fitting(self._entries, self._typed.value)
        super().on_input_changed()

    def accept(self, answer: Callable[[], Reply]) -> None:
        place = self._place(self._marked.key if self._marked else self._typed.value.strip())
        if is_folder(place):
            self._enter(place)
        else:
            super().accept(answer)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """While there is typed text, those keys edit it."""
        return action != "up" or not self._typed.value

    def action_up(self) -> None:
        self._enter(self._folder.parent)
