"""Judges a page by its pixels, against a picture of the whole screen. A diagnosis only names their causes."""

import math

from anyio.to_thread import run_sync
from attrs import evolve
from playwright.async_api import Page

from trueup import Run
from trueup_check.internal import note_design
from trueup_match._compare import Comparer
from trueup_match._designs.decoding import Picture
from trueup_match._designs.pictures import announce
from trueup_match._designs.reading import Sight
from trueup_match._diagnosis import diagnose
from trueup_match._model import Node, Overlaid, Row, box_of
from trueup_match._overlay.compare import Overlay
from trueup_match._overlay.difference import LISTED, Difference
from trueup_match._overlay.sifting import sift
from trueup_match._sources import add_sources
from trueup_match._verdict import Measured
from trueup_match._vision.pixels import TOP
from trueup_web.internal import WebApp

_LABELS = "(script, [{ nodes }, orders]) => orders.map(order => script.verdict.label(nodes[order]))"
_INTENT = "(script, { nodes }) => script.verdict.intentOfMatch(nodes)"
_LONGHANDS = {
    "letters": "font-size", "ink": "color", "across": "margin-left", "down": "margin-top",
    "corner": "border-top-left-radius", "paint": "background-color",
}  # fmt: skip
"""The CSS property that most likely causes each kind of difference. An image is traced to its markup."""


async def by_pixels(
    run: Run, app: WebApp, page: Page, sight: Sight, picture: Picture, overlay: Overlay, match: Comparer | None
) -> Measured:
    """Measures the page from the overlay. `match` is the picture's comparer, or `None` if nothing differs."""
    design_shot = await run_sync(announce, run, sight.target, picture, overlay.layers.scale, overlay.layers.design)
    painted = [node for node in overlay.nodes if node.paints and node.shows]
    orders = list({node.order for node in (*painted, *(difference.node for difference in overlay.listed))})
    labels = dict(zip(orders, await sight.script.evaluate(_LABELS, [sight.surveyed, orders]), strict=True))
    slight = [difference.strength for difference in overlay.differences if difference.strength < LISTED]
    measured = Measured(
        rows=[], pairs=len(painted), coverage=1, design_shot=design_shot,
        nodes=[_overlaid(node, labels[node.order]) for node in painted],
        strengths=slight,
    )  # fmt: skip
    left = overlay.listed
    if match:
        diagnosis = await diagnose(run, app, sight.target, match)
        measured.coverage = diagnosis.measured.coverage
        sifted = sift(diagnosis.measured.rows, diagnosis.measured.content, overlay)
        measured.rows, measured.content, left = sifted.rows, sifted.content, sifted.left
        measured.strengths = [*slight, *sifted.strengths]
        await add_sources(measured.rows, diagnosis.subjects, run, page)
    else:
        note_design(run, sight.target, await sight.script.evaluate(_INTENT, sight.surveyed))
    plain = [difference for difference in left if not (difference.is_effect or difference.is_content)]
    bottom = overlay.diagnosed_height or math.inf
    rows = [_row(difference, labels[difference.node.order]) for difference in plain if difference.rect[TOP] < bottom]
    await add_sources(rows, await sight.surveyed.get_property("nodes"), run, page)
    return evolve(
        measured,
        rows=measured.rows + rows,
        content=measured.content + [_row(photo, labels[photo.node.order]) for photo in left if photo.is_content],
        strengths=[*(measured.strengths or ()), *(difference.strength for difference in plain)],
    )


def _overlaid(node: Node, label: str) -> Overlaid:
    return Overlaid(kind=node.kind, label=label, parent=0, own=node.rect, found=node.rect, is_explained=True)


def _row(difference: Difference, label: str) -> Row:
    order, box = difference.node.order, box_of(difference.rect)
    row: Row = {
        "element": label, "property": difference.property, "is": difference.is_, "want": difference.want, "box": box,
        "nodes": [order], "strengths": [difference.strength], "subject": order,
    }  # fmt: skip
    return row | {"longhand": _LONGHANDS[difference.kind]} if difference.kind in _LONGHANDS else row
