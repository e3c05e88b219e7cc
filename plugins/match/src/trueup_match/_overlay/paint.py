"""Compares all that is not text, tile by tile. A tile agrees if it does at the shift of any piece near it."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np
from attrs import frozen

from trueup_match._overlay.layers import Layers, patch
from trueup_match._overlay.pieces import Piece
from trueup_match._vision.pixels import BOTTOM, TOP, Colour, Pixels, Rect, block, crop, grown, moved, snapped

_TILE = 16
_BAND = 16 * _TILE
_MAX_SHIFTS = 12
_SLACK = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (7, 7))
"""An edge may be 3 px off."""
_PAD = 8
"""Pixels beyond a band that blurring and the slack reach."""
_LEVELS = 6
"""A pixel differs if it is this far outside the range of the other picture's pixels around it."""
_SMOOTHING = 0.3
"""The share of a thin line's contrast that it loses when it falls between two pixels."""
_DEEPEST = 0.9
"""The quantile of a region's differences that is taken as its strength, since a shadow's fade out to nothing."""
_MIN_AREA = 12
"""Pixels. A smaller region is a speck."""
_GATHER = 9
"""Regions that are closer than this are one."""


@frozen(kw_only=True)
class Region:
    rect: Rect
    """On the screenshot."""
    there: Rect
    """In the design."""
    area: int
    levels: float
    """How much its most different part differs, in levels of 255."""
    mass: float
    """Its area, times the levels by which most of it differs."""
    is_: Colour
    want: Colour


@frozen(kw_only=True)
class _Side:
    """One picture, ready to be compared."""

    pixels: Pixels
    smooth: Pixels
    is_ignored: Pixels

    @classmethod
    def of(cls, pixels: Pixels, ignored: Sequence[Rect], is_lossy: bool) -> "_Side":
        smooth = cv2.GaussianBlur(pixels, (3, 3), 0)
        if is_lossy:
            light, red, blue = cv2.split(cv2.cvtColor(smooth, cv2.COLOR_RGB2YCrCb))
            smooth = cv2.merge([light, *(cv2.GaussianBlur(hue, (0, 0), 2.5) for hue in (red, blue))])
        is_ignored = np.zeros(pixels.shape[:2], np.uint8)
        for rect in ignored:
            crop(is_ignored, rect)[:] = 1
        return cls(pixels=pixels, smooth=smooth, is_ignored=is_ignored)


def regions(layers: Layers, pieces: Sequence[Piece], ignored: Sequence[tuple[Rect, Rect]]) -> list[Region]:
    """The regions that differ. `ignored` holds pairs of rectangles, on the screenshot and in the design."""
    shot, design = (
        _Side.of(pixels, [pair[side] for pair in ignored], layers.is_lossy)
        for side, pixels in enumerate((layers.degraded, layers.design))
    )
    found = [piece for piece in pieces if piece.matches]
    own = [(piece.rect, snapped([*piece.shift, 0, 0])[:2]) for piece in found]
    back = [(moved(rect, shift), [-shift[0], -shift[1]]) for rect, shift in own]
    return [*_differing(shot, design, own, is_design=False), *_differing(design, shot, back, is_design=True)]


def _differing(
    one: _Side, other: _Side, moves: Sequence[tuple[Rect, list[int]]], *, is_design: bool
) -> Iterator[Region]:
    """What `one` has and `other` lacks."""
    height, width = one.is_ignored.shape
    moves = sorted(moves, key=lambda move: move[0][TOP])
    spans = np.array([[rect[TOP], rect[BOTTOM]] for rect, _ in moves]).reshape(-1, 2)
    levels = np.zeros((height + _BAND, width + _TILE), np.uint8)
    shifts = np.zeros((len(levels) // _TILE, levels.shape[1] // _TILE, 2), int)
    columns = -(-width // _TILE)
    for top in range(0, height, _BAND):
        rect = [0, top, columns * _TILE, top + _BAND]
        best, least = crop(levels, rect), np.full((_BAND // _TILE, columns), np.inf)
        for shift in _shifts_near(moves, spans, top):
            excess = _excess(one, other, rect, shift, is_design=is_design)
            counts = cv2.resize((excess > 0).astype(np.float32), least.shape[::-1], interpolation=cv2.INTER_AREA)
            is_better = counts < least
            least[is_better] = counts[is_better]
            shifts[top // _TILE : (top + _BAND) // _TILE, :columns][is_better] = shift
            np.copyto(best, excess, where=is_better.repeat(_TILE, 0).repeat(_TILE, 1))
            if not least.any():
                break
    levels = levels[:height, :width]
    differs = (levels > 0).view(np.uint8)
    if not differs.any():
        return
    _, labels, stats, _ = cv2.connectedComponentsWithStats(
        cv2.morphologyEx(differs, cv2.MORPH_CLOSE, block(_GATHER, _GATHER))
    )
    for label, (left, top, across, down, _) in enumerate(stats[1:].tolist(), 1):
        rect = [left, top, left + across, top + down]
        inside = (crop(labels, rect) == label) & (crop(differs, rect) > 0)
        if (area := int(inside.sum())) < _MIN_AREA:
            continue
        shift = shifts[(top + down // 2) // _TILE, (left + across // 2) // _TILE].tolist()
        colours = [
            np.median(pixels[inside], axis=0)
            for pixels in (crop(one.pixels, rect), patch(other.pixels, moved(rect, shift)))
        ]
        yield Region(
            rect=moved(rect, shift) if is_design else rect, there=rect if is_design else moved(rect, shift),
            area=area, mass=area * float(np.median(crop(levels, rect)[inside])),
            levels=float(np.quantile(crop(levels, rect)[inside], _DEEPEST)),
            is_=colours[is_design], want=colours[not is_design],
        )  # fmt: skip


def _shifts_near(moves: Sequence[tuple[Rect, list[int]]], spans: Pixels, top: int) -> list[tuple[int, int]]:
    """The shifts to try for a band: those of the pieces in it and next to it, and zero."""
    first, last = np.searchsorted(spans[:, 0], [top, top + _BAND])
    near = {
        *np.flatnonzero((spans[:, 0] < top) & (spans[:, 1] > top)).tolist(),
        *range(max(first - 4, 0), min(last + 4, len(moves))),
    }
    own = [moves[number][1] for number in sorted(near)]
    distinct: list[tuple[int, int]] = [(0, 0)]
    for x, y in [*own, *([0, y] for _, y in own)]:
        if all(max(abs(x - other_x), abs(y - other_y)) > 1 for other_x, other_y in distinct):
            distinct.append((x, y))
    return distinct[:_MAX_SHIFTS]


def _excess(one: _Side, other: _Side, rect: Rect, shift: Sequence[int], *, is_design: bool) -> Pixels:
    """For each pixel, by how many levels it differs. 0 where that is too little to see."""
    wide = grown(rect, _PAD)
    own, there = patch(one.smooth, wide), patch(other.smooth, moved(wide, shift))
    low, high = cv2.erode(there, _SLACK), cv2.dilate(there, _SLACK)
    beyond = cv2.max(cv2.subtract(low, own), cv2.subtract(own, high))
    beyond = cv2.addWeighted(beyond, 1, cv2.subtract(high, low), -_SMOOTHING, 0)
    first, second, third = cv2.split(beyond)
    excess = cv2.max(cv2.max(first, second), third)
    is_ignored = patch(one.is_ignored, wide) | patch(other.is_ignored, moved(wide, shift))
    excess[(excess <= _LEVELS) | (is_ignored > 0)] = 0
    if not is_design:
        # A design may stop short of the page's end.
        excess[max(len(other.smooth) - len(_SLACK) // 2 - int(wide[TOP]) - shift[1], 0) :] = 0
    excess[:, max(other.smooth.shape[1] - int(wide[0]) - shift[0], 0) :] = 0
    return np.asarray(excess[_PAD:-_PAD, _PAD:-_PAD])
