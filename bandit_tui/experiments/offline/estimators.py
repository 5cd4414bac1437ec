"""Each arm's rate, and a learner's reward per round in four ways, all with their intervals."""

import math
from typing import NamedTuple

import numpy as np

from bandit_tui.experiments.offline.replay import Replayed
from bandit_tui.problems.evidence import Evidence
from bandit_tui.support.arrays import Floats
from bandit_tui.theory.pooling import chances_of_best
from bandit_tui.theory.rates import effective_rows, mean_interval
from bandit_tui.theory.tails import Z_95


class ArmRate(NamedTuple):
    name: str
    rows: int
    mean: float
    low: float
    high: float
    chance_best: float | None
    """None where the arms cannot be compared."""

    def as_cost(self) -> "ArmRate":
        return ArmRate(self.name, self.rows, *_as_cost(self.mean, self.low, self.high), self.chance_best)


class Estimate(NamedTuple):
    value: float
    low: float
    high: float


class OnTheLog(NamedTuple):
    """What one algorithm would have earned."""

    algorithm: str
    rounds: int
    """How many the log lets it play."""
    effective_rows: float
    estimates: dict[str, Estimate]
    """Under "replay", "ips", "snips" and "dr". Empty if it matched no row."""

    def as_cost(self) -> "OnTheLog":
        return self._replace(estimates={key: _as_cost(*one) for key, one in self.estimates.items()})


def _as_cost(reward: float, low: float, high: float) -> Estimate:
    return Estimate(0.0 - reward, 0.0 - high, 0.0 - low)


def arm_rates(names: tuple[str, ...], evidence: Evidence) -> tuple[ArmRate, ...]:
    chances = [None] * len(names)
    if not evidence.unfair:
        chances = chances_of_best(*evidence.record, evidence.populations).tolist()
    rows = map(round, evidence.rows.tolist())
    return tuple(map(ArmRate, names, rows, evidence.means.tolist(), *evidence.intervals.tolist(), chances))


def difference_of(first: ArmRate, second: ArmRate) -> Estimate:
    """The first's mean less the second's. Newcombe's interval joins the two arms' own."""
    gap = first.mean - second.mean
    below = math.hypot(first.mean - first.low, second.high - second.mean)
    above = math.hypot(first.high - first.mean, second.mean - second.low)
    return Estimate(gap, gap - below, gap + above)


def on_the_log(algorithm: str, replayed: Replayed, evidence: Evidence) -> OnTheLog:
    """A row's weight is the learner's chance of its arm, over the logged chance."""
    walk = replayed.walk
    rewards, weights, rounds = walk.rewards, walk.chances / walk.propensities, int(walk.taught.sum())

    def estimate(terms: Floats, shares: Floats, rows: float) -> Estimate:
        """Σ terms / Σ shares, which rests on so many rows."""
        value = terms.sum() / shares.sum()
        stderr = np.sqrt(np.sum((terms - value * shares) ** 2)) / shares.sum()
        return _with_interval(float(value), stderr, rows, replayed, evidence)

    rows, ones, estimates = effective_rows(weights), np.ones(len(rewards)), {}
    if rounds:
        estimates["replay"] = estimate(walk.taught * rewards, walk.taught, rounds)
    if rows:
        estimates["ips"] = estimate(weights * rewards, ones, rows)
        estimates["snips"] = estimate(weights * rewards, weights, rows)
        estimates["dr"] = estimate(
            walk.forecasts + weights * (rewards - evidence.means[walk.arms]), ones, rows
        )
    return OnTheLog(algorithm, rounds, rows, estimates)


def _with_interval(
    value: float, stderr: float, rows: float, replayed: Replayed, evidence: Evidence
) -> Estimate:
    """It covers what this replay's choices were worth, and what the learner's are on average.

    A standard error claims too much where large rewards are rare, so `mean_interval` is the least taken.
    """
    rate, reruns = np.clip(evidence.scaled(np.array(value)), 0, 1), replayed.reruns
    effect = float(evidence.design_effects.max())
    rows, stderr = rows / effect, stderr * math.sqrt(effect)
    tosses = np.array(rows / evidence.dispersion)
    exact = np.abs(mean_interval(rate, np.array(rows), tosses, evidence.reach) - rate)
    noise = np.maximum(evidence.width * exact, Z_95 * stderr)
    below, above = np.hypot(noise, Z_95 * reruns.std(ddof=1) / np.sqrt(len(reruns))).tolist()
    luck = float(replayed.walk.forecasts.mean() - reruns.mean())
    least, most = min(value, evidence.low), max(value, evidence.low + evidence.width)
    return Estimate(value, max(least, value - below - max(0, luck)), min(most, value + above - min(0, luck)))
