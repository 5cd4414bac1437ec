"""The tables and plots of experiments, in a panel."""

from bandit_tui.core.display.table import Table
from bandit_tui.core.plot import Plot
from bandit_tui.drawing.chart import charts_of, draw_chart
from bandit_tui.drawing.sheet import Area, next_view

_LEAST_CHART_WIDTH, _LEAST_CHART_ROWS = 24, 6


def draw_table(area: Area, table: Table) -> list[list[Area]]:
    """Returns each cell's place. The widest column of words gives way when the table is too wide."""
    widths = [max(map(area.measure, column)) for column in zip(*table.rows, strict=True)]
    gap = 2 if sum(widths) + 2 * len(widths) - 2 <= area.width else 1
    wordy = max(range(len(widths)), key=lambda column: (table.alignments[column] == "<", widths[column]))
    widths[wordy] = max(6, widths[wordy] - max(0, sum(widths) + gap * (len(widths) - 1) - area.width))
    places = []
    for y, row in enumerate(table.rows[: area.height]):
        x, cells = 0, []
        for text, width, alignment in zip(row, widths, table.alignments, strict=True):
            area.put(x, y, text, "text" if y else "muted", width, alignment)
            cells.append(area.part(x, y, width, 1))
            x += width + gap
        places.append(cells)
    return places


def split_to_fit(area: Area, table: Table) -> list[Table]:
    """As several tables if it is too wide, each of which starts with its first column."""
    first, *widths = (max(map(area.measure, column)) for column in zip(*table.rows, strict=True))
    groups, room = [], 0
    for column, width in enumerate(widths, 1):
        if width >= room:
            groups.append([0])
            room = area.width - min(first, area.width // 3)
        groups[-1].append(column)
        room -= width + 1
    return [
        Table(
            [tuple(row[n] for n in group) for row in table.rows], "".join(table.alignments[n] for n in group)
        )
        for group in groups
    ]


def draw_table_below(area: Area, table: Table) -> Area:
    """In a box at the foot of the area. Gives what is left."""
    top, foot = area.above(area.height - min(len(table.rows) + 2, area.height // 2))
    draw_table(foot.box(), table)
    return top


def view_and_next(names: list[str], panel: int) -> tuple[str, str]:
    return names[panel % len(names)], names[(panel + 1) % len(names)]


def draw_plot(area: Area, plot: Plot, next_name: str = "") -> None:
    """`next_name` is what the v key would show in its place."""
    charts = charts_of(plot)
    rows = max(1, min(len(charts), area.height // _LEAST_CHART_ROWS))
    if len(charts) % rows and area.width >= len(charts) * _LEAST_CHART_WIDTH:  # Rather than leave a hole.
        rows = 1
    columns = -(-len(charts) // rows)
    titles = [chart.title for chart in charts]
    if len(charts) > 1 and max(map(area.measure, titles)) > area.width // columns - 4:
        titles = [title.rpartition(": ")[0] for title in titles]  # Whose it is, since the axis says of what.
    for number, (chart, title) in enumerate(zip(charts, titles, strict=True)):
        row, column = divmod(number, columns)
        top, bottom = (area.height * edge // -(-len(charts) // columns) for edge in (row, row + 1))
        left, right = (area.width * edge // columns for edge in (column, column + 1))
        cell = area.part(left, top, right - left, bottom - top)
        draw_chart(cell.box(title, next_view(next_name) if number == 0 else []), chart)
    if next_name:
        area.on_click("next_panel")
