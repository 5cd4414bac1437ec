"""Long work, done in slices by the interpreter or by compiled code. Both give the same result."""

import math
import threading
import time
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Literal

import numpy as np

from bandit_tui.core.compilable import Compilable, Layout, layout_of
from bandit_tui.support.memory import has_room_for, require_room_for

if TYPE_CHECKING:
    from bandit_tui.core.compiler.supply import Supply

Engine = Literal["auto", "interpreted", "compiled"]
Kernel = Callable[["Job", int], None]

# More than loading cached code costs, and less than compiling, which is then not needed again.
_WORTH_COMPILING_SECONDS = 0.5
FIRST_COMPILING_SECONDS = 3.0
"""About what a kernel costs of which the cache knows nothing."""
_TRIAL_SECONDS = 0.005
_MOST_HELPERS = 3

ALARM = np.zeros(1, np.int64)
"""Set it to make users' compiled loops return to Python for a moment, where they can be stopped."""

_kernels: dict[Layout, Kernel | None] = {}
_awaited: dict[Layout, threading.Lock] = {}
_one_at_a_time = threading.Lock()
_in_background = False


class Job(Compilable):
    """Something that moves through rounds."""

    def __init__(self) -> None:
        self.t = 0
        self.done = False
        """Whether it has come to its end."""
        self.halted = False
        """Whether it cannot go on."""

    def advance(self, until: int) -> None:
        """Work until `t` reaches `until`, or it is done or halts. This is what gets compiled."""
        raise NotImplementedError

    def likely_rounds(self, until: int) -> float:
        """How many more it can be expected to work, if it is asked to reach `until`."""
        return until - self.t

    def engine_for(self, wanted: Engine) -> Engine:
        """The engine that this job must use, given the caller's wish."""
        return wanted

    def repays_compiling(self, interpreted_seconds: float, rounds: float = 0) -> bool:
        """With the `rounds` that would take so long, if they are known."""
        return worth_compiling(interpreted_seconds)

    def qualifies(self, *, find_out: bool) -> bool:
        """Whether it may be compiled. A user's code may not until it has taken seconds to `find_out`."""
        return True

    def carrier(self) -> "Job":
        """The job whose kernel does this one's work."""
        return self

    def work(self, until: int, kernel: Kernel | None) -> None:
        """One slice, through `kernel` or else the interpreter."""
        if kernel:
            kernel(self, until)
        else:
            self.advance(until)


def guessed_seconds(rounds: float, arms: int) -> float:
    """What the interpreter will take, where it has not been timed."""
    return rounds * (arms + 10) * 5e-7


def worth_compiling(interpreted_seconds: float) -> bool:
    return interpreted_seconds > _WORTH_COMPILING_SECONDS


def compile_in_background() -> None:
    """Call it first. Whatever can be is then compiled by other processes, and only loaded by this one."""
    global _in_background
    _in_background = True


@cache
def _supply() -> "Supply":
    from bandit_tui.core.compiler.supply import Supply

    return Supply(2 if _in_background else _MOST_HELPERS, in_background=_in_background)


def supply() -> "Supply":
    with _one_at_a_time:
        require_room_for("llvmlite")
        return _supply()


def loaded_kernel(job: Job) -> Kernel | None:
    return _kernels.get(layout_of(job.carrier())) if job.qualifies(find_out=False) else None


def is_cached(layout: Layout) -> bool:
    if not has_room_for("llvmlite"):
        return False
    from bandit_tui.core.compiler.cache import read
    from bandit_tui.core.compiler.identity import identity_of

    return bool((identity := identity_of(layout)) and read(identity))


def required_kernel(job: Job) -> Kernel:
    """Compile the job's `advance`, or load it from the cache. This can take seconds."""
    layout = layout_of(job.carrier())
    if not (kernel := _kernels.get(layout)):
        source = supply()
        from bandit_tui.core.compiler.machine import kernel_from

        with _awaited.setdefault(layout, threading.Lock()):
            _kernels[layout] = kernel = _kernels.get(layout) or kernel_from(source.code_for(layout), layout)
    return kernel


def compile_kernel(job: Job) -> Kernel | None:
    """None if compiling fails, for whatever reason. It is tried only once."""
    if not job.qualifies(find_out=True):
        return None
    if (layout := layout_of(job.carrier())) not in _kernels:
        try:
            required_kernel(job)
        except Exception as error:
            _kernels[layout] = None
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            warnings.warn(f"compiling failed, so this runs slower ({cause})", RuntimeWarning, stacklevel=1)
    return _kernels[layout]


@dataclass
class Slices:
    """How long work may go on unchecked. Kept between calls, it saves finding the pace again."""

    seconds: float = 0.02
    compiled_rounds: int = 1
    interpreted_rounds: int = 4
    quickest_call: float = math.inf
    """About what a kernel costs for no rounds at all, which no slice can be made shorter than."""

    def work(self, job: Job, until: int, kernel: Kernel | None) -> float:
        """Do one slice, and size the next by it. Returns its seconds."""
        rounds, wanted = self.compiled_rounds if kernel else self.interpreted_rounds, self.seconds
        # The thread's own clock, so that waiting for other threads is not taken for work.
        started, before = time.thread_time(), job.t
        job.work(min(until, job.t + rounds), kernel)
        seconds, gained = max(time.thread_time() - started, 1e-6), job.t - before
        if kernel:
            self.quickest_call = min(self.quickest_call, seconds)
            wanted = max(wanted, 3 * self.quickest_call)
        if gained >= rounds or (gained > 0 and seconds > wanted):
            rounds = max(1, round(gained * min(8.0, wanted / seconds)))
        if kernel:
            self.compiled_rounds = rounds
        else:
            self.interpreted_rounds = rounds
        return seconds


def _kernel_for(job: Job, engine: Engine) -> Kernel | None:
    if engine == "interpreted":
        return None
    return compile_kernel(job) if engine == "compiled" else loaded_kernel(job)


def drive(
    job: Job,
    until: int,
    engine: Engine = "auto",
    after_slice: Callable[[], None] | None = None,
    slices: Slices | None = None,
) -> None:
    """Advance `job`, compiling it once that saves time.

    `after_slice` is called after each slice, and may raise to cancel.
    """
    slices = slices or Slices()
    kernel, in_use = None, None
    spent, played = 0.0, 0  # By the interpreter.
    while job.t < until and not (job.done or job.halted):
        if (allowed := job.engine_for(engine)) != in_use:
            kernel, in_use = _kernel_for(job, allowed), allowed
        before, seconds = job.t, slices.work(job, until, kernel)
        if not kernel:
            spent, played = spent + seconds, played + max(1, job.t - before)
        if after_slice:
            after_slice()
        if engine == "auto" and spent > _TRIAL_SECONDS:
            ahead = job.likely_rounds(until)
            engine = "compiled" if job.repays_compiling(spent / played * ahead, ahead) else engine
