"""A text as an image has it: its style, and where each of its lines is."""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import frozen

from trueup_match._model import Word
from trueup_match._vision.pixels import Rect, union
from trueup_match._vision.text.glyphs import Glyphs, Order, Sheet, Style, Typesetter, ink_area

_PIECE = 2.5
"""Ems. A line is fitted in pieces of about this length, since rasterisers differ on where each letter goes."""
_MAX_PIECES = 5
_SAME_INK = 0.05
"""The share by which rasterisers differ in the ink of a line. One step of weight adds about 0.15."""


class Line(NamedTuple):
    words: range
    start: float
    end: float
    """Where its letters' boxes start and end, as a browser would give them."""
    baseline: float


@frozen(slots=False, eq=False)
class Setting:
    style: Style
    words: Sequence[Word]
    lines: Sequence[Line]

    @cached_property
    def sample(self) -> Line:
        """Its longest line."""
        return max(self.lines, key=lambda line: line.end - line.start)

    def order(self, line: Line, style: Style | None = None) -> Order:
        style = style or self.style
        return Order(style, style.spell([self.words[n] for n in line.words]), phase=round(line.start * 4) % 4 / 4)

    @cached_property
    def inks(self) -> list[Rect]:
        """For each line, from the top of its small letters to its baseline."""
        return [[start, y - 0.55 * self.style.size, end, y] for _, start, end, y in self.lines]

    @cached_property
    def ink(self) -> Rect:
        return union(self.inks)


class Fit(NamedTuple):
    misfit: float
    """From 0 to 1."""
    line: Line
    """Where it turned out to be."""
    advance: float
    """The length that the style gives it."""


class Compositor:
    """Lays drawn text over an image."""

    def __init__(self, sheet: Sheet, typesetter: Typesetter) -> None:
        self.sheet = sheet
        self.typesetter = typesetter

    def fits(self, setting: Setting, styles: Sequence[Style]) -> list[Fit]:
        """How well the setting's longest line fits in each of the styles."""
        drawn = self.typesetter.many(setting.order(setting.sample, style) for style in styles)
        return [self.fit(setting.sample, glyphs, setting.style.size) for glyphs in drawn]

    def weight_error(self, setting: Setting, style: Style) -> float:
        """As a logarithm: how much more or less ink its longest line has than that style would give it."""
        _, start, end, baseline = setting.sample
        [glyphs] = self.typesetter.many([setting.order(setting.sample, style)])
        seen = self.sheet.ink_area([start - 1, baseline - glyphs.rise - 2, end + 1, baseline])
        own = ink_area(glyphs.cover[: int(glyphs.baseline)])
        return max(abs(math.log(seen / own)) - _SAME_INK, 0) if seen and seen > 0 and own > 0 else 0

    def fit(self, line: Line, glyphs: Glyphs, size: float, max_pieces: int = _MAX_PIECES) -> Fit:
        advance = max(glyphs.advance, 1)
        count = max(math.ceil(advance / (_PIECE * size)), 2 if advance > 2 * size else 1)
        stretch, reach = (line.end - line.start) / advance, 2 + size / 8
        places, shifts, hits = [], [], []
        for number in sorted({round(index) for index in np.linspace(0, count - 1, min(count, max_pieces))}):
            middle = (number + 0.5) * advance / count
            x = line.start + middle * (stretch - 1)
            starts = [x - reach, line.baseline - 1 - size // 30, x + reach, line.baseline + 1 + size // 30]
            hits.append(self.sheet.near(glyphs, round(max(0.8, size / 36), 1), starts, (number, count)))
            places.append(middle)
            shifts.append(hits[-1].x)
        scores = np.array([hit.score for hit in hits])
        weights = np.maximum(scores - scores.max() + 0.3, 0.01)
        middle, shift = np.average(places, weights=weights), np.average(shifts, weights=weights)
        apart = np.subtract(places, middle)
        slope = float((weights * apart) @ shifts / ((weights * apart) @ apart)) if count > 1 else 0
        start = float(shift - slope * middle)
        baseline = float(np.average([hit.y for hit in hits], weights=weights))
        found = Line(line.words, start, start + advance * (1 + slope), baseline)
        # A piece with a space in it fits badly if the two differ on the width of a space.
        misfits = np.sort(np.maximum(1 - scores, 0))
        return Fit(float(np.minimum(misfits, 2 * misfits[len(misfits) // 3] + 0.02).mean()), found, advance)
