"""The best-arm problem with any algorithm and any arms. The runs are short, and so interpreted."""

import csv
import math

import numpy as np
import pytest

from bandit_tui import InputError, Policy, Run, check, compare, load_scenario, plot_of
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core import job
from bandit_tui.experiments.batch import workers
from bandit_tui.study.cursor.cursor import Cursor
from tests.algorithms.pairings import IDENTIFYING
from tests.core.worlds import opened, played, table
from tests.manual.test_manual import succeed

SURE = load_scenario([0, 1], delta=0.1)
CAPPED = 'means = [0.7, 0.3]\ndelta = 0.1\nhorizon = 80\nalgorithms = ["track-and-stop"]\n'


@pytest.mark.parametrize(("threshold", "stop"), [("proved", 8), ("heuristic", 5), ("fixed", 2)])
def test_the_test_stops_in_the_round_worked_out_by_hand(threshold, stop):
    # Z is 1.39, 1.91, 2.77, 3.37, 4.16, 4.78 and 5.55 from round 2 on. In round 7, ln(2t/δ) is 4.94.
    end = Run(SURE, f"se:threshold={threshold}").at()
    assert (end.values["stopped_at"], end.recommended, end.values["correct"]) == (stop, "Arm 2", True)


@pytest.mark.parametrize("name", [name for name in BUILT_IN if not BUILT_IN[name].refusal(SURE.setting)])
def test_any_algorithm_names_the_highest_mean(name):
    spec = "gittins:discount=0.5" if name == "gittins" else name
    for keys in ({"delta": 0.1}, {"goal": "best-arm"})[: 2 - (name in IDENTIFYING)]:
        end = Run(load_scenario([0.1, 0.9, 0.3], horizon=60, **keys), spec).at()
        assert end.bandit.means[end.names.index(end.recommended)] == end.bandit.means.max()
        assert end.values["capped"] in ((end.values["stopped_at"] is None,) if "delta" in keys else (None,))


def test_an_arm_within_epsilon_is_right_and_still_costs_its_gap():
    def values(epsilon):
        keys = {"distribution": "constant", "goal": "best-arm", "horizon": 1, "epsilon": epsilon}
        found = Run(load_scenario([0.7, 0.8], **keys), "ucb1").at().values
        return found["correct"], found["simple_regret"]

    assert values(0.1) == (True, pytest.approx(0.1)) and values(0.09) == (False, pytest.approx(0.1))


def test_runs_that_hit_the_cap_are_counted_everywhere(tmp_path):
    scenario = opened(CAPPED)
    stops = [Run(scenario, index=index).at().results()["stopped_at"] for index in range(12)]
    capped = stops.count(None) / 12
    assert 0.2 < capped < 0.8
    comparison = compare(scenario, runs=12, csv=tmp_path / "runs.csv")
    [report] = comparison.report()["results"]
    assert report["capped_rate"] == pytest.approx(capped)
    assert report["stopped_at"]["mean"] == pytest.approx(np.mean([stop or 80 for stop in stops]))
    rows = list(csv.DictReader((tmp_path / "runs.csv").read_text().splitlines()))
    assert [(row["stopped_at"], row["capped"]) for row in rows] == [
        (str(stop), "0") if stop else ("", "1") for stop in stops
    ]
    assert comparison[0].to_frame()["stopped_at"].to_list() == stops
    assert plot_of(comparison, "stopped-at").traces[0].ys[-1] == pytest.approx(100 * (1 - capped))

    blocks = [f"'capped'\nequals = {capped}", "'stopped_at'\nat_most = 1e6", "'error_rate'\nat_most = 0.1"]
    (tmp_path / "case.toml").write_text(
        CAPPED + "".join(f"[[expect]]\nruns = 12\nmetric = {one}\n" for one in blocks)
    )
    assert [one.status for one in check(tmp_path / "case.toml").verdicts] == ["passed", "failed", "passed"]


def test_no_errors_still_leave_an_interval():
    result = compare(SURE, "kl-lucb", runs=20)[0]
    wilson = 1.959964**2 / (20 + 1.959964**2)
    for summary in (result.error_rate, result.simple_regret):
        assert (summary.mean, summary.low, summary.high) == pytest.approx((0, 0, wilson))


def test_a_forced_pull_is_no_part_of_a_phase_or_a_pair():
    scenario = load_scenario([0.9, 0.5, 0.1], distribution="constant", goal="best-arm", horizon=12)
    pulls = played(Run(scenario.changed(forced=["2:3"]), "sequential-halving"))[0]
    assert pulls.tolist() == [0, 2, 1, 2, 0, 1, 2, 0, 1, 0, 1, 0]
    scenario = load_scenario([0.9, 0.5, 0.1], distribution="constant", delta=0.1, horizon=6)
    assert played(Run(scenario.changed(forced=["1:3", "5:3"]), "lucb"))[0].tolist() == [2, 0, 1, 0, 2, 1]


def test_the_budget_holds_whatever_is_forced():
    scenario = load_scenario([0, 0, 1], goal="best-arm", horizon=9, forced=[f"{t}:3" for t in range(1, 9)])
    end = Run(scenario, "successive-rejects").at()
    assert (end.round, end.recommended) == (9, "Arm 3")


def test_shuffled_arms_are_named_as_they_are_listed():
    scenario = load_scenario([0, 0, 1, 0], delta=0.1, shuffle=True)
    ends = [Run(scenario, index=index).at() for index in range(8)]
    assert {end.recommended for end in ends} == {"Arm 3"} and len(
        {end.bandit.recommended for end in ends}
    ) > 1
    assert compare(scenario, "track-and-stop", runs=8)[0].error_rate.mean == 0


def test_random_means_are_judged_by_each_runs_own():
    scenario = load_scenario([], random_means={"arms": 4}, goal="best-arm", horizon=12)
    runs = [Run(scenario, index=index) for index in range(10)]
    gaps = [run.true_means.max() - run.true_means[run.at().bandit.recommended] for run in runs]
    assert max(gaps) > 0
    assert compare(scenario, scenario.algorithms[0], runs=10)[0].final_headlines == pytest.approx(gaps)


@pytest.mark.parametrize(
    ("data", "keys"),
    [
        ("arm,won\n" + "A,0\nB,1\nA,0\nB,1\nA,1\nB,1\n" * 9, {}),
        ("arm,won,shown\nA,10,100\nB,90,100\n", {"trials_column": "shown"}),
    ],
)
def test_a_log_and_counts(data, keys):
    scenario = opened('rewards = "data.csv"', data, delta=0.01, arm_column="arm", reward_column="won", **keys)
    end = Run(scenario).at()
    assert (end.recommended, end.values["capped"]) == ("B", False)


@pytest.mark.parametrize(
    ("keys", "spec", "cause"),
    [
        ({}, "ucb1:threshold=heuristic", "no effect, since without delta"),
        ({"goal": "best-arm"}, "uniform:threshold=heuristic", "no effect, since without delta"),
        ({"delta": 0.1}, "pac-elimination:threshold=heuristic", "no effect, since it stops by a rule"),
        ({"delta": 0.1}, "lucb:threshold=fixed", "heuristic"),
        ({"delta": 0.1}, "naive", "needs --epsilon"),
        ({"delta": 0.1}, "successive-rejects", "as its budget"),
        ({"goal": "best-arm", "horizon": 2}, "successive-rejects", "more pulls than arms"),
        ({"goal": "best"}, "ucb1", "best-arm"),
        ({"delta": 0}, "ucb1", "delta"),
        ({"delta": 0.1, "epsilon": 1}, "ucb1", "every arm is good enough"),
        ({"delta": 0.1, "epsilon": 1e-300}, "naive", "no run could resolve"),
        ({"delta": 0.1, "distribution": "gaussian", "sd": 1e-99}, "ucb1", "would overflow"),
        ({"delta": 0.1, "awake": 0.5}, "ucb1", "all awake"),
    ],
)
def test_what_makes_no_sense_is_refused(keys, spec, cause):
    with pytest.raises(InputError, match=cause):
        Run(load_scenario([0.6, 0.4], **keys), spec)


def test_arms_with_no_one_best_are_refused():
    with pytest.raises(InputError, match="tie for best"):
        load_scenario([0.5, 0.5], delta=0.1)
    with pytest.raises(InputError, match="no arm is the best"):
        table([(1, 0), (0, 1)], delta=0.1)


def test_the_least_delta_still_stops():
    end = Run(load_scenario([0, 1], delta=1e-100), "se:c=1e9").at(engine="interpreted")
    assert end.round == next(t for t in range(9, 999) if t * math.log(2) > math.log(2e100 * t))


def test_short_runs_under_a_high_cap_are_not_worth_a_compiler_or_processes(monkeypatch):
    class Interpreted(BUILT_IN["uniform"]):
        compiles = False

    asked = []
    monkeypatch.setattr(job, "_TRIAL_SECONDS", 0)
    monkeypatch.setattr(job, "_WORTH_COMPILING_SECONDS", 100)
    monkeypatch.setattr(job, "compile_kernel", asked.append)
    monkeypatch.setattr(workers, "processes", None)
    assert Run(SURE, "uniform").at().recommended == "Arm 2"
    assert compare(SURE, ["uniform", Interpreted], runs=6, jobs=2).runs == 6
    assert not asked


def test_an_arm_named_while_choosing_is_shown_only_once_that_round_is_played():
    class Hasty(Policy):
        stops_itself = True

        def choose(self, bandit):
            if bandit.round == 3:
                bandit.recommend(0)
            return 1

    cursor = Cursor(Run(SURE, Hasty))
    assert [cursor.at(t).views.standing(0) for t in (2, 3)] == [
        ("challenger", "note"),
        ("named", "good bold"),
    ]


def test_a_tours_question_does_not_give_the_stop_away(tmp_path):
    stop = '{ at = 2, caption = "So.", question = "When?", answer = "Soon." }'
    path = tmp_path / "ask.toml"
    path.write_text(f'means = [0, 1]\ndelta = 0.1\nalgorithms = ["se"]\ntour = [{stop}]')
    assert "round 2 / ?" in succeed("snapshot", str(path), "--stop", "1")
    assert "round 2 / 8" in succeed("snapshot", str(path), "--stop", "1", "--answer")


def test_a_race_labels_its_threshold():
    race = succeed("snapshot", "--means", "0,1", "--delta", "0.1", "-a", "se", "-a", "ucb", "--at", "5")
    assert race.count("stop at 4.6") == 1  # ln(2t/δ) = ln 100
