"""Checks a patch for broken layout at every window width, and changes or removes the edits that break it."""

import asyncio
import math
from collections.abc import Iterator, Mapping
from functools import reduce

from trueup import Run
from trueup_check.internal import Harm, Health, Intent, harm_in_words, harms_between, note_design, widths_around
from trueup_solver._evaluator import Evaluator, OpenPage, Section
from trueup_solver._finish.layouts import Layouts, View
from trueup_solver._patch.breakpoints import NewRules, range_of
from trueup_solver._patch.declarations import Settings, assigned, longhands, parts_of, value_in
from trueup_solver._patch.patch import Change, Patch, changes_of, lines_in, with_lines, without
from trueup_solver._patch.values import split_number
from trueup_styles.internal import Block, query_of

_MAX_SWEEPS = 4
_PHONE = 600
"""Pixels. A narrower target stands for all phones, so no edit is limited to widths between it and a tablet."""
_LAPTOP = 1200
"""Pixels. An edit that does harm even above this is not kept for wider windows alone."""
_WIDEST = 3840
"""Pixels. The widest window that a breakpoint may be for."""
_SPOILS = 1
"""An edit that adds more than this to the loss spoils a target. 1 is the loss of one difference."""
_NO_USE = 0.1
"""An edit that lowers the loss by less than this closes nothing."""
_APART = 100
"""Pixels. A breakpoint any closer to a target's width would fit that one width, not a range of layouts."""


class WidthCheck:
    def __init__(self, run: Run, evaluator: Evaluator, rules: NewRules, layouts: Mapping[str, Layouts]) -> None:
        """`layouts` are by the name of a target."""
        self._run = run
        self._layouts = layouts
        self._evaluator = evaluator
        self._rules = rules
        self._at_targets: dict[View, Health] = {}
        self._worth: dict[Change, float] = {}
        self._sections: dict[tuple[Block, str], set[Section]] = {}
        """For each edit, the sections that it affects."""
        self._unedited: dict[View, set[Harm]] = {}
        """The harms that each view has without the patch, as a script may have changed the page since it opened."""
        self._remedied: dict[tuple[Block, str], tuple[Block, str]] = {}
        """For each edit that makes another fluid, that other."""
        self.barred: set[tuple[Block, str]] = set()
        self.required: dict[tuple[Block, str], str] = {}
        """The edits that are there for a width with no design, each with its reason."""
        self.losses: dict[Section, str] = {}
        """For each section from which an edit was removed: the harm that the edit would have done."""

    async def enforce(self) -> bool:
        """Change or remove edits until no width is harmed. Returns whether the patch has changed."""
        evaluator, start = self._evaluator, self._evaluator.patch
        for sweep in range(_MAX_SWEEPS + 1 if start else 0):
            await self._prepare()
            await self._add_breakpoints()
            found = [view for own in await asyncio.gather(*map(self._harmed_views, evaluator.pages)) for view in own]
            for view in found:
                await self._resize(view)
                await self._clear(view)
            if found and sweep == _MAX_SWEEPS:
                await evaluator.show({})
            await asyncio.gather(*(self._resize(View(page.target.name, page.width)) for page in evaluator.pages))
            await evaluator.pair()
            if not found:
                break
        return evaluator.patch != start

    async def _prepare(self) -> None:
        """Take the measurements that need each page at its target's size, with the design's sample content."""
        evaluator = self._evaluator
        await self._weigh()
        if spoiling := [change for change in changes_of(evaluator.patch) if self._spoils(change)]:
            for change in spoiling:
                del self.required[change.block, change.name]
                self.barred |= {(change.block, name) for name in longhands(change.name)}
            await evaluator.adopt(reduce(without, spoiling, evaluator.patch))
            await self._weigh()
        await self._drop_spare_remedies()
        for page, intent in zip(evaluator.pages, await evaluator.ask("evaluator => evaluator.release()"), strict=True):
            if intent:
                note_design(self._run, page.target, intent)
        healths = await asyncio.gather(*(Health.of(self._layouts[page.target.name].script) for page in evaluator.pages))
        views = (View(page.target.name, page.width) for page in evaluator.pages)
        self._at_targets = dict(zip(views, healths, strict=True))

    async def _drop_spare_remedies(self) -> None:
        """Undo what made an edit fluid, if that edit has since been dropped."""
        evaluator = self._evaluator
        edited = {(change.block, change.name): change for change in changes_of(evaluator.patch)}
        spare = [
            change
            for key, change in edited.items()
            if key in self._remedied and self._remedied[key] not in edited and self._worth[change] < _NO_USE
        ]
        for change in spare:
            self.required.pop((change.block, change.name), None)
        if spare:
            await evaluator.adopt(reduce(without, spare, evaluator.patch))

    async def _add_breakpoints(self) -> None:
        """Check both sides of each breakpoint that the patch edits too, as the gate will."""
        patch = self._evaluator.patch
        ranges = filter(None, (range_of(query_of(block)) for block in patch))
        starts = {math.ceil(start) for low, high in ranges for start in (low, math.floor(high) + 1)}
        widths = widths_around(start for start in starts if start <= _WIDEST)
        if lacking := [(own, new) for own in self._layouts.values() if (new := own.lacking(widths))]:
            await self._evaluator.show({})
            await asyncio.gather(*(own.measure(new) for own, new in lacking))
            await self._evaluator.show(patch)

    async def _weigh(self) -> None:
        evaluator, changes = self._evaluator, changes_of(self._evaluator.patch)
        for change, effect in zip(changes, await evaluator.effects_without(changes), strict=True):
            self._worth[change] = -evaluator.gain(effect, evaluator.residuals)
            self._sections[change.block, change.name] = evaluator.sections_of(effect.rows)

    def _spoils(self, change: Change) -> bool:
        """Whether the edit was added to protect another width, but moves a target away from its design."""
        return (change.block, change.name) in self.required and self._worth[change] < -_SPOILS

    async def _resize(self, view: View) -> None:
        await self._layouts[view.target].resize(view.width)

    async def _harms(self, view: View, health: Health | None = None) -> list[Harm]:
        layouts = self._layouts[view.target]
        own = {at.target: (self._layouts[at.target].at_start[at], now) for at, now in self._at_targets.items()}
        intent, unedited = Intent.of(self._run, own), self._unedited.get(view, ())
        harms = harms_between(layouts.at_start[view], health or await Health.of(layouts.script))
        return [harm for harm in harms if not intent.excuses(harm) and harm not in unedited]

    async def _harmed_views(self, page: OpenPage) -> list[View]:
        found = []
        for view in self._layouts[page.target.name].at_start:
            await self._resize(view)
            found += [view] * bool(await self._harms(view, self._at_targets.get(view)))
        return found

    async def _clear(self, view: View) -> None:
        """Remove the view's harms. The edit behind each is made fluid, moved into a media query, or dropped."""
        evaluator = self._evaluator
        if view not in self._unedited:
            patch = evaluator.patch
            await evaluator.show({})
            self._unedited[view] = set(await self._harms(view))
            await evaluator.show(patch)
        for _ in range(2 * len(changes_of(evaluator.patch))):
            if not (harms := await self._harms(view)) or not evaluator.patch:
                return
            patch, words = evaluator.patch, f"at {view.width} px wide the page {harm_in_words(harms[0])}"
            culprit, alone = await self._culprit(view, harms[0])
            if await self._is_made_fluid(patch, alone, culprit.block, view, harms[0]):
                new = set(changes_of(evaluator.patch)) - set(changes_of(patch))
                self.required |= {(change.block, change.name): f"without it, {words}" for change in new}
                self._remedied |= {(change.block, change.name): (culprit.block, culprit.name) for change in new}
                continue
            self.barred |= {(culprit.block, name) for name in longhands(culprit.name)}
            if not (confined := self._confined(without(patch, culprit), culprit, view)):
                self.losses |= dict.fromkeys(self._sections.get((culprit.block, culprit.name), ()), words)
            await evaluator.show(confined or without(patch, culprit))

    async def _is_made_fluid(self, patch: Patch, alone: Patch, block: Block, view: View, harm: Harm) -> bool:
        """Each remedy is tried on `alone`, in which the block's edit is the only cause of the harm."""
        show = self._evaluator.show
        await show(alone)
        others = set(await self._harms(view)) - {harm}
        for settings in _fluid_forms(patch, block, harm):
            if any((block, name) in self.barred for name in settings):
                continue
            trial, whole = (with_lines(own, block, assigned(lines_in(own, block), settings)) for own in (alone, patch))
            await show(trial)
            if set(await self._harms(view)) <= others:
                await show(whole)
                return True
        return False

    async def _culprit(self, view: View, harm: Harm) -> tuple[Change, Patch]:
        """Bisects for the edit behind `harm`, undoing the least useful first. Also gives the patch without those."""
        evaluator, patch = self._evaluator, self._evaluator.patch
        changes = sorted(changes_of(patch), key=lambda change: self._worth.get(change, math.inf))
        low, high = 0, len(changes)
        while high - low > 1:
            middle = (low + high) // 2
            await evaluator.show(reduce(without, changes[:middle], patch))
            low, high = (middle, high) if harm in await self._harms(view) else (low, middle)
        return changes[low], reduce(without, changes[:low], patch)

    def _confined(self, patch: Patch, change: Change, view: View) -> Patch | None:
        """The patch with `change` in a media query that leaves out the view's width. `None` if no query fits."""
        block, was, now = change
        sections = self._sections.get((block, change.name), set())
        widths = {self._evaluator.pages[page].width for page, _ in sections}
        is_far = all(abs(width - view.width) > _APART and (view.width < width or width < _PHONE) for width in widths)
        scoped = widths and is_far and self._rules.scoped(self._rules.bases.get(block, block), widths, [view.width])
        if not (now and scoped) or scoped is block:
            return None
        if scoped.placement and (range_of(query_of(scoped)) or (0, 0))[0] > _LAPTOP:
            return None
        before = parts_of(was) if was else {}
        settings = {name: value for name, value in parts_of(now).items() if before.get(name) != value}
        patch = with_lines(patch, scoped, assigned(lines_in(patch, scoped), settings or {now.name: now.value}))
        for moved in changes_of({scoped: lines_in(patch, scoped)}):
            self._sections.setdefault((scoped, moved.name), sections)
            self._worth.setdefault(moved, self._worth.get(change, 0))
        return patch


def _fluid_forms(patch: Patch, block: Block, harm: Harm) -> Iterator[Settings]:
    """Ways to let a block follow its window and its content, which change nothing where there is room."""
    lines = lines_in(patch, block)
    width, height = (split_number(value_in(lines, name) or "") for name in ("width", "height"))
    forms: list[Settings] = []
    if width and width[1] != "%" and not value_in(lines, "max-width"):
        forms.append({"max-width": "100%"})
    if height and height[1] != "%" and harm.kind in ("overflow", "overlap", "hidden"):
        forms.append({"height": None, "min-height": value_in(lines, "height")})
    if harm.kind == "stretched" and (width or value_in(lines, "max-width")):
        forms.append({"height": "auto"})
    if harm.kind == "off-centre" and (width or value_in(lines, "max-width")):
        forms.append({"margin-left": "auto", "margin-right": "auto"})
    if harm.kind == "sideways-scroll" and value_in(lines, "display") == "flex" and value_in(lines, "column-gap"):
        forms.append({"flex-wrap": "wrap"})
    yield from (settings for settings in forms if all(map(block.dialect.takes, settings)))
