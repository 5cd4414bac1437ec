"""A kernel's machine code, and how it is loaded and called. This needs no numba, which is slow to import."""

import ctypes
import pickle
from functools import cache
from typing import Any, NamedTuple

from llvmlite import binding

from bandit_tui.core.compilable import Layout
from bandit_tui.core.compiler.slots import Packing
from bandit_tui.core.compiler.symbols import provide
from bandit_tui.core.job import Job, Kernel

ENTRY = "kernel"
"""It takes the block of slots, `until`, and where to point at an exception. It lets go of the GIL itself."""


class MachineCode(NamedTuple):
    object_file: bytes
    symbols: tuple[str, ...]
    """What it uses and does not define."""
    holds_addresses: bool
    """Those of this process, as numba gives a large global array."""


class _Raised(ctypes.Structure):
    """The start of numba's record of an exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))


_Entry = ctypes.PYFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_int64, ctypes.c_void_p)


@cache
def processor() -> tuple[str, str]:
    """Its name and its features."""
    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    return binding.get_host_cpu_name(), binding.get_host_cpu_features().flatten()


def target_machine() -> Any:
    """As numba sets it up. An engine takes over the one that it is given."""
    name, features = processor()
    target = binding.Target.from_triple(binding.get_process_triple())
    relocation = "static" if target.name.startswith("x86") else "default"
    return target.create_target_machine(name, features, 2, relocation, "jitdefault", jit=True)


def kernel_from(code: MachineCode, layout: Layout) -> Kernel:
    engine = binding.create_mcjit_compiler(binding.parse_assembly(""), target_machine())
    provide(code.symbols)
    engine.add_object_file(binding.ObjectFileRef.from_data(code.object_file))
    engine.finalize_object()
    entry, packing = _Entry(engine.get_function_address(ENTRY)), Packing(layout)

    def kernel(job: Job, until: int) -> None:
        job = job.carrier()
        before, raised = packing.packed(job), ctypes.POINTER(_Raised)()
        block = before.copy()
        try:
            status = entry(block.ctypes.data, until, ctypes.byref(raised))
        finally:
            packing.write_back(job, before, block)
        if status > 0:
            kind, arguments, _ = pickle.loads(ctypes.string_at(raised[0].pickled, raised[0].size))
            raise kind(*arguments or ())

    vars(kernel)["engine"] = engine  # The code lives as long as this does.
    return kernel
