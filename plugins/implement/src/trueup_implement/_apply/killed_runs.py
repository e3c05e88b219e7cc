"""Recovers from a run that was killed while it edited the user's own folder, as runs did in version 0.1."""

import json
import shutil
import stat
from collections.abc import Callable, Iterator
from os.path import relpath
from pathlib import Path

from attrs import evolve

from trueup import Change, TrueupError
from trueup.internal import Slot, ask_git, content_of, first_few, pool_folder, repository_of, scan_tree
from trueup_implement._apply.journal import JOURNAL_INDEX, load_journal, save_journal
from trueup_implement._apply.merge import ConflictError, merged, reversed_change
from trueup_implement._errors import BlockedError
from trueup_runs.internal import output_folder

_STATE_VERSION = 1
_UNREPORTED = "untold"
"""A marker file beside the saved edits of a run that ended before it could tell the user where they are."""
# A snapshot lacks these if git ignores them, and always lacks what editors write.
_BUILT = {"build", "Pods", "DerivedData", "ephemeral", ".gradle", ".kotlin", ".cxx", ".symlinks", ".fvm"}
_NOISE = (".idea", ".DS_Store", "xcuserdata", ".swp", ".swx", "~", ".log", ".claude/settings.local.json")


def require_none(project: Path) -> None:
    """Raise after a killed run, since edits that no gate has seen may be in the user's files."""
    if offer := recover(project):
        raise BlockedError(offer)


def recover(project: Path) -> str | None:
    """Journal a killed run's edits, so that `ui_undo` can revert them. Returns what to tell the user."""
    if not (slot := Slot(repository_of(project), "snapshot")).state.exists():
        return None
    with slot.claimed() as held:
        if not held:
            raise TrueupError("A run is editing this repository in place. Let it end, or cancel it.")
        return _record_crash(slot)


def mention_killed_runs(project: Path, warn: Callable[[str], None]) -> None:
    """Warn of killed runs, in a call that edits nothing and so need not stop."""
    _tell_of_saved_edits(project, warn)
    if (slot := Slot(repository_of(project), "snapshot")).state.exists():
        with slot.claimed() as held:
            if held:
                warn("A run in place was killed, and its edits may be in your files. `trueup undo` takes them out.")


def _tell_of_saved_edits(project: Path, warn: Callable[[str], None]) -> None:
    for mark in sorted(project.glob(f".trueup/runs/*/{_UNREPORTED}")):
        warn(f"Run {mark.parent.name} was cancelled. The edits that it reverted are saved in {mark.parent}/reverted.")
        mark.unlink()


def _record_crash(slot: Slot) -> str | None:
    """Journal what a killed run left in the user's files. Returns what to tell them, if it left anything."""
    if not (file := slot.state).exists():
        return None
    try:
        state = json.loads(file.read_bytes())
        if state["version"] != _STATE_VERSION:
            raise TrueupError(f"{file} was written by a later trueup. Upgrade, and try again.")
        project, run_id, unwatched = Path(state["project"]), str(state["run_id"]), state["unwatched"]
    except (ValueError, KeyError, TypeError):
        raise TrueupError(f"{file} is damaged. Check your files with `git diff`, and delete it.") from None
    evidence = output_folder(project) / "runs" / run_id
    kept = load_journal(slot.folder / "kept") if (slot.folder / "kept" / JOURNAL_INDEX).exists() else []
    total = {change.path: change for change in kept}
    if state.get("in_turn"):
        for change in _changes_since(slot.folder / "base", project, set(unwatched)):
            total[change.path] = _joined(total.get(change.path), change)
    if changes := [change for _, change in sorted(total.items()) if change.before != change.after]:
        evidence.mkdir(parents=True, exist_ok=True)
        save_journal(changes, evidence / "journal")
    file.unlink()
    shutil.rmtree(slot.folder / "kept", ignore_errors=True)
    if not changes:
        return None
    return (
        f"Run {run_id} was killed while it edited {project}. These files have changed since it began, by its worker or "
        f"by you, and no gate may have seen them: {first_few([change.path for change in changes], 20)}. "
        f"To put them back, call ui_undo with that run_id, or run `trueup undo --run {run_id}`; "
        f"their present content stays in {evidence / 'journal'}. To keep them, make this call again."
    )


def _changes_since(snapshot: Path, project: Path, unwatched: set[str]) -> Iterator[Change]:
    """How plain files differ from the snapshot."""
    root, before = repository_of(project), scan_tree(snapshot)
    ignored = ask_git(root, "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory") or ""
    unwatched |= {path.rstrip("/") for path in ignored.split("\0") if Path(path).name in _BUILT} - before.keys()
    now = scan_tree(root, pool_folder(), also=lambda path: path in unwatched or path.endswith(_NOISE))
    for path in sorted(before.keys() | now.keys()):
        sides = [side[path] for side in (before, now) if path in side]
        is_same = len(sides) == 2 and len({(side.st_size, side.st_mtime_ns) for side in sides}) == 1
        if not is_same and all(stat.S_ISREG(side.st_mode) for side in sides):
            was, is_now = content_of(snapshot / path), content_of(root / path)
            yield Change(path=relpath(root / path, project), before=was, after=is_now)


def _joined(earlier: Change | None, later: Change) -> Change:
    """Two edits of a file as one, without what the user changed between them, if that can be told apart."""
    if earlier is None:
        return later
    try:
        return evolve(later, before=merged(reversed_change(earlier), later.before))
    except ConflictError:
        return evolve(later, before=earlier.before)
