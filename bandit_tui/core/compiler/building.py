"""Has numba turn a job's `advance` into LLVM code, and LLVM turn that into machine code."""

import gc
import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from llvmlite import binding
from numba.core import errors, event
from numba.core.compiler_lock import global_compiler_lock

from bandit_tui.core import right_of_way
from bandit_tui.core.compilable import Layout, Vectorised
from bandit_tui.core.compiler.machine import ENTRY, MachineCode, target_machine
from bandit_tui.core.compiler.methods import compiled_method
from bandit_tui.core.compiler.obstacles import UNCOMPILABLE, Examined, NotCompilable, StartsWhole

_ENTRY = """
declare ptr @PyEval_SaveThread()
declare void @PyEval_RestoreThread(ptr)
declare i32 @"{advance}"(ptr, ptr, ptr, i64)

define i32 @{entry}(ptr noalias %block, i64 %until, ptr %raised) {{
    %nothing = alloca ptr
    %thread = call ptr @PyEval_SaveThread()
    %status = call i32 @"{advance}"(ptr %nothing, ptr %raised, ptr %block, i64 %until)
    call void @PyEval_RestoreThread(ptr %thread)
    ret i32 %status
}}
"""


class _GivingWay(event.Listener):  # type: ignore[misc]
    def on_start(self, _: object) -> None:
        right_of_way.give_way()

    def on_end(self, _: object) -> None:
        right_of_way.give_way()


event.register("numba:run_pass", _GivingWay())


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    """Most of what numba makes lives on. Turning the collector off would end in one long pause."""
    usual, *_ = gc.get_threshold()
    gc.set_threshold(usual and max(usual, 200_000))  # 0 means never.
    try:
        yield
    finally:
        gc.set_threshold(usual)


def _with_floats(layout: Layout, names: frozenset[str]) -> Layout:
    fields = dict(layout.fields)
    for name, kind in layout.fields:
        if isinstance(kind, Layout):
            fields[name] = _with_floats(kind, names)
        elif kind is int and name in names and layout.edition:
            fields[name] = float
    return layout._replace(fields=tuple(fields.items()))


@_collecting_seldom()
def examine(layout: Layout, floats: frozenset[str] = frozenset()) -> Examined:
    """Whether a user's code can be compiled. Later kernels reuse the work."""
    try:
        with warnings.catch_warnings(action="ignore"):
            compiled_method(_with_floats(layout, floats), "advance")
    except NotCompilable as obstacle:
        if isinstance(obstacle, StartsWhole) and obstacle.name not in floats:
            return examine(layout, floats | {obstacle.name})
        return Examined(str(obstacle))
    except (errors.NumbaError, errors.UnsupportedBytecodeError) as error:  # Their messages run to pages.
        places = re.findall(r" at (.+) \((\d+)\)$", str(error), re.MULTILINE)
        return Examined(UNCOMPILABLE, tuple((file, int(line)) for file, line in places))
    return Examined(floats=floats)


@_collecting_seldom()
def build(layout: Layout) -> MachineCode:
    with global_compiler_lock:
        advance, machine = compiled_method(layout, "advance"), target_machine()
        lines = _ENTRY.format(entry=ENTRY, advance=advance.fndesc.mangled_name).splitlines()
        if layout.calls_python:  # It keeps the GIL, or it would wait for it in every round.
            lines = [line for line in lines if "%thread" not in line]
        kernel = binding.parse_assembly("\n".join(lines))
        kernel.triple, kernel.data_layout = binding.get_process_triple(), str(machine.target_data)
        advance.library.link_into(kernel)
        has_addresses = any(one.name.startswith("numba.dynamic.globals") for one in kernel.global_variables)
        _optimise(kernel, machine, any(issubclass(owner, Vectorised) for owner in layout.classes()))
        outside = (one.name for one in (*kernel.functions, *kernel.global_variables) if one.is_declaration)
        symbols = tuple(name for name in outside if not name.startswith("llvm."))
        return MachineCode(machine.emit_object(kernel), symbols, has_addresses)


def _optimise(kernel: Any, machine: Any, vectorises: bool) -> None:
    for one in (*kernel.functions, *kernel.global_variables):
        if not one.is_declaration and one.name != ENTRY:
            one.linkage = "internal"  # So that a function is dropped once it is inlined.
    # A higher level takes longer, and makes no kernel faster.
    tuning = binding.create_pipeline_tuning_options(speed_level=2)
    tuning.loop_vectorization = vectorises
    builder = binding.create_pass_builder(machine, tuning)
    passes = builder.getModulePassManager()
    passes.add_refprune_pass()
    passes.run(kernel, builder)
