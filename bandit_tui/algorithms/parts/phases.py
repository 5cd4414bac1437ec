"""What the rules share that pull their survivors in turn, and then drop some."""

import numpy as np

from bandit_tui.algorithms.parts.wording import RoughIntervals
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.policy import Bandit, Explanation, Policy, View
from bandit_tui.core.view import listed
from bandit_tui.support.numbers import decimal, told_apart
from bandit_tui.support.text import counted


class PhasedPolicy(RoughIntervals, Policy):
    """A rule gives `quota` and `end_phase`. It stops when one arm is left."""

    stops_itself = True

    def quota(self, bandit: Bandit) -> int:
        """How often each survivor is pulled in `self.phase`, from 1."""
        raise NotImplementedError

    def end_phase(self, bandit: Bandit) -> None:
        raise NotImplementedError

    def start(self, bandit: Bandit) -> None:
        super().start(bandit)
        self.survivors, self.left = np.arange(bandit.arms, dtype=np.int64), bandit.arms
        """The first `left` are in play, in the order listed."""
        self.width = bandit.setting.noise_width
        self.phase, self.place, self.passes = 1, 0, 0
        self.phase_sums, self.phase_pulls = np.zeros(bandit.arms), np.zeros(bandit.arms, np.int64)
        self.marks = np.zeros(bandit.arms)
        """What each arm was last judged by."""
        self.lots, self.ranked = np.zeros(bandit.arms), np.zeros(bandit.arms, np.int64)
        self.passes_due = self.quota(bandit)
        self.phase_ended = 0

    def choose(self, bandit: Bandit) -> int:
        return int(self.survivors[self.place])

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        if not bandit.chose(arm):  # A pull that the user forced is no part of a phase.
            return
        self.phase_sums[arm] += reward
        self.phase_pulls[arm] += 1
        self.place += int(arm == self.survivors[self.place])
        if self.place == self.left or self.phase_pulls[self.survivors[self.place]] > self.passes:
            self.find_place(bandit)

    def find_place(self, bandit: Bandit) -> None:
        """Start the next pass. It also skips the pulls that another program has made in another order."""
        while self.place == self.left or self.phase_pulls[self.survivors[self.place]] > self.passes:
            self.place += 1
            if self.place >= self.left:
                self.place, self.passes = 0, self.passes + 1
        if self.passes >= self.passes_due:
            self.next_phase(bandit)

    def next_phase(self, bandit: Bandit) -> None:
        self.end_phase(bandit)
        self.phase_ended = bandit.round
        if self.left == 1:
            bandit.recommend(self.survivors[0])
        if bandit.recommended == NOBODY:
            for arm in self.survivors[: self.left]:
                self.phase_sums[arm], self.phase_pulls[arm] = 0.0, 0
            self.phase, self.passes = self.phase + 1, 0
            self.passes_due = self.quota(bandit)

    def keep_best(self, bandit: Bandit, count: int, by_this_phase: bool) -> None:
        """By each arm's mean in this phase, or else in all of them. Ties fall at random."""
        for place in range(self.left):
            arm = self.ranked[place] = self.survivors[place]
            self.marks[arm] = self.phase_sums[arm] / self.passes if by_this_phase else bandit.means[arm]
            self.lots[arm] = bandit.lot(arm)
        self.rank_first(count)
        for arm in self.ranked[count : self.left]:
            bandit.eliminate(arm)
        self.close_ranks(bandit)
        bandit.end_phase()

    def rank_first(self, count: int) -> None:
        """Bring the best `count` to the front by Hoare's selection, since numpy's would allocate."""
        ranked, low, high = self.ranked, 0, self.left - 1
        while low < high:
            pivot, front, back = ranked[(low + high) // 2], low, high
            while front <= back:
                while self.outranks(ranked[front], pivot):
                    front += 1
                while self.outranks(pivot, ranked[back]):
                    back -= 1
                if front <= back:
                    ranked[front], ranked[back] = ranked[back], ranked[front]
                    front, back = front + 1, back - 1
            low, high = front if back < count else low, back if count < front else high

    def outranks(self, arm: int, other: int) -> bool:
        own, theirs = self.marks[arm], self.marks[other]
        return bool(own > theirs or (own == theirs and self.lots[arm] > self.lots[other]))

    def close_ranks(self, bandit: Bandit) -> None:
        kept = 0
        for arm in self.survivors[: self.left]:
            self.survivors[kept] = arm
            kept += int(bandit.eliminated_at[arm] == 0)
        self.left = kept

    # Display and words.

    _mark_name = "mean"

    def might_as_well_pull(self, bandit: Bandit, arm: int, choice: int, slack: float) -> bool:
        return bool(bandit.eliminated_at[arm] == 0 and self.phase_pulls[arm] < self.passes_due)

    def pass_progress(self, bandit: Bandit) -> tuple[int, int]:
        return self.place, self.left

    def progress_to_stop(self, bandit: Bandit) -> tuple[float, float]:
        return bandit.arms - self.left, bandit.arms - 1

    progress_name = "arms dropped"

    def explain_round(self, view: View) -> Explanation:
        pull = f"pull {self.passes + 1:,} of {self.passes_due:,} in phase {self.phase:,}"
        return Explanation(
            0, f"{view.names[view.choice]} gets {pull}, of {counted(self.left, 'arm')}.", view.choice
        )

    def explain_aftermath(self, view: View) -> Explanation | None:
        dropped = np.flatnonzero(view.bandit.eliminated_at == view.round).tolist()
        if self.phase_ended != view.round or not dropped:
            return None
        closest = max(dropped, key=lambda arm: self.marks[arm])
        weakest = min(self.survivors[: self.left], key=lambda arm: self.marks[arm])
        own, kept = told_apart(self.marks[closest], self.marks[weakest])
        relation = "lost a tie with" if own == kept else "is below"
        whose = "is out: its" if len(dropped) == 1 else f"are out: even {view.names[closest]}'s"
        comparison = f"{self._mark_name} {own} {relation} {view.names[weakest]}'s {kept}"
        return Explanation(1, f"{listed(view, dropped)} {whose} {comparison}.")

    def explain_arm(self, view: View, arm: int) -> list[str]:
        if view.bandit.eliminated_at[arm] or view.bandit.recommended != NOBODY:
            return [view.mean_line(arm)]
        return [
            view.mean_line(arm),
            f"{self.phase_pulls[arm]:,} of {counted(self.passes_due, 'pull')} in this phase",
            self.quota_line(view),
        ]

    def quota_line(self, view: View) -> str:
        """The quota's formula, with its numbers."""
        raise NotImplementedError

    def explain_passed_over(self, view: View, arm: int) -> str:
        if dropped_at := view.bandit.eliminated_at[arm]:
            return f"It went out in round {dropped_at:,}, with {self._mark_name} {decimal(self.marks[arm])}."
        return f"It survives, and {'has had its pull' if arm < view.choice else 'comes later'} in this pass."
