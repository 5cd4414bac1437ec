"""The `Policy` that plays one of another form, by calling the methods that its form names."""

import inspect
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any, ClassVar, NamedTuple

from bandit_tui.core.needs import ALL_AWAKE, Need
from bandit_tui.core.parameters import Parameter, spelled
from bandit_tui.core.policy import Bandit, Explanation, Policy, Setting, View

REQUIRED = Parameter(None, kind=int, rule="must be given", takes_fractions=True)

# The arguments that a run fills in, by their names.
_SUPPLIED: dict[str, Callable[[Bandit], object]] = {
    **dict.fromkeys(("num_arms", "n_arms", "nbArms"), lambda bandit: bandit.arms),
    "horizon": lambda bandit: bandit.horizon,
    "seed": lambda bandit: bandit.integer(1 << 31),
    "lower": lambda bandit: bandit.low if bandit.setting.bounded else 0.0,
    "amplitude": lambda bandit: bandit.high - bandit.low if bandit.setting.bounded else 1.0,
}
# Elsewhere than in a form's leading arguments, this name may well be a parameter.
_LEADING = _SUPPLIED | {"batch_size": lambda bandit: bandit.setting.batch}
# The book's constructors want lists that `initialize` then replaces.
_EMPTY_LISTS = ("counts", "values", "weights")
_PLAIN = (bool, int, float, str)


class WrongAnswer(Exception):
    """The message follows "returned"."""


class PolicyForm(NamedTuple):
    """What a policy's methods are called, for those of `Policy` that it has."""

    adapter: type["Adapter"]
    choose: str
    observe: str
    start: str = ""
    leading: tuple[str, ...] = ()
    """What its constructor's first arguments are, whatever it calls them."""
    library: str = ""
    """Where it must come from, if the names alone are too common to tell."""


def arguments_of(function: Callable[..., Any]) -> list[inspect.Parameter]:
    arguments = inspect.signature(function).parameters.values()
    return [one for one in arguments if one.kind not in (one.VAR_POSITIONAL, one.VAR_KEYWORD)]


def call_spelled(instance: object) -> str:
    """Its class, with those of its arguments that are plain and not the default, as in UCB(delta=2)."""
    kept: dict[str, Any] = {
        one.name: value
        for one in arguments_of(type(instance))
        if type(value := getattr(instance, one.name, None)) in _PLAIN and value != one.default
    }
    listing = ",".join(f"{name}={spelled(kept[name])}" for name in kept if name not in _SUPPLIED)
    return type(instance).__name__ + (f"({listing})" if listing else "")


class Adapter(Policy):
    """Each policy gets a subclass, in which its constructor's arguments are parameters."""

    needs: ClassVar[tuple[Need, ...]] = (ALL_AWAKE,)
    pseudocode = ("ask {choose}() for an arm", "give its reward to {observe}()")
    form: ClassVar[PolicyForm]
    original: ClassVar[Any]
    """A class to build for each run, or an instance to copy."""

    @classmethod
    def fits(cls, kind: Any) -> bool:
        """For a form that has the same method names as another."""
        return True

    @classmethod
    def original_class(cls) -> type:
        return cls.original if isinstance(cls.original, type) else type(cls.original)

    @classmethod
    def described(cls) -> str:
        """So that two instances of a class can be told apart."""
        return cls.__name__ if isinstance(cls.original, type) else call_spelled(cls.original)

    @classmethod
    def constructor_parameters(cls) -> dict[str, Parameter]:
        arguments = arguments_of(cls.original) if isinstance(cls.original, type) else []
        found = {}
        for one in arguments[len(cls.form.leading) :]:
            if one.name in (*_SUPPLIED, *_EMPTY_LISTS) or hasattr(cls, one.name):
                continue
            if one.default is one.empty:
                found[one.name] = REQUIRED
            elif type(one.default) in _PLAIN:
                found[one.name] = Parameter(one.default, kind=type(one.default), takes_fractions=True)
        return found

    @classmethod
    def arms_built_for(cls) -> int | None:
        counts = (getattr(cls.original, name, None) for name in ("num_arms", "nbArms"))
        return None if isinstance(cls.original, type) else next(filter(None, counts), None)

    @classmethod
    def refusal(cls, setting: Setting) -> str:
        if (arms := cls.arms_built_for()) not in (None, setting.arms):
            return f"was built for {arms} arms, and here there are {setting.arms}"
        return super().refusal(setting)

    def start(self, bandit: Bandit) -> None:
        self._held = self._made(bandit)
        if start := getattr(self._held, self.form.start, None):
            self._call(start, ("n_arms",) * (self.form.start == "initialize"), bandit)
        # Code that was written for coin tosses may use a reward as an index.
        self._reward_type = int if bandit.setting.binary and (bandit.low, bandit.high) == (0, 1) else float
        self._sees_others = bandit.setting.full_information
        self._choose = getattr(self._held, self.form.choose)
        self._observe = getattr(self._held, self.form.observe)

    def _made(self, bandit: Bandit) -> Any:
        if isinstance(self.original, type):
            return self._call(self.original, self.form.leading, bandit)
        return deepcopy(self.original)

    def _call(self, function: Callable[..., Any], leading: Sequence[str], bandit: Bandit) -> Any:
        arguments = arguments_of(function)
        takes = len(arguments) if len(arguments) == len(inspect.signature(function).parameters) else None
        first = [_LEADING[name](bandit) for name in leading[:takes]]
        named: dict[str, object] = {}
        for one in arguments[len(first) :]:
            if one.name in _SUPPLIED:
                named[one.name] = _SUPPLIED[one.name](bandit)
            elif one.name in vars(self):
                named[one.name] = vars(self)[one.name]
            elif one.name in _EMPTY_LISTS and one.default is one.empty:
                named[one.name] = []
        return function(*first, **named)

    def relayed(self) -> tuple[Callable[[], Any], Callable[[int, Any], None], type]:
        """The two methods that it calls, and the type of a reward."""
        return self._choose, self._observe, self._reward_type

    def choose(self, bandit: Bandit) -> Any:
        return self._choose()

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        # It counts rounds by its rewards, so it hears of one in each.
        if not self._sees_others or arm == bandit.pulled:
            self._learn(bandit, arm, self._reward_type(reward))

    def _learn(self, bandit: Bandit, arm: int, reward: float) -> None:
        self._observe(arm, reward)

    def explain_round(self, view: View) -> Explanation:
        return Explanation(0, f"{self.form.choose}() returned {view.names[view.choice]}.", view.choice)

    def explain_passed_over(self, view: View, arm: int) -> str:
        return f"{self.form.choose}() returned {view.names[view.choice]} instead."
