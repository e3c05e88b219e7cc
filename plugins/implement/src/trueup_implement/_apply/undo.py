"""Undoes one applied run, or one undo."""

import re
from contextlib import suppress
from pathlib import Path

from attrs import frozen

from trueup import Change, TrueupError
from trueup.internal import suggest
from trueup_implement._apply.journal import JOURNAL_INDEX, load_journal
from trueup_implement._apply.merge import ConflictError, planned_steps, reversed_change
from trueup_implement._apply.recovery import Warn, next_undo, recover
from trueup_implement._apply.transaction import repository_lock, write_steps
from trueup_runs.internal import new_run_id

_UNDO_ID = re.compile(r"([\w-]+)-(undo(?:-\d+)?)")


@frozen
class Undone:
    run_id: str
    written: list[str]
    undo_id: str | None = None
    """The id to undo in turn, to get the edits back."""


def undo_run(project: Path, run_id: str | None, warn: Warn) -> Undone:
    run_id = (run_id or "").strip()
    with repository_lock(project):
        recoveries = recover(project, warn)
        recovered = [path for recovery in recoveries for path in recovery.written]
        if recoveries and run_id in ("", recoveries[-1].run_id):  # that was the run to take back
            return Undone(recoveries[-1].run_id, sorted(set(recovered)))
        undone = _redo(project, *named.groups()) if (named := _UNDO_ID.fullmatch(run_id)) else _undo(project, run_id)
        if not undone.written:
            earlier = [name for name in _applied(project) if name != undone.run_id][-1:]
            warn(
                f"Nothing was undone: your files have none of the edits of {undone.run_id}. "
                "If they are in a stash or on another branch, bring them back and undo again."
                + "".join(f" To undo an earlier run, name it: --run {name}" for name in earlier)
            )
        return Undone(undone.run_id, sorted({*recovered, *undone.written}), undone.undo_id)


def _undo(project: Path, run_id: str) -> Undone:
    if not (runs := _applied(project)):
        raise TrueupError(f"There is nothing to undo: no run in {project / '.trueup/runs'} is still applied.")
    if (name := run_id or list(runs)[-1]) not in runs:
        raise TrueupError(f"The run '{name}' is not one that is still applied. {suggest(name, runs)}")
    run, record = project / ".trueup/runs" / name, next_undo(project / ".trueup/runs" / name)
    written = _take_back(runs[name], project, run / "journal", record)
    return Undone(name, written, f"{name}-{record.name}" if written else None)


def _redo(project: Path, run: str, undo: str) -> Undone:
    """Undo an undo, and record that as a new run."""
    if not (journal := project / ".trueup/runs" / run / undo).joinpath(JOURNAL_INDEX).exists():
        raise TrueupError(f"There is no record of '{run}-{undo}'. Give the undo_id that an undo returned.")
    record = project / ".trueup/runs" / new_run_id() / "journal"
    written = _take_back(load_journal(journal), project, journal, record)
    return Undone(f"{run}-{undo}", written, record.parent.name if written else None)


def _take_back(steps: list[Change], project: Path, journal: Path, record: Path) -> list[str]:
    try:
        return write_steps(planned_steps([reversed_change(step) for step in steps], project), project, record)
    except ConflictError as error:
        advice = f"Its earlier content is in {journal}."
        raise TrueupError(f"Nothing was undone: the same part of {error} has been edited since. {advice}") from None


def _applied(project: Path) -> dict[str, list[Change]]:
    """The steps that have not been undone, by run, oldest first.

    An undo leaves out the files that do not have the run's edit, as when they are stashed. A run that has been undone
    counts again once such a file has it.
    """
    runs = {}
    for index in sorted(
        project.glob(f".trueup/runs/*/journal/{JOURNAL_INDEX}"), key=lambda path: path.stat().st_mtime_ns
    ):
        undos = [path.parent for path in index.parent.parent.glob(f"undo*/{JOURNAL_INDEX}")]
        taken = {step.path for undo in undos for step in load_journal(undo)}
        steps = [step for step in load_journal(index.parent) if step.path not in taken]
        if left := [step for step in steps if not undos or _shows(step, project)]:
            runs[index.parent.parent.name] = left
    return runs


def is_undone(project: Path, run_id: str) -> bool:
    """Whether an undo took the run back, and its edits have not returned since."""
    run = project / ".trueup/runs" / run_id
    was_undone = any(run.glob(f"undo*/{JOURNAL_INDEX}"))
    return was_undone and not any(_shows(step, project) for step in load_journal(run / "journal"))


def _shows(step: Change, project: Path) -> bool:
    with suppress(ConflictError, NotADirectoryError):
        return bool(planned_steps([reversed_change(step)], project))
    return False
