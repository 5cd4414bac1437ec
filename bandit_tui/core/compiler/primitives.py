# mypy: disable-error-code="no-untyped-def, misc, untyped-decorator, no-untyped-call"
"""Functions that compile to an instruction or two. As overloads, each would cost a compilation of its own."""

import operator

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable

from bandit_tui.core import draws
from bandit_tui.core.compilable import restore
from bandit_tui.core.compiler.calling_back import call_python
from bandit_tui.core.compiler.objects import Object, Sealed, copy_state
from bandit_tui.core.compiler.obstacles import NotCompilable
from bandit_tui.core.seal import sealed, whole
from bandit_tui.support.arrays import only_if

_NUMBERS = (types.Boolean, types.Integer, types.Float)
_MINUS_INFINITY = -1 << 52
"""Its bits, as an integer."""


def _define_cast(function, result_for) -> None:
    """`result_for` gives the result's type from the argument's, or None."""
    type_callable(function)(lambda context: lambda value: result_for(value))

    @lower_builtin(function, types.Any)
    def cast(context, builder, signature, given):
        (kind,), (value,) = signature.args, given
        return (
            value if isinstance(kind, Object) else context.cast(builder, value, kind, signature.return_type)
        )


def _whole_type(choice):
    if not isinstance(choice.type if isinstance(choice, types.Optional) else choice, types.Integer):
        raise NotCompilable("choose() can return something other than a whole number")
    return types.int64


def _int(value):
    return int(value)


def _min(first, second):
    return min(first, second)


def _max(first, second):
    return max(first, second)


def _define_extreme(function, beats) -> None:
    """As in Python, the first of equals wins, and so does a NaN that comes first."""

    @type_callable(function)
    def typing(context):
        def result(first, second, third=None):
            kinds = [types.unliteral(kind) for kind in (first, second, third) if kind is not None]
            return context.unify_types(*kinds) if all(isinstance(one, _NUMBERS) for one in kinds) else None

        return result

    @lower_builtin(function, types.VarArg(types.Any))
    def extreme(context, builder, signature, given):
        kind = signature.return_type
        compare = context.get_function(beats, types.boolean(kind, kind))
        best, *others = (context.cast(builder, *one, kind) for one in zip(given, signature.args, strict=True))
        for other in others:
            best = builder.select(compare(builder, (other, best)), other, best)
        return best


_define_cast(draws.u64, lambda _: types.uint64)
_define_cast(draws.i64, lambda _: types.int64)
_define_cast(sealed, Sealed)
_define_cast(whole, _whole_type)
_define_cast(_int, lambda kind: kind if kind == types.uint64 else types.int64)
_define_extreme(_min, operator.lt)
_define_extreme(_max, operator.gt)
type_callable(restore)(lambda context: lambda part, saved: types.none if part == saved else None)


@lower_builtin(restore, Object, Object)
def _restore(context, builder, signature, bases):
    copy_state(context, builder, signature.args[0], *bases)
    return context.get_dummy_value()


type_callable(only_if)(lambda context: lambda counts, value: types.float64)


@lower_builtin(only_if, types.Boolean, types.float64)
def _only_if(context, builder, signature, given):
    """By masks that are looked up, since on x86 LLVM makes a branch of any choice between floats."""
    (counts, value), word = given, ir.IntType(64)

    def mask(name, if_not, if_so):
        table = ir.Constant.literal_array([word(if_not), word(if_so)])
        table = context.insert_unique_const(builder.module, name, table)
        return builder.load(cgutils.gep_inbounds(builder, table, 0, builder.zext(counts, word)))

    kept = builder.and_(builder.bitcast(value, word), mask("kept", 0, -1))
    return builder.bitcast(builder.or_(kept, mask("added", _MINUS_INFINITY, 0)), value.type)


PRIMITIVES: set[object] = {only_if, restore, draws.u64, draws.i64, sealed, whole, call_python}
FOR_BUILTINS = {"int": _int, "min": _min, "max": _max}
"""In our own code, which gives them numbers only."""
