"""What the solver makes small."""

import numpy as np
from numpy.typing import NDArray

Vector = NDArray[np.float64]
Indices = NDArray[np.intp]

_NOISE = 0.06  # the browser lays out in 64ths of a pixel


def penalty(residuals: Vector) -> Vector:
    """About 1 for a measure that is out of tolerance, however far: so to put one right beats to halve many."""
    size = np.maximum(np.abs(residuals) - _NOISE, 0)
    square = size * size
    step = square * square / (square * square + 1)
    return np.asarray(0.2 * size / (size + 0.1) + 0.8 * step + 0.15 * np.log1p(size))
