"""Draws the manual's pictures again: `python -m tests.manual.pictures [NAME…]`.

A picture's title in its page is the command that draws it.
"""

import re
import shlex
import sys
from pathlib import Path

from bandit_tui.cli import main

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "docs" / "pictures"


def commands():
    """The words of each picture's command, by the picture's name."""
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    return {
        name: shlex.split(command)
        for page in pages
        for name, command in re.findall(
            r'pictures/([\w-]+)\.svg "bandit-tui (snapshot .*)"\)', page.read_text(encoding="utf-8")
        )
    }


if __name__ == "__main__":
    known = commands()
    for name in sys.argv[1:] or known:
        main([*known[name], "-o", str(FOLDER / f"{name}.svg")], standalone_mode=False)
