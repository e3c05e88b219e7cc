"""The things on a screenshot that can be recognised elsewhere: its lines of text and its images."""

from collections.abc import Iterator, Sequence
from statistics import fmean, median

import numpy as np
from attrs import define, field

from trueup_match._model import Node
from trueup_match._overlay.layers import Match, Shift
from trueup_match._vision.pixels import (
    LEFT,
    LUMA,
    RIGHT,
    TOP,
    Colour,
    Pixels,
    Rect,
    bounds,
    commonest,
    crop,
    grown,
    intersection,
    moved,
    size_of,
    snapped,
    union,
)

_STRETCH = 72
"""Pixels. Words are followed in stretches this long: enough to be told from others, and too short to drift apart."""
_MARGIN = 2
"""Pixels of ground that go with a line's ink."""
_MIN_CONTRAST = 16
"""Levels of lightness. Fainter text is compared as a part of its ground."""
_MIN_SIDE = 4
_IMAGE_CORE = 160
"""Pixels. A larger image is recognised by this much of its middle."""


@define(kw_only=True, eq=False)
class Piece:
    """One line of a text, or an image."""

    node: Node
    rect: Rect
    parts: Sequence[Rect]
    """The rectangles that are looked for in the design, from left to right."""
    ink: Colour | None = None
    """The colour of a text, as it shows."""
    matches: list[Match] = field(factory=list)
    """One for each part, if the design has the piece."""
    expected: Shift = (0, 0)
    """How its neighbours have moved."""

    @property
    def shift(self) -> Shift:
        if not self.matches:
            return self.expected
        return (self.matches[0].x + self.matches[-1].x) / 2, median(match.y for match in self.matches)

    @property
    def there(self) -> Rect:
        """The piece's rectangle in the design."""
        return moved(self.rect, self.shift)

    @property
    def likeness(self) -> float:
        return fmean(match.likeness for match in self.matches) if self.matches else 0

    @property
    def stretch(self) -> float:
        """Pixels by which it is longer in the design."""
        if len(self.matches) < 2:
            return 0
        between = (self.parts[-1][LEFT] + self.parts[-1][RIGHT] - self.parts[0][LEFT] - self.parts[0][RIGHT]) / 2
        return (self.matches[-1].x - self.matches[0].x) * size_of(self.rect)[0] / between


def pieces_of(nodes: Sequence[Node], shot: Pixels) -> list[Piece]:
    """In document order."""
    pieces: list[Piece] = []
    for node in nodes:
        shown = snapped(intersection(node.visible, bounds(shot)))
        if not node.shows or node.is_masked or node.is_outside or min(size_of(shown)) < _MIN_SIDE:
            continue
        if node.kind == "text":
            pieces += filter(None, (_line(node, words, shown, shot) for words in _lines(node)))
        elif node.kind == "image":
            core = grown(shown, *(-(max(side - _IMAGE_CORE, 0) // 2) for side in size_of(shown)))
            is_plain = crop(shot, core).std(axis=(0, 1)).max() < _MIN_CONTRAST / 2
            pieces.append(Piece(node=node, rect=shown, parts=[grown(shown if is_plain else core, _MARGIN)]))
    return pieces


def _lines(node: Node) -> Iterator[list[Rect]]:
    """The rectangles of each line's words. For a form control, only the control's rectangle is known."""
    if not (words := [word.rect for word in node.words if word.rect]):
        yield [grown(node.rect, -_MIN_SIDE)]
        return
    line = [words[0]]
    for word in words[1:]:
        if abs(word[TOP] - line[-1][TOP]) > size_of(word)[1] / 3:
            yield sorted(line, key=lambda word: word[LEFT])
            line = []
        line.append(word)
    yield sorted(line, key=lambda word: word[LEFT])


def _line(node: Node, words: Sequence[Rect], shown: Rect, shot: Pixels) -> Piece | None:
    """The piece for one line of words. `None` if none of its ink shows."""
    rect = snapped(intersection(union(words), shown))
    if min(size_of(rect)) < _MIN_SIDE:
        return None
    pixels, (*colour, alpha) = crop(shot, rect), node.colours["color"]
    ground, _ = commonest(crop(shot, grown(rect, _MARGIN)), 3)
    ink = ground + (np.array(colour) - ground) * alpha * node.opacity
    if abs(contrast := float((ink - ground) @ LUMA)) < _MIN_CONTRAST:
        return None
    is_ink = (pixels @ LUMA - ground @ LUMA) / contrast > 1 / 3
    rows, columns = np.flatnonzero(is_ink.any(axis=1)), np.flatnonzero(is_ink.any(axis=0))
    if not len(rows):
        return None
    tight = moved([columns[0], rows[0], columns[-1] + 1, rows[-1] + 1], rect[:2])
    left, top, right, bottom = rect = snapped(grown(tight, _MARGIN))
    cuts = [left]
    for word in words[1:]:
        if word[LEFT] - cuts[-1] >= _STRETCH and right - word[LEFT] >= _STRETCH / 2:
            cuts.append(round(word[LEFT]) - _MARGIN)
    if len(cuts) == 1 and right - left > _STRETCH:
        cuts.append((left + right) // 2)
    parts = [[start, top, end, bottom] for start, end in zip(cuts, [*cuts[1:], right], strict=True)]
    return Piece(node=node, rect=rect, parts=parts, ink=ink)
