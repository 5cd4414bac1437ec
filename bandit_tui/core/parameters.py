"""A policy's parameters: the class attributes that a spec such as `se:c=2` may set."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from bandit_tui.support.errors import InputError, unknown
from bandit_tui.support.text import as_listed

Value = bool | int | float | str

_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}
_LARGEST = 1e15


@dataclass(frozen=True)
class Parameter:
    default: Value | None
    """None where the scenario decides; `rule` then says how."""
    meaning: str = ""
    kind: type = float
    rule: str = ""
    above: float = -math.inf
    at_least: float = -math.inf
    below: float = math.inf
    at_most: float = math.inf
    choices: tuple[str, ...] = ()
    takes_fractions: bool = False
    """For a user's `c = 2`, which does not say that c must be whole."""

    @property
    def shown_default(self) -> str:
        return self.rule if self.default is None else spelled(self.default)

    def parse(self, name: str, given: object) -> Value:
        text = str(given).strip()
        if self.kind is bool:
            if text.lower() not in _TRUTH:
                raise InputError(f"{name} is '{text}', but must be true or false.")
            return _TRUTH[text.lower()]
        if self.choices and text.lower() not in self.choices:
            raise unknown(f"value of {name}", text, self.choices)
        if self.kind is str:
            return text.lower() if self.choices else text
        return self._number(name, text)

    def _number(self, name: str, text: str) -> int | float:
        try:
            number = float(text)
        except ValueError:
            raise InputError(f"{name} is '{text}', but must be a number.") from None
        for holds, demand in (
            (abs(number) <= _LARGEST, f"a number no larger than {_LARGEST:g}"),
            (self.kind is not int or self.takes_fractions or number.is_integer(), "a whole number"),
            (number > self.above, f"above {self.above:g}"),
            (number >= self.at_least, f"at least {self.at_least:g}"),
            (number < self.below, f"below {self.below:g}"),
            (number <= self.at_most, f"at most {self.at_most:g}"),
        ):
            if not holds:
                raise InputError(f"{name} is {text}, but must be {demand}.")
        return int(number) if self.kind is int and number.is_integer() else number


def parameter(default: Value | None, meaning: str, **details: Any) -> Any:
    """Declare a parameter with its help and its limits: `c: float = parameter(8.0, "…", above=0)`."""
    details.setdefault("kind", float if default is None else type(default))
    return Parameter(default, meaning, **details)


def parsed(values: Mapping[str, object], parameters: Mapping[str, Parameter]) -> dict[str, Value]:
    by_folded, found = {name.lower(): name for name in parameters}, {}
    for key, value in values.items():
        name = key if key in parameters else by_folded.get(key.lower().replace("-", "_"))
        if name is None:
            raise unknown("parameter", key, parameters)
        found[name] = parameters[name].parse(name, value)
    return found


def spelled(value: Value) -> str:
    """A value as a spec spells it, with no digit lost."""
    if isinstance(value, bool):
        return str(value).lower()
    return repr(float(value)).removesuffix(".0") if isinstance(value, float) else str(value)


def each_spelled(values: Any) -> tuple[str, ...]:
    return tuple(map(spelled, values if isinstance(values, tuple | list) else [values]))


def as_flags(keys: Mapping[str, Any]) -> Iterator[str]:
    """Scenario keys as the words of a command line."""
    for key, value in keys.items():
        flag = "--" + key.replace("_", "-")
        if key == "columns":
            yield from (flag, ",".join(map(as_listed, value)))
        elif key == "curve":
            yield from (flag, ",".join(":".join(each_spelled([*point])) for point in value))
        elif key in ("missing", "where"):
            yield from (word for mark in each_spelled(value) for word in (flag, mark))
        elif isinstance(value, Mapping):
            yield from (flag, ",".join(as_listed(f"{name}={spelled(one)}") for name, one in value.items()))
        elif isinstance(value, bool):
            yield flag if value else f"--no-{flag[2:]}"
        else:
            yield from (flag, *each_spelled(value))
