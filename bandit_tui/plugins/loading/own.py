"""A user's policy class as an algorithm."""

import inspect
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any, cast
from weakref import WeakKeyDictionary

from bandit_tui.algorithms.spec import Algorithm, Arena, parameters_of
from bandit_tui.core.compilable import is_built_in
from bandit_tui.core.compiler.freezing import is_current
from bandit_tui.core.game import Setup
from bandit_tui.core.needs import Need
from bandit_tui.core.parameters import Parameter, Value
from bandit_tui.core.policy import Policy, prescribe
from bandit_tui.core.setting import Setting
from bandit_tui.plugins.adapting.adapter import REQUIRED, arguments_of
from bandit_tui.plugins.adapting.forms import as_policy
from bandit_tui.plugins.guard.blame import Author, notes
from bandit_tui.plugins.guard.display import is_asked_of
from bandit_tui.plugins.guard.folder import Folder
from bandit_tui.plugins.guard.policy import EngineChoice, GuardedPolicy
from bandit_tui.plugins.guard.qualifying import interpreted_note
from bandit_tui.plugins.guard.rehearsal import engine_choice
from bandit_tui.plugins.guard.simulation import GuardedSimulation
from bandit_tui.plugins.guard.surroundings import Surroundings, hushed
from bandit_tui.plugins.loading.files import load_policy
from bandit_tui.plugins.loading.naming import spec_name
from bandit_tui.plugins.loading.shipping import packed, unpacked
from bandit_tui.support.errors import InputError, unknown
from bandit_tui.support.files import path_from_here
from bandit_tui.support.text import printable

_DRAWINGS = ("intervals", "posteriors", "probabilities")

_choices: WeakKeyDictionary[object, dict[tuple[type, str], EngineChoice]] = WeakKeyDictionary()


def _checked(policy: type[Policy], label: str) -> type[Policy]:
    """Refuse what cannot work as a policy, with the fix."""
    if policy.choose is Policy.choose:
        raise InputError(f"{label} has no method choose(self, bandit). Add one that returns an arm.")
    for name in dir(Policy):
        if name[0] != "_" and is_asked_of(policy, name) and not callable(getattr(policy, name)):
            raise InputError(f"{label}: {name} hides the method {name}() of Policy. Give it another name.")
    for name in ("name", "title", "score_name"):
        if not isinstance(getattr(policy, name), str):
            raise InputError(f"{label}: {name} has a meaning in Policy, and must be text.")
    if not isinstance(policy.pseudocode, str | tuple | list) or {*map(type, policy.pseudocode)} - {str}:
        raise InputError(f"{label}: pseudocode must be lines of text.")
    if not isinstance(policy.needs, tuple) or {*map(type, policy.needs)} - {Need}:
        raise InputError(f"{label}: needs has a meaning in Policy. Give it another name.")
    if policy.drawn_as not in _DRAWINGS:
        raise unknown(f"value of drawn_as in {label}", str(policy.drawn_as), _DRAWINGS)
    for name, default in _init_defaults(policy).items():
        if default is inspect.Parameter.empty:
            problem = (
                f"__init__() needs a default for {name}. What depends on the scenario belongs in "
                "start(self, bandit), where bandit.arms is the number of arms"
            )
            author = Surroundings(label, policy, None, 0).author
            raise author.failure(problem, author.definition_of("__init__"))
    return policy


def _init_defaults(policy: type[Policy]) -> dict[str, Any]:
    """Of the arguments of its `__init__`."""
    return {one.name: one.default for one in arguments_of(policy)}


def from_class(given: object, name: str = "", folder: Folder | None = None) -> "OwnAlgorithm":
    label = name or getattr(given, "__name__", f"this {type(given).__name__}")
    policy = _checked(as_policy(given, label), label)
    # A name inherited from a built-in would pass it off as that.
    shown = printable(name or vars(policy).get("name") or policy.__name__)
    return OwnAlgorithm(policy, shown, {}, folder, from_spec=bool(name))


def from_file(path: Path, shown: str, wanted: str) -> "OwnAlgorithm":
    folder, name, policy = load_policy(path, shown, wanted)
    return from_class(policy, f"{shown}:{name}", folder)


def _arrived(parcel: bytes, name: str, given: Mapping[str, Value], from_spec: bool) -> "OwnAlgorithm":
    policy, folder = unpacked(parcel, as_policy)
    algorithm = OwnAlgorithm(policy, name, given, folder, from_spec)
    vars(algorithm)["_parcel"] = parcel
    return algorithm


@dataclass(frozen=True)
class OwnAlgorithm(Algorithm):
    folder: Folder | None = field(default=None, repr=False)
    """Where a spec had it loaded from."""
    from_spec: bool = field(default=False, repr=False)
    """Whether its name loaded it. A class that was given in Python only goes by its name."""
    imposed: EngineChoice | None = field(default=None, repr=False)
    """Given, it takes the place of the trial run."""
    model: GuardedPolicy | None = field(default=None, repr=False)
    """Given, it is not built and tried again before each run sets up its own."""

    @cached_property
    def _parcel(self) -> bytes:
        """Packed once for each experiment, since a notebook may change a global between two."""
        return packed(self.policy, self.folder, self.name)

    def __reduce__(self) -> tuple[Any, ...]:
        return _arrived, (self._parcel, self.name, self.given, self.from_spec)

    @property
    def inputs(self) -> tuple[Path, ...]:
        return tuple(self.folder.sources) if self.folder else ()

    def argument(self) -> str:
        if self.hides_folder:
            return self.spec
        if not self.folder:
            return self.spec if self.from_spec else replace(self, name=spec_name(self.policy)).spec
        shown, _, name = self.name.rpartition(":")
        return replace(self, name=f"{path_from_here(self.folder.main, shown)}:{name}").spec

    def reloaded(self) -> Algorithm:
        """Values given to parameters that have gone are dropped."""
        if not self.folder:
            return self
        shown, _, name = self.name.rpartition(":")
        fresh = from_file(self.folder.main, shown, name)
        return fresh.with_values({key: value for key, value in self.given.items() if key in fresh.parameters})

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return parameters_of(self.policy, _init_defaults(self.policy))

    def _surroundings(self, key: int = 0) -> Surroundings:
        return Surroundings(self.name, self.policy, self.folder, key)

    def _refusal(self, setting: Setting) -> str:
        if is_built_in(self.policy.refusal):
            return self.policy.refusal(setting)
        return printable(self._surroundings().call("refusal", partial(self.policy.refusal, setting)) or "")

    def _built(self, values: Mapping[str, Value | None], setting: Setting) -> GuardedPolicy:
        if self.model:
            return self.model.successor()
        policy = self.policy
        for name in (name for name in values if values[name] is None and self.parameters[name] is REQUIRED):
            raise InputError(
                f"{self.name} needs a value for {name}. Give it as in {self.name}:{name}=0.1 or, in Python, "
                "pass an instance."
            )
        for_init = {name: values[name] for name in _init_defaults(policy) if name in values}
        given = {name: values[name] for name in self.given if name in values and name not in for_init}
        # A plain default stays in the class, whose code may count in it.
        declared = {name: values[name] for name in values if isinstance(getattr(policy, name, 0), Parameter)}

        def rule(author: Author, setting: Setting) -> Policy:
            made = object.__new__(policy)
            vars(made).update(declared | given)
            author.blaming("__init__", partial(policy.__init__, made, **for_init))
            vars(made).update(given)
            author.blaming("prescribed", lambda: prescribe(made, setting))
            return made

        return GuardedPolicy(
            policy, self._surroundings, lambda author: self._as_asked(partial(rule, author), setting)
        )

    def simulation(self, arena: Arena, setup: Setup) -> GuardedSimulation:
        policy = cast(GuardedPolicy, self.build(arena.setting))
        policy.follow(self.imposed or self._choice(arena), arena.names)
        return GuardedSimulation(arena.game(policy, setup), arena.forced)

    def for_many_runs(self, arena: Arena) -> Algorithm:
        with hushed():
            model = self.simulation(arena, self.setup()).policy
        return replace(self, model=model, imposed=model.engine_choice)

    def _choice(self, arena: Arena) -> EngineChoice:
        """One for all runs of the scenario, until a global that compiled code reads is changed."""
        choices, key = _choices.setdefault(arena.undealt, {}), (self.policy, self.spec)
        known = choices.get(key)
        if not known or self._is_outdated(known):
            interpreted, setup = replace(self, imposed=EngineChoice()), self.setup()
            known = choices[key] = engine_choice(lambda: interpreted.simulation(arena, setup))
            if known.obstacle:
                notes.info("%s", interpreted_note(self.name, known.obstacle))
        return known

    def _is_outdated(self, choice: EngineChoice) -> bool:
        if not choice.qualification:
            return False
        with self._surroundings().swapped_in(plain=True):
            return not is_current(choice.qualification.proposed)

    def note(self, arena: Arena, *, find_out: bool) -> str:
        obstacle, qualification, _ = self._choice(arena)
        if qualification and find_out:
            qualification.settle()
        return interpreted_note(self.name, qualification.obstacle if qualification else obstacle)
