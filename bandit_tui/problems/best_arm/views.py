"""What the screen says of the search for the best arm."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np

from bandit_tui.algorithms.parts.contest import OptimalShares
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.shuffling import unshuffled
from bandit_tui.problems.best_arm.difficulty import Difficulty, difficulty_of
from bandit_tui.problems.best_arm.game import BestArmGame
from bandit_tui.problems.views import (
    ArmColumn,
    ArmTable,
    Exhibit,
    Phrase,
    Theorem,
    Views,
    count_column,
    number_column,
    share_column,
)
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import amount, brief, decimal, told_apart


class BestArmViews(Views):
    @property
    def game(self) -> BestArmGame:
        return cast(BestArmGame, self.snapshot.game)

    @property
    def has_stopped(self) -> bool:
        return self.game.has_named

    @cached_property
    def pair(self) -> tuple[int, int]:
        """The leader and its challenger: the rule's own, if it has them. NOBODY before there is one."""
        bandit, game = self.snapshot.bandit, self.game
        leader, challenger = self.snapshot.simulation.policy.contestants(bandit)
        if leader != NOBODY and not self.snapshot.finished:
            return int(leader), int(challenger)
        leader = int(game.recommendation())
        if not (bandit.counts[leader] or self.has_stopped):
            return NOBODY, NOBODY
        rivals = [arm for arm in np.flatnonzero(bandit.eliminated_at == 0).tolist() if arm != leader]
        if len(rivals) == bandit.arms - 1:
            return leader, int(game.contest.challenger(bandit, leader))
        return leader, min(rivals, key=lambda arm: game.contest.z(bandit, leader, arm), default=NOBODY)

    @cached_property
    def difficulty(self) -> Difficulty:
        return difficulty_of(unshuffled(self.game.environment), self.snapshot.true_means)

    @property
    def shares(self) -> Floats:
        return self.snapshot.bandit.pulls / max(1, self.snapshot.round)

    def ending(self) -> str:
        snapshot = self.snapshot
        if not self.has_stopped:
            return f"The cap came first, with {snapshot.recommended} in the lead"
        if not self.game.is_tested:
            cause = "The budget is spent" if self.game.on_budget else "The rule stops"
            return f"{cause}: it recommends {snapshot.recommended}"
        self.game.gauge(gauge := np.zeros(3))
        z, threshold = told_apart(gauge[0], gauge[2])
        passed = f"Even {snapshot.names[self.pair[1]]}'s Z, {z}, is above the threshold, {threshold}"
        return f"{passed}: stop, and recommend {snapshot.recommended}"

    def situation(self) -> Sequence[Phrase]:
        (leader, challenger), names = self.pair, self.snapshot.names
        goal = f"δ = {self.setting.delta:g}" if self.setting.delta else "on a budget"
        goal += f", ε = {self.setting.epsilon:g}" * bool(self.setting.epsilon)
        # With both numbers the title would push the challenger off 80 columns.
        title = "" if self.setting.delta and self.setting.epsilon else "Best arm, "
        line: list[Phrase] = [(f"{title}{goal}  ", "muted")]
        if self.has_stopped:
            return [*line, ("Recommends ", "good"), (names[leader], leader)]
        if leader != NOBODY:
            line += [("Leader ", "muted"), (names[leader], leader)]
        if challenger != NOBODY:
            line += [("  challenger ", "muted"), (names[challenger], challenger)]
        return line

    @property
    def shows_bounds(self) -> bool:
        """Only for a rule that goes by them."""
        policy = self.snapshot.simulation.policy
        return policy.compares_lcbs or not (policy.stops_itself or policy.score_name not in ("", "UCB"))

    def arm_columns(self, *, wide: bool) -> list[ArmColumn]:
        bandit, leader, policy = self.snapshot.bandit, self.pair[0], self.snapshot.simulation.policy
        columns = []
        if isinstance(optimal := getattr(policy, "optimal", None), OptimalShares):
            columns += [share_column("share", self.shares)] * wide + [share_column("w*", optimal.shares)]
        if self.game.is_tested and leader != NOBODY:
            z = self.game.contest.z
            columns.append(
                ArmColumn("Z", 5, lambda arm: "" if arm == leader else brief(z(bandit, leader, arm), 5))
            )
        elif self.game.is_tested:
            columns.append(ArmColumn("Z", 5, lambda arm: ""))
        return columns

    def standing_width(self) -> int:
        return len("challenger")

    def standing(self, arm: int) -> tuple[str, str] | None:
        if arm == self.pair[0]:
            return ("named", "good bold") if self.has_stopped else ("leader", "good")
        return ("challenger", "note") if arm == self.pair[1] and not self.has_stopped else None

    def cost_of(self, arm: int, shows_truth: bool) -> str:
        leader, bandit = self.pair[0], self.snapshot.bandit
        if leader in (arm, NOBODY):
            return ""
        return (
            f"Z = {decimal(self.game.contest.z(bandit, leader, arm))} against {self.snapshot.names[leader]}"
        )

    def outcome(self) -> Phrase:
        snapshot, gap = self.snapshot, self.game.simple_regret()
        if not snapshot.round:
            return "No arm leads yet.", "muted"
        named = f"{'It recommends' if self.has_stopped else 'The leader is'} {snapshot.recommended}"
        if not gap:
            return f"✓ {named}, the best arm.", "good"
        if snapshot.values["correct"]:
            return f"✓ {named}, which is {amount(gap)} below the best, and so within ε.", "good"
        return f"✗ {named}, which is {amount(gap)} below the best.", "bad"

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        snapshot, optimal = self.snapshot, self.difficulty.shares
        columns = [
            number_column("Δ", snapshot.gaps),
            count_column("pulls", snapshot.bandit.pulls, snapshot.round),
            share_column("share", self.shares),
            share_column("w*", optimal, "note"),
        ]
        table = ArmTable(columns, self.shares, None, "share, and ◇ w*", optimal)
        return [Exhibit("shares", "Pulls beside the optimal shares", table, "for the true means")]

    def theorem(self) -> Theorem:
        setting, (_, time, floor), t = self.setting, self.difficulty, self.snapshot.round
        hardness = ("T*, the pulls for each unit of Z", (amount(time), "muted"))
        if not setting.delta:
            rows = [("simple regret", (amount(self.game.simple_regret()), "text")), hardness]
            rows.append(("Z to expect at w*, t/T*", (amount(t / time), "note")))
            return Theorem(
                "The evidence that the budget buys", rows, [("Compare gives the error rate.", "muted")]
            )
        rows = [("stopping time" if self.has_stopped else "pulls so far", (f"{t:,}", "text"))]
        if not floor:
            reason = "The floor is for coins, or Gaussians of one σ, with one best arm, δ < ½ and no ε."
            return Theorem("Stopping time", [*rows, hardness], [(reason, "muted")])
        rows += [("floor, T*·kl(δ, 1 − δ)", (amount(floor), "note")), (" T*", (amount(time), "muted"))]
        rows.append((" kl(δ, 1 − δ)", (amount(floor / time), "muted")))
        remark = "It bounds the mean, and not each run."
        return Theorem("Stopping time and its floor", rows, [(remark, "muted")])
