"""Compares the app's layout after each round with its layout before the first: at more widths, and on more routes."""

import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractAsyncContextManager, suppress
from pathlib import Path
from typing import NamedTuple, Protocol

import anyio
from anyio.to_thread import run_sync
from attrs import evolve
from playwright.async_api import JSHandle, Page

from trueup import Run, Target, Trial, TrueupError
from trueup.internal import OTHER_WIDTHS, ListingTrial
from trueup_web._browser.scripts import load_script
from trueup_web._browser.window import CALL
from trueup_web._regressions.health import HEALTH, Design, Health, Intent, regressions

_COMMON_WIDTHS = (320, 430, 768, 1024, 1280, 1920)
"""A small and a large phone, a tablet both ways up, a laptop and a monitor."""
_PICTURED_WIDTHS = (320, 768, 1024, 1920)
"""Those that an agent is shown. With more side by side, each would be too small."""
_PICTURED_ROWS = 2400
_PHONE = 375
_NEAR = 40
"""Pixels within which one more width would tell nothing new."""
_MAX_BREAKPOINTS = 3
_MAX_ROUTES = 6
_MUCH_NARROWER = 0.7
"""A page that already scrolls sideways under this share of its narrowest target was not built for that width."""


class View(NamedTuple):
    """A target, or another route of the app, in a window of some width."""

    target: str
    width: int


class Pages(Protocol):
    """What the watch needs of the app."""

    def open(self, target: Target) -> AbstractAsyncContextManager[Page]: ...
    def width_of(self, target: Target) -> int: ...
    async def picture(self, page: Page, *, full_page: bool, rows: tuple[int, int] | None = None) -> bytes: ...
    async def resize(self, page: Page, width: int, height: int) -> None: ...


class Watch:
    def __init__(self, run: Run, pages: Pages) -> None:
        self._run = run
        self._pages = pages
        self._sizes: dict[str, tuple[int, int]] = {}
        """Each target's own."""
        self._widths: dict[str, list[int]] = {}
        self._latest: dict[View, Health] = {}
        self._absent: set[str] = set()
        self._designs: dict[str, Design] = {}
        self._edits: dict[str, bytes | None] = {}
        self._routes_seen_with: dict[str, bytes | None] | None = None
        self._too_narrow: dict[str, list[int]] = {}
        self.latest_intent = Intent()
        self.baseline: dict[View, Health] = {}
        self.routes: list[Target] = []
        """The app's other pages, as targets with no design."""

    @property
    def trial(self) -> Trial:
        return ListingTrial(name="The check of the layout", failure=self._failure)

    def note_design(self, target: Target, design: Design) -> None:
        self._absent.update(design["absent"])
        self._designs[target.name] = design

    def note_edits(self, paths: Sequence[str]) -> None:
        files = [self._run.folder / path for path in paths]
        self._edits = self._edits | {str(file): file.read_bytes() if file.is_file() else None for file in files}

    @property
    def edits(self) -> Mapping[str, bytes | None]:
        """Each file that was reloaded, as it was then."""
        return self._edits

    def views(self, target: Target) -> list[View]:
        """Its own width is first."""
        return [view for view in self.baseline if view.target == target.name]

    async def record(self, target: Target, page: Page, shot: Path | None = None) -> None:
        """The page is left at another size. `shot` is the target's, if it was captured."""
        script = await load_script(page, HEALTH)
        if size := page.viewport_size:
            self._sizes.setdefault(target.name, (size["width"], size["height"]))
        if target.name not in self._widths:
            breakpoints = await script.evaluate("script => script.breakpoints()")
            self._widths[target.name] = self._widths_for(target, breakpoints)
        judged, is_shown = self._widths[target.name], bool(shot) and OTHER_WIDTHS in self._run.memo
        # A width that the page never fitted is not judged, but a worker may be making it fit.
        for width in dict.fromkeys([*judged, *self._too_narrow.get(target.name, []) * is_shown]):
            await self.resize(page, script, view := View(target.name, width))
            if width in judged:
                self._latest[view] = await Health.of(script)
            if shot and is_shown and self._is_pictured(target, width):
                file = shot.with_suffix(f".{width}.png")
                file.write_bytes(await self._pages.picture(page, full_page=True, rows=(0, _PICTURED_ROWS)))
                self._run.memo[OTHER_WIDTHS].setdefault(shot, {})[width] = file

    def _is_pictured(self, target: Target, width: int) -> bool:
        return width in _PICTURED_WIDTHS and abs(width - self._sizes[target.name][0]) > _NEAR and not target.element

    async def resize(self, page: Page, script: JSHandle, view: View) -> None:
        height = self._sizes[view.target][1]
        if page.viewport_size == {"width": view.width, "height": height}:
            return
        await self._pages.resize(page, view.width, height)
        if await script.evaluate("script => script.isDynamic()"):
            await page.evaluate(CALL, ["state", math.inf])
            await script.evaluate("async script => { await script.imagesLoaded(); }")
        await page.evaluate(CALL, ["freeze"])

    def intent(self, now: Mapping[View, Health]) -> Intent:
        """`now` has each target at its own width."""
        own = {View(name, self._sizes[name][0]): design for name, design in self._designs.items()}
        targets = [(self.baseline[view], now[view], own[view]) for view in own if view in now and view in self.baseline]
        self.latest_intent = Intent.of(targets, self._absent)
        return self.latest_intent

    def regressions(self, now: Mapping[View, Health], intent: Intent) -> Iterator[tuple[View, str]]:
        for view, health in now.items():
            if was := self.baseline.get(view):
                yield from ((view, each) for each in regressions(was, health, intent))

    async def visit_routes(self) -> dict[View, Health]:
        """As the files are now. A route that does not open is left out."""
        if self._routes_seen_with != self._edits:
            async with anyio.create_task_group() as group:
                for routes in (self.routes[::2], self.routes[1::2]):
                    group.start_soon(self._visit, routes)
            self._routes_seen_with = self._edits
        names = {each.name for each in self.routes}
        return {view: health for view, health in self._latest.items() if view.target in names}

    async def _visit(self, routes: Sequence[Target]) -> None:
        for route in routes:
            self._latest = {view: health for view, health in self._latest.items() if view.target != route.name}
            with suppress(TrueupError):
                async with self._pages.open(route) as page:
                    await self.record(route, page)

    async def _failure(self) -> str | None:
        if not self.baseline:
            await self._start()
            return None
        await self.visit_routes()
        found: dict[str, View] = {}
        for view, regression in self.regressions(self._latest, self.intent(self._latest)):
            found.setdefault(regression, view)
        said = [f"at {view.width} px wide, '{view.target}' {regression}" for regression, view in found.items()]
        return "\n".join(said) or None

    async def _start(self) -> None:
        widths = sorted({width for width, _ in self._sizes.values()})
        paths = await run_sync(_other_routes, self._run)
        self.routes = [Target(name=path, route=path, viewport_width=widths[-1]) for path in paths]
        self._widths |= {path: list(dict.fromkeys([widths[-1], min(widths[0], _PHONE)])) for path in paths}
        seen = {view.target for view in await self.visit_routes()}
        self.routes = [route for route in self.routes if route.name in seen]
        for view, health in self._latest.items():
            if view.width < _MUCH_NARROWER * widths[0] and health.scrolls_sideways:
                self._widths[view.target].remove(view.width)
                self._too_narrow.setdefault(view.target, []).append(view.width)
            else:
                self.baseline[view] = health

    def _widths_for(self, target: Target, breakpoints: Sequence[int]) -> list[int]:
        """Its own, and each other that no target of the same screen is nearer to. A layout is tightest at its start."""
        own = self._sizes[target.name][0]
        kin = [self._pages.width_of(each) for each in self._run.targets if _screen(each) == _screen(target)]
        starts = [each for each in sorted(breakpoints) if _COMMON_WIDTHS[0] < each < _COMMON_WIDTHS[-1]]
        starts = [each for each in starts if not any(0 <= other - each <= _NEAR for other in _COMMON_WIDTHS)]
        widths = {*_COMMON_WIDTHS, *starts[-_MAX_BREAKPOINTS:]} - {own}
        return [own, *sorted(each for each in widths if all(abs(each - own) <= abs(each - other) for other in kin))]


def _screen(target: Target) -> Target:
    """What the targets of one screen at several sizes have in common."""
    return evolve(target, name="", device=None, viewport_width=None, design_ref=None)


def _other_routes(run: Run) -> list[str]:
    from trueup_web._detect.stack import recognise

    routes = [each.route for each in run.config.targets if each.route]
    with suppress(TrueupError):
        routes += stack.routes if (stack := recognise(run.folder)) else ()
    designs = {file.resolve() for files in run.designs.values() for file in files}
    known = {_page(each.route or "/") for each in run.targets}
    new = {_page(route): route for route in routes if Path(run.project, route.lstrip("/")).resolve() not in designs}
    return [route for page, route in new.items() if page not in known][:_MAX_ROUTES]


def _page(route: str) -> str:
    return route.removesuffix("index.html").strip("/")
