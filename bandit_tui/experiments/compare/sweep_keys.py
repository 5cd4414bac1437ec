"""What a sweep can vary: the horizon, the number of arms, the gap, an arm's mean, a flag, or a parameter."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.core.parameters import Value
from bandit_tui.problems.catalog import all_problems
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.errors import InputError, unknown
from bandit_tui.support.numbers import number_from, tidy, whole_number

if TYPE_CHECKING:
    from bandit_tui.plugins.worlds.own import OwnWorld

Point = tuple[Scenario, Sequence[Algorithm]]

SIZES = ("horizon", "arms")
"""The keys by some power of which regret grows. They get log axes, and a slope."""


@dataclass(frozen=True)
class Key:
    name: str
    label: str
    """For an axis."""
    algorithms: Sequence[Algorithm]
    """With the swept parameter left out."""
    parse: Callable[[str], Value]
    point_at: Callable[..., Point]
    whole: bool = False


def key_named(given: str, scenario: Scenario, algorithms: Sequence[Algorithm]) -> Key:
    """A parameter's name comes first, so that a policy of one's own may have a `gap`."""
    name = given.strip()
    folded, _, arm = name.partition(":")
    folded = folded.strip().lower().replace("-", "_")
    parameters = {key.lower(): key for algorithm in algorithms for key in algorithm.parameters}
    world = scenario.own_world
    of_world = {key.lower(): key for key in world.code.parameters} if world else {}
    is_built_ins = any(folded in one.parameters for one in algorithms if one.is_built_in)
    if world and (folded == "world" or (folded in of_world and not arm and not is_built_ins)):
        return _of_world(arm.strip() or folded, world, scenario, algorithms, is_shared=not arm)
    if folded in parameters and not arm:
        return _parameter(parameters[folded], scenario, algorithms)
    if (size := {"t": "horizon", "k": "arms"}.get(folded, folded)) in SIZES:
        return _size(size, arm.strip().lower(), scenario, algorithms)
    if folded == "gap" and not arm:
        return Key(
            "gap", "gap Δ", algorithms, number_from, lambda gap: (_with_gap(scenario, gap), algorithms)
        )
    flags = {key: kind for problem in all_problems() for key, kind in problem.swept.items()}
    if folded in flags and isinstance(table := getattr(scenario.file, folded, None), dict):
        return _entries(folded, arm.strip(), table, scenario, algorithms)
    if folded in flags and not arm:
        return _flag(folded, flags[folded] is int, scenario, algorithms)
    if folded != "mean":
        raise unknown(
            "key to sweep",
            name,
            [*SIZES, "gap", *flags, "mean:ARM", *parameters.values(), *of_world.values()],
        )
    if not arm:
        raise InputError("say whose mean, by its name or its number from 1, like mean:2=0..1.")
    index = scenario.arm_index(arm)
    return Key(
        f"mean:{index + 1}",
        f"mean of {scenario.names[index]}",
        algorithms,
        number_from,
        lambda mean: (scenario.with_means({index: mean}), algorithms),
    )


def _flag(name: str, whole: bool, scenario: Scenario, algorithms: Sequence[Algorithm]) -> Key:
    def point_at(value: float) -> Point:
        return scenario.with_flags(**{name: value}), algorithms

    return Key(name, name, algorithms, whole_number if whole else number_from, point_at, whole)


def _entries(
    name: str, entry: str, table: dict[str, int], scenario: Scenario, algorithms: Sequence[Algorithm]
) -> Key:
    """One of a table's counts or, with no `entry`, all of them."""
    if entry and entry not in table:
        raise unknown(f"name in {name}", entry, table)

    def point_at(count: int) -> Point:
        counts = table | dict.fromkeys([entry] if entry else table, count)
        return scenario.with_flags(**{name: counts}), algorithms

    key = f"{name}:{entry}" if entry else name
    return Key(key, key, algorithms, whole_number, point_at, True)


def _size(name: str, gap: str, scenario: Scenario, algorithms: Sequence[Algorithm]) -> Key:
    """With `gap` as "root" or "2root", every gap is that multiple of √(K/T), in the rewards' scale."""
    if gap and not re.fullmatch(r"(\d*\.?\d+)?root", gap):
        raise InputError(f"'{gap}' is no rule for the gap. Write {name}:root for √(K/T), or {name}:2root.")
    factor = gap.removesuffix("root")

    def point_at(size: int) -> Point:
        sized = scenario.with_arms(size) if name == "arms" else scenario.changed(horizon=size)
        setting = sized.setting
        root = setting.scale * math.sqrt(setting.arms / setting.horizon)
        return _with_gap(sized, float(factor or 1) * root) if gap else sized, algorithms

    label = ("arms K" if name == "arms" else "horizon T") + f", gap {factor}√(K/T)" * bool(gap)
    return Key(name, label, algorithms, whole_number, point_at, True)


def _with_gap(scenario: Scenario, gap: float) -> Scenario:
    """The best arm stays, and every other is put `gap` below it."""
    if not scenario.setting.has_means:
        raise InputError("an adversary has no true means, so no gap. Sweep the horizon or a parameter.")
    run = Run(scenario)
    scenario, means = run.scenario, run.true_means
    if gap < 0 or len(means) < 2:
        raise InputError("a gap needs two arms or more, and cannot be negative.")
    best, top = int(means.argmax()), float(means.max())
    lower = tidy(top - gap, max(abs(top), gap)) if gap else top
    return scenario.with_means({arm: lower for arm in range(len(means)) if arm != best})


def _of_world(
    given: str, world: "OwnWorld", scenario: Scenario, algorithms: Sequence[Algorithm], is_shared: bool
) -> Key:
    """A shared value also goes to the policies that have a parameter of that name."""
    parameters = world.code.parameters
    if not (name := next((key for key in parameters if key.lower() == given.lower()), None)):
        raise unknown("parameter of the world", given, parameters)
    is_told = is_shared and any(name in one.parameters for one in algorithms)
    told = _parameter(name, scenario, algorithms) if is_told else None

    def point_at(value: Value) -> Point:
        changed = scenario.in_world(world.of(world.code.with_values({name: value})))
        return changed, told.point_at(value)[1] if told else algorithms

    parse, whole = partial(parameters[name].parse, name), parameters[name].kind is int
    return Key(name, name, told.algorithms if told else algorithms, parse, point_at, whole)


def _parameter(name: str, scenario: Scenario, algorithms: Sequence[Algorithm]) -> Key:
    def point_at(value: Value) -> Point:
        return scenario, [
            one.with_values({name: value}) if name in one.parameters else one for one in algorithms
        ]

    parameter = next(one.parameters[name] for one in algorithms if name in one.parameters)
    bare = [replace(one, given={key: x for key, x in one.given.items() if key != name}) for one in algorithms]
    return Key(name, name, bare, lambda text: parameter.parse(name, text), point_at, parameter.kind is int)
