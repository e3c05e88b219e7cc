"""A private copy's own repository. It borrows the user's history, and no git command in it changes theirs."""

import os
import re
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from trueup._util.errors import TrueupError
from trueup._util.git import ask_git, git
from trueup._workspace.tree import remove_entries

_BORROWED = ("refs/heads", "refs/tags", "refs/remotes")
_QUIET = ("gc.auto=0", "maintenance.auto=false")


def start_repository(source: Path, root: Path, unstaged: Sequence[str]) -> None:
    """Make the copy a clean repository, so a worker's `git stash` or `git reset` loses none of the user's edits."""
    if (source / ".git").exists():
        with suppress(TrueupError, OSError):
            if _borrow(source, root):
                _stage(root, unstaged)
                _replace_head(root)
                return
        remove_entries(root, [".git"])
    git(root, "init", "-q", "--template=", "-b", "main")
    _stage(root, unstaged)
    git(root, "commit", "-q", "--allow-empty", "-m", "The project before the run", settings=_QUIET)


def _borrow(source: Path, root: Path) -> bool:
    """Share the user's history, as dev servers ask git for a version, a branch, a remote or a page's date."""
    facts = ("--show-toplevel", "--show-object-format", "--git-common-dir", "HEAD", "--abbrev-ref", "HEAD")
    lines = (ask_git(source, "rev-parse", *facts) or "").split("\n")
    if lines[0] != str(source):
        return False
    _, algorithm, common, head, branch = lines
    theirs, ours = source / common, root / ".git"
    git(root, "init", "-q", "--template=", f"--object-format={algorithm}", settings=["init.defaultRefFormat=files"])
    (ours / "objects/info/alternates").write_bytes(os.fsencode(f"{(theirs / 'objects').resolve()}\n"))
    refs = ask_git(source, "for-each-ref", "--format=%(objectname) %(refname)", *_BORROWED)
    (ours / "packed-refs").write_bytes(os.fsencode(f"{refs}\n" if refs else ""))
    (ours / "HEAD").write_bytes(os.fsencode(f"{head}\n" if branch == "HEAD" else f"ref: refs/heads/{branch}\n"))
    if (theirs / "shallow").is_file():
        shutil.copyfile(theirs / "shallow", ours / "shallow")
    if address := ask_git(source, "config", "remote.origin.url"):
        git(root, "config", "remote.origin.url", address)
        git(root, "config", "remote.origin.pushurl", os.devnull)
    git(root, "read-tree", "HEAD")
    return True


def _stage(root: Path, unstaged: Sequence[str]) -> None:
    (info := root / ".git/info").mkdir(exist_ok=True)
    patterns = ["node_modules/", *("/" + re.sub(r"([^\w/])", r"\\\1", path) for path in unstaged)]
    (info / "exclude").write_bytes(os.fsencode("\n".join(patterns)))
    # Only a worker's own `git diff` uses the index, so a file that git refuses must not stop the run.
    git(root, "add", "--ignore-errors", "--all", ok=(0, 1, 128))


def _replace_head(root: Path) -> None:
    """Give the user's last commit the files as they are now. A replacement keeps its name, and so its tags."""
    tree, rest = git(root, "cat-file", "commit", "HEAD").stdout.split(b"\n", 1)
    if (staged := b"tree " + git(root, "write-tree").stdout.strip()) != tree:
        (file := root / ".git/REPLACEMENT").write_bytes(b"\n".join([staged, rest]))
        replacement = git(root, "hash-object", "-w", "-t", "commit", str(file)).stdout.decode().strip()
        git(root, "replace", "HEAD", replacement)
