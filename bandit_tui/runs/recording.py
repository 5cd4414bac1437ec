"""A run's pulls as a record, against which another algorithm can be stepped."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from bandit_tui.datafiles.shapes import PullRecord
from bandit_tui.problems.catalog import posed
from bandit_tui.runs.origin import Origin
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.errors import InputError

# These say how the rewards came about, which no longer matters once they are paid.
_ABOUT_REWARDS = ("kind", "binary", "changes", "random_means", "from_data", "in_python")


def pulls_of(run: Run, until: int | None = None) -> tuple[Ints, Floats]:
    """The arm and the reward of each round."""
    if run.scenario.forced:
        raise InputError("a forced pull is not the policy's own. Leave it out.")
    if reason := run.scenario.problem.why_no_diff:
        raise InputError(f"these pulls cannot be held against an algorithm, since {reason}.")
    _, arms, rewards, _ = zip(*run.trace(until, totals=False), strict=True)
    if arms[0].ndim > 1:
        raise InputError("only runs of one arm a round can be held against an algorithm.")
    return np.concatenate(arms), np.concatenate(rewards)


def record_of(run: Run, arms: Ints, rewards: Floats) -> Scenario:
    setting, name = run.scenario.setting, Path(run.algorithm.spec).name
    keys = {
        "pulls": name,
        "title": f"{name} on {run.scenario.title}",
        "seed": run.scenario.seed,
        "run": run.index,
    }
    keys |= {key: getattr(setting, key) for key in ("horizon", "delay", "batch")}
    keys |= {"range": (setting.low, setting.high)} if setting.bounded else {"sd": setting.scale}
    if setting.seeks_best:
        keys |= {"goal": "best-arm", "delta": setting.delta or None, "epsilon": setting.epsilon}
    problem, file = posed(keys)
    data = PullRecord(run.scenario.names, rewards.min(), rewards.max(), "", arms, rewards, is_exact=True)
    record = Scenario(name, problem, file, Origin(words_for(run), file, played=run), data)
    if replace(record.setting, **{key: getattr(setting, key) for key in _ABOUT_REWARDS}) != setting:
        raise InputError(
            f"a record holds only pulls and rewards, and {run.scenario.label} tells a policy more. Use diff."
        )
    return record


def words_for(run: Run) -> tuple[str, ...]:
    """The command-line arguments that open its record."""
    index = ["--run", str(run.index)] * (run.index != run.scenario.file.run)
    return *run.scenario.arguments(), *index, "--pulls", run.algorithm.argument()
