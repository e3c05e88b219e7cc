"""The loop: capture, critique, work, gate, reload. It knows no platform and no worker."""

from anyio.to_thread import run_sync
from attrs import define, field

from trueup._errors import TrueupError, explain, leaves
from trueup._gate import decide
from trueup._hookspecs import Hooks
from trueup._look import Look, look
from trueup._values import Brief, Change, Run, Worker
from trueup._workspace import Workspace


@define(kw_only=True)
class Loop:
    hooks: Hooks
    run: Run
    app: object
    workspace: Workspace
    worker: Worker
    task: str
    rounds: int = 0
    escalations: list[str] = field(factory=list)

    async def realign(self, most_rounds: int, threshold: float) -> tuple[Look, Look]:
        """Returns the first look and the best. The workspace is left with the edits of the best."""
        self.run.progress("Measuring the app")
        first = best = await look(self.hooks, self.run, self.app, "before")
        if first.score is not None:
            self.run.progress(f"The score is {first.score}")
        try:
            while self.rounds < most_rounds and not self._satisfied(best, threshold):
                self.rounds += 1
                if not (changes := await self._work(best)):
                    break
                now = await self._measure(changes)
                if now and self._is_worth_keeping(now, best):
                    self.workspace.keep(changes)
                    best = now
                    continue
                await self._drop(changes, harmful=now is None or now.gain_over(best) < 0)
                if self.worker.tireless:
                    break
        except Exception as error:
            if best is first:
                raise
            self.run.warn(f"Round {self.rounds} failed, and the rounds before it were kept. {explain(error)}")
        return first, best

    def _satisfied(self, best: Look, threshold: float) -> bool:
        if best.score is None:
            return self.worker.tireless and not best.findings
        return best.score >= (100 if self.worker.tireless else threshold)

    def _is_worth_keeping(self, now: Look, best: Look) -> bool:
        """A task in words may call for an edit that no score shows. A tireless worker's edit has to show."""
        gain = now.gain_over(best)
        return gain > 0 or (gain == 0 and (not self.worker.tireless or len(now.findings) < len(best.findings)))

    async def _work(self, best: Look) -> list[Change]:
        """Give the worker a turn, and return the changes that the gate lets stay."""
        many = len(best.findings)
        self.run.progress(f"Round {self.rounds}: {self.worker.name} has {many} finding{'s' * (many != 1)} to close")
        await run_sync(self.workspace.begin_turn)
        may_edit = self.workspace.may_edit
        shots = {sight.capture.target.name: sight.capture.shot for sight in best.sights}
        await self.worker.work(
            Brief(run=self.run, app=self.app, task=self.task, findings=best.findings, may_edit=may_edit, shots=shots)
        )
        changes, odd = await run_sync(self.workspace.end_turn)
        for path in odd:
            self.run.warn(f"Reverted {path}: only a plain file of up to 64 MiB may change, and it must stay one.")
        allowed, refused = [], []
        for change in changes:
            verdict = decide(self.hooks, change, self.run.config)
            if verdict.action == "allow":
                allowed.append(change)
                continue
            refused.append(change.path)
            self.run.warn(f"Reverted {change.path}: {verdict.reason}.")
            if verdict.action == "escalate" and change.path not in self.escalations:
                self.escalations.append(change.path)
        self.workspace.undo(refused)
        return allowed

    async def _measure(self, changes: list[Change]) -> Look | None:
        """Look at the edited app. `None` if the edits broke it."""
        now = None
        try:
            await self._reload(changes)
            now = await look(self.hooks, self.run, self.app, f"round-{self.rounds}")
        except* TrueupError as errors:
            self.run.warn(f"Round {self.rounds} broke the app: {next(leaves(errors))}")
        if now and now.score is not None:
            self.run.progress(f"Round {self.rounds}: the score is {now.score}")
        return now

    async def _drop(self, changes: list[Change], *, harmful: bool) -> None:
        if harmful:
            self.run.warn(f"Round {self.rounds} made things worse, and was dropped.")
        self.workspace.undo(change.path for change in changes)
        await self._reload(changes)

    async def _reload(self, changes: list[Change]) -> None:
        if reloading := self.hooks.trueup_reload(app=self.app, paths=[change.path for change in changes]):
            await reloading
