"""Makes sure that the dev server serves an edit. Until its watcher fires, it serves what it compiled before."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

import anyio
from attrs import define
from playwright.async_api import Error, Response

from trueup import Run
from trueup.internal import STYLESHEETS, content_of, first_few
from trueup_web._server.dev_server import Server
from trueup_web._server.ports import Answer

_ACCEPT = {"document": "text/html", "stylesheet": "text/css", "script": "*/*"}
_WATCHER_SECONDS = 3
"""Django polls once a second. After this long, a restart is the quicker way."""
_MAX_ASKED = 30
_TOKEN = re.compile(rb"[\w#.%-]+|\S")
_LINKED = re.compile(rb"""(?:href|src)=["']([^"']+\.(?:css|js)\b[^"']*)""")


@define
class _Served:
    """A response from before the edit."""

    path: str
    kind: str
    status: int
    etag: str | None
    body: bytes | None = None
    cookie: str | None = None

    @property
    def file(self) -> PurePosixPath:
        path = unquote(urlsplit(self.path).path)
        return PurePosixPath(path + "index.html" if path.endswith("/") else path)

    def is_outdated(self, answer: Answer, content: bytes) -> bool:
        """Whether the new answer shows the edited file."""
        if answer.status != self.status or answer.body == content:
            return True
        if self.body is None:
            return self.etag is None or answer.headers.get("etag") != self.etag
        if self.kind != "document":
            return answer.body != self.body
        # A page from a server differs at each load, in its tokens and times. So only what is also in the file counts.
        own = set(pairwise(_TOKEN.findall(content)))
        old, new = (
            Counter(pair for pair in pairwise(_TOKEN.findall(body)) if pair in own) for body in (self.body, answer.body)
        )
        return old != new or _LINKED.findall(self.body) != _LINKED.findall(answer.body)


class Freshness:
    def __init__(self, server: Server, run: Run) -> None:
        self._server = server
        self._run = run
        self._served: dict[str, _Served] = {}
        self._unserved: set[str] = set()
        self._last: dict[str, bytes | None] = {}
        """What each file held when it was last waited for."""
        self._has_watcher = False
        self.was_written_to = False
        """Whether a page sent the server anything that it may remember."""

    async def note(self, response: Response) -> None:
        path, kind = response.url.removeprefix(self._server.origin), response.request.resource_type
        status = 200 if response.status == 304 else response.status
        is_own = path.startswith("/") and kind in _ACCEPT and "/node_modules/" not in path
        self.was_written_to |= path.startswith("/") and response.request.method not in ("GET", "HEAD")
        if not is_own or path in self._served or 300 <= status < 400:
            return
        served = self._served[path] = _Served(path, kind, status, response.headers.get("etag"))
        if kind == "document" or not served.etag:
            with suppress(Error):  # the page has closed
                served.cookie = await response.request.header_value("cookie")
                served.body = await response.body()

    def has_served(self, ending: str) -> bool:
        return any(path.endswith(ending) for path in self._served)

    async def shows(self, paths: list[str]) -> bool:
        """Wait for the watcher, and say whether the edits to all those files are served."""
        return not await self._stale(paths, list(self._served.values()))

    async def wait_for(self, paths: Sequence[str], *, may_be_unused: bool) -> None:
        """Wait for the watcher to serve the edits. Failing that restart the server, and failing that warn."""
        folder = self._run.folder.resolve()
        contents = {os.path.relpath(folder / path, folder): content_of(folder / path) for path in paths}
        edited = [path for path, content in contents.items() if self._last.get(path, b"?") != content]
        if not edited:
            return
        self._last |= contents
        served, self._served = list(self._served.values()), {}
        awaited = [path for path in edited if path not in self._unserved]
        stale = await self._stale(awaited, served)
        self._has_watcher |= len(stale) < len(awaited)
        if not stale or (may_be_unused and self._has_watcher):
            return
        self._run.progress("Restarting the dev server, which has not picked up the edit")
        await self._server.restart()
        await self._server.ready()
        if not may_be_unused and (stale := await self._stale(stale, served)):
            self._unserved.update(stale)
            self._run.warn(
                f"The edit to {first_few(stale)} does not show in what the dev server sends for these pages, even "
                "after a restart, so it was not measured. If the file has to be built, set serve.reload_cmd."
            )

    async def _stale(self, paths: list[str], served: list[_Served]) -> list[str]:
        deadline = anyio.current_time() + _WATCHER_SECONDS
        while True:
            answers: dict[str, Answer | None] = {}
            paths = [path for path in paths if not await self._shows(path, served, answers)]
            if not paths or anyio.current_time() > deadline:
                return paths
            await anyio.sleep(0.05)

    async def _shows(self, path: str, served: list[_Served], answers: dict[str, Answer | None]) -> bool:
        file = self._run.folder / path
        own = [other for other in served if other.file.name == file.name]
        content = content_of(file)
        # A file that is new, gone or binary has no response to compare, and shows through the file that names it.
        if content is None or b"\0" in content or not (own or (self._run.project / path).exists()):
            return True
        for other in (carriers := _carriers(file, own, served)):
            if other.path not in answers:
                answers[other.path] = await self._server.get(other.path, _ACCEPT[other.kind], other.cookie)
            if (answer := answers[other.path]) and other.is_outdated(answer, content):
                return True
        return not carriers


def _carriers(file: Path, own: list[_Served], served: list[_Served]) -> list[_Served]:
    """The responses that an edit to `file` should change: its own, or else those it may be compiled into."""
    styles = [
        other
        for other in served
        if file.suffix in STYLESHEETS and (other.kind == "stylesheet" or other.file.suffix in STYLESHEETS)
    ]
    rest = sorted((other for other in served if other not in styles), key=lambda other: other.kind != "document")
    return (own or styles + rest)[:_MAX_ASKED]
