"""Plain Python objects whose methods also run compiled.

Compiled code sees an object's numbers, its C-contiguous arrays and its `Compilable` parts. It does not see
other attributes, properties or `super()`, and an attribute must keep its type.
"""

from collections.abc import Callable, Iterator
from copy import deepcopy
from typing import Any, ClassVar, NamedTuple, Self, TypeVar

import numpy as np

Method = TypeVar("Method", bound=Callable[..., Any])
Field = tuple[str, "type | ArrayKind | Layout"]

PACKAGE = __name__.partition(".")[0]
_SCALARS: dict[type, type] = {
    bool: bool,
    np.bool_: bool,
    int: int,
    np.int64: int,
    float: float,
    np.float64: float,
}


class Compilable:
    switches: ClassVar[tuple[str, ...]] = ()
    """Its attributes that are True or False for good. Code that one turns off is not even compiled."""

    def clone(self) -> Self:
        return deepcopy(self)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = memo[id(self)] = object.__new__(type(self))
        vars(twin).update(
            (name, memo.get(id(value), value) if _is_constant(value) else deepcopy(value, memo))
            for name, value in vars(self).items()
        )
        return twin


class Proxy(Compilable):
    """Compiled code sees it in place of the part whose attribute `proxy` it is. It calls Python."""


class Vectorised(Compilable):
    """Its loops gain from doing several arms at a time. A kernel with one takes longer to compile."""


def is_built_in(thing: type | Callable[..., Any]) -> bool:
    """Whether a class or function is this package's, and not a user's."""
    return (thing.__module__ or "").partition(".")[0] == PACKAGE


def compiled_as(stand_in: Callable[..., Any]) -> Callable[[Method], Method]:
    """Mark a method that only the interpreter runs. Compiled code calls `stand_in` in its place."""

    def mark(method: Method) -> Method:
        vars(method)["stand_in"] = stand_in
        return method

    return mark


def _is_constant(value: object) -> bool:
    return type(value) in _SCALARS or (isinstance(value, np.ndarray) and not value.flags.writeable)


class ArrayKind(NamedTuple):
    dtype: str
    dimensions: int
    writable: bool


class Terms(NamedTuple):
    """An object's attribute `terms` says that its parts are a user's code, to be compiled with checks."""

    edition: str
    """Changes with the code, and with the globals that it reads."""
    floats: frozenset[str] = frozenset()
    """Attributes that are held as floats, even while their value is an int."""
    stand_ins: tuple[tuple[type, type], ...] = ()
    """Each of the user's classes, and the frozen copy that is compiled in its place."""


class Layout(NamedTuple):
    """What compiled code sees of an object. Objects with one layout share their machine code."""

    owner: type
    fields: tuple[Field, ...]
    edition: str
    switches: tuple[tuple[str, bool], ...]

    def classes(self) -> Iterator[type]:
        yield self.owner
        for _, kind in self.fields:
            if isinstance(kind, Layout):
                yield from kind.classes()

    @property
    def calls_python(self) -> bool:
        return any(issubclass(owner, Proxy) for owner in self.classes())


def layout_of(part: Compilable, terms: Terms | None = None) -> Layout:
    # A user's attributes may have these names too.
    if isinstance(proxy := vars(part).get("proxy"), Proxy):
        return layout_of(proxy)
    if not terms and isinstance(own := vars(part).get("terms"), Terms):
        terms = own
    is_users_policy = hasattr(part, "choose") and not is_built_in(type(part))
    names = () if terms or is_users_policy else part.switches
    switches = tuple((name, bool(getattr(part, name))) for name in names)
    owner = dict(terms.stand_ins if terms else ()).get(type(part), type(part))
    return Layout(owner, tuple(_visible_fields(part, terms)), terms.edition if terms else "", switches)


def is_visible(value: object) -> bool:
    """Whether compiled code sees an attribute with this value."""
    return type(value) in _SCALARS or isinstance(value, Compilable) or _is_plain_array(value)


def _visible_fields(part: Compilable, terms: Terms | None = None) -> Iterator[Field]:
    for name, value in sorted(vars(part).items()):
        if scalar := _SCALARS.get(type(value)):
            yield name, float if terms and scalar is int and name in terms.floats else scalar
        elif isinstance(value, Compilable):
            yield name, layout_of(value, terms)
        elif _is_plain_array(value):
            yield name, ArrayKind(value.dtype.str, value.ndim, value.flags.writeable)


def _is_plain_array(value: Any) -> bool:
    return (
        type(value) is np.ndarray
        and value.ndim > 0
        and value.dtype.kind in "biuf"
        and value.flags.c_contiguous
    )


def restore(part: Compilable, saved: Compilable) -> None:
    """Give `part` the state of its clone `saved`, in place. Compiled code may call this too."""
    for name, kind in _visible_fields(saved):
        if isinstance(kind, Layout):
            restore(getattr(part, name), getattr(saved, name))
        elif not isinstance(kind, ArrayKind):
            setattr(part, name, getattr(saved, name))
        elif kind.writable:
            getattr(part, name)[...] = getattr(saved, name)


def state_bytes(part: Compilable) -> int:
    """About how much memory a clone takes."""
    return 1000 + sum(
        state_bytes(value) if isinstance(value, Compilable) else getattr(value, "nbytes", 100)
        for value in vars(part).values()
        if not _is_constant(value) and not (isinstance(value, Shared))
    )


class Shared(Compilable):
    """Arrays that all clones write to. Safe because a replay writes the same values again."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self
