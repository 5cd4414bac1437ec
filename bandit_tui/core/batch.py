"""Many runs in one compiled loop, and the ledger that they write to."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple, Self

import numpy as np

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.compilable import Compilable, restore
from bandit_tui.core.draws import run_key
from bandit_tui.core.game import Game
from bandit_tui.core.job import Engine, Job, Kernel
from bandit_tui.core.metric import ARM_METRICS
from bandit_tui.support.arrays import Floats, Ints, constant
from bandit_tui.support.limits import MAX_ROUNDS

if TYPE_CHECKING:
    from bandit_tui.core.simulation import Simulation

_PULLS, _ELIMINATED_AT, _ACTIVE = (metric.slot for metric in ARM_METRICS)


class Recording(NamedTuple):
    """What is kept of each run."""

    rounds: tuple[int, ...]
    """Rising. A run stops at the last."""
    slots: int
    """How many the game measures. All are kept at the end."""
    curves: tuple[int, ...]
    """The slots that are kept at each of `rounds`."""
    realised: bool = False
    arms: int = 0
    """Their number, if each arm's metrics are kept."""
    judged: bool = True
    """Whether the good event is wanted. Testing it takes time, and shows a policy the true means."""

    @property
    def numbers(self) -> int:
        return self.slots + len(self.curves) * len(self.rounds) + len(ARM_METRICS) * self.arms


class Ledger(Compilable):
    """What consecutive runs did: a row for each. A run that ends early keeps its last values from then on."""

    def __init__(self, runs: int, recording: Recording) -> None:
        self.rounds: Ints = constant(recording.rounds, np.int64)
        self.curve_slots: Ints = constant(recording.curves, np.int64)
        self.finals: Floats = np.zeros((runs, recording.slots))
        self.curves: Floats = np.empty((runs, len(recording.curves), len(recording.rounds)))
        self.arms: Ints = np.empty((runs, len(ARM_METRICS), recording.arms), np.int64)
        self.row = 0
        self.sample = 0

    def next_round(self) -> int:
        return int(self.rounds[self.sample])

    def note(self, game: Game, done: bool) -> None:
        """The methods that this calls take no game, so that they compile once for all algorithms."""
        game.close_stretch()
        game.measure(self.finals[self.row])
        self.add_sample()
        if done or self.sample == len(self.rounds):
            self.close_row(game.bandit, game.environment.places)

    def add_sample(self) -> None:
        row, sample = self.row, self.sample
        for curve, slot in enumerate(self.curve_slots):
            self.curves[row, curve, sample] = self.finals[row, slot]
        self.sample = sample + 1

    def add_samples(self, totals: Mapping[int, Sequence[float]]) -> None:
        """Several at once, from the values that each slot had in their rounds. Not the run's last."""
        samples = slice(self.sample, self.sample + max(map(len, totals.values()), default=0))
        for curve, slot in enumerate(self.curve_slots.tolist() if totals else ()):
            self.curves[self.row, curve, samples] = totals[slot]
        self.sample = samples.stop

    def close_row(self, bandit: Bandit, places: Ints) -> None:
        row = self.row
        while self.sample < len(self.rounds):
            self.add_sample()
        for arm in range(self.arms.shape[2]):
            self.arms[row, _PULLS, arm] = bandit.pulls[places[arm]]
            self.arms[row, _ELIMINATED_AT, arm] = bandit.eliminated_at[places[arm]]
            self.arms[row, _ACTIVE, arm] = bandit.is_active(places[arm])
        self.row, self.sample = row + 1, 0


_NO_LEDGER = Ledger(0, Recording((MAX_ROUNDS,), 0, ()))


class Batch(Job):
    """Fills a ledger, and halts. `t` counts all the runs' rounds, and their starts."""

    def __init__(self, simulation: "Simulation", pristine: "Simulation", ledger: Ledger) -> None:
        super().__init__()
        self.simulation, self.pristine, self.ledger = simulation, pristine, ledger
        self.seed = self.first = self.begun = 0

    @classmethod
    def of_runs(cls, blank: "Simulation", seed: int, first: int, ledger: Ledger) -> Self:
        batch = cls(blank, blank.clone(), ledger)
        batch.seed, batch.first = seed, first
        return batch

    @classmethod
    def holding(cls, simulation: "Simulation") -> Self:
        """One that only plays on a run that has begun, so that the run needs no kernel of its own."""
        batch = cls(simulation, simulation, _NO_LEDGER)
        batch.t, batch.begun = simulation.t, 1
        return batch

    def engine_for(self, wanted: Engine) -> Engine:
        return self.simulation.engine_for(wanted)

    def repays_compiling(self, interpreted_seconds: float, rounds: float = 0) -> bool:
        return self.simulation.repays_compiling(interpreted_seconds, rounds)

    def qualifies(self, *, find_out: bool) -> bool:
        return self.simulation.qualifies(find_out=find_out)

    def likely_rounds(self, until: int) -> float:
        """Where `until` counts each run at its cap, those to come are taken to be like those so far."""
        if not self.simulation.bandit.setting.open_ended:
            return until - self.t
        runs_left = until / (self.ledger.rounds[-1] + 1) - self.ledger.row
        return float(runs_left * self.t / max(1, self.begun))

    def work(self, until: int, kernel: Kernel | None) -> None:
        self.simulation.supervise(lambda: Job.work(self, until, kernel), kernel)

    def advance(self, until: int) -> None:
        simulation, ledger = self.simulation, self.ledger
        while self.t < until and not self.halted:
            if self.begun == ledger.row:
                restore(simulation, self.pristine)
                simulation.begin(run_key(self.seed, self.first + self.begun))
                self.begun += 1
                self.t += 1
            start = simulation.t
            simulation.advance(min(ledger.next_round(), start + until - self.t))
            self.t += simulation.t - start
            is_due = simulation.done or simulation.t == ledger.next_round()
            if is_due and ledger.row < len(ledger.finals) and not simulation.halted:
                ledger.note(simulation.game, simulation.done)
            self.halted = simulation.halted or ledger.row == len(ledger.finals)
