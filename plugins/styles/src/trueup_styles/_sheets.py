"""Traces the rules of an open page to the files that they come from."""

import json
import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import Self

from anyio.to_thread import run_sync
from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup import Run
from trueup_styles._css.model import Block, Declaration, Stylesheet
from trueup_styles._elements import Chains, element_sheets, script_sheets
from trueup_styles._markup.creators import Made
from trueup_styles._markup.index import markup_of
from trueup_styles._origins import Origins
from trueup_styles._readers import Reading, read_all
from trueup_styles._records import Located, Origin, Sources
from trueup_web.internal import load_script, shared

_CHUNKS = "/_next/static/"
_MAX_SUMMARIES = 16
_DECIDE = "(sheets, [questions, asked]) => sheets.decide(asked.map(([n, property]) => ({ ...questions[n], property })))"
_DESCRIBE = "(script, [questions, numbers]) => script.describe(numbers.map((n) => questions[n].element), false)"

_CHAINS = "({ creators }, [questions, numbers]) => numbers.map((n) => creators.chainOf(questions[n].element))"
_ARE_GENERATED = """(questions, numbers) => numbers.map((n) =>
  questions[n].element.matches('[data-slot], [class*="css-"], [class*="sc-"], [class*="Mui"]'))"""

Place = tuple[str, Declaration | None]


@frozen(kw_only=True)
class Sheets:
    """The sources of a page's styles."""

    handle: JSHandle
    """The page's `Sheets` object, of sheets.js."""
    files: dict[Path, Stylesheet]
    """The stylesheets, by their keys."""
    blocks: dict[str, Block]
    _literals: dict[str, Block]
    """The blocks that stand for shared literals of Sass, Less and Tailwind 3, by the variable that each sets."""
    _chains: Chains
    _page: Page
    _run: Run

    @classmethod
    async def of(cls, page: Page, run: Run) -> Self:
        return await shared(page, ("sheets",), partial(cls._of, page, run))

    @classmethod
    async def _of(cls, page: Page, run: Run) -> Self:
        script = await load_script(page, Path(__file__).with_name("tracing.js"))
        origins = await script.evaluate("(script, chunks) => script.origins(chunks)", _CHUNKS)
        sources, readings = await run_sync(_read, origins, page.url, run)
        handle = await _traced(script, json.dumps(origins), sources, run)
        sheets = [sheet for reading in readings for sheet in reading.sheets]
        chains, scripted = await script_sheets(handle, run)
        sheets += [*await element_sheets(handle, page.url, run, sheets, chains), *scripted]
        files = {sheet.key: sheet for sheet in sheets}
        return cls(
            handle=handle,
            files=files,
            blocks={block.id: block for sheet in files.values() for block in sheet.blocks},
            literals={
                file.blocks[0].declarations[0].name: file.blocks[0]
                for file in files.values()
                if "?at=" in str(file.key)
            },
            chains=chains,
            page=page,
            run=run,
        )

    async def open(self, may_edit: Callable[[Path], bool]) -> dict[Path, Stylesheet]:
        """Give each editable block a rule of its own in the page, which looks as before. Returns their sheets."""
        editable = {key: sheet for key, sheet in self.files.items() if may_edit(sheet.file)}
        # A rule that may not be edited still follows the literals that may.
        compiled = [sheet for sheet in self.files.values() if "?in=" in str(sheet.key)]
        made = [sheet for sheet in editable.values() if sheet.rewrite or sheet.stretch.writer.start]
        texts = _texts(block for sheet in (*compiled, *made) for block in sheet.blocks)
        given = json.dumps([texts, _texts(self._literals.values())])
        await self.handle.evaluate("(sheets, json) => sheets.open(...JSON.parse(json))", given)
        return editable

    async def trace(self, questions: JSHandle, asked: Sequence[tuple[int, str]]) -> list[Place | None]:
        """For each of `asked`, an index into `questions` and a longhand: `file:line`, and what sets it there.

        `questions` is an array of `{element, pseudo}`. Where no declaration sets the property, the line is that of the
        element's closest rule, or else of its markup.
        """
        decided = await self.handle.evaluate(_DECIDE, [questions, asked])
        longhands = [longhand for _, longhand in asked]
        names = [
            self._literals[longhand].id if longhand in self._literals else name
            for (name, _), longhand in zip(decided, longhands, strict=True)
        ]
        setters = await self._setters(list(zip(names, longhands, (is_rtl for _, is_rtl in decided), strict=True)))
        untraced = await self.in_markup(questions, [n for (n, _), name in zip(asked, names, strict=True) if not name])
        return [
            self._place(self.blocks[name], setter) if name else untraced.get(number)
            for (number, _), name, setter in zip(asked, names, setters, strict=True)
        ]

    def _place(self, block: Block, setter: Declaration | None) -> Place:
        file = Path(os.path.relpath((setter and setter.file) or block.file, self._run.folder.resolve()))
        return f"{file.as_posix()}:{(setter and setter.line) or block.line}", setter

    async def in_markup(self, questions: JSHandle, numbers: list[int]) -> dict[int, Place]:
        if not numbers:
            return {}
        script = await load_script(self._page, Path(__file__).with_name("locate.js"))
        seen: list[Located | None] = json.loads(await script.evaluate(_DESCRIBE, [questions, numbers]))
        markup = await markup_of(self._run)
        sources = {
            n: markup.source_of(located, self._page.url) for n, located in zip(numbers, seen, strict=True) if located
        }
        for number, chain in zip(numbers, await self._chains_of(questions, numbers), strict=True):
            if made := next((made for made in chain if made.is_component), chain[0] if chain else None):
                sources[number] = self._source_of(made)
        return {number: (source, None) for number, source in sources.items() if source}

    async def components(self, questions: JSHandle, numbers: list[int]) -> dict[int, str]:
        """Names such as `<Card> in App.jsx:33`, for the elements whose classes are generated."""
        if not self._chains:
            return {}
        are_generated = await questions.evaluate(_ARE_GENERATED, numbers)
        found = {}
        for number, chain, is_generated in zip(
            numbers, await self._chains_of(questions, numbers), are_generated, strict=True
        ):
            if is_generated and (made := next((made for made in chain if made.is_component), None)):
                found[number] = f"<{made.tag.name}> in {made.module.file.name}:{made.module.line(made.tag.start)}"
        return found

    async def _chains_of(self, questions: JSHandle, numbers: list[int]) -> list[Sequence[Made]]:
        found = await self.handle.evaluate(_CHAINS, [questions, numbers]) if self._chains else [None] * len(numbers)
        return [() if number is None else self._chains[number] for number in found]

    def _source_of(self, made: Made) -> str:
        file = Path(os.path.relpath(made.module.file, self._run.folder.resolve()))
        return f"{file.as_posix()}:{made.module.line(made.tag.start)}"

    async def _setters(self, decided: Sequence[tuple[str | None, str, bool]]) -> list[Declaration | None]:
        """For each block, longhand property and direction of text: the declaration of that block that sets it."""
        blocks = [self.blocks[name].declarations if name else () for name, *_ in decided]
        names = sorted({declaration.name for block in blocks for declaration in block})
        sets = await self.handle.evaluate(
            "(sheets, names) => [false, true].map((rtl) => sheets.longhands(names, rtl))", names
        )

        def setter(block: Sequence[Declaration], longhand: str, is_rtl: bool) -> Declaration | None:
            setters = [declaration for declaration in block if longhand in sets[is_rtl][declaration.name]]
            return max(setters, key=lambda setter: (setter.important, setter.start)) if setters else None

        return [setter(block, name, is_rtl) for block, (_, name, is_rtl) in zip(blocks, decided, strict=True)]


async def _traced(script: JSHandle, origins: str, sources: list[list[Sources]], run: Run) -> JSHandle:
    """Traces the page's rules. A review reuses an earlier page's result if the sheets are the same."""
    summaries: dict[str, tuple[list[list[Sources]], str]] = run.memo.setdefault("web.summaries", {})
    known, summary = summaries.get(origins, (None, ""))
    if known == sources:
        handle = await script.evaluate_handle("(script, json) => script.recalled(json)", summary)
        if await handle.evaluate("Boolean"):
            return handle
    handle = await script.evaluate_handle("(script, json) => script.traced(json)", json.dumps(sources))
    if run.is_review and known is None and len(summaries) < _MAX_SUMMARIES:
        summaries[origins] = sources, await script.evaluate("(script, sheets) => script.summary(sheets)", handle)
    return handle


def _read(origins: list[Origin], url: str, run: Run) -> tuple[list[list[Sources]], list[Reading]]:
    """The possible sources of each sheet, and what was read for them."""
    finder = Origins(run, url)
    choices = [finder.choices(origin) for origin in origins]
    readings = read_all(
        [stretch for own in choices for choice in own for stretch in (*choice.imported, *choice.own)], finder, run
    )
    sources: list[list[Sources]] = [
        [
            {
                "own": [readings[stretch].described for stretch in choice.own],
                "imported": [readings[stretch].described for stretch in choice.imported],
                "isSure": choice.is_sure,
            }
            for choice in own
        ]
        for own in choices
    ]
    return sources, list(readings.values())


def _texts(blocks: Iterable[Block]) -> dict[str, str]:
    return {block.id: block.dialect.css(block.lines) for block in blocks}
