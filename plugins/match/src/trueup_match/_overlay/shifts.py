"""Finds pieces that are misplaced. A shift is reported where it starts, and not for all that follows."""

from collections.abc import Iterator, Sequence, Set

import numpy as np

from trueup_match._model import Node
from trueup_match._overlay.difference import Difference
from trueup_match._overlay.layers import Layers
from trueup_match._overlay.pieces import Piece
from trueup_match._vision.pixels import BOTTOM, LEFT, TOP, Pixels, Rect

_NOTICED = 3.5
"""Pixels. Rounding moves each of two neighbours by up to one."""
_SLIGHT = {True: 0.75, False: 1.5}
"""Pixels. The key is whether this browser drew the design: another rounds each line its own way."""
_REACH = 400
"""Pixels down the page over which one thing accounts for the shift of another."""
_ROW = 8
"""Pieces whose tops are about this near are in one row, and are taken from left to right."""
_CREEP = (8, 0.01)
"""Small steps may add up to this many pixels, and this share of the way down the page."""
_TAIL = 48
"""Pixels by which a design may end sooner or later than the page, and still be taken to end where its page does."""
_STRONGEST = 4.0
_WRONG = (("too far right", "too far left"), ("too low", "too high"))
_RIGHT = (("further left", "further right"), ("higher", "lower"))


def shifts(pieces: Sequence[Piece], altered: Set[Node], *, is_exact: bool, is_anchored: bool) -> list[Difference]:
    """The misplaced pieces. `altered` nodes have another size. If `is_anchored`, both pictures share an origin."""
    causes = [piece.rect for piece in pieces if piece.node in altered]
    strongest: dict[tuple[Node, int], Difference] = {}
    for piece, axis, step, strength in _steps(pieces, _SLIGHT[is_exact], is_anchored=is_anchored):
        known = strongest.get((piece.node, axis))
        if piece.node not in altered and not (known and known.strength >= strength):
            strongest[piece.node, axis] = Difference(
                kind="down" if axis else "across", node=piece.node, rect=piece.rect, strength=min(strength, _STRONGEST),
                property="position", is_=f"{abs(step):.0f}px {_WRONG[axis][step > 0]}",
                want=f"it {_RIGHT[axis][step > 0]}", is_effect=any(may_move(cause, piece.rect) for cause in causes),
            )  # fmt: skip
    return list(strongest.values())


def may_move(cause: Rect, rect: Rect) -> bool:
    """Whether a change in the size of one thing is near enough to move the other. In a table it moves what is above."""
    return rect[TOP] - cause[TOP] > -_REACH / 2 and rect[TOP] - cause[BOTTOM] < _REACH


def _steps(pieces: Sequence[Piece], least: float, *, is_anchored: bool) -> Iterator[tuple[Piece, int, float, float]]:
    """Each piece that has shifted as none above it has: on which axis, by how much, and how strongly."""
    above: list[tuple[float, Pixels]] = []
    may_creep = is_anchored
    found = [piece for piece in pieces if piece.matches]
    for piece in sorted(found, key=lambda piece: (piece.rect[TOP] // _ROW, piece.rect[LEFT])):
        above = [other for other in above[:-2] if other[0] > piece.rect[TOP] - _REACH] + above[-2:]
        # Of a line that is longer in the design, either end or the middle may be in place.
        (x, y), half = piece.shift, piece.stretch / 2
        own = np.array([[x - half, y], [x, y], [x + half, y]])
        steps = (own[:, None] - np.concatenate([np.zeros((1, 2)), *(shift for _, shift in above)])).reshape(-1, 2)
        for axis in (0, 1) if above or is_anchored else ():
            if abs(step := float(steps[np.abs(steps[:, axis]).argmin(), axis])) >= least:
                yield piece, axis, step, abs(step) / _NOTICED
                may_creep &= axis == 0 or abs(step) < _NOTICED
        if may_creep and abs(y) > _CREEP[0] + _CREEP[1] * piece.rect[TOP]:
            may_creep = False
            yield piece, 1, y, 1
        above.append((piece.rect[BOTTOM], own))


def page_differences(page: Node, pieces: Sequence[Piece], layers: Layers) -> Iterator[Difference]:
    """Differences in the page's width, and in the space at its end unless the design stops short or runs on."""
    (height, width), (designed_height, designed_width) = layers.shot.shape[:2], layers.design.shape[:2]
    if width - designed_width >= _NOTICED:
        yield Difference(
            kind="paint", node=page, rect=[designed_width, 0, width, height], strength=_STRONGEST,
            property="page width", is_=f"{width}px", want=f"{designed_width}px",
        )  # fmt: skip
    last = max(pieces, key=lambda piece: piece.rect[BOTTOM], default=None)
    if not (layers.has_end and last and last.matches):
        return
    own, designed = height - last.rect[BOTTOM], designed_height - last.there[BOTTOM]
    is_end = abs(designed - own) <= max(own, _TAIL) and designed > min(own, _TAIL) / 3
    # Nothing follows it, so it takes twice as much to be noticed.
    strength = min(abs(step - own) for step in (designed, designed + last.shift[1])) / (2 * _NOTICED)
    if is_end and strength > 1 / 3:
        yield Difference(
            kind="down", node=page, rect=[0, last.rect[BOTTOM], width, height], strength=min(strength, _STRONGEST),
            property="space at the bottom", is_=f"{own:.0f}px", want=f"{designed:.0f}px",
        )  # fmt: skip
