"""Finds the line of CSS behind each difference, so that no two findings ask different things of one line."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from playwright.async_api import JSHandle, Page

from trueup import Run
from trueup_match._model import STRUCTURE, Row
from trueup_styles.internal import Sheets

_ONE_VARIABLE = re.compile(r"(?:(?!var\().)*var\(\s*(--[^\s,)]+)(?:(?!var\().)*", re.DOTALL)
_QUESTIONS = "(nodes, numbers) => numbers.map(n => ({ element: nodes[n].element, pseudo: nodes[n].pseudo }))"
_UNSET = "no-such-property"
"""A property that no rule sets, so tracing it gives the element's own closest rule."""


async def add_sources(rows: list[Row], subjects: JSHandle, run: Run, page: Page) -> None:
    """Set `source` on the rows: the line of the deciding rule if they name a longhand, and else that of the markup."""
    if not rows:
        return
    sheets = await Sheets.of(page, run)
    questions = await subjects.evaluate_handle(_QUESTIONS, [row["subject"] for row in rows])
    structural = [number for number, row in enumerate(rows) if row["property"] in STRUCTURE or "longhand" not in row]
    lines = await sheets.in_markup(questions, structural)
    for number, (source, _) in lines.items():
        rows[number]["source"] = source
    for number, name in (await sheets.components(questions, list(range(len(rows))))).items():
        row = rows[number]
        if row["is"] != "missing":
            row["element"] = name + "".join(row["element"].partition(' "')[1:])
        elif beside := row.get("place"):
            row["place"] = re.sub(r"(?<=[ ])[a-z\d]+[.#]\S+", name, beside, count=1)
    asked = [(number, row["longhand"]) for number, row in enumerate(rows) if "longhand" in row and number not in lines]
    readers: dict[str, list[int]] = defaultdict(list)
    for (number, _), place in zip(asked, await sheets.trace(questions, asked), strict=True):
        if place:
            rows[number]["source"], setter = place
            if setter and (variable := _ONE_VARIABLE.fullmatch(setter.value)):
                readers[variable[1]].append(number)

    shared = [(number, name) for name, numbers in readers.items() for number in _caused(name, numbers, rows)]
    for (number, name), place in zip(shared, await sheets.trace(questions, shared) if shared else [], strict=True):
        if place and place[1]:
            rows[number] |= {"property": place[1].spelled or name, "source": place[0]}

    if outvoted := _outvoted(rows):
        for number, place in zip(outvoted, await sheets.trace(questions, [(n, _UNSET) for n in outvoted]), strict=True):
            rows[number]["source"] = place and place[0]
    if outvoted := _outvoted(rows):
        places = await sheets.in_markup(questions, outvoted)
        for number in outvoted:
            rows[number]["source"] = places[number][0] if number in places else None


def _caused(variable: str, readers: Iterable[int], rows: list[Row]) -> list[int]:
    """The largest group of a variable's users that are wrong alike. Empty if they all come from one line."""
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for number in readers:
        groups[rows[number]["is"], rows[number]["want"]].append(number)
    blaming = [row for row in rows if row["property"] == variable]
    most = groups[blaming[0]["is"], blaming[0]["want"]] if blaming else max(groups.values(), key=len)
    return most if len({row.get("source") for row in (*blaming, *(rows[number] for number in most))}) > 1 else []


def _outvoted(rows: list[Row]) -> list[int]:
    """The rows that want another value on a source line than most rows do, and so need a rule of their own."""
    votes: dict[tuple[str | None, str], Counter[str]] = defaultdict(Counter)
    traced = [(number, row) for number, row in enumerate(rows) if row.get("source") and " " not in row["property"]]
    traced = [(number, row) for number, row in traced if row["property"] not in STRUCTURE and "longhand" in row]
    for _, row in traced:
        votes[row["source"], row["property"]][row["want"]] += 1
    return [n for n, row in traced if votes[row["source"], row["property"]].most_common(1)[0][0] != row["want"]]
