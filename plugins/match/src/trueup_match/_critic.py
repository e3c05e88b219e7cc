"""Measures a web page against its design, and returns findings and a score."""

import math
from functools import partial

from anyio.to_thread import run_sync
from attrs import evolve
from playwright.async_api import Page

from trueup import Capture, Critique, Run, Target
from trueup_match._causes import with_causes_first
from trueup_match._compare import Comparer, html_comparers, likeliest, picture_comparer, pictures_for
from trueup_match._designs.html import is_measurable
from trueup_match._diagnosis import diagnose
from trueup_match._model import UNKNOWN_FONT
from trueup_match._screen_critic import critique_screen
from trueup_match._sources import add_sources
from trueup_match._verdict import Measured, verdict
from trueup_web.internal import WebApp

_TALL = 4000
"""Pixels. A taller page takes long enough to need progress messages."""


async def critique(run: Run, app: WebApp, target: Target, page: Page, capture: Capture | None = None) -> Critique:
    if capture and await page.evaluate("!!document.querySelector('body > flutter-view')"):
        if not run.is_review:
            run.warn("Flutter draws on a canvas, so its findings have no lines, and only an agent can close them.")
        return await critique_screen(run, app, capture)
    if not (measured := await _measure(run, app, target, page, capture)):
        if is_measurable(run, target):
            width = await page.evaluate("innerWidth")
            run.warn(f"Target '{target.name}' was not measured: no design is drawn for its width of {width} px.")
        return Critique()
    measured.rows, measured.content = with_causes_first(measured.rows, measured.content, app.failed_requests(page))
    # Only a person can say which font that is, and supply it.
    measured.rows = [row | {"is_for_person": True} if row["want"] == UNKNOWN_FONT else row for row in measured.rows]
    return verdict(run, target, measured)


async def _measure(run: Run, app: WebApp, target: Target, page: Page, capture: Capture | None) -> Measured | None:
    choices = await html_comparers(run, app, target, page)
    if not (pictures := await pictures_for(run, app, target, page)):
        return await _by_nodes(run, app, target, page, capture, match) if (match := await likeliest(choices)) else None
    from trueup_match._designs.reading import Sight, overlay_of
    from trueup_match._picture_critic import by_pixels

    sight, overlays = await Sight.of(app, target, page, capture), {}
    progress = run.progress if len(sight.shot) > _TALL else lambda _: None
    for picture in pictures:
        progress(f"Comparing {len(sight.shot)} px of '{target.name}' with '{picture.name}'")
        overlay = await run_sync(overlay_of, sight, picture)
        if overlay and not overlay.listed:
            return await by_pixels(run, app, page, sight, picture, overlay, None)
        progress(f"Looking for the causes of what differs on '{target.name}'")
        choices.append(await picture_comparer(run, sight, picture, overlay))
        if overlay:
            overlays[choices[-1]] = picture, overlay
    if (match := await likeliest(choices)) in overlays:
        return await by_pixels(run, app, page, sight, *overlays[match], match)
    return await _by_nodes(run, app, target, page, capture, match) if match else None


async def _by_nodes(
    run: Run, app: WebApp, target: Target, page: Page, capture: Capture | None, match: Comparer
) -> Measured:
    """Compares node by node, for a design that states its values or shows only a part of the screen."""
    diagnosis = await diagnose(run, app, target, match)
    measured = diagnosis.measured
    await add_sources(measured.rows, diagnosis.subjects, run, page)
    await match.handle.evaluate("comparer => comparer.restore()")
    if match.is_picture or diagnosis.is_part or not (match.is_whole and measured.is_same_screen):
        return measured
    png = capture.shot.read_bytes() if capture else await app.picture(page, full_page=target.full_page)
    if png == (drawn := match.design_shot.read_bytes()):
        # Only what lies beyond the screenshot can still differ.
        bottom = math.inf if target.full_page else await page.evaluate("innerHeight")
        rows = [
            row for row in measured.rows if row["property"] == "page width" or row["box"][1] + row["box"][3] > bottom
        ]
        return evolve(measured, rows=rows)
    if match.has_layers:
        measured.nodes = [node if node.kind == "image" else evolve(node, is_explained=True) for node in measured.nodes]
    ratio, zoom = await page.evaluate("[devicePixelRatio, visualViewport.scale]")
    shot = png, ratio * (1 if target.full_page else zoom)
    from trueup_match._vision.unexplained import unexplained

    rows, content = await run_sync(partial(unexplained, measured.nodes, shot, (drawn, ratio), is_soft=match.has_layers))
    return evolve(measured, rows=measured.rows + rows, content=measured.content + content)
