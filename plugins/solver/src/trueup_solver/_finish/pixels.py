"""Checks colours and borders against the pixels of a picture design, as reading a picture may err or miss things."""

import json
import re
from collections.abc import AsyncIterator, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from numpy.typing import NDArray

from trueup_match.internal import pixel_errors
from trueup_solver._candidates.backgrounds import image_choices
from trueup_solver._candidates.facts import ImageFact
from trueup_solver._evaluator import Evaluator, OpenPage
from trueup_solver._patch.breakpoints import NewRules
from trueup_solver._patch.conventions import Conventions
from trueup_solver._patch.declarations import Settings, assigned
from trueup_solver._patch.patch import Change, Patch, changes_of, lines_in, with_lines, without
from trueup_solver._search.loss import TRAIT
from trueup_styles.internal import Block, Line
from trueup_web.internal import WebApp

if TYPE_CHECKING:
    from trueup_match.internal import PixelErrors

_WORK = 150_000_000
"""The budget of screenshot pixels. It counts work and not time, so a busy machine finds the same patch."""
_MIN_SHOT = 500_000
"""Pixels. A smaller screenshot counts as this many, since it takes as long."""
_CLEARLY = 0.25
"""The share by which the error of the pixels that an edit changes must fall, or rise, to count."""
_SEEN = 300
"""Levels, summed over pixels. A smaller change is not seen."""
_WRONG_IMAGE = 1.0
"""Levels a pixel, on average. An image with less error is left as it is."""
_MAX_IMAGES = 3
_SURELY = 0.6
"""The share by which an image's error must fall. It is high, as moving a wrong image gains a little by chance."""
_BORDER = re.compile(r"border(-(top|right|bottom|left))?")
_OF_BOXES = re.compile(r"border(?!-radius)|box-shadow|background")

Errors = NDArray[np.int32]


class _Strip(NamedTuple):
    """The rows of a page that a block paints on, and their errors with the patch as it is."""

    page: OpenPage
    rows: tuple[int, int]
    errors: Errors


class _Outcome(NamedTuple):
    """What another patch would do to a strip. Each is the summed error of some of the pixels that it changes."""

    before: int = 0
    after: int = 0
    mended: int = 0
    """Before, of those that it makes right."""
    spoilt: int = 0
    """After, of those that were right."""


class PixelCheck:
    def __init__(self, app: WebApp, evaluator: Evaluator, conventions: Conventions, rules: NewRules) -> None:
        self._app = app
        self._evaluator = evaluator
        self._conventions = conventions
        self._rules = rules
        self._work = _WORK
        self._judges: dict[str, PixelErrors] = {}
        self._checked: set[Change] = set()

    async def veto(self) -> set[tuple[Block, str]]:
        """Undo each paint edit that makes the pixels worse, and each new declaration that makes them no better."""
        evaluator, vetoed = self._evaluator, set[tuple[Block, str]]()
        changes = [change for change in changes_of(evaluator.patch) if change not in self._checked]
        if not changes or not await self._align():
            return vetoed
        self._checked.update(changes)
        effects = await evaluator.effects_without(changes)
        for change, effect in zip(changes, effects, strict=True):
            is_new_border = not change.was and _BORDER.fullmatch(change.name)
            if not (is_new_border or (evaluator.residuals.kinds[effect.rows] == TRAIT).all()) or self._work <= 0:
                continue
            # A border takes room, so it is made invisible and not taken away.
            hidden = (*lines_in(evaluator.patch, change.block), Line(f"{change.name}-color", "transparent"))
            rest, strips = without(evaluator.patch, change), await self._strips(change.block)
            outcomes = await self._outcomes(
                with_lines(evaluator.patch, change.block, hidden) if is_new_border else rest, strips
            )
            # The trial undoes the edit, so what the trial mends is what the edit spoils.
            with_it, without_it, spoils, mends = np.sum([_Outcome(), *outcomes], axis=0)
            is_worse = bool(_gain(with_it, without_it)) or (evaluator.is_exact and without_it < with_it)
            # A variable also paints what was right, and may be a line that was never read from the picture.
            is_worse |= change.name.startswith("--") and spoils > max(_CLEARLY * mends, _SEEN)
            needs_proof = _OF_BOXES.match(change.name) or (change.name == "color" and not evaluator.is_exact)
            is_unproven = strips and not change.was and needs_proof and not _gain(without_it, with_it)
            if is_worse or is_unproven:
                vetoed.add((change.block, change.name))
                await evaluator.adopt(rest)
        return vetoed

    async def fit_images(self) -> dict[tuple[Block, str], str]:
        """Try other sizes, places and tints for the images that differ. Returns the edits, each with what it closes."""
        evaluator, start = self._evaluator, set(changes_of(self._evaluator.patch))
        if not await self._align():
            return {}
        facts = {fact["block"]: ImageFact(**fact) for page in await evaluator.survey("imageFacts") for fact in page}
        strips = {name: await self._strips(evaluator.blocks[name]) for name in facts}
        wrong = [name for name in facts if any(strip.errors.mean() > _WRONG_IMAGE for strip in strips[name])]
        edits: dict[tuple[Block, str], str] = {}
        for name in sorted(wrong, key=lambda name: -sum(strip.errors.sum() for strip in strips[name]))[:_MAX_IMAGES]:
            async for choices in self._choices(facts[name]):
                await self._choose(evaluator.blocks[name], choices)
            new = set(changes_of(evaluator.patch)) - start
            edits = {
                (change.block, change.name): f"The image of {facts[name].label} lies as in the design" for change in new
            } | edits
        self._checked.update(changes_of(evaluator.patch))
        return edits

    async def _choices(self, fact: ImageFact) -> AsyncIterator[list[Settings]]:
        """Groups of settings to try for an image. Its background colour is tried before each group of positions."""
        for choices in image_choices(fact):
            has_colour = fact.is_background and fact.is_found
            for strip in (await self._strips(self._evaluator.blocks[fact.block]))[:has_colour]:
                red, green, blue = self._judges[strip.page.target.name].wanted(strip.errors, strip.rows[0]).tolist()
                conventions, colour = self._conventions, (red, green, blue, 1)
                named = conventions.colour_variables("background-color", colour, conventions.variables)
                yield [{"background-color": next(iter(named), conventions.colour(colour))}]
            yield choices

    async def _choose(self, block: Block, choices: Sequence[Settings]) -> None:
        """Adopt the choice that is best for all pages, or for one page if a media query can single it out."""
        evaluator, strips = self._evaluator, await self._strips(block)
        widths, best = {strip.page.width for strip in strips}, (0.0, evaluator.patch)

        def applied(to: Block, settings: Settings) -> Patch:
            return with_lines(evaluator.patch, to, assigned(lines_in(evaluator.patch, to), settings))

        for settings in (choice for choice in choices if self._work > 0 and all(map(block.dialect.takes, choice))):
            outcomes = await self._outcomes(applied(block, settings), strips)
            before, after, *_ = np.sum([_Outcome(), *outcomes], axis=0)
            options = [(_gain(before, after, _SURELY), applied(block, settings))]
            for strip, outcome in zip(strips, outcomes, strict=True):
                others = widths - {strip.page.width}
                if (
                    others
                    and _gain(outcome.before, outcome.after, _SURELY)
                    and (scoped := self._rules.scoped(block, [strip.page.width], others))
                ):
                    options.append(((1 - _CLEARLY) * _gain(outcome.before, outcome.after), applied(scoped, settings)))
            best = max(best, *options, key=lambda option: option[0])
        await evaluator.adopt(best[1])

    async def _align(self) -> bool:
        """Line each page up with its picture. Returns whether any page has a picture of the whole screen."""
        for page in self._evaluator.pages:
            if page.picture and (placed := json.loads(await self._ask(page, "placed"))):
                self._judges[page.target.name] = pixel_errors(page.picture, *placed)
        return bool(self._judges)

    async def _strips(self, block: Block) -> list[_Strip]:
        strips = []
        for page in (open_page for open_page in self._evaluator.pages if open_page.target.name in self._judges):
            if rows := json.loads(await self._ask(page, "rowsOf", block.id)):
                rows = rows if page.target.full_page else (0, rows[1])
                strips.append(_Strip(page, rows, await self._errors(page, rows)))
        return [strip for strip in strips if strip.errors.size]

    async def _outcomes(self, patch: Patch, strips: Sequence[_Strip]) -> list[_Outcome]:
        kept = self._evaluator.patch
        await self._evaluator.show(patch)
        outcomes = []
        for page, rows, before in strips:
            outcomes.append(_outcome(before, await self._errors(page, rows)))
        await self._evaluator.show(kept)
        return outcomes

    async def _errors(self, page: OpenPage, rows: tuple[int, int]) -> Errors:
        self._work -= max(page.width * (rows[1] - rows[0]), _MIN_SHOT)
        png = await self._app.picture(page.page, full_page=page.target.full_page, rows=rows)
        return self._judges[page.target.name].of(png, await page.page.evaluate("devicePixelRatio"), rows[0])

    async def _ask(self, page: OpenPage, name: str, *arguments: object) -> str:
        return str(await page.script.evaluate(f"(script, given) => script.{name}(...given)", [page.handle, *arguments]))


def _outcome(before: Errors, after: Errors) -> _Outcome:
    if before.shape != after.shape:
        return _Outcome()
    differs = before != after
    parts = before[differs], after[differs], before[after == 0], after[before == 0]
    return _Outcome(*(int(part.sum()) for part in parts))


def _gain(before: float, after: float, share: float = _CLEARLY) -> float:
    """How much the error fell, or 0 if the fall is too small to count."""
    return before - after if before - after > max(share * before, _SEEN) else 0
