"""The readings that fit a file's columns. It is read only if there is just one."""

from collections.abc import Iterator
from itertools import permutations, product
from typing import Any

import numpy as np

from bandit_tui.datafiles import vocabulary as words
from bandit_tui.datafiles.columns import Column, find_column, is_index, named
from bandit_tui.datafiles.notation import Kind
from bandit_tui.datafiles.roles import FORMS, Roles, maybe_trials
from bandit_tui.datafiles.shapes import Reading
from bandit_tui.datafiles.wording import ambiguous, listed
from bandit_tui.support.errors import InputError

_MOST_CANDIDATES = 50
_Pair = tuple[Column, Column]
"""Successes, and trials or failures."""


def choose(columns: list[Column], reading: Reading) -> Roles:
    found = _fitting(columns, reading)
    shown = f"Its columns are {listed([each.label for each in columns], 30)}"
    if not found:
        raise InputError(f"there are no arms, or no rewards. {shown}. A table has a column for each arm.")
    if not (doubt := _doubt(found, reading)):
        return _with_companions(found[0], columns, reading)
    choices = (each for roles in found[:_MOST_CANDIDATES] for each in _choices(roles, columns, reading))
    raise ambiguous(f"{doubt}. {shown}", reading, *choices)


def _doubt(found: list[Roles], reading: Reading) -> str:
    """Why the first cannot simply be read, if it cannot."""
    # A log is read only on request, since its rows could as well be a list's or a table's.
    if found[0].form == "log" and not (reading.arm_column and reading.reward_column):
        return "this looks like a log"
    if len(found) > 1:
        return "more than one reading fits"
    return "the numbers may be costs" if found[0].may_be_costs and reading.minimise is None else ""


def _choices(roles: Roles, columns: list[Column], reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
    what, keys = FORMS[roles.form].description, roles.as_keys(columns)
    if roles.may_be_costs and reading.minimise is None:
        yield f"{what}, where less is better", keys | {"minimise": True}
        what, keys = f"{what}, where more is better", keys | {"minimise": False}
    yield what, keys


def _asked_for(columns: list[Column], reading: Reading) -> list[Column | None]:
    """The columns of arms, rewards, means and trials that the reading names."""
    names = (reading.arm_column, reading.reward_column, reading.mean_column, reading.trials_column or None)
    _, reward, mean, trials = asked = [None if name is None else find_column(columns, name) for name in names]
    if len(used := [each for each in asked if each]) > len(set(used)):
        raise InputError("one column cannot play two parts. Give each flag a column of its own.")
    if (used and (reading.columns or reading.returns)) or (mean and reward) or (trials and not reward):
        raise InputError(
            "give the flags of one kind of file: --columns or --returns for a table, --mean-column for "
            "means, or --reward-column for a log and, with --trials-column, for counts."
        )
    return asked


def _fitting(columns: list[Column], reading: Reading) -> list[Roles]:
    """Every reading that fits both the columns and the flags, the likeliest first."""
    arm, reward, mean, trials = asked = _asked_for(columns, reading)
    chosen = list(dict.fromkeys(find_column(columns, name) for name in reading.columns))
    unused = sorted(set(columns).difference(asked, chosen), key=lambda each: each.position)
    indexes = [each for each in unused if is_index(each, columns, of_prices=reading.returns)]
    rest = [each for each in unused if each not in indexes and not each.is_remark]
    rounds = max(indexes, key=lambda each: each.is_time, default=None)
    if chosen:
        return [Roles("table", rounds, chosen)]
    names = [arm] if arm else _names(rest)
    if mean:
        return [Roles("means", next(iter(names), None), [mean])]
    if reward and trials:
        return _by_arm("trials", names, [reward, trials])
    if reward:
        totals = maybe_trials(reward, rest) if reading.trials_column is None else []
        counts = [roles for each in totals for roles in _by_arm("trials", names, [reward, each])]
        return counts + _logs(names, rest, [reward])
    return _unasked(columns, rest, names, Roles("table", rounds, _table_arms(rest)), reading)


def _table_arms(rest: list[Column]) -> list[Column]:
    arms = [each for each in rest if not each.is_words]
    while len(arms) > 2 and arms[-1].key in words.SUMMARIES:
        arms.pop()
    return arms


def _with_companions(roles: Roles, columns: list[Column], reading: Reading) -> Roles:
    asked = find_column(columns, reading.propensity_column) if reading.propensity_column else None
    rest = [each for each in columns if each not in (roles.label, *roles.numbers)]
    if asked and (roles.form != "log" or asked not in rest):
        raise InputError("--propensity-column names a column of a log, other than its arms and its rewards.")
    if roles.form in ("table", "means"):
        return roles
    chances = [each for each in named(rest, words.PROPENSITIES) if each.is_numeric and roles.form == "log"]
    found = next(iter(chances), None) if reading.propensity_column is None else asked
    times = [each for each in rest if each is not found and _tells_when(each, columns, roles.form)]
    # A full date tells more than an hour or a weekday, which come round again.
    time = max(times, key=lambda each: each.kind is Kind.DATE or each.key in words.TIMES, default=None)
    campaigns = (each for each in named(rest, words.GROUPS) if roles.label and each.crosses(roles.label))
    visitors = (each for each in named(rest, words.VISITORS) if roles.form == "log" and each is not time)
    visitor = min(visitors, key=lambda each: each.key == "session_id", default=None)
    return roles._replace(propensity=found, time=time, campaign=next(campaigns, None), visitor=visitor)


def _tells_when(column: Column, columns: list[Column], form: str) -> bool:
    """Whether it dates the rows. Neither a duration does, nor a date that only those who bought have."""
    if form == "log" and column.sample.count("") > 0.1 * len(column.sample):
        return False
    if column.is_stamp:
        return column.is_time or column.has_word(words.STAMPS)
    return column.is_time and (column.key != "time" or is_index(column, columns, of_prices=False))


def _names(columns: list[Column]) -> list[Column]:
    """The columns that may name the arms. One of 0s and 1s called 'treatment' may itself be an arm."""
    texts = [each for each in columns if each.is_words or (each.kind is Kind.TEXT and not each.position)]
    texts = [each for each in texts if len(set(each.sample)) > 1] or texts
    titled = [each for each in texts if each.key.removesuffix("_name") in words.NAMES]
    coded = [each for each in named(columns, words.NAMES) if each.is_whole and not each.in_unit]
    arms = [] if named(texts, words.NAMES) else named(columns, words.ARMS)
    return arms or titled or texts or coded


def _by_arm(form: str, names: list[Column], counts: list[Column]) -> list[Roles]:
    """Counts are added up by arm, so each way of grouping the rows is another reading."""
    groups = {tuple(map(each.sample.index, each.sample)): each for each in reversed(names)}
    distinct = [each for each in names if each in groups.values()]
    return [Roles(form, each, counts) for each in distinct] if names else [Roles(form, None, counts)]


def _logs(names: list[Column], rest: list[Column], rewards: list[Column]) -> list[Roles]:
    """Unless a column is known to name the arms, any column of codes may."""
    codes = [each for each in rest if (each.is_whole and each.repeats) or each.is_id]
    are_known = named(names, words.NAMES) or set(names) - set(rest)
    arms = names if are_known else dict.fromkeys(names + codes)
    chances = words.MEANS | words.PROPENSITIES
    rewards = [
        each for each in rewards if not (each.is_stamp or each.is_id or each.key in chances)
    ] or rewards
    if not are_known:  # Few readings are shown, and a code has fewer values than an amount.
        rewards = sorted(rewards, key=lambda each: (not each.in_unit, -len(set(each.sample))))
    return [Roles("log", arm, [reward]) for reward, arm in product(rewards, arms) if arm is not reward]


def _unasked(
    columns: list[Column], rest: list[Column], names: list[Column], table: Roles, reading: Reading
) -> list[Roles]:
    """The readings that fit when no flag names a column of numbers.

    `rest` leaves out indexes and remarks, `names` may name the arms, and `table` is the file as a table.
    """
    numbers = [each for each in rest if each.is_numeric and each not in names[:1]]
    if len(numbers) == 1:
        names = names or [each for each in columns if each.key == "id" and each.is_words]
    arm, rewards = next(iter(names), None), named(numbers, words.REWARDS)
    is_timed = table.label is not None and table.label.is_time
    means = _means(numbers, loosely=arm is not None or (len(rest) == 1 and not is_timed))

    has_arm_column = reading.arm_column or (numbers and named(names, words.ARMS))
    tables = [table] if table.numbers and not has_arm_column else []
    lists = [Roles("means", arm, [each]) for each in means or numbers]

    if not reading.returns and (counts := _counts(numbers, means, names)):
        return counts + (tables if is_timed and not arm else [])
    if arm is None or (arm.is_numeric and not numbers):
        if not (is_timed or reading.returns) and _is_unnamed_list(columns, numbers, means):
            return lists
        return (_logs([], rest, rewards or numbers) if _may_be_log(numbers, rewards) else []) + tables
    if _suggests_log(arm, means, rewards, is_timed=is_timed):
        others = ([] if arm.repeats else lists) + (tables if len(numbers) > 1 else [])
        return _with_counts(_logs(names, rest, rewards or numbers) + others, numbers, arm)
    is_plain = len(lists) == 1 and (means or arm.position < numbers[0].position or arm.key in words.NAMES)
    return lists if is_plain else _with_counts(lists + tables, numbers, arm)


def _means(numbers: list[Column], *, loosely: bool) -> list[Column]:
    """Where the file can hardly be a table, names such as 'mean_rating' or 'score' count too."""
    if (means := named(numbers, words.MEANS)) or not loosely:
        return means
    in_part = [each for each in numbers if each.has_word(words.MEANS)]
    return in_part or named(numbers, words.MAYBE_MEANS)


def _suggests_log(arm: Column, means: list[Column], rewards: list[Column], *, is_timed: bool) -> bool:
    if means:  # A list of means may have a name twice, but not most of them.
        return arm.repeats and (is_timed or len(set(arm.sample)) + 1 < 0.8 * len(arm.sample))
    return arm.repeats or bool(rewards) or (arm.is_numeric and arm.key not in words.ARMS)


def _counts(numbers: list[Column], means: list[Column], names: list[Column]) -> list[Roles]:
    """Successes and trials overrule the rate beside them, which may be rounded, stale or a percentage."""
    # A 'click' of 0 or 1 is a log's reward, but beside names 'Click' may head counts too.
    singular = [each for each in numbers if names and each.key + "s" in words.SUCCESSES and not each.in_unit]
    successes = named(numbers, words.SUCCESSES) or singular or named(numbers, words.MAYBE_SUCCESSES)
    repeats, called = bool(names) and names[0].repeats, list(product(successes, named(numbers, words.TRIALS)))
    if called:
        called += product(named(numbers, {"conversions"}), named(numbers, {"clicks"}))
    called = [pair for pair in called if pair[0].values.sum() <= pair[1].values.sum()] or called
    proven = _bare_pairs(numbers) if names and not repeats else []
    proven = proven or _pairs_giving_a_rate(called, numbers, means)
    form = "trials" if proven or called else "failures"
    pairs = proven or called or list(product(successes, named(numbers, words.FAILURES)))[:1]
    found = [roles for pair in pairs for roles in _by_arm(form, names, list(pair))]
    if proven or repeats or not found:
        return found
    # A mean that is not the counts' own rate may be what the user is after.
    rates = {"ctr", "rate", "p", "success_rate", *(each.key[:-1] + "_rate" for each in successes)}
    rivals = [Roles("means", found[0].label, [each]) for each in means if each.key not in rates]
    if form == "failures":
        return rivals or found  # No flag could choose failures.
    return found + rivals


def _with_counts(others: list[Roles], numbers: list[Column], arm: Column) -> list[Roles]:
    """Under unknown names, whole numbers that are never above another column's may be its successes."""
    wholes = [each for each in numbers if each.is_whole and each.values.min() >= 0 and not each.is_stamp][:6]
    found = [
        Roles("trials", arm, [few, many])
        for few, many in permutations(wholes, 2)
        if not (few.in_unit or np.any(few.numbers > many.numbers) or many.has_word(words.NEGATIVES))
    ]
    likely = [each for each in found if each.numbers[1].has_word(words.TRIALS) or not arm.repeats]
    return likely + others + [each for each in found if each not in likely]


def _bare_pairs(numbers: list[Column]) -> list[_Pair]:
    """Two columns of whole numbers under no header, as in 'Video,9,10'."""
    is_pair = len(numbers) == 2 and all(each.is_whole for each in numbers)
    return [(numbers[0], numbers[1])] if is_pair and not (numbers[1].in_unit or numbers[1].name) else []


def _pairs_giving_a_rate(called: list[_Pair], numbers: list[Column], rates: list[Column]) -> list[_Pair]:
    """Columns that are not called successes and trials have to fit more closely."""
    wholes = [each for each in numbers if each.is_whole][:12]
    pairs, slack = (called, 0.15) if called else (list(permutations(wholes, 2)), 0.02)
    return [pair for pair in pairs if any(_is_ratio(rate, *pair, slack) for rate in rates)]


def _is_ratio(rate: Column, successes: Column, trials: Column, slack: float) -> bool:
    known = (trials.numbers > 0) & (successes.numbers > 0) & (rate.numbers > 0) & (rate is not successes)
    ratios = rate.numbers[known] * trials.numbers[known] / successes.numbers[known]
    return ratios.size > 1 and any(np.allclose(ratios, unit, rtol=slack) for unit in (1, 100))


def _is_unnamed_list(columns: list[Column], numbers: list[Column], means: list[Column]) -> bool:
    if means or len(numbers) != 1:
        return len(means) == 1 and (len(numbers) == 1 or bool(named(numbers, words.SPREADS | words.TRIALS)))
    # 0s and 1s are one arm's rounds. Beside a long column, an empty one may be an arm that wakes late.
    is_alone = len(columns) == 1 or (len(numbers[0].sample) < 500 and numbers[0].in_unit)
    return is_alone and not numbers[0].name and not set(numbers[0].values) <= {0, 1}


def _may_be_log(numbers: list[Column], rewards: list[Column]) -> bool:
    """For numbers alone: there is a reward, a code, one time stamp, or arms 0, 1, 2 beside rewards."""
    if 0 < len(rewards) < len(numbers) or any(each.is_id for each in numbers):
        return True
    if sum(each.is_stamp for each in numbers) == 1:
        return True
    beyond = [each for each in numbers if not each.in_unit]
    return len(beyond) == 1 and _numbers_arms(beyond[0])


def _numbers_arms(column: Column) -> bool:
    """Whether it holds most of 0, 1, 2 and so on, over enough rows to tell."""
    if not column.is_whole or len(column.sample) < 10:
        return False
    codes = set(column.values)
    return bool(min(codes) >= 0 and 2 * len(codes) > max(codes) and len(codes - {0}) > 1)
