"""What the compiler takes from numba's private parts, and what it leaves as it was."""

import gc
from types import SimpleNamespace

import numba
import numpy as np
import pytest
from numba.core.codegen import JITCodeLibrary

from bandit_tui.core import job as jobs
from bandit_tui.core.job import Job, Slices, drive, required_kernel
from bandit_tui.support.arrays import only_if


class Walk(Job):
    def stride(self):
        return 3

    def advance(self, until):
        while self.t < until:
            self.t += self.stride()


def test_numba_emits_nothing_for_a_kernel_while_other_numba_code_keeps_its_own(monkeypatch):
    emitted, emit = [], JITCodeLibrary._finalize_specific
    monkeypatch.setattr(
        JITCodeLibrary, "_finalize_specific", lambda one: (emitted.append(one.name), emit(one))
    )
    walk, thresholds = Walk(), gc.get_threshold()
    required_kernel(walk)(walk, 10)
    assert walk.t == 12
    assert set(emitted) <= {"nrt"}  # numba's own runtime
    assert gc.get_threshold() == thresholds

    @numba.extending.register_jitable
    def double(x):
        return 2 * x

    assert numba.njit(lambda x: double(x) + 1)(3) == 7
    assert any(name.endswith("double") for name in emitted)


class Switched(Job):
    switches = ("is_on",)

    def __init__(self, is_on):
        super().__init__()
        self.is_on, self.grid, self.flags = is_on, np.arange(6.0).reshape(2, 3), np.zeros(2, bool)

    def advance(self, until):
        if self.is_on:
            self.t = self.what_cannot_be_compiled()
        self.grid[-1, until] = max(self.grid[0, -2], min(7, 2.5, 9), -1) + int(self.grid[1, 2] / 2)
        self.flags[-1] = not self.flags[0]
        if until == 2:
            raise KeyError("too far")


def test_a_switch_drops_its_code_and_the_rest_is_pythons():
    job = Switched(False)
    required_kernel(job)(job, 1)
    assert job.grid.tolist() == [[0, 1, 2], [3, 4.5, 5]] and job.flags.tolist() == [False, True]
    with pytest.raises(KeyError, match="too far"):
        required_kernel(job)(job, 2)
    with pytest.raises(numba.TypingError, match="what_cannot_be_compiled"):
        required_kernel(Switched(True))


class Sifting(Job):
    def __init__(self):
        super().__init__()
        self.values, self.sifted = np.array([np.nan, np.inf, -1.5]), np.zeros((2, 3))

    def sift(self, row):
        for place in range(-3, 0):
            self.sifted[row, place] = only_if(row < 0, self.values[place])

    def advance(self, until):
        self.sift(0)
        self.sift(-until)


def test_compiled_only_if_keeps_any_value_and_a_loop_may_index_from_the_end():
    job = Sifting()
    required_kernel(job)(job, 1)
    np.testing.assert_array_equal(job.sifted, [[-np.inf] * 3, job.values])


def test_slices_do_not_shrink_to_nothing_where_each_call_is_costly(monkeypatch):
    """On a clock of its own, a call takes 5 ms and a round 1 µs."""
    calls = []

    def kernel(job, until):
        calls.append(0.005 + (until - job.t) * 1e-6)
        job.t = until

    monkeypatch.setattr(jobs, "compile_kernel", lambda job: kernel)
    monkeypatch.setattr(jobs, "time", SimpleNamespace(thread_time=lambda: sum(calls)))
    drive(Walk(), 10**6, "compiled", slices=Slices(0.003))
    assert sum(calls) < 1.6 and max(calls) < 0.016
