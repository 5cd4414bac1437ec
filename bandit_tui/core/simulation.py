"""The clock behind the app, single runs and batches: it calls a game round by round."""

from collections.abc import Callable, Mapping, Sequence
from typing import ClassVar

import numpy as np

from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.core.batch import Batch, Ledger
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.game import Game
from bandit_tui.core.job import Engine, Job, Kernel
from bandit_tui.core.policy import Policy, Posterior
from bandit_tui.support.arrays import Floats, Ints, constant

# Each round has a block of coins to itself, so a forced pull does not shift later rounds' luck.
COINS_PER_ROUND = 1 << 28


def unplayable(arm: int, names: Sequence[str]) -> str:
    """To follow "choose() returned"."""
    if 0 <= arm < len(names):
        return f"{arm} ({names[arm]}), which is asleep. Look at bandit.awake first"
    return f"{arm}, but the arms are 0 to {len(names) - 1}"


class Recorder(Compilable):
    """Looks on as a simulation runs. This one keeps nothing."""

    surveys: ClassVar[bool] = False
    """Whether it asks the policy for the numbers that are drawn."""

    def saw_play(self, simulation: "Simulation") -> None:
        """A round was played. The environment still has it open."""

    def saw_round(self, simulation: "Simulation") -> None:
        """The next round is decided, or the run is done."""

    def saw_stop(self, simulation: "Simulation") -> None:
        """`advance` is about to return."""


class Keeper(Recorder):
    """Keeps the ledger for a run that is played on its own."""

    def __init__(self, ledger: Ledger) -> None:
        self.ledger = ledger

    def saw_round(self, simulation: "Simulation") -> None:
        if simulation.done or simulation.t == self.ledger.next_round():
            self.ledger.note(simulation.game, simulation.done)


class Simulation(Job):
    """A run after `t` rounds. Round t + 1 is already open and decided, so its numbers can be shown."""

    def __init__(
        self, game: Game, forced: Mapping[int, int] | None = None, recorder: Recorder | None = None
    ) -> None:
        super().__init__()
        self.game = game
        self.recorder = recorder or Recorder()
        self.horizon = game.bandit.horizon
        # The closing (0, 0) matches no round.
        pulls = [*sorted((forced or {}).items()), (0, 0)]
        self.forced_rounds: Ints = constant([t for t, _ in pulls], np.int64)
        self.forced_arms: Ints = constant([arm for _, arm in pulls], np.int64)
        self.forced_so_far = 0
        self.forced = NOBODY
        """The arm that the user has forced in the next round."""
        self.refused = False
        """Whether the run halted because the next round cannot be played."""
        self.start_policy()

    @property
    def bandit(self) -> Bandit:
        return self.game.bandit

    @property
    def policy(self) -> Policy:
        return self.game.policy

    @property
    def reusable(self) -> bool:
        """Whether `restore` and `begin` turn it into any other run. If not, build one for each run."""
        return not self.bandit.setting.in_python

    def engine_for(self, wanted: Engine) -> Engine:
        setting = self.bandit.setting
        return "interpreted" if setting.reacts or (setting.in_python and self.game.looks_aside) else wanted

    def work(self, until: int, kernel: Kernel | None) -> None:
        try:
            self.game.environment.supervise(lambda t: Job.work(self, t, kernel), self.t, until, bool(kernel))
        except BaseException:
            self.halted |= until > self.t  # A user's world was broken off in the middle of a round.
            raise

    def carrier(self) -> Job:
        # A batch can also begin runs, which in a user's world takes Python.
        is_plain = type(self.recorder) is Recorder and not self.bandit.setting.in_python
        return Batch.holding(self) if is_plain else self

    def supervise(self, work: Callable[[], None], kernel: Kernel | None) -> None:
        """Do a slice of a job that plays this simulation. A user's policy is watched meanwhile."""
        work()

    def likely_rounds(self, until: int) -> float:
        return min(until, self.bandit.setting.likely_length(self.t)) - self.t

    def start_policy(self) -> None:
        self.policy.start(self.bandit)

    def begin(self, key: int) -> None:
        """Make this fresh simulation the run that `key` names (see `draws.run_key`)."""
        self.game.begin(key)
        self.decide(0)

    def advance(self, until: int) -> None:
        game = self.game
        while self.t < until and not (self.done or self.halted):
            t = self.t + 1
            if not game.play(t, self.forced):
                self.refused = self.halted = True
                break
            self.t, game.bandit.round = t, t + 1
            if game.judged:
                game.review(t)
            self.recorder.saw_play(self)
            self.decide(t)
            self.recorder.saw_round(self)
        self.recorder.saw_stop(self)

    def decide(self, t: int) -> None:
        """What follows round t."""
        game, forced = self.game, NOBODY
        if t < self.horizon and not game.done:
            if self.forced_rounds[self.forced_so_far] == t + 1:
                forced = game.environment.places[self.forced_arms[self.forced_so_far]]
                self.forced_so_far += 1
            game.bandit.coins = t * COINS_PER_ROUND
            game.decide(t + 1)
        if t >= self.horizon or game.done:
            self.done = True
        self.forced = forced

    def posteriors(self) -> list[Posterior]:
        """For a policy that is drawn as those."""
        return [self.policy.shown_posterior(self.bandit, arm) for arm in range(self.bandit.arms)]

    def survey(self, numbers: Floats) -> None:
        """Fill four rows with each arm's estimate, LCB, UCB and score."""
        policy, bandit = self.game.policy, self.game.bandit
        for arm in range(numbers.shape[1]):
            numbers[0, arm] = policy.shown_estimate(bandit, arm)
            numbers[1, arm], numbers[2, arm] = policy.confidence_interval(bandit, arm)
            numbers[3, arm] = policy.shown_score(bandit, arm)
