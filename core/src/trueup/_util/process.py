"""Child processes that never outlive their run."""

import os
import re
import signal
import subprocess
import sys
import termios
import threading
import uuid
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager, suppress
from io import BufferedReader
from pathlib import Path
from typing import cast

import anyio
import psutil

from trueup._util.git import environment
from trueup._util.relocation import Relocation
from trueup._util.secrets import Secrets

_GRACE = 3  # seconds between asking a process to stop and killing it
_LONGEST_LINE = 1 << 20
_MARK = "TRUEUP_CHILD"
_ESCAPES = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b\][^\x07]*\x07|\r")
# Waits on a pipe from us. It closes unannounced only if we are killed, and then the tree must go too.
_WATCHDOG = 'read -r _ || { "$1" -P -c "$2" "$3" "$4" || kill -s KILL -- "-$3"; }'
_SWEEP = "import sys, anyio, trueup._util.process as p; anyio.run(p._Tree(int(sys.argv[1]), sys.argv[2]).stop)"


@asynccontextmanager
async def closing(close: Callable[[], Awaitable[object]], seconds: float = 15) -> AsyncIterator[None]:
    """Await `close` on exit, even in a cancelled call, for at most `seconds`."""
    try:
        yield
    finally:
        with anyio.move_on_after(seconds, shield=True):
            await close()


class _Tree:
    """The processes in a session, and those that left it but carry its mark."""

    def __init__(self, session: int, mark: str) -> None:
        self._session = session
        self._mark = mark

    def members(self) -> list[psutil.Process]:
        members = []
        for pid in psutil.pids():
            with suppress(psutil.Error, OSError, SystemError):  # on macOS, psutil 7.2.2 raises the last for a denial
                process = psutil.Process(pid)
                ours = os.getsid(pid) == self._session or process.environ().get(_MARK) == self._mark
                if ours and process.status() != psutil.STATUS_ZOMBIE:
                    members.append(process)
        return members

    async def stop(self) -> None:
        # Ask first: a Vite that is killed leaves a lock behind. One that is paused would not hear it.
        if self._signal(signal.SIGTERM, signal.SIGCONT):
            with anyio.move_on_after(_GRACE):
                while self.members():  # noqa: ASYNC110
                    await anyio.sleep(0.02)
        with anyio.move_on_after(_GRACE):
            while self._signal(signal.SIGKILL):  # noqa: ASYNC110 (again and again: one may have forked meanwhile)
                await anyio.sleep(0.02)

    def _signal(self, *numbers: int) -> bool:
        """Signal every process of the tree. Returns whether any was left."""
        for process in (members := self.members()):
            with suppress(psutil.Error):
                for number in numbers:
                    process.send_signal(number)
        return bool(members)


class Child:
    """A shell command and all that it started. Get one from `supervised`."""

    def __init__(self, process: "subprocess.Popen[bytes]", mark: str, listen: Callable[[str], None] | None) -> None:
        self._process = process
        self._listen = listen
        self._secrets = Secrets.of_run()
        self._tree = _Tree(process.pid, mark)
        self.printed = 0
        """How many bytes it has printed."""
        self._chunks: deque[bytes] = deque(maxlen=64)
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()

    def _read(self) -> None:
        rest = b""
        # A terminal ends with an error.
        with suppress(OSError), cast(BufferedReader, self._process.stdout) as stream:
            while chunk := stream.read1(8192):
                self._chunks.append(chunk)
                self.printed += len(chunk)
                if self._listen:
                    *lines, rest = (rest[-_LONGEST_LINE:] + chunk).split(b"\n")
                    for line in lines:
                        self._listen(self._readable(line))

    def _readable(self, printed: bytes) -> str:
        return self._secrets.redacted(_ESCAPES.sub("", printed.decode(errors="replace")))

    @property
    def has_ended(self) -> bool:
        return self._process.poll() is not None

    def send(self, text: str) -> None:
        """Write to its input. One that has ended takes no notice."""
        assert self._process.stdin
        with suppress(OSError):
            os.write(self._process.stdin.fileno(), text.encode())

    def output(self, lines: int = 20) -> str:
        """The last lines that it printed, without terminal codes or the run's secrets."""
        text = self._readable(b"".join(self._chunks.copy()))
        return "\n".join(line[:500] for line in text.strip().splitlines()[-lines:])

    def pids(self) -> list[int]:
        """Its living processes: those in its session, and those that left it but carry its mark."""
        return [process.pid for process in self._tree.members()]

    async def wait(self) -> int:
        """The command's exit code. What it left in the background may still run."""
        while (code := self._process.poll()) is None:  # noqa: ASYNC110
            await anyio.sleep(0.05)
        await anyio.to_thread.run_sync(self._reader.join, 0.2)
        return code


@asynccontextmanager
async def supervised(
    command: str,
    folder: Path,
    env: Mapping[str, str] | None = None,
    *,
    terminal: bool = False,
    listen: Callable[[str], None] | None = None,
) -> AsyncIterator[Child]:
    """Run a shell command. Its whole tree is stopped on exit, and also if trueup is killed.

    With `terminal`, it runs on a pseudo-terminal. `listen` is given each line that it prints, on another thread.
    """
    mark = uuid.uuid4().hex
    # Standard input stays open, because Vite quits when it reads the end of it.
    spawn = _spawn_on_terminal if terminal else _spawn
    process = spawn(["/bin/sh", "-c", command], folder, {**(env or {}), "PWD": str(folder), _MARK: mark})
    sweep = [sys.executable, _SWEEP, str(process.pid), mark]
    watchdog = _spawn(["/bin/sh", "-c", _WATCHDOG, "watchdog", *sweep], Path("/"), {})
    child = Child(process, mark, listen)
    try:
        async with closing(child._tree.stop):
            yield child
    finally:
        watchdog.communicate(b"\n")
        process.poll()
        if process.stdin:
            process.stdin.close()


def _spawn_on_terminal(argv: list[str], folder: Path, env: Mapping[str, str]) -> "subprocess.Popen[bytes]":
    ours, theirs = os.openpty()
    try:
        termios.tcsetwinsize(theirs, (50, 500))  # wide, so that a message is not broken across lines
        process = _spawn(argv, folder, env, theirs)
        process.stdin, process.stdout = os.fdopen(os.dup(ours), "wb"), os.fdopen(os.dup(ours), "rb")
        return process
    finally:
        os.close(ours)
        os.close(theirs)


def _spawn(
    argv: list[str], folder: Path, env: Mapping[str, str], streams: int = subprocess.PIPE
) -> "subprocess.Popen[bytes]":
    relocation = Relocation.around(folder)
    inherited = relocation.environment(environment()) if relocation else environment()
    return subprocess.Popen(
        argv,
        cwd=folder,
        env={**inherited, **env},
        stdin=streams,
        stdout=streams,
        stderr=subprocess.STDOUT,
        start_new_session=True,
    )
