"""Compares all pages of the app as it is served now with the frozen pages of an earlier version."""

import re
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager

from attrs import define, evolve, field

from trueup.internal import first_few
from trueup_check._comparison import Comparison, Setting
from trueup_check._freezing import Freezer, Frozen, Scene
from trueup_check._health import Health
from trueup_check._lines import is_only_styles
from trueup_check._pages import DESKTOP, Crawl, Screen, by_name, for_each, page_key
from trueup_check._results import Harm, PageEdit, PageResult, Sighting, View
from trueup_check._stage import Stage

_STAGES = 2
_MAX_RELOADS = 4
"""A script that races with the page's styles may lose every other time, so one more load would prove little."""


@define(kw_only=True)
class SiteComparison:
    before: Crawl
    freezer: Freezer
    """The freezer of the later version."""
    setting: Setting
    screens: Sequence[Screen]
    """The screens to compare."""
    progress: Callable[[str], None] = lambda _: None
    notes: list[str] = field(factory=list)
    lacking: list[str] = field(factory=list)
    """The pages whose styles or data did not all load, even before the change."""
    healths: dict[str, tuple[Health, Health]] = field(factory=dict)
    """The health before and after of each target at its own width, by name."""
    _after: Crawl = field(init=False)
    _firsts: dict[object, str] = field(factory=dict)
    _idle: list[Stage] = field(factory=list)

    async def run(self, paths: Sequence[str], routes: Sequence[str] | None = None) -> list[PageResult]:
        """`paths` are the changed files. With `routes`, the later version is also searched for new pages."""
        self._after = Crawl(self.freezer, self.before.wanted, met=set(self.before.met))
        results: dict[str, PageResult] = {}

        async def compare(ranked: tuple[int, Screen]) -> None:
            results[ranked[1].name] = await self._compared(*ranked)
            self.progress(f"{len(results)} of {len(screens)}: {ranked[1].name}")

        async with AsyncExitStack() as stack:
            for _ in range(min(_STAGES, len(self.screens)) or 1):  # a shard may have no page of its own
                self._idle.append(await stack.enter_async_context(Stage.open(self.freezer.app, self.freezer.folder)))
            if is_only_styles(paths):
                await self._open_reached()
            elif routes is None:
                await self._after.open(self.screens)
            else:
                await self._after.run(self.screens, routes)
            screens = by_name({screen.name: screen for screen in self.screens} | self._after.screens)
            await for_each(enumerate(screens), compare, len(self._idle))
        self.notes += self._after.notes
        if lacking := sorted(self.lacking):
            why = re.sub(r"^Target '.*?': ", "", self.before.frozen[lacking[0]].lack or "")
            self.notes.append(f"Some styles or data did not load, on {first_few(lacking)}: {why}")
        return [results[screen.name] for screen in screens]

    @asynccontextmanager
    async def _stage(self) -> AsyncIterator[Stage]:
        yield (stage := self._idle.pop())
        self._idle.append(stage)

    async def _open_reached(self) -> None:
        """Open one page for each set of stylesheets, and of the rest only those that its edited rules can affect."""
        alike: dict[object, list[Screen]] = {}
        for screen in self.screens:
            if scenes := self.before.frozen[screen.name].scenes.values():
                alike.setdefault(frozenset(scene.styles for scene in scenes), []).append(screen)
        await self._after.open([first for first, *_ in alike.values()])
        reached = []
        async with self._stage() as stage:
            for first, *others in (group for group in alike.values() if len(group) > 1):
                selectors = await self._edited_selectors(stage, first)
                for screen in others:
                    scenes = self.before.frozen[screen.name].scenes.values()
                    if selectors is None or any([selectors and await stage.reaches(own, selectors) for own in scenes]):
                        reached.append(screen)
        await self._after.open(reached)

    async def _edited_selectors(self, stage: Stage, screen: Screen) -> list[str] | None:
        was, now = self.before.frozen[screen.name], self._after.frozen[screen.name]
        if now.failure or now.faults != was.faults:
            return None
        found: list[str] = []
        for pair in {(scene, now.scene_at(*key)) for key, scene in was.scenes.items()}:
            selectors = [] if pair[0] == pair[1] else (await stage.load(*pair, self.setting.toggles, [])).selectors
            if selectors is None:
                return None
            found += selectors
        return found

    async def _compared(self, rank: int, screen: Screen) -> PageResult:
        was, now = self.before.frozen.get(screen.name), self._after.frozen.get(screen.name)
        if was and was.failure and not (now and now.scenes):
            if not screen.targets and was.is_not_found:
                return PageResult(page=screen.name, fate="dead link")
            self.notes.append(f"{screen.name} does not open: {was.failure}")
            return PageResult(page=screen.name, fate="failed")
        if was and was.lack:
            self.lacking.append(screen.name)
        if not now:
            return PageResult(page=screen.name, fate="out of reach")
        if not was and now.is_not_found:
            self.notes.append(f"A new link leads to {screen.name}, which is not found.")
            return PageResult(page=screen.name, fate="dead link")
        if not (was and was.scenes):
            return self._whole_page(screen, "failed" if now.failure else "added", now)
        if now.faults - was.faults:  # a request can fail by chance
            self._after.frozen[screen.name] = now = await self.freezer.freeze(screen.target)
        if now.failure:
            is_linked = any(page_key(route) == page_key(screen.target.route) for route in self._links())
            return self._whole_page(screen, "removed" if now.is_not_found and not is_linked else "failed", now)
        if self._firsts.setdefault(self._likeness(screen), screen.name) != screen.name and not screen.targets:
            return PageResult(page=screen.name, fate="copy")
        result = await self._looked_at(rank, screen, was, now)
        view = View(screen.name, self.freezer.app.width_of(screen.target))
        errors = [self._sighting(view, harm=Harm("page-error", fault)) for fault in sorted(now.faults - was.faults)]
        return evolve(result, sightings=(*errors, *await self._stable(screen, was, now, result.sightings)))

    def _likeness(self, screen: Screen) -> object:
        """A key that is equal for two addresses of one page."""
        versions = (self.before.frozen[screen.name], self._after.frozen[screen.name])
        return tuple((frozenset(own.scenes.values()), own.faults) for own in versions)

    def _links(self) -> list[str]:
        return [route for frozen in self._after.frozen.values() for route, _ in frozen.links]

    async def _looked_at(self, rank: int, screen: Screen, was: Frozen, now: Frozen) -> PageResult:
        own = {target.name: self.freezer.app.width_of(target) for target in screen.targets}
        widths = sorted(set(own.values()), reverse=True) or [DESKTOP]
        async with self._stage() as stage:
            comparison = Comparison(stage=stage, setting=self.setting, screen=screen, widths=widths, rank=rank)
            result = await comparison.of(was, now)
        self.healths |= {name: comparison.healths[width] for name, width in own.items() if width in comparison.healths}
        return result

    async def _stable(
        self, screen: Screen, was: Frozen, now: Frozen, sightings: Sequence[Sighting]
    ) -> Sequence[Sighting]:
        """The sightings, except what differs from one load to the next, such as a time that the server prints."""
        if not (doubtful := [seen for seen in sightings if _is_doubtful(seen)]):
            return sightings
        view = max(doubtful, key=lambda seen: bool(seen.harm)).views[0]
        earlier, later = (own.scene_at(view.width, view.scheme) for own in (was, now))
        may_be_raced = any(seen.harm for seen in doubtful) and earlier.tags != later.tags
        for _ in range(_MAX_RELOADS if may_be_raced else 1):
            again = await self.freezer.freeze(screen.target)
            if not again.failure and await self._differs(later, again.scene_at(view.width, view.scheme), view):
                break
        else:
            return sightings
        what = first_few(list(dict.fromkeys(seen.element for seen in doubtful)))
        self.notes.append(f"{screen.name} differs from one load to the next, so these were not judged: {what}.")
        return [seen for seen in sightings if seen not in doubtful]

    async def _differs(self, one: Scene, other: Scene, view: View) -> bool:
        """Whether two scenes look different. A token or an id that is new at each load does not count."""
        if one == other:
            return False
        async with self._stage() as stage:
            await stage.load(one, other, self.setting.toggles, [])
            await stage.show(view)
            [sight] = await stage.sights(with_states=False, with_changes=False)
        return sight.healths is not None

    def _whole_page(self, screen: Screen, fate: str, now: Frozen) -> PageResult:
        view = View(screen.name, self.freezer.app.width_of(screen.target))
        if fate == "failed":
            return PageResult(
                page=screen.name,
                fate="failed",
                sightings=(self._sighting(view, harm=Harm("page-fails", now.failure or "")),),
            )
        is_new = fate == "added"
        self.notes += [f"{screen.name} is new, so it was compared with nothing."] * is_new
        edit = PageEdit(
            kind="content", subject=f"The page {screen.name}", property="element", was=None, now="new" * is_new
        )
        return PageResult(
            page=screen.name, fate="added" if is_new else "removed", sightings=(self._sighting(view, edit=edit),)
        )

    def _sighting(self, view: View, *, harm: Harm | None = None, edit: PageEdit | None = None) -> Sighting:
        diff = self.setting.diff
        return Sighting(harm=harm, edit=edit, source=diff.only_source if diff else None, views=(view,))


def _is_doubtful(sighting: Sighting) -> bool:
    """Whether nothing in the diff accounts for it."""
    edit = sighting.edit
    return not edit or edit.kind == "untraced" or (edit.kind != "style" and not sighting.source)
