"""The first page: the problem's picture if it has one, arms, active set, regret and why."""

from dataclasses import replace

from bandit_tui.core.plot import Plot
from bandit_tui.drawing.panels import pulls
from bandit_tui.drawing.panels.arms import FRAME_ROWS, arms_height, draw_arms
from bandit_tui.drawing.panels.events import draw_events
from bandit_tui.drawing.panels.exhibit import draw_exhibit, exhibit_height
from bandit_tui.drawing.panels.headline import draw_headline
from bandit_tui.drawing.panels.phrases import words_width
from bandit_tui.drawing.panels.standing import draw_standing
from bandit_tui.drawing.panels.why import draw_why, would_be_cut
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area
from bandit_tui.problems.views import Exhibit
from bandit_tui.support.text import fitted

_LEAST_BELOW = 6
_LEAST_CHART = 24
_LEAST_PICTURE = 11
_WHY_ROWS = 12
_LEAST_ARMS, _ARMS_WANTED = 6, 8
"""Under a picture."""
_SHORT, _SHORT_WHY_WIDTH = 8, 50
_LONGEST_NAME = 20
_KEPT_CLEAR = 10
"""Of a box's bottom edge, for a note that has no room at the top."""


def draw(area: Area, scene: Scene) -> None:
    arms = len(scene.order)
    picture = scene.lane.views.picture(scene.shows_truth, scene.hides_next)
    if picture and scene.panel % 2 == 0:
        rest = _draw_picture(area, scene, picture)
    else:
        # All the arms if that leaves a usable rest; otherwise a little over half the page.
        fits = arms + 3 <= area.height - 1 - _LEAST_BELOW
        room = max(area.height * 11 // 20, min(area.height, arms + 3) if fits or area.height < 14 else 0)
        top, rest = area.above(arms_height(scene, room))
        draw_arms(top, scene, picture.name if picture else "")
    draw_standing(rest.part(height=1), scene)
    rest = rest.part(y=1)
    if rest.height < 3:
        return
    why_width = max(words_width(area), 0 if rest.height > _SHORT else _SHORT_WHY_WIDTH)
    why_width = min(why_width, area.width - _LEAST_CHART)
    left, right = rest.left_of(max(0, area.width - why_width) if rest.height >= 5 else 0)
    if rest.height <= _SHORT and would_be_cut(right, scene):  # The reason is worth more than so low a chart.
        left, right = rest.left_of(0)
    if left.height >= 12 + arms + pulls.FRAME_ROWS:
        left, below = left.above(left.height - arms - pulls.FRAME_ROWS)
        pulls.draw_pulls(below, scene)
    if right.height >= _WHY_ROWS + 5:
        right, below = right.above(max(_WHY_ROWS, right.height * 3 // 5))
        draw_events(below, scene)
    draw_headline(left, scene)
    draw_why(right, scene)


def _draw_picture(area: Area, scene: Scene, picture: Exhibit) -> Area:
    """With some of the arms under it, if that leaves a usable rest. Returns the rest."""
    wanted = exhibit_height(picture, scene, plot_rows=max(12, area.height * 2 // 5))
    room = max(area.height - 1 - _LEAST_BELOW, area.height * 11 // 20)
    if scene.moment.plan.visit and room < min(wanted, _LEAST_PICTURE):  # The caption will do for the rest.
        room = area.height - 1
    top, rest = area.above(min(wanted, room))
    is_selecting = scene.display.arm is not None
    if (
        is_selecting
        and isinstance(plot := picture.body, Plot)
        and (mark := scene.lane.views.pointer_to(scene.arm))
    ):
        picture = picture._replace(body=replace(plot, traces=[mark, *plot.traces]))
    draw_exhibit(top, scene, picture, "arms")
    arms, spare = len(scene.order), rest.height - 1 - _LEAST_BELOW - FRAME_ROWS
    if spare >= min(arms, _LEAST_ARMS):
        top, rest = rest.above(FRAME_ROWS + min(arms, spare, max(_ARMS_WANTED, spare - _LEAST_BELOW)))
        draw_arms(top, scene)
    elif is_selecting:
        _draw_choice(top, scene)
    return rest


def _draw_choice(box: Area, scene: Scene) -> None:
    """The selected arm among its neighbours, where there is no room for their rows."""
    width = scene.name_width(_LONGEST_NAME)
    for arm in reversed(scene.visible_arms((box.width - _KEPT_CLEAR) // (width + 3))):
        name, ink = fitted(scene.snapshot.names[arm], _LONGEST_NAME).rstrip(), scene.ink(arm)
        spans = [("›", "accent bold"), (name, f"{ink} bold")] if arm == scene.arm else [(f" {name}", ink)]
        box = box.part(width=box.footnote(spans, f"select_arm({arm})") + 1)
