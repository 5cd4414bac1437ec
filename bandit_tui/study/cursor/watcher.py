"""The recorder behind the app: it samples curves and notices events from inside the loop."""

import math

import numpy as np

from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.core.game import Game
from bandit_tui.core.simulation import Recorder, Simulation
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.study.cursor.history import RING_ROUNDS, History
from bandit_tui.support.arrays import Floats, Ints

LEAD_ROUNDS = 20

# Plain numbers, for compiled code.
_ELIMINATION, _COMMITMENT = int(EventKind.ELIMINATION), int(EventKind.COMMITMENT)
_LEADER, _MISS, _RESTART = int(EventKind.LEADER), int(EventKind.MISS), int(EventKind.RESTART)


class Watcher(Recorder):
    surveys = True

    def __init__(self, game: Game) -> None:
        setting = game.bandit.setting
        self.history = History(setting, game.most_plays)
        self.any_mean_moves = setting.full_information or setting.lag > 0
        """And not just that of the arm that was pulled."""
        self.samples = 0
        self.events = 0
        self.eliminations = 0

        self.tells_leader = not setting.vectors
        """There an arm's own rewards are not what its estimate goes by."""
        self.leader = NOBODY
        self.led_since = 0
        self.announced_leader = NOBODY
        self.rival_mean = -math.inf
        """No other arm's mean is higher."""

        self.last_miss: Ints = np.full(setting.arms, -1, np.int64)
        self.logged_miss: Ints = np.zeros(setting.arms, np.int64)
        """Both are counts of the arm's rewards."""

        self.numbers: Floats = np.zeros((4, setting.arms))
        self.surveying = False

    def log_miss(self, bandit: Bandit, arm: int, t: int) -> None:
        # A bound that hovers at the true mean would flood the log, so repeats wait for twice the rewards.
        count = bandit.counts[arm]
        if self.last_miss[arm] < count - 1 and count >= 2 * self.logged_miss[arm]:
            self.logged_miss[arm] = count
            self.log(t, _MISS, arm)
        self.last_miss[arm] = count

    def saw_play(self, simulation: Simulation) -> None:
        game, bandit, t = simulation.game, simulation.game.bandit, simulation.t
        for place in range(game.misses if game.last_miss_round == t else 0):
            self.log_miss(bandit, game.missed[place], t)
        self.history.ring_headlines[t & (RING_ROUNDS - 1)] = game.headline()
        for place in range(game.most_plays):
            arm = self.history.ring_arms[t & (RING_ROUNDS - 1), place] = game.played(place)
            if arm != NOBODY:
                if arm != self.leader:
                    self.rival_mean = max(self.rival_mean, bandit.means[arm])
                if (
                    self.leader == NOBODY
                    or bandit.means[self.leader] < self.rival_mean
                    or self.any_mean_moves
                ):
                    self.find_leader(bandit, arm, t)
        if self.leader != self.announced_leader and self.tells_leader:
            led = t - self.led_since + 1
            if led >= LEAD_ROUNDS and 10 * led >= t:
                self.announced_leader = self.leader
                self.log(t, _LEADER, self.leader)
        if bandit.eliminations != self.eliminations or bandit.committed_at == t:
            self.log_decisions(bandit, t)
        if game.announced_round == t:
            self.log(t, game.announced_kind, game.announced_arm)

    def saw_round(self, simulation: Simulation) -> None:
        if simulation.game.bandit.restarted_after == simulation.t > 0:
            self.eliminations = 0
            self.log(simulation.t, _RESTART, NOBODY)
        if simulation.t == self.history.rounds[self.samples]:
            self.take_sample(simulation)

    def saw_stop(self, simulation: Simulation) -> None:
        if self.surveying:
            simulation.survey(self.numbers)

    def find_leader(self, bandit: Bandit, pulled: int, t: int) -> None:
        """The leader keeps its place in a tie."""
        leader = self.leader if self.leader != NOBODY or not bandit.counts[pulled] else pulled
        for arm in range(len(bandit.means)):
            if bandit.counts[arm] > 0 and (leader == NOBODY or bandit.means[arm] > bandit.means[leader]):
                leader = arm
        self.rival_mean = -math.inf
        for arm in range(len(bandit.means)):
            if bandit.counts[arm] > 0 and arm != leader:
                self.rival_mean = max(self.rival_mean, bandit.means[arm])
        if leader != self.leader:
            self.leader, self.led_since = leader, t

    def log_decisions(self, bandit: Bandit, t: int) -> None:
        self.eliminations = bandit.eliminations
        for arm in range(len(bandit.eliminated_at)):
            if bandit.eliminated_at[arm] == t:
                self.log(t, _ELIMINATION, arm)
        if bandit.committed_at == t:
            self.log(t, _COMMITMENT, bandit.committed)

    def log(self, t: int, kind: int, arm: int) -> None:
        events = self.history.events
        if self.events < len(events):
            events[self.events, 0], events[self.events, 1], events[self.events, 2] = t, kind, arm
            self.events += 1

    def take_sample(self, simulation: Simulation) -> None:
        history, sample = self.history, self.samples
        history.headlines[sample] = simulation.game.headline()
        history.rewards[sample] = simulation.game.known_reward()
        simulation.game.gauge(history.gauges[sample])
        simulation.survey(self.numbers)
        for arm in range(self.numbers.shape[1]):
            history.pulls[sample, arm] = simulation.game.bandit.pulls[arm]
            history.counts[sample, arm] = simulation.game.bandit.counts[arm]
            for row in range(4):
                number = self.numbers[row, arm]
                history.readings[sample, row, arm] = number if abs(number) < math.inf else math.nan
        for arm in range(history.true_means.shape[1]):
            history.true_means[sample, arm] = simulation.game.environment.means[arm]
        self.samples += 1
