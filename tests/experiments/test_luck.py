"""Logs and counts: what is weighted, what is drawn, and what the verdict may claim."""

import json
import shlex

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import stats

from bandit_tui import InputError, Run, compare, evaluate, load_scenario, sweep
from bandit_tui.cli import main
from bandit_tui.datafiles.shapes import LogHistory, RewardLog
from bandit_tui.problems.evidence import Evidence
from bandit_tui.runs.previewing import Request
from bandit_tui.runs.saving import save_scenario
from bandit_tui.theory.pooling import chances_of_best, populations
from bandit_tui.theory.rates import chance_if_equal

LOG = {"arm_column": "arm", "reward_column": "reward"}


@pytest.fixture
def write(tmp_path):
    def write(**columns):
        rows = [",".join(map(str, row)) for row in (columns, *zip(*columns.values(), strict=True))]
        (path := tmp_path / "data.csv").write_text("\n".join(rows))
        return path

    return write


def drawn(means, rows, seed=0, chances=None):
    generator = np.random.default_rng(seed)
    arms = generator.choice(len(means), rows, p=chances)
    return {"arm": arms, "reward": (generator.random(rows) < np.array(means)[arms]).astype(int)}


def ramp_up():
    """B is two points better in both weeks, but gets most of its rows in the bad one."""
    cells = [(1, "A", 0.9, 900, 90), (1, "B", 0.1, 100, 12), (2, "A", 0.1, 100, 2), (2, "B", 0.9, 900, 36)]
    rows = [(week, arm, p, int(row < wins)) for week, arm, p, count, wins in cells for row in range(count)]
    np.random.default_rng(0).shuffle(order := np.arange(len(rows)))
    rows = sorted((rows[at] for at in order), key=lambda row: row[0])
    return dict(zip(("week", "arm", "propensity", "reward"), zip(*rows, strict=True), strict=True))


def rates(scenario):
    return dict(zip(scenario.names, Run(scenario).true_means.tolist(), strict=True))


@pytest.mark.parametrize("dropped", [(), ("propensity",), ("week",), ("propensity", "week")])
def test_a_ramp_up_is_weighted_with_or_without_propensities(write, dropped):
    scenario = load_scenario(write(**{k: v for k, v in ramp_up().items() if k not in dropped}), **LOG)
    assert rates(scenario) == pytest.approx({"A": 0.06, "B": 0.08}, abs=0.002)
    assert ("shares move" in scenario.report) == ("propensity" in dropped)


def test_a_log_sorted_by_arm_is_put_back_in_time(write):
    log = ramp_up()
    order = np.argsort(log["arm"], kind="stable")
    days = np.array(["31/01/2026", "07/02/2026"])[np.array(log["week"]) - 1]
    columns = {"date": days, "arm": log["arm"], "reward": log["reward"]}
    scenario = load_scenario(write(**{key: np.array(one)[order] for key, one in columns.items()}), **LOG)
    assert rates(scenario) == pytest.approx({"A": 0.06, "B": 0.08})


def test_weighted_rewards_have_the_weighted_mean(write):
    world = load_scenario(write(**ramp_up()), **LOG).environment()
    world.begin(1)
    assert np.mean([world.reward(0, m, 1) for m in range(20_000)]) == pytest.approx(
        Run(load_scenario(write(**ramp_up()), **LOG)).true_means[0], abs=0.006
    )


@pytest.mark.parametrize("key", ["arm", "reward"])
def test_sorting_a_log_without_times_changes_no_rate(write, key):
    log = drawn([0.1, 0.5], 1000)
    order = np.argsort(log[key], kind="stable")
    result = evaluate(write(arm=log["arm"][order], reward=log["reward"][order]), ["uniform"], **LOG)
    assert [arm.mean for arm in result.arms] == [log["reward"][log["arm"] == arm].mean() for arm in (0, 1)]
    assert result.arms_differ


def test_steady_shares_raise_no_alarm(write):
    for seed in range(10):
        log = drawn([0.1] * 4, 2000, seed, [0.7, 0.1, 0.1, 0.1])
        assert load_scenario(write(**log), **LOG).report.endswith("from 0 to 1.")


def test_arms_that_ran_one_after_another_have_no_winner(write):
    log = {"day": np.repeat([1, 2], 500), "arm": np.repeat(["old", "new"], 500)}
    path = write(**log, reward=np.repeat([0, 1, 0, 1], [450, 50, 300, 200]))
    result = evaluate(path, **LOG)
    assert (result.arms_differ, result.results, result.arms[0].chance_best) == (False, (), None)
    comparison = compare(load_scenario(path, **LOG, horizon=20), ["uniform"], runs=2)
    assert comparison.gains == []
    assert comparison.verdict.startswith("No verdict")


def test_a_probability_that_is_no_propensity_is_not_used(write):
    log = drawn([0.2, 0.4], 500)
    path = write(**log, probability=np.where(log["reward"], 0.05, 0.02))
    scenario = load_scenario(path, **LOG)
    assert rates(scenario)["0"] == log["reward"][log["arm"] == 0].mean()
    assert "It was not used" in scenario.report
    with pytest.raises(InputError, match="far more rows"):
        load_scenario(path, **LOG, propensity_column="probability")


def test_a_bad_propensity_names_its_line(write):
    with pytest.raises(InputError, match="line 3"):
        load_scenario(write(arm="abab", reward="0101", p=[0.5, 0, 0.5, 0.5]), **LOG, propensity_column="p")


def drawn_means(scenario, runs):
    return np.array([Run(scenario, "uniform", run).true_means for run in range(runs)])


def test_equal_arms_leave_little_to_gain_and_real_gaps_are_kept(write):
    equal = load_scenario(write(**drawn([0.05] * 20, 4000)), **LOG, plausible=True)
    worlds = drawn_means(equal, 100)
    assert np.median(worlds.max(axis=1) / worlds.mean(axis=1)) < 1.15
    assert equal.evidence.means.max() / equal.evidence.means.mean() > 1.4
    path = write(ad="abcde", clicks=[200, 200, 240, 280, 400], impressions=[4000] * 5)
    worlds = drawn_means(load_scenario(path, plausible=True), 100)
    assert worlds.mean(axis=0) == pytest.approx([0.05, 0.05, 0.06, 0.07, 0.1], abs=0.003)
    assert worlds[:, 4].std() == pytest.approx(np.sqrt(0.1 * 0.9 / 4000), rel=0.25)


def test_one_lucky_row_is_no_favourite():
    wins, losses = np.array([50.0, 100, 1]), np.array([950.0, 900, 0])
    chances = chances_of_best(wins, losses, populations(wins, losses))
    unpooled = 1 - 0.1**2  # Beta(2, 1) is above 0.1
    assert chances[2] < 0.8 < unpooled


def test_the_pooled_posterior_is_calibrated_under_its_prior():
    generator, ranks = np.random.default_rng(0), []
    for _ in range(60):
        precision = np.exp(generator.uniform(np.log(0.01), 0)) ** -2
        biases = generator.beta(precision / 0.9, precision / 0.1, 12)
        wins = generator.binomial(200, biases).astype(float)
        alphas, betas, chances = populations(wins, 200 - wins)
        ranks += [
            chances @ stats.beta.cdf(biases[arm], alphas + wins[arm], betas + 200 - wins[arm])
            for arm in range(12)
        ]
    assert np.mean(np.abs(np.array(ranks) - 0.5) < 0.45) == pytest.approx(0.9, abs=0.05)


def test_graded_rewards_take_the_drawn_mean(write):
    path = write(arm="ab" * 6, reward=[1, 5, 2, 4, 3, 3, 2, 5, 1, 2, 3, 4])
    world = load_scenario(path, **LOG, plausible=True).environment()
    world.begin(3)
    assert abs(world.means[0] - 2) > 0.1
    assert np.mean([world.reward(0, m, 1) for m in range(20_000)]) == pytest.approx(world.means[0], abs=0.03)


def test_the_printed_command_reopens_a_drawn_run_and_a_plain_run_keeps_the_rates(write):
    path = write(ad="ab", clicks=[5, 9], impressions=[20, 20])
    result = compare(load_scenario(path, horizon=60), ["greedy"], runs=5)[0]
    _, *words = shlex.split(result.run(result.worst.run).command())
    assert (
        json.loads(CliRunner().invoke(main, ["run", *words, "--json"]).stdout)["pseudo_regret"]
        == result.worst.headline
    )
    assert Run(path, index=result.worst.run).true_means.tolist() == [0.25, 0.45]
    heading = CliRunner().invoke(main, ["run", str(path), "--horizon", "9"]).stdout.splitlines()[3]
    assert heading.split()[:4] == ["arm", "trials", "logged", "rate"]


def test_a_gain_is_over_an_even_split_of_that_world(write):
    path = write(ad="ab", clicks=[10**8, 3 * 10**8], impressions=[10**9] * 2)
    [gain] = compare(
        load_scenario(path, horizon=10, forced=[f"{t}:b" for t in range(1, 11)]), ["uniform"], runs=9
    ).gains
    assert gain[1:] == pytest.approx((True, 0.5, 0.5, 0.5), abs=0.001)


def test_a_swept_mean_is_not_drawn_and_is_saved_with_the_drawn_ones(write, tmp_path):
    scenario = load_scenario(write(ad="ab", clicks=[5, 9], impressions=[20, 20]), horizon=20)
    result = sweep(scenario, "mean:a", [0.125], ["uniform"], runs=2).points[0][0]
    first, second = (result.run(index).true_means for index in (0, 1))
    assert first[0] == second[0] == 0.125
    assert first[1] != second[1]
    save_scenario(result.run(1), tmp_path / "saved.toml")
    assert Run(tmp_path / "saved.toml").true_means.tolist() == second.tolist()


def test_rare_clicks_open_with_algorithms_that_learn_them(write, tmp_path):
    assert load_scenario(write(ad="ab", clicks=[4, 8], impressions=[1000] * 2)).algorithms == (
        "thompson",
        "kl-ucb",
    )
    (stored := tmp_path / "stored.toml").write_text('rewards = "data.csv"')
    assert load_scenario(stored).algorithms[0] == "se"
    assert load_scenario(write(ad="ab", clicks=[1, 9], impressions=[10] * 2)).algorithms[0] == "se"


def test_counts_get_the_textbook_test_and_intervals(write):
    result = evaluate(write(ad="abc", clicks=[30, 45, 60], impressions=[1000] * 3))
    assert result.report()["p_value"] == pytest.approx(
        stats.chi2_contingency([[30, 45, 60], [970, 955, 940]]).pvalue
    )
    assert result.arms[0][3:5] == pytest.approx(tuple(stats.binomtest(30, 1000).proportion_ci()))
    assert sum(arm.chance_best for arm in result.arms) == pytest.approx(1)


def test_the_test_keeps_its_level_on_sparse_counts():
    generator, tosses = np.random.default_rng(0), np.array([1.0, 2, 5, 150, 150, 150])
    alarms = sum(
        chance_if_equal(generator.binomial(tosses.astype(int), 0.02) / tosses, tosses) <= 0.05
        for _ in range(200)
    )
    assert alarms <= stats.binom.isf(0.01, 200, 0.05)


def test_replay_by_hand(write):
    """Greedy tries a (1) and b (0), then matches a's last rows, 0 and 1. So w = 2 on four rows of six."""
    path = write(arm="aabbaa", reward=[1, 0, 0, 1, 0, 1], propensity=[0.5] * 6)
    [result] = evaluate(path, ["greedy"], **LOG).results
    values = {key: estimate.value for key, estimate in result.estimates.items()}
    assert (result.rounds, result.effective_rows) == (4, 4)
    assert values == pytest.approx({"replay": 0.5, "ips": 2 / 3, "snips": 0.5, "dr": 0.5})


def test_uniform_play_earns_the_logs_mean_and_turn_taking_fools_nobody(write):
    arms = np.arange(600) % 3
    log = {"arm": arms, "reward": (np.random.default_rng(0).random(600) < 0.5).astype(int)}
    uniform, in_turn = evaluate(write(**log), ["uniform", "etc:m=500"], **LOG).results
    assert uniform.effective_rows == pytest.approx(600)
    assert [uniform.estimates[key].value for key in ("ips", "snips")] == pytest.approx(
        [log["reward"].mean()] * 2
    )
    assert in_turn.estimates["ips"].value == pytest.approx(0.5, abs=0.15)


def test_a_thin_log_says_so_first(write):
    path = write(**drawn([0.004] * 30, 3000))
    printed = CliRunner().invoke(
        main, ["evaluate", str(path), "--arm-column=1", "--reward-column=2", "-a", "uniform"]
    )
    assert printed.stdout.splitlines()[2].startswith("The data is too thin")


def test_intervals_cover_at_their_stated_rate(write, monkeypatch):
    """Explore-then-commit's expected reward is known exactly, with its chance of committing wrongly."""
    monkeypatch.setattr("bandit_tui.core.job.worth_compiling", lambda seconds: True)
    means, chances, m, rounds, logs = [0.3, 0.5], np.array([0.75, 0.25]), 10, 250, 60
    worse, better = (stats.binom.pmf(np.arange(m + 1), m, mean) for mean in means)
    outcomes = np.outer(worse, better)
    wrong = np.tril(outcomes, -1).sum() + np.trace(outcomes) / 2
    truth = (2 * m * 0.4 + (rounds - 2 * m) * (0.5 - 0.2 * wrong)) / rounds
    covered, widths = [], []
    for seed in range(logs):
        log = drawn(means, 4 * rounds, seed, chances)
        result = evaluate(write(**log, propensity=chances[log["arm"]]), [f"etc:m={m}"], **LOG, seed=seed)
        estimates = result.results[0].estimates.values()
        covered.append(
            [one.low <= truth <= one.high for one in estimates]
            + [arm.low <= mean <= arm.high for arm, mean in zip(result.arms, means, strict=True)]
        )
        widths += [one.high - one.low for one in estimates]
    assert np.sum(covered, axis=0).min() >= stats.binom.ppf(0.01, logs, 0.95)
    assert np.median(widths) < 0.35


def daily(*days):
    """Each day is a dict from an arm to its clicks and impressions."""
    rows = [(f"2026-01-{at:02}", ad, *own) for at, day in enumerate(days, 1) for ad, own in day.items()]
    return dict(zip(("date", "ad", "clicks", "impressions"), zip(*rows, strict=True), strict=True))


def test_daily_counts_are_compared_day_by_day(write):
    """B is a fifth better on both days, but its sums are half of A's. An even split gives 6% and 7.2%."""
    days = {"A": (9000, 90_000), "B": (1200, 10_000)}, {"A": (200, 10_000), "B": (2160, 90_000)}
    result = evaluate(write(**daily(*days)))
    assert [arm.mean for arm in result.arms] == pytest.approx([0.06, 0.072], abs=1e-4)
    assert "B is very likely the best" in result.verdict
    failures = [{ad: (tried - won, tried) for ad, (won, tried) in day.items()} for day in days]
    assert rates(load_scenario(write(**daily(*failures)))) == pytest.approx({"A": 0.94, "B": 0.928}, abs=1e-4)


def test_daily_counts_with_steady_shares_are_their_sums(write):
    result = evaluate(write(**daily({"A": (30, 300), "B": (5, 100)}, {"A": (6, 600), "B": (4, 200)})))
    assert result.arms[0][2:5] == pytest.approx((0.04, *stats.binomtest(36, 900).proportion_ci()))


def test_daily_counts_of_arms_that_never_ran_together_have_no_winner(write):
    old, new = {"old": (100, 1000)}, {"new": (50, 1000)}
    assert "'new' was not on offer" in evaluate(write(**daily(old, old, new, new))).verdict
    assert "'new' was not on offer" in evaluate(write(**daily(old, new, old, new))).verdict
    # One that joins late is compared on the days that it ran.
    late = evaluate(write(**daily(old, old, {"old": (50, 1000)} | new)))
    assert late.verdict.startswith("The arms may all be equal")


def test_shares_that_swing_with_the_weekend_are_weighted(write):
    day, row = np.divmod(np.arange(21_000), 100)
    is_weekend, generator = day % 7 > 4, np.random.default_rng(0)
    arms = (generator.random(len(row)) < np.where(is_weekend, 0.8, 0.4)).astype(int)
    scenario = load_scenario(write(day=day, arm=arms, reward=is_weekend.astype(int)), **LOG)
    assert rates(scenario) == pytest.approx({"0": 2 / 7, "1": 2 / 7}, abs=0.005)


def test_a_starved_arm_is_compared_by_all_its_rows(write):
    """One of its three late rows is a click, which weighs as much as 1,000 early ones."""
    early = drawn([0.1, 0.3], 1000)
    arms = np.append(early["arm"], np.arange(3000) % 1000 > 0)
    rewards = np.append(early["reward"], np.arange(3000) % 30 < 9)
    chances = np.where(np.arange(4000) < 1000, 0.5, np.where(arms, 0.999, 0.001))
    result = evaluate(write(arm=arms, reward=rewards, propensity=chances), ["uniform"], **LOG)
    assert result.arms[0].high > 0.3
    assert "1 is very likely the best" in result.verdict


def test_weights_that_go_by_the_visitor_are_kept(write):
    generator = np.random.default_rng(0)
    is_buyer = generator.random(4000) < 0.5
    chance = np.where(is_buyer, 0.97, 0.03)
    arms = (generator.random(4000) < chance).astype(int)
    path = write(arm=arms, reward=is_buyer.astype(int), propensity=np.where(arms, chance, 1 - chance))
    assert not load_scenario(path, **LOG).evidence.arms_differ


def test_a_duration_and_a_score_change_no_rate(write):
    log = drawn([0.1, 0.3], 2000)
    seconds = np.random.default_rng(1).exponential(30, 2000) + 60 * log["reward"] + 20 * log["arm"]
    scenario = load_scenario(write(**log, time=seconds, probability=0.7 + 0.2 * log["reward"]), **LOG)
    assert list(rates(scenario).values()) == [log["reward"][log["arm"] == arm].mean() for arm in (0, 1)]
    assert scenario.evidence.arms_differ


def test_five_graded_rows_prove_nothing_and_one_row_names_no_best(write):
    assert not evaluate(write(arm="aabcc", reward=[1, 1, 1, 0, 0.2]), ["uniform"], **LOG).arms_differ
    path = write(ad="abc", clicks=[10, 50, 1], impressions=[100_000, 100_000, 1])
    assert evaluate(path).verdict.endswith("c is the likeliest to be best, but it has only 1 trial.")


def test_two_arms_are_not_said_to_differ_while_the_better_is_in_doubt(write):
    # χ² = 10,000 × 50² / (450 × 9,550) = 5.82.
    two = evaluate(write(ad="ab", clicks=[200, 250], impressions=[5000] * 2))
    assert two.verdict.startswith("b is probably the best (p = 0.016)")
    three = evaluate(write(ad="abc", clicks=[100, 250, 252], impressions=[5000] * 3))
    assert three.verdict.startswith("The arms are not all equal (p < 0.001). Which is best is open")


def test_costs_are_shown_as_costs(write):
    path = write(arm="abab", reward=[100, 300, 120, 340])
    printed = CliRunner().invoke(
        main, ["evaluate", str(path), "--arm-column=1", "--reward-column=2", "--minimise", "-a", "uniform"]
    )
    table = printed.stdout.partition("mean cost")[2].splitlines()
    assert [row.split()[:3] for row in table[1:3]] == [["a", "2", "110"], ["b", "2", "320"]]


def test_a_date_that_only_buyers_have_does_not_order_the_log(write):
    log = drawn([0.1, 0.3], 2000)
    scenario = load_scenario(write(**log, bought=np.where(log["reward"], "2026-01-05", "")), **LOG)
    assert list(rates(scenario).values()) == [log["reward"][log["arm"] == arm].mean() for arm in (0, 1)]


def test_unix_times_put_a_log_back_in_time(write):
    log = ramp_up()
    columns = {"created_at": 1_700_000_000 + np.arange(2000), "arm": log["arm"], "reward": log["reward"]}
    order = np.argsort(log["arm"], kind="stable")
    scenario = load_scenario(write(**{key: np.array(one)[order] for key, one in columns.items()}), **LOG)
    assert rates(scenario) == pytest.approx({"A": 0.06, "B": 0.08}, abs=0.002)


def test_arms_in_runs_are_no_swing_of_the_shares(write):
    path = write(arm=np.arange(8000) // 100 % 2, reward=drawn([0.1], 8000)["reward"])
    assert load_scenario(path, **LOG).report.endswith("from 0 to 1.")


def test_daily_sums_in_another_range_are_compared_day_by_day(write):
    days = {"A": (90_000, 9000), "B": (10_000, 1000)}, {"A": (2000, 1000), "B": (18_000, 9000)}
    scenario = load_scenario(write(**daily(*days)), range=(0, 100))
    assert rates(scenario) == pytest.approx({"A": 6, "B": 6}, abs=0.01)


def test_the_preview_shows_the_files_own_arms_whatever_a_run_draws(write):
    path = write(ad="abcd", clicks=[1, 4, 9, 16], impressions=[10, 20, 30, 40])
    request = Request(path, {"shuffle": True, "plausible": True})
    assert request.outcome(request.drafts[0]).arms == [
        (ad, n / 100, n) for ad, n in zip("abcd", (10, 20, 30, 40), strict=True)
    ]


def test_replay_does_not_pick_rows_by_the_numbers_that_made_the_log(write):
    rewards = (np.random.default_rng(0).random(4000) < 0.1).astype(int)
    arms = drawn([0, 0], 4000, seed=1, chances=[0.9, 0.1])["arm"]
    [result] = evaluate(write(arm=arms, reward=rewards), ["uniform"], **LOG).results
    assert result.estimates["replay"].value == pytest.approx(0.1, abs=0.05)


def test_costs_are_the_files_own_numbers_in_every_estimate_and_total(write):
    costs = np.append(np.random.default_rng(0).exponential(5, 399), 1e4)
    path = write(arm=drawn([0, 0], 400)["arm"], reward=costs)
    plain, least = (evaluate(path, ["uniform", "etc:m=999"], **LOG, minimise=one) for one in (False, True))
    assert np.array([arm[2:5] for arm in least.arms]) == pytest.approx(
        np.array([arm[2:5] for arm in plain.arms])
    )
    # Neither rule heeds the rewards, so each spends what it would have earned.
    for spent, earned in zip(least.results, plain.results, strict=True):
        assert spent.estimates["ips"].value == pytest.approx(earned.estimates["ips"].value)
    counts = write(route="ab", cost=[2e9, 6e9], trials=[1e9] * 2)
    keys = {"reward_column": "cost", "trials_column": "trials", "minimise": True, "range": (0, 10)}
    comparison = compare(
        counts, "uniform", **keys, horizon=10, forced=[f"{t}:a" for t in range(1, 11)], runs=3
    )
    assert comparison.gains[0].q50 == pytest.approx(0.5, abs=0.001)
    assert rates(load_scenario(counts, **keys)) == {"a": -2, "b": -6}


@pytest.mark.parametrize(
    ("draw", "mean"),
    [
        (lambda rng: (rng.random(600) < 0.03) * rng.lognormal(0, 1.5, 600), 0.03 * np.exp(1.125)),
        (lambda rng: -rng.pareto(1.5, 600), -2),
    ],
    ids=["revenue", "delays"],
)
def test_intervals_cover_the_mean_of_heavy_tailed_rewards(draw, mean):
    generator, covered = np.random.default_rng(0), 0
    for _ in range(300):
        rewards = draw(generator)
        history = LogHistory(np.arange(600) // 300, rewards, np.full(600, 0.5))
        by_arm = np.split(rewards, 2), np.full((2, 300), 2.0)
        log = RewardLog(("a", "b"), rewards.min(), rewards.max(), "", *by_arm, history, np.ones(2))
        low, high = Evidence(log).intervals[:, 0]
        covered += low <= mean <= high
    assert covered >= stats.binom.ppf(0.01, 300, 0.95)


def test_light_tailed_rewards_get_about_the_usual_interval(write):
    rewards = np.random.default_rng(0).normal(50, 10, 4000)
    [arm, _] = evaluate(write(arm="ab" * 2000, reward=rewards), ["uniform"], **LOG).arms
    assert arm[3:5] == pytest.approx(
        tuple(stats.ttest_1samp(rewards[::2], 0).confidence_interval()), abs=0.06
    )


def test_two_arms_get_their_difference(write):
    result = evaluate(write(ad="ab", clicks=[4000, 5000], impressions=[10**5] * 2))
    margin = 1.96 * np.sqrt((0.04 * 0.96 + 0.05 * 0.95) / 10**5)
    assert result.difference == pytest.approx((0.01, 0.01 - margin, 0.01 + margin), abs=2e-5)
    assert "b is 0.01000 above a" in result._repr_html_()
    assert evaluate(write(ad="abc", clicks=[1, 2, 4], impressions=[9] * 3)).difference is None
