"""From a scenario's curve to the arms of one algorithm: a grid, or points too close to tell from all."""

import math
from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.needs import A_CONTINUUM
from bandit_tui.core.setting import Setting
from bandit_tui.problems.continuum.curve import MeanCurve, names_of
from bandit_tui.problems.k_armed.arms import family_of, law_of
from bandit_tui.problems.k_armed.environments.laws import BETA, UNIFORM, Law, laws_of
from bandit_tui.problems.k_armed.environments.sleep import Sleep
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.problems.k_armed.late.game import require_room_in_flight
from bandit_tui.problems.k_armed.problem import K_ARMED
from bandit_tui.problems.k_armed.schema import Distribution, KArmedFile
from bandit_tui.problems.problem import World
from bandit_tui.scenario.fields import Number, Spread, keys_set, refuse_keys
from bandit_tui.scenario.schema import ScenarioFile
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_ARMS
from bandit_tui.support.numbers import tidy
from bandit_tui.theory.lipschitz import balanced_grid

_NO_GRID = 0
_STEPS = (200, 500, 1000, 2000, 5000, MAX_ARMS)
"""Round numbers, for points with short names."""
_K_ARMED_KEYS = ("horizon", "distribution", "sd", "range", "prior", "full_information", "delay", "batch")


class CurveFile(KArmedFile, frozen=True):
    curve: Annotated[tuple[tuple[Number, Number], ...], Meta(max_length=MAX_ARMS)] = ()
    lipschitz: Spread | None = None
    grid: Annotated[int, Meta(ge=2, le=MAX_ARMS)] | None = None


class OnCurve(Stochastic):
    def __init__(self, setting: Setting, curve: MeanCurve, law: Law) -> None:
        means = curve.means_at(setting.positions)
        super().__init__(setting, means, laws_of([law] * setting.arms), Sleep([]), laws_of([]))
        self.curve, self.shortfall = curve, tidy(curve.peak - float(means.max()), abs(curve.peak))


def keys_for(algorithm: Algorithm) -> dict[str, object]:
    if A_CONTINUUM not in algorithm.policy.needs:
        return {"grid": algorithm.grid} if algorithm.grid else {}
    if algorithm.grid:
        raise InputError(f"{algorithm.name}: grid has no effect, since it chooses its own arms. Remove it.")
    return {"grid": _NO_GRID}


def build(file: CurveFile, *_: object) -> World:
    _require_fitting_keys(file)
    with located("curve"):
        curve = MeanCurve(file.curve)
        extremes = float(curve.means.min()), curve.peak
        for mean in extremes:
            law = law_of(Distribution(file.distribution, mean, file.sd))
    # The lowest and the highest point settle all that is known of the rewards.
    two_arms = KArmedFile(means=extremes, **{key: getattr(file, key) for key in _K_ARMED_KEYS})
    known = K_ARMED.build(two_arms, None, None).environment.setting
    lipschitz = curve.lipschitz(file.lipschitz)
    points = curve.points(_count(file.grid, known.horizon, lipschitz * curve.width / known.scale))
    setting = replace(
        known,
        arms=len(points),
        priors=known.priors[:1] * len(points),
        positions=tuple(points),
        lipschitz=lipschitz,
        continuum=file.grid == _NO_GRID,
    )
    require_room_in_flight(setting)
    return World(names_of(points), OnCurve(setting, curve, law))


def _require_fitting_keys(file: CurveFile) -> None:
    given = keys_set(file)
    for key in (key for key in ("grid", "lipschitz") if key in given and not file.curve):
        raise InputError(f"'{key}' needs a curve, such as curve = [[0, 0.2], [0.6, 0.9], [1, 0.1]].")
    refused = {*KArmedFile.__struct_fields__} - {*ScenarioFile.__struct_fields__, *_K_ARMED_KEYS}
    refuse_keys(given & refused, "a curve")
    if family_of(Distribution(file.distribution)) in (BETA, UNIFORM):
        raise InputError('on a curve, distribution must be "bernoulli", "gaussian" or "constant".')


def _count(grid: int | None, horizon: int, rise: float) -> int:
    """`rise` is the most that the mean can change from end to end, in the rewards' scale."""
    if grid is None:
        return max(2, math.ceil(min(MAX_ARMS, balanced_grid(horizon, rise))))
    if grid != _NO_GRID:
        return grid
    least_radius = math.sqrt(2 * max(1.0, math.log(horizon)) / horizon)
    return 1 + next((steps for steps in _STEPS if rise / steps <= least_radius / 2), MAX_ARMS)
