"""Serves an HTML design, and the files around it, from an origin that exists only inside the browser."""

import mimetypes
import re
from contextlib import suppress
from pathlib import Path, PurePosixPath
from urllib.parse import quote, unquote, urlsplit

from playwright.async_api import Error, Route

from trueup_web._browser.large_files import serve_once

ORIGIN = "http://design.invalid"
# Relative addresses keep this prefix and root-relative ones lose it, so the two can be told apart.
_PREFIX = "/@files/"
SNAPSHOT_MARK = "<!-- trueup snapshot, format 1 -->"
_MAX_BYTES = 128 << 20
_MAX_INLINE_BYTES = 8 << 20
_DECLARED = re.compile(rb"<meta[^>]+charset\s*=", re.IGNORECASE)
_TYPES = mimetypes.MimeTypes()  # without the system's table, which may call .js plain text


def plain(url: str) -> str:
    """A design's URL without our internal prefix, as its author knows it."""
    return url.replace(ORIGIN + _PREFIX, f"{ORIGIN}/", 1)


class DesignFiles:
    def __init__(self, design: Path, project: Path) -> None:
        self._design = design.resolve()
        self._root = project if self._design.is_relative_to(project) else self._design.parent
        self.url = ORIGIN + _PREFIX + quote(self._design.relative_to(self._root).as_posix())
        with design.open("rb") as stream:
            self.is_snapshot = SNAPSHOT_MARK.encode() in stream.read(500)

    async def answer(self, route: Route) -> None:
        with suppress(Error):  # the page has closed
            try:
                file = self._find(unquote(urlsplit(route.request.url).path))
                if file.stat().st_size > _MAX_BYTES:
                    return await route.fulfill(status=413, content_type="text/plain", body="Too large")
                body = file.read_bytes()
            except (OSError, ValueError, RuntimeError):
                await route.fulfill(status=404, content_type="text/plain", body="Not found")
            else:
                if len(body) > _MAX_INLINE_BYTES:
                    return await route.continue_(url=serve_once(body, self._type(file, body)))
                await route.fulfill(content_type=self._type(file, body), body=body)

    def _find(self, path: str) -> Path:
        if path.startswith(_PREFIX):
            folders = [self._root]
        else:
            above = [folder for folder in self._design.parents if folder.is_relative_to(self._root)]
            folders = [folder / inner for folder in above for inner in ("", "public", "static")]
        for folder in folders:
            asked = folder / PurePosixPath(path.removeprefix(_PREFIX).lstrip("/"))
            if asked.is_file() and asked.resolve().is_relative_to(self._root) and not self._is_hidden(asked):
                return asked
        raise FileNotFoundError(path)

    def _is_hidden(self, file: Path) -> bool:
        """Whether it is a dotfile. A design is often someone else's code, and has no need of .env or .git."""
        own = (self._design, *self._design.parents)
        return any(path.name.startswith(".") and path not in own for path in (file, *file.parents))

    def _type(self, file: Path, body: bytes) -> str:
        guess = "text/javascript" if file.suffix == ".mjs" else _TYPES.guess_type(file.name)[0]
        kind = guess or ("text/html" if file == self._design else "application/octet-stream")
        if kind == "text/html" and not _DECLARED.search(body[:1024]):
            with suppress(UnicodeDecodeError):
                body.decode()
                return "text/html; charset=utf-8"
        return kind
