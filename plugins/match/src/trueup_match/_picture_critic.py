"""Judges a page by its pixels, against a picture of the whole screen. A diagnosis only words what they show."""

from collections.abc import Sequence
from pathlib import Path

from attrs import evolve
from playwright.async_api import Page

from trueup import Run
from trueup_match._compare import Comparer
from trueup_match._designs.reading import Sight
from trueup_match._diagnosis import diagnose
from trueup_match._model import NOT_LOADED, Node, Overlaid, Row
from trueup_match._overlay.claims import Claims
from trueup_match._overlay.compare import Overlay
from trueup_match._overlay.difference import LISTED, Difference
from trueup_match._overlay.shifts import may_move
from trueup_match._sources import add_sources
from trueup_match._verdict import STRUCTURE, Measured
from trueup_match._vision.pixels import size_of
from trueup_web.internal import WebApp

_LABELS = "(script, [{ nodes }, orders]) => orders.map(order => script.verdict.label(nodes[order]))"
_INTENT = "(script, { nodes }) => script.verdict.intentOfMatch(nodes)"
_LONGHANDS = {
    "letters": "font-size", "ink": "color", "across": "margin-left", "down": "margin-top",
    "corner": "border-top-left-radius", "paint": "background-color",
}  # fmt: skip
"""The rule that is likeliest to decide each kind of difference. An image is traced to its markup."""


def needs_diagnosis(overlay: Overlay) -> bool:
    return bool(overlay.listed)


async def by_pixels(
    run: Run, app: WebApp, page: Page, sight: Sight, overlay: Overlay, design_shot: Path, match: Comparer | None
) -> Measured:
    painted = [node for node in overlay.nodes if node.paints and node.shows]
    orders = list({node.order for node in (*painted, *(difference.node for difference in overlay.listed))})
    labels = dict(zip(orders, await sight.script.evaluate(_LABELS, [sight.surveyed, orders]), strict=True))
    measured = Measured(
        rows=[], pairs=len(painted), coverage=1, design_shot=design_shot,
        nodes=[_overlaid(node, labels[node.order]) for node in painted],
        strengths=[difference.strength for difference in overlay.differences if difference.strength < LISTED],
    )  # fmt: skip
    left = overlay.listed
    if match:
        diagnosis = await diagnose(run, app, sight.target, match)
        measured.coverage = diagnosis.measured.coverage
        left = _take_borne_out(measured, diagnosis.measured, overlay)
        await add_sources(measured.rows, diagnosis.subjects, run, page)
    else:
        app.watch.note_design(sight.target, await sight.script.evaluate(_INTENT, sight.surveyed))
    plain = [difference for difference in left if not (difference.is_effect or difference.is_content)]
    rows = [_row(difference, labels[difference.node.order]) for difference in plain]
    await add_sources(rows, await sight.surveyed.get_property("nodes"), run, page)
    return evolve(
        measured,
        rows=measured.rows + rows,
        content=measured.content + [_row(photo, labels[photo.node.order]) for photo in left if photo.is_content],
        strengths=[*(measured.strengths or ()), *(difference.strength for difference in plain)],
    )


def _take_borne_out(measured: Measured, diagnosed: Measured, overlay: Overlay) -> list[Difference]:
    """Adds the rows that account for a difference. Gives the differences that none does."""
    claims, counted = Claims(overlay.nodes, overlay), dict[Difference, float]()
    samples: set[Difference] = set()
    for row in diagnosed.content:
        if "words" in row and (own := [claimed for claimed in claims.of(row) if claimed.kind == "letters"]):
            measured.content.append(row)
            samples.update(own)
    samples.update(difference for difference in overlay.listed if difference.is_content)
    for row in diagnosed.rows:
        own = [difference for difference in claims.of(row) if difference.is_ != NOT_LOADED]
        # Sample content differs whatever its style, so only the row tells how much that does.
        strengths = [max(row["strengths"]) if difference in samples else difference.strength for difference in own]
        if max(strengths, default=0) >= LISTED:
            counted |= dict(zip(own, strengths, strict=True))
            measured.rows.append(row | {"strengths": strengths, "unmatched": _unmatched(row)})
    measured.strengths = [*(measured.strengths or ()), *counted.values()]
    blocks = [_rect(row["box"]) for row in measured.rows if row["property"] in STRUCTURE]
    return [
        difference
        for difference in overlay.listed
        if difference.is_content or not (difference in counted or difference in samples)
        if difference.kind not in {"across", "down"} or not any(may_move(block, difference.rect) for block in blocks)
    ]


def _unmatched(row: Row) -> float:
    return sum(row["box"][2:]) if row["is"] == "missing" else 0


def _overlaid(node: Node, label: str) -> Overlaid:
    return Overlaid(kind=node.kind, label=label, parent=0, own=node.rect, found=node.rect, is_explained=True)


def _row(difference: Difference, label: str) -> Row:
    order, box = difference.node.order, _box(difference.rect)
    row: Row = {
        "element": label, "property": difference.property, "is": difference.is_, "want": difference.want, "box": box,
        "nodes": [order], "strengths": [difference.strength], "subject": order,
    }  # fmt: skip
    return row | {"longhand": _LONGHANDS[difference.kind]} if difference.kind in _LONGHANDS else row


def _rect(box: Sequence[float]) -> list[float]:
    return [*box[:2], box[0] + box[2], box[1] + box[3]]


def _box(rect: Sequence[float]) -> list[float]:
    return [float(length) for length in (*rect[:2], *size_of(rect))]
