"""Runs git, free of the repository that we may have been called from."""

import os
import subprocess
from collections.abc import Container, Sequence
from pathlib import Path

from trueup._util.errors import TrueupError

# A git hook exports these. Left in place, they would aim every command at the user's repository.
_REPOSITORY_VARIABLES = {
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_PREFIX",
}
_SETTINGS = (
    "user.name=trueup",
    "user.email=trueup@localhost",
    "core.quotepath=off",
    f"core.attributesFile={os.devnull}",  # a user's `* text=auto` would take the CRs out of a patch
)


def environment() -> dict[str, str]:
    """Our environment, fit for a command that runs in the private copy."""
    return {name: value for name, value in os.environ.items() if name not in _REPOSITORY_VARIABLES}


def git(
    folder: Path, *arguments: str, ok: Container[int] = (0,), settings: Sequence[str] = ()
) -> "subprocess.CompletedProcess[bytes]":
    """Run git without the user's settings, so that it gives the same on every machine."""
    env = {"GIT_CONFIG_GLOBAL": os.devnull, "GIT_CONFIG_NOSYSTEM": "1", "GIT_CEILING_DIRECTORIES": str(folder.parent)}
    options = [word for setting in (*_SETTINGS, *settings) for word in ("-c", setting)]
    try:
        done = _run(folder, [*options, *arguments], env)
    except FileNotFoundError:
        raise TrueupError("git is not on PATH. Install it with your system's package manager.") from None
    if done.returncode not in ok:
        raise TrueupError(f"git {arguments[0]} failed in {folder}: {done.stderr.decode(errors='replace').strip()}")
    return done


def ask_git(folder: Path, *arguments: str, seconds: float | None = None) -> str | None:
    """What the user's own git prints, with their settings. `None` if it fails, as it does outside a repository."""
    settings = {name: value for name, value in os.environ.items() if name.startswith("GIT_CONFIG")}
    try:
        done = _run(folder, ["--no-optional-locks", *arguments], settings, seconds)
    except (OSError, subprocess.TimeoutExpired):
        return None
    return None if done.returncode else os.fsdecode(done.stdout).removesuffix("\n")


def _run(
    folder: Path, arguments: list[str], env: dict[str, str], seconds: float | None = None
) -> "subprocess.CompletedProcess[bytes]":
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")} | env
    return subprocess.run(
        ["git", *arguments], cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
    )
