"""A user's policy as a game sees it. Whatever it does wrong raises a PolicyError that names the line."""

import inspect
import io
import pickle
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from copy import copy
from types import FrameType
from typing import Any, NamedTuple, Self

import numpy as np

from bandit_tui.algorithms.parts.doubling import Doubling
from bandit_tui.core.bandit import Bandit
from bandit_tui.core.callbacks import CallingBack
from bandit_tui.core.compilable import Terms, compiled_as, is_visible, layout_of
from bandit_tui.core.compiler.freezing import is_current
from bandit_tui.core.compiler.identity import users_classes
from bandit_tui.core.policy import Policy, overrides_intervals
from bandit_tui.core.seal import sealed, whole
from bandit_tui.core.simulation import COINS_PER_ROUND, unplayable
from bandit_tui.plugins.adapting.adapter import Adapter
from bandit_tui.plugins.guard.blame import Author, Place, in_round
from bandit_tui.plugins.guard.display import ShownPolicy, is_asked_of
from bandit_tui.plugins.guard.generators import fingerprint, generators_within, seeded_state, set_state
from bandit_tui.plugins.guard.qualifying import Qualification
from bandit_tui.plugins.guard.surroundings import Surroundings
from bandit_tui.support.errors import PolicyError


class EngineChoice(NamedTuple):
    obstacle: str = ""
    """Why the policy is never compiled."""
    qualification: Qualification | None = None
    """Where there is no obstacle as far as can be told without numba."""
    sets_numbers: bool = True
    """Whether its rounds may assign to an attribute that is a number."""


def _quicken(*instances: object) -> None:
    """CPython is slower to find an attribute once anyone has seen `__dict__`, until that is filled anew."""
    for instance in instances:
        if type(variables := getattr(instance, "__dict__", None)) is dict:
            kept = dict(variables)
            variables.clear()
            variables.update(kept)


class GuardedPolicy(ShownPolicy):
    def __init__(
        self,
        owner: type[Policy],
        surround: Callable[[int], Surroundings],
        construct: Callable[[Author], Policy],
    ) -> None:
        """`construct` gives an instance of `owner` with its parameters set."""
        self.surround, self.construct = surround, construct
        self.same_in_every_run = True
        """Whether nothing has been drawn to set it up."""
        self.failed_to_observe = self.is_tried = False
        # Copied before `inner`, since they tell the copy what is shared.
        vars(self).update(seal=None, surroundings=None)
        self.surroundings = surround(0)
        self._seeded_states = pickle.dumps(self.surroundings.states)
        self._renew()
        super().__init__(owner, self.author.label)
        kind = type(self.inner)
        self.has_own_intervals = overrides_intervals(kind)

    def follow(self, choice: EngineChoice, arm_names: Sequence[str]) -> None:
        self.engine_choice, self.qualification = choice, choice.qualification
        self.terms = self.qualification.terms if self.qualification else None
        """How it is compiled, once it has qualified."""
        self.unplayable: Callable[[int], str] = lambda arm: unplayable(arm, arm_names)

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        with self.author.copying():
            return super().__deepcopy__(memo)

    def successor(self) -> Self:
        """One that has been tried already, and is good for nothing until it is restarted."""
        twin = copy(self)
        twin.is_tried, twin.same_in_every_run = True, False
        return twin

    def _renew(self) -> None:
        with self.surroundings.swapped_in():
            self.inner = self.author.watching(lambda: self.construct(self.author))

    def start(self, bandit: Bandit) -> None:
        """A trial, before it is known which run this is."""
        if not self.is_tried:
            self._set_up(bandit)
            self.same_in_every_run = (
                bandit.coins == -COINS_PER_ROUND
                and pickle.dumps(self.surroundings.states) == self._seeded_states
                and not generators_within(vars(self.inner))
            )

    def _set_up(self, bandit: Bandit) -> None:
        self.seal = sealed(bandit)
        bandit.coins = -COINS_PER_ROUND
        self.surroundings.call("start", lambda: type(self.inner).start(self.inner, self.seal))
        for name in vars(self.rules[0]):
            if is_asked_of(self.owner, name):
                problem = f"self.{name} hides the method {name}() of Policy. Give it another name"
                raise self.author.failure(problem)
        if self.qualification and not self.meets(self.qualification.proposed):
            self.qualification = self.terms = None
        if self.terms:
            self.compile_on(self.terms)

    @property
    def rules(self) -> list[Policy]:
        """The instances of the user's class."""
        return self.inner.rules if isinstance(self.inner, Doubling) else [self.inner]

    def meets(self, terms: Terms) -> bool:
        """Whether its code, and this run's values of the globals that it reads, are as they were frozen."""
        with self.surroundings.swapped_in(plain=True):
            return is_current(terms, users_classes(layout_of(self.inner)))

    def compile_on(self, terms: Terms | None) -> None:
        """In any round, since a policy that has qualified changes nothing but its own attributes."""
        with self.surroundings.swapped_in(plain=True):
            for rule in self.rules:
                self._adopt_class_attributes(rule)
        self.terms = terms

    @property
    def may_compile(self) -> bool:
        return bool(self.qualification and not self.qualification.obstacle)

    def be_called_back(self, bandit: Bandit) -> None:
        """For one slice of a compiled game."""
        self.proxy = CallingBack(
            self, bandit, has_own_intervals=self.has_own_intervals, uses_bandit=not self.relayed
        )

    @property
    def relayed(self) -> tuple[Any, Any, type] | None:
        """For a policy of another form whose adapter only passes the calls on."""
        inner = self.inner
        return inner.relayed() if isinstance(inner, Adapter) and inner.form.adapter is Adapter else None

    def _adopt_class_attributes(self, inner: Policy) -> None:
        # Compiled code sees only what the instance holds.
        for owner in self.owner.__mro__[: self.owner.__mro__.index(Policy)]:
            for name in vars(owner).keys() - vars(inner).keys():
                if name[:2] != "__" and is_visible(value := inspect.getattr_static(inner, name)):
                    vars(inner)[name] = value

    @contextmanager
    def restarted(self, bandit: Bandit, key: int) -> Iterator[None]:
        """Set it up for this run, and stay in its surroundings.

        Generators that it makes without a seed get one. So do all that an adapted policy holds, since a
        library's default seed would give every run the same.
        """
        kept = {} if issubclass(self.owner, Adapter) else generators_within(vars(self.inner))
        earlier = {name: fingerprint(one) for name, one in kept.items()}
        self.surroundings = self.surround(key)
        with self.surroundings.swapped_in():
            self._renew()
            self._set_up(bandit)
            for name, one in generators_within(vars(self.inner)).items():
                if fingerprint(one) != earlier.get(name) and one not in self.surroundings.generators:
                    set_state(one, seeded_state(one, key, name))
            _quicken(bandit, self.inner, *[self.inner._held] if isinstance(self.inner, Adapter) else [])
            yield

    def _compiled_choose(self, bandit: Bandit) -> int:
        arm = whole(self.inner.choose(sealed(bandit)))
        if arm < 0 or not bandit.awake[arm]:
            raise ValueError("no such arm is awake")
        return arm

    def _compiled_observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        self.inner.observe(sealed(bandit), arm, reward)

    def _compiled_after_pull(self, bandit: Bandit, arm: int) -> None:
        self.inner.after_pull(sealed(bandit), arm)

    def _compiled_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        return bool(self.inner.interval_holds(sealed(bandit), arm, true_mean))

    @compiled_as(_compiled_choose)
    def choose(self, bandit: Bandit) -> int:
        coins = bandit.coins
        try:
            choice = self.inner.choose(self.seal)
        except (Exception, SystemExit) as error:
            raise self.failure_in("choose", error, bandit) from error
        if type(choice) is int and 0 <= choice < bandit.arms and bandit.awake[choice]:
            return choice  # One more call would be a twentieth of a quick round.
        return self.as_arm(choice, bandit, coins)

    def failure_in(self, method: str, error: BaseException, bandit: Bandit) -> PolicyError:
        self.failed_to_observe = method in ("observe", "after_pull")
        return self.author.raised(method, error, bandit)

    def as_arm(self, choice: object, bandit: Bandit, coins: int) -> int:
        """What choose() returned, if it can be played. `coins` is the bandit's count before that call."""
        if 0 <= (arm := whole(choice)) < bandit.arms and bandit.awake[arm]:
            return arm
        bandit.coins = coins
        raise self._bad_choice(choice.item() if isinstance(choice, np.generic) else choice, bandit)

    def _bad_choice(self, choice: object, bandit: Bandit) -> PolicyError:
        """Python keeps no trace of the line that returned, so the call is made again under a profiler."""
        places = [self.author.definition_of("choose")]

        def watch(frame: FrameType, event: str, returned: object) -> None:
            is_choose = frame.f_code is self.author.code_of("choose")
            if event == "return" and is_choose and str(returned) == str(choice):
                places.append(Place(frame.f_code.co_filename, frame.f_lineno))

        earlier = sys.getprofile()
        with redirect_stdout(io.StringIO()), suppress(Exception):
            sys.setprofile(watch)
            try:
                self.inner.choose(self.seal)
            finally:
                sys.setprofile(earlier)
        no_int = f"{choice!r:.40}, but an arm is an int, counted from 0"
        problem = self.unplayable(choice) if type(choice) is int else no_int
        if type(choice) is int and choice in bandit.slate[: bandit.place]:
            problem = (
                f"{choice}, which is on the slate already. Pick one of bandit.awake, as bandit.argmax does"
            )
        method = self.author.name_of("choose")
        return self.author.failure(f"{in_round(bandit)}{method}() returned {problem}", places[-1])

    @compiled_as(_compiled_observe)
    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        try:
            self.inner.observe(self.seal, int(arm), float(reward))
        except (Exception, SystemExit) as error:
            raise self.failure_in("observe", error, bandit) from error

    @compiled_as(_compiled_after_pull)
    def after_pull(self, bandit: Bandit, arm: int) -> None:
        try:
            self.inner.after_pull(self.seal, int(arm))
        except (Exception, SystemExit) as error:
            raise self.failure_in("after_pull", error, bandit) from error

    @compiled_as(_compiled_holds)
    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        try:
            return bool(self.inner.interval_holds(self.seal, int(arm), true_mean))
        except (Exception, SystemExit) as error:
            raise self.failure_in("interval_holds", error, bandit) from error
