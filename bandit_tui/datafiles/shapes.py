"""What a data file can hold, and the options that say how to read it."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.errors import InputError


@dataclass(frozen=True)
class Reading:
    """Each field is a command-line flag and a scenario key of the same name."""

    arm_column: str | None = None
    reward_column: str | None = None
    mean_column: str | None = None
    columns: tuple[str, ...] = ()
    returns: bool = False
    range: tuple[float, float] | None = None
    trials_column: str | None = None
    """In a list of arms, how many trials earned the total in `reward_column`. '' says that it is a log."""
    header: bool | None = None
    """Whether the first row names the columns. None decides from the file."""
    decimal: str | None = None
    """'point' or 'comma'. None decides from the file."""
    sheet: str | None = None
    missing: tuple[str, ...] = ()
    blank: str | None = None
    """'zero' or 'skip', for a log's rows that have no reward. None skips them, unless no reward is 0."""
    minimise: bool | None = None
    """None refuses to guess where the numbers are called costs."""
    encoding: str | None = None
    propensity_column: str | None = None
    """In a log, the chance with which each row's arm was chosen. None finds it by name, and '' wants none."""
    where: tuple[str, ...] = ()
    """Conditions such as 'Campaign=Spring', which the rows that are kept meet."""

    def given(self) -> dict[str, Any]:
        """The keys that are not at their default."""
        return {one.name: value for one in fields(self) if (value := getattr(self, one.name)) != one.default}


READING_KEYS = tuple(field.name for field in fields(Reading))


class RefusedData(InputError):
    """The file could not be read with these options."""


class AmbiguousData(RefusedData):
    """The file does not say how it is to be read. Each candidate includes the options already given."""

    candidates: tuple[Reading, ...] = ()


@dataclass(frozen=True, eq=False)
class Data:
    names: tuple[str, ...]
    low: float
    high: float
    report: str
    """What was read and what was set aside, in a sentence or two."""


@dataclass(frozen=True, eq=False)
class RewardTable(Data):
    cells: Floats
    """C-contiguous, a row per round and a column per arm. NaN means asleep."""


class LogHistory(NamedTuple):
    """A log's rows, oldest first."""

    arms: Ints
    rewards: Floats
    propensities: Floats
    """The chance with which each row's arm was chosen: as the file says, or else its share at the time."""
    unfair: str = ""
    """Why the arms' rates cannot be compared, if they cannot."""


@dataclass(frozen=True, eq=False)
class RewardLog(Data):
    rewards: tuple[Floats, ...]
    """Each arm's logged rewards."""
    weights: tuple[Floats, ...]
    """For each of `rewards`, one over its propensity."""
    history: LogHistory
    design_effects: Floats
    """How many of each arm's rows tell as much as one, where visitors have several."""


@dataclass(frozen=True, eq=False)
class PullRecord(Data):
    """What a program did, round by round. `low` and `high` are its least and greatest reward."""

    arms: Ints
    rewards: Floats
    is_exact: bool = False
    """Whether the rewards were never written down, and so cannot have been rounded."""


@dataclass(frozen=True, eq=False)
class PythonWorld(Data):
    """A user's class that pays the rewards. `plugins.worlds` makes one."""

    facts: Mapping[str, Any]
    """Fields of its setting."""

    def environment(self, setting: Setting) -> Environment:
        raise NotImplementedError


@dataclass(frozen=True, eq=False)
class ArmList(Data):
    means: tuple[float, ...]
    trials: tuple[float, ...] = ()
    """Behind each mean, in a list of counts."""
    tosses: tuple[float, ...] = ()
    """What those trials are worth, which is less where the arms' shares moved from day to day."""
    unfair: str = ""
    """As in a log's history."""
