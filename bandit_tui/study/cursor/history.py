"""What is remembered of a run's past. Its size grows with the logarithm of the horizon."""

import numpy as np
from numpy.typing import NDArray

from bandit_tui.core.compilable import Shared
from bandit_tui.core.events import MOST_ANNOUNCEMENTS
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Floats, Ints, constant

RING_ROUNDS = 1 << 16
_GOLDEN_RATIO = (1 + 5**0.5) / 2


def sample_rounds(horizon: int, per_doubling: int) -> Ints:
    """Every round at first, then one in two, one in four, and so on: even detail at any zoom.

    Which one varies, or whatever repeats every two or four rounds would seem to stand still.
    """
    rounds, step = [np.arange(2 * per_doubling)], 2
    while step * per_doubling < horizon:
        strides = np.arange(per_doubling, 2 * per_doubling)
        rounds.append(step * strides + (step * (strides * _GOLDEN_RATIO % 1)).astype(np.int64))
        step *= 2
    grid = np.concatenate(rounds)
    return np.append(grid[grid < horizon], horizon)


class History(Shared):
    def __init__(self, setting: Setting, most_plays: int) -> None:
        arms = setting.arms
        rounds = sample_rounds(setting.horizon, min(256, max(16, 20_000 // arms)))
        # The closing −1 matches no round.
        self.rounds: Ints = constant([*rounds, -1], np.int64)
        self.headlines: Floats = np.zeros(len(rounds))
        self.rewards: Floats = np.zeros(len(rounds))
        self.gauges: Floats = np.zeros((len(rounds), 3))
        self.pulls: NDArray[np.int32] = np.zeros((len(rounds), arms), np.int32)
        self.counts: NDArray[np.int32] = np.zeros_like(self.pulls)
        self.readings: Floats = np.zeros((len(rounds), 4, arms))
        """Estimate, LCB, UCB and score."""
        moving = arms if setting.has_means and not setting.fixed_means else 0
        self.true_means: Floats = np.zeros((len(rounds), moving))
        # An arm is eliminated, and misses, once for each doubling of the rounds. Leaders are under 256.
        most_events = 2 * arms * (1 + setting.horizon.bit_length()) + 256 + MOST_ANNOUNCEMENTS
        self.events: Ints = np.zeros((most_events, 3), np.int64)

        self.ring_arms: Ints = np.zeros((RING_ROUNDS, most_plays), np.int64)
        self.ring_headlines: Floats = np.zeros(RING_ROUNDS)
        """Round t of the stretch just played is in slot t mod RING_ROUNDS."""
