"""The actions that open another scenario: from the list, by browsing, or through a data file's preview."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bandit_tui.runs.finding import data_file_named
from bandit_tui.runs.loading import reading_of
from bandit_tui.runs.run import Run
from bandit_tui.runs.scenario import Scenario
from bandit_tui.scenario.catalog import bundled_scenarios
from bandit_tui.study.session import what_if
from bandit_tui.study.session.study import Study
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import is_folder, typed_path
from bandit_tui.tui.actions import Reply
from bandit_tui.tui.dialogs.browser import Browser
from bandit_tui.tui.dialogs.picker import Choice, Picker

if TYPE_CHECKING:
    from bandit_tui.runs.previewing import Request
    from bandit_tui.tui.screen import MainScreen

_BROWSE, _READ_AGAIN = "browse…", "read again…"


class Opening:
    def __init__(self, screen: "MainScreen") -> None:
        self.screen, self.visitor = screen, screen.preferences.visitor
        self.runs = screen.moment.plan.chosen_runs
        self.scenario = self.runs[0].scenario

    def action_choose_scenario(self) -> Picker:
        first, entries = self.screen.first_scenario, bundled_scenarios()
        width, choices = max(len(entry.name) for entry in entries), []
        known: dict[str, Scenario | str] = {entry.name: entry.name for entry in entries}
        if first.label not in known:
            known[first.label] = first
            title = first.title_for(self.screen.viewer.display.true_means)
            choices.append(Choice(first.label, title, first.report or first.description, "Yours"))
        choices += [] if self.visitor else self._ways_to_a_file()
        for one in entries:
            label = f"{one.name:<{width}}  {one.title}{'  ← start here' * (one is entries[0])}"
            choices.append(Choice(one.name, label, one.description, one.week.heading, about=one.about))

        def pick(key: str) -> Reply:
            if key in known:
                return lambda study: what_if.open_runs(study, [Run(known[key])])
            if self.visitor:
                raise InputError("Visitors can open only the scenarios in this list.")
            if key == _READ_AGAIN and (path := self.scenario.origin.data_path):
                return partial(self._read_again, path=path)
            if key == _BROWSE:
                return Browser(self._folder(), self._opener)
            path = typed_path(key)
            return Browser(path, self._opener) if is_folder(path) else self._opener(key)

        also = "" if self.visitor else "a file's path"
        return Picker("Open a scenario", choices, pick, self.scenario.label, also)

    def _ways_to_a_file(self) -> list[Choice]:
        about = "A scenario, or your own data: a table of rewards, a log or a list of arms."
        choices = [Choice(_BROWSE, "Browse for a file…", about, "Yours")]
        if path := self.scenario.origin.data_path:
            label = f"Read {path.name} another way…"
            choices.append(Choice(_READ_AGAIN, label, self.scenario.report, "Yours"))
        return choices

    def _folder(self) -> Path:
        """That of the data on show, or else the working folder."""
        path = self.scenario.origin.data_path
        return path.parent if path else Path()

    def _opener(self, source: str | Path) -> Reply:
        return partial(self._open, source=source)

    def _open(self, study: Study, source: str | Path) -> None:
        """A data file that is refused is previewed, if it has columns to show."""
        try:
            run = Run(source)
        except InputError as refusal:
            if not (path := data_file_named(source)):
                raise
            from bandit_tui.runs.previewing import Request  # Late, since it brings in polars.

            if not (request := Request(path, {}, refusal=refusal)).drafts:
                raise
            self.screen.post(self._preview, request)
        else:
            what_if.open_runs(study, [run])

    def _read_again(self, study: Study, path: Path) -> None:
        """Keeps the horizon, the seed and any algorithm that was chosen."""
        from bandit_tui.runs.previewing import Request

        file = self.scenario.file
        keys = reading_of(file).given() | {
            key: getattr(file, key) for key in ("horizon", "seed") if getattr(file, key)
        }
        algorithms = [run.algorithm for run in self.runs]
        is_default = algorithms == [Run(self.scenario).algorithm]
        if not (request := Request(path, keys, [] if is_default else algorithms)).drafts:
            raise InputError(f"{path} has changed, and shows no columns now. Open it to see why.")
        self.screen.post(self._preview, request)

    def _preview(self, request: "Request") -> None:
        from bandit_tui.tui.dialogs.preview import Preview

        def open_runs(runs: Sequence[Run]) -> None:
            if runs:
                self.screen.queue(partial(what_if.open_runs, runs=runs))

        preferences = replace(self.screen.preferences, theme=self.screen.canvas.colours)
        self.screen.queue(Preview(request, preferences, open_runs))
