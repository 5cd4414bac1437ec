import math
from dataclasses import replace

import numpy as np

from bandit_tui.algorithms.parts.contest import leader_of
from bandit_tui.algorithms.parts.wording import who_is_out
from bandit_tui.core.needs import ALL_AWAKE
from bandit_tui.core.policy import (
    Bandit,
    Explanation,
    Floats,
    Guarantee,
    Policy,
    Setting,
    Value,
    View,
    parameter,
)
from bandit_tui.support.arrays import constant
from bandit_tui.support.errors import InputError
from bandit_tui.support.numbers import decimal, times, told_apart
from bandit_tui.support.text import counted
from bandit_tui.theory.guarantees import gaps_of, pull_limits


class BatchedElimination(Policy):
    """Share each batch among the active arms. At its end, drop those that trail by s·√(γ·ln(TK)/n).

    Unless the scenario has batches of its own there are M, and the i-th ends at ⌊a^(2 − 2^(1−i))⌋, with
    a = T^(1/(2 − 2^(1−M))). Just ln ln T of them keep regret of order √T. n counts the rewards of the arm or
    of the leader, whichever has fewer. After Gao, Han, Ren and Zhou (2019).
    """

    name = "batched-elimination"
    title = "Batched Elimination"
    pseudocode = ("share the batch among the active arms", "at its end, drop the arms that trail")
    needs = (ALL_AWAKE,)
    batches: int = parameter(None, "how many there are, M", kind=int, at_least=2, at_most=40, rule="3")
    gamma: float = parameter(1.0, "the constant γ in the margin", above=0)

    def prescribed(self, setting: Setting) -> dict[str, Value]:
        if setting.batch > 1 and self.batches:
            raise InputError("the scenario sets the batches, so batches has no effect. Leave it out.")
        return {"batches": 3 if setting.batch == 1 else -(-setting.horizon // setting.batch)}

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.size = bandit.setting.batch
        self.grid = constant(minimax_grid(bandit.horizon, self.batches) if self.size == 1 else (), np.int64)
        self.level = self.gamma * math.log(bandit.horizon * bandit.arms)
        self.batch, self.turn, self.judged_at, self.leader = 1, 0, 0, 0
        self.ends_at = self.end_of_batch(bandit)
        self.following = np.roll(np.arange(bandit.arms, dtype=np.int64), -1)
        """For each arm, the next one that is active."""

    def end_of_batch(self, bandit: Bandit) -> int:
        return self.grid[self.batch - 1] if len(self.grid) else min(bandit.horizon, self.batch * self.size)

    def lead_over(self, bandit: Bandit, arm: int) -> float:
        return float(bandit.means[self.leader] - bandit.means[arm])

    def margin(self, bandit: Bandit, arm: int) -> float:
        return max(bandit.radius(arm, self.level), bandit.radius(self.leader, self.level))

    def choose(self, bandit: Bandit) -> int:
        return self.turn

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        if arm == bandit.pulled and not bandit.late:
            self.after_pull(bandit, arm)

    def after_pull(self, bandit: Bandit, arm: int) -> None:
        if bandit.round == self.ends_at < bandit.horizon:
            self.end_batch(bandit)
        if bandit.chose(arm) or bandit.eliminated_at[self.turn]:
            self.turn = self.following[self.turn]

    def end_batch(self, bandit: Bandit) -> None:
        self.batch, self.judged_at = self.batch + 1, bandit.round
        self.ends_at = self.end_of_batch(bandit)
        following = self.leader = leader_of(bandit, True, self.leader)
        for back in range(1, bandit.arms + 1):
            arm = (self.leader - back) % bandit.arms
            self.following[arm] = following
            if not bandit.eliminated_at[arm] and self.lead_over(bandit, arm) >= self.margin(bandit, arm):
                bandit.eliminate(arm)
            following = following if bandit.eliminated_at[arm] else arm

    # Theory, display and words.

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        """An arm goes out at the first end of a batch by which its margin is below Δ/2."""
        if not replace(setting, delay=0, batch=1).classic:
            return None
        gaps, factor = gaps_of(true_means), 4 * self.gamma * setting.scale**2
        needed = pull_limits(gaps, factor, setting.horizon * setting.arms)
        last_batch = np.full(setting.arms, setting.batch)
        if setting.batch == 1:
            ends = np.array(minimax_grid(setting.horizon, self.batches))
            latest = np.searchsorted(ends[:-1], setting.arms * needed + setting.delay)
            last_batch = np.maximum.accumulate(np.diff(ends, prepend=0))[latest]
        # The best arm is still active, so it takes every other pull.
        waiting, worse = np.ceil((last_batch + setting.delay) / 2), gaps > 0
        terms = (
            ("to tell the gaps", float(gaps[worse] @ needed[worse])),
            ("until the batch ends", float(gaps @ waiting)),
        )
        formula = f"Σ({factor:g} ln TK/Δ + Δ + Δ·half its last batch{' and delay' * bool(setting.delay)})"
        value = sum(part for _, part in terms)
        return Guarantee(value, formula, "under the good event", terms, needed + waiting)

    compares_lcbs = True

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        """Half the margin, so that an arm goes out about when its interval parts from the leader's."""
        return bandit.radius(arm, self.level) / 2

    def interval_kind(self, setting: Setting) -> str:
        return f"mean ± half of {times(setting.scale)}√({times(self.gamma)}ln TK/n)"

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        """A batch may be taken in any order, so long as no arm gets more than its share."""
        rounds = self.ends_at
        for other in range(bandit.arms):
            rounds -= bandit.pulls[other] if bandit.eliminated_at[other] else 0
        has_room = bandit.pulls[arm] * (bandit.arms - bandit.eliminations) < rounds
        return bool(bandit.is_active(arm) and has_room)

    def explain_round(self, view: View) -> Explanation:
        bandit, name = view.bandit, view.names[view.choice]
        among = counted(bandit.arms - bandit.eliminations, "arm")
        batch = f"batch {self.batch:,}, which {among} share until round {self.ends_at:,}"
        return Explanation(0, f"{name} has its turn in {batch}.", view.choice)

    def explain_aftermath(self, view: View) -> Explanation | None:
        bandit = view.bandit
        if self.judged_at != view.round:
            return None
        dropped = np.flatnonzero(bandit.eliminated_at == view.round).tolist()
        seen = np.flatnonzero((bandit.eliminated_at == 0) & (bandit.counts > 0)).tolist()
        if not (rivals := dropped or [arm for arm in seen if arm != self.leader]):
            return Explanation(1, "The batch ends, with no other arm's rewards to go by.")
        arm = (max if dropped else min)(rivals, key=lambda arm: bandit.means[arm])
        gap, margin = told_apart(self.lead_over(bandit, arm), self.margin(bandit, arm))
        return Explanation(1, f"{who_is_out(view, dropped, arm)} by {gap}, and the margin is {margin}.")

    def explain_arm(self, view: View, arm: int) -> list[str]:
        bandit = view.bandit
        if not (seen := bandit.counts[arm]):
            return [view.mean_line(arm)]
        formula = f"{times(bandit.scale)}√({times(self.gamma)}ln {bandit.horizon * bandit.arms:,} / {seen:,})"
        return [view.mean_line(arm), f"margin = {formula} = {decimal(bandit.radius(arm, self.level))}"]

    def explain_passed_over(self, view: View, arm: int) -> str:
        if dropped_at := view.bandit.eliminated_at[arm]:
            return f"It trailed by more than its margin in round {dropped_at:,}."
        return "It is active, and waits for its turn."


def minimax_grid(horizon: int, batches: int) -> list[int]:
    """The rounds at which the batches end. Where two would end together, there is one fewer."""
    ends = (horizon ** ((2 - 2.0 ** (1 - i)) / (2 - 2.0 ** (1 - batches))) for i in range(1, batches))
    return sorted({*(math.floor(end + 1e-9) for end in ends), horizon})
