"""Luck must not fail a true claim, nor pass a false one."""

import math
from itertools import pairwise

import numpy as np
import pytest

from bandit_tui import check, expectations
from bandit_tui.experiments.checks import verdict as verdicts
from bandit_tui.experiments.checks.measuring import Measured
from bandit_tui.experiments.checks.sampling import SampleMean

SEESAW = 'adversary = "seesaw"\nfull_information = true\nhorizon = 100\nalgorithms = ["hedge"]\n'
COINS = 'means = [0.7, 0.3]\nhorizon = 30\nalgorithms = ["ucb1"]\n'
HEDGE_BOUND = math.sqrt(100 * math.log(2) / 2)


def scenario(top, keys):
    return f'{top}[[expect]]\nmetric = "regret"\n' + keys.replace("; ", "\n") + "\n"


@pytest.fixture
def judged(write, monkeypatch):
    """Judges a block many times on made-up regrets, whose law is known."""

    def judge(keys, own, rival=None, times=1, top=SEESAW):
        [expectation], random = expectations(write(scenario(top, keys))), np.random.default_rng(0)

        def measure(_, runs, jobs):
            values = own(random, len(runs))
            return Measured(values, rival(random, values) if rival else values, np.zeros(len(runs)))

        monkeypatch.setattr(verdicts, "measure", measure)
        return [verdicts.judge(expectation) for _ in range(times)]

    return judge


def normal(mean, sd):
    return lambda random, runs: random.normal(mean, sd, runs)


def passes(found):
    return sum(verdict.passed for verdict in found)


@pytest.mark.parametrize("runs", ["", "runs = 1", "runs = 3", "run = 7"])
def test_hedge_keeps_its_bound_on_any_seed_however_few_runs_are_asked(write, runs):
    for seed in range(4):
        assert check(write(scenario(f"seed = {seed}\n{SEESAW}", f"within_bound = true; {runs}")))


def test_a_hedge_that_follows_the_leader_breaks_the_bound(write, swap_rule):
    # The seesaw's leader earns nothing after round 1, while the last arm earns 50.
    swap_rule("adversarial.hedge.Hedge", lambda self, bandit: bandit.means.argmax())
    path = write(scenario(SEESAW, "within_bound = true"))
    [verdict] = check(path).verdicts
    assert (verdict.passed, verdict.actual) == (False, "mean 49.5 over 100 runs")


def test_a_mean_exactly_at_its_bound_passes(judged):
    assert passes(judged("within_bound = true", normal(HEDGE_BOUND, HEDGE_BOUND), times=200)) >= 199


@pytest.mark.parametrize("runs", ["", "runs = 2"])
@pytest.mark.parametrize("sd", [0, 1, 10, 1000])
def test_no_noise_hides_a_mean_a_fifth_above_its_bound(judged, runs, sd):
    assert not passes(judged(f"within_bound = true; {runs}", normal(1.2 * HEDGE_BOUND, sd), times=50))


def test_a_verdict_gives_the_numbers_that_decided(judged):
    # Half of 100 runs at 7 and half at 9: the standard error is 1/√99, and 8 is 21.0 of them above 5.887.
    [verdict] = judged("within_bound = true", lambda _, runs: np.resize([7.0, 9.0], runs))
    assert verdict.actual == "mean 8 ± 0.1 over 100 runs, 21.0 standard errors above"


@pytest.mark.parametrize(("chance", "passed"), [(0.0, 30), (0.04, 30), (0.07, 0)])
def test_a_bound_with_high_probability_allows_one_run_in_twenty(judged, monkeypatch, chance, passed):
    monkeypatch.setattr(verdicts.Expectation, "sense", "with high probability")
    found = judged(
        "within_bound = true", lambda random, runs: 99.0 * (random.random(runs) < chance), times=30
    )
    assert passes(found) == passed


@pytest.mark.parametrize("statistic", ["mean", "median", "q05", "q95", "sd", "every"])
def test_better_than_tells_a_real_lead_from_luck(judged, statistic):
    keys = f'better_than = "exp3"; statistic = "{statistic}"'
    top = COINS
    equal = judged(keys, normal(10, 1), lambda random, own: random.normal(10, 1, len(own)), 100, top)
    assert passes(equal) <= 1
    assert passes(judged(keys, normal(10, 1), lambda _, own: 1.5 * own, 20, top)) == 20
    assert passes(judged(keys, normal(10, 1), lambda _, own: own / 1.5, 20, top)) == 0


def test_better_than_sees_a_small_lead_through_shared_luck(judged):
    def rival(random, own):
        return own + random.normal(1, 1, len(own))

    assert passes(judged('better_than = "exp3"', normal(0, 1000), rival, 20, COINS)) == 20


@pytest.mark.parametrize("runs", ["runs = 1", "run = 4"])
def test_a_block_that_names_one_run_is_about_that_run(judged, runs):
    [verdict] = judged(f'better_than = "exp3"; {runs}', normal(3, 0), lambda _, own: own + 1, top=COINS)
    assert (verdict.passed, verdict.actual) == (True, "3 against 4")
    assert verdict.expected == "better than exp3 in this run alone"


def test_a_threshold_keeps_to_its_own_run_beside_a_statistical_claim(judged):
    [verdict] = judged("equals = 0; within_bound = true", lambda _, runs: np.arange(runs) % 2.0)
    assert verdict.passed
    assert verdict.actual.startswith("0 in run 0; mean 0.5 ±")


def test_a_broken_good_event_in_the_one_run_does_not_fail_the_theorem(write):
    top = 'means = [0.9, 0.1]\nhorizon = 10\nalgorithms = ["ucb:c=0.2"]\n'
    runs = [f"run = {run}" for run in range(12)]
    assert not check(
        write(
            top + "".join(scenario("", f"{one}; equals = 1") for one in runs).replace("regret", "good_event")
        )
    )
    assert check(write(top + "".join(scenario("", f"{one}; within_bound = true") for one in runs)))


def test_further_runs_are_new_ones(write, monkeypatch):
    asked = []

    def measure(_, runs, jobs):
        asked.append(runs)
        return Measured(np.resize([0.0, 2.0], len(runs)), np.ones(len(runs)), np.zeros(len(runs)))

    monkeypatch.setattr(verdicts, "measure", measure)
    [verdict] = check(write(scenario(COINS, 'better_than = "exp3"; run = 5; runs = 150'))).verdicts
    assert asked == [range(*ends) for ends in pairwise([5, 155, 405, 1605])]
    assert (verdict.passed, verdict.actual.endswith("which luck could explain")) == (False, True)


@pytest.mark.parametrize("unit", [1e-300, 1.0, 1e200])
def test_the_standard_error_holds_at_any_scale(unit):
    assert SampleMean.of(unit * np.array([1.0, 3.0])).stderr / unit == pytest.approx(1)
