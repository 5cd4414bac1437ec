"""A user's policy as the screen and the reports see it: every answer is checked, and none changes the run."""

import math
from collections.abc import Callable, Iterable
from copy import copy
from dataclasses import replace
from operator import index
from typing import Any, Self, TypeVar

from bandit_tui.core.bandit import NOBODY, Bandit
from bandit_tui.core.compilable import compiled_as, is_built_in
from bandit_tui.core.policy import Policy, Words
from bandit_tui.core.seal import sealed
from bandit_tui.core.setting import Setting
from bandit_tui.core.view import Explanation, Posterior, View
from bandit_tui.plugins.guard.blame import Author, in_round
from bandit_tui.plugins.guard.surroundings import Surroundings
from bandit_tui.support.arrays import Floats
from bandit_tui.support.numbers import decimal
from bandit_tui.support.text import printable
from bandit_tui.theory.guarantees import Guarantee

Answer = TypeVar("Answer")

# Words are asked for as a frame is drawn, when no key could stop them.
_DRAWN_SECONDS = 1.0


def is_asked_of(owner: type[Policy], name: str) -> bool:
    """Whether this is a method of Policy that is called on such a class, and so must not be hidden."""
    is_for_stopping = name in ("contestants", "progress_to_stop")
    return callable(getattr(Policy, name, None)) and (owner.stops_itself is True or not is_for_stopping)


def _pair(kind: Callable[[Any], Answer]) -> Callable[[Any], tuple[Answer, Answer]]:
    def convert(given: Any) -> tuple[Answer, Answer]:
        first, second = given
        return kind(first), kind(second)

    return convert


def _lines(given: str | Iterable[str]) -> list[str]:
    return [printable(line) for line in (given.strip().splitlines() if isinstance(given, str) else given)]


def _guarantee(given: Guarantee | None) -> Guarantee | None:
    return None if given is None else replace(given, value=float(given.value))


class ShownPolicy(Policy):
    """Stands for `inner`, whose attributes it also shows."""

    def __init__(self, owner: type[Policy], label: str) -> None:
        self.owner = owner
        self.seal: Bandit
        self.surroundings: Surroundings
        self.inner: Policy
        self.onlooker = False
        vars(self).update(
            name=label,
            title=printable(vars(owner).get("title") or owner.__name__),
            pseudocode=tuple(_lines(owner.pseudocode)) or Policy.pseudocode,
            drawn_as=owner.drawn_as,
            draws_lots=owner.draws_lots,
            stops_itself=owner.stops_itself is True,
            progress_name=printable(str(owner.progress_name)) if owner.stops_itself is True else "",
            score_name=printable(owner.score_name) or ("score" if self.writes("shown_score") else ""),
            compares_lcbs=bool(owner.compares_lcbs),
        )

    def __getattr__(self, name: str) -> Any:
        if "inner" not in vars(self):
            raise AttributeError(name)
        return getattr(self.inner, name)

    def writes(self, *methods: str) -> bool:
        """Whether the user wrote any of these methods."""
        return not all(is_built_in(getattr(self.owner, method)) for method in methods)

    @property
    def author(self) -> Author:
        return self.surroundings.author

    def looking_on(
        self, look: Callable[[Self], Answer], bandit: Bandit | None, limit: float = math.inf
    ) -> Answer:
        """`look` gets a stand-in whose draws and assignments are forgotten."""
        if self.onlooker:
            return look(self)
        twin = copy(self)
        twin.inner, twin.onlooker = copy(self.inner), True
        if bandit:
            twin.seal = sealed(copy(bandit))
        with self.surroundings.branched().swapped_in(patience=limit / 4):
            return self.author.watching(lambda: look(twin), bandit, limit)

    def answer(self, method: str, convert: Callable[[Any], Answer], wanted: str, *arguments: Any) -> Answer:
        first, *others = arguments
        bandit = first.bandit if isinstance(first, View) else first if isinstance(first, Bandit) else None
        function = getattr(type(self.inner), method)

        def ask(twin: Self) -> Any:
            subject = twin.seal if first is bandit else first
            return self.author.blaming(method, lambda: function(twin.inner, subject, *others), bandit)

        runs_no_users_code = function in (vars(Words).get(method), Policy.pass_progress)
        given = ask(self) if runs_no_users_code else self.looking_on(ask, bandit, _DRAWN_SECONDS)
        try:
            return convert(given)
        except (TypeError, ValueError, AttributeError):
            problem = f"{method}() returned {printable(f'{given!r:.40}')}, but must return {wanted}"
            raise self.author.failure(in_round(bandit) + problem, self.author.definition_of(method)) from None

    def _compiled_estimate(self, bandit: Bandit, arm: int) -> float:
        return float(self.inner.shown_estimate(sealed(bandit), arm))

    def _compiled_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        low, high = self.inner.confidence_interval(sealed(bandit), arm)
        return float(low), float(high)

    def _compiled_score(self, bandit: Bandit, arm: int) -> float:
        return float(self.inner.shown_score(sealed(bandit), arm))

    def confidence_radius(self, bandit: Bandit, arm: int) -> float:
        return self.answer("confidence_radius", float, "a number", bandit, arm)

    @compiled_as(_compiled_estimate)
    def shown_estimate(self, bandit: Bandit, arm: int) -> float:
        return self.answer("shown_estimate", float, "a number", bandit, arm)

    @compiled_as(_compiled_interval)
    def confidence_interval(self, bandit: Bandit, arm: int) -> tuple[float, float]:
        return self.answer("confidence_interval", _pair(float), "two numbers", bandit, arm)

    @compiled_as(_compiled_score)
    def shown_score(self, bandit: Bandit, arm: int) -> float:
        return self.answer("shown_score", float, "a number", bandit, arm)

    def guarantee(self, setting: Setting, true_means: Floats) -> Guarantee | None:
        # A built-in parent's theorem says nothing about a changed rule.
        if not self.writes("guarantee"):
            return None
        return self.answer("guarantee", _guarantee, "a Guarantee or None", setting, true_means.copy())

    def _leaves_unexplained(self, method: str) -> bool:
        """Whether the inherited words would describe other intervals than the user's."""
        return self.writes("confidence_radius", "confidence_interval") and not self.writes(method)

    def interval_kind(self, setting: Setting) -> str:
        if self._leaves_unexplained("interval_kind"):
            return "the policy's own intervals"
        return self.answer("interval_kind", printable, "text", setting)

    def shown_weight(self, bandit: Bandit, expert: int) -> float:
        return self.answer("shown_weight", float, "a number", bandit, expert)

    def shown_posterior(self, bandit: Bandit, arm: int) -> Posterior:
        return self.answer(
            "shown_posterior", lambda given: Posterior(*map(float, given)), "a Posterior", bandit, arm
        )

    def pass_progress(self, bandit: Bandit) -> tuple[int, int]:
        return self.answer("pass_progress", _pair(index), "two whole numbers", bandit)

    def contestants(self, bandit: Bandit) -> tuple[int, int]:
        def arm(given: int) -> int:
            return NOBODY if given == NOBODY else range(bandit.arms).index(given)

        if not self.stops_itself:
            return NOBODY, NOBODY
        return self.answer("contestants", _pair(arm), "two arms", bandit)

    def _compiled_progress(self, bandit: Bandit) -> tuple[float, float]:
        progress, goal = self.inner.progress_to_stop(sealed(bandit))
        return float(progress), float(goal)

    @compiled_as(_compiled_progress)
    def progress_to_stop(self, bandit: Bandit) -> tuple[float, float]:
        if not self.progress_name:
            return math.nan, math.nan
        return self.answer("progress_to_stop", _pair(float), "two numbers", bandit)

    def _explanation(self, given: Explanation | str, arm: int) -> Explanation:
        line, text, arm = Explanation(0, given, arm) if isinstance(given, str) else given
        if not 0 <= index(line) < len(self.pseudocode):
            raise ValueError(line)
        return Explanation(line, printable(text), index(arm))

    def explain_round(self, view: View) -> Explanation:
        wanted = "text, or an Explanation of a line of its pseudocode"
        return self.answer("explain_round", lambda given: self._explanation(given, view.choice), wanted, view)

    def explain_aftermath(self, view: View) -> Explanation | None:
        def convert(given: Explanation | str | None) -> Explanation | None:
            return self._explanation(given, NOBODY) if given else None

        return self.answer("explain_aftermath", convert, "text, an Explanation or None", view)

    def explain_arm(self, view: View, arm: int) -> list[str]:
        if self._leaves_unexplained("explain_arm"):
            return [f"UCB = {decimal(view.ucbs[arm])}", f"LCB = {decimal(view.lcbs[arm])}"]
        return self.answer("explain_arm", _lines, "lines of text", view, arm)

    def explain_passed_over(self, view: View, arm: int) -> str:
        return self.answer("explain_passed_over", printable, "text", view, arm)
