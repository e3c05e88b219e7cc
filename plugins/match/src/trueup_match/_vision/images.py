"""Finds the app's photographs and icons in the design, at their own size or at another."""

from collections.abc import Sequence

import cv2
import numpy as np

from trueup_match._vision.pixels import (
    Pixels,
    Rect,
    block,
    bounds,
    commonest,
    crop,
    grown,
    intersection,
    likeness,
    moved,
    muted,
    share_inside,
    size_of,
    snapped,
    union,
)
from trueup_match._vision.text.glyphs import peaks

_SAME, _LIKE, _AKIN = 0.93, 0.8, 0.66
"""Correlations: of the same pixels, of the same drawing anywhere, and of one that is where it was expected."""
_COARSE, _FINE = 32, 128
"""Pixels a side, to which an image is shrunk to be looked for, and then to be measured."""
_RATIOS = tuple(1.09**step for step in range(-10, 11))
_OTHER_COLOURS = 0.1
"""What a match loses of its correlation if its colours differ."""
_SMALLEST = 6
_ROW_REACH = (250, 50)
_REACH = (500, 160)
"""Pixels across and down from where it is expected, within which it is looked for."""


def _relief(pixels: Pixels) -> Pixels:
    """The strength of the edges at each pixel, whatever the colours."""
    small = muted(pixels).astype(np.float32)
    slopes = [cv2.Sobel(small, cv2.CV_32F, x, 1 - x, borderType=cv2.BORDER_REPLICATE) for x in (0, 1)]
    steepness: Pixels = cv2.sqrt(cv2.transform(slopes[0] ** 2 + slopes[1] ** 2, np.ones((1, 3))))
    return cv2.GaussianBlur(cv2.sqrt(steepness + 16), (0, 0), 0.7)


def _resized(pixels: Pixels, size: Sequence[float]) -> Pixels:
    return cv2.resize(pixels, [max(round(length), 3) for length in size], interpolation=cv2.INTER_AREA)


class _Search:
    def __init__(self, levels: list[Pixels], image: Pixels) -> None:
        self._levels = levels
        self._image = image
        self._tints = _resized(image, (4, 4))
        self._areas: dict[tuple[float, ...], Pixels] = {}

    def best(self, area: Rect, sizes: Sequence[Sequence[float]], side: float) -> tuple[float, Rect]:
        """The best place in the area, at one of those sizes. A place far from the middle loses a near tie."""
        found: tuple[float, Rect] = (0, area)
        for width, height in sizes:
            level = int(np.clip(np.log2(np.sqrt(width * height) / side) + 0.3, 0, len(self._levels) - 1))
            while level and min(width, height) / 2**level < _SMALLEST:
                level -= 1
            relief, left, top = self._relief_of(area, level)
            template = _relief(_resized(self._image, (width / 2**level, height / 2**level)))
            inset = 2 if min(template.shape) > 16 else 0
            template = template[inset : len(template) - inset, inset : template.shape[1] - inset]
            if template.std() < 0.1 or any(np.greater(template.shape, relief.shape)):
                continue
            for score, x, y in peaks(likeness(relief, template, 0.05), 3):
                corner = [(left + x - inset) * 2**level, (top + y - inset) * 2**level]
                rect = [*corner, corner[0] + width, corner[1] + height]
                away = sum(abs(rect[n] + rect[n + 2] - area[n] - area[n + 2]) for n in (0, 1))
                # A small patch of outline fits in many places.
                score = min(score, 1) - 0.1 * away / (away + 200) - 4 / template.size**0.75
                if score > found[0]:
                    found = max(found, (score - self._discolouration(rect, level), rect))
        return found

    def _discolouration(self, rect: Rect, level: int) -> float:
        """A penalty for other colours. It tells an icon from a corner of its tile, yet finds a recoloured one."""
        patch = crop(self._levels[level], [edge / 2**level for edge in rect])
        if not patch.size:
            return _OTHER_COLOURS
        return _OTHER_COLOURS * min(max(float(cv2.absdiff(_resized(patch, (4, 4)), self._tints).mean()) - 6, 0) / 20, 1)

    def _relief_of(self, area: Rect, level: int) -> tuple[Pixels, int, int]:
        """The edge strengths of an area, padded past the image's ends, since a drawing may run off them."""
        left, top, right, bottom = snapped([edge / 2**level for edge in area])
        if (key := (left, top, right, bottom, level)) not in self._areas:
            size = (max(right - left, 1), max(bottom - top, 1))
            centre = (left + (size[0] - 1) / 2, top + (size[1] - 1) / 2)
            self._areas[key] = _relief(cv2.getRectSubPix(self._levels[level], size, centre))
        return self._areas[key], left, top


class ImageFinder:
    def __init__(self, design: Pixels) -> None:
        self._levels = [design]
        self._found: dict[int, Rect] = {}
        """Where each node was last found, by its number. A later reading looks there first."""

    def row(self, shot: Pixels, first: Rect, count: int, expected: Rect) -> list[list[float]]:
        """The places of an icon that is drawn `count` times in a line, from the left. Empty if there is none."""
        area = snapped(intersection(grown(expected, *_ROW_REACH), bounds(self._levels[0])))
        icon, (width, height) = crop(shot, first), size_of(snapped(first))
        if min(width, height) < _SMALLEST or any(np.less_equal(size_of(area), (width, height))):
            return []
        scores = likeness(_relief(crop(self._levels[0], area)), _relief(icon), 0.05)
        is_peak = (scores == cv2.dilate(scores, block(int(width) | 1, int(height) | 1))) & (scores > _AKIN)
        tops, lefts = np.nonzero(is_peak)
        lines = [np.sort(lefts[np.abs(tops - top) <= 1]) for top in tops]
        rows = [
            (abs(area[1] + top - expected[1]) + abs(area[0] + line[n] - expected[0]) / 4, int(top), run.tolist())
            for top, line in zip(tops, lines, strict=True)
            for n in range(len(line) - count + 1)
            if np.ptp(np.diff(run := line[n : n + count])) <= 2
        ]
        _, y, xs = min(rows, default=(0, 0, []))
        return [moved([0, 0, width, height], (area[0] + x, area[1] + y)) for x in xs]

    def find(self, number: int, shot: Pixels, rect: Rect, shifts: Sequence[Sequence[float]]) -> Rect | None:
        """Where the design has what the screenshot has in `rect`."""
        whole = snapped(rect)
        size = size_of(whole)
        if min(size) < _SMALLEST:
            return None
        while len(self._levels) < 6 and min(self._levels[-1].shape[:2]) > 2 * _SMALLEST:
            last = self._levels[-1]
            self._levels.append(
                cv2.resize(
                    last[: len(last) // 2 * 2, : last.shape[1] // 2 * 2],
                    None,
                    fx=0.5,
                    fy=0.5,
                    interpolation=cv2.INTER_AREA,
                )
            )
        search = _Search(self._levels, crop(shot, whole))
        places = [moved(whole, shift) for shift in dict.fromkeys(map(tuple, shifts))]
        score, found = max(search.best(grown(place, 6), [size], _FINE) for place in places)
        if score < _SAME and (known := self._found.get(number)):
            score, found = max((score, found), _refined(search, known, size))
        elif score < _SAME:
            score, found = _anywhere_near(search, places, size)
        is_expected = any(min(share_inside(found, place), share_inside(place, found)) > 0.5 for place in places)
        if score < (_AKIN if is_expected or number in self._found else _LIKE):
            return None
        self._found[number] = found
        return found


def _anywhere_near(search: _Search, places: Sequence[Rect], size: Sequence[float]) -> tuple[float, Rect]:
    reach = [min(most, 60 + 6 * max(size)) + 0.7 * length for most, length in zip(_REACH, size, strict=True)]
    area = grown(union(places), *reach)
    best = search.best(area, [size], _COARSE)
    for stretches in ([(r, r) for r in _RATIOS], [(1, r) for r in _RATIOS[4:-4]]):
        if best[0] < _LIKE:
            sizes = [(size[0] * x, size[1] * y) for x, y in stretches]
            best = max(best, search.best(area, [size for size in sizes if min(size) >= 8], _COARSE))
    return _refined(search, best[1], size) if best[0] > _AKIN - 0.2 else best


def _refined(search: _Search, rough: Rect, own: Sequence[float]) -> tuple[float, Rect]:
    area = grown(rough, 4 + 0.08 * max(size_of(rough)))
    best = search.best(area, [snapped(size_of(rough))], _FINE)
    is_stretched = abs(size_of(rough)[0] / own[0] - size_of(rough)[1] / own[1]) > 0.04
    for step in (0.045, 0.022, 0.01, 0.005):
        width, height = size_of(best[1])
        heights = [height + way * max(step * height, 1) for way in (1, -1)]
        sizes = [snapped((width if is_stretched else height * own[0] / own[1], height)) for height in heights]
        best = max(best, search.best(area, sizes, _FINE))
    same = search.best(area, [own], _FINE)
    return same if same[0] > best[0] - 0.015 else best


def drawn_part(shot: Pixels, rect: Rect) -> Rect | None:
    """The rectangle, cut down on an axis that its drawing does not span. `None` if it is blank."""
    ground, _ = commonest(crop(shot, grown(rect, 2)), 2)
    inked = cv2.inRange(crop(shot, rect), ground - 8, ground + 8) == 0
    if not inked.any():
        return None
    part = list(rect)
    for axis in (0, 1):
        first, last = np.flatnonzero(inked.any(axis=axis))[[0, -1]].tolist()
        if last - first < 0.45 * size_of(rect)[axis]:
            part[axis], part[axis + 2] = rect[axis] + max(first - 2, 0), min(rect[axis] + last + 3, rect[axis + 2])
    return part
