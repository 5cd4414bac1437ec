"""Each arm's posterior over time."""

from itertools import chain

import numpy as np

from bandit_tui.core.simulation import Simulation
from bandit_tui.core.view import Posterior
from bandit_tui.study.cursor.history import sample_rounds
from bandit_tui.support.arrays import Ints
from bandit_tui.support.errors import PolicyError


class PosteriorLog:
    """Filled between stretches of play, so that a policy's `shown_posterior` need not compile."""

    def __init__(self, first: Simulation) -> None:
        arms, horizon = first.bandit.arms, first.horizon
        # With thousands of arms a look costs as much as a hundred rounds, so there are fewer.
        step = max(1, arms // 100)
        rounds = np.unique(sample_rounds(horizon, min(32, max(4, 2000 // arms))) // step * step)
        self._rounds = rounds[: len(rounds) * (first.policy.drawn_as == "posteriors")]
        self._posteriors = np.zeros((len(self._rounds), arms, len(Posterior._fields)))
        self._known, self._horizon = 0, horizon

    @property
    def due(self) -> int:
        """The round that play must not pass before `look_at` has seen it."""
        return int(self._rounds[self._known]) if self._known < len(self._rounds) else self._horizon

    def look_at(self, simulation: Simulation) -> None:
        if simulation.t == self.due < self._horizon:
            try:
                self._posteriors[self._known].flat = list(chain.from_iterable(simulation.posteriors()))
                self._known += 1
            except PolicyError:  # The arms panel reports it, and the run can go on.
                self._rounds = self._rounds[: self._known]

    def before(self, t: int, arm: int) -> tuple[Ints, list[Posterior]]:
        """The earlier rounds that it knows, and the arm's posterior in each."""
        count = min(self._known, int(np.searchsorted(self._rounds, t)))
        return self._rounds[:count], list(map(Posterior._make, self._posteriors[:count, arm].tolist()))
