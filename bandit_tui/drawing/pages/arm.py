"""The inspector: one arm's formula, its numbers over time, its cost and why it was not chosen."""

from bandit_tui.drawing.panels.arms import FRAME_ROWS, arms_height, draw_arms
from bandit_tui.drawing.panels.phrases import unbroken, words_width
from bandit_tui.drawing.panels.readings import draw_readings
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, Span
from bandit_tui.study.cursor.narration import explain_not_chosen

_LEAST_CHART_WIDTH, _LEAST_CHART_ROWS = 24, 11
_FACT_ROWS = 13


def draw(area: Area, scene: Scene) -> None:
    room, for_all = max(5, min(area.height * 2 // 5, area.height - 9)), len(scene.order) + FRAME_ROWS
    room = for_all if room < for_all <= min(room + 1, area.height - _LEAST_CHART_ROWS) else room
    top, rest = area.above(arms_height(scene, room))
    draw_arms(top, scene)
    left, right = rest.left_of(max(_LEAST_CHART_WIDTH, area.width - words_width(area)))
    draw_readings(left, scene)
    facts = _facts(scene)
    rows = max(_FACT_ROWS, _rows_for(facts, right.part(4)) + 2)
    if right.height >= rows + _LEAST_CHART_ROWS:
        right, below = right.above(rows)
        draw_readings(below, scene, second=True)
    _draw_facts(right, scene, facts)


def _facts(scene: Scene) -> list[list[Span]]:
    """In groups: the formula, the cost, and why it was not chosen."""
    snapshot, arm = scene.snapshot, scene.arm
    groups: list[list[Span]] = [
        [(line, "text") for line in snapshot.simulation.policy.explain_arm(snapshot, arm)],
        [("" if scene.blind else scene.lane.views.cost_of(arm, scene.shows_truth), "note")],
        [("" if scene.hides_next else explain_not_chosen(scene.lane, arm), "accent")],
    ]
    return [[(unbroken(text), ink) for text, ink in group if text] for group in groups]


def _rows_for(facts: list[list[Span]], inside: Area) -> int:
    """With a blank one between groups."""
    return sum(len(inside.wrap(text)) for group in facts for text, _ in group) + len(facts) - 1


def _draw_facts(area: Area, scene: Scene, facts: list[list[Span]]) -> None:
    snapshot, arm = scene.snapshot, scene.arm
    inside = area.box(
        snapshot.names[arm],
        [(snapshot.status(arm), "muted")],
        title_ink=f"{scene.ink(arm)} bold",
    )
    y, roomy = 0, _rows_for(facts, inside) <= inside.height
    for group in filter(None, facts):
        for text, ink in group:
            y = inside.paragraph(y, text, ink)
        y += roomy
