import math

import numpy as np

from bandit_tui.algorithms.linear.fit import FittingPolicy, longest_vector, sigma_of
from bandit_tui.core.policy import Bandit, Floats, Guarantee, Setting, View, parameter
from bandit_tui.support.numbers import amount, decimal, times
from bandit_tui.theory.guarantees import gaps_of

USUAL_DELTA = 0.05


def ellipsoid_radius(growth: float, sigma: float, log_delta: float, shrinkage: float) -> float:
    """β, for growth = ln(det V/λᵈ) and shrinkage = √λ·S."""
    return sigma * math.sqrt(growth - 2.0 * log_delta) + shrinkage


class Oful(FittingPolicy):
    """Pull the highest UCB = x·θ̂ + β·√(xᵀV⁻¹x): the most that any θ in the confidence ellipsoid would pay.

    V is λI + Σ xxᵀ over the pulls, θ̂ is V⁻¹·Σ reward·x, and β = σ·√(ln(det V/λᵈ) + 2 ln(1/δ)) + √λ·S. With
    chance 1 − δ, ‖θ − θ̂‖ in V stays within β for ever.
    """

    name = "oful"
    title = "OFUL"
    pseudocode = ("fit θ, with an ellipsoid round it", "pull the arm with the highest UCB")
    delta: float = parameter(USUAL_DELTA, "the chance δ that θ ever leaves the ellipsoid", above=0, below=1)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.sigma, self.log_delta = sigma_of(bandit.setting), math.log(self.delta)
        self.shrinkage = math.sqrt(self.ridge) * bandit.setting.theta_bound
        self.growth, self.ucbs = 0.0, np.zeros(bandit.arms)
        self.beta = ellipsoid_radius(self.growth, self.sigma, self.log_delta, self.shrinkage)

    def choose(self, bandit: Bandit) -> int:
        for arm in range(bandit.arms):
            self.ucbs[arm] = self.fit.estimates[arm] + self.confidence_radius(bandit, arm)
        return bandit.argmax(self.ucbs)

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return self.beta * math.sqrt(self.fit.spreads[arm])

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.growth += math.log(1.0 + self.fit.spreads[arm])  # The pull multiplies det V by 1 + xᵀV⁻¹x.
        self.beta = ellipsoid_radius(self.growth, self.sigma, self.log_delta, self.shrinkage)
        self.fit.learn(arm, reward, 1.0)

    # Display, theory and words.

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        estimate, radius = self.shown_estimate(bandit, arm), self.confidence_radius(bandit, arm)
        return estimate - radius, estimate + radius

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return self.confidence_interval(bandit, arm)[1]

    def good_event_risk(self, setting: Setting) -> float:
        return self.delta

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        """A round costs at most 2β·√(xᵀV⁻¹x), and Σ min(1, xᵀV⁻¹x) is at most twice the growth.

        A round in which xᵀV⁻¹x is above 1 doubles det V, so those are few, and each costs at most a gap.
        """
        if not setting.classic:
            return None
        growth = most_growth(setting, self.ridge, setting.horizon)
        shrinkage, widest_gap = math.sqrt(self.ridge) * setting.theta_bound, gaps_of(true_means).max()
        beta = ellipsoid_radius(growth, sigma_of(setting), math.log(self.delta), shrinkage)
        value = beta * math.sqrt(8 * setting.horizon * growth) + widest_gap * growth / math.log(2)
        terms = ("G = d ln(1 + TL²/λd)", growth), ("β at that G", beta)
        return Guarantee(float(value), "β√(8TG) + G·max Δ/ln 2", "under the good event", terms)

    def interval_kind(self, setting: Setting) -> str:
        return "all that the ellipsoid allows, ±β·√(xᵀV⁻¹x)"

    def explain_arm(self, view: View, arm: int) -> list[str]:
        root = f"√({amount(self.growth)} + 2 ln {amount(1 / self.delta)})"
        _, *bounds = view.bound_lines(arm, "")
        radius = f"{amount(self.beta)}·√{amount(self.fit.spreads[arm])}"
        return [
            self.estimate_line(view, arm),
            f"β = {times(self.sigma)}{root} + {amount(self.shrinkage)} = {amount(self.beta)}",
            f"β·√(xᵀV⁻¹x) = {radius} = {decimal(view.ucbs[arm] - view.estimates[arm], 4)}",
            *bounds,
        ]


def most_growth(setting: Setting, ridge: float, rounds: int) -> float:
    """Whichever arms are pulled."""
    dimension = len(setting.vectors[0])
    return dimension * math.log1p(rounds * longest_vector(setting) ** 2 / (ridge * dimension))
