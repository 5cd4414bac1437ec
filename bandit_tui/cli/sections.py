"""Keeps a long --help readable: a command's own flags come first, and the shared ones under headings."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Any

import click


class _Flag(click.Option):
    def __init__(self, *names: Any, heading: str, **details: Any) -> None:
        super().__init__(*names, **details)
        self.heading = heading


class Sectioned(click.Command):
    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections = defaultdict[str, list[tuple[str, str]]](list, Options=[])
        for flag in self.get_params(ctx):
            if isinstance(flag, click.Option) and (row := flag.get_help_record(ctx)):
                sections[getattr(flag, "heading", "Options")].append(row)
        for heading, rows in sections.items():
            with formatter.section(heading):
                formatter.write_dl(rows)


def under(heading: str) -> Callable[..., Callable[[Any], Any]]:
    """In place of `click.option`."""
    return partial(click.option, cls=_Flag, heading=heading)
