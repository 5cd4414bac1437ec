"""Under a run and its twin: Σ N·kl adding up, and the floors that fall as it does."""

import numpy as np

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.drawing.chart import draw_chart
from bandit_tui.drawing.palette import arm_ink
from bandit_tui.drawing.panels.headline import draw_headline
from bandit_tui.drawing.panels.report import draw_table, view_and_next
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area, next_view
from bandit_tui.experiments.plots.floors import floor_traces
from bandit_tui.runs.twins import ONE_RUN, Term, have_parted, terms_of, terms_table
from bandit_tui.study.lessons.panels import panel_names
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.numbers import decimal

_TABLE_WIDTH = 34
_TWO_CHARTS_ROWS = 20
_MOST_CURVES = 5


def draw_divergence(area: Area, scene: Scene) -> None:
    if not scene.display.true_means:
        area.box("Divergence").paragraph(0, "It is about the true means, which are hidden. Press t.", "muted")
        return
    terms = terms_of(scene.lane.run, scene.snapshot)
    left, right = area.left_of(min(_TABLE_WIDTH, area.width // 2))
    _draw_terms(left, scene, terms)
    name, following = view_and_next(panel_names(scene.display, scene.moment.run), scene.panel)
    if name == "floors" and right.height >= _TWO_CHARTS_ROWS:
        above, right = right.above(right.height // 2)
        _draw_chart(above, scene, _sums(scene, terms))
    if plot := {"floors": _floors, "divergence": _sums}.get(name):
        _draw_chart(right, scene, plot(scene, terms))
    else:
        draw_headline(right, scene, race=True)
    right.footnote(next_view(following), "next_panel")


def _draw_terms(area: Area, scene: Scene, terms: dict[int, Term]) -> None:
    parted = have_parted(*(lane.snapshot for lane in scene.moment.lanes))
    inside = area.box("Divergence", [("parted", "note") if parted else ("same so far", "good")])
    area.part(height=1).on_click("seek_difference")
    table, room = terms_table(list(terms.values())), max(1, inside.height - 2)
    heading, *rows, total = table.rows
    cells = draw_table(inside, table._replace(rows=[heading, *rows[:room], total]))
    for arm, (name, *_), (cell, *_) in zip(terms, rows[:room], cells[1:], strict=False):
        cell.put(0, 0, name, arm_ink(arm), cell.width)
    if len(rows) > room:
        area.footnote([(f"and {len(rows) - room:,} more arms", "muted")])
    y = len(cells)
    y = inside.paragraph(y + (inside.height > y + 2), ONE_RUN, "muted")
    if inside.height > y + 3:
        inside.paragraph(
            y + 1, "Compare, tab 7, draws the two errors above the floors for that mean.", "muted"
        )


def _products(scene: Scene, terms: dict[int, Term]) -> tuple[Ints, Floats]:
    """The sampled rounds, and a row of N·kl for each moved arm."""
    curves = [scene.lane.rewards_seen_curve(arm) for arm in terms]
    counts = np.array([curve.values for curve in curves])
    return curves[0].rounds, counts * np.array([[term.kl] for term in terms.values()])


def _sums(scene: Scene, terms: dict[int, Term]) -> Plot:
    rounds, products = _products(scene, terms)
    traces = [
        Trace(term.name, rounds, row, arm_ink(arm))
        for (arm, term), row in zip(terms.items(), products, strict=True)
    ]
    if len(traces) > 1:
        traces = [*traces[:_MOST_CURVES], Trace("sum", rounds, products.sum(axis=0), "text")]
    return Plot("N·kl in this run", "round", "", traces)


def _floors(scene: Scene, terms: dict[int, Term]) -> Plot:
    rounds, products = _products(scene, terms)
    traces = [
        Trace(f"{one.label} {decimal(np.asarray(one.ys)[-1])}", one.xs, one.ys, one.colour)
        for one in floor_traces(rounds, products.sum(axis=0), 2)
    ]
    return Plot("Floors, were every run like this", "round", "", traces, y_limits=(0, 1))


def _draw_chart(area: Area, scene: Scene, plot: Plot) -> None:
    draw_chart(area.box(plot.title), plot, scene.time_axis())
