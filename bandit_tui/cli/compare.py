from functools import partial
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.given import algorithms_from, scenario_from
from bandit_tui.cli.many_runs import many_runs_options, played, plots_of, reporting
from bandit_tui.cli.options import scenario_options
from bandit_tui.cli.output import print_json, print_paragraph, print_tables, print_text
from bandit_tui.cli.plots import require_plots
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError
from bandit_tui.support.numbers import amount
from bandit_tui.support.text import printable

if TYPE_CHECKING:
    from bandit_tui.experiments.compare.comparison import Comparison


@click.command("compare", cls=Sectioned)
@many_runs_options(("regret", "histogram", "best-arm", "reward"))
@click.option("--curves", is_flag=True, help="With --json: add the curves and the histogram.")
@scenario_options
def compare_command(**options: Any) -> None:
    """Play many runs of each algorithm, and compare them.

    \b
      bandit-tui compare five-ads --runs 200
      bandit-tui compare --means 0.9,0.6 -a ucb1 -a ucb1:c=0.5 --log x --plot regret.png
    """
    from bandit_tui.drawing.printing import print_plots
    from bandit_tui.experiments.compare import reports
    from bandit_tui.experiments.compare.comparison import comparing
    from bandit_tui.experiments.compare.plots import caption, plots_for

    if options["curves"] and not options["as_json"]:
        raise InputError("--curves adds to the JSON. Give --json too.")
    scenario = scenario_from(options)
    first, second, *_ = require_plots(options, [*plots_for(scenario, swept=False)])
    comparison = played(partial(comparing, scenario), scenario, algorithms_from(options), options)
    with reporting(comparison, options, (first,)):
        if options["as_json"]:
            print_json(comparison.report(curves=options["curves"]))
        else:
            print_text(caption(comparison))
            usual = (first, second) if len(comparison.results) == 1 else (first,)
            print_plots(plots_of(comparison, options, usual))
            print_tables(*reports.comparison_tables(comparison))
            print_text("\n".join(["", *reports.theory_notes(comparison), *_worst_runs(comparison)]))
            print_paragraph(comparison.verdict)


def _worst_runs(comparison: "Comparison") -> list[str]:
    scenario = comparison.scenario
    name = "rounds" if scenario.setting.open_ended else scenario.headline.name
    return [
        "± is the standard error. To open each algorithm's worst run:",
        *(
            printable(f"  {one.run(one.worst.run).command()}  # {name} {amount(one.worst.headline)}")
            for one in comparison.results
        ),
    ]
