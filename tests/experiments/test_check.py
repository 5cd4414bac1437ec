"""In SCENE etc:m=5 is certain: rounds 1-5 go to Poor, 6-10 to Rich, 11-15 to Fair, and the rest to Rich."""

import json
import shlex
from xml.etree import ElementTree

import pytest

from bandit_tui import InputError, Policy, Run, check, compare, expectations, verify
from bandit_tui.experiments.checks import checking

SCENE = """
horizon = 40
algorithms = ["etc:m=5"]
distribution = "constant"
arms = [{ name = "Poor", mean = 0.0 }, { name = "Rich", mean = 1.0 }, { name = "Fair", mean = 0.7 }]
"""
COINS = 'horizon = 50\nmeans = [0.6, 0.5]\nalgorithms = ["ucb1:c=0.1"]\n'
STUDENT = """
from bandit_tui import Policy
class Stubborn(Policy):
    arm = 0
    def choose(self, bandit):
        print(end="")
        return self.arm
"""


def block(keys):
    return "[[expect]]\n" + keys.replace("; ", "\n") + "\n"


# Once 2·√(0.02·ln 40 / n) is below the gap, se drops an arm: Poor after pass 1, and Fair after pass 4.
@pytest.mark.parametrize(
    ("keys", "right", "wrong"),
    [
        ('metric = "pseudo_regret"', "equals = 6.5", "equals = 6.50001"),
        ('metric = "Realized regret"; runs = 3', "equals = 6.5", "at_least = 6.6"),
        ('metric = "regret"; at = 7', "at_most = 5", "at_most = 4.99"),
        ('metric = "regret"; at = 0', "equals = 0", "at_least = 0.1"),
        ('metric = "regret"; since = 4; at = 12', "equals = 2.6", "equals = 5.6"),
        (
            'metric = "total_reward"; at = "50%"',
            "equals = 14; tolerance = 0.5",
            "equals = 14; tolerance = 0.4",
        ),
        ('metric = "mean_reward"; since = 11; at = 15', "equals = 0.7", "equals = 0.56"),
        ('metric = "best_arm_share"', "at_least = 0.75; at_most = 0.75", "at_least = 0.7; at_most = 0.74"),
        ('metric = "best_arm_share"; since = 16', "equals = 1", "at_most = 0.99"),
        ('metric = "pulls"; arm = "fair"; at = 13', "equals = 3", "equals = 5"),
        ('metric = "active"; at = 14', "equals = 3", "equals = 1"),
        ('metric = "active"; at = 15; runs = 2', 'equals = ["Rich"]', 'equals = ["Rich", 3]'),
        ('metric = "active"; arm = 1', "equals = false", "equals = true"),
        ('metric = "good_event"', "equals = true", "at_most = 0.5"),
        ('metric = "eliminated_at"; algorithm = "se:c=0.02"', "equals = 3", "equals = 9"),
        ('metric = "eliminated_at"; algorithm = "se:c=0.02"; arm = "Fair"', "equals = 9", "equals = 3"),
        (
            'metric = "eliminated_at"; algorithm = "se:c=0.02"; arm = 2; runs = 2',
            "at_least = 99",
            "at_most = 99",
        ),
        ('metric = "regret"', 'better_than = "etc:m=6"', 'better_than = "etc:m=5"'),
        ('metric = "total_reward"; runs = 2', 'better_than = "etc:m=6"', 'better_than = "etc:m=4"'),
    ],
)
def test_each_metric_can_pass_and_can_fail(write, keys, right, wrong):
    report = check(write(SCENE + block(f"{keys}; {right}") + block(f"{keys}; {wrong}")))
    assert [verdict.status for verdict in report.verdicts] == ["passed", "failed"]
    assert not report


def test_each_statistic_is_that_of_compare(write):
    result = compare(write(COINS), runs=20)[0]
    summary = result.regret
    wanted = {
        "mean": summary.mean,
        "median": summary.q50,
        "q05": summary.q05,
        "q95": summary.q95,
        "sd": summary.sd,
    }
    keys = [f'statistic = "{name}"; equals = {value}' for name, value in wanted.items()]
    keys += [f'statistic = "every"; at_most = {result.worst.headline - slack}' for slack in (0, 0.01)]
    report = check(write(COINS + "".join(block(f'metric = "regret"; runs = 20; {one}') for one in keys)))
    assert [verdict.passed for verdict in report.verdicts] == [True] * 6 + [False]


def test_blocks_share_their_runs_but_classes_of_one_name_do_not(write):
    def always(arm):
        return type("Mine", (Policy,), {"choose": lambda self, bandit: arm, "compiles": False})

    block = '[[expect]]\nmetric = "regret"\nat_most = 1\n'
    report = check(write(f"means = [1, 0]\nhorizon = 4\n{block}{block}"), algorithms=[always(0), always(1)])
    assert [verdict.actual for verdict in report.verdicts] == ["0", "4", "0", "4"]


def test_a_failure_gives_the_command_that_opens_the_offending_run(write, cli):
    path = write(COINS + block('metric = "regret"; runs = 20; run = 5; at = 30; at_most = 0.01'), "a b.toml")
    printed = cli("check .", 1).stdout
    assert "expected  at most 0.01" in printed
    [command] = [line.partition("bandit-tui")[2] for line in printed.splitlines() if "bandit-tui" in line]
    assert "a b.toml" in shlex.split(command)
    worst = max(Run(path, index=index).at(30).regret for index in range(5, 25))
    assert json.loads(cli(f"run {command} --json").stdout)["pseudo_regret"] == worst


def test_a_broken_good_event_opens_where_it_broke(write):
    path = write(COINS + block('metric = "good_event"; algorithm = "ucb1:c=0.001"; equals = true'))
    broke = Run(path, "ucb1:c=0.001").at().simulation.game.first_miss_round
    assert check(path).verdicts[0].command.endswith(f"--at {broke}")


def test_bounds_are_tested_in_the_sense_of_their_theorem(write, swap_rule):
    keys = 'algorithm = "ucb:c=0.02"; within_bound = true; runs = 2'
    path = write(SCENE + block(f'metric = "regret"; {keys}') + block(f'metric = "pulls"; arm = 3; {keys}'))
    regret, pulls = check(path).verdicts
    # With b = 0.08·ln 40, they are b/1 + 1 + b/0.3 + 0.3 and b/0.3² + 1.
    assert (regret.passed, regret.expected) == (True, "within the bound 2.57881 (under the good event)")
    assert (pulls.passed, pulls.expected) == (True, "within the bound 4.279 (under the good event)")
    swap_rule("confidence.ucb.Ucb", lambda self, bandit: 2)
    assert check(path).count("failed") == 2


def test_a_bound_that_no_run_put_to_the_test_fails(write):
    [verdict] = check(
        write(COINS + block('metric = "regret"; algorithm = "ucb1:c=1e-6"; within_bound = true'))
    ).verdicts
    assert (verdict.passed, "held in no run" in verdict.actual) == (False, True)


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ('metric = "regret"', "compares nothing"),
        ('metric = "regret"; within_bound = false', "compares nothing"),
        ('metric = "regrets"; equals = 1', "Did you mean 'regret'"),
        ('metric = "regret"; at_mots = 1', "Did you mean 'at_most'"),
        ('metric = "regret"; at_most = nan', "finite"),
        ('metric = "regret"; at_most = 1; at_least = 2', "never pass"),
        ('metric = "regret"; at_most = 1; tolerance = 2', "tolerance goes with"),
        ('metric = "regret"; equals = true', "is a number"),
        ('metric = "regret"; equals = 1; arm = 1', "not about one arm"),
        ('metric = "regret"; equals = 1; at = 41', "outside the run"),
        ('metric = "regret"; equals = 1; at = 4; since = 5', "no rounds"),
        ('metric = "regret"; equals = 1; runs = 1e8', "at most 10,000,000"),
        ('metric = "regret"; equals = 1; algorithm = "Mine"', "add: -a FILE.py:Mine"),
        ('metric = "regret"; better_than = "ucb:d=1"', "unknown parameter"),
        ('metric = "pulls"; equals = 1', "needs an arm"),
        ('metric = "pulls"; arm = 2; algorithm = "ucb"; within_bound = true', "no theorem bounds"),
        ('metric = "active"; equals = ["Ric"]', "Did you mean 'Rich'"),
        ('metric = "best_arm_share"; at_most = 95', "as 0.95"),
        ('metric = "good_event"; better_than = "ucb"', "neither better"),
    ],
)
def test_blocks_that_make_no_sense_are_refused_by_number(write, keys, message):
    with pytest.raises(InputError, match=f"expect #2.*{message}"):
        check(write(SCENE + block('metric = "regret"; equals = 1') + block(keys)))


def test_a_check_with_nothing_to_check_is_an_error(write, cli):
    write(SCENE)
    write("[tool]", "pyproject.toml")
    assert "nothing to check" in cli("check case.toml", 2).stderr
    assert "nothing to check" in cli("check .", 2).stderr
    write(SCENE + block('metric = "regret"; equals = 6.5'), "deeper/other.toml")
    assert "1 passed, 0 failed" in cli("check .").stdout


def test_a_supplied_class_takes_the_blocks_that_name_it_or_nobody(write, cli):
    write(STUDENT, "mine.py")
    blocks = (
        "equals = 40",
        'algorithm = "Stubborn:arm=1"; better_than = "etc"',
        'algorithm = "etc:m=5"; equals = 6.5',
    )
    write(SCENE + "".join(block(f'metric = "regret"; {keys}') for keys in blocks))
    assert "3 passed" in cli("check case.toml -a mine.py:Stubborn").stdout
    write(SCENE + block(f'metric = "regret"; {blocks[2]}'))
    assert "no block tests mine.py:Stubborn" in cli("check case.toml -a mine.py:Stubborn", 2).stderr


def test_a_scenario_never_loads_code(write, cli, tmp_path):
    write("open('ran', 'w')\n" + STUDENT, "mine.py")
    for keys in ('algorithm = "mine.py:Stubborn"; equals = 40', 'better_than = "mine.py:Stubborn"'):
        write(SCENE + block(f'metric = "regret"; {keys}'))
        cli("check case.toml", 2)
    assert not (tmp_path / "ran").exists()


def test_junit_has_passes_failures_and_errors_with_names_as_text(write, cli):
    write(STUDENT, "mine.py")
    blocks = (
        'equals = 40; claim = "<b>[/x] & \\u001b"',
        "equals = 1",
        'equals = 1; algorithm = "Stubborn:arm=7"',
    )
    write(SCENE + "".join(block(f'metric = "regret"; {keys}') for keys in blocks))
    assert "\x1b" not in cli("check case.toml -a mine.py:Stubborn --junit out.xml", 2).output
    suite = ElementTree.parse("out.xml").find("testsuite")
    assert [suite.get(key) for key in ("tests", "failures", "errors")] == ["3", "1", "1"]
    assert "<b>[/x] & " in suite[0].get("name")
    assert suite[1].find("failure").get("message") == "expected 1, but found 40"
    assert "returned 7" in suite[2].find("error").text
    for source in ("case.toml", "mine.py"):
        assert "would be lost" in cli(f"check case.toml -a mine.py:Stubborn --junit {source}", 2).stderr


def test_verify_raises_for_pytest(write):
    right, wrong = expectations(
        write(SCENE + block('metric = "regret"; equals = 6.5') + block('metric = "regret"; equals = 7'))
    )
    verify(right)
    with pytest.raises(AssertionError, match=r"(?s)case #2.*expected  7\nactual    6.5"):
        verify(wrong)


def test_processes_give_the_same_verdicts_in_the_same_order(write, monkeypatch):
    keys = (
        f'metric = "regret"; runs = 5; at_most = 2; algorithm = "{name}"' for name in ("se", "etc", "se:c=1")
    )
    path = write(COINS + "".join(map(block, keys)))
    alone = check(path, jobs=1).report()
    monkeypatch.setattr(checking, "_WORTH_PROCESSES_KERNELS", 0)
    assert check(path, jobs=2).report() == alone
