import json
import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest

from bandit_tui import InputError, Policy, Run, load_scenario
from bandit_tui.algorithms.confidence.ucb1 import Ucb1
from bandit_tui.plugins.loading.shipping import packed
from bandit_tui.plugins.loading.specs import as_algorithm

TINY = load_scenario([0.2, 0.5, 0.8], horizon=30)
FIXED = """
class Fixed(Policy):
    compiles = False
    arm = 1
    def choose(self, bandit):
        return self.arm
"""


def load(spec):
    return as_algorithm(spec, load_code=True)


def pulls(algorithm):
    return Run(TINY, algorithm).at().bandit.pulls.tolist()


@pytest.mark.parametrize(
    ("spec", "named", "arm"),
    [
        ("mine.py", "mine.py:Fixed", 1),
        ("mine.py:Fixed", "mine.py:Fixed", 1),
        ("mine.py::Fixed", "mine.py:Fixed", 1),
        ("mine.py:arm=2", "mine.py:Fixed:arm=2", 2),
        ("./mine.py:Fixed:arm=0,ties=first", "./mine.py:Fixed:arm=0,ties=first", 0),
    ],
)
def test_ways_to_name_a_class(write, spec, named, arm):
    write(FIXED)
    algorithm = load(spec)
    assert algorithm.spec == named == load(named).spec
    assert pulls(algorithm)[arm] == 30
    assert Run(TINY, algorithm).inputs == algorithm.inputs == (Path("mine.py").absolute(),)


def test_a_drive_letter_is_part_of_the_path():
    with pytest.raises(InputError, match=r"^C:\\nowhere\\mine.py: no such file"):
        load(r"C:\nowhere\mine.py:Fixed:arm=2")


def test_a_scenario_never_runs_a_file(write):
    write("open('ran', 'w').close()\n" + FIXED)
    Path("s.toml").write_text('means = [0.5, 0.6]\nalgorithms = ["mine.py:Fixed"]')
    with pytest.raises(InputError, match="only the command line"):
        load_scenario("s.toml")
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("class A(Policy)\n    pass", r"SyntaxError: expected ':'.\n  mine.py, line 2: class A\(Policy\)"),
        ("import nonesuch", r"ModuleNotFoundError.*\n  mine.py, line 2: import nonesuch"),
        ("sys.exit(1)", r"SystemExit: 1.\n  mine.py, line 2"),
        ("x = 1", "has no subclass of Policy"),
        (FIXED.replace("(Policy)", ""), r"Write 'class Fixed\(Policy\):'"),
        (FIXED.replace("choose", "select"), "has no method choose"),
        (FIXED + FIXED.replace("Fixed", "Other"), "several policies: Fixed, Other"),
        (FIXED + "    start = 0", r"start hides the method start\(\)"),
        (FIXED + "    drawn_as = 'probability'", "Did you mean 'probabilities'"),
        (FIXED + "    def __init__(self, n_arms): pass", r"default for n_arms.*\n  mine.py, line 7"),
    ],
)
def test_a_file_that_cannot_work_says_why(write, text, message):
    with pytest.raises(InputError, match=message):
        load(write(text))


def test_a_misspelt_class_gets_a_suggestion(write):
    with pytest.raises(InputError, match="Did you mean 'Fixed'"):
        load(write(FIXED) + ":fixd")


def test_an_instance_is_refused():
    class Mine(Ucb1):
        pass

    with pytest.raises(InputError, match="no parentheses"):
        as_algorithm(Mine())


def test_reloading_sees_edits_that_keep_the_size_and_the_time(write):
    write("ARM = 0", "helper.py")
    write("from helper import ARM\n" + FIXED.replace("self.arm", "self.arm + ARM"))
    before = load("mine.py:ties=first")
    for name, old, new in (("helper.py", "ARM = 0", "ARM = 2"), ("mine.py", "arm = 1", "arm = 0")):
        stamp = Path(name).stat().st_mtime_ns
        Path(name).write_text(Path(name).read_text().replace(old, new))
        os.utime(name, ns=(stamp, stamp))
    after = before.reloaded()
    assert (pulls(before), pulls(after), after.spec) == ([0, 30, 0], [0, 0, 30], before.spec)


def test_arguments_of_init_and_whole_defaults_are_parameters():
    class Mine(Policy):
        c = 2

        def __init__(self, epsilon=0.1):
            self.product = self.c * epsilon

        def choose(self, bandit):
            return 0

    assert Run(TINY, as_algorithm(Mine).with_values({"c": "1.5", "epsilon": "4"})).policy.product == 6


def test_a_changed_built_in_has_neither_its_name_nor_its_theorem():
    class Mine(Ucb1):
        pass

    run = Run(TINY, Mine)
    assert (run.algorithm.spec, run.algorithm.title, run.guarantee) == ("Mine", "Mine", None)


def test_another_process_plays_the_same_run_without_the_file(write):
    write("""
        from random import randrange
        rng = np.random.default_rng()
        class Mine(Policy):
            def choose(self, bandit):
                return (randrange(3) + rng.integers(3) + np.random.randint(3)) % 3
    """)
    run = Run(TINY, load("mine.py"))
    assert pickle.loads(pickle.dumps(run.algorithm)) == run.algorithm
    Path("mine.py").unlink()
    script = "import pickle, sys; print(next(pickle.load(sys.stdin.buffer).trace()).arms.tolist())"
    other = subprocess.run([sys.executable, "-c", script], input=pickle.dumps(run), capture_output=True)
    assert json.loads(other.stdout) == next(run.trace()).arms.tolist()


def test_packages_register_policies(write, cli, tmp_path, monkeypatch):
    write(FIXED, "registered_policies.py")
    (info := tmp_path / "mine-1.0.dist-info").mkdir()
    (info / "METADATA").write_text("Name: mine\nVersion: 1.0\n")
    names = "My_Fixed = registered_policies:Fixed\nse = registered_policies:Fixed\nbroken = nonesuch:A\n"
    (info / "entry_points.txt").write_text("[bandit_tui.policies]\n" + names)
    monkeypatch.syspath_prepend(tmp_path)

    assert pulls(load_scenario([0.5, 0.6, 0.7], algorithms=["my-fixed:arm=2"]).algorithms[0]) == [0, 0, 30]
    assert pulls("se") == [10, 10, 10]
    listing = cli("list", "--json")
    assert json.loads(listing.stdout)["algorithms"][-1]["name"] == "my-fixed"
    assert "broken: importing nonesuch:A raised ModuleNotFoundError" in listing.stderr


def test_a_package_beside_the_file_is_reloaded_and_is_an_input(write):
    Path("tools/deep").mkdir(parents=True)
    write("from .deep.arms import ARM", "tools/__init__.py")
    write("ARM = 0", "tools/deep/arms.py")
    write("import tools\n" + FIXED.replace("self.arm", "tools.ARM"))
    before = load("mine.py")
    write("ARM = 2", "tools/deep/arms.py")
    assert (pulls(before.reloaded()), pulls(before)) == ([0, 0, 30], [30, 0, 0])
    assert [path.name for path in before.inputs] == ["mine.py", "__init__.py", "arms.py"]
    assert "tools" not in sys.modules


LATE = """
class Late(Policy):
    def choose(self, bandit):
        import helper
        return helper.arm()
"""


def test_each_folder_has_its_own_helper_even_if_imported_late(write):
    for arm, folder in enumerate(("one", "two")):
        Path(folder).mkdir()
        write(f"def arm(): return {arm}", f"{folder}/helper.py"), write(LATE, f"{folder}/mine.py")
    algorithms = [load("one/mine.py"), load("two/mine.py")]
    assert [*map(pulls, algorithms)] == [[30, 0, 0], [0, 30, 0]]


def test_a_helpers_output_keeps_out_of_the_results_and_no_output_replaces_it(write, cli):
    write("print('loaded')\ndef arm():\n sys.stdout.write('asked')\n return 1", "helper.py"), write(LATE)
    words, source = ("--means", "0.5,0.6", "--horizon", "5", "-a", "mine.py"), Path("helper.py").read_text()
    result = cli("run", *words, "--json")
    assert json.loads(result.stdout)["arms"][1]["pulls"] == 5
    assert "loaded\nasked" in result.stderr
    for command, option in (("run", "--trace"), ("compare", "--csv")):
        assert cli(command, *words, option, "helper.py").exit_code == 2
    assert Path("helper.py").read_text() == source


def test_this_package_is_not_taken_for_the_users_code_in_its_clone(write):
    Path("bandit_tui").mkdir(), Path("bandit_tui/__init__.py").touch()
    assert [path.name for path in load(write(FIXED)).inputs] == ["mine.py"]


def test_a_class_that_is_sent_to_another_process_keeps_its_file():
    class Local(Policy):
        def choose(self, bandit):
            return 0

    arrived = pickle.loads(packed(Local, None, "Local"))
    assert arrived.choose.__code__.co_filename == __file__
