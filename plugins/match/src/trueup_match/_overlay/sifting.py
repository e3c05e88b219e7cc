"""Keeps the rows of a diagnosis that the pixels bear out, and finds the differences that none accounts for."""

from attrs import define, field

from trueup_match._model import NOT_LOADED, STRUCTURE, Rect, Row, rect_of
from trueup_match._overlay.claims import Claims
from trueup_match._overlay.compare import Overlay
from trueup_match._overlay.difference import LISTED, Difference
from trueup_match._overlay.shifts import may_move
from trueup_match._vision.pixels import BOTTOM, TOP, grown, size_of, union

_ADJACENT = 120
"""Pixels above or below a box, within which what it moves is shown with it."""
_SHIFTS = {"across", "down"}


@define
class Sifted:
    rows: list[Row] = field(factory=list)
    content: list[Row] = field(factory=list)
    strengths: list[float] = field(factory=list)
    """Of the differences that the rows account for."""
    left: list[Difference] = field(factory=list)


def sift(rows: list[Row], content: list[Row], overlay: Overlay) -> Sifted:
    claims, sifted = Claims(overlay.nodes, overlay), Sifted()
    samples = {difference for difference in overlay.listed if difference.is_content}
    for row in content:
        if "words" in row and (own := [claimed for claimed in claims.of(row) if claimed.kind == "letters"]):
            sifted.content.append(row)
            samples.update(own)
    # A text that is known up to some word is better named by that.
    rows = [row for row in rows if not ("words" in row and any(own.has_type for own in claims.of(row)))]
    claimed = [(row, [own for own in claims.of(row) if own.is_ != NOT_LOADED]) for row in rows]
    # A box with another fill differs up to its edges, which says nothing of what lies along them.
    fills = {own for row, owns in claimed for own in owns if _is_fill(row) and own.node.order in row["nodes"]}
    counted: dict[Difference, float] = {}
    resized: set[Difference] = set()
    for row, owns in claimed:
        own = [difference for difference in owns if difference not in fills or _is_of(row, difference)]
        # Sample content differs whatever its style, so only the row tells how much that does.
        strengths = [max(row["strengths"]) if difference in samples else difference.strength for difference in own]
        if max(strengths, default=0) >= LISTED:
            counted |= dict(zip(own, strengths, strict=True))
            resized.update(own if row["property"] in {"width", "height"} else ())
            sifted.rows.append(_weighed(row, own, strengths))
    sifted.strengths = list(counted.values())
    blocks = [rect_of(row["box"]) for row in sifted.rows if row["property"] in STRUCTURE]
    settled = {*counted, *samples}
    sifted.left = [
        difference
        for difference in overlay.listed
        if difference not in (resized if difference.is_content else settled)
        if difference.kind not in _SHIFTS or not any(may_move(block, difference.rect) for block in blocks)
    ]
    return sifted


def box_of(rect: Rect) -> list[float]:
    return [float(length) for length in (*rect[:2], *size_of(rect))]


def _is_fill(row: Row) -> bool:
    return any(what.startswith("background") for _, what in row.get("effects", ()))


def _is_of(row: Row, difference: Difference) -> bool:
    return difference.node.order in row["nodes"]


def _weighed(row: Row, differences: list[Difference], strengths: list[float]) -> Row:
    """It weighs no more than both it and the pixels say. Its box takes in the first thing that it moves."""
    most = max(*row["strengths"], LISTED)
    around = grown(rect_of(row["box"]), _ADJACENT)
    moved = [difference.rect for difference in differences[:1] if difference.kind in _SHIFTS]
    moved = [rect for rect in moved if around[TOP] < rect[BOTTOM] and rect[TOP] < around[BOTTOM]]
    return row | {
        "strengths": [min(strength, most) for strength in strengths],
        "unmatched": sum(row["box"][2:]) if row["is"] == "missing" else 0,
        "box": box_of(union([rect_of(row["box"]), *moved])),
    }
