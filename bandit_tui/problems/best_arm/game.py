"""The K-armed round, until the budget is spent, the policy recommends an arm, or the evidence suffices."""

import math

from bandit_tui.algorithms.parts.contest import Contest, leader_of
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.environment import Environment
from bandit_tui.core.events import EventKind
from bandit_tui.core.game import Setup
from bandit_tui.core.policy import Policy
from bandit_tui.problems.k_armed.game import NEXT_SLOT, KArmedGame
from bandit_tui.support.arrays import Floats, only_if
from bandit_tui.theory.separation import fixed_threshold, heuristic_threshold, proved_threshold

STOPPED, CAPPED, CORRECT, WRONG, SIMPLE_REGRET = range(NEXT_SLOT, NEXT_SLOT + 5)
_PHASE, _STOP = int(EventKind.PHASE), int(EventKind.STOP)


class BestArmGame(KArmedGame):
    pull, measure_pulls = KArmedGame.play, KArmedGame.measure_own

    def __init__(self, environment: Environment, policy: Policy, setup: Setup) -> None:
        super().__init__(environment, policy, setup)
        self.contest = Contest(environment.setting)
        self.on_budget, self.heuristic = not environment.setting.delta, setup.threshold == "heuristic"
        is_fixed = setup.threshold == "fixed" and not self.on_budget
        self.fixed_threshold = fixed_threshold(self.bandit.arms, self.bandit.delta) if is_fixed else 0.0
        self.stops_itself = bool(policy.stops_itself)
        self.is_tested = not (self.on_budget or self.stops_itself)
        self.shows_own_progress = bool(policy.progress_name) and not self.on_budget
        self.has_named = False
        self.leader, self.others_ceiling = 0, math.inf
        """While its mean is above that, it leads without a search."""
        # What held the test back last time. It mostly does again, which takes one Z to see.
        self.rival, self.earlier_threshold = 1, 0.0

    def play(self, t: int, forced: int) -> bool:
        bandit = self.bandit
        if not self.pull(t, forced):
            return False
        mean = only_if(bandit.pulled != self.leader, bandit.means[bandit.pulled])
        self.others_ceiling = max(self.others_ceiling, mean)
        if (self.is_tested and self.passes_test(t)) or (self.on_budget and t == bandit.horizon):
            bandit.recommend(self.recommendation())
        if bandit.recommended != NOBODY:
            self.done = self.has_named = True
            self.announce(t, _STOP, bandit.recommended)
        elif bandit.phase_ended_at == t:
            self.announce(t, _PHASE, self.recommendation())
        return True

    def threshold(self, t: int) -> float:
        if self.fixed_threshold:
            return self.fixed_threshold
        if self.heuristic:
            return heuristic_threshold(t, self.bandit.delta)
        return proved_threshold(t, self.bandit.arms, self.bandit.delta, self.contest.gaussian)

    def passes_test(self, t: int) -> bool:
        """Whether every other arm's Z against the leader is above the threshold."""
        bandit, contest, leader = self.bandit, self.contest, self.recommendation()
        if self.rival != leader and contest.z(bandit, leader, self.rival) <= self.earlier_threshold:
            return False
        self.rival, self.earlier_threshold = contest.challenger(bandit, leader), self.threshold(t)
        return contest.z(bandit, leader, self.rival) > self.earlier_threshold

    def recommendation(self) -> int:
        bandit = self.bandit
        if self.has_named:
            return bandit.recommended
        if bandit.means[self.leader] <= self.others_ceiling or bandit.eliminated_at[self.leader]:
            self.find_leader()
        return self.leader

    def find_leader(self) -> None:
        bandit = self.bandit
        self.leader = leader = leader_of(bandit, self.stops_itself, self.leader)
        ceiling = -math.inf if bandit.counts[leader] else math.inf
        for arm in range(bandit.arms):
            ceiling = max(ceiling, only_if(arm != leader, bandit.means[arm]))
        self.others_ceiling = ceiling

    def gauge(self, out: Floats) -> None:
        bandit, leader = self.bandit, self.recommendation()
        out[0] = out[1] = self.contest.z(bandit, leader, self.contest.challenger(bandit, leader))
        out[2] = self.threshold(max(1, bandit.round - 1)) if self.is_tested else math.nan
        if self.shows_own_progress:
            out[1], out[2] = self.policy.progress_to_stop(bandit)

    def simple_regret(self) -> float:
        means = self.environment.means
        return float(means[self.environment.best] - means[self.recommendation()])

    def headline(self) -> float:
        return self.simple_regret() if self.on_budget else float(self.bandit.round - 1)

    def measure_own(self, out: Floats) -> None:
        bandit, gap = self.bandit, self.simple_regret()
        self.measure_pulls(out)
        out[STOPPED] = self.has_named
        out[CAPPED] = not self.has_named and bandit.round > bandit.horizon
        # A gap of 0.1 is within ε = 0.1, however it rounds.
        out[CORRECT] = gap <= bandit.epsilon * (1 + 1e-9)
        out[WRONG], out[SIMPLE_REGRET] = 1 - out[CORRECT], gap
