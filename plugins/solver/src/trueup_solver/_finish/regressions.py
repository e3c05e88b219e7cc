"""Takes out of a patch whatever breaks the layout at any width, or on another route. The rest stays."""

import asyncio
import math
import re
from collections.abc import Mapping, Sequence

from trueup import Run
from trueup_check.internal import Health, Intent, harm_in_words, harms_between, note_design
from trueup_solver._evaluator import Evaluator, OpenPage, Trial
from trueup_solver._finish.layouts import Layouts, View
from trueup_solver._finish.remedies import Remedy, remedies
from trueup_solver._patch.breakpoints import NewRules
from trueup_solver._patch.declarations import assigned, longhands, parts_of
from trueup_solver._patch.patch import Change, Patch, changes_of, lines_in, with_lines, without
from trueup_web.internal import Block, WebApp

_MAX_REMEDIES = 12
_HARMLESS = 0.3
"""What a remedy may add to the loss."""
_MAX_SWEEPS = 4


class Guard:
    def __init__(
        self, run: Run, app: WebApp, evaluator: Evaluator, rules: NewRules, layouts: Mapping[str, Layouts]
    ) -> None:
        """`layouts` are by the name of a target."""
        self._run = run
        self._app = app
        self._layouts = layouts
        self._evaluator = evaluator
        self._rules = rules
        self._own: dict[View, Health] = {}
        self._worth: dict[Change, float] = {}
        self._widths: dict[tuple[Block, str], set[int]] = {}
        """Of the targets at which each edit shows."""
        self._remedies: dict[Remedy, float] = {}
        """With what each adds to the loss."""
        self._innate: dict[View, set[str]] = {}
        """The kinds of regression that a view shows with no patch, as a script may leave it in another state here."""
        self.barred: set[tuple[Block, str]] = set()
        self.confined: set[tuple[Block, str]] = set()
        """The edits that were moved into a query. A cheaper one in their place would do the same harm."""
        self.has_dropped = False
        self.required: dict[tuple[Block, str], str] = {}
        """The edits that close no residual, each with its reason."""

    async def enforce(self) -> bool:
        """Returns whether an edit was dropped."""
        evaluator, count = self._evaluator, len(self.barred)
        if not evaluator.patch:
            return False
        for sweep in range(_MAX_SWEEPS + 1):
            await self._prepare()
            found = [each for own in await asyncio.gather(*map(self._first_regressed, evaluator.pages)) for each in own]
            for page, view in found:
                await self._resize(page, view)
                await self._clear(page, view)
            if found and sweep == _MAX_SWEEPS:
                await evaluator.show({})
            await asyncio.gather(*(self._resize(page, View(page.target.name, page.width)) for page in evaluator.pages))
            await evaluator.pair()
            if not found:
                break
        return len(self.barred) > count

    async def _prepare(self) -> None:
        """What can be learnt only while each page has its target's size, and the design's sample content."""
        evaluator = self._evaluator
        changes, cures = changes_of(evaluator.patch), list(remedies(evaluator.patch, evaluator.blocks.values()))
        patches = [
            *(without(evaluator.patch, each) for each in changes),
            *(each.on(evaluator.patch) for each in cures),
        ]
        effects = await evaluator.effects([Trial(each) for each in patches])
        gains = [evaluator.gain(each, evaluator.residuals) for each in effects]
        self._worth = {change: -gain for change, gain in zip(changes, gains, strict=False)}
        for change, effect in zip(changes, effects, strict=False):
            self._widths[change.block, change.name] = {
                evaluator.pages[n].width for n in evaluator.residuals.pages[effect.rows]
            }
        self._remedies = {each: -gain for each, gain in zip(cures, gains[len(changes) :], strict=True)}
        for page, intent in zip(evaluator.pages, await evaluator.ask("evaluator => evaluator.release()"), strict=True):
            if intent:
                note_design(self._run, page.target, intent)
        healths = await asyncio.gather(*(Health.of(self._layouts[page.target.name].script) for page in evaluator.pages))
        self._own = {
            View(page.target.name, page.width): health for page, health in zip(evaluator.pages, healths, strict=True)
        }

    async def _resize(self, page: OpenPage, view: View) -> None:
        await self._app.resize(page.page, view.width, self._layouts[view.target].height)

    async def _regressions(self, page: OpenPage, view: View, health: Health | None = None) -> list[str]:
        layouts = self._layouts[page.target.name]
        own = {at.target: (self._layouts[at.target].at_start[at], now) for at, now in self._own.items()}
        intent = Intent.of(self._run, own)
        harms = harms_between(layouts.at_start[view], health or await Health.of(layouts.script))
        found = [harm_in_words(harm) for harm in harms if not intent.excuses(harm)]
        return [words for words in found if _kind(words) not in self._innate.get(view, ())]

    async def _first_regressed(self, page: OpenPage) -> list[tuple[OpenPage, View]]:
        found = []
        for view in self._layouts[page.target.name].at_start:
            await self._resize(page, view)
            found += [(page, view)] * bool(await self._regressions(page, view, self._own.get(view)))
        return found

    async def _clear(self, page: OpenPage, view: View) -> None:
        """A remedy keeps every edit. Failing that, the edit that is to blame moves into a query, or goes."""
        evaluator = self._evaluator
        if view not in self._innate:
            patch = evaluator.patch
            await evaluator.show({})
            self._innate[view] = set(map(_kind, await self._regressions(page, view)))
            await evaluator.show(patch)
        for _ in range(2 * len(changes_of(evaluator.patch))):
            if not (found := await self._regressions(page, view)) or not evaluator.patch:
                return
            if await self._remedy(page, view, found, -math.inf, _HARMLESS):
                continue
            patch = evaluator.patch
            culprit = await self._culprit(page, view, found[0])
            rest = without(patch, culprit)
            confined = self._confined(rest, culprit, view)
            await evaluator.show(patch)
            worth = self._worth.get(culprit, 0)
            if confined is not rest or not await self._remedy(page, view, found, _HARMLESS, worth / 2):
                if not self._lost_its_partner(culprit, found[0]):
                    self.barred |= {(culprit.block, name) for name in longhands(culprit.name)}
                self.has_dropped = True
                await evaluator.show(confined)

    def _lost_its_partner(self, change: Change, regression: str) -> bool:
        """A text's colour may fail only because the variable of its fill had to go. It may come back with another."""
        has_lost_variable = any(name.startswith("--") for _, name in self.barred)
        return has_lost_variable and "contrast" in regression and not change.name.startswith("--")

    async def _remedy(self, page: OpenPage, view: View, found: Sequence[str], least: float, most: float) -> bool:
        """With one that adds between `least` and `most` to the loss."""
        evaluator, patch = self._evaluator, self._evaluator.patch
        fitting = [each for each, loss in self._remedies.items() if least < loss <= most and each.suits(found[0])]
        for remedy in sorted(fitting, key=lambda each: max(self._remedies[each], _HARMLESS))[:_MAX_REMEDIES]:
            await evaluator.show(remedy.on(patch))
            if _severity(left := await self._regressions(page, view)) < _severity(found) and set(
                map(_kind, left)
            ) <= set(map(_kind, found)):
                del self._remedies[remedy]
                new = set(changes_of(evaluator.patch)) - set(changes_of(patch))
                self.required |= {
                    (each.block, each.name): f"without it, at {view.width} px wide the page {found[0]}" for each in new
                }
                return True
        await evaluator.show(patch)
        return False

    async def _culprit(self, page: OpenPage, view: View, regression: str) -> Change:
        """By bisection: the edits are taken back from the least useful on, until the regression is gone."""
        evaluator, patch = self._evaluator, self._evaluator.patch
        changes = sorted(changes_of(patch), key=lambda each: self._worth.get(each, math.inf))
        low, high = 0, len(changes)
        while high - low > 1:
            middle, trial = (low + high) // 2, patch
            for change in changes[:middle]:
                trial = without(trial, change)
            await evaluator.show(trial)
            is_left = _kind(regression) in map(_kind, await self._regressions(page, view))
            low, high = (middle, high) if is_left else (low, middle)
        return changes[high - 1]

    def _confined(self, patch: Patch, change: Change, view: View) -> Patch:
        """With that edit for the widths that need it alone, if a query can tell those from the view's."""
        block, was, now = change
        widths = self._widths.get((block, change.name))
        is_far = bool(widths) and all(
            abs(width - view.width) > 100 and (view.width < width or width < 600) for width in widths or ()
        )
        if (
            not (
                now
                and widths
                and is_far
                and (scoped := self._rules.scoped(self._rules.bases.get(block, block), widths, [view.width]))
            )
            or scoped is block
        ):
            return patch
        before = parts_of(was) if was else {}
        settings = {name: value for name, value in parts_of(now).items() if before.get(name) != value}
        patch = with_lines(patch, scoped, assigned(lines_in(patch, scoped), settings or {now.name: now.value}))
        for each in changes_of({scoped: lines_in(patch, scoped)}):
            self.confined.add((scoped, each.name))
            self._widths.setdefault((scoped, each.name), widths)
            self._worth.setdefault(each, self._worth.get(change, 0))
        return patch


def _kind(regression: str) -> str:
    return re.sub(r"[\d.]+(?= px|:1)", "", regression)


def _severity(regressions: Sequence[str]) -> float:
    return sum(100 + float(pixels[1]) if (pixels := re.search(r"(\d+) px", each)) else 100 for each in regressions)
