"""Rows of numbers as a table, a log or a list of arms."""

import unicodedata
from itertools import compress

import numpy as np
import polars as pl

from bandit_tui.datafiles.history import Counted, counted_over_time, design_effects, history_of, oldest_first
from bandit_tui.datafiles.prices import as_returns, refuse_prices
from bandit_tui.datafiles.roles import FORMS
from bandit_tui.datafiles.rows import Rows, extremes
from bandit_tui.datafiles.shapes import ArmList, Reading, RewardLog, RewardTable
from bandit_tui.datafiles.wording import ambiguous, listed, quoted
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_ARMS, require_at_most
from bandit_tui.support.text import counted

_WIDEN = "Mend it, or widen --range."
_OUTSIDE = {"table": _WIDEN, "log": _WIDEN, "means": "Give --range, such as 0 100 for percentages."}


def _table(rows: Rows, reading: Reading) -> RewardTable:
    if reading.returns:
        rows = as_returns(rows, reading)
    else:
        if reading.range is None:
            refuse_prices(rows, reading)
        rows = oldest_first(rows)
    cells, low, high = _rewards(rows, reading.range, reading.minimise)
    gaps = np.isnan(cells).sum(axis=0)
    arms = list(compress(rows.roles.numbers, paid := gaps < len(cells)))
    require_at_most(len(arms), MAX_ARMS, "arms")
    rows.notes.set_aside("column", [arm.label for arm in compress(rows.roles.numbers, ~paid)], "no reward")
    if asleep := int(gaps[paid].sum()):
        rows.notes.remarks.append(f"An arm is asleep in {counted(asleep, 'empty cell')}.")
    if 1 in cells.shape and not (reading.columns or reading.returns):
        rows.notes.remarks.append("If these are the arms' means, write one a line and give --mean-column.")
    what = f"a table of {counted(len(arms), 'arm')} and {counted(len(cells), 'round')}"
    report = rows._replace(roles=rows.roles._replace(numbers=arms)).report(what, low, high)
    names = tuple(arm.name or f"Arm {number}" for number, arm in enumerate(arms, 1))
    return RewardTable(names, low, high, report, cells if paid.all() else cells.compress(paid, axis=1))


def _log(rows: Rows, reading: Reading) -> RewardLog:
    rows = rows._replace(labels=rows.labels.str.replace(r"^(-?\d+)\.0$", "$1"))
    labels = rows.labels.unique(maintain_order=True)
    rows = _with_blanks_settled(rows, reading)
    rewards, low, high = _rewards(rows, reading.range, reading.minimise)
    require_at_most(labels.str.to_lowercase().n_unique(), MAX_ARMS, "arms")
    spellings: dict[str, str] = {}
    names = {label: spellings.setdefault(_identity(label), label) for label in labels}
    if twins := [f"{quoted(name)} and {quoted(label)}" for label, name in names.items() if name != label]:
        rows.notes.remarks.append(f"Read as one arm: {listed(twins, 3)}.")
        rows = rows._replace(labels=rows.labels.replace(names))
    paid = labels.filter(labels.is_in(rows.labels.unique().implode()))
    rows.notes.set_aside("arm", sorted(map(quoted, set(names.values()) - set(paid))), "no reward")
    if paid.str.contains(r"^-?[0-9]{1,15}(\.[0-9]+)?$").all():
        paid = paid.gather(paid.cast(pl.Float64).arg_sort())
    arms = _numbered(rows, paid)
    history, weights = history_of(rows, tuple(paid), arms, rewards[:, 0], bool(reading.propensity_column))
    order, ends = np.argsort(arms, kind="stable"), np.bincount(arms).cumsum()[:-1]
    own_rewards, own_weights = (tuple(np.split(each[order], ends)) for each in (rewards[:, 0], weights))
    what = f"a log of {counted(len(paid), 'arm')} and {counted(len(rewards), 'reward')}"
    effects = design_effects(rows, arms, rewards[:, 0], weights)
    report = rows.report(what, low, high)
    return RewardLog(tuple(paid), low, high, report, own_rewards, own_weights, history, effects)


def _with_blanks_settled(rows: Rows, reading: Reading) -> Rows:
    """A shop's log has no amount for those who bought nothing. Without them, the rest look rich."""
    blank, (least, _) = np.isnan(rows.values[:, 0]), extremes(rows.values)
    count = counted(int(blank.sum()), "row")
    if blank.any() and least > 0 and not (reading.blank or reading.missing):
        choices = ("they paid nothing", {"blank": "zero"}), ("their rewards are unknown", {"blank": "skip"})
        where = f"{count}, from line {rows.lines[int(blank.argmax())]}"
        raise ambiguous(f"no reward is 0, and it is blank in {where}", reading, *choices)
    if blank.any() and reading.blank == "zero":
        rows.notes.remarks.append(f"A blank was read as 0 in {count}.")
        return rows._replace(values=np.nan_to_num(rows.values))
    return rows.without(blank, "no reward")


def _identity(label: str) -> str:
    """Control and CONTROL are one arm, but case matters in a code such as aB3x."""
    name = unicodedata.normalize("NFKC", label)
    return name.casefold() if name in (name.lower(), name.upper(), name.title(), name.capitalize()) else name


def _arm_list(rows: Rows, reading: Reading) -> ArmList:
    if rows.roles.form == "means" or not rows.roles.label:
        require_at_most(len(rows.lines), MAX_ARMS, "arms")
    if not rows.roles.label:
        rows = rows._replace(labels=pl.Series([f"Arm {at + 1}" for at in range(len(rows.lines))]))
    counted_by = Counted()
    if rows.roles.form == "means":
        rows.refuse(np.isnan(rows.values), "this arm's number is missing. Fill it in or delete the row.")
        _numbered(rows, rows.labels.unique())
        if "%" in (mean := rows.roles.numbers[0]).name and not (reading.range or "%" in "".join(mean.sample)):
            rows.notes.remarks.append("The means were read as percentages.")
            rows = rows._replace(values=rows.values / 100)
    else:
        rows = rows.without(np.isnan(rows.values.sum(axis=1)), "no count")
        rows, counted_by = _rates(rows, reading.range or (0, 1))
    means, low, high = _rewards(rows, reading.range or (0, 1), reading.minimise)
    report = rows.report(f"a list of {counted(len(means), 'arm')}", low, high)
    return ArmList(tuple(rows.labels), low, high, report, tuple(means[:, 0].tolist()), *counted_by)


def _rates(rows: Rows, ends: tuple[float, float]) -> tuple[Rows, Counted]:
    """Each arm's successes over its trials. They add up its rows, as in a daily report."""
    rows.refuse(rows.values * [rows.roles.form == "failures", 1] < 0, "a count cannot be {0}. Mend it.")
    firsts = rows.labels.arg_unique().to_numpy()
    arms = _numbered(rows, names := rows.labels.gather(firsts))
    rows = rows._replace(values=rows.values.cumsum(axis=1)) if rows.roles.form == "failures" else rows
    successes, trials = (np.bincount(arms, column).astype(np.float64) for column in rows.values.T)
    tried = trials > 0
    rows.notes.set_aside("arm", list(map(quoted, names.filter(~tried))), "no trials")
    if len(names) < len(arms):
        rows.notes.remarks.append("Rows of the same arm were added up.")
    rates, counted_by = counted_over_time(rows, arms, successes[tried] / trials[tried], trials[tried], *ends)
    rows = rows._replace(lines=rows.lines[firsts][tried], values=rates[:, None], labels=names.filter(tried))
    return rows, counted_by


def _numbered(rows: Rows, names: pl.Series) -> Ints:
    """The place of each row's arm among `names`."""
    require_at_most(len(names), MAX_ARMS, "arms")
    for line in rows.lines[(rows.labels == "").to_numpy()]:
        column = rows.roles.label.name if rows.roles.label else ""
        dropping = f", such as by --where {quoted(column + '!=')}" * bool(column)
        raise InputError(f"line {line}: the arm has no name. Name it, or leave the row out{dropping}.")
    return rows.arms_among(names)


def _rewards(
    rows: Rows, given: tuple[float, float] | None, minimise: bool | None
) -> tuple[Floats, float, float]:
    """With their range: the one given; else 0 to 1 if that holds them; else their own."""
    values, (least, most), (low, high) = rows.values, extremes(rows.values), given or (0.0, 1.0)
    if np.isnan(least):
        raise InputError(f"there is no reward in any row ({rows.roles.told()}). Choose other columns.")
    if least < low or most > high:
        if given:
            odd = np.unique(values[outside := (values < low) | (values > high)])
            fix = _OUTSIDE.get(rows.roles.form, "It is successes over trials. Check both, or --range.")
            # One number far from all the others is more often a code than a reward.
            if fix == _WIDEN and len(odd) == 1 and abs(odd[0] - low) > 2 * (high - low):
                fix = "If it marks a missing reward, give --missing {0}."
            rows.refuse(outside, f"{{0}} is outside the range {low:.10g} to {high:.10g}. {fix}")
        # Intervals are scaled by the range's width, so it cannot be a single point.
        low, high = (least, most) if least < most else (min(0.0, least), max(0.0, most))
    if minimise:
        rows.notes.remarks.append("To minimise, each reward is the file's number with a minus sign.")
        values, low, high = 0.0 - values, 0.0 - high, 0.0 - low
    elif rows.roles.may_be_costs:
        rows.notes.remarks.append("More is taken to be better. If these are costs, give --minimise.")
    return values, float(low), float(high)


def build(rows: Rows, reading: Reading) -> RewardTable | RewardLog | ArmList:
    form = rows.roles.form
    if reading.blank == "zero" and form != "log":
        raise InputError(f"--blank is for a log, and this is {FORMS[form].description}. Leave it out.")
    return (_table if form == "table" else _log if form == "log" else _arm_list)(rows, reading)
