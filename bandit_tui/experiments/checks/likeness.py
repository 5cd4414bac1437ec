"""A block with `same_as`: whether an algorithm could have made every pull of the one under test."""

from bandit_tui.algorithms.parts.index import IndexPolicy
from bandit_tui.core.job import Engine, guessed_seconds, worth_compiling
from bandit_tui.experiments.checks.expectation import Expectation
from bandit_tui.experiments.diff.audit import Audit
from bandit_tui.experiments.diff.pulls import PULLS_SO_FAR, Pulls
from bandit_tui.runs.run import Run


def _engine(expectation: Expectation) -> Engine:
    seconds = guessed_seconds(
        len(expectation.runs) * expectation.likely_rounds, expectation.scenario.setting.arms
    )
    return "compiled" if worth_compiling(seconds) else "auto"


def load_reference(expectation: Expectation) -> None:
    """Refuse one that cannot be tested, and have its machine code ready if it will be needed."""
    reference = expectation.algorithms[-1]
    pulls = Pulls.played(Run(expectation.scenario, reference), 1)
    pulls.require_testable(reference)
    pulls.followed(reference, engine=_engine(expectation))


def first_unlike(expectation: Expectation) -> Audit | None:
    """Of the first run that departs. All the runs together have the false alarms of one.

    In an index, t is the round being decided in some books, and the number of pulls so far in others.
    A policy may keep to either.
    """
    scenario, reference, runs = expectation.scenario, expectation.algorithms[-1], expectation.runs
    may_count_pulls = issubclass(reference.policy, IndexPolicy) and not reference.policy.draws_lots
    unlike = None
    for index in runs:
        run = Run(scenario, expectation.algorithm, index)
        pulls = Pulls.played(run, expectation.at, among=len(runs))
        if index == runs.start:
            pulls.require_testable(reference)
        if (audit := Audit.of(run, reference, pulls, _engine(expectation))).departures:
            unlike = audit
        if may_count_pulls and (t := pulls.tried(reference, PULLS_SO_FAR).first_departure):
            may_count_pulls, unlike = False, audit.excused_until(t) if audit.departures else unlike
        if unlike and not may_count_pulls:
            return unlike
    return None
