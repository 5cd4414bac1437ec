"""A run as a scenario file that reopens as exactly that run."""

import os
from pathlib import Path

import tomli_w
from msgspec import structs, to_builtins

from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.runs.run import Run
from bandit_tui.scenario.schema import FileWithData
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import typed_path, writing

NEVER_SAVED = (
    "A scenario file never names code, so it cannot hold a world. y copies a command that opens this."
)


def save_scenario(run: Run, path: Path) -> None:
    """A user's own class is left out, since a scenario never names code."""
    if run.scenario.own_world:
        raise InputError(NEVER_SAVED)
    if run.scenario.origin.played:
        raise InputError(
            "These pulls are in no file for a scenario to name. y copies a command that opens them."
        )
    if path.suffix.lower() != ".toml":
        raise InputError(f"{path} would be opened as a data file. End its name with .toml.")
    scenario = run.scenario
    if scenario.moved is not None and scenario.setting.random_means:
        # The file will list its arms, and so needs the means that this run drew.
        scenario = scenario.with_means(dict(enumerate(run.true_means.tolist())))
    file = structs.replace(
        scenario.written(), horizon=scenario.horizon, run=int(run.index), algorithms=_specs(run)
    )
    if not _is_as_written(run):
        file = structs.replace(file, expect=(), tour=())
    with writing(path, run.inputs) as draft:
        if isinstance(file, FileWithData) and getattr(file, file.data_key) and scenario.origin.data_path:
            file = structs.replace(
                file, **{file.data_key: _seen_from(path.parent, scenario.origin.data_path)}
            )
        try:
            draft.write(tomli_w.dumps(to_builtins(file)).encode())
        except UnicodeEncodeError:
            raise InputError(f"{path}: a file or column name is not valid Unicode. Rename it.") from None


class SaveAs:
    """Saves under a typed name, and replaces a file only when asked twice."""

    def __init__(self) -> None:
        self._warned: set[Path] = set()

    def __call__(self, run: Run, name: str) -> str:
        """Returns what to tell the user."""
        if os.path.lexists(path := typed_path(name)) and path not in self._warned:
            self._warned.add(path)
            raise InputError(f"{path} exists. Press Enter again to replace it, or change the name.")
        save_scenario(run, path)
        hint = f" A scenario names no code, so open it with -a {run.algorithm.spec}."
        return f"Saved {path}." + hint * (not run.algorithm.is_built_in)


def _specs(run: Run) -> tuple[str, ...]:
    own = [run.algorithm.spec] if run.algorithm.is_built_in else []
    return tuple(dict.fromkeys([*own, *(as_algorithm(spec).spec for spec in run.scenario.algorithms)]))


def _is_as_written(run: Run) -> bool:
    """Whether this is the run that the scenario's own file describes, with no flag or change."""
    scenario, origin = run.scenario, run.scenario.origin
    same_scenario = len(origin.words) == 1 and not (origin.obstacle or scenario.is_changed)
    same_algorithm = run.algorithm == as_algorithm(scenario.algorithms[0])
    return same_scenario and same_algorithm and run.index == scenario.file.run


def _seen_from(folder: Path, data_path: Path) -> str:
    # Only the folder is resolved: the name's ending says how the file is read.
    place = data_path.parent.resolve() / data_path.name
    try:
        return Path(os.path.relpath(place, folder.resolve())).as_posix()
    except ValueError:  # Windows has no relative path between drives.
        return place.as_posix()
