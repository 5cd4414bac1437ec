"""A record of pulls as a scenario: it has no true means, and is ranked by its departures."""

import math
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Annotated, ClassVar, cast

import numpy as np
from msgspec import Meta

from bandit_tui.core.environment import Environment
from bandit_tui.core.events import EventKind
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.metric import Metric, common_metrics
from bandit_tui.core.policy import Policy
from bandit_tui.core.setting import Setting
from bandit_tui.datafiles.shapes import Data, PullRecord, Reading
from bandit_tui.problems.best_arm.goal import Risk, seeking_best
from bandit_tui.problems.k_armed.late.game import require_room_in_flight
from bandit_tui.problems.names import distinct_names
from bandit_tui.problems.problem import Problem, World
from bandit_tui.problems.recorded.game import DEPARTURES, following
from bandit_tui.problems.recorded.views import RecordViews
from bandit_tui.scenario.fields import Delay, Positive, Round, Spread, refuse_keys
from bandit_tui.scenario.schema import FileWithData
from bandit_tui.support.arrays import Floats, constant
from bandit_tui.support.errors import InputError
from bandit_tui.support.limits import MAX_ARMS

# Rewards that are written more coarsely, as a share of their scale, may well be exact.
_COARSEST_ROUNDING = 0.001
_MEANINGLESS = (
    "rewards",
    "mean_column",
    "columns",
    "returns",
    "trials_column",
    "blank",
    "minimise",
    "propensity_column",
    "where",
    "plausible",
)


class RecordFile(FileWithData, frozen=True):
    data_key: ClassVar[str] = "pulls"
    pulls: str = ""
    arms: Annotated[int, Meta(ge=1, le=MAX_ARMS)] | None = None
    sd: Positive | None = None
    delay: Delay = 0
    batch: Round = 1
    goal: str = ""
    delta: Risk | None = None
    epsilon: Spread = 0.0


class Recorded(Environment):
    def __init__(self, setting: Setting, record: PullRecord) -> None:
        super().__init__(setting, np.full(setting.arms, math.nan))
        self.arms, self.rewards = constant(record.arms, np.int64), constant(record.rewards)
        self.precision = last_place(record.rewards)
        if record.is_exact or self.precision > _COARSEST_ROUNDING * setting.scale:
            self.precision = 0.0

    def reward(self, arm: int, m: int, t: int) -> float:
        return float(self.rewards[t - 1])


def last_place(rewards: Floats) -> float:
    """What the largest are written to, be it as so many places or so many figures."""
    written = [Decimal(repr(reward)).normalize() for reward in rewards[:1000].tolist() if reward] or [
        Decimal()
    ]
    figures = max(len(reward.as_tuple().digits) for reward in written)
    return 10.0 ** (max(reward.adjusted() for reward in written) + 1 - figures)


def _read(path: Path, reading: Reading) -> Data:
    from bandit_tui.datafiles.pulls import read_pulls

    return read_pulls(path, reading)


def build(file: RecordFile, data: Data | None, moved: Floats | None) -> World:
    if not isinstance(data, PullRecord):
        raise InputError('pulls is empty. Name a file, such as pulls = "pulls.csv".')
    given = (key for key in (*_MEANINGLESS, "forced") if getattr(file, key))
    refuse_keys(given, "a record of pulls, which cannot be changed")
    if file.range and file.sd:
        raise InputError("range is for bounded rewards, and sd for Gaussian ones. Give one of them.")
    if (arms := file.arms or len(data.names)) < len(data.names):
        raise InputError(
            f"arms is {arms:,}, but the record has {len(data.names):,}. Raise it, or leave it out."
        )
    if arms == 1:
        raise InputError("the record pulls only one arm. Give the number that it could have with --arms.")
    is_unit = data.low >= 0 and data.high <= 1 and not file.sd
    low, high = file.range or ((0.0, 1.0) if is_unit else (-math.inf, math.inf))
    scale = high - low if high < math.inf else file.sd or 1.0
    binary = bool(np.all((data.rewards == low) | (data.rewards == high)))
    setting = Setting("record", arms, file.horizon or len(data.arms), low, high, scale, binary)
    require_room_in_flight(setting := replace(setting, delay=file.delay, batch=file.batch))
    if file.goal or file.delta or file.epsilon:
        if setting.lag:
            raise InputError("the best arm is sought with each reward seen at once. Remove delay and batch.")
        setting = seeking_best(setting, file.goal, file.delta, file.epsilon)
        if not (file.delta or file.horizon):
            raise InputError("a record need not use all its budget. Give the budget as the horizon.")
    guess = (
        "Its rewards leave 0 to 1, so σ is taken to be 1. Give --sd or --range if the program had another."
    )
    remark = "" if is_unit or file.sd or file.range else guess
    return World(_all_names(data.names, arms), Recorded(setting, data), remark)


def _all_names(names: tuple[str, ...], arms: int) -> tuple[str, ...]:
    if all(map(str.isdecimal, names)):
        return *names, *(str(int(names[-1]) + step) for step in range(1, 1 + arms - len(names)))
    return distinct_names([*names, *["never pulled"] * (arms - len(names))])


def _game(environment: Environment, policy: Policy, setup: Setup) -> Game:
    recorded = cast(Recorded, environment)
    return following(environment, policy, setup, recorded.arms, recorded.precision)


def metrics(setting: Setting) -> tuple[Metric, ...]:
    return Metric(
        "departures", "departures", DEPARTURES, better="lower", running=DEPARTURES
    ), *common_metrics(setting)


def _usual_reference(setting: Setting) -> tuple[str, ...]:
    return ("ucb1",)


RECORDED = Problem(
    schema=RecordFile,
    build=build,
    game=_game,
    metrics=metrics,
    algorithms=_usual_reference,
    examples=(),
    views=RecordViews,
    read=_read,
    events=(EventKind.DEPARTURE, EventKind.ELIMINATION, EventKind.COMMITMENT, EventKind.LEADER),
)
