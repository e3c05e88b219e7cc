"""The straight edges of a picture."""

import cv2
import numpy as np

from trueup_match._vision.pixels import Pixels, Rect, crop, muted, snapped, steps

_MARGIN = 5


class Edges:
    """Edge maps. A vertical edge at x lies between pixels x - 1 and x. `axis` is 0 for vertical, 1 for horizontal."""

    def __init__(self, pixels: Pixels, *, is_soft: bool = False) -> None:
        self.steps = steps(muted(pixels) if is_soft else pixels)
        self._sums = [
            cv2.integral(_clean(step if axis else cv2.transpose(step), is_soft)) for axis, step in enumerate(self.steps)
        ]

    def cover(self, axis: int, at: Pixels | int, start: Pixels | float, end: Pixels | float) -> Pixels:
        """The share of each stretch that is an edge."""
        sums = self._sums[axis]
        first = np.clip(np.rint(start), 0, sums.shape[1] - 2).astype(int)
        last = np.clip(np.rint(end), first + 1, sums.shape[1] - 1).astype(int)
        row = np.clip(at, 0, len(sums) - 2)
        count = sums[row + 1, last] - sums[row + 1, first] - sums[row, last] + sums[row, first]
        return np.asarray(count / (last - first) * (row == at))

    def run(self, axis: int, at: int, middle: float) -> tuple[int, int] | None:
        """The ends of the edge that passes through a place."""
        sums = self._sums[axis]
        if not (0 <= at < len(sums) - 1 and 0 <= middle < sums.shape[1] - 1):
            return None
        heights = (self.steps[axis] if axis else self.steps[axis].T)[at].astype(int)
        usual = np.median(heights[max(int(middle) - 5, 0) : int(middle) + 6])
        # Its ringing is fainter, and an edge that it runs into is of another height.
        row = np.diff(sums[at + 1] - sums[at]) * (heights >= usual / 2) * (heights <= usual * 1.5 + 4)
        gaps = np.flatnonzero(np.pad(cv2.medianBlur(row.astype(np.uint8)[None], 5)[0], 1) == 0) - 1
        after = int(np.searchsorted(gaps, int(middle)))
        return None if gaps[after] == int(middle) else (int(gaps[after - 1]) + 1, int(gaps[after]))


def _clean(step: Pixels, is_soft: bool) -> Pixels:
    """A mask of sharp steps between rows: those that stand out on at least one side, unlike a photo's or a shadow's."""
    padded = cv2.copyMakeBorder(step, 3, 3, 0, 0, cv2.BORDER_CONSTANT, value=0)
    rows = len(step)
    calm = cv2.min(cv2.max(padded[:rows], padded[1 : rows + 1]), cv2.max(padded[5:-1], padded[6:]))
    least = cv2.addWeighted(calm, 2, calm, 0, 2 if is_soft else 1)
    # A strong edge may ring, or have a shadow beside it.
    near = cv2.dilate(step, np.ones((7 if is_soft else 3, 1), np.uint8))
    least = cv2.max(least, cv2.addWeighted(near, 0.3 if is_soft else 0.12, near, 0, 0))
    return np.asarray(step > least).view(np.uint8)


def straight(start: Pixels | float, end: Pixels | float, radius: Pixels | float) -> tuple[Pixels, Pixels]:
    """The part of a side that its corners leave straight."""
    cut = np.clip(np.minimum(0.8 * np.asarray(radius), np.subtract(end, start) / 2 - 2), 0, None)
    return np.add(start, cut), np.subtract(end, cut)


def covers_around(pixels: Pixels, rect: Rect, side: int, radius: float) -> Pixels:
    """How much of a side is an edge: on it, and then 1 and 2 pixels outside it."""
    whole, axis = snapped(rect), side % 2
    start, end = straight(whole[1 - axis], whole[3 - axis], radius)
    at = whole[side]
    strip = [float(start), at - _MARGIN, float(end), at + _MARGIN]
    patch = crop(pixels, strip if axis else [strip[n] for n in (1, 0, 3, 2)])
    if not patch.size or at < 0:
        return np.zeros(3)
    rows = min(at, _MARGIN) + np.arange(3) * (1 if side > 1 else -1)
    return Edges(patch).cover(axis, rows, 0, patch.shape[axis])
