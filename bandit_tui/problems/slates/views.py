"""What the screen says of a slate: what was on it, what was seen and what was not."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import cast

import numpy as np

from bandit_tui.algorithms.parts.slate_bound import gaps_to_slate
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.view import listed
from bandit_tui.problems.slates.game import SlateGame
from bandit_tui.problems.views import (
    ArmTable,
    Cells,
    Exhibit,
    Phrase,
    Views,
    bound_column,
    count_column,
    number_column,
)
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import amount, brief, decimal
from bandit_tui.support.text import counted, fitted, width_of

_LONGEST_NAME = 14


class SlateViews(Views):
    @property
    def game(self) -> SlateGame:
        return cast(SlateGame, self.snapshot.game)

    def name_of(self, arm: int) -> str:
        return self.snapshot.names[arm] + " (forced)" * bool(arm == self.game.forced_arm)

    def latest_round(self) -> str:
        snapshot, seen = self.snapshot, self.snapshot.seen
        if not self.setting.cascade:
            total = f"{listed(snapshot, snapshot.played)} paid {amount(sum(seen.values()))} in all."
            return total if len(seen) > 2 else super().latest_round()
        if not snapshot.reward:
            return f"No click: the user passed over {listed(snapshot, [*seen])}."
        *passed, clicked = seen
        text = f"passed over {listed(snapshot, passed)}, and " if passed else ""
        text = f"The user {text}clicked {self.name_of(clicked)}."
        unseen = snapshot.played[len(seen) :]
        return f"{text} Nothing is learnt of {listed(snapshot, unseen)}." if unseen else text

    def pseudocode(self) -> Sequence[str]:
        plural = (
            f"{'show' if self.setting.cascade else 'pull'} the {self.setting.plays} arms with the highest"
        )
        return [line.replace("pull the arm with the highest", plural) for line in super().pseudocode()]

    def why_not(self, arm: int) -> str:
        """It had only to beat the last of the slate."""
        snapshot, policy = self.snapshot, self.snapshot.simulation.policy
        if arm in snapshot.chosen:
            return f"It was last on the slate, and {snapshot.names[snapshot.next_arm]} is forced."
        return policy.explain_passed_over(replace(snapshot, choice=snapshot.chosen[-1]), arm)

    def situation(self) -> Sequence[Phrase]:
        bandit = self.snapshot.bandit
        line: list[Phrase] = [("Slates of ", "muted"), (f"{bandit.plays} from {bandit.arms:,}", "text")]
        if self.setting.cascade and (shown := bandit.pulls.sum()):
            line += [
                ("  seen ", "muted"),
                (f"{bandit.counts.sum():,} of {shown:,}", "text"),
                (" shown", "muted"),
            ]
        return line

    def cost_of(self, arm: int, shows_truth: bool) -> str:
        bandit, best = self.snapshot.bandit, self.game.best
        parts = [
            f"on {counted(int(bandit.pulls[arm]), 'slate')}",
            f"seen in {bandit.counts[arm]:,}" * self.setting.cascade,
        ]
        if shows_truth and bandit.awake[arm]:
            gap = best.cut - self.snapshot.true_means[arm]
            parts.append(f"{decimal(gap)} short of the best slate" if gap > 0 else "one of the best")
        return ", ".join(filter(None, parts))

    # The picture: the next slate, and beside it the latest ones.

    def picture(self, shows_truth: bool, hides_next: bool) -> Exhibit:
        snapshot, game, places = self.snapshot, self.game, self.setting.plays
        slates = [[] if hides_next else snapshot.upcoming]
        headings: list[Phrase] = [("next", "accent")]
        columns = [[self._prospect(arm) for arm in slates[0]]]
        for age in range(min(snapshot.round, len(game.slates))):
            slates.append([arm for arm in game.slates[game.row - age].tolist() if arm != NOBODY])
            headings.append((f"round {snapshot.round - age:,}", "muted" if age else "text bold"))
            columns.append([*map(self._outcome, slates[-1], game.rewards[game.row - age])])
        rows: list[list[Sequence[Phrase]]] = [
            [
                [(f"{place + 1}", "muted")],
                *(column[place] if place < len(column) else [] for column in columns),
            ]
            for place in range(places)
        ]
        if shows_truth and not game.best_changes:
            rows.append([[("regret", "muted")], *map(self._gap, slates)])
        # Headings as wide as any cell keep the columns still.
        width = min(_LONGEST_NAME, max(map(width_of, snapshot.names[:100] + snapshot.names[-100:]))) + 7
        headings = [("place", "muted"), *((text.ljust(width), ink) for text, ink in headings)]
        subtitle = (
            "read from the top, to the first click" if self.setting.cascade else "with what each arm paid"
        )
        return Exhibit("slates", "Slates", Cells(headings, rows, ">"), subtitle)

    def _prospect(self, arm: int) -> list[Phrase]:
        score = self.snapshot.scores[arm]
        shown = "" if math.isnan(score) else brief(score, 6)
        note = "forced" if arm == self.snapshot.simulation.forced else shown
        return [(f"{self._short_name(arm)} ", arm), (note, "accent")]

    def _outcome(self, arm: int, reward: float) -> list[Phrase]:
        name = self._short_name(arm)
        if not self.setting.cascade:
            return [
                (f"{name} ", arm),
                (brief(reward, 6).removesuffix(".000"), "text" if reward else "muted"),
            ]
        if math.isnan(reward):
            return [(f"{name} unseen", "muted")]
        return [(f"{name} ", arm), ("click", "good bold") if reward else ("passed", "text")]

    def _short_name(self, arm: int) -> str:
        return fitted(self.snapshot.names[arm], _LONGEST_NAME).rstrip()

    def _gap(self, slate: Sequence[int]) -> list[Phrase]:
        if not slate:
            return []
        gap = self.game.best.gap(np.array(slate), self.snapshot.true_means)
        return [(brief(gap, 6), "text") if gap else ("0", "muted")]

    # The proof.

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        snapshot, setting, bandit = self.snapshot, self.setting, self.snapshot.bandit
        columns = [count_column("pulls", bandit.pulls, setting.horizon)]
        columns += [count_column("seen", bandit.counts, setting.horizon)] * setting.cascade
        table, above = ArmTable(columns, bandit.counts.astype(float)), [self._best_slate()]
        if not self.game.best_changes:
            columns.insert(0, number_column("Δ", gaps_to_slate(snapshot.true_means, setting.plays)))
        if (limits := self.guarantee.pull_limits if self.guarantee else None) is not None:
            columns.append(bound_column(limits))
            table = table._replace(limits=limits, bar_heading="pulls / bound")
        subtitle = "" if self.game.best_changes else "Δ is the least that an arm loses by displacing one"
        return [Exhibit("arms", "Against the best slate", table, subtitle, above)]

    def _best_slate(self) -> list[Phrase]:
        best, means = self.game.best, self.snapshot.true_means
        if not (arms := best.arms[: best.size].tolist()):
            return [("Nobody is awake.", "muted")]
        formula, worth = _worth(means[arms], self.setting.cascade)
        names = listed(self.snapshot, arms)
        return [("Best ", "muted"), (names, "text"), (f", worth {formula} = ", "muted"), (worth, "note bold")]

    def why_no_bound(self) -> str:
        return "" if self.setting.independent else "the rewards need not be independent draws"


def _worth(means: Floats, cascade: bool) -> tuple[str, str]:
    return ("1 − Π(1 − μ)", amount(1 - np.prod(1 - means))) if cascade else ("Σμ", amount(means.sum()))
