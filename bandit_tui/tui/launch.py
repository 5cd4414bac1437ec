"""Running the app in this process's terminal, and leaving that terminal as it was found."""

import asyncio
import gc
import os
import sys
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from bandit_tui.drawing.palette import Theme
from bandit_tui.study.session.study import Study
from bandit_tui.support.errors import InputError
from bandit_tui.support.memory import require_room_for
from bandit_tui.tui.preferences import Preferences
from bandit_tui.tui.viewer import Viewer

if TYPE_CHECKING:
    from bandit_tui.runs.previewing import Request
    from bandit_tui.runs.scenario import Scenario
    from bandit_tui.tui.app import ThemedApp
    from bandit_tui.tui.terminal import Terminal


def has_terminal() -> bool:
    return all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def require_terminal() -> None:
    if not has_terminal():
        raise InputError(
            "the app needs a terminal. Without one, use bandit-tui run, or snapshot for a picture."
        )
    if os.environ.get("TERM") in ("dumb", "unknown"):
        raise InputError(f"the app cannot draw on TERM={os.environ['TERM']}. Use bandit-tui run instead.")


def default_theme() -> Theme:
    """With few colours or none, only the terminal's own are sure to be readable."""
    from rich.console import Console

    many_colours = Console(force_terminal=True).color_system in ("256", "truecolor")
    return "dark" if many_colours and not os.environ.get("NO_COLOR") else "terminal"


def prepare_environment() -> None:
    # Textual holds each paint until its next tick. The pacer, not that clock, limits our frames.
    os.environ["TEXTUAL_FPS"] = "500"
    # A worker pool's tracker would complain, after the app has gone, of what it is there to clean up.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    if not os.environ.get("NO_COLOR"):
        os.environ.pop("NO_COLOR", None)  # Empty means unset, but not to Textual.
    if os.isatty(1):
        # Once exported, these would overrule every resize.
        os.environ.pop("COLUMNS", None)
        os.environ.pop("LINES", None)


@cache
def _take_terminal() -> "Terminal | None":
    """Once, before Textual is imported."""
    require_room_for("textual")
    prepare_environment()
    # A key press must not queue behind the compiler's thread, or behind a sweep of the collector.
    sys.setswitchinterval(0.0001)
    from bandit_tui.tui.terminal import Terminal

    return None if sys.platform == "win32" else Terminal()


async def _show(app: "ThemedApp") -> None:
    gc.freeze()
    gc.set_threshold(20_000, 50, 1_000)
    gc.enable()
    await (terminal.run(app) if (terminal := _take_terminal()) else app.run_async())


def _end(status: int) -> NoReturn:
    from bandit_tui.tui.terminal import end_process

    sys.stdout.flush()
    sys.stderr.flush()
    end_process(status)


def launch(study: Study, viewer: Viewer, preferences: Preferences) -> NoReturn:
    _take_terminal()
    from bandit_tui.tui.app import BanditApp

    async def run(app: BanditApp) -> NoReturn:
        await _show(app)
        _end(app.return_code or 0)

    asyncio.run(run(BanditApp(study, viewer, preferences)))


def launch_preview(request: "Request", preferences: Preferences) -> "Scenario | None":
    """What the user makes of a data file, before there is a run to show. None if they leave."""
    _take_terminal()
    from bandit_tui.tui.dialogs.preview import PreviewApp

    asyncio.run(_show(app := PreviewApp(request, preferences)))
    if app.return_code:
        _end(app.return_code)
    return app.scenario
