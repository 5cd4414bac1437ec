"""The lab as tables, for the command line and the app alike."""

from bandit_tui.core.display.table import Table
from bandit_tui.experiments.lab.concentration import Lab
from bandit_tui.support.numbers import percent
from bandit_tui.support.text import counted
from bandit_tui.theory.lower_bound import FLOOR_NAMES


def tail_table(lab: Lab) -> Table:
    """The chance that the mean of m draws is ε or more above its expectation."""
    rows: list[tuple[str, ...]] = [
        (tail.name, tail.formula, f"{tail.chance:.4g}") for tail in lab.tails if tail.chance is not None
    ]
    heading = f"Pr[mean − μ ≥ {lab.epsilon:g}]", "", "chance"
    return Table([heading, *rows], "<<>")


def coverage_table(lab: Lab) -> Table:
    coverage, last = lab.coverage, len(lab.coverage.fixed)
    rows: list[tuple[str, ...]] = [
        (f"at m = {lab.m:,} alone", percent(coverage.fixed[lab.m - 1])),
        (f"at every m up to {last:,}", percent(coverage.simultaneous[-1])),
        (f"the same, by the union bound (δ/{last:,})", percent(coverage.union[-1])),
    ]
    return Table([(f"A {100 * (1 - lab.delta):g}% interval holds μ", "paths"), *rows], "<>")


def coins_table(lab: Lab) -> Table:
    coins, found = lab.coins, lab.coins.report(lab.m)
    rule = f"names {coins.second:g} from {counted(found['threshold'], 'head')} up"
    rows: list[tuple[str, ...]] = [
        (f"Coin {coins.first:g} or {coins.second:g}?", f"KL = m·kl = {lab.m * coins.kl:.4g}", "errors added"),
        ("best test", rule, f"{found['errors_added']:.4g}"),
    ]
    formulas = zip(FLOOR_NAMES.items(), ("1 − √(KL/2)", "exp(−KL)/2"), strict=True)
    rows += [(f"{name}'s floor", formula, f"{found[key]:.4g}") for (key, name), formula in formulas]
    return Table(rows, "<<>")
