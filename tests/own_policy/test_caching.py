"""A policy is compiled only for long work, and again only if it has changed."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

from bandit_tui import Policy, Run, compare, load_scenario
from bandit_tui.core.compilable import layout_of
from bandit_tui.core.compiler import cache, identity
from bandit_tui.core.compiler.identity import identity_of
from bandit_tui.core.job import loaded_kernel
from bandit_tui.plugins.guard import qualifying
from bandit_tui.plugins.loading.specs import as_algorithm

SCENARIO = load_scenario([0.5, 0.7, 0.3], horizon=300)
FILES = {
    "mine.py": """
        import tuning
        from base import Base
        from bandit_tui.core.compilable import Compilable
        from math import sqrt as shrunk
        LEVEL, PAIR, WEIGHTS, PART, UNREAD = 2.0, (1, (2, 3)), np.ones(2000), slice(0, 2), 5
        def helper(x, power=3, *, shift=4):
            return inner(x) * power + shift
        def inner(x):
            return shrunk(x + LEVEL)
        def enclosing(kept):
            return lambda self, bandit, arm: kept
        class Held(Compilable):
            def arm(self): return 1
        class Mine(Base):
            c = 1.5
            shown_score = enclosing(0.25)
            def start(self, bandit):
                self.held, self.sum = Held(), 0.0
            def choose(self, bandit):
                self.sum += helper(abs(self.c)) + PAIR[1][0] + WEIGHTS[PART].sum() + tuning.deep.RATE
                return self.held.arm() if self.sum < 100 else self.usual()
            def explain_round(self, view):
                return "words"
    """,
    "base.py": "class Base(Policy):\n    def usual(self): return 2",
    "tuning.py": "import deep",
    "deep.py": "RATE = 0.5",
}


def identity_after(write, old="", new="", main="mine.py", values=""):
    assert not old or "".join(FILES.values()).count(old) == 1
    for name, text in FILES.items():
        write(text.replace(old, new), main if name == "mine.py" else name)
    policy = Run(SCENARIO, as_algorithm(f"{main}:Mine{values}", load_code=True)).blank_simulation().policy
    policy.compile_on(policy.qualification.proposed)
    return identity_of(layout_of(policy))


EDITS = [
    ("self.sum < 100", "self.sum > 100"),
    ("< 100", "< 101"),
    ("= 2.0,", "= 2.5,"),
    ("= 2.0,", "= 2,"),
    ("(2, 3)", "(4, 3)"),
    ("np.ones(2000)", "1.0 + (np.arange(2000) == 1000)"),
    ("np.ones(2000)", "np.ones(2000).view(np.int64)"),
    ("np.ones(2000)", "np.ones((2, 1000))"),
    ("slice(0, 2)", "slice(0, 3)"),
    ("power=3", "power=5"),
    ("shift=4", "shift=5"),
    ("x + LEVEL", "x * LEVEL"),
    ("sqrt as", "log1p as"),
    ("import tuning", "import tuning; abs = float"),
    ("enclosing(0.25)", "enclosing(0.75)"),
    ("return 1", "return 0"),
    ("return 2", "return 0"),
    ("RATE = 0.5", "RATE = 0.6"),
    ("import tuning", "import tuning\n"),
    ("explain_round(self, view)", "observe(self, bandit, arm, reward)"),
    ("Held(), 0.0", "Held(), 0"),
]
HARMLESS_EDITS = [('"words"', '"other words"'), ("2), 5", "2), 6"), ("= 1.5", "= 2.5"), ("), 0.0", "), 1.0")]


def test_each_edit_that_machine_code_could_show_gives_it_another_identity(write):
    unedited = identity_after(write)
    assert [edit for edit in EDITS if identity_after(write, *edit) in (unedited, None)] == []


def test_other_edits_and_parameters_leave_it(write):
    assert (unedited := identity_after(write, values=":c=3.5"))
    assert [edit for edit in HARMLESS_EDITS if identity_after(write, *edit) != unedited] == []


def test_two_files_never_share_code_and_grading_caches_none(write, monkeypatch):
    assert identity_after(write, main="yours.py") != identity_after(write)
    monkeypatch.setattr(identity, "_caches_users_code", True)
    identity.never_cache_users_code()
    assert identity_after(write) is None


def test_short_work_needs_no_compiler(write):
    write("class Mine(Policy):\n    def choose(self, bandit): return 1")
    without_numba = "import sys; sys.modules['numba'] = None; from bandit_tui.cli import main; main()"
    command = [sys.executable, "-c", without_numba, "run", "five-ads", "--horizon", "50", "-a", "mine.py"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


SOFTMAX = """
    class Mine(Policy):
        def start(self, bandit):
            self.total = 0
        def choose(self, bandit):
            weights, arm = np.exp(5 * bandit.means), 0
            left = bandit.uniform() * weights.sum()
            while left > weights[arm]:
                left, arm = left - weights[arm], arm + 1
            self.total += np.tanh(left)
            return arm
    class Odd(Policy):
        def choose(self, bandit):
            return int(round(bandit.uniform(), 1))
"""
AGAIN = """
import sys; sys.modules["bandit_tui.core.compiler.building"] = None
from bandit_tui import Run, load_scenario
from bandit_tui.plugins.loading.specs import as_algorithm
scenario = load_scenario([0.5, 0.7, 0.3], horizon=300)
odd, mine = (Run(scenario, as_algorithm(f"mine.py:{name}", load_code=True)) for name in ("Odd", "Mine"))
simulation = mine.at(engine="compiled").simulation
print(odd.note, bool(simulation.go_back), simulation.policy.total, sep="|", end="")
"""


def test_another_process_compiles_neither_it_nor_what_was_refused(write, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    write(SOFTMAX)
    odd, mine = (Run(SCENARIO, as_algorithm(f"mine.py:{name}", load_code=True)) for name in ("Odd", "Mine"))
    total = mine.at(engine="interpreted").simulation.policy.total
    assert odd.known_note == ""
    assert "round might not give Python's answer (mine.py, line 14)" in odd.note
    assert mine.at(engine="compiled").simulation.policy.total == total
    done = subprocess.run([sys.executable, "-c", AGAIN], capture_output=True, text=True)
    assert (done.stderr, done.stdout) == ("", f"{odd.note}|True|{total}")


IN_BACKGROUND = """
import sys; sys.modules["numba"] = None
from bandit_tui import Run, load_scenario
from bandit_tui.core import job
from bandit_tui.plugins.loading.specs import as_algorithm
job.compile_in_background()
scenario = load_scenario([0.5, 0.7, 0.3], horizon=300)
odd, run = (Run(scenario, as_algorithm(name, load_code=True)) for name in ("other.py:Odd", "mine.py"))
quick, exact = (run.at(engine=engine).simulation for engine in ("compiled", "interpreted"))
print(odd.note[-20:], bool(quick.go_back), quick.policy.sum == exact.policy.sum, sep="|", end="")
"""


def test_a_helper_compiles_it_without_running_its_files(write, monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    write("RATE = 0.5; open('loads', 'a').write('x')", "tuning.py")
    write(SOFTMAX, "other.py")
    write("""
        import tuning
        def shrunk(x):
            return math.sqrt(x) * tuning.RATE
        class Mine(Policy):
            def start(self, bandit):
                self.sum = 0
            def choose(self, bandit):
                while self.sum < bandit.round:
                    self.sum += shrunk(bandit.round) * np.tanh(1.0)
                return int(self.sum) % 3
    """)
    done = subprocess.run([sys.executable, "-c", IN_BACKGROUND], capture_output=True, text=True)
    assert (done.stderr, done.stdout, Path("loads").read_text()) == (
        "",
        "(other.py, line 14).|True|True",
        "x",
    )


LARGE = np.arange(200_000) % 3


def test_it_is_compiled_in_mid_run_as_it_was_when_opened_and_addresses_are_not_kept(monkeypatch, tmp_path):
    class Cycling(Policy):
        stride = 1

        def start(self, bandit):
            self.terms = self.switches = 3

        def choose(self, bandit):
            return LARGE[bandit.round * self.stride]

    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    run = Run(SCENARIO, Cycling)
    run.advance(simulation := run.simulation(), 100, "interpreted")
    assert not simulation.reusable
    assert not simulation.repays_compiling(2.0)
    monkeypatch.setitem(globals(), "LARGE", 0 * LARGE)
    run.advance(simulation, 300, "compiled")
    assert loaded_kernel(simulation)
    assert simulation.repays_compiling(2.0)
    assert simulation.bandit.pulls.tolist() == [100, 100, 100]
    assert cache.read(identity_of(layout_of(simulation.carrier()))) is None


def test_a_comparison_finds_out_only_for_long_work(monkeypatch):
    class Steady(Policy):
        def choose(self, bandit):
            return 0

    asked = []
    monkeypatch.setattr(qualifying.Qualification, "settle", lambda _: asked.append(True))
    monkeypatch.setattr("bandit_tui.core.job._WORTH_COMPILING_SECONDS", 0.0)
    for seconds, is_asked in ((np.inf, False), (0.0, True)):
        monkeypatch.setattr("bandit_tui.plugins.guard.simulation.FIRST_COMPILING_SECONDS", seconds)
        [result] = compare(SCENARIO, [Steady], runs=2, jobs=1).report()["results"]
        assert (result["pseudo_regret"]["mean"], bool(asked)) == (pytest.approx(60), is_asked)


ALIASED = np.zeros(1, np.int64)


def test_a_global_that_a_round_changes_through_an_attribute_is_no_constant():
    class Counting(Policy):
        def start(self, bandit):
            self.count = ALIASED

        def choose(self, bandit):
            self.count[0] += 1
            return ALIASED[0] % 3

    run = Run(SCENARIO, Counting)
    assert "a round changes a variable" in run.note
    assert run.at().bandit.pulls.tolist() == [100, 100, 100]


def test_the_least_used_of_users_entries_make_room(monkeypatch, tmp_path):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "_MOST_OF_USERS", 2)
    names = ["ours", *(f"{identity.USERS} {number}" for number in range(3))]
    for age, name in enumerate(names[:3]):
        cache.write(name, (name,))
        os.utime(cache._paths(name)[0], (age, age))
    cache.read(names[1])
    cache.write(names[3], (names[3],))
    assert [cache.read(name) for name in names] == [(names[0],), (names[1],), None, (names[3],)]
