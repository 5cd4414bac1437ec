from typing import Any

import click

from bandit_tui.cli.opening import charset_from
from bandit_tui.cli.pictures import camera_from, deliver, picture_options, size_from
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.numbers import number_from

_DEFAULT_FRAMES = 201
_MOST_FRAMES = 5000
_FRAMES_A_SECOND = 10


@click.command("record", cls=Sectioned)
@click.option("--tour", is_flag=True, help="Record the scenario's tour, from --stop or its start.")
@click.option("--to", metavar="ROUND", help="Where a span from --at ends. By default, the horizon.")
@click.option(
    "--frames",
    type=click.IntRange(2, _MOST_FRAMES),
    metavar="N",
    help=f"The most frames in a span. By default {_DEFAULT_FRAMES}.",
)
@click.option("--seconds", metavar="S", help="How long a span plays. By default, ten frames a second.")
@picture_options
def record_command(to: str | None, frames: int | None, seconds: str | None, **options: Any) -> None:
    """Record a span of rounds or a tour, as an asciicast."""
    from bandit_tui.sharing.asciicast import cast_lines

    if options["tour"] and (to or frames or seconds):
        raise InputError("--to, --frames and --seconds are for a span of rounds. Drop them, or --tour.")
    output = options["output"]
    if output and output.suffix.lower() not in (".cast", ".json", ""):
        raise InputError(f"{output}: a recording is an asciicast. End the name in .cast.")
    camera = camera_from(options, charset_from(options, for_terminal=False))
    study = camera.study
    if options["tour"]:
        shots = camera.tour()
    elif not camera.viewer.tab.has_timeline:
        raise InputError(
            f"the {camera.viewer.tab.name} view does not change with the round. Use snapshot for it."
        )
    else:
        with located("--to"):
            first, last = study.plan.round, study.run.round_from(to)
            if last <= first:
                raise InputError(f"the span must end after it starts, in round {first:,}. Lower --at.")
        count = min(last - first + 1, frames or _DEFAULT_FRAMES)
        shots = camera.span(last, count, _duration(seconds) if seconds else (count - 1) / _FRAMES_A_SECOND)
    title = study.run.scenario.title_for(study.plan.view.true_means)
    deliver(cast_lines(shots, size_from(options), title, options["theme"] or "dark"), output)


def _duration(text: str) -> float:
    with located("--seconds"):
        if not 0 < (seconds := number_from(text)) <= 86_400:
            raise InputError(f"{text} is not a length of time. Give more than 0, and at most a day.")
    return seconds
