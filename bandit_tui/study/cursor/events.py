"""The rounds of a run that are worth stopping at."""

from bisect import bisect_right
from collections.abc import Sequence
from typing import NamedTuple

from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.events import EventKind as EventKind

EVENTS_BY_NAME = {kind.name.lower(): kind for kind in EventKind}
EVENT_WORDS = {
    EventKind.ELIMINATION: "is eliminated",
    EventKind.COMMITMENT: "is committed to",
    EventKind.LEADER: "has a lasting lead",
    EventKind.MISS: "has its true mean outside its interval",
    EventKind.DEPARTURE: "is pulled against the rule",
    EventKind.PHASE: "leads as a phase ends",
    EventKind.RESTART: "the algorithm restarts",
    EventKind.STOP: "is recommended",
    EventKind.ACTIVATION: "is activated",
    EventKind.EXHAUSTION: "uses up a resource",
}


class Event(NamedTuple):
    round: int
    kind: EventKind
    arm: int

    def in_words(self, names: tuple[str, ...]) -> str:
        return EVENT_WORDS[self.kind] if self.arm == NOBODY else f"{names[self.arm]} {EVENT_WORDS[self.kind]}"


def count_until(events: Sequence[Event], t: int) -> int:
    """How many of these events, which are in order, have happened by round t."""
    return bisect_right(events, t, key=lambda event: event.round)


def between(events: tuple[Event, ...], after: int, until: int) -> tuple[Event, ...]:
    """Those in the rounds (after, until]."""
    return events[count_until(events, after) : count_until(events, until)]
