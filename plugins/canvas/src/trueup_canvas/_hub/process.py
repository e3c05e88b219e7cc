"""The hub's process: one for each user, on loopback."""

import json
import os
import re
import signal
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

import anyio
import uvicorn
from anyio.to_thread import run_sync
from filelock import FileLock, Timeout

from trueup import Call, TrueupError
from trueup.internal import plugins_of, setting
from trueup_canvas._client import PROTOCOL
from trueup_canvas._home import home, made, secret, write
from trueup_canvas._hub.access import AccessCheck
from trueup_canvas._hub.agent_api import ForAgents
from trueup_canvas._hub.asking import Asking
from trueup_canvas._hub.page_api import ForPeople
from trueup_canvas._hub.relay import Relay
from trueup_canvas._hub.routes import TAKEN, Web
from trueup_canvas._hub.run_watch import RunWatch
from trueup_canvas._hub.sources import Sources
from trueup_canvas._model.board import Board
from trueup_canvas._model.extensions import Json, Kind, Page
from trueup_canvas._model.kinds import KINDS
from trueup_web.internal import npm_files

_PORT = 4747
_LOCK_SECONDS = 0.13  # a client holds the lock for an instant, to see whether anyone does


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # the command's own handler cancels it


async def serve(call: Call) -> None:
    """Run the hub until it is cancelled. Returns at once if another hub is up."""
    try:
        lock = FileLock(made(home()) / "hub.lock", mode=0o600).acquire(_LOCK_SECONDS, poll_interval=_LOCK_SECONDS / 10)
    except Timeout:
        return
    with lock:
        (note := home() / "hub.json").unlink(missing_ok=True)
        try:
            libraries = await run_sync(npm_files, Path(__file__).parent.with_name("npm.json"))
        except OSError as error:
            raise TrueupError(f"its libraries could not be fetched from npm ({error}). Go online once") from None
        listener, remark = _listening()
        port = listener.getsockname()[1]
        kinds, pages = _offered(call)
        board, relay = Board(call, kinds, secret()), Relay()
        frames: dict[str, Json] = {}
        parts = board, (sources := Sources(board, relay)), (asking := Asking(board)), relay, frames
        web = Web(board=board, agents=ForAgents(*parts, remark), people=ForPeople(*parts), frames=frames, pages=pages)
        app = AccessCheck(web.app(libraries), port, board.secret)
        server = _Server(uvicorn.Config(app, lifespan="off", ws="none", log_level="warning", proxy_headers=False))
        write(note, json.dumps({"version": PROTOCOL, "pid": os.getpid(), "port": port}).encode())
        signal.signal(signal.SIGPIPE, signal.SIG_IGN)
        try:
            async with anyio.create_task_group() as group:
                group.start_soon(sources.keep)
                group.start_soon(asking.keep)
                group.start_soon(RunWatch(board).keep)
                group.start_soon(_while_there_is, note)
                await server.serve([listener])
        finally:
            note.unlink(missing_ok=True)
            listener.close()
            for tab in board.tabs:
                tab.unread.put_nowait(None)
            with anyio.CancelScope(shield=True):
                await anyio.sleep(0.05)
            for connection in list(server.server_state.connections):  # or a tab would be served until the process ends
                connection.transport.abort()


async def _while_there_is(note: Path) -> None:
    """Stop the hub once its file is gone, as then nothing could find or stop it."""
    while note.exists():  # noqa: ASYNC110
        await anyio.sleep(2)
    signal.raise_signal(signal.SIGTERM)


def _listening() -> tuple[socket.socket, str]:
    given = setting("CANVAS_PORT") or str(_PORT)
    if not given.isdecimal() or int(given) > 65_535:
        raise TrueupError(f"'{given}' is not a port. Give a number up to 65535, or 0 for any")
    # The next few come first, so that a tab finds the same one after a restart.
    for port in chain(range(wanted := int(given), min(wanted + 10, 65_536)), [0]):
        with suppress(OSError):
            listener = socket.create_server(("127.0.0.1", port))
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            taken = f"Port {wanted} is taken, so the canvas is on port {listener.getsockname()[1]}."
            return listener, "" if port == wanted else taken
    raise TrueupError("no port on 127.0.0.1 can be listened on")


def _offered(call: Call) -> tuple[list[Kind], list[Page]]:
    kinds, pages = {kind.name: kind for kind in KINDS}, dict[str, Page]()
    for offer in chain(*plugins_of(call).answers("trueup_canvas", {"call": call})):
        is_named = isinstance(offer, Kind | Page) and re.fullmatch(r"[a-z][a-z0-9-]*", offer.name)
        if is_named and isinstance(offer, Kind) and offer.name not in kinds and offer.script.is_file():
            kinds[offer.name] = offer
        elif is_named and isinstance(offer, Page) and offer.name not in (*TAKEN, *pages) and offer.files.is_dir():
            pages[offer.name] = offer
        else:
            print(f"Skipped {offer!r}: it needs its files, and a lower-case name that is free.", file=sys.stderr)
    return list(kinds.values()), list(pages.values())
