"""Shows the app with some edits, and says what harm they do."""

from collections.abc import Sequence
from itertools import chain

from anyio.to_thread import run_sync
from attrs import define, field, frozen

from trueup import BuildError, Change, Finding, Run, Trial, TrueupError
from trueup.internal import Hooks, Workspace, leaves
from trueup_implement._rounds.regressions import BROKEN, RoundHarm, behaviour_changes, failed, regressions
from trueup_runs.internal import Measurement, measure


@frozen(kw_only=True)
class ListingTrial(Trial):
    """A quick trial, which runs even where other harm was found. Its failure has one line for each harm."""


@frozen
class Judgement:
    measurement: Measurement | None
    """`None` if the app broke."""
    harms: tuple[RoundHarm, ...] = ()
    errors: tuple[Finding, ...] = ()
    """Why the edits did not compile."""


async def passing_trials(hooks: Hooks, run: Run, app: object) -> list[Trial]:
    passing = []
    for trial in chain(*hooks.trueup_trials(run=run, app=app)):
        if failure := await trial.failure():
            run.warn(f"{trial.name} fails before any edit, so it cannot judge one: {failure}")
        else:
            passing.append(trial)
    return passing


@define(kw_only=True)
class Judge:
    """Measures and judges the edits of one round. Changes are against the files of `best`."""

    hooks: Hooks
    run: Run
    app: object
    workspace: Workspace
    trials: Sequence[Trial]
    best: Measurement
    deterministic: bool
    may_lower_score: bool
    written: Sequence[Change]
    """The changes that the workspace has now."""
    _shown: Sequence[Change] = field(factory=tuple)

    async def show(self, changes: Sequence[Change]) -> None:
        """Make the workspace and the app have these changes and no others."""
        await run_sync(
            self.workspace.undo, {change.path for change in self.written} - {change.path for change in changes}
        )
        await run_sync(self.workspace.write, [change for change in changes if change not in self.written])
        paths = sorted({change.path for change in set(changes) ^ set(self._shown)})
        self.written = self._shown = changes
        if paths and (reloading := self.hooks.trueup_reload(app=self.app, paths=paths)):
            await reloading

    async def look(self, changes: Sequence[Change], label: str) -> Judgement:
        """Measure the app with these changes. The only harm that this notices is that the app is broken."""
        now, cause = None, None
        try:
            await self.show(changes)
            now = await self._stable_measurement(label)
        except* TrueupError as errors:
            cause = next(leaves(errors))
        if now is None:
            broken = RoundHarm(BROKEN, f"it broke the app. {cause}")
            return Judgement(None, (broken,), cause.findings if isinstance(cause, BuildError) else ())
        return Judgement(now)

    async def judge(self, changes: Sequence[Change], label: str, traced: RoundHarm | None = None) -> Judgement:
        """Find the harm that the changes do. Once there is some, a slow trial runs only if it is being traced."""
        if not (now := (seen := await self.look(changes, label)).measurement):
            return seen
        found = regressions(now, self.best, follows_design=self.deterministic, may_lower_score=self.may_lower_score)
        harms = [*behaviour_changes(now, self.best), *found]
        for number, trial in enumerate(self.trials):
            is_listing, kind = isinstance(trial, ListingTrial), f"trial {number}"
            if (is_listing or not harms or (traced and traced.kind == kind)) and (failure := await trial.failure()):
                harms += map(failed, failure.splitlines()) if is_listing else [RoundHarm(kind, failure)]
        # What lowers the score is often what does the other harm, which is the easier to trace.
        return Judgement(now, tuple(sorted(harms, key=lambda harm: harm.is_of_score)))

    async def _stable_measurement(self, label: str) -> Measurement:
        """Measure the app, and once more if it misbehaves, since a request can fail by chance."""
        for _ in range(2):
            now = await measure(self.hooks, self.run, self.app, label)
            if now.failures:
                raise TrueupError(now.failures[0].reason)
            if not any(behaviour_changes(now, self.best)):
                break
        return now
