"""A window in which two frozen versions of a page are shown alike. `js/stage.js` does the looking."""

import json
import shutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any, Self

from attrs import evolve, frozen
from cattrs import structure
from playwright.async_api import JSHandle, Page

from trueup import Target
from trueup_check._freezing import Scene
from trueup_check._health import Health
from trueup_check._results import Harm, Kind, PageEdit, Scheme, State, View
from trueup_check._toggles import Toggles
from trueup_web.internal import WebApp, bundled, load_script

_HERE = Path(__file__).parent
_WIDTH, _HEIGHT = 1920, 900


@frozen(kw_only=True)
class Summary:
    """What differs between the two documents, and what their styles tell apart."""

    edits: list[PageEdit]
    """The edits that could apply to an element of this page."""
    selectors: list[str] | None
    """The selectors that the style edits affect, on any page with these stylesheets. `None` means everything."""
    unreached: list[str]
    is_dark: bool
    is_reached: bool
    may_move: bool
    """Whether any edit can change the layout, and not just the paint."""
    breakpoints: list[int]
    edited_breakpoints: list[int]
    has_schemes: bool
    probes: list[State]


@frozen
class Named:
    number: int
    label: str


@frozen
class Shown:
    edit: int
    element: Named
    is_on_new: bool
    """Whether it applies only to elements that one version lacks."""


@frozen
class Untraced:
    element: Named
    property: str
    was: str | None
    now: str | None


@frozen
class Fault:
    kind: Kind
    element: Named
    other: str


@frozen(kw_only=True)
class Sight:
    """The comparison of the two versions in one view."""

    probe: int | None
    shown: list[Shown]
    untraced: Untraced | None
    faults: list[Fault]
    healths: tuple[Health, Health] | None = None
    """The health before and after, or `None` if the two look the same."""

    def view(self, at_rest: View, summary: Summary) -> View:
        return evolve(at_rest, state=None if self.probe is None else summary.probes[self.probe])


class Stage:
    def __init__(self, app: WebApp, page: Page, script: JSHandle) -> None:
        self._app = app
        self._page = page
        self._script = script
        self._scheme: Scheme = "light"
        self._handle: JSHandle | None = None

    @classmethod
    @asynccontextmanager
    async def open(cls, app: WebApp, folder: Path) -> AsyncIterator[Self]:
        """`folder` has the frozen pages."""
        if not (file := folder / "stage.html").exists():
            shutil.copyfile(_HERE / "pages/stage.html", file)
        async with app.open_file(Target(name="check", viewport_width=_WIDTH, reduce_motion=False), file) as page:
            yield cls(app, page, await load_script(page, _HERE / "js/stage.js"))

    async def load(self, before: Scene, after: Scene, toggles: Toggles, authored: Sequence[str] | None) -> Summary:
        """Load two scenes. `authored` has the diff's words, or is `None` if any new class may be hand-written."""
        if self._handle:
            await self._handle.dispose()
        urls = [before.file.name, after.file.name]
        given = {"urls": urls, "script": bundled(_HERE / "js/side.js"), "toggles": toggles, "authored": authored}
        self._handle = await self._script.evaluate_handle(
            "(script, json) => script.load(JSON.parse(json))", json.dumps(given)
        )
        return structure(await self._call("summary"), Summary)

    async def reaches(self, scene: Scene, selectors: Sequence[str]) -> bool:
        return bool(
            await self._script.evaluate("(script, given) => script.reaches(...given)", [scene.markup, selectors])
        )

    async def show(self, view: View) -> None:
        if view.scheme != self._scheme:
            await self._app.set_scheme(self._page, view.scheme)
            self._scheme = view.scheme
        await self._call("show", view.width, _HEIGHT, view.scheme == "dark")

    async def sights(self, *, with_states: bool, with_changes: bool) -> list[Sight]:
        """The view at rest, and then each state in which the versions differ."""
        return [_sight(given) for given in await self._call("sights", None, with_states, with_changes)]

    async def sight_without(self, edits: Sequence[int], probe: int | None) -> Sight | None:
        """Compare the versions with `edits` undone for the moment."""
        await self._call("without", edits)
        found = await self._call("sights", probe, False, False)
        await self._call("without", [])
        return _sight(found[0]) if found else None

    async def confirmed(self, probe: int | None, harms: Sequence[Harm]) -> dict[Harm, Named]:
        """The harms that a closer look confirms, each with its element."""
        found = await self._call("confirmed", probe, [(harm.kind, harm.key, harm.amount) for harm in harms])
        return {harm: Named(**named) for harm, named in zip(harms, found, strict=True) if named}

    async def picture(self, probe: int | None, element: Named, file: Path) -> Path:
        clip = await self._call("pose", probe, element.number)
        file.write_bytes(await self._app.picture_of(self._page, clip))
        await self._call("enter", None)
        return file

    async def _call(self, name: str, *arguments: object) -> Any:
        """Call stage.js. Values go as JSON, which is many times quicker than Playwright's own way for large ones."""
        assert self._handle
        code = "(stage, [name, json]) => JSON.stringify(stage[name](...JSON.parse(json)) ?? null)"
        return json.loads(await self._handle.evaluate(code, [name, json.dumps(arguments)]))


def _sight(given: dict[str, Any]) -> Sight:
    healths = [Health.read(report) for report in given.pop("healths")]
    return evolve(structure(given, Sight), healths=(healths[0], healths[1]) if healths else None)
