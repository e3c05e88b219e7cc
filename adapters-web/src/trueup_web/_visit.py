"""Loads one page, brings it into a target's state, and waits until it has settled."""

import json
import math
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import anyio
from playwright.async_api import Error, Page, Route

from trueup import Step, Target, TrueupError
from trueup_web._browser import cause
from trueup_web._files import plain
from trueup_web._scripts import _bundle
from trueup_web._steps import perform
from trueup_web._traffic import ASSETS, Traffic, origin_of

_SCRIPT = Path(__file__).with_name("settle.js")
_CALL = "([name, ...rest]) => window[Symbol.for('trueup')][name](...rest)"
_LOAD_SECONDS = 60  # a dev server compiles a page when it is first asked for it
# Seconds, after the last request, that a page gets to leave each state.
_PATIENCE = {"loading": math.inf, "blank": 5, "busy": 2, "still": 0}
_NAVIGATED = ("Execution context was destroyed", "because of a navigation", "Cannot find context")


class _SilentHostError(Exception):
    """The page is held up by a host that does not answer."""


class Visit:
    def __init__(
        self, page: Page, name: str, *, owns: Callable[[str], bool], silent: set[str], warn: Callable[[str], None]
    ) -> None:
        """`silent` holds the origins that do not answer. Visits share it, so that only the first waits for them."""
        self._page = page
        self._owns = owns
        self._silent = silent
        self._name = name
        self._warn: Callable[[str], None] = lambda note: warn(f"{name}: {note}")
        self._blocked: set[str] = set()
        self._traffic = Traffic(page)

    @property
    def faults(self) -> tuple[str, ...]:
        """Numbers are left out of errors: they hold times, ports and lines."""
        errors = {re.sub(r"\d+", "N", error[:200]) for error in self._traffic.errors}
        failed = [f"the request for {address} failed" for address in sorted(self._traffic.failed)]
        return (*(f"the page threw {json.dumps(error)}" for error in sorted(errors)), *failed)

    async def show(self, url: str, target: Target, *, is_design: bool = False) -> None:
        stored = {} if is_design else dict(target.local_storage)
        await self._page.add_init_script(f"({_bundle(_SCRIPT)})().install({json.dumps(list(stored.items()))})")
        if target.media:
            await self._page.emulate_media(media=target.media)
        await self._load(url)
        await self._dress(target, is_design)
        if target.full_page and await self._call("scrollThrough"):
            await self._settle()
        for step in () if is_design else target.pre_steps:
            await self._take(step)
        self._check_place(url)
        await self._call("freeze")
        for address, why in self._traffic.failures.items():
            self._warn(f"{plain(address).removeprefix(origin_of(url)).partition('?')[0][:200]} did not load ({why}).")

    async def _load(self, url: str) -> None:
        while True:
            await self._block_silent()
            await self._page.goto(url, wait_until="commit", timeout=_LOAD_SECONDS * 1000)
            self._check_place(url)
            try:
                state = await self._settle(may_restart=True)
                break
            except _SilentHostError:
                await self._page.goto("about:blank")  # an address that differs only after # would not be reloaded
        if state == "blank":
            thrown = f" Its first error: {self._traffic.errors[0][:300]}" if self._traffic.errors else ""
            self._warn(f"the page is blank.{thrown}")
        elif state == "busy":
            self._warn("the page keeps changing, so its captures may be unstable.")

    def _check_place(self, url: str) -> None:
        document = self._traffic.document
        if not self._owns(self._page.url):
            raise TrueupError(
                f"{self._name}: {url} led to {self._page.url.partition('?')[0]}, which is not this app. "
                "If that is a sign-in, get past it with 'local_storage' or 'pre_steps'."
            )
        if document and document.status >= 400:
            raise TrueupError(f"{self._name}: {document.url} answered HTTP {document.status}. Check its route.")

    async def _block_silent(self) -> None:
        for origin in self._silent - self._blocked:
            self._blocked.add(origin)
            await self._page.route(f"{origin}/**", _refuse_assets)

    async def _dress(self, target: Target, is_design: bool) -> None:
        """Set the theme and the direction. An app sets its own as it starts, so this comes after."""
        if target.rtl:
            await self._call("mark", "html", "dir", "rtl")
        if target.theme and not await self._call("mark", target.theme_selector, target.theme_attr, target.theme):
            if is_design:  # its markup need not be the app's
                await self._call("mark", "html", target.theme_attr, target.theme)
            else:
                self._warn(f"the theme was not set, because nothing matches '{target.theme_selector}'.")
        if target.rtl or target.theme:
            await self._settle()

    async def _take(self, step: Step) -> None:
        if fault := await perform(self._page, step):
            self._warn(f"the step '{' '.join(filter(None, [step.action, step.selector]))}' failed: {fault}.")
        await self._settle()

    async def _settle(self, *, may_restart: bool = False) -> str:
        """Wait for the network, then for the DOM. Returns the state that the page was left in."""
        traffic = self._traffic
        with anyio.move_on_after(_LOAD_SECONDS):
            started, calm_since = -1, 0.0
            while True:
                await self._await_requests(may_restart)
                if started != traffic.started:
                    started, calm_since = traffic.started, anyio.current_time()
                state = await self._state()
                if started == traffic.started and anyio.current_time() - calm_since >= _PATIENCE[state]:
                    return state
        held = next((f", and waits for {request.url[:200]}" for request in traffic.waiting()), "")
        raise TrueupError(f"{self._name} was still loading after {_LOAD_SECONDS} s{held}. Check it in a browser.")

    async def _await_requests(self, may_restart: bool) -> None:
        given_up: set[str] = set()
        while any(origin_of(request.url) not in given_up for request in self._traffic.waiting()):
            given_up = {origin for origin in self._traffic.silent() if not self._owns(origin)}
            self._silent |= given_up
            if may_restart and given_up - self._blocked:
                raise _SilentHostError
            await anyio.sleep(0.01)

    async def _state(self) -> str:
        with anyio.move_on_after(1):  # a page that is waiting for a stylesheet draws no frames
            try:
                return str(await self._call("state"))
            except Error as error:
                if not any(words in cause(error) for words in _NAVIGATED):
                    raise
        return "loading"

    async def _call(self, name: str, *arguments: object) -> Any:
        return await self._page.evaluate(_CALL, [name, *arguments])


async def _refuse_assets(route: Route) -> None:
    with suppress(Error):  # the page has closed
        await (route.abort("timedout") if route.request.resource_type in ASSETS else route.fallback())
