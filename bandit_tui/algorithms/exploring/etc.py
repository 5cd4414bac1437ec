import math

import numpy as np

from bandit_tui.algorithms.parts.wording import tie_rule
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.needs import ALL_AWAKE
from bandit_tui.core.policy import Bandit, Explanation, Floats, Policy, Setting, Value, View, parameter
from bandit_tui.core.view import listed
from bandit_tui.support.numbers import decimal, told_apart
from bandit_tui.theory.guarantees import DEFAULT_C, Guarantee, exploration_length, gaps_of


class ExploreThenExploit(Policy):
    """Pull the first arm M times, then the second, and so on. Then always pull the best mean of that phase.

    The default M balances the two phases' worst cases, for regret of order K^(1/3)·T^(2/3)·√(ln T). Where
    rewards come late, it takes the arms by turns until those of the phase are back.
    """

    name = "etc"
    title = "Explore then Exploit"
    needs = (ALL_AWAKE,)
    pseudocode = ("pull each arm M times, in turn", "commit to the best mean", "pull that arm to the end")
    m: int = parameter(
        None, "pulls of each arm before committing", kind=int, at_least=1, rule="⌈(T/K)^(2/3)⌉"
    )

    def prescribed(self, setting: Setting) -> dict[str, Value]:
        return {"m": exploration_length(setting.arms, setting.horizon)}

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.turn = self.turn_pulls = self.heard = 0
        self.explored_means = np.zeros(bandit.arms)

    def choose(self, bandit: Bandit) -> int:
        return self.turn % bandit.arms if bandit.committed == NOBODY else bandit.committed

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        if not bandit.late:
            self.after_pull(bandit, arm)

    def after_pull(self, bandit: Bandit, arm: int) -> None:
        if bandit.committed != NOBODY or not bandit.chose(arm):
            return
        self.turn_pulls += 1
        if self.turn_pulls == self.m or self.turn >= bandit.arms:
            self.turn, self.turn_pulls = self.turn + 1, 0
        if self.turn >= bandit.arms and self.has_heard_all(bandit):
            for other in range(bandit.arms):
                self.explored_means[other] = bandit.means[other]
            bandit.commit(bandit.argmax(self.explored_means))

    def has_heard_all(self, bandit: Bandit) -> bool:
        while self.heard < bandit.arms and bandit.counts[self.heard] >= self.m:
            self.heard += 1
        return self.heard == bandit.arms or not bandit.late

    # Theory and words.

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        return bool(bandit.committed == NOBODY and (bandit.counts[arm] < self.m or self.turn >= bandit.arms))

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        if not setting.classic:
            return None
        gaps, horizon = gaps_of(true_means), setting.horizon
        radius = setting.scale * math.sqrt(DEFAULT_C * math.log(horizon) / self.m)
        terms = (
            ("explore, M·ΣΔ", self.m * float(gaps.sum())),
            ("exploit, 2λ(T − KM)", 2 * radius * max(0, horizon - setting.arms * self.m)),
            ("bad event, 2/T²", 2 * max(1.0, float(gaps.max())) / horizon**2),
        )
        return Guarantee(sum(dict(terms).values()), "M·ΣΔ + 2λ(T − KM) + 2/T²", "in expectation", terms)

    def explain_round(self, view: View) -> Explanation:
        name, since = view.names[view.choice], view.bandit.committed_at + 1
        if view.bandit.committed == NOBODY and self.turn >= view.bandit.arms:
            return Explanation(0, f"{name} has its turn, while exploring rewards are in flight.", view.choice)
        if view.bandit.committed == NOBODY:
            text = f"{name} gets exploring pull {self.turn_pulls + 1:,} of M = {self.m:,}."
            return Explanation(0, text, view.choice)
        return Explanation(2, f"{name} gets every pull from round {since:,} on.", view.choice)

    def explain_aftermath(self, view: View) -> Explanation | None:
        winner, means = view.bandit.committed, self.explored_means
        if winner == NOBODY or view.bandit.committed_at != view.round:
            return None
        opening = f"Committed to {view.names[winner]}"
        rivals = [int(arm) for arm in np.argsort(-means, kind="stable") if arm != winner]
        if not rivals:
            return Explanation(1, f"{opening}, the only arm.")
        if tied := [arm for arm in rivals if means[arm] == means[winner]]:
            tie = f"its mean {decimal(means[winner])} ties with {listed(view, tied)}; {tie_rule(view)}"
            return Explanation(1, f"{opening}: {tie}.")
        best, second = told_apart(means[winner], means[rivals[0]])
        return Explanation(1, f"{opening}: its mean {best} is above {view.names[rivals[0]]}'s {second}.")

    def explain_passed_over(self, view: View, arm: int) -> str:
        winner, means = view.bandit.committed, self.explored_means
        if winner == NOBODY:
            turn = "has had its turn" if arm < view.choice else "waits for its turn"
            return f"It {turn}; {view.names[view.choice]} is being explored."
        own, best = told_apart(means[arm], means[winner])
        return f"When exploring ended its mean was {own}, against {view.names[winner]}'s {best}."
