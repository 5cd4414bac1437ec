from functools import partial
from typing import Any

import click

from bandit_tui.cli.given import algorithms_from, scenario_from
from bandit_tui.cli.many_runs import exit_if_partial, until_interrupted
from bandit_tui.cli.options import (
    COUNT,
    NUMBER,
    algorithm_option,
    complete_scenario,
    data_options,
    jobs_option,
    json_option,
    law_options,
    means_option,
    plausible_option,
    seed_option,
)
from bandit_tui.cli.output import print_displayed, print_json
from bandit_tui.cli.sections import Sectioned


@click.command("how-long", cls=Sectioned)
@click.argument("scenario", metavar="[DATA]", required=False, shell_complete=complete_scenario)
@means_option
@click.option("--delta", type=NUMBER, help="The chance of naming a wrong arm that you allow; by default 5%.")
@click.option("--epsilon", type=NUMBER, help="An arm within this of the best will do, such as 0.2%.")
@click.option("--horizon", type=COUNT, help="Give up on a test after this many visitors; by default 1e9.")
@algorithm_option
@click.option("--runs", type=COUNT, help="Simulated tests of each rule; by default 2,000 for two arms.")
@json_option
@seed_option
@jobs_option
@plausible_option
@law_options
@data_options
def how_long_command(**options: Any) -> None:
    """Say how many visitors a test needs to name the best arm.

    \b
      bandit-tui how-long --means 4%,5%
      bandit-tui how-long counts.csv --epsilon 0.2%
      bandit-tui how-long test.csv --arm-column variant --reward-column converted
    """
    from bandit_tui.experiments.planning.duration import estimating

    asked = {key: options.pop(key) for key in ("delta", "epsilon", "horizon", "runs", "jobs")}
    duration = until_interrupted(
        partial(estimating, scenario_from(options), algorithms_from(options), **asked)
    )
    if options["as_json"]:
        print_json(duration.report())
    else:
        print_displayed(duration)
    exit_if_partial(duration)
