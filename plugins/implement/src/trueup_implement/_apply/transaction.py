"""Writes changes to the user's files: all or none, and never over their own edits."""

import stat
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from trueup import Change, TrueupError
from trueup.internal import explain, first_few, locked, repository_of, write_atomically
from trueup_implement._apply.journal import begin_journal, discard_journal, end_journal
from trueup_implement._apply.merge import ConflictError, current, file_of, planned_steps, reversed_change


class HalfWrittenError(TrueupError):
    """A write failed, and so did putting back the files before it. The journal stays unfinished."""

    def __init__(self, cause: Exception, paths: list[str]) -> None:
        reason = f"{cause} was edited meanwhile." if isinstance(cause, ConflictError) else explain(cause)
        super().__init__(f"Only {first_few(paths)} could be written. {reason} Then run `trueup undo` to clean up.")
        self.paths = paths


@contextmanager
def repository_lock(project: Path) -> Iterator[None]:
    """One writer at a time in a repository. So an unfinished journal that is seen here is that of a dead process."""
    with ExitStack() as stack:
        with suppress(OSError):  # some network file systems cannot lock a folder
            stack.enter_context(locked(repository_of(project), wait=True))
        yield


def write_steps(steps: Sequence[Change], project: Path, journal: Path) -> list[str]:
    """Return the paths that were written. Their old content stays in `journal`."""
    if not steps:
        return []
    for step in steps:
        if (file := file_of(project, step.path)).exists() and not file.stat().st_mode & stat.S_IWUSR:
            raise TrueupError(f"{file} is read-only. Make it writable.")
    done: list[Change] = []
    try:
        begin_journal(steps, project, journal)
        for step in steps:
            write_step(step, project)
            done.append(step)
        end_journal(project, journal)
    except Exception as error:
        if left := [step.path for step in done if not _put_back(step, project)]:
            raise HalfWrittenError(error, left) from error
        with suppress(OSError):  # the next recovery finds that nothing of it shows
            discard_journal(project, journal)
        raise
    return [step.path for step in steps]


def write_step(step: Change, project: Path) -> None:
    if current(project, step.path) != step.before:
        raise ConflictError(step.path)
    write_atomically(file_of(project, step.path), step.after)


def _put_back(step: Change, project: Path) -> bool:
    try:
        for back in planned_steps([reversed_change(step)], project):
            write_step(back, project)
    except (ConflictError, OSError, TrueupError):
        return False
    return True
