"""A world's instance in one run. Whatever it does wrong raises a PolicyError that names the line."""

import pickle
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from copy import deepcopy
from typing import Any, Self

import numpy as np

from bandit_tui.core import draws
from bandit_tui.plugins.guard.blame import Author
from bandit_tui.plugins.guard.generators import generators_within, reseed
from bandit_tui.plugins.guard.watchdog import Result
from bandit_tui.plugins.worlds.claims import ATTRIBUTES, Claims, FalseClaim, RewardSums
from bandit_tui.plugins.worlds.code import WorldCode
from bandit_tui.support.arrays import Floats


class LiveWorld:
    def __init__(self, code: WorldCode, key: int, horizon: int, claims: Claims | None = None) -> None:
        """With no `claims`, they are read from it."""
        # Copied before `inner`, since they tell the copy what is shared.
        self.surroundings = surroundings = code.surroundings(draws.subkey(key, draws.INSTANCE))
        self.rewards_key, self.means_key = draws.subkey(key, draws.REWARDS), draws.subkey(key, draws.WORLD)
        self.reward_takes_round = code.takes_round("reward", 1)
        self.means_take_round = code.takes_round("means", 0)
        seeded = pickle.dumps(surroundings.states)
        self.is_held = False
        self.inner = surroundings.call("__init__", lambda: code.built(horizon))
        with self.blamed("means"):
            if "means" not in dir(self.inner):
                raise FalseClaim("it has no means. Add means = [0.9, 0.5], or set self.means in __init__()")
            means = surroundings.call("means", lambda: self._stated_means(1))
            self.claims = claims or Claims.of(means, surroundings.call("__init__", self._stated))
            self.first_means: Floats = np.array(self.claims.means_in(means))
        self.is_drawn = pickle.dumps(surroundings.states) != seeded
        """Whether chance had a part in setting it up."""
        held = generators_within({**surroundings.variables, "self": self.inner}).values()
        self.generators = [*dict.fromkeys([*surroundings.generators, *held])]

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        twin = object.__new__(type(self))
        with self.surroundings.author.copying():
            vars(twin).update(deepcopy(vars(self) | {"claims": None}, memo), claims=self.claims)
        return twin

    @property
    def nbytes(self) -> int:
        return len(self.state())

    def state(self) -> bytes:
        """All that it remembers, but for its generators."""
        return self.surroundings.state_with(self.inner)

    def _stated(self) -> dict[str, Any]:
        return {name: getattr(self.inner, name) for name in ATTRIBUTES if hasattr(self.inner, name)}

    def _stated_means(self, t: int) -> Any:
        means = self.inner.means
        return means(t) if self.means_take_round else means() if callable(means) else means

    def _author(self, arm: int | None, t: int) -> Author:
        label, files, kind = self.surroundings.author
        label += f", round {t:,}" if t else ""
        label += "" if arm is None else f", {self.claims.names[arm][:40]}"
        return Author(label, files, kind)

    @contextmanager
    def blamed(self, method: str, arm: int | None = None, t: int = 0) -> Iterator[None]:
        try:
            yield
        except FalseClaim as claim:
            author = self._author(arm, t)
            raise author.failure(str(claim), author.definition_of(method)) from None

    @contextmanager
    def held(self) -> Iterator[None]:
        """For many calls, between which no other code of a user's runs."""
        with self.surroundings.swapped_in(reseeds=True):
            self.is_held = True
            try:
                yield
            finally:
                self.is_held = False

    def _call(self, method: str, call: Callable[[], Result], luck: int, arm: int | None, t: int) -> Result:
        """Every generator starts from `luck`, so that its draws do not depend on earlier calls."""
        author = self._author(arm, t)
        with nullcontext() if self.is_held else self.surroundings.swapped_in(reseeds=True):
            for place, generator in enumerate(self.generators):
                reseed(generator, draws.subkey(luck, place))
            return author.watching(lambda: author.blaming(method, call))

    def means(self, t: int) -> list[float]:
        with self.blamed("means", t=t):
            if not callable(means := vars(self.inner).get("means", self._stated_means)):
                return self.claims.means_in(means)
            luck = draws.subkey(self.means_key, t)
            return self.claims.means_in(self._call("means", lambda: self._stated_means(t), luck, None, t))

    def rewards(self, arm: int, first: int, count: int, t: int = 0) -> list[float]:
        """The arm's rewards from its `first` on, or in round t if they go by the round."""
        arguments = (int(arm), int(t)) if self.reward_takes_round else (int(arm),)
        stream = draws.subkey(self.rewards_key, arm)
        luck = draws.subkey(stream, t if self.reward_takes_round else first)

        def pull() -> list[Any]:
            reward = self.inner.reward
            return [reward(*arguments) for _ in range(count)]

        with self.blamed("reward", arm, t):
            return self.claims.rewards_in(self._call("reward", pull, luck, arm, t))

    def audited(self, arm: int, rewards: Floats, earlier: RewardSums) -> RewardSums:
        """Refuses rewards that, with the earlier ones, belie the arm's mean."""
        count, surplus = len(rewards), rewards - self.first_means[arm]
        audit = earlier.plus(count, count * self.first_means[arm], surplus.sum(), surplus @ surplus)
        with self.blamed("reward", arm):
            self.claims.require_agreement(audit)
        return audit
