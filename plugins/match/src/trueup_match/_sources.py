"""Finds the line of CSS behind each difference."""

import re
from typing import Any

from playwright.async_api import JSHandle, Page

from trueup import Run
from trueup_web.internal import Sheets

Row = dict[str, Any]
"""One of the `differences` of match.js."""

_ONE_VARIABLE = re.compile(r"(?:(?!var\().)*var\(\s*(--[^\s,)]+)(?:(?!var\().)*", re.DOTALL)


async def add_sources(rows: list[Row], found: JSHandle, run: Run, page: Page) -> None:
    """Set `source` on the rows that a stylesheet of the project decides."""
    asked = [(number, row["longhand"]) for number, row in enumerate(rows) if "longhand" in row]
    if not asked:
        return
    sheets = await Sheets.of(page, run)
    questions = await found.get_property("questions")
    readers: dict[tuple[str, str, str], list[int]] = {}
    for (number, _), place in zip(asked, await sheets.trace(questions, asked), strict=True):
        if place:
            rows[number]["source"], setter = place
            if setter and (variable := _ONE_VARIABLE.fullmatch(setter.value)):
                readers.setdefault((variable[1], rows[number]["is"], rows[number]["want"]), []).append(number)

    # Where several declarations read one variable and are wrong in the same way, it is the cause.
    shared = [
        (n, key[0])
        for key, numbers in readers.items()
        if len({rows[n]["source"] for n in numbers}) > 1
        for n in numbers
    ]
    for (number, name), place in zip(shared, await sheets.trace(questions, shared) if shared else [], strict=True):
        if place and place[1]:
            rows[number] |= {"property": place[1].spelled or name, "source": place[0]}
