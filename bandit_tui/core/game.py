"""What happens in a round. Each problem has a subclass, and `Simulation` is the clock that calls it."""

from collections.abc import Callable
from typing import Any, ClassVar, NamedTuple

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.contrast import Contrast
from bandit_tui.core.environment import Environment
from bandit_tui.core.events import MOST_ANNOUNCEMENTS
from bandit_tui.core.policy import Policy, overrides_intervals
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.theory.guarantees import DEFAULT_C

# The slots that every game measures. A problem's own begin at OWN_SLOT.
TOTAL_REWARD, GOOD_EVENT, FIRST_MISS, ROUNDS_PLAYED, OWN_SLOT = range(5)


class Setup(NamedTuple):
    first_ties: bool = False
    realised: bool = False
    """Whether the costly metrics are wanted."""
    on_screen: bool = False
    """Whether to keep what only the problem's views need."""
    threshold: str = "proved"
    """That of a test that stops the run."""


class Game(Compilable):
    """A subclass gives `decide`, `play`, `headline` and `measure_own`. All four also run compiled."""

    sprint: Callable[[Any, int], None] | None = None
    """A quicker way for the interpreter to advance a simulation of a user's policy, if there is one."""

    switches: ClassVar[tuple[str, ...]] = ("asks_policy",)

    def __init__(self, environment: Environment, policy: Policy, setup: Setup, most_plays: int = 1) -> None:
        setting = environment.setting
        self.environment, self.policy = environment, policy
        self.bandit = Bandit(setting, environment.awake, environment.context, setup.first_ties)
        self.bandit.advice = environment.advice
        self.realised = setup.realised
        self.contrast = Contrast()
        """The scenario puts its own here, if it has an alternative."""
        self.done = False
        """Set it to end the run before the horizon."""
        self.most_plays = most_plays
        """With more than one arm a round, override `chosen`, `played` and `paid`."""
        self.choice = NOBODY
        self.reward = 0.0
        self.total_reward = 0.0
        self.judged = setting.fixed_means
        self.asks_policy = overrides_intervals(type(policy))
        """Whether it has intervals of its own for the good event. The default ones are quicker to test."""
        self.first_miss_round = 0
        """Where the good event broke; 0 while it holds."""
        self.first_miss_arm = NOBODY
        self.last_miss_round = self.misses = 0
        self.missed: Ints = np.zeros(setting.arms + most_plays, np.int64)
        """The first `misses` are the arms whose intervals missed in `last_miss_round`."""
        self.announced_round = self.announced_kind = self.announced_arm = self.announcements = 0

    @property
    def looks_aside(self) -> bool:
        """Whether it reads rewards that it does not collect, as compiled code cannot in a user's world."""
        return self.realised

    def begin(self, key: int) -> None:
        """Start the run that `key` names."""
        self.bandit.coin_key = draws.subkey(key, draws.COINS)
        self.environment.begin(key)

    def decide(self, t: int) -> None:
        """Open round t, and set `choice` from the policy."""
        raise NotImplementedError

    def play(self, t: int, forced: int) -> bool:
        """Play round t, and set `bandit.pulled` and `reward`. `forced` is the user's arm, or NOBODY.

        Returns False, with nothing changed, if one of the arms cannot be played.
        """
        raise NotImplementedError

    def headline(self) -> float:
        """The problem's first metric, so far."""
        raise NotImplementedError

    def known_reward(self) -> float:
        """The total reward, as far as the player has seen it."""
        return self.total_reward

    def measure_own(self, out: Floats) -> None:
        """Put each of the problem's own metrics so far in its slot. Changes nothing else."""
        raise NotImplementedError

    def measure(self, out: Floats) -> None:
        out[TOTAL_REWARD] = self.total_reward
        out[GOOD_EVENT] = self.first_miss_round == 0
        out[FIRST_MISS] = self.first_miss_round
        out[ROUNDS_PLAYED] = self.bandit.round - 1
        self.measure_own(out)
        self.contrast.measure(self.bandit, self.environment.places, out)

    def announce(self, t: int, kind: int, arm: int) -> None:
        """Make the round being played an event, of this `EventKind`."""
        if self.announcements < MOST_ANNOUNCEMENTS or self.done:
            self.announced_round, self.announced_kind, self.announced_arm = t, kind, arm
            self.announcements += 1

    def recommendation(self) -> int:
        """The arm that it names, or would if it stopped now. NOBODY unless that is the goal."""
        return NOBODY

    def colours(self) -> dict[int, int]:
        """For the arms whose colour is not that of their number, the number whose colour they take."""
        return {}

    def gauge(self, out: Floats) -> None:
        """For a run that stops: the evidence so far, the number that decides the stop, and its target."""

    def close_stretch(self) -> None:
        """Called before each `measure` of a batch, for a metric that is counted a stretch at a time."""

    def chosen(self, place: int) -> int:
        """One of the arms that the policy wants next, or NOBODY."""
        return self.choice

    def played(self, place: int) -> int:
        """One of the latest round's arms, or NOBODY."""
        return self.bandit.pulled

    def paid(self, place: int) -> float:
        """NaN for an arm that was played but not looked at."""
        return self.reward

    def reveal(self, arm: int, t: int) -> float:
        """Draw the arm's next reward, and let the policy learn from it."""
        reward = self.environment.pay(arm, self.bandit.counts[arm] + 1, t)
        self.bandit.record(arm, reward)
        self.policy.observe(self.bandit, arm, reward)
        return reward

    def reveal_others(self, pulled: int, t: int) -> None:
        """For full information."""
        for other in range(self.bandit.arms - 1):
            arm = other + int(other >= pulled)  # With no branch, compiled code finds each array only once.
            if not self.bandit.sleeping or self.environment.awake[arm]:
                self.reveal(arm, t)

    def review(self, t: int) -> None:
        """Test the good event on the intervals that round t changed."""
        for place in range(self.most_plays):
            if self.played(place) != NOBODY:
                self.judge(self.played(place), t)

    def judge(self, arm: int, t: int) -> None:
        bandit, true_mean = self.bandit, float(self.environment.means[arm])
        if self.asks_policy:
            holds = self.policy.interval_holds(bandit, arm, true_mean)
        else:
            holds = bandit.is_within(arm, true_mean, DEFAULT_C * bandit.log_horizon)
        if not holds:
            self.misses = self.misses + 1 if self.last_miss_round == t else 1
            self.missed[self.misses - 1], self.last_miss_round = arm, t
            if self.first_miss_round == 0:
                self.first_miss_round, self.first_miss_arm = t, arm
