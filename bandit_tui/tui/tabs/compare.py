from collections.abc import Callable
from functools import partial

from bandit_tui.drawing.pages import compare
from bandit_tui.drawing.scene import Scene, nearest
from bandit_tui.drawing.sheet import Area
from bandit_tui.experiments.compare.comparison import Comparison
from bandit_tui.experiments.compare.sweeps import Outcome
from bandit_tui.scenario.tabs import EXAMPLES
from bandit_tui.study.comparing import CompareSettings, rivals_of
from bandit_tui.study.session import what_if
from bandit_tui.study.session.study import Study
from bandit_tui.support.numbers import whole_number
from bandit_tui.tui.actions import Reply
from bandit_tui.tui.tabs.experiment import Experiment, comparison
from bandit_tui.tui.tabs.tab import Tab


class CompareTab(Tab):
    has_timeline = False

    @property
    def hints(self) -> dict[str, str]:
        scene = self.viewer.scene
        if scene.blind:
            return {"toggle_truth": "true means"}
        choosing = {"select(1)": "row", "step(1)": "column"} if compare.offers_runs(scene) else {}
        scale = {"toggle_log": "log axis"} if compare.has_log_axis(scene) else {}
        return {**choosing, "next_panel": "view", **scale, "settings": "runs, sweep"}

    def wanted(self) -> Experiment[Outcome] | None:
        viewer = self.viewer
        return (
            None if viewer.scene.blind else comparison(viewer.display.compare, viewer.moment.plan.chosen_runs)
        )

    @property
    def outcome(self) -> Outcome | str:
        return self.viewer.bench.find(wanted).outcome if (wanted := self.wanted()) else ""

    @property
    def running(self) -> Experiment[Outcome] | None:
        found = self.viewer.bench.find(wanted) if (wanted := self.wanted()) else None
        return found if found and not found.over.is_set() else None

    @property
    def column(self) -> int:
        return EXAMPLES.index(self.viewer.display.example)

    def status(self, playback: str) -> str:
        return "running (Esc)" if self.running else ""

    def draw(self, area: Area, scene: Scene) -> None:
        compare.draw(area, scene, outcome := self.outcome, self._selected_row(outcome), self.column)

    def _selected_row(self, outcome: Outcome | str, by: int = 0) -> int:
        """The user's choice, or else the algorithm that the other tabs show."""
        row = self.viewer.display.row
        if not isinstance(outcome, Comparison):
            return 0 if isinstance(outcome, str) else nearest((row or 0) + by, len(outcome.points))
        specs = [result.algorithm for result in outcome.results]
        shown = self.viewer.moment.plan.chosen_runs[0].algorithm.spec
        return nearest((specs.index(shown) if row is None and shown in specs else row or 0) + by, len(specs))

    def interrupt(self) -> bool:
        if running := self.running:
            running.stop("Cancelled. Press w, then Enter, to start again.")
        return running is not None

    def action_step(self, by: int) -> None:
        self.viewer.look(example=EXAMPLES[nearest(self.column + by, len(EXAMPLES))])

    def action_select(self, by: int) -> None:
        if not isinstance(self.outcome, str):
            self.viewer.look(row=self._selected_row(self.outcome, by))

    def action_toggle_play(self) -> None:
        """There is nothing to play."""

    def action_open(self) -> Reply:
        return self.action_open_example(self.viewer.display.row, self.column)

    def action_open_example(self, row: int | None, column: int) -> Reply:
        if not (isinstance(outcome := self.outcome, Comparison) and compare.offers_runs(self.viewer.scene)):
            return None
        self.viewer.look(row=row, example=(which := EXAMPLES[column]))
        result = outcome.results[self._selected_row(outcome)]
        run = result.run(getattr(result, which).run)
        return partial(what_if.open_example, run=run, rank=f"the {which} of {result.runs:,}")

    def action_settings(self) -> Reply:
        from bandit_tui.tui.dialogs.form import Field, Form, Values

        if self.viewer.scene.blind:  # What a sweep refuses would tell of the means.
            return None
        shown, (runs, over, chosen) = self.viewer.moment.plan.chosen_runs, self.viewer.display.compare
        specs, rivals = (" ".join(one.spec for one in some) for some in (chosen, rivals_of(shown)))
        fields = [
            Field("runs", f"{runs:,}", "of each algorithm", read=whole_number),
            Field("algorithms", specs, "specs, with spaces between", rivals),
            Field("sweep", over, "c=1,2  gap=0..0.5  arms:root=4..64", "none"),
        ]

        def apply(study: Study, values: Values) -> Callable[[], None]:
            algorithms = tuple(map(study.algorithm_named, values.get("algorithms", "").split()))
            asked = CompareSettings(values["runs"], values.get("sweep", ""), algorithms)
            asked.growing(shown).close()
            if asked != study.plan.view.compare:
                study.change(view=study.plan.view.imposed(compare=asked, row=None))
            return self.viewer.bench.clear

        return Form("Compare", fields, apply)
