"""Finds what machine code knows only by name: numpy's loops, the alarm and numba's runtime."""

import ctypes
import os
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from llvmlite import binding

from bandit_tui.core.job import ALARM

PREFIX = "bandit_tui"
"""Of the names that `native` makes up."""


class _UFunc(ctypes.Structure):
    """The start of `PyUFuncObject`, in numpy's C API."""

    _fields_ = (
        ("head", ctypes.c_byte * object.__basicsize__),
        ("counts", ctypes.c_int * 4),
        ("functions", ctypes.POINTER(ctypes.c_size_t)),
        ("data", ctypes.POINTER(ctypes.c_size_t)),
    )


@cache
def _loop_of(name: str) -> Any:
    """The function that does this to float64 values, and the data that it is given."""
    ufunc = getattr(np, name)
    table, place = _UFunc.from_address(id(ufunc)), ufunc.types.index("d" * ufunc.nin + "->d")
    return np.array([table.functions[place], table.data[place] if table.data else 0], np.uint64)


@cache
def _visit(file: str, line: int) -> Callable[[], None]:
    """A function that seems to stand at this line, which so gets into the traceback if it is stopped."""
    visit = lambda: ALARM.fill(0)  # noqa: E731
    visit.__code__ = visit.__code__.replace(co_filename=file, co_firstlineno=line)
    return visit


def _address_of(symbol: str) -> int:
    match symbol.split(".")[1:]:
        case ["loop", name]:
            return int(_loop_of(name).ctypes.data)
        case ["visit", file, line]:
            return id(_visit(os.fsdecode(bytes.fromhex(file)), int(line)))
    return ALARM.ctypes.data


def _unknown(symbols: Sequence[str]) -> list[str]:
    return [name for name in symbols if not binding.address_of_symbol(name)]


def provide(symbols: Sequence[str]) -> None:
    """Tell LLVM where these are."""
    for name in _unknown(symbols):
        if name.startswith(f"{PREFIX}."):
            binding.add_symbol(name, _address_of(name))
    if _unknown(symbols):  # Code that makes arrays needs numba's runtime.
        from numba.core.registry import cpu_target
        from numba.core.runtime import rtsys

        cpu_target.target_context.refresh()
        rtsys.initialize(cpu_target.target_context)
    if lacking := _unknown(symbols):
        raise LookupError(f"compiled code needs {lacking[0]}")
