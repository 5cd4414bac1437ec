import sys
from contextlib import closing
from pathlib import Path
from textwrap import indent
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.given import algorithms_from
from bandit_tui.cli.interruption import exit_interrupted
from bandit_tui.cli.options import OUTPUT_FILE, algorithm_option, jobs_option, json_option, world_option
from bandit_tui.cli.output import print_json, print_text
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import check_output
from bandit_tui.support.text import counted

if TYPE_CHECKING:
    from bandit_tui.experiments.checks.verdict import Verdict


@click.command("check")
@click.argument("paths", nargs=-1, type=click.Path(readable=False))
@algorithm_option
@world_option
@click.option("--junit", type=OUTPUT_FILE, metavar="FILE", help="Write the verdicts as JUnit XML.")
@json_option
@jobs_option
def check_command(paths: tuple[str, ...], junit: Path | None, as_json: bool, **options: Any) -> None:
    """Test the [[expect]] blocks and the tours of scenario files.

    PATHS are files, folders, worlds or bundled names; with none, every bundled scenario. -a is tested by
    the blocks that name no algorithm, and by those that name its class.
    """
    from bandit_tui.experiments.checks.checking import CheckReport, checking, expectations
    from bandit_tui.experiments.checks.junit import write_junit

    if options["world"] and not paths:
        raise InputError("--world replaces the arms of a task. Name its file too.")
    found = expectations(*paths, algorithms=algorithms_from(options), world=options["world"], load_code=True)
    inputs = {path for one in found for path in one.inputs}
    if junit:
        check_output(junit, inputs)
    verdicts: list[Verdict] = []
    try:
        with closing(checking(found, options["jobs"])) as arriving:
            for verdict in arriving:
                if not as_json:
                    _print_verdict(verdict, heading=not verdicts or verdicts[-1].scenario != verdict.scenario)
                verdicts.append(verdict)
    except KeyboardInterrupt:
        exit_interrupted(f"Stopped after {len(verdicts):,} of {counted(len(found), 'check')}.")
    report = CheckReport(tuple(verdicts))
    if junit:
        write_junit(report, junit, inputs)
    passed, failed, errors = map(report.count, ("passed", "failed", "error"))
    if as_json:
        print_json(report.report())
    else:
        print_text(
            f"\n{passed:,} passed, {failed:,} failed" + (f", {counted(errors, 'error')}" if errors else "")
        )
    if errors:
        click.echo(f"Error: {next(one.actual for one in verdicts if one.status == 'error')}", err=True)
    sys.exit(2 if errors else 1 if failed else 0)


def _print_verdict(verdict: "Verdict", heading: bool) -> None:
    if heading:
        print_text(verdict.scenario)
    print_text(indent(str(verdict), "  "))
