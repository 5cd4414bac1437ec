"""A round whose reward is drawn at the pull, and kept from the policy until it is due."""

import math
from typing import Any

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.policy import Policy
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.game import KArmedGame
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.limits import MAX_IN_FLIGHT, require_at_most

ROUND, ARM, PULLED, FORCED = range(4)
REWARD, CHANCE, CONTEXT = range(3)


def most_in_flight(setting: Setting) -> int:
    return min(setting.horizon, setting.lag + 1) * (setting.arms if setting.full_information else 1)


def require_room_in_flight(setting: Setting) -> None:
    require_at_most(most_in_flight(setting), MAX_IN_FLIGHT, "rewards in flight")


class InFlight(Compilable):
    """The rewards on their way, oldest first, in a ring. Each has a row in `facts` and in `numbers`."""

    switches = ("has_chances", "has_context")

    def __init__(self, setting: Setting, has_chances: bool) -> None:
        self.has_chances, self.has_context = has_chances, bool(setting.features)
        rows = 1 << (most_in_flight(setting) - 1).bit_length()  # A mask is much quicker than a remainder.
        self.facts: Ints = np.zeros((rows, 4), np.int64)
        self.numbers: Floats = np.zeros((rows, CONTEXT + len(setting.features)))
        self.sent = self.arrived = 0

    def row_of(self, number: int) -> int:
        return number & (len(self.facts) - 1)


class Lateness(Game):
    """Goes before a game of one arm a round, whose `play` the subclass names `pull`."""

    pull: Any

    def __init__(self, environment: Environment, policy: Policy, setup: Setup, *more: Any) -> None:
        super().__init__(environment, policy, setup, *more)
        setting = environment.setting
        self.flight = InFlight(setting, policy.drawn_as == "probabilities")
        self.delay, self.batch, self.end_of_batch = setting.delay, setting.batch, setting.batch
        self.drawn: Ints = np.zeros(setting.arms, np.int64)
        self.drawn_sums: Floats = np.zeros(setting.arms)
        """Both count the rewards in flight too."""
        self.most_waiting: Ints = np.zeros(setting.arms, np.int64)
        """The most of each arm's rewards that a decision has gone without."""
        self.first_arrival, self.arrived_reward = 0, 0.0
        """The number of the first reward that arrived in the latest round."""
        self.judged_at: Ints = np.zeros(setting.arms, np.int64)
        self.context_now: Floats = np.zeros(len(environment.context))

    def reveal(self, arm: int, t: int) -> float:
        bandit, flight, row = self.bandit, self.flight, self.flight.row_of(self.flight.sent)
        self.drawn[arm] += 1
        reward = self.environment.pay(arm, self.drawn[arm], t)
        self.drawn_sums[arm] += reward
        facts, numbers = flight.facts[row], flight.numbers[row]
        facts[ROUND], facts[ARM], facts[PULLED], facts[FORCED] = t, arm, bandit.pulled, bandit.forced
        numbers[REWARD] = reward
        if flight.has_chances:
            numbers[CHANCE] = self.policy.shown_score(bandit, arm)
        if flight.has_context:
            _copy(bandit.context, numbers[CONTEXT:])
        flight.sent += 1
        return reward

    def play(self, t: int, forced: int) -> bool:
        if not self.pull(t, forced):
            return False
        bandit, self.first_arrival = self.bandit, self.flight.arrived
        if t == self.end_of_batch:
            self.end_of_batch += self.batch
            self.deliver(t - self.delay)
        if bandit.pulled != NOBODY:
            waiting = self.drawn[bandit.pulled] - bandit.counts[bandit.pulled]
            self.most_waiting[bandit.pulled] = max(self.most_waiting[bandit.pulled], waiting)
            self.policy.after_pull(bandit, bandit.pulled)
        return True

    def deliver(self, last_round: int) -> None:
        """For each reward the bandit is as it was at that pull, but for what it has seen since."""
        bandit, flight = self.bandit, self.flight
        pulled, was_forced = bandit.pulled, bandit.forced
        if flight.has_context:
            _copy(bandit.context, self.context_now)
        while flight.arrived < flight.sent:
            row = flight.row_of(flight.arrived)
            facts, numbers = flight.facts[row], flight.numbers[row]
            if facts[ROUND] > last_round:
                break
            flight.arrived += 1
            arm, reward = int(facts[ARM]), numbers[REWARD]
            bandit.pulled, bandit.forced = int(facts[PULLED]), bool(facts[FORCED])
            if flight.has_chances:
                bandit.chance_then = numbers[CHANCE]
            if flight.has_context:
                _copy(numbers[CONTEXT:], bandit.context)
            self.arrived_reward += reward if arm == bandit.pulled else 0.0
            bandit.record(arm, reward)
            self.policy.observe(bandit, arm, reward)
        bandit.pulled, bandit.forced, bandit.chance_then = pulled, was_forced, math.nan
        if flight.has_context:
            _copy(self.context_now, bandit.context)

    def known_reward(self) -> float:
        return self.total_reward if self.bandit.round > self.bandit.horizon else self.arrived_reward

    def review(self, t: int) -> None:
        for number in range(self.first_arrival, self.flight.arrived):
            arm = int(self.flight.facts[self.flight.row_of(number), ARM])
            if self.judged_at[arm] < t:
                self.judged_at[arm] = t
                self.judge(arm, t)


class LateGame(Lateness, KArmedGame):
    pull = KArmedGame.play


def _copy(source: Floats, target: Floats) -> None:
    for place in range(len(source)):
        target[place] = source[place]
