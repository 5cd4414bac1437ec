"""Ridge regression a row at a time, with V = ridge·I + Σ xxᵀ, b = Σ reward·x and θ = V⁻¹b."""

import math

import numpy as np

from bandit_tui.core.compilable import Compilable
from bandit_tui.support.arrays import Floats


class Regressions(Compilable):
    """Each fit's [R | z], where R is triangular, RᵀR = V and Rᵀz = b. Unlike V⁻¹, it keeps its digits."""

    def __init__(self, fits: int, features: int, ridge: float) -> None:
        self.factors = np.tile(math.sqrt(ridge) * np.eye(features, features + 1), (fits, 1, 1))
        self.row, self.has_rows = np.zeros(features + 1), np.zeros(fits, np.bool_)

    def predict(self, fit: int, x: Floats, origin: float) -> tuple[float, float]:
        """origin + θ·x, and xᵀV⁻¹x. With Rᵀy = x, θ·x is y·z and xᵀV⁻¹x is y·y."""
        factors, y, estimate, spread = self.factors, self.row, origin, 0.0
        for i in range(len(x)):
            rest = x[i]
            for j in range(i if self.has_rows[fit] else 0):  # Until then R is diagonal.
                rest -= factors[fit, j, i] * y[j]
            y[i] = rest / factors[fit, i, i]
            estimate += y[i] * factors[fit, i, len(x)]
            spread += y[i] * y[i]
        return estimate, spread

    def add(self, fit: int, x: Floats, reward: float) -> None:
        """Add xxᵀ to V and reward·x to b: fold the row [x | reward] into [R | z] by Givens rotations."""
        factors, row = self.factors, self.row
        self.take_up(fit, x, reward)
        for i in range(len(x)):
            length = math.sqrt(factors[fit, i, i] * factors[fit, i, i] + row[i] * row[i])
            self.rotate(fit, i, factors[fit, i, i] / length, row[i] / length, 1.0)

    def take_up(self, fit: int, x: Floats, reward: float) -> None:
        for i in range(len(x)):
            self.row[i] = x[i]
        self.row[len(x)], self.has_rows[fit] = reward, True

    def rotate(self, fit: int, i: int, cos: float, sin: float, weight: float) -> None:
        """Line i, with the row that was taken up. That counts `weight` times: below 0, it is taken out."""
        factors, row = self.factors, self.row
        for j in range(i, len(row)):
            kept, new = factors[fit, i, j], row[j]
            factors[fit, i, j], row[j] = cos * kept + weight * sin * new, cos * new - sin * kept

    def coefficients(self, fit: int, nudge: Floats | float = 0.0) -> Floats:
        """θ + R⁻¹·nudge."""
        factor = self.factors[fit]
        theta: Floats = np.linalg.solve(factor[:, :-1], factor[:, -1] + nudge).astype(float)
        return theta
