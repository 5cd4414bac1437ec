"""What a world states about its arms, and whether its numbers agree with that."""

import math
import operator
from collections.abc import Iterable, Mapping, Sequence
from numbers import Real
from typing import Any, NamedTuple, Self

import numpy as np

from bandit_tui.problems.names import distinct_names
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_ARMS, MAX_MAGNITUDE
from bandit_tui.support.text import printable
from bandit_tui.theory.divergence import bernoulli_kl

ATTRIBUTES = ("names", "range", "sd", "binary", "changes")
# By Chernoff's bound, true means fail one test in 10¹².
_PLAIN_SURPRISE = 29.0
_ROUNDING = 1e-9
_PLAIN = {bool, int, float}


class FalseClaim(InputError):
    """The guard adds whose it is, and the line."""


def _shown(value: object) -> str:
    return printable(f"{value.item() if isinstance(value, np.generic) else value!r:.40}")


def _are_numbers(values: Iterable[object]) -> bool:
    return all(issubclass(kind, Real | np.bool_) for kind in {*map(type, values)} - _PLAIN)


def numbers_in(given: Any, what: str, example: str) -> list[float]:
    values = given.values() if isinstance(given, Mapping) else given
    try:
        if _are_numbers(values):
            return [*map(float, values)]
    except (TypeError, OverflowError):
        pass
    raise FalseClaim(f"{what} is {_shown(given)}, but must be numbers such as {example}")


class RewardSums(NamedTuple):
    """Sums over some rewards of one arm."""

    rewards: float = 0
    stated: float = 0
    """Of the means that were stated for them."""
    surplus: float = 0
    """Of how far the rewards were above those."""
    squares: float = 0

    def plus(self, *sums: float) -> "RewardSums":
        return RewardSums(*map(operator.add, self, sums))


class Claims(NamedTuple):
    names: tuple[str, ...]
    low: float
    high: float
    sd: float
    """0 where the range is finite, and gives the scale."""
    binary: bool
    changes: int

    @classmethod
    def of(cls, means: Any, stated: Mapping[str, Any]) -> Self:
        """`stated` holds those of `ATTRIBUTES` that the world has."""
        arms = len(numbers_in(means, "means", "[0.9, 0.5]"))
        if not 1 <= arms <= MAX_ARMS:
            raise FalseClaim(f"means has {arms:,} entries, but there must be from 1 to {MAX_ARMS:,} arms")
        names = stated.get("names", list(means) if isinstance(means, Mapping) else [None] * arms)
        if not isinstance(names, list | tuple | np.ndarray) or len(names) != arms:
            raise FalseClaim(f"names is {_shown(names)}, but must list one for each of the {arms:,} means")
        if type(changes := stated.get("changes", 0)) is not int or changes < 0:
            raise FalseClaim(f"changes is {_shown(changes)}, but must say how often the means jump")
        low, high, sd = _range_and_sd(stated)
        return cls(distinct_names([*names]), low, high, sd, bool(stated.get("binary")), changes)

    def _first_outside(self, values: list[float]) -> int | None:
        """With no numpy, whose every call costs as much as a pull."""
        low, high = max(self.low, -MAX_MAGNITUDE), min(self.high, MAX_MAGNITUDE)
        for place, value in enumerate(values):
            if not low <= value <= high:
                return place
        return None

    def _outside(self, value: float) -> str:
        if not abs(value) <= MAX_MAGNITUDE:
            return f"{value:.10g}, which is no number within ±{MAX_MAGNITUDE:g}"
        return (
            f"{value:.10g}, outside its range, {self.low:g} to {self.high:g}. "
            "Set range = (low, high) or, for rewards with no bound, sd"
        )

    def means_in(self, given: Any) -> list[float]:
        means = numbers_in(given, "means", "[0.9, 0.5]")
        if len(means) != len(self.names):
            raise FalseClaim(f"means has {len(means):,} entries, and had {len(self.names):,}. Keep the arms")
        if (arm := self._first_outside(means)) is not None:
            raise FalseClaim(f"the mean of {self.names[arm]} is {self._outside(means[arm])}")
        return means

    def rewards_in(self, given: Sequence[Any]) -> list[float]:
        if not _are_numbers(given):
            wrong = next(one for one in given if not _are_numbers([one]))
            raise FalseClaim(f"reward() returned {_shown(wrong)}, but must return a number")
        rewards = numbers_in(given, "what reward() returned", "0.5")
        if (place := self._first_outside(rewards)) is not None:
            raise FalseClaim(f"reward() returned {self._outside(rewards[place])}")
        for reward in {*rewards} - {self.low, self.high} if self.binary else ():
            raise FalseClaim(f"reward() returned {reward:.10g}, but binary allows only its range's two ends")
        return rewards

    def require_agreement(self, audit: RewardSums) -> None:
        count = int(audit.rewards)
        mean, surplus = audit.stated / count, audit.surplus / count
        average, variance = mean + surplus, audit.squares / count - surplus**2
        if self.sd:
            surprise = surplus**2 / (2 * max(variance, self.sd**2))
        else:
            shares = ((one - self.low) / (self.high - self.low) for one in (average, mean))
            surprise = bernoulli_kl(*(min(max(share, _ROUNDING), 1 - _ROUNDING) for share in shares))
        if count * surprise > _PLAIN_SURPRISE:
            raise FalseClaim(
                f"{count:,} rewards average {average:.4g}, but their mean is stated as {mean:.4g}. "
                "Regret is counted by means, so make it what reward() pays on average"
            )


def _range_and_sd(stated: Mapping[str, Any]) -> tuple[float, float, float]:
    given = stated.get("range", (-math.inf, math.inf) if "sd" in stated else (0, 1))
    ends = numbers_in(given, "range", "(0, 10)")
    if len(ends) != 2 or not ends[0] < ends[1]:
        raise FalseClaim(f"range is {_shown(given)}, but must be the least and the greatest reward")
    if max(map(abs, ends)) <= MAX_MAGNITUDE:
        return ends[0], ends[1], 0.0
    sd: Any = stated.get("sd")
    if not (_are_numbers([sd]) and 0 < sd <= MAX_MAGNITUDE):
        raise FalseClaim(f"sd is {_shown(sd)}, but rewards with no bound need one number above 0 for a scale")
    return ends[0], ends[1], float(sd)
