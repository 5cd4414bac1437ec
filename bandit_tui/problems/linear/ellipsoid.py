"""What the rewards so far say of θ, and its shadows, which can be drawn."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from bandit_tui.algorithms.linear.fit import sigma_of
from bandit_tui.algorithms.linear.oful import ellipsoid_radius
from bandit_tui.core.bandit import Bandit
from bandit_tui.support.arrays import Floats

_ANGLES = np.linspace(0, 2 * math.pi, 97)


class Ellipsoid(NamedTuple):
    """The points centre + radius·R⁻¹u, for u up to length 1. RᵀR is V."""

    centre: Floats
    root: Floats
    """R."""
    radius: float
    growth: float
    """ln(det V/λᵈ)."""

    @classmethod
    def of(cls, bandit: Bandit, ridge: float, delta: float) -> "Ellipsoid":
        """OFUL's, whoever made the pulls: it depends only on each arm's count and mean."""
        dimension, setting = bandit.vectors.shape[1], bandit.setting
        rows = np.sqrt(bandit.counts)[:, None] * np.column_stack([bandit.vectors, bandit.means])
        prior = math.sqrt(ridge) * np.eye(dimension, dimension + 1)
        factor = np.asarray(np.linalg.qr(np.vstack([rows[bandit.counts > 0], prior]), "r"))[:dimension]
        root, shrinkage = factor[:, :-1], math.sqrt(ridge) * setting.theta_bound
        growth = max(0.0, 2 * float(np.log(np.abs(root.diagonal()) / math.sqrt(ridge)).sum()))
        radius = ellipsoid_radius(growth, sigma_of(setting), math.log(delta), shrinkage)
        return cls(np.linalg.solve(root, factor[:, -1]).astype(float), root, radius, growth)

    def spokes(self, directions: Floats) -> Floats:
        """radius·R⁻ᵀx for each row x. Its length is how far x·θ can be from x·centre."""
        return np.asarray(self.radius * np.linalg.solve(self.root.T, directions.T).T, float)

    def reaches(self, directions: Floats) -> Floats:
        reaches: Floats = np.linalg.norm(self.spokes(directions), axis=1)
        return reaches

    def distance_to(self, theta: Floats) -> float:
        return float(np.linalg.norm(self.root @ (theta - self.centre)))

    def best_for(self, vector: Floats) -> Floats:
        """The θ in it for which vector·θ is highest."""
        spoke = self.spokes(vector)
        return self.centre + self.radius * np.linalg.solve(self.root, spoke / (np.linalg.norm(spoke) or 1))

    def outline(self, plane: Floats) -> Floats:
        """Points round its shadow on the plane that these two rows span."""
        axes, lengths, _ = np.linalg.svd(self.spokes(plane), full_matrices=False)
        circle = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])[:, : len(lengths)]
        outline: Floats = plane @ self.centre + (circle * lengths) @ axes.T
        return outline


@lru_cache(2)
def plane_of(vectors: tuple[tuple[float, ...], ...]) -> Floats:
    """Beyond two dimensions, the one that keeps the most of the vectors. It says nothing of θ."""
    if (dimension := len(vectors[0])) <= 2:
        return np.eye(2, dimension)
    matrix = np.array(vectors)
    plane: Floats = np.linalg.eigh(matrix.T @ matrix)[1].T[:-3:-1]
    # Each direction's sign is LAPACK's whim until it is fixed.
    return plane * np.sign(plane[[0, 1], np.abs(plane).argmax(axis=1)])[:, None]
