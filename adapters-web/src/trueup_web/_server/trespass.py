"""Notices a dev server that runs the user's own files, and not the private copy."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from trueup import Run, TrueupError
from trueup.internal import cache_folder, original_of, pool_folder


def require_copy(run: Run, pids: Iterable[int]) -> None:
    """Raise if the server uses the user's own folder. Call it before any request, which could write to a database."""
    if (source := original_of(run)) == run.root:
        return
    for path in (path for pid in pids for path in _used_by(pid)):
        if path.is_relative_to(source) and not any(map(path.is_relative_to, (cache_folder(), pool_folder()))):
            raise TrueupError(
                f"The dev server uses {path}, in your own folder and not in the private copy, so it was stopped. "
                "A script or a setting names that folder by its absolute path. Make the path relative."
            )


def _used_by(pid: int) -> Iterator[Path]:
    """A process's working folder, the folders in its arguments, and the files that it has open to write."""
    with suppress(psutil.Error, OSError):
        process = psutil.Process(pid)
        yield Path(process.cwd())
        words = (Path(word.rpartition("=")[2]) for word in process.cmdline()[1:])
        yield from (word.resolve() for word in words if word.is_absolute() and _is_folder(word))
        yield from (Path(file.path) for file in process.open_files() if getattr(file, "mode", "r") != "r")


def _is_folder(word: Path) -> bool:
    with suppress(OSError):  # an argument may be too long for a path
        return word.is_dir()
    return False
