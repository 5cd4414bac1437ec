"""The round: the policy sees what its pull paid and what it used. An empty budget ends the run."""

import numpy as np

from bandit_tui.algorithms.knapsacks.budgeted import BudgetedBandit
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.events import EventKind
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.policy import Policy
from bandit_tui.problems.k_armed.game import PSEUDO_REGRET, REALISED_REGRET
from bandit_tui.problems.knapsacks.environment import Costly
from bandit_tui.support.arrays import Floats, Ints

BENCHMARK, RAN_OUT = range(REALISED_REGRET + 1, REALISED_REGRET + 3)
_SAMPLES = 128
_EXHAUSTION = int(EventKind.EXHAUSTION)


class KnapsackGame(Game):
    environment: Costly

    def __init__(self, environment: Costly, policy: Policy, setup: Setup) -> None:
        super().__init__(environment, policy, setup)
        setting = environment.setting
        self.bandit: BudgetedBandit = BudgetedBandit(
            setting, environment.awake, environment.context, setup.first_ties
        )
        self.benchmark, self.gaps = setting.horizon * environment.mixture.value, environment.mixture.gaps
        self.stride = -(-setting.horizon // _SAMPLES)
        self.next_sample = self.stride if setup.on_screen else 0
        self.samples: Ints = np.tile(self.bandit.budgets, (1 + _SAMPLES * setup.on_screen, 1))
        """What was left after every `stride` rounds."""

    def decide(self, t: int) -> None:
        self.environment.open_round(t)
        self.choice = self.policy.choose(self.bandit)

    def play(self, t: int, forced: int) -> bool:
        bandit, world = self.bandit, self.environment
        arm = self.choice if forced == NOBODY else forced
        if not 0 <= arm < bandit.arms:
            return False
        bandit.pulled, bandit.forced = arm, forced != NOBODY
        bandit.pulls[arm] += 1
        self.reward = world.pay(arm, bandit.pulls[arm], t)
        self.total_reward += self.reward
        for resource in range(len(bandit.left)):
            bandit.used[resource] = used = int(world.uses(arm, bandit.pulls[arm], resource, self.reward))
            bandit.spent[arm, resource] += used
            bandit.left[resource] -= used
            self.done = self.done or bool(bandit.left[resource] == 0)
            if t == self.next_sample:
                self.samples[t // self.stride, resource] = bandit.left[resource]
        self.next_sample += self.stride if t == self.next_sample else 0
        if self.done:
            self.announce(t, _EXHAUSTION, arm)
        bandit.record(arm, self.reward)
        self.policy.observe(bandit, arm, self.reward)
        return True

    def sum_over_pulls(self, values: Floats) -> float:
        total = 0.0
        for arm in range(len(values)):
            total += self.bandit.pulls[arm] * values[arm]
        return total

    def headline(self) -> float:
        """Each pull is charged its gap. What is left unused is lost only once the run is over."""
        if self.done or self.bandit.round > self.bandit.horizon:
            return self.benchmark - self.sum_over_pulls(self.environment.means)
        return self.sum_over_pulls(self.gaps)

    def measure_own(self, out: Floats) -> None:
        out[PSEUDO_REGRET], out[BENCHMARK], out[RAN_OUT] = self.headline(), self.benchmark, self.done
        luck = self.total_reward - self.sum_over_pulls(self.environment.means)
        out[REALISED_REGRET] = out[PSEUDO_REGRET] - luck
