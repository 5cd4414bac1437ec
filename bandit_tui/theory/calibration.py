"""The Gittins index of a Bernoulli arm with a Beta posterior, by calibration against a fixed fee."""

import math

from bandit_tui.support.arrays import Floats


def lookahead(discount: float) -> int:
    """How many pulls ahead stopping is still allowed for. There the arm is kept or dropped for good."""
    return 15 + math.ceil(2.5 / (1.0 - discount))


def gittins_index(a: float, b: float, discount: float, gains: Floats, times: Floats) -> float:
    """The highest fee a pull at which it still pays to play a Beta(a, b) arm, stopping whenever one likes.

    `gains` and `times` are room to work in, each one longer than the lookahead. Compiled code may call this.
    """
    mean = a / (a + b)
    deviation = math.sqrt(mean * (1.0 - mean) / (a + b + 1.0))
    patience = 1.0 / math.sqrt((a + b) * (1.0 - discount))
    # Any first fee leads to the index. This one is close, and saves about half of the steps.
    fee = mean + min(0.45 * deviation * patience / (1.0 + 0.2 * patience), 0.9 * (1.0 - mean))
    for _ in range(30):
        last, fee = fee, max(mean, _break_even(a, b, discount, fee, gains, times))
        if abs(fee - last) <= 1e-3 * (fee - mean):
            break
    return fee


def _break_even(a: float, b: float, discount: float, fee: float, gains: Floats, times: Floats) -> float:
    """Reward per pull, both discounted, of pulling once and then for as long as is best at this fee.

    It works back from the lookahead, a row for each number of pulls and an entry for each number of wins.
    With fewer wins than `low` the player stops, and from `high` up never will, so only the rest is stored.
    """
    depth, forever = len(gains) - 1, 1.0 / (1.0 - discount)
    low = high = int(min(max(fee * (a + b + depth) - a + 1.0, 0.0), depth + 1.0))
    for pulls in range(depth - 1, -1, -1):
        if low > 0:
            low -= 1
            gains[low] = times[low] = 0.0
        if high <= pulls + 1:
            gains[high], times[high] = ((a + high) / (a + b + pulls + 1) - fee) * forever, forever
        high, share = min(high, pulls + 1), 1.0 / (a + b + pulls)
        gain_if_won, time_if_won = float(gains[low]), float(times[low])
        for wins in range(low, high):
            gain_if_lost, time_if_lost = gain_if_won, time_if_won
            gain_if_won, time_if_won = float(gains[wins + 1]), float(times[wins + 1])
            chance = (a + wins) * share
            gain = chance - fee + discount * (gain_if_lost + chance * (gain_if_won - gain_if_lost))
            gains[wins] = gain
            times[wins] = 1.0 + discount * (time_if_lost + chance * (time_if_won - time_if_lost))
            if gain <= 0.0 and pulls > 0:
                low = wins + 1
        while high > low and times[high - 1] > forever * (1.0 - 1e-6):
            high -= 1
    return fee + float(gains[0] / times[0]) if low < high else a / (a + b)
