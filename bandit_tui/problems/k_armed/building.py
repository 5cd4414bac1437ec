"""From a scenario's keys and data to its environment."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from msgspec.structs import replace

from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import BetaPrior, Kind, Setting
from bandit_tui.datafiles.shapes import Data, PythonWorld, RewardLog, RewardTable
from bandit_tui.problems.evidence import Evidence, evidence_in
from bandit_tui.problems.k_armed.arms import (
    family_of,
    law_of,
    priors_of,
)
from bandit_tui.problems.k_armed.environments.adversary import SEQUENCES, Adversary
from bandit_tui.problems.k_armed.environments.contextual import Contextual
from bandit_tui.problems.k_armed.environments.drifting import Drifting
from bandit_tui.problems.k_armed.environments.laws import BERNOULLI, BETA, GAUSSIAN, UNIFORM
from bandit_tui.problems.k_armed.environments.logged import Logged, PlausiblyLogged
from bandit_tui.problems.k_armed.environments.plausible import PlausibleMeans
from bandit_tui.problems.k_armed.environments.pricing import Pricing
from bandit_tui.problems.k_armed.environments.stochastic import Stochastic
from bandit_tui.problems.k_armed.environments.table import Tabulated
from bandit_tui.problems.k_armed.late.game import require_room_in_flight
from bandit_tui.problems.k_armed.listed import Listed, listed, listed_arms
from bandit_tui.problems.k_armed.schema import Distribution, KArmedFile
from bandit_tui.problems.k_armed.sources import require_one_source
from bandit_tui.problems.names import distinct_names
from bandit_tui.problems.problem import World
from bandit_tui.support.arrays import Floats
from bandit_tui.support.errors import InputError, located, unknown
from bandit_tui.support.limits import DEFAULT_HORIZON, MIN_SCALE
from bandit_tui.support.text import printable
from bandit_tui.theory.guarantees import DEFAULT_C


def build(file: KArmedFile, data: Data | None, moved: Floats | None) -> World:
    require_one_source(file, data)
    # With another distribution the user has said what the rewards are, and the counts only give the means.
    evidence = evidence_in(data) if family_of(Distribution(file.distribution)) == BERNOULLI else None
    if file.plausible and not evidence:
        raise InputError("'plausible' needs a log or a list of counts to draw the rates from. Leave it out.")
    world = _world(file, data, moved, evidence)
    learners = _learners(world.environment) if data else ()
    return world._replace(evidence=evidence, learners=learners, can_shuffle=True)


def _learners(environment: Environment) -> tuple[str, ...]:
    """Confidence radii go by the range, so where the gaps are far smaller they leave play even."""
    setting, means = environment.setting, environment.means
    if not setting.fixed_means or setting.full_information or setting.priors or setting.arms < 2:
        return ()
    halfway = setting.horizon / (2 * setting.arms)
    radius = setting.scale * math.sqrt(DEFAULT_C * math.log(setting.horizon) / halfway)
    return ("thompson", "kl-ucb") if np.ptp(means) < 2 * radius else ()


def _world(file: KArmedFile, data: Data | None, moved: Floats | None, evidence: Evidence | None) -> World:
    plausible = PlausibleMeans(evidence, moved) if evidence and file.plausible else None
    if isinstance(data, PythonWorld):
        return World(data.names, _in_python(file, data))
    if isinstance(data, RewardTable):
        return World(distinct_names(data.names), _table(file, data))
    if isinstance(data, RewardLog) and evidence:
        setting = _data_setting(
            file, data, "stochastic", data.rewards, from_data=True, random_means=bool(plausible)
        )
        log = setting, data, evidence.means
        return World(
            distinct_names(data.names), PlausiblyLogged(*log, plausible) if plausible else Logged(*log)
        )
    if file.prices:
        return _pricing(file)
    if file.adversary:
        names = distinct_names([arm.name for arm in listed_arms(file, data)])
        return World(names, _adversary(file, len(names)))
    arms = listed(file, data)
    from_data = bool(plausible or (evidence and moved is None))
    environment = _from_laws(file, arms, moved, plausible, from_data)
    return World(arms.names, environment, _too_late(arms, environment.setting.horizon), not file.random_means)


def _too_late(arms: Listed, horizon: int) -> str:
    """What the file sets for a round that never comes."""
    late = [(one.arm, "changes", one.at) for one in arms.changes if one.at > horizon]
    firsts = arms.sleep.firsts
    late += [(arm, "wakes", firsts[arm]) for arm in np.flatnonzero(firsts > horizon).tolist()]
    for arm, verb, t in sorted(late):
        return f"{arms.names[arm][:40]} {verb} in round {t:,}, which is after the horizon, {horizon:,}."
    return ""


def _setting(file: KArmedFile, kind: Kind, arms: int, low: float, high: float, **facts: Any) -> Setting:
    if low >= 0 and high <= 1 and not file.range:
        facts["binary"] = facts.get("binary", False) and (low, high) == (0, 1)
        low, high = 0.0, 1.0
    elif low == high:
        high += max(1.0, 1e-9 * abs(high))
    facts = {"horizon": file.horizon or DEFAULT_HORIZON, "scale": high - low, **facts}
    if facts["scale"] < MIN_SCALE:
        raise InputError(f"the rewards' range or sd is under the limit of {MIN_SCALE:g}. Scale them up.")
    priors = facts.setdefault("priors", priors_of([file.prior]) * arms)
    if priors and isinstance(priors[0], BetaPrior) and math.isinf(high - low):
        raise InputError("prior: a Beta prior does not fit Gaussian rewards. Use { mean = 0, sd = 1 }.")
    facts |= {"full_information": file.full_information, "delay": file.delay, "batch": file.batch}
    setting = Setting(kind, arms, low=float(low), high=float(high), **facts)
    require_room_in_flight(setting)
    return setting


def _data_setting(
    file: KArmedFile, data: Data, kind: Kind, rewards: Sequence[Floats], **facts: Any
) -> Setting:
    binary = all(np.all((cells == data.low) | (cells == data.high) | np.isnan(cells)) for cells in rewards)
    return _setting(file, kind, len(data.names), data.low, data.high, binary=binary, **facts)


def _table(file: KArmedFile, data: RewardTable) -> Environment:
    rows = len(data.cells)
    if (horizon := file.horizon or rows) > rows:
        raise InputError(
            f"horizon is {horizon:,}, but the table has only {rows:,} rounds. Lower it, or leave it out."
        )
    cells = data.cells[:horizon]
    sleeping = bool(np.isnan(cells).any())
    if sleeping and file.adversarial:
        raise InputError("an adversarial table cannot have empty cells. Fill them, or leave out adversarial.")
    kind: Kind = "adversarial" if file.adversarial else "table"
    return Tabulated(_data_setting(file, data, kind, [cells], horizon=horizon, sleeping=sleeping), cells)


def _in_python(file: KArmedFile, world: PythonWorld) -> Environment:
    setting = _setting(
        file, arms=len(world.names), low=world.low, high=world.high, in_python=True, **world.facts
    )
    if setting.reacts and setting.full_information:
        raise InputError(
            "a world that changes as it is played pays only the arm pulled. Drop full_information."
        )
    return world.environment(setting)


def _pricing(file: KArmedFile) -> World:
    prices = file.prices
    if list(prices) != sorted(set(prices)):
        raise InputError("prices must rise from first to last, with no repeats. Sort them.")
    with located("buyers"):
        keys = file.buyers or Distribution()
        if (family := family_of(keys, "uniform")) in (BERNOULLI, BETA):
            raise InputError('distribution must be "uniform", "gaussian" or "constant".')
        if family == UNIFORM and keys.high is None:
            keys = replace(keys, high=max(1.0, prices[-1]))
        buyers = law_of(keys, "uniform")
    setting = _setting(file, "pricing", len(prices), 0.0, prices[-1], prices=prices)
    return World(distinct_names([f"Price {price:.10g}" for price in prices]), Pricing(setting, buyers))


def _adversary(file: KArmedFile, arms: int) -> Environment:
    sequence = str(file.adversary).lower()
    if sequence not in SEQUENCES:
        raise unknown("adversary", sequence, SEQUENCES)
    return Adversary(_setting(file, "adversarial", arms, 0.0, 1.0), SEQUENCES.index(sequence))


def _from_laws(
    file: KArmedFile, arms: Listed, moved: Floats | None, plausible: PlausibleMeans | None, from_data: bool
) -> Environment:
    laws, horizon = arms.laws, file.horizon or DEFAULT_HORIZON
    means = laws.centres if moved is None else np.where(np.isnan(moved), laws.centres, moved)
    for arm in np.flatnonzero((laws.families == BETA) & (means != laws.centres) & (means * (1 - means) <= 0)):
        raise InputError(f"mean is {means[arm]:g}, but a beta mean must lie strictly between 0 and 1.")
    bounded, sds = arms.reward_range(means), laws.spreads[laws.families == GAUSSIAN]
    low, high = bounded if bounded and not len(sds) else (-math.inf, math.inf)
    width = 0.0 if not bounded else 1.0 if bounded[0] >= 0 and bounded[1] <= 1 else bounded[1] - bounded[0]
    # Beside a list of Gaussian arms, the range only says which means the file may hold.
    if (given := file.reward_range()) and (bounded or not file.rewards):
        if not given[0] <= low <= high <= given[1]:
            raise InputError(f"range must hold every reward, from {low:g} to {high:g}. Widen or remove it.")
        (low, high), width = given, given[1] - given[0]
    setting = _setting(
        file,
        "contextual" if file.features else "drifting" if arms.changes or arms.walks.any() else "stochastic",
        len(means),
        low,
        high,
        scale=float(sds.max(initial=width)) or 1.0,
        binary=bool(np.all(laws.families == BERNOULLI) and np.all(laws.ends == (low, high))),
        sleeping=arms.sleep.ever_sleeps(horizon),
        features=("1", *map(printable, file.features)) if file.features else (),
        priors=arms.priors,
        random_means=bool(file.random_means or plausible),
        from_data=from_data,
        changes=len({change.at for change in arms.changes if change.at <= horizon}),
    )
    if file.features:
        return Contextual(setting, means, laws, arms.weights, arms.context)
    fixed = setting, means, laws, arms.sleep, plausible or arms.mean_laws
    return Drifting(arms.changes, arms.walks, *fixed) if setting.kind == "drifting" else Stochastic(*fixed)
