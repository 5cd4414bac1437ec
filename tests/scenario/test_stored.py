"""Stored scenarios must open in every later release. Add to stored/, and never edit what is there."""

import tomllib

import pytest

from bandit_tui import Run, load_scenario
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core.draws import word
from bandit_tui.problems.k_armed import schema
from tests.algorithms.pairings import FURTHER_RULES, IDENTIFYING, LINEAR_RULES
from tests.core.worlds import reward_table
from tests.scenario import pins

STORED = pins.STORED
FIRST_MEANS = {
    "arms": [2, 0.25, 0.25, 0.25],
    "means": [0.9, 0.5],
    "pricing": [0.75, 1],
    "adversary": [None, None],
    "contextual": [0.5],
    "random-means": [0.75, 0.75],
    "table": [1, -0.5],
    "adversarial-table": [None, None],
    "log": [1, 3],
    "counts": [0.25, 0.75],
    "workbook": [0.125, 0.5],
    "costs": [-0.75, -0.25],
    "curve": [0.75],  # Zooming begins in the middle.
    "cascade": [0.25, 0.5, 0.75],
    "budgets": [0.75, 0.25, 0],
    "supply": [0.1875, 0.25, 0],
    "linear": [0.5, 0.5, 0],
    "random-vectors": [0, 0],
    "experts": [0.25, 0.75],
    "late": [0.75, 0.25],
    "weighted-log": [0.25, 0.5],
    "shuffled": [0.5, 0.9],  # The top bit of word 1 in the stream of its deal is set.
}


@pytest.mark.parametrize("path", sorted(STORED.glob("*.toml")), ids=lambda path: path.stem)
def test_a_stored_scenario_opens_with_its_meaning(path):
    assert [arm.true_mean for arm in Run(path).at(0).arms] == FIRST_MEANS[path.stem]


def test_the_stored_scenarios_use_every_key():
    files = [tomllib.loads(path.read_text(encoding="utf-8")) for path in STORED.glob("*.toml")]
    arms = [arm for file in files for arm in file.get("arms", ())]
    for block, tables in (
        (schema.KArmedFile, files),
        (schema.Arm, arms),
        (schema.MeanChange, [change for arm in arms for change in arm.get("changes", ())]),
        (schema.Prior, [file.get("prior", {}) for file in files]),
    ):
        assert set().union(*tables) >= set(block.__struct_fields__)


def test_a_seed_names_the_same_rewards_in_every_release():
    key = 7
    for counter in (1, 3, 1, 2):  # The seed's runs, run 2, its rewards, the second arm.
        key = word(key, counter) >> 1
    expected = [word(key, m) / 2**64 < 0.3 for m in range(1, 101)]
    assert reward_table(load_scenario([0.5, 0.3], seed=7, horizon=100), run=2)[:, 1].tolist() == expected


# A scenario with new keys has no pins until a release can play it.
@pytest.mark.parametrize("name", sorted({name for name, _, _ in pins.pinned()}))
def test_a_stored_scenario_plays_the_runs_of_its_release(name):
    cases, pinned = [case for case in pins.CASES if case[0] == name], pins.pinned()
    assert {case: pins.play(*case) for case in cases} == {case: pinned[case] for case in cases}


def test_every_released_algorithm_has_pins_in_which_it_plays():
    playing = {
        spec.partition(":")[0] for (_, spec, _), result in pins.pinned().items() if result != "refused"
    }
    assert playing == set(BUILT_IN) - {
        *IDENTIFYING,
        "batched-elimination",
        "zooming",
        "exp4",
        "ucb-knapsack",
        *LINEAR_RULES,
        *FURTHER_RULES,
    }
