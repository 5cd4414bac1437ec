"""What the screen says of rewards in flight, and of the stale numbers that a decision rests on."""

import math
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from itertools import groupby
from typing import cast

import numpy as np

from bandit_tui.core.view import Explanation
from bandit_tui.problems.k_armed.late.game import ARM, REWARD, ROUND, LateGame, Lateness, most_in_flight
from bandit_tui.problems.k_armed.views import KArmedViews
from bandit_tui.problems.views import ArmColumn, ArmTable, Exhibit, Phrase, count_column, number_column
from bandit_tui.support.numbers import amount, told_apart
from bandit_tui.support.text import counted

_MOST_DOTS = 32


def unseen_column(game: Lateness) -> ArmColumn:
    waiting = game.drawn - game.bandit.counts
    return count_column("unseen", waiting, max(10**4, game.bandit.setting.lag))._replace(ink="note")


class LateViews(KArmedViews):
    @property
    def game(self) -> LateGame:
        return cast(LateGame, self.snapshot.game)

    def latest_round(self) -> str:
        flight, names = self.game.flight, self.snapshot.names
        pulled, due = self.name_of(self.snapshot.bandit.pulled), self.setting.due_after(self.snapshot.round)
        when = f"is due after round {due:,}" if due <= self.setting.horizon else "will never be seen"
        sent = f"{pulled} was pulled" + (f", and its reward {when}." if due > self.snapshot.round else ".")
        if (count := flight.arrived - self.game.first_arrival) != 1:
            return f"{sent} {counted(count, 'reward')} arrived." if count else sent
        facts, numbers = flight.facts[row := flight.row_of(self.game.first_arrival)], flight.numbers[row]
        return f"{sent} Round {facts[ROUND]:,}'s arrived: {names[facts[ARM]]} paid {amount(numbers[REWARD])}."

    def aftermath(self) -> Explanation | None:
        """A rule that weighs its arms speaks of one reward, which is the last to have arrived."""
        flight, snapshot = self.game.flight, self.snapshot
        if not flight.has_chances or snapshot.bandit.restarted_after == snapshot.round:
            return super().aftermath()
        if flight.arrived == self.game.first_arrival:
            return None
        row, then = flight.row_of(flight.arrived - 1), copy(snapshot.bandit)
        then.pulled = int(flight.facts[row, ARM])
        view = replace(snapshot, bandit=then, reward=float(flight.numbers[row, REWARD]))
        return snapshot.simulation.policy.explain_aftermath(view)

    def standing_width(self) -> int:
        return 0

    def standing(self, arm: int) -> tuple[str, str] | None:
        """Whether the latest price sold is not yet known."""
        return None

    def why_next(self) -> Explanation:
        snapshot, why = self.snapshot, super().why_next()
        arm, name = snapshot.choice, snapshot.names[snapshot.choice]
        seen, waiting = (
            int(snapshot.bandit.counts[arm]),
            int(self.game.drawn[arm] - snapshot.bandit.counts[arm]),
        )
        if waiting and not seen and snapshot.scores[arm] == math.inf:
            return why._replace(
                text=f"{name} has no reward back yet, and of such arms it is the least pulled."
            )
        if not waiting:
            return why
        stale = f"That leaves out its {counted(waiting, 'reward')} in flight"
        if seen and (fresh := self.game.drawn_sums[arm] / self.game.drawn[arm]) != snapshot.bandit.means[arm]:
            before, after = told_apart(snapshot.bandit.means[arm], fresh)
            stale += f", which will take its mean from {before} to {after}"
        return why._replace(text=f"{why.text} {stale}.")

    def why_not(self, arm: int) -> str:
        snapshot = self.snapshot
        awaits_first = self.game.drawn[arm] and not snapshot.bandit.counts[arm]
        if awaits_first and snapshot.scores[snapshot.choice] == math.inf:
            return f"It has no reward back either, but it is {snapshot.names[snapshot.choice]}'s turn."
        return super().why_not(arm)

    def situation(self) -> Sequence[Phrase]:
        """A dot for each reward, in its arm's colour, which travels from the left."""
        flight = self.game.flight
        count = flight.sent - flight.arrived
        track = max(count, self.setting.lag)
        shown = math.ceil(count * min(1, _MOST_DOTS / track))
        numbers = np.linspace(flight.sent - 1, flight.arrived, shown).round().astype(np.int64)
        arms = flight.facts[numbers % len(flight.facts), ARM].tolist()
        dots: list[Phrase] = [("●" * len([*run]), arm) for arm, run in groupby(arms)]
        gap = "·" * (min(track, _MOST_DOTS) - shown)
        tally = f"{count:,}".rjust(len(f"{most_in_flight(self.setting) - 1:,}"))
        return [
            ("In flight ", "muted"),
            (f"{tally}  ", "text"),
            *dots,
            (f"{gap} → seen  ", "muted"),
            *super().situation(),
        ]

    def arm_columns(self, *, wide: bool) -> list[ArmColumn]:
        return [unseen_column(self.game)]

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        if not self.game.has_fixed_gaps:
            return super().exhibits(hides_next)
        gaps, most = self.snapshot.gaps, self.game.most_waiting
        columns = [
            number_column("Δ", gaps),
            count_column("pulls", self.snapshot.bandit.pulls, self.setting.horizon),
            count_column("most unseen", most, 10**8),
            ArmColumn("Δ×unseen", 9, lambda arm: amount(gaps[arm] * most[arm]), "note"),
        ]
        total = [("Σ Δ×unseen = ", "muted"), (amount(float(gaps @ most)), "note bold")]
        remark = [*total, (", whose mean is all that UCB1's bound gains.", "muted")]
        late = Exhibit("lateness", "The price of lateness", ArmTable(columns, gaps * most), below=[remark])
        return [late, *super().exhibits(hides_next)]
