"""How likely the mean of m independent draws is to lie ε or more above its expectation."""

import math

import numpy as np

from bandit_tui.support.arrays import Floats

# Every variable in [0, 1] is sub-Gaussian with these: by symmetrisation, and by Hoeffding's lemma.
SIMPLE_PROXY = 1.0
SHARP_PROXY = 0.25
LEAST_EXPECTED = 5
"""Of successes, or of failures, below which a count says little and χ² is not to be trusted."""
Z_95 = 1.959963984540054


def wilson_interval(share: float, count: int) -> tuple[float, float]:
    """For a chance, at 95%. Unlike a standard error, it does not vanish when nothing has happened."""
    pull = Z_95**2 / count
    half = Z_95 * math.sqrt(share * (1 - share) / count + pull / (4 * count))
    low, high = ((share + pull / 2 + side * half) / (1 + pull) for side in (-1, 1))
    return low if share > 0 else 0.0, high if share < 1 else 1.0


def sub_gaussian_tail(epsilons: Floats, m: int, proxy: float) -> Floats:
    """exp(−ε²m/2σ²), where σ² is the variance proxy."""
    return np.exp(-(epsilons**2) * m / (2 * proxy))


def sub_gaussian_radius(counts: Floats, proxy: float, delta: float) -> Floats:
    """The distance at which the two tails together are at most δ."""
    return np.sqrt(2 * proxy * (math.log(2) - math.log(delta)) / counts)


def sub_gaussian_envelope(lambdas: Floats, proxy: float) -> Floats:
    """exp(σ²λ²/2), which E[exp(λ(X − μ))] may not pass."""
    return np.exp(proxy * lambdas**2 / 2)


def bernoulli_proxy(p: float) -> float:
    """The least σ² for which a coin is sub-Gaussian (Kearns and Saul, 1998)."""
    bias = 1 - 2 * p
    return SHARP_PROXY if abs(bias) < 1e-8 else bias / (2 * (math.log1p(-p) - math.log(p)))


def binomial_chances(m: int, p: float) -> Floats:
    """Of 0 to m heads, for p above 0."""
    heads = np.arange(m + 1)
    if p == 1:
        return np.where(heads == m, 1.0, 0.0)
    log_factorials = np.concatenate([[0.0], np.cumsum(np.log(heads[1:]))])
    log_ways = log_factorials[m] - log_factorials - log_factorials[::-1]
    chances: Floats = np.exp(log_ways + heads * math.log(p) + (m - heads) * math.log1p(-p))
    return chances


def binomial_tail(epsilons: Floats, m: int, p: float) -> Floats:
    at_least = np.append(np.cumsum(binomial_chances(m, p)[::-1])[::-1], 0.0)
    # 100·(0.5 + 0.1) must mean 60 heads, however it rounds.
    needed = np.clip(np.ceil(m * (p + epsilons) - 1e-9), 0, m + 1).astype(np.int64)
    tail: Floats = np.minimum(at_least[needed], 1.0)
    return tail


def gaussian_tail(epsilons: Floats, m: int, sd: float) -> Floats:
    return np.array([0.5 * math.erfc(epsilon * math.sqrt(m / 2) / sd) for epsilon in epsilons.tolist()])


def uniform_tail(epsilons: Floats, m: int) -> Floats:
    """For draws from [0, 1]. Takes m² steps for each ε.

    The Irwin–Hall law, by F(n, x) = (x·F(n − 1, x) + (n − x)·F(n − 1, x − 1)) / n: its closed form cancels.
    """
    xs = (m * (0.5 - epsilons))[:, None] - np.arange(m // 2 + 2)
    below = np.clip(xs, 0.0, 1.0)
    for n in range(2, m + 1):
        share = np.clip(xs[:, :-1] / n, 0.0, 1.0)
        below[:, :-1] = share * below[:, :-1] + (1 - share) * below[:, 1:]
    return below[:, 0]
