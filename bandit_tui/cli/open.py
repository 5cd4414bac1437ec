import gc
import os
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.given import scenario_keys
from bandit_tui.cli.opening import app_options, charset_from, study_from
from bandit_tui.cli.options import Options
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError

if TYPE_CHECKING:
    from bandit_tui.tui.preferences import Preferences


@click.command("open", cls=Sectioned)
@click.option("--visitor", is_flag=True, hidden=True)
@click.option("--preview", is_flag=True, help="Data: first choose on screen how to read the file.")
@app_options
def open_command(fps: float, preview: bool, **options: Any) -> None:
    """Open the app, paused. This is the default command."""
    # Start-up makes no garbage, and collecting would take a tenth of it.
    gc.disable()
    from bandit_tui.core.job import compile_in_background
    from bandit_tui.datafiles.shapes import RefusedData
    from bandit_tui.sharing.visitors import limit_this_process
    from bandit_tui.tui.launch import default_theme, has_terminal, launch, require_terminal
    from bandit_tui.tui.preferences import Preferences
    from bandit_tui.tui.speeds import speed_from

    compile_in_background()
    in_browser = options["visitor"] and os.environ.get("TERM_PROGRAM") == "textual"
    theme = options["theme"] or ("dark" if in_browser else default_theme())
    charset = charset_from(options, for_terminal=not in_browser)
    visitor, speed = options["visitor"], speed_from(options["speed"])
    preferences = Preferences(charset, theme, fps, visitor, options["tour"], precompile=True, speed=speed)
    try:
        study, viewer = study_from(_previewed(options, preferences) if preview else options)
    except RefusedData as error:
        if preview or preferences.visitor or not has_terminal():
            raise
        study, viewer = study_from(_previewed(options, preferences, error))
    if not in_browser:
        require_terminal()
    if preferences.visitor:
        limit_this_process()
    launch(study, viewer, preferences)


def _previewed(options: Options, preferences: "Preferences", refusal: InputError | None = None) -> Options:
    """The options, with the scenario that the user makes of the file in place of its name and keys."""
    from bandit_tui.cli.notes import notes_on_stderr
    from bandit_tui.datafiles.shapes import AmbiguousData
    from bandit_tui.plugins.loading.specs import as_algorithm
    from bandit_tui.runs.finding import data_file_named
    from bandit_tui.runs.previewing import Request
    from bandit_tui.tui.launch import launch_preview, require_terminal

    if not (path := options["scenario"] and data_file_named(options["scenario"])):
        raise refusal or InputError("--preview is for a data file. Name one, such as clicks.csv.")
    require_terminal()
    with notes_on_stderr():
        algorithms = [as_algorithm(spec, load_code=True) for spec in options["algorithms"]]
    keys = scenario_keys(options)
    request = Request(path, keys, algorithms, refusal)
    if refusal and not isinstance(refusal, AmbiguousData):
        advice = "\nTo see its first rows and choose the columns, add --preview."
        raise InputError(f"{refusal}{advice}") if request.drafts else refusal
    if not request.drafts:
        return options  # Opening it will say why it has no columns.
    if not (scenario := launch_preview(request, preferences)):
        raise refusal or click.exceptions.Exit()
    return options | dict.fromkeys(keys, ()) | {"scenario": scenario, "algorithms": algorithms}
