"""What UI is ranked and scored on."""

import re
from collections.abc import Mapping

from trueup import TrueupError
from trueup_gauge._data.store import Db, Json
from trueup_gauge._data.validation import clean

_MOST = 20


def active(db: Db) -> list[Json]:
    return db.execute(
        "SELECT id, name, description, pinned FROM categories WHERE NOT is_retired ORDER BY rowid"
    ).fetchall()


def check_known(db: Db, given: Mapping[str, object]) -> list[str]:
    """Raise if a category is unknown. Returns the ids of all categories."""
    known = [category["id"] for category in active(db)]
    if unknown := [name for name in given if name not in known]:
        raise TrueupError(f"There is no category '{unknown[0][:80]}'. Use these ids: {', '.join(known)}.")
    return known


def check_rank(value: object, what: str) -> None:
    if value is not None and (type(value) is not int or not 1 <= value <= 10):
        raise TrueupError(f"A {what} is a whole number from 1 to 10, not {value!r}.")


def save(db: Db, name: str, description: str = "", pinned: int | None = None, id: str | None = None) -> str:
    """Update a category, or add one if there is no `id`. A removed one's name brings that one back as it was."""
    name, description = clean(name, "name", 60, required=True), clean(description, "description", 200)
    check_rank(pinned, "bar")
    _check_room(db, name, id)
    if id is not None:
        check_known(db, {id: None})
    else:
        id = _id_for(db, name)
        if was := db.execute("SELECT * FROM categories WHERE id = ?", [id]).fetchone():
            description, pinned = description or was["description"], pinned or was["pinned"]
    db.execute(
        "INSERT INTO categories VALUES (:id, :name, :description, :pinned, 0) ON CONFLICT (id) DO UPDATE "
        "SET name = :name, description = :description, pinned = :pinned, is_retired = 0",
        {"id": id, "name": name, "description": description, "pinned": pinned},
    )
    return id


def _check_room(db: Db, name: str, id: str | None) -> None:
    """Raise if the name is taken by another category, or if a new one would be too many."""
    if any(other["name"].casefold() == name.casefold() and other["id"] != id for other in active(db)):
        raise TrueupError(f"There is a category '{name}' already. Give one of them another name.")
    if id is None and len(active(db)) >= _MOST:
        raise TrueupError(f"There are {_MOST} categories already. Remove one first.")


def _id_for(db: Db, name: str) -> str:
    rows = db.execute("SELECT id, name FROM categories ORDER BY is_retired DESC")
    names = {row["id"]: row["name"].casefold() for row in rows}
    stem = re.sub(r"[\W_]+", "-", name.casefold()).strip("-") or "category"
    choices = (stem, *(f"{stem}-{number}" for number in range(2, len(names) + 3)))
    earlier = [id for id, other in names.items() if other == name.casefold()]
    return str(earlier[0]) if earlier else next(choice for choice in choices if choice not in names)


def remove(db: Db, id: str) -> None:
    """Retire a category, keeping its data for when it returns. `is_retired` counts up, so the last one is known."""
    if check_known(db, {id: None}) == [id]:
        raise TrueupError("That is the last category. Add another first.")
    db.execute("UPDATE categories SET is_retired = 1 + (SELECT max(is_retired) FROM categories) WHERE id = ?", [id])


def restore(db: Db, id: str) -> None:
    """Undo the removal of a category."""
    if row := db.execute("SELECT name FROM categories WHERE id = ? AND is_retired", [str(id)]).fetchone():
        _check_room(db, row["name"], None)
        db.execute("UPDATE categories SET is_retired = 0 WHERE id = ?", [id])
