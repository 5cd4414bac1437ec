"""Each class here costs a compilation, so each serves several tests."""

import logging
import math

import numpy as np
import pytest

from bandit_tui import Policy, PolicyError, Run, compare, load_scenario
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core.compilable import layout_of
from bandit_tui.core.job import compile_kernel
from bandit_tui.study.cursor.cursor import Cursor

SCENARIO = load_scenario([0.5, 0.7, 0.3], horizon=400)
# Named like an attribute that the policies read, and from a library that numba does not know.
arms = pytest.approx


def bonus(level, count):
    return math.sqrt(level / count) if count else math.inf


class Student(Policy):
    """UCB1, with habits that numba dislikes, and a fault of one's choosing in round 300."""

    fault = 0
    draws_at_start = False

    def __init__(self, c=2):
        self.c = c

    def start(self, bandit):
        self.total = 0
        self.w = np.ones(bandit.arms)
        self.coin = bandit.uniform() if self.draws_at_start else 0.0

    def choose(self, bandit):
        if bandit.round == 300:
            if self.fault == 1:
                return 7
            if self.fault == 2:
                return None
            if self.fault == 3:
                bandit.radius(10**9, 1.0)
            if self.fault == 4:
                return bandit.argmax(self.w[:2])
        scores = bandit.means.copy()
        for arm in range(bandit.arms):
            scores[arm] += bonus(self.c * math.log(bandit.round), bandit.counts[arm])
        return bandit.argmax(scores)

    def observe(self, bandit, arm, reward):
        self.total += reward / 2
        self.w[arm] += reward
        self.w /= 2.0
        if bandit.round == 300 and self.fault == 5:
            self.w[bandit.round] = 1.0
        if bandit.round == 300 and self.fault == 6:
            self.total = 1 / (self.fault - 6)

    def shown_score(self, bandit, arm):
        if bandit.round > 300 and self.fault == 7:
            return self.w[arm + 3]
        return bandit.uniform()


def student(**values):
    return Run(SCENARIO, Student).algorithm.with_values(values)


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
def test_it_compiles_and_plays_as_the_built_in_does(engine):
    run = Run(SCENARIO, Student)
    assert run.note == ""
    own, built_in = run.at(engine=engine), Run(SCENARIO, "ucb1").at()
    assert own.simulation.reusable
    assert own.bandit.pulls.tolist() == built_in.bandit.pulls.tolist()
    assert own.simulation.policy.total == own.total_reward / 2


@pytest.mark.parametrize("engine", ["interpreted", "compiled"])
@pytest.mark.parametrize(
    ("fault", "problem", "line"),
    [
        (1, "choose() returned 7, but the arms are 0 to 2", "return 7"),
        (2, "choose() returned None", "return None"),
        (3, "choose() raised IndexError", "bandit.radius(10**9, 1.0)"),
        (4, "choose() raised ValueError: argmax needs one score", "return bandit.argmax(self.w[:2])"),
        (5, "observe() raised IndexError", "self.w[bandit.round] = 1.0"),
        (6, "observe() raised ZeroDivisionError", "self.total = 1 / (self.fault - 6)"),
    ],
)
def test_a_late_failure_names_the_round_and_the_line(engine, fault, problem, line):
    run = Run(SCENARIO, student(fault=fault))
    assert run.note == ""
    simulation = run.simulation()
    with pytest.raises(PolicyError) as caught:
        run.advance(simulation, 400, engine)
    assert f"in round 300 {problem}" in str(caught.value)
    assert str(caught.value).endswith(line)
    assert run.at(simulation.t).round == (298 if "choose" in problem else 299)


@pytest.mark.parametrize("draws_at_start", [False, True])
def test_batches_play_the_single_runs(draws_at_start):
    algorithm = student(draws_at_start=draws_at_start)
    assert Run(SCENARIO, algorithm).note == ""
    [result] = compare(SCENARIO, [algorithm], runs=3, jobs=1).report()["results"]
    singles = [Run(SCENARIO, algorithm, index).at() for index in range(3)]
    assert result["pseudo_regret"]["mean"] == pytest.approx(np.mean([one.pseudo_regret for one in singles]))
    assert len({one.simulation.policy.coin for one in singles}) == (3 if draws_at_start else 1)
    assert singles[0].simulation.reusable is not draws_at_start


def test_a_batch_does_not_hide_a_failure_in_its_last_round():
    assert Run(SCENARIO, student(fault=5)).note == ""
    with pytest.raises(PolicyError, match="in round 300 observe"):
        compare(SCENARIO.changed(horizon=300), [student(fault=5)], runs=1, jobs=1)


def test_the_apps_compiled_loop_shows_the_same_run_and_reports_a_failing_hook():
    run = Run(SCENARIO, student(fault=7))
    cursor = Cursor(run)
    simulation = cursor.replay.furthest.clone()
    run.advance(simulation, 250, "compiled")
    assert simulation.bandit.pulls.tolist() == run.at(250).bandit.pulls.tolist()
    with pytest.raises(PolicyError, match=r"shown_score\(\) raised IndexError(.|\n)*self.w\[arm \+ 3\]"):
        cursor.at(301)
    assert cursor.at(299).snapshot.round == 299


class Unusual(Policy):
    """Each habit parts from numba's arithmetic, some only late in the run."""

    habit = 0

    def start(self, bandit):
        self.gap = 1.0

    def choose(self, bandit):
        if self.habit == 1:
            return 1 if bandit.round**5 < 1000 else 0
        if self.habit == 2:
            return int(2**-bandit.round > 0.1)
        if bandit.round == 10:
            self.gap = bandit.means[2]  # numpy's 0, by which one may divide.
        return 1 if bandit.round > 5000 and 1 / self.gap > 9 else 0


@pytest.mark.parametrize(("habit", "pulls"), [(1, 3), (2, 3), (3, 2000)])
def test_the_run_is_pythons_where_compiled_code_would_differ(habit, pulls, caplog):
    caplog.set_level(logging.INFO)
    scenario = SCENARIO.changed(horizon=7000)
    run = Run(scenario, Run(scenario, Unusual).algorithm.with_values({"habit": habit}))
    assert run.note == ""
    arms = next(run.trace(engine="compiled")).arms
    assert (np.count_nonzero(arms == 1), len(arms)) == (pulls, 7000)
    assert "runs partly interpreted" in caplog.text
    [result] = compare(scenario, [run.algorithm], runs=2, jobs=1).report()["results"]
    assert result["pseudo_regret"]["mean"] == pytest.approx(0.2 * (7000 - pulls))


def test_the_app_moves_to_and_fro_across_a_part_that_is_interpreted():
    cursor = Cursor(Run(SCENARIO.changed(horizon=7000), Unusual))
    assert compile_kernel(cursor.replay.furthest)
    for t in (4000, 6000, 4999, 5001, 7000):
        assert cursor.at(t).snapshot.bandit.pulls[1] == max(0, t - 5000)


FAVOURITE = 0


def test_a_global_that_is_changed_between_runs_needs_another_kernel(monkeypatch):
    class Loyal(Policy):
        def choose(self, bandit):
            return FAVOURITE

    layouts = set()
    for arm in (0, 2, 0):
        monkeypatch.setitem(globals(), "FAVOURITE", arm)
        end = Run(SCENARIO, Loyal).at()
        assert end.bandit.pulls[arm] == 400
        end.simulation.policy.compile_on(end.simulation.policy.qualification.proposed)
        layouts.add(layout_of(end.simulation))
    assert len(layouts) == 2


def test_a_subclass_of_a_built_in_compiles():
    class Mine(BUILT_IN["thompson"]):
        pass

    run = Run(SCENARIO, Mine)
    assert (run.note, run.at(engine="compiled").regret) == ("", Run(SCENARIO, "thompson").at().regret)


def test_whatever_keeps_the_compiler_from_working_only_costs_time(monkeypatch):
    wanted = Run(SCENARIO, "ucb1").at(engine="interpreted").regret
    monkeypatch.setattr("bandit_tui.core.job._kernels", {})
    monkeypatch.setattr("bandit_tui.core.compiler.supply.Supply.code_for", lambda *_: 1 / 0)
    with pytest.warns(RuntimeWarning, match="compiling failed"):
        assert Run(SCENARIO, "ucb1").at(engine="compiled").regret == wanted
    monkeypatch.setattr("bandit_tui.plugins.guard.qualifying._findings", {})
    monkeypatch.setattr("bandit_tui.core.compiler.cache.read", lambda _: None)
    monkeypatch.setattr("bandit_tui.core.compiler.building.examine", lambda _: 1 / 0)
    run = Run(SCENARIO.changed(seed=1), Student)
    assert "runs interpreted" in run.note
    assert run.at(engine="compiled").regret == Run(run.scenario, "ucb1").at(engine="interpreted").regret
