"""Files whose plain sums would name the wrong arm, or claim too much."""

import numpy as np
import polars as pl
import pytest
from scipy import stats

from bandit_tui import Run, evaluate, load_scenario
from bandit_tui.datafiles.shapes import AmbiguousData

LOG = {"arm_column": "variant", "reward_column": "paid"}
SHOP = "variant,paid\nA,60\nA,\nA,\nA,\nB,30\nB,30\nB,30\nB,\n"


def test_a_log_with_blanks_and_no_zero_is_asked_about(read):
    with pytest.raises(AmbiguousData, match="blank in 4 rows, from line 3") as caught:
        read(SHOP, **LOG)
    logs = (read(SHOP, **one.given()) for one in caught.value.candidates)
    assert [[own.mean() for own in log.rewards] for log in logs] == [[15, 22.5], [60, 30]]
    assert read(SHOP + "A,0\n", **LOG).rewards[0].tolist() == [60, 0]


def test_a_scenario_file_leaves_blanks_out_unless_it_says_otherwise(tmp_path):
    (tmp_path / "shop.csv").write_text(SHOP)
    for key, means in (("", [60, 30]), ('blank = "zero"', [15, 22.5])):
        file = tmp_path / "shop.toml"
        file.write_text(f'rewards = "shop.csv"\narm_column = "variant"\nreward_column = "paid"\n{key}')
        assert Run(file, "ucb1").true_means.tolist() == means


def test_blank_is_refused_where_it_has_no_meaning(refusal):
    assert "is for a log" in refusal("A,B\n1,\n0,1\n", blank="zero")
    assert "zero" in refusal(SHOP, blank="0", **LOG)


# B's rate is 1.5 times A's in both campaigns, but A ran mostly in the good one.
CAMPAIGNS = [("Spring", "A", 2000, 20_000), ("SPRING", "B", 300, 2000)]
CAMPAIGNS += [("Winter", "A", 20, 2000), ("Winter", "B", 300, 20_000)]


def test_counts_are_compared_within_their_campaigns():
    a, b = evaluate(
        pl.DataFrame(CAMPAIGNS, ["campaign", "ad", "clicks", "views"], orient="row"), arm_column="ad"
    ).arms
    assert (a.mean, b.mean) == pytest.approx((0.055, 0.0825), rel=0.1)
    assert b.mean / a.mean == pytest.approx(1.5, rel=0.01)
    assert b.chance_best > 0.95


def test_so_is_a_log_in_which_the_campaigns_run_side_by_side():
    rows = [(*names, int(row < wins)) for *names, wins, trials in CAMPAIGNS for row in range(trials)]
    log = pl.DataFrame(rows, ["campaign", "variant", "paid"], orient="row")
    scenario = load_scenario(log.sample(fraction=1, shuffle=True, seed=1), **LOG)
    means = dict(zip(scenario.names, scenario.evidence.means, strict=True))
    assert means == pytest.approx({"A": 0.055, "B": 0.0825}, rel=0.02)


def test_a_visitor_with_many_like_rows_counts_once():
    paid = np.array([1] * 15 + [0] * 15 + [1] * 9 + [0] * 21)
    visitors = {"user_id": np.arange(60), "variant": np.repeat(["A", "B"], 30), "paid": paid}
    found = evaluate({name: np.tile(column, 20) for name, column in visitors.items()}, "uniform", **LOG)
    by_visitor = stats.chi2_contingency([[15, 15], [9, 21]], correction=False).pvalue
    assert found.evidence.p_value == pytest.approx(by_visitor, rel=0.1)
    exact = stats.binomtest(15, 30).proportion_ci()
    assert (found.arms[0].low, found.arms[0].high) == pytest.approx(exact, abs=0.01)
    estimate = found.results[0].estimates["snips"]
    assert estimate.high - estimate.low > 2 * 1.96 * np.sqrt(0.4 * 0.6 / 60)


def test_visitors_who_are_unknown_or_come_once_change_nothing(read):
    log = read("user,variant,paid\n,A,1\n,A,1\n1,A,0\n2,A,0\n1,B,0\n2,B,1\n", **LOG)
    assert log.design_effects.tolist() == [1, 1]


@pytest.mark.parametrize(
    "dates", ["2024-01-03 2024-01-02 2024-01-01", "14/02/2024 13/02/2024 31/01/2024", "45294 45293 45292"]
)
def test_a_table_is_played_from_its_oldest_date(read, dates):
    rows = [f"{date},{n},0" for date, n in zip(dates.split(), (0.3, 0.2, 0.1), strict=True)]
    for ordered in (rows, rows[::-1]):
        assert read("\n".join(["date,A,B", *ordered])).cells[:, 0].tolist() == [0.1, 0.2, 0.3]


def test_naming_a_column_of_costs_does_not_settle_which_way_is_better(read):
    text = "page,bounces,visits\nA,2,10\nB,4,10\n"
    with pytest.raises(AmbiguousData, match="--no-minimise") as caught:
        read(text, reward_column="bounces", trials_column="visits")
    assert [read(text, **one.given()).means for one in caught.value.candidates] == [(-0.2, -0.4), (0.2, 0.4)]
