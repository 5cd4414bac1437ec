"""The app in a browser: textual-serve, with a page of our own and a check on who may connect."""

import asyncio
import ipaddress
import logging
import os
import secrets
import sys
from collections.abc import Sequence
from functools import partial
from html import escape
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import urlsplit

from aiohttp import web
from textual_serve.app_service import AppService
from textual_serve.server import Server, to_int

from bandit_tui.drawing.palette import Theme, hex_colour
from bandit_tui.sharing.forking import CAN_FORK, ForkedCommand
from bandit_tui.sharing.places import Ending, Places, end
from bandit_tui.sharing.visitors import OUT_OF_TIME
from bandit_tui.support.text import shell_line

# textual-serve's script would fetch any address that a link gives it as ?ping=.
_POLICY = "default-src 'self' 'unsafe-inline' data:"
_COOKIE = "bandit-tui-visitor"
_RETRY_SECONDS = 3
# By the session's exit status.
_CAUSES: dict[int | None, str] = {0: "", OUT_OF_TIME: "It used up its processor time."}


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


class VisitorServer(Server):
    def __init__(
        self,
        arguments: Sequence[str],
        *,
        host: str,
        port: int,
        public_url: str | None,
        title: str,
        theme: Theme,
        most_visitors: int,
    ) -> None:
        """`arguments` are those of `open`."""
        address = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
        self.words = ["open", *arguments]
        # For Windows. -P keeps the current folder's files from being imported.
        command = shell_line([sys.executable, "-P", "-m", "bandit_tui", *self.words], for_cmd=True)
        super().__init__(command, host, port, title, public_url or address)
        self._theme: Theme = "dark" if theme == "terminal" else theme
        self._places = Places(most_visitors)
        # It speaks for the host's terminal, and visitors would inherit it.
        os.environ.pop("NO_COLOR", None)

    def serve(self, debug: bool = False) -> None:
        """textual-serve would give the address before anything listens on it."""
        logging.basicConfig(level=logging.WARNING, format="%(message)s")
        notice = f"Serving on {self.public_url}. Press Ctrl-C to stop."
        web.run_app(
            self._make_app(), host=self.host, port=self.port, print=lambda *_: print(notice, file=sys.stderr)
        )

    async def on_startup(self, app: web.Application) -> None:
        """No banner."""

    async def on_shutdown(self, app: web.Application) -> None:
        """aiohttp would wait a minute for visitors to leave."""
        self._places.end_all("The server has stopped.")

    def _admit(self, request: web.Request) -> str:
        """Returns the token that this browser is known by."""
        # Any site that the host has open may call a loopback address, or point a name of its own at it.
        public = urlsplit(self.public_url)
        if is_loopback(self.host) and not is_loopback(name := request.url.host) and name != public.hostname:
            raise web.HTTPForbidden(text="This server has another name. Give it this one with --public-url.")
        origin = request.headers.get("Origin")
        if origin is not None and urlsplit(origin).netloc not in (request.host, public.netloc):
            raise web.HTTPForbidden(text="Other sites may not connect.")
        if not self._places.has_one_for(visitor := request.cookies.get(_COOKIE) or secrets.token_hex()):
            raise web.HTTPServiceUnavailable(
                text="Every place is taken. This page will open when someone has left.",
                headers={"Refresh": str(_RETRY_SECONDS)},
            )
        return visitor

    async def handle_index(self, request: web.Request) -> web.Response:
        visitor = self._admit(request)
        page = Template(Path(__file__).with_name("page.html").read_text(encoding="utf-8")).substitute(
            {role: hex_colour(role, self._theme) for role in ("page", "text", "accent")},
            title=escape(self.title),
            font_size=to_int(request.query.get("fontsize", ""), 16),
        )
        answer = web.Response(
            text=page, content_type="text/html", headers={"Content-Security-Policy": _POLICY}
        )
        answer.set_cookie(_COOKIE, visitor, httponly=True, samesite="Lax")
        return answer

    async def handle_websocket(self, request: web.Request) -> web.WebSocketResponse:
        with self._places.taken_by(self._admit(request), may_return=_COOKIE in request.cookies) as ending:
            await (websocket := web.WebSocketResponse(heartbeat=15)).prepare(request)
            session = _Session(self, websocket, ending)
            await session.start(
                to_int(request.query.get("width", ""), 80), to_int(request.query.get("height", ""), 24)
            )
            listening = asyncio.create_task(self._process_messages(websocket, session))
            either: list[asyncio.Future[Any]] = [listening, ending]
            await asyncio.wait(either, return_when=asyncio.FIRST_COMPLETED)
        try:
            await websocket.close(message=ending.result().encode() if ending.done() else b"")
            await listening
        finally:
            await session.stop()
        return websocket


class _Session(AppService):
    """A visitor's process. textual-serve would leave the page frozen when one dies."""

    def __init__(self, server: VisitorServer, websocket: web.WebSocketResponse, ending: Ending) -> None:
        super().__init__(
            server.command,
            write_bytes=websocket.send_bytes,
            write_str=websocket.send_str,
            close=partial(asyncio.sleep, 0),  # The page is told once the exit status is known.
            download_manager=server.download_manager,
        )
        self._words, self._ending = server.words, ending

    async def _open_app_process(self, width: int = 80, height: int = 24) -> Any:
        if not CAN_FORK:
            return await super()._open_app_process(width, height)
        forked: Any = await ForkedCommand.start(self._words, self._build_environment(width, height))
        self._process, self._stdin = forked, forked.stdin
        return forked

    async def run(self) -> None:
        assert self._process
        await super().run()
        # If it was the page that went, the session's last output must be read, or it could wait to write it.
        await self._process.communicate()
        end(
            self._ending,
            _CAUSES.get(self._process.returncode, "It ran out of memory, failed or was stopped."),
        )

    async def stop(self) -> None:
        await self.send_meta({"type": "quit"})
        self.stdin.close()  # This ends one that is too busy to hear.
        await super().stop()
