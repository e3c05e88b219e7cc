"""Reads the radii of a box's corners."""

import cv2
import numpy as np

from trueup_match._vision.pixels import Pixels, Rect, bounds, crop, muted, size_of


def radii_of(pixels: Pixels, rect: Rect) -> tuple[int, ...]:
    """For each corner, the radius along whose arc the picture changes most. Corners that nearly agree are made to."""
    patch = muted(np.ascontiguousarray(crop(pixels, [rect[0] - 2, rect[1] - 2, rect[2] + 2, rect[3] + 2])))
    width, height = (round(length) for length in size_of(rect))
    pads = [2 - min(2, round(abs(edge - rim))) for edge, rim in zip(rect, bounds(pixels), strict=True)]
    patch = np.pad(patch, [pads[1::2], pads[::2], (0, 0)], mode="edge").astype(np.float32)
    largest = min(width, height) // 2
    corners = (patch, patch[:, ::-1], patch[::-1, ::-1], patch[::-1])
    radii = [_radius(np.ascontiguousarray(corner[: largest + 4, : largest + 4]), largest) for corner in corners]
    rounded = sorted(radius for radius in radii if radius)
    usual = rounded[len(rounded) // 2] if len(rounded) % 2 else round(np.median(rounded or [0]))
    is_near = [abs(radius - usual) <= 1 + usual / 4 for radius in radii]
    if sum(is_near) == 3 or is_near in ([True, False] * 2, [False, True] * 2):  # something covers the others
        return (usual,) * 4
    return tuple(usual if near and radius else radius for radius, near in zip(radii, is_near, strict=True))


def _radius(corner: Pixels, largest: int) -> int:
    """The radius of a top left corner that lies two pixels inside the patch."""
    radii = np.arange(min(largest, 200) + 1, dtype=np.float32)[:, None]
    angles = np.radians(np.linspace(20, 70, 9, dtype=np.float32))

    def along(outward: float) -> Pixels:
        x, y = (1.5 + radii - (radii + outward) * part for part in (np.cos(angles), np.sin(angles)))
        return cv2.remap(corner, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)

    inside, outside = along(-0.6), along(0.9)
    # Outside the true arc is what lies beyond the corner. That rules out the inner edge of a border, and content.
    beyond = np.linalg.norm(outside - corner[1, 1], axis=2)
    change = np.quantile(np.linalg.norm(inside - outside, axis=2) - beyond / 2, 0.3, axis=1)
    best = int(change.argmax())
    return best if change[best] > 1.5 and best > 1 else 0
