"""The K-armed bandit: one arm a round, until the horizon, ranked by regret."""

import numpy as np

from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Setup
from bandit_tui.core.metric import Metric, Trend, common_metrics
from bandit_tui.core.policy import Guarantee, Policy
from bandit_tui.core.setting import Setting
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.problems.k_armed.building import build
from bandit_tui.problems.k_armed.environments.laws import GAUSSIAN
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.problems.k_armed.game import (
    BEST_BY_STRETCH,
    BEST_PULLS,
    COMMITTED,
    EVEN_REWARD,
    GAIN,
    PSEUDO_REGRET,
    REALISED_REGRET,
    WRONGLY_COMMITTED,
    KArmedGame,
    is_ranked_in_hindsight,
)
from bandit_tui.problems.k_armed.late.game import LateGame
from bandit_tui.problems.k_armed.late.views import LateViews
from bandit_tui.problems.k_armed.listed import with_means
from bandit_tui.problems.k_armed.moving import moved_arm
from bandit_tui.problems.k_armed.resizing import with_arms
from bandit_tui.problems.k_armed.schema import KArmedFile
from bandit_tui.problems.k_armed.sprint import can_sprint, sprint
from bandit_tui.problems.k_armed.views import KArmedViews
from bandit_tui.problems.problem import Floor, Problem
from bandit_tui.support.numbers import amount
from bandit_tui.theory.lower_bound import bernoulli_constant, gaussian_constant

_GAINS = (
    Metric("gain", "expected gain over an even split", GAIN, better="higher", listed=False),
    Metric("even_reward", "expected reward of an even split", EVEN_REWARD, listed=False),
)


def metrics(setting: Setting) -> tuple[Metric, ...]:
    in_hindsight = is_ranked_in_hindsight(setting)
    no_means = "" if setting.has_means else "an adversary has no true means, so no pseudo-regret"
    no_benchmark = "other pulls would have changed this world, so it has no realised regret" * setting.reacts
    pseudo = Metric("pseudo_regret", "pseudo-regret", PSEUDO_REGRET, better="lower", running=PSEUDO_REGRET)
    realised = Metric(
        "realised_regret", "realised regret", REALISED_REGRET, better="lower", running=REALISED_REGRET
    )
    trend = Trend(
        "best-arm", "% of pulls that go to a best arm", "% of pulls", "best_arm_share", percent=True
    )
    best = Metric("best_arm_share", "best arm", BEST_PULLS, "share", "higher", BEST_BY_STRETCH)
    wrong = Metric(
        "wrong_commitment", "commits wrongly", WRONGLY_COMMITTED, "rate", "lower", defined_by=COMMITTED
    )
    total_reward, mean_reward, good_event = common_metrics(setting)
    return (
        (realised if in_hindsight else pseudo)._replace(key="regret", listed=False, bounded=True),
        pseudo._replace(lacking=no_means, bounded=not in_hindsight, traced=True),
        realised._replace(costly=not in_hindsight, bounded=in_hindsight, lacking=no_benchmark),
        total_reward,
        best._replace(per_round=True, trend=trend),
        mean_reward,
        good_event,
        wrong._replace(lacking="" if setting.fixed_gaps else "no one arm is the best throughout"),
        *(_GAINS if setting.from_data and setting.fixed_gaps else ()),
    )


def _candidates(setting: Setting) -> tuple[str, ...]:
    if setting.kind == "contextual":
        return "linucb", "ucb1"
    if setting.kind == "drifting":
        return "sw-ucb", "discounted-ucb", "ucb1"
    if setting.sleeping:
        return "sleeping-ucb", "ucb1"
    if setting.full_information:
        return "hedge", "greedy"
    if setting.kind == "adversarial":
        return "exp3", "tsallis-inf", "ucb1"
    if setting.batch > 1 and not setting.priors:
        return "batched-elimination", "thompson", "ucb1"
    if setting.kind == "pricing":
        return "monotone-ucb", "ucb", "ucb1"
    return ("thompson", "gittins", "ucb1") if setting.priors else ("se", "ucb", "ucb1")


def suited_to(setting: Setting) -> tuple[str, ...]:
    return tuple(name for name in _candidates(setting) if not BUILT_IN[name].refusal(setting))


def lai_robbins(world: Environment, share: float = 1.0) -> tuple[Floor]:
    """For Bernoulli or Gaussian arms whose means all runs share. A pull costs at least `share` of its gap."""
    setting, constant, caveat = world.setting, np.inf, ""
    applies = setting.classic and not setting.random_means
    if applies and setting.binary:
        width = setting.high - setting.low
        constant = share * width * bernoulli_constant((world.means - setting.low) / width)
    elif applies and isinstance(world, Stochastic) and np.all(world.laws.families == GAUSSIAN):
        constant = gaussian_constant(world.means, world.laws.spreads)
        if np.ptp(world.laws.spreads):
            caveat = " To meet it an algorithm must know each arm's σ, and these are told only the largest."
    if not 0 < constant < np.inf:
        return (Floor("lai_robbins", 0.0 if constant == 0 else None),)
    name, line = amount(constant), amount(constant * np.log(setting.horizon))
    note = f"Lai–Robbins: {name} ln T = {line}, a floor only as T grows without limit.{caveat}"
    label = f"Lai–Robbins {name} ln t (asymptotic)"
    return (Floor("lai_robbins", float(constant), note, label, lambda t: constant * np.log(t)),)


def _game(world: Environment, policy: Policy, setup: Setup) -> KArmedGame:
    game = (LateGame if world.setting.lag else KArmedGame)(world, policy, setup)
    game.sprint = sprint if can_sprint(game) else None
    return game


def _views(now: Snapshot, bound: Guarantee | None) -> KArmedViews:
    return (LateViews if now.bandit.late else KArmedViews)(now, bound)


K_ARMED = Problem(
    schema=KArmedFile,
    build=build,
    game=_game,
    metrics=metrics,
    algorithms=suited_to,
    takes_worlds=True,
    examples=("five-ads", "adversary"),
    views=_views,
    floors=lai_robbins,
    with_means=with_means,
    with_arms=with_arms,
    moved_arm=moved_arm,
    swept={"delay": int, "batch": int},
)
