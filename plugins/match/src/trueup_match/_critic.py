"""Findings and a score for one capture."""

import json
from pathlib import Path

from anyio.to_thread import run_sync
from playwright.async_api import Page

from trueup import Capture, Critique, Finding, Run, Target
from trueup_match._compare import comparer
from trueup_match._designs import designs_for, picture_files
from trueup_match._score import score, weight
from trueup_match._sources import Row, add_sources
from trueup_web.internal import WebApp

_LEAST_COVERAGE = 0.5


async def critique(run: Run, app: WebApp, target: Target, page: Page, capture: Capture | None = None) -> Critique:
    if capture and await page.evaluate("!!document.querySelector('body > flutter-view')"):
        if not run.is_review:
            run.warn("Flutter draws on a canvas, so its findings have no lines, and only an agent can close them.")
        return await critique_picture(run, app, capture)
    if not (match := await comparer(run, app, target, page, capture)):
        return Critique()
    if match.swapped:
        run.warn(
            f"Target '{target.name}': the design has other content for some texts or pictures. "
            "That is no fault, and their style was not compared."
        )
    comparison = await match.compare.evaluate_handle("compare => compare()")
    things, coverage = await comparison.evaluate("({ pairs, coverage }) => [pairs.length, coverage]")
    found = await match.script.evaluate_handle(
        "(script, given) => script.differences(...given)", [comparison, target.full_page]
    )
    rows: list[Row] = json.loads(await found.evaluate("({ json }) => json"))
    await add_sources(rows, found, run, page)
    return _verdict(run, target, rows, things, coverage, match.design_shot)


async def critique_picture(run: Run, app: object, capture: Capture) -> Critique:
    """Of a capture that is no more than its pixels."""
    from trueup_match._pictures import blind, files, load, masks

    target = capture.target
    shot = await run_sync(load.decoded, capture.shot.read_bytes(), capture.scale)
    pictures = await files.pictures_of(run, app, target, picture_files(run, target))
    drawn = {}
    for design in await designs_for(run, app, target) if isinstance(app, WebApp) else ():
        drawn[await run_sync(load.load, design.shot, run.warn)] = design.shot
    hidden = [(left, top, left + width, top + height) for left, top, width, height in capture.masks]
    tried = [
        (picture, await run_sync(blind.compare, *await run_sync(masks.masked, shot, picture, hidden)))
        for picture in [*files.serving(run, target, pictures, shot.shape[1]), *drawn]
    ]
    if not tried:
        run.warn(f"Target '{target.name}' was not measured: it needs a picture that is drawn for its width.")
        return Critique()
    picture, like = max(tried, key=lambda each: (each[1].coverage, -len(each[1].rows)))
    whole = await run_sync(picture.reduced, like.scale, shot[-1, 0]) if hidden else like.design
    design_shot = drawn.get(picture) or await run_sync(files.announce, run, target, picture, like.scale, whole)
    return _verdict(run, target, [_named(row, capture) for row in like.rows], like.pairs, like.coverage, design_shot)


def _named(row: Row, capture: Capture) -> Row:
    """After the smallest thing that holds it. What is missing has its place in the design, where that says nothing."""
    from trueup_match._pictures.pixels import share_inside

    left, top, width, height = row["box"]
    holders = [
        (across * down, name)
        for (x, y, across, down), name in capture.names
        if share_inside((left, top, left + width, top + height), (x, y, x + across, y + down)) > 0.8
    ]
    if not holders or row["is"] == "missing":
        return row
    return row | {"element": f"{row['element']}, in {min(holders)[1]}"}


def _verdict(run: Run, target: Target, rows: list[Row], things: int, coverage: float, design_shot: Path) -> Critique:
    if coverage < _LEAST_COVERAGE:
        run.warn(
            f"Target '{target.name}' has only {coverage:.0%} of its design's text. Check its route and its design."
        )
    groups: dict[tuple[str, ...], list[Row]] = {}
    for row in rows:
        groups.setdefault((row["property"], row["is"], row["want"], row.get("source") or row["element"]), []).append(
            row
        )
    ranked = sorted(groups.values(), key=lambda group: -weight(_strengths(group)))
    return Critique(
        findings=tuple(_finding(target, group) for group in ranked),
        score=score(_strengths(rows), things) * min(coverage / _LEAST_COVERAGE, 1),
        design_shot=design_shot,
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
