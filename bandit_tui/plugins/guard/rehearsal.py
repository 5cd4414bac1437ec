"""A short trial of a user's policy, for the obvious obstacles to compiling it. The seed plays no part."""

from collections.abc import Callable

import numpy as np

from bandit_tui.core.compilable import layout_of
from bandit_tui.core.compiler.freezing import frozen_terms
from bandit_tui.core.compiler.identity import users_classes
from bandit_tui.core.compiler.obstacles import UNCOMPILABLE, NotCompilable, require_plain, sets_numbers
from bandit_tui.plugins.adapting.adapter import Adapter
from bandit_tui.plugins.guard.policy import EngineChoice, GuardedPolicy
from bandit_tui.plugins.guard.qualifying import EveryCall, Qualification
from bandit_tui.plugins.guard.simulation import GuardedSimulation
from bandit_tui.plugins.guard.surroundings import hushed
from bandit_tui.support.errors import InputError

_ARMS_WATCHED = 8
_UNREPEATABLE = (
    "it does not play the same run the same way twice, so it cannot be rewound. Keep its state in attributes "
    "of self, change them only in {}() and {}(), and draw from random, np.random or a generator in self"
)


def _choices(simulation: GuardedSimulation, *, watched: bool = False) -> list[int]:
    """For some rounds past the first pull of each arm, unless there are very many arms."""
    arms, choices = simulation.bandit.arms, []

    def play() -> None:
        for t in range(min(simulation.horizon, 40 + arms, 200_000 // arms)):
            if watched:
                simulation.survey(np.empty((4, min(arms, _ARMS_WATCHED))))
            choices.append(simulation.game.choice)
            simulation.advance(t + 1)

    simulation.supervise(play, None)
    return choices


def engine_choice(blank: Callable[[], GuardedSimulation]) -> EngineChoice:
    """`blank` makes an interpreted simulation of the policy that has not begun."""
    with hushed():
        trial, second = blank(), blank()
        trial.clone()  # Refuses what cannot be copied.
        try:
            trial.begin(0)
            second.begin(0)
            rewound, choices = trial.clone(), _choices(trial)
            repeats = _choices(rewound) == choices == _choices(second, watched=True)
        except InputError:
            return EngineChoice("it fails in a trial run")
        if not repeats:
            author = trial.policy.author
            raise author.failure(_UNREPEATABLE.format(*map(author.name_of, ("choose", "observe"))))
        if trial.bandit.setting.in_python:
            return EngineChoice("its world is plain Python")
        if issubclass(trial.policy.owner, Adapter):
            return EngineChoice("it is no subclass of Policy")
        fresh = blank()
    try:
        return _proposal(fresh, trial.policy)
    except NotCompilable as obstacle:
        return EngineChoice(str(obstacle))
    except Exception:  # Such as an enclosed variable that is not set, or a part that holds its holder.
        return EngineChoice(UNCOMPILABLE)


def _proposal(fresh: GuardedSimulation, played: GuardedPolicy) -> EngineChoice:
    policy = fresh.policy
    floats = frozenset(name for name, value in vars(policy.rules[0]).items() if isinstance(value, float))
    policy.compile_on(None)
    started = vars(policy.rules[0])
    require_plain(policy.owner, started, vars(played.rules[0]))
    with policy.surround(0).swapped_in(plain=True):
        terms = frozen_terms(users_classes(layout_of(policy.inner)))._replace(floats=floats)
    for method, one in (("start()", policy), ("a round", played)):
        if not one.meets(terms):
            raise NotCompilable(f"{method} changes a variable of its module or class")
    policy.terms = terms
    qualification = Qualification(layout_of(EveryCall(policy, fresh.bandit)), terms, policy.author)
    return EngineChoice("", qualification, sets_numbers(policy.owner, started))
