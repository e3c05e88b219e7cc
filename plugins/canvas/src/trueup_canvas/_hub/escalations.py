"""Applies an escalated change that a person has accepted."""

import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from anyio.to_thread import run_sync

from trueup import Change, TrueupError
from trueup.internal import folder_of
from trueup_implement.internal import ConflictError, apply_changes
from trueup_runs.internal import new_run_id, output_folder


async def apply_accepted(project_dir: str, changes: Sequence[Change], warn: Callable[[str], None]) -> str:
    """Apply the changes as a run of their own, and return its id."""
    project, run_id = folder_of(project_dir), new_run_id()
    with evidence_folder(project, run_id) as evidence:
        try:
            await run_sync(apply_changes, changes, project, evidence / "journal", warn)
        except ConflictError as error:
            raise TrueupError(
                f"Nothing was applied: the same part of {error} has been edited. Merge it by hand."
            ) from None
    return run_id


@contextmanager
def evidence_folder(project: Path, run_id: str) -> Iterator[Path]:
    """A new folder for a run's output. It is removed if the run ends with nothing in it."""
    folder = output_folder(project) / "runs" / run_id
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        if not any(path.is_file() for path in folder.rglob("*")):
            shutil.rmtree(folder, ignore_errors=True)
