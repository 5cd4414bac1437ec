"""How data was collected: the order of the rows, and the chance that each row's arm had."""

from typing import NamedTuple

import numpy as np
import polars as pl

from bandit_tui.datafiles.dates import ranks_in_time, timelines
from bandit_tui.datafiles.notation import Kind
from bandit_tui.datafiles.rows import Rows
from bandit_tui.datafiles.shapes import LogHistory
from bandit_tui.datafiles.vocabulary import MEANS, TIMES
from bandit_tui.datafiles.wording import quoted
from bandit_tui.support.arrays import Bools, Floats, Ints
from bandit_tui.support.errors import InputError
from bandit_tui.theory.clusters import effects_of_clusters
from bandit_tui.theory.periods import by_period, first_unbridged, rates_in_like_periods
from bandit_tui.theory.shares import are_even, steady_stretches

# An arm that is absent where its share would give it this many rows was not on offer.
_MISSED_ROWS = 10
_STANDARD_ERRORS = 4
_MOST_PERIODS = 400
_NOTABLE_EFFECT = 1.1


class Counted(NamedTuple):
    """The last fields of an `ArmList`."""

    trials: tuple[float, ...] = ()
    tosses: tuple[float, ...] = ()
    unfair: str = ""


def apart_from_data(seed: int) -> np.random.Generator:
    """A made-up log may well come from `default_rng(seed)`, whose numbers would then follow its rows."""
    return np.random.default_rng(seed).spawn(1)[0]


def oldest_first(table: Rows) -> Rows:
    """A table whose dates only ever go back is played from the bottom."""
    label = table.roles.label
    if not (label and (label.kind is Kind.DATE or label.key in TIMES) and len(table.labels) > 1):
        return table
    ends = timelines([table.labels[0], table.labels[-1]])  # Most tables need no more reading.
    if all(first < last for first, last in ends):
        return table
    steps = np.diff(ranks_in_time(table.labels))
    if steps.max() > 0 or steps.min() == 0:
        return table
    table.notes.remarks.append("The dates go back in time, so the bottom row is round 1.")
    return table._replace(lines=table.lines[::-1], values=table.values[::-1].copy())


def history_of(
    rows: Rows, names: tuple[str, ...], arms: Ints, rewards: Floats, asked: bool
) -> tuple[LogHistory, Floats]:
    """With each row's weight, in the file's order. `asked` is whether the user named the propensities."""
    order, cuts = _in_time(rows, arms, rewards)
    if (given := _given(rows, names, arms, asked)) is None:
        propensities = np.empty(len(arms))
        grouped, cuts = _by_campaign(rows, order, cuts)
        propensities[grouped], absent = _from_shares(rows, arms[grouped], cuts)
    else:
        propensities, absent = given, np.flatnonzero(_surplus(arms, given) < 0).tolist()
        if np.ptp(given) > 0:
            rows.notes.remarks.append("Rates are weighted by one over the propensities.")
    unfair = _unfair(rows, names[absent[0]]) if absent else ""
    return LogHistory(arms[order], rewards[order], propensities[order], unfair), 1 / propensities


def design_effects(rows: Rows, arms: Ints, rewards: Floats, weights: Floats) -> Floats:
    """For each arm, how many times as variable its mean is because some visitors have several rows."""
    if not len(rows.visitors):
        return np.ones(arms.max() + 1)
    # Hashes sort far faster than texts. A row with no visitor is one of its own.
    keys = rows.visitors.hash().to_numpy().view(np.int64) + arms
    clusters = _dense(np.where((rows.visitors != "").to_numpy(), keys, np.arange(len(arms))))
    effects = effects_of_clusters(arms, clusters, rewards, weights)
    if effects.max() > _NOTABLE_EFFECT:
        rows.notes.remarks.append("Some visitors have several rows, which tell less than so many visitors.")
    return effects


def _unfair(rows: Rows, arm: str) -> str:
    rows.notes.remarks.append(
        f"{quoted(arm)} was not on offer throughout, so what looks like a difference between arms may be "
        f"one between {_spells(rows)}. Keep only the rows from when all were."
    )
    return rows.notes.remarks[-1]


def counted_over_time(
    rows: Rows, arms: Ints, rates: Floats, trials: Floats, low: float, high: float
) -> tuple[Floats, Counted]:
    """Corrects the plain `rates` of the arms that have trials, if some got theirs in better times."""
    ran, counts = rows.values[:, 1] > 0, tuple(trials.tolist())
    # One row an arm is no history, and a rate outside the range is about to be refused.
    has_periods = len(rows.times) or len(rows.campaigns)
    if not has_periods or ran.sum() == len(rates) or np.any((rates < low) | (rates > high)):
        return rates, Counted(counts, counts)
    days = ranks_in_time(rows.times) if len(rows.times) else 0 * arms
    campaigns = _campaigns(rows) if len(rows.campaigns) else 0 * arms
    arms, days, campaigns = (_dense(each[ran]) for each in (arms, days, campaigns))
    if turn := first_unbridged(by_period(arms, periods := _pooled(days, _MOST_PERIODS), np.ones(len(arms)))):
        newcomer = rows.labels.filter(ran)[int(np.argmax(periods == turn))]
        return rates, Counted(counts, counts, _unfair(rows, newcomer))
    # Each campaign's days are periods of their own.
    campaigns = _pooled(campaigns, _MOST_PERIODS)
    periods = _dense(campaigns * _MOST_PERIODS + _pooled(days, _MOST_PERIODS // (campaigns.max() + 1)))
    paid, tried = (by_period(arms, periods, column) for column in rows.values[ran].T)
    # A click may be dated after its impression.
    wins = np.clip((paid - low * tried) / (high - low), 0, tried)
    fair, tosses = rates_in_like_periods(wins, tried)
    if not np.allclose(fair, wins.sum(axis=1) / trials, atol=1e-12):
        rates = np.clip(low + (high - low) * fair, low, high)
        rows.notes.remarks.append(
            f"Some arms ran more in good {_spells(rows)} than others, so the rates are corrected."
        )
    elif np.any(2 * tosses < trials):
        rows.notes.remarks.append(
            f"The arms' shares differ between {_spells(rows)}, so they are harder to compare."
        )
    return rates, Counted(counts, tuple(np.minimum(tosses, trials).tolist()))


def _dense(ranks: Ints) -> Ints:
    return np.unique(ranks, return_inverse=True)[1]


def _pooled(ranks: Ints, most: int) -> Ints:
    pooled: Ints = ranks // (1 + ranks.max() // most)
    return pooled


def _spells(rows: Rows) -> str:
    return "campaigns or times" if len(rows.campaigns) else "times"


def _in_time(rows: Rows, arms: Ints, rewards: Floats) -> tuple[Ints, Ints]:
    """The rows from the oldest, and the places in that order where time is known to move on."""
    ranks = ranks_in_time(rows.times) if len(rows.times) else np.zeros(len(arms), np.int64)
    order = np.argsort(ranks, kind="stable")
    ticks = np.diff(ranks[order]) > 0
    if not _is_sorted(arms[order], rewards[order], ticks):
        return order, np.flatnonzero(ticks) + 1 if ticks.any() else np.arange(1, len(arms))
    if not ticks.any():
        rows.notes.remarks.append(
            "The rows are sorted and have no times, so the arms are taken to have run side by side."
        )
    return np.lexsort((apart_from_data(0).random(len(arms)), ranks)), np.flatnonzero(ticks) + 1


def _campaigns(rows: Rows) -> Ints:
    """A number for each, however it is spelled."""
    spellings = rows.campaigns.unique()
    numbers = spellings.str.normalize("NFKC").str.to_lowercase().rank("dense").to_numpy().astype(np.int64)
    campaigns: Ints = numbers[rows.campaigns.cast(pl.Enum(spellings)).to_physical().to_numpy()]
    return campaigns


def _by_campaign(rows: Rows, order: Ints, cuts: Ints) -> tuple[Ints, Ints]:
    """As `_in_time` gives them, but one campaign after another, since each has shares of its own."""
    if not len(rows.campaigns):
        return order, cuts
    campaigns, moments = _campaigns(rows)[order], np.bincount(cuts, minlength=len(order)).cumsum()
    places = np.argsort(campaigns, kind="stable")
    return order[places], np.flatnonzero(np.diff(campaigns[places]) | np.diff(moments[places])) + 1


def _is_sorted(arms: Ints, rewards: Floats, ticks: Bools) -> bool:
    """Whether rows of the same time stand by arm or by reward, and so not as they happened."""
    periods = np.append(0, np.cumsum(ticks))
    if len(arms) < _MISSED_ROWS * (periods[-1] + 1) or not arms.any():
        return False
    blocks = np.flatnonzero(np.append(True, ticks | (np.diff(arms) != 0)))
    arms_in_periods = (periods * (arms.max() + 1) + arms)[blocks]
    by_arm = 2 * len(blocks) < len(arms) and len(np.unique(arms_in_periods)) == len(blocks)
    steps = np.diff(rewards)[~ticks]
    # One click at the very end is no sign of sorting.
    is_varied = np.count_nonzero(rewards != np.median(rewards)) >= _MISSED_ROWS
    return bool(by_arm or (is_varied and (np.all(steps >= 0) or np.all(steps <= 0))))


def _surplus(arms: Ints, propensities: Floats) -> Floats:
    """An arm's 1/p add up to the number of rows. Gives +1 where they are clearly more, and −1 where fewer."""
    weights, rows = 1 / propensities, len(arms)
    sums, squares = np.bincount(arms, weights), np.bincount(arms, weights**2)
    # What an arm's sum would vary by if it were right, which its few rows would understate.
    slack = _STANDARD_ERRORS * np.sqrt(rows * squares / sums) + 0.1 * rows
    surplus: Floats = np.sign(sums - rows) * (np.abs(sums - rows) > slack)
    return surplus


def _given(rows: Rows, names: tuple[str, ...], arms: Ints, asked: bool) -> Floats | None:
    """Arithmetic decides whether a column called 'probability' is the chance of its row's arm."""
    if not (column := rows.roles.propensity):
        return None
    chances: Floats = rows.propensities.to_numpy()
    if (wrong := ~((chances > 1e-100) & (chances <= 1))).any():
        fault = f"on line {rows.lines[wrong.argmax()]} it has no number above 0 and at most 1"
    elif (surplus := _surplus(arms, chances)).max() > 0:
        fault = f"{quoted(names[surplus.argmax()])} has far more rows than they would give it"
    elif surplus.min() < 0 and column.key in MEANS and not asked:  # So vague a name may be a model's score.
        fault = f"{quoted(names[surplus.argmin()])} has far fewer rows than they would give it"
    else:
        return chances
    cause = f"{column.label} cannot be the chances with which the rows' arms were chosen: {fault}."
    if asked:
        raise InputError(f"{cause} Mend it, or leave out --propensity-column.")
    rows.notes.remarks.append(f"{cause} It was not used.")
    return None


def _from_shares(rows: Rows, arms: Ints, cuts: Ints) -> tuple[Floats, list[int]]:
    """Each arm's share of its stretch of the log, and the arms that some stretch lacks."""
    totals, stretches = np.bincount(arms), steady_stretches(arms, cuts)
    if len(stretches) == 1 and are_even(totals):
        return np.full(len(arms), 1 / len(totals)), []
    shares, missed = np.empty(len(arms)), np.zeros(len(totals))
    for stretch in stretches:
        counts = np.bincount(arms[stretch], minlength=len(totals))
        shares[stretch] = counts[arms[stretch]] / counts.sum()
        missed += (counts == 0) * totals * counts.sum() / len(arms)
    if len(stretches) > 1:
        rows.notes.remarks.append(
            f"The arms' shares move over the log, in {len(stretches):,} stretches, and it has no "
            "propensities. Rates are weighted as if every stretch had been split evenly."
        )
    return shares, np.flatnonzero(missed >= np.maximum(_MISSED_ROWS, 0.05 * totals)).tolist()
