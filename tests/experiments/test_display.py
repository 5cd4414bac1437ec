"""Results as frames, reprs, HTML and inline figures."""

import sys
from functools import cache
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest

import bandit_tui
from bandit_tui import (
    InputError,
    Run,
    check,
    check_policy,
    compare,
    evaluate,
    how_long,
    load_scenario,
    plot_of,
    sweep,
)
from bandit_tui.core.display.displayed import Displayed

RUDE = "<script>alert(1)</script> & $5 or $6"
# Explore-then-commit pulls each arm m times, and so loses exactly m.
CERTAIN = load_scenario({RUDE: 1, "Never": 0}, horizon=12, title=RUDE)
FAILING = [{"algorithm": "etc:m=2", "metric": "pulls", "arm": RUDE, "at_most": 1}]
RESULTS = {
    "Scenario": lambda: CERTAIN,
    "Run": lambda: Run(CERTAIN, "ucb"),
    "Snapshot": lambda: Run(CERTAIN, "ucb").at(1),
    "Comparison": lambda: compare(CERTAIN, ["etc:m=2", "etc:m=3"], runs=3),
    "Result": lambda: result("Comparison")[0],
    "Curves": lambda: result("Result").curves,
    "Sweep": lambda: sweep(CERTAIN, "m", [1, 4], ["etc", "etc:ties=first"], runs=2),
    "CheckReport": lambda: check(load_scenario({RUDE: 1, "B": 0}, horizon=12, expect=FAILING)),
    "Evaluation": lambda: evaluate({"ad": [RUDE, "b"], "clicks": [5, 6], "views": [100, 100]}),
    "Duration": lambda: how_long(CERTAIN, runs=6, horizon=30),
    "Conformance": lambda: check_policy("etc"),
}


@cache
def result(kind):
    return RESULTS[kind]()


def page(shown):
    return ElementTree.fromstring(shown._repr_html_())


def text_of(shown):
    return "".join(page(shown).itertext())


@pytest.fixture(autouse=True)
def nothing_compiles(monkeypatch):
    monkeypatch.setattr("bandit_tui.plugins.vetting.compile_kernel", lambda job: None)


@pytest.mark.parametrize("kind", RESULTS)
def test_a_result_has_a_short_repr_a_table_and_both_frames(kind):
    shown = result(kind)
    assert repr(shown).startswith(f"<{kind}: ") and len(repr(shown)) < 300
    assert page(shown).findall("table/tbody/tr") and page(shown).find(".//script") is None
    assert (RUDE in text_of(shown)) == (kind not in ("Curves", "Conformance"))
    of_polars, of_pandas = shown.to_frame(), shown.to_frame("pandas")
    assert isinstance(of_polars, pl.DataFrame) and isinstance(of_pandas, pd.DataFrame)
    assert of_polars.shape == of_pandas.shape and of_polars.columns == list(of_pandas)


def test_every_exported_result_is_displayed():
    exports = [getattr(bandit_tui, name) for name in bandit_tui.__all__]
    reporting = [one for one in exports if isinstance(one, type) and hasattr(one, "report")]
    assert len(reporting) > 5
    assert [one for one in reporting if one.__repr__ is not Displayed.__repr__] == []


def test_frames_hold_the_numbers():
    assert CERTAIN.to_frame().rows() == [(RUDE, 1), ("Never", 0)]
    trace = Run(CERTAIN, "etc:m=2,ties=first").to_frame(until=5)
    assert trace["arm"].to_list().count("Never") == 2 and trace.row(-1) == (5, RUDE, 1, 2)
    assert Run(CERTAIN).to_frame(until=0).shape == (0, 4)
    assert Run(CERTAIN, "etc:m=2").at().to_frame()["pulls"].to_list() == [10, 2]
    summary = (
        result("Comparison").to_frame().select("algorithm", "runs", "pseudo_regret_mean", "total_reward_q50")
    )
    assert summary.rows() == [("etc:m=2", 3, 2, 10), ("etc:m=3", 3, 3, 9)]
    assert result("Result").to_frame().select("run", "pseudo_regret").rows() == [(0, 2), (1, 2), (2, 2)]
    points = result("Sweep").to_frame().select("m", "algorithm", "pseudo_regret_mean")
    assert points.rows() == [(m, spec, m) for m in (1, 4) for spec in ("etc", "etc:ties=first")]
    assert result("CheckReport").to_frame()["status"].to_list() == ["failed"]
    with pytest.raises(InputError, match="Did you mean 'pandas'"):
        CERTAIN.to_frame("panda")


def test_many_arms_stay_short_and_secret_means_stay_secret():
    many = load_scenario(np.linspace(0, 1, 1000), title="x" * 1000)
    assert len(repr(many)) < 300 and "and 960 more rows" in text_of(many) and len(many.to_frame()) == 1000
    assert "0.123" in text_of(Run({"A": 0.123}))
    assert "0.123" not in text_of(Run(load_scenario({"A": 0.123}, hide_means=True)))


def test_results_on_counts_claim_no_more_than_the_command_line():
    counts = load_scenario({"ad": ["a", "b"], "clicks": [5, 6], "views": [100, 100]}, horizon=20)
    assert counts.to_frame().to_dicts()[0] == {"name": "a", "logged_rate": 0.05, "trials": 100}
    assert "true mean" not in text_of(Run(counts).at())
    for outcome in compare(counts, runs=3), sweep(counts, "horizon", [10, 20], runs=3):
        assert "The arms may all be equal" in text_of(outcome)
        assert "gain_q05" in outcome.to_frame()


@pytest.mark.parametrize("kind", ["Run", "Snapshot", "Comparison", "Result", "Sweep", "Evaluation"])
def test_a_figure_shows_itself_and_is_unknown_to_pyplot(kind):
    figure = result(kind).plot()
    assert figure._repr_png_()[0].startswith(b"\x89PNG")
    assert "matplotlib.pyplot" not in sys.modules or not sys.modules["matplotlib.pyplot"].get_fignums()


@pytest.mark.parametrize("name", ["adversary", "sleeping", "forty-arms"])
def test_a_run_that_has_not_begun_can_be_shown(name):
    for figure in Run(name).plot(0), Run(name).at(0).plot():
        figure.draw_without_rendering()
    assert "after 0 rounds" in text_of(Run(name).at(0))


def test_figures_draw_what_is_asked():
    regret, pulls = Run(CERTAIN.changed(horizon=1001), "etc:m=200").plot().axes
    assert regret.lines[0].get_xydata()[[0, -1]].tolist() == [[0, 0], [1001, 200]]
    assert [line.get_ydata()[-1] for line in pulls.lines] == [801, 200]
    first, second = result("Comparison").plot("regret", "histogram", log="x").axes
    assert (first.get_xscale(), second.get_title()) == ("log", "Runs by final pseudo-regret")
    assert plot_of(result("Sweep"))._repr_png_()[0].startswith(b"\x89PNG")


def test_an_evaluation_shows_no_decimals_where_its_intervals_span_thousands():
    log = {"shop": ["a", "b"] * 3, "sales": [100_000, 400_000, 200_000, 500_000, 400_000, 800_000]}
    text = text_of(evaluate(log, arm_column="shop", reward_column="sales"))
    assert "233,333" in text and "566,667" in text
    assert "233,333." not in text and "566,667." not in text
