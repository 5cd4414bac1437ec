"""A recorder that keeps every round of a stretch."""

import numpy as np

from bandit_tui.core.game import Game
from bandit_tui.core.simulation import Recorder, Simulation
from bandit_tui.support.arrays import Floats, Ints


class Tracer(Recorder):
    """Round t goes to row (t − 1) mod `capacity`, which has a column for each arm played."""

    def __init__(self, game: Game, capacity: int, slot: int, slots: int) -> None:
        """`slot` is that of the metric to keep. With no `slots`, none is measured."""
        self.arms: Ints = np.zeros((capacity, game.most_plays), np.int64)
        self.rewards: Floats = np.zeros(self.arms.shape)
        self.totals: Floats = np.zeros(capacity)
        self.slot, self.row = slot, 0
        self.now: Floats = np.zeros(slots)

    def saw_play(self, simulation: Simulation) -> None:
        game, row = simulation.game, self.row
        self.note_play(game, 0)
        if game.most_plays > 1:  # Apart, since a function with a loop is not inlined.
            self.note_further_plays(game)
        if len(self.now):
            game.measure(self.now)
            self.totals[row] = self.now[self.slot]
        self.row = row + 1 if row + 1 < len(self.totals) else 0

    def note_play(self, game: Game, place: int) -> None:
        self.arms[self.row, place], self.rewards[self.row, place] = game.played(place), game.paid(place)

    def note_further_plays(self, game: Game) -> None:
        for place in range(1, game.most_plays):
            self.note_play(game, place)
