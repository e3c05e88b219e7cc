"""The private copy in which the app is served and a worker edits."""

import os
import shutil
import stat
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Self

import anyio

from trueup._plugins.values import Change
from trueup._util.errors import first_few
from trueup._util.files import content_of
from trueup._util.git import ask_git
from trueup._util.relocation import Relocation, pool_folder, root_in
from trueup._workspace.app_data import AppData
from trueup._workspace.copying import copy_plainly, relocate
from trueup._workspace.history import start_repository
from trueup._workspace.links import MAX_LINKED_BYTES, TOP, Linked
from trueup._workspace.pool import claim_copy, prune_copies
from trueup._workspace.tree import (
    SKIPPED,
    Listing,
    changed_paths,
    is_cache,
    is_lock,
    mirror_tree,
    remove_entries,
    scan_mirror,
    scan_tree,
    stamps_of,
)

_Claim = AbstractAsyncContextManager[Path]
_MAX_BYTES = 64 << 20
_NATIVE_CACHES = {".gradle", ".kotlin", ".cxx", "DerivedData", "ephemeral"}
_NATIVE_MANIFESTS = ("pubspec.yaml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts")


class Workspace:
    """Paths are relative to the project folder, so a file elsewhere in the repository starts with `../`."""

    def __init__(
        self, project: Path, slot: Path, allows: Callable[[str], bool], warn: Callable[[str], None], *, is_native: bool
    ) -> None:
        self.source = repository_of(project)
        self.root = root_in(slot, self.source)
        self._inside = project.relative_to(self.source).as_posix()
        self.folder = self.root / self._inside
        self._base = slot / "base"  # the editable files as they were before the first round
        self._allows, self._warn = allows, warn
        self._skips = self._is_native_cache if is_native else is_cache
        self._relocation = Relocation(self.source, self.root)
        self._linked = Linked(self._relocation, slot / "linked")
        self._data, self._linked_data = AppData(self.root), AppData(self._linked.folder)
        self._seen: Listing | None = None
        self._linked_seen: Listing = {}
        self._kept: dict[str, bytes | None] = {}
        self._originals: dict[str, bytes | None] = {}

    @classmethod
    @asynccontextmanager
    async def open(
        cls,
        project: Path,
        allows: Callable[[str], bool] | None,
        warn: Callable[[str], None],
        *,
        is_native: bool = False,
        keep: Callable[[object, Callable[[], _Claim]], _Claim] | None = None,
    ) -> AsyncIterator[Self]:
        """Make a private copy. Without `allows`, it is only to be read. `is_native` is for an app built for a device.

        `keep(key, claim)` holds its folder for the next call. The key changes when the user's `HEAD` moves.
        """
        source = repository_of(project)
        claim = partial(_claimed, source)
        async with keep((source, _head_of(source)), claim) if keep else claim() as slot:
            workspace = cls(project, slot, allows or (lambda _: False), warn, is_native=is_native)
            for warning in await anyio.to_thread.run_sync(partial(workspace._fill, needs_git=bool(allows))):
                warn(warning)
            yield workspace

    def _fill(self, *, needs_git: bool) -> list[str]:
        """Copy what the user has now. Returns warnings of what was left out."""
        prune_copies()
        wanted = scan_tree(self.source, pool_folder(), self._skips, also=is_lock)
        self._linked.survey(self.source, wanted)
        unread = mirror_tree(self.source, wanted, self.root, self._copy_unless_cancelled, self._skips)
        unread += mirror_tree(TOP, self._linked.wanted, self._linked.folder, self._copy_unless_cancelled)
        self._linked.lend_packages()
        remove_entries(self.root, [".git"])
        if needs_git or shutil.which("git"):
            start_repository(self.source, self.root, [path for path in wanted if wanted[path].st_size > _MAX_BYTES])
        self._data.rest()
        self._linked_data.rest()
        warnings = []
        if unread:
            warnings.append(f"{len(unread)} files could not be read, and were not copied, such as {unread[0]}.")
        if links := [self._name_of(link) for link in self._linked.left_out]:
            warnings.append(
                f"These links lead nowhere in the private copy: {first_few(links)}. Each leads to a folder around the "
                f"project or to over {MAX_LINKED_BYTES >> 30} GiB. If the app needs one, link to only what it uses."
            )
        return warnings

    def stamps(self) -> dict[str, object]:
        """A stamp of each file that the app can read in the copy, by its path from `root`."""
        linked = os.path.relpath(self._linked.folder, self.root)
        outside = {f"{linked}/{path}": status for path, status in scan_tree(self._linked.folder).items()}
        return stamps_of(self.root, self._scan() | outside)

    def _is_native_cache(self, path: str) -> bool:
        """Whether it is a cache. Device builds hold absolute paths, so the copy makes and keeps its own."""
        folder, _, name = path.rpartition("/")
        if name == "build":
            return any((self.source / folder / manifest).is_file() for manifest in _NATIVE_MANIFESTS)
        return name in _NATIVE_CACHES or is_cache(path)

    def _copy_unless_cancelled(self, original: Path, twin: Path) -> None:
        anyio.from_thread.check_cancelled()
        self._copy(original, twin)

    def _copy(self, original: Path, twin: Path) -> None:
        if original.is_symlink():
            self._linked.copy_link(original, twin)
        else:
            copy_plainly(original, twin)
            relocate(twin, self._relocation)

    def _name_of(self, file: Path) -> str:
        return self._outer(file.relative_to(self.source).as_posix()) if file.is_relative_to(self.source) else str(file)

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
        self._seen, self._linked_seen = listing, scan_mirror(self._linked.folder, self._linked.wanted)
        self._data.learn(listing)
        self._linked_data.learn(self._linked_seen)

    def end_turn(self) -> tuple[list[Change], list[str]]:
        """The worker's changes to plain files, and the paths of those that no gate can judge, already undone."""
        assert self._seen is not None
        now = self._scan()
        changes: list[Change] = []
        odd: list[str] = []
        paths = changed_paths(self._seen, now)
        edited = [path for path in paths if not self._data.holds(path, is_editable=self._allows(self._outer(path)))]
        self._data.rest(edited)
        self._undo_linked()
        for path in edited:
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

    def _undo_linked(self) -> None:
        """Revert edits outside the repository. No patch can hold them, so they must not count for the score."""
        linked = self._linked
        paths = changed_paths(self._linked_seen, scan_mirror(linked.folder, linked.wanted))
        edited = [path for path in paths if not self._linked_data.holds(path, is_editable=False)]
        self._linked_data.rest(edited)
        remove_entries(linked.folder, edited)
        for path in edited:
            if path in linked.wanted and os.path.lexists(TOP / path):
                (linked.folder / path).parent.mkdir(parents=True, exist_ok=True)
                self._copy(TOP / path, linked.folder / path)
        if names := [self._name_of(linked.as_reached(path)) for path in edited]:
            self._warn(f"Reverted {first_few(names)}: a link leads there, out of the repository.")

    def write(self, changes: Iterable[Change]) -> None:
        for change in changes:
            file = self.root / self._inner(change.path)
            if change.after is None:
                file.unlink(missing_ok=True)
            else:
                file.parent.mkdir(parents=True, exist_ok=True)
                file.write_bytes(change.after)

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
                self._copy(self.source / path, file)

    def changes(self) -> list[Change]:
        """All that was kept, against the files as they were before the first round."""
        both = [(path, self._originals[path], after) for path, after in sorted(self._kept.items())]
        return [Change(path=self._outer(path), before=old, after=new) for path, old, new in both if old != new]

    def _scan(self) -> Listing:
        return scan_tree(self.root, skips=self._skips)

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
async def _claimed(source: Path) -> AsyncIterator[Path]:
    with claim_copy(source) as slot:
        yield slot


def _head_of(source: Path) -> str | None:
    """The user's commit and branch, which a dev server may have asked git for when it started."""
    return ask_git(source, "rev-parse", "HEAD", "--abbrev-ref", "HEAD") if shutil.which("git") else None
