"""Opening a user's world as a scenario, alone or in place of a scenario file's arms."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from bandit_tui.datafiles.shapes import READING_KEYS
from bandit_tui.plugins.loading.specs import is_world
from bandit_tui.plugins.worlds.code import WorldCode
from bandit_tui.plugins.worlds.own import OwnWorld
from bandit_tui.problems.catalog import posed
from bandit_tui.runs.finding import absolute_path, find_scenario
from bandit_tui.runs.origin import Origin, changed_file, flags_for
from bandit_tui.runs.scenario import Scenario
from bandit_tui.scenario.parsing import folded, read_table
from bandit_tui.scenario.schema import FLAG_KEYS
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.text import printable

_KEYS_OF_ARMS = (
    "means",
    "arms",
    "random_means",
    "distribution",
    "mean",
    "sd",
    "rewards",
    "plausible",
    *READING_KEYS,
)
"""Those of a scenario file that a world takes the place of."""


def world_code(world: object, load_code: bool) -> WorldCode:
    if isinstance(world, WorldCode):
        return world
    if isinstance(world, str | Path) and not load_code:
        raise InputError(
            f"{world}: opening a scenario never runs code. Give a world on the command line or, in Python, "
            "pass its class or load_code=True."
        )
    if isinstance(world, str | Path):
        return WorldCode.from_spec(str(world))
    if not is_world(world):
        raise InputError(
            f"{printable(repr(world)):.60} is no world, since it has no method reward(self, arm)."
        )
    return WorldCode(world)


def from_world(
    code: WorldCode, task: str | None, keys: Mapping[str, Any], changes: Mapping[str, Any]
) -> Scenario:
    """The keys of the scenario file `task` overrule those of the class."""
    own = {key: keys[key] for key in code.parameters if key in keys and (key == "sd" or key not in FLAG_KEYS)}
    code, keys = code.with_values(own), {key: value for key, value in keys.items() if key not in own}
    path, word = (None, "") if task is None else find_scenario(task)
    words = (word, "--world", code.spec) if path else (code.spec,)
    with located(words[0]):
        table = folded(code.scenario_keys)
        if path:
            table = {key: table[key] for key in ("horizon", "algorithms") if key in table}
            table |= {key: value for key, value in read_table(path).items() if key not in _KEYS_OF_ARMS}
        problem, file = posed(table | folded(keys))
        if not problem.takes_worlds:
            raise InputError("this problem has arms of its own, so a world cannot pay its rewards.")
    flags, obstacle = flags_for(keys, table)
    origin = Origin((*words, *flags), file, path, None, obstacle, keys, absolute_path(path, word))
    name = path.stem if path else Path(code.file).name or code.label
    return Scenario(name, problem, changed_file(file, **changes), origin, OwnWorld.of(code))
