"""The options that commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from bandit_tui.cli.sections import under
from bandit_tui.support.errors import InputError, located
from bandit_tui.support.numbers import number_from, points_from, whole_number
from bandit_tui.support.text import names_in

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


_changing, _posing, _reading = map(under, ("The scenario", "Other problems", "A data file"))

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
seed_option = _changing("--seed", type=COUNT, help="The same seed always gives the same runs.")
run_option = click.option("--run", "index", type=COUNT, help="Which of the seed's runs, from 0.")
shuffle_option = _changing(
    "--shuffle/--no-shuffle", default=None, help="Deal the arms to places afresh in every run."
)

arms_option = click.option(
    "--arms", type=COUNT, help="Record: how many arms there were, if some were never pulled."
)

change_options = combined(
    _changing("--horizon", type=COUNT, metavar="T", help="The number of rounds."),
    seed_option,
    _changing("--force", "forced", multiple=True, metavar="ROUND:ARM", help="Overrule one pull."),
    _changing("--mean", "moved", multiple=True, metavar="ARM=MEAN", help="Change one arm's true mean."),
    _changing(
        "--alternative", multiple=True, metavar="ARM=MEAN", help="Also play a world with this mean, or none."
    ),
)
data_options = combined(
    _reading("--arm-column", metavar="NAME", help="Log or list: the column that names the arm."),
    _reading("--reward-column", metavar="NAME", help="Log or counts: the rewards or successes."),
    _reading("--propensity-column", metavar="NAME", help="Log: the chance that each row's arm had."),
    _reading("--mean-column", metavar="NAME", help="List of arms: the column of means."),
    _reading("--trials-column", metavar="NAME", help="List of arms: the trials behind each total."),
    _reading("--columns", multiple=True, metavar="A,B,...", help="Table: the columns to use as arms."),
    _reading("--returns", flag_value=True, default=None, help="Table: turn prices into returns."),
    _reading("--range", type=float, nargs=2, metavar="LO HI", help="The least and greatest reward."),
    _reading("--header/--no-header", default=None, help="Whether the first row names the columns."),
    _reading("--decimal", metavar="point|comma", help="The decimal mark."),
    _reading("--missing", multiple=True, metavar="VALUE", help="A cell that means no reward."),
    _reading("--where", multiple=True, metavar="COLUMN=VALUE", help="Keep only these rows; != drops them."),
    _reading("--blank", metavar="zero|skip", help="Log: a row with no reward pays 0, or is left out."),
    _reading("--minimise/--no-minimise", default=None, help="Whether the numbers are costs."),
    _reading("--encoding", metavar="NAME", help="The text's encoding, such as cp1250."),
    _reading("--sheet", metavar="NAME", help="Workbook: the sheet to read."),
)
means_option = _changing(
    "--means", multiple=True, metavar="M1,M2,...", help="Arms by mean, in place of SCENARIO."
)
world_option = _changing(
    "--world", metavar="FILE.py", type=click.Path(), help="Your own world, in place of the scenario's arms."
)
plausible_option = _reading(
    "--plausible/--no-plausible",
    default=None,
    help="Log or counts: draw each run's rates from those that fit. The default for many runs.",
)
law_options = combined(
    _changing("--distribution", metavar="NAME", help="For arms given by mean: gaussian or constant."),
    _changing("--sd", type=float, help="The standard deviation of Gaussian arms."),
)
scenario_flags = combined(
    means_option,
    world_option,
    change_options,
    _posing("--delay", type=COUNT, metavar="D", help="A reward is seen D rounds after its pull."),
    _posing("--batch", type=COUNT, metavar="B", help="Rewards are seen only after every B rounds."),
    _posing("--plays", type=COUNT, metavar="N", help="Play a slate of N arms in each round."),
    _posing("--cascade", flag_value=True, default=None, help="A slate is seen only down to its first click."),
    _posing("--goal", metavar="regret|best-arm", help="Earn the most, or name the best arm."),
    _posing("--delta", type=NUMBER, help="Best arm: stop once it is wrong with at most this chance."),
    _posing("--epsilon", type=NUMBER, help="Best arm: one within this of the best will do."),
    _posing("--curve", type=_Typed("x:mean,...", points_from), help="A continuum, in place of SCENARIO."),
    _posing("--grid", type=COUNT, metavar="N", help="Curve: a K-armed algorithm has N points for arms."),
    _posing("--lipschitz", type=NUMBER, metavar="L", help="Curve: the steepest that it is said to be."),
    _posing("--supply", type=COUNT, help="Prices: how many there are to sell."),
    _posing("--budgets", type=_Typed("NAME=N,...", _budgets_from), help="The units of every resource."),
    _posing("--dimension", type=COUNT, help="Linear: redraw the vectors in this many dimensions."),
    law_options,
    _changing(
        "--full-information", flag_value=True, default=None, help="Reveal every arm's reward in every round."
    ),
    plausible_option,
    shuffle_option,
    _reading("--adversarial", flag_value=True, default=None, help="Table: assume no true means."),
    data_options,
)
scenario_options = combined(
    click.argument("scenario", required=False, shell_complete=complete_scenario),
    algorithm_option,
    scenario_flags,
)
