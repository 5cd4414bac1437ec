"""The clock for any game with a user's policy.

Python is the truth, and compiled code a shortcut that raises wherever it cannot be sure to match. The run
then goes back, and the interpreter finds out whether the policy was at fault. Where the policy cannot be
compiled the game still can, and calls it.
"""

from collections.abc import Callable, Mapping
from contextlib import ExitStack
from copy import copy
from typing import Self, cast

from bandit_tui.core import draws
from bandit_tui.core.bandit import Bandit
from bandit_tui.core.compilable import compiled_as, layout_of, restore
from bandit_tui.core.game import Game
from bandit_tui.core.job import FIRST_COMPILING_SECONDS, Engine, Kernel, is_cached, worth_compiling
from bandit_tui.core.simulation import Keeper, Recorder, Simulation
from bandit_tui.core.view import Posterior
from bandit_tui.plugins.guard.blame import notes
from bandit_tui.plugins.guard.display import Answer
from bandit_tui.plugins.guard.policy import GuardedPolicy
from bandit_tui.plugins.guard.surroundings import hushed
from bandit_tui.support.arrays import Floats
from bandit_tui.support.cancel import Cancelled

_LEAST_DETOUR_ROUNDS = 100
# About what the interpreter takes for the game's own part of a round.
_GAME_SECONDS = 8e-6


class GuardedSimulation(Simulation):
    def __init__(self, game: Game, forced: Mapping[int, int]) -> None:
        self.go_back: Callable[[Simulation], None] | None = None
        """To where compiled code took over. It keeps Python's values, but not their types."""
        self.detour = range(0)
        """The rounds to interpret."""
        self.doubt = ""
        """Why, until the user has been told."""
        unstarted = game.bandit.clone()
        self.forget_start: Callable[[Bandit], None] = lambda bandit: restore(bandit, unstarted)
        super().__init__(game, forced)

    @property
    def policy(self) -> GuardedPolicy:
        return cast(GuardedPolicy, self.game.policy)

    @property
    def reusable(self) -> bool:
        return bool(self.policy.terms) and self.policy.same_in_every_run

    @property
    def _sprints(self) -> bool:
        is_unforced = len(self.forced_rounds) == 1
        is_unwatched = type(self.recorder) in (Recorder, Keeper) and not self.game.contrast.has_arms
        return bool(self.game.sprint) and is_unforced and is_unwatched

    @property
    def _calls_back(self) -> bool:
        """Whether a kernel would be one that calls the policy in Python."""
        needs_python = self.recorder.surveys or self.bandit.setting.in_python
        return not (self.policy.may_compile or needs_python or self._sprints)

    def repays_compiling(self, interpreted_seconds: float, rounds: float = 0) -> bool:
        policy, saved = self.policy, interpreted_seconds
        if not policy.may_compile:
            saved = min(saved, rounds * _GAME_SECONDS)
        if not worth_compiling(saved):
            return False
        if saved > FIRST_COMPILING_SECONDS:
            return True
        if policy.qualification and policy.may_compile:
            return policy.qualification.is_known
        return self.qualifies(find_out=False) and is_cached(layout_of(self.carrier()))

    def qualifies(self, *, find_out: bool) -> bool:
        policy = self.policy
        if policy.qualification and not policy.terms:
            if find_out:
                policy.qualification.settle()
            if terms := policy.qualification.terms:
                policy.compile_on(terms)
        if self._calls_back and "proxy" not in vars(policy):
            policy.be_called_back(self.bandit)
        return self._calls_back or bool(policy.terms)

    def engine_for(self, wanted: Engine) -> Engine:
        if not (self.policy.may_compile or self._calls_back) or self.t in self.detour:
            return "interpreted"
        return "compiled" if self.go_back else wanted

    def start_policy(self) -> None:
        # An interpreted policy is set up again when its run begins, and should be heard only then.
        with hushed(not self.policy.terms):
            self.policy.start(self.bandit)

    @compiled_as(Simulation.begin)
    def begin(self, key: int) -> None:
        with ExitStack() as surroundings:
            if not self.reusable:
                self.forget_start(self.bandit)
                self.bandit.coin_key = draws.subkey(key, draws.COINS)
                surroundings.enter_context(self.policy.restarted(self.bandit, key))
            self.supervise(lambda: Simulation.begin(self, key), None)

    def supervise(self, work: Callable[[], None], kernel: Kernel | None) -> None:
        if kernel:
            return self.policy.author.watching(work, self.bandit)
        with self.policy.surroundings.swapped_in(plain=bool(self.policy.terms)):
            self.policy.author.watching(work, self.bandit)

    def work(self, until: int, kernel: Kernel | None) -> None:
        playing = until > self.t  # Otherwise it is only looked at, and may be shared.
        if self.t < self.detour.start:
            until = min(until, self.detour.start)
        try:
            if kernel and self._calls_back:
                self.policy.be_called_back(self.bandit)
                self.supervise(lambda: kernel(self, until), None)
            elif not (kernel and self.t not in self.detour and self._by_shortcut(until, kernel)):
                self.go_back = None if playing else self.go_back
                self.supervise(lambda: self._interpret(until), None)
        except BaseException:
            if playing:
                self.halted = self.refused = True
                # Round r is chosen on the way to r − 1, and observed on the way to r.
                self.t = max(0, self.t - (not self.policy.failed_to_observe))
            raise
        if self.doubt and self.t > self.detour.stop // 2:
            notes.info("%s", self.doubt)
            self.doubt = ""

    def _interpret(self, until: int) -> None:
        if self.game.sprint and self._sprints and until > self.t and not self.halted:
            self.game.sprint(self, min(until, self.horizon - 1))
        self.advance(until)

    def _by_shortcut(self, until: int, kernel: Kernel) -> bool:
        """Whether the slice is over, be it only by going back."""
        if (playing := until > self.t) and not self.go_back:
            exact = self.clone()
            self.go_back = lambda simulation: restore(simulation, exact)
        try:
            self.supervise(lambda: kernel(self, until), kernel)
        except Cancelled:
            raise
        except Exception as doubt:
            if playing and self.go_back:
                reached = self.t
                self.go_back(self)
                # Arrays keep their types, so a policy that has nothing else can be compiled up to the doubt.
                start = self.t if self.policy.engine_choice.sets_numbers else max(self.t, reached - 1)
                # Each detour doubles the run so far, so that there are few.
                self.detour = range(start, 2 * reached + _LEAST_DETOUR_ROUNDS)
                self.doubt = f"{self.policy.name} runs partly interpreted, so slower: {doubt}."
            return playing
        return True

    _survey = Simulation.survey

    def _compiled_survey(self, numbers: Floats) -> None:
        coins = self.game.bandit.coins
        self._survey(numbers)
        self.game.bandit.coins = coins

    def _seen_by_onlooker(self, look: Callable[[Self], Answer]) -> Answer:
        def with_stand_in(policy: GuardedPolicy) -> Answer:
            onlooker = copy(self)
            onlooker.game = copy(self.game)
            onlooker.game.policy = policy
            return look(onlooker)

        return self.policy.looking_on(with_stand_in, self.bandit)

    @compiled_as(_compiled_survey)
    def survey(self, numbers: Floats) -> None:
        self._seen_by_onlooker(lambda onlooker: onlooker._survey(numbers))

    def posteriors(self) -> list[Posterior]:
        return self._seen_by_onlooker(Simulation.posteriors)
