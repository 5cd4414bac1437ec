import math
from dataclasses import replace

import numpy as np

from bandit_tui.algorithms.adversarial.exp3 import Exp3
from bandit_tui.algorithms.parts.lottery import Lottery, holder_of
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.needs import ADVICE
from bandit_tui.core.policy import Bandit, Explanation, Floats, Guarantee, Setting, Value, View, parameter
from bandit_tui.support.numbers import amount, decimal
from bandit_tui.theory.guarantees import expected_bound

_MOST_TERMS = 4


class Exp4(Exp3):
    """Weigh each expert by exp(−η·L), mix their advice by weight, and draw an arm from the mixture.

    The arm's loss is divided by its chance, and each expert's L gains that times its own chance for the arm.
    So one reward tells about every expert who advised it. With one constant expert for each arm it is exp3.
    """

    name = "exp4"
    title = "EXP4"
    pseudocode = (
        "weigh each expert by exp(−η·L)",
        "draw an arm from their mixed advice",
        "add advice × loss / chance to each L",
    )
    needs = (*Exp3.needs, ADVICE)  # type: ignore[assignment]
    eta: float = parameter(None, "the learning rate η, for N experts", above=0, rule="√(2 ln N/(KT))")

    def prescribed(self, setting: Setting) -> dict[str, Value]:
        experts = max(2, len(setting.experts))
        return {"eta": math.sqrt(2 * math.log(experts) / (setting.arms * setting.horizon))}

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.losses, self.lottery = np.zeros(bandit.experts), Lottery(bandit.experts)
        self.followed = 0

    def chance(self, bandit: Bandit, arm: int) -> float:
        weight = 0.0
        for expert in range(bandit.experts):
            weight += self.lottery.weight(expert) * bandit.advice[expert, arm]
        return weight / self.lottery.total()

    def choose(self, bandit: Bandit) -> int:
        # Drawing an expert and then from its advice is a draw from the mixture, which need not be worked out.
        self.followed = self.lottery.draw(bandit.uniform())
        return holder_of(bandit.uniform(), bandit.advice[self.followed])

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        loss, self.divisor = 1.0 - bandit.rescaled(reward), 1.0
        if loss > 0.0:
            if bandit.chose(arm) and not self.full_information:
                self.divisor = max(self.chance(bandit, arm), 1e-300)
            estimate = loss / self.divisor
            for expert in range(bandit.experts):
                if bandit.advice[expert, arm] > 0.0:
                    self.losses[expert] += bandit.advice[expert, arm] * estimate
                    self.lottery.put(expert, self.weight(expert))
            self.lottery.add_up()
        if arm == bandit.pulled and self.needs_rebasing():
            self.rebase()

    # Display, theory and words.

    shown_score = chance

    def shown_weight(self, bandit: Bandit, expert: int) -> float:
        return self.lottery.chance(expert)

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        learning = math.log(len(setting.experts)) / self.eta
        noise = self.eta * setting.arms * setting.horizon / 2
        terms = ("to learn, ln N/η", setting.scale * learning), ("for noise, ηKT/2", setting.scale * noise)
        return replace(expected_bound(learning + noise, "ln N/η + ηKT/2", setting.scale), terms=terms)

    def explain_round(self, view: View) -> Explanation:
        bandit, arm, expert = view.bandit, view.choice, self.followed
        name, share = view.names[arm], bandit.advice[expert, arm]
        text = f"{name} was drawn from the mixture, with chance {decimal(view.scores[arm])}."
        if share:
            backer = f"{bandit.setting.experts[expert]}, of weight {decimal(self.lottery.chance(expert))}"
            text = f"{text[:-1]}, on the advice of {backer}."
        return Explanation(1, text, arm)

    def explain_aftermath(self, view: View) -> Explanation | None:
        if (arm := view.bandit.pulled) == NOBODY:
            return None
        loss, name = 1.0 - view.bandit.rescaled(view.reward), view.names[arm]
        if self.full_information:
            return Explanation(2, "Each expert is charged every arm's loss, times its advice for that arm.")
        if loss == 0:
            return Explanation(2, f"{name} lost nothing, so no weight changes.")
        counted = f"{amount(loss)} / {amount(self.divisor)} = {amount(loss / self.divisor)}"
        return Explanation(2, f"Its loss counts as {counted}, charged to those who advised it.")

    def explain_arm(self, view: View, arm: int) -> list[str]:
        advice, names = view.bandit.advice[:, arm], view.bandit.setting.experts
        weights = np.array([self.lottery.chance(expert) for expert in range(len(names))])
        backers = [one for one in np.argsort(-weights * advice, kind="stable").tolist() if advice[one]]
        if not backers:
            return ["no expert advises it now, so its chance is 0"]
        terms = [f" {decimal(weights[one])} × {advice[one]:.3g}, {names[one]}" for one in backers]
        if len(terms) > _MOST_TERMS:
            terms[_MOST_TERMS - 1 :] = [f" and {len(terms) - _MOST_TERMS + 1:,} more"]
        return [f"chance = Σ weight × advice = {decimal(view.scores[arm])}", *terms]
