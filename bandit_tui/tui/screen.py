"""The main screen: keys become moves on the study's thread, and moments come back to be painted."""

import asyncio
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from textual.actions import parse
from textual.app import ComposeResult
from textual.binding import Binding, BindingType
from textual.screen import Screen

from bandit_tui.drawing.palette import THEMES
from bandit_tui.drawing.sheet import Sheet
from bandit_tui.study.session import modes, what_if
from bandit_tui.study.session.command import command_line
from bandit_tui.study.session.moment import Moment
from bandit_tui.study.session.study import Study
from bandit_tui.study.session.worker import LONG_SECONDS, Move, Worker
from bandit_tui.support.errors import InputError
from bandit_tui.support.memory import NO_MEMORY, is_for_want_of_memory
from bandit_tui.tui.actions import (
    ACTIONS,
    JUMPS,
    MOVES,
    NOT_FOR_RECORDS,
    NOT_FOR_VISITORS,
    Animation,
    Reply,
    textual_keys,
)
from bandit_tui.tui.canvas import Canvas
from bandit_tui.tui.pacing import Pacer
from bandit_tui.tui.playback import Playback
from bandit_tui.tui.preferences import Preferences
from bandit_tui.tui.speeds import DEFAULT_SPEED, speed_word
from bandit_tui.tui.tabs.experiment import Experiment
from bandit_tui.tui.tour import AutoTour
from bandit_tui.tui.viewer import Viewer


class MainScreen(Screen[None], inherit_bindings=False):
    # Priority bindings run in the order typed, so keys that follow one which opens a dialog reach the dialog.
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding(textual_keys(action), f"act({action.call!r})", priority=True) for action in ACTIONS
    ]

    def __init__(self, study: Study, viewer: Viewer, preferences: Preferences, pacer: Pacer) -> None:
        super().__init__()
        self.study, self.viewer, self.preferences, self.pacer = study, viewer, preferences, pacer
        study.loads_installed = not preferences.visitor
        viewer.show(study.settle())
        self.first_scenario = study.run.scenario.original()
        self.playback, self.tour = Playback(self), AutoTour(self)
        self.canvas = Canvas(self._draw, self.queue, preferences)
        self.worker = Worker(study, self.moment, partial(self.post, self._receive), preferences.precompile)
        self.progress = ""
        self._jump: asyncio.Task[object] | None = None
        self._next_frame: asyncio.TimerHandle | None = None
        self._next_look: asyncio.TimerHandle | None = None

    def compose(self) -> ComposeResult:
        yield self.canvas

    def on_mount(self) -> None:
        self.worker.start()
        self.call_after_refresh(self.worker.do, None)  # Looking ahead waits for the first frame.
        if self.preferences.auto_tour:
            self.queue("toggle_auto_tour")

    def on_unmount(self) -> None:
        self.worker.stop()
        self.viewer.bench.clear()

    @property
    def moment(self) -> Moment:
        return self.viewer.moment

    def queue(self, reply: Reply) -> None:
        """In line with the keys, so that no two things open a dialog at once."""
        self.app.call_later(self.carry_out, reply)

    def on_mouse_scroll_down(self) -> None:
        self.queue("select(1)")

    def on_mouse_scroll_up(self) -> None:
        self.queue("select(-1)")

    def _owners(self) -> Iterator[object]:
        yield from (self.viewer.tab, self.viewer, self.playback, self.tour, self)
        from bandit_tui.tui.asking import Asking  # Late, to keep the dialogs off the first frame.
        from bandit_tui.tui.opening import Opening

        yield from (Asking(self), Opening(self))

    async def action_act(self, call: str) -> None:
        """Every key and click comes here. One that was meant for a tab which has gone does nothing."""
        _, name, arguments = parse(call)
        method = f"action_{name}"
        if self._jump and name not in JUMPS:
            await self._jump
        if self.preferences.visitor and name in NOT_FOR_VISITORS:
            self.say(f"Visitors cannot {NOT_FOR_VISITORS[name]}.", is_error=True)
        elif name in NOT_FOR_RECORDS and self.viewer.moment.run.scenario.setting.is_record:
            self.say(NOT_FOR_RECORDS[name], is_error=True)
        elif name in MOVES and not hasattr(self.viewer.tab, method):
            (self.jump if name in JUMPS else self.move)(lambda study: MOVES[name](study, *arguments))
        elif owner := next((one for one in self._owners() if hasattr(one, method)), None):
            only_looks = owner in (self.viewer.tab, self.viewer)
            if reply := getattr(owner, method)(*arguments):
                await self.carry_out(reply)
            elif only_looks:
                self._looked()

    async def carry_out(self, reply: Reply) -> None:
        if self.app.return_code is not None:  # It is quitting, and could mount no dialog.
            return
        if isinstance(reply, str):
            await self.action_act(reply)
        elif isinstance(reply, Screen):
            self.playback.pause()
            self.paint()
            await (self.app.push_screen(reply) if self.is_active else self.app.switch_screen(reply))
        elif isinstance(reply, Generator):
            self._step_through(reply)
        elif callable(reply):
            self.jump(reply)

    def _step_through(self, steps: Animation) -> None:
        if seconds := next(steps, 0):
            self.set_timer(seconds, partial(self._step_through, steps))
        self.paint()

    def do(self, move: Move, *, quiet: bool = False) -> Future[str]:
        view = self.viewer.display

        def from_this_view(study: Study) -> None:
            study.see(view)
            move(study)

        self._watch_progress()
        return self.worker.do(from_this_view, quiet=quiet)

    def move(self, move: Move) -> None:
        self.playback.pause()
        self.do(move)

    def jump(self, move: Move) -> None:
        """The next key waits for it, briefly, so as to mean what it would on the screen that results."""
        self.playback.pause()
        self._jump = asyncio.create_task(asyncio.wait([self._shown(self.do(move))], timeout=LONG_SECONDS))

    def _shown(self, outcome: Future[str]) -> asyncio.Task[bool]:
        """Ends after whatever the study's thread sent before the outcome."""
        done = asyncio.Event()
        outcome.add_done_callback(lambda _: self.post(done.set))
        return asyncio.create_task(done.wait())

    async def finish(self, move: Move, *, quiet: bool = False) -> str:
        """Returns the move's error, if it has one."""
        await self._shown(future := self.do(move, quiet=quiet))
        return future.result()

    def say(self, text: str, *, is_error: bool = False) -> None:
        self.do(lambda study: study.tell(text, is_error=is_error))

    def post(self, handler: Callable[..., object], *arguments: object) -> None:
        """For other threads: run `handler` on this screen's own."""
        with suppress(RuntimeError):  # The app has ended.
            self.call_later(handler, *arguments)

    def _receive(self, news: Moment | Exception) -> None:
        if isinstance(news, Exception):
            if not is_for_want_of_memory(news):
                raise news
            self.app.exit(return_code=2, message=f"Error: {NO_MEMORY}")
            return
        if news.stopped:
            self.playback.pause()
        scenario, first = news.plan.chosen_runs[0].scenario, self.first_scenario
        if scenario.label == first.label and scenario.origin is not first.origin:  # It has been read again.
            self.first_scenario = scenario.original()
        self.tour.follow(self.moment, news)
        self.viewer.show(news)
        self.progress = ""
        self.paint()

    def _after(self, seconds: float, handler: Callable[[], None]) -> asyncio.TimerHandle:
        return asyncio.get_running_loop().call_later(seconds, self.call_later, handler)

    def _watch_progress(self) -> None:
        self._next_look = self._next_look or self._after(LONG_SECONDS, self._show_progress)

    def _show_progress(self) -> None:
        self._next_look = None
        if (progress := self.worker.progress) != self.progress:
            self.progress = progress
            self.paint()
        if self.worker.busy or progress:
            self._watch_progress()

    def _looked(self) -> None:
        """Repaint, and drop a notice that is about something earlier."""
        if self.moment.notice.text:
            self.say("")
        else:
            self.paint()

    def paint(self) -> None:
        """Now if the link has room, and otherwise once, later, with whatever is newest by then."""
        if self._next_frame:
            self._next_frame.cancel()
        delay = self.pacer.delay()
        self._next_frame = self._after(delay, self.paint) if delay else None
        if not delay:
            self.pacer.painted(answer=not self.progress)
            self.canvas.repaint()

    def _draw(self, sheet: Sheet) -> None:
        for experiment in self.viewer.new_experiments():
            self.run_worker(partial(self._run, experiment), thread=True)
        status = "touring" if self.tour.touring and not self.playback.playing else self.playback.status
        self.worker.want(self.viewer.draw(sheet, status, self.progress))
        if self.worker.busy:
            self._watch_progress()

    def _run(self, experiment: Experiment[Any]) -> None:
        try:
            experiment.run(partial(self.post, self.paint))
        except (InputError, MemoryError) as error:
            cause = error if isinstance(error, InputError) else "There is not enough memory."
            experiment.outcome = f"{cause} Press w to change the settings."
            experiment.over.set()
        self.post(self.paint)

    def action_cancel(self) -> None:
        """Whatever is uppermost: long work, play, a tour or quiz, a notice, the selection, the tab."""
        plan, viewer, playing = self.moment.plan, self.viewer, self.playback.playing
        if viewer.tab.interrupt():
            return self.paint()
        self.playback.pause()
        if self.progress:
            return self.worker.cancel()
        if not playing and (plan.visit or plan.quiz) and not plan.game:
            return self.jump(modes.leave_mode)
        if not playing and not self.moment.notice.text:
            keeps_arm = plan.game or viewer.display.arm is None  # A game always has one selected.
            viewer.action_turn_to("run" if keeps_arm else viewer.tab.name)
            viewer.look(arm=viewer.display.arm if keeps_arm else None)
        self._looked()

    def action_confirm(self) -> Reply:
        return (
            partial(modes.choose_arm, arm=self.viewer.scene.arm) if self.moment.plan.hides_future else "open"
        )

    def action_force(self) -> Reply:
        scene = self.viewer.scene
        if scene.by_hand:
            return "confirm"
        if scene.display.arm is not None:
            return partial(what_if.force, arm=scene.arm)
        self.say("Select the arm to force with ↑ ↓, then press f.")
        return None

    def action_shift_seed(self, by: int) -> None:
        """Play goes on."""
        self.do(partial(what_if.shift_seed, by=by))

    def action_copy_command(self) -> None:
        """On the study's thread, so that it follows the keys before it."""
        colours, speed = self.canvas.colours, self.playback.speed
        looks = ["--theme", colours] * (colours != self.preferences.theme)
        looks += ["--speed", speed_word(speed)] * (speed != DEFAULT_SPEED)

        def copy(study: Study) -> None:
            command = command_line(study.plan, study.given, looks)
            self.post(self.app.copy_to_clipboard, command)
            if "--mean" in command and not study.plan.view.true_means:
                study.tell("Copied the command. It gives the true means, so press t to see it here.")
            else:
                study.tell(f"Copied: {command}")

        self.do(copy)

    def action_next_theme(self) -> None:
        self.canvas.colours = THEMES[(THEMES.index(self.canvas.colours) + 1) % len(THEMES)]
        self.app.theme = f"bandit-{self.canvas.colours}"
        self._looked()

    def action_quit(self) -> None:
        self.app.exit()
