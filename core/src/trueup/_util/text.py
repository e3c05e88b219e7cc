"""Text files as people save them."""

import codecs
from pathlib import Path
from typing import Self

from attrs import frozen

from trueup._util.errors import TrueupError

_MARKED = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@frozen
class TextFile:
    """A file's text, line ends untouched, and what it takes to write every byte back.

    It is read as UTF-8, or as its byte-order mark says. Each byte of another encoding becomes a lone surrogate.
    """

    text: str
    _encoding: str = "utf-8"
    _mark: bytes = b""

    @classmethod
    def read(cls, path: Path) -> Self:
        try:
            return cls.decode(path.read_bytes())
        except TrueupError as error:
            raise TrueupError(f"{path}: {error}") from None

    @classmethod
    def decode(cls, data: bytes) -> Self:
        mark = next((mark for mark in _MARKED if data.startswith(mark)), b"")
        encoding = _MARKED.get(mark, "utf-8")
        try:
            return cls(data.removeprefix(mark).decode(encoding, "surrogateescape"), encoding, mark)
        except UnicodeDecodeError:
            raise TrueupError("The file starts as UTF-16 does, but is damaged. Save it again, as UTF-8.") from None

    def encode(self, text: str) -> bytes:
        """`text` as bytes, in this file's encoding and with its byte-order mark."""
        return self._mark + text.encode(self._encoding, "surrogateescape")
