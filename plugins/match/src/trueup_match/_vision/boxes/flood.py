"""Finds a box by flooding its fill, from a point beside what it holds."""

from collections.abc import Iterator

import cv2
import numpy as np

from trueup_match._vision.pixels import (
    FOUR,
    Colour,
    Pixels,
    Rect,
    apart,
    bounds,
    commonest,
    crop,
    grown,
    intersection,
    size_of,
    snapped,
)

_MAX_LEVELS = 24
_BESIDE = 3
"""Pixels from what a box holds, at which its fill shows."""
_ROOM = 3
"""In the design, a box is looked for within this many times its own size."""


def tolerance(shot: Pixels, rect: Rect, fill: Colour, noise: float) -> float | None:
    """A flood tolerance that covers a box's fill but not its border or background. `None` if they are alike."""
    whole, contrasts = snapped(rect), []
    for side in FOUR:
        axis, spot = side % 2, [(whole[0] + whole[2]) // 2, (whole[1] + whole[3]) // 2] * 2
        spot[axis], spot[axis + 2], spot[3 - axis] = whole[side] - 2, whole[side] + 2, spot[3 - axis] + 1
        if (across := crop(shot, spot)).size and (contrast := float(np.abs(across - fill).max())) > noise:
            contrasts.append(contrast)
    return float(np.clip(0.45 * min(contrasts), noise, _MAX_LEVELS)) if contrasts else None


def fill_beside(pixels: Pixels, held: Rect) -> Colour:
    return commonest(np.array([pixels[y, x] for x, y in _ring(pixels, held)] or [[0, 0, 0]]), 3)[0]


def flooded(pixels: Pixels, held: Rect, size: Rect, levels: float) -> Rect | None:
    """The bounds of the colour that lies around `held`."""
    fill = fill_beside(pixels, held)
    seeds = [(x, y) for x, y in _ring(pixels, held) if apart(pixels[y, x], fill) <= levels]
    return _component(pixels, grown(held, *(_ROOM * max(length, 40) for length in size)), fill, levels, seeds)


def patch_near(pixels: Pixels, expected: Rect, fill: Colour, levels: float) -> Rect | None:
    """For a box that holds nothing: the patch of its colour that is most like it in place and size."""
    size = size_of(expected)
    area = snapped(intersection(grown(expected, 60 + size[0] / 2, 60 + size[1] / 2), bounds(pixels)))
    if min(size_of(area)) < 1:
        return None
    stats = cv2.connectedComponentsWithStats(_like(crop(pixels, area), fill, levels), connectivity=4)[2][1:]
    stats = stats[stats[:, 4] > 0.25 * stats[:, 2] * stats[:, 3]]
    growth = np.abs(np.log((stats[:, 2:4] + 2) / np.add(size, 2))).sum(axis=1)
    centres = stats[:, :2] + stats[:, 2:4] / 2 + area[:2] - np.add(expected[:2], expected[2:]) / 2
    costs = growth + np.abs(centres) @ [1 / (60 + size[0]), 1 / (30 + size[1])]
    if not len(costs) or costs.min() > 1.5:
        return None
    left, top, width, height, _ = stats[costs.argmin()].tolist()
    return [area[0] + left, area[1] + top, area[0] + left + width, area[1] + top + height]


def _ring(pixels: Pixels, held: Rect) -> Iterator[tuple[int, int]]:
    left, top, right, bottom = snapped(grown(held, _BESIDE))
    for share in np.linspace(0, 1, 7):
        x, y = round(left + share * (right - left)), round(top + share * (bottom - top))
        points = ((x, top), (x, bottom), (left, y), (right, y))
        yield from ((a, b) for a, b in points if 0 <= a < pixels.shape[1] and 0 <= b < len(pixels))


def _like(pixels: Pixels, colour: Colour, levels: float) -> Pixels:
    return cv2.inRange(pixels, np.floor(colour - levels), np.ceil(colour + levels))


def _component(pixels: Pixels, room: Rect, fill: Colour, levels: float, seeds: list[tuple[int, int]]) -> Rect | None:
    area = snapped(intersection(room, bounds(pixels)))
    if not seeds:
        return None
    mask, best = _like(crop(pixels, area), fill, levels), (0, [0, 0, 0, 0])
    for x, y in seeds:
        if mask[y - area[1], x - area[0]] == 255:
            count, _, _, rect = cv2.floodFill(mask, None, (x - area[0], y - area[1]), [1])
            best = max(best, (count, list(rect)))
    left, top, width, height = best[1]
    return [area[0] + left, area[1] + top, area[0] + left + width, area[1] + top + height] if best[0] else None
