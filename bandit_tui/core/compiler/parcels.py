"""A layout as a helper process can be sent it. A user's classes go as their frozen copies."""

import io
import marshal
import pickle
import sys
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from bandit_tui.core.compilable import PACKAGE
from bandit_tui.core.compiler.freezing import FROZEN

_HARMLESS = {FROZEN, PACKAGE, "numpy", "cloudpickle", *sys.stdlib_module_names}


class CodePickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Keeps each function's file, which messages name and cloudpickle may drop."""

    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, CodeType):
            return marshal.loads, (marshal.dumps(thing, 2),)  # Later formats depend on reference counts.
        return super().reducer_override(thing)


class _FrozenPacker(CodePickler):
    def reducer_override(self, thing: Any) -> Any:
        if isinstance(thing, ModuleType):  # A frozen copy, which would otherwise go by its name.
            return ModuleType, (thing.__name__,), vars(thing)
        module = getattr(thing, "__module__", None) or type(thing).__module__
        if module.partition(".")[0] not in _HARMLESS:
            raise pickle.PicklingError(f"the helper would have to run {module}")
        return super().reducer_override(thing)


def parcel_of(message: object) -> bytes:
    """Raises PicklingError if unpacking it would import any of a user's code."""
    with io.BytesIO() as parcel:
        _FrozenPacker(parcel).dump(message)
        return parcel.getvalue()
