"""The folders that private copies live in: kept between runs, one run at a time in each."""

import fcntl
import hashlib
import itertools
import json
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from trueup._util.files import remove_tree
from trueup._util.relocation import ORIGIN, cached_pool_folder, pool_folder

_VERSION = 1
_KEPT_SECONDS = 14 * 24 * 3600
_STATE = "state.json"


class Slot:
    """A folder for one copy of `source`. The label `snapshot` is that of version 0.1's runs in place."""

    def __init__(self, source: Path, label: str) -> None:
        self._source = source
        pool = cached_pool_folder() if label == "snapshot" else pool_folder()
        self.folder = pool / f"v{_VERSION}-{hashlib.sha256(os.fsencode(source)).hexdigest()[:16]}-{label}"
        self.state = self.folder / _STATE
        """A file that a killed run in place left in its snapshot, while that is needed to restore the project."""

    @contextmanager
    def claimed(self) -> Iterator[bool]:
        """Lock it. Yields whether that worked, which it does not while another run has it."""
        self.folder.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # copies hold .env files
        with locked(self.folder) as held:
            if held:
                (self.folder / ORIGIN).write_text(json.dumps({"version": _VERSION, "source": str(self._source)}))
            yield held


@contextmanager
def claim_copy(source: Path) -> Iterator[Path]:
    """A folder for a copy of `source` that no other run is using."""
    for number in itertools.count():
        with (slot := Slot(source, str(number))).claimed() as held:
            if held:
                yield slot.folder
                return


def _slot_folders() -> list[Path]:
    pools = {pool_folder(), cached_pool_folder()}
    return [note.parent for pool in pools for note in pool.glob(f"v{_VERSION}-*/{ORIGIN}")]


def prune_copies() -> None:
    """Remove idle copies that are old, or whose project is gone."""
    for note in (folder / ORIGIN for folder in _slot_folders()):
        with suppress(OSError, ValueError, KeyError):
            gone = not Path(json.loads(note.read_text())["source"]).exists()
            is_needed = not gone and (note.parent / _STATE).exists()
            if not is_needed and (gone or time.time() - note.stat().st_mtime > _KEPT_SECONDS):
                with locked(note.parent) as held:
                    if held:
                        remove_tree(note.parent)


def remove_idle_copies() -> int:
    """Remove each copy that no run is using and no recovery needs, and say how many."""
    count = 0
    for folder in _slot_folders():
        with locked(folder) as held, suppress(OSError):
            if held and not (folder / _STATE).exists():
                remove_tree(folder)
                count += 1
    return count


@contextmanager
def locked(slot: Path, *, wait: bool = False) -> Iterator[bool]:
    """Whether this process has the folder to itself. The lock is on the folder, so it adds no file to it."""
    slot.mkdir(exist_ok=True)
    descriptor = os.open(slot, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            held = slot.exists() and os.path.samestat(os.fstat(descriptor), slot.stat())
        except BlockingIOError:
            held = False
        yield held
    finally:
        os.close(descriptor)
