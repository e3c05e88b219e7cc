"""Where the user's own files are."""

import os
from contextlib import suppress
from pathlib import Path

from trueup import Run
from trueup.internal import original_of


def protected_folders(run: Run) -> list[Path]:
    """The checkout, and those parts of its repository that lie elsewhere. No folder is inside another."""
    top = original_of(run).resolve()
    if top == run.root.resolve():
        return []  # the folder is no copy
    folders = {path for path in (top, *_repository_folders(top)) if path.is_dir()}
    return sorted(path for path in folders if folders.isdisjoint(path.parents))


def _repository_folders(top: Path) -> list[Path]:
    """The folders with git's data. In a submodule or a linked worktree, `.git` is a file that points to them."""
    own = _pointed_to(top / ".git", "gitdir: ") or (top / ".git").resolve()
    if (shared := _pointed_to(own / "commondir")) is None:
        return [own]
    has_checkout = shared.name == ".git" and shared.parent != Path.home().resolve()
    return [own, shared.parent if has_checkout else shared]


def _pointed_to(file: Path, prefix: str = "") -> Path | None:
    with suppress(OSError):
        return (file.parent / os.fsdecode(file.read_bytes()).removeprefix(prefix).rstrip("\r\n")).resolve()
    return None
