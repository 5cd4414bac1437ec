"""What no algorithm can do.

Lai and Robbins (1985): as T grows, no consistent algorithm's regret stays below C·ln T, where
C = Σ Δ(a) / KL(arm a, the best arm), over the arms with Δ > 0.
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from bandit_tui.support.arrays import Floats
from bandit_tui.theory.divergence import bernoulli_kl
from bandit_tui.theory.guarantees import gaps_of

FLOOR_NAMES = {"pinsker": "Pinsker", "bretagnolle_huber": "Bretagnolle–Huber"}


def floors_at(divergence: ArrayLike) -> dict[str, Floats]:
    """Under P(A) + Q(not A), for any event A and any two laws with KL(P, Q) = `divergence`."""
    nats = np.asarray(divergence, np.float64)
    return {"pinsker": np.maximum(0.0, 1 - np.sqrt(nats / 2)), "bretagnolle_huber": np.exp(-nats) / 2}


def bernoulli_constant(means: Floats) -> float:
    best = float(means.max())
    return math.fsum(_cost(mean, best) for mean in means.tolist() if mean < best)


def _cost(mean: float, best: float) -> float:
    """Δ / KL. Between close means the logarithms cancel, and the second-order term is the more exact."""
    if best - mean < 1e-5 * min(best, 1 - best):
        return 2 * best * (1 - best) / (best - mean)
    if best < 1e-8:  # 1 − best rounds, and the coins are as good as Poisson counts.
        return 1 / (1 + mean / (best - mean) * math.log(mean / best)) if mean > 0 else 1.0
    return (best - mean) / bernoulli_kl(mean, best)


def gaussian_constant(means: Floats, sds: Floats) -> float:
    """With each arm's σ known, the divergence is Δ²/2σ²."""
    gaps = gaps_of(means)
    with np.errstate(over="ignore"):
        return float(np.sum(2 * sds[gaps > 0] ** 2 / gaps[gaps > 0]))
