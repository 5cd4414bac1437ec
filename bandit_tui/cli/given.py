"""The scenario, algorithms and runs that a command's options describe."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.options import Options
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.numbers import means_by_arm, number_from, numbers_from
from bandit_tui.support.text import names_in

if TYPE_CHECKING:
    from bandit_tui.algorithms.spec import Algorithm
    from bandit_tui.runs.run import Run
    from bandit_tui.runs.scenario import Scenario


def scenario_keys(options: Options) -> dict[str, Any]:
    """The flags that were given, as keys of a scenario file."""
    from bandit_tui.datafiles.shapes import READING_KEYS
    from bandit_tui.scenario.schema import FLAG_KEYS

    keys = {key: options.get(key, ()) for key in (*FLAG_KEYS, *READING_KEYS)}
    keys["columns"] = tuple(name for listing in keys["columns"] for name in names_in(listing))
    with located("--alternative"):
        keys["alternative"] = means_by_arm(keys["alternative"]) if keys["alternative"] else None
    return {key: value for key, value in keys.items() if value not in (None, ())}


def scenario_from(options: Options, *, required: bool = True) -> "Scenario":
    """Also says on stderr what was read from a data file."""
    from bandit_tui.plugins.loading.specs import FILE_SPEC
    from bandit_tui.runs.loading import load_scenario
    from bandit_tui.scenario.catalog import DEFAULT_SCENARIO

    source, world, keys = options["scenario"], options.get("world"), scenario_keys(options)
    if options.get("pulls") and (source or options.get("means") or FILE_SPEC.fullmatch(options["pulls"])):
        return _record_of_policy(options)
    if options.get("pulls"):
        source, keys = Path(options["pulls"]), keys | {"pulls": True}
    elif "arms" in keys:
        raise InputError("--arms says how many arms a record of pulls had. Leave it out, or give --pulls.")
    if options.get("means"):
        if source is not None:
            raise InputError(f"--means replaces a scenario. Drop '{source}', or join it on with a comma.")
        with located("--means"):
            source = [mean for listing in options["means"] for mean in numbers_from(listing)]
    elif source is None and world:
        source, world = world, None
    elif source is None and "curve" in keys:
        source = []
    elif source is None and required:
        raise InputError("no scenario is given. Name one (see bandit-tui list), a file, or --means 0.9,0.5.")
    scenario = load_scenario(
        DEFAULT_SCENARIO if source is None else source, world=world, load_code=True, **keys
    )
    if scenario.report and not options.get("visitor"):
        click.echo(scenario.report, err=True)
    return with_means_moved(scenario, options)


def _record_of_policy(options: Options) -> "Scenario":
    """Beside a scenario, --pulls names the policy that makes them."""
    from bandit_tui.runs.recording import pulls_of, record_of
    from bandit_tui.runs.run import Run

    if Path(options["pulls"]).is_file() and not options["pulls"].lower().endswith(".py"):
        raise InputError("a record in --pulls replaces a scenario. Give one of them.")
    scenario = scenario_from(options | {"pulls": None})
    [policy] = algorithms_from({"algorithms": [options["pulls"]]})
    run = Run(scenario, policy, options["index"])
    return record_of(run, *pulls_of(run))


def with_means_moved(scenario: "Scenario", options: Options) -> "Scenario":
    for move in options.get("moved", ()):
        with located(f"--mean {move}"):
            arm, equals, mean = move.rpartition("=")
            if not equals:
                raise InputError("write it as ARM=MEAN, such as 2=0.7. To list all the arms, use --means.")
            scenario = scenario.with_means({scenario.arm_index(arm): number_from(mean)})
    return scenario


def algorithms_from(options: Options) -> "list[Algorithm]":
    """Those given with -a, which alone may load the user's code."""
    from bandit_tui.cli.notes import notes_on_stderr
    from bandit_tui.plugins.loading.specs import as_algorithm

    click.get_current_context().with_resource(notes_on_stderr())
    return [as_algorithm(spec, load_code=True) for spec in options["algorithms"]]


def runs_from(options: Options, *, most: int = 1, required: bool = True) -> "list[Run]":
    """A run for each -a, or one of the scenario's first algorithm."""
    from bandit_tui.runs.run import Run

    if len(options["algorithms"]) > most:
        raise InputError(f"-a is given too often: this command takes at most {most}. Use compare for more.")
    scenario = scenario_from(options, required=required)
    algorithms = algorithms_from(options) or scenario.algorithms[:1]
    runs = [Run(scenario, one, options["index"]) for one in algorithms]
    for run in runs:
        # Rehearses a user's policy, so that its note or its error comes before the app takes the screen.
        _ = run.known_note
    return runs
