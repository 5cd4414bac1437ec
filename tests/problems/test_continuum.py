"""A continuum of arms: grids, zooming, and what the rest of the program makes of them."""

import math
import re
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest

from bandit_tui import InputError, Run, check, diff, grade, how_long, load_scenario, sweep
from bandit_tui.experiments.compare.reports import metric_cell
from bandit_tui.runs.saving import save_scenario
from bandit_tui.study.cursor.breakpoints import OnPull
from bandit_tui.study.session import modes, what_if
from bandit_tui.study.session.command import command_line
from bandit_tui.study.session.study import Study
from bandit_tui.theory.lipschitz import most_apart, zooming_bound
from tests.cli.test_run import invoke, json_of
from tests.core.worlds import opened, played
from tests.drawing.test_pages import screen
from tests.manual.test_manual import blocks

TENT = [[0, 0.2], [0.6, 0.8], [1, 0]]
"""Its slopes are 1 and 2."""


def tent(**keys):
    return load_scenario([], **{"curve": TENT, "horizon": 300, **keys})


def ending(scenario, spec="zooming", at=None):
    return Run(scenario, spec).at(at, realised=True, engine="interpreted")


@pytest.mark.parametrize(
    ("spec", "keys"),
    [("thompson", {}), ("ucb1", {"delay": 5}), ("hedge", {"full_information": True}), ("se", {"sd": 0.1})],
)
def test_a_grid_is_k_arms_whose_regret_is_against_the_peak(spec, keys):
    keys |= {"distribution": "gaussian"} if "sd" in keys else {}
    on_grid, listed = tent(grid=5, **keys), load_scenario([0.2, 0.45, 0.7, 0.5, 0], horizon=300, **keys)
    ours, theirs = Run(on_grid, spec), Run(listed, spec)
    np.testing.assert_array_equal(played(ours)[:2], played(theirs)[:2])
    end, regret = ending(on_grid, spec), ending(listed, spec).regret
    assert end.names == ("x=0", "x=0.25", "x=0.5", "x=0.75", "x=1")
    assert (end.regret, end.realised_regret) == pytest.approx((regret + 30, 240 - end.total_reward))
    assert (end.values["discretisation_error"], end.values["learning_regret"]) == pytest.approx((0.1, regret))
    if theirs.guarantee:
        assert ours.guarantee.value == pytest.approx(theirs.guarantee.value + 30)


def test_the_defaults_are_the_steepest_slope_and_the_theorems_grid():
    # (10⁴·2²/ln 10⁴)^⅓ = 16.3, and with L = 16 four times that.
    assert [
        (one.lipschitz, one.arms) for one in (tent(horizon=10**4, lipschitz=L).setting for L in (None, 16))
    ] == [
        (2, 17),
        (16, 66),
    ]


def test_a_sweep_finds_the_best_grid_between_the_coarse_and_the_fine():
    scenario = tent(horizon=600, distribution="constant")
    coarse, middling, fine = sweep(scenario, "grid", "2,6,200", "ucb1:c=0.1", runs=1, jobs=1).points
    regrets = [point[0].headline.mean for point in (coarse, middling, fine)]
    assert metric_cell(coarse[0], coarse.scenario.metrics[-3]) == "0.6"
    # Two points miss the peak by 0.6, and 200 must each be tried, at a mean gap of 0.34.
    assert regrets[0] >= 360 and regrets[2] >= 68 > regrets[1]


@pytest.mark.parametrize("seed", range(6))
def test_zooming_follows_its_rule_and_keeps_its_invariants(seed):
    luck, horizon = np.random.default_rng(seed), 500
    xs = [0, *np.sort(luck.choice(np.arange(1, 10), 3, replace=False)) / 10, 1]
    curve = np.column_stack([xs, luck.random(5)])
    scenario = load_scenario([], curve=curve, horizon=horizon, seed=seed, lipschitz=10)
    run, peak = Run(scenario, "zooming"), curve[:, 1].max()
    points, (arms, rewards, _) = np.array(run.scenario.setting.positions), played(run)
    gaps, (pulls, sums) = peak - np.interp(points, *curve.T), np.zeros((2, len(points)))
    assert ending(scenario).good_event
    for arm, reward in zip(arms, rewards, strict=True):
        active, radii = np.flatnonzero(pulls), np.sqrt(2 * math.log(horizon) / (pulls + 1))
        covered = (10 * np.abs(points[:, None] - points[active]) <= radii[active]).any(axis=1)
        if covered.all():
            indices = sums[active] / pulls[active] + 2 * radii[active]
            assert pulls[arm] and sums[arm] / pulls[arm] + 2 * radii[arm] == pytest.approx(indices.max())
        else:
            assert not covered[arm]
        assert np.all(gaps[active] <= 3 * radii[active])
        pulls[arm], sums[arm] = pulls[arm] + 1, sums[arm] + reward
    for pair in map(list, combinations(np.flatnonzero(pulls), 2)):
        assert 10 * np.ptp(points[pair]) > gaps[pair].min() / 3
    assert ending(scenario).regret == pytest.approx(gaps @ pulls)


def test_zoomings_arms_crowd_round_the_peak():
    end = ending(tent(horizon=3000, distribution="constant"), "zooming:c=0.05")
    xs = np.take(end.bandit.setting.positions, end.listed)
    assert np.sum(np.abs(xs - 0.6) <= 0.1) > len(xs) / 3
    assert end.values["discretisation_error"] < 0.02


def test_the_bound_adds_up_bands_of_gaps():
    assert most_apart(np.array([0, 1, 2, 2.5, 4.0]), 1) == 3
    # With ln T ≈ 20.7, only one of the two arms of gap 1 fits, and its band from ½ costs 9 ln T/½.
    bound = zooming_bound(np.array([1.0, 0, 0]), 0.1, 1, 10**9)
    assert bound.value == pytest.approx(10**9 / 2**20 + 18 * math.log(10**9))
    assert bound.pull_limits.tolist() == pytest.approx([math.inf, *[9 * math.log(10**9)] * 2])


def test_only_activated_arms_are_reported():
    line = "run --curve 0:0.2,0.6:0.8,1:0 --horizon 300"
    report = json_of(f"{line} --trace trace.csv")
    traced = {row.split(",")[1] for row in Path("trace.csv").read_text().splitlines()[1:]}
    assert {arm["name"] for arm in report["arms"]} == {f"x={arm['x']:g}" for arm in report["arms"]} == traced
    assert invoke(line).stdout.count("x=") == len(traced) == report["arms_in_use"] < 10
    study = Study([Run(tent())], 300)
    for page in ("run", "arm", "when", "proof", "table"):
        assert set(re.findall(r"x=[\d.]*\d", screen(study, (120, 40), page))) == traced, page


def test_a_forced_point_is_each_algorithms_nearest_arm_and_is_saved():
    scenario = tent(grid=5, forced=["2:x=0.31"])
    assert [
        ending(scenario, spec, 2).names[ending(scenario, spec, 2).bandit.pulled]
        for spec in ("zooming", "ucb1")
    ] == [
        "x=0.31",
        "x=0.25",
    ]
    run = Run(scenario, "ucb1:grid=7")
    save_scenario(run, Path("saved.toml"))
    assert Run("saved.toml").at().arms == run.at().arms
    assert json_of(run.command().replace("bandit-tui", "run"))["arms"] == run.report(run.at())["arms"]


@pytest.mark.parametrize("keys", [{}, {"distribution": "gaussian"}])
def test_with_means_hidden_the_picture_tells_nothing_of_the_curve(keys):
    studies = [Study([Run(tent(curve=curve, lipschitz=9, **keys))]) for curve in (TENT, [[0, 1], [1, 0.3]])]
    assert len({screen(study, true_means=False) for study in studies}) == 1
    assert len({screen(study) for study in studies}) == 2


def test_the_screen_explains_an_activation_and_shows_the_lemmas():
    study = Study([Run(tent())])
    assert "so the middle, x=0.5," in screen(study, (200, 50))
    # The ball of x=0.5 reaches √(2 ln 300/(n + 1))/2, and at n = 11 first leaves out 0, 0.005 and 0.01.
    study.go_to(11)
    assert "No ball covers x=0.005," in screen(study, (200, 50))
    study.seek_event(True)
    assert study.notice.text == "Stopped at round 12: x=0.005 is activated."
    assert "✓ every Δ ≤ 3r  ✓ neighbours" in screen(study, page="proof")


def test_a_race_and_a_game_go_by_each_lanes_own_arms():
    study = Study([Run(tent(grid=3))], 50)
    study.add_breakpoint(OnPull(100))
    what_if.race(study, ["ucb1", "zooming", "ucb1:grid=40"])
    assert study.plan.breakpoints == ()
    assert re.findall(r"(\d+) arms ·", screen(study, page="race"))[::2] == ["3", "40"]
    study.seek_difference()
    assert "ucb1 pulls x=0, zooming pulls x=0.5, ucb1:grid=40 pulls x=0." in study.notice.text
    what_if.race(study, ["zooming"])
    modes.toggle_playing_by_hand(study)
    modes.pull_by_hand(study, 2)
    assert "x=1 paid 0" in screen(study) and "--pulled 3" in command_line(study.plan)
    assert "›x=0.5" in screen(study, arm=1)


def test_the_manuals_policy_gets_the_continuum_and_conforms():
    Path("climber.py").write_text(blocks("continuum.md", "python")[0] + "    compiles = False\n")
    report = json_of("run zooming -a climber.py --horizon 200")
    assert len(report["arms"]) == report["arms_in_use"] > 5
    assert invoke("vet climber.py").exit_code == 0


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (f"curve = {TENT}\nlipschitz = 1.9", "from x = 0.6 to 1 the curve has a slope of 2. Raise it"),
        ("curve = [[0, 0.5]]", "two points or more"),
        ("curve = [[0, 0.5], [0, 0.6]]", "x must rise"),
        ("curve = [[0, 0.5], [1, 1.5]]", "curve: mean is 1.5, but a bernoulli mean must lie in"),
        ("curve = [[1e9, 0.5], [1000000001, 0.6]]", "Move them towards 0"),
        (f"curve = {TENT}\ngrid = 1", "grid is 1, but must be"),
        (f"curve = {TENT}\nmeans = [0.5]", "'means' has no meaning with a curve"),
        (f"curve = {TENT}\nforced = ['1:x=2']", "x=2 is off the curve"),
        (f"curve = {TENT}\nalternative = {{ 1 = 0.5 }}", "no means to move"),
        ("means = [0.5]\ngrid = 3", "'grid' needs a curve"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(text, message):
    with pytest.raises(InputError, match=re.escape(message)):
        opened(text)


def test_what_makes_no_sense_is_refused():
    for attempt, message in (
        (lambda: Run([0.5, 0.2], "zooming"), "this scenario has no curve"),
        (lambda: Run([0.5, 0.2], "ucb1:grid=3"), "grid has no effect"),
        (lambda: Run(tent(), "zooming:grid=3"), "chooses its own arms"),
        (lambda: Run(tent(delay=3), "zooming"), "here rewards come late"),
        (lambda: diff(Run(tent(), "ucb1"), "zooming"), "has other arms"),
        (lambda: check(tent(expect=[{"same_as": "ucb1"}])), "different arms"),
        (lambda: how_long(tent()), "a test needs two or more arms"),
    ):
        with pytest.raises(InputError, match=message):
            attempt()
    assert not diff(Run(tent(), "zooming:ties=first"), "zooming").departures


def test_a_submission_is_graded_on_its_own_arms():
    Path("task.toml").write_text(
        f'curve = {TENT}\ngrid = 3\nhorizon = 9\nexpect = [{{metric = "pulls", arm = "x=1", equals = 9}}]'
    )
    Path("class").mkdir()
    Path("class/last.py").write_text(
        "from bandit_tui import Policy\n"
        "class Last(Policy):\n"
        "    def choose(self, bandit): return bandit.arms - 1\n"
    )
    [student] = grade("task.toml", "class", jobs=1).submissions
    assert (student.status, student.points) == ("graded", 1)


def test_neighbouring_points_never_share_a_colour_and_each_keeps_its_own():
    early, late = (Run(tent(lipschitz=20), "zooming").at(t) for t in (20, 300))
    colours = [late.colours[arm] for arm in late.listed]
    assert len(colours) > 10 and all(np.diff(colours))
    assert early.colours.items() <= late.colours.items()


def test_the_quiz_asks_only_about_points_that_are_on_screen():
    study = Study([run := Run(tent(lipschitz=6), "zooming")])
    modes.toggle_quiz(study)
    arms = played(run)[0].tolist()
    first_repeat = next(t for t, arm in enumerate(arms) if arm in arms[:t])
    assert study.plan.quiz.round == first_repeat > 1
    rows = re.findall(r"x=[\d.]+(?= +\d+ +\S+ +\S+ +\S+ )", screen(study, (120, 50)))
    assert rows == [run.scenario.names[arm] for arm in sorted(arms[:first_repeat])]
