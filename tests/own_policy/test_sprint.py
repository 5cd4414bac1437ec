"""The one loop that plays a plain policy in the commonest game is the general game."""

import numpy as np
import pytest

from bandit_tui import Policy, PolicyError, Run, compare, load_scenario
from bandit_tui.problems.k_armed import problem
from tests.core.test_replay import state_of
from tests.core.worlds import WORLDS
from tests.own_policy.test_called_back import Diarist, Urn

COINS = load_scenario([0.5, 0.7, 0.3], horizon=300)
SCENARIOS = {
    **WORLDS,
    "coins": COINS,
    "shuffled": load_scenario([0.5, 0.7, 0.3, 0.1], horizon=300, shuffle=True, seed=3),
    "bells": load_scenario([0.5, 0.7, 0.3], horizon=300, distribution="gaussian", sd=0.5),
    "forced": COINS.with_flags(forced=["7:1"]),
}


class Greedy(Policy):
    compiles = False

    def choose(self, bandit):
        return bandit.any_arm() if bandit.uniform() < 0.3 else np.int64(bandit.argmax(bandit.means))


def outcome(scenario, policy, **values):
    run = Run(scenario, Run(scenario, policy).algorithm.with_values(values))
    simulation, states = run.simulation(), []
    try:
        for until in (1, 2, 77, 150, 300):
            run.advance(simulation, until, "interpreted")
            game = simulation.game
            totals = {name: one for name, one in vars(game).items() if isinstance(one, int | float)}
            parts = state_of(game.bandit), state_of(game.environment), game.regret_by_arm.tolist()
            states.append((simulation.t, simulation.done, totals, parts))
            simulation = simulation.clone()
    except PolicyError as error:
        states.append((str(error), simulation.t, simulation.halted))
    return states, getattr(simulation.policy, "diary", None)


def both_ways(monkeypatch, play):
    quick = play()
    monkeypatch.setattr(problem, "can_sprint", lambda game: False)
    return quick, play()


SPRINTED = [name for name, one in SCENARIOS.items() if Run(one, "uniform").blank_simulation().game.sprint]


def test_it_takes_the_plain_games():
    assert {"coins", "shuffled", "bells"} <= {*SPRINTED}


@pytest.mark.parametrize("name", SPRINTED)
@pytest.mark.parametrize("policy", [Greedy, Diarist])
def test_every_number_is_the_same(monkeypatch, name, policy):
    quick, general = both_ways(monkeypatch, lambda: outcome(SCENARIOS[name], policy))
    assert quick == general


@pytest.mark.parametrize("fault", ["choice", "exit", "observe"])
def test_it_fails_alike(monkeypatch, fault):
    quick, general = both_ways(monkeypatch, lambda: outcome(COINS, Diarist, fault=fault))
    assert quick == general
    assert "in round 201" in quick[0][-1][0]


def test_a_default_interval_that_misses_is_noticed(monkeypatch):
    def misses():
        simulation = (run := Run(COINS, Greedy)).simulation()
        simulation.bandit.scale = 0.02
        run.advance(simulation, 299)
        return simulation.game.first_miss_round, simulation.game.last_miss_round

    quick, general = both_ways(monkeypatch, misses)
    assert quick == general != (0, 0)


def test_a_comparison_has_the_runs_that_are_played_alone(monkeypatch):
    scenario = SCENARIOS["shuffled"]
    quick, general = both_ways(monkeypatch, lambda: compare(scenario, [Urn, Greedy], runs=8, jobs=1))
    assert quick.report(curves=True)["results"] == general.report(curves=True)["results"]
    alone = np.mean([Run(scenario, Urn, index).at().regret for index in range(8)])
    assert quick.report()["results"][0]["pseudo_regret"]["mean"] == pytest.approx(alone)
