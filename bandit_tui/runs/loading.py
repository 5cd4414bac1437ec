"""Opening a scenario from its name, its file, a data file, a list of means or a world's class."""

from collections.abc import Iterator, Mapping, Sequence, ValuesView
from contextlib import nullcontext
from pathlib import Path
from typing import Any, Protocol

from bandit_tui.core.parameters import each_spelled, spelled
from bandit_tui.datafiles.series import FRAME, Means, means_in
from bandit_tui.datafiles.shapes import READING_KEYS, Reading
from bandit_tui.plugins.loading.specs import algorithm_among
from bandit_tui.problems.catalog import posed
from bandit_tui.runs.finding import absolute_path, data_file_named, data_path_in, find_scenario, names_a_world
from bandit_tui.runs.origin import Origin, changed_file, flags_for
from bandit_tui.runs.scenario import Scenario
from bandit_tui.scenario.parsing import folded, read_table
from bandit_tui.scenario.schema import FileWithData, ScenarioFile
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.memory import require_room_for
from bandit_tui.support.text import counted

CHANGE_KEYS = ("horizon", "seed", "forced", "alternative")
"""Those that an open scenario can change."""

_NO_FILE = "data that has no file. Save it as CSV or Parquet, and give load_scenario the path"


class Shaped(Protocol):
    """An array, or a Series or a frame of pandas or polars."""

    @property
    def shape(self) -> tuple[int, ...]: ...


class Paying(Protocol):
    """A user's world."""

    def reward(self, *arguments: Any) -> Any: ...


ScenarioLike = Scenario | type | Paying | str | Path | Sequence[Any] | Mapping[Any, Any] | Shaped


def load_scenario(
    source: ScenarioLike, *, world: object = None, load_code: bool = False, **keys: Any
) -> Scenario:
    """Open a bundled scenario by name, a `.toml` file, a data file, a data frame, or arms with these means.

    `keys` are top-level scenario keys, such as `horizon=1000` or `arm_column="ad"`, and overrule the file's.
    `pulls=True` says that the file is a program's record of its pulls.

    A world's class or instance can be the `source`, or the `world` that replaces a scenario file's arms.
    `load_code` lets either be a .py file, which is then run.
    """
    if world is not None and (
        not isinstance(source, str | Path) or data_file_named(source) or names_a_world(source)
    ):
        raise InputError(
            "--world replaces the arms of a .toml file or a lesson. Name one, or give the world alone."
        )
    if isinstance(source, Scenario):
        for key in sorted(keys.keys() - CHANGE_KEYS):
            raise InputError(
                f"the scenario is already open, so '{key}' cannot be set. Give it to load_scenario."
            )
        return source.undealt.changed(**keys)
    changes: dict[str, Any] = {key: keys.pop(key) for key in CHANGE_KEYS if key in keys}
    if world is not None or names_a_world(source):
        from bandit_tui.runs.worlds import from_world, world_code

        code, task = (source, None) if world is None else (world, str(source))
        return _with_known_algorithms(from_world(world_code(code, load_code), task, keys, changes))
    if isinstance(source, str | Path):
        return _from_path(source, keys, changes)
    values = list(source) if isinstance(source, Iterator | ValuesView) else source
    if means := means_in(values):
        return (_from_means if means.names is None else _from_named_means)(means, keys, changes)
    return _from_frame(values, keys, changes)


def _from_means(means: Means, keys: Mapping[str, Any], changes: Mapping[str, Any]) -> Scenario:
    with located("--curve" if "curve" in keys else "--means"):
        problem, file = posed(folded({"means": means.values, **keys}))
    listing = ",".join(map(spelled, means.values))
    name = f"means {listing}" if len(listing) <= 40 else f"{len(means.values):,} arms"
    # With their points, whole means cannot be taken for decimal commas.
    flags, obstacle = flags_for(keys, {})
    words = "--means", ",".join(map(repr, means.values)), *flags
    if "curve" in keys:
        name, words = "curve", words[2:]
    origin = Origin(words, file, obstacle=obstacle)
    return Scenario(name, problem, changed_file(file, **changes), origin)


def _from_named_means(means: Means, keys: Mapping[str, Any], changes: Mapping[str, Any]) -> Scenario:
    arms = [{"name": name, "mean": mean} for name, mean in zip(means.names or (), means.values, strict=True)]
    with located(name := counted(len(arms), "arm")):
        problem, file = posed(folded({"arms": arms, **keys}))
    return Scenario(name, problem, changed_file(file, **changes), Origin((name,), file, obstacle=_NO_FILE))


def _from_frame(source: object, keys: Mapping[str, Any], changes: Mapping[str, Any]) -> Scenario:
    require_room_for("polars")
    from bandit_tui.datafiles.frames import frame_of
    from bandit_tui.datafiles.reader import read_frame

    with located(FRAME):
        frame = frame_of(source)
        problem, file = posed({"rewards": FRAME} | frame.keys(folded(keys)))
    data = read_frame(frame, reading_of(file))
    origin = Origin((FRAME,), file, obstacle=_NO_FILE)
    return Scenario(FRAME, problem, changed_file(file, **changes), origin, data)


def reading_of(file: ScenarioFile, is_written: bool = False) -> Reading:
    given = {key: getattr(file, key) for key in READING_KEYS}
    given |= {key: each_spelled(given[key]) for key in ("missing", "where")}
    if is_written:  # A scenario file's keys are settled, so nothing that it leaves out is asked about.
        given |= {"minimise": bool(given["minimise"]), "blank": given["blank"] or "skip"}
        if given["arm_column"] and given["reward_column"]:
            given["trials_column"] = given["trials_column"] or ""
    return Reading(**given)


def reloaded(old: Scenario) -> Scenario:
    """With its files as they are now, and the changes that were made since it was opened."""
    origin, first = old.origin, old.origin.file
    if old.own_world:
        from bandit_tui.runs.worlds import from_world

        task = old.label if origin.path else None
        opened = from_world(old.own_world.code.reloaded(), task, origin.keys or {}, {})
    else:
        opened = load_scenario(old.label, **origin.keys or {})
    new = opened.changed(
        horizon=old.file.horizon if old.file.horizon != first.horizon else None,
        seed=old.seed if old.seed != first.seed else None,
        forced=old.file.forced[len(first.forced) :],
        alternative=(old.file.alternative or {}) if old.file.alternative != first.alternative else None,
    )
    moved = {new.arm_index(name): mean for name, mean in old.moved_means.items() if name in new.names}
    return new.with_means(moved) if moved else new


def _from_path(source: str | Path, keys: Mapping[str, Any], changes: Mapping[str, Any]) -> Scenario:
    path, word = find_scenario(source)
    others = {key: value for key, value in keys.items() if key != "pulls"}
    is_record = keys.get("pulls") is True
    is_toml = path.suffix.lower() == ".toml" and not is_record
    with located(source):
        table = read_table(path) if is_toml else {"rewards": path.name}
        problem, file = posed({"pulls": path.name, **folded(others)} if is_record else table | folded(keys))
    changed = changed_file(file, **changes)
    data_path, data = None, None
    if isinstance(file, FileWithData) and (written := getattr(file, file.data_key)):
        require_room_for("polars")
        from bandit_tui.datafiles.reader import read_data

        with located(f"{source}: {file.data_key}") if is_toml else nullcontext():
            data_path = data_path_in(path.parent, written) if is_toml else path
            data = (problem.read or read_data)(data_path, reading_of(file, is_toml))
    flags, obstacle = flags_for(others, table, is_record)
    words = ("--pulls", word, *flags) if is_record else (word, *flags)
    origin = Origin(words, file, path, data_path, obstacle, keys, absolute_path(path, word))
    return _with_known_algorithms(
        Scenario(path.stem if is_toml else path.name, problem, changed, origin, data)
    )


def _with_known_algorithms(scenario: Scenario) -> Scenario:
    with located(f"{scenario.label}: algorithms"):
        for spec in scenario.algorithms:
            algorithm_among(spec, (), "leave it out here, and give it with -a FILE.py:{}")
    return scenario
