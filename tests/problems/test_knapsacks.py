"""Budgets: the programme against scipy's, the rule against the book, and the benchmark against theory."""

import math
import pickle
from pathlib import Path

import numpy as np
import pytest
from scipy.optimize import linprog

from bandit_tui import InputError, Run, check_policy, compare, diff, load_scenario, sweep
from bandit_tui.algorithms.knapsacks.programme import Programme
from bandit_tui.experiments.grading.assignment import Assignment
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.runs.saving import save_scenario
from bandit_tui.study.lessons.by_hand import game_on
from bandit_tui.study.session.study import Study
from tests.core.worlds import opened, played
from tests.drawing.test_pages import screen
from tests.manual.test_manual import blocks, succeed

BAKERY = opened(blocks("knapsacks.md", "toml")[0], horizon=200, budgets={"flour": 50, "eggs": 40})
SHOP = load_scenario("limited-supply", horizon=200, supply=40)


def a_resource_each(horizon, **keys):
    arms = [{"mean": 1, "costs": {name: 1}} for name in "ab"]
    return load_scenario([], arms=arms, horizon=horizon, budgets=dict.fromkeys("ab", horizon // 2), **keys)


def scipys_value(rewards, costs, limits):
    return -linprog(-rewards, costs.T, limits, np.ones((1, len(rewards))), [1]).fun


@pytest.mark.parametrize("steps", [2, 4, 10**6], ids=["all ties", "some ties", "no ties"])
def test_the_programme_is_solved_as_scipy_solves_it_after_every_change(steps):
    luck = np.random.default_rng(steps)
    for arms, resources in (2, 1), (6, 1), (4, 3), (12, 3), (30, 8):
        programme = Programme(arms, resources)
        rewards, costs, limits = programme.rewards[:arms], programme.uses[:arms, 1:], programme.limits[1:]
        for change, arm in enumerate(luck.integers(arms - 1, size=60)):
            rewards[arm], *costs[arm] = luck.integers(steps + 1, size=1 + resources) / steps
            programme.revise(arm)
            if change % 7 == 0:
                limits[:] = luck.integers(1, steps + 1, size=resources) / steps / luck.choice([2, 1000])
            programme.solve()
            chances = np.array([programme.chance(arm) for arm in range(arms)])
            assert chances.sum() == pytest.approx(1) and np.all(chances @ costs <= limits + 1e-12)
            # Prices that no column beats, and that are worth the same, prove the mixture the best.
            assert np.all(programme.uses @ programme.prices >= programme.rewards - 1e-9)
            assert chances @ rewards == pytest.approx(programme.prices @ programme.limits)
            if change % 10 == 9:
                assert programme.value() == pytest.approx(scipys_value(rewards, costs, limits))


def test_arms_that_are_all_but_alike_do_not_upset_the_programme():
    luck = np.random.default_rng(0)
    for _ in range(40):
        programme = Programme(12, 6)
        programme.limits[1:] = luck.choice([0.25, 0.5], 6)
        for arm in luck.integers(11, size=25):
            programme.rewards[arm], *programme.uses[arm, 1:] = 0.5 + 1e-9 * luck.normal(size=7)
            programme.revise(arm)
            programme.solve()
            assert programme.value() == pytest.approx(programme.limits.min()) and programme.pivots < 200


def test_arms_are_drawn_by_their_chances():
    programme = Programme(3, 2)
    programme.rewards[:2], programme.uses[:2, 1:], programme.limits[1:] = 1, np.eye(2), (0.1, 0.3)
    programme.solve()
    assert np.bincount([programme.draw(u) for u in np.arange(0.005, 1, 0.01)]).tolist() == [10, 30, 60]


@pytest.mark.parametrize("replan", [False, True])
@pytest.mark.parametrize("scenario", [BAKERY, SHOP], ids=["bakery", "shop"])
def test_the_rule_plays_the_best_optimistic_mixture(scenario, replan):
    run, setting = Run(scenario, f"ucb-knapsack:c=0.5,replan={replan}"), scenario.setting
    for t in (12, 30, 55):
        now, tops = run.at(t), np.array(setting.prices or [1.0] * setting.arms)
        bandit = now.bandit
        n = np.maximum(1e-9, bandit.counts)
        g, m, used = 0.5 * math.log(200) / n, bandit.means / tops, bandit.spent / n[:, None]
        ucbs = tops * np.minimum(1, m + np.sqrt(g * m) + g) * (np.arange(setting.arms) != bandit.skip)
        lcbs = np.maximum(0, used - np.sqrt(g[:, None] * used))
        limits = bandit.left / (200 - t) if replan else bandit.budgets / 200
        assert now.scores @ ucbs == pytest.approx(scipys_value(ucbs, lcbs, limits))
        assert np.all(now.scores @ lcbs <= limits + 1e-12) and now.scores[now.choice] > 0


def test_the_best_mixtures_worked_out_by_hand():
    shop, bakery = SHOP.environment().mixture, BAKERY.environment().mixture
    assert shop.chances == pytest.approx([0, 0, 0.5, 0.5, 0]) and shop.prices == pytest.approx([0.3, 6])
    assert shop.gaps == pytest.approx([0.3 + 4.2 - 2.1, 0.3 + 3 - 2.5, 0, 0, 0.3])
    assert bakery.value == pytest.approx(0.25 / 0.9 * 0.6 + 0.2 / 0.8 * 0.5)


def test_a_mixture_earns_twice_any_one_arm():
    scenario = a_resource_each(400)
    one_arm = Run(scenario, "etc:m=400").at()
    assert (one_arm.round, one_arm.total_reward, one_arm.regret) == (200, 200, 200)
    assert one_arm.values["benchmark"] == 400 and one_arm.values["ran_out"]
    assert Run(scenario, "ucb-knapsack:replan=true,c=0.01").at().total_reward > 380


@pytest.mark.parametrize("scenario", [BAKERY, SHOP], ids=["bakery", "shop"])
def test_no_rule_beats_the_best_mixture_and_minding_the_budgets_beats_even_play(scenario):
    specs = ["ucb-knapsack:c=0.1,replan=true", "uniform", "greedy"]
    minding, even, greedy = (one.total_reward.mean for one in compare(scenario, specs, runs=10, jobs=1))
    assert max(even, greedy) < minding < 200 * scenario.environment().mixture.value


def test_costs_are_drawn_at_their_means_and_apart_from_rewards():
    arms = [{"mean": 0.5, "costs": {"a": 0.3, "b": 0.6}}]
    world = load_scenario([], arms=arms, budgets={"a": 1, "b": 1}).environment()
    world.begin(1)
    pulls = np.array(
        [[world.reward(0, m, m), *(world.uses(0, m, r, 0.0) for r in (0, 1))] for m in range(3000)]
    )
    assert pulls.mean(axis=0) == pytest.approx([0.5, 0.3, 0.6], abs=0.03)
    assert np.corrcoef(pulls.T) == pytest.approx(np.eye(3), abs=0.06)


def test_each_sale_takes_a_unit_and_the_last_ends_the_run():
    run = Run(SHOP.changed(forced=["1:Skip"]), "monotone-ucb")
    (arms, rewards, regrets), end = played(run), run.at()
    assert (np.count_nonzero(rewards), rewards[-1] > 0, rewards[0]) == (40, True, 0)
    assert regrets[:-1] == pytest.approx(np.cumsum(np.array([2.4, 0.8, 0, 0, 0.3])[arms[:-1]]))
    assert end.regret == pytest.approx(300 - np.array([2.1, 2.5, 2.1, 0.9, 0])[arms].sum())
    assert end.realised_regret == pytest.approx(300 - rewards.sum())


@pytest.mark.parametrize("scenario", [BAKERY, SHOP], ids=["bakery", "shop"])
@pytest.mark.parametrize("t", [20, 200])
def test_the_proof_tabs_parts_add_up_to_the_regret(scenario, t):
    run = Run(scenario)
    regret, *parts, _ = (float(text) for _, (text, _) in run.views(run.at(t)).theorem().rows)
    assert sum(parts) == pytest.approx(regret, rel=0.002)


def test_the_picture_hides_the_best_mixture_with_the_means():
    study = Study([Run(SHOP)], 30)
    shown, hidden = screen(study), screen(study, true_means=False)
    assert "Price 7 50%  Price 9 50%" in shown and "Mixture" in hidden and "Best" not in hidden
    assert f"stock {Run(SHOP).at(30).bandit.left[0]}/40" in hidden


def test_a_game_by_hand_ends_when_the_players_own_pulls_use_up_a_budget():
    run = Run(a_resource_each(10))
    assert (game_on(run, [0] * 9).played, game_on(run, [2] * 9).played) == (5, 9)


def test_sweeps_over_the_budgets():
    for key, benchmark in ("budgets", 4), ("budgets:b", 7):
        [point] = sweep(a_resource_each(10), key, [2], ["uniform"], runs=2).points
        assert point[0].benchmark.mean == benchmark
    Path("bakery.toml").write_text(blocks("knapsacks.md", "toml")[0])
    [point] = sweep(load_scenario("bakery.toml", horizon=20), "budgets:eggs", [3], ["uniform"], runs=2).points
    assert "--budgets flour=500,eggs=3" in point[0].run(0).command()
    assert "eggs 3/3" in succeed("snapshot", "bakery.toml", "--budgets", "flour=500,eggs=3")


def test_moved_means_are_saved_with_their_costs():
    run = Run(BAKERY.with_means({0: 0.1}))
    save_scenario(run, Path("saved.toml"))
    assert Run("saved.toml").at().results() == run.at().results() != Run(BAKERY).at().results()
    with pytest.raises(InputError, match="Skip always pays 0"):
        BAKERY.with_means({3: 0.1})


def test_the_manuals_policy_keeps_its_pace_in_both_engines():
    Path("paced.py").write_text(blocks("knapsacks.md", "python")[0])
    paced = as_algorithm("paced.py", load_code=True)
    assert [one.outcome for one in check_policy(paced).findings if "awake" not in one.check] == ["passed"] * 4
    assert Run(BAKERY, paced).at(engine="interpreted").round > 190


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"supply": 5}, "either prices with a supply"),
        ({"budgets": {"a": 5, "c": 5}}, "no arm has a cost in 'c'"),
        ({"budgets": {"a": 0.5}}, "whole number"),
        ({"budgets": dict.fromkeys("abcdefghi", 1)}, "9 resources is over the limit"),
        ({"arms": [{"mean": 1, "costs": {"a": 1, "b": 1}}]}, "arm 1: unknown resource 'b'"),
        ({"arms": [{"mean": 1, "costs": {"a": 2}}]}, "chance that a pull uses one unit"),
        ({"distribution": "gaussian"}, "bounded and never negative"),
        ({"delay": 3}, "seen at once"),
        ({"awake": 0.5}, "all awake"),
        ({"shuffle": True}, "cannot be shuffled"),
        ({"delta": 0.1}, "delta"),
    ],
)
def test_what_makes_no_sense_with_budgets_is_refused(keys, cause):
    with pytest.raises(InputError, match=cause):
        load_scenario([], **{"arms": [{"mean": 1, "costs": {"a": 1}}], "budgets": {"a": 5}} | keys)


def test_costs_without_budgets_are_refused_with_the_fix():
    with pytest.raises(InputError, match="'costs' needs 'budgets'"):
        load_scenario([], arms=[{"mean": 1, "costs": {"a": 1}}])


def test_an_assignment_is_graded_with_the_arms_in_order_and_says_so():
    task = Assignment.of(a_resource_each(10, expect=[{"metric": "rounds_played", "at_least": 9}]), None)
    assert "cannot be shuffled" in next(pickle.loads(pickle.dumps(task)).remarks([]))


def test_diff_is_refused():
    with pytest.raises(InputError, match="what a pull used"):
        diff(Run(SHOP, "ucb1"), "ucb-knapsack")
