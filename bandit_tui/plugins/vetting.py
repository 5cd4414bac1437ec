"""The check that any policy, built in or the user's own, behaves as the app and the batches assume."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import cycle, islice
from typing import Any, Literal, NamedTuple

from bandit_tui.algorithms.spec import Algorithm, AlgorithmLike
from bandit_tui.core.bandit import NOBODY
from bandit_tui.core.compilable import is_built_in
from bandit_tui.core.compiler.obstacles import named_values, reachable
from bandit_tui.core.display.displayed import Displayed
from bandit_tui.core.display.table import Columns, columns_of
from bandit_tui.core.job import Engine, compile_kernel
from bandit_tui.core.simulation import Simulation
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.plugins.adapting.adapter import Adapter
from bandit_tui.plugins.guard.policy import EngineChoice
from bandit_tui.plugins.guard.surroundings import hushed
from bandit_tui.plugins.loading.own import OwnAlgorithm
from bandit_tui.plugins.loading.specs import as_algorithm
from bandit_tui.problems.catalog import posed
from bandit_tui.runs.origin import Origin
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.support.errors import InputError, PolicyError

_ROUNDS = 200
_REWIND_TO = (0, 7, 120)
_MEANS = [0.5, 0.7, 0.3, 0.6]
_BEST_ARM: dict[str, dict[str, Any]] = {
    "a confidence": {"means": _MEANS, "delta": 0.1},
    "a tolerance": {"means": _MEANS, "delta": 0.1, "epsilon": 0.05},
    "a budget": {"means": _MEANS, "goal": "best-arm"},
}
_SLATES: dict[str, dict[str, Any]] = {
    "a cascade": {"means": _MEANS, "plays": 2, "cascade": True},
    "a slate": {"means": _MEANS, "plays": 2},
}
_ADVICE: dict[str, dict[str, Any]] = {
    "experts": {"means": _MEANS, "experts": [{"advice": one} for one in (1, [2, 3, 4], [0.25] * 4)]}
}
_LATE: dict[str, dict[str, Any]] = {
    "late rewards": {"means": _MEANS, "delay": 3, "batch": 4},
    "batches": {"means": _MEANS, "batch": 10},
}
_BUDGETS: dict[str, dict[str, Any]] = {
    "a limited supply": {"prices": [0.2, 0.4, 0.6, 0.8], "supply": _ROUNDS // 3}
}
# Those above are tried first by a policy that stops itself, or whose code has one of these names.
_WRITTEN_FOR = {"place": _SLATES, "plays": _SLATES, "slate": _SLATES, "advice": _ADVICE}
_WRITTEN_FOR |= dict.fromkeys(("after_pull", "late", "chance_then", "batch_size"), _LATE)
_WRITTEN_FOR |= dict.fromkeys(("budgets", "spent", "skip"), _BUDGETS)
# A policy is checked on the first of these that it accepts.
_SCENARIOS: dict[str, dict[str, Any]] = {
    "Bernoulli arms": {"means": _MEANS},
    "full information": {"means": _MEANS, "full_information": True},
    "prices": {"prices": [0.2, 0.4, 0.6, 0.8]},
    "a context": {"features": ["x"], "arms": [{"mean": 0.4, "weights": [w]} for w in (-0.3, 0.0, 0.3)]},
    "Gaussian arms": {"means": _MEANS, "distribution": "gaussian"},
    "an adversary": {"adversary": "tides", "arms": [{}] * 3},
    "vectors": {"theta": [0.6, 0.3], "arms": [{"vector": x} for x in ([1, 0], [0, 1], [0.8, 0.6], [-1, 1])]},
    "a curve": {"curve": [[0, 0.2], [0.6, 0.9], [1, 0.1]]},
    "two arms for a short while": {"means": _MEANS[:2], "horizon": 80},
    **_BEST_ARM,
    **_SLATES,
    **_ADVICE,
    **_LATE,
    **_BUDGETS,
}


class _Round(NamedTuple):
    t: int
    arm: int
    reward: float
    recommended: int


class Trait(NamedTuple):
    check: str
    outcome: Literal["passed", "failed", "skipped"]
    detail: str = ""


@dataclass(frozen=True, repr=False)
class Conformance(Displayed):
    """True if no check failed."""

    algorithm: str
    findings: tuple[Trait, ...]

    @property
    def failures(self) -> list[str]:
        return [finding.check for finding in self.findings if finding.outcome == "failed"]

    def __bool__(self) -> bool:
        return not self.failures

    def _heading(self) -> str:
        return f"{self.algorithm} {'passes' if self else 'fails'}"

    def _gist(self) -> str:
        return "; ".join(f"{one.check}: {one.detail}" for one in self.findings if one.outcome == "failed")

    def _columns(self) -> Columns:
        return columns_of([finding._asdict() for finding in self.findings])


class _Inapplicable(Exception):
    """The message says why a check is skipped."""


def check_policy(policy: AlgorithmLike) -> Conformance:
    """Try a policy on small scenarios that it accepts, with some pulls forced. Use it with `assert`."""
    algorithm = as_algorithm(policy)
    tried = _BEST_ARM | _SCENARIOS if algorithm.policy.stops_itself else _SCENARIOS
    for word in sorted(_names_in(algorithm.policy) & _WRITTEN_FOR.keys()):
        tried = _WRITTEN_FOR[word] | tried
    arms = algorithm.policy.arms_built_for() if issubclass(algorithm.policy, Adapter) else None
    sized = ((name, _with_arms(keys, arms) if arms else keys) for name, keys in tried.items())
    name, keys = next(((name, keys) for name, keys in sized if _accepted(algorithm, keys)), ("", {}))
    if not name:
        raise InputError(f"{algorithm.name} cannot be checked, as it refuses {', '.join(_SCENARIOS)}.")
    scenario = _accepted(algorithm, {**keys, "forced": _forced_pulls(arms or len(keys.get("means", _MEANS)))})
    sleeping = _accepted(algorithm, {**keys, "awake": 0.5})
    compilable = algorithm
    if isinstance(algorithm, OwnAlgorithm):
        algorithm = replace(algorithm, imposed=EngineChoice())
    with hushed():
        findings = [_finding(f"plays with {name}", _plays, algorithm, scenario)]
        if findings[0].outcome == "passed":
            findings += [
                _finding("repeatable", _repeats, algorithm, scenario),
                _finding("rewindable", _rewinds, algorithm, scenario),
                _finding("picks only awake arms", _minds_sleep, algorithm, sleeping),
                _finding("compiled equals interpreted", _compiles_alike, compilable, scenario),
            ]
    return Conformance(algorithm.spec, tuple(findings))


def _names_in(policy: type) -> set[str]:
    """In what the user wrote of its rule."""
    if issubclass(policy, Adapter):
        return set(policy.form.leading)
    functions = reachable(policy, ("refusal", "start", "choose", "observe", "after_pull", "index"))
    return {name for one in functions for name in (one.__name__, *dict(named_values(one)))}


def _with_arms(keys: dict[str, Any], count: int) -> dict[str, Any]:
    """For an instance that plays only so many."""
    return keys | {key: [*islice(cycle(keys[key]), count)] for key in keys.keys() & {"means", "arms"}}


def _forced_pulls(arms: int) -> list[str]:
    """None of them is in the first pass, on which a textbook rule relies."""
    pulls = {arms + 1: min(3, arms), arms + 56: 1}
    return [f"{t}:{arm}" for t, arm in pulls.items() if t <= _ROUNDS]


def _accepted(algorithm: Algorithm, keys: dict[str, Any]) -> Scenario | None:
    problem, file = posed({"horizon": _ROUNDS, **keys})
    try:
        scenario = Scenario("check", problem, file, Origin((), file))
    except InputError:  # Not every kind of arm can sleep.
        return None
    return None if algorithm.refusal(scenario.setting) else scenario


def _finding(
    check: str, test: Callable[[Run], None], algorithm: Algorithm, scenario: Scenario | None
) -> Trait:
    if not scenario:
        return Trait(check, "skipped", "it refuses sleeping arms")
    try:
        test(Run(scenario, algorithm))
    except _Inapplicable as reason:
        return Trait(check, "skipped", str(reason))
    except PolicyError as error:
        return Trait(check, "failed", str(error))
    return Trait(check, "passed")


def _rounds(run: Run, simulation: Simulation, engine: Engine = "interpreted") -> Iterator[_Round]:
    while not simulation.done:
        run.advance(simulation, simulation.t + 1, engine)
        bandit = simulation.bandit
        yield _Round(simulation.t, bandit.pulled, float(simulation.game.reward), bandit.recommended)


def _require_same(one: list[_Round], other: list[_Round], how: str) -> None:
    for first, second in zip(one, other, strict=True):
        if first.recommended != second.recommended:
            named = ["no arm" if arm == NOBODY else f"arm {arm}" for *_, arm in (first, second)]
            raise PolicyError(f"round {first.t} recommended {named[0]}, but {named[1]} {how}.")
        if first != second:
            raise PolicyError(f"round {first.t} pulled arm {first.arm}, but arm {second.arm} {how}.")


def _plays(run: Run) -> None:
    run.advance(run.simulation(), _ROUNDS, "interpreted")


def _minds_sleep(run: Run) -> None:
    """A policy that says nothing of sleep was not written for it."""
    try:
        _plays(run)
    except PolicyError:
        policy = run.algorithm.policy
        if not is_built_in(policy) and not _names_in(policy) & {"awake", "sleeping"}:
            raise _Inapplicable("it never looks at bandit.awake, so it is not for arms that sleep") from None
        raise


def _repeats(run: Run) -> None:
    first, second = (list(_rounds(run, run.simulation())) for _ in range(2))
    _require_same(first, second, "when the run was played again")


def _rewinds(run: Run) -> None:
    simulation = run.simulation()
    checkpoints, played = [simulation.clone()], []
    for one in _rounds(run, simulation):
        played.append(one)
        if simulation.t in _REWIND_TO:
            checkpoints.append(simulation.clone())
    for checkpoint in checkpoints:
        t = checkpoint.t
        _look_at(run.snapshot(checkpoint))
        _require_same(played[t:], list(_rounds(run, checkpoint)), f"after going back to round {t}")


def _look_at(snapshot: Snapshot) -> None:
    """As the app does, which must neither fail nor change the run."""
    policy = snapshot.simulation.policy
    policy.interval_kind(snapshot.bandit.setting)
    policy.pass_progress(snapshot.bandit)
    policy.contestants(snapshot.bandit)
    policy.progress_to_stop(snapshot.bandit)
    if is_open := snapshot.choice != NOBODY:
        policy.explain_round(snapshot)
    if snapshot.bandit.pulled != NOBODY:
        policy.explain_aftermath(snapshot)
    for arm in range(snapshot.bandit.arms):
        policy.explain_arm(snapshot, arm)
        if is_open and arm != snapshot.choice:
            policy.explain_passed_over(snapshot, arm)
        if policy.drawn_as == "posteriors":
            policy.shown_posterior(snapshot.bandit, arm)


def _compiles_alike(run: Run) -> None:
    if note := run.note:
        raise _Inapplicable(f"it is not compiled, because {note.partition(', because ')[2].rstrip('.')}")
    interpreted, simulation = list(_rounds(run, run.simulation())), run.simulation()
    if not compile_kernel(simulation):
        raise _Inapplicable("compiling failed")
    _require_same(interpreted, list(_rounds(run, simulation, "compiled")), "when compiled")
