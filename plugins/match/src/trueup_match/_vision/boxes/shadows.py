"""Reads the shadow that a box casts on a flat ground."""

import math
from collections.abc import Sequence
from functools import cache
from itertools import product

import numpy as np

from trueup_match._vision.pixels import BOTTOM, FOUR, LUMA, Colour, Pixels, Rect, crop, snapped

_REACH = 72
"""Pixels from the box, within which a shadow is looked for."""
_EDGE = 2
"""Pixels next to the box that its own edge may blur."""
_VISIBLE = 4.5
"""Levels by which two shadows must differ somewhere to be told apart."""
_DROPS = (0, 1, 2, 3, 4, 6, 8, 10, 12, 15, 20, 25, 30, 40, 50)
_BLURS = (0, 2, 4, 6, 8, 12, 16, 20, 25, 30, 40, 50, 60)
_SPREADS = (0, -2, -5, -10, -15, -20)


def profile(pixels: Pixels, rect: Rect, known: Sequence[bool], ground: Colour, others: Sequence[Rect]) -> Pixels:
    """For each side and distance from it: how much darker than the ground each channel is. NaN where unknown."""
    found = np.full((4, _REACH, 3), np.nan, np.float32)
    whole = snapped(rect)
    for side in (side for side in FOUR if known[side]):
        axis, way = side % 2, 1 if side > 1 else -1
        quarter, strip = (whole[3 - axis] - whole[1 - axis]) // 4, list(whole)
        strip[1 - axis], strip[3 - axis] = whole[1 - axis] + quarter, whole[3 - axis] - quarter
        beside = [other for other in others if other[1 - axis] < strip[3 - axis] and other[3 - axis] > strip[1 - axis]]
        gaps = [way * (neighbour[(side + 2) % 4] - whole[side]) for neighbour in beside]
        # A neighbour's own shadow may reach half way, so stop there.
        reach = min([_REACH, *(int(gap / 2) for gap in gaps if gap > -_EDGE)])
        strip[axis], strip[axis + 2] = sorted((whole[side], whole[side] + way * max(reach, 0)))
        if (patch := crop(pixels, strip)).size:
            patch = (patch if axis else patch.transpose(1, 0, 2))[::way]
            found[side, : len(patch)] = ground - np.median(patch[:, :: patch.shape[1] // 24 + 1], axis=1)
    found[:, :_EDGE] = np.nan
    return found


def differ(one: Pixels, other: Pixels) -> bool | None:
    """Whether two shadow profiles differ. `None` if they have too little in common to say."""
    apart = np.abs((one - other) @ LUMA)
    if np.isfinite(apart[BOTTOM]).sum() < 4:
        return None
    return bool(np.sort(apart[np.isfinite(apart)])[-3] > _VISIBLE)


@cache
def _shapes() -> tuple[list[tuple[int, int, int]], Pixels]:
    """Shadows that people write, each with the share of its colour that it lays on each side and distance."""
    shadows = [shape for shape in product(_DROPS, _BLURS, _SPREADS) if any(shape[:2])]
    drop, blur, spread = np.array(shadows, np.float32).T[:, :, None, None]
    depth = spread + drop * np.array([0, -1, 0, 1])[:, None] - (np.arange(_REACH) + 0.5)
    # A logistic curve is within 1% of the Gaussian's integral.
    return shadows, 1 / (1 + np.exp(np.clip(-1.702 * depth / np.maximum(blur / 2, 0.3), -30, 30)))


def shadow_of(seen: Pixels, ground: Colour) -> str | None:
    """The `box-shadow` that gives the profile `seen`. `None` if no single shadow would look like that."""
    light = seen @ LUMA
    is_known = np.isfinite(light)
    if np.sort(np.abs(light[is_known]))[-3] < _VISIBLE * 0.7:
        return "none"
    shadows, shapes = _shapes()
    shapes, light = shapes[:, is_known], light[is_known]
    depths = np.clip(shapes @ light / ((shapes**2).sum(axis=1) + 1e-6), 0, ground @ LUMA)
    errors = ((depths[:, None] * shapes - light) ** 2).mean(axis=1)
    best = int(np.argmin((errors + 0.1) * [1 + 0.3 * bool(spread) for _, _, spread in shadows] * (1 + depths / 255)))
    if math.sqrt(errors[best]) > max(0.3 * math.sqrt((light**2).mean()), 1.2):
        return None
    shares = np.clip(shapes[best] @ seen[is_known] / (shapes[best] @ shapes[best]) / np.maximum(ground, 1), 0, 1)
    is_grey = np.ptp(shares) < 0.3 * shares.max() or ground.min() < 100
    alpha = float(depths[best] / (ground @ LUMA + 1) if is_grey else shares.max())
    colour = np.zeros(3) if is_grey else np.round(ground * (1 - shares / alpha) / 5) * 5
    drop, blur, spread = shadows[best]
    return "rgba({:g}, {:g}, {:g}, {:g}) ".format(*colour, round(alpha, 2)) + f"0px {drop}px {blur}px {spread}px"
