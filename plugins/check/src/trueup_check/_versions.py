"""Asks git what has changed since a commit, and puts either version into the private copy."""

import os
from collections.abc import Sequence
from pathlib import Path

from attrs import frozen

from trueup import Change, Run, TrueupError
from trueup.internal import ask_git, content_of, git, repository_of

MAX_FILES = 5000
_OURS = (".trueup/", "trueup-parts/", "trueup-accepted.yaml", "node_modules/", "__pycache__/")
_PLAIN_MODES = ("100644", "100755")


@frozen
class Versions:
    base: str
    changes: tuple[Change, ...]
    skipped: tuple[str, ...] = ()
    """Links and submodules that changed."""

    @property
    def paths(self) -> list[str]:
        return [change.path for change in self.changes]

    def write(self, run: Run, *, earlier: bool) -> None:
        sides = [(change.path, change.before if earlier else change.after) for change in self.changes]
        for path, content in sorted(sides, key=lambda side: side[1] is not None):
            file = Path(os.path.normpath(run.folder / path))
            if not file.parent.resolve().is_relative_to(run.root.resolve()):
                continue  # behind a link, so not in the copy
            if content is None:
                file.unlink(missing_ok=True)
                _remove_empty(file.parent, run.root)
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(content)


def _remove_empty(folder: Path, root: Path) -> None:
    """Remove empty folders up to `root`, as a folder may be a route, or a file in the other version."""
    while folder != root and folder.is_dir() and not any(folder.iterdir()):
        folder.rmdir()
        folder = folder.parent


def versions_of(project: Path, base: str | None) -> Versions:
    """The user's files as they are, against `HEAD` or against its merge base with `base`."""
    top = repository_of(project)
    if not (top / ".git").exists() or not (head := ask_git(top, "rev-parse", "--verify", "HEAD^{commit}")):
        raise TrueupError(f"{project} has no git commit to compare with. Commit the app as it was, and then edit it.")
    commit = _merge_base(top, base) if base else head
    dirty = _listed(top, "status", "--porcelain", "-z", "--untracked-files=all", "--no-renames")
    paths = {entry[3:] for entry in dirty} | set(_listed(top, "diff-tree", "-r", "-z", "--name-only", commit, head))
    paths = {path for path in paths if not any(f"/{own}" in f"/{path}" for own in _OURS)}
    if len(paths) > MAX_FILES:
        raise TrueupError(
            f"{len(paths):,} files differ from {commit[:12]}, past {MAX_FILES:,}. "
            "Give a nearer base, or add built files to .gitignore."
        )
    tree = (entry.split("\t", 1) for entry in _listed(top, "ls-tree", "-r", "-z", commit))
    modes = {path: facts.split()[0] for facts, path in tree}
    odd = {path for path in paths if (top / path).is_symlink() or modes.get(path, "100644") not in _PLAIN_MODES}
    changes = [
        Change(
            path=Path(os.path.relpath(top / path, project)).as_posix(),
            before=_content(top, commit, path) if path in modes else None,
            after=content_of(top / path),
        )
        for path in sorted(paths - odd)
    ]
    return Versions(commit, tuple(change for change in changes if change.before != change.after), tuple(sorted(odd)))


def _merge_base(top: Path, base: str) -> str:
    if not (commit := ask_git(top, "rev-parse", "--verify", "--end-of-options", f"{base.strip()}^{{commit}}")):
        raise TrueupError(f"git knows no commit '{base}'. Correct it, or fetch it: git fetch origin BRANCH.")
    if not (shared := ask_git(top, "merge-base", commit, "HEAD")):
        raise TrueupError(f"'{base}' and HEAD share no commit here. In a shallow clone, run `git fetch --unshallow`.")
    return shared


def _listed(top: Path, *arguments: str) -> Sequence[str]:
    if (output := ask_git(top, *arguments)) is None:
        raise TrueupError(f"git {arguments[0]} failed in {top}. Run it there to see why.")
    return output.split("\0")[:-1]


def _content(top: Path, commit: str, path: str) -> bytes:
    return git(top, "cat-file", "--filters", f"{commit}:{path}", settings=[f"safe.directory={top}"]).stdout
