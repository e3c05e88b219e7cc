"""A canvas on disk: a line of JSON for each change, so that damage costs only the lines that it hits."""

import json
import time
from collections.abc import Iterable, Iterator
from pathlib import Path

from trueup import TrueupError
from trueup_canvas._home import write
from trueup_canvas._model.extensions import Json

VERSION = 1
_SLACK = 1 << 20


class Journal:
    def __init__(self, file: Path) -> None:
        self.file = file
        self._whole = self._size = 0

    def lines(self) -> Iterator[Json | None]:
        """The file's records, with `None` for a damaged line."""
        content = self.file.read_bytes() if self.file.exists() else b""
        for line in filter(bytes.strip, content.splitlines()):
            try:
                record = json.loads(line)
            except (ValueError, RecursionError):
                record = None
            if isinstance(record, dict) and isinstance(version := record.get("version"), int) and version > VERSION:
                raise TrueupError(f"{self.file} was written by a later trueup. Upgrade to open this canvas.")
            yield record if isinstance(record, dict) else None

    def keep_aside(self) -> Path:
        write(copy := self.file.with_suffix(f".damaged-{time.strftime('%Y%m%d-%H%M%S')}"), self.file.read_bytes())
        return copy

    @property
    def is_due(self) -> bool:
        """Whether to write it afresh: it has not been yet, or most of it is outdated."""
        return not self._whole or self._size > 2 * self._whole + _SLACK

    def add(self, record: Json) -> None:
        with self.file.open("ab") as stream:
            self._size += stream.write(encoded(record))

    def rewrite(self, records: Iterable[Json]) -> None:
        write(self.file, content := b"".join(map(encoded, records)))
        self._whole = self._size = len(content)


def encoded(record: Json) -> bytes:
    return json.dumps(record, separators=(",", ":")).encode() + b"\n"
