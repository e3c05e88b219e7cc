"""Lends Playwright's driver, and the browsers that it has launched, to one run after another."""

import json
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import anyio
from playwright.async_api import Error

from trueup import closing

MOST_IDLE = 3  # one for a mouse, one for touch, and one for a test with other settings
CLEARING_SECONDS = 3  # Chromium may never close a page that is on its way to another


class Lender:
    """A run has a browser to itself. It gets one that was launched with the very same options, or else a new one."""

    def __init__(self, playwright):
        self.playwright, self._idle = playwright, []

    @asynccontextmanager
    async def driving(self):
        """In place of `launcher.driving`."""
        async with closing((stack := AsyncExitStack()).aclose):
            yield _Driver(self, stack)

    @asynccontextmanager
    async def lent(self, kind, **options):
        key = json.dumps([kind, options], sort_keys=True)
        browser = self._take(key) or await self.playwright[kind].launch(**options)
        sessions, open_session = [], browser.new_browser_cdp_session

        async def open_and_note():
            sessions.append(session := await open_session())
            return session

        browser.new_browser_cdp_session = open_and_note
        try:
            yield browser
        finally:
            del browser.new_browser_cdp_session
            await self._take_back(key, browser, sessions)

    def _take(self, key):
        for entry in self._idle:
            if entry[0] == key and entry[1].is_connected():
                self._idle.remove(entry)
                return entry[1]
        return None

    async def _take_back(self, key, browser, sessions):
        """All that a run leaves is in its contexts and its DevTools sessions. A browser that keeps any is closed."""
        with anyio.move_on_after(CLEARING_SECONDS), suppress(Error):
            for context in browser.contexts:
                await context.close()
            for session in sessions:
                await session.detach()
            self._idle.append((key, browser))
        if (key, browser) not in self._idle:
            await browser.close()
        elif len(self._idle) > MOST_IDLE:
            await self._idle.pop(0)[1].close()


class _Driver:
    def __init__(self, lender, stack):
        self._lender, self._stack, self.devices = lender, stack, lender.playwright.devices

    def __getitem__(self, name):
        return _Kind(self._lender, self._stack, name)


class _Kind:
    def __init__(self, lender, stack, name):
        self._lender, self._stack, self._kind = lender, stack, lender.playwright[name]

    def __getattr__(self, name):
        return getattr(self._kind, name)

    async def launch(self, **options):
        return await self._stack.enter_async_context(self._lender.lent(self._kind.name, **options))

    async def connect(self, address, **options):
        browser = await self._kind.connect(address, **options)
        self._stack.push_async_callback(browser.close)
        return browser
