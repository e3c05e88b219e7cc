"""Lists and mirrors folders."""

import json
import os
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TypeAlias

from trueup._util.errors import TrueupError
from trueup._util.files import make_writable, remove_tree
from trueup._workspace.copying import copy_plainly, size_on_disk

Listing: TypeAlias = dict[str, os.stat_result]

MAX_FILES = 1_000_000
_MANIFEST_VERSION = 2
# Never copied and never watched: git's data, our output, and the caches and locks of dev servers.
SKIPPED = {
    *(".git", ".trueup", "__pycache__", ".cache", ".turbo", ".parcel-cache", ".dart_tool", ".angular"),
    *(".next", ".nuxt", ".svelte-kit", ".astro", ".expo"),
}
_NOT_SOURCE = {"node_modules", "dist", "build", "out", "vendor", "coverage", "venv", "target", "storybook-static"}
_MAX_SOURCE_FOLDERS = 20_000


def is_cache(path: str) -> bool:
    folder, _, name = path.rpartition("/")
    return name in SKIPPED or name == ".vite" or (name.startswith(".vite") and folder.endswith("node_modules"))


def is_lock(path: str) -> bool:
    """Whether it is a lock file. It names a user's process, which a server in the copy would stop or wait for."""
    return path.endswith((".pid", "/nuxt.lock")) or path == "nuxt.lock"


def scan_tree(
    root: Path,
    beside: Path | None = None,
    skips: Callable[[str], bool] = is_cache,
    *,
    also: Callable[[str], bool] | None = None,
) -> Listing:
    """Every folder, file and link under `root`, each after the folder that holds it.

    It leaves out the folder `beside`, and the paths that `skips` or `also` names.
    """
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
            if entry.path == avoided or skips(path := prefix + entry.name) or (also and also(path)):
                continue
            try:
                status = entry.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue
            if stat.S_ISDIR(status.st_mode):
                folders.append(f"{path}/")
            if stat.S_IFMT(status.st_mode) in (stat.S_IFDIR, stat.S_IFREG, stat.S_IFLNK):
                found[path] = status
        if len(found) > MAX_FILES:
            raise TrueupError(f"{root} holds over {MAX_FILES:,} files. Point project_dir at the app's own repository.")
    return found


def _is_hidden_or_built(folder: Path) -> bool:
    return folder.name in _NOT_SOURCE or folder.name.startswith(".")


def source_files(
    top: Path, skips: Callable[[Path], bool] = _is_hidden_or_built, *, also: Callable[[Path], bool] = lambda _: False
) -> Iterator[Path]:
    """The files that people wrote, in order of name, without the folders that `skips` or `also` names."""
    for folder, folders, names in islice(os.walk(top), _MAX_SOURCE_FOLDERS):
        folders[:] = sorted(name for name in folders if not (skips(inner := Path(folder, name)) or also(inner)))
        yield from (Path(folder, name) for name in sorted(names))


def _stamp(status: os.stat_result | None) -> tuple[int, ...] | None:
    """Differs after any write to a file or link. The change time cannot be set back by a writer."""
    if status is None or stat.S_ISDIR(status.st_mode):
        return None
    return status.st_mode, status.st_size, status.st_ino, status.st_mtime_ns, status.st_ctime_ns


def stamps_of(root: Path, listing: Listing) -> dict[str, object]:
    """A stamp of each file and link. A mirror makes its links anew each time, so a link's stamp is where it leads."""
    return {
        path: (root / path).readlink() if stat.S_ISLNK(status.st_mode) else _stamp(status)
        for path, status in listing.items()
        if not stat.S_ISDIR(status.st_mode)
    }


def changed_paths(before: Listing, after: Listing) -> list[str]:
    """The files and links that changed between two scans."""
    return sorted(path for path in before.keys() | after.keys() if _stamp(before.get(path)) != _stamp(after.get(path)))


def mirror_tree(
    source: Path,
    wanted: Listing,
    copy: Path,
    copy_entry: Callable[[Path, Path], None] = copy_plainly,
    skips: Callable[[str], bool] = is_cache,
) -> list[str]:
    """Make `copy` hold exactly `wanted`, copying only what differs. Returns the files that could not be read.

    A manifest beside `copy` lists the pairs of original and twin that are known to be equal. What `skips` names stays.
    """
    copy.mkdir(parents=True, exist_ok=True)
    manifest = copy.with_name(f"{copy.name}.json")
    have, known = scan_mirror(copy, wanted, skips), _read_manifest(manifest)
    if any(stat.S_ISDIR(result.st_mode) and ~result.st_mode & stat.S_IRWXU for result in (copy.stat(), *have.values())):
        make_writable(copy)
        have = scan_mirror(copy, wanted, skips)
    fresh = {path: have[path] for path in have.keys() & wanted.keys() if _is_copy(have[path], wanted[path], known)}
    remove_entries(copy, have.keys() - fresh.keys())
    missing = {path: status for path, status in wanted.items() if path not in fresh}
    _require_room(source, missing, copy)
    unread = []
    try:
        for path in missing:
            try:
                copy_entry(source / path, copy / path)
                fresh[path] = (copy / path).lstat()
            except FileNotFoundError:
                continue
            except PermissionError:
                unread.append(path)
    finally:
        pairs = [_pair(status, wanted[path]) for path, status in fresh.items() if stat.S_ISREG(status.st_mode)]
        manifest.write_text(json.dumps({"version": _MANIFEST_VERSION, "pairs": pairs}))
    return unread


def scan_mirror(copy: Path, wanted: Listing, skips: Callable[[str], bool] = is_cache) -> Listing:
    return scan_tree(copy, skips=lambda path: path not in wanted and skips(path))


def _require_room(source: Path, missing: Listing, copy: Path) -> None:
    """Raise if the copy would not fit, as a full disk would harm other programs too."""
    if (needed := sum(map(size_on_disk, missing.values()))) > (free := shutil.disk_usage(copy).free):
        largest = max(missing, key=lambda path: size_on_disk(missing[path]))
        raise TrueupError(
            f"The private copy needs {needed >> 20:,} MiB, and its disk has {free >> 20:,} free. The largest file is "
            f"{source / largest}. Move such files away, run `trueup clean`, or set TRUEUP_CACHE_DIR to another disk."
        )


def _read_manifest(manifest: Path) -> set[int]:
    with suppress(OSError, ValueError, KeyError):
        content = json.loads(manifest.read_text())
        if content["version"] == _MANIFEST_VERSION:
            return set(content["pairs"])
    return set()


def _pair(copy: os.stat_result, source: os.stat_result) -> int:
    return hash((_stamp(copy), _stamp(source)))


def _is_copy(copy: os.stat_result, source: os.stat_result, known: set[int]) -> bool:
    if stat.S_ISDIR(copy.st_mode) or stat.S_ISDIR(source.st_mode):
        return stat.S_IFMT(copy.st_mode) == stat.S_IFMT(source.st_mode)
    # File times are coarse: an original written in the tick in which it was copied may have changed unseen.
    return _pair(copy, source) in known and copy.st_ctime_ns > source.st_ctime_ns


def remove_entries(root: Path, paths: Iterable[str]) -> None:
    for path in sorted(paths):
        entry = root / path
        if os.path.realpath(entry.parent) != str(entry.parent):
            continue  # behind a link, so not ours
        if os.path.lexists(entry) and not os.access(entry.parent, os.W_OK):
            make_writable(entry.parent)
        if entry.is_dir() and not entry.is_symlink():
            remove_tree(entry)
        elif os.path.lexists(entry):
            entry.unlink()
