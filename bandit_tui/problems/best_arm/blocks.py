"""The search for the best arm, with each choice kept for a block of pulls that grows with the run.

A run of 10⁹ pulls then takes a few thousand choices. Only its stop and its recommendation are measured.
"""

import math

from bandit_tui.algorithms.bayesian.thompson import Thompson
from bandit_tui.core import draws
from bandit_tui.core.compilable import is_built_in
from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Setup
from bandit_tui.core.policy import Policy
from bandit_tui.problems.best_arm.game import BestArmGame

# They choose by the counts and means alone, and keep no schedule that a block would upset.
RULES_IN_BLOCKS = ("uniform", "top-two", "track-and-stop", "lucb", "kl-lucb", "thompson")
# A block is this share of an average arm's pulls so far.
_GROWTH = 0.02
# An adaptive rule weighs every arm for each block, so among many arms its early blocks are larger.
_EARLY_GROWTH_PER_ARM, _MOST_GROWTH = 0.01, 0.25
_MOST_DRAWS = 64
# Beyond the counter of any single pull.
_BLOCK_DRAWS = 1 << 40


class BlockGame(BestArmGame):
    play_last = BestArmGame.play

    def __init__(self, environment: Environment, policy: Policy, setup: Setup) -> None:
        super().__init__(environment, policy, setup)
        self.binary, self.spent = environment.setting.binary, 0
        is_adaptive = self.is_tested and policy.name != "uniform"
        self.early_growth = is_adaptive * min(_EARLY_GROWTH_PER_ARM * self.bandit.arms, _MOST_GROWTH)

    @property
    def looks_aside(self) -> bool:
        return True

    def decide(self, t: int) -> None:
        self.close_stretch()
        self.choice = self.policy.choose(self.bandit)

    def close_stretch(self) -> None:
        """The clock counts blocks, but the policy and the metrics go by pulls."""
        self.bandit.round = self.spent + 1

    def play(self, t: int, forced: int) -> bool:
        """All but the last pull are added up at once. The policy and the test then see that one as usual."""
        bandit, arm = self.bandit, self.choice
        extra = min(int(self.growth() * self.spent / bandit.arms), bandit.horizon - self.spent - 1)
        if extra > 0:
            total = self.total_of(arm, extra)
            bandit.counts[arm] += extra
            bandit.sums[arm] += total
            self.credit(arm, extra, total)
        self.spent = bandit.round = self.spent + extra + 1
        self.done = self.spent == bandit.horizon
        return self.play_last(self.spent, forced)

    def growth(self) -> float:
        """While a stop is far off, pulls that come too soon would have come anyway."""
        if self.early_growth <= _GROWTH or self.earlier_threshold <= 0:
            return _GROWTH
        progress = self.contest.z(self.bandit, self.leader, self.rival) / self.earlier_threshold
        return max(_GROWTH, self.early_growth * (1 - progress))

    def total_of(self, arm: int, pulls: int) -> float:
        """Exact for coins. For other rewards, a sample is stretched to the right mean and variance."""
        bandit, world = self.bandit, self.environment
        mean, first = float(world.means[arm]), _BLOCK_DRAWS + int(bandit.counts[arm])
        if self.binary:
            wins = draws.binomial(draws.word(world.arm_keys[arm], first), pulls, bandit.rescaled(mean))
            return (pulls - wins) * bandit.low + wins * bandit.high
        drawn, surplus = min(pulls, _MOST_DRAWS), 0.0
        for m in range(first, first + drawn):
            surplus += world.reward(arm, m, self.spent) - mean
        return pulls * mean + surplus * math.sqrt(pulls / drawn)

    def credit(self, arm: int, pulls: int, total: float) -> None:
        """Tell a policy that keeps a count of its own."""


class BetaBlockGame(BlockGame):
    def credit(self, arm: int, pulls: int, total: float) -> None:
        bandit, beliefs = self.bandit, self.policy.beliefs  # type: ignore[attr-defined]
        share = min(max(bandit.rescaled(total / pulls), 0.0), 1.0)
        wins = int(share * pulls + 0.5) if self.binary else draws.binomial(bandit.coin(), pulls, share)
        beliefs.wins[arm] += wins


def game_in_blocks(environment: Environment, policy: Policy, setup: Setup) -> BestArmGame:
    """A rule that must see every pull gets the usual game."""
    if not (is_built_in(type(policy)) and policy.name in RULES_IN_BLOCKS):
        return BestArmGame(environment, policy, setup)
    counts_wins = isinstance(policy, Thompson) and environment.setting.bounded
    return (BetaBlockGame if counts_wins else BlockGame)(environment, policy, setup)
