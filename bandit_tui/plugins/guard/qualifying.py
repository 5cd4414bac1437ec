"""Whether numba can compile a user's policy. That takes seconds to find out, so the answer is cached."""

import threading
from functools import cached_property
from typing import Self

from bandit_tui.core.bandit import Bandit
from bandit_tui.core.compilable import Layout, Terms
from bandit_tui.core.compiler.obstacles import UNCOMPILABLE, Examined
from bandit_tui.core.job import Job, is_cached, supply
from bandit_tui.core.policy import Policy
from bandit_tui.plugins.guard.blame import Author, Place, notes


def interpreted_note(name: str, obstacle: str) -> str:
    return obstacle and f"{name} runs interpreted, so slower, because {obstacle}."


class EveryCall(Job):
    """All that a game may ask of a policy. It is typed, but never run."""

    def __init__(self, policy: Policy, bandit: Bandit) -> None:
        self.policy, self.bandit = policy, bandit

    def advance(self, until: int) -> None:
        arm = self.policy.choose(self.bandit)
        self.policy.observe(self.bandit, arm, self.policy.shown_estimate(self.bandit, arm))
        self.policy.interval_holds(self.bandit, arm, self.policy.shown_score(self.bandit, arm))
        self.policy.after_pull(self.bandit, arm)
        self.policy.confidence_interval(self.bandit, arm)
        self.policy.progress_to_stop(self.bandit)


_findings: dict[Layout, Examined] = {}


class Qualification:
    """Shared by all runs of a policy that has no obvious obstacle. They are interpreted until it passes."""

    def __init__(self, layout: Layout, proposed: Terms, author: Author) -> None:
        """`layout` is that of `EveryCall`."""
        self._layout, self.proposed, self._author = layout, proposed, author
        self._one_at_a_time = threading.Lock()
        self._has_told = False

    def __deepcopy__(self, memo: object) -> Self:
        return self

    @property
    def terms(self) -> Terms | None:
        """Once it has passed."""
        if not (finding := _findings.get(self._layout)) or finding.obstacle:
            return None
        return self.proposed._replace(floats=self.proposed.floats | finding.floats)

    @property
    def obstacle(self) -> str:
        """Once it has failed."""
        obstacle, places, _ = _findings.get(self._layout, Examined())
        lines = (f" ({Place(*place)})" for place in places if place[0] in self._author.files)
        return obstacle + next(lines, "")

    @property
    def is_known(self) -> bool:
        """Whether `settle` will take no time."""
        return self._layout in _findings or self._is_cached

    @cached_property
    def _is_cached(self) -> bool:
        return is_cached(self._layout)

    def settle(self) -> None:
        with self._one_at_a_time:
            if self._layout not in _findings:
                _findings[self._layout] = self._found()
            if self.obstacle and not self._has_told:
                self._has_told = True
                notes.info("%s", interpreted_note(self._author.label, self.obstacle))

    def _found(self) -> Examined:
        try:
            return supply().finding_for(self._layout)
        except Exception:  # No fault of the policy's, so the next command tries again.
            return Examined(UNCOMPILABLE)
