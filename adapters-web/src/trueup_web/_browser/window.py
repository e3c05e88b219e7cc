"""A page in a browser context of its own, which can be wiped to serve another target.

A new context is a new process, and in a new process everything is slow: styles, text, and above all scripts.
"""

import inspect
from collections.abc import Awaitable, Callable, Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import Any, Self

import anyio
from playwright.async_api import Browser, BrowserContext, CDPSession, Dialog, Error, Frame, Page

from trueup_web._browser.emulation import FEATURES, mirror_input, mirror_media, mirror_screen, pin_fonts
from trueup_web._browser.network import origin_of

ADJUSTABLE = ("viewport", *FEATURES)
"""The options of a context that can be changed once it is open."""
CALL = "([name, ...rest]) => window[Symbol.for('trueup')]?.[name](...rest)"
"""JavaScript that calls an action of settle.js by its name."""

_MAX_USES = 40  # a process holds on to some of each page's memory
_WIPE_SECONDS = 5
_CLOSE_SECONDS = 15


class Window:
    def __init__(self, page: Page, cdp: CDPSession | None, options: Mapping[str, Any]) -> None:
        self.page = page
        self.cdp = cdp
        """Our own DevTools session. `None` outside Chromium, and in a plain window."""
        self.options = options
        self.has_crashed = False
        self.is_spoilt = False
        """Whether it has been through something that wiping would not undo."""
        self.kept: dict[str, str] = {}
        """For the source of each preloaded function, an expression that gives that function."""
        self._script = ""
        self._size: Any = None
        self._uses = 0
        self._origins: set[str] = set()
        self._listeners: dict[str, list[Callable[[Any], object]]] = {}
        page.on("crash", self._on_crash)
        page.on("dialog", _answer)
        page.on("framenavigated", self._on_navigation)

    @classmethod
    async def open(cls, browser: Browser, options: Mapping[str, Any], *, is_plain: bool) -> Self:
        """Open a window. With `is_plain`, it has no DevTools session of ours, and is used only once."""
        context = await browser.new_context(**options)
        try:
            page, cdp = await context.new_page(), None
            if browser.browser_type.name == "chromium" and not is_plain:
                await mirror_input(cdp := await context.new_cdp_session(page), options)
                await pin_fonts(cdp)
            return cls(page, cdp, options)
        except BaseException:
            await _close(context)
            raise

    async def close(self) -> None:
        await _close(self.page.context)

    def listen(self, event: Any, listener: Callable[[Any], object]) -> None:
        """Listen for a page event until the window is wiped."""
        if event not in self._listeners:  # once, since Playwright tells its driver of each change
            self.page.on(event, partial(self._tell, event))
        self._listeners.setdefault(event, []).append(listener)

    async def start_with(self, script: str) -> None:
        """Run `script` in each document before the page's own. It stays, so all users of a window must agree."""
        if not self._script:
            await self.page.add_init_script(script)
            self._script = script
        assert script == self._script

    async def keep(self, sources: Iterable[str]) -> None:
        """Have later documents start with these functions at hand. That spares sending and compiling them again."""
        for source in sources:
            if self.cdp and source not in self.kept:
                self.kept[source] = place = f"window[Symbol.for('trueup.{len(self.kept)}')]"
                await self.cdp.send("Page.enable")
                script = f"if (window === top) {place} = {source}"
                await self.cdp.send("Page.addScriptToEvaluateOnNewDocument", {"source": script})

    async def adjust(self, options: Mapping[str, Any], media: Any) -> None:
        """Apply those of `options` that are `ADJUSTABLE`."""
        self.options = options
        if options["viewport"] != self.page.viewport_size:
            await self.resize(options["viewport"])
        await self.page.emulate_media(media=media or "null", **{name: options[name] or "null" for name in FEATURES})
        if self.cdp:
            await mirror_media(self.cdp, options, media)
        await self.follow_size()

    async def resize(self, size: Any) -> None:
        await self.page.set_viewport_size(size)
        await self.follow_size()

    async def follow_size(self) -> None:
        """Tell our own DevTools session the page's size."""
        if self.cdp and (size := self.page.viewport_size) != self._size:
            screen = size if self._size else self.options.get("screen", size)
            self.is_spoilt |= screen != self.options.get("screen", screen)  # a device's screen cannot be set again
            self._size = size
            await mirror_screen(self.cdp, self.options, size, screen)

    @property
    def can_be_wiped(self) -> bool:
        """Whether wiping would clean it. It cannot reach other origins' storage, or a popup's or a worker's."""
        origins = self._origins | {origin["origin"] for origin in self._state["origins"]}
        return (
            self.cdp is not None
            and not (self.is_spoilt or self.has_crashed or self.page.is_closed())
            and self._uses < _MAX_USES
            and origins == {origin_of(self.page.url)}
            and len(self.page.context.pages) == 1
            and not self.page.context.service_workers
            and not any(origin.get("indexedDB") for origin in self._state["origins"])
        )

    async def wipe(self) -> bool:
        """Put it back as it was when it opened. Says whether that worked."""
        self._listeners = {event: [] for event in self._listeners}
        self._uses += 1
        with anyio.move_on_after(_WIPE_SECONDS), suppress(Error):
            origin = origin_of(self.page.url)
            if await self._leave():
                await self._forget(origin)
                return True
        return False

    async def _leave(self) -> bool:
        """Go to a blank page that has the same origin, and so the same process and storage. Says if that worked."""
        left = anyio.Event()
        self.page.once("domcontentloaded", lambda _: left.set())
        if not await self.page.evaluate(CALL, ["leave"]):
            return False
        await left.wait()
        return self.page.url == "about:blank"

    async def _forget(self, origin: str) -> None:
        assert self.cdp
        context, state = self.page.context, self._state
        await self.page.unroute_all()
        await self.cdp.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "all"})
        await self.cdp.send("Network.clearBrowserCache")
        await self.cdp.send("Network.setCacheDisabled", {"cacheDisabled": True})  # which empties the one in memory
        await self.cdp.send("Page.resetNavigationHistory")
        await context.clear_cookies()
        if state["cookies"]:
            await context.add_cookies(state["cookies"])
        await self.page.evaluate(
            CALL, ["restore", [item for origin in state["origins"] for item in origin["localStorage"]]]
        )

    @property
    def _state(self) -> Any:
        return self.options.get("storage_state") or {"cookies": [], "origins": []}

    def _tell(self, event: str, news: object) -> Awaitable[None] | None:
        """Call the event's listeners. If any is async, Playwright runs the coroutine that is returned."""
        results = [listener(news) for listener in self._listeners[event]]
        pending = [result for result in results if inspect.isawaitable(result)]
        return _in_turn(pending) if pending else None

    def _on_crash(self, _: Page) -> None:
        self.has_crashed = True

    def _on_navigation(self, frame: Frame) -> None:
        if frame.url.startswith("http"):
            self._origins.add(origin_of(frame.url))


async def _in_turn(pending: Iterable[Awaitable[object]]) -> None:
    for awaitable in pending:
        await awaitable


async def _close(context: BrowserContext) -> None:
    with anyio.move_on_after(_CLOSE_SECONDS, shield=True), suppress(Error):  # the browser may have gone
        await context.close()


async def _answer(dialog: Dialog) -> None:
    """Dismiss a dialog, since what asks to be confirmed is often a deletion. But let the page be left."""
    with suppress(Error):  # the page has closed
        await (dialog.accept() if dialog.type == "beforeunload" else dialog.dismiss())
