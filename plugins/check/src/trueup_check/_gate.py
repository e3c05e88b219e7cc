"""Runs the check in each round of a repair: the app after a worker's edits, against the app at the start."""

import tempfile
from collections.abc import Mapping, Set
from pathlib import Path
from typing import NamedTuple, Self

from anyio.to_thread import run_sync
from attrs import evolve

from trueup import Run, Target
from trueup.internal import hooks_of
from trueup_check._approved import approved_scene
from trueup_check._comparison import Comparison, Setting
from trueup_check._freezing import Freezer, Frozen, scheme_of
from trueup_check._health import Intent
from trueup_check._pages import Crawl, Screen, by_name, detected_routes, screens_of
from trueup_check._results import Harm, View
from trueup_check._sentences import circumstances, harm_in_words
from trueup_check._site import SiteComparison
from trueup_check._stage import Stage
from trueup_check._toggles import Scripts, scripts_in
from trueup_runs.internal import approved_page
from trueup_web.internal import WebApp

_MEMO = "check.gate"
_OF_PAINT = {"contrast", "mark-contrast", "state-lost", "states-merged", "unmarked"}


class Regression(NamedTuple):
    harm: Harm
    view: View
    target: Target
    """The run's target that is nearest to the view, or else one that opens the page."""

    @property
    def is_plain(self) -> bool:
        """Whether the target shows it with no more than a change of width."""
        return self.view.state is None and self.view.scheme == scheme_of(self.target)

    def __str__(self) -> str:
        where = f"at {self.view.width} px wide{circumstances(self.view)}"
        return f"{where}, '{self.target.name}' {harm_in_words(self.harm)}"


class Gate:
    def __init__(self, run: Run, app: WebApp) -> None:
        self._run = run
        self._app = app
        self._folder = tempfile.TemporaryDirectory(prefix="trueup-")
        app.on_close(self._folder.cleanup)
        self._start: tuple[Crawl, Scripts] | None = None
        self._last: tuple[Mapping[str, bytes | None], SiteComparison, list[Regression]] | None = None
        self._approved: dict[str, set[Harm]] = {}
        self._restored: tuple[Mapping[str, bytes | None], Set[str]] | None = None

    @classmethod
    def of(cls, run: Run, app: WebApp) -> Self:
        if _MEMO not in run.memo:
            run.memo[_MEMO] = cls(run, app)
        gate: Self = run.memo[_MEMO]
        return gate

    def note_restored(self, words: Set[str]) -> None:
        """Note that the last edits restored approved styles with those classes and properties, and did no more."""
        self._restored = self._app.edits, words

    async def failure(self) -> str | None:
        """The regressions as text, or `None`. The first call, before any edit, only freezes the pages."""
        if not self._start:
            await self._freeze()
            return None
        firsts: dict[Harm, Regression] = {}
        for regression in await self.regressions():
            harm = regression.harm
            firsts.setdefault(harm if harm.kind == "state-lost" else evolve(harm, key=harm.subject), regression)
        return "\n".join(map(str, firsts.values())) or None

    async def regressions(self) -> list[Regression]:
        """The regressions with the files as they are now, except those that the designs ask for."""
        if not self._start:  # the plugin is switched off
            return []
        if not (self._last and self._last[0] == self._app.edits):
            self._last = await self._compared()
        _, site, found = self._last
        intent = Intent.of(self._run, site.healths)
        return [
            regression
            for regression in found
            if not intent.excuses(regression.harm, is_as_designed=regression.is_plain)
        ]

    async def _freeze(self) -> None:
        run, app = self._run, self._app
        run.progress("Looking at the app's other pages")
        scripts = await run_sync(scripts_in, run.folder)
        crawl = Crawl(Freezer(app, Path(self._folder.name), scripts.may_follow_window))
        await crawl.run(screens_of(run.targets, app.width_of), await run_sync(detected_routes, hooks_of(run), run))
        self._start = crawl, scripts

    async def _compared(self) -> tuple[Mapping[str, bytes | None], SiteComparison, list[Regression]]:
        assert self._start
        (crawl, scripts), edits = self._start, self._app.edits
        restored = self._restored[1] if self._restored and self._restored[0] == edits else None
        setting = Setting(toggles=scripts.toggles, is_repair=True, restored=restored)
        site = SiteComparison(before=crawl, freezer=crawl.freezer, setting=setting, screens=by_name(crawl.screens))
        found = []
        for page in await site.run(list(edits)):
            screen = crawl.screens[page.page]
            for harm, view in ((seen.harm, view) for seen in page.sightings for view in seen.views):
                nearest = min(screen.targets, key=lambda own: abs(self._app.width_of(own) - view.width), default=None)
                found += [Regression(harm, view, nearest or screen.target)] if harm else []
        return edits, site, await self._unapproved(found, crawl, setting)

    async def _unapproved(self, found: list[Regression], crawl: Crawl, setting: Setting) -> list[Regression]:
        """Drops the harms that an approved page has too, and the same harms on pages that have no approval."""
        screens = {regression.view.page: crawl.screens[regression.view.page] for regression in found}
        for name, screen in screens.items():
            if name not in self._approved:
                self._approved[name] = await self._harms_of_approval(screen, crawl, evolve(setting, restored=None))
        for own in found if setting.restored is not None else ():  # approved colours are no harm
            if own.harm.kind in _OF_PAINT and approved_page(self._run, own.target):
                self._approved[own.view.page].add(own.harm)
        excused = [own for own in found if own.harm in self._approved[own.view.page]]
        kinds = {(own.harm.kind, own.harm.other, own.view.scheme) for own in excused}
        return [
            own
            for own in found
            if own not in excused
            and (approved_page(self._run, own.target) or (own.harm.kind, own.harm.other, own.view.scheme) not in kinds)
        ]

    async def _harms_of_approval(self, screen: Screen, crawl: Crawl, setting: Setting) -> set[Harm]:
        """The harms that would be reported if the page went back to its approved version."""
        folder, start = crawl.freezer.folder, crawl.frozen[screen.name]
        scenes = {
            (self._app.width_of(target), scheme_of(target)): approved_scene(page, folder)
            for target in screen.targets
            if (page := approved_page(self._run, target))
        }
        if not (scenes and start.scenes):
            return set()
        widths = sorted({width for width, _ in scenes}, reverse=True)
        async with Stage.open(self._app, folder) as stage:
            comparison = Comparison(stage=stage, setting=setting, screen=screen, widths=widths, rank=0)
            result = await comparison.of(start, Frozen(scenes=scenes))
        return {seen.harm for seen in result.sightings if seen.harm}
