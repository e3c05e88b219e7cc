"""Names elements for a report, and finds them on the picture and in the source."""

import json
from collections.abc import Sequence
from pathlib import Path

from attrs import evolve
from playwright.async_api import Frame, JSHandle

from trueup import Problem, Run, Target
from trueup_styles._markup.index import markup_of
from trueup_styles._records import Located
from trueup_styles._sheets import Sheets
from trueup_web.internal import load_script

_CORNER = "frame => { const { paddingLeft, paddingTop } = getComputedStyle(frame); \
return [frame.clientLeft + parseFloat(paddingLeft), frame.clientTop + parseFloat(paddingTop)] }"


async def placed(
    run: Run, target: Target, frame: Frame, problems: Sequence[Problem], elements: JSHandle
) -> list[Problem]:
    """The problems, each with the label, box and source of its element.

    `elements` is an array in the frame, with an element or null for each problem. A colour problem's source is the
    declaration of that colour, and any other's is the markup.
    """
    is_main = frame.parent_frame is None
    script = await load_script(frame, Path(__file__).with_name("locate.js"))
    given = [elements, is_main and target.full_page]
    seen: list[Located | None] = json.loads(
        await script.evaluate("(script, given) => script.describe(...given)", given)
    )
    if not any(seen):
        return list(problems)
    x, y = (0, 0) if is_main else await _corner(frame, target)
    coloured = [n for n, problem in enumerate(problems) if problem.of_colour and seen[n] and is_main]
    declared = await _colour_sources(run, frame, elements, coloured) if coloured else {}
    markup = await markup_of(run)

    def place(number: int, problem: Problem) -> Problem:
        if not (element := seen[number]):
            return problem
        at = element["box"]
        box = (round(at[0] + x, 1), round(at[1] + y, 1), round(at[2], 1), round(at[3], 1)) if at else None
        return evolve(
            problem,
            element=element["label"],
            selector=problem.selector or tuple(element["selector"]),
            box=problem.box or box,
            source=declared.get(number) or markup.source_of(element, frame.url),
        )

    return [place(*pair) for pair in enumerate(problems)]


async def _corner(frame: Frame, target: Target) -> tuple[float, float]:
    holder = await frame.frame_element()
    box = await holder.bounding_box() or {"x": 0, "y": 0}
    left, top = await holder.evaluate(_CORNER)
    x, y = await frame.page.evaluate("[scrollX, scrollY]") if target.full_page else (0, 0)
    return box["x"] + left + x, box["y"] + top + y


async def _colour_sources(run: Run, frame: Frame, elements: JSHandle, numbers: list[int]) -> dict[int, str]:
    sheets = await Sheets.of(frame.page, run)
    questions = await elements.evaluate_handle('all => all.map((element) => ({ element, pseudo: "" }))')
    traced = await sheets.trace(questions, [(number, "color") for number in numbers])
    return {number: place[0] for number, place in zip(numbers, traced, strict=True) if place and place[1]}
