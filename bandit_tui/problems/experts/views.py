"""What the screen shows of the experts: their advice and weights, the mixture, and who has earned most."""

from collections.abc import Sequence
from functools import cached_property
from typing import cast

import numpy as np

from bandit_tui.algorithms.adversarial.exp4 import Exp4
from bandit_tui.problems.experts.game import ExpertGame
from bandit_tui.problems.k_armed.views import KArmedViews
from bandit_tui.problems.views import Cells, Exhibit, Phrase
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import amount
from bandit_tui.support.text import counted, fitted

_MOST_ARM_COLUMNS = 5
_MOST_IN_ORDER, _MOST_ROWS = 8, 12
_LONGEST_NAME, _LONGEST_HEADING = 14, 8

Row = list[Sequence[Phrase] | float]


def _number(value: float, ink: str | int = "text") -> list[Phrase]:
    return [(f"{value:.3f}" if value >= 5e-4 else "<.001", ink)] if value else [("·", "muted")]


def _leading(values: Floats) -> list[int]:
    """All the experts in the file's order or, of many, the highest first."""
    order = (
        range(len(values)) if len(values) <= _MOST_IN_ORDER else np.argsort(-values, kind="stable").tolist()
    )
    return [*order][:_MOST_ROWS]


class ExpertViews(KArmedViews):
    @property
    def game(self) -> ExpertGame:
        return cast(ExpertGame, self.snapshot.game)

    @cached_property
    def weights(self) -> Floats | None:
        """As shares of their sum. None for a rule that has none."""
        bandit, policy = self.snapshot.bandit, self.snapshot.simulation.policy
        if np.isnan(policy.shown_weight(bandit, 0)):
            return None
        weights = np.array([policy.shown_weight(bandit, expert) for expert in range(bandit.experts)])
        return weights / total if 0 < (total := float(weights.sum())) < np.inf else None

    def situation(self) -> Sequence[Phrase]:
        count = counted(self.snapshot.bandit.experts, "expert")
        return super().situation() or [("Regret is against the best of ", "muted"), (count, "text")]

    def cost_of(self, arm: int, shows_truth: bool) -> str:
        """Gaps to the best arm do not add up to this regret."""
        return ""

    def picture(self, shows_truth: bool, hides_next: bool) -> Exhibit:
        snapshot, weights, advice = self.snapshot, self.weights, self.snapshot.bandit.advice
        headings: list[Phrase] = [
            ("expert", "muted"),
            *[("weight", "muted"), ("", "muted")] * (weights is not None),
        ]
        if in_columns := len(snapshot.names) <= _MOST_ARM_COLUMNS:
            headings += [
                (self._arm_name(arm, _LONGEST_HEADING).rjust(5), arm) for arm in range(len(advice.T))
            ]
        else:
            headings.append(("advice", "muted"))
        shown = _leading(np.zeros(len(advice)) if weights is None else weights)
        rows: list[Row] = []
        for expert in shown:
            share: Row = [] if weights is None else [_number(weights[expert]), float(weights[expert])]
            rows.append([self._expert_name(expert), *share, *self._advice(advice[expert], in_columns)])
        if weights is not None:
            mixture = self._advice(weights @ advice, in_columns, " bold")
            # Where the last rows may be cut off, it goes first.
            rows.insert(
                len(rows) * (len(advice) <= _MOST_IN_ORDER), [[("mixture", "text bold")], [], [], *mixture]
            )
        alignment = ("<" if weights is None else "<><") + ">" * len(snapshot.names) * in_columns
        t = min(snapshot.round + (not snapshot.finished), self.setting.horizon)
        table = Cells(headings, rows, alignment, len(advice) - len(shown))
        return Exhibit("experts", "Experts", table, f"their advice for round {t:,}")

    def _advice(self, chances: Floats, in_columns: bool, emphasis: str = "") -> Row:
        if in_columns:
            return [
                _number(chance, f"text{emphasis}" if emphasis else arm) for arm, chance in enumerate(chances)
            ]
        arms = [arm for arm in np.argsort(-chances, kind="stable").tolist() if chances[arm]]
        words: list[Phrase] = []
        for arm in arms[:2]:
            words.append((self._arm_name(arm, _LONGEST_NAME), arm))
            words += [(f" {chances[arm]:.3f}  ", f"text{emphasis}")] * (len(arms) > 1)
        return [words + [(f"+{len(arms) - 2:,}", "muted")] * (len(arms) > 2)]

    def _arm_name(self, arm: int, width: int) -> str:
        return fitted(self.snapshot.names[arm], width).rstrip()

    def _expert_name(self, expert: int, ink: str = "text") -> list[Phrase]:
        return [(fitted(self.setting.experts[expert], _LONGEST_NAME).rstrip(), ink)]

    def exhibits(self, hides_next: bool) -> Sequence[Exhibit]:
        """EXP4's proof rests on each L being that expert's loss, on average."""
        earned, setting, policy = self.game.earnings(), self.setting, self.snapshot.simulation.policy
        columns = {"earned": earned, "behind": earned.max() - earned}
        if isinstance(policy, Exp4):
            losses = (self.snapshot.round * setting.high - earned) / (setting.high - setting.low)
            columns |= {"loss": losses, "estimate L": policy.losses}
        rows: list[Row] = []
        for expert in (shown := _leading(earned)):
            ink = "good" if earned[expert] == earned.max() and self.snapshot.round else "text"
            cells = ([(amount(round(column[expert], 9)).rjust(7), ink)] for column in columns.values())
            rows.append([self._expert_name(expert, ink), *cells])
        headings: list[Phrase] = [(heading, "muted") for heading in ("expert", *columns)]
        table = Cells(headings, rows, "<" + ">" * len(columns), len(earned) - len(shown))
        own = amount(earned.max() - self.snapshot.headline)
        below = [[("The algorithm has earned ", "muted"), (own, "note bold"), (".", "muted")]]
        subtitle = "so far" if self.game.in_hindsight else "so far, by the true means"
        return [Exhibit("experts", "The experts' accounts", table, subtitle, below=below)]

    def why_no_bound(self) -> str:
        return ""
