"""Pairs the texts that were not found with the image's other words in their place."""

from collections.abc import Sequence

from trueup_match._vision.pixels import LEFT, RIGHT, Rect, grown, share_inside
from trueup_match._vision.text.lines import TextLine
from trueup_match._vision.text.search import Anchors, Text
from trueup_match._vision.text.setting import Line, Setting

_TALLNESS = 0.74
"""The height of tall letters, as a share of the font size, in most fonts."""
_MAX_GROWTH = 1.7
_FARTHEST = 2.5
"""Ems from where a text is expected, beyond a margin of `_NEAR` pixels."""
_NEAR = 16
_MIN_CONTRAST = 25
_PARAGRAPH = 24
"""Letters. A shorter text is a label, which does not run on to the next line."""


def spare_lines(lines: Sequence[TextLine], taken: Sequence[Rect]) -> list[TextLine]:
    """The lines that are surely text, and that lie in none of the `taken` rectangles."""
    found: list[TextLine] = []
    for line in sorted(
        lines, key=lambda text_line: -text_line.contrast * (text_line.rect[RIGHT] - text_line.rect[LEFT])
    ):
        is_word = len(line.edges) >= 2 or line.rect[RIGHT] - line.rect[LEFT] > 2 * line.heights[0]
        others = (*taken, *(text_line.rect for text_line in found))
        if line.is_on_flat and is_word and line.contrast > _MIN_CONTRAST and line.heights[0] >= 6:
            found += [line] * all(share_inside(line.rect, rect) < 0.3 for rect in others)
    return sorted(found, key=lambda line: (line.baseline, line.rect[LEFT]))


def pair_by_place(texts: Sequence[Text], lines: Sequence[TextLine], anchors: Anchors) -> None:
    """Pairs texts with lines, the nearest pair first, as each says where to expect its neighbours."""
    waiting, free = list(texts), list(lines)
    firsts: dict[Text, TextLine] = {}
    while options := [
        (away, text.node.order, number)
        for text in waiting
        for number, line in enumerate(free)
        if (away := _away(text, line, anchors)) < _NEAR + _FARTHEST * text.style.size
    ]:
        _, order, number = min(options)
        waiting.remove(text := next(text for text in waiting if text.node.order == order))
        firsts[text] = free.pop(number)
        text.found, text.is_content = _setting(text, [firsts[text]]), True
        anchors.add(text)
    for text, first in firsts.items():
        own = [first]
        while len(text.key) > _PARAGRAPH and (
            line := next((text_line for text_line in free if _follows(text_line, own[-1])), None)
        ):
            own.append(line)
            free.remove(line)
        text.found = _setting(text, own)


def _setting(text: Text, lines: Sequence[TextLine]) -> Setting:
    size = max(line.heights[0] for line in lines) / _TALLNESS
    bearing = 0.05 * size
    placed = [Line(range(1), line.rect[LEFT] - bearing, line.rect[RIGHT] + bearing, line.baseline) for line in lines]
    return Setting(text.style._replace(size=round(size, 1)), text.own.words, placed)


def _away(text: Text, line: TextLine, anchors: Anchors) -> float:
    growth = line.heights[0] / _TALLNESS / text.style.size
    if not 1 / _MAX_GROWTH < growth < _MAX_GROWTH:
        return float("inf")
    return anchors.distance(text, _setting(text, [line])) + 30 * abs(growth - 1)


def _follows(line: TextLine, last: TextLine) -> bool:
    tall = last.heights[0]
    is_alike = (
        any(abs(height / tall - 1) < 0.2 for height in line.heights) and abs(line.contrast / last.contrast - 1) < 0.3
    )
    return (
        is_alike
        and 1.1 < (line.baseline - last.baseline) / tall < 2.8
        and share_inside(line.rect, grown(last.rect, 0, 4 * tall)) > 0.4
    )
