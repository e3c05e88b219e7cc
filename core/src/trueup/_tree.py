"""Lists and mirrors folders."""

import os
import shutil
import stat
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TypeAlias

from trueup._errors import TrueupError

Listing: TypeAlias = dict[str, os.stat_result]

MOST_FILES = 1_000_000
# Never copied and never watched: git's data, our output, and the caches and locks of dev servers.
_SKIPPED = {
    *(".git", ".trueup", "__pycache__", ".cache", ".turbo", ".parcel-cache", ".dart_tool", ".angular"),
    *(".next", ".nuxt", ".svelte-kit", ".astro", ".expo"),
}


def scan(root: Path, beside: Path | None = None) -> Listing:
    """Every folder, file and link under `root` but outside `beside`, each after the folder that holds it."""
    found: Listing = {}
    folders = [""]
    avoided = str(beside)
    while folders:
        prefix = folders.pop()
        try:
            entries = list(os.scandir(root / prefix))
        except (PermissionError, FileNotFoundError):
            continue
        for entry in entries:
            name = entry.name
            if name in _SKIPPED or entry.path == avoided or _is_vite_state(prefix, name):
                continue
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            if stat.S_ISDIR(status.st_mode):
                folders.append(f"{prefix}{name}/")
            if stat.S_IFMT(status.st_mode) in (stat.S_IFDIR, stat.S_IFREG, stat.S_IFLNK):
                found[prefix + name] = status
        if len(found) > MOST_FILES:
            raise TrueupError(f"{root} holds over {MOST_FILES:,} files. Point project_dir at the app's own repository.")
    return found


def _is_vite_state(prefix: str, name: str) -> bool:
    return name == ".vite" or (name.startswith(".vite") and prefix.endswith("node_modules/"))


def differing(before: Listing, after: Listing) -> list[str]:
    """The files and links that changed between two scans. The change time cannot be set back by a writer."""

    def stamp(status: os.stat_result | None) -> tuple[int, ...] | None:
        if status is None or stat.S_ISDIR(status.st_mode):
            return None
        return status.st_mode, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns

    return sorted(path for path in before.keys() | after.keys() if stamp(before.get(path)) != stamp(after.get(path)))


def mirror(source: Path, wanted: Listing, copy: Path, tick: Callable[[], None] = lambda: None) -> list[str]:
    """Make `copy` hold exactly `wanted`, copying only what differs. Returns the files that could not be read."""
    copy.mkdir(parents=True, exist_ok=True)
    have = scan(copy)
    fresh = {path for path, status in have.items() if path in wanted and _is_copy(status, wanted[path])}
    remove(copy, have.keys() - fresh)
    unread = []
    for path in wanted:
        if path not in fresh:
            tick()
            try:
                place(source, path, copy)
            except FileNotFoundError:
                continue
            except PermissionError:
                unread.append(path)
    return unread


def _is_copy(copy: os.stat_result, source: os.stat_result) -> bool:
    if stat.S_ISDIR(copy.st_mode) or stat.S_ISDIR(source.st_mode):
        return stat.S_IFMT(copy.st_mode) == stat.S_IFMT(source.st_mode)
    same = (copy.st_mode, copy.st_size, copy.st_mtime_ns) == (source.st_mode, source.st_size, source.st_mtime_ns)
    return same and copy.st_ctime_ns > source.st_ctime_ns


def remove(root: Path, paths: Iterable[str]) -> None:
    for path in sorted(paths):
        entry = root / path
        if entry.parent.resolve() != entry.parent:
            continue  # behind a link, so not ours
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        elif os.path.lexists(entry):
            entry.unlink()


def place(source: Path, path: str, copy: Path) -> None:
    """Copy one entry. Never as a hard link: an edit to that would reach the original."""
    original, twin = source / path, copy / path
    mode = original.lstat().st_mode
    if stat.S_ISDIR(mode):
        twin.mkdir(exist_ok=True)
    elif stat.S_ISLNK(mode):
        # A link into the source must lead into the copy, and one out of it to where it led before.
        end = Path(os.path.realpath(original))
        if not end.is_relative_to(source):
            twin.symlink_to(end)
        else:
            twin.symlink_to(os.path.relpath(end, original.parent))
    else:
        status = original.stat()
        shutil.copyfile(original, twin)
        twin.chmod(stat.S_IMODE(mode))
        os.utime(twin, ns=(status.st_atime_ns, status.st_mtime_ns))
