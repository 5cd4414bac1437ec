"""A value for each arm, and the search for the highest."""

import math

import numpy as np

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.compilable import Compilable
from bandit_tui.core.setting import Setting
from bandit_tui.support.arrays import Bools, Ints, first_flagged, only_if

_MOST_TO_SCAN = 32


class Ranking(Compilable):
    """Looks at every arm, which is quickest if they are few or all change in every round."""

    switches = ("sleeping", "fills_slates")

    def __init__(self, setting: Setting) -> None:
        self.values = np.zeros(setting.arms)
        self.sleeping, self.fills_slates = setting.sleeping, setting.plays > 1

    def change(self, arm: int, value: float) -> None:
        self.values[arm] = value

    def rebuild(self) -> None:
        """Call this after writing to `values`."""

    def set_aside(self, bandit: Bandit, arm: int) -> None:
        """`arm` takes the open place of the slate, and is passed over until that is full."""

    def if_awake(self, awake: bool, value: float) -> float:
        """A branch is quickest where it can be foreseen, as it can for the arms above on a slate."""
        if self.sleeping:
            return only_if(awake, value)
        return -math.inf if self.fills_slates and not awake else value

    def winner(self, awake: Bools) -> tuple[int, float]:
        """The first awake arm of highest value, and the highest value among the others."""
        values, top, first, second = self.values, 0, -math.inf, -math.inf
        for arm in range(len(values)):
            value = self.if_awake(awake[arm], values[arm])
            # Written as an if, this becomes a branch that is mispredicted about twice a scan.
            top = max(top, arm * int(value > first))
            second = max(second, min(first, value))
            first = max(first, value)
        return top, second

    def reaching(self, bar: float, awake: Bools, found: Ints) -> tuple[int, float]:
        """List the awake arms at or above `bar`, in order. Returns their number and the best of the rest."""
        values, count, rest = self.values, 0, -math.inf
        for arm in range(len(values)):
            value = self.if_awake(awake[arm], values[arm])
            found[count] = arm
            count += int(value >= bar)
            rest = max(rest, only_if(not value >= bar, value))
        return count, rest


class Ladder(Ranking):
    """Keeps the arms in order, so that the highest of those awake is on one of the first rungs."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.order = np.arange(setting.arms, dtype=np.int64)
        self.rungs = self.order.copy()
        """Each arm's place in `order`."""

    def change(self, arm: int, value: float) -> None:
        self.values[arm] = value
        self.lift(self.rungs[arm])
        for rung in range(self.rungs[arm] + 1, len(self.order)):
            if not self.swap_up(rung):
                break

    def rebuild(self) -> None:
        for rung in range(len(self.order)):
            self.lift(rung)

    def lift(self, rung: int) -> None:
        while rung > 0 and self.swap_up(rung):
            rung -= 1

    def swap_up(self, rung: int) -> bool:
        """If the arm there belongs above the one before it. Of equals, the first listed does."""
        arm, above = self.order[rung], self.order[rung - 1]
        if self.values[arm] < self.values[above] or (self.values[arm] == self.values[above] and arm > above):
            return False
        self.order[rung], self.order[rung - 1] = above, arm
        self.rungs[above], self.rungs[arm] = rung, rung - 1
        return True

    def winner(self, awake: Bools) -> tuple[int, float]:
        """Among the others it counts those asleep on lower rungs, which saves a second search."""
        order, last = self.order, len(self.order) - 1
        rung = min(first_flagged(order, awake), last)
        return order[rung], self.values[order[rung + 1]] if rung < last else -math.inf


class Tournament(Ranking):
    """Costs log K, for arms that never sleep. Node n holds the higher of nodes 2n and 2n + 1."""

    def __init__(self, setting: Setting) -> None:
        super().__init__(setting)
        self.first_leaf = 1 << (setting.arms - 1).bit_length()
        self.peaks = np.full(2 * self.first_leaf, -math.inf)

    def change(self, arm: int, value: float) -> None:
        self.values[arm] = value
        peaks, node = self.peaks, self.first_leaf + arm
        while node > 0:
            peaks[node] = value
            value = max(value, peaks[node ^ 1])
            node >>= 1

    def rebuild(self) -> None:
        peaks, values, first_leaf = self.peaks, self.values, self.first_leaf
        for arm in range(len(values)):
            peaks[first_leaf + arm] = values[arm]
        for node in range(first_leaf - 1, 0, -1):
            peaks[node] = max(peaks[2 * node], peaks[2 * node + 1])

    def set_aside(self, bandit: Bandit, arm: int) -> None:
        if bandit.place + 1 < bandit.plays:
            value = self.values[arm]
            self.change(arm, -math.inf)
            self.values[arm] = value
        else:
            for above in bandit.slate[: bandit.place]:
                self.change(above, self.values[above])

    def winner(self, awake: Bools) -> tuple[int, float]:
        peaks, node, second = self.peaks, 1, -math.inf
        while node < self.first_leaf:
            left, right = peaks[2 * node], peaks[2 * node + 1]
            node = 2 * node + int(right > left)
            second = max(second, min(left, right))
        return node - self.first_leaf, second

    def reaching(self, bar: float, awake: Bools, found: Ints) -> tuple[int, float]:
        peaks, node, count, rest = self.peaks, 1, 0, -math.inf
        while node > 0:
            if peaks[node] < bar:
                rest = max(rest, peaks[node])
            elif node < self.first_leaf:
                node *= 2
                continue
            else:
                found[count] = node - self.first_leaf
                count += 1
            # On to the next subtree to the right, or to 0 after the last.
            while node & 1:
                node >>= 1
            node += int(node > 0)
        return count, rest


def is_scanned(setting: Setting) -> bool:
    return setting.full_information or (setting.arms <= _MOST_TO_SCAN and not setting.sleeping)


def ranking_for(setting: Setting) -> Ranking:
    return (Ranking if is_scanned(setting) else Ladder if setting.sleeping else Tournament)(setting)
