"""A target's outline, with the app's element, line and present values beside each entry that differs."""

from anyio.to_thread import run_sync

from trueup import Run, Target
from trueup_match._designs.html import page_files, picture_files
from trueup_match._designs.pictures import pictures_of, serving
from trueup_match._outline.designs import Outline, outline_of_page, outline_of_picture
from trueup_match._outline.differences import differences
from trueup_match._outline.fonts import Fonts, project_fonts
from trueup_match._outline.model import Item
from trueup_match._outline.pages import read_page, with_fonts_of
from trueup_match._outline.pairing import container_of, paired
from trueup_styles.internal import Sheets
from trueup_web.internal import WebApp


async def outline_beside_app(run: Run, app: WebApp, target: Target) -> list[str]:
    """The outline's lines, with notes on the app. There are none if the target has no design of its width."""
    fonts = await run_sync(project_fonts, run.folder)
    async with app.open(target) as page:
        outlines = await _outlines(run, app, target, await with_fonts_of(page, fonts))
        if not outlines:
            return []
        present = await read_page(page, full_page=target.full_page)
        choices = [(outline, await run_sync(paired, outline.page, present.items)) for outline in outlines]
        outline, pairs = max(choices, key=lambda choice: len(choice[1]))
        found = differences(outline.page, pairs, is_exact=outline.is_exact)
        asked = [(pairs[item].element, own[0].longhand) for item, own in found.items()]
        places = await (await Sheets.of(page, run)).trace(present.questions, asked) if asked else []
    notes = {
        item: f"{pairs[item].selector}{f' ({place[0]})' if place else ''}: {', '.join(now for _, now in own)}"
        for (item, own), place in zip(found.items(), places, strict=True)
    }
    unpaired = [item for item in outline.page.walk() if item not in pairs and item.kind not in ("row", "stack")]
    return outline.lines(notes | {item: _absence(item, present.items) for item in unpaired})


def _absence(item: Item, app: list[Item]) -> str:
    if item.type and (whole := container_of(item, app)):
        return f"part of {whole.selector}"
    return "no such box is painted" if item.kind == "box" else "no element of its own"


async def _outlines(run: Run, app: WebApp, target: Target, fonts: Fonts) -> list[Outline]:
    width = app.width_of(target)
    pictures = serving(run, target, await pictures_of(run, app, target, picture_files(run, target)), width)
    outlines = [await outline_of_page(run, app, target, file, fonts) for file in page_files(run, target)]
    for picture in pictures:
        scale = picture.scale_for(width) or picture.likely_scales()[0]
        outlines.append(await outline_of_picture(run, app, target, picture, scale, fonts))
    return outlines
