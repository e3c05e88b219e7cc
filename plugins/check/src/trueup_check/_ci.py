"""A check's result in the forms that CI takes: a verdict, test cases, alerts and a comment."""

from collections.abc import Iterator

from attrs import frozen

from trueup_check._groups import changes_of, regressions_of
from trueup_check._record import coverage, headline
from trueup_check._report import blame_of, sections_of
from trueup_check._results import Result
from trueup_check._sentences import RULES, regression_in_words, where_in_words
from trueup_reports.internal import Alert, Case, markdown_literal, plural

_MAX_ITEMS, _LONGEST_LINE = 15, 300
"""Limits that keep a comment within GitHub's 65,536 characters."""


@frozen(kw_only=True)
class Demands:
    no_change: bool = False
    styles_only: bool = False


def cases_of(result: Result, demands: Demands) -> list[Case]:
    cases = []
    for page in result.pages:
        harms = [regression_in_words(own.harm, own.views[0]) for own in page.sightings if own.harm and not own.accepted]
        cases.append(Case(page.page, "regressions", harms[0] if harms else None, tuple(harms)))
    changes = tuple(map(blame_of, changes_of(result)))
    is_refused = demands.no_change and changes
    cases.append(
        Case("all pages", "changes", f"{plural(len(changes), 'change')} of look." if is_refused else None, changes)
    )
    if demands.no_change:  # nothing is proved of a page that was not seen
        unseen = [page.page for page in result.pages if page.fate == "failed" and not page.sightings]
        cases += [Case(page, "changes", "It does not open, so it was not compared.") for page in unseen]
    logic = tuple(f"{change.source}: {change.reason}" for change in result.logic)
    is_logic = demands.styles_only and logic
    return [
        *cases,
        Case("all files", "logic", f"Logic changed in {plural(len(logic), 'file')}." if is_logic else None, logic),
    ]


def alerts_of(result: Result, demands: Demands) -> Iterator[Alert]:
    for group in regressions_of(result):
        kind, text = group.harm.kind, f"{group.message} {blame_of(group)}"
        subject = (group.views[0].page, group.harm.subject)
        yield Alert(rule=kind, asks=RULES[kind][0], level="error", text=text, source=group.source, subject=subject)
    for group in changes_of(result):
        yield Alert(
            rule="change-of-look",
            asks="This line changes how the app looks",
            level="error" if demands.no_change else "note",
            text=f"{blame_of(group)}. On {where_in_words(group.views)}.",
            source=group.source,
            subject=tuple(f"{edit.subject} {edit.property}" for edit in group.edits),
        )
    for change in result.logic if demands.styles_only else ():
        asks = "Only styles should change"
        yield Alert(
            rule="change-of-logic", asks=asks, level="error", text=change.reason, source=change.source, subject=()
        )


def markdown(result: Result) -> str:
    lines = [f"## trueup check: {markdown_literal(headline(result))}", "", markdown_literal(coverage(result))]
    for title, items in sections_of(result).items():
        lines += ["", f"### {title}", ""]
        for first, *rest in items[:_MAX_ITEMS]:
            lines.append(f"- {markdown_literal(first[:_LONGEST_LINE])}")
            lines += [f"  - {markdown_literal(line[:_LONGEST_LINE])}" for line in rest]
        lines += [f"- and {len(items) - _MAX_ITEMS} more"] * (len(items) > _MAX_ITEMS)
    return "\n".join(lines) + "\n"
