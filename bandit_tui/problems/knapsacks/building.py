"""The keys for budgets, and what they make of a K-armed scenario."""

from dataclasses import replace
from typing import Annotated, cast

import numpy as np
from msgspec import Meta, structs

from bandit_tui.datafiles.shapes import Data
from bandit_tui.problems.k_armed.building import build as build_arms
from bandit_tui.problems.k_armed.environments.pricing import Pricing
from bandit_tui.problems.k_armed.listed import with_means as with_arms_means
from bandit_tui.problems.k_armed.schema import Arm, KArmedFile
from bandit_tui.problems.knapsacks.environment import Costly
from bandit_tui.problems.names import distinct_names
from bandit_tui.problems.problem import World
from bandit_tui.scenario.fields import Number, Round
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError, located, unknown
from bandit_tui.support.limits import MAX_COSTLY_ARMS, MAX_RESOURCES, MIN_COST, require_at_most
from bandit_tui.support.text import printable


class CostlyArm(Arm, frozen=True):
    costs: dict[str, Number] | None = None


class KnapsackFile(KArmedFile, frozen=True):
    budgets: Annotated[dict[str, Round], Meta(min_length=1)] | None = None
    supply: Round | None = None
    arms: tuple[CostlyArm, ...] = ()


def _without_costs(file: KnapsackFile) -> KArmedFile:
    arms = tuple(Arm(*structs.astuple(arm)[: len(Arm.__struct_fields__)]) for arm in file.arms)
    return structs.replace(file.k_armed(), arms=arms)


def _budgets(file: KnapsackFile) -> dict[str, int]:
    if file.supply and file.prices and not file.budgets:
        return {"stock": file.supply}
    if file.supply or file.prices or not (file.budgets and file.arms) or file.rewards:
        raise InputError(
            "give either prices with a supply, such as supply = 200, or budgets = { stock = 200 } with "
            "[[arms]] blocks that have costs = { stock = 0.3 }."
        )
    require_at_most(len(file.budgets), MAX_RESOURCES, "resources")
    for name in file.budgets:
        if not name.strip() or printable(name) != name:
            raise InputError(f"budgets: {name[:40]!r} cannot be a resource's name. Use plain text.")
        if not any(name in (arm.costs or ()) for arm in file.arms):
            raise InputError(f"no arm has a cost in '{name[:40]}'. Add it to an arm's costs, or remove it.")
    return file.budgets


def _costs_of(arm: CostlyArm, budgets: dict[str, int]) -> list[float]:
    for name, cost in (costs := arm.costs or {}).items():
        if name not in budgets:
            raise unknown("resource", name, budgets)
        if cost and not MIN_COST <= cost <= 1:
            raise InputError(
                f"its cost in {name[:40]} is {cost:g}, but a cost is the chance that a pull uses one unit: "
                f"0, or from {MIN_COST:g} to 1. Divide the costs and the budget by the largest cost."
            )
    return [costs.get(name, 0.0) for name in budgets]


def build(file: KnapsackFile, data: Data | None, moved: Floats | None) -> World:
    budgets = _budgets(file)
    require_at_most(len(file.arms or file.prices), MAX_COSTLY_ARMS, "arms")
    if file.shuffle:
        raise InputError("arms with budgets cannot be shuffled, since Skip is always the last. Leave it out.")
    if moved is not None and moved[-1] and not np.isnan(moved[-1]):
        raise InputError("Skip always pays 0, so its mean cannot be changed.")
    world = build_arms(_without_costs(file), None, None if moved is None else moved[:-1])
    paying, plain = world.environment, world.environment.setting
    if not plain.classic or plain.random_means:
        raise InputError("budgets need arms with fixed means, all awake, and each reward seen at once.")
    if plain.low < 0:
        raise InputError("budgets need rewards that are bounded and never negative, unlike these.")
    if isinstance(paying, Pricing):
        costs = np.round(paying.means / paying.prices, 13)[:, None]
    else:
        costs = np.zeros((plain.arms, len(budgets)))
        for number, arm in enumerate(file.arms):
            with located(f"arm {number + 1}"):
                costs[number] = _costs_of(arm, budgets)
    # To a rule that knows no budgets, Skip is like the last arm, but never pays.
    setting = replace(
        plain,
        arms=plain.arms + 1,
        low=0.0,
        scale=plain.high,
        binary=plain.binary and plain.low == 0,
        prices=plain.prices + plain.prices[-1:],
        priors=cast(tuple[()], plain.priors + plain.priors[-1:]),
        resources=tuple(budgets),
        budgets=tuple(budgets.values()),
    )
    names = distinct_names([*world.names, "Skip"])
    return World(names, Costly(setting, paying, costs), has_movable_means=world.has_movable_means)


def with_means(file: KnapsackFile, data: Data | None, moved: Floats) -> KArmedFile:
    return with_arms_means(file, data, moved[:-1])
