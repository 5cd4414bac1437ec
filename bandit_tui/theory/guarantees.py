"""The regret bounds that follow from the good event."""

import math
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from bandit_tui.support.arrays import Floats

DEFAULT_C = 8.0


@dataclass(frozen=True, eq=False)
class Guarantee:
    """A theorem's bound on regret at the horizon."""

    value: float
    formula: str
    sense: Literal["under the good event", "in expectation", "with high probability", "always"]
    terms: tuple[tuple[str, float], ...] = ()
    """Parts of the bound, or other forms of it, each with its label."""
    pull_limits: Floats | None = None
    """The most pulls each arm can get; infinite for the best arms."""

    def plus(self, label: str, cost: float) -> "Guarantee":
        terms = ("against the best arm", self.value), (label, cost)
        return replace(self, value=self.value + cost, formula=f"{self.formula} + {label}", terms=terms)


def expected_bound(value: float, formula: str, width: float) -> Guarantee:
    """A bound that was proved for rewards in [0, 1], for a range of this width."""
    return Guarantee(width * value, formula if width == 1 else f"{width:.4g}·({formula})", "in expectation")


def gaps_of(means: Floats) -> Floats:
    gaps: Floats = means.max() - means
    return gaps


def union_bound(arms: int, horizon: int, c: float) -> float | None:
    """The most chance that some interval ±s·√(c·ln T / n) ever misses; None if that says nothing.

    Each of the K·T intervals misses with chance at most 2/T^(c/2), which for c = 8 makes 2K/T³.
    """
    risk = 2 * arms * math.pow(horizon, 1 - c / 2)
    return max(risk, math.ulp(0.0)) if risk < 1 else None


def pull_limits(gaps: Floats, factor: float, horizon: int) -> Floats:
    """factor·ln T / Δ² + 1, and no limit where Δ is not positive."""
    with np.errstate(divide="ignore", invalid="ignore", over="ignore"):
        return np.where(gaps > 0, factor * math.log(horizon) / gaps**2 + 1, np.inf)


@np.errstate(over="ignore")
def gap_bound(means: Floats, factor: float, horizon: int) -> Guarantee:
    """The bound of an algorithm that pulls no worse arm more than factor·ln T / Δ² + 1 times."""
    gaps = gaps_of(means)
    worse, budget, arms = gaps[gaps > 0], factor * math.log(horizon), len(means)
    return Guarantee(
        float(np.sum(budget / worse + worse)),
        f"Σ({factor:g} ln T/Δ + Δ)",
        "under the good event",
        # Arms with Δ < ε cost at most εT and the rest K·budget/ε: take ε = 1/√T, then the best ε.
        terms=(
            ("for any gaps, O(K√T log T)", float((1 + arms * budget) * math.sqrt(horizon) + worse.sum())),
            ("sharper, O(√(KT ln T))", float(2 * math.sqrt(arms * budget * horizon) + worse.sum())),
        ),
        pull_limits=pull_limits(gaps, factor, horizon),
    )


def exploration_length(arms: int, horizon: int) -> int:
    """The least integer M with M³K² ≥ T²."""
    length = max(1, int((horizon / arms) ** (2 / 3)) - 1)
    while length**3 * arms**2 < horizon**2:
        length += 1
    return length


@np.errstate(over="ignore")
def neighbouring_gaps_lemma(means: Floats) -> tuple[float, float] | None:
    """Both sides of Σ Δ(i,i+1)/Δ(i,j)² ≤ 2·Σ 1/Δ(j−1,j), which needs distinct means."""
    falling = np.sort(means)[::-1]
    steps = -np.diff(falling)
    if np.any(steps == 0):
        return None
    above = (falling[:j] - falling[j] for j in range(1, len(means)))
    left = sum(float(np.sum(steps[: len(gaps)] / gaps / gaps)) for gaps in above)
    return left, float(2 * np.sum(1 / steps))
