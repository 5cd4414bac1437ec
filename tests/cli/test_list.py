"""`list`: its weeks, its search, and what fits a scenario."""

import pytest

from tests.cli.test_run import invoke, json_of


def names_in(line):
    return {one["name"] for entries in json_of(f"list {line}").values() for one in entries}


@pytest.mark.parametrize(
    ("line", "found", "left_out"),
    [
        ("THOMPSON", {"thompson", "priors"}, {"se", "five-ads"}),
        ("week 1", {"greedy", "concentration"}, {"ucb1", "exp3", "jumps"}),
        ("bayesian", {"gittins", "priors"}, {"ucb1"}),
        ("hyped film", {"priors"}, {"thompson"}),
        ("--for sleeping", {"sleeping-ucb", "ucb1", "food-stalls"}, {"se", "lucb", "five-ads"}),
        ("ucb --for sleeping", {"kl-ucb"}, {"ucb", "uniform"}),
        ("--goal best-arm --delta 0.1", {"lucb", "peeking"}, {"sequential-halving", "halving", "five-ads"}),
        ("--means 1,2 --distribution gaussian", {"se", "five-ads"}, {"exp3"}),
    ],
)
def test_words_and_a_scenario_narrow_it(line, found, left_out):
    assert names_in(line) & (found | left_out) == found


def test_a_week_has_its_lessons_and_then_its_algorithms():
    lines = [line.split()[:2] for line in invoke("list week 3").stdout.splitlines()[:4]]
    assert lines == [
        ["Week", "3:"],
        ["lesson", "sleeping"],
        ["lesson", "food-stalls"],
        ["-a", "sleeping-ucb"],
    ]


def test_a_scenario_given_as_a_word_is_pointed_to_the_flag():
    assert "list --for five-ads" in invoke("list five-ads").stdout
    assert invoke("list mine.toml").stdout.splitlines() == [
        "Nothing matches 'mine.toml'. Try fewer words.",
        "For what fits that scenario: bandit-tui list --for mine.toml",
    ]


def test_stops_are_listed_with_the_command_that_opens_them(tmp_path):
    (file := tmp_path / "mine.toml").write_text(
        'title = "Mine"\nmeans = [0.9, 0.5]\n'
        '[[tour]]\nat = "50%"\nalgorithm = "NotGiven"\ncaption = "It has {regret}. And more."\n'
        '[[tour]]\nevent = "elimination"\nview = "proof"\ncaption = "Out."\nquestion = "Why {arm}?"\n'
    )
    assert invoke(f"list {file} --stops").stdout.splitlines()[:3] == [
        f"Mine: bandit-tui {file} --stop N",
        "  1  run    at 50%       It has ….",
        "  2  proof  elimination  Why …?",
    ]
    assert "…" not in invoke("list --stops").stdout
    headings = [line for line in invoke("list week 3 --stops").stdout.splitlines() if line[:1].strip()]
    assert [line.split()[-3] for line in headings] == ["sleeping", "food-stalls"]
