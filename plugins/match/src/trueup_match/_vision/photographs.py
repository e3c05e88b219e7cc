"""Tells a photograph, which may be data, from an icon or a logo, which is a part of the interface."""

import numpy as np

from trueup_match._vision.pixels import Pixels

_COLOURS, _SHARE = 4, 0.85
"""An image is a drawing if this few colours cover this share of it."""


def is_photograph(kind: str, pixels: Pixels) -> bool:
    """`kind` is a node's `image`. A video, a canvas and a frame count as photographs."""
    if kind != "raster" or not pixels.size:
        return kind == "embed"
    counts = np.bincount((pixels.reshape(-1, 3) >> 4).astype(int) @ np.array([256, 16, 1]))
    return bool(np.sort(counts)[-_COLOURS:].sum() < _SHARE * counts.sum())
