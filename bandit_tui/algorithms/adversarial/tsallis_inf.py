import math

from bandit_tui.algorithms.parts.weighted import WeightedPolicy, faces_fixed_arm
from bandit_tui.core.needs import ALL_AWAKE, BOUNDED_REWARDS
from bandit_tui.core.policy import Bandit, Floats, Guarantee, Setting, View
from bandit_tui.support.numbers import decimal
from bandit_tui.theory.guarantees import expected_bound

_TOLERANCE = 1e-11


class TsallisInf(WeightedPolicy):
    """In round t draw an arm with chance t / (L − x)², where x makes the chances add up to 1.

    L is EXP3's estimate of the arm's total loss. Regret is of order √(KT) against an adversary and ln T on
    random rewards, with no need to know which. Zimmert and Seldin (2021), with their rate η = 2/√t.
    """

    name = "tsallis-inf"
    title = "Tsallis-INF"
    pseudocode = (
        "find x: the t / (L − x)² sum to 1",
        "draw an arm with those chances",
        "add loss / chance to its L",
    )
    needs = (BOUNDED_REWARDS, ALL_AWAKE)

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.x = -math.sqrt(bandit.arms)

    def choose(self, bandit: Bandit) -> int:
        return self.lottery.draw(bandit.uniform())

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.divisor = self.chance_of_seeing(bandit, arm)
        self.losses[arm] += (1.0 - bandit.rescaled(reward)) / self.divisor
        if arm == bandit.pulled and not bandit.late:
            self.after_pull(bandit, arm)

    def after_pull(self, bandit: Bandit, arm: int) -> None:
        """Newton's method from the last x, on (Σ (L − x)⁻²)^(−½) = √t, which is nearly a straight line."""
        root_t = math.sqrt(bandit.round + 1)
        limit = self.least_loss() - root_t
        self.x = min(self.x, limit)
        for _ in range(50):
            squares = cubes = 0.0
            for arm in range(len(self.losses)):
                inverse = 1.0 / (self.losses[arm] - self.x)
                self.lottery.put(arm, inverse * inverse)
                squares += inverse * inverse
                cubes += inverse * inverse * inverse
            shortfall = 1.0 - root_t * math.sqrt(squares)
            if abs(shortfall) < _TOLERANCE:
                break
            self.x = min(self.x + shortfall * squares / cubes, limit)
        self.lottery.add_up()

    # Theory and words.

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        if setting.full_information or not faces_fixed_arm(setting):
            return None
        return expected_bound(4 * math.sqrt(setting.arms * setting.horizon) + 1, "4√(KT) + 1", setting.scale)

    def weight_lines(self, view: View, arm: int) -> list[str]:
        distance = decimal(self.losses[arm] - self.x)
        return [
            f"x = {decimal(self.x)}, so L − x = {distance}",
            f"chance = {view.bandit.round:,} / {distance}² = {decimal(view.scores[arm])}",
        ]
