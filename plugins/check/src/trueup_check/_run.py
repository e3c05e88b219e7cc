"""One check: serve the earlier version and freeze its pages, then serve the later one and compare."""

import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path, PurePosixPath

from anyio.to_thread import run_sync
from attrs import define, evolve, field

from trueup import Call, Change, Config, Run, TrueupError
from trueup.internal import ConfigFile, Hooks, decide, first_few, leaves, plugins_of
from trueup_check._comparison import Setting
from trueup_check._freezing import Freezer
from trueup_check._lines import Diff
from trueup_check._pages import DESKTOP, Crawl, by_name, detected_routes, names_of, screens_of
from trueup_check._results import Harm, LogicChange, PageResult, Result, Sighting, View
from trueup_check._sentences import plain_selector
from trueup_check._site import SiteComparison
from trueup_check._toggles import Scripts, scripts_in
from trueup_check._versions import Versions, versions_of
from trueup_reports.internal import Shard, plural
from trueup_runs.internal import measure, plan, read_only
from trueup_web.internal import WebApp

_DEPENDENCIES = {"package-lock.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "Gemfile.lock", "composer.lock"}
_NOT_THE_APP = ("design/", "designs/", *ConfigFile.NAMES, "README", "CHANGELOG", "LICENSE")


async def check(call: Call, project: Path, base: str | None, run_id: str, shard: Shard | None = None) -> Result:
    versions = await run_sync(versions_of, project, base)
    notes = [f"These are links or submodules, and are the same in both: {first_few(versions.skipped)}."]
    result = Result(
        subject=project.name,
        base=versions.base,
        files=tuple(versions.paths),
        not_checked=tuple(notes * bool(versions.skipped)),
    )
    if not versions.changes:
        return result
    warnings: dict[str, None] = {}
    # What a plan warns of is about repairs, or about routes that are opened here anyway.
    planned = await run_sync(partial(plan, project, plugins_of(call), lambda _: None, route=None, designs=()))
    if planned.on_device:
        raise TrueupError("Only web apps can be checked. For an app on a device, use `trueup review` with designs.")
    async with read_only(call, planned, run_id, warnings.setdefault) as run:
        with tempfile.TemporaryDirectory(prefix="trueup-") as folder:
            work = _Check(call, run, versions, Path(folder), shard)
            pages = await work.pages()
        logic = await run_sync(_logic_changes, plugins_of(call).hooks, run, versions.changes)
    return evolve(
        result,
        pages=tuple(pages),
        logic=logic,
        scores=(work.scores.get("before"), work.scores.get("after")),
        not_checked=(*result.not_checked, *dict.fromkeys(work.notes)),
        warnings=tuple(warnings),
    )


@define
class _Check:
    call: Call
    run: Run
    versions: Versions
    folder: Path
    """The folder of frozen pages. They hold all that the pages showed, so it is deleted at the end."""
    shard: Shard | None
    scores: dict[str, int | None] = field(factory=dict)
    notes: list[str] = field(factory=list)

    @property
    def _hooks(self) -> Hooks:
        return plugins_of(self.call).hooks

    async def pages(self) -> list[PageResult]:
        scripts = await run_sync(scripts_in, self.run.folder)
        await run_sync(partial(self.versions.write, self.run, earlier=True))
        before = await self._earlier(scripts)
        await run_sync(partial(self.versions.write, self.run, earlier=False))
        setting = Setting(toggles=scripts.toggles, diff=Diff(self.versions.changes), pictures=self.run.evidence)
        app, failure = None, None
        try:
            async with plugins_of(self.call).serving(self.run) as app:
                pages = await self._later(_web(app), before, setting)
        except* TrueupError as errors:
            failure = next(leaves(errors))
        if failure and app:
            raise failure
        if failure:
            assert setting.diff
            harm = Harm("app-fails", str(failure))
            broken = Sighting(harm=harm, source=setting.diff.only_source, views=(View("/", DESKTOP),))
            return [PageResult(page="/", fate="failed", sightings=(broken,))]
        self.notes += [*before.notes, *([] if self.shard else _unseen(setting, self.versions.paths, pages))]
        return pages

    async def _earlier(self, scripts: Scripts) -> Crawl:
        commit = self.versions.base[:12]
        self.run.progress(f"Looking at the app as it was at {commit}")
        failure = None
        try:
            async with plugins_of(self.call).serving(self.run) as served:
                app = _web(served)
                crawl = Crawl(Freezer(app, self.folder, scripts.may_follow_window), names_of(self.versions.paths))
                routes = await run_sync(detected_routes, self._hooks, self.run)
                await crawl.run(screens_of(self.run.targets, app.width_of), routes)
                await self._score(app, "before")
        except* TrueupError as errors:
            failure = str(next(leaves(errors)))
        if not failure and all(page.failure for page in crawl.frozen.values()):
            failure = next(iter(crawl.frozen.values())).failure
        if failure:
            raise TrueupError(f"The app as it was at {commit} cannot be looked at, so nothing was compared. {failure}")
        return crawl

    async def _later(self, app: WebApp, before: Crawl, setting: Setting) -> list[PageResult]:
        screens = by_name(before.screens)
        screens = screens[self.shard.number - 1 :: self.shard.total] if self.shard else screens
        self.run.progress(f"Comparing {plural(len(screens), 'page')}")
        freezer = evolve(before.freezer, app=app)
        site = SiteComparison(
            before=before, freezer=freezer, setting=setting, screens=screens, progress=self.run.progress
        )
        pages = await site.run(self.versions.paths, await run_sync(detected_routes, self._hooks, self.run))
        self.notes += site.notes
        await self._score(app, "after")
        return pages

    async def _score(self, app: WebApp, label: str) -> None:
        designed = tuple(target for target in self.run.targets if self.run.designs.get(target.name))
        if designed and not (self.shard and self.shard.number > 1):
            self.scores[label] = (await measure(self._hooks, evolve(self.run, targets=designed), app, label)).score


def _web(app: object) -> WebApp:
    if not isinstance(app, WebApp):
        raise TrueupError("Only web apps can be checked.")
    return app


def _unseen(setting: Setting, paths: Sequence[str], pages: Sequence[PageResult]) -> Iterator[str]:
    """Notes about the edits that were never put to the test."""
    if selectors := sorted(map(plain_selector, setting.unreached - setting.reached)):
        yield f"These edited rules apply to nothing on these pages, unless a script adds it: {first_few(selectors)}."
    if setting.unseen_media:
        yield f"The edits under these conditions may not have been seen: {first_few(sorted(setting.unseen_media))}."
    blamed = {seen.source.partition(":")[0] for page in pages for seen in page.sightings if seen.source}
    idle = [path for path in paths if path not in setting.reached | blamed and not path.startswith(_NOT_THE_APP)]
    if idle:
        yield f"Nothing on these pages was traced to the edits in {first_few(idle)}."
    if any(PurePosixPath(path).name in _DEPENDENCIES for path in paths):
        yield "The dependencies changed, and both versions ran with those that are installed now."


def _logic_changes(hooks: Hooks, run: Run, changes: Sequence[Change]) -> tuple[LogicChange, ...]:
    """The files whose logic changed, by the gates. The config's limits on what a worker may edit are lifted."""
    everything = ("**", *("../" * depth + "**" for depth in range(1, len(run.folder.relative_to(run.root).parts) + 1)))
    config: Config = evolve(run.config, allow=everything, deny=(), ambiguous=())
    judged = [change for change in changes if not change.path.startswith(_NOT_THE_APP)]
    verdicts = [(change, decide(hooks, change, config, run)) for change in judged]
    return tuple(
        LogicChange(source=f"{change.path}:{verdict.line}" if verdict.line else change.path, reason=verdict.reason)
        for change, verdict in verdicts
        if verdict.action != "allow"
    )
