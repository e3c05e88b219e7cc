"""The screenshot and the design, and the ways to look for a part of one in the other."""

from functools import cached_property
from typing import NamedTuple, TypeAlias

import cv2
import numpy as np
from attrs import Factory, define, field

from trueup_match._vision.pixels import (
    Pixels,
    Rect,
    bounds,
    grey,
    grown,
    intersection,
    likeness,
    moved,
    size_of,
    snapped,
)

Shift: TypeAlias = tuple[float, float]
"""An offset from the screenshot to the design: across, and down."""

_BLUR = 1.0
"""Pixels. It hides how a rasteriser smooths its letters, and leaves their shapes."""
_SLIPS = (-1, -0.5, 0, 0.5, 1)
"""Pixels by which a letter may lie off its place in a word."""
_MIN_ICON, _MAX_ICON = 8, 64
_FAINT = 4
"""Levels of standard deviation under which a drawing hardly shows."""
_OTHER_SHAPE = 0.7
"""One icon correlates better than this with itself, even if it is a pixel or two larger."""
_FLAT = 1.0
"""Levels of standard deviation under which a stretch has no shape to match."""


class Match(NamedTuple):
    """How far from its place on the screenshot something lies in the design."""

    x: float
    y: float
    likeness: float
    """The correlation of the two there."""

    @property
    def shift(self) -> Shift:
        return self.x, self.y


@define(kw_only=True)
class Layers:
    shot: Pixels
    design: Pixels
    """Both are RGB, with one pixel for each CSS pixel."""
    scale: float = 1
    """The export scale of the picture that `design` was reduced from."""
    is_lossy: bool = False
    has_end: bool = False
    """Whether the screenshot ends where the page's content does, and not at the window's edge."""
    degraded: Pixels = field(default=Factory(lambda self: self.shot, takes_self=True))
    """The screenshot, compressed as the design was."""

    @cached_property
    def shot_shapes(self) -> Pixels:
        return cv2.GaussianBlur(grey(self.shot), (0, 0), _BLUR)

    @cached_property
    def design_shapes(self) -> Pixels:
        return cv2.GaussianBlur(grey(self.design), (0, 0), _BLUR)

    def match(self, rect: Rect, shift: Shift, reach: tuple[int, int], pull: float = 0) -> Match:
        """The best place within `reach` of `shift`. Each pixel away from that costs `pull` of likeness."""
        start = snapped([*shift, *shift])[:2]
        template = patch(self.shot_shapes, rect)
        area = patch(self.design_shapes, grown(moved(rect, start), *reach))
        if template.std() < _FLAT or area.std() < _FLAT / 10:
            return Match(*shift, 0)
        scores = likeness(area, template)
        across, down = (np.abs(np.arange(-n, n + 1, dtype=np.float32)) for n in reach)
        row, column = np.unravel_index((scores - pull * (across + down[:, None])).argmax(), scores.shape)
        (x, gain_x), (y, gain_y) = peak(scores[row], int(column)), peak(scores[:, column], int(row))
        best = min(float(scores[row, column]) + gain_x + gain_y, 1)
        return Match(start[0] + x - reach[0], start[1] + y - reach[1], best)

    def has_other_shape(self, rect: Rect, shift: Shift) -> bool:
        """Whether the screenshot has a drawing there that the design does not. Thin strokes differ over little area."""
        if min(size_of(rect)) < _MIN_ICON or max(size_of(rect)) > _MAX_ICON or rect[3] + shift[1] > len(self.design):
            return False
        return patch(self.shot_shapes, rect).std() > _FAINT and self.match(rect, shift, (4, 4)).likeness < _OTHER_SHAPE

    def worst_misfit(self, rect: Rect, match: Match) -> float:
        """The largest error over any one letter's width in a stretch of text, as a share of its contrast."""
        own = patch(self.shot_shapes, rect).astype(np.float32)
        whole = snapped([*match.shift, 0, 0])
        area = patch(self.design_shapes, grown(moved(rect, whole), 3)).astype(np.float32)
        x, y = (area.shape[1] - 1) / 2 + match.x - whole[0], (len(area) - 1) / 2 + match.y - whole[1]
        errors = []
        for slip in _SLIPS:
            there = cv2.getRectSubPix(area, (own.shape[1], len(own)), (x + slip, y))
            there = (there - there.mean()) * own.std() / max(there.std(), _FLAT) + own.mean()
            errors.append(cv2.blur(((own - there) ** 2).mean(axis=0)[None], (max(len(own) // 2, 5), 1))[0])
        return float(np.sqrt(np.min(errors, axis=0).max()) / own.std())


def peak(scores: Pixels, at: int) -> tuple[float, float]:
    """The top of the parabola through a maximum and its neighbours: where it is, and how much higher."""
    if not 0 < at < len(scores) - 1:
        return at, 0
    before, top, after = map(float, scores[at - 1 : at + 2])
    if top < max(before, after) or not (bend := 2 * top - before - after):
        return at, 0
    offset = (after - before) / (2 * bend)
    return at + offset, (after - before) * offset / 4


def patch(pixels: Pixels, rect: Rect) -> Pixels:
    """Crops to the rectangle. Where that leaves the picture, the picture's edge pixels are repeated."""
    left, top, right, bottom = whole = snapped(rect)
    if intersection(whole, bounds(pixels)) == whole and min(size_of(whole)) > 0:
        return pixels[top:bottom, left:right]
    rows, columns = np.arange(top, bottom).clip(0, len(pixels) - 1), np.arange(left, right).clip(0, pixels.shape[1] - 1)
    inside = pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
    return np.asarray(inside.take(rows - rows[0], axis=0).take(columns - columns[0], axis=1))
