"""The algorithm that a spec such as `se:c=2` names: a built-in, a file's, or an installed package's.

Whatever handles users' code is imported only when there is some.
"""

import re
import sys
from collections.abc import Sequence
from contextlib import redirect_stdout
from types import ModuleType
from typing import TYPE_CHECKING

from bandit_tui.algorithms.catalog import BUILT_IN
from bandit_tui.algorithms.spec import Algorithm, AlgorithmLike, parse_settings
from bandit_tui.core.compilable import is_built_in
from bandit_tui.core.policy import Policy
from bandit_tui.support.errors import InputError, unknown
from bandit_tui.support.files import typed_path

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

# The path may hold colons of its own, as C:\ does.
FILE_SPEC = re.compile(
    r"(?P<path>.+?\.py)\s*(?::+\s*(?P<name>[^:=,]*?)\s*(?=:|$))?(?::(?P<settings>.*))?", re.I
)
_IMPORT_SPEC = re.compile(r"(?P<name>[^\W\d]\w*(?:\.\w+)+(?::[\w.]+(?=:|$))?)(?::(?P<settings>.*))?")


def as_algorithm(wanted: AlgorithmLike, *, load_code: bool = False, installed: bool = True) -> Algorithm:
    """`load_code` lets a spec name a Python file or module. It is for the command line, never for a scenario.

    `installed` lets it name a policy that another package has registered.
    """
    if isinstance(wanted, Algorithm):
        return wanted
    if not isinstance(wanted, str):
        return _from_class(wanted)
    if file := FILE_SPEC.fullmatch(wanted.strip()):
        if not load_code:
            raise InputError(
                f"'{wanted}' names a Python file, which only the command line may run. Give it with -a."
            )
        from bandit_tui.plugins.loading.own import from_file

        algorithm = from_file(typed_path(file["path"]).absolute(), file["path"], file["name"] or "")
        return algorithm.with_values(parse_settings(file["settings"] or ""))
    if load_code and (path := _IMPORT_SPEC.fullmatch(wanted.strip())):
        return _from_class(_imported(path["name"]), path["name"]).with_values(
            parse_settings(path["settings"] or "")
        )
    name, _, settings = wanted.strip().partition(":")
    if (name := name.strip().lower().replace("_", "-")) in BUILT_IN:
        return Algorithm(BUILT_IN[name], name).with_values(parse_settings(settings))
    if name not in (points := registered() if installed else {}):
        raise unknown("algorithm", name, [*BUILT_IN, *points])
    policy = _imported(f"{points[name].module}:{points[name].attr or ''}", name)
    return _from_class(policy, name).with_values(parse_settings(settings))


def is_world(thing: object) -> bool:
    """Whether it is a world's class or instance."""
    kind = thing if isinstance(thing, type) else type(thing)
    return callable(getattr(kind, "reward", None)) and not issubclass(kind, Policy)


def class_named(name: str, supplied: Sequence[Algorithm]) -> Algorithm | None:
    """No class can stand in for a built-in."""
    matching = (one for one in supplied if name in (one.policy.__name__, one.policy.name))
    return None if name in BUILT_IN else next(matching, None)


def algorithm_among(
    spec: str, supplied: Sequence[Algorithm], advice: str = "add: -a FILE.py:{}"
) -> Algorithm:
    """For a scenario file: a class that was supplied with -a, by its name, or else a built-in."""
    name, _, settings = (part.strip() for part in spec.partition(":"))
    if algorithm := class_named(name, supplied):
        return algorithm.with_values(parse_settings(settings))
    try:
        return as_algorithm(spec)
    except InputError as error:
        if name.lower().replace("_", "-") in BUILT_IN or not name.isidentifier():
            raise
        problem = f"'{name}' is no built-in algorithm." if name[0].isupper() else error
        raise InputError(f"{problem} For a class of your own, {advice.format(name)}") from None


def _from_class(policy: object, name: str = "") -> Algorithm:
    if isinstance(policy, type) and issubclass(policy, Policy) and is_built_in(policy):
        return Algorithm(policy, name or policy.name)
    if isinstance(policy, Policy) and is_built_in(type(policy)):
        algorithm = _from_class(type(policy), name)
        values = {key: vars(policy).get(key, one.default) for key, one in algorithm.parameters.items()}
        changed = {key: value for key, value in values.items() if value != algorithm.parameters[key].default}
        return algorithm.with_values(changed)
    from bandit_tui.plugins.loading.own import from_class

    return from_class(policy, name)


def registered() -> "dict[str, EntryPoint]":
    """Under the entry point group `bandit_tui.policies`. A built-in name cannot be taken over."""
    from importlib.metadata import entry_points

    found = {one.name.lower().replace("_", "-"): one for one in entry_points(group="bandit_tui.policies")}
    return {name: found[name] for name in sorted(found) if name not in BUILT_IN}


def _imported(path: str, registered_as: str = "") -> object:
    from pkgutil import resolve_name

    from bandit_tui.plugins.guard.blame import Author, described

    try:
        with redirect_stdout(sys.stderr):  # Results go to stdout.
            found = resolve_name(path)
        # A package may give a class the name of the module that it is in.
        return getattr(found, path.rpartition(".")[2], found) if isinstance(found, ModuleType) else found
    except (Exception, SystemExit) as error:
        fix = "Mend or remove its package" if registered_as else "Name a .py file, or an installed class"
        problem = f"importing {path} raised {described(error)}. {fix}"
        raise Author(registered_as or path).failure(problem) from error
