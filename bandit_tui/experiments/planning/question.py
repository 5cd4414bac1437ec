"""Any scenario's arms, as a search for the best one to a confidence."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from bandit_tui.experiments.planning.graded import tested_by_variance
from bandit_tui.problems.catalog import posed
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_ROUNDS
from bandit_tui.support.numbers import rounded

DEFAULT_DELTA = 0.05
_SHARE_OF_RATE = 0.05
_SHARE_OF_RANGE = 0.01
# These are about the scenario's own runs.
_LEFT_OUT = ("expect", "tour", "forced", "shuffle")


def as_question(scenario: Scenario, delta: float | None, epsilon: float | None, cap: int | None) -> Scenario:
    """δ and ε are by default the scenario's own, if it has them. Its horizon is not the cap."""
    setting = scenario.setting
    with located(scenario.label):
        if setting.plays > 1:
            raise InputError("a test pulls one arm a round. Leave out plays.")
        if setting.lag:
            raise InputError("a test sees each reward at once. Leave out delay and batch.")
        if not setting.classic or setting.arms < 2 or setting.positions:
            raise InputError(
                "a test needs two or more arms with steady rates. Give --means, a list of counts, "
                "or a log with --arm-column and --reward-column."
            )
        if setting.vectors or setting.experts:
            unused = "vectors" if setting.vectors else "advice"
            raise InputError(f"a test takes no {unused} into account. Give the arms' means with --means.")
        if scenario.evidence and scenario.evidence.unfair:
            raise InputError(f"its arms cannot be compared: {scenario.evidence.unfair}")
    scenario = scenario.for_many_runs()
    asked = {
        "delta": (setting.delta or DEFAULT_DELTA) if delta is None else delta,
        "epsilon": (setting.epsilon or usual_epsilon(scenario)) if epsilon is None else epsilon,
        "horizon": MAX_ROUNDS if cap is None else cap,
    }
    problem, file = posed(asked)
    shared = {*file.__struct_fields__} & {*scenario.file.__struct_fields__}
    kept = {key: getattr(scenario.file, key) for key in shared - {*asked, *_LEFT_OUT}}
    problem = replace(problem, game=problem.game_in_blocks or problem.game)
    return tested_by_variance(replace(scenario, problem=problem, file=structs.replace(file, **kept)))


def usual_epsilon(scenario: Scenario) -> float:
    """Where the best arms are or may be equal, no test would end without one."""
    setting, evidence, means = scenario.setting, scenario.evidence, scenario.environment().means
    if not setting.random_means and np.sum(means == means.max()) == 1:
        return 0.0
    rate = means.max()
    if evidence:  # The best of many logged rates is mostly luck, and may be 0.
        wins, losses = (one.sum() + 0.5 for one in evidence.record)
        rate = evidence.low + evidence.width * wins / (wins + losses)
    elif setting.random_means:
        rate = setting.low + setting.scale / 2 if setting.bounded else 0.0
    room = min(rate - setting.low, setting.high - rate) or np.inf
    return rounded(min(_SHARE_OF_RATE * room, _SHARE_OF_RANGE * setting.noise_width), 1)
