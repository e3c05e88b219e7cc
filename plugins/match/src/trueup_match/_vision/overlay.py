"""Lays the capture over the design, node by node, and finds what differs though no finding says so."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from attrs import frozen

from trueup_match._model import Overlaid
from trueup_match._vision.pixels import Colour, Pixels, Rect, block, crop, grey, grown, moved, muted, size_of

SHRINK = 2
"""Both are compared at this fraction of their size, and within one such pixel, which forgives rounding."""
_LEVELS = {False: 9, True: 11}
"""The levels by which a pixel must differ, by whether the design is compressed or from another rasteriser."""
_MIN_AREA = {False: 10, True: 40}
"""Shrunken pixels. A smaller region is noise."""
_SURROUNDINGS = 40
"""Pixels around a node that has moved. Its shadow, its list marker and its pseudo-elements have moved with it."""
_RIM = 12
"""Pixels inside the edges of a box of another size, where its border and corners are."""
_STILL = 0.5
"""Pixels. What has moved less is drawn alike."""
_IGNORED = -1


@frozen(kw_only=True)
class Region:
    node: int
    """The index of the node that it lies on."""
    rect: Rect
    """On the capture."""
    area: float
    levels: float
    is_: Colour
    want: Colour
    likeness: float
    """How much the two correlate over the whole node: 1 for the same shapes in other colours."""


def shrunk(pixels: Pixels) -> Pixels:
    height, width = (max(side // SHRINK, 1) for side in pixels.shape[:2])
    return cv2.resize(pixels[: height * SHRINK, : width * SHRINK], (width, height), interpolation=cv2.INTER_AREA)


def differences(design: Pixels, shot: Pixels, nodes: Sequence[Overlaid], *, is_soft: bool) -> Iterator[Region]:
    """The regions that differ. Both images are `shrunk`. `nodes` are in document order, the page first."""
    owners, own_owners = _owners(design, nodes, 1, is_soft), _owners(shot, nodes, 0, is_soft)
    shifts = np.array([*(node.shift for node in nodes), (0, 0)], np.float32) / SHRINK
    if np.abs(shifts).max() >= 0.5 or design.shape != shot.shape:
        places = np.rint(shifts)[owners] + np.indices(owners.shape, np.float32)[::-1].transpose(1, 2, 0)
        shot = cv2.remap(shot, places, None, cv2.INTER_NEAREST, borderMode=cv2.BORDER_REPLICATE)
        own_owners = cv2.remap(own_owners, places, None, cv2.INTER_NEAREST, borderValue=[_IGNORED])
    if np.array_equal(design, shot):
        return
    levels = excess(*(muted(pixels) if is_soft else pixels for pixels in (design, shot)))
    is_compared = cv2.erode(((owners == own_owners) & (owners != _IGNORED)).view(np.uint8), block(3, 3))
    differs = cv2.bitwise_and((levels > _LEVELS[is_soft]).view(np.uint8), is_compared)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(differs, cv2.MORPH_CLOSE, block(5, 5)))
    for label in (np.flatnonzero(stats[1:, cv2.CC_STAT_AREA] >= _MIN_AREA[is_soft]) + 1).tolist():
        left, top, width, height, _ = stats[label].tolist()
        rect = [left, top, left + width, top + height]
        inside = (crop(labels, rect) == label) & (crop(differs, rect) > 0)
        if inside.sum() < _MIN_AREA[is_soft]:
            continue
        number = int(np.bincount(crop(owners, rect)[inside]).argmax())
        yield Region(
            node=number, rect=moved([edge * SHRINK for edge in rect], nodes[number].shift),
            area=float(inside.sum()) * SHRINK**2, levels=float(np.median(crop(levels, rect)[inside])),
            is_=np.median(crop(shot, rect)[inside], axis=0), want=np.median(crop(design, rect)[inside], axis=0),
            likeness=_likeness(design, shot, nodes[number]),
        )  # fmt: skip


def excess(one: Pixels, other: Pixels) -> Pixels:
    """How much each pixel differs, in levels of 255. A shift of one pixel is forgiven."""
    return cv2.max(_beyond(one, other), _beyond(other, one))


def _beyond(one: Pixels, other: Pixels) -> Pixels:
    """By how much each pixel lies outside the range of the other's pixels around it. Sharp edges are forgiven more."""
    low, high = cv2.erode(other, block(3, 3)), cv2.dilate(other, block(3, 3))
    excess = cv2.subtract(cv2.max(cv2.subtract(low, one), cv2.subtract(one, high)), cv2.subtract(high, low) // 4)
    red, green, blue = cv2.split(excess)
    return cv2.max(cv2.max(red, green), blue)


def _owners(pixels: Pixels, nodes: Sequence[Overlaid], side: int, is_soft: bool) -> Pixels:
    """For each pixel, the node that is painted there. `side` is 0 for the app, and 1 for the design."""
    owners = np.zeros(pixels.shape[:2], np.int32)

    def paint(rect: Rect, number: int) -> None:
        crop(owners, [edge / SHRINK for edge in rect])[:] = number

    for number, node in enumerate(nodes):
        if not (rect := (node.own, node.found)[side]):
            continue
        # Letters that have moved, or that another rasteriser drew, cover other pixels.
        is_redrawn = node.kind == "text" and (is_soft or np.abs(node.shift).max() > _STILL)
        is_judged = not (node.is_explained or is_redrawn)
        if not (node.own and node.found):
            paint(grown(rect, 2 * SHRINK), _IGNORED)
            continue
        is_resized = number and np.abs(np.subtract(size_of(node.own), size_of(node.found))).max() > SHRINK
        if is_resized or np.abs(np.subtract(node.shift, nodes[node.parent].shift)).max() > SHRINK or node.is_explained:
            around = crop(owners, [edge / SHRINK for edge in grown(rect, _SURROUNDINGS)])
            around[around == node.parent] = _IGNORED
        if is_resized:
            paint(rect, _IGNORED)
            is_judged, rect = is_judged and node.kind == "box", grown(rect, -_RIM)
        paint(grown(rect, 2 * SHRINK * (node.kind == "text")), number if is_judged else _IGNORED)
    return owners


def _likeness(design: Pixels, shot: Pixels, node: Overlaid) -> float:
    one, other = (crop(pixels, [edge / SHRINK for edge in node.found or ()]) for pixels in (design, shot))
    if node.kind != "image" or not one.size:
        return 1
    return float(cv2.matchTemplate(grey(one), grey(other), cv2.TM_CCOEFF_NORMED)[0, 0])
