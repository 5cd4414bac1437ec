"""The pairwise view of regret with sleeping arms."""

import math
from typing import NamedTuple

import numpy as np

from bandit_tui.core.snapshot import Snapshot
from bandit_tui.problems.k_armed.game import MOST_PAIRED_ARMS
from bandit_tui.problems.views import Exhibit, PairTable, Phrase, Triangles
from bandit_tui.support.arrays import Bools, Floats, Ints
from bandit_tui.support.numbers import amount, brief
from bandit_tui.theory.guarantees import Guarantee, neighbouring_gaps_lemma, pull_limits

# More than any screen is wide enough for.
_MOST_RANKED = 80


class Pairs(NamedTuple):
    """Rows and columns are in the order of falling true mean."""

    arms: Ints
    means: Floats
    instead: Ints
    """N(i, j): rounds in which j was pulled while i was the best awake arm."""

    @property
    def instead_of_any(self) -> Ints:
        """M(i, j) = N(1, j) + … + N(i, j), for i < j."""
        return np.triu(np.cumsum(self.instead, axis=0), 1)

    @property
    def gaps(self) -> Floats:
        return self.means[:, None] - self.means[None, :]

    @property
    def regret_by_pairs(self) -> float:
        """Σ N(i, j)·Δ(i, j)."""
        return float(np.sum(self.instead * self.gaps))

    @property
    def regret_by_steps(self) -> float:
        """Σ M(i, j)·Δ(i, i + 1)."""
        return float(np.sum(self.instead_of_any[:-1].sum(axis=1) * -np.diff(self.means)))


def pairs_of(counts: Ints, means: Floats) -> Pairs:
    # An arm that never wakes in a table has no mean.
    arms = np.argsort(-means, kind="stable")[: np.count_nonzero(~np.isnan(means))]
    return Pairs(arms, means[arms], np.triu(counts[np.ix_(arms, arms)], 1))


def pairs_exhibit(snapshot: Snapshot, counts: Ints, guarantee: Guarantee | None, hides_next: bool) -> Exhibit:
    """The ranking, the gaps, the matrices N and M, and the sums that bound the regret."""
    above: list[list[Phrase]] = [] if hides_next else [_ranking(snapshot)]
    above.append([("Δ(i,j) = μ(i) − μ(j)   M(i,j) = N(1,j) + … + N(i,j)", "muted")])
    instead = f"Pairs are counted for 2 to {MOST_PAIRED_ARMS} arms."
    exhibit = Exhibit("pairs", "Pairs", instead, "N(i,j): pulls of j while i was the best arm awake", above)
    if not len(counts) or len((pairs := pairs_of(counts, snapshot.true_means)).arms) < 2:
        return exhibit
    bandit, cumulative = snapshot.bandit, pairs.instead_of_any
    c = getattr(snapshot.simulation.policy, "c", math.inf) if guarantee else math.inf
    over = cumulative > pull_limits(pairs.gaps, 4 * c * bandit.scale**2, max(2, bandit.horizon))
    tables = (
        _gaps(pairs.gaps),
        _counts("N", pairs.instead, np.zeros_like(over)),
        _counts("M", cumulative, over),
    )
    by_pairs, by_steps = pairs.regret_by_pairs, pairs.regret_by_steps
    identity = _sums("ΣN(i,j)·Δ(i,j)", by_pairs, " ΣM(i,j)·Δ(i,i+1)", by_steps, "both are the regret")
    lemma: list[Phrase] = [("The neighbouring-gaps lemma needs distinct means.", "muted")]
    if sides := neighbouring_gaps_lemma(pairs.means):
        lemma = _sums("ΣΔ(i,i+1)/Δ(i,j)²", sides[0], "≤  2·Σ1/Δ(j−1,j)", sides[1], "neighbouring gaps")
    return exhibit._replace(body=Triangles(pairs.arms, tables), below=(identity, lemma))


def _gaps(gaps: Floats) -> PairTable:
    return PairTable("Δ", 4, lambda i, j: (brief(gaps[i, j], 4), "muted"))


def _counts(name: str, counts: Ints, wrong: Bools) -> PairTable:
    def cell(i: int, j: int) -> tuple[str, str]:
        return (f"!{counts[i, j]:,}", "bad") if wrong[i, j] else (f"{counts[i, j]:,}", "text")

    return PairTable(name, len(f"{counts.max():,}") + bool(wrong.any()), cell)


def _sums(first: str, left: float, second: str, right: float, remark: str) -> list[Phrase]:
    words = f"{first} = ", amount(left), f"  {second} = ", amount(right), f"   {remark}"
    return [(text, "text" if place % 2 else "muted") for place, text in enumerate(words)]


def _ranking(snapshot: Snapshot) -> list[Phrase]:
    scores = snapshot.indices
    line: list[Phrase] = [("ranking π ", "muted")]
    for arm in np.lexsort((np.arange(len(scores)) != snapshot.choice, -scores))[:_MOST_RANKED].tolist():
        name, mark = snapshot.names[arm][:20], " (next)" * (arm == snapshot.choice)
        line.append(
            (f" {name}{mark} ", arm) if snapshot.bandit.awake[arm] else (f" ({name} asleep) ", "muted")
        )
    return line
