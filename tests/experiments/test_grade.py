import csv
import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tarfile
import time
import zipfile
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import psutil
import pytest

from bandit_tui import InputError, grade
from bandit_tui.experiments.checks import measuring
from bandit_tui.experiments.checks.verdict import judge
from bandit_tui.experiments.grading.assignment import Assignment
from bandit_tui.experiments.grading.confinement import Allowance, Died, confined
from bandit_tui.experiments.grading.files import report_paths
from bandit_tui.experiments.grading.roster import Roster

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="signals and limits are tested on Linux")

MANUAL = (Path(__file__).parents[2] / "docs/grading.md").read_text(encoding="utf-8")
# On constant arms, one pull of each and then the best costs 0.4 + 0.8, and pulling in turn gives each 10.
TASK = """
means = [0.9, 0.5, 0.1]
distribution = "constant"
horizon = 30
[[expect]]
algorithm = "UCB"
points = 2.5
runs = 8
metric = "regret"
statistic = "every"
equals = 1.2
[[expect]]
algorithm = "Turns"
metric = "pulls"
arm = 1
equals = 10
"""
GOOD = """import ctypes, os, subprocess, sys, time
class UCB:
    def __init__(self, num_arms, horizon):
        self.paid = [2] * num_arms
    def give_pull(self):
        pass
        return self.paid.index(max(self.paid))
    def get_reward(self, arm, reward):
        self.paid[arm] = reward
class Turns:
    def initialize(self, n_arms):
        self.t = 0
    def select_arm(self):
        return self.t % 3
    def update(self, arm, reward):
        self.t += 1
"""
IN_A_ROUND = {
    "divides": ("1 / 0", "error", "ZeroDivisionError"),
    "asks": ("input()", "error", "EOFError"),
    "exits": ("sys.exit(0)", "error", "SystemExit"),
    "vanishes": ("os._exit(0)", "error", "ended its process"),
    "segfaults": ("ctypes.string_at(0)", "error", "Segmentation fault"),
    "hogs": ("bytearray(10**9)", "error", "MemoryError"),
    "loops": ("10**10**8", "timeout", "limit of 1 s"),
    "sleeps": ("time.sleep(600)", "timeout", "limit of 1 s"),
}
ON_IMPORT = {"syntax": ("def (:", "error"), "quits": ("sys.exit()", "error"), "né": ("while 1: 0", "timeout")}


def hand_in(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    """The folder in which one class was graded, and the JSON of each student."""
    home = hand_in(tmp_path_factory.mktemp("course"), {"task.toml": TASK})
    child = f"open({str(home / 'pid')!r}, 'a').write(f'{{subprocess.Popen([\"sleep\", \"600\"]).pid}} ')"
    files = {f"{name}.py": GOOD.replace("pass", line) for name, (line, *_) in IN_A_ROUND.items()}
    files |= {f"{name}.py": GOOD + line for name, (line, _) in ON_IMPORT.items()}
    files |= {
        "=1+1 <b>.py": GOOD + "open('task.toml', 'w')",
        "floods.py": GOOD.replace("pass", "print('x' * 10**5); os.write(2, b'x')"),
        "spawns.py": GOOD + child,
        "first.py": GOOD.replace("pass", "return 0"),
        "lacks.py": GOOD.replace("UCB", "Mine"),
        "Zoë 李/hw 1/task.py": "import helper\n" + GOOD,
        "Zoë 李/hw 1/helper.py": "",
        "Zoë 李/hw 1/old/task.py": GOOD.replace("pass", "1 / 0"),
        "Zoë 李/simulator.py": "while True: pass",
        "Zoë 李/__MACOSX/task.py": "class UCB: pass",
    }
    hand_in(home / "in", files)
    line = "grade task.toml in --timeout 1 --memory 300 --json --csv g.csv --junit g.xml --reports out"
    done = subprocess.run(
        [sys.executable, "-m", "bandit_tui", *line.split()], cwd=home, capture_output=True, timeout=300
    )
    assert (done.returncode, done.stderr) == (0, b"")
    return home, {one["name"]: one for one in json.loads(done.stdout)["submissions"]}


def test_each_fault_costs_only_its_own_class_and_is_told_with_its_line(graded):
    home, grades = graded
    for name in ("=1+1 <b>", "floods", "spawns", "Zoë 李"):
        assert [grades[name][key] for key in ("points", "out_of", "status")] == [3.5, 3.5, "graded"]
    for name, (line, status, cause) in IN_A_ROUND.items():
        assert (grades[name]["points"], grades[name]["status"]) == (1, status), name
        fault = grades[name]["checks"][0]["actual"]
        assert cause in fault and fault.endswith(f"{name}.py, line 6: {line}")
    for name, (line, status) in ON_IMPORT.items():
        assert (grades[name]["points"], grades[name]["status"]) == (0, status)
        assert all(one["actual"].endswith(f"{name}.py, line 17: {line}") for one in grades[name]["checks"])
    # Neither the arms' order nor the built-in ucb comes to the rescue.
    assert [(grades[name]["points"], grades[name]["status"]) for name in ("first", "lacks")] == [
        (1, "graded"),
        (1, "error"),
    ]
    assert (home / "task.toml").read_text() == TASK
    for pid in map(int, (home / "pid").read_text().split()):
        assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE

    rows = {row["name"]: row for row in csv.DictReader((home / "g.csv").read_text("utf-8-sig").splitlines())}
    assert [*rows["'=1+1 <b>"].values()] == ["'=1+1 <b>", "3.5", "3.5", "graded", "2.5", "1", ""]
    assert [suite.get("name") for suite in ElementTree.parse(home / "g.xml").getroot()] == [*grades]
    assert len([*(home / "out").iterdir()]) == len(rows) == len(grades) == 17

    report = (home / "out/first.txt").read_text("utf-8")
    words = shlex.split(re.search("open +bandit-tui (.*)", report)[1])
    again = subprocess.run(
        [sys.executable, "-m", "bandit_tui", "run", *words, "--json"],
        cwd=home,
        capture_output=True,
        check=True,
    )
    regret = json.loads(again.stdout)["pseudo_regret"]
    assert regret in map(pytest.approx, (0, 30 * 0.4, 30 * 0.8)) and f"{regret:g}" in report
    assert "--shuffle" in words


def test_each_run_has_its_own_time():
    """The process reports its CPU time with each message, so no clock is needed."""

    def work(send):
        for seconds in (40, 80, 120, 190):
            os.times = lambda seconds=seconds: (seconds, 0, 0, 0)
            send(seconds)

    heard = []
    with pytest.raises(Died, match="limit of 60 s"):
        for message in confined(work, Allowance(60, 1024)):
            heard.append(message)
    assert heard == [40, 80, 120]


def test_the_starter_gives_its_reference_full_marks_and_its_handout_none(cli):
    cli("new homework")
    task = Path("homework/task.toml")
    task.write_text(task.read_text("utf-8").replace("runs = 20", "runs = 3"), "utf-8")
    Path("homework/handout.py").rename("homework/submissions/handout.py")
    exec(re.search("```python\n(.*?)```", MANUAL, re.DOTALL)[1], names := {})
    frame = names["gradebook"].to_frame()
    assert frame.select("name", "points", "out_of").rows() == [
        ("handout", 0, 10),
        ("mistaken", 6, 10),
        ("reference", 10, 10),
    ]
    assert "1 with full marks" in repr(names["gradebook"])
    assert "exists already" in cli("new homework", status=2).stderr


def test_the_manuals_tasks_make_one_assignment(tmp_path):
    tasks = re.findall(r"```toml\n# ([\w.-]+)(.*?)\n(.*?)```", MANUAL, re.DOTALL)
    assignment = Assignment.of(hand_in(tmp_path, {name: text for name, _, text in tasks}), None)
    assert [one.pattern.block.points for one in assignment.exercises] == [1, 1, 1, 0.5, 0.5]


def test_a_rival_and_the_runs_that_blocks_share_are_played_once(write, monkeypatch):
    block = '[[expect]]\nruns = 3\nstatistic = "every"\n'
    better, pulls = 'metric = "regret"\nbetter_than = "ucb1"\n', 'metric = "pulls"\narm = 2\nequals = 1\n'
    assignment = Assignment.of(write(f"means = [1, 0]\nhorizon = 2\n{block}{better}{block}{pulls}"), None)
    assignment.play_rivals(1)
    monkeypatch.setattr(measuring, "play", lambda *_: (pytest.fail("played again") for _ in "x"))
    first, second = (exercise.pattern for exercise in assignment.exercises)
    assert judge(first).actual == "1 against 1"
    assert judge(replace(second, algorithm=first.rival)).passed


def test_ctrl_c_keeps_what_is_finished_and_replaces_no_gradebook(tmp_path):
    stuck = f"open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid()))\ntime.sleep(600)"
    files = {
        "task.toml": TASK,
        "g.csv": "earlier",
        "in/a.py": GOOD,
        "in/b.py": f"{GOOD}time.sleep(0.5)\n{stuck}",
    }
    command = [
        sys.executable,
        "-m",
        "bandit_tui",
        "grade",
        "task.toml",
        "in",
        "--csv",
        "g.csv",
        "--jobs",
        "1",
    ]
    with subprocess.Popen(command, cwd=hand_in(tmp_path, files), start_new_session=True) as program:
        while program.poll() is None and not (tmp_path / "pid").exists():
            time.sleep(0.05)
        os.killpg(program.pid, signal.SIGINT)
    assert (program.returncode, (tmp_path / "g.csv").read_text()) == (130, "earlier")
    assert (tmp_path / "g.partial.csv").read_text().splitlines()[1:] == ["a,3.5,3.5,graded,2.5,1,"]


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--csv in/a/notes.csv", "is an input"),
        ("--junit task.toml", "is an input"),
        ("--reports in", "among the submissions"),
        ("--csv x --junit x", "both name"),
        ("--timeout 0", "timeout is 0"),
    ],
)
def test_bad_flags_are_refused_before_any_work(cli, flags, message):
    hand_in(Path(), {"task.toml": TASK, "in/a/a.py": GOOD, "in/a/notes.csv": ""})
    assert message in cli(f"grade task.toml in {flags}", status=2).stderr


@pytest.mark.parametrize(
    ("block", "message"),
    [
        ('algorithm = "se"', "no .* block that tests a student's class"),
        ('better_than = "ucb2"', "expect #1: unknown algorithm 'ucb2'"),
        ("at = 99999", "expect #1"),
    ],
)
def test_a_mistake_in_the_task_costs_no_student(write, block, message):
    task = write(f'means = [1, 0]\n[[expect]]\nmetric = "regret"\nat_most = 1\n{block}')
    with pytest.raises(InputError, match=message):
        grade(task, write(GOOD, "a.py"))


def test_which_files_are_submissions_and_which_holds_the_class(tmp_path):
    base, own = "class Base:\n def give_pull(self): ...", "import base\nclass A:\n def give_pull(self): ..."
    files = {
        "a.py": "",
        "a/base.py": base,
        "a/own.py": own,
        "B.rar": "",
        "c/1.py": GOOD,
        "c/2.py": GOOD + "#",
    }
    hand_in(tmp_path, files | {"notes.txt": "", ".git/x.py": "", "__MACOSX/a.py": ""})
    submissions, [remark] = Roster.of(hand_in(tmp_path, {"c.zip": "", "d.pdf": ""}))
    assert remark.endswith(": c.zip, d.pdf, notes.txt.")
    found = {one.name: one for one in submissions}
    assert [*found] == ["a", "a.py", "B", "c"]
    assert found["a"].file_of("").name == found["a"].file_of("A").name == "own.py"
    for name, message in (
        ("B", "Unpack"),
        ("a", "no file in"),
        ("c", r"1\.py and 2\.py each define class UCB"),
    ):
        with pytest.raises(InputError, match=message):
            found[name].file_of("UCB")


def test_a_folder_of_tasks_makes_one_gradebook_from_archives_of_any_shape(cli):
    # With the best of two constant arms found at once, 5 rounds earn 4 × 0.9 + 0.5.
    second = 'means = [0.9, 0.5]\ndistribution = "constant"\nhorizon = 5\n[[expect]]\nalgorithm = "UCB"\n'
    files = {"pa/a.toml": TASK, "pa/b.toml": f'{second}metric = "total_reward"\nequals = 4.1'}
    files |= {
        "pa/in/moodle/notes.toml": "x",
        "pa/in/torn.zip": "PK",
        "pa/in/lacks.py": f"import no_such\n{GOOD}",
    }
    hand_in(Path(), files | {"1/task1.py": GOOD, "1/task2.py": ""})
    shutil.make_archive("pa/in/tarred", "gztar", ".", "1")
    shutil.make_archive("pa/in/moodle/1", "zip", "1")
    done = cli("grade pa pa/in --csv g.csv --jobs 1")
    heading, *rows = csv.reader(Path("g.csv").read_text().splitlines())
    assert heading[4:7] == ["#1 a UCB: regret", "#2 a Turns: pulls", "#3 b UCB: total_reward"]
    assert {row[0]: row[1] for row in rows} == {"lacks": "0", "moodle": "4.5", "tarred": "4.5", "torn": "0"}
    assert "torn.zip cannot be unpacked" in rows[-1][-1]
    assert done.stderr.startswith("no_such is not installed, but is imported by lacks.")
    assert "Give the tasks first" in cli("grade pa/in pa", status=2).stderr


def test_an_archive_is_unpacked_afresh_and_inside_its_own_folder(tmp_path):
    def unpacked(name):
        return next(one for one in Roster.of(tmp_path).submissions if one.name == name).unpacked()

    for members in (["old.py"], ["../../up.py", "/top.py", "windows\\deep.py", "__MACOSX/litter.py"]):
        with zipfile.ZipFile(tmp_path / "a.tar.gz", "w") as misnamed:
            for member in members:
                misnamed.writestr(member, "")
        found = [file.relative_to(tmp_path / ".unpacked/a.tar.gz").as_posix() for file in unpacked("a").files]
    assert found == ["top.py", "up.py", "windows/deep.py"]
    with tarfile.open(tmp_path / "b.tar", "w") as tar:
        link = tarfile.TarInfo("link.py")
        link.type, link.linkname = tarfile.SYMTYPE, "../a.tar.gz/up.py"
        tar.addfile(link)
    assert unpacked("b").files == []
    with zipfile.ZipFile(tmp_path / "twice.zip", "w") as outer:
        outer.write(tmp_path / "a.tar.gz", "inner.zip")
    assert [file.name for file in unpacked("twice").sources] == ["top.py", "up.py", "deep.py"]


def test_a_folder_whose_files_share_out_the_classes_is_one_students(tmp_path):
    def names():
        return [one.name for one in Roster.of(tmp_path / "me", ["UCB", "Turns"]).submissions]

    hand_in(tmp_path / "me", {"1.py": "class UCB: ...", "2.py": "class Turns: ...", "cases/1.txt": ""})
    assert names() == ["me"]
    hand_in(tmp_path / "me", {"3.py": "class UCB: ..."})
    assert names() == ["1", "2", "3", "cases"]


def test_a_late_grade_joins_the_gradebook_and_wipes_out_no_other(cli):
    heading = "name,points,out_of,status,#1 UCB: regret,#2 Turns: pulls,error\n"
    before = f"{heading}al,0,3.5,error,0,0,late\nZoë,1,3.5,graded,0,1,\n"
    hand_in(Path(), {"task.toml": TASK, "in/al.py": GOOD, "in/Zoë.py": GOOD, "g.csv": before})
    assert "1 other student" in cli("grade task.toml in --only al --csv g.csv").stderr
    after = before.replace("al,0,3.5,error,0,0,late", "al,3.5,3.5,graded,2.5,1,")
    assert Path("g.csv").read_bytes() == b"\xef\xbb\xbf" + after.encode()
    assert "no submission 'bo'" in cli("grade task.toml in --only bo", status=2).stderr
    for edited in (before.replace("error\n", "error,mine\n"), before.replace(",", ";")):
        hand_in(Path(), {"g.csv": edited})
        assert "would be lost" in cli("grade task.toml in/al.py --csv g.csv", status=2).stderr
    Path("g.csv").write_text(before, encoding="cp1252")
    assert "would be lost" in cli("grade task.toml in/al.py --csv g.csv", status=2).stderr


def test_reports_get_distinct_file_names():
    paths = report_paths(Path("out"), ["Al", "al", "a:b", "a?b", "é" * 125]).values()
    assert [path.stem for path in paths] == ["Al", "al (2)", "a_b", "a_b (2)", "é" * 100]
