"""Where the compiler's answers come from: the cache, this process, or a helper while this one is busy."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from queue import PriorityQueue
from typing import Any

from bandit_tui.core.compilable import Layout
from bandit_tui.core.compiler import cache
from bandit_tui.core.compiler.helper import Helper, Task, done_here
from bandit_tui.core.compiler.identity import identity_of
from bandit_tui.core.compiler.machine import MachineCode
from bandit_tui.core.compiler.obstacles import Examined

Builder = Callable[[Task, Layout], Any]


def _can_travel(answer: object) -> bool:
    """Whether it holds in another process than made it."""
    return not (isinstance(answer, MachineCode) and answer.holds_addresses)


class Supply:
    def __init__(self, helpers: int, *, in_background: bool) -> None:
        """`in_background` leaves all that it can to helpers, at a low priority."""
        builders: list[Builder] = [] if in_background else [done_here]
        builders += [Helper(in_background=in_background).answer for _ in range(helpers)]
        self._idle: PriorityQueue[tuple[int, Builder]] = PriorityQueue()
        for one in enumerate(builders):
            self._idle.put(one)

    def code_for(self, layout: Layout) -> MachineCode:
        return MachineCode(*self._answer("build", layout))

    def finding_for(self, layout: Layout) -> Examined:
        return Examined(*self._answer("examine", layout))

    def _answer(self, task: Task, layout: Layout) -> Any:
        """A layout is only ever the subject of one task."""
        if not (identity := identity_of(layout)):
            return self._worked_out(task, layout)
        if not (answer := cache.read(identity)):
            with cache.claimed(identity):
                if not (answer := cache.read(identity)):
                    answer = self._worked_out(task, layout)
                    if _can_travel(answer):
                        cache.write(identity, answer)
        return answer

    def _worked_out(self, task: Task, layout: Layout) -> Any:
        with self._builder() as builder:
            answer = builder(task, layout)
            is_good = answer and (builder is done_here or _can_travel(answer))
            return answer if is_good else done_here(task, layout)

    @contextmanager
    def _builder(self) -> Iterator[Builder]:
        """The first that is idle, since it is likeliest to have compiled some of the functions already."""
        taken = self._idle.get()
        try:
            yield taken[1]
        finally:
            self._idle.put(taken)
