"""Finds what is drawn on a box's fill: photos, icons and rules."""

import cv2
import numpy as np

from trueup_match._outline.model import Item, channels
from trueup_match._outline.picture.boxes import MIN_SIDE
from trueup_match._vision.pixels import (
    Pixels,
    Rect,
    block,
    crop,
    grown,
    moved,
    muted,
    share_inside,
    size_of,
    snapped,
    union,
    written,
)

FAINT = 24
"""Levels from the ground that a faint shape stays within."""
JOIN = 5
"""Pixels across which the parts of one drawing are joined."""
_SHARP = 10
"""Levels from one pixel to the next at the edge of a drawing. A shadow or a JPEG's fringe has fewer."""
_SHADOW = 64
"""Pixels around a box with a shadow, where a tint must be stronger to count as a drawing."""
_MIN_DRAWING, _MIN_RULE = 4, 24
"""Pixels across, and pixels long. Anything less is a speck."""
_RIM = 3
"""Pixels on either side of a box's edge, which that edge itself disturbs."""


def find_drawings(parent: Item, boxes: list[Item], texts: list[Rect], pixels: Pixels, sharpness: Pixels) -> list[Item]:
    """What stands out from a box's fill, beside the boxes and texts in it."""
    contrast, is_sharp, is_tinted = _standing_out(parent, boxes, pixels, sharpness)
    free = _free(parent, [*(grown(box.rect, _RIM) for box in boxes), *(grown(text, 2, 3) for text in texts)])
    mask = ((is_tinted | (is_sharp & (contrast > _SHARP))) & free).astype(np.uint8)
    is_rim = cv2.erode(free.astype(np.uint8), block(9, 9), borderValue=0) == 0
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, block(JOIN, JOIN)))
    found: list[Item] = []
    for label in range(1, count):
        left, top, width, height = stats[label, :4].tolist()
        around = [left, top, left + width, top + height]
        own = (crop(labels, around) == label) & (crop(mask, around) > 0)
        is_fringe = (own & crop(is_rim, around)).sum() > own.sum() / 3 and crop(contrast, around)[own].mean() < FAINT
        if not is_fringe and (own & crop(is_sharp, around)).sum() >= 2 * _MIN_DRAWING:
            rect = moved(_bounds(own, crop(contrast, around)), (parent.rect[0] + left, parent.rect[1] + top))
            found += filter(None, [_drawing(_reaching(rect, parent, boxes), pixels)])
    return _merged(found)


def _standing_out(parent: Item, boxes: list[Item], pixels: Pixels, sharpness: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    """For each pixel of a box: its contrast with the fill, whether it is on an edge, and whether in a tinted patch."""
    area, origin = snapped(parent.rect), (-parent.rect[0], -parent.rect[1])
    is_sharp = crop(sharpness, area) > _SHARP
    # A step is noted on the second of its two pixels, which may be the ground's.
    is_sharp |= np.roll(is_sharp, -1, axis=0) | np.roll(is_sharp, -1, axis=1)
    if ground := channels(parent.fill):
        plain = np.full_like(crop(pixels, area), ground)
        contrast = _largest(cv2.absdiff(muted(crop(pixels, area)), muted(plain)))
        tint = _largest(cv2.absdiff(crop(pixels, area), plain))
        for box in (box for box in boxes if box.shadow):
            crop(tint, moved(grown(box.rect, _SHADOW), origin))[:] //= 4
        is_tinted = cv2.morphologyEx((tint > _SHARP).astype(np.uint8), cv2.MORPH_OPEN, block(5, 5)) > 0
    else:
        contrast, is_tinted = cv2.dilate(crop(sharpness, area), block(2, 2), anchor=(0, 0)), np.zeros_like(is_sharp)
    return contrast, is_sharp, is_tinted


def _reaching(rect: list[float], parent: Item, boxes: list[Item]) -> list[float]:
    """Extends a photo's rectangle to a nearby edge, as the last pixels before an edge were not searched."""
    if min(size_of(rect)) < 4 * MIN_SIDE:
        return rect
    near = [box.rect for box in boxes if share_inside(box.rect, grown(rect, JOIN))]
    edges = [[parent.rect[side], *(other[(side + 2) % 4] for other in near)] for side in range(4)]
    return [next((edge for edge in own if abs(edge - at) <= _RIM), at) for at, own in zip(rect, edges, strict=True)]


def _largest(differences: Pixels) -> Pixels:
    first, second, third = cv2.split(differences)
    return cv2.max(cv2.max(first, second), third)


def _free(parent: Item, taken: list[Rect]) -> Pixels:
    """A mask of the inside of a box, less its rim, its corners and what is taken."""
    left, top, right, bottom = snapped(parent.rect)
    free = np.zeros((bottom - top, right - left), np.uint8)
    rim = 0 if parent.kind == "page" else 2 + max(border[0] if border else 0 for border in parent.borders)
    radius = max(*parent.radii, rim) + 1
    corners = [(x, y) for x in (radius, right - left - 1 - radius) for y in (radius, bottom - top - 1 - radius)]
    for corner in corners:
        cv2.circle(free, corner, radius - rim - 1, 1, cv2.FILLED)
    crop(free, [rim, radius, right - left - rim, bottom - top - radius])[:] = 1
    crop(free, [radius, rim, right - left - radius, bottom - top - rim])[:] = 1
    for rect in taken:
        crop(free, moved(rect, (-left, -top)))[:] = 0
    return free > 0


def _bounds(own: Pixels, contrast: Pixels) -> list[float]:
    """The bounds of a drawing, without the faint rim that compression adds."""
    edges = []
    for axis in (0, 1):
        strongest = (np.maximum(contrast, 1) * own).max(axis=axis)
        first, last = np.flatnonzero(strongest)[[0, -1]]
        first += int(np.argmax(strongest[first : first + 8] >= strongest[first : first + 8].max() / 3))
        tail = strongest[max(last - 7, first) : last + 1][::-1]
        edges.append((float(first), float(last + 1 - np.argmax(tail >= tail.max() / 3))))
    return [edges[0][0], edges[1][0], edges[0][1], edges[1][1]]


def _drawing(rect: Rect, pixels: Pixels) -> Item | None:
    item = Item(kind="image", rect=list(rect))
    thickness, length = sorted((item.width, item.height))
    if thickness < MIN_SIDE and length >= _MIN_RULE:
        return Item(kind="rule", rect=item.rect, fill=written(np.median(crop(pixels, rect), axis=(0, 1))))
    return item if thickness >= _MIN_DRAWING else None


def _merged(drawings: list[Item]) -> list[Item]:
    """Images that overlap are one."""
    kept: list[Item] = []
    for item in sorted(drawings, key=lambda item: -item.area):
        if holder := next(
            (one for one in kept if one.kind == "image" and share_inside(item.rect, one.rect) > 0.3), None
        ):
            holder.rect = union([holder.rect, item.rect])
        else:
            kept.append(item)
    return kept
