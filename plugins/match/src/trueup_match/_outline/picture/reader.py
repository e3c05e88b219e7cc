"""From the pixels of a design to its items."""

from collections.abc import Callable

import numpy as np
from anyio.to_thread import run_sync
from attrs import evolve
from playwright.async_api import Page

from trueup_match._outline.model import Item, Span, channels, same_paint
from trueup_match._outline.picture.ink import Ink, erased, inks_of
from trueup_match._outline.picture.ocr import recognise
from trueup_match._outline.picture.paragraphs import paragraphs
from trueup_match._outline.picture.shapes import find_shapes
from trueup_match._outline.picture.typefit import BOLDER, Line, fit_type
from trueup_match._vision.pixels import LUMA, Pixels, apart, moved, muted, share_inside

_NOISE = {False: 1, True: 2}
"""Levels by which a flat fill varies, by whether the picture is compressed with loss."""
_SCREEN_TEXTS, _SCREEN_TYPE = 6, 10
"""An image with this many texts, a quarter of them under this size, is a mock-up."""
_VIVID, _LIGHT = 60, 228
"""A background is vivid if its channels are this far apart, and a text is light from this level of 255."""
_SAME_INK = 7
"""Levels, with hue at a quarter in a JPEG. Text this near to black, white or a fill of the design has that colour."""


async def read_picture(
    pixels: Pixels, page: Page, fonts_css: str, progress: Callable[[str], None], *, is_lossy: bool
) -> list[Item]:
    """The design's items, page first. `pixels` is at CSS scale, and `page` is a blank one to draw text in."""
    inks = await run_sync(_inks, pixels, progress)
    progress("Fitting the design's type")
    lines = await fit_type(page, inks, fonts_css)
    lines = [_whitened(line) for line in lines] if is_lossy else lines
    progress("Finding the design's boxes")
    return await run_sync(_items, pixels, lines, is_lossy)


def _inks(pixels: Pixels, progress: Callable[[str], None]) -> list[Ink]:
    return [ink for line in recognise(pixels, progress) for ink in inks_of(pixels, line)]


def _whitened(line: Line) -> Line:
    """Makes light text on a vivid background white. It nearly always is, but compression tints thin strokes."""
    if np.ptp(line.ink.ground) < _VIVID or LUMA @ (channels(line.type.colour) or [0, 0, 0]) < _LIGHT:
        return line
    spans = tuple(Span(span.words, BOLDER) for span in line.spans if BOLDER in span.style)
    return evolve(line, type=evolve(line.type, colour="#ffffff"), spans=spans)


def _items(pixels: Pixels, lines: list[Line], is_lossy: bool) -> list[Item]:
    noise, known = _NOISE[is_lossy], ["#ffffff", "#000000"]
    inks = [line.ink for line in lines]
    shapes = find_shapes(erased(pixels, inks), [moved(ink.box, ink.origin) for ink in inks], noise)
    fills: list[str] = []
    for shape in sorted(shapes, key=lambda shape: -shape.area):  # the larger a fill, the better it is read
        shape.fill = next((fill for fill in fills if same_paint(fill, shape.fill, noise)), shape.fill)
        fills += [shape.fill] * (shape.fill not in fills)
    texts = paragraphs(lines, [shape for shape in shapes if shape.kind != "image"])
    for text in texts:
        text.type = text.type and evolve(text.type, colour=_snapped(text.type.colour, [*known, *fills], is_lossy))
    screens = [shape for shape in shapes if _shows_a_screen(shape, texts)]
    return [
        item
        for item in (*shapes, *texts)
        if item in screens or not any(share_inside(item.rect, screen.rect) > 0.9 for screen in screens)
    ]


def _shows_a_screen(image: Item, texts: list[Item]) -> bool:
    """Whether an image is a mock-up of a screen, whose many small words belong to it. A banner's are few or large."""
    sizes = [text.type.size for text in texts if text.type and share_inside(text.rect, image.rect) > 0.9]
    return image.kind == "image" and len(sizes) >= _SCREEN_TEXTS and bool(np.quantile(sizes, 0.25) < _SCREEN_TYPE)


def _snapped(colour: str, known: list[str], is_lossy: bool) -> str:
    """Snaps a text's colour to a near one of the `known` fills, which are read more exactly than thin strokes."""
    flat = [fill for fill in known if channels(fill)]
    paints = np.array([[channels(paint) for paint in (colour, *flat)]], np.uint8)
    own, *others = (muted(paints) if is_lossy else paints)[0]
    distance, nearest = min((apart(own, other), fill) for other, fill in zip(others, flat, strict=True))
    return nearest if distance <= _SAME_INK else colour
