"""The round: the policy fills a slate from the top, and sees all its rewards, or those down to a click."""

import math

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Setup
from bandit_tui.core.policy import Policy
from bandit_tui.problems.k_armed.game import BEST_BY_STRETCH, BEST_PULLS, KArmedGame
from bandit_tui.problems.slates.benchmark import BestSlate, slate_benchmark
from bandit_tui.support.arrays import Floats, Ints

_ROUNDS_ON_SCREEN = 6


class SlateGame(KArmedGame):
    measure_regrets = KArmedGame.measure_own

    def __init__(self, environment: Environment, policy: Policy, setup: Setup) -> None:
        super().__init__(environment, policy, setup)
        setting = environment.setting
        self.most_plays, self.cascade = setting.plays, setting.cascade
        if (setup.realised and not setting.reacts) or self.in_hindsight:
            self.hindsight = slate_benchmark(setting)
        self.best = BestSlate(setting)
        self.best_changes = setting.sleeping or not setting.fixed_means
        self.slates: Ints = np.full((_ROUNDS_ON_SCREEN if setup.on_screen else 1, setting.plays), NOBODY)
        self.rewards: Floats = np.full(self.slates.shape, math.nan)
        """A ring of the latest rounds, of which the last is in `row`. What was not seen is NaN."""
        self.row = self.seen = 0
        self.forced_arm = NOBODY

    def decide(self, t: int) -> None:
        bandit, world, slate = self.bandit, self.environment, self.bandit.slate
        world.open_round(t)
        if t == 1 or self.best_changes:
            self.best.find(world.means, world.awake)
        for place in range(len(slate)):
            slate[place] = NOBODY
        for place in range(self.best.size):
            bandit.place = place
            slate[place] = arm = self.policy.choose(bandit)
            bandit.awake[arm] = False
        for place in range(self.best.size):
            bandit.awake[slate[place]] = True
        self.choice, bandit.place = int(slate[0]), 0

    def play(self, t: int, forced: int) -> bool:
        bandit, world = self.bandit, self.environment
        if forced != NOBODY and not world.awake[forced]:
            return False
        self.row = self.row + 1 if self.row + 1 < len(self.slates) else 0
        slate, rewards = self.slates[self.row], self.rewards[self.row]
        self.lay_out(slate, forced)
        bandit.pulled, self.reward, self.seen, looking = NOBODY, 0.0, 0, True
        for place in range(self.best.size):
            arm, rewards[place] = slate[place], math.nan
            bandit.pulls[arm] += 1
            self.best_pulls += int(world.means[arm] >= self.best.cut)
            if looking:
                # To the policy each is a pull like any other.
                bandit.pulled, bandit.forced = arm, arm == forced
                self.reward = rewards[place] = self.reveal(arm, t)
                self.total_reward += self.reward
                self.seen += 1
                looking = not (self.cascade and self.reward > 0.0)
        self.add_regret(self.best.gap(slate, world.means))
        self.hindsight.tally(world, t)
        return True

    def lay_out(self, slate: Ints, forced: int) -> None:
        """A forced arm goes on top, and moves the others down."""
        self.forced_arm = slate[0] = forced
        place = int(forced != NOBODY)
        for arm in self.bandit.slate:
            if place < len(slate) and (arm != forced or arm == NOBODY):
                slate[place] = arm
                place += 1

    def review(self, t: int) -> None:
        for place in range(self.seen):
            self.judge(self.played(place), t)

    def chosen(self, place: int) -> int:
        return int(self.bandit.slate[place])

    def played(self, place: int) -> int:
        return int(self.slates[self.row, place])

    def paid(self, place: int) -> float:
        return float(self.rewards[self.row, place])

    def measure_own(self, out: Floats) -> None:
        self.measure_regrets(out)
        out[BEST_PULLS] = out[BEST_BY_STRETCH] = self.best_pulls / self.most_plays
