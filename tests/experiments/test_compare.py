import numpy as np
import pytest
from scipy import stats

from bandit_tui import InputError, Run, compare, load_scenario, plot_of
from bandit_tui.experiments.compare import result as result_module
from bandit_tui.experiments.compare.comparison import plotted_rounds
from bandit_tui.experiments.compare.running_sums import RunningSums
from bandit_tui.experiments.plots.histogram import histogram_edges

SETTINGS = {
    "coins": "means = [0.7, 0.5, 0.4]",
    "forced": 'means = [0.7, 0.5]\nforced = ["3:2", "9:2"]',
    "sleeping": "means = [0.7, 0.5]\nawake = 0.6",
    "redrawn": 'distribution = "gaussian"\nrandom_means = { arms = 3, distribution = "gaussian" }',
    "drifting": "means = [0.7, 0.5]\nwalk = 0.05",
    "pricing": "prices = [0.25, 0.5, 0.75]",
    "adversary": 'adversary = "seesaw"',
    "full information": "means = [0.7, 0.5]\nfull_information = true",
}


@pytest.mark.parametrize("setting", SETTINGS)
def test_every_number_agrees_with_single_runs(setting, write):
    scenario = load_scenario(write(f"horizon = 30\nseed = 4\n{SETTINGS[setting]}"))
    result = compare(scenario, "ucb1:c=0.1", runs=9, realised=True)[0]
    runs = [Run(scenario, "ucb1:c=0.1", index) for index in range(9)]
    ends = [run.at(realised=True) for run in runs]
    assert result.final_headlines.tolist() == [end.regret for end in ends]
    for name in ("pseudo_regret", "realised_regret", "total_reward"):
        values = [getattr(end, name) for end in ends]
        if values[0] is None:
            assert getattr(result, name) is None
            continue
        quantiles = np.quantile(values, [0.05, 0.5, 0.95])
        expected = np.mean(values), stats.sem(values), *quantiles, np.std(values, ddof=1)
        summary = getattr(result, name)
        assert summary[:6] == pytest.approx(expected)
        assert summary.low <= summary.mean <= summary.high
    held = [end.good_event for end in ends]
    assert result.good_event_rate == (None if held[0] is None else sum(held) / 9)
    best_pulls = [
        end.game.best_pulls if end.game.has_means else end.bandit.pulls[end.game.hindsight.best_arm]
        for end in ends
    ]
    assert result.best_arm_share == pytest.approx(np.mean(best_pulls) / 30)

    traces = [next(run.trace()) for run in runs]
    regrets = np.array([trace.regrets for trace in traces])
    assert result.curves.mean == pytest.approx(regrets.mean(axis=0))
    assert result.curves.q95 == pytest.approx(np.quantile(regrets, 0.95, axis=0))
    assert result.curves.reward == pytest.approx(np.mean([trace.rewards for trace in traces], axis=0))
    assert np.all((result.curves.best_arm_share >= 0) & (result.curves.best_arm_share <= 1))


def test_compiled_runs_are_the_single_runs_and_differ_from_each_other():
    scenario = load_scenario([0.6, 0.5, 0.45], horizon=2000, seed=7)
    result = compare(scenario, "ucb1", runs=400)[0]
    assert len(set(result.final_headlines.round(6))) > 250
    ordered = np.sort(result.final_headlines)
    for example, place in ((result.best, 0), (result.median, 199), (result.worst, 399)):
        assert (
            Run(scenario, "ucb1", example.run).at(engine="interpreted").regret
            == example.headline
            == ordered[place]
        )


def test_curves_per_round_are_worked_out_by_hand():
    comparison = compare(load_scenario([0, 1], horizon=5000), "etc:m=10", runs=3)
    curves = comparison[0].curves
    assert curves.mean.tolist() == np.minimum(curves.rounds, 10).tolist()
    assert curves.reward.tolist() == curves.best_arm_share.tolist() == (curves.rounds > 10).tolist()
    [trace] = plot_of(comparison, "best-arm").traces
    assert (trace.xs[0], trace.ys[0], trace.xs[-1], trace.ys[-1]) == pytest.approx((20, 50, 5000, 100))


def test_differences_are_paired_and_ties_are_not_wins():
    comparison = compare(load_scenario([0.6, 0.5], horizon=300), ["etc:m=5", "etc:m=6", "etc:m=5"], runs=500)
    five, six, _ = (result.final_headlines for result in comparison.results)
    expected = np.mean(five - six), stats.sem(five - six), np.mean(five < six), np.mean(five > six)
    assert comparison.difference(0, 1)[2:6] == pytest.approx(expected)
    assert comparison.difference(1, 0)[2:6] == pytest.approx((-expected[0], expected[1], *expected[:1:-1]))
    assert comparison.difference(0, 2)[2:6] == (0, 0, 0, 0)


def test_only_the_first_runs_are_kept_but_means_and_extremes_cover_all(monkeypatch):
    scenario = load_scenario([0.6, 0.5], horizon=200)
    whole = compare(scenario, "ucb1", runs=3000)[0]
    monkeypatch.setattr(result_module, "KEPT_FINALS", 20)
    monkeypatch.setattr(result_module, "KEPT_CURVES", 10)
    capped = compare(scenario, "ucb1", runs=3000)[0]
    assert (len(capped.kept_finals), len(capped.kept_curves)) == (20, 10)
    assert (capped.regret[:2], capped.best, capped.worst) == (whole.regret[:2], whole.best, whole.worst)
    assert capped.curves.q50[-1] == pytest.approx(np.median(whole.final_headlines[:10]))


def test_redrawn_means_have_no_single_bound(write):
    comparison = compare(write("horizon = 20\nrandom_means = { arms = 3 }"), "ucb", runs=3)
    assert (comparison[0].bound, comparison.report()["lai_robbins"]) == (None, None)


def test_forcing_a_sleeping_arm_names_the_run(write):
    path = write('horizon = 20\nmeans = [0.5, 0.5]\nawake = 0.9\nforced = ["5:1"]')
    first = next(index for index in range(99) if not Run(path, "ucb1", index).at(4).arms[0].awake)
    with pytest.raises(InputError, match=f"run {first}: round 5 cannot be forced"):
        compare(path, "ucb1", runs=first + 3)


@pytest.mark.parametrize("horizon", [1, 2, 3, 250, 251, 1000, 12_345, 10**9])
def test_plotted_rounds_rise_to_the_horizon_and_stay_few(horizon):
    rounds = plotted_rounds(horizon)
    assert (rounds[0], rounds[-1]) == (1, horizon)
    assert np.all(np.diff(rounds) > 0)
    assert min(horizon, 125) <= len(rounds) < 600


@pytest.mark.parametrize("columns", [1, 2, 300])
def test_moments_do_not_depend_on_how_rows_arrive(columns):
    rows = 1e9 + np.random.default_rng(0).normal(size=(1000, columns))
    whole, pieced = RunningSums.empty(columns).with_rows(rows), RunningSums.empty(columns)
    for piece in np.split(rows, [1, 2, 19, 400]):
        pieced = pieced.with_rows(piece)
    assert (pieced.total.tolist(), pieced.sd.tolist()) == (whole.total.tolist(), whole.sd.tolist())
    assert whole.sd == pytest.approx(rows.std(axis=0, ddof=1), rel=1e-9)


def test_values_on_a_lattice_fill_their_bins_evenly():
    values = np.tile(np.cumsum(np.full(102, 0.1)), 20)
    assert set(np.histogram(values, histogram_edges(values))[0]) == {60}


def test_keywords_are_for_the_scenario_and_none_is_ignored():
    assert compare([0.2, 0.8], "uniform", runs=1, horizon=7).scenario.horizon == 7
    with pytest.raises(InputError, match="runz"):
        compare([0.2, 0.8], "uniform", runz=1)
    with pytest.raises(InputError, match="already open, so 'sd'"):
        compare(load_scenario([0.2, 0.8]), "uniform", sd=1)
