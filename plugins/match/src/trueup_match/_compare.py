"""Builds the comparer between an open page and the design that is meant for it."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup import Run, Target
from trueup_match._designs.html import SCRIPT, Design, designs_for, picture_files
from trueup_web.internal import WebApp, load_script

if TYPE_CHECKING:  # OpenCV is slow to import
    from trueup_match._designs.decoding import Picture
    from trueup_match._designs.reading import Sight
    from trueup_match._overlay.compare import Overlay

# A fixed-width design that is given for all targets applies where its width is between these shares of the window's.
_NARROWEST, _WIDEST = 0.6, 1.1


@frozen(kw_only=True)
class Comparer:
    script: JSHandle
    """The exports of match.js."""
    handle: JSHandle
    """The `Comparer` object of match.js."""
    design_shot: Path
    is_picture: bool = False
    """Whether the design is a picture. One is read with the page's help, so better once the page is closer to it."""
    is_whole: bool = True
    """Whether `design_shot` starts where the page does, and shows all that the design has."""
    is_soft: bool = False
    """Whether the design is compressed, or was drawn by something other than a browser."""
    has_layers: bool = False
    """Whether the design comes from a design tool's layers, which state all but what images and icons show."""


async def comparer(run: Run, app: WebApp, target: Target, page: Page) -> Comparer | None:
    """`None` if the target has no design that can be measured."""
    choices = await html_comparers(run, app, target, page)
    if pictures := await pictures_for(run, app, target, page):
        from trueup_match._designs.reading import Sight

        sight = await Sight.of(app, target, page, None)
        choices += [await picture_comparer(run, sight, picture) for picture in pictures]
    return await likeliest(choices)


async def html_comparers(run: Run, app: WebApp, target: Target, page: Page) -> list[Comparer]:
    if not (designs := await designs_for(run, app, target, page)):
        return []
    width, script = await page.evaluate("innerWidth"), await load_script(page, SCRIPT)
    if not target.design_ref:
        designs = [
            design for design in designs if design.width is None or _NARROWEST <= design.width / width <= _WIDEST
        ]
    return [await _bind(script, design, target) for design in designs]


async def pictures_for(run: Run, app: WebApp, target: Target, page: Page) -> list["Picture"]:
    if not (files := picture_files(run, target)):
        return []
    from trueup_match._designs.pictures import pictures_of, serving

    return serving(run, target, await pictures_of(run, app, target, files), await page.evaluate("innerWidth"))


async def picture_comparer(run: Run, sight: "Sight", picture: "Picture", laid: "Overlay | None" = None) -> Comparer:
    from trueup_match._designs.reading import read

    handle, shot, reading = await read(run, sight, picture, laid)
    return Comparer(
        script=sight.script,
        handle=handle,
        design_shot=shot,
        is_picture=True,
        is_whole=reading.is_whole,
        is_soft=reading.is_soft,
    )


async def likeliest(choices: Sequence[Comparer]) -> Comparer | None:
    if len(choices) < 2:
        return next(iter(choices), None)
    fits = [await choice.script.evaluate("(script, own) => script.fit(own)", choice.handle) for choice in choices]
    return choices[fits.index(max(fits))]


async def _bind(script: JSHandle, design: Design, target: Target) -> Comparer:
    handle = await script.evaluate_handle(
        "(script, given) => script.comparer(...given)", [design.json, target.full_page]
    )
    is_whole = design.has_picture or not design.has_layers
    return Comparer(
        script=script,
        handle=handle,
        design_shot=design.shot,
        is_whole=is_whole,
        is_soft=design.has_layers,
        has_layers=design.has_layers,
    )
