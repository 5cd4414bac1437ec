"""Dealing the arms to places afresh in every run, so that an arm's number says nothing about it."""

from collections.abc import Callable
from itertools import zip_longest

import numpy as np

from bandit_tui.core import draws
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.environment import Environment
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Ints, constant


class Dealer(Compilable):
    """Arms trade places only where the setting says the same of them: price, prior and vector stay true."""

    def __init__(self, setting: Setting) -> None:
        alike: dict[object, list[int]] = {}
        for arm, *known in zip_longest(range(setting.arms), setting.prices, setting.priors, setting.vectors):
            alike.setdefault(tuple(known), []).append(arm)
        self.grouped: Ints = constant([arm for group in alike.values() for arm in group], np.int64)
        self.ranks: Ints = constant(
            [rank for group in alike.values() for rank in range(len(group))], np.int64
        )
        """Of each of `grouped`, within its group."""

    def deal(self, key: int, order: Ints) -> None:
        """Put in `order` the arm at each place, by Fisher and Yates's shuffle."""
        key = draws.subkey(key, draws.DEAL)
        for position, place in enumerate(self.grouped):
            back = int(draws.unit(draws.word(key, position)) * (self.ranks[position] + 1))
            other = self.grouped[position - back]
            order[place] = order[other]
            order[other] = place


class Shuffled(Environment):
    """Another environment, seen by place. Each arm pays and sleeps just as it would in its own."""

    def __init__(self, listed: Environment) -> None:
        setting = listed.setting
        super().__init__(setting, listed.means)
        self.listed, self.dealer = listed, Dealer(setting)
        self.context, self.advice = listed.context, listed.advice
        self.order: Ints = np.arange(setting.arms, dtype=np.int64)
        self.places = self.order.copy()
        self.changing = setting.sleeping or not setting.fixed_means

    def begin(self, key: int) -> None:
        self.listed.begin(key)
        self.key, self.average = key, self.listed.average
        self.dealer.deal(key, self.order)
        for place, arm in enumerate(self.order):
            self.places[arm] = place
        self.listed.seat(self.places)
        self.follow()

    def open_round(self, t: int) -> None:
        self.listed.open_round(t)
        if self.changing:
            self.follow()

    def supervise(self, play: Callable[[int], None], t: int, until: int, is_compiled: bool) -> None:
        self.listed.supervise(play, t, until, is_compiled)

    def follow(self) -> None:
        listed = self.listed
        for place, arm in enumerate(self.order):
            self.means[place], self.awake[place] = listed.means[arm], listed.awake[arm]
        self.best = NOBODY if listed.best == NOBODY else self.places[listed.best]

    def reward(self, arm: int, m: int, t: int) -> float:
        return self.listed.reward(self.order[arm], m, t)

    def pay(self, arm: int, m: int, t: int) -> float:
        return self.listed.pay(self.order[arm], m, t)


def unshuffled(environment: Environment) -> Environment:
    """With its arms as the scenario lists them."""
    return environment.listed if isinstance(environment, Shuffled) else environment
