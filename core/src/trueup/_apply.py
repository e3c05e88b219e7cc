"""Brings changes into the user's files: all or none, and never over their own edits."""

import json
import os
import secrets
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from trueup._git import git
from trueup._values import Change

_JOURNAL_VERSION = 1


class ConflictError(Exception):
    """The user changed the same part of a file during the run."""


def apply(changes: Sequence[Change], project: Path, journal: Path) -> list[str]:
    """Merge into the files as they are now, and return those written. Their old content stays in `journal`."""
    plan = [step for change in changes if (step := _planned(change, project)).before != step.after]
    if not plan:
        return []
    _write_journal(plan, journal)
    done: list[Change] = []
    try:
        for step in plan:
            if _current(project, step.path) != step.before:
                raise ConflictError(step.path)
            _write(project / step.path, step.after)
            done.append(step)
    except BaseException:
        for step in reversed(done):
            _write(project / step.path, step.before)
        raise
    return [step.path for step in plan]


def _current(project: Path, path: str) -> bytes | None:
    file = Path(os.path.normpath(project / path))
    if file.resolve() != file or file.is_dir():
        raise ConflictError(path)  # it has become a link or a folder
    return file.read_bytes() if file.exists() else None


def _planned(change: Change, project: Path) -> Change:
    theirs = _current(project, change.path)
    if theirs in (change.before, change.after):
        return Change(path=change.path, before=theirs, after=change.after)
    if theirs is None or change.before is None or change.after is None:
        raise ConflictError(change.path)
    with tempfile.TemporaryDirectory(prefix="trueup-") as scratch:
        sides = {"theirs": theirs, "base": change.before, "ours": change.after}
        for name, content in sides.items():
            (Path(scratch) / name).write_bytes(content)
        merged = git(Path(scratch), "merge-file", "-p", *sides, ok=range(256))
    if merged.returncode:
        raise ConflictError(change.path)
    return Change(path=change.path, before=theirs, after=merged.stdout)


def _write_journal(plan: Sequence[Change], journal: Path) -> None:
    journal.mkdir()
    entries = []
    for number, step in enumerate(plan):
        entry: dict[str, str | None] = {"path": step.path}
        for side, content in (("before", step.before), ("after", step.after)):
            entry[side] = None if content is None else f"{number}.{side}"
            _write(journal / f"{number}.{side}", content)
        entries.append(entry)
    _write(journal / "journal.json", json.dumps({"version": _JOURNAL_VERSION, "files": entries}, indent=2).encode())


def _write(file: Path, content: bytes | None) -> None:
    if content is None:
        file.unlink(missing_ok=True)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(f".trueup-{secrets.token_hex(4)}.tmp")
    try:
        with draft.open("wb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
            if os.geteuid() == 0:  # as in a container, where the file must stay its owner's
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
    finally:
        draft.unlink(missing_ok=True)
