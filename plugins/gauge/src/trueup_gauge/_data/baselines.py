"""The pages and pictures that the user ranks."""

import json
from collections.abc import Mapping
from statistics import mean

from trueup import TrueupError
from trueup_gauge._data import categories
from trueup_gauge._data.store import Db, Json, insert, new_id, now
from trueup_gauge._data.validation import clean

LIKED, DISLIKED = 7, 4
LONGEST_DIRECTIVE = 300


def add(db: Db, /, *, origin: str, title: str, directive: str = "", **more: str | None) -> str:
    """Add a baseline, and return its id. `more` has its `html` or its `picture`, and any other column."""
    directive = clean(directive, "change summary", LONGEST_DIRECTIVE, required=origin != "upload")
    title = clean(title[:100], "title", 100)
    insert(db, "baselines", id=(id := new_id()), at=now(), origin=origin, title=title, directive=directive, **more)
    return id


def listed(db: Db) -> list[Json]:
    """The baselines, newest first, with their ranks in the current categories."""
    ranks: dict[str, dict[str, int]] = {}
    for row in db.execute("SELECT * FROM ranks JOIN categories ON id = category WHERE NOT is_retired"):
        ranks.setdefault(row["baseline"], {})[row["category"]] = row["rank"]
    rows = db.execute("SELECT id, at, origin, title, directive, aspect, choice FROM baselines ORDER BY rowid DESC")
    return [row | _judged(ranks.get(row["id"], {})) for row in rows]


def _judged(ranks: Mapping[str, int]) -> Json:
    if not ranks:
        return {"ranks": {}, "average": None, "standing": "unranked"}
    average = mean(ranks.values())
    standing = "liked" if average >= LIKED else "disliked" if average <= DISLIKED else "neutral"
    return {"ranks": ranks, "average": round(average, 2), "standing": standing}


def whole(db: Db, id: str) -> Json:
    row: Json | None = db.execute("SELECT * FROM baselines WHERE id = ?", [clean(id, "id", 100)]).fetchone()
    if row is None:
        raise TrueupError(f"There is no baseline '{id}'. It may have been deleted: ui_gauge_rubric lists the rest.")
    return row | {"traits": row["traits"] and json.loads(row["traits"])}


def rank(db: Db, id: str, ranks: Mapping[str, int | None]) -> None:
    """Set a baseline's ranks. `None` removes one. Categories that are not named keep theirs."""
    whole(db, id)
    if not isinstance(ranks, Mapping):
        raise TrueupError("Give the ranks by category.")
    categories.check_known(db, ranks)
    for category, value in ranks.items():
        categories.check_rank(value, "rank")
        db.execute("DELETE FROM ranks WHERE baseline = ? AND category = ?", [id, category])
        if value is not None:
            insert(db, "ranks", baseline=id, category=category, rank=value)


def reword(db: Db, id: str, directive: str) -> None:
    whole(db, id)
    db.execute(
        "UPDATE baselines SET directive = ? WHERE id = ?", [clean(directive, "directive", LONGEST_DIRECTIVE), id]
    )


def delete(db: Db, id: str) -> str | None:
    """Delete a baseline. Returns its picture, for the caller to remove once this is committed."""
    picture: str | None = whole(db, id)["picture"]
    db.execute("DELETE FROM baselines WHERE id = ?", [id])
    return picture
