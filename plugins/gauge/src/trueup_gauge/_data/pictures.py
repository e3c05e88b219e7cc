"""Pictures, kept as files beside the database, at a size that an MCP host takes."""

import io
import secrets
from collections import Counter
from pathlib import Path

from PIL import Image, ImageOps

from trueup import TrueupError
from trueup_gauge._data.store import home

MAX_BYTES = 20 << 20
_MAX_PIXELS = 64_000_000
_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "AVIF", "BMP", "TIFF")
_WIDEST, _TALLEST, _LARGEST_PNG = 2000, 7900, 3_500_000
_MIN_SHARE, _MAX_COLOURS = 0.003, 12


def path_of(name: str) -> Path:
    return home() / "pictures" / name


def keep(content: bytes, what: str) -> str:
    """Store a picture, and return its name. It is encoded anew, so nothing but its pixels is kept."""
    image = _opened(content, what)
    image.thumbnail((_WIDEST, image.height))
    image = image.crop((0, 0, image.width, min(image.height, _TALLEST)))
    image.save(buffer := io.BytesIO(), kind := "png")
    if buffer.tell() > _LARGEST_PNG:
        image.save(buffer := io.BytesIO(), kind := "jpeg", quality=85)
    (file := path_of(f"{secrets.token_hex(8)}.{kind}")).parent.mkdir(parents=True, exist_ok=True, mode=0o700)
    file.write_bytes(buffer.getvalue())
    return file.name


def _opened(content: bytes, what: str) -> Image.Image:
    too_large = TrueupError(f"{what} is over {MAX_BYTES >> 20} MiB or {_MAX_PIXELS // 10**6} megapixels. Crop it.")
    if len(content) > MAX_BYTES:
        raise too_large
    Image.init()
    try:
        with Image.open(io.BytesIO(content), formats=[name for name in _FORMATS if name in Image.OPEN]) as given:
            if given.width * given.height > _MAX_PIXELS:
                raise too_large
            upright = ImageOps.exif_transpose(given)
    except Image.DecompressionBombError:
        raise too_large from None
    except (OSError, ValueError, SyntaxError):
        raise TrueupError(f"{what} is not a picture that can be read. Save it as a PNG, a JPEG or a WebP.") from None
    if upright.mode.startswith("I;16"):
        upright = upright.convert("I").point(lambda value: value / 257)  # to convert it would clip it to white
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright.convert("RGBA")).convert("RGB")


def colours_of(name: str) -> dict[str, int]:
    """A picture's flat colours, each with its count of pixels."""
    with Image.open(path_of(name)) as image:
        small = image.resize((256, 256), Image.Resampling.NEAREST)
    counts = Counter(small.tobytes().hex(" ", 3).split())
    least = _MIN_SHARE * counts.total()
    return {f"#{colour}": count for colour, count in counts.most_common(_MAX_COLOURS) if count >= least}


def discard(name: str | None) -> None:
    if name:
        path_of(name).unlink(missing_ok=True)
