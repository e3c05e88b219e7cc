"""Where a run's output goes."""

import secrets
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from trueup.internal import cache_folder


def new_run_id() -> str:
    return f"{time.strftime('%Y%m%d-%H%M%S')}-{secrets.token_hex(2)}"


def output_folder(project: Path) -> Path:
    """The project's `.trueup`, which git ignores."""
    (output := project / ".trueup").mkdir(exist_ok=True)
    if not (ignore := output / ".gitignore").is_file() or not ignore.stat().st_size:
        ignore.write_text("*\n")
    return output


def staging_folder() -> Path:
    (folder := cache_folder() / "runs").mkdir(parents=True, exist_ok=True, mode=0o700)  # pictures of private pages
    return folder


@contextmanager
def staged_evidence(project: Path, run_id: str) -> Iterator[Path]:
    """A run writes to the cache, out of reach of `git clean`. What it wrote moves to the project when it ends."""
    (folder := staging_folder() / run_id).mkdir()
    try:
        yield folder
    finally:
        with suppress(OSError):
            has_files = any(path.is_file() for path in folder.rglob("*"))
            publish_evidence(folder, project) if has_files else shutil.rmtree(folder)


def publish_evidence(evidence: Path, project: Path) -> Path:
    """Move a run's evidence to the project. A link stays behind, for those who were told of its files."""
    folder = output_folder(project) / "runs" / evidence.name
    if evidence.resolve() != folder.resolve():
        shutil.copytree(evidence, folder, dirs_exist_ok=True)
        shutil.rmtree(evidence, ignore_errors=True)
        with suppress(OSError):
            evidence.symlink_to(folder)
    return folder
