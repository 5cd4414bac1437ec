import math

import numpy as np

from bandit_tui.algorithms.parts.index import IndexPolicy
from bandit_tui.algorithms.parts.wording import FirstPull
from bandit_tui.core.needs import PRICES
from bandit_tui.core.policy import Bandit, Floats, Guarantee, Setting, View, parameter, risk_with
from bandit_tui.support.arrays import constant
from bandit_tui.support.numbers import decimal
from bandit_tui.theory.guarantees import gaps_of, pull_limits


class MonotoneUcb(IndexPolicy):
    """Ask the price with the highest UCB = price × the least demand UCB at that price or below.

    A price's own demand bounds are its share of sales ± √(c·ln T / n). Demand falls with price, so UCBs
    carry up to dearer prices and LCBs down to cheaper ones. Implied sales are censored, and never counted.
    """

    name = "monotone-ucb"
    title = "Monotone UCB"
    pseudocode = (
        "bound each price's demand by its sales",
        "cap it by every cheaper price's bound",
        "ask the highest price × demand UCB",
    )
    needs = (PRICES,)
    c: float = parameter(8.0, "the constant in the radius", above=0)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.prices = constant(bandit.setting.prices)
        self.own_ucbs, self.demand_ucbs = np.full((2, bandit.arms), math.inf)
        self.own_lcbs, self.demand_lcbs = np.full((2, bandit.arms), -math.inf)

    def index(self, bandit: Bandit, arm: int, level: float) -> float:
        return float(self.prices[arm] * self.demand_ucbs[arm])

    choose = IndexPolicy.highest_index

    def update(self, bandit: Bandit, arm: int, reward: float) -> None:
        demand = bandit.means[arm] / self.prices[arm]
        radius = math.sqrt(self.c * bandit.log_horizon / bandit.counts[arm])
        self.own_lcbs[arm], self.own_ucbs[arm] = demand - radius, demand + radius
        self.carry_up(bandit, arm)
        self.carry_down(arm)

    def carry_up(self, bandit: Bandit, arm: int) -> None:
        bound = self.demand_ucbs[arm - 1] if arm > 0 else math.inf
        for dearer in range(arm, bandit.arms):
            bound = min(bound, self.own_ucbs[dearer])
            if bound == self.demand_ucbs[dearer]:
                return
            self.demand_ucbs[dearer] = bound
            self.index_changed(bandit, dearer)

    # Display, theory and words.

    first_pull = FirstPull(reason="{} goes first: no cheaper price bounds its demand.")

    def carry_down(self, arm: int) -> None:
        bound = self.demand_lcbs[arm + 1] if arm + 1 < len(self.prices) else -math.inf
        for cheaper in range(arm, -1, -1):
            bound = max(bound, self.own_lcbs[cheaper])
            if bound == self.demand_lcbs[cheaper]:
                return
            self.demand_lcbs[cheaper] = bound

    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        return self.prices[arm] * self.demand_lcbs[arm], self.prices[arm] * self.demand_ucbs[arm]

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        # A carried bound can only be wrong if it is wrong at the price it came from.
        price = self.prices[arm]
        return bool(price * self.own_lcbs[arm] <= true_mean <= price * self.own_ucbs[arm])

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        gaps = gaps_of(true_means)
        limits = pull_limits(gaps / np.array(setting.prices), 4 * self.c, setting.horizon)
        value = float(np.sum(gaps[gaps > 0] * limits[gaps > 0]))
        return Guarantee(value, f"Σ({4 * self.c:g}p² ln T/Δ + Δ)", "under the good event", pull_limits=limits)

    def good_event_risk(self, setting: Setting) -> float | None:
        return risk_with(setting, self.c)

    def interval_kind(self, setting: Setting) -> str:
        return "price × demand bounds, shared between prices"

    def score_in_words(self, view: View, arm: int, places: int) -> str:
        demand = decimal(self.demand_ucbs[arm], places)
        return f"{self.prices[arm]:g} × {demand} = {decimal(view.scores[arm], places)}"

    def explain_arm(self, view: View, arm: int) -> list[str]:
        seen, price = int(view.bandit.counts[arm]), self.prices[arm]
        lines = ["n = 0: this price has not been asked"]
        if seen > 0:
            sales = round(view.bandit.sums[arm] / price)
            radius = (self.own_ucbs[arm] - self.own_lcbs[arm]) / 2
            lines = [
                f"demand = {sales:,} / {seen:,} = {decimal(sales / seen)}",
                f"λ = √({self.c:g}·ln {view.bandit.horizon:,} / {seen:,}) = {decimal(radius, 4)}",
            ]
        for label, own, shared, bound in (
            ("UCB", self.own_ucbs, self.demand_ucbs[arm], view.ucbs[arm]),
            ("LCB", self.own_lcbs, self.demand_lcbs[arm], view.lcbs[arm]),
        ):
            sources = np.flatnonzero(own == shared)
            source = sources[0 if label == "UCB" else -1]
            origin = "" if own[arm] == shared else f", from {view.names[source]}"
            lines.append(f"{label} = {price:g} × {decimal(shared)} = {decimal(bound)}{origin}")
        return lines
