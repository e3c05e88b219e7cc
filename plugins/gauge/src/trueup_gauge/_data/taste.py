"""What follows from the ranks. It is worked out on each use, so it is never out of date."""

import math
from collections.abc import Sequence
from statistics import median

from trueup_gauge._data.baselines import listed
from trueup_gauge._data.categories import active
from trueup_gauge._data.store import Db, Json

DEFAULT_BAR = 7
_MAX_DIRECTIVES = 30
_HEADINGS = {
    "follow": "The user likes UI that follows these directives. Where two disagree, the earlier wins.",
    "avoid": "The user dislikes UI that follows these. Avoid them.",
}


def taste(db: Db) -> Json:
    baselines = listed(db)
    categories = [category | _bar(category, baselines) for category in active(db)]
    lists = _directives(baselines)
    prompt = "\n\n".join("\n- ".join([_HEADINGS[key], *lines]) for key, lines in lists.items() if lines)
    return {"categories": categories, "baselines": baselines, "baseline_prompt": prompt, **lists}


def _bar(category: Json, baselines: Sequence[Json]) -> Json:
    """A category's bar, the score to reach. Only liked baselines count, so a bad example does not lower it."""
    ranks = [
        rank
        for baseline in baselines
        if baseline["standing"] == "liked" and (rank := baseline["ranks"].get(category["id"]))
    ]
    derived = math.floor(median(ranks)) if ranks else DEFAULT_BAR
    return {"bar": category["pinned"] or derived, "derived": derived, "ranked": len(ranks)}


def _directives(baselines: Sequence[Json]) -> dict[str, list[str]]:
    """The directives to follow and avoid, strongest first. Of duplicates, the newest liked or disliked decides."""
    decided = [
        baseline for baseline in baselines if baseline["directive"] and baseline["standing"] in ("liked", "disliked")
    ]
    newest = [*{decision["directive"].casefold(): decision for decision in reversed(decided)}.values()][::-1]

    def of(standing: str, sign: int) -> list[str]:
        ordered = sorted(newest, key=lambda decision: sign * decision["average"])
        return [decision["directive"] for decision in ordered if decision["standing"] == standing][:_MAX_DIRECTIVES]

    return {"follow": of("liked", -1), "avoid": of("disliked", 1)}
