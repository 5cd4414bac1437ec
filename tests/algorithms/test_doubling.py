"""doubling=true plays each stage as a run of its own, and shows its restarts."""

import math
import random

import numpy as np
import pytest

from bandit_tui import InputError, Policy, PolicyError, Run, check_policy, load_scenario
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core.compilable import layout_of
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.study.session.study import Study
from tests.algorithms.test_words import check_words, snapshots
from tests.core.worlds import played, table, world_for
from tests.drawing.test_pages import screen

ROWS = np.random.default_rng(0).random((62, 3)).round(3) * [0.3, 1, 0.6]
MEANS = [0.2, 0.9, 0.5]


def doubled(policy):
    return as_algorithm(policy).with_values({"doubling": True})


@pytest.mark.parametrize("spec", ["ucb:c=0.2", "se:c=0.05", "etc", "moss", "sw-ucb", "batched-elimination"])
def test_each_stage_is_a_fresh_run_with_its_own_horizon(spec):
    algorithm = as_algorithm(spec).with_values({"ties": "first"})
    stages = (table(ROWS[length - 2 : 2 * length - 2].tolist()) for length in (2, 4, 8, 16, 32))
    expected = np.concatenate([played(Run(stage, algorithm))[0] for stage in stages])
    np.testing.assert_array_equal(played(Run(table(ROWS.tolist()), doubled(algorithm)))[0], expected)


@pytest.mark.parametrize("name", [name for name, one in BUILT_IN.items() if not one.stops_itself])
def test_every_rule_restarts_and_explains_itself(name):
    scenario = world_for(name)
    if name == "ucb-knapsack":
        assert "budgets are those of the whole run" in doubled(name).refusal(scenario.setting)
        return
    run = Run(scenario.changed(horizon=14), doubled("gittins:discount=0.5" if name == "gittins" else name))
    for view in snapshots(run):
        check_words(view)
    assert view.bandit.restarted_after == 6
    # Compiled code needs that of its stages.
    assert len({*map(layout_of, view.simulation.policy.rules)}) == 1


def test_a_rule_that_stops_itself_is_refused():
    with pytest.raises(InputError, match="doubling has nothing to restart"):
        Run(load_scenario(MEANS, delta=0.1), "lucb:doubling=true")


def test_the_pulls_do_not_depend_on_the_horizon():
    short, long = (played(Run(load_scenario(MEANS, horizon=T), "exp3:doubling=true"))[0] for T in (40, 200))
    np.testing.assert_array_equal(short, long[:40])


def test_restarts_are_events_and_bring_every_arm_back():
    study = Study([Run(load_scenario([1, 0], horizon=40), "se:c=0.01,doubling=true")], at=30)
    text = screen(study, (120, 40))
    rounds = {
        kind: [one.round for one in study.cursor.events if one.kind == kind and one.round <= 30]
        for kind in EventKind
    }
    assert rounds[EventKind.RESTART] == [2, 6, 14, 30]
    assert rounds[EventKind.ELIMINATION] == [2, 4, 8, 16]
    assert "Restart: its 16 rounds are up" in text and "Restarted at 30  Active 2 of 2" in text


def test_the_bound_is_the_sum_of_the_stages():
    bound = Run(load_scenario(MEANS, horizon=20), "exp3:doubling=true").guarantee
    assert bound.value == pytest.approx(sum(math.sqrt(6 * T * math.log(3)) for T in (2, 4, 8, 16)))
    assert Run(load_scenario(MEANS), "thompson:doubling=true").guarantee is None


def test_a_slate_restarts_too():
    run = Run(load_scenario([0, 0, 1, 1], plays=2, horizon=9), "ucb:c=0.01,doubling=true,ties=first")
    first, last = [0, 1], [2, 3]
    assert played(run)[0].tolist() == [first, last, first, last, last, last, first, last, last]


class Diary(Policy):
    compiles = False

    def start(self, bandit):
        self.lines = []

    def choose(self, bandit):
        self.lines.append((bandit.round, bandit.horizon, int(bandit.pulls.sum()), int(bandit.counts.sum())))
        return bandit.any_arm()


@pytest.mark.parametrize("delay", [0, 3])
def test_a_users_policy_sees_only_its_own_stage(delay):
    end = Run(load_scenario(MEANS, horizon=14, delay=delay), doubled(Diary)).at()
    for rule, horizon in zip(end.simulation.policy.rules, (2, 4, 8), strict=False):
        assert rule.lines == [(t + 1, horizon, t, max(0, t - delay)) for t in range(horizon)]


def test_what_a_users_start_eliminates_holds_for_its_own_stage():
    class Picky(Diary):
        def start(self, bandit):
            bandit.eliminate(bandit.horizon // 4)

        def choose(self, bandit):
            assert bandit.setting.horizon == bandit.horizon
            return int(np.argmax(bandit.eliminated_at))

    assert (
        played(Run(load_scenario(MEANS, horizon=14), doubled(Picky)))[0].tolist()
        == [0] * 2 + [1] * 4 + [2] * 8
    )


def test_stages_keep_their_rounds_while_nobody_is_awake():
    arms = [{"mean": 0.5, "schedule": [True] + [False] * 7}]
    end = Run(load_scenario([], arms=arms, horizon=9), doubled(Diary)).at()
    assert [rule.lines for rule in end.simulation.policy.rules[:3]] == [[(1, 2, 0, 0)], [], [(3, 8, 0, 0)]]


class Planner(Policy):
    """Its array is as long as its horizon."""

    share = 0.5

    def start(self, bandit):
        self.explores = np.arange(bandit.horizon) < self.share * bandit.horizon

    def choose(self, bandit):
        return bandit.any_arm() if self.explores[bandit.round - 1] else bandit.argmax(bandit.means)


def test_a_users_policy_compiles_and_conforms():
    findings = check_policy(doubled(Planner)).findings
    assert {finding.outcome for finding in findings} == {"passed"}, findings


def test_a_users_generators_and_starting_draws_differ_by_stage_and_run():
    class Drawing(Diary):
        def start(self, bandit):
            self.lines, self.generator, self.drawn = [], random.Random(), bandit.uniform()

    def draws(index):
        rules = Run(MEANS, doubled(Drawing), index).at(0).simulation.policy.rules[:3]
        return [draw for rule in rules for draw in (rule.drawn, rule.generator.random())]

    assert draws(0) == draws(0) and len({*draws(0), *draws(1)}) == 12


def test_a_users_policy_cannot_change_its_stages_statistics():
    class Meddler(Diary):
        def observe(self, bandit, arm, reward):
            bandit.means[arm] = 1

    with pytest.raises(PolicyError, match=r"read-only(.|\n)*bandit.means\[arm\] = 1"):
        Run(MEANS, doubled(Meddler)).at(5)


def test_a_users_own_parameter_of_that_name_stays_its_own():
    class Mine(Diary):
        doubling = False

    end = Run(load_scenario(MEANS, horizon=9), doubled(Mine)).at()
    assert end.simulation.policy.doubling and end.bandit.restarted_after == 0
