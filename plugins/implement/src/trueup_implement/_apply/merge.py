"""Makes a change to a file that the user may have edited since."""

import os
import re
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from trueup import Change
from trueup.internal import git, repository_of

_WORD = re.compile(rb"[\w\x80-\xff]+")


class ConflictError(Exception):
    """The user changed the same part of a file. The message is its path."""


def reversed_change(step: Change) -> Change:
    return Change(path=step.path, before=step.after, after=step.before)


def file_of(project: Path, path: str) -> Path:
    file = Path(os.path.normpath(project / path))
    # A journal may have come with a cloned repository, so its paths are not trusted.
    is_ours = file.is_relative_to(repository_of(project)) and ".git" not in path.lower().split("/")
    if not is_ours or file.resolve() != file or file.is_dir():
        raise ConflictError(path)  # it has become a link or a folder
    return file


def current(project: Path, path: str) -> bytes | None:
    file = file_of(project, path)
    return file.read_bytes() if file.exists() else None


def planned_change(change: Change, project: Path) -> Change:
    theirs = current(project, change.path)
    return Change(path=change.path, before=theirs, after=merged(change, theirs))


def planned_steps(changes: Sequence[Change], project: Path) -> list[Change]:
    """What has to be written, given the files as they are now."""
    return [step for change in changes if (step := planned_change(change, project)).before != step.after]


def merged(change: Change, theirs: bytes | None) -> bytes | None:
    """`theirs` with the change made."""
    if theirs in (change.before, change.after):
        return change.after
    if theirs is None or change.before is None or change.after is None:
        raise ConflictError(change.path)
    with tempfile.TemporaryDirectory(prefix="trueup-") as scratch:
        sides = {"theirs": theirs, "base": change.before, "ours": change.after}
        for name, content in sides.items():
            (Path(scratch) / name).write_bytes(content)
        done = git(Path(scratch), "merge-file", "-p", *sides, ok=range(256))
    if done.returncode or not _is_faithful(_gains(change.before, change.after), _gains(theirs, done.stdout)):
        raise ConflictError(change.path)
    return done.stdout


def _gains(before: bytes, after: bytes) -> Counter[bytes]:
    """How much more often each word occurs. A loss is negative."""
    gains = Counter(_WORD.findall(after))
    gains.subtract(_WORD.findall(before))
    return gains


def _is_faithful(meant: Counter[bytes], done: Counter[bytes]) -> bool:
    """Whether a merge added and removed only the words that the change does.

    Git takes a move for a deletion and an insertion. If the other side deleted or moved the same lines, it merges the
    two without a conflict, and the lines come back, or are doubled.
    """
    return all(min(0, meant[word]) <= gain <= max(0, meant[word]) for word, gain in done.items())
