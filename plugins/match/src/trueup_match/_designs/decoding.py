"""Decodes a picture as its designer saw it: upright, and in sRGB."""

import io
import re
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import cv2
import numpy as np
from attrs import evolve, field, frozen
from PIL import Image, ImageCms, ImageOps, JpegImagePlugin, UnidentifiedImageError

from trueup import TrueupError
from trueup_match._designs.windows import shows_browser
from trueup_match._vision.pixels import Colour, Pixels

MAX_PIXELS = 80_000_000
_MIN_SIDE = 8
_FAINT = 32
"""The opacity, of 255, that the rim of a shadow stays under."""
_FORMATS = ("PNG", "JPEG", "WEBP", "AVIF")
_OTHER_KINDS = {
    rb"%PDF": "a PDF", rb"8BPS": "a Photoshop file", rb"GIF8": "a GIF", rb"II\*\0|MM\0\*": "a TIFF",
    rb"BM....\0\0\0\0": "a BMP", rb"....ftyp(hei|hev|mif1)": "a HEIC photo",
    rb"PK\x03\x04|fig-": "an archive or a design tool's own file",
}  # fmt: skip
"""Formats that designs are saved in but that cannot be read, by the first bytes of the file."""
_CORNER = 1 / 6
"""The largest corner radius of a phone's or a window's frame, as a share of the screen's width."""
_SCALES = (1, 2, 3, 1.5, 4, 0.5, 0.75, 2.5)
_AGAIN = "Export it again as PNG, JPEG, WebP or SVG."


@frozen(kw_only=True, eq=False)
class Picture:
    name: str
    pixels: Pixels
    """RGB, or RGBA if any of it is transparent."""
    is_lossy: bool
    codec: dict[str, Any] = field(factory=dict)
    """The options that save a JPEG as this one was saved."""
    memo: dict[Any, Any] = field(factory=dict)
    """A cache of results computed from this picture."""

    @property
    def width(self) -> int:
        return int(self.pixels.shape[1])

    @property
    def is_cut_out(self) -> bool:
        """Whether it is one component on transparency. Its width then includes shadows, and is not a screen's."""
        if self.pixels.shape[2] < 4:
            return False
        alpha = self.pixels[..., 3]
        return bool(
            max(alpha[0].max(), alpha[-1].max(), alpha[:, 0].max(), alpha[:, -1].max()) < _FAINT
            and (alpha == 255).mean() > 0.3
        )

    def as_screen(self) -> "Picture":
        """The picture with the transparent corners of a device's frame filled in, as a page has none."""
        if self.pixels.shape[2] == 4 and "screen" not in self.memo:
            squared = _squared(self.pixels)
            self.memo["screen"] = self if squared is None else evolve(self, pixels=squared, memo={})
        return cast(Picture, self.memo.get("screen", self))

    def scale_for(self, width: float) -> float | None:
        """The usual scale at which it is as wide as that screen, if there is one."""
        return next((scale for scale in _SCALES if abs(self.width / scale - width) <= 1), None)

    def likely_scales(self) -> list[float]:
        """The export scales to try if the picture's width fits none: the one in its name, or else 1x, 2x and 3x."""
        named = re.search(r"@([1-4](?:\.\d+)?)x", self.name)
        return [float(named[1])] if named else [1, 2, 3]

    def recompressed(self, pixels: Pixels) -> Pixels:
        Image.fromarray(pixels).save(stream := io.BytesIO(), "JPEG", **(self.codec or {"quality": 85}))
        return np.asarray(Image.open(stream))

    def reduced(self, scale: float, ground: Colour) -> Pixels:
        """The picture at one pixel per screen unit, with the colour `ground` behind what is transparent."""
        pixels = self.pixels
        if pixels.shape[2] == 4:
            flat = Image.new("RGBA", (self.width, len(pixels)), (*(round(level) for level in ground), 255))
            flat.alpha_composite(Image.fromarray(pixels))
            pixels = np.asarray(flat.convert("RGB"))
        size = (max(round(self.width / scale), 1), max(round(len(pixels) / scale), 1))
        return pixels if scale == 1 else cv2.resize(pixels, size, interpolation=cv2.INTER_AREA)


def load(file: Path, warn: Callable[[str], None], name: str = "") -> Picture:
    name = name or file.name
    try:
        with file.open("rb") as stream:
            head = stream.read(4096)
            with warnings.catch_warnings(action="ignore"), Image.open(stream, formats=_FORMATS) as image:
                check_size(name, *image.size)
                image.load()
                is_lossy = image.format != "PNG" and not (image.format == "WEBP" and b"VP8L" in head)
                codec = _codec(image)
                pixels = _pixels(_in_srgb(ImageOps.exif_transpose(image), name, warn))
    except Image.DecompressionBombError:
        raise _too_large(name, "") from None
    except UnidentifiedImageError:
        if head.startswith(b"version https://git-lfs"):
            raise TrueupError(f"The design '{name}' is a Git LFS pointer, not a picture. Run `git lfs pull`.") from None
        kinds = (f"{kind}, which is not read" for start, kind in _OTHER_KINDS.items() if re.match(start, head, re.S))
        fault = next(kinds, "damaged" if b"ftypavif" in head else "not a picture" if head else "empty")
        raise TrueupError(f"The design '{name}' is {fault}. {_AGAIN}") from None
    except (OSError, SyntaxError, ValueError, EOFError, RuntimeError) as error:
        raise TrueupError(f"The design '{name}' is damaged or cannot be read ({error}). {_AGAIN}") from None
    if pixels.shape[2] == 4 and not pixels[..., 3].any():
        raise TrueupError(f"The design '{name}' shows nothing: it is wholly transparent. {_AGAIN}")
    if shows_browser(pixels):
        raise TrueupError(
            f"The design '{name}' is a screenshot of a browser's window, with its toolbar. "
            'Crop it to the page, or take it again with "Capture screenshot" in the browser\'s developer tools.'
        )
    return Picture(name=name, pixels=pixels, is_lossy=is_lossy, codec=codec)


def save(pixels: Pixels, file: Path) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(file, compress_level=1)


def decoded(png: bytes, scale: float = 1) -> Pixels:
    """A screenshot, at one pixel for each unit of the screen."""
    pixels = cv2.imdecode(np.frombuffer(png, np.uint8), cv2.IMREAD_COLOR_RGB)
    if pixels is None:
        raise TrueupError("The capture is not a picture that can be read. Check the device, and try again.")
    return Picture(name="", pixels=pixels, is_lossy=False).reduced(scale, np.zeros(3))


def check_size(name: str, width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise _too_large(name, f"{width} by {height} pixels, ")
    if min(width, height) < _MIN_SIDE:
        raise TrueupError(f"The design '{name}' is only {width} by {height} pixels. {_AGAIN}")


def _too_large(name: str, size: str) -> TrueupError:
    return TrueupError(
        f"The design '{name}' is too large: {size}over {MAX_PIXELS // 10**6} million pixels in all. "
        "Export it at a smaller scale, or one screen at a time."
    )


def _codec(image: Image.Image) -> dict[str, Any]:
    if not isinstance(image, JpegImagePlugin.JpegImageFile) or image.mode != "RGB":
        return {}
    return {"qtables": image.quantization, "subsampling": JpegImagePlugin.get_sampling(image)}


def _in_srgb(image: Image.Image, name: str, warn: Callable[[str], None]) -> Image.Image:
    profile = image.info.get("icc_profile", b"")
    if image.mode.startswith("I"):  # 16 bits of grey, which a conversion would clip
        image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
    mode = "RGBA" if image.has_transparency_data else "RGB"
    plain = image.convert(mode) if image.mode != mode else image
    if image.mode == "CMYK":
        warn(f"The design '{name}' is in CMYK, for print, so its colours are not exact. Export it again in RGB.")
    if profile == b"":
        return plain
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile or b""))
        if "srgb" in (source.profile.profile_description or "").lower() or image.mode in {"L", "LA", "1"}:
            return plain
        target = ImageCms.createProfile("sRGB")
        given = image if image.mode == "CMYK" else plain
        # Design tools show the black of print as a screen's black, and not as the grey that it is on paper.
        flags = ImageCms.Flags.BLACKPOINTCOMPENSATION
        intent = ImageCms.Intent.RELATIVE_COLORIMETRIC
        return ImageCms.profileToProfile(given, source, target, intent, mode, flags=flags) or plain
    except (OSError, ImageCms.PyCMSError):
        warn(f"The design '{name}' has a broken colour profile, so its colours were read as sRGB.")
        return plain


def _squared(pixels: Pixels) -> Pixels | None:
    """The pixels with transparent corners filled from the side. `None` if more than the corners is transparent."""
    is_clear = pixels[..., 3] < 255
    reach = round(pixels.shape[1] * _CORNER)
    if len(pixels) <= 2 * reach or is_clear[reach:-reach].any() or is_clear[:, reach:-reach].any():
        return None
    squared = pixels[..., :3].copy()
    for row in np.flatnonzero(is_clear.any(axis=1)):
        first, last = np.flatnonzero(~is_clear[row])[[0, -1]]
        squared[row, :first], squared[row, last:] = squared[row, first], squared[row, last]
    return squared


def _pixels(image: Image.Image) -> Pixels:
    pixels = np.asarray(image)
    is_opaque = pixels.shape[2] == 4 and pixels[..., 3].min() == 255
    return cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB) if is_opaque else pixels
