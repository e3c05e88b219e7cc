"""Finds the box or image that each differing region lies on, and describes one difference for each."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence, Set

import cv2
import numpy as np
from attrs import evolve

from trueup_match._model import NOT_LOADED, Node
from trueup_match._overlay.difference import Difference
from trueup_match._overlay.layers import Layers, Shift, patch
from trueup_match._overlay.paint import Region
from trueup_match._overlay.pieces import Piece
from trueup_match._vision.photographs import is_photograph
from trueup_match._vision.pixels import Pixels, Rect, crop, grown, share_inside, size_of, union, written

_LEVELS = 10
"""A flat colour that differs by this much is noticed."""
_MASS = 600
"""Levels times pixels. A mark with less, such as a full stop, is noticed only by one who looks for it."""
_STRONGEST = 4.0
_FILL = 0.25
"""A region that covers this share of a box is its background."""
_RIM = 6
"""Pixels around a box that are still its own: there it has its shadow, or is larger in the design."""
_GATHER = 24
"""Pixels. Regions on one box that are closer are one difference."""


class Surfaces:
    def __init__(self, nodes: Sequence[Node], pieces: Sequence[Piece], layers: Layers) -> None:
        self._layers = layers
        self._pieces = pieces
        self._painted = [nodes[0], *(node for node in nodes[1:] if node.kind != "text" and node.shows and node.paints)]
        self._rects = np.array([node.visible for node in self._painted])
        self._images = {piece.node: piece for piece in pieces if piece.node.kind == "image"}

    @property
    def boxes(self) -> list[tuple[Node, list[Shift]]]:
        """Each painted box with its likely shifts: that of the first piece in or after it, and of the one before."""
        found = [piece for piece in self._pieces if piece.matches]
        orders = [piece.node.order for piece in found]
        shifts: list[Shift] = [(0, 0), *((round(piece.shift[0]), round(piece.shift[1])) for piece in found)]
        return [
            (box, list(dict.fromkeys(reversed(shifts[(at := bisect_left(orders, box.order)) : at + 2]))))
            for box in self._painted[1:]
            if not (box.is_masked or box.is_outside)
        ]

    def differences(self, regions: Sequence[Region], altered: Set[Node]) -> Iterator[Difference]:
        """The differences of paint. A region beside an `altered` text is marked as an effect of that text."""
        zones = [_zone(piece) for piece in self._pieces if piece.node in altered and piece.node.kind == "text"]
        owned: dict[tuple[Node, bool], list[Region]] = defaultdict(list)
        for region in regions:
            owned[self._owner(region.rect), any(share_inside(region.rect, zone) > 0 for zone in zones)].append(region)
        for node, piece in self._images.items():
            is_seen = (node, False) in owned or (node, True) in owned
            if not (is_seen or piece.matches) and self._layers.has_other_shape(piece.rect, piece.expected):
                yield self._image(node, [])
        for (node, is_effect), own in owned.items():
            if node.kind == "image":
                yield self._image(node, own)
            else:
                yield from (
                    _paint(node, group, is_effect) for group in (_gathered(own) if node.kind == "page" else [own])
                )

    def _owner(self, rect: Rect) -> Node:
        """The smallest painted node that holds most of the rectangle."""
        low, high = np.maximum(self._rects[:, :2] - _RIM, rect[:2]), np.minimum(self._rects[:, 2:] + _RIM, rect[2:])
        holds = (high - low).clip(0).prod(axis=1) > 0.7 * np.prod(size_of(rect))
        areas = np.where(holds, (self._rects[:, 2:] - self._rects[:, :2]).prod(axis=1), np.inf)
        return self._painted[len(areas) - 1 - int(areas[::-1].argmin())] if holds.any() else self._painted[0]

    def _image(self, node: Node, regions: Sequence[Region]) -> Difference:
        if node.image == "broken":
            return Difference(
                kind="image", node=node, rect=node.visible, strength=_STRONGEST, property="image", is_=NOT_LOADED,
                want="it to load",
            )  # fmt: skip
        piece = self._images.get(node)
        if piece and piece.matches:
            return evolve(_paint(node, regions, is_effect=False), kind="image", rect=node.visible)
        is_photo = is_photograph(node.image, crop(self._layers.shot, node.visible))
        is_content = piece is not None and is_photo and not _is_empty(self._layers.design, piece.there)
        strength = _strength(regions) if regions else _STRONGEST / 2
        return Difference(
            kind="image", node=node, rect=node.visible, strength=strength, is_content=is_content,
            property="image", is_="this image", want="another",
        )  # fmt: skip


def _zone(line: Piece) -> Rect:
    width, height = size_of(line.rect)
    return grown(line.rect, max(width / 2, 2 * height), 3 * height)


def _gathered(regions: Sequence[Region]) -> list[list[Region]]:
    groups: list[tuple[Rect, list[Region]]] = []
    for region in sorted(regions, key=lambda region: region.rect[1]):
        near = [group for group in groups if share_inside(grown(region.rect, _GATHER), group[0]) > 0]
        groups = [group for group in groups if all(group is not other for other in near)]
        groups.append(
            (union([region.rect, *(rect for rect, _ in near)]), [region, *(other for _, own in near for other in own)])
        )
    return [own for _, own in groups]


def _strength(regions: Sequence[Region]) -> float:
    levels = max(region.levels for region in regions)
    return min(levels / _LEVELS, sum(region.mass for region in regions) / _MASS, _STRONGEST)


def _paint(node: Node, regions: Sequence[Region], is_effect: bool) -> Difference:
    largest = max(regions, key=lambda region: region.area)
    is_fill = node.kind != "image" and largest.area > _FILL * np.prod(size_of(node.visible))
    width, height = size_of(largest.rect)
    where = f"over {width:.0f}×{height:.0f} px at {largest.rect[0]:.0f}, {largest.rect[1]:.0f}"  # noqa: RUF001
    return Difference(
        kind="paint", node=node, rect=union(region.rect for region in regions),
        there=union(region.there for region in regions), strength=_strength(regions), is_effect=is_effect,
        property="background" if is_fill else "appearance", is_=f"{written(largest.is_)} {where}",
        want=f"{written(largest.want)}, as the design {'shades' if is_fill else 'draws'} it",
    )  # fmt: skip


def _is_empty(design: Pixels, rect: Rect) -> bool:
    """Whether the design has only its ground there."""
    return bool(cv2.meanStdDev(patch(design, grown(rect, _RIM)))[1].max() < 2)
