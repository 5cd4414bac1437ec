"""A compiled game that calls a plain Python policy is the interpreter's game."""

import random

import numpy as np
import pytest

from bandit_tui import Policy, PolicyError, Run, compare, load_scenario
from bandit_tui.core import job
from bandit_tui.core.job import loaded_kernel
from bandit_tui.plugins.guard.simulation import GuardedSimulation
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.support.cancel import Cancelled, Reason, Token, current_token

# Late rewards set the most of the bandit's numbers, and set some of them back.
SCENARIO = load_scenario([0.5, 0.7, 0.3], horizon=300, awake=0.6, delay=3)
ENGINES = ("interpreted", "compiled")


def numbers_of(bandit):
    return repr({name: np.array(one).tolist() for name, one in vars(bandit).items() if name != "setting"})


class Diarist(Policy):
    """Uses all that it can, writes down all that it sees, and fails in a way of one's choosing."""

    drawn_as, fault = "probabilities", ""

    def start(self, bandit):
        self.diary, self.toss = [], bandit.uniform

    def write(self, bandit, *more):
        self.diary.append((numbers_of(bandit._bandit), *more))

    def choose(self, bandit):
        self.write(bandit, self.toss(), random.random())
        if bandit.round % 50 == 0:
            bandit.restart()
        if bandit.round > 200 and self.fault == "choice":
            return "two"
        if bandit.round > 200 and self.fault == "exit":
            raise SystemExit
        return np.int64(bandit.any_arm())

    def observe(self, bandit, arm, reward):
        self.write(bandit, arm, reward)
        bandit.eliminate(arm), bandit.commit(np.int64(arm))
        if bandit.round > 200 and self.fault == "observe":
            self.diary[10**6]

    def after_pull(self, bandit, arm):
        self.write(bandit, arm)
        bandit.end_phase()

    def shown_score(self, bandit, arm):
        return 1 / (2 + arm + bandit.round)

    def confidence_radius(self, bandit, arm):
        return 9 / bandit.round


def outcome(engine, fault):
    run = Run(SCENARIO, Run(SCENARIO, Diarist).algorithm.with_values({"fault": fault} if fault else {}))
    simulation, error = run.simulation(), ""
    try:
        for until in (1, 2, 77, 150):
            run.advance(simulation, until, engine)
            simulation = simulation.clone()
        run.advance(simulation, 300, engine)
    except PolicyError as raised:
        error = str(raised)
    assert engine == "interpreted" or loaded_kernel(simulation)
    game = simulation.game
    totals = simulation.t, simulation.halted, game.pseudo_regret, game.total_reward, game.first_miss_round
    return error, totals, numbers_of(simulation.bandit), simulation.policy.diary


@pytest.mark.parametrize(
    ("fault", "line"),
    [("", ""), ("choice", 'return "two"'), ("exit", "raise SystemExit"), ("observe", "self.diary[10**6]")],
)
def test_it_sees_and_does_the_same_and_fails_alike(fault, line):
    interpreted, compiled = (outcome(engine, fault) for engine in ENGINES)
    assert compiled == interpreted
    assert compiled[0].endswith(line)
    assert bool(compiled[0]) == bool(fault)


class Stuck(Policy):
    """Has the same kernel as the diarist."""

    interrupts, compiles, confidence_radius = False, False, Diarist.confidence_radius

    def choose(self, bandit):
        while bandit.round > 200 and bandit.awake.all():
            if self.interrupts:
                raise KeyboardInterrupt
            current_token().cancel(Reason.ASKED)
        return bandit.any_arm()


def test_a_token_and_ctrl_c_stop_it_at_its_line(caplog):
    run = Run(SCENARIO, Stuck)
    with Token(), pytest.raises(Cancelled) as caught:
        run.at(engine="compiled")
    assert "it was stopped.\n  test_called_back.py, line" in caught.value.detail
    with pytest.raises(KeyboardInterrupt):
        Run(SCENARIO, run.algorithm.with_values({"interrupts": True})).at(engine="compiled")
    assert caplog.text.strip().endswith("raise KeyboardInterrupt")


def test_only_many_rounds_repay_it_and_the_app_steps_in_python():
    run = Run(SCENARIO, Diarist)
    assert run.simulation().repays_compiling(60.0, 10**6)
    assert not run.simulation().repays_compiling(60.0, 10**4)
    assert Cursor(run).replay.furthest.engine_for("compiled") == "interpreted"


class Urn:
    def __init__(self, num_arms, horizon):
        self.sums = [1] * num_arms

    def give_pull(self):
        return random.choices(range(len(self.sums)), self.sums)[0]

    def get_reward(self, arm, reward):
        self.sums[arm] += reward


def test_a_comparison_of_another_form_is_the_same(monkeypatch):
    scenario = load_scenario([0.5, 0.7, 0.3], horizon=300, delay=2)
    interpreted = compare(scenario, [Urn], runs=3, jobs=1).report()["results"]
    monkeypatch.setattr(GuardedSimulation, "repays_compiling", lambda *_: True)
    monkeypatch.setattr(job, "_kernels", {})
    assert compare(scenario, [Urn], runs=3, jobs=1).report()["results"] == interpreted
    assert [layout.calls_python for layout, kernel in job._kernels.items() if kernel] == [True]
