"""Tells a screenshot of a browser's window from one of the page alone."""

import cv2
import numpy as np

from trueup_match._vision.pixels import Pixels, block, commonest, steps

_TOOLBARS = 130
"""Points from the top of a window, within which its address bar lies."""
_TITLE_BAR = 52
_CONTROLS = 150
"""Points from a side, within which the buttons that close and resize the window lie."""
_ADDRESS_BAR = range(20, 45)
"""Its height in points."""
_MIN_WIDTH = 500
"""Points. No desktop browser's window is narrower."""
_CONTRAST = 16


def shows_browser(pixels: Pixels) -> bool:
    """Whether it shows both window buttons and an address bar. Many pages have something like just one."""
    if pixels.shape[2] == 4:  # macOS puts a window's shadow around it
        left, top, width, height = cv2.boundingRect((pixels[..., 3] == 255).astype(np.uint8))
        pixels = pixels[top : top + height, left : left + width, :3]
    for scale in (1, 1.5, 2):
        size = (round(pixels.shape[1] / scale), _TOOLBARS)
        if size[0] >= _MIN_WIDTH and len(pixels) > 2 * _TOOLBARS * scale:
            bars = cv2.resize(pixels[: round(_TOOLBARS * scale)], size, interpolation=cv2.INTER_AREA)
            left_marks, right_marks = _marks(bars[:_TITLE_BAR, :_CONTROLS]), _marks(bars[:_TITLE_BAR, -_CONTROLS:])
            if (_are_lights(left_marks[:3]) or _are_caption_buttons(right_marks[-3:])) and _has_address_bar(bars):
                return True
    return False


def _marks(corner: Pixels) -> Pixels:
    """The centre, width, height and area of each small shape in the corner's top row, from left to right."""
    ground, _ = commonest(corner[4:24], 4)
    contrast = np.abs(corner - ground).max(axis=2).astype(np.uint8)
    is_mark = (contrast > _CONTRAST) & (contrast > cv2.dilate(contrast, block(7, 7)) // 3)  # less a JPEG's fringe
    _, _, stats, middles = cv2.connectedComponentsWithStats(is_mark.astype(np.uint8))
    marks: Pixels = np.column_stack([middles, stats[:, 2:]])[1:]
    marks = marks[(marks[:, 2] >= 7) & (marks[:, 2:4].max(axis=1) <= 18) & (marks[:, 1] > 6)]
    marks = marks[marks[:, 1] <= marks[:, 1].min(initial=_TITLE_BAR) + 6]
    return np.array(sorted(marks.tolist())).reshape(-1, 5)


def _are_evenly_spaced(marks: Pixels, least: int, most: int) -> bool:
    pitches = np.diff(marks[:, 0])
    return len(marks) == 3 and bool(np.ptp(pitches) <= 2 and least <= pitches[0] <= most)


def _are_lights(marks: Pixels) -> bool:
    """Whether the shapes are the three round window buttons of macOS."""
    x, _, width, height, area = marks.T
    are_discs = (np.abs(width - height) <= 2) & (np.abs(area / (width * height) - np.pi / 4) < 0.12)
    return _are_evenly_spaced(marks, 18, 25) and bool(x[0] < 36 and are_discs.all())


def _are_caption_buttons(marks: Pixels) -> bool:
    """The dash, square and cross of Windows and Linux."""
    _, _, width, height, _ = marks.T
    return _are_evenly_spaced(marks, 28, 50) and bool(height[0] <= 3 and (np.abs(width - height)[1:] <= 2).all())


def _has_address_bar(bars: Pixels) -> bool:
    is_flat = (cv2.max(*steps(bars)) <= 2).astype(np.uint8)
    _, _, stats, _ = cv2.connectedComponentsWithStats(is_flat, connectivity=4)
    whole = bars.shape[1]
    return any(
        height in _ADDRESS_BAR and whole / 4 < width < whole - 60 and top > 2 and area > width * height / 2
        for _, top, width, height, area in stats[1:].tolist()
    )
