"""A user's own world: its luck, its guard, and the commands that take one."""

import json
import pickle
import random
import re
import shlex
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

from bandit_tui import InputError, Policy, PolicyError, Run, check, compare, load_scenario, sweep
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.core.job import loaded_kernel
from bandit_tui.experiments.batch import schedule
from bandit_tui.runs.saving import save_scenario
from bandit_tui.sharing.visitors import without_folders
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.study.cursor.reward_table import table_window
from bandit_tui.study.session.reloading import reload_files
from bandit_tui.study.session.study import Study
from bandit_tui.support.cancel import Cancelled, Reason, Token
from tests.own_policy.test_stopping import once_stuck

PAGE = (Path(__file__).parents[2] / "docs" / "own-world.md").read_text(encoding="utf-8")
CONSTANTS = """
class Constants:
    gap = 0.25
    horizon = 20
    def __init__(self): self.means = [1, 1 - self.gap]
    def reward(self, arm): return self.means[arm]
"""
SUBMISSION = """
class FaultyBanditsAlgo:
    def __init__(self, num_arms, horizon, fault): self.wins, self.losses = np.ones((2, num_arms))
    def give_pull(self): return np.argmax(np.random.beta(self.wins, self.losses))
    def get_reward(self, arm, reward): [self.losses, self.wins][reward][arm] += 1
"""


class Noisy:
    means, horizon = (0.5, 0.5), 150

    def __init__(self):
        self.generator = np.random.default_rng()

    def reward(self, arm):
        return (random.random() + np.random.rand() + self.generator.random()) / 3


class Counting(Noisy):
    """Each pull of an arm halves its mean."""

    def __init__(self):
        super().__init__()
        self.means = [0.5, 0.5]

    def reward(self, arm):
        self.means[arm] /= 2
        return 4 * self.means[arm] * super().reward(arm)


class Dicing(Policy):
    def choose(self, bandit):
        return int(random.random() + np.random.normal() > 0.5)


@pytest.fixture
def world(write):
    return lambda text, settings="", **keys: load_scenario(
        write(text, "w.py") + settings, load_code=True, **keys
    )


def rounds_of(run):
    (stretch,) = run.trace()
    return stretch.arms, stretch.rewards


@pytest.mark.parametrize("kind", [Noisy, Counting])
def test_all_algorithms_meet_the_same_luck_and_leave_the_callers_alone(kind):
    outside = pickle.dumps((random.getstate(), np.random.get_state()))
    (arms, rewards), (others, theirs) = (rounds_of(Run(kind, one)) for one in ("uniform", Dicing))
    for arm in range(2):
        assert rewards[arms == arm][:50].tolist() == theirs[others == arm][:50].tolist()
    assert len(set(rewards)) == 150 and not set(rewards) & set(rounds_of(Run(kind, "uniform", 1))[1])
    assert others.tolist() == rounds_of(Run(load_scenario([1, 0], horizon=150), Dicing))[0].tolist()
    assert outside == pickle.dumps((random.getstate(), np.random.get_state()))


@pytest.mark.parametrize("algorithm", ["uniform", Dicing])
def test_its_state_is_rewound_and_the_table_looks_without_touching(algorithm):
    run = Run(Counting, algorithm)
    cursor, (arms, rewards) = Cursor(run), rounds_of(run)
    for t in (100, 7, 8, 3):
        snapshot = cursor.at(t).snapshot
        table = table_window(cursor, snapshot, range(1, 11))
        assert snapshot.true_means.tolist() == (0.5 ** (1 + np.bincount(arms[:t], minlength=2))).tolist()
        assert [table.entry(arms[n], n + 1).reward for n in range(3)] == rewards[:3].tolist()
        assert np.isnan(table.entry(0, 10).reward) == (t < 9)


def test_means_may_go_by_the_round_and_the_horizon(world):
    text = """
    class Swapping:
        def means(self, t): return [1, 0] if t <= self.horizon / 2 else [0.25, 1]
        def reward(self, arm, t): return self.means(t)[arm]
    """
    first = type("First", (Policy,), {"choose": lambda self, bandit: 0})
    end = Run(world(text, horizon=40), first).at(realised=True)
    assert (end.total_reward, end.regret, end.realised_regret) == (25, 15, None)
    with pytest.raises(InputError, match="pays only the arm pulled"):
        world(text, full_information=True)


def test_each_run_draws_its_own_means(world):
    scenario = world(CONSTANTS.replace("1 - self.gap", "random.random()"))
    runs = [Run(scenario, "etc:m=3", index) for index in range(3)]
    assert len({run.true_means[1] for run in runs}) == 3
    assert [run.at().regret for run in runs] == pytest.approx([3 * (1 - run.true_means[1]) for run in runs])


def test_compiled_code_is_paid_the_same():
    run = Run(load_scenario(Noisy, horizon=5000, shuffle=True), "uniform", 1)
    compiled = run.at(engine="compiled")
    assert loaded_kernel(compiled.simulation) and compiled.arms == run.at(engine="interpreted").arms


@pytest.mark.parametrize("keys", [{}, {"delay": 3}, {"full_information": True}, {"goal": "best-arm"}])
def test_every_algorithm_plays_it_as_it_would_a_scenario(keys):
    class Constant:
        means = (0.75, 0.5, 0.25)

        def reward(self, arm):
            return self.means[arm]

    own = load_scenario(Constant, horizon=30, **keys)
    listed = load_scenario(Constant.means, distribution="constant", horizon=30, **keys)
    for name, policy in BUILT_IN.items():
        assert policy.refusal(own.setting) == policy.refusal(listed.setting)
        if not policy.refusal(own.setting):
            assert Run(own, name).at().values == Run(listed, name).at().values, name


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (
            "def reward(self, arm): return 1 / (1 - arm)",
            r"Arm 2: reward\(\) raised ZeroDiv.*\n  w.py, line 5",
        ),
        ("def reward(self, arm): return 2", r"returned 2, outside its range, 0 to 1.*\n  w.py, line 5"),
        ("def reward(self, arm): pass", "returned None, but must return a number"),
        ("def reward(self, arm): return math.nan", "returned nan, which is no number"),
        ("binary = True", "returned 0.5, but binary allows only"),
        ("means = [0.5, 0.95]", "Arm 2: .* rewards average 0.5, but their mean is stated as 0.95"),
        ("means, sd = [0.5, 4], 1", "Arm 2: 32 rewards average 0.5, but their mean is stated as 4"),
        ("def reward(self, arm): return random.Random().random()", "cannot be rewound"),
        ("def __init__(self): self.means = [random.Random().random()]", "cannot be rewound"),
        ("means = [0.5, 3]", "the mean of Arm 2 is 3, outside its range"),
        ("means = 'high'", "means is 'high', but must be numbers"),
        ("means = []", "from 1 to 10,000 arms"),
        ("del means", "it has no means"),
        ("names = ['Only']", "one for each of the 2 means"),
        ("range = (1, 0)", "the least and the greatest"),
        ("range = (0, math.inf)", "sd is None"),
        ("horizon = 'long'", "w.py: .*horizon"),
        ("def __init__(self): sys.exit()", r"__init__\(\) raised SystemExit.\n  w.py, line 5"),
        ("changes = 1\n    def __init__(self): self.x = (x for x in [])", "cannot be copied for rewinding"),
        ("del reward", "is no world. Give a policy with -a"),
        ("pass\nclass Other(W): pass", "several worlds: W, Other. Name one, as in w.py:W"),
    ],
)
def test_a_mistake_is_named_on_opening(world, body, message, monkeypatch):
    monkeypatch.setattr("bandit_tui.plugins.worlds.own._SAMPLING_SECONDS", np.inf)
    with pytest.raises(InputError, match=message):
        world(f"class W:\n    means = [0.5, 0.5]\n    def reward(self, arm): return 0.5\n    {body}")


def test_a_jackpot_that_is_seldom_won_contradicts_nothing(world):
    text = """
    class W:
        means, {} = [1, 1], {}
        def reward(self, arm): return 1e4 * (random.random() < 1e-4)
    """
    for stated in (("range", (0, 1e4)), ("sd", 100)):
        run = Run(world(text.format(*stated), horizon=3000), "ucb1")
        assert run.at().regret == 0 and (run.guarantee is None) == (stated[0] == "sd")


def test_a_small_error_in_a_mean_shows_as_the_pulls_add_up(world):
    # n·kl(0.5, 0.52) passes 29 at n = 36,221, far beyond the trial and any one block.
    scenario = world("class W:\n    means = [0.5, 0.52]\n    def reward(self, arm): return 0.5")
    environment = Run(scenario).simulation().game.environment
    with pytest.raises(PolicyError, match=r"36,864 rewards average 0\.5, but their mean is stated as 0\.52"):
        for pull in range(1, 40_000, 64):
            environment.reward(1, pull, pull)


def test_what_the_trial_missed_stops_the_run(world):
    text = "class W:\n    means = [0, 0]\n    def reward(self, arm{}):\n        {}"
    late = Study([Run(world(text.format(", t", "return 0 / (t - 90)")), "uniform")], at=200)
    moment = late.settle()
    assert moment.round in (88, 89) and re.search("round 90, Arm .: .*\n  w.py, line 5", moment.notice.text)
    with pytest.raises(PolicyError, match="their mean is stated as 0"):
        Run(world(text.format(", t", "return t > 100"))).at()
    with pytest.raises(PolicyError, match="Add changes = 1"):
        Run(
            world(text.format("", "if self.horizon == 9: self.pulled = arm\n        return 0"), horizon=9)
        ).at()


@pytest.mark.parametrize(("arguments", "when"), [("", "True"), (", t", "t == 60")])
def test_an_endless_loop_is_broken_off(world, arguments, when):
    text = f"""
    class W:
        means = [0]
        def reward(self, arm{arguments}):
            if {when}: open("stuck", "w").close()
            while {when}: pass
            return 0
    """
    with Token() as token, pytest.raises(Cancelled) as caught:
        once_stuck(lambda: token.cancel(Reason.ASKED))
        Run(world(text)).at()
    assert re.search(r"it was stopped.\n  w.py, line [56]", caught.value.detail)


def test_a_parameter_that_nothing_would_read_is_refused(world):
    with pytest.raises(InputError, match=r"no method reads self\.gap"):
        world("class W:\n    gap = 0\n    means = [gap]\n    def reward(self, arm): return 0", ":gap=1")


def test_no_scenario_runs_or_holds_code(write, tmp_path):
    write("open('ran', 'w')", "w.py")
    for keys in ('world = "w.py"', 'rewards = "w.py"', "load_code = true\nmeans = [1]"):
        Path("s.toml").write_text(keys)
        with pytest.raises(InputError):
            load_scenario("s.toml", load_code=True)
    for source in ("w.py", Path("w.py"), "w.py:W"):
        with pytest.raises(InputError, match="never runs code"):
            Run(source)
    with pytest.raises(InputError, match="never names code"):
        save_scenario(Run(Noisy), Path("saved.toml"))
    assert sorted(path.name for path in tmp_path.iterdir()) == ["s.toml", "w.py"]


def test_a_sweep_varies_it_and_each_command_opens_its_run(world, cli):
    Path("task.toml").write_text("means = [0.1]\nhorizon = 30")
    for scenario in (world(CONSTANTS), load_scenario("task.toml", world="w.py", load_code=True, delay=1)):
        swept = sweep(scenario, "gap", "0.5,1", "etc:m=4", runs=1, jobs=1)
        for point, gap in zip(swept.points, (0.5, 1), strict=True):
            run = Run(point.scenario, "etc:m=4")
            report = json.loads(cli("run", *shlex.split(run.command())[1:], "--json").stdout)
            assert report == run.report(run.at()) and report["pseudo_regret"] == 4 * gap
    assert run.command() == "bandit-tui task.toml --world w.py:gap=1 --delay 1 -a etc:m=4"
    assert "is an input" in cli("run", "w.py", "--trace", "w.py").stderr


def test_only_a_class_in_a_file_has_a_command(write, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(tmp_path)
    imported = import_module(Path(write(CONSTANTS, "imported_world.py")).stem)
    assert "imported_world.py:Constants:gap=1" in Run(load_scenario(imported.Constants, gap=1)).command()
    with pytest.raises(InputError, match="no command can open an instance"):
        Run(Noisy()).command()
    run = Run(load_scenario(tmp_path / write(CONSTANTS, "w.py"), load_code=True), "ucb1")
    assert without_folders(run).command() == "bandit-tui w.py -a ucb1"


def test_reloading_keeps_the_round_and_survives_a_broken_file(world, write):
    study = Study([Run(world(CONSTANTS, ":gap=0.5", seed=3), "etc:m=4")], at=10)
    write(CONSTANTS.replace("1 - self.gap", "1 - 2 * self.gap"), "w.py")
    reload_files(study)
    assert (study.settle().lane.snapshot.regret, study.run.scenario.seed) == (4, 3)
    write("class", "w.py")
    with pytest.raises(InputError, match=r"Not reloaded: w\.py: SyntaxError"):
        reload_files(study)


def test_other_processes_play_the_same_runs(world, write, monkeypatch):
    write("def toss(): return random.random()", "tools.py")
    scenario = world("import tools\n" + CONSTANTS.replace("return", "return tools.toss() <"), ":gap=0.5")
    alone = compare(scenario, ["ucb1", Dicing], runs=4, jobs=1).report()
    Path("w.py").unlink()
    monkeypatch.setattr(schedule, "_WORTH_PROCESSES_SECONDS", 0)
    assert compare(scenario, ["ucb1", Dicing], runs=4, jobs=2).report()["results"] == alone["results"]


def test_a_task_is_checked_in_it(write):
    Path("task.toml").write_text('[[expect]]\nalgorithm = "etc:m=2"\nmetric = "regret"\nequals = 0')
    assert check("task.toml", world=Noisy) and not check("task.toml", world=Counting)


def test_the_manual_and_the_starter_work(write, cli):
    for name, text in re.findall(r"```\w+\n# (\w+\.\w+)\n(.*?)```", PAGE, re.DOTALL):
        Path(name).write_text(text, encoding="utf-8")
    Path("submissions").mkdir()
    write(SUBMISSION, "submissions/task3.py")
    lines = re.findall(r"^bandit-tui (.*)", PAGE, re.MULTILINE)
    lines += ["run shops.py --horizon 99", "run tiring.py", "new my_world.py", "check my_world.py"]
    for command, *words in map(shlex.split, lines):
        few = ["--runs", "2", "--horizon", "50"] * (command in ("compare", "sweep"))
        outcome = cli(*["snapshot"] * command.endswith(".py"), command, *words, *few)
        assert outcome.exit_code == 0, outcome.output
        assert command != "grade" or re.search(r"task3 .*1 .*graded", outcome.stdout), outcome.stdout


@pytest.mark.parametrize("lesson", ["ellipse", "limited-supply", "zooming"])
def test_a_problem_with_arms_of_its_own_says_so_to_a_world(lesson):
    with pytest.raises(InputError, match=f"{lesson}: this problem has arms of its own"):
        load_scenario(lesson, world=Noisy)
