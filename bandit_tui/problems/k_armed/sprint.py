"""The commonest game's rounds as one Python loop, for a user's policy that is interpreted.

It does what `Simulation.advance` and `KArmedGame.play` do, without their calls and numpy's slow scalars. So
it costs an eighth as much, and needs no compiler. Tests hold the two together.
"""

from collections.abc import Generator
from typing import Any, Protocol, cast

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.policy import Policy
from bandit_tui.core.shuffling import unshuffled
from bandit_tui.core.simulation import COINS_PER_ROUND, Recorder, Simulation
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.problems.k_armed.game import KArmedGame
from bandit_tui.theory.guarantees import DEFAULT_C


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


def _coming_rewards(game: KArmedGame, place: int, arm: int) -> Generator[float, None, None]:
    """Of the arm that is at this place of a shuffled run."""
    world, counts = cast(Stochastic, unshuffled(game.environment)), game.bandit.counts
    try:
        while True:
            yield from world.rewards_from(arm, int(counts[place]) + 1).tolist()
    except GeneratorExit:
        world.pay(arm, counts[place], 0)


def sprint(clock: Simulation, until: int) -> None:
    """Play to round `until`, which is before the horizon. No pull may be forced."""
    game, recorder = cast(KArmedGame, clock.game), clock.recorder
    bandit, world, guard = game.bandit, game.environment, cast(_Guard, game.policy)
    rule, seal, arms, true_means = guard.inner, guard.seal, bandit.arms, world.means.tolist()
    give_pull, get_reward, as_given = guard.relayed or (None, None, float)
    rewards = [_coming_rewards(game, *one) for one in enumerate(world.places.argsort().tolist())]
    gaps = [true_means[world.best] - mean + world.shortfall for mean in true_means]
    arrays: Any = bandit.pulls, bandit.counts, bandit.sums, bandit.means, game.regret_by_arm
    pulls, counts, sums, means, regrets = cast(Any, map(memoryview, arrays))
    # Well within the default interval, a mean needs no exact test.
    safe = -1.0 if guard.has_own_intervals else 0.9 * DEFAULT_C * bandit.log_horizon * bandit.scale**2
    arm, due = game.choice, until if type(recorder) is Recorder else recorder.due
    for t in range(clock.t + 1, until + 1):
        bandit.pulled = arm
        game.reward = reward = next(rewards[arm])
        pulls[arm] = counts[arm] = count = counts[arm] + 1
        sums[arm] = total = sums[arm] + reward
        means[arm] = mean = total / count
        try:
            get_reward(arm, as_given(reward)) if get_reward else rule.observe(seal, arm, reward)
        except (Exception, SystemExit) as error:
            raise guard.failure_in("observe", error, bandit) from error
        game.total_reward += reward
        if gap := gaps[arm]:
            regrets[arm] += gap
        else:
            game.best_pulls += 1
        game.add_regret(gap)
        clock.t = t
        bandit.round = t + 1
        if game.judged and not (miss := mean - true_means[arm]) * miss * count < safe:
            game.judge(arm, t)
        if t >= due:
            recorder.saw_play(clock)
        bandit.coins = coins = t * COINS_PER_ROUND
        try:
            arm = give_pull() if give_pull else rule.choose(seal)
        except (Exception, SystemExit) as error:
            raise guard.failure_in("choose", error, bandit) from error
        if type(arm) is not int or not 0 <= arm < arms:
            arm = guard.as_arm(arm, bandit, coins)
        game.choice = arm
        if t >= due:
            recorder.saw_round(clock)
            due = recorder.due
    for coming in rewards:
        coming.close()
