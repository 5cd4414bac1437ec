"""A cursor over one run: its state at any round, its past and its events."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, cast

import numpy as np

from bandit_tui.core.job import loaded_kernel
from bandit_tui.core.simulation import Simulation
from bandit_tui.core.snapshot import Snapshot
from bandit_tui.problems.views import Views
from bandit_tui.runs.run import Run
from bandit_tui.study.cursor.events import Event, EventKind, between
from bandit_tui.study.cursor.history import RING_ROUNDS, History
from bandit_tui.study.cursor.posteriors import PosteriorLog
from bandit_tui.study.cursor.readings import BAND_DEVIATIONS
from bandit_tui.study.cursor.replay import Replay
from bandit_tui.study.cursor.watcher import Watcher
from bandit_tui.support.arrays import Floats, Ints
from bandit_tui.support.cancel import Token, check


def watched(run: Run) -> Simulation:
    """At round 0."""
    simulation = run.simulation(on_screen=True)
    simulation.recorder = Watcher(simulation.game)
    return simulation


def watcher_of(simulation: Simulation) -> Watcher:
    return cast(Watcher, simulation.recorder)


class Curve(NamedTuple):
    rounds: Ints
    values: Floats


class ArmCurves(NamedTuple):
    estimates: Curve
    lcbs: Curve
    ucbs: Curve
    scores: Curve


def _curve_of(simulation: Simulation, samples: np.ndarray, now: float) -> Curve:
    """The samples that the simulation has passed, and then its own value."""
    watcher = watcher_of(simulation)
    rounds = np.append(watcher.history.rounds[: watcher.samples], simulation.t)
    return Curve(rounds, np.append(samples[: watcher.samples], now).astype(np.float64))


def _gauge_curves(simulation: Simulation) -> list[Curve]:
    simulation.game.gauge(now := np.zeros(3))
    return [
        _curve_of(simulation, *one) for one in zip(watcher_of(simulation).history.gauges.T, now, strict=True)
    ]


class Leg(NamedTuple):
    """The rounds that follow the state `before`."""

    before: Simulation
    arms: Ints
    """A row for each round."""
    headlines: Floats


@dataclass(frozen=True, eq=False)
class RunSoFar:
    """One run at one round, with its past. It never changes, so another thread may draw it."""

    run: Run
    snapshot: Snapshot
    events: tuple[Event, ...]
    """In order, up to `explored`, which may lie ahead."""
    explored: int
    explored_to_end: bool
    posteriors: PosteriorLog

    @cached_property
    def views(self) -> Views:
        return self.run.views(self.snapshot)

    @property
    def watcher(self) -> Watcher:
        return watcher_of(self.snapshot.simulation)

    @property
    def events_so_far(self) -> tuple[Event, ...]:
        return between(self.events, 0, self.snapshot.round)

    @property
    def events_now(self) -> tuple[Event, ...]:
        return between(self.events, self.snapshot.round - 1, self.snapshot.round)

    def _curve(self, samples: np.ndarray, now: float) -> Curve:
        return _curve_of(self.snapshot.simulation, samples, now)

    def headline_curve(self) -> Curve:
        return self._curve(self.watcher.history.headlines, self.snapshot.headline)

    def reward_curve(self) -> Curve:
        return self._curve(self.watcher.history.rewards, self.snapshot.game.known_reward())

    def gauge_curves(self) -> list[Curve]:
        """The evidence, the number that decides the stop, and its target."""
        return _gauge_curves(self.snapshot.simulation)

    def pulls_curve(self, arm: int) -> Curve:
        return self._curve(self.watcher.history.pulls[:, arm], self.snapshot.bandit.pulls[arm])

    def rewards_seen_curve(self, arm: int) -> Curve:
        return self._curve(self.watcher.history.counts[:, arm], self.snapshot.bandit.counts[arm])

    def curves(self, arm: int) -> ArmCurves:
        snapshot, past = self.snapshot, self.watcher.history.readings[:, :, arm].T
        now = (snapshot.estimates, snapshot.lcbs, snapshot.ucbs, snapshot.scores)
        return ArmCurves(*(self._curve(row, values[arm]) for row, values in zip(past, now, strict=True)))

    def true_mean_curve(self, arm: int) -> Curve:
        past, now = self.watcher.history.true_means, self.snapshot.true_means[arm]
        if past.shape[1]:
            return self._curve(past[:, arm], now)
        return Curve(np.array([0, self.snapshot.bandit.horizon]), np.full(2, now))

    def posterior_curves(self, arm: int) -> list[Curve]:
        """The posterior's mean, and the lower and upper edge of its band."""
        snapshot = self.snapshot
        rounds, past = self.posteriors.before(snapshot.round, arm)
        beliefs = [*past, snapshot.simulation.policy.shown_posterior(snapshot.bandit, arm)]
        bands = np.array([(one.mean, *one.within(BAND_DEVIATIONS)) for one in beliefs])
        return [Curve(np.append(rounds, snapshot.round), values) for values in bands.T]


class Cursor:
    """Not for use from two threads at once."""

    def __init__(self, run: Run) -> None:
        self.run = run
        first = watched(run)
        watcher = watcher_of(first)
        watcher.take_sample(first)
        self._posteriors = PosteriorLog(first)
        self.replay = Replay(run, first, self._posteriors)
        self._history: History = watcher.history
        self._events: tuple[Event, ...] = ()
        self.seconds_to_explore = 1.5
        """How much spare time may still go into finding the events ahead."""

    @property
    def explored(self) -> int:
        return self.replay.furthest.t

    @property
    def events(self) -> tuple[Event, ...]:
        """All events up to `explored`."""
        fresh = self._history.events[len(self._events) : watcher_of(self.replay.furthest).events].tolist()
        if fresh:
            self._events += tuple(Event(t, EventKind(kind), arm) for t, kind, arm in fresh)
        return self._events

    def explored_curve(self) -> Curve:
        """Of what the Run tab charts."""
        furthest = self.replay.furthest
        if self.run.scenario.setting.seeks_best:
            return _gauge_curves(furthest)[0]
        return _curve_of(furthest, self._history.headlines, furthest.game.headline())

    def at(self, t: int) -> RunSoFar:
        simulation = self.replay.at(self.run.round_from(t))
        watcher = watcher_of(simulation)
        # No round is played: this only lets compiled code work out thousands of arms' numbers.
        watcher.surveying = True
        try:
            simulation.work(simulation.t, loaded_kernel(simulation))
        finally:
            watcher.surveying = False
        snapshot = self.run.snapshot(simulation, watcher.numbers)
        to_end = self.replay.furthest.done
        return RunSoFar(self.run, snapshot, self.events, self.explored, to_end, self._posteriors)

    def stretches(self, after: int, until: int) -> Iterator[Leg]:
        """Every round in (after, until], in pieces that start small."""
        before, length = self.replay.at(after), 64
        while before.t < until and not before.done:
            end = min(until, before.t + length)
            with Token(report=lambda *_: None):  # One piece's progress says nothing of the whole.
                following = self.replay.play(before, end, [])
            slots = np.arange(before.t + 1, following.t + 1) % RING_ROUNDS
            yield Leg(before, self._history.ring_arms[slots], self._history.ring_headlines[slots])
            before, length = following, min(RING_ROUNDS, 4 * length)
            if before.t < until:
                check("searching", (before.t - after) / (until - after))

    @cached_property
    def _tallied(self) -> Replay:
        return Replay(self.run, self.run.simulation(realised=True))

    def all_values(self, t: int) -> dict[str, Any]:
        """The costly metrics too, from a second pass over the run."""
        return self.run.snapshot(self._tallied.at(t)).values
