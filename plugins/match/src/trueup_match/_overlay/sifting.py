"""Keeps the rows of a diagnosis that the pixels bear out, and finds the differences that none accounts for."""

import math

from attrs import define, field

from trueup_match._model import NOT_LOADED, STRUCTURE, Rect, Row, box_of, rect_of
from trueup_match._overlay.claims import Claims
from trueup_match._overlay.compare import Overlay
from trueup_match._overlay.difference import LISTED, Difference
from trueup_match._overlay.shifts import may_move
from trueup_match._overlay.texts import UNFOUND
from trueup_match._vision.pixels import grown, intersection, size_of, union

_ADJACENT = 120
"""Pixels above and below the first thing that has moved."""
_FAR_OFF, _FEW = 0.5, 6
"""If over this share and number of texts are not found, any of them may still be in the design, in another style. So no
person is asked about them yet.
"""
_UNPLACED = (4.0, 4.0)
"""A text that was not found counts as misplaced on both axes, or the score would fall once its font is fixed."""
_SHIFTS = {"across", "down"}


@define
class Sifted:
    rows: list[Row] = field(factory=list)
    content: list[Row] = field(factory=list)
    strengths: list[float] = field(factory=list)
    """The strengths of the differences that the rows explain, and of those that cannot be seen yet."""
    left: list[Difference] = field(factory=list)


def sift(rows: list[Row], content: list[Row], overlay: Overlay) -> Sifted:
    claims, sifted = Claims(overlay), Sifted()
    samples = {difference for difference in overlay.listed if difference.is_content}
    for row in content:
        if "words" in row and (own := [claimed for claimed in claims.of(row) if claimed.kind == "letters"]):
            sifted.content.append(row)
            samples.update(own)
    # If the pixels show at which word a text starts to differ, that is the better finding.
    rows = [row for row in rows if not ("words" in row and any(own.has_type for own in claims.of(row)))]
    if _is_far_off(overlay):
        rows = [row for row in rows if not row.get("is_for_person")]
    claimed = [(row, [own for own in claims.of(row) if own.is_ != NOT_LOADED]) for row in rows]
    # A box with another fill differs up to its edges, which says nothing of what lies along them.
    fills = {own for row, owns in claimed for own in owns if _is_fill(row) and _is_of(row, own)}
    counted: dict[Difference, float] = {}
    resized: set[Difference] = set()
    absent: set[Difference] = set()
    for row, owns in claimed:
        own = [difference for difference in owns if difference not in fills or _is_of(row, difference)]
        # Sample content differs whatever its style, so only the row tells how much that does.
        strengths = [max(row["strengths"]) if difference in samples else difference.strength for difference in own]
        if max(strengths, default=0) >= LISTED:
            counted |= dict(zip(own, strengths, strict=True))
            absent.update(own if row["property"] == "presence" else ())
            resized.update(own if row["property"] in {"width", "height"} else ())
            sifted.rows.append(_weighed(row, own, strengths))
    unplaced = {difference for difference in overlay.listed if difference.strength == UNFOUND} - samples - absent
    sifted.strengths = [*counted.values(), *_UNPLACED * len(unplaced)]
    blocks = [rect_of(row["box"]) for row in sifted.rows if row["property"] in STRUCTURE]
    settled = {*counted, *samples}
    sifted.left = [
        difference
        for difference in overlay.listed
        if difference not in (resized if difference.is_content else settled)
        if difference.kind not in _SHIFTS or not any(may_move(block, difference.rect) for block in blocks)
    ]
    return sifted


def _is_fill(row: Row) -> bool:
    return any(what.startswith("background") for _, what in row.get("effects", ()))


def _is_of(row: Row, difference: Difference) -> bool:
    return difference.node.order in row["nodes"]


def _weighed(row: Row, differences: list[Difference], strengths: list[float]) -> Row:
    """The row with its strengths capped by those that the pixels show."""
    most = max(*row["strengths"], LISTED)
    return row | {
        "strengths": [min(strength, most) for strength in strengths],
        "unmatched": sum(row["box"][2:]) if row["is"] == "missing" else 0,
        "box": box_of(_where_seen(rect_of(row["box"]), differences[0])),
    }


def _where_seen(rect: Rect, first: Difference) -> Rect:
    """A wrong space shows between its element and the first thing that it moves, however tall the element is."""
    around = grown(first.rect, math.inf, _ADJACENT)
    if first.kind not in _SHIFTS or size_of(near := intersection(rect, around))[1] <= 0:
        return rect
    return union([near, first.rect])


def _is_far_off(overlay: Overlay) -> bool:
    texts = {piece.node for piece in overlay.pieces if piece.node.kind == "text"}
    unfound = sum(difference.strength == UNFOUND for difference in overlay.listed)
    return unfound > max(_FAR_OFF * len(texts), _FEW)
