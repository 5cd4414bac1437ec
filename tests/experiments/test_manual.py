"""The examples in docs/checks.md, docs/experiments.md and docs/your-data.md work as printed."""

import re
from pathlib import Path

import pytest

from bandit_tui import expectations, verify
from bandit_tui.core.metric import ARM_METRICS
from bandit_tui.experiments.lab.plots import LAB_PLOTS
from bandit_tui.scenario.expect_schema import STATISTICS, Expect
from tests.core.worlds import COMPARISON_PLOTS, SEARCHES, SWEEP_PLOTS, WORLDS

METRICS = [
    metric.key for metric in (*WORLDS["bernoulli"].metrics, *SEARCHES["confidence"].metrics, *ARM_METRICS)
]

DOCS = Path(__file__).parents[2] / "docs"
CHECKS, EXPERIMENTS = ((DOCS / name).read_text(encoding="utf-8") for name in ("checks.md", "experiments.md"))


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", page, re.DOTALL)


def test_the_example_scenario_passes(write):
    found = expectations(write(examples(CHECKS, "toml")[0]))
    assert len(found) == 2
    for expectation in found:
        verify(expectation)


def test_every_key_and_plot_is_documented():
    assert [
        key for key in (*Expect.__struct_fields__, *METRICS, *STATISTICS) if f"`{key}" not in CHECKS
    ] == []
    assert [
        name for name in COMPARISON_PLOTS | SWEEP_PLOTS | LAB_PLOTS if f"| `{name}` |" not in EXPERIMENTS
    ] == []


@pytest.mark.parametrize("line", examples(EXPERIMENTS, "sh")[0].splitlines())
def test_the_commands_run(cli, line):
    # Cut down to what the interpreter plays at once.
    line = line.removeprefix("bandit-tui").replace("100..1e5", "1..100")
    assert "seed" in cli(line if "lab" in line else f"{line} --runs 1 --horizon 60").stdout.splitlines()[0]


def test_the_python_example_runs(cli, capsys):
    exec(examples(EXPERIMENTS, "python")[0])
    assert "bandit-tui five-ads -a ucb --run" in capsys.readouterr().out
    assert Path("five-ads.png").read_bytes().startswith(b"\x89PNG")


def test_the_analyst_s_example_runs_as_printed(cli):
    page = (DOCS / "your-data.md").read_text(encoding="utf-8")
    Path("counts.csv").write_text(examples(page, "csv")[0])
    # Cut down to what the interpreter plays at once, which leaves out the two simulated answers.
    first, *others = (line.removeprefix("bandit-tui") for line in examples(page, "sh")[0].splitlines())
    printed = cli(first).stdout + "".join(cli(f"{line} --runs 1 --horizon 60").stdout for line in others)
    for quoted in examples(page, "text")[:2]:
        assert " ".join(quoted.split()) in " ".join(printed.split())
    exec(re.sub(r"epsilon=0.005|horizon=10_000", "runs=1, horizon=60", examples(page, "python")[0]))
