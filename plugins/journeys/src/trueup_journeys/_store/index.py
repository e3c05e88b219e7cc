"""An SQLite index of a project's records. It only says which records to read, and can be deleted at any time.

Importers never touch it. A query sees from the folder's own times whether records came or went, and catches up.
"""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, TypeVar

from trueup import TrueupError
from trueup.internal import cache_folder
from trueup_journeys._formats.files import is_folder
from trueup_journeys._formats.records import encoded
from trueup_journeys._formats.validators import Json
from trueup_journeys._store.store import CorruptError, Store, digest_of, pictures_of

_FILE = "v1.sqlite"
_TABLES = """
CREATE TABLE IF NOT EXISTS records (
    number INTEGER PRIMARY KEY, id TEXT UNIQUE, flow TEXT, revision TEXT, run TEXT, time INTEGER, pr INTEGER, files TEXT
);
CREATE INDEX IF NOT EXISTS by_time ON records (flow, revision, time);
CREATE INDEX IF NOT EXISTS by_run ON records (flow, revision, run);
CREATE INDEX IF NOT EXISTS by_run_alone ON records (run, flow, revision);
CREATE INDEX IF NOT EXISTS by_revision ON records (revision, flow, files);
CREATE INDEX IF NOT EXISTS by_pr ON records (pr, id, revision) WHERE pr IS NOT NULL;
CREATE TABLE IF NOT EXISTS images (digest BLOB, record TEXT, PRIMARY KEY (digest, record)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS files (files TEXT, path TEXT, PRIMARY KEY (files, path)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS versions (key TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS corrupt (id TEXT PRIMARY KEY, stamp TEXT, reason TEXT);
CREATE TRIGGER IF NOT EXISTS added AFTER INSERT ON records BEGIN
    INSERT OR IGNORE INTO versions VALUES (new.flow || '.' || new.revision);
    UPDATE state SET versions = versions + changes();
END;
CREATE TRIGGER IF NOT EXISTS removed AFTER DELETE ON records BEGIN
    DELETE FROM versions WHERE key = old.flow || '.' || old.revision
        AND NOT EXISTS (SELECT 1 FROM records WHERE flow = old.flow AND revision = old.revision);
    UPDATE state SET versions = versions - changes();
END;
CREATE TABLE IF NOT EXISTS state (one INTEGER PRIMARY KEY, stamp TEXT, versions INTEGER);
INSERT OR IGNORE INTO state VALUES (1, '', 0);
PRAGMA user_version = 1;
"""
_WAIT_SECONDS = 600  # for another process that is building it
_MAX_NAMED = 20
_T = TypeVar("_T")


class Index:
    def __init__(self, store: Store, database: sqlite3.Connection) -> None:
        self.store = store
        self._database = database
        if not self.value("PRAGMA user_version"):
            database.executescript(f"BEGIN IMMEDIATE; {_TABLES} COMMIT;")

    def rows(self, query: str, *values: object) -> list[Any]:
        return self._database.execute(query, values).fetchall()

    def column(self, query: str, *values: object) -> list[Any]:
        return [row[0] for row in self.rows(query, *values)]

    def value(self, query: str, *values: object) -> Any:
        return next(iter(self.column(query, *values)), None)

    def faults(self) -> Json:
        """The part of a reply that lists corrupt records."""
        named = self.rows("SELECT id, reason FROM corrupt ORDER BY id LIMIT ?", _MAX_NAMED)
        items = [{"recordId": name, "reason": reason} for name, reason in named]
        return (
            {"corruptRecords": {"total": self.value("SELECT count(*) FROM corrupt"), "items": items}} if named else {}
        )

    def catch_up(self) -> None:
        folder = self.store.records
        suspects = self.rows("SELECT id, stamp FROM corrupt")
        if touched := [name for name, stamp in suspects if _stamp(folder / f"{name}.json") != stamp]:
            self.read_again(touched)
        if not folder.exists() or _stamp(folder) == self.value("SELECT stamp FROM state"):
            return
        with self._writing():
            stamp = _settled_stamp(folder)
            present = self.store.record_ids()
            known = {*self.column("SELECT id FROM records"), *self.column("SELECT id FROM corrupt")}
            for name in known - present:
                self._forget(name)
            for name in sorted(present - known):
                self._learn(name)
            self.rows("UPDATE state SET stamp = ?", stamp)

    def read_again(self, names: Iterable[str]) -> None:
        with self._writing():
            for name in names:
                self._forget(name)
                if os.path.lexists(self.store.records / f"{name}.json"):
                    self._learn(name)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        self.rows("PRAGMA cache_size = -100000")
        with self._database:
            self.rows("BEGIN IMMEDIATE")
            yield

    def _forget(self, name: str) -> None:
        """Drop a record from the index. Its rows in `images` and `files` stay, as they count only through `records`."""
        self.rows("DELETE FROM records WHERE id = ?", name)
        self.rows("DELETE FROM corrupt WHERE id = ?", name)

    def _learn(self, name: str) -> None:
        try:
            record = self.store.record(name)
        except CorruptError as error:
            stamp = _stamp(self.store.records / f"{name}.json")
            self.rows("INSERT INTO corrupt VALUES (?, ?, ?)", name, stamp, _storable(str(error)))
            return
        flow, seen = record["flow"], record["observedAt"]
        paths = sorted({*flow["entryFiles"], *flow["dependencies"], *record.get("loadedFiles", ())})
        files = digest_of(encoded(paths))[:24]
        if not self.value("SELECT 1 FROM files WHERE files = ? LIMIT 1", files):
            self._database.executemany("INSERT INTO files VALUES (?, ?)", [(files, _storable(path)) for path in paths])
        when = round(datetime.fromisoformat(seen).timestamp() * 1e6) // 1000 if seen else None
        row = name, flow["id"], record["revision"], record["run"], when, record["source"].get("pr"), files
        self.rows("INSERT INTO records VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", *row)
        for digest in pictures_of(record):
            self.rows("INSERT OR IGNORE INTO images VALUES (?, ?)", bytes.fromhex(digest), name)


def _storable(text: str) -> str:
    return text.encode(errors="backslashreplace").decode()


def _stamp(path: Path) -> str:
    with suppress(FileNotFoundError):
        status = path.lstat()
        return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
    return "absent"


def _settled_stamp(folder: Path) -> str:
    """A folder's stamp. Empty while another change could fall in the same tick of the clock, and leave no trace."""
    stamp = _stamp(folder)
    changed = int(stamp.rpartition(" ")[2])
    tick = 0.05 if changed % 10**9 else 2
    return stamp if abs(time.time() - changed / 1e9) > tick else ""


def index_file(store: Store) -> Path:
    """The index's path: beside the records, or in the user's cache if the store cannot be written to."""
    folder = store.folder / "index"
    with suppress(OSError):
        if not is_folder(folder):
            folder.mkdir(mode=0o700, exist_ok=True)
            (folder / ".gitignore").write_text("*\n")
    file = folder / _FILE
    if file.is_symlink():
        raise TrueupError(f"{file} is a link, and links are not followed. Delete it.")
    if os.access(folder, os.W_OK) and (os.access(file, os.W_OK) or not file.exists()):
        return file
    folder = cache_folder() / "journeys" / digest_of(os.fsencode(store.folder))[:16]
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    return folder / _FILE


def consult(store: Store, question: Callable[[Index], _T]) -> _T:
    """Ask an index that is up to date. One that is damaged is built again."""
    file = index_file(store) if store.records.exists() else None
    try:
        try:
            return _ask(store, file, question)
        except sqlite3.DatabaseError as error:
            if not file or error.sqlite_errorname not in ("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR"):
                raise
            file.unlink(missing_ok=True)
            return _ask(store, file, question)
    except sqlite3.OperationalError as error:
        raise TrueupError(f"The index {file} failed ({error}). Check free space, or delete it.") from None


def _ask(store: Store, file: Path | None, question: Callable[[Index], _T]) -> _T:
    with closing(sqlite3.connect(file or ":memory:", timeout=_WAIT_SECONDS, isolation_level=None)) as database:
        index = Index(store, database)
        index.catch_up()
        tried: set[str] = set()
        while True:
            try:
                return question(index)
            except CorruptError as error:  # it was sound when it was indexed
                if error.record in tried:
                    raise
                tried.add(error.record)
                index.read_again([error.record])
