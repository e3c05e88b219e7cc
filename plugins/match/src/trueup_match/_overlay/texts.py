"""Whether each text has the design's letters, in the design's colour."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import cv2
import numpy as np
from attrs import frozen

from trueup_match._overlay.difference import Difference
from trueup_match._overlay.layers import Layers, patch
from trueup_match._overlay.parting import parting_words
from trueup_match._overlay.pieces import Piece
from trueup_match._vision.pixels import BOTTOM, LUMA, Colour, apart, block, size_of, union, written

UNFOUND = 8.0
"""The strength of a text that is not found in the design as the app draws it."""
OWN_RASTERISER = 0.996
"""If most lines correlate better than this, the same browser drew them at the same scale."""
_OTHER_LETTERS = 0.9
"""Over a whole text, the same font and weight correlate better than this, whoever drew them."""
_LEVELS = 10
"""A colour that differs by this much is noticed."""
_MASS = 300
"""Levels times pixels. The colour of less ink, such as a full stop's, cannot be told."""
_GAINS = (0.8, 1.25)
"""How much thinner or bolder than this browser another rasteriser may draw all text."""
_JPEG_LIGHTNESS, _JPEG_HUE = 0.04, 0.25
"""The shares of a text's contrast that compression may take, or give. They vary with where its blocks fall."""
_JPEG_SPECKS = 120
"""Levels of error in the colour of one pixel's worth of ink. Over more ink it averages out."""


@frozen
class Tolerance:
    """What one rasteriser's text differs from another's by."""

    stretch: float
    """A share of a line's length."""
    ink: float
    """A share of the contrast."""
    letter: float
    """The misfit of one letter."""


_OWN, _OTHER = Tolerance(0.005, 0.02, 0.45), Tolerance(0.025, 0.14, 0.7)
_STRETCH = 3
"""Pixels by which a line must be longer or shorter, beyond its tolerance, to be noticed."""


@frozen
class _Ink:
    """The colours of one text, averaged over its lines."""

    colour: Colour
    ground: Colour
    designed_ground: Colour
    mass: Colour
    designed_mass: Colour
    """The sum of how far each pixel is from the ground."""

    @property
    def area(self) -> float:
        """How many pixels' worth of ink it has."""
        return max(float(self.mass @ LUMA / ((self.colour - self.ground) @ LUMA)), 1)

    def designed(self, gain: float) -> Colour:
        """Its colour in the design, if it has the same weight there."""
        return np.array(
            self.colour + self.designed_ground - self.ground + (self.designed_mass / gain - self.mass) / self.area
        )


def has_own_rasteriser(pieces: Sequence[Piece]) -> bool:
    found = [piece.likeness for piece in pieces if piece.matches and piece.ink is not None]
    return not found or bool(np.median(found) > OWN_RASTERISER)


def text_differences(layers: Layers, pieces: Sequence[Piece]) -> Iterator[Difference]:
    texts = [list(lines) for node, lines in groupby(pieces, lambda piece: piece.node) if node.kind == "text"]
    tolerance = _OWN if has_own_rasteriser(pieces) else _OTHER
    inks = {lines[0]: _ink(layers, lines) for lines in texts if _has_letters(layers, lines, tolerance)}
    gains = [_gain([ink for ink in inks.values() if _is_light(ink) == is_light]) for is_light in (False, True)]
    for lines in texts:
        if ink := inks.get(lines[0]):
            gain = 1 if tolerance is _OWN else gains[_is_light(ink)]
            yield from _length(lines, tolerance)
            yield from _colour(lines, ink, gain, tolerance, layers.is_lossy)
        elif not _is_cut_off(layers, lines):
            words = parting_words(layers, lines, tolerance.letter, tolerance.stretch)
            yield Difference(
                kind="letters", node=lines[0].node, rect=union(line.rect for line in lines),
                there=union(line.there for line in lines), strength=UNFOUND, has_type=bool(words),
                property="lettering", is_=f'different from "{words}" on' if words else "different",
                want=f"the design's words{'' if words else ', font, size, weight'} and line breaks",
            )  # fmt: skip


def _is_cut_off(layers: Layers, lines: Sequence[Piece]) -> bool:
    """Whether the design ends before the lines that were not found."""
    lost = [line for line in lines if not line.matches] or lines[-1:]
    return all(line.there[BOTTOM] > len(layers.design) for line in lost)


def _has_letters(layers: Layers, lines: Sequence[Piece], tolerance: Tolerance) -> bool:
    widths = [size_of(line.rect)[0] for line in lines]
    if not all(line.matches for line in lines):
        return False
    if np.average([line.likeness for line in lines], weights=widths) <= _OTHER_LETTERS:
        return False
    parts = (pair for line in lines for pair in zip(line.parts, line.matches, strict=True))
    return all(
        match.likeness > OWN_RASTERISER or layers.worst_misfit(part, match) < tolerance.letter for part, match in parts
    )


def _length(lines: Sequence[Piece], tolerance: Tolerance) -> Iterator[Difference]:
    def excess(line: Piece) -> float:
        return abs(line.stretch) - tolerance.stretch * size_of(line.rect)[0]

    if excess(line := max(lines, key=excess)) > 1:
        width = size_of(line.rect)[0] - 4
        yield Difference(
            kind="letters", node=line.node, rect=union(line.rect for line in lines),
            strength=min(excess(line) / _STRETCH, UNFOUND / 4), property="line length",
            is_=f"{width:.0f}px", want=f"{width + line.stretch:.0f}px",
        )  # fmt: skip


def _ink(layers: Layers, lines: Sequence[Piece]) -> _Ink:
    sums = np.zeros((5, 3))
    for line in lines:
        assert line.ink is not None
        own, designed = patch(layers.degraded, line.rect), patch(layers.design, line.there)
        edge = np.median(own[[0, -1]].reshape(-1, 3), axis=0)
        is_ink = np.abs(own @ LUMA - edge @ LUMA) > abs((line.ink - edge) @ LUMA) / 8
        is_ground = cv2.dilate(is_ink.view(np.uint8), block(3, 3)) == 0
        grounds = [np.median(pixels[is_ground] if is_ground.any() else pixels[0], axis=0) for pixels in (own, designed)]
        masses = [(pixels - ground).sum(axis=(0, 1)) for pixels, ground in zip((own, designed), grounds, strict=True)]
        sums += [line.ink / len(lines), *(ground / len(lines) for ground in grounds), *masses]
    return _Ink(*sums)


def _is_light(ink: _Ink) -> bool:
    return bool(ink.colour @ LUMA > ink.ground @ LUMA)


def _gain(inks: Sequence[_Ink]) -> float:
    ratios = [(ink.designed_mass @ LUMA) / own for ink in inks if (own := ink.mass @ LUMA)]
    return float(np.clip(np.median(ratios), *_GAINS)) if ratios else 1


def _colour(
    lines: Sequence[Piece], ink: _Ink, gain: float, tolerance: Tolerance, is_lossy: bool
) -> Iterator[Difference]:
    designed, contrast = ink.designed(gain), ink.colour - ink.ground
    change = designed - ink.colour
    levels = apart(change, 0 * change) - tolerance.ink * apart(contrast, 0 * contrast)
    if is_lossy:
        lightness = abs(change @ LUMA) - (tolerance.ink + _JPEG_LIGHTNESS) * abs(contrast @ LUMA)
        hue = apart(change, change @ LUMA) - (tolerance.ink + _JPEG_HUE) * apart(contrast, contrast @ LUMA) - _LEVELS
        levels = max(lightness, hue) - _JPEG_SPECKS / ink.area**0.5
    if levels > _LEVELS / 4:
        is_beyond = designed @ LUMA < -_LEVELS or designed @ LUMA > 255 + _LEVELS
        yield Difference(
            kind="ink", node=lines[0].node, rect=union(line.rect for line in lines),
            strength=min(levels / _LEVELS, levels * ink.area / _MASS, UNFOUND / 4),
            property="weight" if is_beyond else "colour or weight",
            is_="this" if is_beyond else written(ink.colour),
            want="bolder" if is_beyond else f"what looks like {written(designed)}",
        )  # fmt: skip
