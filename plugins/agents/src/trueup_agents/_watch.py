"""Notices which files changed in some folders. It cannot tell who changed them, so it undoes nothing."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

# Our own output, and what the user's dev server rewrites all day.
_NOISY = {
    *(".trueup", "__pycache__", ".cache", ".vite", ".turbo", ".parcel-cache", ".dart_tool", ".angular"),
    *(".next", ".nuxt", ".svelte-kit", ".astro", ".expo"),
}


class Watch:
    def __init__(self, folders: Sequence[Path], beside: Collection[Path] = ()) -> None:
        self._folders = folders
        self._beside = {str(path) for path in beside}
        self._before = self._scan()

    def changed(self) -> list[str]:
        """The files that were written, made or removed since the watch began."""
        before, now = self._before, self._scan()
        return sorted(path for path in before.keys() | now.keys() if before.get(path) != now.get(path))

    def changed_modes(self) -> list[str]:
        before, now = self._before, self._scan()
        return sorted(path for path in before.keys() & now.keys() if before[path][0] != now[path][0])

    def _scan(self) -> dict[str, tuple[int, ...]]:
        return {
            path: (status.st_mode, status.st_size, status.st_ino, status.st_ctime_ns)
            for folder in self._folders
            for path, status in self._files(str(folder))
        }

    def _files(self, top: str) -> Iterator[tuple[str, os.stat_result]]:
        for folder, folders, files in os.walk(top):
            links = [name for name in folders if Path(folder, name).is_symlink()]
            folders[:] = [name for name in folders if name not in _NOISY and f"{folder}/{name}" not in self._beside]
            for path in (f"{folder}/{name}" for name in files + links):
                with suppress(OSError):
                    yield path, os.lstat(path)
