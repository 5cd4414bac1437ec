"""An algorithm with its parameters. A user's own is a subclass, in `plugins.loading`."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any, Protocol, Self

from bandit_tui.algorithms.catalog import BUILT_IN, WEEK_OF
from bandit_tui.algorithms.parts.doubling import Doubling, stage_settings
from bandit_tui.core.course import Week
from bandit_tui.core.game import Game, Setup
from bandit_tui.core.parameters import Parameter, Value, parsed, spelled
from bandit_tui.core.policy import Policy, declared_parameters, prescribe
from bandit_tui.core.setting import Setting
from bandit_tui.core.simulation import Simulation
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.limits import MAX_ARMS
from bandit_tui.support.text import printable, printable_lines

_TIES = Parameter("random", "who wins a tie", str, choices=("random", "first"))
_DOUBLING = Parameter(False, "restart with T = 2, 4, 8, …", bool)
_THRESHOLD = Parameter("proved", "that of its stopping test", str, choices=("proved", "heuristic", "fixed"))
_GRID = Parameter(None, "how many points of a curve are its arms", int, at_least=2, at_most=MAX_ARMS)


class Arena(Protocol):
    """What an algorithm needs of a scenario."""

    @property
    def setting(self) -> Setting: ...
    @property
    def names(self) -> tuple[str, ...]: ...
    @property
    def forced(self) -> Mapping[int, int]: ...
    @property
    def undealt(self) -> object:
        """One object for all its runs, however they deal the arms."""

    def game(self, policy: Policy, setup: Setup) -> Game: ...


def parameters_of(policy: type[Policy], *more: Mapping[str, Any]) -> dict[str, Parameter]:
    own = declared_parameters(policy, *more)
    return own | {"ties": _TIES, "doubling": own.get("doubling", _DOUBLING)}


@dataclass(frozen=True)
class Algorithm:
    policy: type[Policy]
    name: str
    """What a spec calls it."""
    given: Mapping[str, Value] = field(default_factory=dict)
    hides_folder: bool = field(default=False, kw_only=True, compare=False, repr=False)
    """Whether a command may give its file only as `name` does."""

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that it was loaded from, its own first."""
        return ()

    def reloaded(self) -> "Algorithm":
        """With its files as they are now."""
        return self

    @property
    def spec(self) -> str:
        return spec_of(self.name, self.given)

    def argument(self) -> str:
        """What loads it after -a, from the present folder. Raises InputError if nothing does."""
        return self.spec

    @property
    def title(self) -> str:
        return printable(vars(self.policy).get("title") or self.policy.__name__)

    @property
    def description(self) -> str:
        return printable_lines(inspect.cleandoc(self.policy.__doc__ or ""))

    @property
    def is_built_in(self) -> bool:
        return BUILT_IN.get(self.name) is self.policy

    @property
    def week(self) -> Week | None:
        return WEEK_OF[self.name] if self.is_built_in else None

    @property
    def about(self) -> str:
        """What a search goes through, besides its name and title."""
        return f"{self.week.heading if self.week else ''} {self.description}"

    @property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.policy)

    @property
    def grid(self) -> Value | None:
        """Its own in place of the scenario's, unless that is the name of one of its parameters."""
        return self.given["grid"] if "grid" in self.given and "grid" not in self.parameters else None

    @property
    def own_parameters(self) -> dict[str, Parameter]:
        """Without those that every algorithm takes."""
        return {name: one for name, one in self.parameters.items() if one not in (_TIES, _DOUBLING)}

    @property
    def doubles(self) -> bool:
        return bool(self.given.get("doubling")) and "doubling" not in self.own_parameters

    def setup(self, *, realised: bool = False, on_screen: bool = False) -> Setup:
        threshold = None if "threshold" in self.parameters else self.given.get("threshold")
        return Setup(self.given.get("ties") == "first", realised, on_screen, str(threshold or "proved"))

    def with_values(self, values: Mapping[str, object]) -> Self:
        with located(self.name):
            checked = parsed(values, {"grid": _GRID, "threshold": _THRESHOLD} | self.parameters)
        return replace(self, given={**self.given, **checked})

    def refusal(self, setting: Setting) -> str:
        """Why it is not defined for `setting`; empty if it is."""
        if not self.doubles:
            return self._refusal(setting)
        if self.policy.stops_itself:
            return "ends the run by a rule of its own, so doubling has nothing to restart"
        if setting.budgets:
            return "cannot be restarted by doubling, since the budgets are those of the whole run"
        reasons = filter(None, map(self._refusal, stage_settings(setting)))
        return next(reasons, "")

    def _refusal(self, setting: Setting) -> str:
        return self.policy.refusal(setting)

    def build(self, setting: Setting) -> Policy:
        """A new policy with every parameter set. It has not been started."""
        is_tested = setting.delta and not self.policy.stops_itself
        if "threshold" in self.given.keys() - self.parameters.keys() and not is_tested:
            why = "it stops by a rule of its own" if setting.delta else "without delta no test stops a run"
            raise InputError(f"{self.name}: threshold has no effect, since {why}. Remove it.")
        if self.grid and not setting.positions:
            raise InputError(f"{self.name}: grid has no effect, since this scenario has no curve. Remove it.")
        values = {name: self.given.get(name, one.default) for name, one in self.parameters.items()}
        return self._built(values, setting)

    def _built(self, values: Mapping[str, Value | None], setting: Setting) -> Policy:
        return self._as_asked(partial(self._rule, values), setting)

    def _as_asked(self, make: Callable[[Setting], Policy], setting: Setting) -> Policy:
        return Doubling(make, setting) if self.doubles else make(setting)

    def _rule(self, values: Mapping[str, Value | None], setting: Setting) -> Policy:
        policy = self.policy()
        vars(policy).update(values)
        with located(self.name):
            prescribe(policy, setting)
        return policy

    def simulation(self, arena: Arena, setup: Setup) -> Simulation:
        """One that has not begun."""
        return Simulation(arena.game(self.build(arena.setting), setup), arena.forced)

    def for_many_runs(self, arena: Arena) -> "Algorithm":
        """One that is quicker to set up. Its simulations are for this arena, and must begin before use."""
        return self

    def note(self, arena: Arena, *, find_out: bool) -> str:
        """Why it is never compiled; empty if it can be."""
        return ""


AlgorithmLike = Any
"""A spec, an Algorithm, or a class or instance in one of the forms that `as_algorithm` takes."""


def spec_of(name: str, values: Mapping[str, Value]) -> str:
    settings = ",".join(f"{key}={spelled(value)}" for key, value in values.items())
    return f"{name}:{settings}" if settings else name


def parse_settings(settings: str) -> dict[str, str]:
    """'c=2,ties=first' as a dict."""
    values: dict[str, str] = {}
    for setting in filter(str.strip, settings.split(",")):
        key, equals, value = (part.strip() for part in setting.partition("="))
        if not equals:
            raise InputError(f"'{setting}' in '{settings}' is not key=value. Write it like c=1.5,ties=first.")
        if key in values:
            raise InputError(f"{key} is given twice in '{settings}'. Keep one.")
        values[key] = value
    return values
