"""Finds the boxes of a picture that has had its text erased."""

from collections.abc import Iterator

import cv2
import numpy as np

from trueup_match._outline.model import Border, Item, same_paint
from trueup_match._vision.boxes.gradients import Gradient, gradient_in
from trueup_match._vision.pixels import (
    FOUR,
    LUMA,
    RIGHT,
    Colour,
    Pixels,
    Rect,
    apart,
    block,
    bounds,
    commonest,
    crop,
    muted,
    size_of,
    snapped,
    steps,
    written,
)

MIN_SIDE = 8
"""Pixels. Anything thinner is a rule, or a part of a drawing."""
_MAX_COLOURS = 32
_FRAY = 10
"""Levels by which a JPEG's fill varies next to a strong edge."""
_LARGE_FILL = 4000
"""A colour with this many samples counts as a fill, however many more a similar colour has."""
_SNAP = 5
"""Pixels between a region's bounds and the box's edge, which compression may have frayed."""
_STRAIGHT = 0.6
"""The share of a side along which there must be an edge. Something may overlap the rest."""
_CARD = 300
"""Pixels. A box this large may have most of one side covered by an illustration."""
_CLEAR = 24
"""Levels. Only an edge this strong is followed past what covers a box."""
_MAX_RADIUS = 48
_MAX_BORDER = 8
_BORDER_LEVELS = 8
"""How far a border must differ from any blend of the fill and the background, since a soft edge is such a blend."""
_FLAT = 0.5
"""The share of a region that has one colour, if it is a flat fill."""
_FRAYED_FLAT = 0.85
"""The same, for a JPEG's fill with the wider tolerance."""


def find_boxes(pixels: Pixels, noise: int) -> list[Item]:
    """`noise` is the number of levels by which a flat fill may vary. A smooth rectangle with no fill is an image."""
    soft = muted(pixels)
    found: list[Item] = []
    for rect, region in _regions(pixels, soft, noise):
        edges = [_edge(soft, rect, side, noise) for side in FOUR]
        if edges.count(None) == 1 and min(size_of(rect)) >= _CARD:
            side = edges.index(None)
            edges[side] = _covered_edge(soft, [rect[side] if edge is None else edge for edge in edges], side)
        inner = [int(edge) for edge in edges if edge is not None]
        if len(inner) < 4 or min(size_of(inner)) < MIN_SIDE:
            continue
        box = _box(pixels, inner, crop(pixels, rect)[region], noise)
        if not any(all(abs(a - b) <= 3 * noise for a, b in zip(box.rect, old.rect, strict=True)) for old in found):
            found.append(box)
    return found


def _regions(pixels: Pixels, soft: Pixels, noise: int) -> Iterator[tuple[list[int], Pixels]]:
    """The bounds and mask of each region of one colour, and then of each smooth region, such as a gradient."""
    across, down = steps(soft)
    is_smooth = (cv2.max(across, down) <= noise).astype(np.uint8)
    inside = cv2.erode(is_smooth, block(3, 3)) > 0
    palette = _palette(pixels[::2, ::2][inside[::2, ::2]], noise)
    plain = muted(np.array([[colour for colour, _ in palette] or [np.zeros(3)]], np.uint8))[0].astype(float)
    for (colour, count), own in zip(palette, plain, strict=False):
        # Compression frays a fill near strong edges. A wider tolerance takes that in, where no other fill is near.
        rivals = [apart(own, plain[n]) for n, (_, other) in enumerate(palette) if other > min(count / 8, _LARGE_FILL)]
        if noise > 1 and (reach := min([_FRAY, *(distance // 2 for distance in rivals if distance > noise)])) > noise:
            yield from _components(_opened(cv2.inRange(soft, own - reach, own + reach)))
        yield from _components(_opened(cv2.inRange(pixels, colour - noise, colour + noise)))
    yield from _components(inside.astype(np.uint8))


def _opened(mask: Pixels) -> Pixels:
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, block(3, 3))


def _palette(colours: Pixels, noise: int) -> list[tuple[Colour, int]]:
    """Each colour with its number of pixels, the commonest first."""
    codes, counts = np.unique(colours.astype(np.int32) @ np.array([1 << 16, 1 << 8, 1]), return_counts=True)
    palette: list[tuple[Colour, int]] = []
    for index in np.argsort(-counts)[: 20 * _MAX_COLOURS]:
        colour = np.array([codes[index] >> 16, codes[index] >> 8 & 255, codes[index] & 255], float)
        if counts[index] >= MIN_SIDE**2 / 2 and all(apart(colour, other) > noise for other, _ in palette):
            palette.append((colour, int(counts[index])))
    return palette[:_MAX_COLOURS]


def _components(mask: Pixels) -> Iterator[tuple[list[int], Pixels]]:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask, connectivity=4)
    for label in np.flatnonzero(stats[1:, 2:4].min(axis=1) >= MIN_SIDE - 2) + 1:
        left, top, width, height, area = stats[label].tolist()
        if area >= width * height / 8:
            rect = [left, top, left + width, top + height]
            region = crop(labels, rect) == label
            yield rect, region
            # A region may spill into something of its own colour. Most of its rows and columns still end at the box.
            ends = [(region, 1), (region, 0), (region[:, ::-1], 1), (region[::-1], 0)]
            insets = [int(np.median(own.argmax(axis=axis))) for own, axis in ends]
            body = [left + insets[0], top + insets[1], rect[2] - insets[2], rect[3] - insets[3]]
            if max(insets) > _SNAP and min(size_of(body)) > 8 * MIN_SIDE:
                yield body, crop(labels, body) == label


def across_side(pixels: Pixels, rect: Rect, side: int, inward: int, outward: int) -> Pixels:
    """The rows of pixels along the middle of a side, from the inside out. There are fewer at the picture's rim."""
    whole, axis = snapped(rect), side % 2
    length, depth = whole[3 - axis] - whole[1 - axis], whole[axis + 2] - whole[axis]
    corner = min(depth // 2, length * 2 // 5, max(length // 6, 32))
    strip = list(whole)
    strip[1 - axis], strip[3 - axis] = whole[1 - axis] + corner, whole[3 - axis] - corner
    before, after = (outward, inward) if side < RIGHT else (inward, outward)
    strip[axis], strip[axis + 2] = whole[side] - before, whole[side] + after
    patch = crop(pixels, strip)
    rows = (patch if axis else patch.transpose(1, 0, 2))[:: -1 if side < RIGHT else 1]
    return rows[:, :: rows.shape[1] // 200 + 1].astype(np.float32)


def _edge(soft: Pixels, rect: list[int], side: int, noise: int) -> int | None:
    """Where a side really is: at the first strong step outwards. `None` if it is not straight, or not there."""
    if abs(rect[side] - bounds(soft)[side]) <= 2:
        return bounds(soft)[side]
    rows = across_side(soft, rect, side, 2, _SNAP + 1)
    if len(rows) < 3 or not rows.shape[1]:
        return None
    strengths = np.quantile(np.abs(np.diff(rows, axis=0)).max(axis=2), 1 - _STRAIGHT, axis=1)
    if strengths.max() <= noise:
        return _faint_edge(soft, rect, side, noise)
    first = int(np.argmax(strengths > max(noise, strengths.max() / (4 if noise == 1 else 2.5))))
    # A soft edge takes two steps, and lies at the larger. So does a thin border, whose second step goes back.
    means = np.diff(np.median(rows, axis=1), axis=0)
    is_soft = first + 1 < len(means) and means[first + 1] @ means[first] > means[first] @ means[first]
    return rect[side] + (first + is_soft - 1) * (-1 if side < RIGHT else 1)


def _covered_edge(soft: Pixels, rect: list[int], side: int) -> int | None:
    """Finds a side that is covered: the clearest straight edge just past the ends of the two sides that meet it."""
    axis, is_first = side % 2, side < RIGHT
    light = (soft[..., 0].T if axis else soft[..., 0]).astype(np.int16)
    light, start = (light[:, ::-1], light.shape[1] - rect[side]) if is_first else (light, rect[side])
    near, far = rect[1 - axis], rect[3 - axis]
    if near < 2 or far + 2 > len(light):
        return None
    runs = [np.abs(light[at + 1, start:] - light[at - 2, start:]) > _CLEAR for at in (near, far)]
    end = start + max(int(np.argmin(run)) for run in runs if run.size) if runs[0].size else start
    strip = light[near:far, max(end - 2, 0) : end + _MAX_RADIUS]
    if end == start or strip.shape[1] < 2:
        return None
    shares = (np.abs(np.diff(strip, axis=1)) > _CLEAR).mean(axis=0)
    at = end - 1 + int(shares.argmax())
    return None if shares.max() < (1 - _STRAIGHT) / 2 else light.shape[1] - at if is_first else at


def _faint_edge(soft: Pixels, rect: list[int], side: int, noise: int) -> int | None:
    """Finds a faint edge that compression has blurred. Unlike a shadow, it is flat on both sides."""
    light = np.median(across_side(soft, rect, side, _SNAP + 1, _SNAP + 3)[..., 0], axis=1)
    change = np.abs(light - light[0])
    if len(light) < 2 * _SNAP + 4 or change[-1] <= noise + 1 or max(np.ptp(light[:3]), np.ptp(light[-4:])) > 1:
        return None
    return rect[side] + (int(np.argmax(change >= change[-1] / 2)) - _SNAP - 1) * (-1 if side < RIGHT else 1)


def _box(pixels: Pixels, inner: list[int], own: Pixels, noise: int) -> Item:
    colour, share = commonest(own, noise + 0.5)
    fill = written(colour)
    if share < 0.95:
        blend = gradient_in(pixels, inner, [], noise)
        if blend and blend.span > 4 * noise:
            fill = written_gradient(blend)
        elif share < _FLAT and commonest(own, _FRAY if noise > 1 else noise)[1] < _FRAYED_FLAT:
            fill = ""
    borders = tuple(_border(pixels, inner, side, noise) if fill else None for side in FOUR)
    first = next(filter(None, borders), None)
    borders = tuple(
        (own[0], first[1]) if own and first and same_paint(own[1], first[1], 12) else own for own in borders
    )
    widths = [border[0] if border else 0 for border in borders]
    rect = [
        float(edge + (width if side >= RIGHT else -width))
        for side, (edge, width) in enumerate(zip(inner, widths, strict=True))
    ]
    return Item(kind="box" if fill else "image", rect=rect, fill=fill, borders=borders)


def written_gradient(blend: Gradient) -> str:
    return f"linear-gradient({blend.angle}deg, {written(blend.ends[0])}, {written(blend.ends[1])})"


def _border(pixels: Pixels, inner: list[int], side: int, noise: int) -> Border:
    rows = across_side(pixels, inner, side, 2, _MAX_BORDER + 2)
    if len(rows) < 5:
        return None
    fill, _, *outside = np.median(rows, axis=1)
    contrast = apart(outside[0], fill)
    ripple = 2 + (contrast / 4 if noise > 1 else 0)
    width = next((n for n, colour in enumerate(outside) if abs((colour - outside[0]) @ LUMA) > ripple), 0)
    if not 0 < width < len(outside) - 1:
        return None
    colour, ground = outside[width // 2], outside[width + 1]
    is_between = np.minimum(fill, ground) - _BORDER_LEVELS <= colour
    is_between &= colour <= np.maximum(fill, ground) + _BORDER_LEVELS
    is_sharp = apart(outside[width - 1], outside[width]) > max(apart(colour, ground) / 3, _BORDER_LEVELS / 2)
    is_even = np.abs(rows[2 + width // 2] - colour).max(axis=1).mean() < contrast / 2
    return (width, written(colour)) if is_sharp and is_even and not is_between.all() else None
