"""An evaluation's numbers, for the terminal and for notebooks."""

import math
from collections.abc import Sequence

from bandit_tui.core.display.table import Table
from bandit_tui.experiments.offline.estimators import ArmRate, OnTheLog, difference_of
from bandit_tui.support.numbers import decimal, places_for, places_to_show
from bandit_tui.support.text import printable

COST = "mean cost"
_ESTIMATORS = {"replay": "replay", "ips": "IPS", "snips": "SNIPS", "dr": "doubly robust"}


def _shown(value: float, low: float, high: float, places: int) -> tuple[str, str]:
    middle = f"{value:,.{places}f}" if abs(value) >= 1 else decimal(value, places)
    return middle, f"{low:,.{places}f} to {high:,.{places}f}"


def places_of(arms: Sequence[ArmRate], extra: int = 0) -> int:
    """Enough for the means, but no more than show three figures of the narrowest interval's width."""
    widths = [arm.high - arm.low for arm in arms if 0 < arm.high - arm.low < math.inf]
    most = places_to_show(min(widths), 3) if widths else math.inf
    return max(0, int(min(places_for(arm.mean for arm in arms), most)) + extra)


def _roughly(chance: float | None) -> str:
    """It is simulated, so it can show neither certainty nor a small chance."""
    return "–" if chance is None else "<1%" if chance < 0.01 else ">99%" if chance > 0.99 else f"{chance:.0%}"


def arm_table(arms: Sequence[ArmRate], unit: str, measure: str, places: int) -> Table:
    rows: list[tuple[str, ...]] = [("arm", f"{unit}s", measure, "95% interval", "chance of being best")]
    sign = 1 if measure == COST else -1
    for arm in sorted(arms, key=lambda arm: (-round(arm.chance_best or 0, 2), sign * arm.mean)):
        rate = _shown(arm.mean, arm.low, arm.high, places)
        rows.append((arm.name, f"{arm.rows:,}", *rate, _roughly(arm.chance_best)))
    return Table(rows, "<>>>>")


def difference_in_words(pair: Sequence[ArmRate], places: int) -> str:
    lower, higher = sorted(pair, key=lambda arm: arm.mean)
    gap, interval = _shown(*difference_of(higher, lower), places)
    place = f"{gap} above" if higher.mean > lower.mean else "level with"
    return printable(f"{higher.name} is {place} {lower.name} (95% interval {interval}).")


def result_table(results: Sequence[OnTheLog], measure: str, places: int) -> Table:
    each = "cost per round" if measure == COST else "per round"
    rows: list[tuple[str, ...]] = [("algorithm", "estimate", each, "95% interval", "effective rows")]
    for result in results:
        name = printable(result.algorithm)
        for key, estimate in result.estimates.items():
            used = result.rounds if key == "replay" else result.effective_rows
            rows.append((name, _ESTIMATORS[key], *_shown(*estimate, places), f"{used:,.0f}"))
            name = ""
        if not result.estimates:
            rows.append((name, "matched no row", "–", "–", "0"))
    return Table(rows, "<<>>>")
