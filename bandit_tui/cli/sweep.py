from functools import partial
from typing import Any

import click

from bandit_tui.cli.given import algorithms_from, scenario_from
from bandit_tui.cli.many_runs import many_runs_options, played, plots_of, reporting
from bandit_tui.cli.options import scenario_options
from bandit_tui.cli.output import print_json, print_sections, print_text
from bandit_tui.cli.plots import require_plots
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError


@click.command("sweep", cls=Sectioned)
@click.option("--over", multiple=True, metavar="KEY=VALUES", help="What to vary, and its values.")
@many_runs_options(("regret", "spread", "quantiles", "best-arm", "reward"))
@scenario_options
def sweep_command(over: tuple[str, ...], **options: Any) -> None:
    """Compare at each value of one key.

    KEY is a parameter of the algorithms, horizon, arms, gap, delay, batch or mean:ARM.
    VALUES is a list or a range.

    \b
      --over m=10,50,200            a list
      --over gap=0..0.5             21 even steps
      --over mean:2=0..1:0.1        steps of 0.1
      --over horizon=100..1e6:x10   each ten times the last
      --over arms:root=4..64:x2     more arms, while the gap follows √(K/T)
    """
    from bandit_tui.drawing.printing import print_plots
    from bandit_tui.experiments.compare.plots import caption, plots_for
    from bandit_tui.experiments.compare.sweeps import sweeping

    if len(over) != 1 or "=" not in over[0]:
        raise InputError("give --over once, as KEY=VALUES: --over m=10,50,200 or --over gap=0..0.5.")
    key, _, values = over[0].rpartition("=")
    scenario = scenario_from(options)
    usual = require_plots(options, [*plots_for(scenario, swept=True)])[:2]
    sweep = played(partial(sweeping, scenario, key, values), scenario, algorithms_from(options), options)
    with reporting(sweep, options, usual):
        if options["as_json"]:
            print_json(sweep.report())
        else:
            print_text(caption(sweep))
            print_plots(plots_of(sweep, options, usual))
            print_sections(sweep)
