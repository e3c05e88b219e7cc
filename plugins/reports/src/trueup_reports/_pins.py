"""Numbered pins on a picture, laid out so that no number covers another at any size."""

import math
from collections.abc import Iterable
from itertools import product

from attrs import frozen

from trueup import Box

_PITCHES = (7.4, 3.7)
"""The room for a number, in hundredths of the picture's width: 22 px of one that is shown 300 px wide, and 600."""
_MAX_SHOWN = 60
"""More would hide the picture."""
_REACH = 12
"""In pitches, the farthest that a number may be from its box and still be of help."""
_STEPS = sorted(product(range(-_REACH, _REACH + 1), repeat=2), key=lambda step: (math.hypot(*step), abs(step[1])))
_OUTWARDS = 0.35
"""How far a number is moved outwards, in pitches, so that it does not hide the first letter in its box."""

_Spot = tuple[float, float]


@frozen
class Pin:
    number: int
    style: str
    """Its box, and where its number stands in each layout. pages/pins.css reads these."""
    is_spare: bool
    """There was no room for it, so it shows only when it is asked for."""


def pins(boxes: Iterable[tuple[int, Box | None]], width: float, height: float) -> list[Pin]:
    """The numbered boxes that lie on the picture, cut to its edges. The first get the best places."""
    placed, tall = [], 100 * height / width
    layouts: list[list[_Spot]] = [[] for _ in _PITCHES]
    for number, box in boxes:
        if box is None:
            continue
        x, y, across, down = (100 * length / width for length in box)
        left, top, right, bottom = max(x, 0), max(y, 0), min(x + across, 100), min(y + down, tall)
        if left > right or top > bottom:
            continue
        spots = [_free((left, top), pitch, tall, taken) for pitch, taken in zip(_PITCHES, layouts, strict=True)]
        style = f"left:{left:.3f}%;top:{100 * top / tall:.3f}%;"
        style += f"width:{right - left:.3f}%;height:{100 * (bottom - top) / tall:.3f}%"
        for size, spot, taken in zip(("small", "large"), spots, layouts, strict=True):
            if spot and all(spots):
                taken.append(spot)
                style += f";--{size}-x:{spot[0] - left:.2f};--{size}-y:{spot[1] - top:.2f}"
        placed.append(Pin(number, style, not all(spots)))
    return placed


def _free(corner: _Spot, pitch: float, tall: float, taken: list[_Spot]) -> _Spot | None:
    """The nearest place on the picture that is clear of those that are taken."""
    half = pitch / 2
    ends = (100 - half, max(tall - half, half))
    start = [min(max(at - _OUTWARDS * pitch, half), end) for at, end in zip(corner, ends, strict=True)]
    for across, down in _STEPS if len(taken) < _MAX_SHOWN else ():
        x, y = start[0] + across * pitch, start[1] + down * pitch
        is_inside = half <= x <= ends[0] and half <= y <= ends[1]
        if is_inside and all(max(abs(x - other[0]), abs(y - other[1])) > 0.99 * pitch for other in taken):
            return x, y
    return None
