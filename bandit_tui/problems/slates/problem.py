"""Several arms a round, ranked by regret against the best slate. With one, it is the K-armed problem."""

import dataclasses
from typing import Annotated, ClassVar

import numpy as np
from msgspec import Meta

from bandit_tui.core.environment import Environment
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.policy import Guarantee, Policy
from bandit_tui.core.setting import Setting
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.datafiles.shapes import Data
from bandit_tui.problems.k_armed.problem import K_ARMED, lai_robbins
from bandit_tui.problems.k_armed.schema import KArmedFile
from bandit_tui.problems.problem import Floor, World
from bandit_tui.problems.slates.game import SlateGame
from bandit_tui.problems.slates.views import SlateViews
from bandit_tui.problems.views import Views
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_PLAYS
from bandit_tui.support.text import counted


class SlatesFile(KArmedFile, frozen=True):
    plain_play: ClassVar[dict[str, object]] = {**KArmedFile.plain_play, "plays": 1}

    plays: Annotated[int, Meta(ge=1, le=MAX_PLAYS)] | None = None
    cascade: bool = False


def build(file: SlatesFile, data: Data | None, moved: Floats | None) -> World:
    if file.cascade and not file.plays:
        raise InputError("a cascade needs the length of its slate. Give plays too, such as --plays 2.")
    world = K_ARMED.build(file.k_armed(), data, moved)
    if file.plays and file.plays > 1:
        setting = dataclasses.replace(world.environment.setting, plays=file.plays, cascade=file.cascade)
        _require_sense(setting)
        world.environment.setting = setting
    return world


def _require_sense(setting: Setting) -> None:
    if setting.plays > setting.arms:
        raise InputError(
            f"plays is {setting.plays}, but it has only {counted(setting.arms, 'arm')}. Lower it."
        )
    clashes = {
        "late rewards": setting.lag,
        "full information": setting.full_information,
        "prices": setting.prices,
        "an adversary": not setting.has_means,
    }
    for clash in filter(clashes.get, clashes):
        raise InputError(f"several arms a round cannot go with {clash}. Leave one of them out.")
    if setting.cascade and not (setting.binary and (setting.low, setting.high) == (0, 1)):
        raise InputError("a cascade needs clicks: rewards of 0 or 1. Use such arms, or leave out cascade.")
    if setting.cascade and not setting.independent:
        raise InputError(
            "a cascade needs a steady chance of a click for each arm. List means, or give a log."
        )


def suited_to(setting: Setting) -> tuple[str, ...]:
    if setting.plays == 1 or setting.kind == "drifting" or setting.sleeping:
        return K_ARMED.algorithms(setting)
    return "ucb1:c=1.5", "kl-ucb", "thompson"


def floors(world: Environment) -> tuple[Floor]:
    """An arm has to be told from the last of the best slate. In a cascade, other clicks make up for it."""
    setting, single = world.setting, world.clone()
    single.means = np.minimum(world.means, np.sort(world.means)[-setting.plays])
    single.setting = dataclasses.replace(setting, plays=1)
    return lai_robbins(single, (1 - world.means.max()) ** (setting.plays - 1) if setting.cascade else 1.0)


def _game(world: Environment, policy: Policy, setup: Setup) -> Game:
    return SlateGame(world, policy, setup) if world.setting.plays > 1 else K_ARMED.game(world, policy, setup)


def _views(now: Snapshot, bound: Guarantee | None) -> Views:
    return SlateViews(now, bound) if now.bandit.plays > 1 else K_ARMED.views(now, bound)


SLATES = dataclasses.replace(
    K_ARMED,
    schema=SlatesFile,
    build=build,
    game=_game,
    algorithms=suited_to,
    examples=("cascade",),
    views=_views,
    floors=floors,
    swept={"plays": int},
)
