"""Reaches the hub, the process that serves the canvas, and starts it when it is first needed."""

import fcntl
import json
import os
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from attrs import frozen

from trueup import TrueupError
from trueup.internal import switch
from trueup_canvas._home import Role, canvas_id, canvas_of, home, made, secret, signed
from trueup_canvas._model.extensions import Json

PROTOCOL = 1
_START_SECONDS = 150  # a first start may fetch the page's libraries
_OPEN = "import sys, webbrowser; webbrowser.open(sys.stdin.read())"


class HubGoneError(TrueupError):
    def __init__(self) -> None:
        super().__init__(f"The canvas stopped answering. Call again to restart it. Its log is {home() / 'hub.log'}.")


@frozen
class Hub:
    port: int
    secret: str

    def link(self, role: Role, canvas: str | None = None, path: str = "") -> str:
        """A link to the canvas for that role. Its key is in the fragment, which a browser sends to nobody."""
        from urllib.parse import quote

        query = f"?canvas={quote(canvas_id(canvas))}" if canvas else ""
        return f"http://127.0.0.1:{self.port}/{path}{query}#{role}={signed(self.secret, role)}"

    def ask(self, action: str, seconds: float = 30, /, **arguments: Any) -> Json:
        import http.client

        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=seconds)
        headers = {"Authorization": f"Bearer {signed(self.secret, 'agent')}", "Content-Type": "application/json"}
        try:
            connection.request("POST", f"/agent/{action}", json.dumps(arguments), headers)
            answer = connection.getresponse()
            reply: Json = json.loads(answer.read())
        except (OSError, ValueError, http.client.HTTPException):
            raise HubGoneError from None
        finally:
            connection.close()
        if answer.status != 200:
            raise TrueupError(reply["error"])
        return reply


def is_locked() -> bool:
    """Whether a hub has the lock. Clients look with a shared lock, so that none takes another for a hub."""
    try:
        with (home() / "hub.lock").open() as lock:
            fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except OSError as error:
        return isinstance(error, BlockingIOError)
    return False


def running() -> Hub | None:
    """The running hub, if any. A killed hub's file is not trusted: by now its port may be another program's."""
    with suppress(OSError, ValueError, KeyError, TypeError):
        if is_locked():
            note = json.loads((home() / "hub.json").read_text())
            os.kill(note["pid"], 0)
            return Hub(note["port"], secret())
    return None


def is_running() -> bool:
    """Whether the hub is up. Unlike the canvas's tools, this does not start it."""
    return running() is not None


def withdraw(name: str) -> None:
    """Remove an outdated widget, if there is one with that id."""
    if not (hub := running()):
        raise HubGoneError
    hub.ask("retire", id=name)


def started(say: Callable[[str], None]) -> tuple[Hub, bool]:
    """The hub, and whether this call started it. It is no child of the caller, and outlives it."""
    if hub := running():
        return hub, False
    log = made(home()) / "hub.log"
    with os.fdopen(os.open(log, os.O_WRONLY | os.O_CREAT | os.O_APPEND, 0o600), "wb") as output:
        starter = _detached(["-m", "trueup", "canvas", "--serve"], stdout=output, stderr=output, cwd=home())
    deadline = time.monotonic() + _START_SECONDS
    while not (hub := running()):
        # Of two that start at once, one ends quietly, and leaves the lock with the other.
        if time.monotonic() > deadline or (starter.poll() is not None and not is_locked()):
            last = log.read_text(errors="replace").strip().rpartition("\n")[2]
            raise TrueupError(f"The canvas did not start: {last or 'it gave no reason'}. Its log is {log}.")
        time.sleep(0.02)
    if note := hub.ask("greet")["note"]:
        say(note)
    return hub, True


def _detached(arguments: list[str], **options: Any) -> "subprocess.Popen[bytes]":
    # With the mark of a supervised child, it would be stopped with the agent that started it.
    env = {name: value for name, value in os.environ.items() if name != "TRUEUP_CHILD"}
    env["TRUEUP_DATA_DIR"] = str(home().parent)
    options = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL} | options
    return subprocess.Popen([sys.executable, "-P", *arguments], env=env, start_new_session=True, **options)


def browse(link: str) -> None:
    """Open a link, in a process of its own, since a browser may print and standard output may carry MCP."""
    has_screen = sys.platform == "darwin" or os.environ.keys() & {"DISPLAY", "WAYLAND_DISPLAY", "BROWSER"}
    if has_screen and not switch("NO_OPEN"):
        stream = _detached(["-c", _OPEN], stdin=subprocess.PIPE).stdin
        assert stream
        with stream:
            stream.write(link.encode())


def show(page: str = "", *, opens: bool = True) -> str:
    """Start the hub if need be, and open a page in the person's browser. Returns its link, which is for them alone."""
    hub, _ = started(lambda note: print(note, file=sys.stderr))
    link = hub.link("owner", None, f"{page}/") if page else hub.link("owner", canvas_of(Path.cwd()))
    if opens:
        browse(link)
    return link
