"""The README's and the guides' commands and code work as printed, and every link leads somewhere."""

import re
import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

import bandit_tui
from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.cli import main
from bandit_tui.scenario.catalog import bundled_scenarios
from tests.manual import pictures

ROOT = Path(__file__).parents[2]
PAGES = {
    path: path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
}
USERS_FILES = {
    "means.txt": "0.9\n0.5\n0.1\n",
    "clicks.csv": "Ad 1,Ad 2\n" + "0,1\n1,0\n0,0\n" * 5,
    "log.csv": "variant,click\n" + "A,1\nB,0\nA,0\nB,0\n" * 5,
    "prices.csv": "date,Old,New\n"
    + "".join(f"2020-01-{day:02},{100 + day},{day if day > 5 else ''}\n" for day in range(1, 20)),
}


def page(name):
    return next(text for path, text in PAGES.items() if path.name == name)


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def succeed(*words):
    outcome = CliRunner().invoke(main, words, catch_exceptions=False)
    assert outcome.exit_code == 0, (words, outcome.output)
    return outcome.stdout


@pytest.mark.parametrize(
    "block",
    [
        block
        for name in (
            "README.md",
            "tutorial.md",
            "recipes.md",
            "data-files.md",
            "algorithms.md",
            "best-arm.md",
            "continuum.md",
            "experts.md",
            "linear.md",
            "slates.md",
            "knapsacks.md",
        )
        for block in blocks(name, "sh")
    ],
)
def test_the_commands_run(block, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in USERS_FILES.items():
        Path(name).write_text(text)
    for line in block.splitlines():
        program, *words = shlex.split(line, comments=True)
        assert program == "bandit-tui"
        if not words or words[0] not in main.commands:
            # The app's first frame, drawn without a terminal.
            assert "round 0 /" in succeed("snapshot", *words)
        else:
            # Cut down to what the interpreter plays at once.
            succeed(*words, *(["--runs", "2", "--horizon", "50"] if words[0] in ("compare", "sweep") else []))
        assert all(
            Path(words[n + 1]).stat().st_size for n, word in enumerate(words) if word in ("--plot", "--csv")
        )


def test_the_tutorial_quotes_the_screen():
    screen = succeed("snapshot", "five-ads", "--at", "2170", "--size", "200x50")
    why = " ".join(line.split("││")[1].strip("│ ") for line in screen.splitlines() if "││" in line)
    assert blocks("tutorial.md", "text")[0].strip() in why


def test_the_api_example_runs_and_every_export_is_described(capsys):
    for block in blocks("python-api.md", "python"):
        exec(block)
    assert "bandit-tui --means 0.9,0.5 --horizon 2000 --seed 3 -a se:c=2 --at 1000" in capsys.readouterr().out
    assert [name for name in bandit_tui.__all__ if not re.search(f"`{name}[`(]", page("python-api.md"))] == []
    assert all(getattr(bandit_tui, name) for name in bandit_tui.__all__)


def test_the_readme_counts_what_there_is_and_lists_every_page():
    readme = page("README.md")
    assert f"{len(BUILT_IN)} algorithms" in readme and f"{len(bundled_scenarios())} lessons" in readme
    assert [path.name for path in PAGES if path.parent != ROOT and f"docs/{path.name}" not in readme] == []


def test_every_picture_is_on_a_page_with_the_command_that_draws_it():
    assert set(pictures.commands()) == {path.stem for path in pictures.FOLDER.iterdir()}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_a_page_and_a_heading(path):
    for target, anchor in re.findall(r"\]\(([\w./-]*)(?:#([\w-]+))?\)", PAGES[path]):
        linked = (path.parent / target).resolve() if target else path
        assert linked.is_file(), target
        headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
        assert not anchor or anchor in [
            re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings
        ]


@pytest.mark.parametrize(
    ("typed", "offered"),
    [("com", "compare"), ("five", "five-ads"), ("run five", "five-ads"), ("five-ads -a kl", "kl-ucb")],
)
def test_the_shell_completes_commands_scenarios_and_algorithms(typed, offered):
    settings = {"COMP_WORDS": f"bandit-tui {typed}", "COMP_CWORD": str(len(typed.split()))}
    outcome = CliRunner().invoke(main, env={**settings, "_BANDIT_TUI_COMPLETE": "bash_complete"})
    assert f"plain,{offered}" in outcome.stdout.splitlines()
