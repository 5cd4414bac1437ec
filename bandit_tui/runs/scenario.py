"""A scenario that is ready to run."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast

import numpy as np
from msgspec import structs, to_builtins

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.contrast import Contrast, MovedArm
from bandit_tui.core.display.displayed import Displayed, Section
from bandit_tui.core.display.table import Columns, table_of
from bandit_tui.core.draws import run_key
from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.metric import Metric, contrast_metrics, slot_count
from bandit_tui.core.parameters import as_flags
from bandit_tui.core.policy import Policy
from bandit_tui.core.setting import Setting
from bandit_tui.core.shuffling import Dealer, Shuffled
from bandit_tui.core.snapshot import finite
from bandit_tui.datafiles.shapes import Data, PythonWorld
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.problems.catalog import posed, poses
from bandit_tui.problems.evidence import Evidence
from bandit_tui.problems.names import arm_named, forced_pull
from bandit_tui.problems.problem import Problem, World
from bandit_tui.runs.origin import Origin, changed_file
from bandit_tui.scenario.schema import ScenarioFile
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_ARMS, MAX_MAGNITUDE
from bandit_tui.support.text import counted, printable

if TYPE_CHECKING:
    from bandit_tui.plugins.worlds.own import OwnWorld


@dataclass(frozen=True, eq=False, repr=False)
class Scenario(Displayed):
    """Immutable: each change gives a new one. Get one from `load_scenario`."""

    name: str
    problem: Problem
    file: ScenarioFile
    origin: Origin
    data: Data | None = None
    moved: Floats | None = None
    """Each arm's new mean, or NaN."""
    dealt_for: int | None = field(default=None, repr=False)
    """The run of a shuffled scenario by whose places its arms are indexed. None is the file's order."""
    overruled: Mapping[str, object] = field(default_factory=dict, repr=False)
    """The keys that the algorithm in play has of its own. They are no part of `file`."""

    metrics: tuple[Metric, ...] = field(init=False)
    forced: dict[int, int] = field(init=False)
    """The arm that each forced round pulls, in the file's order."""
    moved_arms: tuple[MovedArm, ...] = field(init=False)
    """Those that have another mean in the alternative."""
    _world: World = field(init=False)

    def __post_init__(self) -> None:
        with located(self.label):
            file = structs.replace(self.file, **self.overruled)
            vars(self).update(_world=self.problem.build(file, self.data, self.moved))
            moved_arms = self.problem.moved_arms(self._world, file.alternative or {})
            metrics = self.problem.metrics(self.setting)
            metrics += contrast_metrics(slot_count(metrics)) if moved_arms else ()
            forced = dict(forced_pull(text, self._world.names, self.setting) for text in file.forced)
            vars(self).update(moved_arms=moved_arms, metrics=metrics, forced=forced)
            # Blocks about the alternative are no mistake once it has been put aside.
            is_as_opened = self.file.alternative == self.origin.file.alternative
            for number, block in enumerate(self.file.expect if is_as_opened else (), 1):
                with located(f"expect #{number}"):
                    block.require_sense(self.metrics)

    def __reduce__(self) -> tuple[Any, ...]:
        return Scenario, tuple(getattr(self, one.name) for one in fields(self) if one.init)

    @property
    def label(self) -> str:
        """How an error names it."""
        words = self.origin.words
        return words[words[0] == "--pulls"] if words else self.name

    @property
    def title(self) -> str:
        return printable(self.file.title or self.name)

    def title_for(self, shows_means: bool) -> str:
        """Arms that come from no file are named after their means."""
        is_telling = not (shows_means or self.inputs or self.file.title or self.setting.positions)
        return counted(len(self.names), "arm") if is_telling else self.title

    @property
    def description(self) -> str:
        return printable(" ".join(self.file.description.split()))

    @cached_property
    def names(self) -> tuple[str, ...]:
        names = self._world.names
        return names if self.dealt_for is None else tuple(names[arm] for arm in self.order)

    @property
    def can_shuffle(self) -> bool:
        return self._world.can_shuffle

    @property
    def shuffles(self) -> bool:
        return bool(self.file.shuffle) and self.can_shuffle

    @cached_property
    def order(self) -> Ints:
        """Which of the file's arms is at each index."""
        order = np.arange(self.setting.arms)
        if self.dealt_for is not None:
            Dealer(self.setting).deal(run_key(self.seed, self.dealt_for), order)
        return order

    @property
    def undealt(self) -> "Scenario":
        """With its arms in the file's order. It is one object for all the runs that were dealt from it."""
        return self if self.dealt_for is None else self._undealt

    @cached_property
    def _undealt(self) -> "Scenario":
        return self._indexed_for(None)

    def met_by(self, algorithm: Algorithm) -> "Scenario":
        """With the arms that this algorithm has. Each such scenario is built once."""
        keys = self.problem.keys_for(algorithm) if self.problem.keys_for else {}
        if keys == self.overruled:
            return self
        if (known := tuple(keys.items())) not in self._by_keys:
            self._by_keys[known] = replace(self, overruled=keys)
        return self._by_keys[known]

    @cached_property
    def _by_keys(self) -> "dict[object, Scenario]":
        return {}

    def dealt(self, run: int) -> "Scenario":
        """With its arms where that run has them."""
        if not self.shuffles or run == self.dealt_for:
            return self
        return self._indexed_for(run, _undealt=self.undealt)

    def _indexed_for(self, run: int | None, **known: object) -> "Scenario":
        """Nothing is built again."""
        twin = object.__new__(Scenario)
        vars(twin).update({one.name: getattr(self, one.name) for one in fields(self)}, dealt_for=run, **known)
        return twin

    @property
    def setting(self) -> Setting:
        return self._world.environment.setting

    @property
    def headline(self) -> Metric:
        """What its runs are ranked by."""
        return self.metrics[0]

    @property
    def horizon(self) -> int:
        return self.setting.horizon

    @property
    def seed(self) -> int:
        return self.file.seed

    @property
    def algorithms(self) -> tuple[str, ...]:
        listed = self.file.algorithms
        # A scenario file keeps the algorithms that it has always opened with.
        if not listed and self.origin.path == self.origin.data_path:
            listed = self._world.learners
        listed = (listed,) if isinstance(listed, str) else listed
        if poses(self.origin.keys or {}, self.problem):  # They were listed for another problem.
            listed = tuple(spec for spec in listed if not as_algorithm(spec).refusal(self.setting))
        return listed or self.problem.algorithms(self.setting)

    @property
    def evidence(self) -> Evidence | None:
        """The rows behind its means, for a log or a list of counts."""
        return self._world.evidence

    def for_many_runs(self) -> "Scenario":
        """Many runs on logged rates would take the log's luck for truth, so each draws rates of its own."""
        if not self.evidence or self.moved_arms or getattr(self.file, "plausible", False) is not None:
            return self
        return self.with_flags(plausible=True)

    def with_flags(self, **keys: object) -> "Scenario":
        """As if it had been opened with these, which may pose another problem."""
        with located(self.label):
            (problem, file), (_, opened) = (
                posed(to_builtins(one) | keys) for one in (self.file, self.origin.file)
            )
        words = (*self.origin.words, *as_flags(keys))
        origin = self.origin._replace(words=words, file=opened, keys={**(self.origin.keys or {}), **keys})
        problem = self.problem if type(file) is type(self.file) else problem
        return replace(self, problem=problem, file=file, origin=origin, dealt_for=None)

    @property
    def report(self) -> str:
        """What was read from its data file, and what it sets for a round that never comes."""
        return printable(f"{self.data.report if self.data else ''} {self._world.remark}".strip())

    @property
    def inputs(self) -> tuple[Path, ...]:
        if played := self.origin.played:
            return *played.algorithm.inputs, *played.scenario.inputs
        code = self.own_world.code.inputs if self.own_world else ()
        return tuple(path for path in (self.origin.path, self.origin.data_path, *code) if path)

    @property
    def own_world(self) -> "OwnWorld | None":
        """The user's class that pays its rewards, if one does."""
        return cast("OwnWorld", self.data) if isinstance(self.data, PythonWorld) else None

    def in_world(self, world: "OwnWorld") -> "Scenario":
        """With its own world changed for this one."""
        return replace(self, data=world, origin=self.origin.in_world(world.code.spec), dealt_for=None)

    @property
    def shortfall(self) -> float:
        """By how much even its best arm trails what regret is measured against."""
        return self._world.environment.shortfall

    def environment(self) -> Environment:
        """A fresh one, on which no run has begun. Its arms are in the file's order."""
        return self._world.environment.clone()

    def environment_in_play(self) -> Environment:
        """A fresh one as a policy meets it, which may be shuffled."""
        return Shuffled(self.environment()) if self.shuffles else self.environment()

    def game(self, policy: Policy, setup: Setup) -> Game:
        game = self.problem.game(self.environment_in_play(), policy, setup)
        if self.moved_arms:
            game.contrast = Contrast(self.moved_arms, self.metrics[-2].slot)
        return game

    @cached_property
    def alternative(self) -> "Scenario | None":
        """The other world, whose own alternative is this one."""
        if not self.moved_arms:
            return None
        back = {self._world.names[one.arm]: one.here for one in self.moved_arms}
        other = self.undealt.with_means({one.arm: one.there for one in self.moved_arms})
        return other.changed(alternative=back)

    def arm_index(self, arm: str | int) -> int:
        """The arm with this name or else, counting from 1, this number in the file."""
        return int(np.argmax(self.order == arm_named(arm, self._world.names, self.setting.positions)))

    def changed(
        self,
        *,
        horizon: int | None = None,
        seed: int | None = None,
        forced: Sequence[str] = (),
        alternative: Mapping[str, float] | None = None,
    ) -> "Scenario":
        """`forced` adds pulls, each written ROUND:ARM. Of two for one round, the later counts.

        An empty `alternative` removes it.
        """
        file = changed_file(self.file, horizon=horizon, seed=seed, forced=forced, alternative=alternative)
        return self if file == self.file else replace(self, file=file)

    def original(self) -> "Scenario":
        """As it was opened, before any change."""
        return replace(self, file=self.origin.file, moved=None) if self.is_changed else self

    @property
    def is_changed(self) -> bool:
        return self.file != self.origin.file or self.moved is not None

    def unforced(self) -> "Scenario":
        """Without the forced pulls that were added since it was opened."""
        return replace(self, file=structs.replace(self.file, forced=self.origin.file.forced))

    @property
    def has_movable_means(self) -> bool:
        return self._world.has_movable_means

    def with_means(self, means: Mapping[int, float]) -> "Scenario":
        """With the means of the arms at these indices moved."""
        with located(self.label):
            if not self.has_movable_means:
                raise InputError("its means are not numbers that it lists, so none can be changed.")
            for mean in (mean for mean in means.values() if not abs(mean) <= MAX_MAGNITUDE):
                raise InputError(f"a mean is {mean:g}, but must be a number within ±{MAX_MAGNITUDE:g}.")
        moved = np.full(len(self.names), np.nan) if self.moved is None else self.moved.copy()
        moved[self.order[[*means]]] = [*means.values()]
        return replace(self, moved=moved)

    @property
    def moved_means(self) -> dict[str, float]:
        """By the arm's name."""
        arms = () if self.moved is None else np.flatnonzero(~np.isnan(self.moved))
        return {self._world.names[arm]: float(self.moved[arm]) for arm in arms if self.moved is not None}

    def written(self) -> ScenarioFile:
        """The file that gives this very scenario."""
        write = self.problem.with_means
        return write(self.file, self.data, self.moved) if write and self.moved is not None else self.file

    def with_arms(self, count: int) -> "Scenario":
        """Another scenario, which no command opens. Whatever named the old arms is left behind."""
        with located(self.label):
            if not self.problem.with_arms:
                raise InputError("its number of arms cannot be changed.")
            if not 2 <= count <= MAX_ARMS:
                raise InputError(f"there must be from 2 to {MAX_ARMS:,} arms.")
            if self.evidence:
                raise InputError("its data says nothing of further arms. List means to choose some.")
            if self.forced:
                raise InputError("its forced pulls name arms that would be gone. Remove them.")
            written = structs.replace(self.written(), alternative=None, expect=(), tour=())
            file = self.problem.with_arms(written, self.data if self.moved is None else None, count)
        origin = self.origin._replace(file=file, obstacle="it with another number of arms")
        return Scenario(self.name, self.problem, file, origin)

    def arguments(self) -> list[str]:
        """The command-line arguments that give this very scenario."""
        if self.origin.obstacle:
            raise InputError(f"{self.label}: no command can open {self.origin.obstacle}.")
        origin = self.origin.in_world(self.own_world.code.argument()) if self.own_world else self.origin
        return origin.arguments(self.file, self.moved_means)

    def _heading(self) -> str:
        arms = "a continuum" if self.setting.continuum else counted(len(self.names), "arm")
        rounds = counted(self.horizon, "round")
        return " · ".join(dict.fromkeys([self.title, arms, rounds, f"seed {self.seed}"]))

    def _columns(self) -> Columns:
        """Without the means that are secret, or are each run's own."""
        is_told = not (self.file.hide_means or self.setting.random_means)
        means = self.environment().means[self.order] if is_told else np.full(len(self.names), np.nan)
        columns: dict[str, Any] = {
            "name": self.names,
            self.setting.mean_name.replace(" ", "_"): [*map(finite, means)],
        }
        if self.evidence:
            columns[f"{self.evidence.unit}s"] = [*map(round, self.evidence.rows.tolist())]
        return columns

    def _sections(self) -> Iterator[Section]:
        yield from (
            self.description,
            None if self.setting.continuum else table_of(self._columns()),
            self.report,
        )
