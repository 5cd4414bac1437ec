"""The arms that laws describe, read once, so that another horizon or other means are quick."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.setting import BetaPrior
from bandit_tui.datafiles.shapes import READING_KEYS, ArmList, Data
from bandit_tui.problems.k_armed.arms import (
    SHARED_KEYS,
    changes_of,
    family_of,
    hours_of,
    law_of,
    priors_of,
    require_defaults_used,
    require_possible_mean,
    with_defaults,
    with_mean,
)
from bandit_tui.problems.k_armed.environments.laws import BERNOULLI, BETA, GAUSSIAN, Law, laws_of, tidy_end
from bandit_tui.problems.k_armed.environments.sleep import sleep_of
from bandit_tui.problems.k_armed.schema import Arm, Distribution, KArmedFile, RandomMeans
from bandit_tui.problems.names import distinct_names
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_MAGNITUDE


def listed_arms(file: KArmedFile, data: Data | None) -> tuple[Arm, ...]:
    """The arms that laws describe, each with the top-level defaults filled in."""
    if isinstance(data, ArmList):
        two_valued = family_of(Distribution(file.distribution)) == BERNOULLI
        ends: dict[str, Any] = {"low": data.low, "high": data.high} if two_valued else {}
        arms = tuple(
            Arm(name=name, mean=mean, **ends) for name, mean in zip(data.names, data.means, strict=True)
        )
    else:
        count = file.random_means.arms if file.random_means else 2
        arms = file.arms or tuple(Arm(mean=mean) for mean in file.means) or (Arm(),) * (count or 0)
    return tuple(with_defaults(arm, file) for arm in arms)


def with_means(file: KArmedFile, data: Data | None, moved: Floats) -> KArmedFile:
    """A file that lists the arms at their new means."""
    means = zip(listed_arms(file, data), moved.tolist(), strict=True)
    arms = tuple(arm if math.isnan(mean) else with_mean(arm, mean) for arm, mean in means)
    blank, replaced = KArmedFile(), {"means", "rewards", "plausible", *SHARED_KEYS, *READING_KEYS}
    cleared = replace(file, arms=arms, **{key: getattr(blank, key) for key in replaced})
    return cleared if family_of(arms[0]) == GAUSSIAN else replace(cleared, range=file.reward_range())


def _mean_laws(file: KArmedFile, arms: Sequence[Arm]) -> list[Law]:
    if not file.random_means:
        return []
    with located("random_means"):
        if (file.random_means.distribution or "").lower() != "prior":
            return [law_of(file.random_means, "uniform", default_mean=0.0)] * len(arms)
        if replace(file.random_means, distribution=None, arms=None) != RandomMeans():
            raise InputError('distribution is "prior", so arms is the only other key. Remove the rest.')
        if not (priors := priors_of([arm.prior for arm in arms])):
            raise InputError(
                'distribution is "prior", but no prior is set. Add prior = { alpha = 1, beta = 1 }.'
            )
        if isinstance(priors[0], BetaPrior) and any(arm.low or arm.high not in (None, 1) for arm in arms):
            raise InputError("a Beta prior draws means from 0 to 1. Remove the arms' low and high.")
    return [
        Law(BETA, prior.alpha / sum(prior), sum(prior))
        if isinstance(prior, BetaPrior)
        else Law(GAUSSIAN, *prior)
        for prior in priors
    ]


class Listed:
    def __init__(self, file: KArmedFile, data: Data | None) -> None:
        self.arms = arms = listed_arms(file, data)
        require_defaults_used(arms, file)
        self.names = distinct_names([arm.name for arm in arms])
        mean_laws, features = _mean_laws(file, arms), len(file.features)
        with located("context"):
            self.context = law_of(file.context or Distribution(), "uniform", default_mean=0.0)
        self.each_law, self.changes, hours, reaches = [], [], [], []
        for number, arm in enumerate(arms):
            with located(self.place_of(number)):
                self.each_law.append(law_of(arm, default_mean=0.0 if mean_laws or features else None))
                hours.append(hours_of(arm))
                self.changes += changes_of(arm, number)
                reaches.append(self._reach(arm, mean_laws[number].support if mean_laws else (0, 0), features))
        self.laws, self.mean_laws, self.sleep = laws_of(self.each_law), laws_of(mean_laws), sleep_of(hours)
        self.reaches = np.array(reaches, np.float64)
        self.walks, self.weights = (
            np.array([arm.walk or 0.0 for arm in arms]),
            np.array([arm.weights for arm in arms]),
        )
        self.priors = priors_of([arm.prior for arm in arms])

    def place_of(self, arm: int) -> str:
        return f"arm {arm + 1}" + (f" ({self.names[arm][:40]})" if self.arms[arm].name else "")

    def _reach(self, arm: Arm, drawn: tuple[float, float], features: int) -> tuple[float, ...]:
        """The least and the most that chance and context add to its mean, and that it changes to."""
        if len(arm.weights) != features:
            raise InputError(
                f"weights has {len(arm.weights)} entries, but features has {features}. Give one for each."
            )
        size, (least, most) = abs(self.context.mean) + self.context.spread, self.context.support
        if size * max(map(abs, arm.weights), default=0) > 2 * MAX_MAGNITUDE:
            raise InputError(f"a weight times the context is beyond ±{MAX_MAGNITUDE:g}. Scale one down.")
        ends = [(weight * least, weight * most) for weight in arm.weights if weight]
        targets = [change.mean for change in arm.changes]
        added = sum(map(min, ends), drawn[0]), sum(map(max, ends), drawn[1])
        return *added, min(targets, default=math.inf), max(targets, default=-math.inf)

    def reward_range(self, means: Floats) -> tuple[float, float] | None:
        """Of the arms that are not Gaussian, if any, when they start at these means."""
        means = means * (not len(self.mean_laws.centres))  # A drawn mean replaces the law's own.
        families, reaches, (lows, highs) = self.laws.families, self.reaches, self.laws.ends.T
        least, most = (
            np.minimum(means + reaches[:, 0], reaches[:, 2]),
            np.maximum(means + reaches[:, 1], reaches[:, 3]),
        )
        fenced = (families == BERNOULLI) | (families == BETA)
        for arm in np.flatnonzero(fenced & ((least < lows) | (most > highs))).tolist():
            with located(self.place_of(arm)):
                for mean in least[arm], most[arm]:
                    require_possible_mean(
                        self.each_law[arm], mean, "mean" if mean == means[arm] else "a mean that it can reach"
                    )
        sliding = ~fenced & (families != GAUSSIAN)
        for arm in np.flatnonzero(sliding & (np.isinf(least) | np.isinf(most) | (self.walks > 0))).tolist():
            raise InputError(
                f"{self.place_of(arm)}: its mean has no limit, so its rewards have no scale. "
                'Use distribution = "gaussian".'
            )
        ends = [lows[fenced].min(), highs[fenced].max()] if fenced.any() else []
        if sliding.any():
            spreads = self.laws.spreads
            ends += map(tidy_end, [(least - spreads)[sliding].min(), (most + spreads)[sliding].max()])
        return (float(min(ends)), float(max(ends))) if ends else None


_read = lru_cache(2)(Listed)


def listed(file: KArmedFile, data: Data | None) -> Listed:
    return _read(file.played_plainly(horizon=None, seed=0), data)
