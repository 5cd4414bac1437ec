"""The Why panel: the pseudocode with its current line, what just happened and what comes next."""

from bandit_tui.drawing.panels.phrases import unbroken
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, Span
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.study.cursor.narration import narrate

_DECISIONS = (EventKind.ELIMINATION, EventKind.COMMITMENT, EventKind.RESTART)


def draw_why(area: Area, scene: Scene) -> None:
    if scene.by_hand:
        _draw_instructions(area, scene)
        return
    inside = area.box("Why")
    paragraphs, spare, line = _fitted(inside, scene)
    y = _draw_pseudocode(inside.part(height=max(0, spare)), scene, line)
    gap = int(spare - y >= len(paragraphs))
    y += bool(y and spare > y)
    for text, ink in paragraphs:
        y = inside.paragraph(y, text, ink) + gap


def would_be_cut(area: Area, scene: Scene) -> bool:
    return not scene.by_hand and _fitted(area.part(2, 1, area.width - 4, area.height - 2), scene)[1] < 0


def _fitted(inside: Area, scene: Scene) -> tuple[list[Span], int, int]:
    """The paragraphs to show, the rows that they leave, and the pseudocode's current line."""
    story = narrate(scene.lane, scene.display.true_means)
    decided = any(event.kind in _DECISIONS for event in scene.lane.events_now)
    paragraphs: list[Span] = [
        (story.pull, "text"),
        (story.aftermath, "note" if decided else "muted"),
        (story.events, "note"),
        ("" if scene.hides_next and not scene.snapshot.finished else story.upcoming, "accent"),
    ]
    if scene.snapshot.round == 0:
        scenario = scene.moment.run.scenario
        tour = "Press e for this lesson's tour, or o for the whole course." if scenario.file.tour else ""
        opening = [] if scene.moment.plan.visit else [(scenario.description, "text"), (tour, "note")]
        paragraphs[:1] = opening
    paragraphs = [(unbroken(text), ink) for text, ink in paragraphs if text]
    heights = [len(inside.wrap(text)) for text, _ in paragraphs]
    # In a small panel the first sentence goes, and then the pseudocode, before any reason is cut.
    for_pseudocode = scene.snapshot.round > 0 and len(paragraphs) > 2
    if sum(heights) + for_pseudocode > inside.height and len(paragraphs) > 1:
        paragraphs, heights = paragraphs[1:], heights[1:]
    if sum(heights) > inside.height and len(paragraphs) > 2:  # The event is on the timeline too.
        del paragraphs[-2], heights[-2]
    return paragraphs, inside.height - sum(heights), story.line


def _draw_pseudocode(area: Area, scene: Scene, current: int) -> int:
    """All of it, or else the current line, or nothing. Returns the rows used."""
    lines = list(enumerate(scene.lane.views.pseudocode()))
    if sum(len(area.wrap(text, 2)) for _, text in lines) > area.height:
        lines = [line for line in lines if line[0] == current and len(area.wrap(line[1], 2)) <= area.height]
    y = 0
    for number, text in lines:
        if number == current:
            area.put(0, y, "▶", "accent")
        y = area.paragraph(y, text, "text bold" if number == current else "muted", indent=2)
    return y


def _draw_instructions(area: Area, scene: Scene) -> None:
    inside = area.box("Your game" if scene.snapshot.finished else "Your turn")
    y = inside.paragraph(0, narrate(scene.lane).pull.replace(" (forced)", ""), "text bold")
    if not scene.snapshot.finished:
        y = inside.paragraph(y, "Select an arm with ↑ ↓ and pull it with Enter.", "accent")
    y += inside.height > 7
    reveal = "Press t to see the true means." if scene.blind else "Press m to stop."
    both = f"The algorithms play beside you, with the same luck. {reveal}"
    inside.paragraph(y, both if y + len(inside.wrap(both)) <= inside.height else reveal, "muted")
