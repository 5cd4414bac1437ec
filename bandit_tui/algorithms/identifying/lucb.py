import math
from functools import lru_cache

import numpy as np

from bandit_tui.algorithms.parts.contest import leader_of, wins_tie
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.needs import A_CONFIDENCE
from bandit_tui.core.policy import Bandit, Explanation, Policy, Setting, View, parameter
from bandit_tui.support.arrays import Floats, constant
from bandit_tui.support.numbers import decimal, times, told_apart
from bandit_tui.theory.separation import heuristic_threshold


@lru_cache(4)
def _early_betas(log_risks: float, rounds: int) -> Floats:
    """All runs share them, since their logarithms would take a fifth of the time."""
    x = log_risks + 1.1 * np.log(np.arange(1, rounds + 1))
    return constant(x + np.log(x))


class Lucb(Policy):
    """Pull the leader, and the other arm of highest UCB. Stop when that UCB is below the leader's LCB + ε.

    The bounds are mean ± B·√(β/2n), with β = x + ln x and x = ln(405.5·K·t^1.1/δ) after t pulls. B is the
    width of the reward range, or 2σ. In the form of Kaufmann and Kalyanakrishnan (2013).
    """

    name = "lucb"
    title = "LUCB"
    pseudocode = (
        "pull each arm once",
        "stop if the leader's LCB tops all UCBs",
        "pull the leader, then the challenger",
    )
    needs = (A_CONFIDENCE,)
    stops_itself = True
    threshold: str = parameter("proved", "β; heuristic is ln((ln t + 1)/δ)", choices=("proved", "heuristic"))

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.width, self.heuristic = bandit.setting.noise_width, self.threshold == "heuristic"
        self.log_risks = math.log(405.5 * bandit.arms) - math.log(bandit.delta)
        self.beta = self.top_mean = 0.0
        self.betas = _early_betas(self.log_risks, 0 if self.heuristic else min(bandit.horizon, 1 << 17))
        self.untried = 0
        self.leader = self.challenger = NOBODY
        self.opener, self.opening_reward = NOBODY, 0.0
        """The arm that has had the first pull of this pair, and what that paid."""

    def bound(self, bandit: Bandit, mean: float, n: int, side: int) -> float:
        return mean + side * self.width * math.sqrt(self.beta / (2 * n))

    def upper(self, bandit: Bandit, arm: int) -> float:
        return float(self.bound(bandit, bandit.means[arm], bandit.counts[arm], 1))

    def lower(self, bandit: Bandit, arm: int) -> float:
        return float(self.bound(bandit, bandit.means[arm], bandit.counts[arm], -1))

    def choose(self, bandit: Bandit) -> int:
        if self.untried < bandit.arms:
            return self.untried
        return self.challenger if self.opener == self.leader else self.leader

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        if self.untried < bandit.arms:
            self.skip_the_tried(bandit)
        elif bandit.chose(arm) and self.opener == NOBODY:
            self.opener, self.opening_reward = arm, reward
            if arm != self.leader and arm != self.challenger:  # Another program broke a tie its own way.
                self.pair_up(bandit, arm)
        elif bandit.chose(arm):
            self.opener = NOBODY
        if self.untried == bandit.arms and self.opener == NOBODY:
            self.find_pair(bandit)

    def late_beta(self, bandit: Bandit) -> float:
        x = self.log_risks + 1.1 * math.log(bandit.round)
        return heuristic_threshold(bandit.round, bandit.delta) if self.heuristic else x + math.log(x)

    def skip_the_tried(self, bandit: Bandit) -> None:
        while self.untried < bandit.arms and bandit.counts[self.untried] > 0:
            self.untried += 1

    def find_pair(self, bandit: Bandit) -> None:
        self.beta = (
            self.betas[bandit.round - 1] if bandit.round <= len(self.betas) else self.late_beta(bandit)
        )
        leader = self.leader = leader_of(bandit, False, self.leader)
        rival = (
            self.challenger if self.challenger != leader and self.challenger != NOBODY else int(leader == 0)
        )
        top = self.upper(bandit, rival)
        for arm in range(bandit.arms):
            if arm != leader and arm != rival and self.may_reach(bandit, arm, top):
                ucb = self.upper(bandit, arm)
                if ucb > top or (ucb == top and wins_tie(bandit, arm, rival)):
                    rival, top = arm, ucb
        self.challenger, self.top_mean = rival, bandit.means[leader]
        if top < self.top_mean + bandit.epsilon and top < self.lower(bandit, leader) + bandit.epsilon:
            bandit.recommend(leader)

    # Speed, display, theory and words.

    def may_reach(self, bandit: Bandit, arm: int, bar: float) -> bool:
        """False only if the UCB is surely below `bar`. It needs no root."""
        gap = max(0.0, bar - bandit.means[arm] - 1e-11 * abs(bar))
        return bool(2 * bandit.counts[arm] * gap * gap <= self.width * self.width * self.beta)

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        if self.leader == NOBODY:
            return bool(bandit.counts[arm] == 0)
        if self.opener == NOBODY:
            return self.partner(bandit, arm, slack) != NOBODY
        return self.is_pair(bandit, arm, self.opener, slack) or self.is_pair(bandit, self.opener, arm, slack)

    def pair_up(self, bandit: Bandit, arm: int) -> None:
        slack = 1e-9 * self.width
        other = self.partner(bandit, arm, slack)
        if other != NOBODY:
            leads = self.is_pair(bandit, arm, other, slack)
            self.leader, self.challenger = (arm, other) if leads else (other, arm)

    def partner(self, bandit: Bandit, arm: int, slack: float) -> int:
        for other in range(bandit.arms):
            if self.is_pair(bandit, other, arm, slack) or self.is_pair(bandit, arm, other, slack):
                return other
        return NOBODY

    def is_pair(self, bandit: Bandit, leader: int, challenger: int, slack: float) -> bool:
        """Whether these two, in these roles, fitted the rule as the present pair began."""
        if leader == challenger or self.earlier(bandit, leader)[0] < self.top_mean - slack:
            return False
        bar = self.earlier(bandit, challenger)[1] + slack
        for arm in range(bandit.arms):  # noqa: SIM110, since a generator does not compile
            if arm != leader and self.earlier(bandit, arm)[1] > bar:
                return False
        return True

    def earlier(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        """Its mean and UCB as the present pair began."""
        opened = int(arm == self.opener)
        n = bandit.counts[arm] - opened
        mean = (bandit.sums[arm] - opened * self.opening_reward) / n
        return mean, self.bound(bandit, mean, n, 1)

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        error = bandit.means[arm] - true_mean
        return self.leader == NOBODY or 2 * bandit.counts[arm] * error * error <= self.width**2 * self.beta

    compares_lcbs = True
    progress_name = "lead over margins"

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        if self.leader == NOBODY:
            return -math.inf, math.inf
        return self.lower(bandit, arm), self.upper(bandit, arm)

    def progress_to_stop(self, bandit: Bandit) -> tuple[float, float]:
        """The lead in means, plus ε, as a share of the two half-intervals that it has to span."""
        if self.leader == NOBODY:
            return 0.0, 1.0
        lead = bandit.means[self.leader] - bandit.means[self.challenger]
        margins = lead + self.upper(bandit, self.challenger) - self.lower(bandit, self.leader)
        return (lead + bandit.epsilon) / max(margins, 1e-300), 1.0

    def contestants(self, bandit: Bandit) -> tuple[int, int]:
        return self.leader, self.challenger

    def pass_progress(self, bandit: Bandit) -> tuple[int, int]:
        return (self.untried, bandit.arms) if self.leader == NOBODY else (int(self.opener != NOBODY), 2)

    def interval_kind(self, setting: Setting) -> str:
        return f"confidence intervals ±{times(setting.noise_width)}√(β/2n)"

    def explain_round(self, view: View) -> Explanation:
        name = view.names[view.choice]
        if self.leader == NOBODY:
            return Explanation(0, f"{name} has not been tried yet.", view.choice)
        if view.choice == self.leader:
            text = f"{name} leads, with mean {decimal(view.estimates[view.choice])}."
        else:
            text = f"{name} challenges: of the rest it had the top UCB, {decimal(view.ucbs[view.choice])}."
        return Explanation(2, text, view.choice)

    def explain_aftermath(self, view: View) -> Explanation | None:
        if self.leader == NOBODY or self.opener != NOBODY:
            return None
        ucb, lcb = told_apart(view.ucbs[self.challenger], view.lcbs[self.leader] + view.bandit.epsilon)
        relation = "is not below" if view.bandit.recommended == NOBODY else "is below"
        bar = f"{view.names[self.leader]}'s LCB{' + ε =' * (view.bandit.epsilon > 0)} {lcb}"
        return Explanation(1, f"{view.names[self.challenger]}'s UCB {ucb} {relation} {bar}.")

    def explain_arm(self, view: View, arm: int) -> list[str]:
        if self.leader == NOBODY:
            return [view.mean_line(arm)]
        formula = f"{times(self.width)}√({self.beta:.3f} / (2 × {view.bandit.counts[arm]:,}))"
        return [view.mean_line(arm), *view.bound_lines(arm, formula)]

    def explain_passed_over(self, view: View, arm: int) -> str:
        if self.leader == NOBODY:
            return f"{view.names[view.choice]} is the first arm that is untried."
        if arm in (self.leader, self.challenger):
            return (
                "It leads, and has had its pull of this pair."
                if arm == self.leader
                else "It challenges, and comes next."
            )
        own, top = told_apart(view.ucbs[arm], view.ucbs[self.challenger])
        return f"It does not lead, and its UCB is {own} to {view.names[self.challenger]}'s {top}."
