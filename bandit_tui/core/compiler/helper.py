"""Compiling in another process, which has a core and a GIL of its own, and takes numba's memory with it."""

import os
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import IO, Any, Literal, cast

from bandit_tui.core.compilable import Layout
from bandit_tui.core.compiler.cache import source_digest
from bandit_tui.support.memory import require_room_for

Task = Literal["build", "examine"]
"""A function of `building`."""

_IDLE_SECONDS = 5


def done_here(task: Task, layout: Layout) -> Any:
    require_room_for("numba")
    from bandit_tui.core.compiler import building

    return getattr(building, task)(layout)


class Helper:
    """For one thread at a time. Its process starts when it is needed, and ends when idle or orphaned."""

    def __init__(self, *, in_background: bool) -> None:
        self._niceness = 10 * in_background
        self._idle: dict[int, subprocess.Popen[bytes]] = {}
        """By its parent's id: a forked copy of this process must not take the answers meant for another."""

    def answer(self, task: Task, layout: Layout) -> Any:
        """None if it cannot, for whatever reason."""
        from bandit_tui.core.compiler.parcels import parcel_of

        with suppress(OSError, pickle.PicklingError):
            question, process = parcel_of((task, layout)), self._idle.pop(os.getpid(), None)
            # An idle one may just have ended.
            return (process and self._ask(process, question)) or self._ask(self._started(), question)
        return None

    def _started(self) -> "subprocess.Popen[bytes]":
        return subprocess.Popen(
            # -P keeps the current folder's files from being imported.
            [sys.executable, "-P", "-m", __name__, str(source_digest()), str(self._niceness)],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        )

    def _ask(self, process: "subprocess.Popen[bytes]", question: bytes) -> Any:
        """Only a process that has answered is kept, so no answer is ever taken for the next question's."""
        try:
            _send(question, cast(IO[bytes], process.stdin))
            answer = pickle.load(cast(IO[bytes], process.stdout))
            self._idle[os.getpid()] = process
            return answer
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        finally:
            if process not in self._idle.values():
                process.kill()
                process.communicate()


def _send(message: bytes, pipe: IO[bytes]) -> None:
    pipe.write(message)
    pipe.flush()


def _serve(niceness: int) -> None:
    if sys.platform != "win32":
        os.nice(niceness)
    while True:
        (idling := threading.Timer(_IDLE_SECONDS, os._exit, [0])).start()
        task, layout = pickle.load(sys.stdin.buffer)
        idling.cancel()
        _send(pickle.dumps(done_here(task, layout)), sys.stdout.buffer)


if __name__ == "__main__":
    try:
        if sys.argv[1] == (source_digest() or ""):  # Or it would compile other code than its parent runs.
            _serve(int(sys.argv[2]))
    finally:
        os._exit(0)
