"""Tries the earlier source on the running app, and keeps what brings its pages back to their approval."""

from collections.abc import Iterator, Mapping, Sequence, Set
from functools import partial
from pathlib import Path

from anyio.to_thread import run_sync
from attrs import define, field

from trueup import Brief, Edit, Target, TrueupError, record_edits
from trueup.internal import ask_git
from trueup_check.internal import Drift, Gate, drifts_of
from trueup_review.internal import sources_since
from trueup_runs.internal import approved_page
from trueup_solver._history.choosing import Chooser, Difference
from trueup_solver._history.reversals import Reversal, reversals_in
from trueup_solver._writing import write_and_reload
from trueup_web.internal import WebApp

_MEMO = "solver.history"


async def restore(brief: Brief, app: WebApp) -> bool:
    """Says whether it wrote an edit. Each earlier version is tried once in a run, and at most one writes in a turn."""
    run = brief.run
    if not (pages := {target: page for target in run.targets if (page := approved_page(run, target))}):
        return False
    if _MEMO not in run.memo:
        run.memo[_MEMO] = await run_sync(sources_since, run.project, list(pages.values()))
    while run.memo[_MEMO]:
        reversals = await run_sync(_reversals, brief, run.memo[_MEMO].pop(0))
        if reversals and (edits := await _Trial(brief, app, pages, reversals).edits()):
            record_edits(run, edits, are_restored=True)
            Gate.of(run, app).note_restored({word for reversal in reversals for word in reversal.words})
            return True
        if not run.memo[_MEMO] and ask_git(run.project, "rev-parse", "--is-shallow-repository") == "true":
            run.warn("This clone may lack the source as it was approved. To get it, run `git fetch --unshallow`.")
    return False


def _reversals(brief: Brief, earlier: Mapping[str, bytes]) -> list[Reversal]:
    files = {path: file for path in earlier if (file := brief.run.folder / path).is_file() and brief.may_edit(file)}
    return [own for path in files for own in reversals_in(brief.run, path, earlier[path], files[path].read_bytes())]


@define
class _Trial:
    brief: Brief
    app: WebApp
    pages: Mapping[Target, Path]
    reversals: Sequence[Reversal]
    _drifts: dict[Difference, Drift] = field(factory=dict)

    async def edits(self) -> list[Edit]:
        self.brief.run.progress("Trying the styles as they were when approved")
        if not (start := await self._look([])):
            return []
        words = {reversal: reversal.words for reversal in self.reversals}
        chosen: dict[Reversal, Set[Difference]] = {}
        try:
            chosen = await Chooser(words, start, self._look).chosen()
        finally:
            await self._write(list(chosen))
        return [self._account(reversal, chosen[reversal]) for reversal in self.reversals if reversal in chosen]

    async def _write(self, taken: Sequence[Reversal]) -> None:
        keys, sources = {reversal.key for reversal in taken}, (reversal.source for reversal in self.reversals)
        contents = {self.brief.run.folder / source.path: source.content(keys) for source in dict.fromkeys(sources)}
        await write_and_reload(self.app, next(iter(self.pages)), contents, may_be_unused=True)

    async def _look(self, taken: Sequence[Reversal]) -> set[Difference] | None:
        authored = sorted({word for reversal in self.reversals for word in reversal.words})
        found: dict[Difference, Drift] = {}
        try:
            await self._write(taken)
            for target, approved in self.pages.items():
                async with self.app.open(target, quietly=True) as page:
                    save = partial(self.app.save_design, page)
                    drifts = await drifts_of(self.brief.run, self.app, target, approved, save, authored)
                found |= {difference: drift for drift in drifts for difference in _differences(drift)}
        except TrueupError:  # it does not compile
            return None
        self._drifts = found | self._drifts
        return set(found)

    def _account(self, reversal: Reversal, closed: Set[Difference]) -> Edit:
        drifts = [drift for difference, drift in self._drifts.items() if difference in closed]
        closes = (
            f"{drift.element.label}: {drift.property_in_view} is {drift.edit.now or 'not set'}, "
            f"want {drift.edit.was or 'not set'}"
            for drift in drifts
        )
        return reversal.account(drifts[0].selector, drifts[0].edit.property, tuple(dict.fromkeys(closes)))


def _differences(drift: Drift) -> Iterator[Difference]:
    edit, page = drift.edit, drift.view.page
    if edit.kind == "style":
        yield Difference((page, edit.subject, edit.context), edit.property)
    elif edit.property != "class":
        yield Difference((page, drift.element.number), edit.property)
    else:
        sides = [(side or "").split() for side in (edit.was, edit.now)]
        # Where several related classes changed, some may have no effect, so none is used as a hint.
        is_plain = max(map(len, sides)) == 1
        for name in sides[0] + sides[1]:
            yield Difference((page, drift.element.number, name), name * is_plain)
