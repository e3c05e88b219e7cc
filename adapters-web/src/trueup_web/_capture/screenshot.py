"""Takes the picture of a page that has settled."""

import math
from base64 import b64decode
from collections.abc import Callable
from pathlib import Path
from typing import Any, Self

import anyio
from attrs import frozen
from playwright.async_api import Error, Locator, Page

from trueup import Capture, Target, TrueupError
from trueup_web._browser.emulation import mirror_touch
from trueup_web._browser.launcher import cause
from trueup_web._browser.screen import MAX_PIXELS
from trueup_web._browser.window import CALL, Window

_LONGEST_SIDE = 60_000
_SECONDS = 60
_OPTIONS: dict[str, Any] = {
    "animations": "disabled",
    "caret": "hide",
    "mask_color": "#9aa0a6",
    "timeout": _SECONDS * 1000,
}


@frozen
class _View:
    """The page's size, zoom and scroll position, from `view` of settle.js."""

    ratio: float
    zoom: float
    width: int
    height: int
    left: float
    top: float
    has_caret: bool

    @classmethod
    async def of(cls, page: Page) -> Self:
        if not (given := await page.evaluate(CALL, ["view"])):
            raise Error("The page was left before its picture was taken.")
        return cls(*given)

    @property
    def whole(self) -> dict[str, float]:
        """As much of the page as a picture may hold."""
        across = min(self.width, _LONGEST_SIDE // self.ratio)
        down = min(self.height, _LONGEST_SIDE // self.ratio, MAX_PIXELS // (across * self.ratio**2))
        return {"x": 0, "y": 0, "width": int(across), "height": int(down)}


async def mark_parts(page: Page, target: Target, warn: Callable[[str], None] | None) -> None:
    """Mark the masks and the target's element with attributes, for critics. `warn` is `None` for a design."""
    for selector in target.mask:
        if not await _mark(page.locator(selector), "data-trueup-mask", target, selector) and warn:
            warn(f"nothing matches the mask '{selector}'.")
    if target.element:
        element = page.locator(target.element).first
        if (
            not (await _mark(element, "data-trueup-part", target, target.element) and await element.is_visible())
            and warn
        ):
            raise TrueupError(
                f"Target '{target.name}': no visible element matches '{target.element}'. "
                "Correct 'element', or add a step that shows it."
            )


async def _mark(elements: Locator, attribute: str, target: Target, selector: str) -> int:
    try:
        return int(
            await elements.evaluate_all(
                "(all, name) => all.map((element) => element.setAttribute(name, '')).length", attribute
            )
        )
    except Error as error:
        raise TrueupError(f"Target '{target.name}': correct the selector '{selector}'. {cause(error)}.") from None


async def shoot(window: Window, target: Target, shot: Path, warn: Callable[[str], None]) -> Capture:
    page, masks = window.page, [window.page.locator(selector) for selector in target.mask]
    if target.element:
        return await _of_element(page, target, {"path": shot, "mask": masks, **_OPTIONS})
    view = await _View.of(page)
    across, down = view.whole["width"], view.whole["height"]
    if target.full_page and (across, down) != (view.width, view.height):
        warn(f"the page is {view.width} by {view.height} px, and its picture shows the first {across} by {down}.")
    shot.write_bytes(await _png(window, view, target.full_page, masks))
    # A phone shrinks a page that is wider than its screen. A full-page shot is never shrunk.
    scale = view.ratio * (1 if target.full_page else view.zoom)
    return Capture(target=target, shot=shot, scale=scale, window_width=_width_of(page), live=page)


def _width_of(page: Page) -> int | None:
    return page.viewport_size["width"] if page.viewport_size else None


async def picture(window: Window, *, full_page: bool, rows: tuple[int, int] | None = None) -> bytes:
    return await _png(window, await _View.of(window.page), full_page, [], rows)


async def picture_of(window: Window, clip: Any) -> bytes:
    if not window.cdp:
        return await window.page.screenshot(clip=clip, **_OPTIONS)
    return b64decode((await window.cdp.send("Page.captureScreenshot", {"clip": {**clip, "scale": 1}}))["data"])


async def _png(
    window: Window, view: _View, full_page: bool, masks: list[Locator], rows: tuple[int, int] | None = None
) -> bytes:
    """Take a screenshot. Unless something must be hidden it asks Chromium directly, which is up to 3 times faster."""
    size, clip = window.page.viewport_size, view.whole
    if rows:
        clip |= {"y": rows[0], "height": max(min(rows[1] - rows[0], clip["height"]), 1)}
    if masks or view.has_caret or not (window.cdp and size):
        options: dict[str, Any] = {"mask": masks, "clip": clip if full_page else None, **_OPTIONS}
        return await window.page.screenshot(full_page=full_page, **options)
    if not full_page:
        across, down = (math.floor(side / view.zoom + 1e-3) for side in (size["width"], size["height"]))
        clip = {"x": view.left, "y": view.top, "width": across, "height": down}
    is_beyond = full_page and (clip["width"] > size["width"] or clip["y"] + clip["height"] > size["height"])
    asked = {"clip": clip | {"scale": 1 if full_page else view.zoom}, "captureBeyondViewport": is_beyond}
    with anyio.move_on_after(_SECONDS):
        await window.follow_size()
        answer = await window.cdp.send("Page.captureScreenshot", asked | {"optimizeForSpeed": True})
        if is_beyond:
            await mirror_touch(window.cdp, window.options)  # Chromium has dropped it
        return b64decode(answer["data"])
    raise Error(f"Its picture took over {_SECONDS} s.")


async def _of_element(page: Page, target: Target, options: dict[str, Any]) -> Capture:
    assert target.element
    element = page.locator(target.element).first
    await element.screenshot(**options)
    box = await element.bounding_box() or {"x": 0, "y": 0}
    ratio, x, y = await page.evaluate("[devicePixelRatio, scrollX, scrollY]")
    origin = (box["x"] + x * target.full_page, box["y"] + y * target.full_page)
    shot = options["path"]
    return Capture(target=target, shot=shot, scale=ratio, window_width=_width_of(page), origin=origin, live=page)
