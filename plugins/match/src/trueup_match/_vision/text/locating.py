"""Lists the places in an image where a text's words may be."""

import unicodedata
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np
from attrs import evolve

from trueup_match._model import Word
from trueup_match._vision.pixels import Pixels
from trueup_match._vision.text.alignment import Atlas, Span, Template
from trueup_match._vision.text.glyphs import Glyphs, Style, Typesetter
from trueup_match._vision.text.lines import Ink, TextLine, lines_in
from trueup_match._vision.text.setting import Line, Setting

FOUND = 0.235
"""The right words cost under 0.2 even in another font, and other words seldom under 0.25."""
_SURE = 0.13
_RIVALS = 0.1
"""A beginning that costs this much more than the best is not followed."""
_SPARE_PLACES = 4
_SHORT_WORD = 5
"""Letters. A shorter first word is looked for together with the next."""


class Place(NamedTuple):
    cost: float
    setting: Setting
    is_alone: bool
    """Whether it has its first and last line to itself."""


class Locator:
    def __init__(self, pixels: Pixels) -> None:
        self._pixels = pixels
        self._ink = Ink(pixels)
        self._places: dict[tuple[object, ...], list[Place]] = {}

    @cached_property
    def lines(self) -> list[TextLine]:
        return lines_in(self._ink)

    @cached_property
    def _atlas(self) -> Atlas:
        return Atlas(self._ink, self.lines)

    @cached_property
    def _mirrored(self) -> Atlas:
        """Text that runs from right to left is followed in a mirror."""
        ink = Ink(np.ascontiguousarray(self._pixels[:, ::-1]))
        return Atlas(ink, lines_in(ink))

    def places(self, words: Sequence[Word], style: Style, typesetter: Typesetter, count: int) -> list[Place]:
        """Where `count` texts with these words may be, likeliest first. Other letter cases are tried if need be."""
        key = (style.spell(words), style.family, count)
        if key not in self._places:
            found: list[Place] = []
            casings: dict[str, str] = {}
            for casing in (style.casing, "uppercase", "none", "capitalize"):
                casings.setdefault(style._replace(casing=casing).spell(words), casing)
            for casing in casings.values():
                if sum(place.cost < _SURE for place in found) < count:
                    places = self._in_style(words, style._replace(casing=casing), typesetter, count)
                    found += [place._replace(cost=place.cost + 0.02 * (casing != style.casing)) for place in places]
            if not found and len(words) > 2 and len(words[0].text) < _SHORT_WORD:
                found = self._in_style(words, style, typesetter, count, is_broken=True)
            self._places[key] = sorted(found, key=lambda place: place.cost)
        return self._places[key]

    def _in_style(
        self, words: Sequence[Word], style: Style, typesetter: Typesetter, count: int, *, is_broken: bool = False
    ) -> list[Place]:
        """`is_broken`: a line may end after its first word."""
        glyphs, is_mirrored = typesetter.words(style, words), _runs_left(words)
        atlas = self._mirrored if is_mirrored else self._atlas
        shapes = [_mirror(glyph) for glyph in glyphs] if is_mirrored else glyphs
        template = Template([word.text for word in words], shapes, [word.is_spaced for word in words], style.size)
        beginnings = atlas.beginnings(template, 2 * count + _SPARE_PLACES, *([1] if is_broken else []))
        least = min((span.cost / span.columns for span in beginnings), default=0)
        found: list[Place] = []
        for beginning in beginnings:
            if beginning.cost / beginning.columns > least + _RIVALS and len(found) >= count:
                break
            spans = atlas.follow(template, beginning)
            cost = sum(span.cost for span in spans) / sum(span.columns for span in spans)
            if spans[-1].words.stop == len(words) and cost < FOUND:
                size = round(float(np.median([span.size for span in spans])), 1)
                lines = _lines(spans, shapes, size / style.size)
                if is_mirrored:
                    width = self._pixels.shape[1]
                    lines = [line._replace(start=width - line.end, end=width - line.start) for line in lines]
                rest = max(spans[0].start - spans[0].line.rect[0], spans[-1].line.rect[2] - spans[-1].end)
                found.append(Place(cost, Setting(style._replace(size=size), words, lines), rest < size))
        return found


def _lines(spans: Sequence[Span], glyphs: Sequence[Glyphs], ratio: float) -> list[Line]:
    lines: list[Line] = []
    for span in spans:
        first, last = glyphs[span.words[0]], glyphs[span.words[-1]]
        start, end = span.start - first.ink[0] * ratio, span.end + (last.advance - last.ink[1]) * ratio
        if lines and abs(lines[-1].baseline - span.line.baseline) < span.size / 3:
            lines[-1] = lines[-1]._replace(words=range(lines[-1].words.start, span.words.stop), end=end)
        else:
            lines.append(Line(span.words, start, max(end, start + 1), span.line.baseline))
    return lines


def _runs_left(words: Sequence[Word]) -> bool:
    kinds = (unicodedata.bidirectional(letter) for word in words for letter in word.text)
    return next((kind != "L" for kind in kinds if kind in {"L", "R", "AL"}), False)


def _mirror(glyphs: Glyphs) -> Glyphs:
    left, ink = glyphs.cover.shape[1] - glyphs.left - glyphs.advance, [glyphs.advance - edge for edge in glyphs.ink]
    return evolve(glyphs, cover=glyphs.cover[:, ::-1], left=left, ink=(ink[1], ink[0]))
