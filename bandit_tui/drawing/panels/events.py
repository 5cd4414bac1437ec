"""The event log."""

from bandit_tui.core.bandit import NOBODY
from bandit_tui.drawing.scene import Scene, nearest, window
from bandit_tui.drawing.sheet import Area, Span
from bandit_tui.study.cursor.events import EVENT_WORDS, Event, EventKind, between, count_until

EVENT_MARKS: dict[EventKind, Span] = {
    EventKind.ELIMINATION: ("×", "bad"),
    EventKind.COMMITMENT: ("■", "good"),
    EventKind.LEADER: ("▲", "accent"),
    EventKind.MISS: ("!", "note"),
    EventKind.DEPARTURE: ("✗", "bad"),
    EventKind.RESTART: ("◀", "note"),
    EventKind.PHASE: ("┊", "note"),
    EventKind.STOP: ("■", "good"),
    EventKind.ACTIVATION: ("+", "good"),
    EventKind.EXHAUSTION: ("■", "bad"),
}


def shown_events(scene: Scene) -> tuple[Event, ...]:
    lane = scene.lane
    events = lane.events_so_far if scene.hides_future else lane.events
    return events if scene.display.true_means else tuple(one for one in events if one.kind != EventKind.MISS)


def selected_event(scene: Scene, events: tuple[Event, ...], row: int | None) -> int:
    """The user's choice, or else the latest event so far."""
    latest = count_until(events, scene.snapshot.round) - 1
    return nearest(latest if row is None else row, len(events))


def draw_events(area: Area, scene: Scene, chosen: int | None = None, *, selectable: bool = False) -> None:
    """Without a selection it lists only the past, so as not to spoil what is coming."""
    events, now, lane = shown_events(scene), scene.snapshot.round, scene.lane
    has_none = not events and lane.explored_to_end and not scene.hides_future
    if not selectable:
        events = between(events, 0, now)
    partial = selectable and not lane.explored_to_end and not scene.hides_future
    note = f"{len(events):,}" + (f" up to round {lane.explored:,}" if partial else "")
    inside = area.box("Events", [(note, "muted")] if events else [])
    if not events:
        remark = "This run has none." if has_none else "None so far. Press n to run to the first."
        inside.paragraph(0, remark, "muted")
    selected, width = selected_event(scene, events, chosen), len(f"{scene.span:,}")
    rows = window(selected, len(events), inside.height)
    for y, event in enumerate(events[rows]):
        row, ink = inside.part(y=y, height=1), "text" if event.round <= now else "muted"
        x = row.put(2 * selectable, 0, f"{event.round:,}", ink, width, ">")
        x = row.put(x + 1, 0, *EVENT_MARKS[event.kind]) + 1
        if event.arm != NOBODY:
            name = scene.snapshot.names[event.arm]
            x = row.put(x, 0, name, scene.ink(event.arm), min(row.measure(name), row.width // 3)) + 1
        row.put(x, 0, EVENT_WORDS[event.kind], ink)
        row.on_click(f"go_to({event.round})")
        if selectable and rows.start + y == selected:
            row.put(0, 0, "›", "accent bold")
            row.highlight(0)
