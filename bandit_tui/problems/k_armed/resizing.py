"""The same scenario with another number of arms."""

from itertools import cycle, islice

import numpy as np
from msgspec.structs import replace

from bandit_tui.datafiles.shapes import ArmList, Data
from bandit_tui.problems.k_armed.listed import listed, with_means
from bandit_tui.problems.k_armed.schema import Arm, KArmedFile
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError


def with_arms(file: KArmedFile, data: Data | None, count: int) -> KArmedFile:
    """A file that needs no data. Its arms are unnamed, since some are copies."""
    if file.prices:
        return replace(file, prices=tuple(np.linspace(file.prices[0], file.prices[-1], count).tolist()))
    if file.adversary:
        return replace(file, arms=(Arm(),) * count)
    if file.random_means and not file.arms:
        return replace(file, random_means=replace(file.random_means, arms=count))
    if file.features or (data and not isinstance(data, ArmList)):
        source = "features" if file.features else "a table, a log or a world"
        raise InputError(f"arms that come from {source} cannot be multiplied. List their means instead.")
    means = listed(file, data).laws.centres
    arms = with_means(file, data, np.full(len(means), np.nan))
    places = islice(cycle(range(len(means))), count) if file.random_means else _one_best(means, count)
    return replace(arms, arms=tuple(replace(arms.arms[place], name=None) for place in places))


def _one_best(means: Floats, count: int) -> list[int]:
    """The best arm is there once, in its own place or else the last. The others repeat in turn."""
    if len(means) < 2:
        raise InputError("there is no arm beside the best to make more of. Add one.")
    best = int(means.argmax())
    places = list(islice(cycle(arm for arm in range(len(means)) if arm != best), count - 1))
    places.insert(best, best)
    return places
