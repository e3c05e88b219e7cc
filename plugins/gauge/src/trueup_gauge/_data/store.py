"""The gauge's database. Each use is one transaction, so any number of processes may share it."""

import secrets
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Any, Concatenate, ParamSpec, TypeAlias, TypeVar

from anyio.to_thread import run_sync

from trueup import TrueupError
from trueup.internal import data_folder

Json: TypeAlias = dict[str, Any]
Db: TypeAlias = sqlite3.Connection
_Given = ParamSpec("_Given")
_Result = TypeVar("_Result")

VERSION = 1
_PATIENCE = 30  # seconds to wait for another process
_TABLES = """
CREATE TABLE categories (
    id TEXT PRIMARY KEY, name TEXT NOT NULL, description TEXT NOT NULL, pinned INTEGER, is_retired INTEGER DEFAULT 0);
CREATE TABLE baselines (
    id TEXT PRIMARY KEY, at TEXT NOT NULL, origin TEXT NOT NULL, title TEXT NOT NULL, directive TEXT NOT NULL,
    aspect TEXT, choice TEXT, picture TEXT, traits TEXT, html TEXT);
CREATE TABLE ranks (
    baseline TEXT REFERENCES baselines ON DELETE CASCADE, category TEXT REFERENCES categories, rank INTEGER NOT NULL,
    PRIMARY KEY (baseline, category));
CREATE TABLE evaluations (
    id INTEGER PRIMARY KEY, at TEXT NOT NULL, project TEXT NOT NULL, target TEXT NOT NULL, verdict TEXT NOT NULL,
    scores TEXT NOT NULL, bars TEXT NOT NULL, notes TEXT NOT NULL, picture TEXT, measured TEXT);
CREATE INDEX evaluations_of ON evaluations (project, target);
CREATE TABLE cards (
    id TEXT PRIMARY KEY, project TEXT NOT NULL, target TEXT NOT NULL, category TEXT NOT NULL REFERENCES categories,
    state TEXT NOT NULL, score NUMERIC NOT NULL, bar INTEGER NOT NULL, notes TEXT NOT NULL, opened TEXT NOT NULL,
    updated TEXT NOT NULL, revision INTEGER DEFAULT 1, shown INTEGER DEFAULT 0, UNIQUE (project, target, category));
CREATE TABLE memory (key TEXT PRIMARY KEY, value TEXT NOT NULL)
"""
_DEFAULTS = (
    ("hierarchy", "Visual hierarchy", "The eye finds what matters first."),
    ("spacing", "Spacing and alignment", "Gaps follow a rhythm, and edges line up."),
    ("typography", "Typography", "A few sizes and weights, all easy to read."),
    ("color", "Color and contrast", "Color has a purpose, and text stands out."),
    ("consistency", "Consistency with the app", "It looks like the screens around it."),
    ("accessibility", "Accessibility", "Labels, focus and targets work for everyone."),
)


def home() -> Path:
    return data_folder() / "gauge"


def database() -> Path:
    return home() / "gauge.db"


@contextmanager
def transaction() -> Iterator[Db]:
    """A transaction that takes the write lock at once: a reader that later wrote could be refused without waiting."""
    home().mkdir(parents=True, exist_ok=True, mode=0o700)
    try:
        with closing(sqlite3.connect(database(), timeout=_PATIENCE, isolation_level=None)) as db:
            db.row_factory = lambda cursor, row: dict(
                zip((column[0] for column in cursor.description), row, strict=True)
            )
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("BEGIN IMMEDIATE")
            _prepare(db)
            yield db
            db.execute("COMMIT")
    except sqlite3.DatabaseError as error:
        if type(error) is sqlite3.DatabaseError:
            raise TrueupError(
                f"{database()} is damaged ({error}). Restore it, or move it away to start anew."
            ) from None
        if isinstance(error, sqlite3.OperationalError):
            raise TrueupError(f"{database()}: {error}. Check permissions and free space, then try again.") from None
        raise


def _prepare(db: Db) -> None:
    if (version := db.execute("PRAGMA user_version").fetchone()["user_version"]) > VERSION:
        raise TrueupError(f"{database()} was written by a later trueup. Upgrade trueup.")
    if not version:
        for statement in _TABLES.split(";"):
            db.execute(statement)
        db.executemany("INSERT INTO categories (id, name, description) VALUES (?, ?, ?)", _DEFAULTS)
        db.execute(f"PRAGMA user_version = {VERSION}")


async def stored(
    work: Callable[Concatenate[Db, _Given], _Result], *args: _Given.args, **kwargs: _Given.kwargs
) -> _Result:
    """Do the work in one transaction, on a thread, since it may wait for another process."""
    return await run_sync(partial(_in_transaction, lambda db: work(db, *args, **kwargs)))


def _in_transaction(work: Callable[[Db], _Result]) -> _Result:
    with transaction() as db:
        return work(db)


def insert(db: Db, table: str, **values: object) -> int | None:
    places = ", ".join("?" * len(values))
    return db.execute(f"INSERT INTO {table} ({', '.join(values)}) VALUES ({places})", [*values.values()]).lastrowid


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def new_id() -> str:
    """A random id. It starts with a letter, so that nothing on the way takes it for a number."""
    return f"b{secrets.token_hex(4)}"
