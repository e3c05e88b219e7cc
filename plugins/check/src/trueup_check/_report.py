"""A check's result for people: as an HTML page, and as lines for a terminal or a comment."""

import json
from pathlib import Path

from trueup_check._groups import Group, changes_of, regressions_of
from trueup_check._record import coverage, headline, record_of
from trueup_check._results import Result
from trueup_check._sentences import RULES, circumstances, edit_in_words, edits_in_words, where_in_words
from trueup_reports.internal import embedded, write_page
from trueup_runs.internal import reviews_folder

_VERSION = 1
_MAX_EDITS = 3
"""The most edits of one diff line that are listed."""


def blame_of(group: Group) -> str:
    edits = group.edits
    told = edits_in_words(edits[:_MAX_EDITS]) + f"; and {len(edits) - _MAX_EDITS} more" * (len(edits) > _MAX_EDITS)
    return "  ".join(filter(None, [group.source, told])) or "The edit to blame was not found."


def sections_of(result: Result) -> dict[str, list[list[str]]]:
    """The report's items by section title. Each item is a line, followed by the lines that go under it."""
    before, after = result.scores
    score = f"The score is still {after}." if before == after else f"The score went from {before} to {after}."
    sections = {
        "Regressions": [[group.message, blame_of(group)] for group in regressions_of(result)],
        "Changes": [[blame_of(group), where_in_words(group.views)] for group in changes_of(result)],
        "Changes of logic": [[f"{change.source}  {change.reason}"] for change in result.logic],
        "Against the designs": [[score]] * (None not in result.scores),
        "Accepted": [
            [group.message, group.sightings[0].accepted or ""] for group in regressions_of(result, accepted=True)
        ],
        "Not checked": [[note] for note in result.not_checked],
    }
    return {title: items for title, items in sections.items() if items}


def write_report(result: Result, run_id: str) -> Path:
    """Write the HTML report, with the whole result beside it as `result.json`, and return its path."""
    (folder := reviews_folder() / run_id).mkdir(exist_ok=True)
    report = write_page(
        folder / "report.html",
        "trueup_check",
        "check.html",
        result=result,
        headline=headline(result),
        coverage=coverage(result),
        regressions=regressions_of(result),
        accepted=regressions_of(result, accepted=True),
        changes=changes_of(result),
        rules=RULES,
        circumstances=circumstances,
        edit_in_words=edit_in_words,
        where_in_words=where_in_words,
        embedded=lambda file: embedded(file, max_bytes=200_000),
    )
    (folder / "result.json").write_text(json.dumps({"version": _VERSION} | record_of(result, report), indent=2))
    return report
