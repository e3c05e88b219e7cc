"""The user's own folder as the workspace, for builds that need its cache.

A snapshot in the cache folder has every file as it was when the turn began. Nobody can tell the worker's edits from
the user's, so whatever is reverted is saved first.
"""

import json
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve

from trueup import Change, TrueupError
from trueup.internal import (
    STATE,
    Listing,
    Workspace,
    content_of,
    first_few,
    mirror_tree,
    patch_of,
    pool_folder,
    scan_tree,
    write_atomically,
)
from trueup_devices._git_state import GitState, in_checkout
from trueup_implement.internal import ConflictError, merged, planned_change, reversed_change, save_journal

STATE_VERSION = 1
# Not watched, if git ignores them.
_BUILT = {"build", "Pods", "DerivedData", "ephemeral", ".gradle", ".kotlin", ".cxx", ".symlinks", ".fvm"}
# What editors and the hosts of agents write all day.
_NOISE = (".idea", ".DS_Store", "xcuserdata", ".swp", ".swx", "~", ".log", ".claude/settings.local.json")


class InPlace(Workspace):
    def __init__(
        self, project: Path, slot: Path, allows: Callable[[str], bool], evidence: Path, warn: Callable[[str], None]
    ) -> None:
        super().__init__(project, slot, allows)
        self.root, self.folder = self.source, project
        self.saved = evidence / "reverted"
        self._slot, self._evidence, self._warn = slot, evidence, warn
        self._unwatched: set[str] = set()
        self._links: dict[str, Path] = {}
        self._git: GitState | None = None  # set while the worker has its turn
        self._pending: set[str] = set()  # changed in that turn, and neither kept nor undone yet
        self._total: dict[str, Change] = {}
        self._turns = 0
        self._at_first: set[str] = set()

    def _scan(self) -> Listing:
        flags = ["-z", "--others", "--ignored", "--exclude-standard", "--directory"]
        ignored = os.fsdecode(in_checkout(self.root, "ls-files", *flags, ok=range(256)).stdout).split("\0")
        built = {path.rstrip("/") for path in ignored if Path(path).name in _BUILT} - (self._seen or {}).keys()
        self._unwatched |= built
        found = scan_tree(self.root, pool_folder(), lambda path: path in self._unwatched or path.endswith(_NOISE))
        ours = _own_output()
        return {path: status for path, status in found.items() if (status.st_dev, status.st_ino) not in ours}

    def begin_turn(self) -> None:
        self._note(in_turn=False)
        self._seen = None
        seen = self._scan()
        self._unwatched.update(mirror_tree(self.root, seen, self._base))  # what cannot be read cannot be put back
        self._seen = {path: status for path, status in seen.items() if path not in self._unwatched}
        self._links = {path: (self.root / path).readlink() for path in seen if stat.S_ISLNK(seen[path].st_mode)}
        self._git = GitState.read(self.root)
        self._turns += 1
        self._at_first = self._at_first or set(seen)
        self._note(in_turn=True)

    def end_turn(self) -> tuple[list[Change], list[str]]:
        self._restore_git()
        changes, odd = super().end_turn()
        self._git, self._pending = None, {change.path for change in changes}
        self._note(in_turn=bool(changes))
        return changes, odd

    def _restore_git(self) -> None:
        """The files are to be gated even if this fails."""
        assert self._git is not None
        shelf = f"refs/trueup/{self._evidence.name}/{self._turns}"
        try:
            changed = self._git.restore(self.root, shelf, self.saved / f"git-index-{self._turns}")
        except TrueupError as error:
            self._warn(f"Git's state could not be put back after the worker's turn. See `git reflog`. {error}")
            return
        if changed:
            self._warn(
                f"In git, {first_few(changed)} changed during the worker's turn, and had to be put back. "
                f"Any new commit is kept: see `git for-each-ref {shelf}`."
            )

    def _previous(self, path: str) -> bytes | None:
        """Asked once for each plain file that differs, which is the time to put back its mode."""
        assert self._seen is not None
        if (was := self._seen.get(path)) is None:
            return None
        if (file := self.root / path).is_file() and file.stat().st_mode != was.st_mode:
            file.chmod(stat.S_IMODE(was.st_mode))
            self._warn(f"Reverted the permissions of {self._outer(path)}.")
        return content_of(self._base / path)

    def write(self, changes: Iterable[Change]) -> None:
        """Only the parts that are kept of reverted files. The others are there, and the user may have gone on."""
        parts = [change for change in changes if change.path not in self._pending]
        self._pending |= {change.path for change in parts}
        self._note(in_turn=bool(self._pending))
        for change in parts:
            write_atomically(self.root / self._inner(change.path), change.after)

    def replace(self, changes: Sequence[Change]) -> None:
        self.undo(self._pending & {change.path for change in changes})
        self.write(changes)

    def keep(self, changes: Iterable[Change]) -> None:
        for change in changes:
            self._total[change.path] = joined(self._total.get(change.path), change)
            self._pending.discard(change.path)
        save_journal(self.changes(), self._slot / "kept")
        self._note(in_turn=bool(self._pending))

    def undo(self, paths: Iterable[str]) -> None:
        assert self._seen is not None
        for path in sorted(paths):
            inner = self._inner(path)
            self._set_aside(inner, str(self._turns))
            self._put_back(inner, self._seen.get(inner))
            self._pending.discard(path)
        self._note(in_turn=bool(self._git or self._pending))

    def _set_aside(self, path: str, shelf: str) -> None:
        """A plain file is copied, so that it can be replaced in one step. Anything else is moved."""
        file, twin = self.root / path, self.saved / shelf / path
        if not os.path.lexists(file) or os.path.realpath(file.parent) != str(file.parent):
            return
        while os.path.lexists(twin):
            twin = twin.with_name(f"{twin.name}.again")
        twin.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copy2 if file.is_file() and not file.is_symlink() else shutil.move)(file, twin)
        self._warn(f"What was reverted in your folder is saved in {self.saved}, in case any of it was your own edit.")

    def _put_back(self, path: str, was: os.stat_result | None) -> None:
        file = self.root / path
        if was and stat.S_ISREG(was.st_mode):
            write_atomically(file, (self._base / path).read_bytes())  # with a new time, by which compilers see it
            file.chmod(stat.S_IMODE(was.st_mode))
            return
        if file.is_file() and os.path.realpath(file.parent) == str(file.parent):
            file.unlink()
        if was:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.symlink_to(self._links[path]) if path in self._links else file.mkdir(exist_ok=True)
        else:
            self._prune(path)

    def _prune(self, path: str) -> None:
        """The folders that were made for a file that is gone again."""
        for folder in Path(path).parents[:-1]:
            if folder.as_posix() not in self._at_first:
                with suppress(OSError):
                    (self.root / folder).rmdir()

    def changes(self) -> list[Change]:
        return [change for _, change in sorted(self._total.items()) if change.before != change.after]

    def reverted(self) -> str | None:
        return str(self.saved) if self.saved.exists() else None

    def close(self, *, apply: bool) -> None:
        """Undo what was never judged. Then record the rest for `ui_undo`, or take it out too."""
        if self._git:
            self.end_turn()
        if self._pending:
            self.undo(self._pending)
        changes = self.changes()
        if changes and apply:
            save_journal(changes, self._evidence / "journal")
        elif changes:
            write_atomically(self._evidence / "changes.patch", patch_of(changes, Path(self._inside)))
            for change in changes:
                self._take_out(change)
        self._total = {}
        (self._slot / STATE).unlink(missing_ok=True)
        shutil.rmtree(self._slot / "kept", ignore_errors=True)

    def _take_out(self, change: Change) -> None:
        try:
            step = planned_change(reversed_change(change), self.folder)
        except ConflictError:
            self._warn(f"The run's edit is still in {change.path}, since you have edited the same lines.")
            return
        self._set_aside(self._inner(change.path), "not-applied")
        write_atomically(self.root / self._inner(change.path), step.after)
        if step.after is None:
            self._prune(self._inner(change.path))

    def _note(self, *, in_turn: bool) -> None:
        """What the next call needs, should this one be killed."""
        state = {"project": str(self.folder), "run_id": self._evidence.name, "in_turn": in_turn}
        record = {"version": STATE_VERSION, **state, "unwatched": sorted(self._unwatched)}
        write_atomically(self._slot / STATE, json.dumps(record).encode())

    def changes_since_snapshot(self, unwatched: Iterable[str]) -> Iterator[Change]:
        """How plain files differ from the snapshot that a killed run left."""
        self._unwatched.update(unwatched)
        self._seen = scan_tree(self._base)
        now = self._scan()
        for path in sorted(self._seen.keys() | now.keys()):
            sides = [side[path] for side in (self._seen, now) if path in side]
            is_same = len(sides) == 2 and len({(side.st_size, side.st_mtime_ns) for side in sides}) == 1
            if not is_same and all(stat.S_ISREG(side.st_mode) for side in sides):
                before, after = content_of(self._base / path), content_of(self.root / path)
                yield Change(path=self._outer(path), before=before, after=after)


def _own_output() -> set[tuple[int, int]]:
    """The files that our output is redirected to, which may be in the project."""
    found = set()
    for descriptor in (1, 2):
        with suppress(OSError):
            found.add(((status := os.fstat(descriptor)).st_dev, status.st_ino))
    return found


def joined(earlier: Change | None, later: Change) -> Change:
    """Two edits of a file as one. What the user changed between them is no part of it, if it can be told apart."""
    if earlier is None:
        return later
    try:
        return evolve(later, before=merged(reversed_change(earlier), later.before))
    except ConflictError:
        return evolve(later, before=earlier.before)
