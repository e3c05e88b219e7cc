"""Ends a run: makes its diff, applies it and records it. Once there is a diff, no failure may lose it."""

import json
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Self

from attrs import frozen

from trueup import Change, TrueupError
from trueup.internal import decide, explain, write_atomically
from trueup_implement._apply.apply import Head, apply_changes
from trueup_implement._apply.merge import ConflictError
from trueup_implement._apply.transaction import HalfWrittenError
from trueup_implement._patch import patch_of
from trueup_implement._report import write_report
from trueup_implement._result import Result
from trueup_implement._rounds.rounds import Rounds
from trueup_runs.internal import publish_evidence

_RECORD_VERSION = 1


@frozen
class Start:
    """The user's checkout when the run began."""

    head: Head
    time: float

    @classmethod
    def now(cls, project: Path) -> Self:
        return cls(Head.read(project), time.time())


def hand_over(rounds: Rounds, result: Result, start: Start, *, apply: bool) -> None:
    run, workspace = rounds.run, rounds.workspace
    changes = workspace.changes()
    patch = patch_of(changes, run.project.relative_to(workspace.source))
    result.files_changed, result.diff = [change.path for change in changes], patch.decode(errors="replace")
    with _warning(result, "The changes of text could not be listed."):
        result.text_changes = list(_text_changes(changes, rounds))
    folder = run.evidence
    with _warning(result, f"The run's files could not be moved to the project, and are in {folder}."):
        folder = publish_evidence(run.evidence, run.project)
        result.move_shots(run.evidence, folder)
    if patch:
        with _warning(result, "The patch could not be saved. It is in 'diff'."):
            write_atomically(folder / "changes.patch", patch)
            result.patch = str(folder / "changes.patch")
    if apply and changes:
        _apply(changes, rounds, result, start)
    with _warning(result, "The report could not be written in full."):
        result.report = str(write_report(folder, run, rounds.first, rounds.best, result))
        (folder / "result.json").write_text(json.dumps({"version": _RECORD_VERSION, **result.whole()}, indent=2))


@contextmanager
def _warning(result: Result, message: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        result.warn(f"{message} {explain(error)}")


def _text_changes(changes: Sequence[Change], rounds: Rounds) -> Iterator[dict[str, str]]:
    for change in changes:
        for line, was, now in rounds.hooks.trueup_internal_text_changes(change=change, run=rounds.run) or ():
            yield {"source": f"{change.path}:{line}", "was": was, "now": now}


def _apply(changes: Sequence[Change], rounds: Rounds, result: Result, start: Start) -> None:
    run = rounds.run

    def objection(step: Change) -> str | None:
        verdict = decide(rounds.hooks, step, run.config, run)
        return None if verdict.action == "allow" else verdict.reason.rstrip(".")

    try:
        start.head.require_same_branch(run.project, result.warn)
        journal = run.project / ".trueup/runs" / run.evidence.name / "journal"
        result.applied_files = apply_changes(changes, run.project, journal, result.warn, objection)
        result.applied = bool(result.applied_files)
    except HalfWrittenError as error:
        result.status, result.applied_files = "not_applied", error.paths
        result.warn(str(error))
    except (ConflictError, OSError, TrueupError) as error:
        cause = _cause_of_clash(run.project, str(error), start) if isinstance(error, ConflictError) else explain(error)
        result.status = "not_applied"
        result.warn(f"Nothing was applied: {cause} Run again, or merge {result.patch or 'the diff'} by hand.")


def _cause_of_clash(project: Path, path: str, start: Start) -> str:
    if (file := project / path).exists() and file.lstat().st_ctime < start.time and not file.is_symlink():
        return f"{path} is generated: the dev server or reload_cmd rewrote it. Put it under 'deny'."
    return f"the same part of {path} was edited during the run."
