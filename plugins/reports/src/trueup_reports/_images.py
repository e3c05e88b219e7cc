"""Captures as the reports embed them. Pillow is imported on use, to keep start-up short."""

import base64
import io
import struct
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen

from trueup import Box

if TYPE_CHECKING:
    from PIL.Image import Image

_LONGEST_JPEG = 65_000
_LARGEST_EXCERPT = 80_000  # bytes. Only a photograph takes more.
_MARK = (217, 30, 91)


@frozen
class Picture:
    url: str
    width: int
    height: int


def opened(png: Path) -> "Image":
    """Open a PNG, but not through Image.open, which takes a tall capture for an attack."""
    from PIL.PngImagePlugin import PngImageFile

    return PngImageFile(png)


def size_of(png: Path) -> tuple[int, int]:
    with png.open("rb") as stream:
        width, height = struct.unpack(">II", stream.read(24)[16:])
    return width, height


def embedded(png: Path, *, max_bytes: int = 1 << 20, widest: int = 2000) -> Picture:
    """A PNG as a data URL. One that is too large becomes a JPEG."""
    if png.stat().st_size <= max_bytes:
        return _picture("png", png.read_bytes(), size_of(png))
    with opened(png) as image:
        return _jpeg(image, (widest, _LONGEST_JPEG))


def thumbnail(png: Path, width: int, height: int) -> Picture:
    """A thumbnail of the top of a PNG."""
    with opened(png) as image:
        return _jpeg(image.crop((0, 0, image.width, min(image.height, image.width * height // width))), (width, height))


def excerpt(image: "Image", box: Box, scale: float) -> Picture:
    """A crop of the image, lossless if it can be: a JPEG would blur the small differences that it is to show."""
    left, top, width, height = (round(length * scale) for length in box)
    right, bottom = min(left + max(width, 1), image.width), min(top + max(height, 1), image.height)
    part = image.crop((min(left, right - 1), min(top, bottom - 1), right, bottom)).convert("RGB")
    part.save(buffer := io.BytesIO(), "PNG")
    if buffer.tell() > _LARGEST_EXCERPT:
        return _jpeg(part, part.size)
    return _picture("png", buffer.getvalue(), part.size)


def _jpeg(image: "Image", bounds: tuple[int, int]) -> Picture:
    small = image.convert("RGB")
    small.thumbnail(bounds)
    small.save(buffer := io.BytesIO(), "JPEG", quality=82, subsampling=0)
    return _picture("jpeg", buffer.getvalue(), small.size)


def _picture(kind: str, content: bytes, size: tuple[int, int]) -> Picture:
    return Picture(f"data:image/{kind};base64,{base64.b64encode(content).decode()}", *size)


def cropped(png: Path, box: Box, scale: float, margin: float, longest: float) -> "Image | None":
    """A crop around a box in CSS pixels, with the box outlined. `None` if it is not on the picture."""
    from PIL import ImageDraw

    left, top, width, height = (round(length * scale) for length in box)
    with opened(png) as shot:
        if left >= shot.width or top >= shot.height or left + width < 0 or top + height < 0:
            return None
        around = round(margin * scale)
        x, y = max(left - around, 0), max(top - around, 0)
        bottom = min(top + height + around, shot.height, y + round(longest * scale))
        crop = shot.crop((x, y, min(left + width + around, shot.width), bottom)).convert("RGB")
    frame = (left - x - 3, top - y - 3, left - x + width + 2, top - y + height + 2)
    ImageDraw.Draw(crop).rectangle(frame, outline=_MARK, width=2)
    return crop


def side_by_side(images: Sequence["Image"], gap: int = 16) -> "Image":
    from PIL import Image

    size = sum(image.width + gap for image in images) - gap, max(image.height for image in images)
    whole, left = Image.new("RGB", size, "grey"), 0
    for image in images:
        whole.paste(image, (left, 0))
        left += image.width + gap
    return whole


def labelled(image: "Image", words: str) -> "Image":
    """The image with a caption in a band above it."""
    from PIL import Image, ImageDraw

    band = max(24, image.width // 36)
    whole = Image.new("RGB", (image.width, image.height + band), "black")
    whole.paste(image, (0, band))
    ImageDraw.Draw(whole).text((band // 4, band // 8), words, fill="white", font_size=band * 2 // 3)
    return whole
