"""How long a test must run. Only the even split on listed coins is compiled."""

import json
import threading

import numpy as np
import pytest
from scipy import stats
from scipy.optimize import minimize_scalar
from scipy.special import entr, rel_entr

from bandit_tui import InputError, Run, evaluate, how_long, load_scenario
from bandit_tui.core import draws
from bandit_tui.experiments.planning.duration import estimating
from bandit_tui.experiments.planning.needs import quantile_of
from bandit_tui.experiments.planning.question import as_question
from bandit_tui.theory.separation import fixed_threshold, separation


@pytest.fixture
def interpreted(monkeypatch):
    monkeypatch.setattr("bandit_tui.core.job.worth_compiling", lambda seconds: False)


def counts(*wins, trials):
    return {"ad": [*"ABC"[: len(wins)]], "clicks": list(wins), "views": [trials] * len(wins)}


def briefly(source, **keys):
    return how_long(source, "uniform", **{"runs": 1, "horizon": 10} | keys)


def played_out(source, spec, horizon, **keys):
    question = as_question(load_scenario(source, **keys), None, 0.0, horizon)
    simulation = Run(question, spec).simulation()
    simulation.advance(horizon)
    return simulation


def test_an_even_split_stops_when_an_independent_simulation_does():
    """It looks after every 100 visitors to each arm, and has Z as a difference of entropies."""
    each = np.arange(100, 100_001, 100)
    rates = (
        np.random.default_rng(0).binomial(100, [0.04, 0.05], (1500, len(each), 2)).cumsum(1) / each[:, None]
    )
    a, b, pooled = (entr(p) + entr(1 - p) for p in (rates[..., 0], rates[..., 1], rates.mean(-1)))
    passed = each * (2 * pooled - a - b) > np.log(2 * 2 * each / 0.05)
    median, q95 = np.quantile(2 * each[passed.argmax(1)], [0.5, 0.95])
    [even] = how_long([0.04, 0.05], "uniform").results
    assert (even.median.value, even.q95.value) == pytest.approx((median, q95), rel=0.06)
    assert even.wrong <= 0.05 * 2000 and even.unfinished == 0


def test_capped_runs_count_as_longer_and_name_no_arm():
    duration = how_long([0.04, 0.05], "uniform", horizon=60_000, runs=400)
    [even] = duration.results
    # The median is the uncapped one. Dropping the quarter that is capped would lower it.
    assert 41_000 < even.median.value < 50_000 and 60 < even.unfinished < 140
    assert even.q95 == (None, 60_000, None) and "needs more than 60,000" in duration.verdict
    [lost] = how_long([0.5, 0.501], "uniform", horizon=1000, runs=400).results
    assert lost.unfinished > 390 and lost.wrong < 10 and lost.median.value is None


def test_a_rule_that_errs_too_often_is_not_praised_for_its_speed():
    verdict = how_long([0.5, 0.55], "uniform:threshold=fixed", runs=400).verdict
    assert "more than you allow" in verdict and "fewer" not in verdict


def test_a_quantile_claims_only_what_its_runs_show():
    # The usual tables: of 100 values, the 40th and the 61st hold the median. 0.95⁷² is the first under 2.5%.
    assert quantile_of(np.arange(1.0, 101), 0.5, 1000) == (50, 40, 61)
    assert quantile_of(np.arange(1.0, 72), 0.95, 1000).value is None
    assert quantile_of(np.arange(1.0, 73), 0.95, 1000).high == 72
    assert quantile_of(np.array([7.0]), 0.5, 1000) == (None, None, None)
    assert quantile_of(np.full(100, 1299.0), 0.99, 2000).roughly == "more than 1,200"


@pytest.mark.parametrize(
    ("tosses", "chance"), [(5, 0.3), (40, 0.5), (10**4, 0.004), (10**7, 0.97), (900, 1e-3)]
)
def test_a_block_of_coins_is_binomial(tosses, chance):
    heads = [draws.binomial(draws.word(1, i), tosses, chance) for i in range(2000)]
    law, points = stats.binom(tosses, chance), np.unique(heads)
    # The Dvoretzky–Kiefer–Wolfowitz bound at 0.1%.
    assert np.abs(stats.ecdf(heads).cdf.evaluate(points) - law.cdf(points)).max() < 0.044
    assert (draws.binomial(1, tosses, 0.0), draws.binomial(1, tosses, 1.0)) == (0, tosses)


def test_a_block_of_other_rewards_has_their_mean_and_variance():
    game, totals = played_out([3.0, 3.0], "uniform", 1, distribution="gaussian", sd=2).game, []
    for _ in range(400):
        totals.append(game.total_of(0, 10_000))
        game.bandit.counts[0] += 10_000
    assert stats.kstest(totals, stats.norm(30_000, 200).cdf).pvalue > 0.01


def test_blocks_end_at_the_cap_and_a_posterior_sees_them_all():
    simulation = played_out([0.3, 0.3], "top-two", 10**6)
    bandit = simulation.bandit
    assert bandit.counts.sum() == 10**6 and simulation.t < 2000
    assert simulation.policy.beliefs.wins.tolist() == bandit.sums.tolist()
    assert bandit.means == pytest.approx(0.3, abs=0.003)
    assert played_out([0.3, 0.3], "se", 500).t == 500


def test_among_many_arms_blocks_are_large_only_while_a_stop_is_far_off():
    # At 2% it would take 1,000 single pulls, and 20/0.02·ln(100) = 4,600 blocks.
    assert played_out([0.3] * 20, "top-two", 10**5).t < 1000
    stopped = played_out([0.9] + [0.1] * 19, "top-two", 10**5)
    assert stopped.done and stopped.game.growth() == 0.02


@pytest.mark.parametrize(
    "case", [(50, 0.3, 70, 0.32, 0.1), (1e6, 0.004, 10, 0.0, 2e-4), (2, 1.0, 150, 1.0, 2.7e-5)]
)
def test_the_evidence_with_an_epsilon_is_the_least_likelihood_ratio(case):
    n, mean, other_n, other, epsilon = case

    def ratio(x):
        kl = (rel_entr(p, q) + rel_entr(1 - p, 1 - q) for p, q in ((mean, x), (other, x + epsilon)))
        return np.dot([n, other_n], [*kl])

    least = minimize_scalar(ratio, bounds=(0, 1 - epsilon), method="bounded", options={"xatol": 1e-13}).fun
    assert separation(*case, False) == pytest.approx(least, abs=1e-5)


@pytest.mark.usefixtures("interpreted")
class TestWithoutCompiling:
    def test_the_textbook_sizes(self):
        # The usual tables: 1,565 each for 50% against 55%, and 2(1.96 + 0.84)²/0.5² = 62.8 for half an sd.
        assert briefly([0.5, 0.55]).fixed_test[0.8] == 2 * 1565
        assert briefly([0, 1], distribution="gaussian", sd=2).fixed_test[0.8] == 2 * 63
        assert briefly([0.5, 0.5], epsilon=0).fixed_test == {}
        assert 2 * fixed_threshold(3, 0.05) == pytest.approx(stats.chi2.isf(0.025, 1))

    @pytest.mark.parametrize(
        ("source", "epsilon"),
        [
            ([0.04, 0.04, 0.05], 0),
            ([0.04, 0.04], 0.002),
            ([0.5, 0.5], 0.01),
            ([0.0, 0.0], 0.01),
            (counts(30, 50, trials=1000), 0.002),
        ],
    )
    def test_epsilon_is_set_only_where_arms_may_tie(self, source, epsilon):
        assert briefly(source).report()["epsilon"] == epsilon

    @pytest.mark.parametrize(
        ("data", "told", "words"),
        [
            # Z is χ²/2, which is 0.3, 2.9 and 58 here. The thresholds are 1.92, and ln(40t) = 13 to 16.
            (counts(40, 47, trials=1000), (False, False, False), "The data cannot tell yet"),
            (counts(200, 250, trials=5000), (False, False, True), "If the test's size was fixed"),
            (counts(4000, 5000, trials=10**5), (True, True, True), "B is the best. You can stop"),
            (counts(40_000, 40_001, trials=10**6), (True, False, False), "B is within 0.2 percentage points"),
            (counts(0, 2, trials=2), (False, False, False), "The data cannot tell yet"),
        ],
    )
    def test_whether_the_data_can_tell(self, data, told, words):
        duration = briefly(data)
        assert duration.data == (2 * data["views"][0], "B", *told) and words in duration.verdict

    def test_the_data_s_uncertainty_widens_the_answer(self):
        data = counts(4, 14, trials=20)
        drawn, logged = (briefly(data, runs=72, horizon=3000, plausible=one) for one in (True, False))
        assert drawn.results[0].q95.low > logged.results[0].q95.high
        assert f"40 visitors, {40 / drawn.results[0].median.value:.0%} of what" in drawn.verdict

    def test_graded_rewards_are_tested_by_their_variance_and_not_their_range(self):
        noise = np.tile([-1.0, -1, 1, 1], 2000)
        log = {"arm": [*"AB"] * 4000, "reward": 5 + noise + np.tile([0, 0.5], 4000)}
        keys = {"arm_column": "arm", "reward_column": "reward", "range": (0, 1000), "epsilon": 0}
        duration = briefly(log, **keys, plausible=False, runs=30, horizon=10**4)
        # Half an sd apart, Z is about t/32, which passes (17/16)·ln(160t) at t = 375.
        assert duration.results[0].median.low < 375 < duration.results[0].median.high < 600
        assert duration.fixed_test[0.8] == 2 * 63 and duration.data.is_best

    def test_stopping_keeps_the_finished_runs(self):
        cancel = threading.Event()
        for duration in estimating([0.1, 0.9], runs=10**5, jobs=1, cancel=cancel):  # noqa: B007
            cancel.set()
        assert duration.partial and 0 < duration.runs < 10**5

    def test_the_command_takes_percentages(self, cli):
        line = "how-long --means 0%,100% --delta 1% --runs 8 -a lucb"
        report = json.loads(cli(f"{line} --json").stdout)
        assert (report["delta"], [one["algorithm"] for one in report["results"]]) == (
            0.01,
            ["uniform", "lucb"],
        )
        # Z is at most t·ln 2, which first passes ln(200t) at t = 12.
        assert report["results"][0]["median"]["low"] >= 12
        assert cli(line).stdout.splitlines()[2] == report["verdict"]

    @pytest.mark.parametrize(
        ("source", "keys", "words"),
        [
            ([0.5], {}, "two or more arms"),
            ("sleeping", {}, "steady rates"),
            ([0.4, 0.5], {"delta": 5}, "delta is 5"),
            ([0.4, 0.5], {"runs": 10**6}, "from 1 to 100,000"),
        ],
    )
    def test_what_cannot_be_asked(self, source, keys, words):
        with pytest.raises(InputError, match=words):
            how_long(source, **keys)


def test_evaluate_points_here_until_the_data_can_tell():
    assert "use how-long" in evaluate(counts(40, 47, trials=1000))._repr_html_()
    assert "how-long" not in evaluate(counts(40, 147, trials=1000))._repr_html_()
