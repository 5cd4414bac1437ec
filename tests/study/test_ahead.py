"""What the app compiles ahead of need is what it comes to ask for."""

import pytest

from bandit_tui import Policy, Run, compare, load_scenario
from bandit_tui.core import job
from bandit_tui.core.compilable import layout_of
from bandit_tui.plugins.guard.simulation import GuardedSimulation
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.scenario.catalog import lesson_after
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.study.session.ahead import needed_after
from bandit_tui.study.session.study import Study

LESSON = """
means = [0.4, 0.6]
horizon = 100000
algorithms = ["ucb1", "uniform"]
tour = [
    { caption = "A.", algorithm = "greedy" },
    { caption = "B.", algorithm = "nobody" },
    { caption = "C.", view = "compare", algorithm = "moss", sweep = "arms=2,100" },
]
"""


class Asked(Exception):
    pass


@pytest.fixture
def asked_by(monkeypatch):
    def refuse(one):
        raise Asked(layout_of(one.carrier()))

    def first_kernel(work):
        with pytest.raises(Asked) as asked:
            work()
        return asked.value.args[0]

    monkeypatch.setattr(job, "_kernels", {})
    monkeypatch.setattr(job, "compile_kernel", refuse)
    return first_kernel


class Mine(Policy):
    def choose(self, bandit):
        return 0


def ahead_of(run):
    return [layout_of(one.carrier()) for one in needed_after(Study([run]).plan)]


def stepping(run):
    return layout_of(Cursor(run).replay.furthest)


def test_it_covers_compare_and_every_stop_past_a_faulty_one(tmp_path, asked_by):
    (file := tmp_path / "lesson.toml").write_text(LESSON)
    ahead = ahead_of(Run(file))
    assert ahead[0] == stepping(Run(file))
    assert ahead[2] == asked_by(lambda: compare(file, ["uniform"], jobs=1))
    assert stepping(Run(file, "greedy")) in ahead
    many_arms = load_scenario([0.5] * 100, horizon=100_000)
    assert asked_by(lambda: compare(many_arms, ["moss"], jobs=1)) in ahead


def test_a_users_policy_is_covered_only_when_it_is_given(tmp_path):
    (file := tmp_path / "lesson.toml").write_text(
        'means = [0.9, 0.5]\n[[tour]]\ncaption = "Mine."\nview = "compare"\nalgorithm = "yours"'
    )
    plan, given = Study([Run(file)]).plan, [as_algorithm(Mine)]
    assert not any(isinstance(one, GuardedSimulation) for one in needed_after(plan))
    assert any(isinstance(one, GuardedSimulation) for one in needed_after(plan, given))


def test_it_covers_the_next_lesson():
    assert stepping(Run(lesson_after("five-ads"))) in ahead_of(Run("five-ads"))


def test_one_run_and_many_share_a_kernel(asked_by):
    scenario = load_scenario([0.4, 0.6], horizon=10**6)
    assert asked_by(Run(scenario, "ucb1").at) == asked_by(lambda: compare(scenario, ["ucb1"], jobs=1))
