"""A fresh page that a plugin drives itself, fenced off from all but reading the app."""

import re
from base64 import b64encode
from collections.abc import AsyncIterator, Collection, Sequence
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import Any, Self
from urllib.parse import unquote, urlsplit

from attrs import evolve
from playwright.async_api import Error, Page, Route

from trueup import Config, Device, Target, TrueupError
from trueup_web._app import WebApp
from trueup_web._browser.launcher import cause
from trueup_web._browser.network import origin_of
from trueup_web._browser.screen import context_options
from trueup_web._capture.visit import Visit

_NAME = "A flow"
_NOTHING = {"responseCode": 404, "body": b64encode(b"{}").decode()}


class _Fence:
    def __init__(self, origin: str, allow: Collection[str]) -> None:
        self._origin = origin
        self._allow = allow
        self.refused: dict[str, str] = {}

    async def surround(self, page: Page, *, is_chromium: bool) -> None:
        await page.context.route("**/*", self._answer)
        if "websockets" not in self._allow:
            # It opens, and leads nowhere. A dev server's client would take a closed one for a restart, and reload.
            # Next.js alone is let through: in development it sends part of the page that way, and waits for it.
            own = re.escape(self._origin.replace("http", "ws", 1))
            await page.context.route_web_socket(re.compile(rf"^(?!{own}(/[^?]*)?/_next/[\w-]*hmr)"), lambda _: None)
        if is_chromium:
            await self._follow_redirects(page)

    def _lacks(self, method: str, url: str) -> str | None:
        """The permission that a request needs and does not have, if any."""
        is_own = origin_of(url) == self._origin
        needs = {
            "other-origins": not is_own,
            "writes": method not in ("GET", "HEAD"),
            "api": is_own and unquote(urlsplit(url).path).startswith("/api/"),
        }
        lack = next((name for name, is_needed in needs.items() if is_needed and name not in self._allow), None)
        if lack:
            self.refused.setdefault(f"{method} {url.partition('?')[0].removeprefix(self._origin)[:100]}", lack)
        return lack

    async def _answer(self, route: Route) -> None:
        lack = self._lacks(route.request.method, route.request.url)
        with suppress(Error):  # the page has closed
            if lack == "api":
                await route.fulfill(status=404, json={})
            else:
                await (route.abort("blockedbyclient") if lack else route.continue_())

    async def _follow_redirects(self, page: Page) -> None:
        """Check redirects too, as Playwright routes only a chain's first request. A popup's are not seen."""
        session = await page.context.new_cdp_session(page)

        async def decide(paused: dict[str, Any]) -> None:
            request, which = paused["request"], {"requestId": paused["requestId"]}
            lack = self._lacks(request["method"], request["url"])
            with suppress(Error):
                if lack == "api":
                    await session.send("Fetch.fulfillRequest", which | _NOTHING)
                elif lack:
                    await session.send("Fetch.failRequest", which | {"errorReason": "BlockedByClient"})
                else:
                    await session.send("Fetch.continueRequest", which)

        session.on("Fetch.requestPaused", decide)
        await session.send("Fetch.enable")


class _Stay(Visit):
    """A visit whose steps a plugin takes itself."""

    async def arrive(self, url: str, session: Sequence[Sequence[str]]) -> None:
        await self._enter(url, Target(), {"clock": self._shared.clock, "local": [], "session": session})
        await self._call("release")

    async def rest(self) -> None:
        await self._settle()
        await self._call("advance")

    async def picture(self) -> bytes:
        await self._call_everywhere("freeze")
        secrets = self._shared.secrets.values
        masks = [self._page.get_by_text(secret) for secret in secrets]
        for field in await self._page.locator("input, textarea").all() if secrets else ():
            if self.redacted(value := await field.input_value()) != value:
                masks.append(field)
        return await self._page.screenshot(animations="disabled", caret="hide", mask=masks, mask_color="#9aa0a6")


class Tab:
    """A page of the app in a context of its own, in American English and UTC."""

    def __init__(self, app: WebApp, page: Page, fence: _Fence, stay: _Stay, session: Any) -> None:
        self.page = page
        self._app = app
        self._fence = fence
        self._stay = stay
        self._session = session

    @classmethod
    @asynccontextmanager
    async def open(
        cls, app: WebApp, screen: Device, *, logged_in: bool, clock: datetime | None, allow: Collection[str] = ()
    ) -> AsyncIterator[Self]:
        """A blank page, with the config's login if it is `logged_in`. Its clock will start at `clock`.

        It can only GET from the app's origin, and finds nothing under /api/. `allow` lifts that, with any of `api`,
        `writes`, `websockets` and `other-origins`.
        """
        await app._site.ready()
        state = await app._keys.state(app._site.origin) if app._shared.has_login and logged_in else {}
        shared = evolve(app._shared, clock=clock.timestamp() * 1000 if clock else None)
        options = context_options(Target(device="own"), Config(devices={"own": screen}), app._pool.devices)
        options |= {"locale": "en-US", "timezone_id": "UTC", **app._access(state)}
        options["service_workers"] = "block"  # its requests would pass the fence
        async with app._window(Target(), _NAME, None, **options) as window:
            page = window.page
            fence = _Fence(origin_of(app._site.origin), allow)
            await fence.surround(page, is_chromium=app._run.config.browser == "chromium")
            if app._freshness:
                page.on("response", app._freshness.note)
            yield cls(app, page, fence, _Stay(window, _NAME, app._site.owns, shared), state.get("session", ()))

    async def load(self, route: str) -> None:
        """Go to a route, and wait until the page has settled."""
        try:
            await self._stay.arrive(self._app._site.address(route), self._session)
        except Error as error:
            raise TrueupError(self.redacted(cause(error))) from None
        if (document := self._stay.network.document) and document.status >= 400:
            raise TrueupError(f"{route} answered HTTP {document.status}")

    async def settle(self) -> None:
        """Wait for what an action set off."""
        await self._stay.rest()

    async def picture(self) -> bytes:
        """A PNG of the window. What shows a secret is painted over."""
        return await self._stay.picture()

    @property
    def errors(self) -> list[str]:
        """What the page's scripts have thrown."""
        return [self.redacted(error) for error in self._stay.network.errors]

    @property
    def refused(self) -> dict[str, str]:
        """The requests that were held back, each with the word that would allow it."""
        return {self.redacted(request): lack for request, lack in self._fence.refused.items()}

    def filled(self, text: str) -> str:
        """With each ${NAME} replaced by that environment variable, which is a secret from then on."""
        return self._app._shared.secrets.filled(text)

    def redacted(self, text: str) -> str:
        return self._stay.redacted(text)
