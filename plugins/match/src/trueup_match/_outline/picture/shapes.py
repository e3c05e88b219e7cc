"""All of a picture that is not text: its ground, boxes, images and rules."""

from collections.abc import Iterator

import cv2
import numpy as np
from attrs import frozen

from trueup_match._outline.layout import nest
from trueup_match._outline.model import Item, channels, same_paint
from trueup_match._outline.picture.boxes import MIN_SIDE, find_boxes, written_gradient
from trueup_match._outline.picture.corners import radii_of
from trueup_match._outline.picture.drawings import FAINT, JOIN, find_drawings
from trueup_match._vision.boxes.gradients import gradient_in
from trueup_match._vision.boxes.shadows import profile, shadow_of
from trueup_match._vision.pixels import (
    FOUR,
    Pixels,
    Rect,
    apart,
    bounds,
    commonest,
    crop,
    grown,
    muted,
    share_inside,
    snapped,
    steps,
    union,
    written,
)

_PATTERN = 6
"""Faint shapes of this many sizes are a pattern. The cells of a grid have fewer."""
_SHADE, _MIN_SIDES = 4, 3
"""A shadow darkens by fewer levels from pixel to pixel. So a band of one has fewer sharp sides than this."""
_GLYPH = 32
"""Pixels. A box no larger than this is an icon, unless it has a border as a checkbox does."""
_PART = 160
"""Pixels. A box with no text and no side this long may be one patch of an illustration."""


def find_shapes(pixels: Pixels, texts: list[Rect], noise: int) -> list[Item]:
    """The shapes in a picture, the page first. `pixels` has the `texts` erased."""
    whole = [float(edge) for edge in bounds(pixels)]
    page, boxes = Item(kind="page", rect=whole), find_boxes(pixels, noise)
    inner = [box for box in boxes if box.width < page.width]
    blend = gradient_in(pixels, whole, [box.rect for box in inner], noise)
    if blend and blend.span > FAINT:
        page.fill, boxes = written_gradient(blend), inner
    else:
        rim = np.concatenate([pixels[0], pixels[-1], pixels[:, 0], pixels[:, -1]])
        page.fill = written(commonest(rim, noise + 0.5)[0])
    nest(page, [box for box in boxes if box.rect != whole])
    search = _Search(pixels, cv2.max(*steps(muted(pixels))), texts, noise)
    shapes = search.joined(list(search.inside(page, [])))
    for image in (shape for shape in shapes if shape.kind == "image" and _is_rectangle(shape, search.sharpness)):
        image.radii = radii_of(pixels, image.rect)
    return [page, *shapes]


@frozen
class _Search:
    pixels: Pixels
    sharpness: Pixels
    """Each pixel's step from its neighbours."""
    texts: list[Rect]
    noise: int

    def inside(self, parent: Item, covers: list[Item]) -> Iterator[Item]:
        """All that a box holds, outermost first. `covers` are the boxes that lie partly over it."""
        boxes, parent.children = list(_visible(parent, self.noise)), []
        worded = [box for box in boxes if self._has_text(box) and (box.fill or parent.kind != "image")]
        smudges = [box for box in boxes if box not in worded and self._is_smudge(box, parent, worded)]
        boxes = [box for box in boxes if box not in smudges]
        bands = [box for box in smudges if not same_paint(box.fill, parent.fill, FAINT)]
        solid = [box for box in boxes if box in worded or max(box.width, box.height) >= _PART]
        drawings = []
        for box in solid:
            box.shadow = _shadow(box, parent, [other.rect for other in solid if other is not box], self.pixels)
            if not box.shadow and any(share_inside(band.rect, grown(box.rect, JOIN)) for band in bands):
                box.shadow = "too wide to read"
        if parent.kind == "image":
            boxes = worded
        else:
            drawings = find_drawings(parent, [*solid, *bands, *covers], self.texts, self.pixels, self.sharpness)
            boxes = [box for box in boxes if box in worded or not any(_is_part(box, other) for other in drawings)]
            drawings = [
                one
                for one in drawings
                if not any(_holds(box, one, -3) or self._takes_as_border(box, one) for box in boxes)
            ]
        pattern = _pattern(parent, [item for item in (*boxes, *drawings) if item not in solid], self.pixels)
        parent.is_patterned = bool(pattern)
        yield from (drawing for drawing in drawings if drawing not in pattern)
        for box in (box for box in boxes if box not in pattern):
            box.radii = self._radii(box, parent)
            yield box
            over = [other for other in solid if other.area < box.area and share_inside(other.rect, box.rect)]
            yield from self.inside(box, over)

    def joined(self, shapes: list[Item]) -> list[Item]:
        """Merges the pieces of one image, such as a photo found in parts or a drawing cut by a box's edge."""
        cards = [shape for shape in shapes if shape.kind == "box" and self._has_text(shape)]
        gone: set[Item] = set()
        for image in sorted((shape for shape in shapes if shape.kind == "image"), key=lambda image: -image.area):
            if image in gone or max(image.width, image.height) < _PART:
                continue
            others = [card for card in cards if not _holds(card, image, -JOIN)]
            loose = [one for one in shapes if one is not image and not any(_holds(card, one, JOIN) for card in others)]
            pieces = [one for one in loose if one.kind == "image" and one not in gone]
            while piece := next((one for one in pieces if share_inside(one.rect, grown(image.rect, JOIN + 1))), None):
                image.rect = union([image.rect, piece.rect])
                pieces.remove(piece)
                gone.add(piece)
            gone.update(one for one in loose if one not in cards and share_inside(one.rect, image.rect) > 0.9)
        return [shape for shape in shapes if shape not in gone]

    def _radii(self, box: Item, parent: Item) -> tuple[int, ...]:
        """The radii of a box. If its border hardly shows against the background, they are read at its inner edge."""
        width, colour = min(border or (0, "") for border in box.borders)
        width *= same_paint(colour, parent.fill, FAINT) and not same_paint(colour, box.fill, FAINT)
        return tuple(radius and radius + width for radius in radii_of(self.pixels, grown(box.rect, -width)))

    def _has_text(self, box: Item) -> bool:
        return any(share_inside(text, box.rect) > 0.9 for text in self.texts)

    def _is_smudge(self, box: Item, parent: Item, worded: list[Item]) -> bool:
        """Whether a box is only a faint patch: a band of a card's shadow, or what erasing a text has left."""
        is_faint = same_paint(box.fill, parent.fill, FAINT if self.noise > 1 else FAINT / 4) and not all(box.borders)
        neighbours = [*self.texts, *(card.rect for card in worded)]
        is_touching = any(share_inside(rect, grown(box.rect, JOIN)) for rect in neighbours)
        is_band = box.kind == "box" and not any(box.borders) and _sharp_sides(box, self.sharpness, _SHADE) < _MIN_SIDES
        return (is_faint or is_band) and is_touching and box.width < parent.width

    def _takes_as_border(self, box: Item, rule: Item) -> bool:
        """Whether a rule runs along a whole side of a box. It then becomes that side's border."""
        for side in FOUR if rule.kind == "rule" else ():
            along, width = 1 - side % 2, (rule.rect[side] - box.rect[side]) * (-1 if side < 2 else 1)
            is_beside = all(abs(rule.rect[end] - box.rect[end]) <= MIN_SIDE for end in (along, along + 2))
            if is_beside and 0 < width <= MIN_SIDE and not box.borders[side]:
                strip = list(rule.rect)
                strip[(side + 2) % 4], box.rect[side] = box.rect[side], rule.rect[side]
                border = (round(width), written(np.median(crop(self.pixels, strip), axis=(0, 1))))
                box.borders = (*box.borders[:side], border, *box.borders[side + 1 :])
                return True
        return False


def _holds(box: Item, item: Item, margin: float) -> bool:
    return share_inside(item.rect, grown(box.rect, -margin)) > 0.99


def _pattern(parent: Item, small: list[Item], pixels: Pixels) -> list[Item]:
    """Many faint shapes of many sizes are a background image, and no part of the layout."""
    if not (ground := channels(parent.fill)):
        return []
    tints = {item: np.abs(crop(pixels, item.rect) - np.array(ground, np.int16)) for item in small}
    faint = [item for item, tint in tints.items() if tint.mean() < FAINT and np.quantile(tint, 0.98) < 2 * FAINT]
    sizes = {(item.width // 4, item.height // 4) for item in faint if item.kind != "rule"}
    return faint if len(sizes) >= _PATTERN else []


def _visible(parent: Item, noise: int) -> Iterator[Item]:
    """The real boxes in `parent`. Patches of background or of a drawing are skipped, but not the boxes in them."""
    for box in parent.children:
        is_ground = same_paint(box.fill, parent.fill, noise) and box.kind == "box"
        if (is_ground and not all(box.borders)) or (box.kind == "image" and max(box.width, box.height) < _PART):
            yield from _visible(box, noise)
        else:
            yield box


def _is_part(box: Item, drawing: Item) -> bool:
    is_other = apart(np.array(box.rect), np.array(drawing.rect)) > 3
    is_glyph = max(box.width, box.height) <= _GLYPH and not all(box.borders)
    share = share_inside(box.rect, grown(drawing.rect, 2))
    return drawing.kind == "image" and ((is_other and share > 0.9) or (is_glyph and share > 0.1))


def _is_rectangle(image: Item, sharpness: Pixels) -> bool:
    """Whether it has straight sides, so that its corners mean something."""
    return min(image.width, image.height) >= 4 * MIN_SIDE and _sharp_sides(image, sharpness, 3) >= _MIN_SIDES


def _sharp_sides(item: Item, sharpness: Pixels, levels: int) -> int:
    """How many of an item's sides are an edge stronger than `levels` along most of their length."""
    left, top, right, bottom = snapped(item.rect)
    sides = [crop(sharpness, [left, y, right, y + 1]) for y in (top, bottom)]
    sides += [crop(sharpness, [x, top, x + 1, bottom]) for x in (left, right)]
    return sum((side > levels).mean() > 0.6 for side in sides if side.size)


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
