import sys
from typing import Any

import click

from bandit_tui.cli.given import algorithms_from, scenario_from
from bandit_tui.cli.options import arms_option, json_option, run_option, scenario_options
from bandit_tui.cli.output import print_displayed, print_json, print_text
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError
from bandit_tui.support.text import printable

_USAGE = (
    "give a record and one algorithm, as in diff pulls.csv -a ucb1, or a scenario and two, as in "
    "diff five-ads -a mine.py -a ucb1."
)


@click.command("diff", cls=Sectioned)
@json_option
@run_option
@arms_option
@scenario_options
def diff_command(**options: Any) -> None:
    """Find the first pull that an algorithm could not have made, and why.

    With one -a, SCENARIO is a record that any program wrote: a row for each round, with the arm and the
    reward. With two, the first plays the scenario. The exit status is 1 if a pull departs.

    \b
      bandit-tui diff pulls.csv -a ucb1
      bandit-tui diff five-ads -a mine.py -a ucb1
    """
    from bandit_tui.experiments.diff.audit import diff
    from bandit_tui.runs.finding import data_file_named
    from bandit_tui.runs.run import Run

    count, source = len(options["algorithms"]), options["scenario"]
    if count == 1 and source and data_file_named(source):
        options |= {"pulls": source, "scenario": None}
    if count not in (1, 2):
        raise InputError(_USAGE)
    scenario, (*mine, reference) = scenario_from(options), algorithms_from(options)
    if bool(mine) == scenario.setting.is_record:
        raise InputError(_USAGE)
    audit = diff(Run(scenario, mine[0], options["index"]) if mine else scenario, reference)
    if options["as_json"]:
        print_json(audit.report())
    else:
        print_displayed(audit)
        if audit.departures and audit.command:
            print_text(f"\nTo see that round being decided:\n  {printable(audit.command)}")
    sys.exit(1 if audit.departures else 0)
