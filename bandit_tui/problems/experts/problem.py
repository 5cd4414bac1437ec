"""Expert advice about any K arms, ranked by regret against the best expert."""

from dataclasses import replace
from typing import cast

from bandit_tui.core.contrast import MovedArm
from bandit_tui.core.environment import Environment
from bandit_tui.core.metric import Metric
from bandit_tui.core.setting import Setting
from bandit_tui.datafiles.shapes import Data
from bandit_tui.problems.experts.advice import Advised, ExpertsFile, cycles_of
from bandit_tui.problems.experts.game import ExpertGame
from bandit_tui.problems.experts.views import ExpertViews
from bandit_tui.problems.k_armed.game import is_ranked_in_hindsight
from bandit_tui.problems.k_armed.moving import moved_arm
from bandit_tui.problems.k_armed.problem import K_ARMED
from bandit_tui.problems.names import distinct_names
from bandit_tui.problems.problem import Problem, World
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError


def build(file: ExpertsFile, data: Data | None, moved: Floats | None) -> World:
    if not file.experts:
        raise InputError('there are no experts. Add [[experts]] blocks, each with advice such as "Arm 1".')
    world = K_ARMED.build(file.k_armed(), data, moved)
    setting = world.environment.setting
    clashes = {
        "sleeping arms": setting.sleeping,
        "late rewards": setting.lag,
        "a world that changes": setting.reacts,
    }
    for clash in filter(clashes.get, clashes):
        raise InputError(f"experts cannot go with {clash}. Leave one of them out.")
    names = [f"Expert {n}" if one.name in (None, "") else one.name for n, one in enumerate(file.experts, 1)]
    setting = replace(setting, experts=distinct_names(names))
    advised = Advised(world.environment, setting, cycles_of(file.experts, world.names))
    return world._replace(environment=advised, learners=())


def metrics(setting: Setting) -> tuple[Metric, ...]:
    own = {one.key: one for one in K_ARMED.metrics(setting)}
    if is_ranked_in_hindsight(setting):
        lacking = "rewards that are fixed by round give the experts no means, so there is no pseudo-regret"
        own["pseudo_regret"] = own["pseudo_regret"]._replace(lacking=lacking, traced=False)
        del own["best_arm_share"]
    return tuple(own.values())


def suited_to(setting: Setting) -> tuple[str, ...]:
    return ("exp4", "exp3", "ucb1") if setting.bounded else K_ARMED.algorithms(setting)


def _moved_arm(world: Environment, arm: int, there: float) -> MovedArm:
    return moved_arm(cast(Advised, world).plain, arm, there)


EXPERTS = Problem(
    schema=ExpertsFile,
    build=build,
    game=ExpertGame,
    metrics=metrics,
    algorithms=suited_to,
    takes_worlds=True,
    examples=("experts",),
    views=ExpertViews,
    with_means=K_ARMED.with_means,
    moved_arm=_moved_arm,
)
