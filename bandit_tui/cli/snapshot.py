from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.given import scenario_keys
from bandit_tui.cli.opening import charset_from
from bandit_tui.cli.options import Options
from bandit_tui.cli.pictures import camera_from, deliver, picture_options, size_from
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import check_output

if TYPE_CHECKING:
    from bandit_tui.drawing.glyphs import Charset
    from bandit_tui.drawing.sheet import Sheet

_FORMATS = {".svg": "svg", ".txt": "text", "": "text"}


@click.command("snapshot", cls=Sectioned)
@click.option(
    "--format",
    "form",
    type=click.Choice(("svg", "text"), case_sensitive=False),
    help="By default svg for FILE.svg, and otherwise text.",
)
@click.option("--preview", is_flag=True, help="Data: draw the screen that says how the file is read.")
@picture_options
def snapshot_command(form: str | None, preview: bool, **options: Any) -> None:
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
    charset = charset_from(options, for_terminal=form == "text" and not output)
    if preview:
        sheet, title = _preview(options, charset), "How is it to be read?"
    else:
        camera = camera_from(options, charset)
        sheet, title = camera.still(), camera.viewer.scene.title
    deliver(
        [svg_of(sheet, options["theme"] or "dark", title) if form == "svg" else sheet.text() + "\n"], output
    )


def _preview(options: Options, charset: "Charset") -> "Sheet":
    from bandit_tui.drawing.pages.preview import PreviewState, draw_preview
    from bandit_tui.drawing.sheet import Sheet
    from bandit_tui.runs.finding import data_file_named
    from bandit_tui.runs.previewing import Request

    path = options["scenario"] and data_file_named(options["scenario"])
    if not (path and (request := Request(path, scenario_keys(options))).drafts):
        raise InputError("--preview is for a data file with columns. Name one, such as clicks.csv.")
    if options["output"]:
        check_output(options["output"], [path])
    outcome, sheet = request.outcome(request.drafts[0]), Sheet(*size_from(options), charset)
    draw_preview(sheet.area, PreviewState(request, outcome.draft, outcome))
    return sheet
