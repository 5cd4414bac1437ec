"""The options that commands share, and the scenario and runs they describe."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.shell_completion import CompletionItem

from bandit_tui.support.errors import InputError, located
from bandit_tui.support.numbers import means_by_arm, number_from, numbers_from, points_from, whole_number
from bandit_tui.support.text import names_in

if TYPE_CHECKING:
    from bandit_tui.algorithms.spec import Algorithm
    from bandit_tui.runs.run import Run
    from bandit_tui.runs.scenario import Scenario

Command = TypeVar("Command", bound=Callable[..., Any])
Options = dict[str, Any]

OUTPUT_FILE = click.Path(path_type=Path)


class _Typed(click.ParamType):  # type: ignore[type-arg]
    """Numbers as people type them."""

    def __init__(self, name: str, parse: Callable[[str], object]) -> None:
        self.name, self.parse = name, parse

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> object:
        with located(param.opts[-1] if param else self.name):
            return self.parse(str(value))


COUNT, NUMBER = _Typed("n", whole_number), _Typed("x", number_from)


def _budgets_from(listing: str) -> dict[str, int]:
    entries = [entry.rpartition("=") for entry in names_in(listing)]
    if not entries or not all(name.strip() for name, _, _ in entries):
        raise InputError(f"write '{listing[:40]}' as NAME=N, such as stock=200 or flour=300,eggs=100.")
    return {name.strip(): whole_number(units) for name, _, units in entries}


def complete_scenario(
    context: click.Context, parameter: click.Parameter | None, typed: str
) -> list[CompletionItem]:
    from bandit_tui.scenario.catalog import bundled_paths

    names = [CompletionItem(name) for name in bundled_paths() if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


def _complete_algorithm(
    context: click.Context, parameter: click.Parameter, typed: str
) -> list[CompletionItem]:
    from bandit_tui.algorithms.catalog import BUILT_IN
    from bandit_tui.plugins.loading.specs import registered

    names = [CompletionItem(name) for name in (*BUILT_IN, *registered()) if name.startswith(typed)]
    return names or [CompletionItem(typed, type="file")]


def combined(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


algorithm_option = click.option(
    "-a",
    "--algorithm",
    "algorithms",
    multiple=True,
    metavar="SPEC",
    shell_complete=_complete_algorithm,
    help="Such as se, ucb1:c=1.5,ties=first or my_policy.py:MyPolicy.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
realised_option = click.option("--realised", is_flag=True, help="Also work out realised regret.")
jobs_option = click.option("--jobs", type=COUNT, help="How many cores to use; by default all.")
at_option = click.option("--at", metavar="ROUND", help="A round, such as 2500, 1e6 or 50%.")
seed_option = click.option("--seed", type=COUNT, help="The same seed always gives the same runs.")
run_option = click.option("--run", "index", type=COUNT, help="Which of the seed's runs, from 0.")
shuffle_option = click.option(
    "--shuffle/--no-shuffle", default=None, help="Deal the arms to places afresh in every run."
)

arms_option = click.option(
    "--arms", type=COUNT, help="Record: how many arms there were, if some were never pulled."
)

change_options = combined(
    click.option("--horizon", type=COUNT, metavar="T", help="The number of rounds."),
    seed_option,
    click.option("--force", "forced", multiple=True, metavar="ROUND:ARM", help="Overrule one pull."),
    click.option("--mean", "moved", multiple=True, metavar="ARM=MEAN", help="Change one arm's true mean."),
    click.option(
        "--alternative", multiple=True, metavar="ARM=MEAN", help="Also play a world with this mean, or none."
    ),
)
data_options = combined(
    click.option("--arm-column", metavar="NAME", help="Log or list: the column that names the arm."),
    click.option("--reward-column", metavar="NAME", help="Log or counts: the rewards or successes."),
    click.option("--propensity-column", metavar="NAME", help="Log: the chance that each row's arm had."),
    click.option("--mean-column", metavar="NAME", help="List of arms: the column of means."),
    click.option("--trials-column", metavar="NAME", help="List of arms: the trials behind each total."),
    click.option("--columns", multiple=True, metavar="A,B,...", help="Table: the columns to use as arms."),
    click.option("--returns", flag_value=True, default=None, help="Table: turn prices into returns."),
    click.option(
        "--range", type=float, nargs=2, metavar="LO HI", help="Data: the least and greatest reward."
    ),
    click.option("--header/--no-header", default=None, help="Data: whether the first row names the columns."),
    click.option("--decimal", metavar="point|comma", help="Data: the decimal mark."),
    click.option("--missing", multiple=True, metavar="VALUE", help="Data: a cell that means no reward."),
    click.option(
        "--where", multiple=True, metavar="COLUMN=VALUE", help="Data: keep only these rows; != drops them."
    ),
    click.option("--minimise", flag_value=True, default=None, help="Data: the numbers are costs."),
    click.option("--encoding", metavar="NAME", help="Data: the text's encoding, such as cp1250."),
    click.option("--sheet", metavar="NAME", help="Workbook: the sheet to read."),
)
means_option = click.option(
    "--means", multiple=True, metavar="M1,M2,...", help="Arms by mean, in place of SCENARIO."
)
world_option = click.option(
    "--world", metavar="FILE.py", type=click.Path(), help="Your own world, in place of the scenario's arms."
)
plausible_option = click.option(
    "--plausible/--no-plausible",
    default=None,
    help="Log or counts: draw each run's rates from those that fit. The default for many runs.",
)
law_options = combined(
    click.option("--distribution", metavar="NAME", help="For arms given by mean: gaussian or constant."),
    click.option("--sd", type=float, help="The standard deviation of Gaussian arms."),
)
scenario_flags = combined(
    means_option,
    world_option,
    change_options,
    click.option("--delay", type=COUNT, metavar="D", help="A reward is seen D rounds after its pull."),
    click.option("--batch", type=COUNT, metavar="B", help="Rewards are seen only after every B rounds."),
    click.option("--plays", type=COUNT, metavar="N", help="Play a slate of N arms in each round."),
    click.option(
        "--cascade", flag_value=True, default=None, help="A slate is seen only down to its first click."
    ),
    click.option("--goal", metavar="regret|best-arm", help="Earn the most, or name the best arm."),
    click.option("--delta", type=NUMBER, help="Best arm: stop once it is wrong with at most this chance."),
    click.option("--epsilon", type=NUMBER, help="Best arm: one within this of the best will do."),
    click.option(
        "--curve", type=_Typed("x:mean,...", points_from), help="A continuum, in place of SCENARIO."
    ),
    click.option("--grid", type=COUNT, metavar="N", help="Curve: a K-armed algorithm has N points for arms."),
    click.option("--lipschitz", type=NUMBER, metavar="L", help="Curve: the steepest that it is said to be."),
    click.option("--supply", type=COUNT, help="Prices: how many there are to sell."),
    click.option("--budgets", type=_Typed("NAME=N,...", _budgets_from), help="The units of every resource."),
    click.option("--dimension", type=COUNT, help="Linear: redraw the vectors in this many dimensions."),
    law_options,
    click.option(
        "--full-information", flag_value=True, default=None, help="Reveal every arm's reward in every round."
    ),
    plausible_option,
    shuffle_option,
    click.option("--adversarial", flag_value=True, default=None, help="Table: assume no true means."),
    data_options,
)
scenario_options = combined(
    click.argument("scenario", required=False, shell_complete=complete_scenario),
    algorithm_option,
    scenario_flags,
)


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
