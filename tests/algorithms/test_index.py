"""The shortcuts of index policies change no pull and no verdict."""

from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bandit_tui import Run, load_scenario
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.algorithms.parts.ceilings import Ceilings
from bandit_tui.algorithms.parts.index import IndexPolicy
from bandit_tui.core.game import Setup
from bandit_tui.core.simulation import Simulation
from tests.core.worlds import played

VARIANTS = {
    "ucb": ["ucb:c=0.1"],
    "ucb1": ["ucb1", "ucb1:c=0.05"],
    "greedy": ["greedy", "greedy:initial=1,step=0.5"],
    "kl-ucb": ["kl-ucb", "kl-ucb:c=3"],
    "monotone-ucb": ["monotone-ucb:c=0.1"],
    "gittins": ["gittins:discount=0.5"],
    "sw-ucb": ["sw-ucb", "sw-ucb:window=7"],
    "discounted-ucb": ["discounted-ucb", "discounted-ucb:discount=0.1"],
}


class Plain(Ceilings):
    def highest(self, policy, bandit):
        level = policy.level(bandit, bandit.round)
        return bandit.argmax(np.array([policy.index(bandit, arm, level) for arm in range(bandit.arms)]))

    def reassess(self, policy, bandit, arm):
        pass


def plainly():
    return patch("bandit_tui.algorithms.parts.index.ceilings_for", lambda setting, _: Plain(setting))


@st.composite
def scenarios(draw, pricing):
    """Few distinct means, so that ties abound; with 37 arms the ceilings are kept in a tournament."""
    arms = draw(st.sampled_from([37, 5, 37, 2, 12, 1]))
    keys = {"horizon": 220, "seed": draw(st.integers(0, 1000))}
    forced = [f"{t}:{1 + t % arms}" for t in draw(st.sets(st.integers(1, 220), max_size=20))]
    if pricing:
        return load_scenario([], prices=list(range(1, arms + 1)), forced=forced, **keys)
    means = np.random.default_rng(keys["seed"]).choice([0.0, 0.1, 0.5, 0.9, 1.0], arms)
    keys["distribution"] = draw(st.sampled_from(["bernoulli", "constant", "bernoulli", "gaussian"]))
    twist = draw(st.sampled_from([{}, {"forced": forced}, {"awake": 0.4}, {"full_information": True}]))
    return load_scenario(means, **keys, **twist)


@pytest.mark.parametrize("name", [name for name, one in BUILT_IN.items() if issubclass(one, IndexPolicy)])
@settings(derandomize=True, max_examples=20, deadline=None)
@given(st.data())
def test_the_pulls_are_those_of_the_plain_argmax(name, data):
    scenario = data.draw(scenarios(name == "monotone-ucb"))
    assume(not BUILT_IN[name].refusal(scenario.setting))
    spec = data.draw(st.sampled_from(VARIANTS.get(name, [name])))
    ties = data.draw(st.sampled_from(["random", "random", "first"]))
    run = Run(scenario, f"{spec}{',' if ':' in spec else ':'}ties={ties}")
    with plainly():
        expected = played(run)[0]
    np.testing.assert_array_equal(played(run)[0], expected)


class Coarse(IndexPolicy):
    """Whole-number indices, so that arms with different records often tie for a while and then part."""

    def level(self, bandit, t):
        return t

    def index(self, bandit, arm, level):
        n = bandit.counts[arm]
        return (bandit.sums[arm] + level / 3) // n**0.5 if n else np.inf

    choose = IndexPolicy.highest_index
    alike = IndexPolicy.same_record


class Recent(IndexPolicy):
    """It has state of its own and gives no hints. Arms with one record can tie, and then part."""

    def start(self, bandit):
        super().start(bandit)
        self.latest = np.zeros(bandit.arms)

    def level(self, bandit, t):
        return t

    def update(self, bandit, arm, reward):
        self.latest[arm] = reward

    def index(self, bandit, arm, level):
        n = bandit.counts[arm]
        return (level + 3 * self.latest[arm]) // 7 - n if n else np.inf

    choose = IndexPolicy.highest_index


@pytest.mark.parametrize("rule", [Coarse, Recent])
@pytest.mark.parametrize(
    ("arms", "is_cheap", "keys"), [(6, False, {}), (37, False, {}), (6, True, {}), (6, False, {"awake": 0.6})]
)
def test_ties_by_coincidence_are_not_taken_to_last(rule, arms, is_cheap, keys, monkeypatch):
    monkeypatch.setattr(rule, "_has_cheap_index", is_cheap)

    def pulls(key):
        simulation = Simulation(load_scenario([0.5] * arms, **keys).game(rule(), Setup()))
        simulation.begin(key)
        return [simulation.advance(t) or simulation.game.choice for t in range(1, 600)]

    with plainly():
        expected = [*map(pulls, range(4))]
    assert [*map(pulls, range(4))] == expected


@pytest.mark.parametrize(
    "name", ["ucb", "ucb1", "ucb-tuned", "ucb-v", "kl-ucb", "greedy", "sw-ucb", "discounted-ucb"]
)
def test_the_good_event_is_judged_by_the_interval_that_is_drawn(name):
    scenario = load_scenario([0.5, 0.45], horizon=3000, forced=[f"{t}:1" for t in range(20, 2900)])
    now = Run(scenario, name).at(2950, engine="interpreted")
    for arm, (low, high) in enumerate(zip(now.lcbs, now.ucbs, strict=True)):
        values = np.linspace(1.2 * low - 0.2 * high, 1.2 * high - 0.2 * low, 401)
        values = values[(values > 0) & (values < 1)]
        held = [now.simulation.policy.interval_holds(now.bandit, arm, value) for value in values]
        assert held == ((low <= values) & (values <= high)).tolist()
