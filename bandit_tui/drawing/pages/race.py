"""Two to four algorithms side by side, on the same rewards, or one algorithm in two worlds."""

from bandit_tui.core.plot import Plot
from bandit_tui.drawing.axis import Axis
from bandit_tui.drawing.chart import MARKERS, draw_chart
from bandit_tui.drawing.palette import arm_ink, series_ink
from bandit_tui.drawing.panels.bars import bar_axis, draw_bar, draw_scale
from bandit_tui.drawing.panels.columns import paging_note
from bandit_tui.drawing.panels.divergence import draw_divergence
from bandit_tui.drawing.panels.headline import draw_headline
from bandit_tui.drawing.scene import Scene, ink_of
from bandit_tui.drawing.sheet import Area
from bandit_tui.problems.views import count_column
from bandit_tui.runs.twins import terms_of
from bandit_tui.study.cursor.cursor import RunSoFar
from bandit_tui.study.cursor.narration import explain_next
from bandit_tui.support.numbers import amount
from bandit_tui.support.text import counted

_FRAME_ROWS = 3


def draw(area: Area, scene: Scene) -> None:
    lanes, arms = scene.moment.lanes, len(scene.order)
    if len(lanes) < 2:
        inside = area.box("Race")
        y = inside.paragraph(
            0, "Press r to race two to four algorithms on the same rewards, under one cursor."
        )
        if not scene.snapshot.bandit.setting.is_record:
            inside.paragraph(
                y + 1, "Or press D to play this one in two worlds that differ in a mean.", "muted"
            )
        area.on_click("race")
        return
    if scene.snapshot.bandit.setting.positions:
        _draw_pictures(area, scene)
        return
    reasons = 5 if area.height >= arms + 24 and not scene.hides_next else 0
    top, rest = area.above(min(arms + _FRAME_ROWS + reasons, max(area.height - 7, area.height // 2)))
    if arms + _FRAME_ROWS > top.height:
        top, rest = area.above(area.height * 11 // 20)
    shown = scene.visible_arms(top.height - _FRAME_ROWS - reasons)
    name_width = scene.name_width(area.width // 9)
    for y, arm in enumerate(shown, 2):
        top.put(1, y, scene.snapshot.names[arm], arm_ink(arm), name_width)
    boxes = top.part(name_width + 2)
    for number, (lane, axis) in enumerate(zip(lanes, _axes(scene, shown), strict=True)):
        shows_chances = lane.snapshot.simulation.policy.drawn_as == "probabilities"
        inside = _lane_box(boxes, scene, number, _moved_mean(scene, lane) or "chances" * shows_chances)
        _draw_lane(inside._replace(x=inside.x - 1, width=inside.width + 2), scene, lane, shown, axis)
        if reasons:
            inside.paragraph(len(shown) + 2, explain_next(lane).text, "muted")
    if note := paging_note(scene, shown):
        top.footnote(note)
    if scene.moment.plan.shows_twin:
        draw_divergence(rest, scene)
    else:
        draw_headline(rest, scene, race=True)


def _axes(scene: Scene, arms: list[int]) -> list[Axis]:
    """Lanes that draw rewards share one scale, and so do those that draw chances."""
    snapshots = [lane.snapshot for lane in scene.moment.lanes]
    kinds = [one.simulation.policy.drawn_as == "probabilities" for one in snapshots]
    own = [bar_axis(one, arms, scene.shows_truth) for one in snapshots]
    groups = ([axis for axis, other in zip(own, kinds, strict=True) if other == kind] for kind in kinds)
    return [Axis(min(one.low for one in group), max(one.high for one in group)) for group in groups]


def _draw_pictures(area: Area, scene: Scene) -> None:
    """Where each has arms of its own, so that they cannot share rows."""
    lanes = scene.moment.lanes
    top, rest = area.above(area.height * 3 // 5 if area.height >= 18 else area.height)
    reasons = 4 if top.height >= 18 and not scene.hides_next else 0
    for number, lane in enumerate(lanes):
        inside = _lane_box(top, scene, number, "")
        picture = lane.views.picture(scene.shows_truth, scene.hides_next)
        if picture and isinstance(picture.body, Plot):
            regret = f" · regret {amount(lane.snapshot.headline)}" * (not scene.blind)
            inside.put(0, 0, counted(len(lane.snapshot.listed), "arm") + regret, "muted")
            draw_chart(inside.part(y=1, height=inside.height - 1 - reasons), picture.body)
        if reasons:
            inside.paragraph(inside.height - reasons, explain_next(lane).text, "muted")
    draw_headline(rest, scene, race=True)


def _lane_box(area: Area, scene: Scene, number: int, subtitle: str) -> Area:
    left, right = (area.width * edge // len(scene.moment.lanes) for edge in (number, number + 1))
    title, ink = f"{MARKERS[number]} {scene.lane_label(number)}", f"{series_ink(number)} bold"
    return area.part(left, 0, right - left).box(title, subtitle=subtitle, title_ink=ink)


def _moved_mean(scene: Scene, lane: RunSoFar) -> str:
    """What sets a twin's world apart, where that is a single arm."""
    if not (scene.moment.plan.shows_twin and scene.shows_truth):
        return ""
    term, *others = terms_of(lane.run, lane.snapshot).values()
    return "" if others else f"{term.name} at {term.mean:g}"


def _draw_lane(area: Area, scene: Scene, lane: RunSoFar, arms: list[int], axis: Axis) -> None:
    snapshot = lane.snapshot
    _, width, pulls_of, _ = count_column("pulls", snapshot.bandit.pulls, scene.span)
    bars = area.part(width + 2)
    area.put(1, 0, "pulls", "muted", width, ">")
    draw_scale(bars, axis)
    for y, arm in enumerate(arms, 1):
        ink = ink_of(snapshot, arm)
        area.put(1, y, pulls_of(arm), "muted" if ink == "muted" else "text", width, ">")
        if arm in snapshot.played:
            area.put(0, y, "▶", f"{ink} bold")
        draw_bar(bars.part(y=y, height=1), snapshot, arm, axis, scene.shows_truth)
