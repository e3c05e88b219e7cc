"""The layout of an open page at many widths, as it was before any edit was tried on it."""

from collections.abc import Mapping
from typing import NamedTuple, Self

from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup import Target
from trueup_check.internal import HEALTH, Health, widths_between
from trueup_web.internal import WebApp, load_script


class View(NamedTuple):
    """A target in a window of some width."""

    target: str
    width: int


@frozen(kw_only=True)
class Layouts:
    script: JSHandle
    height: int
    at_start: Mapping[View, Health]
    """The layout's health at each width, starting with the target's own."""

    @classmethod
    async def of(cls, app: WebApp, target: Target, page: Page, narrowest: int) -> Self:
        script, size = await load_script(page, HEALTH), page.viewport_size
        assert size
        others = app.widths_nearest(target, widths_between(await script.evaluate("script => script.breakpoints()")))
        at_start = {}
        for width in (size["width"], *others):
            await app.resize(page, width, size["height"])
            health = await Health.of(script)
            if not (width < narrowest and health.is_unfit_for(width)):
                at_start[View(target.name, width)] = health
        await app.resize(page, size["width"], size["height"])
        return cls(script=script, height=size["height"], at_start=at_start)
