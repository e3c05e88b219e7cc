"""The private copy in which the app is served and a worker edits."""

import os
import shutil
import stat
from collections.abc import AsyncIterator, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

import anyio

from trueup._plugins.values import Change
from trueup._util.git import git
from trueup._workspace.pool import claim_copy, pool_folder, prune_copies
from trueup._workspace.tree import SKIPPED, Listing, changed_paths, copy_entry, mirror_tree, remove_entries, scan_tree

_MAX_BYTES = 64 << 20


class Workspace:
    """Paths are relative to the project folder, so a file elsewhere in the repository starts with `../`."""

    def __init__(self, project: Path, slot: Path, allows: Callable[[str], bool]) -> None:
        self.source = repository_of(project)
        self.root = slot / "tree" / (self.source.name or "root")
        self._inside = project.relative_to(self.source).as_posix()
        self.folder = self.root / self._inside
        self._base = slot / "base"  # the editable files as they were before the first round
        self._allows = allows
        self._seen: Listing | None = None
        self._kept: dict[str, bytes | None] = {}
        self._originals: dict[str, bytes | None] = {}

    def fill(self, *, needs_git: bool) -> list[str]:
        """Copy what the user has now. Returns the files that could not be read."""
        prune_copies()
        wanted = scan_tree(self.source, beside=pool_folder())
        unread = mirror_tree(self.source, wanted, self.root, anyio.from_thread.check_cancelled)
        # A repository of its own, so that no git command in the copy finds the user's.
        remove_entries(self.root, [".git"])
        if not (needs_git or shutil.which("git")):
            return unread
        git(self.root, "init", "-q", "--template=", "-b", "main")
        # Only a worker's own `git diff` uses this commit, so a file that git refuses must not stop the run.
        git(self.root, "add", "--ignore-errors", "--", ".", ":(exclude,glob)**/node_modules/**", ok=(0, 1, 128))
        git(self.root, "-c", "gc.auto=0", "commit", "-q", "--allow-empty", "-m", "The project before the run")
        return unread

    def may_edit(self, file: Path) -> bool:
        real = Path(os.path.realpath(file))
        if real.is_symlink():
            return False  # a loop
        return real.is_relative_to(self.root) and self._allows(self._outer(real.relative_to(self.root).as_posix()))

    def begin_turn(self) -> None:
        """Note the state of every file. What the dev server wrote until now is not the worker's doing."""
        listing = self._scan()
        if self._seen is None:
            files = [path for path, status in listing.items() if stat.S_ISREG(status.st_mode)]
            editable = {path for path in files if "node_modules/" not in path and self._allows(self._outer(path))}
            editable |= {folder.as_posix() for path in editable for folder in Path(path).parents}
            mirror_tree(self.root, {path: listing[path] for path in listing if path in editable}, self._base)
        self._seen = listing

    def end_turn(self) -> tuple[list[Change], list[str]]:
        """The worker's changes to plain files, and the paths of those that no gate can judge, already undone."""
        assert self._seen is not None
        now = self._scan()
        changes: list[Change] = []
        odd: list[str] = []
        for path in changed_paths(self._seen, now):
            sides = [side[path] for side in (self._seen, now) if path in side]
            is_plain = all(stat.S_ISREG(side.st_mode) and side.st_size <= _MAX_BYTES for side in sides)
            if not is_plain or path.startswith(tuple(f"{folder}/" for folder in odd)):
                odd.append(path)
                continue
            before = self._previous(path)
            after = (self.root / path).read_bytes() if path in now else None
            if before != after:
                changes.append(Change(path=self._outer(path), before=before, after=after))
        undone = [self._outer(path) for path in odd]
        self.undo(undone)
        return changes, undone

    def write(self, changes: Iterable[Change]) -> None:
        for change in changes:
            file = self.root / self._inner(change.path)
            if change.after is None:
                file.unlink(missing_ok=True)
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(change.after)

    def replace(self, changes: Sequence[Change]) -> None:
        """Put these in place of the worker's changes to the same files."""
        self.write(changes)

    def keep(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._originals.setdefault(path := self._inner(change.path), change.before)
            self._kept[path] = change.after

    def undo(self, paths: Iterable[str]) -> None:
        """Put files back as they were after the last round that was kept."""
        assert self._seen is not None
        inner = sorted(map(self._inner, paths))
        remove_entries(self.root, inner)
        for path in inner:
            if path not in self._seen:
                continue
            file = self.root / path
            file.parent.mkdir(parents=True, exist_ok=True)
            if (content := self._kept.get(path)) is not None:
                file.write_bytes(content)
            elif (self._base / path).is_file():
                shutil.copy(self._base / path, file)
            elif os.path.lexists(self.source / path):
                copy_entry(self.source, path, self.root)

    def changes(self) -> list[Change]:
        """All that was kept, against the files as they were before the first round."""
        both = [(path, self._originals[path], after) for path, after in sorted(self._kept.items())]
        return [Change(path=self._outer(path), before=old, after=new) for path, old, new in both if old != new]

    def reverted(self) -> str | None:
        """Where the edits that were reverted are saved. A private copy holds none of the user's, and saves none."""
        return None

    def close(self, *, apply: bool) -> None:
        """End a run in place: leave what was kept in the user's files, or take it out. A copy has nothing to end."""

    def _scan(self) -> Listing:
        return scan_tree(self.root)

    def _previous(self, path: str) -> bytes | None:
        assert self._seen is not None
        if path in self._kept:
            return self._kept[path]
        if path not in self._seen:
            return None
        saved = content_of(self._base / path)
        return content_of(self.source / path) if saved is None else saved

    def _outer(self, path: str) -> str:
        return path if self._inside == "." else os.path.relpath(f"/{path}", f"/{self._inside}")

    def _inner(self, path: str) -> str:
        return os.path.normpath(f"{self._inside}/{path}")


def content_of(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None


def repository_of(project: Path) -> Path:
    """What to copy: the repository around the project, or the project alone if there is none.

    A repository at the home folder holds dotfiles, not the app. A copy leaves out folders such as `.cache`.
    """
    for folder in (project, *project.parents):
        if folder in (Path.home(), Path(folder.anchor)):
            break
        if (folder / ".git").exists():
            return folder
        if folder.name in SKIPPED:
            break
    return project


@asynccontextmanager
async def private_copy(
    project: Path, allows: Callable[[str], bool] | None, warn: Callable[[str], None]
) -> AsyncIterator[Workspace]:
    """Without `allows`, it is only to be looked at."""
    with claim_copy(repository_of(project)) as slot:
        workspace = Workspace(project, slot, allows or (lambda _: False))
        if unread := await anyio.to_thread.run_sync(partial(workspace.fill, needs_git=bool(allows))):
            warn(f"{len(unread)} files could not be read and are not in the private copy, such as {unread[0]}.")
        yield workspace
