"""Finds where a text that starts with the design's words begins to differ."""

from collections.abc import Sequence

from trueup_match._overlay.layers import Layers
from trueup_match._overlay.pieces import Piece
from trueup_match._vision.pixels import Rect, share_inside, size_of

_ALIKE = 0.93
"""A stretch that correlates better has the design's letters."""
_PROOF = 140
"""Pixels. A text that agrees for so long has the design's font, size, weight and spacing."""
_REACH = (4, 4)


def parting_words(layers: Layers, lines: Sequence[Piece], misfit: float, stretch: float) -> str:
    """The first words that differ, if enough before them agree. `misfit` and `stretch` are what is tolerated."""
    agreed = 0.0
    for line in lines:
        start = match = line.matches[0] if line.matches else layers.match(line.parts[0], line.expected, _REACH)
        for part in line.parts:
            match = layers.match(part, match.shift, _REACH)
            is_alike = match.likeness > _ALIKE and layers.worst_misfit(part, match) < misfit
            if not is_alike or abs(match.x - start.x) > 1 + stretch * (part[0] - line.rect[0]):
                return _words_in(line, part) if agreed >= _PROOF else ""
            agreed += size_of(part)[0]
    return ""


def _words_in(line: Piece, part: Rect) -> str:
    return " ".join(word.text for word in line.node.words if word.rect and share_inside(word.rect, part) > 0.3)
