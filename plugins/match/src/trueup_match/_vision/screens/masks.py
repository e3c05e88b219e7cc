"""Takes the system's bars, and whatever else is masked, out of a capture and its design alike."""

from collections.abc import Sequence

import numpy as np
from attrs import evolve

from trueup_match._designs.decoding import Picture
from trueup_match._vision.pixels import BOTTOM, LEFT, RIGHT, TOP, Pixels, Rect, commonest, crop, grown

_SLACK = 3


def masked(shot: Pixels, picture: Picture, masks: Sequence[Rect]) -> tuple[Pixels, Picture]:
    """Masks both pictures without moving anything, so a design that was exported with no bars gets room for one."""
    height, width = shot.shape[:2]
    scale = picture.width / width
    drawn = len(picture.pixels) / scale
    if not masks or not (picture.scale_for(width) or drawn > 0.75 * height):  # it is one component
        return shot, picture
    bands = [rect for rect in masks if rect[LEFT] < 1 and rect[RIGHT] > width - 1]
    top = max((rect[BOTTOM] for rect in bands if rect[TOP] < 1), default=0)
    bottom = height - min((rect[TOP] for rect in bands if rect[BOTTOM] > height - 1), default=height)
    design = picture.pixels
    if top and min(abs(drawn + top - height), abs(drawn + top + bottom - height)) <= _SLACK < abs(drawn - height):
        design = np.pad(design, ((round(top * scale), 0), (0, 0), (0, 0)), mode="edge")
    elif drawn < 1.1 * height and drawn > height - bottom + _SLACK:  # of a phone a little shorter or taller
        design = design[: round((drawn - bottom) * scale)]
    if len(design) / scale < 1.1 * height:
        design = design[: round((height - bottom) * scale)]
    shot = _painted(shot, masks, 1)[: round(height - bottom)]
    inner = [rect for rect in masks if not (rect in bands and rect[BOTTOM] > height - 1)]
    return shot, evolve(picture, pixels=_painted(design, inner, scale))


def _painted(pixels: Pixels, masks: Sequence[Rect], scale: float) -> Pixels:
    """Fills each mask with the colour around it, so that it is not found as a part."""
    pixels = pixels.copy()
    for rect in masks:
        own, around = ([edge * scale for edge in grown(rect, by)] for by in (1, 3))
        is_ring = np.zeros(pixels.shape[:2], bool)
        crop(is_ring, around)[:] = True
        crop(is_ring, own)[:] = False
        if len(ring := pixels[is_ring]):
            colour = commonest(ring[:, :3])[0]
            crop(pixels, own)[:] = ring[np.abs(ring[:, :3] - colour).sum(axis=1).argmin()]
    return pixels
