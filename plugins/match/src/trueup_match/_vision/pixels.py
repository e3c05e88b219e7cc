"""Helpers for pixels and rectangles. A "level" is one step of a colour channel, from 0 to 255."""

from collections.abc import Iterable
from typing import Any, TypeAlias

import cv2
import numpy as np
from numpy.typing import NDArray

from trueup_match._model import Rect as Rect
from trueup_match._model import moved as moved

Pixels: TypeAlias = NDArray[Any]
Colour: TypeAlias = NDArray[Any]
"""Red, green and blue, from 0 to 255."""

LEFT, TOP, RIGHT, BOTTOM = FOUR = range(4)
LUMA = np.array([0.299, 0.587, 0.114])


def snapped(rect: Rect) -> list[int]:
    """The rectangle rounded to whole pixels, as a browser paints it."""
    return [int(np.floor(edge + 0.5)) for edge in rect]


def crop(pixels: Pixels, rect: Rect) -> Pixels:
    """A view of the part of the picture that lies in the rectangle."""
    left, top, right, bottom = (max(edge, 0) for edge in snapped(rect))
    return pixels[top:bottom, left:right]


def grown(rect: Rect, by: float, down: float | None = None) -> list[float]:
    down = by if down is None else down
    return [rect[LEFT] - by, rect[TOP] - down, rect[RIGHT] + by, rect[BOTTOM] + down]


def union(rects: Iterable[Rect]) -> list[float]:
    lefts, tops, rights, bottoms = zip(*rects, strict=True)
    return [min(lefts), min(tops), max(rights), max(bottoms)]


def intersection(one: Rect, other: Rect) -> list[float]:
    return [(max if side < RIGHT else min)(one[side], other[side]) for side in FOUR]


def mapped(rect: Rect, source: Rect, to: Rect) -> list[float]:
    """The rectangle, moved and scaled as `source` would be to become `to`."""
    scales = [new / old for new, old in zip(size_of(to), size_of(source), strict=True)]
    return [to[side % 2] + (rect[side] - source[side % 2]) * scales[side % 2] for side in FOUR]


def size_of(rect: Rect) -> tuple[float, float]:
    return rect[RIGHT] - rect[LEFT], rect[BOTTOM] - rect[TOP]


def bounds(pixels: Pixels) -> list[int]:
    return [0, 0, pixels.shape[1], pixels.shape[0]]


def share_inside(rect: Rect, outer: Rect) -> float:
    """How much of the rectangle's area lies in the other."""
    across, down = (max(min(rect[n + 2], outer[n + 2]) - max(rect[n], outer[n]), 0) for n in (LEFT, TOP))
    width, height = size_of(rect)
    return across * down / (width * height) if width > 0 and height > 0 else 0


def apart(one: Colour, other: Colour) -> float:
    """The largest difference between two colours in any channel, in levels of 255."""
    return float(np.abs(np.subtract(one, other, dtype=np.float32)).max())


def written(colour: Colour) -> str:
    return "#" + "".join(f"{round(min(max(float(level), 0), 255)):02x}" for level in colour)


def commonest(pixels: Pixels, noise: float = 1) -> tuple[Colour, float]:
    """The commonest colour of the pixels, and the share that have it."""
    flat = pixels.reshape(-1, 3)
    flat = flat[:: len(flat) // 3000 + 1].astype(np.int32)
    if not len(flat):
        return np.zeros(3), 0
    cells = (flat // int(2 * noise - 1)) @ np.array([1 << 16, 1 << 8, 1])
    values, counts = np.unique(cells, return_counts=True)
    near = np.abs(flat - flat[cells == values[counts.argmax()]].mean(axis=0)).max(axis=1) <= noise
    return np.median(flat[near], axis=0), float(near.mean())


def steps(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """How far each pixel is from the one to its left, and from the one above it, in levels."""
    padded = cv2.copyMakeBorder(pixels, 1, 0, 1, 0, cv2.BORDER_REPLICATE)
    found = []
    for neighbour in (padded[1:, :-1], padded[:-1, 1:]):
        red, green, blue = cv2.split(cv2.absdiff(pixels, neighbour))
        found.append(cv2.max(cv2.max(red, green), blue))
    return found[0], found[1]


def muted(pixels: Pixels) -> Pixels:
    """Converts to lightness and a quarter of the hue, as compression blurs hue and keeps lightness sharp."""
    return cv2.transform(cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb), np.diag([1, 0.25, 0.25]))


def grey(pixels: Pixels) -> Pixels:
    return cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)


def likeness(area: Pixels, template: Pixels, noise: float = 1) -> Pixels:
    """The template's correlation at each place. Faint noise keeps a flat stretch from dividing zero by zero."""
    grain = noise * np.random.default_rng(0).random(area.shape, np.float32)
    return cv2.matchTemplate(area.astype(np.float32) + grain, template.astype(np.float32), cv2.TM_CCOEFF_NORMED)


def block(width: int, height: int) -> Pixels:
    """A rectangular kernel for morphology."""
    return np.ones((height, width), np.uint8)
