from pathlib import Path
from typing import Any

import click

from bandit_tui.cli.opening import charset_from
from bandit_tui.cli.pictures import camera_from, deliver, picture_options
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError

_FORMATS = {".svg": "svg", ".txt": "text", "": "text"}


@click.command("snapshot", cls=Sectioned)
@click.option(
    "--format",
    "form",
    type=click.Choice(("svg", "text"), case_sensitive=False),
    help="By default svg for FILE.svg, and otherwise text.",
)
@picture_options
def snapshot_command(form: str | None, **options: Any) -> None:
    """Draw one frame of the app, as SVG or text."""
    from bandit_tui.sharing.svg import svg_of

    output: Path | None = options["output"]
    form = form or _FORMATS.get(output.suffix.lower() if output else "")
    if form is None:
        raise InputError(
            f"{output}: a snapshot is SVG or text. End the name in .svg or .txt, or give --format."
        )
    if form == "svg" and options["theme"] == "terminal":
        raise InputError("an SVG has no terminal to take its colours from. Use --theme dark or light.")
    camera = camera_from(options, charset_from(options, for_terminal=form == "text" and not output))
    sheet, title = camera.still(), camera.viewer.scene.title
    deliver(
        [svg_of(sheet, options["theme"] or "dark", title) if form == "svg" else sheet.text() + "\n"], output
    )
