import threading
from collections.abc import Generator
from dataclasses import replace
from functools import partial
from typing import Any

from bandit_tui.drawing.pages import lab
from bandit_tui.drawing.scene import Scene
from bandit_tui.drawing.sheet import Area
from bandit_tui.experiments.lab.concentration import LAB_KEYS, Lab
from bandit_tui.study.session.study import Study
from bandit_tui.tui.actions import Animation, Reply
from bandit_tui.tui.speeds import neighbour
from bandit_tui.tui.tabs.experiment import Experiment
from bandit_tui.tui.tabs.tab import Tab

_SIZES = (1, 2, 3, 4, 6, 10, 16, 25, 40, 64, 100, 160, 250, 400, 640, 1000, 1600, 2500, 4000, 6400, 10_000)
_EPSILONS = (0.005, 0.01, 0.02, 0.03, 0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 1.0, 2.0)
_BEAT_SECONDS = 0.5
_HINTS = {
    "distribution": "bernoulli, uniform or gaussian",
    "mean": "",
    "sd": "for gaussian",
    "m": "draws in each mean",
    "epsilon": "from μ to the tail, and the second coin",
    "delta": "an interval's chance of missing",
}


def _drawn(asked: Lab, _: threading.Event) -> Generator[Lab, None, None]:
    """With its draws made, so that showing it is quick."""
    asked.report()
    yield asked


class LabTab(Tab):
    hints = {"step(1)": "more draws", "select(-1)": "larger ε"} | {"toggle_play": "play"}
    hints |= {"next_panel": "view", "settings": "settings"}
    has_timeline = False
    _playing: Animation | None = None
    _shown: Lab | str = "Drawing samples…"
    _together = False
    """Whether the window is large enough to show a topic's plots at once."""

    @property
    def settings(self) -> Lab:
        return self.viewer.display.lab or Lab()

    def _change(self, **changes: Any) -> None:
        self.viewer.look(lab=replace(self.settings, **changes))

    def wanted(self) -> Experiment[Lab]:
        """The last lab stays on screen meanwhile."""
        return Experiment(self.settings, partial(_drawn, self.settings), self._shown)

    def status(self, playback: str) -> str:
        return "playing" if self._playing else "paused"

    def draw(self, area: Area, scene: Scene) -> None:
        self._shown = self.viewer.bench.find(self.wanted()).outcome
        visit = scene.moment.plan.visit  # Its caption is about one plot.
        self._together = lab.is_roomy(area) and not (visit and visit.view.tab == self.name)
        lab.draw(area, self._shown, scene.panel, together=self._together)

    def action_next_panel(self) -> None:
        panel = self.viewer.display.panel
        self.viewer.look(panel=lab.other_topic(panel) if self._together else panel + 1)

    def leave(self) -> None:
        if self._playing:
            self._playing.close()
        self._playing = None

    def _grow(self) -> Animation:
        for m in _SIZES:
            self._change(m=m)
            yield _BEAT_SECONDS
        self._playing = None

    def action_toggle_play(self) -> Reply:
        if self._playing:
            self.leave()
        else:
            self._playing = self._grow()
        return self._playing

    def action_step(self, by: int) -> None:
        self.leave()
        self._change(m=neighbour(_SIZES, self.settings.m, up=by > 0))

    def action_select(self, by: int) -> None:
        self._change(epsilon=neighbour(_EPSILONS, self.settings.epsilon, up=by < 0))

    def action_settings(self) -> Reply:
        from bandit_tui.tui.dialogs.form import Field, Form, Values

        now = {key: str(value) for key in _HINTS if (value := getattr(self.settings, key)) is not None}
        fields = [
            Field(key, now.get(key, ""), hint, "default", LAB_KEYS[key]) for key, hint in _HINTS.items()
        ]

        def apply(study: Study, values: Values) -> None:
            study.change(view=study.plan.view.imposed(lab=Lab(**values)))

        return Form("Lab", fields, apply)
