# mypy: disable-error-code="no-untyped-def, no-untyped-call"
"""Calls from compiled code to Python, and to the very machine code that it and numpy calculate with."""

import math
import os
from functools import cache

import numpy as np
from llvmlite import ir
from numba.core import cgutils

from bandit_tui.core.compiler.symbols import PREFIX

WORD, DOUBLE, _ADDRESS = ir.IntType(64), ir.DoubleType(), ir.IntType(8).as_pointer()
_LOCK = ir.IntType(32)
# Further than any vector register reaches, or numpy would take a slower path for fear of an overlap.
_APART = 16


def _outside(builder, kind, *words):
    """A pointer to something of this process. It goes by a name, so that the code can be cached."""
    name = ".".join(map(str, (PREFIX, *words)))
    variable = builder.module.globals.get(name) or ir.GlobalVariable(builder.module, ir.IntType(8), name)
    return builder.bitcast(variable, kind)


def numpy_loop(builder, ufunc, length, pointers, strides) -> None:
    """Apply it to float64 values, with the instructions that numpy chose for this processor."""
    pair = _outside(builder, WORD.as_pointer(), "loop", ufunc.__name__)
    function, data = (builder.load(builder.gep(pair, [WORD(place)])) for place in range(2))
    lists = ([builder.bitcast(pointer, _ADDRESS) for pointer in pointers], [length], strides)
    arguments = [cgutils.alloca_once_value(builder, cgutils.pack_array(builder, one)) for one in lists]
    arguments.append(data)
    kind = ir.FunctionType(ir.VoidType(), [argument.type for argument in arguments])
    builder.call(builder.inttoptr(function, kind.as_pointer()), arguments)


def numpy_scalar(builder, ufunc, values):
    room = cgutils.alloca_once(builder, DOUBLE, _APART * (len(values) + 1))
    pointers = [builder.gep(room, [WORD(_APART * place)]) for place in range(len(values) + 1)]
    for value, pointer in zip(values, pointers, strict=False):
        builder.store(value, pointer)
    numpy_loop(builder, ufunc, WORD(1), pointers, [WORD(0)] * len(values) + [WORD(8)])
    return builder.load(pointers[-1])


@cache
def numpy_uses_libms_log() -> bool:
    """It does unless it has vector code for this processor. Calling libm directly saves UCB1 a tenth."""
    values = np.exp(np.linspace(-3, 20, 100_000))
    return bool(np.log(values).tolist() == [*map(math.log, values.tolist())])


def numpy_sum(builder, vector):
    """numpy adds in pairs."""
    total, stride = cgutils.alloca_once_value(builder, DOUBLE(0)), builder.extract_value(vector.strides, 0)
    numpy_loop(builder, np.add, vector.nitems, [total, vector.data, total], [WORD(0), stride, WORD(0)])
    return builder.load(total)


def libm_power(builder, base, exponent):
    """Hidden from LLVM, whose x·x or √x can differ from pow() in the last place."""
    call = _call(builder, "pow", DOUBLE, base, exponent)
    set.add(call.attributes, "nobuiltin")  # llvmlite's own `add` does not know this one.
    return call


def _call(builder, name, result, *arguments):
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), arguments)


def heed_alarm(context, builder, place) -> None:
    """Python runs signal handlers, and raises what other threads have sent, only in its own functions."""
    alarm = builder.load_atomic(_outside(builder, WORD.as_pointer(), "alarm"), "monotonic", 8)
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, alarm)):
        python = context.get_python_api(builder)
        visit = _outside(builder, python.pyobj, "visit", os.fsencode(place.filename).hex(), place.line)
        lock = _call(builder, "PyGILState_Ensure", _LOCK)  # numba's own would need numba in order to load.
        answer = python.call_function_objargs(visit, [])
        python.decref(answer)
        _call(builder, "PyGILState_Release", ir.VoidType(), lock)
        with builder.if_then(cgutils.is_null(builder, answer)):
            context.call_conv.return_exc(builder)
