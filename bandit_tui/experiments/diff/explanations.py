"""What would explain pulls that depart from an algorithm. Each claim has been tried on every round."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from itertools import chain, product
from typing import NamedTuple

import numpy as np

from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.parameters import spelled
from bandit_tui.experiments.diff.bonuses import SLIPS, USUAL, Bonus, Constants, fitting_constants
from bandit_tui.experiments.diff.pulls import ON_TIME, PULLS_SO_FAR, Clock, Pulls
from bandit_tui.problems.recorded.game import RecordGame
from bandit_tui.problems.recorded.problem import last_place
from bandit_tui.runs.run import Run
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError

_USUAL_VALUES: dict[str, tuple[float | str, ...]] = {
    "c": (0, 0.5, 1, 2, 3, 4, 8),
    "epsilon": (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.5, 0.9),
    "eta": (0.01, 0.05, 0.1, 0.5, 1),
    "initial": (0, 1),
    "threshold": ("proved", "heuristic"),
}
_BASES = {"log₁₀": 10, "log₂": 2}
# Some books have this for t, so beside another change it is not the one to blame.
_SO_FAR = "(t − 1)"
_CLOCK_SLIPS = {
    "T": "the horizon T stands for the round t",
    _SO_FAR: "the round is off by one, too low",
    "(t + 1)": "the round is off by one, too high",
    "(t − K)": "the round does not count the first pulls",
    "(t + K − 1)": "the round counts each arm's first pull twice",
    "(t + K)": "the round counts each arm's first pull twice, and is one too high",
}
_FITTED = ("ucb1", "ucb", "sleeping-ucb")
# Its indices take seconds to work out.
_NEVER_GUESSED = ("gittins", *_FITTED)
_SMALL_MARGIN = 0.01
# Rewards of fewer values than this were hardly rounded.
_MANY_VALUES = 20
_LARGEST_C, _HALVINGS = 64.0, 20
# A shorter record is plausible under almost any randomised rule.
_TELLING_ROUNDS = 500


class Cause(NamedTuple):
    text: str
    algorithm: str | None = None
    """The spec that the pulls follow, if there is one."""


def explanations(pulls: Pulls, reference: Algorithm, game: RecordGame) -> list[Cause]:
    """The simplest kind that fits. `game` has followed all the pulls."""
    can_fit = not (
        pulls.scenario.setting.sleeping or pulls.scenario.setting.full_information or game.randomised
    )
    fitter = _Fitter(pulls, reference, game.slack)
    kinds: list[Callable[[], Iterator[Cause]]] = [
        lambda: chain(_same_rule(pulls, reference, game), _other_lateness(pulls, reference, game)),
        lambda: _fitted_elimination(pulls, reference),
        *([fitter.one_change] if can_fit else []),
        lambda: _other_rules(pulls, reference, randomised=False),
        *([fitter.two_slips] if can_fit else []),
    ]
    if game.randomised:
        kinds.insert(1, fitter.usual_rule)
        kinds.append(lambda: _two_parameters(pulls, reference))
    else:
        kinds += [
            lambda: _further_slips(pulls, reference, 0.0),
            lambda: map(Cause, filter(None, [_roughness(pulls, game)])),
            lambda: _further_slips(pulls, reference, _SMALL_MARGIN * game.bandit.scale),
        ]
    if len(pulls.arms) >= _TELLING_ROUNDS and (game.randomised or 20 * game.departures >= len(pulls.arms)):
        kinds.append(lambda: _other_rules(pulls, reference, randomised=True))
    return next(filter(None, (list(kind()) for kind in kinds)), [])


def _variants(pulls: Pulls, algorithm: Algorithm) -> Iterator[Algorithm]:
    """With one parameter at a value that people use, or that the record suggests."""
    counts = np.bincount(pulls.arms[pulls.arms >= 0], minlength=pulls.scenario.setting.arms)
    for name, values in (_USUAL_VALUES | {"m": (int(counts.min()),)}).items():
        for value in values if name in algorithm.parameters else ():
            with suppress(InputError):
                yield algorithm.with_values({name: value})


def _fitting(pulls: Pulls, candidates: Iterator[Algorithm]) -> Iterator[Cause]:
    for one in candidates:
        if not one.refusal(pulls.scenario.setting) and pulls.can_test(one):
            game = pulls.tried(one)
            if not (game.departures or game.untestable_from):
                claim = "are plausible for" if game.randomised else "follow"
                yield Cause(f"The pulls {claim} {one.spec}.", one.spec)


def _has_variants(pulls: Pulls, reference: Algorithm) -> bool:
    is_telling = not reference.policy.draws_lots or len(pulls.arms) >= _TELLING_ROUNDS
    return reference.name in BUILT_IN and reference.name not in _FITTED and is_telling


def _wrong_clocks(pulls: Pulls) -> dict[str, Clock]:
    return {
        "t is off by one, too low": PULLS_SO_FAR,
        "t is off by one, too high": Clock(1, 1),
        "the horizon T stands for the round t": Clock(0, pulls.scenario.horizon),
        "the round t stands for the horizon T": Clock(for_horizon=True),
    }


def _same_rule(pulls: Pulls, reference: Algorithm, game: RecordGame) -> Iterator[Cause]:
    if _has_variants(pulls, reference):
        yield from _fitting(pulls, _variants(pulls, reference))
        for slip, clock in () if game.randomised else _wrong_clocks(pulls).items():
            if not pulls.tried(reference, clock).departures:
                yield Cause(f"It is {reference.spec}, but {slip}.")


def _other_lateness(pulls: Pulls, reference: Algorithm, game: RecordGame) -> Iterator[Cause]:
    delay, batch = pulls.scenario.setting.delay, pulls.scenario.setting.batch
    slips = {
        (max(0, delay - 1), batch): "a round early",
        (delay + 1, batch): "a round late",
        (0, 1): "at once, while it should be in flight",
    }
    for (delay, batch), slip in slips.items() if game.bandit.late and not game.randomised else ():
        other = replace(
            pulls, scenario=pulls.scenario.with_flags(delay=delay, batch=batch).dealt(pulls.index)
        )
        if not other.tried(reference).departures:
            yield Cause(f"It is {reference.spec}, but each reward is used {slip}.")


def _fitted_elimination(pulls: Pulls, reference: Algorithm) -> Iterator[Cause]:
    """A record that pulls an arm after it is out has a larger c. Any other departure asks for a smaller."""
    bracket = Constants(0.0, _LARGEST_C)
    for _ in range(_HALVINGS) if reference.name == "se" else ():
        third = (bracket.high - bracket.low) / 3
        c = Constants(bracket.low + third, bracket.high - third).plainest
        game = pulls.tried(one := reference.with_values({"c": c}))
        if not game.departures:
            yield Cause(f"The pulls follow {one.spec}.", one.spec)
            return
        is_out = game.bandit.eliminated_at[game.bandit.pulled]
        bracket = bracket._replace(low=c) if is_out else bracket._replace(high=c)


def _two_parameters(pulls: Pulls, reference: Algorithm) -> Iterator[Cause]:
    variants = _variants(pulls, reference) if _has_variants(pulls, reference) else ()
    pairs = {two.spec: two for one in variants for two in _variants(pulls, one) if len(two.given) > 1}
    return _fitting(pulls, iter(pairs.values()))


def _further_slips(pulls: Pulls, reference: Algorithm, margin: float) -> Iterator[Cause]:
    """The first parameter and clock that fit together, with no departure by `margin` or more."""
    variants = _variants(pulls, reference) if _has_variants(pulls, reference) else ()
    for (slip, clock), one in product({"": ON_TIME, **_wrong_clocks(pulls)}.items(), variants):
        game = pulls.tried(one, clock, margin)
        rough = _roughness(pulls, game) if game.departures and game.widest_margin < margin else ""
        if rough or not game.departures:
            yield Cause(f"It is {one.spec}{slip and f', but {slip}'}. {rough}".strip())
            return


def _other_rules(pulls: Pulls, reference: Algorithm, *, randomised: bool) -> Iterator[Cause]:
    for name, policy in BUILT_IN.items():
        if name not in (*_NEVER_GUESSED, reference.name) and bool(policy.draws_lots) == randomised:
            plain = Algorithm(policy, name)
            yield from [*_fitting(pulls, iter([plain]))] or _fitting(pulls, _variants(pulls, plain))


def _roughness(pulls: Pulls, game: RecordGame) -> str:
    """Empty if the departures are too large to come of rounding."""
    margin = f"No pull's index is more than {game.widest_margin * 1.05:.2g} below the highest"
    if (
        game.widest_margin < (place := last_place(pulls.rewards))
        and len(np.unique(pulls.rewards)) > _MANY_VALUES
    ):
        return f"{margin}, and rewards are written only to the nearest {place:g}. Write them in full."
    # A lone departure may be any slip at all, unless it is very small.
    if game.widest_margin < _SMALL_MARGIN * game.bandit.scale * (1 if game.departures >= 3 else 0.01):
        return f"{margin}, as if it were worked out roughly: in single precision, or by a coarse search."
    return ""


class _Fitter:
    """Fits the constant of UCB's bonus, and of its usual slips."""

    def __init__(self, pulls: Pulls, reference: Algorithm, slack: float) -> None:
        self.pulls, self.slack, self.is_ucb = pulls, slack, reference.name in _FITTED
        self.c = float(getattr(Run(pulls.scenario, reference).policy, "c", 2)) if self.is_ucb else 2.0
        self.knows_horizon = self.is_ucb and reference.name != "ucb1"
        horizon, arms = pulls.scenario.horizon, pulls.scenario.setting.arms
        self.clocks: dict[str, Callable[[Floats], Floats]] = {
            "t": lambda t: t,
            "T": lambda t: np.full_like(t, horizon),
            _SO_FAR: lambda t: t - 1,
            "(t + 1)": lambda t: t + 1,
            "(t − K)": lambda t: t - arms,
            "(t + K − 1)": lambda t: t + arms - 1,
            "(t + K)": lambda t: t + arms,
        }
        if arms == 2:
            del self.clocks["(t + K − 1)"]  # It is t + 1.
        self.own_clock = "T" if self.knows_horizon else "t"
        self.fair_clocks = ("T",) if self.knows_horizon else ("t", _SO_FAR)
        self.fits: dict[tuple[Bonus, str], Constants | None] = {}

    def fit(self, form: Bonus, clock: str) -> Constants | None:
        if (form, clock) not in self.fits:
            self.fits[form, clock] = fitting_constants(self.pulls, form, self.clocks[clock], self.slack)
        return self.fits[form, clock]

    def one_change(self) -> Iterator[Cause]:
        yield from (slips := list(self._one_slip()))
        yield from (one for one in self.usual_rule() if not slips or one.algorithm == "greedy")

    def _one_slip(self) -> Iterator[Cause]:
        """Those that need no other constant."""
        for slip, form, clock in self._slips() if self.is_ucb else ():
            if self.c in (self.fit(form, clock) or ()):
                yield self._cause(slip, form, clock, self.c)
        for name, base in _BASES.items() if self.is_ucb else ():
            c = self.c / math.log(base)
            for clock in [one for one in self.fair_clocks if c in (self.fit(USUAL, one) or ())][:1]:
                cause = self._cause(f"{name} stands for ln", USUAL, clock, c)
                formula = _written(USUAL, clock, self.c).replace("ln", name)
                yield cause._replace(text=f"{name} stands for ln: {formula}, which is c = {c:.4g}.")

    def usual_rule(self) -> Iterator[Cause]:
        for clock in dict.fromkeys((self.own_clock, *self.clocks)):
            if constants := self.fit(USUAL, clock):
                is_slip = self.is_ucb and clock not in self.fair_clocks
                yield self._refitted(self._clock_slip(clock) if is_slip else "", USUAL, clock, constants)
                return

    def two_slips(self) -> Iterator[Cause]:
        for form in SLIPS:
            fits = {clock: self.fit(form, clock) for clock in (self.own_clock, *self.clocks)}
            # With no bonus at all the form is beside the point.
            if fitting := {clock: fit for clock, fit in fits.items() if fit and fit.low > 0}:
                clock = max(fitting, key=lambda clock: self.c in fitting[clock])
                yield self._refitted(form.slip, form, clock, fitting[clock])

    def _clock_slip(self, clock: str) -> str:
        if self.knows_horizon:
            return "the round t stands for the horizon T"
        return _CLOCK_SLIPS[clock]

    def _slips(self) -> Iterator[tuple[str, Bonus, str]]:
        yield from (
            (self._clock_slip(clock), USUAL, clock) for clock in self.clocks if clock != self.own_clock
        )
        yield from ((form.slip, form, self.own_clock) for form in SLIPS)

    def _cause(self, slip: str, form: Bonus, clock: str, c: float) -> Cause:
        name = {"t": "ucb1", "T": "ucb"}.get(clock) if form is USUAL and c > 0 else None
        spec = name and f"{name}:c={spelled(c)}"
        told = (
            f"{slip[0].upper()}{slip[1:]}" if slip else "Another constant" if self.is_ucb else "Another rule"
        )
        return Cause(f"{told}: {_written(form, clock, c)}{f', which is {spec}' if spec else ''}.", spec)

    def _refitted(self, slip: str, form: Bonus, clock: str, constants: Constants) -> Cause:
        if constants.low == 0 and form is USUAL:
            return Cause("There is no bonus, or next to none: the pulls follow greedy.", "greedy")
        if slip and self.is_ucb:
            if self.c in constants:
                return self._cause(slip, form, clock, self.c)
            slip += f", and c is not {self.c:g}"
        cause = self._cause(slip, form, clock, constants.plainest)
        return cause._replace(text=f"{cause.text} {_range_of(constants)}")


def _written(form: Bonus, clock: str, c: float) -> str:
    return re.sub(r"\bt\b", clock, form.formula).replace("c·", f"{c:.6g}·")


def _range_of(constants: Constants) -> str:
    """Rounded inwards, so that all of it does fit."""
    for figures in range(3, 16):
        low, high = (
            float(Context(figures, way).create_decimal(end))
            for end, way in zip(constants, (ROUND_CEILING, ROUND_FLOOR), strict=True)
        )
        if low < high:
            break
    return f"Any c from {low:.15g} {'up' if high == math.inf else f'to {high:.15g}'} fits."
