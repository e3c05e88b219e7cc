"""Compares a target's picture design with its open page."""

import json
import zlib
from functools import partial
from pathlib import Path

from anyio import from_thread, move_on_after, to_thread
from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup import Capture, Run, Target
from trueup_match._designs.decoding import Picture, decoded
from trueup_match._designs.html import FONT_SECONDS, SCRIPT
from trueup_match._designs.pictures import announce
from trueup_match._model import Survey
from trueup_match._overlay.compare import Overlay, overlay
from trueup_match._overlay.layers import Layers
from trueup_match._vision.pixels import Pixels, commonest
from trueup_match._vision.reader import dumps
from trueup_match._vision.study import Known, Reading, Study
from trueup_web.internal import WebApp, load_script


@frozen(kw_only=True)
class Sight:
    """A snapshot of an open page: its nodes and its screenshot."""

    target: Target
    script: JSHandle
    """The exports of match.js."""
    surveyed: JSHandle
    """What `survey` of match.js returned."""
    json: str
    shot: Pixels
    ratio: float
    """The device pixel ratio. `shot` is scaled to one pixel per CSS pixel."""
    window_height: int

    @classmethod
    async def of(cls, app: WebApp, target: Target, page: Page, capture: Capture | None) -> "Sight":
        """A `capture` of the page saves taking another."""
        script = await load_script(page, SCRIPT)
        surveyed = await script.evaluate_handle("(script, fullPage) => script.survey(fullPage)", target.full_page)
        ratio, zoom, height = await page.evaluate("[devicePixelRatio, visualViewport.scale, innerHeight]")
        if capture and not (target.element or target.mask):
            png, scale = capture.shot.read_bytes(), capture.scale
        else:
            png, scale = await app.picture(page, full_page=target.full_page), ratio * (1 if target.full_page else zoom)
        text, shot = await surveyed.evaluate("({ json }) => json"), await to_thread.run_sync(decoded, png, scale)
        return cls(
            target=target, script=script, surveyed=surveyed, json=text, shot=shot, ratio=ratio, window_height=height
        )


def overlay_of(sight: Sight, picture: Picture) -> Overlay | None:
    """Lays the screenshot over the picture. `None` for a picture that is not of the whole screen."""
    nodes, shot = Survey.parse(sight.json, [], {}).nodes, sight.shot
    scale = picture.scale_for(nodes[0].rect[2]) or picture.scale_for(shot.shape[1])
    if not scale or picture.is_cut_out:
        return None
    design = picture.reduced(scale, commonest(shot)[0])[: None if sight.target.full_page else len(shot)]
    degraded = picture.recompressed(shot) if picture.is_lossy and scale == 1 else shot
    has_end = sight.target.full_page and len(shot) > sight.window_height
    layers = Layers(
        shot=shot, design=design, scale=scale, has_end=has_end, is_lossy=picture.is_lossy, degraded=degraded
    )
    return overlay(nodes, layers)


async def read(run: Run, sight: Sight, picture: Picture, laid: Overlay | None = None) -> tuple[JSHandle, Path, Reading]:
    """Reads the picture. Returns a `Comparer` of match.js, the path of the design's shot, and what was read.

    Scoring passes its overlay as `laid` and reads afresh, so the score depends on the files alone. The solver passes
    none: it builds on earlier readings, and the style of every text is fitted.
    """
    target, script = sight.target, sight.script
    study = Study(picture, full_page=target.full_page)
    if not laid:
        study = picture.memo.setdefault(("study", target.name), study)

    def draw(*given: object) -> str:
        return str(from_thread.run(partial(script.evaluate, "(script, given) => script.draw(...given)", [*given])))

    def reading_of(survey: Survey) -> Reading:
        if laid:
            known = Known(laid.rightly_coloured, laid.settled, laid.diagnosed_height)
        else:
            own = None if picture.is_lossy else overlay_of(sight, picture)  # an overlay confirms no colour in a JPEG
            known = Known(own.rightly_coloured) if own else Known()
        return study.read(survey, sight.shot, sight.ratio, draw, known)

    readings: dict[tuple[str, int], Reading] = picture.memo.setdefault(("readings", target.name, not laid), {})
    if (key := (sight.json, zlib.crc32(sight.shot.data))) not in readings:
        palette = json.loads(await sight.surveyed.evaluate("({ palette }) => JSON.stringify(palette())"))
        faces = {}
        with move_on_after(FONT_SECONDS):
            faces = await script.evaluate("script => script.faces()")
        readings[key] = await to_thread.run_sync(lambda: reading_of(Survey.parse(sight.json, palette, faces)))
    reading = readings[key]
    design = laid.layers.design if laid else reading.design
    shot = await to_thread.run_sync(announce, run, target, picture, reading.scale, design)
    compare = await script.evaluate_handle(
        "(script, given) => script.pictureComparer(...given)", [sight.surveyed, dumps(reading.plain), target.full_page]
    )
    return compare, shot, reading
