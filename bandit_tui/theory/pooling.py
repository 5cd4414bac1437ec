"""What coins' biases may be, given that they come from one population: a beta-binomial model on a grid.

The population's spread in log-odds is unknown, with a prior that is flat in its logarithm. So arms that look
alike are pulled together, and clear differences are left as they are. Its mean has Jeffreys' prior.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import betaln, expit, logit

from bandit_tui.support.arrays import Floats

_WIDEST_SPREAD = 3.0
_POINTS = 24
_ZOOMS = 3
_NEGLIGIBLE_NATS = 12
_DRAWS = 20_000
_MOST_NUMBERS = 4_000_000


class Populations(NamedTuple):
    """Beta(α, β) laws that the biases may have come from, each with its posterior chance."""

    alphas: Floats
    betas: Floats
    chances: Floats


def populations(wins: Floats, losses: Floats) -> Populations:
    tosses = wins + losses
    pooled = (wins.sum() + 0.5) / (tosses.sum() + 1)
    variance = pooled * (1 - pooled)
    narrowest = min(0.01, 0.1 / np.sqrt(tosses.max() * variance))
    reach = 8 + np.sqrt(len(wins))
    log_spreads, offsets = (np.log(narrowest), np.log(_WIDEST_SPREAD)), (-reach, reach)
    records, copies = np.unique([wins, losses], axis=1, return_counts=True)
    for _ in range(_ZOOMS):
        rows, columns = np.linspace(*log_spreads, _POINTS), np.linspace(*offsets, _POINTS)
        precisions = np.exp(-2 * rows)[:, None]
        # The mean is far less certain under a wide spread, so each spread has its own centre and step.
        worth = tosses / (1 + tosses * variance / precisions)
        total = worth.sum(axis=1, keepdims=True) + 1
        centres = (np.sum(worth * wins / tosses, axis=1, keepdims=True) + 0.5) / total
        steps = 1 / np.sqrt(total * centres * (1 - centres))
        log_odds = np.clip(logit(centres) + steps * columns, -30, 30)
        alphas, betas = precisions / expit(-log_odds), precisions / expit(log_odds)
        fits = [
            betaln(a[:, None] + records[0], b[:, None] + records[1]) @ copies - len(wins) * betaln(a, b)
            for a, b in zip(alphas, betas, strict=True)
        ]
        log_chances = fits + np.log(steps * np.sqrt(expit(log_odds) * expit(-log_odds)))
        likely = log_chances > log_chances.max() - _NEGLIGIBLE_NATS
        log_spreads, offsets = _around(rows, likely.any(axis=1)), _around(columns, likely.any(axis=0))
    chances = np.exp(log_chances[likely] - log_chances.max())
    return Populations(alphas[likely], betas[likely], chances / chances.sum())


def _around(points: Floats, likely: object) -> tuple[float, float]:
    first, last = np.flatnonzero(np.asarray(likely))[[0, -1]]
    return points[max(0, first - 1)], points[min(len(points) - 1, last + 1)]


def chances_of_best(wins: Floats, losses: Floats, among: Populations) -> Floats:
    """By simulation. With thousands of coins there are fewer draws, and so fewer true digits."""
    generator, draws = np.random.default_rng(0), min(_DRAWS, _MOST_NUMBERS // len(wins))
    which = generator.choice(len(among.chances), (draws, 1), p=among.chances)
    biases = generator.beta(among.alphas[which] + wins, among.betas[which] + losses)
    leads = biases == biases.max(axis=1, keepdims=True)
    chances: Floats = np.mean(leads / leads.sum(axis=1, keepdims=True), axis=0)
    return chances
