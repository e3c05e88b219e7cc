"""Whether each box has the design's radius. A corner is too small to stand out from the slack that edges have."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from trueup_match._model import CORNERS, Node
from trueup_match._overlay.difference import Difference
from trueup_match._overlay.layers import Layers, Shift, patch, peak
from trueup_match._vision.pixels import Pixels, bounds, grey, grown, moved, share_inside, size_of, snapped

_NOTICED = 5.0
"""Pixels of radius."""
_DEPTH = 1 - 0.5**0.5
"""How far a rounded corner lies inside a square one, across and down, for each pixel of radius."""
_MIN_SIDE = 10
_MIN_CONTRAST = 12
"""Levels of lightness between a box and its ground. The corners of a fainter one do not show."""
_HALF = 4
"""Pixels on each side of an edge that make its profile."""
_EDGE_REACH, _CORNER_REACH = 4, 12
_OUTSIDE = _HALF + _CORNER_REACH
_FIT = 0.25
"""Two edge profiles match if their error is under this share of the contrast."""


def corner_differences(layers: Layers, boxes: Sequence[tuple[Node, Sequence[Shift]]]) -> Iterator[Difference]:
    """The boxes whose corners differ. Each of `boxes` comes with the shifts that it may have in the design."""
    for box, shifts in boxes:
        is_whole = min(share_inside(box.rect, outer) for outer in (box.visible, bounds(layers.shot))) == 1
        if not is_whole or min(size_of(box.rect)) < _MIN_SIDE:
            continue
        measured = max((list(_changes(layers, box, shift)) for shift in shifts), key=len)
        # One corner alone may be that of something else, which overlaps it.
        if len(measured) > 1:
            change, radius = sorted(measured, key=lambda pair: abs(pair[0]))[-2]
            if abs(change) > _NOTICED / 2:
                yield Difference(
                    kind="corner", node=box, rect=box.rect, strength=abs(change) / _NOTICED, property="border-radius",
                    is_=f"{radius:.0f}px", want=f"about {max(radius + change, 0):.0f}px",
                )  # fmt: skip


def _changes(layers: Layers, box: Node, shift: Shift) -> Iterator[tuple[float, float]]:
    """For each corner found in the design: how much larger its radius is there, and its radius in the app."""
    rect = snapped(box.rect)
    if share_inside(there := moved(rect, shift), bounds(layers.design)) < 1:
        return
    own = grey(patch(layers.shot, grown(rect, _OUTSIDE)))
    designed = grey(patch(layers.design, grown(there, _OUTSIDE)))
    for name, (across, down) in zip(CORNERS, ((1, 1), (-1, 1), (-1, -1), (1, -1)), strict=True):
        radius = _radius(box, name)
        if (change := _change(own[::down, ::across], designed[::down, ::across], radius)) is not None:
            yield change, radius


def _radius(box: Node, name: str) -> float:
    value, shortest = box.css[name].split()[0], min(size_of(box.rect))
    return min(shortest * float(value[:-1]) / 100 if value.endswith("%") else box.length(name), shortest / 2)


def _change(own: Pixels, designed: Pixels, radius: float) -> float | None:
    """By how much the radius of the top left corner is larger in the design, if its edges are found there."""
    rows, columns = (slice(side // 2 - 1, side // 2 + 2) for side in own.shape)
    across = _offset(own[rows].mean(axis=0), designed[rows].mean(axis=0), _OUTSIDE, _EDGE_REACH)
    down = _offset(own[:, columns].mean(axis=1), designed[:, columns].mean(axis=1), _OUTSIDE, _EDGE_REACH)
    if across is None or down is None:
        return None
    side = min(*own.shape, 2 * _OUTSIDE + round(radius) + _HALF)
    aligned = cv2.warpAffine(
        np.ascontiguousarray(designed[:side, :side]), np.array([[1, 0, -across], [0, 1, -down]], float), (side, side),
        borderMode=cv2.BORDER_REPLICATE,
    )  # fmt: skip
    diagonal, designed_diagonal = (
        np.diagonal(cv2.GaussianBlur(np.ascontiguousarray(pixels), (3, 3), 0))
        for pixels in (own[:side, :side], aligned)
    )
    depth = _offset(diagonal, designed_diagonal, _OUTSIDE + round(radius * _DEPTH), _CORNER_REACH)
    return None if depth is None else depth / _DEPTH


def _offset(own: Pixels, designed: Pixels, at: int, reach: int) -> float | None:
    """How far the design's edge is from the screenshot's edge at index `at`. `None` if it is not found."""
    profile = own[at - _HALF : at + _HALF - 1].astype(float)
    if (contrast := np.ptp(profile)) < _MIN_CONTRAST:
        return None
    windows = np.lib.stride_tricks.sliding_window_view(
        designed[at - _HALF - reach : at + _HALF - 1 + reach], len(profile)
    )
    errors = ((windows - profile) ** 2).mean(axis=1)
    best = int((errors + np.abs(np.arange(len(errors)) - reach) * (_FIT * contrast) ** 2 / 20).argmin())
    return peak(-errors, best)[0] - reach if errors[best] ** 0.5 < _FIT * contrast else None
