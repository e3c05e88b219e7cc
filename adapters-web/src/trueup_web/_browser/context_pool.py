"""The windows that are not in use."""

import json
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from typing import Any

import anyio
from anyio.abc import TaskGroup
from attrs import define, field
from playwright.async_api import Browser

from trueup_web._browser.window import ADJUSTABLE, Window


@define(eq=False)
class _Idle:
    window: Window
    kind: tuple[Browser, str]
    wiped: anyio.Event = field(factory=anyio.Event)
    is_clean: bool = False


class ContextPool:
    def __init__(self, group: TaskGroup, most: int) -> None:
        """Windows are wiped and closed in `group`, so that nobody waits for that."""
        self._group = group
        self._most = most
        self._idle: list[_Idle] = []

    @asynccontextmanager
    async def lent(self, browser: Browser, options: Mapping[str, Any], purpose: object) -> AsyncIterator[Window]:
        """Lend a clean window. One is reused only for the same `purpose`, and never if that is `None`."""
        # A new size would replace the size of a device's screen.
        fixed = {name: value for name, value in options.items() if name not in ADJUSTABLE}
        kind = (browser, json.dumps([purpose, fixed, options["viewport"] if "screen" in options else None]))
        window = await self._take(kind) or await Window.open(browser, options, is_plain=purpose is None)
        is_kept = False
        try:
            yield window
            is_kept = window.can_be_wiped
        finally:
            if is_kept:
                self._keep(_Idle(window, kind))
            else:
                await window.close()

    async def close(self) -> None:
        """Close each window once it is wiped, as Chromium may never close one that is still leaving its page."""
        while self._idle:
            await (entry := self._idle.pop()).wiped.wait()
            await entry.window.close()

    async def _take(self, kind: tuple[Browser, str]) -> Window | None:
        while entry := next((idle for idle in self._idle if idle.kind == kind), None):
            self._idle.remove(entry)
            await entry.wiped.wait()
            if entry.is_clean and not (entry.window.has_crashed or entry.window.page.is_closed()):
                return entry.window
            self._group.start_soon(entry.window.close)
        return None

    def _keep(self, entry: _Idle) -> None:
        self._idle.append(entry)
        self._group.start_soon(_wipe, entry)
        if len(self._idle) > self._most:
            self._group.start_soon(self._idle.pop(0).window.close)


async def _wipe(entry: _Idle) -> None:
    entry.is_clean = await entry.window.wipe()
    entry.wiped.set()
    if not entry.is_clean:
        await entry.window.close()
