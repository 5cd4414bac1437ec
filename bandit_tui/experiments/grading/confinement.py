"""Running a student's code in a process of its own, under limits of time and memory.

The limits are against accidents, and are no security sandbox. Time is what the process uses or sleeps
through, and never what it spends waiting for a core, so a busy machine does not change a grade. It starts
afresh with each message, so long work can go on while an endless loop is soon stopped.
"""

import faulthandler
import multiprocessing
import os
import re
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NoReturn

import psutil

from bandit_tui.plugins.guard.blame import Place
from bandit_tui.support.errors import InputError

if sys.platform != "win32":
    import resource

Send = Callable[[object], None]

_POLL_SECONDS = 0.25
_ANSWER_SECONDS = 2.0
_GRACE_SECONDS = 10
_MEGABYTE = 1 << 20
_FINISHED = "finished"
_FRAME = re.compile(r'File "(.*)", line (\d+) in ')


@dataclass(frozen=True)
class Allowance:
    seconds: float
    megabytes: float

    def __post_init__(self) -> None:
        for name, value in (("timeout", self.seconds), ("memory", self.megabytes)):
            if not 0 < value <= 1e9:
                raise InputError(f"{name} is {value:g}, but must be above 0 and at most 1e9.")


class Died(Exception):
    def __init__(self, cause: str, *, timed_out: bool = False) -> None:
        self.cause, self.timed_out = cause, timed_out
        self.stack = ""
        """As `faulthandler` writes it."""

    def place_among(self, files: Iterable[Path]) -> Place | None:
        """The innermost line that was running in one of these."""
        escaped = {str(file).encode("ascii", "backslashreplace").decode(): str(file) for file in files}
        places = (Place(escaped[file], int(n)) for file, n in _FRAME.findall(self.stack) if file in escaped)
        return next(places, None)


def confined(work: Callable[[Send], None], allowance: Allowance) -> Generator[Any, None, None]:
    """What `work` sends from a new process. Raises Died if it does not come to its end."""
    # A fork has all that this process has imported, which would take a third of a second each time.
    context: Any = multiprocessing.get_context("spawn" if sys.platform == "win32" else "fork")
    receiver, sender = context.Pipe(duplex=False)
    with receiver, sender, TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        stack_file = Path(scratch, ".stack")
        stack_file.touch()
        process = context.Process(target=_live, args=(work, sender, allowance, stack_file))
        process.start()
        meter = _Meter(process.pid, allowance)
        try:
            while (message := _next_message(receiver, process, meter)) != _FINISHED:
                yield message
        except Died as death:
            death.stack = _stack_of(process, stack_file)
            raise
        finally:
            meter.kill_all()
            process.join()


def _next_message(receiver: Connection, process: BaseProcess, meter: "_Meter") -> object:
    while not receiver.poll(_POLL_SECONDS):
        if (status := process.exitcode) is None:
            meter.read()
        elif not receiver.poll():  # It may have sent its last message just now.
            crash = f"its process crashed ({signal.strsignal(-status)})" if status < 0 else ""
            raise Died(crash or f"it ended its process, with status {status}")
    worked, message = receiver.recv()
    meter.require_time_for(worked)
    meter.worked_before, meter.slept = worked, 0.0
    return message


def _stack_of(process: BaseProcess, stack_file: Path) -> str:
    with suppress(OSError):
        if sys.platform != "win32" and process.pid and process.is_alive():
            os.kill(process.pid, signal.SIGUSR1)
            process.join(_ANSWER_SECONDS)
        return stack_file.read_text(encoding="ascii", errors="replace")
    return ""


class _Meter:
    """Of a process and all that it starts."""

    def __init__(self, pid: int, allowance: Allowance) -> None:
        self.head, self.allowance = psutil.Process(pid), allowance
        self.family = {self.head}
        self.inherited = psutil.Process().memory_info().rss
        self.worked = self.worked_before = self.slept = 0.0

    def _find_family(self) -> None:
        with suppress(psutil.Error):
            self.family.update(self.head.children(recursive=True))

    def require_time_for(self, worked: float) -> None:
        if worked - self.worked_before + self.slept > self.allowance.seconds:
            raise Died(f"it was stopped at the limit of {self.allowance.seconds:g} s", timed_out=True)

    def read(self) -> None:
        """After a poll in which nothing was heard."""
        self._find_family()
        worked, held, is_awake = 0.0, 0, False
        for member in self.family:
            with suppress(psutil.Error):
                worked += sum(member.cpu_times()[:4])
                held += max(0, member.memory_info().rss - self.inherited)
                is_awake |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
        self.slept += 0.0 if is_awake else max(0.0, _POLL_SECONDS - max(0.0, worked - self.worked))
        self.worked = worked
        self.require_time_for(worked)
        if held > self.allowance.megabytes * _MEGABYTE:
            raise Died(f"it was stopped at the limit of {self.allowance.megabytes:,.0f} MB")

    def kill_all(self) -> None:
        self._find_family()
        if sys.platform != "win32":
            with suppress(OSError):
                os.killpg(self.head.pid, signal.SIGKILL)
        for member in self.family:
            with suppress(psutil.Error):
                member.kill()


def _live(work: Callable[[Send], None], sender: Connection, allowance: Allowance, stack_file: Path) -> None:
    """The new process. It is killed when it has finished, together with whatever it has started."""
    if sys.platform != "win32":
        os.setsid()
    undertaker = threading.Thread(target=_end_with_parent, daemon=True)
    undertaker.start()
    _cut_off(stack_file.parent)
    _dump_stack_at_death(os.open(stack_file, os.O_WRONLY))
    _limit_memory(allowance)
    _limit_time(allowance.seconds)

    def send(message: object) -> None:
        """With the time used, so that it does not matter how soon the message is read."""
        sender.send((worked := sum(os.times()[:4]), message))
        _limit_time(worked + allowance.seconds)

    work(send)
    send(_FINISHED)
    undertaker.join()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
    if sys.platform != "win32":
        os.killpg(0, signal.SIGKILL)
    os._exit(1)


def _cut_off(scratch: Path) -> None:
    """What it prints is dropped, it has nothing to read, and the files that it writes land in `scratch`."""
    for descriptor in (0, 1, 2):
        os.dup2(os.open(os.devnull, os.O_RDWR), descriptor)
    os.chdir(scratch)
    del sys.argv[1:]


def _dump_stack_at_death(descriptor: int) -> None:
    faulthandler.enable(descriptor)
    leave = os._exit

    def dump_and_leave(status: int) -> NoReturn:
        faulthandler.dump_traceback(descriptor)
        leave(status)

    os._exit = dump_and_leave
    if sys.platform != "win32":
        faulthandler.register(signal.SIGUSR1, descriptor, chain=True)


def _limit_memory(allowance: Allowance) -> None:
    """So that a hog gets a MemoryError at its own line."""
    if sys.platform == "linux":
        _limit(resource.RLIMIT_DATA, psutil.Process().memory_info().data + allowance.megabytes * _MEGABYTE)
        _limit(resource.RLIMIT_CORE, 0)


def _limit_time(seconds: float) -> None:
    """So that a loop ends even if its meter has gone."""
    if sys.platform == "linux":
        _limit(resource.RLIMIT_CPU, seconds + _GRACE_SECONDS)


def _limit(kind: int, limit: float) -> None:
    with suppress(ValueError):  # It is lower already.
        resource.setrlimit(kind, (int(limit), resource.getrlimit(kind)[1]))
