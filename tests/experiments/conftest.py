"""Compiling takes seconds for each algorithm and kind of arm, so tests with many rounds keep to etc, ucb and
ucb1 on coins, and etc on Gaussian arms. The rest are small enough for the interpreter.
"""

import shlex

import pytest
from click.testing import CliRunner

from bandit_tui.cli import main


@pytest.fixture
def cli(tmp_path, monkeypatch):
    """Runs a command line in an empty folder, and checks its exit status."""
    monkeypatch.chdir(tmp_path)

    def invoke(line, status=0):
        result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return invoke


@pytest.fixture
def write(tmp_path):
    def write_file(text, name="case.toml"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    return write_file


@pytest.fixture
def swap_rule(monkeypatch):
    """Only the interpreter then plays: a kernel would miss the swap, or keep it for later tests."""

    def swap(rule, choose):
        monkeypatch.setattr("bandit_tui.core.job._kernel_for", lambda job, engine: None)
        monkeypatch.setattr(f"bandit_tui.algorithms.{rule}.choose", choose)

    return swap
