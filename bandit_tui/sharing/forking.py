"""Visitors' processes, forked from one that has imported the app. They start sooner, and share its memory."""

import asyncio
import multiprocessing
import os
import runpy
import socket
import sys
from collections.abc import Callable, Mapping, Sequence
from multiprocessing.process import BaseProcess
from typing import Self

CAN_FORK = "forkserver" in multiprocessing.get_all_start_methods()


def started(work: Callable[..., None], *arguments: object) -> BaseProcess:
    """It ends with this process, if not before."""
    os.environ["PYTHONSAFEPATH"] = "1"  # It keeps the current folder's files from being imported.
    multiprocessing.set_forkserver_preload(["bandit_tui.cli.preloading"])
    context = multiprocessing.get_context("forkserver") if CAN_FORK else multiprocessing.get_context("spawn")
    process = context.Process(target=work, args=arguments, daemon=True)
    process.start()
    return process


def _run_command(line: socket.socket, words: Sequence[str], environment: Mapping[str, str]) -> None:
    os.environ.update(environment)
    for descriptor in (0, 1):
        os.dup2(line.fileno(), descriptor)
    # multiprocessing has closed the one that it was given.
    sys.stdin = sys.__stdin__ = open(0, closefd=False)  # type: ignore[misc]  # noqa: SIM115
    sys.argv[1:] = words
    runpy.run_module("bandit_tui", run_name="__main__")


class ForkedCommand:
    """A bandit-tui command, with the streams of an asyncio process. Its errors go to our own stderr."""

    def __init__(self, process: BaseProcess, stdout: asyncio.StreamReader, stdin: asyncio.StreamWriter):
        self._process, self.stdout, self.stdin = process, stdout, stdin
        self.stderr = asyncio.StreamReader()
        self.stderr.feed_eof()

    @classmethod
    async def start(cls, words: Sequence[str], environment: Mapping[str, str]) -> Self:
        ours, theirs = socket.socketpair()
        with theirs:
            process = started(_run_command, theirs, words, environment)
        return cls(process, *await asyncio.open_connection(sock=ours))

    @property
    def returncode(self) -> int | None:
        return self._process.exitcode

    async def communicate(self) -> None:
        """Hang up, and wait for it to end."""
        self.stdin.close()
        while self._process.is_alive():
            await asyncio.sleep(0.02)
