"""Links each row of a diagnosis to the pixel differences that it explains. A row that explains none is no finding."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from trueup_match._model import Node, Row, rect_of
from trueup_match._overlay.compare import Overlay
from trueup_match._overlay.difference import LISTED, Difference
from trueup_match._overlay.texts import UNFOUND
from trueup_match._vision.pixels import Rect, grown, share_inside, size_of

_RIM = 10
"""Pixels on either side of a box's edge, where a difference may be of its size, border, shadow or fill."""
_STEP = 2.5
"""Pixels by which two neighbours must have shifted apart, for the distance between them to be wrong."""
_PLAIN = 2
"""The strength from which a reading is believed, where the pixels differ for another reason too."""
_AXES = {"x": "across", "y": "down"}
_OF_TEXT = {"color": ("ink",), "text-align": ("across",), "x": ("letters",), "y": ()}
"""The kinds of difference that a text's property, or its place on an axis, explains. Its font explains both."""


class Claims:
    def __init__(self, overlay: Overlay) -> None:
        self._nodes = overlay.nodes
        self._listed = overlay.listed
        self._by_node: dict[Node, list[Difference]] = defaultdict(list)
        for difference in self._listed:
            self._by_node[difference.node].append(difference)
        self._surfaces = [difference for difference in self._listed if difference.kind in {"paint", "image"}]
        self._steps = {axis: list(_steps(overlay, number)) for number, axis in enumerate(_AXES)}

    def of(self, row: Row) -> list[Difference]:
        """The pixel differences that the row explains."""
        if "effects" not in row:
            return self._of_structure(row)
        effects = zip(row["effects"], row["strengths"], strict=True)
        found = (self._of_effect(self._nodes[order], what, strength) for (order, what), strength in effects)
        return list(dict.fromkeys(difference for own in found for difference in own))

    def _of_structure(self, row: Row) -> list[Difference]:
        rect = rect_of(row["box"])
        if row["is"] == "missing":
            return [difference for difference in self._listed if difference.there and _meet(difference.there, rect)]
        subject = self._nodes[row["order"]]
        own = [difference for node in (subject, *subject.descendants()) for difference in self._by_node.get(node, ())]
        if row["property"] in {"order", "arrangement"}:
            return own
        has_words = any(node.kind == "text" for node in subject.descendants())
        if has_words and not any(difference.kind in {"letters", "image"} for difference in own):
            return []  # only its paint differs
        around = [difference for difference in self._surfaces if share_inside(difference.rect, grown(rect, _RIM)) > 0.5]
        return [difference for difference in (*own, *around) if difference.kind in {"letters", "image", "paint"}]

    def _of_effect(self, node: Node, what: str, strength: float) -> Iterator[Difference]:
        own = self._by_node.get(node, [])
        if what in _AXES and strength >= LISTED:
            yield from self._of_gap(node, what)
        if node.kind == "text":
            kinds = _OF_TEXT.get(what, ("letters", "ink"))
            is_of_type = what.startswith(("font", "letter")) or (what == "color" and strength < _PLAIN)
            for difference in (difference for difference in own if not (difference.has_type and is_of_type)):
                if difference.kind in kinds or (difference.strength == UNFOUND and strength >= LISTED):
                    yield difference
        elif what.endswith("radius") and (corners := [difference for difference in own if difference.kind == "corner"]):
            yield from corners
        elif strength >= (_PLAIN if what.endswith("radius") else LISTED):
            yield from (difference for difference in self._surfaces if _is_on_rim(difference, node))

    def _of_gap(self, node: Node, axis: str) -> list[Difference]:
        """The shifts that a wrong gap explains, if the pieces on the two sides of the node's edge have moved apart."""
        edges = node.order, max((inner.order for inner in node.descendants()), default=node.order)
        steps = {end for start, end in self._steps[axis] if any(start <= edge <= end for edge in edges)}
        shifted = [difference for difference in self._listed if difference.kind == _AXES[axis]] if steps else []
        own = [shift for shift in shifted if shift.node.order in steps or shift.node is node]
        return own or sorted(shifted, key=lambda shift: min(abs(shift.node.order - edge) for edge in edges))[:1]


def _steps(overlay: Overlay, axis: int) -> Iterator[tuple[int, int]]:
    """The node orders of each two consecutive pieces that have moved apart. The page's edges count as pieces."""
    found = [(0, 0.0), *((piece.node.order, piece.shift[axis]) for piece in overlay.pieces if piece.matches)]
    for (start, one), (end, other) in pairwise(found):
        if abs(one - other) >= _STEP:
            yield start, end
    if axis and any(difference.node.kind == "page" and difference.kind == "down" for difference in overlay.listed):
        yield found[-1][0], len(overlay.nodes)


def _meet(one: Rect, other: Rect) -> bool:
    return share_inside(one, grown(other, 2)) > 0


def _is_on_rim(difference: Difference, node: Node) -> bool:
    if node.kind == "page":
        return difference.node is node
    is_inside = min(size_of(node.rect)) > 2 * _RIM and share_inside(difference.rect, grown(node.rect, -_RIM)) == 1
    return (
        difference.node is node
        if is_inside and node.kind == "image"
        else not is_inside and _meet(difference.rect, grown(node.rect, _RIM))
    )
