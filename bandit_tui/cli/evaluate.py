from typing import Any

import click

from bandit_tui.cli.given import algorithms_from, scenario_from
from bandit_tui.cli.options import algorithm_option, data_options, json_option, seed_option
from bandit_tui.cli.output import print_displayed, print_json
from bandit_tui.cli.sections import Sectioned


@click.command("evaluate", cls=Sectioned)
@click.argument("scenario", metavar="LOG", type=click.Path())
@algorithm_option
@json_option
@seed_option
@data_options
def evaluate_command(**options: Any) -> None:
    """Say what a log shows, and what each algorithm would have earned on it.

    \b
      bandit-tui evaluate test.csv --arm-column variant --reward-column converted
      bandit-tui evaluate counts.csv
    """
    from bandit_tui.experiments.offline.evaluation import evaluate

    evaluation = evaluate(scenario_from(options), algorithms_from(options))
    if options["as_json"]:
        print_json(evaluation.report())
    else:
        print_displayed(evaluation)
