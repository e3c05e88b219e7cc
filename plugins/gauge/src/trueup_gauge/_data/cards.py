"""Follow-up cards: one for each category in which a target of a project fell short."""

import json
import re
import secrets
from collections.abc import Mapping, Sequence
from pathlib import Path

from trueup import TrueupError
from trueup_gauge._data.store import Db, Json, now
from trueup_gauge._data.taste import taste

_SELECT = "SELECT cards.*, name FROM cards JOIN categories ON categories.id = category"
_SHOWN = ("id", "project", "target", "category", "name", "state", "score", "bar", "notes", "opened", "updated")
_RESTING = {"met": "closed", "retired": "dismissed"}
"""States that end when the bar rises again or the category returns, each with the name that users see."""
_WHERE = "project = :project AND target = :target AND category = :category"
_LATEST = "SELECT project, target, scores, notes, max(id) FROM evaluations GROUP BY project, target"
GENERAL = ""
"""The key of a note that is about no one category."""


def settle(db: Db, gap: Json) -> Json | None:
    """Open or update the card of a `score` under its `bar`, or close it. Returns the card, if it is or was open."""
    change = "score = :score, bar = :bar, notes = :notes, updated = :now, revision = revision + 1"
    values = gap | {"id": f"gauge-{secrets.token_hex(4)}", "now": now()}
    if gap["score"] < gap["bar"]:
        db.execute(
            "INSERT INTO cards "
            "VALUES (:id, :project, :target, :category, 'open', :score, :bar, :notes, :now, :now, 1, 0) "
            f"ON CONFLICT (project, target, category) DO UPDATE SET state = 'open', {change}",
            values,
        )
    else:
        was_open = db.execute(f"SELECT 1 FROM cards WHERE {_WHERE} AND state IN ('open', 'met')", values).fetchone()
        db.execute(f"UPDATE cards SET state = 'closed', {change} WHERE {_WHERE}", values)
        if not was_open:
            return None
    return _public(db.execute(f"{_SELECT} WHERE {_WHERE}", values).fetchone())


def gaps_of(
    subject: Json, scores: Mapping[str, float], notes: Mapping[str, str], bars: Mapping[str, int]
) -> list[Json]:
    """What `settle` takes, for each category that has a score."""
    return [
        subject
        | {"category": name, "score": scores[name], "bar": bar, "notes": notes.get(name) or notes.get(GENERAL, "")}
        for name, bar in bars.items()
        if name in scores
    ]


def _public(row: Json) -> Json:
    return {key: row[key] for key in _SHOWN} | {"state": _RESTING.get(row["state"], row["state"])}


def _follow_bars(db: Db) -> None:
    """Update the cards from the latest scores. Bars move with each rank, so this is done on every read."""
    bars = {category["id"]: category["bar"] for category in taste(db)["categories"]}
    for latest in db.execute(_LATEST).fetchall():
        subject = {key: latest[key] for key in ("project", "target")}
        for gap in gaps_of(subject, json.loads(latest["scores"]), json.loads(latest["notes"]), bars):
            card = db.execute(f"SELECT state, score FROM cards WHERE {_WHERE}", gap).fetchone()
            is_lacking = gap["score"] < gap["bar"] and (not card or card["state"] == "closed")
            if is_lacking or (card and card["score"] != gap["score"]):
                settle(db, gap)
    for card in db.execute("SELECT * FROM cards WHERE state IN ('open', 'met', 'retired')").fetchall():
        bar = bars.get(card["category"], card["bar"])
        state = "retired" if card["category"] not in bars else "open" if card["score"] < bar else "met"
        if (state, bar) != (card["state"], card["bar"]):
            change = "state = ?, bar = ?, updated = ?, revision = revision + 1"
            db.execute(f"UPDATE cards SET {change} WHERE id = ?", [state, bar, now(), card["id"]])


def listed(db: Db, project: Path | None = None, *, open_only: bool = True) -> list[Json]:
    """The cards of a folder and the folders inside it, or all. The widest gap of each target comes first."""
    _follow_bars(db)
    rows = db.execute(f"{_SELECT} WHERE state = 'open' OR NOT ? ORDER BY project, target, score - bar", [open_only])
    return [_public(row) for row in rows if project is None or Path(row["project"]).is_relative_to(project)]


def dismiss(db: Db, id: str) -> None:
    change = "state = 'dismissed', updated = ?, revision = revision + 1"
    if not db.execute(f"UPDATE cards SET {change} WHERE id = ?", [now(), str(id)]).rowcount:
        raise TrueupError("There is no such card. Reload the page.")


def reopen(db: Db, id: str) -> None:
    """Undo a dismissal, unless a later score has settled the card."""
    change = "state = 'open', updated = ?, revision = revision + 1"
    db.execute(f"UPDATE cards SET {change} WHERE id = ? AND state = 'dismissed'", [now(), str(id)])


def unshown(db: Db) -> list[Json]:
    """The cards that changed since the canvas was last told."""
    _follow_bars(db)
    return db.execute(f"{_SELECT} WHERE shown != revision").fetchall()


def mark_shown(db: Db, card: Json) -> None:
    """Note which revision of a card the canvas has. If the card changed meanwhile, it is still due."""
    db.execute("UPDATE cards SET shown = :revision WHERE id = :id", card)


def gap_of(card: Json) -> str:
    notes = f" {_escaped(card['notes'])}" if card["notes"] else ""
    return f"Scored **{card['score']:g}** by an agent, and the bar is **{card['bar']}**.{notes}"


def markdown(cards: Sequence[Json]) -> str:
    lines, project = ["# Follow-up cards"], None
    for card in cards:
        if card["project"] != project:
            lines += ["", f"## {_escaped(project := card['project'])}", ""]
        box, fate = (" ", "") if card["state"] == "open" else ("x", f" ({card['state']})")
        lines.append(f"- [{box}] {_escaped(card['target'])}: {_escaped(card['name'])}{fate}. {gap_of(card)}")
    return "\n".join(lines if cards else [*lines, "", "There are none."]) + "\n"


def _escaped(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>&~|]", r"\\\g<0>", " ".join(text.split()))
