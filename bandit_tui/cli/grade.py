from collections.abc import Generator
from contextlib import closing, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from bandit_tui.cli.interruption import exit_interrupted
from bandit_tui.cli.many_runs import progress_bar
from bandit_tui.cli.options import (
    COUNT,
    OUTPUT_FILE,
    jobs_option,
    json_option,
    seed_option,
    shuffle_option,
    world_option,
)
from bandit_tui.cli.output import print_displayed, print_json, print_text
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import check_output, place_for_partial, typed_path
from bandit_tui.support.limits import GRADING_MEGABYTES, GRADING_SECONDS
from bandit_tui.support.text import counted, printable

if TYPE_CHECKING:
    from bandit_tui.experiments.grading.gradebook import Gradebook


@click.command("grade")
@click.argument("task")
@click.argument("folder", type=typed_path)
@click.option("--only", multiple=True, metavar="NAME", help="Grade just this student, such as a late one.")
@click.option("--csv", type=OUTPUT_FILE, metavar="FILE", help="Write the gradebook, or update its rows.")
@click.option("--reports", type=OUTPUT_FILE, metavar="FOLDER", help="Write a report for each student here.")
@click.option("--junit", type=OUTPUT_FILE, metavar="FILE", help="Write JUnit XML, a suite for each student.")
@json_option
@click.option(
    "--timeout",
    type=float,
    default=GRADING_SECONDS,
    show_default=True,
    metavar="S",
    help="Seconds of CPU time or sleep for each run, and for loading a file.",
)
@click.option(
    "--memory",
    type=COUNT,
    default=GRADING_MEGABYTES,
    show_default=True,
    metavar="MB",
    help="Memory for each class.",
)
@world_option
@shuffle_option
@seed_option
@jobs_option
def grade_command(task: str, folder: Path, reports: Path | None, as_json: bool, **options: Any) -> None:
    """Run the [[expect]] blocks of TASK on every submission in FOLDER.

    TASK is a scenario file, or a folder with one for each test case. A submission is a .py file, a folder,
    or a zip or tar file. Arms are shuffled in every run, the same way for everyone.

    \b
      bandit-tui new homework
      bandit-tui grade homework homework/submissions --csv grades.csv

    The limits stop accidents, and are NOT a security sandbox: submissions run with all your rights.
    """
    from bandit_tui.experiments.grading import files
    from bandit_tui.experiments.grading.assignment import Assignment
    from bandit_tui.experiments.grading.confinement import Allowance
    from bandit_tui.experiments.grading.marking import grading
    from bandit_tui.experiments.grading.roster import Roster

    allowance = Allowance(options["timeout"], options["memory"])
    opening = {key: options[key] for key in ("world", "seed")}
    assignment = Assignment.of(task, options["shuffle"], load_code=True, **opening)
    roster = Roster.of(folder, assignment.classes, assignment.inputs)
    submissions, remarks = roster.only(options["only"]), roster.remarks
    csv, junit, names = options["csv"], options["junit"], [one.name for one in submissions]
    inputs = [*assignment.inputs, *(file for one in submissions for file in one.files)]
    for path in filter(None, (csv, junit)):
        check_output(path, inputs)
    if csv and junit and csv.resolve() == junit.resolve():
        raise InputError(f"--csv and --junit both name {csv}. Give each a file of its own.")
    kept = files.rows_to_keep(csv, (one.title for one in assignment.exercises), names) if csv else []
    if kept:
        remarks.append(printable(f"{csv} keeps the earlier grades of {counted(len(kept), 'other student')}."))
    report_paths = files.report_paths(reports, (one.name for one in roster.submissions)) if reports else {}
    if reports:
        files.make_report_folder(reports, folder)
    for path in report_paths.values():
        check_output(path, assignment.inputs)
    submissions = [one.unpacked() for one in submissions]
    for remark in (*remarks, *assignment.remarks(submissions)):
        click.echo(remark, err=True)

    gradebook = _finished(grading(assignment, submissions, allowance, options["jobs"]))
    for path, write in ((csv, partial(files.write_gradebook, kept=kept)), (junit, files.write_suites)):
        if path:
            write(gradebook, place_for_partial(path) if gradebook.partial else path)
    if reports:
        files.write_reports(gradebook, report_paths)
    if as_json:
        print_json(gradebook.report())
    else:
        _print(gradebook, with_feedback=not reports)
    if gradebook.partial:
        done = f"{len(gradebook.submissions):,} of {gradebook.handed_in:,}"
        exit_interrupted(f"Stopped: only {done} submissions have a grade.")


def _finished(growing: "Generator[Gradebook, None, None]") -> "Gradebook":
    """All the grades or, after Ctrl-C, those that there are."""
    gradebook = next(growing)
    with suppress(KeyboardInterrupt), progress_bar("submissions") as show_progress, closing(growing):
        show_progress(0, gradebook.handed_in)
        for gradebook in growing:
            show_progress(len(gradebook.submissions), gradebook.handed_in)
    if not gradebook.submissions:
        exit_interrupted("Stopped before the first submission had a grade.")
    return gradebook


def _print(gradebook: "Gradebook", with_feedback: bool) -> None:
    for grade in gradebook.submissions if with_feedback else ():
        if not all(mark.verdict.passed for mark in grade.marks):
            print_text(f"{grade.feedback}\n")
    print_displayed(gradebook)
