"""Removes what runs leave behind: old ones by itself, and all on request. Never the way back from a crash."""

import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from trueup.internal import cache_folder, remove_tree
from trueup_runs._storage.output import staging_folder

UNFINISHED = "unfinished"
"""A marker file beside a journal, while the journal's files are being written."""
_RUNS_KEPT = 20
_KEPT_SECONDS = 14 * 24 * 3600
_BUSY_SECONDS = 3600
"""A run leaves no lock on its evidence, so one that was written to since may still be going."""


def reviews_folder() -> Path:
    folder = cache_folder() / "reviews"
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)  # pictures of pages behind a login
    return folder


def prune_reviews() -> None:
    _remove(_older(sorted(reviews_folder().iterdir()), _KEPT_SECONDS))


def prune_runs(project: Path) -> None:
    """Remove old runs. The last few stay, however old."""
    _remove(_older(_runs(project)[:-_RUNS_KEPT], _KEPT_SECONDS))
    _remove(_older([entry for entry in staging_folder().iterdir() if not entry.is_symlink()], _KEPT_SECONDS))
    _remove(entry for entry in staging_folder().iterdir() if not entry.exists())


def clean(project: Path) -> dict[str, int]:
    """Remove the runs and reviews that have ended, and say how many of each."""
    ended = [run for run in _runs(project) if (run / "result.json").exists()]
    reported = [path.parent for path in reviews_folder().glob("*/report.html")]
    return {
        "runs": _remove(iter(ended)) + _remove(_older(_runs(project), _BUSY_SECONDS)),
        "reviews": _remove(iter(reported)) + _remove(_older(sorted(reviews_folder().iterdir()), _BUSY_SECONDS)),
    }


def _runs(project: Path) -> list[Path]:
    """The removable runs, oldest first: not those with an unfinished apply, or with edits that may be the user's."""
    runs = sorted(path for path in project.glob(".trueup/runs/*") if path.is_dir())
    return [run for run in runs if not any(run.glob(f"*/{UNFINISHED}")) and not (run / "reverted").exists()]


def _older(folders: list[Path], seconds: float) -> Iterator[Path]:
    for folder in folders:
        with suppress(OSError):
            if time.time() - folder.stat().st_mtime > seconds:
                yield folder


def _remove(folders: Iterator[Path]) -> int:
    count = 0
    for folder in folders:
        with suppress(OSError):
            remove_tree(folder)
        count += not folder.exists()
    return count
