"""Reads the files that evidence comes in: plain ones, of a bounded size."""

import json
import os
import stat
import struct
from pathlib import Path
from typing import Any

from trueup import TextFile, TrueupError

MAX_JSON, MAX_PNG = 4 << 20, 1 << 20
_PNG_START = b"\x89PNG\r\n\x1a\n\x00\x00\x00\x0dIHDR"
_WIDEST, _TALLEST = 1600, 1200


def read_plain(file: Path, most: int) -> bytes:
    try:
        # Without O_NONBLOCK, a named pipe would be waited for.
        descriptor = os.open(file, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError as error:
        if os.path.islink(file):  # noqa: PTH114 (Path.is_symlink can raise)
            raise TrueupError(f"{file} is a link, and links are not followed. Use the file itself.") from None
        raise TrueupError(f"{file} cannot be read ({error.strerror}). Check its path and permissions.") from None
    try:
        status = os.fstat(descriptor)
        if not stat.S_ISREG(status.st_mode):
            raise TrueupError(f"{file} is not a plain file. Use one that is.")
        if status.st_size > most:
            raise TrueupError(f"{file} is over the limit of {most >> 20} MiB. Make it smaller.")
        with open(descriptor, "rb", closefd=False) as stream:
            return stream.read(status.st_size)
    finally:
        os.close(descriptor)


def read_text(file: Path) -> str:
    return TextFile.decode(read_plain(file, MAX_JSON)).text


def parse_json(text: str, name: object) -> Any:
    try:
        return json.loads(text)
    except json.JSONDecodeError as error:
        raise TrueupError(f"{name}:{error.lineno}: Not valid JSON ({error.msg}). Correct it.") from None
    except (RecursionError, ValueError):
        raise TrueupError(f"{name} nests too deeply, or has too long a number. Correct it.") from None


def png_size(png: bytes, name: object) -> tuple[int, int]:
    """A PNG's width and height. Its chunks are checked, but not decoded."""
    end = 8
    kinds: list[bytes] = []
    while png.startswith(_PNG_START) and end + 12 <= len(png) and kinds[-1:] != [b"IEND"]:
        length, kind = struct.unpack_from(">I4s", png, end)
        kinds.append(kind)
        end += length + 12
    if end != len(png) or kinds[-1:] != [b"IEND"] or b"IDAT" not in kinds:
        raise TrueupError(f"{name} is not a whole PNG. Save or copy it again.")
    width, height = struct.unpack_from(">II", png, len(_PNG_START))
    if not (0 < width <= _WIDEST and 0 < height <= _TALLEST):
        raise TrueupError(f"{name} is {width} by {height} px. The limit is {_WIDEST} by {_TALLEST}.")
    return width, height


def is_folder(folder: Path) -> bool:
    """Whether a folder is there. Raises if a link or a file is there instead."""
    try:
        mode = folder.lstat().st_mode
    except FileNotFoundError:
        return False
    if stat.S_ISLNK(mode):
        raise TrueupError(f"{folder} is a link, and links are not followed. Use the folder itself.")
    if not stat.S_ISDIR(mode):
        raise TrueupError(f"{folder} is not a folder. Give one, or move that file away.")
    return True
