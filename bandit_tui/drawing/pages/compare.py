"""Many runs: their bands as they fill in, and the best, median and worst run to open."""

from bandit_tui.core.display.table import Table
from bandit_tui.core.metric import Metric
from bandit_tui.drawing.palette import series_ink
from bandit_tui.drawing.panels.report import draw_plot, draw_table, split_to_fit, view_and_next
from bandit_tui.drawing.scene import Scene, window
from bandit_tui.drawing.sheet import Area, Span, next_view
from bandit_tui.experiments.compare import reports
from bandit_tui.experiments.compare.comparison import Comparison
from bandit_tui.experiments.compare.plots import Look, default_look, plot_of
from bandit_tui.experiments.compare.sweeps import Outcome, Sweep
from bandit_tui.experiments.compare.two_worlds import error_plots, floors_table
from bandit_tui.scenario.tabs import EXAMPLES
from bandit_tui.study.lessons.panels import panel_names
from bandit_tui.support.numbers import amount
from bandit_tui.support.text import printable

_SHORT_SPEC = 20


def _tail(spec: str, width: int) -> str:
    """Specs that are too long differ at their end, not in their name."""
    spec, width = printable(spec), max(8, width)
    return spec if len(spec) <= width else "…" + spec[1 - width :]


def _progress(outcome: Outcome) -> list[Span]:
    if outcome.partial:
        return [(f"{outcome.runs:,} of {outcome.planned_runs:,} runs", "note")]
    return [(f"{outcome.runs:,} runs", "muted")]


def _view(scene: Scene) -> tuple[str, str]:
    return view_and_next(panel_names(scene.display, scene.moment.run), scene.panel)


def offers_runs(scene: Scene) -> bool:
    """Whether this view has the table of best, median and worst runs."""
    return not scene.display.compare.over and _view(scene)[0] not in error_plots(scene.moment.run.scenario)


def has_log_axis(scene: Scene) -> bool:
    return _view(scene)[0] not in ("histogram", "numbers")


def draw(area: Area, scene: Scene, outcome: Outcome | str, row: int, column: int) -> None:
    if scene.blind:
        area.box("Compare").paragraph(0, "This would give the best arm away. Press t first.", "muted")
    elif isinstance(outcome, str):
        area.box("Compare").paragraph(0, printable(outcome))
    elif isinstance(outcome, Sweep):
        _draw_sweep(area, outcome, scene, row)
    else:
        top, rest = area.above(area.height - min(len(outcome.results) + 3, area.height // 2))
        if offers_runs(scene):
            _draw_results(rest, outcome, row, column)
            _draw_comparison(_draw_verdict(top, outcome.verdict), outcome, scene)
        else:
            _draw_errors(top, rest, outcome, scene)


def _draw_errors(top: Area, rest: Area, comparison: Comparison, scene: Scene) -> None:
    """Of a scenario and its alternative."""
    name, following = _view(scene)
    draw_plot(top, plot_of(comparison, name, Look(log_y=scene.display.log)), following)
    inside = rest.box("Errors and their floors", _progress(comparison), subtitle="in each world, to the end")
    if table := floors_table(comparison, name.replace("-", "_")):
        cells = draw_table(inside, table)
        for place, (texts, row) in enumerate(zip(table.rows[1:], cells[1:], strict=False)):
            row[0].put(0, 0, texts[0], series_ink(place), row[0].width)


def _draw_verdict(area: Area, verdict: str) -> Area:
    """At the foot of the area. Gives what is left."""
    if not verdict:
        return area
    top, foot = area.above(area.height - len(area.wrap(verdict, 1)))
    foot.paragraph(0, verdict, "note", 1)
    return top


def _draw_comparison(top: Area, comparison: Comparison, scene: Scene) -> None:
    display = scene.display
    names = panel_names(display, scene.moment.run)
    name, following = view_and_next(names, scene.panel)
    if name == "numbers":
        _draw_numbers(top, comparison, following)
        return
    if top.height >= 26 and name == names[0]:
        top, below = top.above(top.height - 11)
        draw_plot(below, plot_of(comparison, "histogram"))
    look = Look(display.log and has_log_axis(scene), display.log and name == "bounds", name == "bounds")
    draw_plot(top, plot_of(comparison, None if name == "bounds" else name, look), following)


def _is_worth_a_column(metric: Metric, comparison: Comparison) -> bool:
    """A share or a rate, unless it is of a mishap that no run had."""
    if not (metric.listed and metric.tabled) or metric.form == "amount":
        return False
    unremarkable = (None, 0) if metric.better == "lower" else (None,)
    return any(result.value(metric) not in unremarkable for result in comparison.results)


def _results_rows(area: Area, comparison: Comparison, places: range) -> list[tuple[str, ...]]:
    """Shares give way before a number or a short spec is cut: first those that are the same for all."""
    scenario, results = comparison.scenario, [comparison.results[place] for place in places]

    def column_of(heading: str, metric: Metric) -> list[str]:
        return [heading, *(reports.metric_cell(one, metric) for one in results)]

    def room_left() -> int:
        return area.width - sum(1 + max(map(area.measure, column)) for column in (mean, *shares, *examples))

    specs = ["algorithm", *(one.algorithm for one in results)]
    mean = column_of("mean ± s.e.", scenario.headline)
    shares = [column_of(one.label, one) for one in scenario.metrics if _is_worth_a_column(one, comparison)]
    examples = [[name, *(f" {amount(getattr(one, name).headline)}" for one in results)] for name in EXAMPLES]
    while shares and room_left() < min(_SHORT_SPEC, max(map(area.measure, specs))):
        shares.remove(min(reversed(shares), key=lambda column: len(set(column[1:])) > 1))
    return list(zip([_tail(spec, room_left()) for spec in specs], mean, *shares, *examples, strict=True))


def _draw_results(area: Area, comparison: Comparison, selected: int, chosen: int) -> None:
    result = comparison.results[selected]
    example = getattr(result, EXAMPLES[chosen])
    title = comparison.scenario.headline.label.capitalize()
    inside = area.box(
        title,
        _progress(comparison),
        subtitle="" if comparison.scenario.setting.open_ended else "at the horizon",
    )
    places = range(len(comparison.results))[window(selected, len(comparison.results), inside.height - 1)]
    rows = _results_rows(inside, comparison, places)
    cells = draw_table(inside, Table(rows, "<".ljust(len(rows[0]), ">")))
    for place, texts, row in zip(places, rows[1:], cells[1:], strict=False):
        row[0].put(0, 0, texts[0], series_ink(place))
        for column, (text, cell) in enumerate(zip(texts[-3:], row[-3:], strict=True)):
            cell.on_click(f"open_example({place}, {column})")
            if (place, column) == (selected, chosen):
                cell.put(0, 0, text, "accent bold reverse", cell.width, ">")
    opens = f" opens run {example.run:,}, the {EXAMPLES[chosen]} of {_tail(result.algorithm, 30)}"
    area.footnote([("Enter", "accent bold"), (opens, "muted")])


def _draw_numbers(area: Area, comparison: Comparison, following: str) -> None:
    inside, y = area.box("Numbers", next_view(following)), 0
    area.on_click("next_panel")
    makers = reports.gain_table, reports.headline_table, reports.difference_table, reports.metric_table
    tables = [table for make in makers if (table := make(comparison))]
    parts = [part for table in tables for part in split_to_fit(inside, table)]
    gap = sum(len(part.rows) + 1 for part in parts) <= inside.height + 1
    for number, part in enumerate(parts):
        if number and y + len(part.rows) > inside.height:
            area.footnote([("a taller window shows more", "muted")])
        else:
            y += len(draw_table(inside.part(y=y), part)) + gap
    for note in reports.theory_notes(comparison):
        y = inside.paragraph(y, note, "muted")


def _draw_sweep(area: Area, sweep: Sweep, scene: Scene, row: int) -> None:
    name, following = _view(scene)
    rates = {one.trend.name: one for one in sweep.scenario.metrics if one.trend and one.form == "rate"}
    table = reports.sweep_table(sweep, rate := rates.get(name))
    top, rest = area.above(area.height - min(len(table.rows) + 2, max(6, area.height * 2 // 5)))
    look = default_look(sweep)
    draw_plot(top, plot_of(sweep, name, Look(not look.log_x) if scene.display.log else look), following)
    title = rate.label.capitalize() if rate else f"Mean {sweep.scenario.headline.label}"
    inside = rest.box(title, _progress(sweep))
    heading, *values = table.rows[: 1 + len(sweep.points)]
    slopes = table.rows[1 + len(sweep.points) :]
    shown = window(row, len(values), inside.height - 1 - len(slopes))
    draw_table(inside, table._replace(rows=[heading, *values[shown], *slopes]))
    if len(values[shown]) < len(values):
        inside.highlight(1 + row - shown.start)
        rest.footnote([(f"↑↓ {len(values)} values", "muted")])
