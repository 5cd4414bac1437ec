"""Playing the run at a chosen speed."""

import asyncio
import time
from functools import partial
from typing import TYPE_CHECKING

from textual.worker import Worker

from bandit_tui.study.session.study import Study
from bandit_tui.tui.pacing import CALM_RATE, TOP_RATE
from bandit_tui.tui.speeds import DEFAULT_SPEED, SPEEDS, TOP_SPEED, neighbour

if TYPE_CHECKING:
    from bandit_tui.tui.screen import MainScreen

# A stall, such as a suspended laptop, is not made up for.
_MOST_CATCH_UP_SECONDS = 1.0


class Playback:
    def __init__(self, screen: "MainScreen") -> None:
        self._screen, self.speed = screen, screen.preferences.speed
        self.playing: Worker[None] | None = None
        self._played_until = 0.0

    @property
    def status(self) -> str:
        speed = "max" if self.speed == TOP_SPEED else f"{self.speed:,}/s"
        return f"{'playing' if self.playing else 'paused'} {speed}"

    def pause(self) -> None:
        if self.playing:
            self.playing.cancel()
        self.playing, self._screen.pacer.rate = None, TOP_RATE

    def _start(self, seconds_ago: float) -> None:
        self.pause()
        self._played_until = time.monotonic() - seconds_ago
        self.playing = self._screen.run_worker(self._play, group="play")
        self._screen.pacer.rate = CALM_RATE if self.speed <= DEFAULT_SPEED else TOP_RATE

    async def _play(self) -> None:
        """One frame is worked out at a time, and only when it can be sent, so none is ever queued."""
        screen, beat = self._screen, 1 / self.speed
        seconds = min(0.1, screen.pacer.frame_seconds / 2)  # The rest of a frame's time is for drawing it.
        while True:
            while (delay := max(screen.pacer.delay(), self._played_until + beat - time.monotonic())) > 0:
                await asyncio.sleep(delay)
            now = time.monotonic()
            self._played_until = max(self._played_until, now - _MOST_CATCH_UP_SECONDS - beat)
            rounds = int((now - self._played_until) * self.speed + 1e-6)
            self._played_until += rounds * beat
            await screen.finish(partial(Study.play, rounds=rounds, seconds=seconds))
            if screen.moment.finished:
                self.pause()
                return screen.paint()

    def action_toggle_play(self) -> None:
        screen = self._screen
        if self.playing:
            self.pause()
        elif screen.viewer.scene.by_hand:
            screen.say("You are playing by hand: Enter pulls the selected arm, and m stops.")
        else:
            if screen.moment.finished:
                screen.do(lambda study: study.go_to(0))
            self._start(1 / self.speed)
        screen.paint()

    def action_change_speed(self, by: int) -> None:
        self.action_set_speed(neighbour(SPEEDS, self.speed, up=by > 0))

    def action_set_speed(self, speed: int) -> None:
        self.speed = speed
        if self.playing:
            self._start(0)
        self._screen.paint()
