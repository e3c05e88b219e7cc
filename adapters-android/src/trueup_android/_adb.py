"""Runs the Android SDK's programs."""

import os
import shlex
import shutil
import subprocess
from collections.abc import Sequence
from pathlib import Path

import anyio

from trueup import TrueupError

_ADVICE = {
    "unauthorized": "Unlock it, and allow USB debugging in the dialog on its screen.",
    "offline": "Reconnect or restart it, or run `adb reconnect offline`.",
    "no": "adb has no permission to open it: add a udev rule for it, and join the group plugdev.",
}


def sdk_program(path: str) -> str | None:
    """The path of a program, the SDK's own first: build tools use that, and two adbs kill each other's server."""
    homes = [os.environ.get(name) for name in ("ANDROID_HOME", "ANDROID_SDK_ROOT")]
    homes += [str(Path.home() / usual) for usual in ("Library/Android/sdk", "Android/Sdk")]
    return next(filter(None, map(shutil.which, [*(f"{home}/{path}" for home in homes if home), Path(path).name])), None)


def remote_host() -> str | None:
    """Where adb's server is, if it is on another machine."""
    socket = os.environ.get("ADB_SERVER_SOCKET", "")
    host = socket.removeprefix("tcp:").rpartition(":")[0] if socket.startswith("tcp:") else ""
    host = host if socket else os.environ.get("ANDROID_ADB_SERVER_ADDRESS", "")
    return None if host in ("", "localhost", "127.0.0.1", "[::1]") else host


async def output_of(path: str, *arguments: str, seconds: float = 60) -> bytes:
    name = Path(path).name
    if not (program := sdk_program(path)):
        raise TrueupError(f"There is no {name}. Install the Android SDK's {Path(path).parent}, and set ANDROID_HOME.")
    shown = shlex.join([name, *arguments])[:200]
    try:
        with anyio.fail_after(seconds):
            # With no input of its own, `adb shell` would eat that of the MCP server.
            done = await anyio.run_process([program, *arguments], stdin=subprocess.DEVNULL, check=False)
    except TimeoutError:
        raise TrueupError(f"`{shown}` did not end in {seconds:g} s. Restart the device.") from None
    if done.returncode:
        raise TrueupError(
            f"`{shown}` failed: {' '.join((done.stderr or done.stdout).decode(errors='replace').split())[:500]}"
        )
    return done.stdout


async def adb(*arguments: str, seconds: float = 60) -> bytes:
    return await output_of("platform-tools/adb", *arguments, seconds=seconds)


async def shell(serial: str, *commands: Sequence[str], seconds: float = 60) -> str:
    """Run commands in the device's shell. Their words are quoted, because adb hands that shell one line."""
    said = await adb("-s", serial, "shell", " && ".join(map(shlex.join, commands)), seconds=seconds)
    return said.decode(errors="replace").strip()


async def states() -> dict[str, str]:
    """The state of each device, by serial. One that can be used has the state `device`."""
    try:
        listing = (await adb("devices")).decode(errors="replace")
    except TrueupError as error:
        if host := remote_host():
            raise TrueupError(f"The adb server on {host} does not answer. Start it there. {error}") from None
        raise
    rows = (line.partition("\t") for line in listing.splitlines())
    return {serial: state.split()[0] for serial, _, state in rows if state.strip()}


def unusable(serial: str, state: str) -> str:
    advice = _ADVICE.get(state, "Wait until Android has started on it.")
    return f"{serial} is {'not accessible' if state == 'no' else state}. {advice}"
