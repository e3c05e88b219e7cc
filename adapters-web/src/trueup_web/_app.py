"""A served web app, and the browser that looks at it."""

import math
from collections.abc import AsyncIterator, Callable, Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote, urlsplit

import anyio
from attrs import evolve
from playwright.async_api import Error, Page

from trueup import Capture, Config, Critique, Login, Run, Target, TextFile, TransientError, TrueupError
from trueup.internal import content_of
from trueup_runs.internal import OTHER_WIDTHS, start_of
from trueup_web._browser.browser_pool import Pool, pool_for
from trueup_web._browser.design_files import ORIGIN, DesignFiles
from trueup_web._browser.launcher import cause
from trueup_web._browser.login import Keys, State
from trueup_web._browser.network import DATA, origin_of
from trueup_web._browser.page_cache import sharing
from trueup_web._browser.screen import context_options
from trueup_web._browser.scripts import load_ahead, load_script
from trueup_web._browser.window import CALL, Window
from trueup_web._capture.other_widths import PICTURED_ROWS, PICTURED_WIDTHS, widths_nearest
from trueup_web._capture.out_of_sight import picture_hidden
from trueup_web._capture.screenshot import picture, picture_of, shoot
from trueup_web._capture.snapshot import Snapshot
from trueup_web._capture.visit import BlankError, SharedState, Visit, WrongPageError
from trueup_web._server.dev_server import Server
from trueup_web._server.freshness import Freshness
from trueup_web._server.kept import server_for
from trueup_web._server.site import Site, is_loopback
from trueup_web._util.tasks import background, beside


class WebApp:
    """What `trueup_serve` yields for a web platform."""

    def __init__(self, run: Run, site: Site, pool: Pool, closing: ExitStack, freshness: Freshness | None) -> None:
        self._closing = closing
        self._run = run
        self._site = site
        self._pool = pool
        self._numbers = {target.name: number for number, target in enumerate(run.targets)}
        self.at_once = pool.at_once
        """How many targets to capture at a time."""
        self._freshness = freshness
        self._shared = SharedState(
            warn=run.warn,
            clock=_start_of(run.config),
            has_login=run.config.login != Login(),
            distrusted=pool.distrusted,
        )
        self._keys = Keys(run, self._shared.secrets, self._log_in)
        self._visits: dict[Page, Visit] = {}
        self._scripts: list[str] = []
        """The scripts that critics have loaded into a capture, and so will need again."""
        self.edits: Mapping[str, bytes | None] = {}
        """The content of each edited file when it was last reloaded."""

    @property
    def url(self) -> str:
        """The address that the app is really served at, with no slash at its end."""
        return self._site.url

    def on_close(self, callback: Callable[[], object]) -> None:
        """Call `callback` when the app is no longer served."""
        self._closing.callback(callback)

    def open(self, target: Target, *, quietly: bool = False) -> AbstractAsyncContextManager[Page]:
        """Open the target in a clean window: on its device, in its state, settled, and with its clock stopped.

        With `quietly`, the run is not warned of the page's flaws.
        """
        return self._open(target, None, quietly=quietly)

    @asynccontextmanager
    async def open_file(self, target: Target, file: Path) -> AsyncIterator[Page]:
        """Open an HTML design at the target's size, scale, colour scheme and theme, and let it settle.

        A design is drawn for its width, so no phone's viewport is emulated. The app's storage and steps are left out.
        """
        name = f"Design '{file.name}' of target '{target.name}'"
        files = DesignFiles(file, self._run.project)
        screen = {} if files.is_snapshot else {"is_mobile": False}
        async with self._window(target, name, "design", **screen) as window:
            await window.page.route(f"{ORIGIN}/**", files.answer)
            visit = Visit(window, name, lambda url: origin_of(url) == ORIGIN, self._shared)
            await visit.show_design(files.url, target)
            with self._during(visit):
                yield window.page

    async def picture(self, page: Page, *, full_page: bool, rows: tuple[int, int] | None = None) -> bytes:
        """A PNG of a page that `open` or `open_file` gave. `rows` limits a full page to that range of pixel rows."""
        return await picture(self._visits[page].window, full_page=full_page, rows=rows)

    async def picture_of(self, page: Page, clip: Mapping[str, float]) -> bytes:
        """A PNG of that part of the window."""
        return await picture_of(self._visits[page].window, clip)

    async def freeze(self, page: Page, stem: Path) -> Path:
        """Save the page with no scripts. Unlike an approved design, it has all that is hidden in it too."""
        return await Snapshot(page, self._visits[page].network.files, is_whole=True).save(stem)

    async def save_design(self, page: Page, stem: Path) -> Path:
        """Save the page as it would be approved."""
        return await Snapshot(page, self._visits[page].network.files).save(stem)

    async def markup_at(self, route: str) -> str:
        """The HTML that the server sends for a route to a visitor who is not logged in."""
        path = quote(self._site.address(route).removeprefix(self._site.origin).partition("#")[0], safe="/%?&=:@+,;")
        answer = await self._site.get(path, "text/html", None) if isinstance(self._site, Server) else None
        return TextFile.decode(answer.body).text if answer and answer.status == 200 else ""

    def visit_of(self, page: Page) -> Visit:
        """What was seen while the page loaded."""
        return self._visits[page]

    def faults(self, page: Page) -> tuple[str, ...]:
        """The errors that the page threw, and its requests that failed."""
        return self._visits[page].faults

    def failed_step(self, page: Page) -> str | None:
        return self._visits[page].fault

    def lack(self, page: Page) -> str | None:
        """Why some of the page's styles or data did not load, or `None` if all did."""
        return self._visits[page].lack

    def failed_requests(self, page: Page) -> dict[str, str]:
        """The data that a page from `open` asked for and did not get: each address, and why."""
        visit = self._visits[page]
        failures = visit.network.refused.items()
        return {visit.brief(url, self.url): refusal.why for url, refusal in failures if refusal.kind in DATA}

    def width_of(self, target: Target) -> int:
        return int(context_options(target, self._run.config, self._pool.devices)["viewport"]["width"])

    async def resize(self, page: Page, width: int, height: int) -> None:
        """Resize the window of a page that `open` gave, and wait for the page to follow."""
        if page.viewport_size != {"width": width, "height": height}:
            await self._visits[page].window.resize({"width": width, "height": height})
            await _follow(page)

    async def set_scheme(self, page: Page, scheme: str) -> None:
        window = self._visits[page].window
        await window.adjust({**window.options, "viewport": page.viewport_size, "color_scheme": scheme}, None)
        await _follow(page)

    def widths_nearest(self, target: Target, widths: Sequence[int]) -> list[int]:
        return widths_nearest(target, widths, self._run.targets, self.width_of)

    @asynccontextmanager
    async def _open(self, target: Target, shot: Path | None, *, quietly: bool = False) -> AsyncIterator[Page]:
        """Open the target. If a wrong page shows in its place, such as an error, that is saved as `shot`."""
        await self._site.ready()
        name = f"Target '{target.name}'"
        state = await self._keys.state(self._site.origin) if self._shared.has_login and target.logged_in else {}
        url, session = self._site.address(target.route), state.get("session", ())
        purpose = [origin_of(url), dict(target.local_storage), session]
        async with self._window(target, name, purpose, **self._access(state)) as window:
            if shot:
                await window.keep(self._scripts)
            if self._freshness:
                window.listen("response", self._freshness.note)
            shared = evolve(self._shared, warn=lambda _: None) if quietly else self._shared
            visit, page = Visit(window, name, self._site.owns, shared), window.page
            try:
                await visit.show(url, target, session)
            except WrongPageError as error:
                if shot and isinstance(error, BlankError) and self._run.is_review and not target.element:
                    visit.fault = visit.fault or str(error)
                else:
                    if shot:
                        await page.screenshot(path=shot)
                    raise
            if visit.fault and not shot:
                shared.warn(visit.fault)
            with self._during(visit):
                yield page

    @contextmanager
    def _during(self, visit: Visit) -> Iterator[None]:
        self._visits[visit.window.page] = visit
        try:
            yield
        finally:
            del self._visits[visit.window.page]

    @asynccontextmanager
    async def _capture(self, target: Target, shot: Path) -> AsyncIterator[Capture]:
        async with self._open(target, shot) as page:
            visit = self._visits[page]
            # A review with no design scores nothing, and lists a failed request among its problems.
            is_judged = not self._run.is_review or self._run.designs.get(target.name) or self._run.config.tokens
            fault = visit.fault or (visit.lack if is_judged else None)
            shown = evolve(target, element=None) if visit.fault else target  # the failed step may have revealed it
            with sharing(page) as made:
                # The page is idle while its picture is drawn and compressed.
                async with beside(partial(load_ahead, page, visit.window.kept)):
                    capture = await shoot(visit.window, shown, shot, visit.warn)
                capture = evolve(capture, picture_hidden=partial(picture_hidden, visit.window, shown, shot))
                yield evolve(capture, target=target, fault=fault, save_design=partial(self.save_design, page))
                self._scripts = [key for key in made if isinstance(key, str)]
                if OTHER_WIDTHS in self._run.memo and not (fault or target.element):  # last, as it resizes the page
                    await self._picture_other_widths(target, page, shot)

    async def _picture_other_widths(self, target: Target, page: Page, shot: Path) -> None:
        size = page.viewport_size
        assert size
        for width in self.widths_nearest(target, PICTURED_WIDTHS):
            await self.resize(page, width, size["height"])
            file = shot.with_suffix(f".{width}.png")
            file.write_bytes(await self.picture(page, full_page=True, rows=(0, PICTURED_ROWS)))
            self._run.memo[OTHER_WIDTHS].setdefault(shot, {})[width] = file

    async def _log_in(self, state: State) -> State:
        login, name = self._run.config.login, "The login"
        async with self._window(Target(), name, None, **self._access(state)) as window:
            await Visit(window, name, self._site.owns, self._shared).log_in(
                self._site.address(login.route), login.steps
            )
            page = window.page
            session = await page.evaluate("Object.entries(sessionStorage)") if self._site.owns(page.url) else []
            return {**await page.context.storage_state(indexed_db=True), "session": session}

    def _access(self, state: State) -> dict[str, Any]:
        options: dict[str, Any] = (
            {"storage_state": {key: state[key] for key in ("cookies", "origins")}} if state else {}
        )
        if (given := urlsplit(self._run.config.serve.url)).username:
            self._shared.secrets.add(password := unquote(given.password or ""))
            user = {"username": unquote(given.username), "password": password, "origin": self._site.origin}
            options["http_credentials"] = user
        return options

    async def _behaviour(self, page: Page) -> Critique:
        script = await load_script(page, Path(__file__).parent / "_capture/controls.js")
        return Critique(
            faults=self._visits[page].faults, controls=tuple(await script.evaluate("script => script.controls()"))
        )

    async def reload(self, paths: Sequence[str], *, may_be_unused: bool = False) -> None:
        """Wait until the next page that is opened will show the edits to those files.

        With `may_be_unused`, it is no fault if the pages that were opened do not use those files.
        """
        self.edits = {**self.edits, **{str(file := self._run.folder / path): content_of(file) for path in paths}}
        if isinstance(self._site, Server) and self._freshness:
            await self._site.recompile()
            # Tailwind 3 loads a config that is an ES module only once, where Node can `require` those.
            if any(Path(path).stem == "tailwind.config" for path in paths):
                await self._site.restart()
            elif self._run.config.platform != "flutter-web":  # which is served as soon as it is compiled
                await self._freshness.wait_for(paths, may_be_unused=may_be_unused)

    @asynccontextmanager
    async def _window(self, target: Target, name: str, purpose: object, **overrides: Any) -> AsyncIterator[Window]:
        options = context_options(target, self._run.config, self._pool.devices) | overrides
        if self._run.config.browser == "firefox":
            options.pop("is_mobile", None)  # Playwright refuses it there
        if self._run.config.browser != "chromium":  # Chromium decides host by host
            options["ignore_https_errors"] = is_loopback(self._site.origin)
        number, window = self._numbers.get(target.name, 0), None
        browser = await self._pool.browser(number, has_touch=bool(options.get("has_touch")))
        try:
            async with self._pool.contexts.lent(browser, options, purpose) as window:
                await window.adjust(options, target.media)
                yield window
        except (Error, TrueupError) as error:
            with anyio.move_on_after(1):  # the error can come before the news of its cause
                while "closed" in str(error) and browser.is_connected():  # noqa: ASYNC110
                    await anyio.sleep(0.02)
            if not (window and window.has_crashed) and browser.is_connected():
                if not isinstance(error, Error):
                    raise
                await self._site.ready()  # if the server has exited, that is the better thing to say
                words = self._shared.secrets.redacted(cause(error))
                # A dev server may reload the page by itself, some time after an edit.
                kind = TransientError if "context was destroyed" in words else TrueupError
                raise kind(f"{name} failed in the browser: {words}") from error
        # Also with no error: a critic may have taken the crash for a page that it could not read.
        if (window and window.has_crashed) or not browser.is_connected():
            raise TransientError(f"{name}: the browser crashed, or its server was lost. Check the page's memory use.")


async def _follow(page: Page) -> None:
    script = await load_script(page, Path(__file__).parent / "_capture/follow.js")
    if await script.evaluate("script => script.isDynamic()"):
        await page.evaluate(CALL, ["state", math.inf])
        await script.evaluate("script => script.imagesLoaded()")
    await page.evaluate(CALL, ["freeze"])


def _start_of(config: Config) -> float | None:
    return None if config.clock == "live" else start_of(config).timestamp() * 1000


@asynccontextmanager
async def serving(run: Run) -> AsyncIterator[WebApp]:
    if not run.config.serve.cmd:
        run.progress("Starting the browser")
        async with pool_for(run) as pool:
            with ExitStack() as closing:
                yield WebApp(run, Site(run.config.serve.url), pool, closing, None)
        return
    run.progress("Starting the dev server and the browser")
    async with server_for(run) as (server, freshness), background() as group:
        ready = anyio.Event()

        async def prepare() -> None:
            await server.rebuild()
            await server.ready()
            ready.set()

        group.start_soon(prepare)
        async with pool_for(run) as pool:
            await ready.wait()
            with ExitStack() as closing:
                yield WebApp(run, server, pool, closing, freshness)
