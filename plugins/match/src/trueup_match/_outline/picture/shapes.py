"""All of a picture that is not text: its ground, boxes, images and rules."""

from collections.abc import Iterator

import cv2
import numpy as np

from trueup_match._outline.layout import nest
from trueup_match._outline.model import Item, channels, same_paint
from trueup_match._outline.picture.boxes import MIN_SIDE, find_boxes, radii_of, written_gradient
from trueup_match._vision.boxes.gradients import gradient_in
from trueup_match._vision.boxes.shadows import profile, shadow_of
from trueup_match._vision.pixels import (
    Pixels,
    Rect,
    apart,
    block,
    bounds,
    commonest,
    crop,
    grown,
    moved,
    muted,
    share_inside,
    size_of,
    snapped,
    steps,
    union,
    written,
)

_SHARP = 10
"""Levels from one pixel to the next at the edge of a drawing. A shadow or a JPEG's fringe has fewer."""
_TINT = 24
"""Levels from the ground that a faint shape stays within."""
_PATTERN = 6
"""Faint shapes of this many sizes are a pattern. The cells of a grid have fewer."""
_SHADOW = 64
"""Pixels around a box with a shadow, where a tint must be stronger to count as a drawing."""
_JOIN = 5
"""Pixels across which the parts of one drawing are joined."""
_MIN_DRAWING = 4
_MIN_RULE = 24
_GLYPH = 32
"""Pixels. A box no larger than this is an icon, unless it has a border as a checkbox does."""
_PART = 160
"""Pixels. A box with no text and no side this long may be one patch of an illustration."""


def find_shapes(pixels: Pixels, texts: list[Rect], noise: int) -> list[Item]:
    """The page first. `pixels` has the `texts` erased."""
    whole = [float(edge) for edge in bounds(pixels)]
    page, boxes = Item(kind="page", rect=whole), find_boxes(pixels, noise)
    inner = [box for box in boxes if box.width < page.width]
    blend = gradient_in(pixels, whole, [box.rect for box in inner], noise)
    if blend and blend.span > _TINT:
        page.fill, boxes = written_gradient(blend), inner
    else:
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        page.fill = written(commonest(rim, noise + 0.5)[0])
    nest(page, [box for box in boxes if box.rect != whole])
    shapes = list(_inside(page, [], pixels, cv2.max(*steps(muted(pixels))), texts, noise))
    return [page, *_joined(shapes, texts)]


def _joined(shapes: list[Item], texts: list[Rect]) -> list[Item]:
    """A photo may be found in pieces, and a drawing that lies across the edge of a box in two."""
    images = sorted((shape for shape in shapes if shape.kind == "image"), key=lambda image: -image.area)
    gone: set[Item] = set()
    for image in (image for image in images if image not in gone and max(image.width, image.height) >= _PART):
        pieces = [other for other in images if other is not image and other not in gone]
        while piece := next((one for one in pieces if share_inside(one.rect, grown(image.rect, _JOIN + 1))), None):
            image.rect, image.radii = union([image.rect, piece.rect]), tuple(map(max, image.radii, piece.radii))
            pieces.remove(piece)
            gone.add(piece)
        patches = (shape for shape in shapes if shape is not image and share_inside(shape.rect, image.rect) > 0.9)
        gone.update(patch for patch in patches if not any(share_inside(text, patch.rect) > 0.9 for text in texts))
    return [shape for shape in shapes if shape not in gone]


def _inside(
    parent: Item, covers: list[Item], pixels: Pixels, sharpness: Pixels, texts: list[Rect], noise: int
) -> Iterator[Item]:
    """`covers` are the boxes that lie partly over it."""
    boxes = list(_visible(parent, pixels, noise))
    parent.children = []
    worded = [box for box in boxes if any(share_inside(text, box.rect) > 0.9 for text in texts)]
    boxes = [box for box in boxes if box in worded or not _is_smudge(box, parent, [*texts, *(b.rect for b in worded)])]
    solid = [box for box in boxes if box in worded or max(box.width, box.height) >= _PART]
    for box in solid:
        box.shadow = _shadow(box, parent, [other.rect for other in solid if other is not box], pixels)
    if parent.kind == "image":
        boxes, drawings = [box for box in worded if box.fill], []
    else:
        drawings = _drawings(parent, [*solid, *covers], texts, pixels, sharpness)
        boxes = [box for box in boxes if box in worded or not any(_is_part(box, other) for other in drawings)]
        drawings = [one for one in drawings if not any(share_inside(one.rect, grown(b.rect, 3)) > 0.9 for b in boxes)]
    pattern = _pattern(parent, [item for item in (*boxes, *drawings) if item not in solid], pixels)
    parent.is_patterned = bool(pattern)
    for item in (item for item in (*boxes, *drawings) if item not in pattern):
        if item.kind == "box" or (item.kind == "image" and _is_rectangle(item, sharpness)):
            item.radii = radii_of(pixels, item.rect)
        yield item
        if item in boxes:
            over = [box for box in solid if box.area < item.area and share_inside(box.rect, item.rect)]
            yield from _inside(item, over, pixels, sharpness, texts, noise)


def _is_smudge(box: Item, parent: Item, neighbours: list[Rect]) -> bool:
    """A faint patch against a card is a band of its shadow. One against a text is what erasing that has left."""
    is_faint = same_paint(box.fill, parent.fill, _TINT / 2) and not any(box.borders) and box.width < parent.width
    return is_faint and any(share_inside(rect, grown(box.rect, _JOIN)) for rect in neighbours)


def _pattern(parent: Item, small: list[Item], pixels: Pixels) -> list[Item]:
    """Many faint shapes of many sizes are a background image, and no part of the layout."""
    if not (ground := channels(parent.fill)):
        return []
    faint = [item for item in small if np.abs(crop(pixels, item.rect) - np.int16(ground)).mean() < _TINT]
    faint = [
        item for item in faint if np.quantile(np.abs(crop(pixels, item.rect) - np.int16(ground)), 0.98) < 2 * _TINT
    ]
    sizes = {(item.width // 4, item.height // 4) for item in faint if item.kind != "rule"}
    return faint if len(sizes) >= _PATTERN else []


def _visible(parent: Item, pixels: Pixels, noise: int) -> Iterator[Item]:
    """A stretch of the ground between two boxes is no box, nor is a smooth patch of a drawing. Both may hold some."""
    for box in parent.children:
        is_ground = same_paint(box.fill, parent.fill, noise) and box.kind == "box"
        if (is_ground and not all(box.borders)) or (box.kind == "image" and max(box.width, box.height) < _PART):
            yield from _visible(box, pixels, noise)
        else:
            yield box


def _is_part(box: Item, drawing: Item) -> bool:
    is_other = apart(np.array(box.rect), np.array(drawing.rect)) > 3
    is_glyph = max(box.width, box.height) <= _GLYPH and not all(box.borders)
    share = share_inside(box.rect, grown(drawing.rect, 2))
    return drawing.kind == "image" and ((is_other and share > 0.9) or (is_glyph and share > 0.1))


def _drawings(parent: Item, boxes: list[Item], texts: list[Rect], pixels: Pixels, sharpness: Pixels) -> list[Item]:
    """What stands out from a box's fill, beside the boxes and texts in it."""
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
    free = _free(parent, [*(grown(box.rect, 3) for box in boxes), *(grown(text, 2, 3) for text in texts)])
    mask = ((is_tinted | (is_sharp & (contrast > _SHARP))) & free).astype(np.uint8)
    is_rim = cv2.erode(free.astype(np.uint8), block(9, 9), borderValue=0) == 0
    count, labels, stats, _ = cv2.connectedComponentsWithStats(cv2.dilate(mask, block(_JOIN, _JOIN)))
    found = []
    for label in range(1, count):
        left, top, width, height = stats[label, :4].tolist()
        around = [left, top, left + width, top + height]
        own = (crop(labels, around) == label) & (crop(mask, around) > 0)
        is_fringe = (own & crop(is_rim, around)).sum() > own.sum() / 3 and crop(contrast, around)[own].mean() < _TINT
        if not is_fringe and (own & crop(is_sharp, around)).sum() >= 2 * _MIN_DRAWING:
            rect = moved(_bounds(own, crop(contrast, around)), (area[0] + left, area[1] + top))
            found += filter(None, [_drawing(_reaching(rect, parent, boxes), pixels)])
    return _merged(found)


def _reaching(rect: list[float], parent: Item, boxes: list[Item]) -> list[float]:
    """A photo that runs up to an edge was not looked at in the last pixels before it."""
    if min(size_of(rect)) < 4 * MIN_SIDE:
        return rect
    near = [box.rect for box in boxes if share_inside(box.rect, grown(rect, _JOIN))]
    edges = [[parent.rect[side], *(other[(side + 2) % 4] for other in near)] for side in range(4)]
    return [next((edge for edge in own if abs(edge - at) <= 3), at) for at, own in zip(rect, edges, strict=True)]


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
    """Without the faint rim that compression adds."""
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


def _is_rectangle(image: Item, sharpness: Pixels) -> bool:
    """Whether it has straight sides, so that its corners mean something."""
    left, top, right, bottom = snapped(image.rect)
    sides = [crop(sharpness, [left, y, right, y + 1]) for y in (top, bottom)]
    sides += [crop(sharpness, [x, top, x + 1, bottom]) for x in (left, right)]
    return (
        min(image.width, image.height) >= 4 * MIN_SIDE
        and sum((side > 3).mean() > 0.6 for side in sides if side.size) >= 3
    )


def _shadow(box: Item, parent: Item, others: list[Rect], pixels: Pixels) -> str:
    if not (ground := channels(parent.fill)) or min(box.width, box.height) < 4 * MIN_SIDE:
        return ""
    left, top, right, bottom = parent.rect
    far = 10**5
    walls = [[-far, -far, left, far], [-far, -far, far, top], [right, -far, far, far], [-far, bottom, far, far]]
    seen = profile(pixels, box.rect, [True] * 4, np.array(ground, float), [*others, *walls])
    if np.isfinite(seen[3]).sum() < 12:
        return ""
    shadow = shadow_of(seen, np.array(ground, float))
    return "" if shadow is None or shadow == "none" or ", 0) " in shadow else shadow
