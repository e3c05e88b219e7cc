"""Saves a page of the running app with no scripts, so that it can be put into any state and nothing happens."""

import hashlib
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path

from attrs import field, frozen
from playwright.async_api import Page

from trueup import Target, TransientError, TrueupError
from trueup_check._results import Scheme
from trueup_web.internal import NotFoundError, WebApp, load_script

_LIVE = Path(__file__).with_name("js") / "live.js"
_SCRIPTED_WIDTHS = (320, 768, 1280)
"""Where a script draws by the window's width, the page is frozen at each of these."""
_STYLE = re.compile(r"<style.*?</style>", re.DOTALL)
_TAG = re.compile(r"<([a-z][\w-]*)")
_ADDRESS = re.compile(r'url\("[^"]*"\)')


@frozen(slots=False)
class Scene:
    """One frozen document."""

    file: Path
    """The saved HTML, which is named by a hash of its content."""

    @property
    def markup(self) -> str:
        return _STYLE.sub("", self.file.read_text("utf-8"))

    @property
    def tags(self) -> list[str]:
        """The name of each element, in order."""
        return _TAG.findall(self.markup)

    @cached_property
    def styles(self) -> str:
        """A hash that is equal for pages with the same stylesheets, whichever of their images each loaded."""
        sheets = "".join(_STYLE.findall(self.file.read_text("utf-8")))
        return hashlib.sha256(_ADDRESS.sub("", sheets).encode()).hexdigest()


@frozen(kw_only=True)
class Frozen:
    """A page in one version of the app."""

    scenes: Mapping[tuple[int, Scheme], Scene] = field(factory=dict)
    """The frozen documents, by width and colour scheme. There is only one unless scripts respond to those."""
    links: tuple[tuple[str, str], ...] = ()
    faults: frozenset[str] = frozenset()
    failure: str | None = None
    is_not_found: bool = False
    """Whether the failure is that the app has no such page."""
    lack: str | None = None
    """Why some of the page's styles or data did not load, if so."""

    def scene_at(self, width: int, scheme: Scheme) -> Scene:
        """The scene frozen at this width or the next narrower one, as what a script fitted to that still fits."""
        keys = sorted(key for key in self.scenes if key[1] == scheme)
        fitting = [key for key in keys if key[0] <= width]
        if not fitting and scheme == "dark" and any(own == "light" for _, own in self.scenes):
            return self.scene_at(width, "light")
        return self.scenes[fitting[-1] if fitting else min(keys or self.scenes)]


@frozen
class Freezer:
    app: WebApp
    folder: Path
    may_follow_window: bool

    async def freeze(self, target: Target) -> Frozen:
        failure = ""
        for _ in range(2):
            try:
                async with self.app.open(target, quietly=True) as page:
                    return await self._frozen(target, page)
            except TrueupError as error:
                failure = re.sub(r"^Target '.*?':? ", "", str(error))
                if isinstance(error, NotFoundError):
                    return Frozen(failure=failure, is_not_found=True)
                if not isinstance(error, TransientError):
                    break
        return Frozen(failure=failure)

    async def _frozen(self, target: Target, page: Page) -> Frozen:
        if fault := self.app.failed_step(page):
            raise TrueupError(fault)
        script = await load_script(page, _LIVE)
        links, digest, has_art = await script.evaluate("own => [own.links(), own.digest(), own.hasArtDirection()]")
        own, scheme, faults = self.app.width_of(target), scheme_of(target), self.app.faults(page)
        scenes = {(own, scheme): await self._scene(page)}

        async def has_changed() -> bool:
            nonlocal digest
            was, digest = digest, await script.evaluate("script => script.digest()")
            return bool(was != digest)

        if (self.may_follow_window or has_art) and (size := page.viewport_size):
            if scheme == "light":
                await self.app.set_scheme(page, "dark")
                scenes |= {(own, "dark"): await self._scene(page)} if await has_changed() else {}
                await self.app.set_scheme(page, "light")
                await has_changed()
            for width in [width for width in _SCRIPTED_WIDTHS if width != own]:
                await self.app.resize(page, width, size["height"])
                if not await has_changed() and all(at == own for at, _ in scenes) and own >= _SCRIPTED_WIDTHS[-1]:
                    break
                scenes[width, scheme] = await self._scene(page)
        return Frozen(scenes=scenes, links=tuple(map(tuple, links)), faults=frozenset(faults), lack=self.app.lack(page))

    async def _scene(self, page: Page) -> Scene:
        return stored(await self.app.freeze(page, self.folder / f"page-{id(page)}"))


def stored(file: Path) -> Scene:
    """Renames a file by a hash of its content, so that two equal documents become one file."""
    name = hashlib.sha256(file.read_bytes()).hexdigest()[:24]
    return Scene(file.replace(file.with_name(f"{name}.html")))


def scheme_of(target: Target) -> Scheme:
    return "dark" if target.color_scheme == "dark" else "light"
