"""Gives each run its own copy of what a policy or a world shares with the rest of the process.

That is its modules' and classes' variables, its closures and default arguments, and the random generators.
The run's values are put in their places while its code runs, and taken out again afterwards.
"""

import io
import pickle
import random
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import (
    AbstractContextManager,
    ExitStack,
    contextmanager,
    redirect_stderr,
    redirect_stdout,
    suppress,
)
from contextvars import ContextVar
from copy import copy, deepcopy
from types import BuiltinFunctionType, CellType, FunctionType, MethodType, ModuleType
from typing import Any, Self

import numpy as np

from bandit_tui.core.compilable import PACKAGE
from bandit_tui.core.compiler.obstacles import codes_in
from bandit_tui.plugins.adapting.forms import LIBRARIES
from bandit_tui.plugins.guard.blame import Author, described
from bandit_tui.plugins.guard.folder import Folder
from bandit_tui.plugins.guard.generators import (
    GLOBAL_GENERATORS,
    Generator,
    generators_in,
    seeded_state,
    set_state,
    state_of,
)
from bandit_tui.plugins.guard.watchdog import Result
from bandit_tui.support.cancel import check

Variables = dict[str, Any]

_WRAPPED = ("__func__", "__wrapped__", "func", "fget", "fset")
_UNNAMED = {"cell_contents": "an enclosed variable", "__defaults__": "a default argument"}
_POLL_SECONDS = 0.05

_one_at_a_time = threading.RLock()
_hushed = ContextVar("hushed", default=False)


@contextmanager
def hushed(wanted: bool = True) -> Iterator[None]:
    """Drop what policies print in rounds that the user did not ask for."""
    before = _hushed.set(wanted or _hushed.get())
    try:
        yield
    finally:
        _hushed.reset(before)


def between_turns() -> AbstractContextManager[bool]:
    """Inside this, no run's values stand in for the user's own."""
    return _one_at_a_time


def is_installed(module: str) -> bool:
    return "-packages" in (getattr(sys.modules.get(module), "__file__", None) or "")


class _Globals:
    def __init__(self, variables: Variables) -> None:
        self.__dict__ = variables


class _StateWriter(pickle.Pickler):
    """Writes only the identity of code, of generators and of whatever holds no data that it can reach."""

    def reducer_override(self, thing: Any) -> Any:
        if thing is int or thing is tuple:
            return NotImplemented
        if not isinstance(thing, Generator | ModuleType | FunctionType | BuiltinFunctionType | type):
            with suppress(Exception):
                _, arguments, *contents = thing.__reduce_ex__(4)
                held = [list(part) if isinstance(part, Iterator) else part for part in contents]
                return tuple, (), (arguments, held)
        return int, (0 if isinstance(thing, BuiltinFunctionType) else id(thing),)


class Surroundings:
    def __init__(self, label: str, policy: type, folder: Folder | None, key: int) -> None:
        self._folder, self.modules = folder, dict(folder.modules) if folder else {}
        self._holders: dict[int, Any] = {}
        self._names: set[str] = set()
        self._is_in = False
        self._files = {*map(str, folder.sources)} if folder else set()
        written = (one for one in policy.__mro__ if hasattr(one, "choose") or hasattr(one, "reward"))
        self._packages = {one.__module__.split(".")[0] for one in written}
        self._packages.difference_update(LIBRARIES)
        self.author = Author(label, self._files, policy)
        with self._turn():
            self._explore(policy, *self.modules.values())
            self._values = self._read()
            named = GLOBAL_GENERATORS | {k: v for one in self._values for k, v in generators_in(one).items()}
            self.generators = tuple(named.values())
            copies: dict[int, Any] = {}
            self._values = self._copied_values(copies)
            # Those that lie deeper, as in a default argument, are copied with whatever holds them.
            copied = (one for one in copies.values() if isinstance(one, Generator))
            for place, generator in enumerate(one for one in copied if one not in self.generators):
                set_state(generator, seeded_state(generator, key, str(place)))
            self.states = [seeded_state(generator, key, name) for name, generator in named.items()]

    def _is_users(self, thing: Any) -> bool:
        module = (thing.__name__ if isinstance(thing, ModuleType) else thing.__module__) or ""
        package = module.partition(".")[0]
        library = is_installed(package) or package in sys.stdlib_module_names
        own = package in self._packages or package in self.modules
        return (own or not library) and package != PACKAGE

    def _explore(self, *roots: object) -> None:
        """Find whatever holds variables that the user's code names."""
        seen: dict[int, object] = {}
        waiting = list(roots)
        while waiting:
            thing = waiting.pop()
            if id(thing) not in seen:
                seen[id(thing)] = thing
                waiting += self._enter(thing)
            if not waiting:
                waiting = [value for one in self._read() for value in one.values() if id(value) not in seen]

    def _enter(self, thing: Any) -> list[object]:
        if not isinstance(thing, FunctionType | type | ModuleType):
            members = thing.values() if type(thing) is dict else thing if type(thing) in (list, tuple) else ()
            wrapped = [getattr(thing, name, None) for name in _WRAPPED if hasattr(type(thing), "__get__")]
            return [type(thing), *filter(callable, [*members, *wrapped])]
        if not self._is_users(thing):
            return []
        if isinstance(thing, ModuleType):
            self._holders.setdefault(id(vars(thing)), _Globals(vars(thing)))
            return []
        self._holders[id(thing)] = thing
        if isinstance(thing, type):
            return [*thing.__bases__, *vars(thing).values()]
        self._files.add(thing.__code__.co_filename)
        for code in codes_in(thing.__code__):
            words = code.co_names + code.co_consts
            self._names |= {word for word in words if type(word) is str and word[:2] != "__"}
        self._holders.setdefault(id(thing.__globals__), _Globals(thing.__globals__))
        self._holders.update((id(cell), cell) for cell in thing.__closure__ or ())
        return []

    def _variables(self, holder: Any) -> Variables:
        if isinstance(holder, CellType):
            with suppress(ValueError):
                return {"cell_contents": holder.cell_contents}
            return {}
        found = {name: vars(holder)[name] for name in sorted(self._names.intersection(vars(holder)))}
        if isinstance(holder, FunctionType):
            found.update(__defaults__=holder.__defaults__, __kwdefaults__=holder.__kwdefaults__)
        return found

    def _read(self) -> list[Variables]:
        return [self._variables(holder) for holder in self._holders.values()]

    def _exchange(self, values: list[Variables]) -> list[Variables]:
        before = self._read()
        for holder, old, new in zip(self._holders.values(), before, values, strict=False):
            for name in old.keys() - new.keys():
                delattr(holder, name)
            for name, value in new.items():
                if name not in old or old[name] is not value:
                    setattr(holder, name, value)
        return before

    def _copied_values(self, memo: dict[int, Any]) -> list[Variables]:
        # Whatever refers to these, such as a scipy distribution, must still do so when copied.
        shared = (*self.generators, random, np.random, *self.modules.values())
        memo.update((id(one), one) for one in shared)
        return [{name: self._copied(name, one[name], memo) for name in one} for one in self._values]

    def _copied(self, name: str, value: object, memo: dict[int, Any]) -> object:
        is_users = id(type(value)) in self._holders
        is_code = callable(value) or isinstance(value, ModuleType | property | classmethod | io.IOBase)
        constant = isinstance(value, np.ndarray) and not value.flags.writeable
        if constant or (is_code and not is_users and not isinstance(value, MethodType)):
            return value
        try:
            return deepcopy(value, memo)
        except Exception as error:
            if not (is_users or isinstance(value, list | tuple | dict | set | Iterator)):
                return value  # A handle on the world outside, such as a lock or a connection.
            problem = f"each run needs a copy of {_UNNAMED.get(name, name)}, which cannot be made"
            raise self.author.failure(f"{problem} ({described(error)}). Keep only data in it") from None

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = self.branched()
        twin._values = self._copied_values(memo)
        return twin

    def branched(self) -> Self:
        """A twin whose draws, assignments and imports are forgotten. It shares lists and arrays."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _is_in=False)
        twin.modules, twin._holders, twin._names = map(copy, (self.modules, self._holders, self._names))  # type: ignore[assignment]
        return twin

    @property
    def nbytes(self) -> int:
        return sum(sys.getsizeof(value) for one in self._values for value in one.values())

    @property
    def variables(self) -> Variables:
        """This run's values, under names that are the same in every process."""
        return {f"{place}.{name}": one[name] for place, one in enumerate(self._values) for name in one}

    def state_with(self, instance: object) -> bytes:
        """It changes if anything but a generator does. It cannot be read back."""
        with io.BytesIO() as state:
            _StateWriter(state).dump((self._values, instance))
            return state.getvalue()

    def may_read(self, attribute: str) -> bool:
        return not self._names.isdisjoint({attribute, "getattr", "vars"})

    @contextmanager
    def _turn(self, patience: float = 1e9) -> Iterator[None]:
        while not _one_at_a_time.acquire(timeout=_POLL_SECONDS):
            check()
            if (patience := patience - _POLL_SECONDS) <= 0:
                raise self.author.failure("it is still working on a round. Esc stops it")
        try:
            yield
        finally:
            _one_at_a_time.release()

    def _exchange_states(self, states: list[Any]) -> list[Any]:
        before = [*map(state_of, self.generators)]
        for generator, state in zip(self.generators, states, strict=True):
            set_state(generator, state)
        return before

    @contextmanager
    def swapped_in(
        self, *, plain: bool = False, reseeds: bool = False, patience: float = 1e9
    ) -> Iterator[None]:
        """`plain` code neither draws, prints nor imports. It waits `patience` seconds for another thread.

        Code that `reseeds` the generators needs no state of them kept. Inside itself this does nothing.
        """
        with self._turn(patience), ExitStack() as leaving:
            if not self._is_in:
                self._put_in(leaving, plain, reseeds)
            yield

    def _put_in(self, leaving: ExitStack, plain: bool, reseeds: bool) -> None:
        leaving.callback(self._take_out, self._exchange(self._values), len(self.modules))
        self._is_in = True
        # An untried arm's 1/0 is numpy's ∞, and needs no warning in every round.
        leaving.enter_context(np.errstate(all="ignore"))
        if plain:
            return
        if reseeds:
            for generator in self.generators:
                leaving.callback(set_state, generator, state_of(generator))
        else:
            outside = self._exchange_states(self.states)
            leaving.callback(lambda: setattr(self, "states", self._exchange_states(outside)))
        if self._folder:
            leaving.enter_context(self._folder.importable(self.modules))
        if _hushed.get() and self._names & {"print", "pprint", "write"}:
            leaving.enter_context(redirect_stderr(io.StringIO()))
        leaving.enter_context(redirect_stdout(sys.stderr))  # Results go to stdout.

    def call(self, method: str, call: Callable[[], Result]) -> Result:
        with self.swapped_in():
            return self.author.watching(lambda: self.author.blaming(method, call))

    def _take_out(self, outside: list[Variables], modules: int) -> None:
        self._is_in, self._values = False, self._exchange(outside)
        if len(self.modules) > modules:  # What a method imports is this run's own.
            self._explore(*self.modules.values())
            now = self._read()
            mine = (copied | kept for copied, kept in zip(now, self._values, strict=False))
            self._values = [*mine, *now[len(self._values) :]]
