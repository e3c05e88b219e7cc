"""Applies a patch to all the open pages at once, and measures what other patches would do."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from attrs import frozen
from playwright.async_api import JSHandle, Page

from trueup import Target
from trueup_solver._candidates.facts import SectionFact
from trueup_solver._patch.patch import Change, Patch, lines_in, without
from trueup_solver._search.loss import NOTICED, TRAIT, Indices, Mask, Residuals, Vector
from trueup_styles.internal import Block, query_order

_BATCH = 400

Section = tuple[int, int]
"""The number of a page, and of a section on it."""


@frozen(kw_only=True)
class OpenPage:
    target: Target
    page: Page
    width: int
    script: JSHandle
    """The exports of survey.js."""
    handle: JSHandle
    """The page's `Evaluator`, of evaluator.js."""
    has_design: bool
    barred: Sequence[Path] = ()
    """The files that style it, and may not be edited."""
    is_exact: bool = False
    """Whether its design gives lengths to a fraction of a pixel."""
    has_layers: bool = False
    """Whether its design states its values, if only to a whole pixel."""
    picture: Path | None = None
    """Its design, if that is a picture of the whole screen."""
    read_again: Callable[[], Awaitable[None]] | None = None
    """Reads the design's picture again, or pairs its sample content again, using the page as it is now."""


class Effect(NamedTuple):
    """The residuals that a trial changes, and what they become."""

    rows: Indices
    values: Vector


class Attempt(NamedTuple):
    patch: Patch
    restyles: bool = True
    """Whether to measure paint and typography."""
    moves: bool = True
    """Whether to measure layout."""


class Evaluator:
    def __init__(self, pages: Sequence[OpenPage], blocks: dict[str, Block]) -> None:
        self.pages = pages
        self.blocks = blocks
        """The blocks that have a rule in an open page, by id."""
        self.patch: Patch = {}
        self.residuals = Residuals.of([])
        self.values: Vector = np.zeros(0)
        self.sections: dict[Section, SectionFact] = {}
        self.unshown: list[list[list[float]]] = []
        """For each page, the rectangles in which it is in another state than its design shows."""
        self.left: set[Section] = set()
        """The sections that could not be matched, whose layout is to be left as it was."""
        self.is_exact = all(page.is_exact for page in pages if page.has_design)
        self._as_designed = self.residuals
        self._origins = self.values
        """What the browser measures with no edit."""
        self._starts: list[int] = []
        self._read_for: Patch = {}

    @property
    def share_off(self) -> float:
        """The share of the distances stated by the designs that are out of tolerance."""
        is_off = self.residuals.is_off(self.values)[self.residuals.is_stated & (self.residuals.kinds != TRAIT)]
        return float(is_off.mean()) if len(is_off) else 0

    @property
    def in_left_sections(self) -> Mask:
        rows = zip(self.residuals.pages.tolist(), self.residuals.sections.tolist(), strict=True)
        return np.array([row in self.left for row in rows], bool)

    @property
    def is_left(self) -> Mask:
        """For each residual, whether it is a distance in a section that is left unchanged."""
        return np.asarray(self.in_left_sections & (self.residuals.kinds != TRAIT))

    def sections_of(self, rows: Indices) -> set[Section]:
        return set(zip(self.residuals.pages[rows].tolist(), self.residuals.sections[rows].tolist(), strict=True))

    def leave(self, sections: set[Section]) -> None:
        self.left |= sections
        self.protect_only_left()

    def protect_only_left(self) -> None:
        self._anchor(self.is_left)

    def protect_spoilt(self) -> bool:
        """Marks the distances that the patch made visibly worse as protected. Returns whether there are any."""
        measured, residuals = self.values + self.residuals.centres, self._as_designed
        is_spoilt = residuals.excess(measured) > residuals.excess(self._origins) + 2 * NOTICED
        is_spoilt &= self.residuals.is_stated & residuals.is_linear & (residuals.kinds != TRAIT)
        self._anchor(self.is_left | is_spoilt)
        return bool(is_spoilt.any())

    def _anchor(self, protected: Mask) -> None:
        measured = self.values + self.residuals.centres
        self.residuals = self._as_designed.anchored(self._origins, protected)
        self.values = measured - self.residuals.centres

    async def start(self) -> None:
        await self.ask("(evaluator, texts) => { evaluator.texts = texts; }", _texts(self.blocks.values(), {}))
        await self.pair()

    async def pair(self) -> None:
        """Pair each page with its design again, as nodes that were too far apart before may match now."""
        pages = await self.ask("evaluator => evaluator.pair()")
        self.residuals = self._as_designed = Residuals.of([page["rows"] for page in pages])
        self.values = np.array([residual for page in pages for residual in page["residuals"]], float)
        self._starts = [0, *np.cumsum([len(page["rows"]) for page in pages]).tolist()]
        facts = ((n, SectionFact(**fact)) for n, page in enumerate(pages) for fact in page["sections"])
        self.sections = {(page, fact.number): fact for page, fact in facts}
        self.unshown = [page["unshown"] for page in pages]
        [unedited], self._origins = await self.effects([Attempt({})]), self.values.copy()
        self._origins[unedited.rows] = unedited.values
        self._anchor(self.is_left)

    async def read_again(self) -> None:
        """Read the designs again if the patch has changed. They are read better once the page is closer to them."""
        if self.patch != self._read_for:
            self._read_for = self.patch
            await asyncio.gather(*(page.read_again() for page in self.pages if page.read_again))

    async def survey(self, name: str, *arguments: object) -> list[Any]:
        """Call the function `name` of survey.js on each page that has a design, and return the results."""
        call = f"(script, given) => script.{name}(...given)"
        asked = (page.script.evaluate(call, [page.handle, *arguments]) for page in self.pages if page.has_design)
        return [json.loads(text) for text in await asyncio.gather(*asked)]

    async def add(self, blocks: Iterable[Block]) -> None:
        """Insert a rule into the open pages for each block that has none yet."""
        rules = []
        for block in blocks:
            if block.id not in self.blocks and (placement := block.placement):
                self.blocks[block.id] = block
                selector = None if block.selector == self.blocks[placement.near].selector else block.selector
                rules.append({
                    "id": block.id, "near": placement.near, "after": placement.after and placement.after.id,
                    "selector": selector, "query": placement.query, "order": query_order(placement.query),
                })  # fmt: skip
        if rules:
            await self.ask("(evaluator, rules) => evaluator.add(rules)", rules)

    async def effects(self, trials: Sequence[Attempt]) -> list[Effect]:
        await self.add(block for trial in trials for block in trial.patch)
        found = []
        for start in range(0, len(trials), _BATCH):
            edits = [(_texts(self._differing(patch), patch), *rest) for patch, *rest in trials[start : start + _BATCH]]
            for outcomes in zip(
                *await self.ask("(evaluator, json) => evaluator.trials(json)", json.dumps(edits)), strict=True
            ):
                rows = [first + n for first, (changed, _) in zip(self._starts, outcomes, strict=False) for n in changed]
                measured = np.array([value for _, values in outcomes for value in values], float)
                found.append(Effect(np.array(rows, np.intp), measured - self.residuals.centres[rows]))
        return found

    async def effects_without(self, changes: Sequence[Change]) -> list[Effect]:
        """The effect of undoing each of `changes` on its own."""
        return await self.effects([Attempt(without(self.patch, change)) for change in changes])

    def gain(self, effect: Effect, residuals: Residuals) -> float:
        rows = effect.rows
        return float((residuals.losses(self.values[rows], rows) - residuals.losses(effect.values, rows)).sum())

    async def show(self, patch: Patch) -> None:
        """Apply the patch to the open pages, without measuring them."""
        await self.add(patch)
        await self.ask("(evaluator, texts) => evaluator.keep(texts)", _texts(self._differing(patch), patch))
        self.patch = patch

    async def adopt(self, patch: Patch) -> None:
        await self.add(patch)
        call = "(evaluator, texts) => { evaluator.keep(texts); return JSON.stringify(evaluator.measured()); }"
        pages = await self.ask(call, _texts(self._differing(patch), patch))
        measured = np.array([value for page in pages for value in page], float)
        self.patch, self.values = patch, measured - self.residuals.centres

    async def names(self, rows: Iterable[int]) -> dict[int, str]:
        """A readable name for each of the residuals `rows`."""
        call = "({ comparer, comparison }, rows) => rows.map((n) => comparer.nameOf(comparison, n))"
        found: dict[int, str] = {}
        for number, (page, first) in enumerate(zip(self.pages, self._starts, strict=False)):
            own = [row for row in rows if self.residuals.pages[row] == number]
            found |= zip(own, await page.handle.evaluate(call, [row - first for row in own]), strict=True)
        return found

    async def ask(self, call: str, argument: object = None) -> list[Any]:
        answers = await asyncio.gather(*(page.handle.evaluate(call, argument) for page in self.pages))
        return [json.loads(answer or "null") for answer in answers]

    def _differing(self, patch: Patch) -> list[Block]:
        return [block for block in {**self.patch, **patch} if patch.get(block) != self.patch.get(block)]


def _texts(blocks: Iterable[Block], patch: Patch) -> dict[str, str]:
    return {block.id: block.dialect.css(lines_in(patch, block)) for block in blocks}
