"""The background process. It runs the commands that `relay` sends, one at a time, and ends when none has come."""

import io
import json
import os
import socket
import sys
import threading
from contextlib import ExitStack, redirect_stderr, redirect_stdout, suppress
from typing import Any, TextIO, cast

import anyio

from trueup.internal import CommandLine, Exit
from trueup_runs._background.kept import Kept
from trueup_runs._background.warm import Warm, warm_seconds, warming

_FIRST_SECONDS = 30  # for the command that started this process to connect


class _Caller:
    def __init__(self, connection: socket.socket) -> None:
        self.connection = connection
        self._sending = threading.Lock()

    def send(self, **reply: object) -> None:
        with self._sending, suppress(OSError):  # it has left, and its command is being cancelled
            self.connection.sendall(json.dumps(reply).encode() + b"\n")


class _Output(io.TextIOBase):
    """Relays output to the caller. Its own descriptor is not used, as a browser would inherit it and keep it open."""

    def __init__(self, caller: _Caller, name: str, is_terminal: bool) -> None:
        self._caller, self._name, self._is_terminal = caller, name, is_terminal

    def write(self, text: str) -> int:
        self._caller.send(**{self._name: text})
        return len(text)

    def isatty(self) -> bool:
        return self._is_terminal

    def fileno(self) -> int:
        return 2  # which leads nowhere


async def _serve(command_line: CommandLine, listener: socket.socket, identity: str) -> None:
    async def stop_on_signal() -> None:
        await anext(signals)
        group.cancel_scope.cancel()

    # The last caller waits for its connection to close, which is when all else has.
    with ExitStack() as connections, anyio.open_signal_receiver(*CommandLine.STOP_SIGNALS) as signals:
        async with warming() as warm, anyio.create_task_group() as group:
            group.start_soon(stop_on_signal)
            seconds: float = _FIRST_SECONDS
            while await _is_called(listener, seconds):
                connection = connections.enter_context(listener.accept()[0])
                with connection.makefile("rb") as lines:
                    request = json.loads(lines.readline() or "{}")
                if request.get("identity") != identity:
                    break
                await _answer(command_line, warm, _Caller(connection), request)
                connections.close()
                seconds = warm_seconds()
            listener.close()
            group.cancel_scope.cancel()


async def _is_called(listener: socket.socket, seconds: float) -> bool:
    with anyio.move_on_after(seconds) as idle:
        await anyio.wait_readable(listener)
    return not idle.cancelled_caught


async def _answer(command_line: CommandLine, warm: Warm, caller: _Caller, request: dict[str, Any]) -> None:
    async def cancel_if_left() -> None:
        await anyio.wait_readable(caller.connection)
        group.cancel_scope.cancel()

    os.chdir(request["folder"])  # the folder may have been made anew
    caller.send(accepted=True)
    stdout, stderr = map(_Output, [caller] * 2, ["stdout", "stderr"], request["terminals"])
    code: int = Exit.FAILED
    with redirect_stdout(cast(TextIO, stdout)), redirect_stderr(cast(TextIO, stderr)):
        async with anyio.create_task_group() as group:
            group.start_soon(cancel_if_left)
            code = await command_line.run(request["argv"], Kept(warm))
            group.cancel_scope.cancel()
    caller.send(code=code)


if __name__ == "__main__":
    anyio.run(_serve, CommandLine(), socket.socket(fileno=int(sys.argv[1])), sys.argv[2])
