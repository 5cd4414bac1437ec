"""Each comparison of an `[[expect]]` block, held against the runs played so far."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bandit_tui.experiments.checks.expectation import Expectation
from bandit_tui.experiments.checks.measuring import Measured
from bandit_tui.experiments.checks.sampling import AMPLE_RUNS, SampleMean, sd_of, shown
from bandit_tui.runs.run import Run
from bandit_tui.support.arrays import Floats
from bandit_tui.support.text import counted

# Three gaps of 0.1 must equal 0.3.
_ROUNDING = 1e-9
_QUANTILES = {"q05": 0.05, "median": 0.5, "q95": 0.95}
_ALLOWED_EXCEPTIONS = 0.05
# A mean that cannot be told from its bound passes only if its margin is within this share of the bound.
_PRECISE = 0.1


class Finding(NamedTuple):
    holds: bool
    expected: str
    actual: str
    offender: int
    """The row of the run that does most to fail it."""
    wants_more_runs: bool = False


def run_in(expectation: Expectation, row: int) -> Run:
    return Run(expectation.scenario, expectation.algorithm, expectation.runs.start + row)


def findings(expectation: Expectation, measured: Measured) -> Iterator[Finding]:
    # A threshold is about the block's own runs, however many its other claims need.
    values = measured.values[: len(expectation.runs)]
    for finding in _thresholds(expectation, values):
        is_part = len(values) < len(measured.values)
        yield finding._replace(actual=finding.actual + is_part * f" in {expectation.named_runs}")
    if expectation.block.within_bound:
        yield _within_bound(expectation, measured)
    if expectation.rival:
        yield _better(expectation, measured, expectation.rival.spec)


def _thresholds(expectation: Expectation, values: Floats) -> Iterator[Finding]:
    block = expectation.block
    if isinstance(block.equals, tuple):
        yield _active_set(expectation, values)
    elif block.equals is not None:
        target, slack = float(block.equals), block.tolerance or 0.0
        expected = shown(target) + (f" ± {shown(slack)}" if slack else "")
        yield _between(expectation, values, target - slack, target + slack, expected)
    if block.at_least is not None:
        yield _between(expectation, values, block.at_least, math.inf, f"at least {shown(block.at_least)}")
    if block.at_most is not None:
        yield _between(expectation, values, -math.inf, block.at_most, f"at most {shown(block.at_most)}")


def _statistic(name: str, values: Floats) -> tuple[float, str]:
    """Its value, and how to say it."""
    if len(values) == 1:
        return float(values[0]), shown(values[0])
    never = int(np.isinf(values).sum())
    if name in _QUANTILES:
        # Between a round and "never" there is nothing to interpolate.
        value = float(np.quantile(values, _QUANTILES[name], method="higher" if never else "linear"))
        return value, f"{name} {shown(value)}"
    if never:
        return math.inf, f"never, in {counted(never, 'run')}"
    if name == "sd":
        return sd_of(values), f"sd {shown(sd_of(values))}"
    mean = SampleMean.of(values)
    return mean.value, f"mean {mean}"


def _between(expectation: Expectation, values: Floats, low: float, high: float, expected: str) -> Finding:
    low, high = low - _ROUNDING * abs(low), high + _ROUNDING * abs(high)
    name = expectation.block.statistic
    if name == "every" and len(values) > 1:
        lowest, highest = int(values.argmin()), int(values.argmax())
        actual = f"from {shown(values[lowest])} to {shown(values[highest])}"
        too_low = values[lowest] < low
        holds = not too_low and values[highest] <= high
        return Finding(bool(holds), f"{expected} in every run", actual, lowest if too_low else highest)
    value, actual = _statistic(name, values)
    return Finding(
        low <= value <= high, expected, actual, int(values.argmin() if value < low else values.argmax())
    )


def _active_set(expectation: Expectation, matches: Floats) -> Finding:
    def listed(arms: list[int]) -> str:
        return "[" + ", ".join(expectation.scenario.names[arm] for arm in arms) + "]"

    expected, row = listed(expectation.wanted_arms()), int(matches.argmin())
    if matches[row]:
        return Finding(True, expected, expected, row)
    run = run_in(expectation, row)
    actual = listed(sorted(run.scenario.order[run.at(expectation.at).active].tolist()))
    if len(matches) > 1:
        actual += (
            f" in run {expectation.runs[row]}; it differs in {counted(int(np.sum(matches == 0)), 'run')}"
        )
    return Finding(False, expected, actual, row)


def _within_bound(expectation: Expectation, measured: Measured) -> Finding:
    """Each bound is tested in the sense that its theorem claims."""
    values, first, sense = measured.values, run_in(expectation, 0), expectation.sense
    redrawn = expectation.scenario.setting.random_means
    rows = range(len(values) if redrawn else 1)
    bounds = np.broadcast_to([expectation.bound_in(run_in(expectation, row)) for row in rows], values.shape)
    expected = "within each run's own bound" if redrawn else f"within the bound {bounds[0]:,.6g}"
    vacuous = first.bound_is_vacuous if expectation.arm is None else bounds[0] >= expectation.at
    expected += f" ({sense}{', and vacuous' if vacuous and not redrawn else ''})"
    excess = values - bounds * (1 + _ROUNDING)
    blank = Finding(False, expected, "", int(excess.argmax()))
    if sense == "with high probability":
        blank = blank._replace(expected=f"{expected} in all but {_ALLOWED_EXCEPTIONS:.0%} of runs")
        return _mean_within(blank, "exceeded in a share of", 1.0 * (excess > 0), _ALLOWED_EXCEPTIONS)
    if sense == "in expectation" and redrawn:
        # One draw of close means has a huge bound, which must not excuse the other runs.
        shares = np.divide(values, bounds, out=np.zeros(len(values)), where=bounds > 0)
        return _mean_within(blank, "mean share of the bound", shares, 1.0)
    if sense == "in expectation":
        return _mean_within(blank, "mean", values, float(bounds[0]))
    judged = np.flatnonzero((measured.first_misses == 0) | (sense == "always"))
    if not len(judged):
        actual = f"the good event held in no run of {len(values):,}, so the bound was never put to the test"
        return Finding(False, expected, actual, 0, len(values) < AMPLE_RUNS)
    row = int(judged[excess[judged].argmax()])
    among = f" in the worst of {counted(len(judged), 'run')}" if len(values) > 1 else ""
    return Finding(bool(excess[row] <= 0), expected, shown(values[row]) + among, row)


def _mean_within(blank: Finding, label: str, values: Floats, bound: float) -> Finding:
    """Neither luck nor noise decides: while the bound is within the margin, it asks for more runs."""
    mean = SampleMean.of(values)
    excess = mean.value - bound * (1 + _ROUNDING)
    actual = f"{label} {mean} over {len(values):,} runs"
    if abs(excess) >= mean.margin:
        side = "above" if excess > 0 else "below"
        actual += f", {abs(excess) / mean.stderr:,.1f} standard errors {side}" if mean.stderr else ""
        return blank._replace(holds=excess <= 0, actual=actual)
    if len(values) >= AMPLE_RUNS and mean.margin <= _PRECISE * bound:
        return blank._replace(holds=True, actual=f"{actual}, which is the bound to within sampling error")
    return blank._replace(actual=f"{actual}, which is too noisy to tell. Raise runs", wants_more_runs=True)


def _better(expectation: Expectation, measured: Measured, rival: str) -> Finding:
    name, is_sample = expectation.block.statistic, expectation.samples_rival
    both = measured.values, measured.rival_values
    own, other = (values[: None if is_sample else len(expectation.runs)] for values in both)
    sign = 1 if expectation.metric.better == "lower" or name == "sd" else -1
    worst = int((sign * (own - other)).argmax())
    where = " in this run alone" if len(own) == 1 else " in every run" if name == "every" else ""
    if name == "every":
        own, other = own[worst : worst + 1], other[worst : worst + 1]
    (value, actual), (to_beat, rival_actual) = _statistic(name, own), _statistic(name, other)
    ahead = sign * (to_beat - value) > _ROUNDING * abs(to_beat)
    finding = Finding(ahead, f"better than {rival}{where}", f"{actual} against {rival_actual}", worst)
    if len(own) == 1:
        return finding
    # Both meet the same luck in a run, so the error is that of the differences run by run.
    measure, differences = _paired_differences(name, own, other, (value + to_beat) / 2)
    lead = SampleMean.of(sign * differences)
    is_clear = abs(lead.value) >= lead.margin
    actual = f"{finding.actual} over {len(own):,} runs, a lead{measure} of {lead}"
    return finding._replace(
        holds=ahead and lead.value > lead.margin,
        actual=actual if is_clear else f"{actual}, which luck could explain",
        wants_more_runs=len(own) < AMPLE_RUNS and (not is_clear or (ahead and not lead.value)),
    )


def _paired_differences(name: str, own: Floats, other: Floats, midway: float) -> tuple[str, Floats]:
    """What they measure, and numbers whose mean is positive if the other's statistic is the higher."""
    if name == "sd":
        return " in variance", (other - other.mean()) ** 2 - (own - own.mean()) ** 2
    if name in _QUANTILES:
        return f" in the share of runs past {midway:,.6g}", 1.0 * (other > midway) - (own > midway)
    return "", other - own
