"""Lets a compiled game play a policy that is plain Python. All such policies share the machine code."""

import dis
import sys
from functools import cache
from typing import Any, Self

import numpy as np

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.compilable import Proxy, layout_of
from bandit_tui.core.compiler.slots import Packing, slot_count
from bandit_tui.core.policy import Policy
from bandit_tui.support.arrays import Ints, constant

_METHODS = ("choose", "observe", "after_pull", "interval_holds", "shown_score")
_CHOOSE, _OBSERVE, _AFTER_PULL, _INTERVAL_HOLDS, _SHOWN_SCORE = range(len(_METHODS))

SLOT, NAME, KIND, TOLD = range(4)
"""The columns of `CallingBack.mirror`."""
KINDS = (int, float, bool)

_CHANGED_BY_POLICIES = {
    step.argval
    for name, method in vars(Bandit).items()
    if callable(method) and name not in ("__init__", "afresh")
    for step in dis.get_instructions(method)
    if step.opname == "STORE_ATTR"
}

_packing = cache(Packing)


def call_python(link: "CallingBack", method: int, bandit: Bandit, *numbers: float) -> float:
    """Only compiled code calls this. Python's bandit gets its numbers first, and gives them back after."""
    raise NotImplementedError


class CallingBack(Proxy):
    """It holds addresses, and is good for one slice of the run that it was made for."""

    switches = ("has_own_intervals",)

    def __init__(self, policy: Policy, bandit: Bandit, *, has_own_intervals: bool, uses_bandit: bool) -> None:
        self.has_own_intervals, self.usual = has_own_intervals, Policy()
        self.kept_alive = [getattr(policy, name) for name in _METHODS]
        self.methods: Ints = constant([*map(id, self.kept_alive)], np.int64)
        self.bandit, self.variables = id(bandit), id(vars(bandit))
        rows = _numbers_of(bandit)
        first = [rows.pop(name) for name in _CHANGED_BY_POLICIES]
        self.mirror: Ints = np.array([*first, *rows.values()], np.int64)
        """A row for each of the bandit's numbers, with the bits that Python last had."""
        self.changeable = len(first) if uses_bandit else 0
        """So many rows are of numbers that the policy can change, all of them integers."""

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        return self

    def choose(self, bandit: Bandit) -> int:
        return int(call_python(self, self.methods[_CHOOSE], bandit))

    def observe(self, bandit: Bandit, arm: int, reward: float) -> None:
        call_python(self, self.methods[_OBSERVE], bandit, arm, reward)

    def after_pull(self, bandit: Bandit, arm: int) -> None:
        call_python(self, self.methods[_AFTER_PULL], bandit, arm)

    def interval_holds(self, bandit: Bandit, arm: int, true_mean: float) -> bool:
        if self.has_own_intervals:
            return call_python(self, self.methods[_INTERVAL_HOLDS], bandit, arm, true_mean) != 0
        return self.usual.interval_holds(bandit, arm, true_mean)

    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return call_python(self, self.methods[_SHOWN_SCORE], bandit, arm)

    might_as_well_pull = Policy.might_as_well_pull


def _numbers_of(bandit: Bandit) -> dict[str, tuple[int, ...]]:
    rows: dict[str, tuple[int, ...]] = {}
    layout, slot = layout_of(bandit), 0
    bits = _packing(layout).packed(bandit)
    for name, kind in layout.fields:
        if kind in KINDS:
            rows[name] = slot, id(sys.intern(name)), KINDS.index(kind), bits[slot]
        slot += slot_count(kind)
    return rows
