"""Sets an open page against the design that is meant for it."""

from pathlib import Path

from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup import Capture, Run, Target
from trueup_match._designs import SCRIPT, Design, designs_for, picture_files
from trueup_web.internal import WebApp, load_script

# A design that is given for all targets, and drawn at one width, serves those for which its content spans this much.
_NARROWEST, _WIDEST = 0.6, 1.1


@frozen(kw_only=True)
class Comparer:
    script: JSHandle
    """The exports of match.js."""
    compare: JSHandle
    """A function of the page. Each call pairs the page, as it is then, with the design, into a `Comparison`."""
    design_shot: Path
    is_picture: bool = False
    """A picture is read with the help of the page, so it may tell more once the page is nearer to it."""
    swapped: int = 0
    """For how many of the page's texts and pictures it has other content."""


async def comparer(
    run: Run, app: WebApp, target: Target, page: Page, capture: Capture | None = None
) -> Comparer | None:
    """`None` if the target has no design that can be measured. A `capture` of the page saves taking another."""
    designs = await designs_for(run, app, target)
    if not (designs or picture_files(run, target)):
        return None
    width = await page.evaluate("innerWidth")
    if not target.design_ref:
        designs = [each for each in designs if each.width is None or _NARROWEST <= each.width / width <= _WIDEST]
    script = await load_script(page, SCRIPT)
    choices = [await _bind(script, design, target) for design in designs]
    if files := picture_files(run, target):
        from trueup_match._pictures.comparer import read
        from trueup_match._pictures.files import pictures_of, serving

        for picture in serving(run, target, await pictures_of(run, app, target, files), width):
            compare, shot, swapped = await read(run, app, target, page, script, picture, capture)
            choices.append(Comparer(script=script, compare=compare, design_shot=shot, is_picture=True, swapped=swapped))
    if not choices:
        run.warn(f"Target '{target.name}' was not measured: no design is drawn for its width of {width} px.")
        return None
    if len(choices) == 1:
        return choices[0]
    fits = [
        await choice.script.evaluate("(script, compare) => script.fit(compare())", choice.compare) for choice in choices
    ]
    return choices[fits.index(max(fits))]


async def _bind(script: JSHandle, design: Design, target: Target) -> Comparer:
    compare = await script.evaluate_handle(
        "(script, given) => script.comparer(...given)", [design.json, target.full_page]
    )
    return Comparer(script=script, compare=compare, design_shot=design.shot)
