"""Findings and a score for one capture."""

import json

from playwright.async_api import Page

from trueup import Critique, Finding, Run, Target
from trueup_match._compare import comparer
from trueup_match._score import score, weight
from trueup_match._sources import Row, add_sources
from trueup_web import WebApp

_LEAST_COVERAGE = 0.5


async def critique(run: Run, app: WebApp, target: Target, page: Page) -> Critique:
    if not (match := await comparer(run, app, target, page)):
        return Critique()
    comparison = await match.compare.evaluate_handle("compare => compare()")
    things, coverage = await comparison.evaluate("({ pairs, coverage }) => [pairs.length, coverage]")
    if coverage < _LEAST_COVERAGE:
        run.warn(
            f"Target '{target.name}' has only {coverage:.0%} of its design's text. Check its route and its design."
        )
    found = await match.script.evaluate_handle(
        "(script, given) => script.differences(...given)", [comparison, target.full_page]
    )
    rows: list[Row] = json.loads(await found.evaluate("({ json }) => json"))
    await add_sources(rows, found, run, page)

    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault((row["property"], row["is"], row["want"], row.get("source") or row["element"]), []).append(
            row
        )
    ranked = sorted(groups.values(), key=lambda group: -weight(_strengths(group)))
    return Critique(
        findings=tuple(_finding(target, group) for group in ranked),
        score=score(_strengths(rows), things) * min(coverage / _LEAST_COVERAGE, 1),
        design_shot=match.design_shot,
    )


def _strengths(rows: list[Row]) -> list[float]:
    return [strength for row in rows for strength in row["strengths"]]


def _finding(target: Target, group: list[Row]) -> Finding:
    first = group[0]
    left, top, width, height = (round(length, 1) for length in first["box"])
    return Finding(
        target=target.name,
        element=first["element"],
        property=first["property"],
        is_=first["is"],
        want=first["want"],
        source=first.get("source"),
        box=(left, top, width, height),
        count=len({thing for row in group for thing in row["things"]}),
    )
