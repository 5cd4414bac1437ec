"""The keys that all problems share in a scenario file. docs/scenarios.md says what each means."""

from typing import Annotated, ClassVar, Self

from msgspec import Meta, structs

from bandit_tui.scenario.expect_schema import Expect
from bandit_tui.scenario.fields import Block, Number, Round, Seed
from bandit_tui.scenario.tour_schema import Stop
from bandit_tui.support.limits import MAX_RUNS

FLAG_KEYS = (
    "horizon",
    "seed",
    "forced",
    "alternative",
    "distribution",
    "sd",
    "full_information",
    "adversarial",
    "plausible",
    "delay",
    "batch",
    "plays",
    "cascade",
    "goal",
    "delta",
    "epsilon",
    "curve",
    "grid",
    "lipschitz",
    "supply",
    "budgets",
    "dimension",
    "shuffle",
    "arms",
)
"""Those that a flag of the same name overrules, besides the keys that say how data is read."""


class ScenarioFile(Block, frozen=True):
    plain_play: ClassVar[dict[str, object]] = {"forced": (), "alternative": None, "shuffle": None}
    """The keys that change how its arms are played and not what they are, each turned off."""

    title: str = ""
    description: str = ""
    group: str = ""
    order: int = 0
    horizon: Round | None = None
    seed: Seed = 0
    run: Annotated[int, Meta(ge=0, le=MAX_RUNS - 1)] = 0
    algorithms: tuple[str, ...] | str = ()
    forced: tuple[str, ...] = ()
    alternative: dict[str, Number] | None = None
    """Another world, by the means of the arms that differ in it."""
    hide_means: bool = False
    shuffle: bool | None = None
    """Whether every run deals the arms to places afresh. None leaves it to the command."""
    expect: tuple[Expect, ...] = ()
    tour: tuple[Stop, ...] = ()

    def played_plainly(self, **changes: object) -> Self:
        return structs.replace(self, **self.plain_play, **changes)


class FileWithData(ScenarioFile, frozen=True):
    """For a problem that can take its rewards from a data file."""

    data_key: ClassVar[str] = "rewards"
    """The key that names the file."""

    rewards: str | None = None
    arm_column: str | None = None
    reward_column: str | None = None
    mean_column: str | None = None
    columns: tuple[str, ...] = ()
    returns: bool = False
    range: tuple[Number, Number] | None = None
    trials_column: str | None = None
    header: bool | None = None
    decimal: str | None = None
    sheet: str | None = None
    missing: tuple[str | float, ...] | str | float = ()
    blank: str | None = None
    minimise: bool | None = None
    encoding: str | None = None
    propensity_column: str | None = None
    where: tuple[str, ...] | str = ()
    plausible: bool | None = None
    """Whether each run draws rates that a log or counts cannot rule out. None leaves it to the command."""

    def reward_range(self) -> tuple[float, float] | None:
        """`range` is that of the file's numbers, which may be costs."""
        return (0.0 - self.range[1], 0.0 - self.range[0]) if self.range and self.minimise else self.range
