"""The five tools. Every command loads this module, so the rest is imported on use."""

import json
from typing import Annotated, Any

from trueup import Call, Tool, TrueupError

_MAX_BASELINES, _MAX_CHARACTERS = 40, 15_000


async def ui_gauge_rubric(call: Call) -> dict[str, Any]:
    """Get the user's taste: categories with bars, ranked baselines, and a baseline_prompt to follow in UI work."""
    from trueup_gauge._data.store import stored
    from trueup_gauge._data.taste import taste

    known = await stored(taste)
    ranked = sorted(
        (baseline for baseline in known["baselines"] if baseline["ranks"]), key=lambda baseline: -baseline["average"]
    )
    ordered = [*ranked, *(baseline for baseline in known["baselines"] if not baseline["ranks"])]
    if len(ranked) > _MAX_BASELINES:  # both ends of the scale are anchors
        ordered = [*ranked[: _MAX_BASELINES // 2], *ranked[-_MAX_BASELINES // 2 :]]
    keys = ("id", "title", "origin", "directive", "ranks", "average")
    return {
        "categories": [
            {key: category[key] for key in ("id", "name", "description", "bar")} for category in known["categories"]
        ],
        "baselines": [{key: baseline[key] for key in keys} for baseline in ordered[:_MAX_BASELINES]],
        "baseline_count": len(known["baselines"]),
        "baseline_prompt": known["baseline_prompt"],
    }


async def ui_gauge_baseline_image(call: Call, id: str) -> dict[str, Any]:
    """See a baseline of ui_gauge_rubric, to calibrate your scores against the user's ranks."""
    from trueup_gauge._data.pictures import path_of
    from trueup_gauge._measure.drawing import drawn

    [row] = await drawn(call, [id])
    if not (file := path_of(row["picture"])).is_file():
        raise TrueupError(f"The picture of that baseline is gone from {file.parent}. Use another baseline.")
    return {"id": row["id"], "title": row["title"], "picture": str(file), "_images": [str(file)]}


async def ui_gauge_score(
    call: Call,
    target: Annotated[str, "The screen: a name, a route or a URL. Keep it the same each time."],
    scores: Annotated[dict[str, float], "1 to 10, for every category id of ui_gauge_rubric."],
    notes: Annotated[
        Any,
        "What to improve: text, or text by category id.",
        {
            "anyOf": [
                {"type": "string"},
                {"type": "object", "additionalProperties": {"type": "string"}},
                {"type": "null"},
            ]
        },
    ] = None,
    project_dir: str | None = None,
    capture: Annotated[bool, "Also keep a picture, and measure contrast, violations, type and spacing."] = False,
    route: Annotated[str | None, "The route or URL to capture, if target is a name."] = None,
) -> dict[str, Any]:
    """Submit your scores for a UI, on the user's scale. One below its bar gives 'subpar' and a follow-up card."""
    from trueup_gauge._measure.scoring import score

    address = (route or target).strip() if capture or route else None
    return await score(call, project_dir or ".", target, scores, notes, address)


async def ui_gauge_history(call: Call, target: str | None = None) -> dict[str, Any]:
    """List recent evaluations, score trends and open cards. 'scores' are opinions; only 'measured' is measured."""
    from trueup_gauge._data import cards, evaluations, pictures
    from trueup_gauge._data.store import stored
    from trueup_gauge._data.validation import clean

    target = clean(target or "", "target", 300) or None
    found = await stored(evaluations.history, target, 20)
    for evaluation in found["evaluations"]:
        evaluation["picture"] = evaluation["picture"] and str(pictures.path_of(evaluation["picture"]))
    found["cards"] = [card for card in await stored(cards.listed) if target in (None, card["target"])]
    for key in ("evaluations", "trends", "cards"):
        if (fitting := _fitting(found[key])) < len(found[key]):
            found.setdefault("left_out", {})[key], found[key] = len(found[key]) - fitting, found[key][:fitting]
    return found


def _fitting(entries: list[Any]) -> int:
    room = _MAX_CHARACTERS
    over = (number for number, entry in enumerate(entries) if (room := room - len(json.dumps(entry))) < 0)
    return max(next(over, len(entries)), 1)


async def ui_gauge_submit_baseline(
    call: Call,
    html: Annotated[str, "One self-contained page. No script runs, and nothing loads."],
    change_summary: Annotated[str, "The one aspect that it changes, as a reusable style directive."],
) -> dict[str, Any]:
    """Hand in a page for the user to rank. If they like it, its directive joins the baseline prompt."""
    from trueup_gauge._data import baselines, pages
    from trueup_gauge._data.store import stored

    page = pages.checked(html)
    id = await stored(baselines.add, origin="agent", title=pages.title_of(page), directive=change_summary, html=page)
    return {"id": id, "warnings": pages.warnings_of(page)}


TOOLS = [
    *(Tool(function, read_only=True) for function in (ui_gauge_rubric, ui_gauge_baseline_image, ui_gauge_history)),
    Tool(ui_gauge_score),
    Tool(ui_gauge_submit_baseline),
]
