"""Finished frames of the app, drawn with no terminal."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

from bandit_tui.drawing.glyphs import Charset
from bandit_tui.drawing.sheet import Sheet
from bandit_tui.study.session import modes
from bandit_tui.study.session.extras import with_extras
from bandit_tui.study.session.study import Study
from bandit_tui.support.errors import InputError
from bandit_tui.tui.viewer import Viewer

# In rounds × (arms + 10). A count and not a time, so that every machine draws the same timeline.
_WORTH_PLAYING_AHEAD = 1_500_000
_CLOSING_SECONDS = 2.0


class Frame(NamedTuple):
    sheet: Sheet
    seconds: float
    """How long it stays."""


class Camera:
    def __init__(self, study: Study, viewer: Viewer, size: tuple[int, int], charset: Charset) -> None:
        self.study, self.viewer = study, viewer
        self._size, self._charset = size, charset

    def still(self, status: str = "paused") -> Sheet:
        """With everything that the app would fill in over time."""
        study, viewer = self.study, self.viewer
        self._play_ahead()
        study.tell("")
        moment = study.settle()
        if moment.notice.is_error:
            raise InputError(moment.notice.text)
        viewer.show(moment)
        for experiment in viewer.new_experiments():
            experiment.run()
        extras = viewer.draw(sheet := Sheet(*self._size, self._charset), status)
        if (fuller := with_extras(moment, extras)) is not moment:
            viewer.show(fuller)
            viewer.draw(sheet := Sheet(*self._size, self._charset), status)
        return sheet

    def _play_ahead(self) -> None:
        """So that the timeline marks the events to come."""
        setting, cursors = self.study.run.scenario.setting, self.study.plan.cursors
        affordable = _WORTH_PLAYING_AHEAD // (setting.arms + 10)
        if not setting.open_ended:  # Only the first run's events are marked, and all or none of them.
            cursors = cursors[:1] if setting.horizon <= affordable else ()
        for cursor in cursors:
            if cursor.explored < (last := min(cursor.replay.last_playable, affordable)):
                with suppress(InputError):  # A policy that fails later has not failed yet.
                    cursor.replay.at(last)

    def span(self, last: int, count: int, seconds: float) -> Iterator[Frame]:
        """`count` frames, evenly spaced from the study's round to `last`, which comes after `seconds`."""
        first, steps = self.study.plan.round, count - 1
        for step in range(steps):
            self.study.go_to(first + (last - first) * step // steps)
            yield Frame(self.still("playing"), seconds / steps)
        self.study.go_to(last)
        yield Frame(self.still(), _CLOSING_SECONDS)

    def tour(self) -> Iterator[Frame]:
        """From the study's stop to the last, with each answer after its question."""
        while visit := self.study.plan.visit:
            yield Frame(self.still("touring"), visit.reading_seconds)
            if modes.tour_is_over(self.study.plan):
                return
            modes.advance_tour(self.study)
