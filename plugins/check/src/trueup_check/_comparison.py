"""Compares one page of two versions, view by view."""

import re
from collections.abc import Sequence, Set
from pathlib import Path

from attrs import define, evolve, field, frozen

from trueup_check._freezing import Frozen, Scene, scheme_of
from trueup_check._health import ONLY_IN_REPAIRS, Health, harms_between
from trueup_check._lines import Diff
from trueup_check._pages import Screen
from trueup_check._results import Harm, PageEdit, PageResult, Sighting, State, View
from trueup_check._stage import Named, Sight, Stage, Summary
from trueup_check._toggles import Toggles
from trueup_check._views import Planned, planned_views

_UNSEEN_MEDIA = re.compile(r"print|forced-colors|prefers-contrast|reduced-motion: reduce|hover: none|coarse|-height")


@define(kw_only=True)
class Setting:
    """What the comparisons of one check share."""

    toggles: Toggles
    diff: Diff | None = None
    """The source diff. Without one, only regressions are looked for, and not changes."""
    pictures: Path | None = None
    is_repair: bool = False
    """Whether a worker made the change. A worker is held to stricter rules than a person."""
    restored: Set[str] | None = None
    """If the change only put earlier styles back: its classes and property names."""
    pictured: dict[object, int] = field(factory=dict)
    """For each cause that has a picture, the rank of the first page that gave one."""
    reached: set[str] = field(factory=set)
    """The selectors of the edited rules that could apply on some page, and the files that those edits are in."""
    unreached: set[str] = field(factory=set)
    unseen_media: set[str] = field(factory=set)


@frozen
class _Found:
    harm: Harm | None
    edit: PageEdit | None
    element: str


@define(kw_only=True)
class Comparison:
    stage: Stage
    setting: Setting
    screen: Screen
    widths: Sequence[int]
    """The widths of the screen's targets, widest first."""
    rank: int
    """The page's position among all the pages."""
    healths: dict[int, tuple[Health, Health]] = field(factory=dict)
    """The page's health before and after, at rest, by width."""
    _sightings: dict[_Found, Sighting] = field(factory=dict)
    _views: list[View] = field(factory=list)
    _states: set[State] = field(factory=set)
    _blamed: dict[tuple[Harm, int], PageEdit | None] = field(factory=dict)
    _summary: Summary = field(init=False)

    async def of(self, before: Frozen, after: Frozen) -> PageResult:
        keys = [*before.scenes, *after.scenes]
        for pair in dict.fromkeys((before.scene_at(*key), after.scene_at(*key)) for key in keys):
            if pair[0] != pair[1]:
                await self._of_scenes(before, after, pair)
        return PageResult(
            page=self.screen.name,
            fate="compared" if self._views else "same",
            views=tuple(self._views),
            states=len(self._states),
            sightings=tuple(self._sightings.values()),
        )

    async def _of_scenes(self, before: Frozen, after: Frozen, pair: tuple[Scene, Scene]) -> None:
        diff = self.setting.diff
        self._summary = summary = await self.stage.load(*pair, self.setting.toggles, diff.authored if diff else [])
        self._blamed = {}
        self._note_reach()
        if not summary.is_reached:
            return
        has_dark_scene = any(scheme == "dark" for _, scheme in (*before.scenes, *after.scenes))
        summary = evolve(summary, has_schemes=summary.has_schemes or has_dark_scene)
        if has_dark_scene and pair[0] != before.scene_at(self.widths[0], "light"):
            summary = evolve(summary, is_dark=False)  # it is this scene that is dark, and not the page at rest
        for planned in planned_views(self.screen.name, summary, self.widths, scheme_of(self.screen.target)):
            view = planned.view
            if pair == (before.scene_at(view.width, view.scheme), after.scene_at(view.width, view.scheme)):
                await self._of_view(planned)

    def _note_reach(self) -> None:
        setting, edits = self.setting, self._summary.edits
        setting.unreached.update(self._summary.unreached)
        setting.unseen_media.update(
            edit.context for edit in edits if edit.kind == "style" and _UNSEEN_MEDIA.search(edit.context)
        )
        setting.reached.update(edit.subject for edit in edits)
        setting.reached.update(source.partition(":")[0] for edit in edits if (source := self._source_of(edit)))

    async def _of_view(self, planned: Planned) -> None:
        await self.stage.show(planned.view)
        self._views.append(planned.view)
        if planned.with_states:
            self._states.update(self._summary.probes)
        rest, *states = await self.stage.sights(with_states=planned.with_states, with_changes=bool(self.setting.diff))
        if rest.healths:
            self.healths.setdefault(planned.view.width, rest.healths)
        is_unfit = self._is_unfit(rest, planned.view.width)
        at_rest: set[tuple[str, int]] = set()
        for sight in (rest, *states):
            view = sight.view(planned.view, self._summary)
            await self._note_changes(sight, view)
            harms = {} if is_unfit else await self._harms(sight)
            harms = {harm: named for harm, named in harms.items() if (harm.kind, named.number) not in at_rest}
            if sight is rest:
                at_rest = {(harm.kind, named.number) for harm, named in harms.items()}
            harms = await self._of_restoring(sight, harms)
            await self._blame(sight, harms)
            for harm, named in harms.items():
                await self._note(harm, self._blamed.get((harm, named.number)), named, view, sight.probe)

    def _is_unfit(self, rest: Sight, width: int) -> bool:
        was = rest.healths and rest.healths[0]
        is_asked_for = self.screen.targets and width >= self.widths[-1]
        return bool(was and was.is_unfit_for(width) and not is_asked_for and width < self.widths[0])

    async def _note_changes(self, sight: Sight, view: View) -> None:
        for shown in sight.shown:
            await self._note(None, self._summary.edits[shown.edit], shown.element, view, sight.probe)
        if odd := sight.untraced:
            known = (found.edit for found in self._sightings if found.edit and found.edit.kind == "untraced")
            new = PageEdit(kind="untraced", subject=odd.element.label, property=odd.property, was=odd.was, now=odd.now)
            await self._note(None, next(known, new), odd.element, view, sight.probe)

    def _suspected(self, sight: Sight | None) -> tuple[dict[Harm, Named], list[Harm]]:
        """The harms that are sure, and those that need a closer look."""
        if not sight:
            return {}, []
        state = "" if sight.probe is None else self._summary.probes[sight.probe].name
        sure = {
            Harm(own.kind, own.element.label, other=state if own.kind == "state-lost" else own.other): own.element
            for own in sight.faults
        }
        if not sight.healths:
            return sure, []
        # A page that scrolled sideways already is a person's to judge, and only text at rest can be deleted.
        is_old = {"sideways-scroll"} if sight.healths[0].scrolls_sideways else set()
        skipped = set() if self.setting.is_repair and sight.probe is None else ONLY_IN_REPAIRS | is_old
        return sure, [harm for harm in harms_between(*sight.healths) if harm.kind not in skipped]

    async def _harms(self, sight: Sight) -> dict[Harm, Named]:
        sure, doubtful = self._suspected(sight)
        confirmed = await self.stage.confirmed(sight.probe, doubtful) if doubtful else {}
        hidden = {named for harm, named in confirmed.items() if harm.kind == "hidden"}  # so no click reaches it either
        return confirmed | {harm: named for harm, named in sure.items() if named not in hidden}

    async def _of_restoring(self, sight: Sight, harms: dict[Harm, Named]) -> dict[Harm, Named]:
        """Drops the harms that stay when the restored styles are undone. A script drew the page otherwise by chance."""
        if not harms or (words := self.setting.restored) is None:
            return harms
        own = [number for number, edit in enumerate(self._summary.edits) if _may_be_restored(edit, words)]
        sure, doubtful = self._suspected(await self.stage.sight_without(own, sight.probe))
        return {harm: named for harm, named in harms.items() if harm not in {*sure, *doubtful}}

    async def _blame(self, sight: Sight, harms: dict[Harm, Named]) -> None:
        """Finds the edit behind each harm by bisection, undoing the diff's lines from the last until it is gone."""
        lines: dict[object, list[int]] = {}
        for number, edit in reversed(list(enumerate(self._summary.edits if self.setting.diff else ()))):
            if edit.can_take_back:
                lines.setdefault(_with_line(self._source_of(edit)) or edit, []).append(number)
        groups = list(lines.values())
        left: dict[int, set[Harm]] = {0: set(harms)}

        async def is_left(harm: Harm, count: int) -> bool:
            if count not in left:
                without = [number for group in groups[:count] for number in group]
                sure, doubtful = self._suspected(await self.stage.sight_without(without, sight.probe))
                left[count] = {*sure, *doubtful}
            return harm in left[count]

        for harm, named in harms.items() if self.setting.diff else ():
            if (harm, named.number) in self._blamed:
                continue
            low, high = 0, len(groups)
            if await is_left(harm, high):
                self._blamed[harm, named.number] = self._only_other_edit()
                continue
            while high - low > 1:
                middle = (low + high) // 2
                low, high = (middle, high) if await is_left(harm, middle) else (low, middle)
            self._blamed[harm, named.number] = await self._culprit(groups[:high], harm, sight.probe)

    async def _culprit(self, groups: Sequence[list[int]], harm: Harm, probe: int | None) -> PageEdit:
        """The edit that causes the harm, among those of the last source line in `groups`."""
        earlier, own = [number for group in groups[:-1] for number in group], groups[-1]
        for count in range(1, len(own)):
            sure, doubtful = self._suspected(await self.stage.sight_without(earlier + own[:count], probe))
            if harm not in {*sure, *doubtful}:
                return self._summary.edits[own[count - 1]]
        return self._summary.edits[own[-1]]

    def _only_other_edit(self) -> PageEdit | None:
        """An edit that cannot be undone in the page, if all such edits come from one source."""
        others = {self._source_of(edit): edit for edit in reversed(self._summary.edits) if not edit.can_take_back}
        return next(iter(others.values())) if len(others) == 1 else None

    def _source_of(self, edit: PageEdit | None) -> str | None:
        if not (diff := self.setting.diff):
            return None
        if not edit or edit.kind == "untraced":
            return diff.only_source
        return diff.source_of(edit, self.screen.target.route)

    async def _note(
        self, harm: Harm | None, edit: PageEdit | None, element: Named, view: View, probe: int | None
    ) -> None:
        found = _Found(harm, edit, element.label if harm else "")
        if known := self._sightings.get(found):
            self._sightings[found] = evolve(known, views=(*known.views, view))
            return
        seen = Sighting(harm=harm, edit=edit, source=self._source_of(edit), element=element.label, views=(view,))
        subject = seen.whole_rule or seen.cause
        if (folder := self.setting.pictures) and self.setting.pictured.get(subject, self.rank + 1) > self.rank:
            self.setting.pictured[subject] = self.rank
            file = folder / f"{self.rank + 1}-{len(self._sightings) + 1}.png"
            seen = evolve(seen, picture=await self.stage.picture(probe, element, file))
        self._sightings[found] = seen


def _may_be_restored(edit: PageEdit, words: Set[str]) -> bool:
    if edit.kind != "attribute" or edit.property == "class":
        return edit.can_take_back
    was, now = (set((side or "").split(";")) for side in (edit.was, edit.now))
    names = {part.partition(":")[0].replace("-", "").strip() for part in was ^ now}
    return edit.property == "style" and any(word.replace("-", "").lower() in names for word in words)


def _with_line(source: str | None) -> str | None:
    return source if source and re.search(r":\d+$", source) else None
