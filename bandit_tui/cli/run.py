from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.given import runs_from
from bandit_tui.cli.options import (
    OUTPUT_FILE,
    at_option,
    json_option,
    realised_option,
    run_option,
    scenario_options,
)
from bandit_tui.cli.output import print_json, print_paragraph, print_table, print_tables, print_text
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.numbers import decimal, places_for
from bandit_tui.support.text import printable

if TYPE_CHECKING:
    from bandit_tui.core.metric import Metric
    from bandit_tui.core.snapshot import Snapshot
    from bandit_tui.runs.run import Run


@click.command("run", cls=Sectioned)
@at_option
@realised_option
@json_option
@click.option("--trace", type=OUTPUT_FILE, metavar="FILE.csv", help="Write a row for each round.")
@run_option
@scenario_options
def run_command(at: str | None, realised: bool, as_json: bool, trace: Path | None, **options: Any) -> None:
    """Play one run and print where it ends."""
    from bandit_tui.runs.twins import ONE_RUN, terms_of, terms_table, twin_report

    [run] = runs_from(options)
    if trace:
        from bandit_tui.runs.trace_file import write_trace

        write_trace(run, trace, at)
    snapshot = run.at(at, realised=realised)
    more = {"alternative": twin_report(run, run.twin, snapshot, at)} if run.twin else {}
    if as_json:
        print_json(run.report(snapshot) | more)
        return
    _print_summary(run, snapshot)
    if more:
        parted_at = more["alternative"]["parted_at"]
        print_tables(terms_table(list(terms_of(run, snapshot).values())))
        parting = f"from round {parted_at:,}" if parted_at else "in no round so far"
        print_paragraph(f"{ONE_RUN} Use compare for that. The alternative's run differs {parting}.")


def _in_words(metric: "Metric", value: float, plays: int) -> str:
    from bandit_tui.core.game import ROUNDS_PLAYED

    if metric.slot == ROUNDS_PLAYED:
        return f"{value:,}"
    if metric.form == "flag":
        return "yes" if value else "no"
    if metric.form == "share":
        return f"{100 * value:.10g}% of {'rounds' if plays == 1 else 'pulls'}"
    return f"{value + 0.0:.10g}"


def _print_summary(run: "Run", snapshot: "Snapshot") -> None:
    from bandit_tui.core.game import GOOD_EVENT

    scenario, game = run.scenario, snapshot.game
    print_text(printable(f"{scenario.title} · {run.algorithm.spec} · seed {scenario.seed} · run {run.index}"))
    end = "" if scenario.setting.open_ended and not scenario.file.horizon else f" / {scenario.horizon:,}"
    print_text(f"round {snapshot.round:,}{end}\n")
    rows: list[tuple[str, ...]] = [
        ("arm", scenario.setting.mean_name, "pulls", "mean", "LCB", "UCB", "status")
    ]
    places = places_for([*snapshot.true_means, *snapshot.estimates])
    for index, arm in zip(snapshot.listed, snapshot.arms, strict=True):
        columns = (snapshot.true_means, snapshot.estimates, snapshot.lcbs, snapshot.ucbs)
        true_mean, *numbers = (decimal(column[index], places) for column in columns)
        status = snapshot.status(index) + (f" in round {arm.eliminated_at:,}" if arm.eliminated_at else "")
        rows.append((arm.name, true_mean, f"{arm.pulls:,}", *numbers, status))
    if evidence := scenario.evidence:
        counts = [f"{evidence.unit}s", *(f"{count:,.0f}" for count in evidence.rows[scenario.order])]
        rows = [(name, count, *rest) for (name, *rest), count in zip(rows, counts, strict=True)]
    print_table(rows, "<".ljust(len(rows[0]) - 1, ">") + "<")

    facts = [
        (metric.label, _in_words(metric, snapshot.values[metric.key], scenario.setting.plays))
        for metric in scenario.metrics
        if metric.listed
        and metric.slot != GOOD_EVENT
        and metric.form != "rate"
        and snapshot.values[metric.key] is not None
    ]
    if snapshot.recommended:
        facts.insert(0, ("recommended", snapshot.recommended))
    if snapshot.good_event is not None:
        broke = f"broke in round {game.first_miss_round:,} ({scenario.names[game.first_miss_arm]})"
        facts.append(("good event", "holds" if snapshot.good_event else broke))
    if run.guarantee:
        facts.append(("bound", run.bound_in_words))
    print_text()
    print_table(facts, "<<")
