"""One run: a pure function of its scenario, algorithm, seed, index and forced pulls."""

from collections.abc import Callable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.algorithms.spec import AlgorithmLike
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.display.displayed import Displayed, Library, Section, frame_from
from bandit_tui.core.draws import run_key
from bandit_tui.core.job import Engine, Slices, drive
from bandit_tui.core.metric import Metric, slot_count
from bandit_tui.core.plot import figure_of
from bandit_tui.core.simulation import Simulation, unplayable
from bandit_tui.core.snapshot import Snapshot, finite
from bandit_tui.core.trace import Tracer
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.problems.views import Views
from bandit_tui.runs.loading import ScenarioLike, load_scenario
from bandit_tui.runs.plots import plots_of_run
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.errors import InputError, PolicyError, located
from bandit_tui.support.limits import MAX_RUNS
from bandit_tui.support.numbers import amount, parse_round
from bandit_tui.support.text import shell_line
from bandit_tui.theory.guarantees import Guarantee

_STRETCH_ROUNDS = 1 << 18
_LONGEST_ARGUMENT = (1 << 17) - 1  # Linux's limit

on_begin: list[Callable[["Run"], None]] = []
"""Told of each run as it begins, outside batches, so that one which kills its process can be named."""


class Stretch(NamedTuple):
    """Consecutive rounds of a run. An arm of −1 means that nobody was awake.

    Where a round plays several arms, `arms` and `rewards` have a column for each. A reward that nobody
    saw is NaN.
    """

    first_round: int
    arms: Ints
    rewards: Floats
    regrets: Floats


class Run(Displayed):
    def __init__(
        self, scenario: ScenarioLike, algorithm: AlgorithmLike | None = None, index: int | None = None
    ) -> None:
        """`algorithm` and `index`, which picks one of the seed's runs, default to the scenario's own."""
        self.scenario = load_scenario(scenario)
        self.algorithm = as_algorithm(self.scenario.algorithms[0] if algorithm is None else algorithm)
        self.index = index = self.scenario.file.run if index is None else index
        if not 0 <= index < MAX_RUNS:
            raise InputError(f"run is {index:,}, but must be from 0 to {MAX_RUNS - 1:,}.")
        self.scenario = self.scenario.met_by(self.algorithm).dealt(index)
        with located(self.scenario.label):
            if reason := self.algorithm.refusal(setting := self.scenario.setting):
                fitting = self.scenario.problem.algorithms(setting)[0]
                raise InputError(f"{self.algorithm.name} {reason}. Use {fitting} instead.")
            self.policy = self.algorithm.build(setting)
            """Not started; for its parameters and its theory."""

    def __reduce__(self) -> tuple[Any, ...]:
        return Run, (self.scenario, self.algorithm, self.index)

    @property
    def note(self) -> str:
        """Why a user's policy is interpreted, if it is. Finding out may take seconds."""
        return self.algorithm.note(self.scenario, find_out=True)

    @property
    def known_note(self) -> str:
        """`note`, as far as it is known without compiling."""
        return self.algorithm.note(self.scenario, find_out=False)

    @cached_property
    def twin(self) -> "Run | None":
        """The same algorithm and luck in the scenario's alternative, if it has one."""
        other = self.scenario.undealt.alternative
        return Run(other, self.algorithm, self.index) if other else None

    @property
    def key(self) -> int:
        return run_key(self.scenario.seed, self.index)

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that it is read from."""
        return (*self.scenario.inputs, *self.algorithm.inputs)

    @property
    def traced(self) -> Metric:
        """What a trace gives for each round."""
        return next((metric for metric in self.scenario.metrics if metric.traced), self.scenario.headline)

    @cached_property
    def true_means(self) -> Floats:
        """Before the first round."""
        environment = self.scenario.environment()
        if environment.setting.random_means:
            environment.begin(self.key)
        return environment.means[self.scenario.order]

    @cached_property
    def guarantee(self) -> Guarantee | None:
        setting = self.scenario.setting
        is_beyond_theory = setting.has_unknown_tails or setting.reacts
        if self.scenario.forced or not self.scenario.headline.bounded or is_beyond_theory:
            return None
        bound, shortfall = (self.policy.guarantee(setting, self.true_means), self.scenario.shortfall)
        return (
            bound.plus("T × discretisation error", shortfall * self.scenario.horizon)
            if bound and shortfall
            else bound
        )

    @property
    def bound_is_vacuous(self) -> bool:
        """Whether even always pulling the worst arm would meet the bound."""
        setting = self.scenario.setting
        worst_round = float(np.ptp(self.true_means)) if setting.independent else setting.high - setting.low
        worst_round += self.scenario.shortfall
        worst_round = (
            min(1.0, worst_round * setting.plays) if setting.cascade else worst_round * setting.plays
        )
        return self.guarantee is not None and self.guarantee.value >= worst_round * setting.horizon

    @property
    def bound_in_words(self) -> str:
        if not (bound := self.guarantee):
            return ""
        vacuous = "; vacuous, since no run can do worse" if self.bound_is_vacuous else ""
        return f"{amount(bound.value)} at the horizon, {bound.sense}{vacuous}"

    def blank_simulation(self, *, realised: bool = False, on_screen: bool = False) -> Simulation:
        """One that has not begun, and so can become any run of the scenario."""
        return self.algorithm.simulation(
            self.scenario, self.algorithm.setup(realised=realised, on_screen=on_screen)
        )

    def simulation(self, *, realised: bool = False, on_screen: bool = False) -> Simulation:
        """At round 0."""
        for tell in on_begin:
            tell(self)
        simulation = self.blank_simulation(realised=realised, on_screen=on_screen)
        simulation.begin(self.key)
        if simulation.refused:
            raise self.refusal(simulation)
        return simulation

    def snapshot(self, simulation: Simulation, numbers: Floats | None = None) -> Snapshot:
        """`simulation` must not advance afterwards. `numbers` is its survey, if that has been made."""
        return Snapshot.of(simulation, self.scenario.names, self.scenario.metrics, numbers)

    def views(self, snapshot: Snapshot) -> Views:
        return self.scenario.problem.views(snapshot, self.guarantee)

    def advance(
        self,
        simulation: Simulation,
        until: int,
        engine: Engine = "auto",
        after_slice: Callable[[], None] | None = None,
        slices: Slices | None = None,
    ) -> None:
        drive(simulation, until, engine, after_slice, slices)
        if simulation.refused:
            raise self.refusal(simulation)

    def refusal(self, simulation: Simulation) -> InputError:
        """Why the simulation's next round cannot be played."""
        t, names = simulation.t + 1, self.scenario.names
        if (arm := simulation.forced) != NOBODY:
            return InputError(
                f"round {t:,} cannot be forced to {names[arm]}, which is asleep. Pick an awake arm."
            )
        chosen = unplayable(int(simulation.game.choice), names)
        return PolicyError(f"{self.algorithm.name}: in round {t:,} choose() returned {chosen}.")

    def at(
        self, round: int | str | None = None, *, realised: bool = False, engine: Engine = "auto"
    ) -> Snapshot:
        """The state after this many rounds, or "50%" of them; by default at the horizon."""
        simulation = self.simulation(realised=realised)
        self.advance(simulation, self.round_from(round), engine)
        return self.snapshot(simulation)

    def round_from(self, given: int | str | None) -> int:
        if self.scenario.setting.open_ended and str(given).strip().endswith("%"):
            return parse_round(str(given), self.at().round)
        return self.scenario.horizon if given is None else parse_round(str(given), self.scenario.horizon)

    def trace(
        self, until: int | str | None = None, engine: Engine = "auto", *, totals: bool = True
    ) -> Iterator[Stretch]:
        """Every round in order, a stretch at a time so that memory stays flat. `totals` take time."""
        last = self.round_from(until)
        simulation = self.simulation()
        slot = (self.scenario.headline if self.traced.lacking else self.traced).slot
        slots = slot_count(self.scenario.metrics) if totals else 0
        rounds = _STRETCH_ROUNDS // simulation.game.most_plays
        tracer = Tracer(simulation.game, min(last, rounds), slot, slots)
        simulation.game.judged &= totals
        simulation.recorder = tracer
        while (start := simulation.t) < last and not simulation.done:
            self.advance(simulation, min(last, start + rounds), engine)
            rows = slice(simulation.t - start)
            cells = (rows, 0) if tracer.arms.shape[1] == 1 else rows
            yield Stretch(
                start + 1, tracer.arms[cells].copy(), tracer.rewards[cells].copy(), tracer.totals[rows].copy()
            )

    def report(self, snapshot: Snapshot) -> dict[str, Any]:
        """What `run --json` prints."""
        arms = [arm._asdict() for arm in snapshot.arms]
        if evidence := self.scenario.evidence:
            for arm, rows in zip(arms, evidence.rows[self.scenario.order], strict=True):
                arm["rows"] = round(rows)
        if positions := self.scenario.setting.positions:
            for arm, index in zip(arms, snapshot.listed, strict=True):
                arm["x"] = positions[index]
        return {
            "scenario": self.scenario.name,
            "algorithm": self.algorithm.spec,
            "seed": self.scenario.seed,
            "run": self.index,
            "horizon": self.scenario.horizon,
            **snapshot.results(),
            "bound": finite(self.guarantee.value) if self.guarantee else None,
            "arms": arms,
        }

    def command(self, at: int = 0) -> str:
        """The shell command that opens this run in the app, at a round. InputError says why none can."""
        words = ["bandit-tui", *self.scenario.arguments(), "-a", self.algorithm.argument()]
        if max(map(len, words)) > _LONGEST_ARGUMENT:
            raise InputError(f"{self.scenario.name}: too many for a command line. Save them in a file.")
        words += ["--run", str(self.index)] if self.index != self.scenario.file.run else []
        words += ["--at", str(at)] if at else []
        return shell_line(words)

    def _heading(self) -> str:
        return f"{self.algorithm.spec} · run {self.index} · {self.scenario._heading()}"

    def _sections(self) -> Iterator[Section]:
        """Showing a run does not play it, which may take long."""
        yield from self.scenario._sections()
        if self.guarantee and not self.scenario.file.hide_means:
            yield f"The bound is {self.bound_in_words}."

    def to_frame(self, library: Library = "polars", *, until: int | str | None = None) -> Any:
        """A row for each arm played, as in a trace file."""
        from bandit_tui.runs.trace_file import trace_columns

        return frame_from(trace_columns(self, self.round_from(until)), library)

    def plot(self, until: int | str | None = None) -> Any:
        """A matplotlib figure of its headline and its pulls, round by round."""
        return figure_of(plots_of_run(self, self.round_from(until)), self._heading())
