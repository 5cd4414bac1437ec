"""How much less rows tell when they come in clusters, as a visitor's do."""

import numpy as np

from bandit_tui.support.arrays import Floats, Ints


def effects_of_clusters(arms: Ints, clusters: Ints, rewards: Floats, weights: Floats) -> Floats:
    """Each arm's design effect: its mean's variance by clusters, over that by rows. No cluster spans arms.

    Rewards that are all alike show no spread, so there a cluster counts as one row.
    """
    arm_of, sizes = np.zeros(clusters.max() + 1, np.int64), np.bincount(clusters)
    arm_of[clusters] = arms
    errors = weights * (rewards - (np.bincount(arms, weights * rewards) / np.bincount(arms, weights))[arms])
    by_rows, counts = np.bincount(arms, errors**2), np.bincount(arm_of)
    by_clusters = np.bincount(arm_of, np.bincount(clusters, errors) ** 2)
    at_worst = np.bincount(arm_of, sizes**2) / np.bincount(arms)
    is_told = (counts > 1) & (by_rows > 1e-20 * np.bincount(arms, (weights * rewards) ** 2))
    with np.errstate(divide="ignore", invalid="ignore"):
        seen = np.where(at_worst > 1, by_clusters / by_rows * counts / (counts - 1), 1)
    return np.maximum(1, np.where(is_told, seen, at_worst))
