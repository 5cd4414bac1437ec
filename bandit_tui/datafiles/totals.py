"""Rows that add up others. Arithmetic finds them, wherever they stand and whatever they are called."""

from itertools import compress

import numpy as np
import polars as pl

from bandit_tui.datafiles.notation import Kind, kind_of
from bandit_tui.datafiles.rows import Rows
from bandit_tui.datafiles.vocabulary import SUMMARIES, TOTALS, key, pattern
from bandit_tui.support.arrays import Bools, Floats


def find_totals(rows: Rows) -> Bools:
    totals = np.zeros(len(rows.lines), bool)
    has_names = rows.roles.form != "table" and len(rows.labels) > 0
    if has_names:
        totals = _called_totals(rows.labels)
    if has_names and rows.roles.are_counts:
        counts = np.nan_to_num(rows.values)
        totals &= counts[:, 1] >= counts[~totals, 1].max(initial=0)
        totals |= _among_counts(counts, rows.labels.to_list())
    elif len(totals) > 2 and (at := _among_rewards(rows)) is not None:
        totals[at] = True
    return totals


def _called_totals(names: pl.Series) -> Bools:
    """An arm may be called Total, but hardly the first or last, or Average right after it."""
    totals, foot = np.zeros(len(names), bool), [key(name) for name in names[-3:]]
    starts_summaries = [name in TOTALS and SUMMARIES.issuperset(foot[at:]) for at, name in enumerate(foot)]
    totals[-3:] = np.logical_or.accumulate(starts_summaries)
    totals[0] = key(names[0]) in TOTALS
    return totals


def _among_rewards(rows: Rows) -> int | None:
    """The place of the sum of all other rows, or of last click rates under 0s and 1s."""
    values, last = rows.values, rows.values[-1]
    sums = np.sum(values, axis=0, where=~np.isnan(values))
    is_under_clicks = len(values) > 4 and np.isin(values[:-1][:100], (0, 1)).all()
    if rows.roles.form == "table" and is_under_clicks and np.any(last % 1 > 0):
        rates = (sums - last) / (len(values) - 1)
        return -1 if np.allclose(last, rates, rtol=0, atol=0.005) else None
    # A row that adds up the others is half of the sum. The largest column finds the one to look at.
    largest = np.argmax(np.abs(sums))
    halves = np.flatnonzero(np.isclose(2 * values[:, largest], sums[largest], rtol=0.005, atol=0))
    return at if halves.size and _is_total(rows, at := int(halves[-1]), sums) else None


def _is_total(rows: Rows, at: int, sums: Floats) -> bool:
    row, others = np.nan_to_num(rows.values[at]), np.nan_to_num(np.delete(rows.values, at, axis=0))
    label, is_last = kind_of(rows.labels[at]) if len(rows.labels) else None, at == len(others)
    is_round = label is Kind.DATE or (label is Kind.NUMBER and not is_last)
    if is_round or (label is not None and (rows.labels == rows.labels[at]).sum() > 1):
        return False
    column = rows.roles.label
    are_named = rows.roles.form != "table" or (column is not None and column.kind is Kind.TEXT)
    is_labelled_apart = label is Kind.MISSING or (label is Kind.TEXT and not are_named)
    few = 3 if label is None and is_last else 8
    if not is_labelled_apart and (rows.roles.form == "means" or _may_be_chance(row, others, few)):
        return False
    # Totals are often rounded, and then only their size gives them away.
    towers = np.abs(row).max() > 3 * np.abs(others).max()
    return np.allclose(2 * row, sums, rtol=0.005 if towers else 1e-9, atol=1e-12)


def _may_be_chance(row: Floats, others: Floats, few: int) -> bool:
    """A few numbers add up by chance, and so do those that recur, as in the rounds 1,0 and 0,1 and 1,1."""
    are_few = others.size <= few and not np.isin(others, (0, 1)).all()
    return bool(are_few or np.isin(row, np.append(others, (0, 1))).all())


def _among_counts(counts: Floats, names: list[str]) -> Bools:
    """'C' after 'A' and 'B' is an arm, whatever its counts."""
    sizes = counts.sum(axis=1)
    for found in (_grand_totals(counts), _subtotals(counts), _subtotals(counts[::-1])[::-1]):
        if sizes[found].max(initial=0) > sizes[~found].max(initial=0) > 0:
            sums, arms = ({pattern(name) for name in set(compress(names, part))} for part in (found, ~found))
            return found & sums.isdisjoint(arms)
    return np.zeros(len(names), bool)


def _grand_totals(counts: Floats) -> Bools:
    """One that is given n times makes the sum of all rows n + 1 times itself."""
    _, which, copies = np.unique(counts, axis=0, return_inverse=True, return_counts=True)
    fits = np.isclose(counts * (copies[which, None] + 1), counts.sum(axis=0), rtol=1e-9)
    return np.asarray(fits.all(axis=1))


def _subtotals(counts: Floats) -> Bools:
    """Rows that add up those since the last such row, or all of them. They must leave no row over."""
    found, group, whole = np.zeros(len(counts), bool), 0j, 0j
    for at, row in enumerate((counts @ [1, 1j]).tolist()):  # As one complex number, a pair adds up quickly.
        found[at] = row != 0 and row == (group or whole)
        group, whole = (0j, whole) if found[at] else (group + row, whole + row)
    return found & (group == 0)
