"""What the screen says of a K-armed round, and where its regret comes from."""

import math
from collections.abc import Sequence
from typing import cast

from bandit_tui.core.bandit import NOBODY
from bandit_tui.problems.k_armed.game import KArmedGame
from bandit_tui.problems.k_armed.pairs import pairs_exhibit
from bandit_tui.problems.views import (
    ArmColumn,
    ArmTable,
    Exhibit,
    Phrase,
    Views,
    bound_column,
    count_column,
    number_column,
)
from bandit_tui.support.numbers import amount, decimal


class KArmedViews(Views):
    @property
    def game(self) -> KArmedGame:
        return cast(KArmedGame, self.snapshot.game)

    @property
    def regret_name(self) -> str:
        """Of the sum of gaps, where runs are ranked by another regret."""
        return "pseudo-regret" if self.game.in_hindsight and self.game.has_means else "regret"

    def latest_round(self) -> str:
        if self.setting.full_information:
            return super().latest_round().removesuffix(".") + "; all other rewards were seen too."
        if not self.setting.prices:
            return super().latest_round()
        name = self.name_of(self.snapshot.bandit.pulled)
        if self.snapshot.reward > 0:
            return f"{name} sold, so every lower price would have too."
        return f"{name} was refused, as every higher price would have been."

    def situation(self) -> Sequence[Phrase]:
        context = zip(self.setting.features[1:], self.snapshot.bandit.context[1:].tolist(), strict=True)
        line: list[Phrase] = []
        for feature, value in context:
            line += [(f" {feature} ", "muted"), (f"{value:.2f} ".replace(".00", ""), "text bold")]
        return line and [("Context ", "muted"), *line]

    def standing_width(self) -> int:
        return 10 if self.setting.prices else 0

    def standing(self, arm: int) -> tuple[str, str] | None:
        offered, sold = self.snapshot.bandit.pulled, self.snapshot.reward > 0
        if not self.setting.prices or offered == NOBODY:
            return None
        if arm == offered:
            return ("sold", "good bold") if sold else ("refused", "bad bold")
        if sold == (arm < offered):
            return ("→ sale", "good") if sold else ("→ refusal", "bad")
        return "unknown", "muted"

    def cost_of(self, arm: int, shows_truth: bool) -> str:
        snapshot, own, total = self.snapshot, float(self.game.regret_by_arm[arm]), self.game.pseudo_regret
        if not self.setting.has_means:
            return ""
        cost = amount(own) + (f", {own / total:.0%} of all" if total else "")
        if self.setting.fixed_gaps and shows_truth:
            cost = f"{decimal(snapshot.gaps[arm])} × {snapshot.bandit.pulls[arm]:,} = {cost}"
        return f"{self.regret_name} {cost}"

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        is_ranking = self.setting.sleeping or self.snapshot.simulation.policy.name == "sleeping-ucb"
        if self.setting.fixed_means and is_ranking:
            return pairs_exhibit(self.snapshot, self.game.pairs, self.guarantee, hides_next), self._arms()
        return [self._arms()]

    def _arms(self) -> Exhibit:
        snapshot, regrets, setting = self.snapshot, self.game.regret_by_arm, self.setting
        columns = [count_column("pulls", snapshot.bandit.pulls, setting.horizon)]
        if setting.fixed_gaps:
            columns.insert(0, number_column("Δ", snapshot.gaps))
        if setting.has_means:
            heading, total = (
                "Δ×pulls" if setting.fixed_gaps else "regret",
                self.game.pseudo_regret or math.inf,
            )
            columns.append(ArmColumn(heading, 9, lambda arm: amount(regrets[arm])))
            columns.append(ArmColumn("share", 5, lambda arm: f"{regrets[arm] / total:.0%}", "muted"))
        else:
            regrets = self.game.hindsight.totals
            columns.append(ArmColumn("if always", 10, lambda arm: amount(regrets[arm])))
        if (limits := self.guarantee.pull_limits if self.guarantee else None) is None:
            return Exhibit("arms", f"{self.regret_name.capitalize()} by arm", ArmTable(columns, regrets))
        columns.append(bound_column(limits))
        table = ArmTable(columns, snapshot.bandit.pulls.astype(float), limits, "pulls / bound")
        return Exhibit("arms", "Pulls against their bounds", table)

    def why_no_bound(self) -> str:
        if self.setting.has_unknown_tails:
            return "the world's rewards have no bound, and their tails need not be Gaussian"
        return "a table's rewards need not be independent draws" * (self.setting.kind == "table")
