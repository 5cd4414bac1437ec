"""A real server on loopback, with a client that speaks as the page does."""

import asyncio
import re
import shlex
import signal
import socket
import subprocess
import sys
from contextlib import contextmanager, suppress
from pathlib import Path

import psutil
import pyte
import pytest

from bandit_tui.cli.open import open_command
from bandit_tui.cli.serve import open_arguments
from bandit_tui.sharing.places import KEPT_SECONDS, Places
from tests.terminal.pty_user import CTRL_C, PATIENCE_SECONDS, environment, eventually, has_ended

aiohttp = pytest.importorskip("aiohttp")


@contextmanager
def serving(*arguments):
    command = [sys.executable, "-P", "-m", "bandit_tui", "serve", "--port", "0", *map(str, arguments)]
    with psutil.Popen(command, stderr=subprocess.PIPE, text=True, env=environment(LANG=None)) as server:
        try:
            yield server, re.search(r"http://127\.0\.0\.1:\d+", server.stderr.readline())[0]
        finally:
            with suppress(psutil.NoSuchProcess):
                server.terminate()


def sessions_of(server):
    """They are forked by a child of the server, and run at a lower priority."""
    found = []
    for forked in (one for child in server.children() for one in child.children()):
        with suppress(psutil.NoSuchProcess):
            found += [forked] * (forked.nice() > server.nice())
    return found


async def read_until(connection, screen, text):
    while text not in "".join(screen.display):
        message = await connection.receive(PATIENCE_SECONDS)
        pyte.ByteStream(screen).feed(message.data)


async def reason_for_closing(connection):
    while (message := await connection.receive(PATIENCE_SECONDS)).type is not aiohttp.WSMsgType.CLOSE:
        assert not connection.closed
    return message.extra


async def test_a_visit_from_start_to_end(tmp_path):
    Path("multiprocessing.py").write_text("open('ran', 'w')")
    odd_path = Path("lesson.toml").rename(tmp_path / "it's $(touch ran); a.toml")
    with serving(odd_path, "--at", "7", "--visitors", "1") as (server, address):
        assert {one.laddr.ip for one in server.net_connections()} <= {"127.0.0.1"}
        async with aiohttp.ClientSession(address) as browser:
            page = await browser.get("/")
            html = await page.text()
            assert "A &lt;/title&gt; lesson" in html and "://" not in html
            assert "default-src 'self'" in page.headers["Content-Security-Policy"]
            for link in re.findall(r"static/[\w./-]+", html):
                async with browser.head(f"/{link}") as response:
                    assert response.status == 200
            for path, header in (("/ws", {"Origin": "http://other.test"}), ("/", {"Host": "other.test"})):
                assert (await browser.get(path, headers=header)).status == 403

            async with browser.ws_connect("/ws?width=80&height=24", origin=address) as connection:
                screen = pyte.Screen(80, 24)
                await read_until(connection, screen, "╭ Arms")
                await connection.send_json(["stdin", CTRL_C + "l"])
                await read_until(connection, screen, "round 8 / 40")
                await connection.send_json(["stdin", "y"])
                await read_until(connection, screen, "Copied: bandit-tui 'it")
                assert (await browser.get("/")).status == 503
                [session] = sessions_of(server)
                if psutil.LINUX:
                    limits = *session.rlimit(psutil.RLIMIT_CPU), *session.rlimit(psutil.RLIMIT_DATA)
                    assert psutil.RLIM_INFINITY not in limits
                server.terminate()
                assert await reason_for_closing(connection) == "The server has stopped."
        assert await asyncio.to_thread(server.wait, PATIENCE_SECONDS) == 0
        assert eventually(lambda: has_ended(session))
    assert not Path("ran").exists()


async def test_a_reload_keeps_its_place_and_a_session_that_dies_says_why():
    with serving("lesson.toml", "--visitors", "1") as (server, address):
        jar = aiohttp.CookieJar(unsafe=True)  # It would refuse cookies from a bare address.
        async with aiohttp.ClientSession(address, cookie_jar=jar) as browser:
            await browser.get("/")
            old = await browser.ws_connect("/ws")
            assert (await browser.get("/")).status == 200
            new = await browser.ws_connect("/ws")
            assert "took its place" in await reason_for_closing(old)
            await read_until(new, pyte.Screen(80, 24), "round 0")
            eventually(lambda: len(sessions_of(server)) == 1)
            sessions_of(server)[0].send_signal(signal.SIGXCPU)
            assert "processor time" in await reason_for_closing(new)


async def test_a_place_is_kept_for_a_while_after_its_page_closes():
    now = 0.0
    places = Places(2, lambda: now)
    with places.taken_by("stays", may_return=True):
        with places.taken_by("has no cookie", may_return=False):
            assert not places.has_one_for("stranger")
        with places.taken_by("reloads", may_return=True):
            pass
        assert places.has_one_for("reloads") and not places.has_one_for("stranger")
        now += KEPT_SECONDS
        assert places.has_one_for("stranger")


@pytest.mark.parametrize(
    "line",
    [
        "--means 0.9,0.5 -a se -a ucb:c=2 --force 3:1 --mean '2=0.4' --run 0 --ascii --fps 2.5 --log-time",
        "--range -1 1 --no-header --returns --columns 'a b,c' --arm=-x --view ARM --tour -- '-a table.csv'",
        "--header --full-information --horizon 1e3 --stop 2",
    ],
)
def test_visitors_get_the_options_that_the_host_gave(line):
    given = open_command.make_context("open", shlex.split(line)).params
    assert open_command.make_context("open", list(open_arguments(given))).params == given


def test_what_is_preloaded_is_safe_to_fork():
    # The threads of polars or of a compiler would not be there in a forked copy.
    code = "import sys, bandit_tui.cli.preloading; sys.exit(bool({'polars', 'numba'} & {*sys.modules}))"
    assert subprocess.run([sys.executable, "-c", code], env=environment()).returncode == 0


def test_a_port_in_use_is_bad_input(invoke):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "another --port" in invoke(f"serve lesson.toml --port {taken.getsockname()[1]}", status=2)


def test_without_the_extra_it_says_what_to_install(invoke, monkeypatch):
    monkeypatch.delitem(sys.modules, "bandit_tui.sharing.server", raising=False)
    monkeypatch.setitem(sys.modules, "textual_serve.server", None)
    assert "-m pip install 'bandit-tui[serve]'" in invoke("serve", status=2)
