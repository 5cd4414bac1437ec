"""The round: the policy chooses one awake arm, sees its reward, and is charged its gap."""

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.environment import Environment
from bandit_tui.core.game import OWN_SLOT, Game, Setup
from bandit_tui.core.policy import Policy
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.hindsight import Hindsight, benchmark_for
from bandit_tui.support.arrays import Floats, Ints

PSEUDO_REGRET, REALISED_REGRET, BEST_PULLS, BEST_BY_STRETCH = range(OWN_SLOT, OWN_SLOT + 4)
GAIN, EVEN_REWARD, COMMITTED, WRONGLY_COMMITTED, NEXT_SLOT = range(OWN_SLOT + 4, OWN_SLOT + 9)
MOST_PAIRED_ARMS = 100


def is_ranked_in_hindsight(setting: Setting) -> bool:
    """Where rewards are fixed by round, timing can earn more than the best mean, so gaps would mislead."""
    return setting.kind in ("adversarial", "table")


class KArmedGame(Game):
    switches = (*Game.switches, "full_information", "has_means")

    def __init__(self, environment: Environment, policy: Policy, setup: Setup) -> None:
        super().__init__(environment, policy, setup)
        setting = environment.setting
        self.full_information = setting.full_information
        self.has_means = setting.has_means
        self.has_fixed_gaps = setting.fixed_gaps
        self.in_hindsight = is_ranked_in_hindsight(setting)
        self.hindsight = benchmark_for(environment) if setup.realised or self.in_hindsight else Hindsight(0)
        self.pseudo_regret = 0.0
        self.regret_rounding = 0.0
        self.regret_by_arm: Floats = np.zeros(setting.arms)
        self.best_pulls = 0
        self.earlier_pulls: Ints = np.zeros(0 if self.has_means else setting.arms, np.int64)
        paired = setup.on_screen and setting.fixed_means and setting.arms <= MOST_PAIRED_ARMS
        self.pairs: Ints = np.zeros((setting.arms * paired,) * 2, np.int64)
        """Rounds in which the row was the best awake arm and the column was pulled."""

    def decide(self, t: int) -> None:
        self.environment.open_round(t)
        self.choice = NOBODY if self.environment.best == NOBODY else self.policy.choose(self.bandit)

    def play(self, t: int, forced: int) -> bool:
        bandit, world = self.bandit, self.environment
        arm = self.choice if forced == NOBODY else forced
        if 0 <= arm < len(world.awake) and world.awake[arm]:
            bandit.pulled, bandit.forced = arm, forced != NOBODY
            bandit.pulls[arm] += 1
            if self.full_information:
                self.reveal_others(arm, t)
            self.reward = self.reveal(arm, t)
            self.total_reward += self.reward
            if self.has_means:
                self.charge(arm)
        elif world.best == NOBODY and forced == NOBODY:
            bandit.pulled, bandit.forced, self.reward = NOBODY, False, 0.0
        else:
            return False
        self.hindsight.tally(world, t)
        return True

    def charge(self, arm: int) -> None:
        best, means = self.environment.best, self.environment.means
        gap = float(means[best] - means[arm]) + self.environment.shortfall
        self.regret_by_arm[arm] += gap
        self.best_pulls += int(gap == 0.0)
        if len(self.pairs):
            self.pairs[best, arm] += 1
        self.add_regret(gap)

    def add_regret(self, gap: float) -> None:
        """Kahan's summation: a plain sum of 10⁹ gaps is wrong from the eighth figure."""
        corrected = gap - self.regret_rounding
        total = self.pseudo_regret + corrected
        self.regret_rounding = (total - self.pseudo_regret) - corrected
        self.pseudo_regret = total

    def review(self, t: int) -> None:
        if self.bandit.pulled != NOBODY and self.full_information:
            self.judge_all(t)
        elif self.bandit.pulled != NOBODY:
            self.judge(self.bandit.pulled, t)

    def judge_all(self, t: int) -> None:
        for arm in range(len(self.regret_by_arm)):
            if not self.bandit.sleeping or self.bandit.counts[arm] > 0:
                self.judge(arm, t)

    def headline(self) -> float:
        return self.hindsight.earned - self.total_reward if self.in_hindsight else self.pseudo_regret

    def close_stretch(self) -> None:
        if not self.has_means:
            self.credit_leader()

    def credit_leader(self) -> None:
        """Without means the best arm is the best so far, so a stretch counts the leader at its end."""
        pulls, leader = self.bandit.pulls, self.hindsight.best_arm
        self.best_pulls += pulls[leader] - self.earlier_pulls[leader]
        for arm in range(len(pulls)):
            self.earlier_pulls[arm] = pulls[arm]

    def measure_own(self, out: Floats) -> None:
        out[PSEUDO_REGRET] = self.pseudo_regret
        out[REALISED_REGRET] = self.hindsight.earned - self.total_reward
        out[BEST_PULLS] = self.best_pulls if self.has_means else self.bandit.pulls[self.hindsight.best_arm]
        out[BEST_BY_STRETCH] = self.best_pulls
        if self.has_fixed_gaps:
            world, rounds, committed = self.environment, self.bandit.round - 1, self.bandit.committed
            out[COMMITTED] = committed != NOBODY
            out[WRONGLY_COMMITTED] = committed != NOBODY and world.means[committed] < world.means[world.best]
            out[GAIN] = rounds * (world.means[world.best] - world.average) - self.pseudo_regret
            out[EVEN_REWARD] = rounds * world.average
