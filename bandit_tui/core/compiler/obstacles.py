"""What keeps a user's code from being compiled, as far as can be told without numba."""

import dis
import inspect
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import numpy as np

from bandit_tui.core.compilable import Compilable, is_built_in, is_visible
from bandit_tui.core.policy import Policy

_UNBINDINGS = ("STORE_DEREF", "STORE_GLOBAL", "DELETE_")
RULE = ("choose", "observe", "after_pull", "interval_holds")
SHOWN = ("shown_estimate", "confidence_interval", "shown_score")
UNCOMPILABLE = "numba cannot compile it"


class Examined(NamedTuple):
    """What numba makes of a user's code."""

    obstacle: str = ""
    places: tuple[tuple[str, int], ...] = ()
    """Where numba met it, the innermost first."""
    floats: frozenset[str] = frozenset()
    """Attributes that start as ints and are given floats."""


class NotCompilable(Exception):
    """The message is the reason, in a few words."""

    def __init__(self, reason: str, place: Any = None) -> None:
        super().__init__(f"{reason} ({Path(place.filename).name}, line {place.line})" if place else reason)


class StartsWhole(NotCompilable):
    """An attribute that starts as an int is given a float."""

    def __init__(self, name: str) -> None:
        super().__init__(f"self.{name} starts as a whole number but is given a float")
        self.name = name


def codes_in(code: CodeType) -> Iterator[CodeType]:
    """With those of its comprehensions and inner functions."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from codes_in(constant)


def named_values(function: FunctionType) -> list[tuple[str, object]]:
    """The globals, attributes of modules and enclosed variables that its code may mean."""
    names = [name for code in codes_in(function.__code__) for name in code.co_names]
    steps = (step for code in codes_in(function.__code__) for step in dis.get_instructions(code))
    # `bandit.means` has nothing to do with a global called `means`.
    as_globals = {step.argval for step in steps if step.opname == "LOAD_GLOBAL"}
    found = [(name, function.__globals__.get(name) if name in as_globals else None) for name in names]
    cells = (cell.cell_contents for cell in function.__closure__ or ())
    found += zip(function.__code__.co_freevars, cells, strict=True)
    modules = [module for _, module in found if isinstance(module, ModuleType)]
    return found + [(name, vars(module).get(name)) for module in modules for name in names]


def require_straight(function: FunctionType) -> None:
    """An `except` would catch what compiled code raises in doubt, and numba rearranges inner functions."""
    code = function.__code__
    if code.co_exceptiontable or code.co_flags & inspect.CO_GENERATOR or len([*codes_in(code)]) > 1:
        raise NotCompilable(f"{function.__name__}() has a try, a with, a comprehension or an inner function")
    if any(step.opname.startswith(_UNBINDINGS) for step in dis.get_instructions(code)):
        raise NotCompilable(f"{function.__name__}() has a global, a nonlocal or a del")


def reachable(policy: type, methods: Iterable[str]) -> list[FunctionType]:
    """The user's functions that these methods may come to call."""
    found: list[FunctionType] = []
    waiting = [getattr(policy, name, None) for name in methods]
    while waiting:
        function = waiting.pop()
        if isinstance(function, FunctionType) and function not in found:
            found.append(function)
            for name, value in named_values(function):
                waiting.append(getattr(policy, name, None))
                if getattr(value, "__globals__", None) is function.__globals__:
                    waiting.append(value)
    return [function for function in found if not is_built_in(function)]


def require_plain(policy: type, started: Mapping[str, object], played: Mapping[str, object]) -> None:
    """Name the usual obstacles, given the policy's attributes before and after some rounds."""
    if not getattr(policy, "compiles", True):
        raise NotCompilable("its class sets compiles = False")
    shared = {name: getattr(policy, name) for name in dir(policy) if not hasattr(Policy, name)}
    started = {name: value for name, value in shared.items() if not callable(value)} | dict(started)
    for function in reachable(policy, SHOWN):
        if any(step.opname == "STORE_ATTR" for step in dis.get_instructions(function)):
            raise NotCompilable(f"{function.__name__}() sets an attribute, and is also called for the screen")
    for function in reachable(policy, RULE + SHOWN):
        for name, value in named_values(function):
            if name in started and not is_visible(started[name]):
                kind = "None" if started[name] is None else f"of type {type(started[name]).__name__}"
                raise NotCompilable(f"self.{name} is {kind} at the start, not a number or a numpy array")
            if name in played and name not in started:
                raise NotCompilable(f"self.{name} is not set in start()")
            if name == "print":
                raise NotCompilable("it calls print()")
            if name == "random" or "random" in type(getattr(value, "__self__", value)).__module__:
                raise NotCompilable("it draws from random or np.random, where bandit.uniform() would compile")
        require_straight(function)


def sets_numbers(policy: type, started: Mapping[str, object]) -> bool:
    """Whether its rounds may assign to anything but arrays."""
    steps = (step for function in reachable(policy, RULE) for step in dis.get_instructions(function))
    stored = (started.get(step.argval) for step in steps if step.opname == "STORE_ATTR")
    parts = (type(value) for value in started.values() if isinstance(value, Compilable))
    return not (all(isinstance(value, np.ndarray) for value in stored) and all(map(is_built_in, parts)))
