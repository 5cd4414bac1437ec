"""From θ and the vectors to the K arms that they make. docs/linear.md says what each key means."""

import math
from dataclasses import replace
from typing import Annotated

import numpy as np
from msgspec import Meta, structs

from bandit_tui.algorithms.linear.fit import longest_vector
from bandit_tui.core import draws
from bandit_tui.core.setting import Setting
from bandit_tui.datafiles.shapes import Data
from bandit_tui.problems.k_armed.arms import family_of
from bandit_tui.problems.k_armed.building import build as build_arms
from bandit_tui.problems.k_armed.environments.laws import BERNOULLI, GAUSSIAN
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.problems.k_armed.schema import Arm, Distribution, KArmedFile
from bandit_tui.problems.problem import World
from bandit_tui.scenario.fields import keys_set, refuse_keys
from bandit_tui.scenario.schema import ScenarioFile
from bandit_tui.support.arrays import Floats, constant
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import (
    MAX_ARMS,
    MAX_FEATURES,
    MAX_SIGNAL,
    MAX_VECTOR_ENTRIES,
    VECTOR_SIZES,
    require_at_most,
)
from bandit_tui.support.numbers import tidy

_LEAST, _MOST = VECTOR_SIZES
_Vector = Annotated[
    tuple[Annotated[float, Meta(ge=-_MOST, le=_MOST)], ...], Meta(min_length=1, max_length=MAX_FEATURES)
]
_OF_THE_FILE = {"arms", "distribution", "sd", "awake", "delay", "batch", *ScenarioFile.__struct_fields__}
_OF_AN_ARM = {"name", "sd", "awake", "schedule", "awake_from", "awake_until"}


class VectorArm(Arm, frozen=True):
    vector: _Vector | None = None


class LinearFile(KArmedFile, frozen=True):
    theta: _Vector | None = None
    theta_bound: Annotated[float, Meta(ge=_LEAST, le=10 * _MOST)] | None = None
    random_vectors: Annotated[int, Meta(ge=1, le=MAX_ARMS)] | None = None
    dimension: Annotated[int, Meta(ge=1, le=MAX_FEATURES)] | None = None
    arms: Annotated[tuple[VectorArm, ...], Meta(max_length=MAX_ARMS)] = ()


class Linear(Stochastic):
    def __init__(self, setting: Setting, arms: Stochastic, theta: Floats) -> None:
        super().__init__(setting, arms.means, arms.laws, arms.sleep, arms.mean_laws)
        self.theta: Floats = constant(theta)


def build(file: LinearFile, data: Data | None, moved: Floats | None) -> World:
    _require_fitting_keys(file)
    theta, vectors = _geometry(file)
    # Tidied, so that arms tie here if they do on paper.
    means = map(tidy, (vectors @ theta).tolist(), (np.abs(vectors) @ np.abs(theta)).tolist())
    arms = tuple(
        Arm(mean=mean, **{key: getattr(arm, key) for key in _OF_AN_ARM})
        for arm, mean in zip(file.arms or (VectorArm(),) * len(vectors), means, strict=True)
    )
    plain = KArmedFile(**{key: getattr(file, key) for key in _OF_THE_FILE})
    world = build_arms(structs.replace(plain, arms=arms, distribution=_noise(file)), None, None)
    assert isinstance(world.environment, Stochastic)
    bound = _theta_bound(file, math.hypot(*theta))
    setting = replace(
        world.environment.setting, vectors=tuple(map(tuple, vectors.tolist())), theta_bound=bound
    )
    _require_resolvable(setting)
    return world._replace(environment=Linear(setting, world.environment, theta), has_movable_means=False)


def _require_fitting_keys(file: LinearFile) -> None:
    if not file.theta:
        raise InputError("the key 'theta' is missing. Add one, such as theta = [0.8, 0.3].")
    if bool(file.arms) == bool(file.random_vectors):
        raise InputError(
            "theta needs either [[arms]] with a vector each, or a count like random_vectors = 20."
        )
    own = LinearFile.__struct_fields__[len(KArmedFile.__struct_fields__) :]
    refuse_keys(keys_set(file) - {*_OF_THE_FILE, *own}, "theta")
    for number, arm in enumerate(file.arms, 1):
        refuse_keys(keys_set(arm) - {*_OF_AN_ARM, "vector"}, "theta")
        if len(arm.vector or ()) != len(file.theta):
            raise InputError(
                f"arm {number}: it needs a vector with as many entries as theta, {len(file.theta)}."
            )


def _noise(file: LinearFile) -> str:
    if family_of(Distribution(file.distribution), "gaussian") not in (GAUSSIAN, BERNOULLI):
        raise InputError('with theta, distribution must be "gaussian" or "bernoulli".')
    return file.distribution or "gaussian"


def _geometry(file: LinearFile) -> tuple[Floats, Floats]:
    """θ and the vectors."""
    theta, listed = np.array(file.theta), np.array([arm.vector for arm in file.arms])
    count, dimension = file.random_vectors or len(listed), file.dimension or len(theta)
    require_at_most(count * dimension, MAX_VECTOR_ENTRIES, "entries of vectors")
    if not (file.random_vectors or file.dimension):
        return theta, listed
    if dimension != len(theta):
        theta = np.full(dimension, math.hypot(*theta) / math.sqrt(dimension))
    lengths = np.linalg.norm(listed, axis=1, keepdims=True) if file.arms else 1.0
    return theta, lengths * np.array([_direction(file.seed, arm, dimension) for arm in range(count)])


def _direction(seed: int, arm: int, dimension: int) -> list[float]:
    """Each as likely. It is the same in every run, and however many arms follow."""
    key = draws.subkey(draws.subkey(seed, draws.INSTANCE), arm)
    entries = [draws.normal(draws.word(key, i + 1)) for i in range(dimension)]
    length = math.hypot(*entries)
    return [entry / length for entry in entries]


def _theta_bound(file: LinearFile, length: float) -> float:
    """By default a power of two, which gives little away."""
    length = tidy(length, length)
    if file.theta_bound and file.theta_bound < length:
        raise InputError(f"theta_bound is {file.theta_bound:g}, but theta has length {length:g}. Raise it.")
    return file.theta_bound or 2.0 ** math.ceil(math.log2(max(_LEAST, length or 1.0)))


def _require_resolvable(setting: Setting) -> None:
    longest = longest_vector(setting)
    if longest < _LEAST:
        raise InputError(f"every vector is shorter than the limit of {_LEAST:g}. Scale them up.")
    if longest * setting.theta_bound > MAX_SIGNAL * setting.scale:
        raise InputError(
            f"the longest vector times the bound on theta is over {MAX_SIGNAL:,} times the noise, which "
            "rounding would then exceed. Raise sd, or scale them down."
        )


def with_arms(file: LinearFile, data: Data | None, count: int) -> LinearFile:
    """So many random directions, each as long as the longest vector."""
    if file.random_vectors:
        return structs.replace(file, random_vectors=count)
    longest = max(file.arms, key=lambda arm: math.hypot(*arm.vector or ()))
    arms = (structs.replace(longest, name=None),) * count
    return structs.replace(file, arms=arms, dimension=file.dimension or len(file.theta or ()))
