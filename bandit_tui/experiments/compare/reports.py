"""Comparisons and sweeps as tables, for the command line, the app and notebooks alike."""

from collections.abc import Iterator
from decimal import ROUND_CEILING, Context

import numpy as np

from bandit_tui.core.display.displayed import Section
from bandit_tui.core.display.table import Table
from bandit_tui.core.game import GOOD_EVENT
from bandit_tui.core.metric import Metric
from bandit_tui.core.parameters import spelled
from bandit_tui.experiments.compare.comparison import Comparison
from bandit_tui.experiments.compare.gains import verdict_on
from bandit_tui.experiments.compare.result import Result, Summary
from bandit_tui.experiments.compare.sweeps import Outcome, Sweep
from bandit_tui.experiments.compare.two_worlds import floors_note, floors_table
from bandit_tui.support.numbers import amount, percent, places_to_show
from bandit_tui.support.text import counted, printable


def _shown(value: float | None) -> str:
    return "–" if value is None else amount(value)


def with_error(mean: float, stderr: float | None) -> str:
    if not stderr:
        return amount(mean)
    places = max(0, places_to_show(stderr, 2))
    if places > 6 or abs(mean) >= 1e15:
        return amount(mean) if stderr < 1e-9 * abs(mean) else f"{amount(mean)} ± {stderr:.2g}"
    return f"{mean:,.{places}f} ± {stderr:,.{places}f}"


def _table(heading: tuple[str, ...], rows: list[tuple[str, ...]]) -> Table:
    """Names on the left, then numbers. A column with nothing to say is left out."""
    columns = [column for column in zip(heading, *rows, strict=True) if set(column[1:]) != {"–"}]
    cells = [tuple(map(printable, row)) for row in zip(*columns, strict=True)]
    return Table(cells, "<" + ">" * (len(columns) - 1))


def headline_table(comparison: Comparison) -> Table:
    rows = []
    for result in comparison.results:
        runs = result.headline
        numbers = runs.sd, runs.q05, runs.q50, runs.q95, result.bound
        rows.append(
            (result.algorithm, metric_cell(result, comparison.scenario.headline), *map(_shown, numbers))
        )
    heading = "algorithm", comparison.scenario.headline.label, "s.d.", "5%", "median", "95%", "bound"
    return _table(heading, rows)


def metric_cell(result: Result, metric: Metric) -> str:
    value = result.value(metric)
    if isinstance(value, Summary) and metric.form == "rate":
        low, high = 100 * (value.low or 0), 100 * (value.high or 0)
        places = int(np.clip(1 - np.floor(np.log10(high - low)), 0, 6))
        return f"{100 * value.mean:.{places}f}% ({low:.{places}f}–{high:.{places}f})"
    if isinstance(value, Summary) and metric.mostly_zero and not value.mean:
        return f"0 (to {value.high:.2g})"
    if not isinstance(value, Summary):
        return percent(value)
    return "≥ " * bool(_capped(result, metric)) + with_error(value.mean, value.stderr)


def _capped(result: Result, metric: Metric) -> int:
    """The runs that ended before they had a value of their own."""
    return round(result.runs * (1 - float(result.finals.mean[metric.defined_by]))) if metric.defined_by else 0


def metric_table(comparison: Comparison) -> Table:
    """Those other than the headline."""
    scenario = comparison.scenario
    others = [
        one for one in scenario.metrics if one.listed and one.tabled and one.slot != scenario.headline.slot
    ]
    rows = [(one.algorithm, *(metric_cell(one, metric) for metric in others)) for one in comparison.results]
    return _table(("algorithm", *(metric.label for metric in others)), rows)


def difference_table(comparison: Comparison) -> Table | None:
    """Each algorithm against the one of least mean headline, run by run. None for a single algorithm."""
    leader, *others = sorted(
        range(len(comparison.results)), key=lambda place: comparison[place].headline.mean
    )
    if not others:
        return None
    differences = [comparison.difference(other, leader) for other in others]
    heading: tuple[str, ...] = "against the leader", f"extra {comparison.scenario.headline.noun}"
    rows: list[tuple[str, ...]] = [(one.first, with_error(one.mean, one.stderr)) for one in differences]
    more: list[tuple[str, ...]]
    if comparison.verdict:  # A count of wins would hide how little the data shows.
        heading += ("in 90% of worlds",)
        more = [(f"{amount(one.q05)} to {amount(one.q95)}",) for one in differences]
    else:
        heading += "runs lost", "runs won"
        more = [(percent(one.second_lower), percent(one.first_lower)) for one in differences]
    first = (comparison[leader].algorithm, "leads", "", "")[: len(heading)]
    return _table(heading, [first, *(row + rest for row, rest in zip(rows, more, strict=True))])


def gain_table(comparison: Comparison) -> Table | None:
    rows: list[tuple[str, ...]] = [(one.algorithm, one.shown(one.q50), one.span) for one in comparison.gains]
    return _table(("gain over an even split", "median", "in 90% of worlds"), rows) if rows else None


def rounded_up(chance: float) -> str:
    """To two figures, and still a bound."""
    return f"{float(Context(2, ROUND_CEILING).create_decimal(f'{chance:.12g}')):g}"


def theory_notes(comparison: Comparison) -> list[str]:
    notes, headline = [floor.note for floor in comparison.floors if floor.note], comparison.scenario.headline
    for one in comparison.results:
        if capped := _capped(one, headline):
            notes.append(
                f"{printable(one.algorithm)} hit the cap in {counted(capped, 'run')}. Each counts as "
                "stopping there with its leader, so the mean is too low."
            )
    lapsed = [
        one.algorithm
        for one in comparison.results
        if one.guarantee
        and one.guarantee.sense == "under the good event"
        and one.finals.mean[GOOD_EVENT] != 1
    ]
    if lapsed:
        names = printable(", ".join(lapsed))
        notes.append(f"The bound for {names} covers only the runs in which the good event held.")
    promised: dict[float, list[str]] = {}
    for one in comparison.results:
        if one.good_event_risk and not comparison.scenario.setting.seeks_best:
            promised.setdefault(one.good_event_risk, []).append(printable(one.algorithm))
    for risk, specs in promised.items():
        notes.append(f"For {', '.join(specs)}, the good event fails with chance at most {rounded_up(risk)}.")
    if vacuous := [
        one.algorithm for one in comparison.results if one.bound and one.first_run.bound_is_vacuous
    ]:
        notes.append(printable(f"The bound is vacuous for {', '.join(vacuous)}: no run can do worse."))
    if comparison.scenario.setting.random_means and not comparison.verdict:
        notes.append("Each run draws its own means, so no one bound applies, from above or below.")
    if comparison.scenario.setting.mean_name == "logged rate":
        notes.append("These runs take the logged rates for true, so they count the data's luck as a gain.")
    if comparison.alternative:
        notes.append(floors_note(comparison.scenario))
    return notes


def slope_cell(slope: float | None) -> str:
    return "–" if slope is None else f"{slope:z.3f}"


def sweep_table(sweep: Sweep, other: Metric | None = None) -> Table:
    """The mean headline at each value, and over a size its slope. Or the `other` metric."""
    rows = [
        (
            f"{value:,}" if type(value) is int else spelled(value),
            *(metric_cell(result, other or point.scenario.headline) for result in point.results),
        )
        for value, point in zip(sweep.values, sweep.points, strict=True)
    ]
    if sweep.slopes and not other:
        rows.append(("log-log slope", *map(slope_cell, sweep.slopes.values())))
    return _table((sweep.key_label, *sweep.algorithms), rows)


def sweep_gain_table(sweep: Sweep) -> Table | None:
    rows = [
        (label, *(f"{gain.shown(gain.q50)} ({gain.span})" for gain in point.gains))
        for (label, *_), point in zip(sweep_table(sweep).rows[1:], sweep.points, strict=False)
    ]
    return _table((sweep.key_label, *sweep.algorithms), rows) if sweep.points[0].gains else None


def comparison_tables(comparison: Comparison) -> list[Table | None]:
    makers = headline_table, metric_table, difference_table, gain_table, floors_table
    return [table(comparison) for table in makers]


def sections_of(outcome: Outcome) -> Iterator[Section]:
    """Its tables, and what they mean."""
    if isinstance(outcome, Comparison):
        yield from comparison_tables(outcome)
        yield " ".join(["± is the standard error.", *theory_notes(outcome)])
        yield outcome.verdict
        return
    yield sweep_table(outcome)
    yield f"Each cell is the mean {outcome.scenario.headline.label} ± its standard error."
    if gains := sweep_gain_table(outcome):
        yield gains
        yield "Each cell is the median gain over an even split, with its range in 90% of worlds."
    yield verdict_on(outcome.scenario, ())
