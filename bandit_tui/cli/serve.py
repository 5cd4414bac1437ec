import os
import signal
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import click

from bandit_tui.cli.open import open_command
from bandit_tui.cli.opening import app_options, study_from
from bandit_tui.cli.options import Options
from bandit_tui.cli.sections import Sectioned
from bandit_tui.support.errors import InputError, missing_extra
from bandit_tui.tui.speeds import speed_from


@click.command("serve", cls=Sectioned)
@click.option("--host", default="127.0.0.1", show_default=True, help="0.0.0.0 lets other machines in.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="0 picks one.")
@click.option("--public-url", metavar="URL", help="The address that visitors use, behind a proxy.")
@click.option(
    "--visitors", type=click.IntRange(1), default=20, show_default=True, help="The most sessions at once."
)
@app_options
def serve_command(host: str, port: int, public_url: str | None, visitors: int, **options: Any) -> None:
    """Serve the app to browsers, a session for each."""
    try:
        from bandit_tui.sharing.forking import started
        from bandit_tui.sharing.server import VisitorServer, is_loopback
    except ImportError:
        raise missing_extra("serve", "serve") from None

    if public_url and not public_url.startswith(("http://", "https://")):
        raise InputError(f"--public-url {public_url}: start it with http:// or https://.")
    # Bad input is for the host to see, and not for each visitor.
    study, _ = study_from(options)
    speed_from(options["speed"])
    for path in (path for run in study.plan.runs for path in run.inputs if not path.is_file()):
        raise InputError(f"{path} can be read only once, but each visitor needs it. Save it as a file.")
    port = _free_port(host, port)
    if not is_loopback(host):
        click.echo("There is no password: whoever can reach this port can see the scenario.", err=True)
    arguments = ["--visitor", *open_arguments(options)]
    server = VisitorServer(
        arguments,
        host=host,
        port=port,
        public_url=public_url,
        title=study.run.scenario.title_for(study.plan.view.true_means),
        theme=options["theme"] or "dark",
        most_visitors=visitors,
    )
    with _compile_cache():
        started(_compile_ahead, arguments)
        server.serve()


def _compile_ahead(arguments: list[str]) -> None:
    """Once, before the class comes. The sessions would each wait for it, at a lower priority."""
    from bandit_tui.core.job import compile_kernel
    from bandit_tui.study.session.ahead import needed_after

    signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C comes here too, and needs no traceback.
    with open_command.make_context("open", arguments) as context:
        study, _ = study_from(context.params)
        for simulation in needed_after(study.plan, study.given):
            compile_kernel(simulation)


@contextmanager
def _compile_cache() -> Iterator[None]:
    """Without one, each session would compile for itself, and outgrow its memory."""
    usual_places = (Path(__file__).parent, os.path.expanduser("~"))  # noqa: PTH111
    if "NUMBA_CACHE_DIR" in os.environ or any(os.access(place, os.W_OK) for place in usual_places):
        yield
        return
    with TemporaryDirectory(prefix="bandit-tui-") as os.environ["NUMBA_CACHE_DIR"]:
        yield


def _free_port(host: str, port: int) -> int:
    if not host:
        raise InputError("--host is empty. Give an address, such as 127.0.0.1.")
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        with socket.create_server((host, port), family=family) as trial:
            return int(trial.getsockname()[1])
    except (OSError, TypeError) as error:
        reason = str(getattr(error, "strerror", error)).partition(" (while")[0]
        raise InputError(f"cannot listen on {host}:{port}: {reason}. Try another --port or --host.") from None


def open_arguments(options: Options) -> Iterator[str]:
    """The arguments that give `open` these same options."""
    for option in open_command.params:
        value = options.get(option.name or "")
        if not isinstance(option, click.Option) or value is None:
            continue
        if option.is_flag:
            yield from option.opts[-1:] if value else option.secondary_opts
            continue
        for one in value if option.multiple else [value]:
            yield from (option.opts[-1], *map(str, one if option.nargs > 1 else [one]))
    if options["scenario"] is not None:
        yield from ("--", options["scenario"])
