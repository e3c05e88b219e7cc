"""Finds each piece in the design. It looks near where the pieces before it were found, so its time is linear."""

from collections.abc import Sequence

from trueup_match._overlay.layers import Layers, Match, Shift
from trueup_match._overlay.pieces import Piece
from trueup_match._vision.pixels import TOP, size_of

SAME = 0.8
"""The same letters correlate better than this whoever drew them, and so does one image."""
_SURE = 0.9
"""Away from where it is expected, a piece must correlate this well."""
_NEAR = (4, 4)
_FAR = ((48, 48), (400, 300))
"""Pixels, across and down: the second is searched if the first has nothing."""
_PULL = 0.0002
"""The likeness lost per pixel of distance, so that the nearer of two places that look alike wins."""
_SMALL = 24
"""Pixels. A narrower piece looks like many others, so it is not looked for far away."""
_NEIGHBOURS = 6


def register(layers: Layers, pieces: Sequence[Piece]) -> None:
    """Sets each piece's `expected` shift, and its `matches` if it is found in the design."""
    found: list[Piece] = []
    for piece in pieces:
        shifts = _shifts(piece, found[-_NEIGHBOURS:])
        piece.expected = shifts[0]
        if _find(layers, piece, shifts, is_searching=True):
            found.append(piece)
    # Go backwards too, as the first piece of a block that has moved is best predicted by those after it.
    found = []
    for piece in reversed(pieces):
        if piece.matches or _find(layers, piece, _shifts(piece, found[-_NEIGHBOURS:]), is_searching=False):
            found.append(piece)


def _shifts(piece: Piece, neighbours: Sequence[Piece]) -> list[Shift]:
    """The shifts at which to look for a piece, likeliest first: its neighbours', and then none."""
    shifts = [(round(other.shift[0]), round(other.shift[1])) for other in reversed(neighbours)]
    return list(dict.fromkeys([*shifts, *((0, y) for _, y in shifts[:1]), (0, 0)]))


def _find(layers: Layers, piece: Piece, shifts: Sequence[Shift], *, is_searching: bool) -> bool:
    best: list[Match] = []
    for shift in shifts:
        best = max(best, _follow(layers, piece, layers.match(piece.parts[0], shift, _NEAR)), key=_likeness)
        if _likeness(best) > _SURE:
            break
    is_small = size_of(piece.rect)[0] < _SMALL
    for reach in _FAR[: 1 if is_small else 2] if is_searching else ():
        if _likeness(best) > _SURE or piece.rect[TOP] + shifts[0][1] - reach[1] > len(layers.design):
            break
        far = _follow(layers, piece, layers.match(piece.parts[0], shifts[0], reach, _PULL))
        if _likeness(far) > max(_SURE if is_small else SAME, _likeness(best) + (1 - _SURE) / 2):
            best = far
    piece.matches = best
    return bool(best)


def _follow(layers: Layers, piece: Piece, first: Match) -> list[Match]:
    """The matches of all a piece's parts, starting from the first. Empty unless every part is found."""
    matches = [first]
    for part in piece.parts[1:]:
        if matches[-1].likeness < SAME:
            break
        matches.append(layers.match(part, matches[-1].shift, (_NEAR[0], 1)))
    return matches if matches[-1].likeness >= SAME else []


def _likeness(matches: Sequence[Match]) -> float:
    return sum(match.likeness for match in matches) / (len(matches) or 1)
