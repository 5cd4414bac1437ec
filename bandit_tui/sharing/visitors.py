"""What a stranger's session may see of the host, and take from it."""

import os
import signal
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from bandit_tui.runs.recording import words_for
from bandit_tui.runs.run import Run

CPU_SECONDS = 600
EXTRA_BYTES = 2**30
OUT_OF_TIME = None if sys.platform == "win32" else -signal.SIGXCPU
"""The exit status of a session whose time is spent."""


def without_folders(run: Run) -> Run:
    """The same run, with its scenario and policy known by their files' names alone."""
    scenario, algorithm, origin = run.scenario, run.algorithm, run.scenario.origin
    if origin.path and Path(scenario.label).name != scenario.label:
        # A bare name could pass for a bundled scenario's.
        label = origin.path.name if origin.path.suffix else f"./{origin.path.name}"
        origin = origin._replace(words=(label, *origin.words[1:]), located_at=None)
        scenario = replace(scenario, origin=origin)
    if origin.played:
        scenario = replace(scenario, origin=origin._replace(words=words_for(without_folders(origin.played))))
    if world := scenario.own_world:
        code = replace(world.code, file=Path(world.code.file).name, hides_folder=True)
        scenario = scenario.in_world(type(world).of(code))
    return Run(scenario, replace(algorithm, name=Path(algorithm.name).name, hides_folder=True), run.index)


def limit_this_process() -> None:
    """Many runs take one core at low priority, and the session ends when its time or memory is spent."""
    os.environ["LOKY_MAX_CPU_COUNT"] = "1"
    if sys.platform == "win32":
        return
    import resource

    import psutil

    os.nice(5)
    memory = psutil.Process().memory_info().vms + EXTRA_BYTES
    limits = {
        # At the hard limit the signal would be SIGKILL, which does not say why.
        resource.RLIMIT_CPU: (CPU_SECONDS, CPU_SECONDS + 1),
        resource.RLIMIT_DATA: (memory, memory),
        resource.RLIMIT_CORE: (0, 0),
    }
    for kind, limit in limits.items():
        with suppress(ValueError):  # The host's own limit is lower already.
            resource.setrlimit(kind, limit)
