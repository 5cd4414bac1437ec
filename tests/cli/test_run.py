import csv
import json
import re
import shlex
from pathlib import Path

import click
import pytest
from click.testing import CliRunner

from bandit_tui.cli import main
from bandit_tui.cli.given import runs_from
from bandit_tui.cli.run import run_command
from bandit_tui.support.text import width_of
from tests.core.worlds import arms

PROJECT = Path(__file__).parents[2]
ODD_NAMES = ["[/x]", "=1+1", "广告", "it's $HOME", '-a,"b"', "a=b:c", "\x1b[2J", "long " * 40 + "one"]
FILES = {
    "hand.toml": 'distribution = "constant"\nhorizon = 4\n'
    + arms('name = "A", mean = 1, schedule = [1, 1, 0, 0]', 'name = "=B", mean = 0.25, schedule = [1, 1, 0]'),
    "odd.toml": "horizon = 30\nrun = 3\nmean = 0.5\n" + arms(*(f"name = {json.dumps(n)}" for n in ODD_NAMES)),
    "it's a table.csv": 'a,b,"c,d"\n1,2,4\n2,1,3\n4,3,3\n',
    "-log.csv": "the ad,paid\nx,1\ny,0\nx,0\ny,3\n",
    "list": "ad,score\nx,1.5\ny,2.5\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def invoke(line):
    return CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)


def json_of(line):
    result = invoke(line + " --json")
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout, parse_constant=pytest.fail)


def run_and_round(command, words):
    with main.commands[command].make_context(command, words) as context:
        return runs_from(context.params)[0], context.params["at"]


def test_json_by_hand():
    radius = pytest.approx(1 + 3.330218)  # √(8 ln 4)
    report = json_of("run hand.toml --at 1 --realised --seed 9 --run 2 --force 1:A")
    first, second = report.pop("arms")
    assert report == {
        "scenario": "hand",
        "algorithm": "sleeping-ucb",
        "seed": 9,
        "run": 2,
        "horizon": 4,
        "round": 1,
        "total_reward": 1,
        "pseudo_regret": 0,
        "realised_regret": 0,
        "best_arm_share": 1,
        "good_event": True,
        "bound": None,
    }
    state = {"active": True, "awake": True, "eliminated_at": None}
    assert first == {
        "name": "A",
        "true_mean": 1,
        "pulls": 1,
        "mean": 1,
        "lcb": pytest.approx(-2.330218),
        "ucb": radius,
        **state,
    }
    assert second == {
        "name": "=B",
        "true_mean": 0.25,
        "pulls": 0,
        "mean": None,
        "lcb": None,
        "ucb": None,
        **state,
    }


def test_the_summary():
    lines = invoke("run --means 1,0 --distribution constant --horizon 100 -a se:c=0.1").stdout.splitlines()
    words = [" ".join(line.split()) for line in lines]
    assert "round 100 / 100" in words
    assert "Arm 2 0.000 2 0.000 -0.480 0.480 eliminated in round 4" in words
    assert {"total reward 98", "pseudo-regret 2", "good event holds"} <= set(words)


def test_names_show_literally_and_keep_the_columns_aligned():
    printed = invoke("run odd.toml").stdout
    rows = [line for line in printed.splitlines() if line.endswith("active")]
    assert len({width_of(row) for row in rows}) == 1
    assert [row.split("  ")[0] for row in rows[:6]] == ODD_NAMES[:6]
    assert "\x1b" not in printed


def test_the_trace():
    assert invoke("run hand.toml --trace t.csv").exit_code == 0
    assert list(csv.reader(Path("t.csv").read_text().splitlines())) == [
        ["round", "arm", "reward", "pseudo_regret"],
        ["1", "A", "1.0", "0.0"],
        ["2", "'=B", "0.25", "0.75"],
        ["3", "", "", "0.75"],
        ["4", "'=B", "0.25", "0.75"],
    ]
    for at in (0, 2):
        invoke(f"run hand.toml --trace t.csv --at {at}")
        assert len(Path("t.csv").read_text().splitlines()) == 1 + at


def test_a_trace_of_several_stretches_has_every_round_once(monkeypatch):
    monkeypatch.setattr("bandit_tui.runs.run._STRETCH_ROUNDS", 7)
    total = json_of("run odd.toml --trace t.csv")["total_reward"]
    rows = list(csv.DictReader(Path("t.csv").read_text(encoding="utf-8").splitlines()))
    assert [int(row["round"]) for row in rows] == list(range(1, 31))
    assert sum(float(row["reward"]) for row in rows) == total


def test_what_was_read_goes_to_stderr():
    result = invoke("""run "it's a table.csv" --json""")
    assert "3 arms and 3 rounds" in result.stderr
    assert json.loads(result.stdout)["horizon"] == 3


def test_flags_that_hold_a_list_may_also_repeat():
    assert [arm["true_mean"] for arm in json_of("run --means 90%,0.5 --means 0 --at 0")["arms"]] == [
        0.9,
        0.5,
        0,
    ]
    for columns in ("""'b, "c,d",a'""", """b --columns '"c,d",a'"""):
        chosen = json_of(f"""run "it's a table.csv" --columns {columns}""")["arms"]
        assert [arm["name"] for arm in chosen] == ["b", "c,d", "a"]


def test_the_run_index_comes_from_the_flag_or_else_the_file():
    assert [json_of(f"run odd.toml {flag}")["run"] for flag in ("", "--run 0")] == [3, 0]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "no scenario is given"),
        ("five-add", "Did you mean 'five-ads'?"),
        ("five-ads.toml", "Did you mean the bundled 'five-ads'?"),
        ("hnad.toml", "Did you mean 'hand.toml'?"),
        ("nope.toml", "nope.toml: no such file. Check the path."),
        (".", "is a folder"),
        ("--means 0.9 0.5", "join it on with a comma"),
        ("--means 0,9,0,5 --distribution gaussian", "commas inside its numbers"),
        ("--means 0.9,0.5 --sd 2", "takes no sd"),
        ("--means 0.5 --horizon 10.000", "--horizon: '10.000' is not a whole number"),
        ("--means 0.5 --horizon 1e10", "at most 1,000,000,000"),
        ("--means " + "1," * 10_001, "at most 10,000"),
        ("hand.toml --at 5", "round 5 is outside the run"),
        ("hand.toml --run -1", "must be from 0 to 9,999,999"),
        ("hand.toml -a se", "Use sleeping-ucb"),
        ("hand.toml -a ucb1 -a ucb1", "Use compare"),
        ("hand.toml -a ucb1:c=nan", "c is nan"),
        ("hand.toml --force 1:A,2:A", "each pull on its own"),
        ("hand.toml --force 3:A --trace t.csv", "which is asleep"),
        ("hand.toml --mean 0.9,0.5", "ARM=MEAN"),
        ("hand.toml --trace ./hand.toml", "is an input"),
        ("hand.toml --force '1:\x1b[2J'", "unknown arm '\ufffd[2J'"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_input_gets_a_short_message_and_changes_no_file(line, message):
    result = invoke("run " + line)
    assert (result.exit_code, result.stdout) == (2, "")
    assert message in result.stderr
    assert len(result.stderr) < 250
    assert {path.name: path.read_text(encoding="utf-8") for path in Path().iterdir()} == FILES


@pytest.mark.parametrize(
    "line",
    [
        "five-ads --horizon 1e2 --seed 0 --run 4 -a ucb1:c=0.1,ties=first",
        "--means 0.0,9,0,-5 --distribution gaussian --sd 0.3 --full-information --horizon 50",
        "--means 0.0,9,0,5 --distribution constant --horizon 50",
        "odd.toml",
        "odd.toml --run 0 " + " ".join(f"--mean {n}=0.{n} --force {n}:{9 - n}" for n in range(1, 9)),
        "odd.toml --force 2:a=b:c --mean a=b:c=1",
        """"it's a table.csv" --columns '"c,d",a' --returns --range -1 1.5 --header --decimal point""",
        """"it's a table.csv" --adversarial --horizon 2""",
        "./-log.csv --arm-column 'the ad' --reward-column paid --horizon 40",
        "./list --arm-column ad --mean-column score --range 1 3 --mean x=2.75 --horizon 40",
    ],
)
def test_a_runs_command_opens_the_same_run(line):
    run, _ = run_and_round("run", shlex.split(line))
    program, *words = shlex.split(run.command(at=2))
    assert program == "bandit-tui"
    assert words[0] not in main.commands
    twin, at = run_and_round("open", words)
    assert at == "2"
    assert twin.report(twin.at()) == json_of("run " + line)


def test_list_shows_every_scenario_and_algorithm():
    listing, printed = json_of("list"), invoke("list").stdout
    scenarios, algorithms = (
        {one["name"]: one for one in listing[key]} for key in ("scenarios", "algorithms")
    )
    assert set(scenarios) == {path.stem for path in (PROJECT / "scenarios").glob("*.toml")}
    assert scenarios["five-ads"]["title"]
    assert algorithms["se"] == {
        "name": "se",
        "title": "Successive Elimination",
        "parameters": {"c": 8, "ties": "random", "doubling": False},
        "group": "Elimination and optimism",
        "week": 2,
    }
    assert algorithms["etc"]["parameters"]["m"] is None
    assert all(f"  {name} " in printed for name in (*scenarios, *algorithms))


def test_the_manual_names_exactly_the_flags_of_run():
    page = (PROJECT / "docs" / "command-line.md").read_text(encoding="utf-8")
    options = [option for option in run_command.params if isinstance(option, click.Option)]
    flags = {flag for option in options for flag in option.opts + option.secondary_opts if flag != "-a"}
    assert set(re.findall(r"--[a-z][a-z-]*", page)) - {"--help", "--version", "--for", "--stops"} == flags


@pytest.mark.parametrize(
    ("name", "flags", "count", "horizon"),
    [
        ("Ads_CTR_Optimisation.csv", "-a ucb1:c=1.5,ties=first", 10, 10_000),
        ("stock_prices.csv", "--returns --at 50", 20, 7125),
        ("open_bandit_log.csv", "--arm-column item_id --reward-column click --at 50", 34, 10_000),
        (
            "caption_509_round2.csv",
            "--arm-column caption --mean-column score --range 1 3 --at 50",
            27,
            10_000,
        ),
    ],
)
def test_public_files(name, flags, count, horizon):
    path = PROJECT.parent / "shared" / "data" / name
    if not path.exists():
        pytest.skip(f"{name} is not ours to ship, and is not in ../shared/data")
    report = json_of(f"run {shlex.quote(str(path))} {flags}")
    assert (len(report["arms"]), report["horizon"]) == (count, horizon)
    if name.startswith("Ads"):
        assert report["total_reward"] == 2178
        assert [arm["pulls"] for arm in report["arms"]] == [
            705,
            387,
            186,
            345,
            6323,
            150,
            292,
            1170,
            256,
            186,
        ]
