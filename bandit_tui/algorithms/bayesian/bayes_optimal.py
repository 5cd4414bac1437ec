import math
from functools import lru_cache

import numpy as np

from bandit_tui.algorithms.parts.beliefs import BetaBeliefs
from bandit_tui.algorithms.parts.wording import tie_rule
from bandit_tui.core.needs import ALL_AWAKE, BOUNDED_REWARDS, FITTING_PRIORS, ONE_REWARD_A_ROUND, Need
from bandit_tui.core.policy import Bandit, Explanation, Floats, Policy, Posterior, Setting, View
from bandit_tui.support.arrays import Ints, constant
from bandit_tui.support.numbers import decimal, told_apart
from bandit_tui.support.text import counted
from bandit_tui.theory.induction import expected_wins

# There are about T⁴/24 states, which here take 41 MB.
_LONGEST = 100
_TWO_ARMS = Need("exactly two arms", "this scenario has another number", lambda setting: setting.arms == 2)
_SHORT = Need(f"a horizon of at most {_LONGEST}", "this one is longer", lambda one: one.horizon <= _LONGEST)


class BayesOptimal(Policy):
    """Pull the arm after which the most wins can be expected by the horizon, playing the best from then on.

    Backward induction works that out for every count of wins and losses, so it suits only two arms and a
    short horizon. On two-valued rewards whose means are drawn from the prior, no rule earns more.
    Posteriors are those of thompson for bounded rewards. Where rewards come late it plans as if the pulls in
    flight were still to be made, and is no longer optimal.
    """

    name = "bayes-optimal"
    title = "Bayes-Optimal"
    pseudocode = ("value every state, back from round T", "pull the arm that is worth more")
    needs = (BOUNDED_REWARDS, FITTING_PRIORS, ALL_AWAKE, ONE_REWARD_A_ROUND, _TWO_ARMS, _SHORT)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.beliefs = BetaBeliefs(bandit.setting)
        self.values, self.starts, self.leads = _tables(tuple(self.beliefs.priors.ravel()), bandit.horizon)

    def choose(self, bandit: Bandit) -> int:
        wins = self.beliefs.wins
        lead = self.leads[self.state(bandit.counts[0], bandit.counts[1], wins[0], wins[1])]
        return bandit.integer(2) if lead == 0 and not bandit.first_ties else int(lead < 0)

    def state(self, m: int, n: int, first_wins: int, second_wins: int) -> int:
        """Its place in the tables, after m and n pulls of the two arms."""
        return int(self.starts[m, n] + first_wins * (n + 1) + second_wins)

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.beliefs.count(bandit, arm, reward)

    # Display and words.

    def worth(self, bandit: Bandit, arm: int) -> float:
        """The wins to be expected from now on, if the arm is pulled next."""
        win, chance = self.value_after(bandit, arm, 1), self.chance_of_win(bandit, arm)
        return chance * (1.0 + win) + (1.0 - chance) * self.value_after(bandit, arm, 0)

    def chance_of_win(self, bandit: Bandit, arm: int) -> float:
        alpha, beta = self.beliefs.priors[arm, 0], self.beliefs.priors[arm, 1]
        return float((alpha + self.beliefs.wins[arm]) / (alpha + beta + bandit.counts[arm]))

    def value_after(self, bandit: Bandit, arm: int, won: int) -> float:
        """The wins to be expected once the arm is pulled, with this outcome."""
        m, n, wins = bandit.counts[0] + 1 - arm, bandit.counts[1] + arm, self.beliefs.wins
        return float(self.values[self.state(m, n, wins[0] + won * (1 - arm), wins[1] + won * arm)])

    drawn_as = "posteriors"
    score_name = "worth"

    def rounds_left(self, bandit: Bandit) -> int:
        return int(bandit.horizon - bandit.counts[0] - bandit.counts[1])

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        """In reward a round, which is the scale of the posteriors."""
        left = self.rounds_left(bandit)
        return self.beliefs.stretched(bandit, self.worth(bandit, arm) / left) if left > 0 else math.nan

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        return self.shown_score(bandit, arm) >= self.shown_score(bandit, choice) - slack

    def shown_posterior(self, bandit: Bandit, arm: int) -> Posterior:
        return self.beliefs.posterior(bandit, arm)

    def interval_kind(self, setting: Setting) -> str:
        return "Beta posteriors, and each pull's worth a round"

    def explain_round(self, view: View) -> Explanation:
        bandit, arm, other = view.bandit, view.choice, 1 - view.choice
        own, rival = told_apart(self.worth(bandit, arm), self.worth(bandit, other))
        left = counted(self.rounds_left(bandit), "round") + (" yet to be seen" if bandit.late else " left")
        text = f"{view.names[arm]} is worth {own} wins in the {left}"
        if own == rival:
            return Explanation(1, f"{text}, like {view.names[other]}; {tie_rule(view)}.", arm)
        explores = self.chance_of_win(bandit, arm) < self.chance_of_win(bandit, other)
        why = " Its mean is the lower, but more is to be learnt." * explores
        return Explanation(1, f"{text}, above {view.names[other]}'s {rival}.{why}", arm)

    def explain_passed_over(self, view: View, arm: int) -> str:
        own, best = told_apart(self.worth(view.bandit, arm), self.worth(view.bandit, view.choice))
        if own == best:
            return f"It ties with {view.names[view.choice]} at {own} wins; {tie_rule(view)}."
        return f"In wins to come, its {own} is below {view.names[view.choice]}'s {best}."

    def explain_arm(self, view: View, arm: int) -> list[str]:
        bandit, lines = view.bandit, self.beliefs.in_words(view.bandit, arm)
        if self.rounds_left(bandit) == 0:
            return lines
        win, loss = (decimal(self.value_after(bandit, arm, won)) for won in (1, 0))
        return [
            *lines,
            f"wins to come = {win} after a win, {loss} after a loss",
            f"mean × (1 + {win}) + (1 − mean) × {loss} = {decimal(self.worth(bandit, arm))}",
            f"worth = {decimal(view.scores[arm])} a round",
        ]


@lru_cache(maxsize=8)
def _tables(priors: tuple[float, ...], horizon: int) -> tuple[Floats, Ints, Ints]:
    values, starts, leads = expected_wins(np.reshape(priors, (2, 2)), horizon)
    return constant(values), constant(starts, np.int64), constant(leads, np.int8)
