"""What surrounds a page: the top line, the tabs, the timeline and the hints."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from bandit_tui.core.parameters import spelled
from bandit_tui.drawing.panels.timeline import draw_timeline
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, Sheet, Span
from bandit_tui.scenario.tabs import TABS
from bandit_tui.support.text import fitted, printable

LEAST_SIZE = (60, 18)


class Hint(NamedTuple):
    key: str
    label: str
    action: str


def draw_frame(
    sheet: Sheet, scene: Scene, status: str, hints: Sequence[Hint], *, timeline: bool
) -> Area | None:
    """Returns the room that is left for the page, unless the window is too small."""
    area = sheet.area
    if area.width < LEAST_SIZE[0] or area.height < LEAST_SIZE[1]:
        size, least = f"{area.width}×{area.height}", "×".join(map(str, LEAST_SIZE))
        y = area.paragraph(0, f"This window is too small: {size}. Make it {least} or more.", "note")
        area.paragraph(y, _position(scene), "muted")
        return None
    _draw_top_line(area.part(height=1), scene)
    _draw_tabs(area.part(y=1, height=1), scene.display.tab, status)
    body, bottom = area.part(y=2).above(area.height - 2 - timeline - _notice_rows(area, scene))
    if timeline:
        draw_timeline(bottom.part(height=1), scene)
    bottom = bottom.part(1, timeline, area.width - 2)
    if (notice := scene.moment.notice).text:
        bottom.paragraph(0, printable(notice.text), "bad" if notice.is_error else "note")
    else:
        draw_hints(bottom, hints)
    return body


def _notice_rows(area: Area, scene: Scene) -> int:
    return max(1, min(area.height // 4, len(area.wrap(printable(scene.moment.notice.text), 2))))


def _position(scene: Scene) -> str:
    return f"round {scene.moment.round:,} / " + (f"{scene.end:,}" if scene.end else "?")


def _algorithm_names(scene: Scene) -> list[str]:
    """From the longest form to the shortest."""
    current = scene.moment.run
    if scene.by_hand:
        return ["played by hand"]
    algorithm = current.algorithm
    # A default of 0 or ∞ only switches a feature off.
    values = {name: getattr(current.policy, name, 0) for name in algorithm.own_parameters}
    values = {
        name: value
        for name, value in values.items()
        if value not in (0, math.inf, "proved") and len(values) < 5
    }
    given = dict(algorithm.given)
    return [*(algorithm.title + _in_brackets(shown) for shown in (values | given, given)), algorithm.spec]


def _in_brackets(values: Mapping[str, Any]) -> str:
    shown = ", ".join(
        f"{name}={value:.4g}" if isinstance(value, float) else f"{name}={spelled(value)}"
        for name, value in values.items()
    )
    return shown and f" ({shown})"


def _draw_top_line(area: Area, scene: Scene) -> None:
    current, horizon = scene.moment.run, scene.span
    position = _position(scene).rjust(len(f"round {horizon:,} / {horizon:,}"))
    start = area.write_right(0, [(position, "text bold")], margin=1)
    area.part(start).on_click("ask_round")
    left = area.part(1, 0, start - 2)
    seed = f"seed {current.scenario.seed}" + (f" run {current.index}" if current.index else "")
    if current.scenario.forced and not scene.by_hand:
        seed += f" · {len(current.scenario.forced)} forced"
    room = left.width - left.measure(f" ·  · {seed}")
    title, names = scene.title, _algorithm_names(scene)
    spare = room - min(14, left.measure(title))
    # The defaults give way to the title, and the title, all but its start, to the algorithm's name.
    fitting = [name for name in names[:1] if left.measure(name + title) <= room]
    fitting += [name for name in names[1:] if left.measure(name) <= spare]
    name = next(iter(fitting), fitted(min(names, key=len), max(8, spare)))
    for_title = left.part(width=max(8, room - left.measure(name)))
    x = for_title.button(0, [(title, "text bold")], "choose_scenario")
    x = left.button(left.put(x, 0, " · ", "frame"), [(printable(name), "accent")], "choose_algorithm")
    left.button(left.put(x, 0, " · ", "frame"), [(seed, "muted")], "shift_seed(1)")


def _draw_tabs(area: Area, showing: str, status: str) -> None:
    start = area.write_right(0, [(status, "muted" if status.startswith("paused") else "note")], margin=1)
    area.part(start).on_click("toggle_play")
    tabs, x = area.part(width=start - 1), 0
    numbered = sum(len(page) + 3 for page in TABS) <= area.width - 20
    roomy = area.width >= 90
    for number, page in enumerate(TABS, 1):
        key = f"{number} " * numbered
        spans: list[Span] = [(f" {key}", "frame"), (page.capitalize() + " " * roomy, "muted")]
        if page == showing:
            spans = [(" ", "frame"), (key + page.capitalize(), "accent bold reverse"), (" " * roomy, "frame")]
        x = tabs.button(x, spans, f"turn_to('{page}')")


def draw_hints(area: Area, hints: Sequence[Hint]) -> None:
    """The last two, help and quit, always stay; the others go from the right."""
    hints = list(hints)
    widths = [area.measure(f"{key} {label}  ") for key, label, _ in hints]
    while len(hints) > 2 and sum(widths) > area.width + 2:
        del hints[-3], widths[-3]
    x = 0
    for key, label, action in hints:
        x = area.button(x, [(key, "accent bold"), (f" {label}", "muted")], action) + 2
