"""Reads an open page, be it an HTML design or the app, into items."""

import json
from pathlib import Path
from typing import Any

from anyio import move_on_after
from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup_match._designs.html import FONT_SECONDS
from trueup_match._outline.fonts import Fonts
from trueup_match._outline.model import Item, Span, Type
from trueup_match._vision.pixels import moved
from trueup_web.internal import load_script

_SCRIPT = Path(__file__).parents[1] / "js/outline/page.js"


@frozen
class PageItems:
    items: list[Item]
    """The page first."""
    lacked: list[str]
    """The families that it asks for, and that the browser does not have."""
    questions: JSHandle
    """For `Sheets.trace`, by each item's `element`."""


async def read_page(page: Page, *, full_page: bool, fonts: Fonts | None = None) -> PageItems:
    """Reads the page's items. A page drawn from a design tool's layers is given the `fonts` first."""
    script = await load_script(page, _SCRIPT)
    if fonts and fonts.css:
        await script.evaluate("(script, css) => script.borrow(css)", fonts.css)
    found = await script.evaluate_handle("(script, fullPage) => script.read(fullPage)", full_page)
    plain = json.loads(await found.evaluate("({ json }) => json"))
    left, top, *_ = plain["items"][0]["rect"]
    items = [_item(item, (-left, -top)) for item in plain["items"]]
    return PageItems(items, plain["lacked"], await found.get_property("questions"))


def _item(plain: dict[str, Any], shift: tuple[float, float]) -> Item:
    structured: dict[str, Any] = {
        "rect": moved(plain["rect"], shift),
        "borders": tuple(border and tuple(border) for border in plain.get("borders", [None] * 4)),
        "radii": tuple(plain.get("radii", [0] * 4)),
        "type": Type(**plain["type"]) if "type" in plain else None,
        "lines": tuple(plain.get("lines", ())),
        "spans": tuple(Span(*span) for span in plain.get("spans", ())),
    }
    return Item(**(plain | structured))


async def with_fonts_of(page: Page, fonts: Fonts) -> Fonts:
    """`fonts`, plus those that the app's page loads from outside the project's files."""
    script = await load_script(page, _SCRIPT)
    if others := [name for name in await script.evaluate("script => script.families()") if name not in fonts.families]:
        with move_on_after(FONT_SECONDS):
            css = await script.evaluate("(script, names) => script.lend(names)", others)
            return Fonts((*fonts.families, *others), f"{fonts.css}\n{css}")
    return fonts
