"""Bytes as people save them, to text and back."""

import codecs

from attrs import frozen

_MARKS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


@frozen
class Decoded:
    text: str
    encoding: str
    mark: bytes

    def encode(self, text: str) -> bytes:
        return self.mark + text.encode(self.encoding)


def decode(data: bytes) -> Decoded:
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    body = data[len(mark) :]
    for encoding in (_MARKS.get(mark, "utf-8"), "cp1252"):
        try:
            return Decoded(body.decode(encoding), encoding, mark)
        except UnicodeDecodeError:
            continue
    return Decoded(body.decode("latin-1"), "latin-1", mark)
