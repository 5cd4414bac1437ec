"""The most wins that can be expected of two coins with Beta priors, by backward induction."""

import numpy as np

from bandit_tui.support.arrays import Floats


def expected_wins(priors: Floats, horizon: int) -> tuple[Floats, np.ndarray, np.ndarray]:
    """Those still to come under the best play, in every state up to the horizon.

    The states after m and n pulls of the two arms are a block, with a row for each number of the first arm's
    wins and a column for the second's. Returns all blocks end to end, where each (m, n) starts, and for each
    state the sign of the first arm's lead.
    """
    pulls = np.arange(horizon + 1)
    sizes = np.outer(pulls + 1, pulls + 1) * (np.add.outer(pulls, pulls) <= horizon)
    values, starts = np.zeros(sizes.sum()), sizes.cumsum().reshape(sizes.shape) - sizes
    leads = np.zeros(len(values), np.int8)

    def block(m: int, n: int, table: np.ndarray = values) -> np.ndarray:
        return table[starts[m, n] :][: sizes[m, n]].reshape(m + 1, n + 1)

    def worth(arm: int, later: Floats) -> Floats:
        """Of pulling the arm. `later` has a row for each number of its wins after that pull."""
        (alpha, beta), seen = priors[arm], len(later) - 2
        chance = ((alpha + pulls[: seen + 1]) / (alpha + beta + seen))[:, None]
        return np.asarray(chance * (1.0 + later[1:]) + (1.0 - chance) * later[:-1])

    for m in reversed(range(horizon)):
        for n in reversed(range(horizon - m)):
            first, second = worth(0, block(m + 1, n)), worth(1, block(m, n + 1).T).T
            block(m, n)[:], block(m, n, leads)[:] = np.maximum(first, second), np.sign(first - second)
    return values, starts, leads
