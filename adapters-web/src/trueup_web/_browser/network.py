"""Follows a page's requests, to tell those worth waiting for from streams, polling and dead hosts."""

import re
import time
from collections import Counter
from collections.abc import Callable, Container
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from playwright.async_api import ConsoleMessage, Page, Request, Response

ASSETS = {"document", "stylesheet", "script", "font", "image"}
DATA = {"fetch", "xhr"}
_DATA_SECONDS = 4  # a request for data that takes longer is taken for a long poll
_SILENT_SECONDS = 4
_MAX_MESSAGES = 100
_PLACEHOLDER = re.compile(r"%[sdifoOc]")
_POLLING = 2  # requests for one address that are waited for


class Refusal(NamedTuple):
    """A request that failed."""

    kind: str
    why: str
    method: str
    is_prefetch: bool


class Network:
    def __init__(
        self, page: Page, listen: Callable[[str, Callable[[Any], object]], None], distrusted: Container[str]
    ) -> None:
        self._page = page
        self._distrusted = distrusted
        self._pending: dict[Request, float] = {}
        self._answered: set[Request] = set()
        self._asked: Counter[str] = Counter()
        self.started = 0
        """How many requests have been worth waiting for."""
        self.last_script = 0.0
        """When a script was last answered for the first time."""
        self.document: Response | None = None
        self.files: dict[str, Response] = {}
        """By URL: the stylesheets, pictures and fonts that arrived."""
        self.errors: list[str] = []
        self.logged: list[str] = []
        """What the page gave to console.error."""
        self.refused: dict[str, Refusal] = {}
        """By URL, for every request that failed."""
        self.lacking: dict[str, Refusal] = {}
        """The present page's failed requests that no retry has made up for."""
        listen("request", self._on_request)
        listen("response", self._on_response)
        listen("requestfinished", self._on_end)
        listen("requestfailed", self._on_end)
        listen("pageerror", lambda error: _note(self.errors, error.message))
        listen("console", self._on_console)

    def waiting(self) -> list[Request]:
        now = time.monotonic()
        return [
            request
            for request, since in self._pending.items()
            if now - since < _DATA_SECONDS or (request.resource_type in ASSETS and not self._is_stream(request))
        ]

    def silent(self) -> set[str]:
        """The origins that have left a request for an asset unanswered for too long."""
        now = time.monotonic()
        slow = [request for request in self.waiting() if now - self._pending[request] > _SILENT_SECONDS]
        return {origin_of(request.url) for request in slow if request not in self._answered}

    def _is_stream(self, request: Request) -> bool:
        return request in self._answered and request.resource_type == "image"

    def _is_page(self, request: Request) -> bool:
        return request.is_navigation_request() and request.frame == self._page.main_frame

    def _on_request(self, request: Request) -> None:
        kind = request.resource_type
        if self._is_page(request):
            self._pending.clear()  # the requests of the page before may never be reported as ended
            self._asked.clear()
            self.lacking.clear()
        address = f"{request.url.partition('?')[0]} {kind}" if kind in DATA else request.url
        self._asked[address] += 1
        burst = any(request.resource_type in DATA for request in self._pending)
        if kind in ASSETS | DATA and request.url.startswith("http") and (self._asked[address] <= _POLLING or burst):
            self._pending[request] = time.monotonic()
            self.started += self._asked[address] <= _POLLING

    def _on_response(self, response: Response) -> None:
        request = response.request
        self._answered.add(request)
        if self._is_page(request):
            self.document = response
        if request.resource_type == "script" and self._asked[request.url] == 1:
            self.last_script = time.monotonic()
        if response.ok and request.resource_type in ("stylesheet", "image", "font"):
            asked: Request | None = request
            while asked:
                self.files[asked.url], asked = response, asked.redirected_from
        content_type = response.headers.get("content-type", "")
        if response.status >= 400:
            self._note_failure(request, f"HTTP {response.status}")
        elif response.ok and request.resource_type == "stylesheet" and content_type.startswith("text/html"):
            self._note_failure(request, "the answer was a page")  # as from a server that has one for any path
        else:
            self.lacking.pop(request.url, None)
        if content_type.startswith(("text/event-stream", "multipart/x-mixed-replace")):
            self._pending.pop(request, None)

    def _on_end(self, request: Request) -> None:
        self._pending.pop(request, None)
        if request.failure and origin_of(request.url) in self._distrusted:
            self._note_failure(request, "its certificate is not trusted")
        elif request.failure and request.failure not in ("net::ERR_ABORTED", "NS_BINDING_ABORTED", "cancelled"):
            self._note_failure(request, request.failure)

    def _on_console(self, message: ConsoleMessage) -> None:
        if message.type == "error" and not message.text.startswith("Failed to load resource"):  # that is in `refused`
            _note(self.logged, _formatted(message))

    def _note_failure(self, request: Request, why: str) -> None:
        parts = urlsplit(request.url)
        if parts.scheme.startswith("http") and parts.path != "/favicon.ico":  # the browser asks for that by itself
            refusal = Refusal(request.resource_type, why, request.method, _is_prefetch(request))
            self.refused.setdefault(request.url, refusal)
            self.lacking.setdefault(request.url, refusal)


def _formatted(message: ConsoleMessage) -> str:
    """As a console shows it. React logs a template, and then its values."""
    values = map(str, message.args)
    if not _PLACEHOLDER.search(template := next(values, "")):
        return message.text

    def filled(place: re.Match[str]) -> str:
        value = next(values, place[0])
        return "" if place[0] == "%c" else value

    return " ".join([_PLACEHOLDER.sub(filled, template), *values])


def _is_prefetch(request: Request) -> bool:
    """Browsers and Next.js say so in a header."""
    headers = request.headers
    return "next-router-prefetch" in headers or "prefetch" in headers.get("sec-purpose", headers.get("purpose", ""))


def _note(messages: list[str], message: str) -> None:
    if len(messages) < _MAX_MESSAGES and message not in messages:
        messages.append(message)


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    return f"{parts.scheme}://{parts.netloc}"
