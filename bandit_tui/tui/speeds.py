"""How fast a run plays, in rounds a second."""

from collections.abc import Sequence
from typing import TypeVar

from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_ROUNDS
from bandit_tui.support.numbers import whole_number

Rung = TypeVar("Rung", int, float)

TOP_SPEED = MAX_ROUNDS * 1000
SPEEDS = (1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 100_000, 10**6, TOP_SPEED)
DEFAULT_SPEED = 20


def neighbour(ladder: Sequence[Rung], value: Rung, *, up: bool) -> Rung:
    """The next rung above or below, if there is one."""
    if up:
        return next((rung for rung in ladder if rung > value), value)
    return next((rung for rung in reversed(ladder) if rung < value), value)


def speed_word(speed: int) -> str:
    return "max" if speed == TOP_SPEED else str(speed)


def speed_from(word: str | None) -> int:
    """That of --speed."""
    if word is None:
        return DEFAULT_SPEED
    with located("--speed"):
        if (speed := TOP_SPEED if word == "max" else whole_number(word)) < 1:
            raise InputError("give at least 1 round a second, or max.")
    return min(speed, TOP_SPEED)
