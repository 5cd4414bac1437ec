"""The K-armed round. Only the judge differs, since a reward here can move every arm's interval."""

from typing import cast

from bandit_tui.algorithms.linear.oful import Oful
from bandit_tui.algorithms.linear.phased_elimination import PhasedElimination
from bandit_tui.core.environment import Environment
from bandit_tui.core.events import EventKind
from bandit_tui.core.game import Setup
from bandit_tui.core.policy import Policy
from bandit_tui.core.shuffling import unshuffled
from bandit_tui.problems.k_armed.game import NEXT_SLOT, KArmedGame
from bandit_tui.problems.k_armed.late.game import LateGame
from bandit_tui.problems.linear.building import Linear
from bandit_tui.support.arrays import Floats

HAS_ELLIPSOID, THETA_LOST = range(NEXT_SLOT, NEXT_SLOT + 2)
_PHASE = int(EventKind.PHASE)


def theta_of(environment: Environment) -> Floats:
    return cast(Linear, unshuffled(environment)).theta


class PhasedGame(KArmedGame):
    policy: PhasedElimination

    def review(self, t: int) -> None:
        if self.bandit.phase_ended_at == t:
            for arm in range(self.bandit.arms):
                self.judge(arm, t)
            self.announce(t, _PHASE, self.policy.leader)


class EllipsoidGame(KArmedGame):
    policy: Oful
    measure_pulls = KArmedGame.measure_own

    def __init__(self, environment: Environment, policy: Policy, setup: Setup) -> None:
        super().__init__(environment, policy, setup)
        self.theta, self.theta_lost_at = theta_of(environment), 0

    def review(self, t: int) -> None:
        """While the ellipsoid holds θ, every interval holds its mean."""
        if self.policy.fit.distance_to(self.theta) > self.policy.beta:
            self.theta_lost_at = self.theta_lost_at or t
            for arm in range(self.bandit.arms):
                self.judge(arm, t)

    def measure_own(self, out: Floats) -> None:
        self.measure_pulls(out)
        out[HAS_ELLIPSOID], out[THETA_LOST] = 1, self.theta_lost_at > 0


class LateEllipsoidGame(EllipsoidGame, LateGame):
    pass
