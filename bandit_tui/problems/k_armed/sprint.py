"""The commonest game's rounds as one Python loop, for a user's policy that is interpreted.

It does what `Simulation.advance` and `KArmedGame.play` do, without their calls and numpy's slow scalars. So
it costs a tenth as much, and needs no compiler. Tests hold the two together.
"""

from collections.abc import Generator, Iterator
from typing import Any, Protocol, cast

import numpy as np

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.game import TOTAL_REWARD
from bandit_tui.core.policy import Policy
from bandit_tui.core.shuffling import unshuffled
from bandit_tui.core.simulation import COINS_PER_ROUND, Keeper, Simulation
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.problems.k_armed.game import BEST_BY_STRETCH, PSEUDO_REGRET, KArmedGame
from bandit_tui.theory.guarantees import DEFAULT_C

_TOTALS = TOTAL_REWARD, PSEUDO_REGRET, BEST_BY_STRETCH
"""The slots that curves are made of."""


class _Guard(Protocol):
    """What stands round a user's policy."""

    inner: Policy
    seal: Bandit
    has_own_intervals: bool
    relayed: tuple[Any, Any, type] | None

    def failure_in(self, method: str, error: BaseException, bandit: Bandit) -> Exception: ...
    def as_arm(self, choice: object, bandit: Bandit, coins: int) -> int: ...


def can_sprint(game: KArmedGame) -> bool:
    """Whether a round is no more than a pull, a reward that is quick to draw, and its gap."""
    setting, world = game.bandit.setting, unshuffled(game.environment)
    has_more = setting.sleeping or setting.lag or setting.full_information or game.realised or len(game.pairs)
    return type(world) is Stochastic and world.laws.draws_at_once and not has_more


def sprint(clock: Simulation, until: int) -> None:
    """Play to round `until`, which is before the horizon. No pull may be forced."""
    loop = _Loop(cast(KArmedGame, clock.game))
    if isinstance(keeper := clock.recorder, Keeper):
        *due, last = keeper.ledger.rounds[keeper.ledger.sample :].tolist()
        totals = loop.play(clock, min(until, last - 1), iter(due))
        keeper.ledger.add_samples(dict(zip(_TOTALS, zip(*totals, strict=True), strict=False)))
    else:
        loop.play(clock, until, iter(()))
    for rewards in loop.rewards:
        rewards.close()


class _Loop:
    def __init__(self, game: KArmedGame) -> None:
        bandit, world = game.bandit, game.environment
        self.game, self.guard = game, cast(_Guard, game.policy)
        self.relayed = self.guard.relayed or (None, None, float)
        self.rewards = [self._coming(*one) for one in enumerate(world.places.argsort().tolist())]
        self.true_means = world.means.tolist()
        self.gaps = (world.means[world.best] - world.means + world.shortfall).tolist()
        arrays: Any = bandit.pulls, bandit.counts, bandit.sums, bandit.means, game.regret_by_arm
        self.views: Any = [memoryview(array) for array in arrays]
        self.safe = 0.9 * DEFAULT_C * bandit.log_horizon * bandit.scale**2
        """While n·(mean − true mean)² is below this, the default interval surely holds."""
        if self.guard.has_own_intervals:
            self.safe = 0.0

    def _coming(self, place: int, arm: int) -> Generator[float, None, None]:
        """The rewards of the arm at this place of a shuffled run, of the type that the policy is given."""
        world, counts = cast(Stochastic, unshuffled(self.game.environment)), self.game.bandit.counts
        try:
            while True:
                yield from world.rewards_from(arm, int(counts[place]) + 1).astype(self.relayed[2]).tolist()
        except GeneratorExit:
            world.pay(arm, counts[place], 0)

    def play(self, clock: Simulation, until: int, due: Iterator[int]) -> list[tuple[float, ...]]:
        """Gives the totals in the rounds that are due. What the policy cannot see is in quick locals."""
        game, guard, bandit = self.game, self.guard, self.game.bandit
        rule, seal, (give_pull, get_reward, _) = guard.inner, guard.seal, self.relayed
        rewards, true_means, gaps, arms = self.rewards, self.true_means, self.gaps, bandit.arms
        pulls, counts, sums, means, regrets = self.views
        judged, safe, next_due, totals = game.judged, self.safe, next(due, 0), list[tuple[float, ...]]()
        arm, reward, earned, best_pulls = game.choice, game.reward, game.total_reward, game.best_pulls
        regret, rounding = game.pseudo_regret, game.regret_rounding
        try:
            for t in range(clock.t + 1, until + 1):
                bandit.pulled, reward = arm, next(rewards[arm])
                pulls[arm] = counts[arm] = count = counts[arm] + 1
                sums[arm] = total = sums[arm] + reward
                means[arm] = mean = total / count
                try:
                    get_reward(arm, reward) if get_reward else rule.observe(seal, arm, reward)
                except (Exception, SystemExit) as error:
                    raise guard.failure_in("observe", error, bandit) from error

                earned += reward
                if gap := gaps[arm]:
                    regrets[arm] += gap
                else:
                    best_pulls += 1
                gap -= rounding
                before, regret = regret, regret + gap
                rounding = (regret - before) - gap
                bandit.round = t + 1
                if t == next_due:
                    totals.append((earned, regret, best_pulls))
                    next_due = next(due, 0)
                if judged and (miss := mean - true_means[arm]) * miss * count >= safe:
                    game.judge(arm, t)

                bandit.coins = t * COINS_PER_ROUND
                try:
                    arm = give_pull() if give_pull else rule.choose(seal)
                except (Exception, SystemExit) as error:
                    raise guard.failure_in("choose", error, bandit) from error
                if type(arm) is np.int64:
                    arm = int(arm)
                if type(arm) is not int or not 0 <= arm < arms:
                    arm = guard.as_arm(arm, bandit, t * COINS_PER_ROUND)
            game.choice = arm
        finally:
            clock.t, game.reward, game.total_reward = bandit.round - 1, float(reward), earned
            game.best_pulls, game.pseudo_regret, game.regret_rounding = best_pulls, regret, rounding
        return totals
