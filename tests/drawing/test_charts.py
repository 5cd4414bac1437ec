import math

import numpy as np
import pytest

from bandit_tui import Policy, Posterior, Run, load_scenario
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core.plot import Plot, Trace
from bandit_tui.drawing.chart import draw_chart
from bandit_tui.drawing.plotting import plot_path
from bandit_tui.drawing.shares import shares_of
from bandit_tui.drawing.sheet import Sheet
from bandit_tui.study.cursor.cursor import Cursor, Curve
from bandit_tui.study.cursor.history import sample_rounds
from bandit_tui.study.session import what_if
from bandit_tui.study.session.study import Study
from tests.core.worlds import world_for
from tests.drawing.test_pages import CONSTANTS, row_of, screen

SURE = load_scenario([1, 0], horizon=300)
TITLES = {
    "thompson linear-thompson bayes-ucb bayes-optimal gittins top-two": "Posterior over",
    "greedy epsilon-greedy": "Value over",
    "imed": "−index over",
    "etc successive-rejects sequential-halving naive median-elimination": "Mean over",
    "track-and-stop": "Behind over",
}
TITLES["softmax gradient ftpl exp3-p exp3-s"] = "Chance of being"
TITLES["uniform exp3 exp4 exp3-ix tsallis-inf hedge ucb-knapsack"] = "Chance of being"


@pytest.mark.parametrize("name", BUILT_IN)
def test_the_arm_tab_charts_what_the_algorithm_uses(name):
    study = Study([Run(world_for(name), name)], at=30)
    title = next((title for names, title in TITLES.items() if name in names.split()), "╭ Interval ")
    assert title in screen(study, page="arm") and title not in screen(study, page="arm", panel=1)


class Believer(Policy):
    drawn_as, compiles = "posteriors", False

    def choose(self, bandit):
        return 0

    def shown_posterior(self, bandit, arm):
        return Posterior(1 + bandit.sums[arm], 1 + bandit.counts[arm] - bandit.sums[arm], 0, 1)


@pytest.mark.parametrize("algorithm", ["thompson", Believer])
def test_the_posterior_over_time_is_that_of_each_round(algorithm):
    cursor = Cursor(Run(load_scenario([1], horizon=300), algorithm))
    cursor.at(300)
    means, lows, _ = cursor.at(201).posterior_curves(0)
    # After t wins it is Beta(t + 1, 1).
    t = means.rounds
    assert len(t) > 100 and (t[0], t[-1]) == (0, 201)
    assert means.values == pytest.approx((t + 1) / (t + 2))
    assert lows.values[1:] == pytest.approx((means.values - 2 * np.sqrt((t + 1) / (t + 3)) / (t + 2))[1:])


class Doubter(Believer):
    def shown_posterior(self, bandit, arm):
        return Posterior(0.0, 1 / (5 - bandit.round))


def test_a_posterior_that_fails_does_not_stop_the_run():
    assert Cursor(Run(SURE, Doubter)).at(50).posterior_curves(0)[0].rounds.tolist() == [0, 1, 2, 3, 50]


class Scorer(Policy):
    score_name, compiles = "merit", False

    def choose(self, bandit):
        return 0

    def shown_score(self, bandit, arm):
        return bandit.round


def test_a_users_score_is_charted_under_its_name():
    study = Study([Run(SURE, Scorer)], at=9)
    text = screen(study, page="arm")
    assert "Merit over time" in text and "merit = 10.000" in text
    assert study.settle().lane.curves(1).scores.values[:10].tolist() == list(range(1, 11))


def test_the_chance_over_time_follows_the_weights():
    # The second arm loses 1 in every round, and the first nothing.
    run = Run(load_scenario([1, 0], horizon=50, full_information=True), "hedge:eta=0.1")
    chances = Cursor(run).at(40).curves(1).scores
    assert chances.values[:41] == pytest.approx([1 / (1 + math.exp(0.1 * t)) for t in range(41)])


def strip(pulled, rounds, cells=62):
    """The shares of an arm that is pulled in the rounds where `pulled` holds, one of five."""
    sampled, counts = sample_rounds(rounds, 256), np.cumsum([0, *map(pulled, range(rounds))])
    return shares_of(Curve(sampled, counts[sampled].astype(float)), np.linspace(0, rounds, cells + 1), 5)


@pytest.mark.parametrize("rounds", [100, 150, 300, 500, 2000, 8000])
def test_equal_turns_make_level_strips(rounds):
    for arm in range(5):
        assert strip(lambda t, arm=arm: t % 5 == arm, rounds) == pytest.approx(0.2)
    assert np.ptp(strip(lambda t: t % 7 < 2, 7 * rounds)) == 0


def test_strips_keep_rests_lone_pulls_and_single_rounds():
    assert np.flatnonzero(strip(lambda t: t in (105, 405), 620)).tolist() == [10, 40]
    assert strip(lambda t: t % 5 == 0 and t < 300, 620) == pytest.approx([0.2] * 30 + [0] * 32)
    assert strip(lambda t: t % 5 == 1, 10, cells=20).tolist() == [0, 0, 1, 1, 0, 0, 0, 0, 0, 0] * 2


@pytest.mark.parametrize("thickness", [0.03, 0.08, 0.15, 0.2, 0.3, 0.6])
def test_a_band_is_shaded_in_one_piece_or_outlined(thickness):
    xs, sheet, plain = np.linspace(0, 1, 50), Sheet(60, 14), Sheet(60, 14)
    band = xs * (1 - thickness), xs
    for paper, edges in ((sheet, band), (plain, None)):
        draw_chart(paper.area, Plot("", "", "", [Trace("", xs, xs * (1 - thickness / 2), None, band=edges)]))
    shaded = np.flatnonzero((np.array(sheet.glyphs) == "░").any(axis=0))
    assert len(shaded) == 0 or (len(shaded) > 12 and np.ptp(shaded) == len(shaded) - 1)
    assert sheet.text() != plain.text()


@pytest.mark.parametrize(
    ("change", "label"),
    [
        ({"algorithm": "se:c=2"}, "se:c=8"),
        ({"algorithm": "se:ties=first"}, "se:ties=random"),
        ({"algorithm": "ucb1:c=1"}, "se"),
        ({"scenario": CONSTANTS.with_means({1: 0.5})}, "Arm 2's old mean"),
        ({"scenario": CONSTANTS.changed(seed=5, horizon=9)}, f"seed {CONSTANTS.seed}, horizon 1,000"),
        ({"scenario": CONSTANTS.changed(forced=["3:2"])}, "round 3 not forced"),
    ],
)
def test_the_ghost_names_what_changed(change, label):
    study = Study([Run(CONSTANTS, "se")], at=5)
    what_if.change(study, **change)
    assert f"╌ {label}  " in screen(study, (120, 40))


def test_the_sleeping_proof_shows_gaps_defines_m_and_marks_only_the_last_pull():
    text = screen(Study([Run("sleeping")], at=100), (120, 40), page="proof")
    # Neighbours are 0.3 apart.
    assert row_of(" 1 Fast", text).split()[2:5] == ["0.30", "0.60", "0.90"]
    assert "M(i,j) = N(1,j) + … + N(i,j)" in text and "(next)" in text and text.count("▶") == 1


@pytest.mark.parametrize(
    ("xs", "ys", "rows"),
    [
        ([0, 1, 1, 0, 0], [0, 0, 1, 1, 0], ["⡏⠉⢹", "⣇⣀⣸"]),
        ([-1e9, 1e9, math.nan, 0, 0, math.nan, 2, 3], [0, 0, 0, 1, 1, 0, 0, 1], ["⠁  ", "⣀⣀⣀"]),
        ([0.5, math.inf], [0.5, 0.5], ["   ", "   "]),
        ([], [], ["   ", "   "]),
    ],
)
def test_a_path_goes_anywhere_breaks_at_nan_and_is_cut_at_the_edges(xs, ys, rows):
    sheet = Sheet(3, 2)
    plot_path(sheet.area, np.array(xs, float), np.array(ys, float), "text")
    assert ["".join(row) for row in sheet.glyphs] == rows


def test_a_chance_that_alternates_is_charted_as_alternating_throughout():
    # Almanac is always right, and advises the two arms in turn.
    study = Study([Run("experts", "exp4")], at=800)
    rounds, chances = study.settle().lane.curves(0).scores
    assert (np.mean(chances[rounds > 512] > 0.9), np.mean(chances[rounds > 512] < 0.1)) == pytest.approx(
        (0.5, 0.5), abs=0.1
    )


def test_a_spike_between_two_columns_is_drawn():
    sheet, ys = Sheet(30, 8), np.zeros(1000)
    ys[501] = 1
    plot = draw_chart(sheet.area, Plot("", "", "", [Trace("", np.arange(1000), ys, "text")]))
    assert "".join(sheet.glyphs[0][plot.x :]).strip()


def test_rewards_near_a_million_keep_the_figures_that_differ():
    scenario = load_scenario([1e6 + 0.1, 1e6 + 0.3], distribution="gaussian", sd=0.2, horizon=100)
    study = Study([Run(scenario, "ucb1")], at=100)
    text = screen(study, (120, 40), page="arm")
    assert "1M" not in text and "1,000,000.2" in text and "1000000.30" in row_of("Arm 2", text)
    assert "1000000." in row_of("Arm 2", screen(study, page="table"))
    rounds, means = study.settle().lane.curves(1).estimates
    assert means[rounds == 50] == pytest.approx(study.run.at(50).estimates[1], abs=1e-6)
