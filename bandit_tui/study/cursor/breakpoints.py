"""Conditions to stop at, and searching a run for them in either direction."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from bandit_tui.study.cursor.cursor import Cursor, Leg
from bandit_tui.study.cursor.events import EventKind, between
from bandit_tui.support.arrays import Bools
from bandit_tui.support.cancel import Cancelled, Token, check
from bandit_tui.support.errors import InputError
from bandit_tui.support.numbers import amount

Names = tuple[str, ...]

_EVENT_LABELS = {
    EventKind.ELIMINATION: "an arm is eliminated",
    EventKind.COMMITMENT: "the algorithm commits",
    EventKind.LEADER: "a new leader lasts",
    EventKind.MISS: "an interval loses its true mean",
    EventKind.RESTART: "the algorithm restarts",
    EventKind.PHASE: "a phase ends",
    EventKind.STOP: "the run stops",
    EventKind.ACTIVATION: "a point is activated",
    EventKind.EXHAUSTION: "a resource runs out",
}
# Past this many rounds without a hit, the rest of a search counts as long work.
_SHORT_SEARCH = 20_000
_GLANCE_SECONDS = 0.3


@dataclass(frozen=True)
class OnEvent:
    kind: EventKind

    def label(self, names: Names) -> str:
        return _EVENT_LABELS[self.kind]


@dataclass(frozen=True)
class OnPull:
    arm: int

    def label(self, names: Names) -> str:
        return f"{names[self.arm]} is pulled"

    def hits(self, stretch: Leg) -> Bools:
        return np.asarray((stretch.arms == self.arm).any(axis=1))


@dataclass(frozen=True)
class OnPulls:
    arm: int
    pulls: int

    def label(self, names: Names) -> str:
        return f"{names[self.arm]} reaches {self.pulls:,} pulls"

    def hits(self, stretch: Leg) -> Bools:
        added = (stretch.arms == self.arm).sum(axis=1)
        after = stretch.before.bandit.pulls[self.arm] + np.cumsum(added)
        return np.asarray((after >= self.pulls) & (after - added < self.pulls))


@dataclass(frozen=True)
class OnHeadline:
    name: str
    value: float

    def label(self, names: Names) -> str:
        return f"{self.name} reaches {self.value:,.10g}"

    def hits(self, stretch: Leg) -> Bools:
        # Ten gaps of 0.1 reach 1, whatever binary fractions make of them.
        least = self.value - 1e-12 * abs(self.value)
        above = np.append(stretch.before.game.headline(), stretch.headlines) >= least
        crossed: Bools = above[1:] & ~above[:-1]
        return crossed


@dataclass(frozen=True)
class OnDeparture:
    """Every one, where the events keep only some."""

    def label(self, names: Names) -> str:
        return "the record departs"

    def hits(self, stretch: Leg) -> Bools:
        return np.diff(stretch.headlines, prepend=stretch.before.game.headline()) > 0


Breakpoint = OnEvent | OnPull | OnPulls | OnHeadline | OnDeparture
ANY_EVENT: tuple[Breakpoint, ...] = tuple(OnEvent(kind) for kind in EventKind)


def on_events(kinds: Sequence[EventKind]) -> list[Breakpoint]:
    return [OnDeparture() if kind == EventKind.DEPARTURE else OnEvent(kind) for kind in kinds]


class Hit(NamedTuple):
    round: int
    reason: str


def _hits(cursor: Cursor, stretch: Leg, breakpoints: Sequence[Breakpoint]) -> Iterator[Hit]:
    """Each breakpoint's first and last hit in the stretch."""
    names, after = cursor.run.scenario.names, stretch.before.t
    within = between(cursor.events, after, after + len(stretch.arms))
    for point in breakpoints:
        if isinstance(point, OnEvent):
            events = [event for event in within if event.kind == point.kind]
            yield from (Hit(event.round, event.in_words(names)) for event in events[:1] + events[-1:])
        elif len(offsets := np.flatnonzero(point.hits(stretch))):
            yield from (Hit(after + 1 + int(offsets[end]), point.label(names)) for end in (0, -1))


def _known_events(cursor: Cursor, breakpoints: Sequence[Breakpoint], after: int, until: int) -> list[Hit]:
    names = cursor.run.scenario.names
    wanted = (event for event in between(cursor.events, after, until) if OnEvent(event.kind) in breakpoints)
    return [Hit(event.round, event.in_words(names)) for event in wanted]


def _scan(cursor: Cursor, after: int, until: int) -> Iterator[Leg]:
    for stretch in cursor.stretches(after, until):
        yield stretch
        if stretch.before.t - after > _SHORT_SEARCH:
            cursor.replay.engine(stretch.before, until - stretch.before.t)


def next_hit(cursor: Cursor, breakpoints: Sequence[Breakpoint], after: int, until: int) -> Hit | None:
    """The first hit in (after, until]."""
    if all(isinstance(point, OnEvent) for point in breakpoints):
        if known := _known_events(cursor, breakpoints, after, until):
            return known[0]
        after = max(after, cursor.explored)
    for stretch in _scan(cursor, after, until) if after < until else ():
        if hit := min(_hits(cursor, stretch, breakpoints), default=None):
            return hit
    return None


def why_not_ahead(cursor: Cursor, point: Breakpoint, t: int) -> str:
    """Empty if it is met after round t, or if a glance cannot tell."""
    now, end = cursor.replay.at(t), cursor.replay.end
    never = f"cannot be met after round {t:,}"
    if isinstance(point, OnPulls) and not 0 < point.pulls - now.bandit.pulls[point.arm] <= end - t:
        return f"{never}: it has {now.bandit.pulls[point.arm]:,}, with {end - t:,} rounds to go"
    passed = isinstance(point, OnHeadline) and float(now.game.headline()) >= point.value
    already = f"it is already {amount(now.game.headline())}"
    try:
        with Token(seconds=_GLANCE_SECONDS):
            return "" if next_hit(cursor, [point], t, end) else never + f": {already}" * passed
    except Cancelled as cancelled:
        check()
        if cancelled.detail:
            raise
    except InputError:  # The run fails further on, and says so when it gets there.
        pass
    return f"lies behind: {already}" * passed


def previous_hit(cursor: Cursor, breakpoints: Sequence[Breakpoint], before: int) -> Hit | None:
    """The last hit before round `before`."""
    until, window = max(0, before - 1), 256
    if all(isinstance(point, OnEvent) for point in breakpoints):
        cursor.replay.at(max(until, cursor.explored))
        return max(_known_events(cursor, breakpoints, 0, until), default=None)
    while until > 0:
        after = max(0, until - window)
        stretches = _scan(cursor, after, until)
        if hit := max(
            (hit for stretch in stretches for hit in _hits(cursor, stretch, breakpoints)), default=None
        ):
            return hit
        until, window = after, 4 * window
    return None


def first_difference(cursors: Sequence[Cursor]) -> Hit | None:
    """The first round in which the runs do not all pull the same arms."""
    scenario, shared = cursors[0].run.scenario, 0
    # Each may have arms of its own, so they go by name. The last, empty one is nobody's.
    each_names = [np.array([*cursor.run.scenario.names, ""]) for cursor in cursors]
    names = np.unique(np.concatenate(each_names))
    numbers = [np.searchsorted(names, own) for own in each_names]
    for stretches in zip(*(_scan(cursor, 0, scenario.horizon) for cursor in cursors), strict=False):
        rounds = min(len(stretch.arms) for stretch in stretches)
        arms = np.stack([own[stretch.arms[:rounds]] for own, stretch in zip(numbers, stretches, strict=True)])
        for offset in np.flatnonzero((arms != arms[0]).any(axis=(0, 2)))[:1].tolist():
            pulls = (" and ".join(filter(None, names[row])) for row in arms[:, offset])
            told = (
                f"{one.run.algorithm.spec} pulls {pull}" for one, pull in zip(cursors, pulls, strict=True)
            )
            return Hit(shared + 1 + offset, f"the first difference: {', '.join(told)}")
        shared += rounds
    stopped = [one.run.algorithm.spec for one in cursors if one.replay.end == shared]
    return (
        Hit(shared, f"the first difference: {stopped[0]} stops") if 0 < len(stopped) < len(cursors) else None
    )
