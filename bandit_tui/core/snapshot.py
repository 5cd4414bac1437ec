"""Everything there is to say about one round of a run."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.display.displayed import Displayed, Section
from bandit_tui.core.display.table import Columns, columns_of, table_of
from bandit_tui.core.game import Game
from bandit_tui.core.metric import Metric, slot_count
from bandit_tui.core.plot import arms_plot, figure_of
from bandit_tui.core.simulation import Simulation
from bandit_tui.core.view import View
from bandit_tui.support.arrays import Bools, Floats, Ints
from bandit_tui.support.numbers import amount
from bandit_tui.support.text import counted

Status = Literal["active", "eliminated", "asleep", "committed", "passed over", "inactive"]


class ArmState(NamedTuple):
    """None stands for what is infinite or undefined."""

    name: str
    true_mean: float | None
    pulls: int
    mean: float | None
    lcb: float | None
    ucb: float | None
    active: bool
    awake: bool
    eliminated_at: int | None


def finite(value: float) -> float | None:
    return float(value) if math.isfinite(value) else None


@dataclass(frozen=True, eq=False, repr=False)
class Snapshot(Displayed, View):
    """The state after `round` rounds. Bounds, true means and who is awake are those of the next round."""

    simulation: Simulation
    metrics: tuple[Metric, ...]

    @classmethod
    def of(
        cls,
        simulation: Simulation,
        names: tuple[str, ...],
        metrics: tuple[Metric, ...],
        numbers: Floats | None,
    ) -> "Snapshot":
        """`simulation` must not advance afterwards. `numbers` is its survey, if that has been made."""
        if numbers is None:
            numbers = np.empty((4, len(names)))
            simulation.survey(numbers)
        estimates, lcbs, ucbs, scores = numbers
        game, bandit = simulation.game, simulation.bandit
        choice, reward = NOBODY if simulation.done else int(game.choice), float(game.reward)
        return cls(
            names, bandit, simulation.t, choice, reward, estimates, lcbs, ucbs, scores, simulation, metrics
        )

    @property
    def game(self) -> Game:
        return self.simulation.game

    @property
    def finished(self) -> bool:
        return self.simulation.done

    @property
    def true_means(self) -> Floats:
        return self.game.environment.means

    @property
    def gaps(self) -> Floats:
        """What a pull of each arm costs, where the means are fixed."""
        gaps: Floats = self.true_means.max() - self.true_means + self.game.environment.shortfall
        return gaps

    @cached_property
    def listed(self) -> Ints:
        """The arms that are shown and reported: all, or of a continuum those pulled so far or next."""
        return np.flatnonzero((self.bandit.pulls > 0) | self.active | (not self.bandit.continuum))

    @cached_property
    def colours(self) -> dict[int, int]:
        return self.game.colours()

    @property
    def next_arm(self) -> int:
        """The index of the arm that the next round pulls, forced or chosen; −1 if there is none."""
        return self.choice if self.simulation.forced == NOBODY else int(self.simulation.forced)

    @cached_property
    def played(self) -> list[int]:
        """The arms of the latest round."""
        arms = map(self.game.played, range(self.game.most_plays))
        return [int(arm) for arm in arms if arm != NOBODY]

    @cached_property
    def seen(self) -> dict[int, float]:
        """What each of those paid, unless nobody saw."""
        paid = {arm: float(self.game.paid(place)) for place, arm in enumerate(self.played)}
        return {arm: reward for arm, reward in paid.items() if not math.isnan(reward)}

    @cached_property
    def upcoming(self) -> list[int]:
        """The arms of the next round. A forced one goes first, and moves the others down."""
        chosen = () if self.finished else map(self.game.chosen, range(self.game.most_plays))
        arms = dict.fromkeys(int(arm) for arm in (self.next_arm, *chosen) if arm != NOBODY)
        return [*arms][: self.game.most_plays]

    @cached_property
    def values(self) -> dict[str, Any]:
        """Each metric by its key; None where it is undefined or was not asked for."""
        slots, values = np.zeros(slot_count(self.metrics)), dict.fromkeys(one.key for one in self.metrics)
        self.game.measure(slots)
        for metric in self.metrics:
            exists = metric.is_measured(self.game.realised) and metric.is_defined(slots[None])[0]
            if exists and (rounds := self.round if metric.per_round else 1):
                values[metric.key] = metric.kind(slots[metric.slot] / rounds)
        return values

    @property
    def headline(self) -> float:
        return float(self.game.headline())

    @property
    def total_reward(self) -> float:
        return float(self.game.total_reward)

    @property
    def regret(self) -> float | None:
        return self.values.get("regret")

    @property
    def pseudo_regret(self) -> float | None:
        return self.values.get("pseudo_regret")

    @property
    def realised_regret(self) -> float | None:
        return self.values.get("realised_regret")

    @property
    def recommended(self) -> str | None:
        """Where the goal is the best arm: the one that is named, or would be if the run stopped now."""
        return None if (arm := self.game.recommendation()) == NOBODY else self.names[arm]

    @property
    def good_event(self) -> bool | None:
        return bool(self.game.first_miss_round == 0) if self.game.judged else None

    @property
    def indices(self) -> Floats:
        """What the arms are ranked by: each one's score or, without one, its UCB."""
        return np.where(np.isnan(self.scores), self.ucbs, self.scores)

    @cached_property
    def active(self) -> Bools:
        active = np.asarray(self.bandit.is_active(np.arange(self.bandit.arms)))
        if self.bandit.continuum:
            active[self.upcoming] = True
        return active

    def status(self, arm: int) -> Status:
        if self.bandit.eliminated_at[arm]:
            return "eliminated"
        if self.bandit.committed != NOBODY:
            return "committed" if arm == self.bandit.committed else "passed over"
        return "active" if self.active[arm] else "inactive" if self.bandit.awake[arm] else "asleep"

    @cached_property
    def arms(self) -> list[ArmState]:
        """Those that are `listed`."""
        return [
            ArmState(
                self.names[arm],
                finite(self.true_means[arm]),
                int(self.bandit.pulls[arm]),
                finite(self.estimates[arm]),
                finite(self.lcbs[arm]),
                finite(self.ucbs[arm]),
                bool(self.active[arm]),
                bool(self.bandit.awake[arm]),
                int(self.bandit.eliminated_at[arm]) or None,
            )
            for arm in self.listed.tolist()
        ]

    def results(self) -> dict[str, Any]:
        listed = {one.key: self.values[one.key] for one in self.metrics if one.listed and one.form != "rate"}
        return {
            "round": self.round,
            **listed,
            **({"recommended": self.recommended} if self.recommended else {}),
        }

    def _heading(self) -> str:
        return f"after {counted(self.round, 'round')}"

    def _gist(self) -> str:
        return f"{self.metrics[0].label} {amount(self.headline)}"

    def _columns(self) -> Columns:
        return columns_of([arm._asdict() for arm in self.arms])

    def _sections(self) -> Iterator[Section]:
        mean_name = self.game.environment.setting.mean_name
        yield table_of(
            {mean_name if key == "true_mean" else key: one for key, one in self._columns().items()}
        )
        yield table_of({one.label: [self.values[one.key]] for one in self.metrics if one.listed})

    def plot(self) -> Any:
        """A matplotlib figure of each arm's estimate and interval."""
        arms, names = self.listed, [arm.name for arm in self.arms]
        series = {"estimate": self.estimates[arms], self.bandit.setting.mean_name: self.true_means[arms]}
        band = self.lcbs[arms], self.ucbs[arms]
        return figure_of([arms_plot(f"The arms {self._heading()}", names, series, band)])
