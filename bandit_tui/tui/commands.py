"""The command palette: every action, and the arms, rounds, speeds and algorithms that typed text can name."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING

from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.study.session import what_if
from bandit_tui.support.errors import InputError
from bandit_tui.tui.actions import GROUPS, Reply
from bandit_tui.tui.dialogs.picker import Choice, Picker
from bandit_tui.tui.speeds import SPEEDS, speed_word

if TYPE_CHECKING:
    from bandit_tui.tui.screen import MainScreen

_MOST_ARMS = 20
_DESTINATION = re.compile(r"(?:(?:go ?to|go|jump to|select) )?(?:(arm|round) )?(.*)", re.DOTALL)

Command = tuple[Choice, Reply]


class Palette(Picker):
    def __init__(self, main: "MainScreen") -> None:
        super().__init__("Commands", [], self._carry_out, also="an arm or a round")
        self._run, self._listed = main.moment.run, main.moment.lane.snapshot.listed.tolist()
        self._names = [name.casefold() for name in self._run.scenario.names]
        self._replies: dict[str, Reply] = {}
        self._choices = self._offer(self._actions())

    def _offer(self, commands: Iterator[Command]) -> list[Choice]:
        offered = dict(commands)
        self._replies |= {choice.key: reply for choice, reply in offered.items()}
        return list(offered)

    def _carry_out(self, key: str) -> Reply:
        if key not in self._replies:
            raise InputError("No command, arm or round matches that.")
        return self._replies[key]

    def matching(self, text: str) -> list[Choice]:
        if not text:
            return self._choices
        kind, place = _DESTINATION.findall(text)[0]
        arms = self._offer(self._arms(text, place)) if kind != "round" else []
        rounds = self._offer(self._round(place)) if kind != "arm" else []
        others = self._offer(self._speeds()) + self._offer(self._algorithms())
        return [*super().matching(text), *arms, *rounds, *(one for one in others if one.fits(text))]

    def _actions(self) -> Iterator[Command]:
        for group, actions in GROUPS.items():
            for keys, call, meaning, words in actions:
                label = f"{meaning:<32}{keys:<13}{words}"
                if call != "toggle_play":
                    yield Choice(meaning, label, group=group, alias=words.partition(",")[0]), call
                    continue
                for word, more in (("play", "resume, start, animate"), ("pause", "stop, halt")):
                    choice = Choice(word, f"{word:<32}{keys:<13}{more}", group=group)
                    yield choice, f"set_playing({word == 'play'})"

    def _arms(self, text: str, place: str) -> Iterator[Command]:
        """Those with that very name or number first, and then some whose names hold it."""
        exact = [arm for arm, name in enumerate(self._names) if name in (text, place)]
        with suppress(InputError):
            exact.append(self._run.scenario.arm_index(place.replace(",", "")))
        alike = islice((arm for arm in self._listed if place in self._names[arm]), _MOST_ARMS)
        for arm in dict.fromkeys([*exact[:_MOST_ARMS], *alike]):
            label = f"go to arm {arm + 1:,}: {self._run.scenario.names[arm]}"
            choice = Choice(f"arm #{arm}", label, group="Arms", alias=text * (arm in exact))
            yield choice, f"go_to_arm({arm})"

    def _round(self, place: str) -> Iterator[Command]:
        with suppress(InputError):
            label = f"go to round {(t := self._run.round_from(place)):,}"
            yield Choice(label, label, group="Rounds", alias=place), f"go_to({t})"

    def _speeds(self) -> Iterator[Command]:
        for speed in SPEEDS:
            key = f"speed {speed_word(speed)}"
            label = f"{key:<32}{'now' * (speed == self.main.playback.speed)}"
            yield Choice(key, label, group="Rounds a second"), f"set_speed({speed})"

    def _algorithms(self) -> Iterator[Command]:
        for name in [*self.main.study.own_algorithms, *BUILT_IN]:
            algorithm = self.main.study.algorithm_named(name)
            choice = Choice(
                f"use {name}", f"{'use ' + name:<32}{algorithm.title}", group="Algorithms", alias=name
            )
            yield choice, partial(what_if.change, algorithm=algorithm)
