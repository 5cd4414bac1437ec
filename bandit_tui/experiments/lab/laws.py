"""The distributions that the concentration lab draws from."""

import math
from dataclasses import dataclass, fields
from typing import ClassVar

import numpy as np
from numpy.random import Generator

from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError, unknown
from bandit_tui.theory import tails

# These keep one setting of the lab to a few hundredths of a second.
MOST_DRAWS = 4_000_000
SAMPLE_MEANS = 100_000
_LARGEST_EXACT_UNIFORM = 400


@dataclass(frozen=True)
class UnitUniform:
    name: ClassVar[str] = "uniform"
    bounded: ClassVar[bool] = True
    label: ClassVar[str] = "Uniform on [0, 1]"
    mean: ClassVar[float] = 0.5
    sd: ClassVar[float] = math.sqrt(1 / 12)
    proxy: ClassVar[float] = 1 / 12
    """The least σ² for which it is sub-Gaussian."""

    def draws(self, generator: Generator, shape: tuple[int, int]) -> Floats:
        return generator.random(shape)

    def sample_means(self, generator: Generator, m: int) -> Floats:
        means: Floats = self.draws(generator, (min(SAMPLE_MEANS, MOST_DRAWS // m), m)).mean(axis=1)
        return means

    def exact_tail(self, epsilons: Floats, m: int) -> Floats | None:
        return tails.uniform_tail(epsilons, m) if m <= _LARGEST_EXACT_UNIFORM else None

    def mgf(self, lambdas: Floats) -> Floats:
        """E[exp(λ(X − μ))]."""
        return np.divide(np.sinh(lambdas / 2), lambdas / 2, out=np.ones_like(lambdas), where=lambdas != 0)


@dataclass(frozen=True)
class Bernoulli:
    name: ClassVar[str] = "bernoulli"
    bounded: ClassVar[bool] = True
    mean: float = 0.5

    def __post_init__(self) -> None:
        if not 1e-6 <= self.mean <= 1 - 1e-6:
            raise InputError(f"mean is {self.mean:g}, but a coin's must be from 0.000001 to 0.999999 here.")

    @property
    def label(self) -> str:
        return f"Bernoulli({self.mean:g})"

    @property
    def sd(self) -> float:
        return math.sqrt(self.mean * (1 - self.mean))

    @property
    def proxy(self) -> float:
        return tails.bernoulli_proxy(self.mean)

    def draws(self, generator: Generator, shape: tuple[int, int]) -> Floats:
        return (generator.random(shape) < self.mean).astype(np.float64)

    def sample_means(self, generator: Generator, m: int) -> Floats:
        return generator.binomial(m, self.mean, SAMPLE_MEANS) / m

    def exact_tail(self, epsilons: Floats, m: int) -> Floats:
        return tails.binomial_tail(epsilons, m, self.mean)

    def mgf(self, lambdas: Floats) -> Floats:
        return self.mean * np.exp(lambdas * (1 - self.mean)) + (1 - self.mean) * np.exp(-lambdas * self.mean)


@dataclass(frozen=True)
class Gaussian:
    name: ClassVar[str] = "gaussian"
    bounded: ClassVar[bool] = False
    mean: float = 0.0
    sd: float = 1.0

    def __post_init__(self) -> None:
        if not 1e-6 <= self.sd <= 1e6:
            raise InputError(f"sd is {self.sd:g}, but must be from 0.000001 to 1,000,000 here.")
        if not abs(self.mean) <= 1e6 * self.sd:
            raise InputError(f"mean is {self.mean:g}, but must be within a million sd of 0 here.")

    @property
    def label(self) -> str:
        return f"Gaussian({self.mean:g}, {self.sd:g}²)"

    @property
    def proxy(self) -> float:
        return self.sd**2

    def draws(self, generator: Generator, shape: tuple[int, int]) -> Floats:
        return generator.normal(self.mean, self.sd, shape)

    def sample_means(self, generator: Generator, m: int) -> Floats:
        return generator.normal(self.mean, self.sd / math.sqrt(m), SAMPLE_MEANS)

    def exact_tail(self, epsilons: Floats, m: int) -> Floats:
        return tails.gaussian_tail(epsilons, m, self.sd)

    def mgf(self, lambdas: Floats) -> Floats:
        return tails.sub_gaussian_envelope(lambdas, self.proxy)


LabLaw = Bernoulli | UnitUniform | Gaussian
LAB_LAWS: dict[str, type[LabLaw]] = {law.name: law for law in (Bernoulli, UnitUniform, Gaussian)}


def lab_law(name: str, mean: float | None = None, sd: float | None = None) -> LabLaw:
    name = name.strip().lower()
    name = "gaussian" if name == "normal" else name
    if name not in LAB_LAWS:
        raise unknown("distribution", name, LAB_LAWS)
    given = {key: value for key, value in (("mean", mean), ("sd", sd)) if value is not None}
    for key in given.keys() - {field.name for field in fields(LAB_LAWS[name])}:
        raise InputError(f"the {name} distribution takes no {key} here. Leave it out, or choose gaussian.")
    return LAB_LAWS[name](**given)
