"""How far each pixel of a page is from its design. It judges edits of paint, which move nothing."""

from collections.abc import Sequence
from pathlib import Path

import cv2
import numpy as np

from trueup_match._designs.decoding import decoded
from trueup_match._vision.overlay import SHRINK, excess, shrunk
from trueup_match._vision.pixels import Colour, Pixels, Rect, commonest, crop, grown, size_of, snapped

_NOISE = 2
_MAX_LEVELS = 60
"""A pixel that is further out than this is simply wrong."""
_TEXT_MARGIN = 3
"""Pixels around a text that move with it."""


class PixelErrors:
    def __init__(self, design: Path, height: int, nodes: Sequence[tuple[Rect, Rect, bool]]) -> None:
        """The design is cut up, and laid out as the page is.

        Each of `nodes`, in document order, has its place on the page and in the design, and whether it is a text.
        """
        pixels = shrunk(decoded(design.read_bytes()))
        places = np.indices((height // SHRINK + 1, pixels.shape[1]), np.float32)[::-1].transpose(1, 2, 0).copy()
        for *rects, is_text in nodes:
            own, found = ([edge / SHRINK for edge in grown(rect, _TEXT_MARGIN * is_text)] for rect in rects)
            if (part := crop(places, own)).size and min(size_of(found)) > 0:
                offsets = (
                    np.indices(part.shape[:2])[::-1].transpose(1, 2, 0) + np.maximum(snapped(own[:2]), 0) - own[:2]
                )
                part[:] = found[:2] + offsets * (1 if is_text else np.divide(size_of(found), size_of(own)))
        self._design = cv2.remap(pixels, places, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
        self._is_drawn = places[..., 1] < len(pixels)

    def of(self, png: bytes, scale: float, top: int) -> Pixels:
        """The error of each pixel in levels, for a screenshot of the page from `top` down."""
        shot = shrunk(decoded(png, scale))
        rect = [0, top // SHRINK, shot.shape[1], top // SHRINK + len(shot)]
        design = crop(self._design, rect)
        errors = excess(design, shot[: len(design), : design.shape[1]]).astype(np.int32)
        return np.asarray(np.clip(errors - _NOISE, 0, _MAX_LEVELS) * crop(self._is_drawn, rect))

    def wanted(self, errors: Pixels, top: int) -> Colour:
        """The commonest colour of the design, where there are errors."""
        design = self._design[top // SHRINK :][: len(errors), : errors.shape[1]]
        return commonest(design[errors > 0], _NOISE)[0]
