"""All that differs between a screenshot and its design."""

from collections.abc import Iterator, Sequence

import numpy as np
from attrs import frozen

from trueup_match._model import Node, Settled
from trueup_match._overlay.corners import corner_differences
from trueup_match._overlay.difference import LISTED, Difference
from trueup_match._overlay.layers import Layers
from trueup_match._overlay.paint import regions
from trueup_match._overlay.pieces import Piece, pieces_of
from trueup_match._overlay.registration import register
from trueup_match._overlay.shifts import page_differences, shifts
from trueup_match._overlay.surfaces import Surfaces
from trueup_match._overlay.texts import OWN_RASTERISER, has_own_rasteriser, text_differences
from trueup_match._vision.pixels import TOP, Rect, grown, moved

_SURE = 0.95
"""A line of a text that differs is believed to be where it was found only if it correlates this well."""
_MAX_SEARCHES = 150
"""The most differing texts to look for. Each is sought in the whole design, so the time grows quadratically."""
_FRINGE = {False: 1, True: 4}
"""Pixels around a line of text that go with it. The key is whether the design is compressed."""


@frozen(kw_only=True)
class Overlay:
    nodes: Sequence[Node]
    layers: Layers
    differences: Sequence[Difference] = ()
    pieces: Sequence[Piece] = ()

    @property
    def listed(self) -> list[Difference]:
        return [difference for difference in self.differences if difference.strength >= LISTED]

    @property
    def diagnosed_height(self) -> int | None:
        """The height to which causes are looked for, or `None` for all. Further down the same rules mostly apply."""
        tops = sorted(difference.rect[TOP] for difference in self.listed if difference.kind == "letters")
        return max(round(tops[_MAX_SEARCHES]), 1) if len(tops) > _MAX_SEARCHES else None

    @property
    def rightly_coloured(self) -> set[int]:
        """The orders of the texts that have the design's letters and colour. Compression leaves too much doubt."""
        if self.layers.is_lossy:
            return set()
        off = {difference.node for difference in self.differences if difference.kind in {"letters", "ink"}}
        return {piece.node.order for piece in self.pieces if piece.matches and piece.node not in off}

    @property
    def settled(self) -> Settled:
        altered = {difference.node for difference in self.listed if difference.kind == "letters"}
        inked = {difference.node for difference in self.listed if difference.kind == "ink"}
        altered |= {piece.node for piece in self.pieces if piece.node in inked and piece.likeness < OWN_RASTERISER}
        lines: dict[int, list[tuple[float, float, int]]] = {}
        for piece in self.pieces:
            if piece.node.kind == "text" and piece.matches and piece.node not in altered:
                x, y = piece.shift
                lines.setdefault(piece.node.order, []).append((x - piece.stretch / 2, x + piece.stretch / 2, round(y)))
        return lines


def overlay(nodes: Sequence[Node], layers: Layers) -> Overlay:
    """`nodes` are those of the screenshot, the page first."""
    if np.array_equal(layers.shot, layers.design):
        return Overlay(nodes=nodes, layers=layers)
    pieces = pieces_of(nodes, layers.shot)
    register(layers, pieces)
    texts = list(text_differences(layers, pieces))
    altered = {difference.node for difference in texts if difference.kind == "letters" and difference.strength >= 1}
    for piece in pieces:
        if piece.node in altered and piece.likeness < _SURE:
            piece.matches = []
    placed = shifts(pieces, altered, is_exact=has_own_rasteriser(pieces), is_anchored=not nodes[0].is_outside)
    placed += () if nodes[0].is_outside else page_differences(nodes[0], pieces, layers)
    surfaces = Surfaces(nodes, pieces, layers)
    painted = surfaces.differences(regions(layers, pieces, list(_ignored(nodes, pieces, layers))), altered)
    corners = list(corner_differences(layers, surfaces.boxes))
    return Overlay(nodes=nodes, layers=layers, differences=[*texts, *placed, *corners, *painted], pieces=pieces)


def _ignored(nodes: Sequence[Node], pieces: Sequence[Piece], layers: Layers) -> Iterator[tuple[Rect, Rect]]:
    """The areas that the paint comparison skips, each on the screenshot and in the design: texts, and masks."""
    for piece in pieces:
        if piece.node.kind == "text":
            yield grown(piece.rect, _FRINGE[layers.is_lossy]), grown(piece.there, _FRINGE[layers.is_lossy])
    for node in nodes[1:]:
        if node.is_masked and node.shows:
            yield grown(node.rect, 2), grown(node.rect, 2)
    if nodes[0].is_outside:
        left, top, right, bottom = next(node.rect for node in nodes if not node.is_outside)
        shift = next((piece.shift for piece in pieces if piece.matches), (0, 0))
        far = max(layers.design.shape + layers.shot.shape) * 2
        for rect in (
            [-far, -far, left, far],
            [-far, -far, far, top],
            [right, -far, far, far],
            [-far, bottom, far, far],
        ):
            yield rect, moved(rect, shift)
