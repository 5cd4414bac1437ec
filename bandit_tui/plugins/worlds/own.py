"""A user's world as the source of a scenario's arms. A short trial finds out what kind it is."""

import math
import time
from copy import deepcopy
from dataclasses import dataclass
from functools import partial
from typing import Any, Self

import numpy as np

from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.datafiles.shapes import PythonWorld
from bandit_tui.plugins.guard.surroundings import hushed
from bandit_tui.plugins.worlds.claims import Claims, FalseClaim, RewardSums
from bandit_tui.plugins.worlds.code import WorldCode
from bandit_tui.plugins.worlds.environments import UNREPEATABLE, ChangingWorld, SteadyWorld
from bandit_tui.plugins.worlds.live import LiveWorld
from bandit_tui.support.arrays import Floats
from bandit_tui.support.limits import DEFAULT_HORIZON

_TRIAL_ROUNDS = 40
_SAMPLED_REWARDS = 60_000
_SAMPLING_SECONDS = 0.15
_PULL_BY_PULL = (
    "changes as it is played, so no theorem applies, and regret is against each round's best mean."
)


@dataclass(frozen=True, eq=False)
class OwnWorld(PythonWorld):
    code: WorldCode
    claims: Claims
    means: Floats
    horizon: int
    """That of the trial, in which it had those means."""

    @classmethod
    def of(cls, code: WorldCode) -> Self:
        stated = code.scenario_keys.get("horizon")
        horizon = stated if isinstance(stated, int) else DEFAULT_HORIZON
        with hushed():
            world = LiveWorld(code, 0, horizon)
            is_steady = _is_steady(world, LiveWorld(code, 0, horizon))
            if is_steady:
                _sample(world)
        claims = world.claims
        low, high = (-math.inf, math.inf) if claims.sd else (claims.low, claims.high)
        facts: dict[str, Any] = {"scale": claims.sd} if claims.sd else {}
        facts |= {"kind": "stochastic" if is_steady else "drifting", "changes": claims.changes}
        facts |= {"binary": claims.binary, "random_means": world.is_drawn}
        report = "" if is_steady else f"{code.label} {_PULL_BY_PULL}"
        return cls(claims.names, low, high, report, facts, code, claims, world.first_means, horizon)

    def environment(self, setting: Setting) -> Environment:
        alive = partial(LiveWorld, self.code, horizon=setting.horizon, claims=self.claims)
        with hushed():
            means = self.means if setting.horizon == self.horizon else alive(0).first_means
        means = np.full(len(means), np.nan) if setting.random_means else means
        # A function, which checkpoints share.
        return (ChangingWorld if setting.reacts else SteadyWorld)(setting, means, lambda key: alive(key))


def _played(world: LiveWorld) -> list[float]:
    numbers: list[float] = world.first_means.tolist()
    for t in range(1, _TRIAL_ROUNDS):
        reward = world.rewards(t % len(world.first_means), t, 1, t if world.reward_takes_round else 0)
        numbers += [*reward, *world.means(t + 1)]
    return numbers


def _is_steady(world: LiveWorld, twin: LiveWorld) -> bool:
    """Also refuses one that cannot be rewound."""
    before, is_timed = world.state(), world.reward_takes_round or world.means_take_round
    numbers = _played(world)
    is_steady = not (is_timed or world.claims.changes) and world.state() == before
    is_steady = is_steady and np.array_equal(world.means(1), world.first_means)
    again = world if is_steady else deepcopy(twin)
    with world.blamed("reward"):
        if not _played(again) == numbers == _played(twin):
            raise FalseClaim(UNREPEATABLE)
    return is_steady


def _sample(world: LiveWorld) -> None:
    """Hold each mean against as many rewards as can be had quickly."""
    arms, deadline, count = len(world.first_means), time.thread_time() + _SAMPLING_SECONDS, 32
    while count * arms <= _SAMPLED_REWARDS:
        for arm in range(arms):
            world.audited(arm, np.array(world.rewards(arm, count, count)), RewardSums())
            if time.thread_time() > deadline:
                return
        count *= 4
