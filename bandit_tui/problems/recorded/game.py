"""The round: the algorithm says what it would pull, and is then made to follow the record."""

import math
from typing import Any

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.core.environment import Environment
from bandit_tui.core.events import MOST_ANNOUNCEMENTS, EventKind
from bandit_tui.core.game import OWN_SLOT, Game, Setup
from bandit_tui.core.needs import ADVICE
from bandit_tui.core.policy import Policy
from bandit_tui.problems.k_armed.late.game import Lateness
from bandit_tui.problems.recorded.wagers import (
    CHANCE,
    FIRST_ARM,
    MEAN,
    PULLS,
    REPEAT,
    TOP,
    Magnification,
    Wagers,
)
from bandit_tui.support.arrays import Floats, Ints, constant

DEPARTURES = OWN_SLOT
_DEPARTURE = int(EventKind.DEPARTURE)
_ALL_ANNOUNCED = 300
_ROUNDING = 1e-9
NO_CHANCE = 1e-18


class FollowingBandit(Bandit):
    """Breaks a tie as the record does."""

    recorded: Ints
    """The record's next arm, in an array so that a restarted rule's bandit shares it."""
    last_pulled: Ints
    highest = Bandit.argmax

    def argmax(self, scores: Floats) -> int:
        best, arm = self.highest(scores), self.recorded[0]
        return arm if arm != NOBODY and self.awake[arm] and scores[arm] == scores[best] else best

    def lot(self, arm: int) -> float:
        return float(self.last_pulled[arm])


class RecordGame(Game):
    def __init__(
        self, environment: Environment, policy: Policy, setup: Setup, arms: Ints, precision: float = 0.0
    ) -> None:
        """`arms` has each round's, and `precision` is that of the rewards as they were written."""
        super().__init__(environment, policy, setup)
        setting = environment.setting
        self.bandit: FollowingBandit = FollowingBandit(
            setting, environment.awake, environment.context, setup.first_ties
        )
        self.bandit.recorded, self.bandit.advice = np.full(1, NOBODY), environment.advice
        self.arms: Ints = constant(np.append(arms[: setting.horizon], NOBODY), np.int64)
        last_pulled = np.zeros(setting.arms + 1, np.int64)
        np.maximum.at(last_pulled, self.arms, np.arange(1, len(self.arms) + 1))
        self.bandit.last_pulled = constant(last_pulled, np.int64)
        self.seeks_best, self.batch = setting.seeks_best, setting.batch
        self.has_stopped = False
        self.judged, self.full_information = False, setting.full_information
        self.slack = _ROUNDING * setting.scale + precision
        self.randomised, self.wagers = bool(policy.draws_lots), Wagers(setting.arms)
        self.shows_chances = policy.drawn_as == "probabilities"
        self.heeds_advice = self.shows_chances and ADVICE in policy.needs
        self.has_top_set = policy.drawn_as == "intervals"
        self.magnification = Magnification(setting.arms, precision / setting.scale)
        self.chance = 1.0
        """That of the record's pull in the round that is decided, where the algorithm shows it."""
        self.untestable_from = 0

        self.own_choice = NOBODY
        self.departs = False
        """Whether the round that is decided does."""
        self.departures = self.first_departure = 0
        self.passed_over = NOBODY
        """What the algorithm would have pulled instead in the latest round, if that departed."""
        self.overran = False
        """Whether the latest round came after the algorithm's stop."""
        self.scores: Floats = np.zeros(2)
        """In the latest departure, of the arm that was pulled and of that one."""
        self.widest_margin = 0.0

        # For trying out explanations.
        self.stopping_margin = -1.0
        """Unless it is negative, the run ends at a departure by this much or more."""
        self.takes_round_for_horizon = False
        self.clock_rate, self.clock_offset = 1, 0

    def begin(self, key: int) -> None:
        # Where the record is of one of our own runs, the algorithm must not share its coins.
        self.bandit.coin_key = draws.subkey(draws.subkey(key, draws.COINS), 0)
        self.environment.begin(key)

    def decide(self, t: int) -> None:
        bandit = self.bandit
        if self.heeds_advice:  # New advice moves the chances too, but magnifies nothing.
            self.note_fall(t, 0)
        self.environment.open_round(t)
        self.choice = bandit.recorded[0] = self.arms[t - 1]
        self.departs = False
        if self.choice == NOBODY:
            return
        if self.has_stopped:
            self.own_choice, self.departs = bandit.recommended, True
            return
        bandit.round = max(1, self.clock_rate * t + self.clock_offset)
        if self.takes_round_for_horizon:
            bandit.log_horizon = math.log(t)
        self.own_choice = self.policy.choose(bandit)
        if self.randomised and self.shows_chances:
            self.note_chance(t)
        if self.randomised:
            self.departs = not self.untestable_from and self.is_implausible(self.choice, self.own_choice, t)
        elif self.choice != self.own_choice:
            self.departs = not self.allows(self.choice)

    def note_chance(self, t: int) -> None:
        if not self.heeds_advice:
            self.note_fall(t, self.bandit.pulled)
        self.chance = self.policy.shown_score(self.bandit, self.choice)

    def note_fall(self, t: int, account: int) -> None:
        """In the latest pull's chance. Experts carry an error to other arms, which so share an account."""
        self.magnify(t, account, self.bandit.pulled, self.chance)

    def magnify(self, t: int, account: int, arm: int, before: float) -> None:
        if arm != NOBODY and not (self.untestable_from or self.full_information):
            after = self.policy.shown_score(self.bandit, arm)
            self.untestable_from = t if self.magnification.exceeds_limit(account, before, after) else 0

    def allows(self, arm: int) -> bool:
        return self.policy.might_as_well_pull(self.bandit, arm, self.own_choice, self.slack)

    def stands_for_batch(self, t: int) -> bool:
        """A program may play a batch's draws in any order. One picked at random is still a fair draw."""
        luck = draws.unit(draws.word(draws.subkey(self.bandit.coin_key, 0), (t - 1) // self.batch))
        return (t - 1) % self.batch == int(luck * self.batch)

    def is_implausible(self, arm: int, drawn: int, t: int) -> bool:
        bandit, wagers = self.bandit, self.wagers
        if wagers.is_alarmed():
            wagers.start_again()
        if arm == drawn or t <= bandit.arms:  # A program may begin by trying each arm.
            return False
        if self.chance < NO_CHANCE:
            return True
        if self.batch > 1 and not self.stands_for_batch(t):
            return False
        # The pulls before it in its batch may have been sorted, and would then tell of this one.
        latest, pulls = (NOBODY, bandit.counts) if self.batch > 1 else (int(bandit.pulled), bandit.pulls)
        # How a program chooses among the arms that lead is its own affair.
        if self.has_top_set and (self.allows(arm) or self.allows(drawn)):
            lead = int(self.allows(arm)) - int(self.allows(drawn))
            wagers.settle(TOP, lead)
            wagers.settle(REPEAT, -lead * int(latest == (drawn if lead > 0 else arm)))
            return wagers.is_alarmed()
        wagers.settle(MEAN, bandit.means[arm] - bandit.means[drawn])
        wagers.settle(PULLS, pulls[arm] - pulls[drawn])
        wagers.settle(REPEAT, int(arm == latest) - int(drawn == latest))
        if self.shows_chances:
            wagers.settle(CHANCE, self.chance - self.policy.shown_score(bandit, drawn))
        wagers.settle(FIRST_ARM + arm, 1)
        wagers.settle(FIRST_ARM + drawn, -1)
        return wagers.is_alarmed()

    def play(self, t: int, forced: int) -> bool:
        bandit, arm = self.bandit, self.choice
        self.passed_over = NOBODY
        self.overran = self.has_stopped
        if self.departs:
            self.note_departure(t)
        bandit.pulled, bandit.forced = arm, self.chance < NO_CHANCE if self.randomised else self.departs
        bandit.recorded[0], self.reward = self.arms[t], 0.0
        if arm != NOBODY:
            bandit.pulls[arm] += 1
            if self.full_information:
                self.reveal_others(arm, t)
            self.reward = self.reveal(arm, t)
            self.total_reward += self.reward
        self.has_stopped = self.seeks_best and bandit.recommended != NOBODY
        self.done = t + 1 == len(self.arms) or (
            self.departs and 0 <= self.stopping_margin <= self.widest_margin
        )
        return True

    def note_departure(self, t: int) -> None:
        self.departures, self.passed_over = self.departures + 1, self.own_choice
        self.first_departure = self.first_departure or t
        self.scores[0] = self.policy.shown_score(self.bandit, self.choice)
        self.scores[1] = self.policy.shown_score(self.bandit, self.own_choice)
        margin = float(self.scores[1]) - float(self.scores[0])
        self.widest_margin = max(self.widest_margin, math.inf if math.isnan(margin) else margin)
        # Later ones are thinned out, so that the events reach to the end of the record.
        spacing = len(self.arms) // (MOST_ANNOUNCEMENTS - _ALL_ANNOUNCED)
        if self.departures <= _ALL_ANNOUNCED or t - self.announced_round > spacing:
            self.announce(t, _DEPARTURE, self.choice)

    def headline(self) -> float:
        return float(self.departures)

    def measure_own(self, out: Floats) -> None:
        out[DEPARTURES] = self.departures


class LateRecordGame(Lateness, RecordGame):
    pull = RecordGame.play

    def __init__(self, environment: Environment, policy: Policy, setup: Setup, *more: Any) -> None:
        super().__init__(environment, policy, setup, *more)
        self.last_chances: Floats = np.zeros(environment.setting.arms)

    def note_fall(self, t: int, account: int) -> None:
        """In any arm's chance, since the rewards that arrived may be any arm's."""
        for arm in range(len(self.last_chances)):
            self.magnify(t, arm, arm, self.last_chances[arm])
            self.last_chances[arm] = self.policy.shown_score(self.bandit, arm)


def following(
    environment: Environment, policy: Policy, setup: Setup, arms: Ints, precision: float = 0.0
) -> RecordGame:
    return (LateRecordGame if environment.setting.lag else RecordGame)(
        environment, policy, setup, arms, precision
    )
