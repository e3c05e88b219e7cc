"""What tests of several packages share. The fixtures are in conftest.py."""

import os
import shlex
import shutil
import socket
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import psutil

from trueup_agents._settings import Agent
from trueup_implement._checks import CheckCommands
from trueup_journeys._settings import FlowFiles
from trueup_runs._plan.clock import TimeZone

SECTIONS = {"check": CheckCommands, "agent": Agent, "flows": FlowFiles, "timezone": TimeZone}

ROOT = Path(__file__).parent.parent
PYTHON = shlex.quote(sys.executable)
STATIC_SERVER = f"{PYTHON} -m http.server 0 --bind 127.0.0.1"
VITE = f"node {shlex.quote(str(ROOT / 'node_modules/vite/bin/vite.js'))}"
VITE_SERVER = f"{VITE} --port 0"
QUIRKY_SERVER = f"{PYTHON} {shlex.quote(str(ROOT / 'tests/web/dev_server.py'))}"
TRUEUP = str(Path(sys.executable).with_name("trueup"))
MARK = "TRUEUP_TEST"
"""A variable that every process started by a test inherits, with a value of that test's own."""

REALIGNED = """\
body { margin: 0; font: 16px/24px sans-serif; }

/* The only card. */
.card { padding: 32px; background: #eef2ff; }
.card h1 { margin: 0; font-size: 32px; line-height: 40px; color: #312e81; }
.card p { margin: 0; }
"""
DRIFTED = {
    "index.html": """<!doctype html><link rel="stylesheet" href="/style.css">
<main class="card"><h1>Night train</h1><p>Leaves at nine.</p></main>
""",
    "style.css": REALIGNED.replace("padding: 32px", "padding: 12px").replace("#312e81", "#b91c1c"),
    "design.html": """<!doctype html><body style="margin: 0; font: 16px/24px sans-serif">
<div style="padding: 32px; background: #eef2ff">
<div style="font: bold 32px/40px sans-serif; color: #312e81">Night train</div><div>Leaves at nine.</div></div>
""",
}
"""A small site with two faults, and its design in other markup. `REALIGNED` is what its style.css should become."""


def git(folder: Path, *arguments: str) -> str:
    settings = ["user.name=Test", "user.email=test@example.invalid", "commit.gpgsign=false", "core.autocrlf=false"]
    command = ["git", *(word for setting in settings for word in ("-c", setting)), *arguments]
    return subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout


def write_files(folder: Path, files: Mapping[str, str | bytes]) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def commit_all(folder: Path) -> None:
    git(folder, "init", "-q")
    git(folder, "add", "-A")
    git(folder, "commit", "-q", "--allow-empty", "-m", "Start")


def browser_path() -> str | None:
    return shutil.which(os.environ.get("TRUEUP_CHROME_EXECUTABLE", "chromium"))


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def marked(mark: str) -> list[psutil.Process]:
    """The living processes that carry a test's mark, and their descendants: Chromium's clear their environment."""
    found = set()
    for process in psutil.process_iter():
        with suppress(psutil.Error, OSError, SystemError):
            if process.environ().get(MARK) == mark:
                found |= {process, *process.children(recursive=True)}
    return [process for process in found if is_alive(process)]


def is_alive(process: psutil.Process) -> bool:
    with suppress(psutil.Error):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def eventually(condition: Callable[[], object], seconds: float = 30) -> bool:
    deadline = time.monotonic() + seconds
    while not condition() and time.monotonic() < deadline:
        time.sleep(0.05)
    return bool(condition())
