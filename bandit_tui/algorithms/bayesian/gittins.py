from functools import lru_cache

import numpy as np

from bandit_tui.algorithms.parts.beliefs import BetaBeliefs
from bandit_tui.algorithms.parts.index import IndexPolicy
from bandit_tui.core.compilable import Shared
from bandit_tui.core.job import Job, drive
from bandit_tui.core.needs import ALL_AWAKE, BOUNDED_REWARDS, FITTING_PRIORS, ONE_REWARD_A_ROUND
from bandit_tui.core.policy import Bandit, Floats, Posterior, Setting, Value, View, parameter, risk_with
from bandit_tui.support.arrays import constant
from bandit_tui.support.numbers import sum_shown
from bandit_tui.theory.calibration import gittins_index, lookahead
from bandit_tui.theory.guarantees import DEFAULT_C

# The calibration's cost grows faster than 1 / (1 − discount), and a single step must stay quick.
_MOST_PATIENT = 0.99
_TABLE_SIDE = 128


class Gittins(IndexPolicy):
    """Pull the highest Gittins index: the fee a pull at which playing that arm alone just breaks even.

    On two-valued rewards no rule earns more discounted reward under the prior, yet it may settle on a worse
    arm for good. Posteriors are those of thompson for bounded rewards. Gittins and Jones (1974).
    """

    name = "gittins"
    title = "Gittins Index"
    pseudocode = ("find each posterior's Gittins index", "pull the arm with the highest index")
    needs = (BOUNDED_REWARDS, FITTING_PRIORS, ALL_AWAKE, ONE_REWARD_A_ROUND)
    discount: float = parameter(
        None,
        "what a reward is worth if it comes a round later",
        at_least=0,
        at_most=_MOST_PATIENT,
        rule=f"min({_MOST_PATIENT}, 1 − 1/T)",
    )

    def prescribed(self, setting: Setting) -> dict[str, Value]:
        return {"discount": min(_MOST_PATIENT, 1 - 1 / setting.horizon)}

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.beliefs = BetaBeliefs(bandit.setting)
        self.calibrator = _calibrator(bandit.setting, self.discount).clone()

    def index(self, bandit: Bandit, arm: int, level: float) -> float:
        wins = self.beliefs.wins[arm]
        return self.beliefs.stretched(bandit, self.calibrator.fee(arm, wins, bandit.counts[arm] - wins))

    choose = IndexPolicy.highest_index

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.beliefs.update(bandit, arm, reward)

    # Speed, display, theory and words.

    drawn_as = "posteriors"
    score_name = "index"

    def clears(self, bandit: Bandit, arm: int, level: float, bar: float) -> bool:
        # An index is never below the posterior mean, so a settled run calibrates nothing.
        a, b = self.beliefs.shape(bandit, arm)
        return self.beliefs.stretched(bandit, a / (a + b)) > bar

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return (
            self.index(bandit, arm, 0.0)
            if arm == self.ceilings.favourite
            else self.ceilings.ranking.values[arm]
        )

    def shown_posterior(self, bandit: Bandit, arm: int) -> Posterior:
        return self.beliefs.posterior(bandit, arm)

    def good_event_risk(self, setting: Setting) -> float | None:
        return risk_with(setting, DEFAULT_C)

    def interval_kind(self, setting: Setting) -> str:
        return "Beta posteriors and their Gittins indices"

    def score_in_words(self, view: View, arm: int, places: int) -> str:
        mean = self.shown_posterior(view.bandit, arm).mean
        return sum_shown(mean, view.scores[arm] - mean, places)

    def explain_arm(self, view: View, arm: int) -> list[str]:
        return [
            *self.beliefs.in_words(view.bandit, arm),
            f"index = mean + worth of learning, at discount {self.discount:.4g}",
            f"index = {self.score_in_words(view, arm, 3)}",
        ]


class _Known(Shared):
    """Indices for each distinct prior, and by wins and losses for the first arm's; 0 until worked out."""

    def __init__(self, priors: int) -> None:
        self.untried, self.table = np.zeros(priors), np.zeros((_TABLE_SIDE, _TABLE_SIDE))


class _Calibrator(Job):
    """Remembers `gittins_index`. As a job it calibrates the priors, and so is compiled if they are many."""

    def __init__(self, priors: Floats, discount: float) -> None:
        super().__init__()
        distinct, kinds = np.unique(priors, axis=0, return_inverse=True)
        self.priors, self.kinds = constant(distinct), constant(kinds.ravel(), np.int64)
        self.discount, self.room = discount, np.zeros((2, lookahead(discount) + 1))
        self.known = _Known(len(distinct))

    def advance(self, until: int) -> None:
        while self.t < until:
            self.known.untried[self.t] = self.calibrate(self.t, 0, 0)
            self.t += 1

    def calibrate(self, kind: int, wins: int, losses: int) -> float:
        a, b = float(self.priors[kind, 0] + wins), float(self.priors[kind, 1] + losses)
        return gittins_index(a, b, self.discount, self.room[0], self.room[1])

    def fee(self, arm: int, wins: int, losses: int) -> float:
        kind, table = self.kinds[arm], self.known.table
        if wins + losses == 0:
            return float(self.known.untried[kind])
        tabled = kind == self.kinds[0] and max(wins, losses) < _TABLE_SIDE
        fee = table[wins, losses] if tabled and table[wins, losses] else self.calibrate(kind, wins, losses)
        if tabled:
            table[wins, losses] = fee
        return float(fee)


@lru_cache(maxsize=4)
def _calibrator(setting: Setting, discount: float) -> _Calibrator:
    calibrator = _Calibrator(BetaBeliefs(setting).priors, discount)
    drive(calibrator, len(calibrator.priors))
    return calibrator
