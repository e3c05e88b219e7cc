"""Separates the letters of each recognised line from their background."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import pairwise

import cv2
import numpy as np
from attrs import frozen

from trueup_match._outline.picture.ocr import Recognised, Word
from trueup_match._vision.pixels import Colour, Pixels, block, bounds, commonest, grown, intersection, muted, snapped

MARKER = re.compile(r"\d{1,2}[.)]")
"""Matches the number of an item in a numbered list."""
_MARGIN = 3
"""Pixels around a recognised line. What reaches their rim is a border or a neighbour, and no letter."""
_INKED = 0.3
"""The share of the strongest contrast from which a pixel belongs to a letter."""
_MIN_CONTRAST = 12
_MIN_HEIGHT = 5
_SPACE = 0.25
"""Of a line's height: a gap this wide may part an icon from the words."""
_APART = 1.2
"""Of a line's height: words this far apart are separate texts, such as the links of a menu."""


@frozen(kw_only=True, eq=False)
class Ink:
    """One line of text."""

    text: str
    confidence: float
    """The OCR's confidence, from 0 to 1."""
    origin: tuple[int, int]
    """Where its patch starts on the picture."""
    patch: Pixels
    ground: Colour
    coverage: Pixels
    """How much of each pixel of the patch the letters cover, from 0 to about 1."""
    box: list[float]
    """The tight bounds of the letters, on the patch."""
    underline: Pixels
    """A mask of the pixels of the patch that are an underline."""

    @property
    def mask(self) -> Pixels:
        return (self.coverage > 0) | self.underline


def inks_of(pixels: Pixels, line: Recognised) -> Iterator[Ink]:
    words = [word for word in line.words if not _is_pictogram(word.text)]
    left, top, right, bottom = snapped(intersection(grown(line.rect, _MARGIN), bounds(pixels)))
    patch = pixels[top:bottom, left:right]
    if not words or min(patch.shape[:2]) <= 2 * _MARGIN:
        return
    ground, _ = commonest(patch[_MARGIN:-_MARGIN], 4)
    plain = muted(ground.reshape(1, 1, 3).astype(np.uint8)).astype(np.float32)
    contrast = np.linalg.norm(muted(patch) - plain, axis=2)
    strongest = float(np.quantile(contrast[_MARGIN:-_MARGIN, _MARGIN:-_MARGIN], 0.98))
    if strongest < _MIN_CONTRAST:
        return
    letters, underline = _letters((contrast > _INKED * strongest).astype(np.uint8))
    for start, end, text in _phrases(letters, words, left):
        first, last = max(start - _MARGIN, 0), end + _MARGIN
        own = letters.copy()
        own[:, :start] = own[:, end:] = 0
        coverage = (contrast * cv2.dilate(own, block(3, 3)) * (1 - underline))[:, first:last]
        coverage = np.minimum(coverage / np.quantile(contrast[own > 0], 0.95), 1)
        box = _tight(coverage, own[:, first:last])
        if box[3] - box[1] >= _MIN_HEIGHT:
            yield Ink(
                text=text, origin=(left + first, top), patch=patch[:, first:last], ground=ground, coverage=coverage,
                box=box, confidence=line.confidence, underline=underline[:, first:last] > 0,
            )  # fmt: skip


def _is_pictogram(word: str) -> bool:
    """Stars, arrows and bullets are mostly images, and few fonts have them."""
    return all(letter in "•·●" or (unicodedata.category(letter) in ("So", "Sm") and letter > "ÿ") for letter in word)


def _letters(inked: Pixels) -> tuple[Pixels, Pixels]:
    """Masks of the letters, and of their underline."""
    height, width = inked.shape
    strokes = cv2.morphologyEx(inked, cv2.MORPH_OPEN, block(height * 3 // 2 | 1, 1), borderValue=0)
    count, labels, stats, centres = cv2.connectedComponentsWithStats(inked - strokes)
    x, y, across, down = stats[:, :4].T
    is_inside = (x > 0) & (y > 0) & (x + across < width) & (y + down < height)
    is_letter = is_inside & (np.abs(centres[:, 1] - height / 2) < height / 2 - _MARGIN) & (np.arange(count) > 0)
    strokes[: height // 2] = 0
    strokes[strokes[:, [0, -1]].any(axis=1)] = 0
    return is_letter[labels].astype(np.uint8), strokes


def _phrases(letters: Pixels, words: list[Word], left: int) -> Iterator[tuple[int, int, str]]:
    """The first and last column, and the words, of each separate text. Ink beside them, as of an icon, is left out."""
    columns, rows = np.flatnonzero(letters.any(axis=0)), np.flatnonzero(letters.any(axis=1))
    if not len(columns):
        return
    height = rows[-1] - rows[0] + 1
    gaps = np.diff(columns) - 1
    # Letters that are spaced out have spaces that are wider still.
    usual = float(np.median(gaps[gaps > 0])) if (gaps > 0).sum() > 3 else 0
    is_break = gaps > _APART * height + 2 * usual
    if len(words) > 1 and MARKER.fullmatch(words[0].text):  # it hangs beside its paragraph
        is_break |= (gaps > _APART * height / 2) & (columns[:-1] < words[1].left - left)
    for run in np.split(columns, np.flatnonzero(is_break) + 1):
        own = [word for word in words if run[0] - 2 <= (word.left + word.right) / 2 - left <= run[-1] + 2]
        if not own:
            continue
        cuts = [0, *(np.flatnonzero(np.diff(run) > _SPACE * height + usual) + 1), len(run)]
        clusters = [(int(run[start]), int(run[end - 1]) + 1) for start, end in pairwise(cuts)]
        first, last = own[0].left - left + _SPACE * height, own[-1].right - left - _SPACE * height
        if kept := [(start, end) for start, end in clusters if end > first and start < last]:
            yield kept[0][0], kept[-1][1], " ".join(word.text for word in own)


def _tight(coverage: Pixels, letters: Pixels) -> list[float]:
    """The letters' bounds to a fraction of a pixel, judged by how much of the outermost pixels is covered."""
    edges = []
    for axis in (0, 1):
        strongest = np.pad(coverage.max(axis=axis), 1)
        first, last = np.flatnonzero(letters.any(axis=axis))[[0, -1]] + 1
        edges.append(
            (first - strongest[first] - strongest[first - 1], last - 1 + strongest[last] + strongest[last + 1])
        )
    (left, right), (top, bottom) = edges
    return [float(edge) for edge in (left, top, right, bottom)]


def erased(pixels: Pixels, inks: list[Ink]) -> Pixels:
    """The picture without its text."""
    bare = pixels.copy()
    for ink in inks:
        (left, top), (height, width) = ink.origin, ink.coverage.shape
        patch = bare[top : top + height, left : left + width]
        mask = cv2.dilate(ink.mask.astype(np.uint8), block(3, 3))
        if commonest(patch[mask == 0], 4)[1] > 0.7:
            # Compression leaves a fringe around the letters.
            is_fringe = np.abs(patch - ink.ground).max(axis=2) < 2 * _MIN_CONTRAST
            patch[(mask > 0) | (is_fringe & (cv2.dilate(mask, block(5, 5)) > 0))] = ink.ground
        else:
            patch[:] = cv2.inpaint(patch, mask, 2, cv2.INPAINT_TELEA)
    return bare
