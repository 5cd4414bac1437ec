import sys
from pathlib import Path

import click

from bandit_tui.cli.options import OUTPUT_FILE
from bandit_tui.cli.output import print_text
from bandit_tui.support.errors import InputError
from bandit_tui.support.files import check_output, make_folder, writing
from bandit_tui.support.text import printable, shell_line

_STARTERS = Path(__file__).with_name("starters")
_NEXT_STEPS = {
    ".toml": ("bandit-tui {}", "bandit-tui compare {} --runs 100", "bandit-tui check {}"),
    ".py": ("bandit-tui -a {}", "bandit-tui compare five-ads -a {} -a ucb1", "bandit-tui vet {}"),
    "world": (
        "bandit-tui {}",
        "bandit-tui sweep {} --over fault=0..0.8:0.2 --runs 20",
        "bandit-tui check {}",
    ),
    "": ("bandit-tui grade {0} {0}/submissions", "bandit-tui grade {0} {0}/handout.py"),
}
_ASSIGNMENT = ("task.toml", "handout.py", "submissions/reference.py", "submissions/mistaken.py")


@click.command("new")
@click.argument("file", type=OUTPUT_FILE, default="scenario.toml")
@click.option("--world", is_flag=True, help="Make FILE.py a world, as it is if its name says so.")
def new_command(file: Path, world: bool) -> None:
    """Write a starter scenario (FILE.toml), policy or world (FILE.py), or assignment (a folder).

    \b
      bandit-tui new                 writes scenario.toml
      bandit-tui new my_policy.py
      bandit-tui new my_world.py     arms and rewards of your own
      bandit-tui new homework        a task, a handout and two submissions, for grade
    """
    kind = file.suffix.lower()
    if kind not in _NEXT_STEPS:
        raise InputError(
            f"{file}: end the name with .toml for a scenario, with .py for a policy, "
            "or with neither for an assignment's folder."
        )
    if world and kind != ".py":
        raise InputError(f"{file}: a world is a .py file. Name one, such as my_world.py.")
    if kind == ".py" and (world or "world" in file.stem.lower()):
        kind = "world"
    copies = (
        {file: _STARTERS / ("world.py" if kind == "world" else f"starter{kind}")}
        if kind
        else _assignment_in(file)
    )
    for path in copies:
        check_output(path)
    if not all(_may_write(path) for path in copies):
        return
    for path, starter in copies.items():
        with writing(path) as draft:
            draft.write(starter.read_bytes())
    word = shell_line([f"./{file}" if str(file).startswith("-") else str(file)])
    print_text(printable(f"Wrote {', '.join(map(str, copies))}. Next:"))
    for step in _NEXT_STEPS[kind]:
        print_text(printable("  " + step.format(word)))


def _assignment_in(folder: Path) -> dict[Path, Path]:
    make_folder(folder / "submissions")
    return {folder / name: _STARTERS / "assignment" / name for name in _ASSIGNMENT}


def _may_write(file: Path) -> bool:
    if file.exists() and not sys.stdin.isatty():
        raise InputError(f"{file} exists already. Give another name, or remove it first.")
    return not file.exists() or click.confirm(printable(f"{file} exists already. Replace it?"), err=True)
