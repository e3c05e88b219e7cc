"""The browsers of a run: one here that is started again if it dies, or several on other machines."""

import os
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import asynccontextmanager
from functools import partial
from typing import Any
from urllib.parse import urlsplit

import anyio
from anyio.abc import TaskGroup
from attrs import field, frozen
from playwright.async_api import Browser, BrowserType, Error, Playwright

from trueup import Run, TrueupError
from trueup.internal import setting
from trueup_runs.internal import warmth_of
from trueup_web._browser.certificates import trust_loopback
from trueup_web._browser.context_pool import ContextPool
from trueup_web._browser.launcher import cause, driving, launch
from trueup_web._util.tasks import background

_AT_ONCE_EACH = 3
_MAX_AT_ONCE = 6
_IDLE_EACH = 3  # for each target that is open at once: a phone, a tablet and a desktop need a window each
_CONNECT_SECONDS = 20


class Pool:
    def __init__(
        self,
        browsers: list[Browser],
        devices: Mapping[str, Mapping[str, Any]],
        renew: Callable[[], Awaitable[Browser]],
        at_once: int,
        group: TaskGroup,
        launch_for_touch: Callable[[], Awaitable[Browser]] | None,
        distrusted: set[str],
    ) -> None:
        self.devices = devices
        self.at_once = at_once
        self.distrusted = distrusted
        """The origins whose certificates were refused."""
        self.contexts = ContextPool(group, _IDLE_EACH * at_once)
        self._browsers = browsers
        self._renew = renew
        self._renewing = anyio.Lock()
        self._launch_for_touch = launch_for_touch
        self._for_touch: Browser | None = None

    async def browser(self, number: int, *, has_touch: bool = False) -> Browser:
        """The browser for a number. It stays the same while it lives, so a target and its design get the same fonts.

        Touch screens get a Chromium of their own. For a long page's picture it drops their emulation, and goes back to
        the pointer that it was started with.
        """
        if has_touch and self._launch_for_touch:
            async with self._renewing:
                if not (self._for_touch and self._for_touch.is_connected()):
                    self._for_touch = await self._launch_for_touch()
                return self._for_touch
        if (own := self._browsers[number % len(self._browsers)]).is_connected():
            return own
        async with self._renewing:
            if not any(browser.is_connected() for browser in self._browsers):
                self._browsers = [await self._renew()]
        living = [browser for browser in self._browsers if browser.is_connected()] or self._browsers
        return living[number % len(living)]


@frozen
class _Driver:
    """Playwright, with the browsers that it has launched here. It may serve one call after another."""

    playwright: Playwright
    distrusted: set[str] = field(factory=set)
    _browsers: dict[bool, Browser] = field(factory=dict)

    async def browser(self, run: Run, *, has_touch: bool = False) -> Browser:
        if not ((browser := self._browsers.get(has_touch)) and browser.is_connected()):
            browser, _ = await launch(self.playwright[run.config.browser], run.progress, has_touch=has_touch)
            await trust_loopback(browser, self.distrusted)
            self._browsers[has_touch] = browser
        return browser

    @property
    def is_clean(self) -> bool:
        """Whether no state is left. Cookies, storage and cached files go with their contexts."""
        return not self.distrusted and not any(browser.contexts for browser in self._browsers.values())


@asynccontextmanager
async def _driver() -> AsyncIterator[_Driver]:
    async with driving() as playwright:
        yield _Driver(playwright)


@asynccontextmanager
async def pool_for(run: Run) -> AsyncIterator[Pool]:
    addresses = (setting("BROWSER_SERVERS") or "").replace(",", " ").split()
    warmth = None if addresses else warmth_of(run)
    async with warmth.warm.lent("browser", run.config.browser, _driver) if warmth else _driver() as driver:
        playwright, distrusted = driver.playwright, driver.distrusted
        kind, local = playwright[run.config.browser], partial(driver.browser, run)

        async def remote() -> Browser:
            return (await _connected(kind, addresses, run, distrusted))[0]

        browsers = await _connected(kind, addresses, run, distrusted) if addresses else [await local()]
        at_once = _AT_ONCE_EACH * len(browsers) if addresses else min(_cores() + 1, _MAX_AT_ONCE)
        for_touch = partial(local, has_touch=True) if kind.name == "chromium" and not addresses else None
        async with background() as group:
            renew = remote if addresses else local
            yield (pool := Pool(browsers, playwright.devices, renew, at_once, group, for_touch, distrusted))
            if warmth:
                await pool.contexts.close()
    if warmth and not driver.is_clean:
        await warmth.warm.close("browser")


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


async def _connected(kind: BrowserType, addresses: list[str], run: Run, distrusted: set[str]) -> list[Browser]:
    """Connect to the browser servers that answer. They reach loopback through the connection, and so the app."""
    browsers: dict[str, Browser] = {}
    faults = []

    async def connect(address: str) -> None:
        whole = address if "://" in address else f"ws://{address}"
        name = urlsplit(whole).netloc.rpartition("@")[2]  # its path or its query may be a secret
        try:
            browsers[address] = await kind.connect(whole, timeout=_CONNECT_SECONDS * 1000, expose_network="<loopback>")
            await trust_loopback(browsers[address], distrusted)
        except Error as error:
            faults.append(f"The browser server {name} did not answer: {cause(error).replace(whole, name)}.")

    async with anyio.create_task_group() as group:
        for address in dict.fromkeys(addresses):
            group.start_soon(connect, address)
    if not browsers:
        raise TrueupError(f"{' '.join(faults)} Start `playwright run-server` there, or unset TRUEUP_BROWSER_SERVERS.")
    for fault in faults:
        run.warn(fault)
    return [browsers[address] for address in dict.fromkeys(addresses) if address in browsers]
