"""The canvas's private folder, and the keys in it."""

import hashlib
import hmac
import os
import re
import secrets
from contextlib import suppress
from pathlib import Path
from typing import Literal, TypeAlias

from trueup.internal import data_folder, repository_of, setting

Role: TypeAlias = Literal["agent", "viewer", "owner"]
"""An agent's tools hand out the viewer's key. Only the owner's can make anything run."""


def home() -> Path:
    return data_folder() / "canvas"


def made(folder: Path) -> Path:
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)
    return folder


def write(file: Path, content: bytes) -> None:
    """Whole or not at all, and for this user alone."""
    draft = made(file.parent) / f".{file.name}.{os.getpid()}"
    with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_TRUNC, 0o600), "wb") as stream:
        stream.write(content)
    draft.replace(file)


def secret() -> str:
    """It outlasts a restart, so that an open tab does too. Only the hub may call this before it exists."""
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
    top = repository_of(folder)
    with suppress(OSError, ValueError):
        if linked := re.match(r"gitdir: (.+?)/?\.git/worktrees/", (top / ".git").read_text()):
            top = (top / linked[1]).resolve()
    return setting("CANVAS") or top.name or "canvas"
