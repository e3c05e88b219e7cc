"""Copies files into a private copy, so that nothing there leads back to the user's own."""

import errno
import os
import re
import shutil
import stat
from pathlib import Path

from trueup._util.relocation import Relocation

_BLOCK = 1 << 20
_STAT_BLOCK = 512
_MAX_SETTINGS_BYTES = 1 << 20
"""A larger file is a program or a bundle, in which a path of another length would do damage."""
_HOLDS_PATHS = re.compile(
    r"""(?x) (^|/) (
        site-packages/( [^/]+\.(pth|egg-link) | [^/]*editable[^/]*\.py ) | \.?bin/[^/]+ | pyvenv\.cfg
        | \.env(rc|\.[^/]+)? | [^/]+\.env | \.flaskenv | bootstrap/cache/[^/]+\.php
    ) $"""
)
"""Where installers and people write absolute paths: editable installs, scripts' first lines, and local settings."""


def size_on_disk(status: os.stat_result) -> int:
    return min(status.st_size, status.st_blocks * _STAT_BLOCK) if stat.S_ISREG(status.st_mode) else 0


def copy_plainly(original: Path, twin: Path) -> None:
    """Copy a file, never as a hard link, through which an edit would reach the original. It stays sparse."""
    status = original.lstat()
    if stat.S_ISDIR(status.st_mode):
        twin.mkdir(exist_ok=True)
        return
    is_sparse = status.st_size - size_on_disk(status) > _BLOCK
    (_copy_sparse if is_sparse else shutil.copyfile)(original, twin)
    twin.chmod(stat.S_IMODE(status.st_mode) | stat.S_IWUSR)
    os.utime(twin, ns=(status.st_atime_ns, status.st_mtime_ns))


def _copy_sparse(original: Path, twin: Path) -> None:
    with original.open("rb", buffering=0) as reader, twin.open("wb") as writer:
        position = 0
        while (start := _next_data(reader.fileno(), position)) is not None:
            if not (block := os.pread(reader.fileno(), _BLOCK, start)):
                break
            if data := block.rstrip(b"\0"):
                writer.seek(start)
                writer.write(data)
            position = start + len(block)
        writer.truncate(original.stat().st_size)


def _next_data(descriptor: int, position: int) -> int | None:
    try:
        return os.lseek(descriptor, position, os.SEEK_DATA)
    except OSError as error:
        return None if error.errno == errno.ENXIO else position  # a file system may not know its holes


def relocate(twin: Path, relocation: Relocation) -> None:
    if not _HOLDS_PATHS.search(twin.as_posix()) or not twin.is_file() or twin.stat().st_size > _MAX_SETTINGS_BYTES:
        return
    if b"\0" not in (content := twin.read_bytes()) and os.fsencode(relocation.source) in content:
        twin.write_bytes(os.fsencode(relocation.text(os.fsdecode(content))))
