"""The answer in words that need no knowledge of bandits."""

from collections.abc import Mapping, Sequence

from bandit_tui.core.display.table import Table
from bandit_tui.core.setting import Setting
from bandit_tui.experiments.planning.needs import Needs, Visitors
from bandit_tui.experiments.planning.so_far import SoFar
from bandit_tui.support.numbers import amount, rounded
from bandit_tui.support.text import counted, printable
from bandit_tui.theory.tails import wilson_interval


def _within(setting: Setting) -> str:
    is_rate = setting.binary and setting.scale == 1
    points = f"{amount(100 * setting.epsilon)} percentage point{'s' * (setting.epsilon != 0.01)}"
    return f"within {points if is_rate else amount(setting.epsilon)} of the best"


def on_data(data: SoFar, even: Needs, setting: Setting) -> str:
    leader, collected = printable(data.leader), counted(data.rows, "visitor")
    if data.can_tell:
        rank = "the best" if data.is_best else _within(setting)
        text = f"The data can already tell: after {collected}, {leader} is {rank}. You can stop."
        if data.fixed_test_tells and not data.is_best:
            text += " If the test's size was fixed beforehand, it also shows that this is the very best."
        return text
    if data.fixed_test_tells:
        text = (
            f"If the test's size was fixed beforehand, the data can already tell: {leader} is the best. "
            "If you have been watching for a winner, it cannot tell yet."
        )
    else:
        text = "The data cannot tell yet."
    if not (typical := even.median.value):
        return f"{text} It has {collected} so far."
    if data.rows >= typical:
        return f"{text} It has {collected}, with which over half of evenly split tests would have ended."
    share = f"{data.rows / typical:.0%}" if 100 * data.rows >= typical else "under 1%"
    return f"{text} It has {collected}, {share} of what an even split typically needs."


def on_rules(results: Sequence[Needs], runs: int, setting: Setting, is_new: bool) -> str:
    even, *others = results
    target = f"an arm {_within(setting)}" if setting.epsilon else "the best arm"
    aim = f"To name {target}, with at most a {amount(100 * setting.delta)}% chance of being wrong"
    if not even.median.roughly:
        return "There are too few simulated tests to say how long one must run."
    typical = f"{'about ' * bool(even.median.value)}{even.median.roughly} visitors{' in all' * is_new}"
    text = f"{aim}, an even split typically needs {typical}."
    if even.q95.value:
        text += f" Plan for {even.q95.roughly}: 95% of tests end by then."
    elif even.median.value and even.q95.low:
        text += f" One test in twenty needs {even.q95.roughly}."
    for one in others:
        if wilson_interval(one.wrong / runs, runs)[0] > setting.delta:
            wrong = f"{one.wrong / runs:.0%} of tests, which is more than you allow"
            text += f" The rule {printable(one.algorithm)} names a wrong arm in {wrong}."
        elif one.median.roughly:
            text += f" {_against(one, even.median)}"
    return text


def _against(needs: Needs, even: Visitors) -> str:
    """A saving is claimed only where the two intervals are apart."""
    own, rule = needs.median, f"Adapting the split ({printable(needs.algorithm)})"
    if not (own.value and own.low and own.high and even.value and even.low and even.high):
        return f"{rule} typically needs {own.roughly}."
    if own.high < even.low:
        return f"{rule} typically needs {own.roughly}, which is {1 - own.value / even.value:.0%} fewer."
    if own.low > even.high:
        return f"{rule} is slower, and typically needs {own.roughly}."
    return f"{rule} makes no clear difference."


def needs_table(results: Sequence[Needs], runs: int) -> Table:
    rows: list[tuple[str, ...]] = [("rule", "half end by", "95% end by", "wrong arm")]
    for one in results:
        cells = (f"{end.roughly} {end.margin}".strip() or "–" for end in (one.median, one.q95))
        name = "even split" if one is results[0] else printable(one.algorithm)
        rows.append((name, *cells, f"{one.wrong:,} of {runs:,}"))
    return Table(rows, "<>>>")


def on_textbook(sizes: Mapping[float, int], setting: Setting) -> str:
    if not sizes:
        return ""
    exact = not setting.random_means
    first, second = (f"{size if exact else rounded(size, 2):,.0f}" for size in sizes.values())
    low, high = (f"{power:.0%}" for power in sizes)
    aim = f"show that the leader is {_within(setting)}" if setting.epsilon else "tell the top two arms apart"
    return (
        f"The textbook test of fixed size {'' if exact else 'typically '}needs {first} visitors to {aim} "
        f"with {low} power, or {second} with {high}. But it must be sized for the true gap beforehand, "
        "and read only once. The tests above need no guess, and may be watched all along."
    )


def small_print(results: Sequence[Needs], setting: Setting) -> str:
    notes = ["Visitors are counted over all arms, and ± is the simulation's own 95% margin."]
    if setting.random_means and setting.from_data:
        notes.append("Each simulated test starts afresh, on rates that the data cannot rule out.")
    if not setting.bounded:
        notes.append(f"The tests go by the rewards' standard deviation, {amount(setting.scale)}.")
    elif not setting.binary:
        notes.append(
            "These tests allow for the most noise that the rewards' range could hold, which slows them."
        )
    if unfinished := sum(one.unfinished for one in results):
        notes.append(
            f"The cap of {counted(setting.horizon, 'visitor')} cut short {counted(unfinished, 'test')}. "
            "Such a test names no arm, and counts as longer than the cap."
        )
    if any(not one.q95.value and not one.unfinished for one in results):
        notes.append("The 95% figure takes at least 72 runs.")
    if setting.epsilon or unfinished:
        notes.append("Nearly equal arms take longest: a larger epsilon accepts a near miss, and ends sooner.")
    return " ".join(notes)
