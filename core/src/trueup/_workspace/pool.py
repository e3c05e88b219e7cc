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
KEPT_FOR = 14 * 24 * 3600
STATE = "state.json"
"""A file in the snapshot that a killed device run of version 0.1 left, while that is needed to restore it."""


@contextmanager
def claim_copy(source: Path) -> Iterator[Path]:
    """A folder for a copy of `source` that no other run is using."""
    for number in itertools.count():
        with claimed(slot_for(source, str(number)), source) as slot:
            if slot:
                yield slot
                return


def slot_for(source: Path, label: str) -> Path:
    pool = cached_pool_folder() if label == "snapshot" else pool_folder()
    return pool / f"v{_VERSION}-{hashlib.sha256(os.fsencode(source)).hexdigest()[:16]}-{label}"


@contextmanager
def claimed(slot: Path, source: Path) -> Iterator[Path | None]:
    slot.parent.mkdir(parents=True, exist_ok=True, mode=0o700)  # copies hold .env files
    with locked(slot) as held:
        if held:
            (slot / ORIGIN).write_text(json.dumps({"version": _VERSION, "source": str(source)}))
        yield slot if held else None


def slots() -> list[Path]:
    pools = {pool_folder(), cached_pool_folder()}
    return [note.parent for pool in pools for note in pool.glob(f"v{_VERSION}-*/{ORIGIN}")]


def prune_copies() -> None:
    """Remove idle copies that are old, or whose project is gone."""
    for note in (slot / ORIGIN for slot in slots()):
        with suppress(OSError, ValueError, KeyError):
            gone = not Path(json.loads(note.read_text())["source"]).exists()
            is_needed = not gone and (note.parent / STATE).exists()
            if not is_needed and (gone or time.time() - note.stat().st_mtime > KEPT_FOR):
                with locked(note.parent) as held:
                    if held:
                        remove_tree(note.parent)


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
