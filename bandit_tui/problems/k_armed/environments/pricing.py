"""Online pricing: each round brings a buyer, who pays the price asked if their private value reaches it."""

from bandit_tui.core import draws
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.environments.laws import Law, laws_of
from bandit_tui.support.arrays import Floats, constant
from bandit_tui.support.numbers import rounded


class Pricing(Environment):
    def __init__(self, setting: Setting, buyers: Law) -> None:
        revenues = (price * buyers.chance_of_at_least(price) for price in setting.prices)
        # Rounded, so that 0.3 × 0.7 and 0.7 × 0.3 are a tie and not a gap of 10⁻¹⁷.
        super().__init__(setting, [rounded(revenue, 13) for revenue in revenues])
        self.prices: Floats = constant(setting.prices)
        self.buyers = laws_of([buyers])
        self.value = 0.0

    def open_round(self, t: int) -> None:
        bits = draws.word(draws.subkey(self.key, draws.WORLD), t)
        self.value = self.buyers.draw(0, self.buyers.centres[0], bits)

    def reward(self, arm: int, m: int, t: int) -> float:
        price: float = self.prices[arm]
        return price if self.value >= price else 0.0
