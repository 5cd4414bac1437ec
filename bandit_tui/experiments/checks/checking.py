"""Finds the `[[expect]]` blocks and the tours of files and folders, and checks them."""

from collections import defaultdict
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from bandit_tui.core.display.displayed import Displayed, Section
from bandit_tui.core.display.table import Columns, columns_of, table_of
from bandit_tui.core.job import guessed_seconds, worth_compiling
from bandit_tui.experiments.arguments import Algorithms, algorithms_in
from bandit_tui.experiments.batch.workers import job_count, processes
from bandit_tui.experiments.checks.expectation import Expectation, Kept
from bandit_tui.experiments.checks.tours import TourCheck
from bandit_tui.experiments.checks.verdict import Verdict, judge
from bandit_tui.runs.loading import ScenarioLike, load_scenario
from bandit_tui.runs.scenario import Scenario
from bandit_tui.scenario.catalog import bundled_scenarios
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import is_folder
from bandit_tui.support.text import counted

Check = Expectation | TourCheck

_WORTH_PROCESSES_KERNELS = 4


@dataclass(frozen=True, repr=False)
class CheckReport(Displayed):
    verdicts: tuple[Verdict, ...]

    def __bool__(self) -> bool:
        """So that `assert check(...)` means what it says."""
        return self.passed

    @property
    def passed(self) -> bool:
        return all(verdict.passed for verdict in self.verdicts)

    def count(self, status: str) -> int:
        return sum(verdict.status == status for verdict in self.verdicts)

    def report(self) -> dict[str, Any]:
        """What `check --json` prints."""
        return {"passed": self.passed, "checks": [verdict.report() for verdict in self.verdicts]}

    def _heading(self) -> str:
        return f"{self.count('passed'):,} of {counted(len(self.verdicts), 'check')} passed"

    def _gist(self) -> str:
        return "; ".join(
            f"{one.status}: {one.title} ({one.actual})" for one in self.verdicts if not one.passed
        )

    def _columns(self) -> Columns:
        return columns_of([verdict.report() for verdict in self.verdicts])

    def _sections(self) -> Iterator[Section]:
        """Failures come first, since a long table is cut short."""
        yield table_of(
            columns_of([one.report() for one in sorted(self.verdicts, key=lambda one: one.passed)])
        )


def scenario_files(folder: Path) -> list[Path]:
    return [
        path
        for path in sorted(folder.rglob("*.[tT][oO][mM][lL]"))
        if path.name not in ("pyproject.toml", "ruff.toml")
        and not any(
            part.startswith(".") or part == "site-packages" for part in path.relative_to(folder).parts
        )
    ]


def _scenarios_in(source: ScenarioLike, **opening: Any) -> list[Scenario]:
    """Those that have something to check, of which there must be one."""
    files: Sequence[ScenarioLike] = scenario_files(Path(str(source))) if is_folder(source) else [source]
    scenarios = [load_scenario(one, **opening) for one in files]
    if found := [scenario for scenario in scenarios if scenario.file.expect or scenario.file.tour]:
        return found
    label = source if isinstance(source, str | Path) else scenarios[0].label
    raise InputError(f"{label} has no [[expect]] or [[tour]] block, so there is nothing to check. Add one.")


def expectations(
    *sources: ScenarioLike, algorithms: Algorithms = (), world: object = None, load_code: bool = False
) -> list[Check]:
    """Those of these scenarios, files and folders; with none, of the bundled scenarios.

    `algorithms` are tested by every block that names no algorithm, and by those that name their class.
    `world` and `load_code` are as for `load_scenario`.
    """
    supplied = algorithms_in(algorithms)
    scenarios = [
        scenario for source in sources for scenario in _scenarios_in(source, world=world, load_code=load_code)
    ]
    found: list[Check] = []
    for scenario in scenarios or (load_scenario(entry.name) for entry in bundled_scenarios()):
        for number in range(1, len(scenario.file.expect) + 1):
            found += Expectation.of(scenario, number, supplied)
        found += [TourCheck(scenario, supplied)] if scenario.file.tour else []
    for algorithm in supplied:
        if not any(
            one.shows(algorithm) if isinstance(one, TourCheck) else one.algorithm.policy is algorithm.policy
            for one in found
        ):
            raise InputError(
                f"no block tests {algorithm.name}, since each names another algorithm. "
                f'Remove a block\'s algorithm, or set algorithm = "{algorithm.policy.__name__}".'
            )
    return found


def _judge(one: Check, jobs: int | None = None) -> Verdict:
    return one.judge() if isinstance(one, TourCheck) else judge(one, jobs)


def verify(expectation: Check) -> None:
    """Raise AssertionError unless it is met. For pytest."""
    __tracebackhide__ = True
    if not (verdict := _judge(expectation)).passed:
        raise AssertionError(f"{expectation}\n{verdict.details}")


def _kernel_of(expectation: Expectation) -> tuple[Any, ...]:
    """Expectations that agree in this run on the same compiled code."""
    policies = (algorithm.policy for algorithm in expectation.algorithms)
    scenario = expectation.scenario
    return *policies, type(scenario.environment()), scenario.setting.bounded, scenario.shuffles


def _judge_all(group: Iterable[Expectation]) -> list[Verdict]:
    return [judge(expectation, jobs=1) for expectation in group]


def checking(found: Sequence[Check], jobs: int | None = None) -> Generator[Verdict, None, None]:
    """A verdict for each, in order. Compiling holds the GIL, so many kernels are spread over processes."""
    kept: defaultdict[Scenario, Kept] = defaultdict(dict)
    found = [replace(one, kept=kept[one.scenario]) if isinstance(one, Expectation) else one for one in found]
    groups: dict[tuple[Any, ...], list[Expectation]] = {}
    for one in found:
        if isinstance(one, Expectation):
            groups.setdefault(_kernel_of(one), []).append(one)
    compiled = sum(
        worth_compiling(
            guessed_seconds(sum(one.sample_sizes[0] * one.likely_rounds for one in group), arms=10)
        )
        for group in groups.values()
    )
    if (jobs := job_count(jobs)) == 1 or compiled < _WORTH_PROCESSES_KERNELS:
        yield from (_judge(one, jobs) for one in found)
        return
    with processes(min(jobs, len(groups))) as pool:
        futures = [(group, pool.submit(_judge_all, group)) for group in groups.values()]
        places = {one: (future, place) for group, future in futures for place, one in enumerate(group)}
        for one in found:
            yield one.judge() if isinstance(one, TourCheck) else places[one][0].result()[places[one][1]]


def check(
    *sources: ScenarioLike, algorithms: Algorithms = (), jobs: int | None = None, world: object = None
) -> CheckReport:
    """Check all their `expectations`. See docs/checks.md."""
    with closing(checking(expectations(*sources, algorithms=algorithms, world=world), jobs)) as verdicts:
        return CheckReport(tuple(verdicts))
