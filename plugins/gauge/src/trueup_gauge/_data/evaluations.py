"""An agent's scores, and what became of them."""

import json
from collections.abc import Mapping
from statistics import mean

from trueup import TrueupError
from trueup_gauge._data import categories
from trueup_gauge._data.cards import GENERAL, gaps_of, settle
from trueup_gauge._data.store import Db, Json, insert, now
from trueup_gauge._data.taste import taste
from trueup_gauge._data.validation import clean

_LONGEST_NOTE = 2000
_MAX_TRENDS, _MAX_POINTS = 20, 20


def checked_notes(db: Db, scores: Mapping[str, float], notes: str | Mapping[str, str] | None) -> dict[str, str]:
    """Refuses scores that do not fit the rubric. Returns the notes by category."""
    known = categories.check_known(db, scores)
    if missing := [key for key in known if key not in scores]:
        raise TrueupError(f"There is no score for {', '.join(missing)}. Score every category of ui_gauge_rubric.")
    for name, score in scores.items():
        if not 1 <= score <= 10:
            raise TrueupError(f"The score for {name} is {score:g}. Give one from 1 to 10.")
    by_key = notes if isinstance(notes, Mapping) else {GENERAL: notes or ""}
    categories.check_known(db, {key: None for key in by_key if key != GENERAL})
    return {key: note for key, text in by_key.items() if (note := clean(text, "note", _LONGEST_NOTE, lines=True))}


def record(db: Db, subject: Json, scores: Mapping[str, float], notes: Mapping[str, str], evidence: Json) -> Json:
    """Store an evaluation. `subject` has its `project` and `target`, and `evidence` any `picture` and `measured`."""
    checked_notes(db, scores, notes)  # the rubric may have changed during the capture
    bars = {category["id"]: category["bar"] for category in taste(db)["categories"]}
    scores = {name: int(score) if (score := scores[name]) % 1 == 0 else score for name in bars}
    verdict = "subpar" if any(scores[name] < bar for name, bar in bars.items()) else "pass"
    parts = {"scores": scores, "bars": bars, "notes": notes, "measured": evidence.get("measured")}
    texts = {key: json.dumps(part) for key, part in parts.items()}
    id = insert(db, "evaluations", at=now(), verdict=verdict, picture=evidence.get("picture"), **subject, **texts)
    cards = [card for gap in gaps_of(subject, scores, notes, bars) if (card := settle(db, gap))]
    return {
        "id": id,
        "verdict": verdict,
        "scores": scores,
        "bars": bars,
        "cards": [card for card in cards if card["state"] == "open"],
        "closed": [card["id"] for card in cards if card["state"] == "closed"],
        "measured": parts["measured"],
    }


def history(db: Db, target: str | None, most: int) -> Json:
    """The newest evaluations, and a trend for each of the targets that were scored last."""
    where = "WHERE :target IS NULL OR target = :target"
    given = {"target": target, "most": most}
    rows = db.execute(f"SELECT * FROM evaluations {where} ORDER BY id DESC LIMIT :most", given).fetchall()
    subjects = db.execute(
        f"SELECT project, target, count(*) AS count FROM evaluations {where} "
        f"GROUP BY project, target ORDER BY max(id) DESC LIMIT {_MAX_TRENDS}",
        given,
    ).fetchall()
    return {
        "evaluations": [_read(row) for row in rows],
        "total": db.execute(f"SELECT count(*) AS total FROM evaluations {where}", given).fetchone()["total"],
        "trends": [_trend(db, subject) for subject in subjects],
    }


def _read(row: Json) -> Json:
    return row | {key: json.loads(row[key]) for key in ("scores", "bars", "notes", "measured")}


def _trend(db: Db, subject: Json) -> Json:
    where = "project = :project AND target = :target"
    rows = db.execute(f"SELECT * FROM evaluations WHERE {where} ORDER BY id DESC LIMIT {_MAX_POINTS}", subject)
    points = [_read(row) for row in rows][::-1]
    averages = [round(mean(point["scores"].values()), 2) for point in points]
    return subject | {
        "verdict": points[-1]["verdict"],
        "averages": averages,
        "change": round(averages[-1] - averages[0], 2),
        "scores": {name: [point["scores"].get(name) for point in points] for name in points[-1]["scores"]},
    }


def picture_of(db: Db, id: int) -> str:
    if not ((row := db.execute("SELECT picture FROM evaluations WHERE id = ?", [id]).fetchone()) and row["picture"]):
        raise TrueupError("That evaluation has no picture.")
    return str(row["picture"])
