"""Reads each design once for a run."""

import json
from pathlib import Path

from anyio import move_on_after
from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup import Run, Target, TrueupError
from trueup_web.internal import WebApp, load_script

SCRIPT = Path(__file__).parent.parent / "js/match.js"
FONT_SECONDS = 5
"""For fonts that the page does not use yet, from a host that may not answer."""
_HTML = {".html", ".htm", ".xhtml"}
_PICTURES = {".png", ".jpg", ".jpeg", ".jfif", ".avif", ".webp", ".svg"}


@frozen(kw_only=True)
class Design:
    json: str
    """What design.js read."""
    width: float | None
    """The width that it was drawn for, if it does not adapt to the window."""
    shot: Path
    has_layers: bool
    """Whether it was drawn from a design tool's layers, which do not say what its images and icons show."""
    has_picture: bool
    """Whether `shot` is the design tool's own export."""


def is_page(file: Path) -> bool:
    return file.suffix.lower() in _HTML


def page_files(run: Run, target: Target) -> list[Path]:
    return [file for file in run.designs[target.name] if is_page(file)]


def picture_files(run: Run, target: Target) -> list[Path]:
    return [file for file in run.designs[target.name] if file.suffix.lower() in _PICTURES]


def is_measurable(run: Run, target: Target) -> bool:
    return any(file.suffix.lower() in _HTML | _PICTURES for file in run.designs[target.name])


async def designs_for(run: Run, app: WebApp, target: Target, page: Page | None = None) -> list[Design]:
    """The target's HTML designs. `page` is the app's page, whose fonts a design may need."""
    read: dict[str, list[Design]] = run.memo.setdefault("match", {})
    if target.name not in read:
        files = run.designs[target.name]
        for file in files:
            if file.suffix.lower() not in _HTML | _PICTURES:
                run.warn(f"The design '{file.name}' was not measured. Export it as HTML, PNG, JPEG, WebP or SVG.")
        readings = [_read(run, app, target, file, page) for file in page_files(run, target)]
        read[target.name] = [await reading for reading in readings]
    return read[target.name]


async def _read(run: Run, app: WebApp, target: Target, file: Path, own: Page | None) -> Design:
    number = f"{run.targets.index(target) + 1}-{run.designs[target.name].index(file) + 1}"
    shot = run.evidence / "design" / f"{number}.png"
    async with app.open_file(target, file) as page:
        script = await load_script(page, SCRIPT)
        if (has_layers := await script.evaluate("({ layers }) => !!layers.layersMark()")) and own:
            await _lend_fonts(await load_script(own, SCRIPT), script)
        text: str = await script.evaluate("script => script.read()")
        has_picture = await script.evaluate("({ layers }) => !!layers.layersMark()?.content && layers.showPicture()")
        if target.element and await (part := page.locator(target.element).first).is_visible():
            await part.screenshot(path=shot, animations="disabled", caret="hide")
        else:
            shot.parent.mkdir(exist_ok=True)
            shot.write_bytes(await app.picture(page, full_page=target.full_page))
    design = json.loads(text)
    if not (design["texts"] or design["boxes"]):
        raise TrueupError(f"The design '{file.name}' shows nothing. Open it in a browser, or export it again.")
    return Design(json=text, width=design["width"], shot=shot, has_layers=has_layers, has_picture=has_picture)


async def _lend_fonts(app: JSHandle, design: JSHandle) -> None:
    need = await design.evaluate("script => script.layers.fontsNeeded()")
    with move_on_after(FONT_SECONDS):
        css = await app.evaluate("(script, need) => script.layers.fontsFor(need)", need)
        await design.evaluate("(script, css) => script.layers.useFonts(css)", css)
