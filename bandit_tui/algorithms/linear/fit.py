"""One fit of θ for all the arms, and what the rules that keep it up to date share."""

import math
from typing import Any

import numpy as np

from bandit_tui.algorithms.parts.regression import Regressions
from bandit_tui.algorithms.parts.wording import TopScoreWords
from bandit_tui.core.compilable import Vectorised, compiled_as
from bandit_tui.core.needs import VECTORS
from bandit_tui.core.policy import Bandit, Floats, Policy, Setting, Value, View, parameter
from bandit_tui.support.arrays import Ints
from bandit_tui.support.numbers import amount, decimal

_ENTRIES_SHOWN = 3


def sigma_of(setting: Setting) -> float:
    """The noise has the tails of a Gaussian with this σ, or lighter ones."""
    return setting.noise_width / 2


def longest_vector(setting: Setting) -> float:
    """L."""
    return max(math.hypot(*vector) for vector in setting.vectors)


def usual_ridge(setting: Setting) -> float:
    """That of a Gaussian prior as wide as S. It suits vectors and rewards of any size."""
    return (sigma_of(setting) / setting.theta_bound) ** 2


def spelled_out(vector: Floats) -> str:
    entries = [amount(round(entry, 3) or entry) for entry in vector[:_ENTRIES_SHOWN].tolist()]
    return f"({', '.join(entries + ['…'] * (len(vector) > _ENTRIES_SHOWN))})"


class SharedFit(Regressions, Vectorised):
    """Keeps each arm's y = R⁻ᵀx, which R's own rotations update, so a reward costs K·d steps and not K·d²."""

    def __init__(self, vectors: Floats, ridge: float) -> None:
        arms, self.dimension = vectors.shape
        super().__init__(1, self.dimension, ridge)
        self.vectors, self.root_ridge = vectors, math.sqrt(ridge)
        self.ys, self.rests = np.zeros((self.dimension, arms)), np.zeros(arms)
        self.cosines, self.sines = np.zeros(self.dimension), np.zeros(self.dimension)
        self.estimates, self.spreads = np.zeros(arms), np.zeros(arms)
        """Each arm's x·θ̂ and xᵀV⁻¹x."""
        self.forget(np.zeros(arms, np.int64))

    def _one_by_one(self) -> Any:
        return range(len(self.estimates))

    @compiled_as(_one_by_one)
    def each_arm(self) -> Any:
        """The interpreter takes them all at once, as one slice. The numbers are the same."""
        return [slice(None)]

    def forget(self, eliminated_at: Ints) -> None:
        """Begin again, as if the vectors of eliminated arms were 0."""
        for i in range(self.dimension):
            for j in range(self.dimension + 1):
                self.factors[0, i, j] = self.root_ridge * (i == j)
        for arm in self.each_arm():
            spread = 0.0
            for i in range(self.dimension):
                y = self.ys[i, arm] = self.vectors[arm, i] / self.root_ridge * (eliminated_at[arm] == 0)
                spread = spread + y * y
            self.estimates[arm], self.spreads[arm] = 0.0, spread

    def learn(self, pulled: int, reward: float, weight: float) -> None:
        """`add`, but the arm's y gives each rotation without waiting for the one before."""
        ys, rests, estimates, spreads = self.ys, self.rests, self.estimates, self.spreads
        self.take_up(0, self.vectors[pulled], reward)
        total = root = 1.0
        for i in range(self.dimension):
            total += weight * ys[i, pulled] * ys[i, pulled]
            before, root = root, math.sqrt(total)
            self.cosines[i], self.sines[i] = before / root, ys[i, pulled] / root
            self.rotate(0, i, self.cosines[i], self.sines[i], weight)
        for arm in self.each_arm():
            estimates[arm] = spreads[arm] = rests[arm] = 0.0
        for i in range(self.dimension):
            cos, sin, z = self.cosines[i], self.sines[i], self.factors[0, i, self.dimension]
            for arm in self.each_arm():
                kept, rest = ys[i, arm], rests[arm]
                y, rests[arm] = cos * kept + weight * sin * rest, cos * rest - sin * kept
                ys[i, arm] = y
                estimates[arm] += y * z
                spreads[arm] += y * y

    def nudged_estimates(self, nudge: Floats, out: Floats) -> None:
        """Each arm's x·(θ̂ + R⁻¹·nudge). A nudge of independent normals gives θ̂ the covariance V⁻¹."""
        for arm in self.each_arm():
            out[arm] = self.estimates[arm]
        for i in range(self.dimension):
            step = nudge[i]
            for arm in self.each_arm():
                out[arm] += self.ys[i, arm] * step

    def distance_to(self, theta: Floats) -> float:
        """‖θ − θ̂‖ in V, which is the length of Rθ − z."""
        total = 0.0
        for i in range(self.dimension):
            entry = -self.factors[0, i, self.dimension]
            for j in range(i, self.dimension):
                entry += self.factors[0, i, j] * theta[j]
            total += entry * entry
        return math.sqrt(total)


class FittingPolicy(TopScoreWords, Policy):
    """Fits θ̂ = V⁻¹·Σ reward·x after every reward, with V = ridge·I + Σ xxᵀ."""

    needs = (VECTORS,)
    ridge: float = parameter(None, "how hard θ̂ is pulled towards 0, λ", at_least=1e-12, rule="σ²/S²")

    def prescribed(self, setting: Setting) -> dict[str, Value]:
        return {"ridge": usual_ridge(setting)}

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.fit = SharedFit(bandit.vectors, self.ridge)

    def shown_estimate(self, bandit: Bandit, arm: int) -> float:
        return float(self.fit.estimates[arm])

    def estimate_line(self, view: View, arm: int) -> str:
        factors = spelled_out(view.bandit.vectors[arm]), spelled_out(self.fit.coefficients(0))
        return f"x·θ̂ = {'·'.join(factors)} = {decimal(view.estimates[arm])}"
