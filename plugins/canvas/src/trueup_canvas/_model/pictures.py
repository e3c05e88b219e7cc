"""Serves a file as a picture only if it is one."""

import re
import stat
from pathlib import Path
from urllib.parse import urlsplit

from trueup import TrueupError

MAX_BYTES = 20 << 20
_SUFFIXES = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg")
_STARTS = {
    "image/png": rb"\x89PNG\r\n\x1a\n",
    "image/jpeg": rb"\xff\xd8\xff",
    "image/gif": rb"GIF8[79]a",
    "image/webp": rb"RIFF....WEBP",
    "image/svg+xml": rb"(?:\xef\xbb\xbf)?(?:\s|<\?xml[^>]*>|<!--.*?-->|<!DOCTYPE svg[^>]*>)*+<svg[\s>]",
}


def type_of(content: bytes, name: object) -> str:
    for kind, start in _STARTS.items():
        if re.match(start, content[:4096], re.DOTALL):
            return kind
    raise TrueupError(f"{name} is not a picture. Give a PNG, JPEG, GIF, WebP or SVG.")


def read_picture(file: Path) -> tuple[bytes, str]:
    """A picture's bytes and media type. It is checked on each read, since a file can be swapped."""
    if not file.is_absolute() or file.suffix.lower() not in _SUFFIXES:
        raise TrueupError(f"{file} is not the path of a picture. It must end in {', '.join(_SUFFIXES)}.")
    try:
        facts = file.stat()
        if not stat.S_ISREG(facts.st_mode) or facts.st_size > MAX_BYTES:
            raise TrueupError(f"{file} is not a plain file of up to 20 MiB. Give a smaller picture.")
        content = file.read_bytes()
    except (OSError, ValueError) as error:
        raise TrueupError(f"{file} cannot be read ({getattr(error, 'strerror', error)}). Check the path.") from None
    return content, type_of(content, file)


def check_address(url: str) -> None:
    try:
        is_sound = url.startswith("https://") and urlsplit(url).hostname
    except ValueError:
        is_sound = False
    if not is_sound and not re.fullmatch(r"data:image/(png|jpeg|gif|webp|svg\+xml);base64,[\w+/=\s]+", url):
        raise TrueupError("An image's url must start with https://, or be a base64 data:image/ address.")
