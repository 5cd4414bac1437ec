"""The proof, live: the good event, the problem's exhibits, and the theorem's bound."""

from bandit_tui.drawing.panels.exhibit import draw_exhibit, exhibit_height
from bandit_tui.drawing.panels.headline import draw_headline
from bandit_tui.drawing.panels.phrases import spans_of, words_width
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, Span
from bandit_tui.problems.views import Phrase, Theorem
from bandit_tui.study.cursor.events import EventKind
from bandit_tui.support.numbers import amount, decimal
from bandit_tui.support.text import counted

_LEAST_BELOW = 6
_LEAST_EXHIBIT = 10
_LEAST_THEOREM = 4


def draw(area: Area, scene: Scene) -> None:
    if scene.snapshot.bandit.setting.is_record:
        area.box("Proof").paragraph(0, "The proof is about the true means, and a record has none.", "muted")
        return
    if not scene.display.true_means:
        area.box("Proof").paragraph(
            0, "The proof is about the true means, which are hidden. Press t.", "muted"
        )
        return
    line = area.part(1, 0, area.width - 2)
    area = area.part(y=line.paragraph(0, *spans_of([scene.lane.views.outcome() or _good_event(scene)])[0]))
    exhibits, rest = scene.lane.views.exhibits(scene.hides_next), area
    first = scene.panel % max(1, len(exhibits))
    for step, exhibit in enumerate(exhibits[first:]):
        height = exhibit_height(exhibit, scene)
        if not step:
            height = min(height, max(min(area.height - _LEAST_BELOW, area.height * 3 // 5), _LEAST_EXHIBIT))
            height = min(height, area.height - _LEAST_THEOREM)
        elif rest.height < height + 2 * _LEAST_BELOW:
            break
        top, rest = rest.above(height)
        draw_exhibit(
            top, scene, exhibit, exhibits[(first + 1) % len(exhibits)].name * (len(exhibits) > 1 and not step)
        )
    left, right = rest.left_of(max(0, area.width - words_width(area)) if rest.height > 5 else 0)
    draw_headline(left, scene, bound=True)
    _draw_theorem(right, scene.lane.views.theorem() or _bound(scene, right.height - 2))


def _good_event(scene: Scene) -> Span:
    snapshot, game = scene.snapshot, scene.snapshot.game
    setting = snapshot.bandit.setting
    if snapshot.good_event is None:
        return "The good event is undefined here: there are no fixed true means.", "muted"
    if snapshot.good_event:
        return f"✓ The good event holds: every interval so far has held its {setting.mean_name}.", "good"
    arm, t = game.first_miss_arm, game.first_miss_round
    past = scene.lane.events_so_far
    others = len({event.arm for event in past if event.kind == EventKind.MISS}) - 1
    also = f" It has happened to {counted(others, 'more arm')} since." if others > 0 else ""
    lost = (
        f"{snapshot.names[arm]}'s interval lost its {setting.mean_name} {decimal(snapshot.true_means[arm])}"
    )
    return f"✗ The good event broke in round {t:,}: {lost}.{also}", "bad"


def _no_bound(scene: Scene) -> str:
    run = scene.moment.run
    if run.scenario.forced:
        return "No bound applies: a pull was forced."
    if reason := scene.lane.views.why_no_bound():
        return f"No bound applies: {reason}."
    return f"No bound is stated for {run.algorithm.spec} in this setting."


def _bound(scene: Scene, room: int) -> Theorem:
    """The lesser metrics give way to the bound, if there is not `room` for all the rows."""
    snapshot, run = scene.snapshot, scene.moment.run
    title, guarantee = f"{run.scenario.headline.name.capitalize()} and its bound", run.guarantee
    values = scene.moment.all_values or snapshot.values
    rows: list[tuple[str, Phrase]] = [
        (metric.label, ("…" if values[metric.key] is None else amount(values[metric.key]), "text"))
        for metric in run.scenario.metrics
        if metric.listed and metric.better == "lower" and metric.form == "amount" and not metric.lacking
    ]
    if not guarantee:
        return Theorem(title, rows, [(_no_bound(scene), "muted")])
    del rows[max(1, room - 1) :]
    rows.append((f"bound at T, {guarantee.sense}", (amount(guarantee.value), "note")))
    rows += [(f" {label}", (amount(value), "muted")) for label, value in guarantee.terms]
    remarks: list[Phrase] = [(f"bound = {guarantee.formula}", "muted")]
    if run.bound_is_vacuous:
        remarks.insert(0, ("Vacuous: no run can do that badly.", "bad"))
    if snapshot.good_event is False and guarantee.sense == "under the good event":
        remarks.insert(0, ("Void: the good event broke.", "bad"))
    return Theorem(title, rows, remarks)


def _draw_theorem(area: Area, theorem: Theorem) -> None:
    inside = area.box(theorem.title)
    for y, (label, number) in enumerate(theorem.rows):
        [(value, ink)] = spans_of([number])
        inside.put(0, y, label, ink, inside.write_right(y, [(value, f"{ink} bold")]) - 1)
    y = len(theorem.rows) + (len(theorem.rows) + len(theorem.remarks) < inside.height)
    remarks = spans_of(theorem.remarks)
    if remarks and y >= inside.height and area.measure(remarks[0][0]) <= inside.width:
        area.footnote(remarks[:1])
    for text, ink in remarks:
        y = inside.paragraph(y, text, ink)
