"""The lab's panels."""

from dataclasses import replace

import numpy as np

from bandit_tui.core.plot import Plot, Trace
from bandit_tui.experiments.lab.coins import least_errors
from bandit_tui.experiments.lab.concentration import Lab
from bandit_tui.experiments.plots.floors import ERRORS_ADDED, floor_traces
from bandit_tui.experiments.plots.histogram import histogram_edges
from bandit_tui.support.arrays import Floats
from bandit_tui.theory.tails import SHARP_PROXY, SIMPLE_PROXY, sub_gaussian_envelope

_LEAST_CHANCE = 1e-6


def lab_caption(lab: Lab) -> str:
    return f"{lab.law.label} · m = {lab.m:,} · ε = {lab.epsilon:g} · seed {lab.seed}"


def _density(lab: Lab) -> Trace:
    edges = histogram_edges(lab.sample_means, 50)
    density = np.histogram(lab.sample_means, edges, density=True)[0]
    return Trace(f"m = {lab.m:,}: s.d. {lab.sample_means.std():.3g}", edges, density, 0, "bars")


def _histogram(lab: Lab) -> Plot:
    """Beside it is the outline for a quarter of the draws, which is twice as wide."""
    traces = [_density(lab)]
    if lab.m >= 4:
        wider = _density(replace(lab, m=lab.m // 4))
        edges = np.asarray(wider.xs)
        traces.insert(0, Trace(wider.label, (edges[:-1] + edges[1:]) / 2, wider.ys, 1, "dashed"))
    threshold, top = lab.law.mean + lab.epsilon, float(np.max(traces[-1].ys))
    traces.append(_upright("μ + ε", threshold, np.linspace(0, top, 100)))
    return Plot("Sample means tighten as 1/√m", "mean of m draws", "density", traces)


def _upright(label: str, x: float, heights: Floats) -> Trace:
    return Trace(label, np.full(len(heights), x), heights, None, "upright", sets_limits=False)


def _tails(lab: Lab) -> Plot:
    observed, *others = lab.tails
    if lab.law.bounded and lab.law.proxy == SHARP_PROXY:
        exact, sub_gaussian, sharp, simple = others
        others = [exact, sharp._replace(name=f"{sub_gaussian.name} = {sharp.name}"), simple]
    traces = [
        Trace(tail.name, lab.epsilons, tail.curve, colour, "line" if tail.key == "exact" else "dashed")
        for colour, tail in enumerate(others, 1)
        if tail.curve is not None
    ]
    traces += [
        _upright("ε", lab.epsilon, np.geomspace(_LEAST_CHANCE, 1, 100)),
        Trace(observed.name, lab.epsilons, np.asarray(observed.curve), 0, "points"),
    ]
    return Plot(
        "The tail and its bounds", "ε", "Pr[mean − μ ≥ ε]", traces, log_y=True, y_limits=(_LEAST_CHANCE, 1)
    )


def _mgf(lab: Lab) -> Plot:
    law = lab.law
    lambdas = np.linspace(-3, 3, 121) / law.proxy**0.5
    envelopes = {law.proxy: f"envelope, σ² = {law.proxy:.3g}"}
    if law.bounded:
        envelopes |= {SHARP_PROXY: "sharp Hoeffding, σ² = 1/4", SIMPLE_PROXY: "simple Hoeffding, σ² = 1"}
    traces = [Trace("E exp(λ(X − μ))", lambdas, law.mgf(lambdas), 0)]
    traces += [
        Trace(label, lambdas, sub_gaussian_envelope(lambdas, proxy), colour, "dashed")
        for colour, (proxy, label) in enumerate(envelopes.items(), 2)
    ]
    title = "The moment generating function under exp(σ²λ²/2)"
    return Plot(title, "λ", "E exp(λ(X − μ))", traces, log_y=True, y_limits=(1, 100))


def _coverage(lab: Lab) -> Plot:
    coverage, promised = lab.coverage, 100 * (1 - lab.delta)
    counts = np.unique(np.geomspace(1, len(coverage.fixed), 200).round().astype(np.int64))
    curves = (
        ("at one m", coverage.fixed),
        ("at every m so far", coverage.simultaneous),
        ("the same, by the union bound", coverage.union),
    )
    traces = [
        Trace(label, counts, 100 * shares[counts - 1], colour)
        for colour, (label, shares) in enumerate(curves)
    ]
    traces.append(Trace(f"promised {promised:g}%", counts[[0, -1]], [promised] * 2, None, "dashed"))
    lowest = 5 * (np.ceil(min(promised, 100 * coverage.simultaneous[-1]) / 5) - 1)
    return Plot(
        "How often an interval holds μ", "m", "% of paths", traces, True, y_limits=(max(0, lowest), 100)
    )


def _coins(lab: Lab) -> Plot:
    coins = lab.coins
    laws = np.array(coins.laws(lab.m))
    likely = np.flatnonzero((laws > 1e-4 * laws.max(axis=1, keepdims=True)).any(axis=0))
    heads = np.arange(likely[0], likely[-1] + 1)
    edges = np.append(heads, heads[-1] + 1) - 0.5
    traces = [Trace("the two errors", edges, laws.min(axis=0)[heads], None, "bars")]
    traces += [
        Trace(f"coin {mean:g}", heads, law[heads], colour)
        for colour, (mean, law) in enumerate(zip((coins.first, coins.second), laws, strict=True))
    ]
    traces.append(_upright("best test", coins.threshold(lab.m) - 0.5, np.linspace(0, laws.max(), 100)))
    return Plot("Two coins: a test errs where their laws overlap", "heads", "chance", traces)


def _floors(lab: Lab) -> Plot:
    coins, flips = lab.coins, np.unique(np.geomspace(1, lab.longest, 100).round())
    traces = [
        Trace("best test", flips, [least_errors(coins, int(count)) for count in flips], 0),
        *floor_traces(flips, flips * coins.kl),
        _upright("m", lab.m, np.linspace(0, 1, 100)),
    ]
    return Plot(
        "The two errors added, and their floors", "flips", ERRORS_ADDED, traces, True, y_limits=(0, 1)
    )


CONCENTRATION_PLOTS = {"histogram": _histogram, "tails": _tails, "mgf": _mgf, "coverage": _coverage}
COIN_PLOTS = {"coins": _coins, "floors": _floors}
LAB_PLOTS = CONCENTRATION_PLOTS | COIN_PLOTS
