"""A check's result as JSON."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from attrs import asdict

from trueup_check._groups import Group, changes_of, regressions_of
from trueup_check._results import PageEdit, Result, View
from trueup_check._sentences import edit_in_words, plain_selector, short, state_name
from trueup_reports.internal import plural

_MAX_ELEMENTS = 10


def headline(result: Result) -> str:
    if not result.files:
        return f"No file differs from {result.base[:12]}"
    changes, regressions = len(changes_of(result)), len(regressions_of(result))
    if regressions:
        return f"{plural(regressions, 'regression')}, and {plural(changes, 'change')}"
    return f"{plural(changes, 'change')}, and no regression" if changes else "Nothing looks different"


def coverage(result: Result) -> str:
    """What was looked at, in a sentence."""
    fates = Counter(page.fate for page in result.pages)
    views = [view for page in result.pages for view in page.views]
    widths = sorted({view.width for view in views})
    untouched = fates["same"] + fates["out of reach"]
    if not views:
        return f"The edits apply to nothing on {plural(untouched, 'page')}." if untouched else ""
    schemes = " and ".join(sorted({view.scheme for view in views}, reverse=True))
    sizes = f"{len(widths)} widths from {widths[0]} to {widths[-1]} px" if len(widths) > 1 else f"{widths[0]} px"
    states = plural(sum(page.states for page in result.pages), "state")
    rest = f" The edits apply to nothing on {plural(untouched, 'other page')}." * bool(untouched)
    return f"Compared {plural(fates['compared'], 'page')} at {sizes}, {schemes}, at rest and in {states}.{rest}"


def record_of(result: Result, report: Path | None) -> dict[str, Any]:
    return {
        "status": "ok",
        "summary": f"{headline(result)}. {coverage(result)}".strip(),
        "base": result.base,
        "files": list(result.files),
        "regressions": [_regression(group) for group in regressions_of(result)],
        "changes": [_change(group) for group in changes_of(result)],
        "logic": [asdict(change) for change in result.logic],
        "score_before": result.scores[0],
        "score_after": result.scores[1],
        "accepted": [
            _regression(group) | {"reason": group.sightings[0].accepted}
            for group in regressions_of(result, accepted=True)
        ],
        "looked_at": [
            {"page": page.page, "result": page.fate, **_sizes(page.views), "states": page.states}
            for page in result.pages
        ],
        "not_checked": list(result.not_checked),
        "warnings": list(result.warnings),
        "report": report and str(report),
    }


def _sizes(views: Sequence[View]) -> dict[str, Any]:
    schemes = sorted({view.scheme for view in views}, reverse=True)
    return {"widths": sorted({view.width for view in views}), "schemes": schemes}


def _where(views: Sequence[View]) -> list[dict[str, Any]]:
    pages: dict[str, list[View]] = {}
    for view in views:
        pages.setdefault(view.page, []).append(view)
    return [
        {"page": page, **_sizes(own), "states": list(dict.fromkeys(state_name(view.state) for view in own))}
        for page, own in pages.items()
    ]


def _edit(edit: PageEdit) -> dict[str, Any]:
    was, now = (value and short(value) for value in (edit.was, edit.now))
    return {
        "subject": plain_selector(edit.subject),
        "property": edit.property,
        "was": was,
        "now": now,
        "text": edit_in_words(edit),
    }


def _shared(group: Group) -> dict[str, Any]:
    picture = group.picture and str(group.picture)
    return {"elements": group.elements[:_MAX_ELEMENTS], "where": _where(group.views), "picture": picture}


def _change(group: Group) -> dict[str, Any]:
    return {"source": group.source, "edits": [_edit(edit) for edit in group.edits], **_shared(group)}


def _regression(group: Group) -> dict[str, Any]:
    view = group.views[0]
    return {
        "kind": group.harm.kind,
        "message": group.message,
        "page": view.page,
        "width": view.width,
        "scheme": view.scheme,
        "state": state_name(view.state),
        "source": group.source,
        "edit": _edit(group.edits[0]) if group.edits else None,
        **_shared(group),
    }
