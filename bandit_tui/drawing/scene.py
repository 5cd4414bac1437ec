"""A moment of a study, and how the user has chosen to look at it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.plot import Trace
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.drawing.axis import LIMIT_STEPS, Axis, round_up
from bandit_tui.drawing.palette import arm_ink
from bandit_tui.runs.twins import WORLDS
from bandit_tui.study.cursor.cursor import RunSoFar
from bandit_tui.study.session.moment import Moment
from bandit_tui.study.viewpoint import Viewpoint
from bandit_tui.support.arrays import Ints
from bandit_tui.support.numbers import decimal, places_to_show
from bandit_tui.support.text import width_of


@dataclass(frozen=True, eq=False)
class Scene:
    moment: Moment
    display: Viewpoint
    held_limit: float = 0
    """Where the time axis ends during a drag along it, or it would rescale under the pointer."""

    @property
    def panel(self) -> int:
        return self.display.panel

    @property
    def lane(self) -> RunSoFar:
        return self.moment.lane

    @property
    def snapshot(self) -> Snapshot:
        return self.lane.snapshot

    @property
    def by_hand(self) -> bool:
        return self.moment.plan.played is not None

    @property
    def blind(self) -> bool:
        """Whether the true means are a secret, so that even regret would give the best arm away."""
        return (self.by_hand or self.lane.run.scenario.file.hide_means) and not self.display.true_means

    @property
    def title(self) -> str:
        return self.moment.run.scenario.title_for(self.display.true_means)

    @property
    def hides_next(self) -> bool:
        quiz, visit = self.moment.plan.quiz, self.moment.plan.visit
        asking = visit is not None and quiz is None and visit.awaits_answer
        return self.by_hand or asking or (quiz is not None and quiz.is_open)

    @property
    def hides_future(self) -> bool:
        """Its events, and where it ends."""
        return self.moment.plan.hides_future or self.hides_next

    @property
    def shows_truth(self) -> bool:
        return self.display.true_means and self.snapshot.bandit.setting.has_means

    @property
    def estimate_name(self) -> str:
        """A fitted one is not the mean of the arm's own rewards."""
        setting = self.snapshot.bandit.setting
        return "estimate" if setting.features or setting.vectors else "mean"

    @property
    def arm(self) -> int:
        """The selected arm. 0 stands for the first that is listed."""
        chosen, pulled = self.display.arm, self.snapshot.bandit.pulled
        if chosen is not None:
            return min(chosen, self.snapshot.bandit.arms - 1) or int(self.listed[0])
        return int(pulled if pulled != NOBODY and self.display.order == "listed" else self.order[0])

    @cached_property
    def listed(self) -> Ints:
        """Without a new point of a continuum, while that would give the next pull away."""
        arms, bandit = self.snapshot.listed, self.snapshot.bandit
        is_secret = self.hides_next and bandit.continuum and self.snapshot.round
        return arms[bandit.pulls[arms] > 0] if is_secret else arms

    @cached_property
    def order(self) -> Ints:
        """The arms from the top row down. The selected one is among them, even if it is not listed."""
        snapshot, arms = self.snapshot, self.listed
        if self.display.arm is not None and self.arm not in arms:
            arms = np.union1d(arms, [self.arm])
        if self.display.order == "listed":
            return arms
        keys = {"pulls": snapshot.bandit.pulls, "mean": snapshot.estimates, "index": snapshot.indices}
        return arms[np.argsort(-keys[self.display.order][arms], kind="stable")]

    @property
    def place(self) -> int:
        """The selected arm's row."""
        return self.place_of(self.arm)

    def ink(self, arm: int) -> str:
        return arm_ink(self.snapshot.colours.get(arm, arm))

    def place_of(self, arm: int) -> int:
        return int((self.order == arm).argmax())

    def visible_arms(self, rows: int) -> list[int]:
        """The page of arms that holds the selected one."""
        arms: list[int] = self.order[window(self.place, len(self.order), rows)].tolist()
        return arms

    def name_width(self, most: int) -> int:
        # Only some names are measured, so that the column neither jumps nor slows with K.
        names = self.snapshot.names
        return max(3, min(most, max(map(width_of, names[:100] + names[-100:]))))

    def number_width(self, least: int) -> int:
        """Room for a reward down to a tenth of its scale, however large it is."""
        estimates, scale = self.snapshot.estimates, self.snapshot.bandit.scale
        largest = np.abs(estimates[np.isfinite(estimates)]).max(initial=1)
        places = places_to_show(scale, 2) if scale > 0 else 0
        return max(least, len(decimal(largest, min(3, max(0, places)))))

    @cached_property
    def end(self) -> int | None:
        """The last round, if that is known: a run with a δ has to be played to find it."""
        setting, lanes = self.snapshot.bandit.setting, self.moment.lanes
        if not setting.open_ended:
            return setting.horizon
        is_known = all(lane.explored_to_end for lane in lanes) and not self.hides_future
        return max(lane.explored for lane in lanes) if is_known else None

    @cached_property
    def span(self) -> int:
        """The rounds that the timeline covers, and that columns leave room for."""
        seen = self.moment.round if self.hides_future else max(lane.explored for lane in self.moment.lanes)
        return self.end or min(
            self.snapshot.bandit.horizon, int(round_up(max(100, 1.25 * seen), LIMIT_STEPS))
        )

    def time_axis(self) -> Axis:
        """Rounds so far, up to a limit that moves in steps so that it is mostly still."""
        horizon = self.snapshot.bandit.horizon
        limit = min(horizon, max(20, round_up(max(1, self.moment.round), LIMIT_STEPS)))
        limit = self.held_limit if self.held_limit >= max(1, self.moment.round) else limit
        return Axis(1, max(2, limit), True) if self.display.log else Axis(0, limit)

    def lane_label(self, number: int) -> str:
        if self.moment.plan.shows_twin:
            return WORLDS[number]
        return "you" if self.by_hand and number == 0 else self.moment.lanes[number].run.algorithm.spec


def ghost_traces(scene: Scene) -> list[Trace]:
    """The curve of the run before the last change, if there was one."""
    plan = scene.moment.plan
    if not plan.ghost:
        return []
    rounds, values = plan.ghost.curve
    until = np.searchsorted(rounds, scene.snapshot.round if plan.hides_future else scene.time_axis().high) + 1
    return [Trace(plan.ghost.label, rounds[:until], values[:until], "muted", "dashed")]


def nearest(index: int, count: int) -> int:
    """The valid index closest to this one."""
    return max(0, min(index, count - 1))


def window(selected: int, count: int, rows: int) -> slice:
    """Whole pages at a time: scrolling by a row would repaint every row."""
    rows = max(1, rows)
    first = max(0, min(selected // rows * rows, count - rows))
    return slice(first, first + rows)


def ink_of(snapshot: Snapshot, arm: int) -> str:
    """An arm that is out of play loses its colour."""
    return arm_ink(snapshot.colours.get(arm, arm)) if snapshot.active[arm] else "muted"
