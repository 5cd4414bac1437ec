"""What a kind of bandit problem declares. The rest of the package knows a problem only through this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.contrast import MovedArm
from bandit_tui.core.environment import Environment
from bandit_tui.core.events import EventKind
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.metric import Metric
from bandit_tui.core.policy import Policy
from bandit_tui.core.setting import Setting
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.datafiles.shapes import Data, Reading
from bandit_tui.problems.evidence import Evidence
from bandit_tui.problems.names import arm_named
from bandit_tui.problems.views import Views
from bandit_tui.scenario.schema import ScenarioFile
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.text import printable
from bandit_tui.theory.guarantees import Guarantee


class World(NamedTuple):
    """What a scenario's keys build."""

    names: tuple[str, ...]
    environment: Environment
    """No run has begun on it."""
    remark: str = ""
    """For whoever opens the scenario."""
    has_movable_means: bool = False
    evidence: Evidence | None = None
    """What its means rest on, where they are rates in data."""
    learners: tuple[str, ...] = ()
    """What a data file opens with, where the usual algorithms would learn nothing from it."""
    can_shuffle: bool = False
    """Whether its game can be played on a `Shuffled` environment."""


class Floor(NamedTuple):
    """A lower bound on the headline metric, for any algorithm."""

    key: str
    """In JSON, whose value is `constant`."""
    constant: float | None = None
    """None where it does not apply."""
    note: str = ""
    label: str = ""
    curve: Callable[[Floats], Floats] | None = None
    """From rounds."""


@dataclass(frozen=True)
class Problem:
    schema: type[ScenarioFile]
    build: Callable[[Any, Data | None, Floats | None], World]
    """From an instance of `schema`, the data that it names, and any moved means: NaN where one is not."""
    game: Callable[[Environment, Policy, Setup], Game]
    metrics: Callable[[Setting], tuple[Metric, ...]]
    """The first is the headline: runs are ranked by it, and less is better."""
    algorithms: Callable[[Setting], tuple[str, ...]]
    """For a scenario that names none, the most fitting first."""
    examples: tuple[str, ...]
    """Bundled scenarios or files, which the tests put through every command and tab."""
    views: Callable[[Snapshot, Guarantee | None], Views] = Views
    floors: Callable[[Environment], tuple[Floor, ...]] | None = None
    with_means: Callable[[Any, Data | None, Floats], ScenarioFile] | None = None
    """The file to save once means were moved. Needed if they can be."""
    with_arms: Callable[[Any, Data | None, int], ScenarioFile] | None = None
    """The file with this many arms, which then needs no data."""
    game_in_blocks: Callable[[Environment, Policy, Setup], Game] | None = None
    """One that stops about when `game` does, in far fewer steps. It cannot be stepped through."""
    moved_arm: Callable[[Environment, int, float], MovedArm] | None = None
    """What another mean does to that arm's rewards. Needed for an alternative."""
    read: Callable[[Path, Reading], Data] | None = None
    """For a data file that is no table, log or list."""
    swept: Mapping[str, type[float]] = field(default_factory=dict)
    """Its keys that a sweep can vary, each an int or a float. Each needs a flag."""
    keys_for: Callable[[Algorithm], Mapping[str, object]] | None = None
    """Those that an algorithm overrules, where each has arms of its own."""
    takes_worlds: bool = False
    """Whether a user's world, as its `Data`, can pay its rewards."""
    why_no_diff: str = ""
    """If its pulls cannot be held against an algorithm."""
    events: tuple[EventKind, ...] = (
        EventKind.ELIMINATION,
        EventKind.COMMITMENT,
        EventKind.LEADER,
        EventKind.MISS,
        EventKind.RESTART,
    )
    """Those that its runs can have."""

    def moved_arms(self, world: World, alternative: Mapping[str, float]) -> tuple[MovedArm, ...]:
        """In the file's order."""
        moved = {}
        for name, mean in alternative.items():
            with located(f"alternative {printable(name[:40])}"):
                if not self.moved_arm:
                    raise InputError("this scenario has no means to move.")
                if (arm := arm_named(name, world.names)) in moved:
                    raise InputError("that arm is given twice. Keep one.")
                moved[arm] = self.moved_arm(world.environment, arm, mean)
        return tuple(moved[arm] for arm in sorted(moved))
