import math

from bandit_tui import Bandit, Policy


class MyUcb(Policy):
    """Its regret is low, but its formula is not quite UCB1's. Grading says where and how."""

    def choose(self, bandit: Bandit) -> int:
        def index(arm: int) -> float:
            pulls = bandit.counts[arm]
            return bandit.means[arm] + math.sqrt(2 * math.log(bandit.round)) / pulls if pulls else math.inf

        return max(range(bandit.arms), key=index)
