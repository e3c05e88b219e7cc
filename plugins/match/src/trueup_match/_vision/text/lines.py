"""Finds what may be lines of text in an image, knowing neither their words nor their font."""

from collections.abc import Iterator

import cv2
import numpy as np
from attrs import frozen

from trueup_match._vision.pixels import Pixels, Rect, block, crop, grey, grown, share_inside

_THICKEST_STROKE = 15
"""Pixels. Larger letters are found in a copy of half the size."""
_MIN_INK = 9
"""Levels between a stroke and its ground. JPEG's noise stays under it."""
_MIN_LETTER, _TALLEST_LETTER = 4, 70
_MIN_FILL = 0.14
"""A wide shape that fills less of its bounds is the border of a button or a field."""
_MAX_LINES = 4
"""The most lines into which one chain of touching shapes is split."""
_WORD_GAP = 0.7
"""A letter reaches this share of its height to either side for its neighbours."""
_X_HEIGHT = 0.72
"""Of most fonts, as a share of the height of their tall letters."""
_LIGHT, _DARK = 205, 70
"""On a photograph, text is nearly always lighter or darker than these levels."""


@frozen(kw_only=True, eq=False)
class TextLine:
    rect: Rect
    """Around its ink."""
    baseline: float
    heights: tuple[float, ...]
    """What the height of its tall letters may be. A line of capitals looks like a larger one of small letters."""
    polarity: int
    """1 for light on dark, and -1 for dark on light."""
    contrast: float
    edges: Pixels
    """The left and right edge of each of its letters."""
    is_on_flat: bool


class Ink:
    """How far each pixel of a stroke is from its ground, for light text and for dark."""

    def __init__(self, pixels: Pixels) -> None:
        self.grey = grey(pixels)
        self._maps: dict[tuple[int, bool], Pixels] = {}

    def of(self, polarity: int, *, is_thick: bool = False) -> Pixels:
        if (polarity, is_thick) not in self._maps:
            side = _THICKEST_STROKE * (1 + is_thick) | 1
            operation = cv2.MORPH_TOPHAT if polarity > 0 else cv2.MORPH_BLACKHAT
            self._maps[polarity, is_thick] = cv2.morphologyEx(self.grey, operation, block(side, side))
        return self._maps[polarity, is_thick]


def lines_in(ink: Ink) -> list[TextLine]:
    """The possible lines of text, from the top of the image down. Some are not text at all."""
    found: list[TextLine] = []
    for polarity in (1, -1):
        strokes = ink.of(polarity)
        letters = _letters(strokes)
        own = list(_lines(ink, polarity, letters, 1))
        plain = letters & (ink.grey > _LIGHT if polarity > 0 else ink.grey < _DARK) & (strokes > 4 * _MIN_INK)
        half = cv2.resize(ink.of(polarity, is_thick=True), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
        more = [line for line in _lines(ink, polarity, plain, 1) if not line.is_on_flat]
        more += [line for line in _lines(ink, polarity, _letters(half), 2) if line.heights[0] > _TALLEST_LETTER / 2]
        found += own + [line for line in more if not any(_is_same(line, other) for other in own)]
    return sorted(found, key=lambda line: (line.baseline, line.rect[0]))


def _is_same(one: TextLine, other: TextLine) -> bool:
    is_level = abs(one.baseline - other.baseline) < 2.5 and abs(one.heights[0] / other.heights[0] - 1) < 0.12
    return is_level and share_inside(one.rect, grown(other.rect, 2)) > 0.9


def _letters(strokes: Pixels) -> Pixels:
    deepest = cv2.dilate(strokes, block(7, 7))
    return np.asarray(strokes > cv2.max(cv2.multiply(deepest, 0.4), np.full_like(deepest, _MIN_INK)))


def _lines(ink: Ink, polarity: int, letters: Pixels, scale: int) -> Iterator[TextLine]:
    """Each letter paints a band through its middle, and letters whose bands touch are a line."""
    stats = cv2.connectedComponentsWithStats(letters.view(np.uint8))[2][1:]
    width, height = stats[:, 2], stats[:, 3]
    is_frame = (width > 2 * height) & (stats[:, 4] < _MIN_FILL * width * height)
    stats = stats[(height >= _MIN_LETTER) & (height <= _TALLEST_LETTER) & (width < 25 * height) & ~is_frame]
    left, top, width, height = stats[:, :4].T
    reach, middle, half = (_WORD_GAP * height).astype(int), top + height // 2, height // 5
    bands = np.zeros(letters.shape, np.uint8)
    corners = np.stack([np.maximum(left - reach, 0), middle - half, left + width + reach, middle + half + 1], axis=1)
    for x0, y0, x1, y1 in corners.tolist():
        bands[y0:y1, x0:x1] = 1
    labels = cv2.connectedComponents(bands, connectivity=4)[1][middle, left]
    rects = np.stack([left, top, left + width, top + height], axis=1) * scale
    order = np.argsort(labels, kind="stable")
    for members in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1) if len(order) else ():
        for row, baseline, stands in _rows(rects[members]):
            if line := _line(ink, polarity, row, baseline, stands, scale):
                yield line


def _rows(letters: Pixels) -> Iterator[tuple[Pixels, int, Pixels]]:
    """The letters that share a baseline, that baseline, and which of them stand on it."""
    for _ in range(_MAX_LINES):
        left, top, right, bottom = letters.T
        heights = bottom - top
        slack = max(1, int(np.sort(heights)[len(heights) // 2]) // 10)
        levels = np.unique(bottom)[:, None]
        counts = np.clip((right - left) / heights, 0.5, 4) * np.sqrt(heights)  # letters may have run together
        baseline = int(
            levels[((np.abs(bottom - levels) <= slack) @ counts + 0.1 * (bottom == levels) @ counts).argmax(), 0]
        )
        stands = np.abs(bottom - baseline) <= slack
        usual = np.sort(heights[stands])[stands.sum() // 2]
        own = (
            (top >= baseline - 1.75 * usual - 1)
            & (bottom <= baseline + 0.6 * usual + 1)
            & (bottom > baseline - usual / 2)
        )
        order = np.flatnonzero(own)[np.argsort(left[own])]
        gaps = left[order[1:]] - np.maximum.accumulate(right[order])[:-1]
        for part in np.split(order, np.flatnonzero(gaps > 3 * _WORD_GAP * usual) + 1):
            if stands[part].any():
                yield letters[part], baseline, stands[part]
        if len(letters := letters[~own]) < 2:
            return


def _line(ink: Ink, polarity: int, letters: Pixels, baseline: int, stands: Pixels, scale: int) -> TextLine | None:
    left, top, right, bottom = letters.T
    rises = np.sort(baseline - top[stands])
    tall, small = float(rises[-1]), float(rises[len(rises) // 3])
    rect = [int(left.min()), baseline - tall, int(right.max()), int(bottom.max())]
    patch = crop(ink.grey, grown(rect, 3))
    rim = np.sort(np.concatenate([patch[0], patch[-1], patch[:, 0], patch[:, -1]])).astype(int)
    ground, spread = rim[len(rim) // 2], rim[len(rim) * 4 // 5] - rim[len(rim) // 5]
    contrast = float(crop(ink.of(polarity, is_thick=scale > 1), rect).max())
    inside = crop(ink.grey, rect)
    depth = int(inside.max()) - ground if polarity > 0 else ground - int(inside.min())
    is_on_flat = spread < 0.12 * contrast + 2
    # The spaces between light letters are dark strokes, but they have the colour of the ground.
    if tall < _MIN_LETTER or depth < 0.55 * contrast or not (is_on_flat or (stands.sum() >= 3 and stands.mean() > 0.4)):
        return None
    other = (small / _X_HEIGHT,) if abs(small / _X_HEIGHT / tall - 1) > 0.12 else ()
    edges = letters[:, ::2]
    return TextLine(
        rect=rect, baseline=baseline, heights=(tall, *other), polarity=polarity, contrast=contrast, edges=edges,
        is_on_flat=bool(is_on_flat),
    )  # fmt: skip
