"""What git knows of the app's folder. Nothing is written to the repository."""

import hashlib
import os
from pathlib import Path

from attrs import frozen

from trueup import TrueupError
from trueup.internal import ask_git


def top_of(folder: Path) -> Path:
    return Path(ask_git(folder, "rev-parse", "--show-toplevel") or folder).resolve()


def commit_named(folder: Path, name: str) -> str | None:
    return ask_git(folder, "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}")


@frozen
class Checkout:
    head: str
    changed: tuple[str, ...]
    revision: str
    """The commit's hash if nothing has changed. Otherwise a hash of the commit and the changes."""


def checkout_of(folder: Path, store: Path) -> Checkout | None:
    """The state of the checkout, or `None` with no commit. A store inside the repository counts as no change."""
    if not (head := commit_named(folder, "HEAD")):
        return None
    top, store = top_of(folder), store.resolve()
    status = ask_git(
        top, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=none"
    )
    if status is None:
        raise TrueupError(f"`git status` fails in {top}, so its revision is unknown. Fix the repository.")
    # Git looks away from files that are marked assume-unchanged.
    unwatched = [part[2:] for part in (ask_git(top, "ls-files", "-v", "-z") or "").split("\0") if part[:1].islower()]
    names = {part[3:] for part in status.split("\0") if part}
    names |= {
        name
        for name in unwatched
        if ask_git(top, "hash-object", "--", name) != ask_git(top, "rev-parse", f"HEAD:{name}")
    }
    changed = tuple(
        sorted(name for name in names if top.is_relative_to(store) or not (top / name).is_relative_to(store))
    )
    digest = hashlib.sha256(head.encode())
    for name in changed:
        digest.update(os.fsencode(f"\0{name}\0{_content(top / name, store)}"))
    return Checkout(head, changed, digest.hexdigest()[:40] if changed else head)


def _content(path: Path, store: Path) -> str:
    if path.is_symlink():
        return f"link {path.readlink()}"
    if path.is_file():
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    inner = checkout_of(path, store) if (path / ".git").exists() else None
    return inner.revision if inner else "absent"
