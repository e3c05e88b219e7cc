"""A served web app, and the browser that looks at it."""

from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any

import anyio
from playwright.async_api import BrowserContext, Error, Page

from trueup import Critique, Run, Target, TrueupError, closing
from trueup_web._browser import Chromium, cause, launched
from trueup_web._files import ORIGIN, DesignFiles
from trueup_web._freshness import Freshness
from trueup_web._screen import context_options
from trueup_web._scripts import load_script
from trueup_web._server import Server, started
from trueup_web._tasks import background
from trueup_web._traffic import origin_of
from trueup_web._visit import Visit


class WebApp:
    """What `trueup_serve` yields for a web platform."""

    def __init__(self, run: Run, server: Server, chromium: Chromium) -> None:
        self._run = run
        self._server = server
        self._chromium = chromium
        self._freshness = Freshness(server, run.folder)
        self._silent: set[str] = set()
        self._visits: dict[Page, Visit] = {}

    @property
    def url(self) -> str:
        """The address that the app is really served at, with no slash at its end."""
        return self._server.url

    @asynccontextmanager
    async def open(self, target: Target) -> AsyncIterator[Page]:
        """The target in a fresh context: on its device, in its state, and settled."""
        await self._server.ready()
        name = f"Target '{target.name}'"
        async with self._page(target, name) as page:
            page.on("response", self._freshness.note)
            visit = self._visit(page, name, self._server.owns)
            await visit.show(self._server.address(target.route), target)
            self._visits[page] = visit
            try:
                yield page
            finally:
                del self._visits[page]

    @asynccontextmanager
    async def open_file(self, target: Target, file: Path) -> AsyncIterator[Page]:
        """An HTML design at the target's size, scale, colour scheme and theme, and settled.

        A design is drawn for its width, so no phone's viewport is emulated. The app's storage and steps are left out.
        """
        name = f"Design '{file.name}' of target '{target.name}'"
        files = DesignFiles(file, self._run.project)
        async with self._page(target, name, is_mobile=False) as page:
            await page.route(f"{ORIGIN}/**", files.answer)
            await self._visit(page, name, lambda url: origin_of(url) == ORIGIN).show(files.url, target, is_design=True)
            yield page

    async def _behaviour(self, page: Page) -> Critique:
        script = await load_script(page, Path(__file__).with_name("controls.js"))
        return Critique(
            faults=self._visits[page].faults, controls=tuple(await script.evaluate("script => script.controls()"))
        )

    async def _reload(self, paths: Sequence[str]) -> None:
        await self._server.rebuild()
        await self._freshness.wait_for(paths)

    def _visit(self, page: Page, name: str, owns: Callable[[str], bool]) -> Visit:
        return Visit(page, name, owns=owns, silent=self._silent, warn=self._run.warn)

    @asynccontextmanager
    async def _page(self, target: Target, name: str, **overrides: Any) -> AsyncIterator[Page]:
        options = context_options(target, self._run.config, self._chromium.devices) | overrides
        try:
            context = await self._chromium.browser.new_context(**options)
            async with closing(partial(_close, context)):
                yield await context.new_page()
        except Error as error:
            await self._server.ready()  # if the server has exited, that is the better thing to say
            raise TrueupError(f"{name} failed in the browser: {cause(error)}") from error


async def _close(context: BrowserContext) -> None:
    with suppress(Error):  # the browser has gone, and the context with it
        await context.close()


@asynccontextmanager
async def serving(run: Run) -> AsyncIterator[WebApp]:
    run.progress("Starting the dev server and the browser")
    async with started(run) as server, background() as group:
        ready = anyio.Event()

        async def prepare() -> None:
            await server.rebuild()
            await server.ready()
            ready.set()

        group.start_soon(prepare)
        async with launched(run.progress) as chromium:
            await ready.wait()
            yield WebApp(run, server, chromium)
