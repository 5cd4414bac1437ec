"""An expectation's metric in each of its runs."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.batch import Ledger
from bandit_tui.core.game import FIRST_MISS, ROUNDS_PLAYED
from bandit_tui.core.metric import ARM_METRICS, ELIMINATED_AT
from bandit_tui.experiments.batch.schedule import play
from bandit_tui.experiments.checks.expectation import Expectation
from bandit_tui.support.arrays import Floats

_MOST_NUMBERS_KEPT = 1 << 20


class Measured(NamedTuple):
    values: Floats
    rival_values: Floats
    """The same as `values` if there is no rival."""
    first_misses: Floats
    """The round in which the good event broke, or 0."""


def measure(expectation: Expectation, runs: range, jobs: int | None) -> Measured:
    own = columns_for(expectation, expectation.algorithm, runs, jobs)
    other = columns_for(expectation, expectation.rival, runs, jobs) if expectation.rival else own
    return Measured(own[0], other[0], own[1])


def columns_for(expectation: Expectation, algorithm: Algorithm, runs: range, jobs: int | None) -> Floats:
    """Each run's value, and below it the run's first miss."""
    plan, kept = replace(expectation.plan, algorithms=(algorithm,), runs=runs), expectation.kept
    with closing(play([plan], jobs)) as blocks:
        ledgers: Iterable[Ledger] = (block.ledgers[0] for block in blocks)
        if kept is not None and len(runs) * plan.recording.numbers <= _MOST_NUMBERS_KEPT:
            key = algorithm.policy, algorithm.spec, runs, plan.recording
            ledgers = kept[key] = kept.get(key) or list(ledgers)
        return np.hstack(
            [np.array([_values(expectation, one), one.finals[:, FIRST_MISS]]) for one in ledgers]
        )


def _values(expectation: Expectation, ledger: Ledger) -> Floats:
    metric = expectation.metric
    if metric in ARM_METRICS:
        return _arm_values(expectation, ledger)
    values = ledger.finals[:, metric.slot if metric.running is None else metric.running]
    if expectation.since > 1:
        values = values - ledger.curves[:, 0, 0]
    rounds = np.maximum(1, ledger.finals[:, ROUNDS_PLAYED] - expectation.since + 1)
    if metric.slot == ROUNDS_PLAYED:  # A run that hit the cap never stopped.
        return np.where(metric.is_defined(ledger.finals), values, np.inf)
    return values / rounds if metric.per_round else values


def _arm_values(expectation: Expectation, ledger: Ledger) -> Floats:
    by_arm, arm = ledger.arms[:, expectation.metric.slot], expectation.arm
    facts = by_arm if arm is None else by_arm[:, arm : arm + 1]
    if expectation.metric == ELIMINATED_AT:
        values = np.where(facts > 0, facts, np.inf).min(axis=1)
    elif isinstance(expectation.block.equals, tuple):
        values = (facts == np.isin(np.arange(facts.shape[1]), expectation.wanted_arms())).all(axis=1)
    else:
        values = facts.sum(axis=1)
    return np.asarray(values, np.float64)
