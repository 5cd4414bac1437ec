"""An arm's share of the rounds in each cell of a strip.

Pulls are whole, so an arm that takes its turn steadily still has one more in some cells than in others. Cells
are therefore joined into stretches over which the arm keeps to one pace, and each stretch has one share.
"""

import math

import numpy as np

from bandit_tui.study.cursor.cursor import Curve
from bandit_tui.support.arrays import Bools, Floats

_SLACK_PULLS = 1.5
"""How far ahead of a steady pace, or behind it, an arm may be."""
_WIDEST_TURN_CELLS = 8
"""Turns that are further apart are seen one by one."""


def shares_of(pulls: Curve, edges: Floats, turn: int) -> Floats:
    """`edges` are the cells' limits in rounds, from 0. A wait shorter than `turn` rounds is for a turn."""
    # Round t covers (t − 1, t], and a cell that is narrower than a round repeats it.
    whole = np.minimum(np.floor(edges + 1e-9), pulls.rounds[-1])
    rounds = np.unique(whole)
    counts = np.interp(rounds, *pulls)
    widths = np.diff(edges)[np.searchsorted(whole, rounds[1:]) - 1]
    until, since = (np.searchsorted(pulls.values, counts[1:], side) for side in ("right", "left"))
    waited = pulls.rounds[until - 1] - pulls.rounds[np.minimum(since, until - 1)]
    takes_turns = (waited < turn) & (widths > 1) & (turn <= _WIDEST_TURN_CELLS * widths)
    ends = _stretch_ends(rounds, counts, (np.diff(counts) < 1e-9) & ~takes_turns)
    # The cell that the run is in counts in full, or its first few rounds would make a spike.
    lengths = np.maximum(np.diff(rounds[ends]), np.floor(widths[np.array(ends[1:], int) - 1]))
    shares = np.append(np.diff(counts[ends]) / lengths, 0)
    result: Floats = shares[np.searchsorted(rounds[ends], whole[:-1], "right") - 1]
    return result


def _stretch_ends(rounds: Floats, counts: Floats, resting: Bools) -> list[int]:
    """Places in `rounds`. A stretch is all rest, or goes on while one pace stays close to all its points."""
    ts, ns, rests = rounds.tolist(), counts.tolist(), resting.tolist()
    ends, slowest, fastest = [0], -math.inf, math.inf
    for place in range(1, len(ts) - 1):
        t, n = ts[ends[-1]], ns[ends[-1]]
        slowest = max(slowest, (ns[place] - n - _SLACK_PULLS) / (ts[place] - t))
        fastest = min(fastest, (ns[place] - n + _SLACK_PULLS) / (ts[place] - t))
        pace = (ns[place + 1] - n) / (ts[place + 1] - t)
        if rests[place] != rests[place - 1] or not slowest <= pace <= fastest:
            ends.append(place)
            slowest, fastest = -math.inf, math.inf
    return [*ends, len(ts) - 1] if len(ts) > 1 else ends
