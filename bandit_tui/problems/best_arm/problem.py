"""The best arm: ranked by simple regret on a budget, and by the stopping time to a confidence."""

import numpy as np
from msgspec import structs

from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core.environment import Environment
from bandit_tui.core.events import EventKind
from bandit_tui.core.game import ROUNDS_PLAYED
from bandit_tui.core.metric import Metric, Trend
from bandit_tui.core.setting import Setting
from bandit_tui.datafiles.shapes import Data, RewardTable
from bandit_tui.problems.best_arm.blocks import game_in_blocks
from bandit_tui.problems.best_arm.difficulty import difficulty_of
from bandit_tui.problems.best_arm.game import CAPPED, CORRECT, SIMPLE_REGRET, STOPPED, WRONG, BestArmGame
from bandit_tui.problems.best_arm.goal import Risk, seeking_best
from bandit_tui.problems.best_arm.views import BestArmViews
from bandit_tui.problems.k_armed.problem import K_ARMED
from bandit_tui.problems.k_armed.schema import KArmedFile
from bandit_tui.problems.problem import Floor, Problem, World
from bandit_tui.scenario.fields import Spread
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_ROUNDS
from bandit_tui.support.numbers import amount


class BestArmFile(KArmedFile, frozen=True):
    goal: str = ""
    delta: Risk | None = None
    epsilon: Spread = 0.0


def build(file: BestArmFile, data: Data | None, moved: Floats | None) -> World:
    cap = file.horizon or (MAX_ROUNDS if file.delta else None)
    if isinstance(data, RewardTable):
        raise InputError(
            "a table's rows need not be independent draws, so no arm is the best. Give a log or counts."
        )
    world = K_ARMED.build(structs.replace(file.k_armed(), horizon=cap), data, moved)
    environment, setting = world.environment, world.environment.setting
    if not setting.classic or setting.arms < 2:
        raise InputError(
            "the best arm is sought among two or more with fixed means, all awake, and each reward seen at "
            'once. Use goal = "regret".'
        )
    environment.setting = seeking_best(setting, file.goal, file.delta, file.epsilon)
    if np.ptp(environment.means) + file.epsilon > 1e50 * setting.scale:
        raise InputError(
            "sd is so small beside the gaps or epsilon that the evidence would overflow. Raise it."
        )
    is_tied = not setting.random_means and np.sum(environment.means == environment.means.max()) > 1
    if is_tied and file.delta and not (file.epsilon or file.horizon):
        raise InputError(
            "two arms tie for best, so a run would hardly ever stop. Give epsilon, or a horizon."
        )
    return world._replace(learners=())


def metrics(setting: Setting) -> tuple[Metric, ...]:
    def over_runs(name: str, title: str, slot: int, leads: bool = False) -> Trend:
        return Trend(name, f"% of runs {title}", "% of runs", name.replace("-", "_"), slot, True, leads)

    on_budget = not setting.delta
    stop = Metric("stopped_at", "stopping time", ROUNDS_PLAYED, better="lower", defined_by=STOPPED)
    stop = stop._replace(
        tabled=not on_budget, trend=over_runs("stopped-at", "that have stopped", STOPPED, not on_budget)
    )
    simple = Metric("simple_regret", "simple regret", SIMPLE_REGRET, better="lower", mostly_zero=True)
    simple = simple._replace(
        trend=Trend("simple-regret", "Mean simple regret", "simple regret", "simple_regret", SIMPLE_REGRET)
    )
    wrong = over_runs("error-rate", "whose leader is wrong", WRONG, on_budget)
    right = over_runs("correct", "whose leader is right", CORRECT)
    # Gains over an even split are about earning, and trends in a round mean little once runs have stopped.
    earning = (one for one in K_ARMED.metrics(setting) if one.key not in ("gain", "even_reward"))
    return (
        *((simple, stop) if on_budget else (stop, simple)),
        Metric("error_rate", "error rate", WRONG, "rate", "lower", trend=wrong),
        Metric("correct", "correct", CORRECT, "flag", "higher", tabled=False, trend=right),
        Metric("capped", "hit the cap", CAPPED, "flag", "lower", lacking="a budget is no cap" * on_budget),
        *(
            one._replace(trend=None, bounded=False, tabled=one.key in ("pseudo_regret", "wrong_commitment"))
            for one in earning
        ),
    )


def suited_to(setting: Setting) -> tuple[str, ...]:
    if setting.delta:
        return "track-and-stop", "kl-lucb", "uniform"
    fitting = ("successive-rejects", "sequential-halving", "uniform")
    return tuple(name for name in fitting if not BUILT_IN[name].refusal(setting))


def least_pulls(environment: Environment) -> tuple[Floor]:
    setting = environment.setting
    difficulty = None if setting.random_means else difficulty_of(environment, environment.means)
    if not (difficulty and difficulty.floor):
        return (Floor("least_expected_pulls"),)
    note = (
        f"Any rule that errs with chance at most δ needs T*·kl(δ, 1 − δ) = {amount(difficulty.floor)} "
        f"pulls on average here, where T* = {amount(difficulty.time)}."
    )
    return (
        Floor(
            "least_expected_pulls", difficulty.floor, note, f"floor on the mean {amount(difficulty.floor)}"
        ),
    )


BEST_ARM = Problem(
    schema=BestArmFile,
    build=build,
    game=BestArmGame,
    game_in_blocks=game_in_blocks,
    metrics=metrics,
    algorithms=suited_to,
    takes_worlds=True,
    examples=("find-or-earn", "peeking", "halving"),
    views=BestArmViews,
    floors=least_pulls,
    with_means=K_ARMED.with_means,
    with_arms=K_ARMED.with_arms,
    moved_arm=K_ARMED.moved_arm,
    events=(EventKind.STOP, EventKind.PHASE, *K_ARMED.events),
)
