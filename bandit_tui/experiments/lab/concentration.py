"""The concentration lab: how the mean of m draws gathers round its expectation, beside the bounds on that."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.experiments.arguments import count_within
from bandit_tui.experiments.lab.coins import TwoCoins
from bandit_tui.experiments.lab.laws import MOST_DRAWS, Bernoulli, LabLaw, lab_law
from bandit_tui.support.arrays import Bools, Floats
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_SEED
from bandit_tui.support.numbers import number_from, tidy, whole_number
from bandit_tui.theory import tails

MAX_M = 10_000
LAB_KEYS: dict[str, Callable[[str], Any]] = {"distribution": str, "m": whole_number, "seed": whole_number}
LAB_KEYS |= dict.fromkeys(("mean", "sd", "epsilon", "delta"), number_from)
"""How each setting is read from text."""
_LEAST_PATH = 1_000


class Tail(NamedTuple):
    """One account of Pr[mean − μ ≥ ε]. It is None where it is unknown, or its assumption fails."""

    key: str
    name: str
    formula: str
    curve: Floats | None = None
    """At each of the lab's `epsilons`."""
    chance: float | None = None
    """At the lab's own ε."""


class Coverage(NamedTuple):
    """At index n − 1, the share of paths on which the interval holds μ…"""

    fixed: Floats
    """…after n draws;"""
    simultaneous: Floats
    """…after each of 1 to n draws;"""
    union: Floats
    """…and the same once δ is split evenly over all the lengths."""
    paths: int


@lru_cache(16)
def _sample_means(law: LabLaw, m: int, seed: int) -> Floats:
    return np.sort(law.sample_means(np.random.default_rng([seed, m]), m))


@lru_cache(8)
def _coverage(law: LabLaw, length: int, delta: float, seed: int) -> Coverage:
    counts, paths = np.arange(1.0, length + 1), MOST_DRAWS // length
    errors = law.draws(np.random.default_rng([seed, 0]), (paths, length))
    errors -= law.mean
    np.abs(np.cumsum(errors, axis=1, out=errors), out=errors)
    held, held_widely = (
        errors <= counts * tails.sub_gaussian_radius(counts, law.proxy, risk)
        for risk in (delta, delta / length)
    )
    return Coverage(np.count_nonzero(held, axis=0) / paths, _so_far(held), _so_far(held_widely), paths)


def _so_far(held: Bools) -> Floats:
    first_misses = held.argmin(axis=1)[~held.all(axis=1)]
    shares: Floats = (len(held) - np.bincount(first_misses, minlength=held.shape[1]).cumsum()) / len(held)
    return shares


@dataclass(frozen=True)
class Lab:
    """Each part is worked out when first asked for, and draws are kept between labs that can share them."""

    distribution: str = "bernoulli"
    mean: float | None = None
    sd: float | None = None
    m: int = 100
    epsilon: float = 0.1
    delta: float = 0.05
    """The chance that an interval is allowed to miss."""
    seed: int = 0
    law: LabLaw = field(init=False)

    def __post_init__(self) -> None:
        vars(self).update(law=lab_law(self.distribution, self.mean, self.sd))
        count_within("m", self.m, 1, MAX_M)
        count_within("seed", self.seed, 0, MAX_SEED)
        if not 0 < self.epsilon <= 1e9:
            raise InputError(f"epsilon is {self.epsilon:g}, but must be above 0 and at most 1e9.")
        if not 1e-100 <= self.delta < 1:
            raise InputError(f"delta is {self.delta:g}, but must lie between 0 and 1, like 0.05.")

    @property
    def sample_means(self) -> Floats:
        """Sorted."""
        return _sample_means(self.law, self.m, self.seed)

    @property
    def standard_error(self) -> float:
        return self.law.sd / math.sqrt(self.m)

    @cached_property
    def epsilons(self) -> Floats:
        """From 0 to beyond the lab's own ε and the furthest sample mean."""
        return np.linspace(0, max(1.25 * self.epsilon, 5 * self.standard_error), 41)

    @cached_property
    def tails(self) -> list[Tail]:
        law, m, means = self.law, self.m, self.sample_means
        points = np.append(self.epsilons, self.epsilon)
        # A mean of coins can equal μ + ε exactly, and must then count.
        observed = (len(means) - np.searchsorted(means, law.mean + points - 1e-9 * law.sd / m)) / len(means)
        sharp, simple = (
            tails.sub_gaussian_tail(points, m, proxy) if law.bounded else None
            for proxy in (tails.SHARP_PROXY, tails.SIMPLE_PROXY)
        )
        own = tails.sub_gaussian_tail(points, m, law.proxy)
        accounts = (
            ("observed", "observed", f"in {len(means):,} sample means", observed),
            ("exact", "exact", "", law.exact_tail(points, m)),
            ("sub_gaussian", "sub-Gaussian", f"exp(−ε²m/2σ²), σ² = {law.proxy:.4g}", own),
            ("hoeffding_sharp", "sharp Hoeffding", "exp(−2ε²m)", sharp),
            ("hoeffding_simple", "simple Hoeffding", "exp(−ε²m/2)", simple),
        )
        return [
            Tail(key, name, formula) if at is None else Tail(key, name, formula, at[:-1], float(at[-1]))
            for key, name, formula, at in accounts
        ]

    @property
    def coverage(self) -> Coverage:
        """Of mean ± σ·√(2 ln(2/δ) / n), for n up to `longest`."""
        return _coverage(self.law, self.longest, self.delta, self.seed)

    @property
    def longest(self) -> int:
        """Where the plots against m end."""
        return max(self.m, _LEAST_PATH)

    @property
    def coins(self) -> TwoCoins:
        """Its own coin, or else a fair one, and the coin whose mean is ε higher."""
        mean = self.law.mean if isinstance(self.law, Bernoulli) else Bernoulli.mean
        return TwoCoins(mean, min(1.0, tidy(mean + self.epsilon, 1)))

    def report(self) -> dict[str, Any]:
        """What `lab --json` prints."""
        law, coverage = self.law, self.coverage
        return {
            "distribution": law.name,
            "mean": law.mean,
            "sd": law.sd,
            "variance_proxy": law.proxy,
            **{key: getattr(self, key) for key in ("m", "epsilon", "delta", "seed")},
            "sample_means": {
                "count": len(self.sample_means),
                "sd": float(self.sample_means.std(ddof=1)),
                "expected_sd": self.standard_error,
            },
            "tail": {tail.key: tail.chance for tail in self.tails},
            "coverage": {
                "paths": coverage.paths,
                "up_to": len(coverage.fixed),
                "at_m": float(coverage.fixed[self.m - 1]),
                "all_at_once": float(coverage.simultaneous[-1]),
                "union_bound": float(coverage.union[-1]),
            },
            "two_coins": self.coins.report(self.m),
        }
