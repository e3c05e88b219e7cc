"""Notes what is where on a captured page, so that a mark on the picture can later be traced to the source."""

import json
from contextlib import suppress
from pathlib import Path

from playwright.async_api import Error, Page

from trueup import Capture, Critique, Problem, Run
from trueup_canvas._model.runs import elements_file
from trueup_styles.internal import Sheets, placed
from trueup_web.internal import load_script

_VERSION = 1
_MAX_ELEMENTS = 1500


async def note_elements(run: Run, capture: Capture) -> Critique:
    """A critic that only records the page's elements. A page that cannot be read shows with its findings alone."""
    if isinstance(page := capture.live, Page):
        with suppress(Error):
            elements = await _elements(run, capture, page)
            elements_file(capture.shot).write_text(json.dumps({"version": _VERSION, "elements": elements}))
    return Critique()


async def _elements(run: Run, capture: Capture, page: Page) -> list[dict[str, object]]:
    script = await load_script(page, Path(__file__).with_name("elements.js"))
    given = [capture.target.full_page, _MAX_ELEMENTS]
    shown = await script.evaluate_handle("(script, given) => script.shown(...given)", given)
    styles = json.loads(await script.evaluate("(script, shown) => script.stylesOf(shown)", shown))
    blanks = [Problem(rule="", impact="minor", help="")] * len(styles)
    places = await placed(run, capture.target, page.main_frame, blanks, shown)
    asked = [(number, name) for number, own in enumerate(styles) for name in own]
    questions = await shown.evaluate_handle('all => all.map((element) => ({ element, pseudo: "" }))')
    traced = dict(zip(asked, await (await Sheets.of(page, run)).trace(questions, asked), strict=True))
    x, y = capture.origin
    return [
        {
            "element": place.element,
            "selector": " >>> ".join(place.selector),
            "box": [place.box[0] - x, place.box[1] - y, *place.box[2:]],
            "source": place.source,
            "styles": own,
            "styleSources": {name: rule[0] for name in own if (rule := traced[number, name]) and rule[1]},
        }
        for number, (place, own) in enumerate(zip(places, styles, strict=True))
        if place.box
    ]
