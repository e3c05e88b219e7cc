"""Tells the data that a running app writes from a worker's edits. It is neither reverted nor applied."""

import mimetypes
import re
import stat
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from trueup._workspace.tree import Listing, is_lock

_DATABASE = re.compile(r"\.(db|sqlite3?|db3|duckdb|rdb|aof|wal|log)$|-(wal|shm|journal)$", re.IGNORECASE)
_SQLITE = b"SQLite format 3\0"
_CODE = re.compile(
    r"\.([cm]?[jt]sx?|s?[ac]ss|less|styl|pcss|html?|vue|svelte|astro|mdx?|py|rb|erb|haml|slim|php|twig|jinja2?|j2"
    r"|njk|liquid|hbs|ejs|pug|dart|kts?|java|swift|xml|woff2?|[ot]tf|webp|avif)$",
    re.IGNORECASE,
)


class AppData:
    """Databases and logs are known by their kind. Other data is known by the app's writing it between turns."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._files: set[Path] = set()
        self._since = time.time_ns()
        self._ours: set[str] = set()

    def rest(self, edited: Iterable[str] = ()) -> None:
        """From now until `learn`, only the app writes, apart from the files that were `edited`."""
        self._since = time.time_ns()
        self._ours.update(edited)

    def learn(self, listing: Listing) -> None:
        for path, status in listing.items():
            if status.st_ctime_ns > self._since and stat.S_ISREG(status.st_mode) and path not in self._ours:
                self._files.add(Path(path))

    def holds(self, path: str, *, is_editable: bool) -> bool:
        if _DATABASE.search(path) or is_lock(path) or _is_sqlite(self._root / path):
            return True
        if is_editable or _makes_pages(path):
            return False
        if (file := Path(path)) in self._files:
            return True
        # Sessions and caches are many files of one kind, in a folder of their own.
        kinds = ((known.parent, known.suffix) for known in self._files if known.parent != Path())
        return not file.name.startswith(".") and (file.parent, file.suffix) in kinds


def _makes_pages(path: str) -> bool:
    """Whether it is code or an image. Its edits must be reverted, or they would raise the score unseen."""
    return bool(_CODE.search(path)) or (mimetypes.guess_type(path)[0] or "").startswith("image/")


def _is_sqlite(file: Path) -> bool:
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return stream.read(len(_SQLITE)) == _SQLITE
    return False
