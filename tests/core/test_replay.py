"""A run is the same however it is stepped, copied or compiled."""

import pickle
import tracemalloc

import numpy as np
import pytest

from bandit_tui import Run, load_scenario
from bandit_tui.core.compilable import Compilable, restore
from tests.core.worlds import ROUNDS, WORLDS


def state_of(part):
    """Every number in a simulation, to the bit."""
    return {
        name: state_of(value) if isinstance(value, Compilable) else np.asarray(value, float).tobytes()
        for name, value in vars(part).items()
        if isinstance(value, Compilable | int | float | np.ndarray | np.generic)
    }


def after(run, *stops, engine="interpreted", realised=True):
    simulation = run.simulation(realised=realised)
    for stop in stops:
        run.advance(simulation, stop, engine)
    return simulation


@pytest.mark.parametrize("name", WORLDS)
def test_a_clone_replays_the_same_run_and_leaves_its_original_alone(name):
    run = Run(WORLDS[name], "ucb1")
    straight, original = state_of(after(run, ROUNDS)), after(run, 1, 2, 123)
    checkpoint, at_checkpoint = original.clone(), state_of(original)
    run.advance(original, ROUNDS, "interpreted")
    assert state_of(original) == straight
    assert state_of(checkpoint) == at_checkpoint != straight
    restore(original, checkpoint)
    for simulation in (original, checkpoint):
        run.advance(simulation, ROUNDS, "interpreted")
        assert state_of(simulation) == straight


# Each line costs a compilation, so worlds of one environment class share an algorithm.
@pytest.mark.parametrize(
    ("spec", "realised", "names"),
    [
        (
            "ucb1",
            False,
            ["bernoulli", "equal means", "asleep by chance", "asleep by schedule", "full information"],
        ),
        ("se:c=0.1", True, ["every family"]),
        ("sleeping-ucb", True, ["jumps", "glides", "walks"]),
        ("ucb1:c=1.5", False, ["table", "table with empty cells"]),
        ("etc:m=5", False, ["log"]),
        ("etc:m=5", False, ["pricing"]),
        ("etc:m=5", True, ["contextual"]),
        ("ucb:c=0.1", True, ["adversary"]),
    ],
)
def test_compiled_equals_interpreted(spec, realised, names):
    for name in names:
        scenario = WORLDS[name]
        run = Run(scenario if scenario.setting.sleeping else scenario.changed(forced=["5:1", "250:2"]), spec)
        expected = state_of(after(run, ROUNDS, realised=realised))
        mixed = after(run, 77, engine="compiled", realised=realised)
        run.advance(mixed, 150, "interpreted")
        run.advance(mixed, ROUNDS, "compiled")
        assert state_of(mixed) == expected, name


@pytest.mark.parametrize("name", ["table", "priors"])
def test_a_pickled_scenario_gives_the_same_run(name):
    twin = pickle.loads(pickle.dumps(WORLDS[name]))
    assert state_of(after(Run(twin), ROUNDS)) == state_of(after(Run(WORLDS[name]), ROUNDS))


@pytest.mark.parametrize(("engine", "long"), [("compiled", 10**7), ("interpreted", 12_000)])
def test_memory_is_flat_in_the_horizon(engine, long):
    def peak_bytes(horizon):
        run = Run(load_scenario([0.1, 0.5, 0.9], horizon=horizon), "ucb1")
        run.at(1, engine=engine)
        tracemalloc.start()
        try:
            assert run.at(engine=engine).bandit.pulls.sum() == horizon
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    # By the shorter horizon, the blocks of rewards that are drawn ahead have their full size.
    assert peak_bytes(long) < peak_bytes(2000) + 40_000


def test_pseudo_regret_keeps_its_figures_over_a_long_run():
    end = Run(load_scenario([0.6, 0.5], horizon=3 * 10**6), "ucb1:c=1e6").at(engine="compiled")
    assert end.pseudo_regret == pytest.approx(end.arms[1].pulls * (0.6 - 0.5), rel=1e-15)


@pytest.mark.parametrize("name", WORLDS)
def test_a_pull_pays_its_entry_whatever_was_drawn_ahead_for_another_run(name):
    world = WORLDS[name].environment()
    for key, pulls in ((1, 3), (2, 40)):
        world.begin(key)
        entries = range(1, pulls + 1)
        np.testing.assert_equal(
            [world.pay(0, m, 1) for m in entries], [world.reward(0, m, 1) for m in entries]
        )
