"""A stop's caption, question and answer, with the run's numbers filled in."""

import re
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

import numpy as np

from bandit_tui.core.bandit import NOBODY
from bandit_tui.scenario.tour_schema import Stop
from bandit_tui.study.comparing import CompareSettings
from bandit_tui.study.cursor.cursor import RunSoFar
from bandit_tui.study.viewpoint import Viewpoint
from bandit_tui.support.errors import InputError, located, unknown
from bandit_tui.support.numbers import amount, decimal
from bandit_tui.support.text import printable

if TYPE_CHECKING:
    from bandit_tui.experiments.compare.sweeps import Outcome

_COMPARE = "compare."
_PLACEHOLDER = re.compile(r"(\{\{|\}\}|\{[^{}]*\})")


def _name(lane: RunSoFar, arm: int) -> str:
    return "nobody" if arm == NOBODY else lane.snapshot.names[arm]


def _best(lane: RunSoFar) -> int:
    """The awake arm of highest true mean. An adversary's arms have none."""
    environment = lane.snapshot.game.environment
    return int(environment.best) if environment.setting.has_means else NOBODY


def _pull_bound(lane: RunSoFar, arm: int) -> str:
    limits = lane.run.guarantee.pull_limits if lane.run.guarantee else None
    return "none" if limits is None else amount(np.floor(limits[arm]))


RUN_VALUES: dict[str, Callable[[RunSoFar], str]] = {
    "round": lambda lane: f"{lane.snapshot.round:,}",
    "horizon": lambda lane: f"{lane.run.scenario.horizon:,}",
    "regret": lambda lane: amount(lane.snapshot.values.get("regret", lane.snapshot.headline)),
    "reward": lambda lane: amount(lane.snapshot.total_reward),
    "kl_sum": lambda lane: decimal(lane.snapshot.values.get("kl_sum", 0.0)),
    "bound": lambda lane: amount(lane.run.guarantee.value) if lane.run.guarantee else "none",
    "active": lambda lane: f"{lane.snapshot.active.sum():,}",
    "tried": lambda lane: f"{np.count_nonzero(lane.snapshot.bandit.pulls):,}",
    "last": lambda lane: _name(lane, lane.snapshot.bandit.pulled),
    "paid": lambda lane: "nothing" if lane.snapshot.bandit.pulled == NOBODY else amount(lane.snapshot.reward),
    "next": lambda lane: _name(lane, lane.snapshot.next_arm),
    "leader": lambda lane: _name(lane, lane.watcher.leader),
    "best": lambda lane: _name(lane, _best(lane)),
}
ARM_VALUES: dict[str, Callable[[RunSoFar, int], str]] = {
    "arm": _name,
    "pulls": lambda lane, arm: f"{lane.snapshot.bandit.pulls[arm]:,}",
    "share": lambda lane, arm: f"{lane.snapshot.bandit.pulls[arm] / max(1, lane.snapshot.round):.0%}",
    "pull_bound": _pull_bound,
    "mean": lambda lane, arm: decimal(lane.snapshot.estimates[arm]),
    "lcb": lambda lane, arm: decimal(lane.snapshot.lcbs[arm]),
    "ucb": lambda lane, arm: decimal(lane.snapshot.ucbs[arm]),
    "radius": lambda lane, arm: decimal(lane.snapshot.ucbs[arm] - lane.snapshot.estimates[arm]),
    "score": lambda lane, arm: decimal(lane.snapshot.scores[arm]),
    "true_mean": lambda lane, arm: decimal(lane.snapshot.true_means[arm]),
    "gap": lambda lane, arm: decimal(lane.snapshot.gaps[arm]),
}


Quote = Callable[["Outcome"], str]
Wording = tuple[str | Quote, ...]
"""A text in pieces, some of which wait for Compare's results."""


def _place(number: str, count: int) -> int:
    """Of the algorithm with this number."""
    if (number := number.strip() or "1") not in [str(place + 1) for place in range(count)]:
        raise InputError(f"'{number}' is not the number of an algorithm. This stop has {count}.")
    return int(number) - 1


def _value(placeholder: str, lanes: Sequence[RunSoFar], arm: int | None) -> str:
    key, _, which = (part.strip() for part in placeholder.partition(":"))
    if key in RUN_VALUES:
        return RUN_VALUES[key](lanes[_place(which, len(lanes))])
    if key not in ARM_VALUES:
        raise unknown("placeholder", key, [*RUN_VALUES, *ARM_VALUES, f"{_COMPARE}mean"])
    scenario, number = lanes[0].run.scenario, ""
    # An arm's own name may hold a colon.
    if ":" in which and which not in scenario.names:
        which, _, number = (part.strip() for part in which.rpartition(":"))
    about = scenario.arm_index(which) if which else arm
    if about is None:
        raise InputError(f"it needs an arm. Write {{{key}:NAME}}, or give the stop an arm.")
    return ARM_VALUES[key](lanes[_place(number, len(lanes))], about)


def _quote(placeholder: str, lanes: Sequence[RunSoFar], settings: CompareSettings) -> Quote:
    from bandit_tui.study.lessons.quotes import quote  # Late, to keep experiments off the first frame.

    what, _, at = placeholder.removeprefix(_COMPARE).partition("@")
    key, _, number = what.partition(":")
    means = lanes[0].run.scenario.moved_means  # A twin has others, and is no rival.
    runs = tuple(lane.run for lane in lanes if lane.run.scenario.moved_means == means)
    return quote(key.strip(), _place(number, len(settings.compared(runs))), at.strip(), settings, runs)


def filled(text: str, lanes: Sequence[RunSoFar], view: Viewpoint) -> Wording:
    """{ucb} is about the stop's arm and {ucb:NAME} another; {regret:2} and {ucb:NAME:2} racer 2."""

    def value(found: str) -> str | Quote:
        if found in ("{{", "}}"):
            return found[0]
        with located(printable(found[:60])):
            if (placeholder := found[1:-1].strip()).startswith(_COMPARE):
                return _quote(placeholder, lanes, view.compare)
            return printable(_value(placeholder, lanes, view.arm))

    # Text and placeholders take turns.
    pieces = enumerate(_PLACEHOLDER.split(" ".join(text.split())))
    return tuple(value(piece) if place % 2 else printable(piece) for place, piece in pieces if piece)


def blanked(text: str) -> str:
    """For where nothing is played."""
    return _PLACEHOLDER.sub(lambda found: found[0][0] if found[0] in ("{{", "}}") else "…", text)


def wordings_of(stop: Stop, lanes: Sequence[RunSoFar], view: Viewpoint) -> tuple[Wording, ...]:
    return tuple(filled(text, lanes, view) for text in (stop.caption, stop.question, stop.answer))


def quotes_compare(stop: Stop) -> bool:
    texts = _PLACEHOLDER.findall(f"{stop.caption} {stop.question} {stop.answer}")
    return any(found[1:].lstrip().startswith(_COMPARE) for found in texts)
