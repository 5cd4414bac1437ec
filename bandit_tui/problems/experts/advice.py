"""The experts of a scenario file, and what each advises in a round."""

from collections.abc import Callable, Sequence
from typing import Annotated

import numpy as np
from msgspec import Meta

from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.problems.k_armed.schema import KArmedFile
from bandit_tui.problems.names import arm_named
from bandit_tui.scenario.fields import Block, Chance
from bandit_tui.support.arrays import Floats, Ints, constant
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


def _changes(cycles: Sequence[Floats], period: int) -> list[Floats]:
    """For each round of that period, an (expert, arm, chance) for whatever is not as in the round before."""
    experts = np.flatnonzero([len(cycle) == period for cycle in cycles])
    rounds = np.stack([cycles[expert] for expert in experts.tolist()], axis=1)
    turns, places, arms = changed = np.nonzero(rounds != np.roll(rounds, 1, axis=0))
    changes = np.column_stack([experts[places], arms, rounds[changed]])
    return np.split(changes, np.searchsorted(turns, range(1, period)))


class Advised(Environment):
    """Another environment's arms, with advice about them. A round rewrites only the chances that change."""

    def __init__(self, plain: Environment, setting: Setting, cycles: Sequence[Floats]) -> None:
        super().__init__(setting, plain.means)
        self.plain, self.means, self.context = plain, plain.means, plain.context
        self.rows: Floats = constant(np.concatenate(cycles))
        self.first_rows: Ints = constant(np.cumsum([0, *map(len, cycles)]), np.int64)
        self.columns = np.arange(setting.arms, dtype=np.uint32)
        """Each arm's in `advice`."""
        self.periods: Ints = constant(sorted({*map(len, cycles)} - {1}), np.int64)
        turns = [turn for period in self.periods for turn in _changes(cycles, period)]
        changes = np.concatenate([np.zeros((0, 3)), *turns])
        self.changed_cells = constant(changes[:, :2], np.uint32)
        self.new_chances: Floats = constant(changes[:, 2])
        self.first_changes = constant(np.cumsum([0, *map(len, turns)]), np.uint32)
        """Where those of each turn begin, for one period after another."""

    def begin(self, key: int) -> None:
        self.plain.begin(key)
        self.key, self.average, self.best = key, self.plain.average, self.plain.best
        self.seat(self.places)

    def seat(self, places: Ints) -> None:
        for arm in range(len(places)):
            self.columns[arm] = places[arm]
            for expert in range(len(self.advice)):
                self.advice[expert, places[arm]] = self.rows[self.first_rows[expert], arm]

    def open_round(self, t: int) -> None:
        self.plain.open_round(t)
        self.best, first_turn = self.plain.best, 0
        for period in self.periods:
            turn = first_turn + (t - 1) % period
            for change in range(self.first_changes[turn], self.first_changes[turn + 1]):
                expert, arm = self.changed_cells[change, 0], self.changed_cells[change, 1]
                self.advice[expert, self.columns[arm]] = self.new_chances[change]
            first_turn += period

    def supervise(self, play: Callable[[int], None], t: int, until: int, is_compiled: bool) -> None:
        self.plain.supervise(play, t, until, is_compiled)

    def reward(self, arm: int, m: int, t: int) -> float:
        return self.plain.reward(arm, m, t)

    def pay(self, arm: int, m: int, t: int) -> float:
        return self.plain.pay(arm, m, t)
