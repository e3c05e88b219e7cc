"""Finds, reads, writes and removes files and folders."""

import os
import shutil
import stat
from pathlib import Path

from trueup._util.errors import TrueupError

DRAFT = ".trueup-draft.tmp"


def write_atomically(file: Path, content: bytes | None) -> None:
    """Replace or delete a file in one step."""
    if content is None:
        file.unlink(missing_ok=True)
        return
    file.parent.mkdir(parents=True, exist_ok=True)
    draft = file.with_name(DRAFT)
    draft.unlink(missing_ok=True)
    try:
        with draft.open("xb") as stream:
            stream.write(content)
            stream.flush()
            os.fsync(stream.fileno())
        if file.exists():
            shutil.copymode(file, draft)
            if os.geteuid() == 0:  # as in a container, where the file must stay its owner's
                os.chown(draft, file.stat().st_uid, file.stat().st_gid)
        draft.replace(file)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise


def make_writable(top: Path) -> None:
    """Make every folder under `top` writable. Go's module cache and Bazel leave ones that cannot be emptied."""
    if stat.S_ISDIR(mode := top.lstat().st_mode):
        if mode & stat.S_IRWXU != stat.S_IRWXU:
            top.chmod(mode | stat.S_IRWXU)
        for entry in os.scandir(top):
            if entry.is_dir(follow_symlinks=False):
                make_writable(Path(entry.path))


def remove_tree(top: Path) -> None:
    make_writable(top)
    shutil.rmtree(top) if not top.is_symlink() else top.unlink()


def folder_of(project_dir: str) -> Path:
    project = Path(os.path.expanduser(project_dir)).absolute()  # noqa: PTH111 (Path.expanduser raises on an unknown ~name)
    if not project.is_dir():
        raise TrueupError(f"{project} is not a folder. Give the folder that holds the app.")
    return project.resolve()


def content_of(file: Path) -> bytes | None:
    return file.read_bytes() if file.is_file() else None
