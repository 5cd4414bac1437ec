"""A number that a problem measures of each run, for batches, reports, checks and plots."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

import numpy as np

from bandit_tui.core.game import GOOD_EVENT, ROUNDS_PLAYED, TOTAL_REWARD
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Bools, Floats


class Trend(NamedTuple):
    """How a metric is plotted over the rounds: by default, what it gains in each."""

    name: str
    """For `--show`."""
    title: str
    axis: str
    key: str
    """Among the curves in JSON."""
    level: int | None = None
    """A slot to plot as it stands instead."""
    percent: bool = False
    leads: bool = False
    """Whether it is the first plot."""


class Metric(NamedTuple):
    key: str
    """In JSON, CSV files and `[[expect]]` blocks."""
    label: str
    slot: int
    """Where `Game.measure` puts it."""
    form: Literal["amount", "share", "flag", "rate"] = "amount"
    """A rate is a flag whose mean over runs is the point, and so has an interval."""
    better: Literal["lower", "higher", None] = None
    running: int | None = None
    """The slot of its running total, if it builds up round by round."""
    per_round: bool = False
    """Whether the slot is divided by the number of rounds played."""
    lacking: str = ""
    """Why this setting does not have it."""
    costly: bool = False
    """Whether it is measured only on request, with `--realised`."""
    listed: bool = True
    """False leaves it out of reports, where another metric says the same."""
    bounded: bool = False
    """Whether it is what an algorithm's guarantee bounds."""
    traced: bool = False
    """Whether a trace gives it for each round, in place of the headline."""
    trend: Trend | None = None
    defined_by: int | None = None
    """A slot that is 0 in a run which has no such number. Means still count what its own slot holds."""
    tabled: bool = True
    """False leaves it out of the tables of many runs, though not out of their JSON and CSV."""
    mostly_zero: bool = False
    """Whether it is a gap that few runs suffer, so that a standard error would claim too much."""

    @property
    def name(self) -> str:
        """Shorter than the label."""
        return self.key.replace("_", " ")

    @property
    def noun(self) -> str:
        """The name, unless that is no noun."""
        return self.label if self.key.endswith("_at") else self.name

    @property
    def kind(self) -> type:
        """Of its value in one run."""
        if self.form in ("flag", "rate"):
            return bool
        return int if self.slot == ROUNDS_PLAYED else float

    def of(self, slots: Floats) -> Floats:
        """Its value in each row of slots."""
        return slots[:, self.slot] / (np.maximum(1, slots[:, ROUNDS_PLAYED]) if self.per_round else 1)

    def is_defined(self, slots: Floats) -> Bools:
        return np.ones(len(slots), bool) if self.defined_by is None else slots[:, self.defined_by] > 0

    def is_measured(self, realised: bool) -> bool:
        return not self.lacking and (realised or not self.costly)


ARM_METRICS = PULLS, ELIMINATED_AT, ACTIVE = (
    Metric("pulls", "pulls", 0, bounded=True),
    Metric("eliminated_at", "eliminated at", 1),
    Metric("active", "active", 2),
)
"""Every problem has these. A slot here is a row of a ledger's `arms`."""


def common_metrics(setting: Setting) -> tuple[Metric, Metric, Metric]:
    """What every game measures: the total reward, its mean, and the good event."""
    total = Metric("total_reward", "total reward", TOTAL_REWARD, better="higher", running=TOTAL_REWARD)
    trend = Trend("reward", "Mean reward per round", "reward", "reward")
    mean = total._replace(key="mean_reward", label="mean reward", per_round=True, listed=False, trend=trend)
    lacking = "" if setting.fixed_means else "the true means are not fixed, so there is no good event"
    return total, mean, Metric("good_event", "good event", GOOD_EVENT, "flag", lacking=lacking)


def contrast_metrics(first_slot: int) -> tuple[Metric, Metric]:
    """What a scenario with an alternative adds."""
    slots = first_slot, first_slot + 1
    sums = Trend("divergence", "Divergence: the mean of Σ N·kl", "Σ E[N]·kl", "kl_sum", slots[0])
    errors = Trend("wrong-world", "", "", "wrong_world", slots[1])
    return (
        Metric("kl_sum", "Σ N·kl", slots[0], tabled=False, trend=sums),
        Metric("wrong_world", "wrong world", slots[1], tabled=False, trend=errors),
    )


def slot_count(metrics: Sequence[Metric]) -> int:
    return 1 + max(
        ROUNDS_PLAYED, *(max(metric.slot, metric.running or 0, metric.defined_by or 0) for metric in metrics)
    )
