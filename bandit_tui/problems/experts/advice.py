"""The experts of a scenario file, and what each advises in a round."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from bandit_tui.core.arrays import Floats, Ints, constant
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.schema import KArmedFile
from bandit_tui.problems.names import arm_named
from bandit_tui.scenario.fields import Block, Chance
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_ADVICE, MAX_EXPERTS, require_at_most

_ROUNDING = 0.002
"""Three times 0.333 will do."""

Piece = str | int | float | tuple[Chance, ...]


class Expert(Block, frozen=True):
    advice: str | int | Annotated[tuple[Piece, ...], Meta(min_length=1)]
    name: str | int | None = None


class ExpertsFile(KArmedFile, frozen=True):
    experts: Annotated[tuple[Expert, ...], Meta(max_length=MAX_EXPERTS)] = ()


def cycles_of(experts: Sequence[Expert], arms: Sequence[str]) -> list[Floats]:
    """For each expert, a row of chances for each round until its advice repeats."""
    listed = [_pieces(expert.advice) for expert in experts]
    require_at_most(sum(map(len, listed)) * len(arms), MAX_ADVICE, "chances in the experts' advice")
    cycles = []
    for number, pieces in enumerate(listed, 1):
        with located(f"experts #{number}, advice"):
            cycles.append(np.array([_chances(piece, arms) for piece in pieces]))
    return cycles


def _pieces(advice: str | int | tuple[Piece, ...]) -> Sequence[Piece]:
    """Arms are numbered from 1, so numbers with a point or a 0 among them are chances."""
    if not isinstance(advice, tuple):
        return [advice]
    numbers = tuple(one for one in advice if isinstance(one, int | float))
    are_chances = len(numbers) == len(advice) and any(isinstance(one, float) or one == 0 for one in numbers)
    return [numbers] if are_chances else advice


def _chances(piece: Piece, arms: Sequence[str]) -> Floats:
    if not isinstance(piece, tuple):
        return np.eye(1, len(arms), arm_named(str(piece), arms)).ravel()
    chances = np.array(piece, np.float64)
    if len(chances) != len(arms):
        raise InputError(
            f"it has {len(chances):,} chances for {len(arms):,} arms. Give one for each, or give "
            "arms by their names or their numbers from 1."
        )
    if not (chances.min() >= 0 and abs(chances.sum() - 1) <= _ROUNDING):
        raise InputError(
            f"its chances add up to {chances.sum():g}, but must each be from 0 to 1 and add up to 1. "
            "Arms are numbered from 1."
        )
    return chances / float(chances.sum())


class Advised(Environment):
    """Another environment's arms, with advice about them."""

    def __init__(self, plain: Environment, setting: Setting, cycles: Sequence[Floats]) -> None:
        super().__init__(setting, plain.means)
        self.plain, self.means, self.context = plain, plain.means, plain.context
        self.rows: Floats = constant(np.concatenate(cycles))
        self.first_rows: Ints = constant(np.cumsum([0, *map(len, cycles)]), np.int64)
        self.next_rows: Ints = self.first_rows[:-1].copy()
        self.means_move = not setting.fixed_means
        self.steady = not self.means_move and len(self.rows) == len(cycles)
        """Whether every round has the same advice, of the same worth."""
        self.row_gaps: Floats = np.zeros(len(self.rows))
        self.expert_gaps: Floats = np.zeros(len(cycles))
        """How far each expert's advice is from the best arm's mean in the open round."""

    def begin(self, key: int) -> None:
        self.plain.begin(key)
        self.key, self.average, self.best = key, self.plain.average, self.plain.best
        for row in range(len(self.rows)):
            self.row_gaps[row] = self.gap_of(row)

    def open_round(self, t: int) -> None:
        self.plain.open_round(t)
        self.best = self.plain.best
        if t == 1 or not self.steady:
            self.advise()

    def advise(self) -> None:
        advice, rows, first_rows = self.advice, self.rows, self.first_rows
        for expert in range(len(advice)):
            row = self.next_rows[expert]
            self.next_rows[expert] = row + 1 if row + 1 < first_rows[expert + 1] else first_rows[expert]
            self.expert_gaps[expert] = self.gap_of(row) if self.means_move else self.row_gaps[row]
            for arm in range(advice.shape[1]):
                advice[expert, arm] = rows[row, arm]

    def gap_of(self, row: int) -> float:
        gap = 0.0
        for arm in range(len(self.means)):
            gap += self.rows[row, arm] * (self.means[self.best] - self.means[arm])
        return gap

    def supervise(self, play: Callable[[int], None], t: int, until: int, is_compiled: bool) -> None:
        self.plain.supervise(play, t, until, is_compiled)

    def reward(self, arm: int, m: int, t: int) -> float:
        return self.plain.reward(arm, m, t)

    def pay(self, arm: int, m: int, t: int) -> float:
        return self.plain.pay(arm, m, t)
