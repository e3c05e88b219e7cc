"""The layout of an open page at many widths, as it is with no edit."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from attrs import field, frozen
from playwright.async_api import JSHandle, Page

from trueup import Target
from trueup_check.internal import HEALTH, Health, widths_between
from trueup_web.internal import WebApp, load_script

_TALLEST = 2
"""The most that a window is tall for its width, as a small phone's is. Text may outgrow `100vh` only there."""


class View(NamedTuple):
    """A target in a window of some width."""

    target: str
    width: int


@frozen(kw_only=True)
class Layouts:
    app: WebApp
    target: Target
    page: Page
    script: JSHandle
    width: int
    height: int
    narrowest: int
    """The width of the run's narrowest target. Below it, a page that never fitted the window cannot be harmed."""
    at_start: dict[View, Health] = field(factory=dict)
    """The layout's health at each width, starting with the target's own."""
    _seen: set[int] = field(factory=set)

    @classmethod
    async def of(cls, app: WebApp, target: Target, page: Page, narrowest: int) -> Self:
        script, size = await load_script(page, HEALTH), page.viewport_size
        assert size
        layouts = cls(app=app, target=target, page=page, script=script, narrowest=narrowest, **size)
        others = layouts.lacking(widths_between(await script.evaluate("script => script.breakpoints()")))
        await layouts.measure([size["width"], *others])
        return layouts

    def lacking(self, widths: Sequence[int]) -> list[int]:
        """Those of the widths that this target stands for, and that are not measured yet."""
        return [width for width in self.app.widths_nearest(self.target, widths) if width not in self._seen]

    async def resize(self, width: int) -> None:
        height = self.height if width == self.width else min(self.height, _TALLEST * width)
        await self.app.resize(self.page, width, height)

    async def measure(self, widths: Sequence[int]) -> None:
        """Add those widths. The page must show no edit."""
        self._seen.update(widths)
        for width in widths:
            await self.resize(width)
            health = await Health.of(self.script)
            if not (width < self.narrowest and health.is_unfit_for(width)):
                self.at_start[View(self.target.name, width)] = health
        await self.resize(self.width)
