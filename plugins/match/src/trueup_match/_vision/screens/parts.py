"""Cuts a picture into what it paints, knowing nothing of it: flat fills, and the marks on them."""

from collections.abc import Iterator
from typing import Literal

import cv2
import numpy as np
from attrs import frozen

from trueup_match._vision.pixels import Colour, Pixels, Rect, block, commonest, crop, grey, grown, steps

_MIN_FILL = 300
_MIN_MARK = 5
_INK = 24
"""Levels between a mark and its ground."""
_LINE = 48
"""An edge that runs straight for this many pixels is no part of a mark."""


@frozen(kw_only=True, eq=False)
class Part:
    kind: Literal["fill", "mark"]
    """A mark is a line of text, an icon or a photo."""
    rect: Rect
    colour: Colour
    thumbnail: Pixels
    """For a mark: its ink as a unit vector, which does not depend on its size or colour."""


def parts_of(pixels: Pixels, noise: float) -> list[Part]:
    across, down = steps(pixels)
    marks = [_mark(pixels, rect) for rect in marks_in(across, down)]
    return [*_fills(pixels, cv2.max(across, down) > noise + 1, marks), *marks]


def marks_in(across: Pixels, down: Pixels, known: Pixels | None = None) -> Iterator[Rect]:
    """The bounds of the marks, from the result of `steps`. Pixels where `known` is set are ignored."""
    upright, level = ((ink > _INK).astype(np.uint8) for ink in (across, down))
    lines: Pixels = cv2.morphologyEx(upright, cv2.MORPH_OPEN, block(1, _LINE + 1))
    lines |= cv2.morphologyEx(level, cv2.MORPH_OPEN, block(_LINE + 1, 1))
    ink = cv2.subtract(upright | level, cv2.dilate(lines, block(3, 3)))
    if known is not None:
        ink[known > 0] = 0
    _, _, stats, _ = cv2.connectedComponentsWithStats(cv2.morphologyEx(ink, cv2.MORPH_CLOSE, block(15, 3)))
    for left, top, width, height, area in stats[1:].tolist():
        if min(width, height) > _MIN_MARK and area > max(0.15 * width * height, 40):
            yield [left, top, left + width - 1, top + height - 1]


def ink_of(pixels: Pixels, rect: Rect) -> tuple[Colour, Pixels]:
    """The colour of a mark, and how far each of its pixels is from the ground."""
    ground, _ = commonest(crop(pixels, grown(rect, 3)), 3)
    patch = crop(pixels, rect).astype(np.float32)
    depth = grey(np.abs(patch - ground).astype(np.float32))
    return np.median(patch[depth >= 0.93 * depth.max()], axis=0), depth


def _mark(pixels: Pixels, rect: Rect) -> Part:
    colour, depth = ink_of(pixels, rect)
    thumbnail = cv2.resize(depth, (32, 6), interpolation=cv2.INTER_AREA).ravel()
    thumbnail -= 0.9 * thumbnail.mean()
    return Part(kind="mark", rect=rect, colour=colour, thumbnail=thumbnail / (np.linalg.norm(thumbnail) + 1e-6))


def _fills(pixels: Pixels, edges: Pixels, marks: list[Part]) -> Iterator[Part]:
    flat = (~edges).astype(np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(flat, connectivity=4)
    inked = np.zeros_like(flat)
    for mark in marks:
        crop(inked, grown(mark.rect, 1))[:] = 1
    for label in np.flatnonzero(stats[:, cv2.CC_STAT_AREA] >= _MIN_FILL).tolist():
        left, top, width, height, _ = stats[label].tolist()
        # The first row and column of a fill are its edge, unless the picture starts there.
        rect = [max(left - 1, 0), max(top - 1, 0), left + width, top + height]
        own = crop(labels, rect) == label
        if label and min(width, height) > _MIN_MARK and not crop(inked, rect).all():
            colour, share = commonest(crop(pixels, rect)[own], 3)
            if share > 0.6:
                yield Part(kind="fill", rect=rect, colour=colour, thumbnail=np.zeros(32 * 6, np.float32))
