"""Reads a fill as a straight blend of two colours."""

import math
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from trueup_match._vision.pixels import Pixels, Rect, apart, bounds, grown, intersection, size_of

_POINTS = 40
"""How many points are sampled along each side."""
_MIN_POINTS = 60
_RIM = 0.06
"""The share of each side that may be a border or a corner."""
_LEVELS = 3
"""By which a pixel may differ from the blend, beyond the picture's noise. Browsers dither."""
_MAX_STRAYS = 0.3
"""The share of the points that may lie on something else."""
_STEP = 45
"""Degrees. Most gradients run along a side or a diagonal."""
DOWN = 180


class Gradient(NamedTuple):
    angle: int
    ends: Pixels
    """Its two colours."""

    @property
    def span(self) -> float:
        """How far apart its two colours are, in levels of 255."""
        return apart(*self.ends)

    def is_like(self, other: "Gradient", levels: float) -> bool:
        return (self.angle == other.angle or self.span < levels) and apart(self.ends, other.ends) <= levels


def gradient_in(pixels: Pixels, rect: Rect, covered: Iterable[Rect], noise: float) -> Gradient | None:
    """Fits a gradient to a fill. `None` if none fits, or too little shows. A flat fill has two equal ends."""
    width, height = size_of(rect)
    seen = intersection(grown(rect, -_RIM * width, -_RIM * height), grown(bounds(pixels), -1))
    if min(size_of(seen)) < 1:
        return None
    across, down = (np.linspace(seen[n], seen[n + 2], _POINTS).astype(int) for n in (0, 1))
    xs, ys = (grid.ravel() for grid in np.meshgrid(across, down))
    for left, top, right, bottom in covered:
        is_bare = (xs < left) | (xs > right) | (ys < top) | (ys > bottom)
        xs, ys = xs[is_bare], ys[is_bare]
    if len(xs) < _MIN_POINTS:
        return None
    colours, offsets = pixels[ys, xs].astype(float), np.stack([xs - rect[0] - width / 2, ys - rect[1] - height / 2])
    fits = []
    for angle in range(_STEP, DOWN + 1, _STEP):
        way = np.array([math.sin(math.radians(angle)), -math.cos(math.radians(angle))])
        along = way @ offsets / (np.abs(way) @ (width, height)) + 0.5
        ends, errors = _fitted(np.stack([1 - along, along], axis=1), colours)
        fits.append((float(np.quantile(errors, 1 - _MAX_STRAYS)), -angle, Gradient(angle, ends.clip(0, 255))))
    error, _, best = min(fits, key=lambda fit: fit[:2])
    return best if error <= noise + _LEVELS else None


def _fitted(shares: Pixels, colours: Pixels) -> tuple[Pixels, Pixels]:
    """The two ends, and each point's error. The points that fit worst are left out in turn."""
    kept = np.ones(len(colours), bool)
    for _ in range(4):
        ends = np.linalg.lstsq(shares[kept], colours[kept], rcond=None)[0]
        errors = np.abs(shares @ ends - colours).max(axis=1)
        kept = errors <= np.quantile(errors, 1 - _MAX_STRAYS)
    return ends, errors
