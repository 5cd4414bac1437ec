"""Where a scenario came from, and the changes made to it since."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from msgspec import structs

from bandit_tui.core.parameters import as_flags, spelled
from bandit_tui.datafiles.shapes import READING_KEYS
from bandit_tui.scenario.parsing import folded, validated
from bandit_tui.scenario.schema import FLAG_KEYS, ScenarioFile
from bandit_tui.support.files import path_from_here

if TYPE_CHECKING:
    from bandit_tui.runs.run import Run

_NEGATABLE_KEYS = ("header", "plausible", "shuffle")
_KEYS_THAT_CHANGE_NO_RUN = (
    "title",
    "description",
    "group",
    "order",
    "algorithms",
    "expect",
    "tour",
    "hide_means",
)


class Origin(NamedTuple):
    words: tuple[str, ...]
    """The command-line arguments that open it."""
    file: ScenarioFile
    """What those arguments give, before any change."""
    path: Path | None = None
    data_path: Path | None = None
    obstacle: str = ""
    """Why no command opens it, for one that was given in Python. `words` then only name it."""
    keys: Mapping[str, Any] | None = None
    """Those that overruled the file's."""
    located_at: Path | None = None
    """The absolute path of the file that `words` name."""
    played: "Run | None" = None
    """The run whose pulls it is a record of."""

    def in_world(self, spec: str) -> "Origin":
        """Where `words` open a user's world, alone or in a scenario file."""
        place = self.words.index("--world") + 1 if self.path else 0
        return self._replace(words=(*self.words[:place], spec, *self.words[place + 1 :]))

    def arguments(self, now: ScenarioFile, moved: Mapping[str, float]) -> list[str]:
        """The command-line arguments that open it, change it to `now` and move these means."""
        words, first = list(self.words), self.file
        if self.located_at:
            place = words[0] == "--pulls"
            words[place] = path_from_here(self.located_at, words[place])
        if now.horizon != first.horizon:
            words += ["--horizon", str(now.horizon)]
        if now.seed != first.seed:
            words += ["--seed", str(now.seed)]
        for name, mean in moved.items():
            words += ["--mean", f"{name}={spelled(mean)}"]
        if now.alternative != first.alternative:
            moves = [f"{name}={spelled(mean)}" for name, mean in (now.alternative or {}).items()]
            words += [word for move in moves or ["none"] for word in ("--alternative", move)]
        for pull in now.forced[len(first.forced) :]:
            words += ["--force", pull]
        return words


def flags_for(
    keys: Mapping[str, Any], written: Mapping[str, Any], is_record: bool = False
) -> tuple[list[str], str]:
    """The flags that overrule what is `written` as these keys do, and what keeps them from it."""
    flagged, unflagged = {}, []
    for key, value in folded(keys).items():
        has_flag = key in (*FLAG_KEYS, *READING_KEYS, "run") and (key != "arms" or is_record)
        is_off = value is None or value is False or (isinstance(value, list | tuple) and not value)
        if has_flag and (not is_off or (value is False and key in _NEGATABLE_KEYS)):
            flagged[key] = value
        elif key not in _KEYS_THAT_CHANGE_NO_RUN and (not is_off or written.get(key)):
            unflagged.append(key)
    obstacle = f"it, since no flag sets {' or '.join(unflagged)} so. Write a scenario file, and open that"
    return [*as_flags(flagged)], obstacle if unflagged else ""


def changed_file(
    file: ScenarioFile,
    *,
    horizon: int | None = None,
    seed: int | None = None,
    forced: Sequence[str] = (),
    alternative: Mapping[str, float] | None = None,
) -> ScenarioFile:
    asked = {"horizon": horizon, "seed": seed, "alternative": alternative}
    given = {key: value for key, value in asked.items() if value is not None}
    checked = validated(folded({**given, "forced": forced}), ScenarioFile)
    changes = {key: None if given[key] == {} else getattr(checked, key) for key in given}
    return structs.replace(file, forced=(*file.forced, *checked.forced), **changes)
