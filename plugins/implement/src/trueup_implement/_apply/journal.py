"""The record of what an apply changes. It is on disk before any of the user's files is touched.

A journal with an `unfinished` mark beside its index is one whose files are being written, or whose writer was killed.
"""

import hashlib
import json
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from trueup import Change, TrueupError
from trueup.internal import ask_git, cache_folder, write_atomically
from trueup_runs.internal import UNFINISHED, output_folder

_VERSION = 1
JOURNAL_INDEX = "journal.json"


def save_journal(plan: Sequence[Change], journal: Path, head: str | None = None) -> None:
    journal.mkdir(parents=True, exist_ok=True)
    entries = []
    for number, step in enumerate(plan):
        entry: dict[str, str | None] = {"path": step.path}
        for side, content in (("before", step.before), ("after", step.after)):
            entry[side] = None if content is None else f"{number}.{side}"
            write_atomically(journal / f"{number}.{side}", content)
        entries.append(entry)
    index = {"version": _VERSION, "files": entries, "head": head}
    write_atomically(journal / JOURNAL_INDEX, json.dumps(index, indent=2).encode())


def load_journal(journal: Path) -> list[Change]:
    def content(name: str | None) -> bytes | None:
        return None if name is None else (journal / Path(name).name).read_bytes()

    try:
        return [
            Change(path=str(file["path"]), before=content(file["before"]), after=content(file["after"]))
            for file in _index(journal)["files"]
        ]
    except (FileNotFoundError, ValueError, KeyError, TypeError) as error:
        raise TrueupError(f"{journal} is damaged ({error}). Check its files with `git diff`, and delete it.") from None


def _index(journal: Path) -> dict[str, Any]:
    index: dict[str, Any] = json.loads((journal / JOURNAL_INDEX).read_bytes())
    if index["version"] != _VERSION:
        raise TrueupError(f"{journal} was written by a later trueup. Upgrade, and try again.")
    return index


def has_head_moved(project: Path, journal: Path) -> bool:
    """Whether another commit is checked out than when the journal was written."""
    return _index(journal).get("head") not in (None, _head(project))


def _head(project: Path) -> str | None:
    return ask_git(project, "rev-parse", "--verify", "--quiet", "HEAD")


def begin_journal(plan: Sequence[Change], project: Path, journal: Path) -> None:
    """Save the journal, with a backup in the cache until it is ended, as `git clean -fdx` deletes `.trueup`."""
    head = _head(project)
    journal.mkdir(parents=True, exist_ok=True)
    (journal / UNFINISHED).touch()
    save_journal(plan, journal, head)
    with suppress(OSError):
        _backups(project).mkdir(parents=True, exist_ok=True, mode=0o700)
        save_journal(plan, _backup_of(project, journal), head)


def end_journal(project: Path, journal: Path) -> None:
    _discard(_backup_of(project, journal))
    (journal / UNFINISHED).unlink(missing_ok=True)


def discard_journal(project: Path, journal: Path) -> None:
    _discard(_backup_of(project, journal))
    _discard(journal)


def _discard(journal: Path) -> None:
    if journal.exists():
        (journal / JOURNAL_INDEX).unlink(missing_ok=True)  # first, so that no index lists a file that is gone
        shutil.rmtree(journal, ignore_errors=True)


def unfinished_journals(project: Path) -> list[Path]:
    """The unfinished journals, those of undos first. One that was deleted is restored from its backup."""
    for index in _backups(project).glob(f"*/{JOURNAL_INDEX}"):
        run, _, name = index.parent.name.rpartition(".")
        if not (journal := project / ".trueup/runs" / run / name).joinpath(JOURNAL_INDEX).exists():
            output_folder(project)
            journal.mkdir(parents=True, exist_ok=True)
            (journal / UNFINISHED).touch()
            save_journal(load_journal(index.parent), journal, _index(index.parent).get("head"))
    journals = (mark.parent for mark in project.glob(f".trueup/runs/*/*/{UNFINISHED}"))
    return sorted(journals, key=lambda journal: (journal.name == "journal", journal))


def _backups(project: Path) -> Path:
    return cache_folder() / "journals" / hashlib.sha256(os.fsencode(project)).hexdigest()[:16]


def _backup_of(project: Path, journal: Path) -> Path:
    return _backups(project) / f"{journal.parent.name}.{journal.name}"
