"""The canvas's private folder, and the keys in it."""

import hashlib
import hmac
import json
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

from trueup.internal import data_folder, repository_of, setting
from trueup_runs.internal import claimed_name, in_main_worktree

Role: TypeAlias = Literal["agent", "viewer", "owner"]
"""An agent's tools hand out the viewer's key. Only the owner's can make anything run."""


def home() -> Path:
    return data_folder() / "canvas"


def made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def write(file: Path, content: bytes) -> None:
    """Write a file atomically, readable by this user alone."""
    draft = made(file.parent) / f".{file.name}.{os.getpid()}"
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as stream:
        stream.write(content)
    draft.replace(file)


def secret() -> str:
    """The secret that keys are made from. It outlasts a restart, so open tabs do too. Only the hub may create it."""
    with suppress(OSError, ValueError):
        if len(text := (home() / "secret").read_text()) == 64:
            return text
    write(home() / "secret", (text := secrets.token_hex(32)).encode())
    return text


def signed(secret: str, what: str) -> str:
    return hmac.new(secret.encode(), what.encode(errors="replace"), hashlib.sha256).hexdigest()[:40]


def canvas_id(name: str) -> str:
    return re.sub(r"[\W_]+", "-", name.casefold()).strip("-")[:50] or "canvas"


def canvas_of(folder: Path) -> str:
    """The name of the canvas that work in a folder goes to. All worktrees of a repository share one."""
    if chosen := setting("CANVAS"):
        return chosen
    top = repository_of(folder.resolve())
    title = in_main_worktree(top).name or "canvas"
    name = claimed_name("canvas", usual := canvas_id(title), top, lambda: _shows_only_others(usual, top))
    return title if name == usual else name


def _shows_only_others(name: str, top: Path) -> bool:
    """Whether a canvas has the cards of runs, and all of them in other repositories that are still there."""
    projects = set()
    with suppress(OSError), (home() / "canvases" / f"{name}.jsonl").open("rb") as lines:
        for line in lines:
            with suppress(ValueError, KeyError, TypeError):
                if (item := json.loads(line)["item"])["kind"] == "run":
                    projects.add(Path(item["data"]["project"]))
    owners = {in_main_worktree(repository_of(project)) for project in projects if project.exists()}
    return bool(owners) and in_main_worktree(top) not in owners
