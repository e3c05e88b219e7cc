"""Hands a command to the folder's background process, which keeps the browser and the dev server between commands.

They talk in lines of JSON, over a Unix socket in a folder that only the user can enter.
"""

import hashlib
import json
import os
import signal
import socket
import stat
import subprocess
import sys
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from importlib.metadata import entry_points
from pathlib import Path
from typing import Any

from trueup import TrueupError
from trueup.internal import CommandLine, cache_folder, locked, print_error

_VERSION = 1
_SHELL_VARIABLES = {"_", "OLDPWD", "PWD", "SHLVL"}
_ANSWER_SECONDS = 30  # to start on a busy machine, or to stop a dev server and a browser
_Replies = Iterator[dict[str, Any]]


def relayed(argv: list[str]) -> int | None:
    """Run the command in the background process and return its exit code. `None` if it must run here instead."""
    with ExitStack() as stack:
        try:
            folder = _private_folder() / f"v{_VERSION}-{hashlib.sha256(bytes(Path.cwd())).hexdigest()[:12]}"
            if not stack.enter_context(locked(folder)):
                return None
            identity = _identity()
            request = {"argv": argv, "identity": identity, "terminals": [sys.stdout.isatty(), sys.stderr.isatty()]}
            if not (accepted := _ask(folder / "socket", request, stack)):
                _start(folder / "socket", identity)
                accepted = _ask(folder / "socket", request, stack)
        except OSError:
            return None
        return _follow(*accepted) if accepted else None


def stop_idle() -> None:
    """End each background process that has no command to run, and wait for that."""
    with suppress(OSError):
        for folder in _private_folder().glob(f"v{_VERSION}-*"):
            with locked(folder) as is_idle, ExitStack() as stack:
                if is_idle:
                    _ask(folder / "socket", {"identity": None}, stack)


def _private_folder() -> Path:
    (folder := cache_folder() / "warm").mkdir(parents=True, exist_ok=True, mode=0o700)
    status = folder.lstat()
    if status.st_uid != os.geteuid() or status.st_mode & (stat.S_IRWXG | stat.S_IRWXO):
        raise PermissionError(folder)
    return folder


def _identity() -> str:
    """A digest of all that a process takes in when it starts: its code, its libraries and its environment."""
    packages = {point.module.partition(".")[0] for point in entry_points(group="trueup")}
    packages |= {name.partition(".")[0] for name in sys.modules if name.startswith("trueup")}
    files = {record for folder in sys.path for record in Path(folder).glob("*.dist-info")}
    for module in filter(None, map(sys.modules.get, packages)):
        inside = [file for folder in getattr(module, "__path__", ()) for file in Path(folder).rglob("*.*")]
        files.update(inside or [Path(module.__file__ or "")])
    stamps = [(str(file), file.stat().st_mtime_ns) for file in sorted(files) if file.suffix != ".pyc"]
    variables = sorted(item for item in os.environ.items() if item[0] not in _SHELL_VARIABLES)
    os.umask(umask := os.umask(0o077))
    return hashlib.sha256(ascii([sys.executable, stamps, variables, umask]).encode()).hexdigest()


def _start(address: Path, identity: str) -> None:
    """Start the background process. It is given a socket that already listens, so there is nothing to wait for."""
    address.unlink(missing_ok=True)
    with socket.socket(socket.AF_UNIX) as listener:
        listener.bind(str(address))
        listener.listen()
        subprocess.Popen(
            [sys.executable, "-P", "-m", "trueup_runs._background.resident", str(listener.fileno()), identity],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[listener.fileno()],
            start_new_session=True,
        )


def _ask(address: Path, request: dict[str, Any], stack: ExitStack) -> tuple[socket.socket, _Replies] | None:
    """Send a request. `None` if no process takes it; one that has another identity exits instead."""
    connection = stack.enter_context(socket.socket(socket.AF_UNIX))
    connection.settimeout(_ANSWER_SECONDS)
    with suppress(FileNotFoundError, ConnectionError):
        connection.connect(str(address))
        connection.sendall(json.dumps(request | {"folder": str(Path.cwd())}).encode() + b"\n")
        replies = map(json.loads, stack.enter_context(connection.makefile("rb")))
        if next(replies, None):
            connection.settimeout(None)
            return connection, replies
    return None


def _follow(connection: socket.socket, replies: _Replies) -> int:
    """Print what the command prints. A signal cancels it, and it cleans up before this returns."""
    stopped_by = 0

    def stop(number: int, _frame: object) -> None:
        nonlocal stopped_by
        stopped_by = number
        with suppress(OSError):
            connection.shutdown(socket.SHUT_WR)
            print_error("stopping")

    for number in CommandLine.STOP_SIGNALS:
        signal.signal(number, stop)
    for reply in replies:
        if "code" in reply:
            return 128 + stopped_by if stopped_by else int(reply["code"])
        if "stdout" in reply:
            print(reply["stdout"], end="", flush=True)
        else:
            with suppress(OSError):  # a log on a full disk must not cost the result
                print(reply["stderr"], end="", file=sys.stderr, flush=True)
    raise TrueupError("The background process of trueup was stopped. Run again, or set TRUEUP_WARM_SECONDS=0.")
