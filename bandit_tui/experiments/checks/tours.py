"""Whether every stop of a scenario's tour can be shown."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bandit_tui.algorithms.spec import Algorithm
from bandit_tui.experiments.checks.verdict import Verdict
from bandit_tui.runs.scenario import Scenario
from bandit_tui.runs.twins import with_twin
from bandit_tui.scenario.tour_schema import Stop
from bandit_tui.study.cursor.cursor import Cursor
from bandit_tui.study.lessons import captions, tour
from bandit_tui.support.errors import InputError
from bandit_tui.support.text import counted, printable


@dataclass(frozen=True, eq=False)
class TourCheck:
    scenario: Scenario
    given: Sequence[Algorithm] = ()

    def __str__(self) -> str:
        return f"{printable(self.scenario.name)} tour"

    @property
    def inputs(self) -> Sequence[Path]:
        return (*self.scenario.inputs, *(path for one in self.given for path in one.inputs))

    def shows(self, algorithm: Algorithm) -> bool:
        return tour.uses_given(self.scenario.file.tour, [algorithm])

    def judge(self) -> Verdict:
        started, stops, mistakes = time.perf_counter(), self.scenario.file.tour, []
        for number, stop in enumerate(stops, 1):
            try:
                self._try(stop)
            except InputError as error:
                mistakes.append(printable(f"stop {number}: {error}"))
        return Verdict(
            printable(self.scenario.label),
            f"tour ({counted(len(stops), 'stop')})",
            "failed" if mistakes else "passed",
            "no mistakes",
            "\n".join(mistakes) or "every stop can be shown",
            seconds=time.perf_counter() - started,
        )

    def _try(self, stop: Stop) -> None:
        """Only an event needs rounds played: what can be filled in at round 0 can be at any round."""
        runs = tour.changed_runs(tour.runs_of(self.scenario, stop, self.given), stop)
        cursors = [Cursor(run) for run in with_twin(runs)]
        _, arm = tour.locate(cursors[0], stop)
        captions.wordings_of(stop, [cursor.at(0) for cursor in cursors], tour.view_of(stop, runs, arm))
