"""The loop: workers take rounds until the app is good enough. It knows no platform and no worker."""

from collections.abc import Sequence

from attrs import frozen

from trueup import Brief, Worker
from trueup_implement._rounds.rounds import Outcome, Rounds

_NO_ROUND = Outcome("unchanged")


@frozen(kw_only=True)
class Loop:
    rounds: Rounds
    task: str
    max_rounds: int
    """The most rounds for each worker."""
    threshold: float

    async def run(self, chain: Sequence[Worker]) -> None:
        """Each worker takes what those before it left. A deterministic one runs again after later ones' rounds."""
        for number, worker in enumerate(chain):
            finishers = [worker for worker in chain[:number] if worker.deterministic]
            outcome = _NO_ROUND
            for turn in range(self.max_rounds):
                # The task may ask for more than the design shows, so whoever is asked first always gets to read it.
                if self._is_done(worker) and (number or turn or worker.deterministic):
                    break
                outcome = await self._round(worker, outcome)
                for finisher in finishers if outcome.status == "kept" else ():
                    if not self._is_done(finisher):
                        await self._round(finisher, _NO_ROUND)
                if self._is_exhausted(worker, outcome):
                    break

    def _is_done(self, worker: Worker) -> bool:
        best = self.rounds.best
        if best.score is None:
            return worker.deterministic and not best.findings
        return not best.findings or best.score >= (100 if worker.deterministic else self.threshold)

    def _is_exhausted(self, worker: Worker, outcome: Outcome) -> bool:
        if worker.deterministic:
            return outcome.status != "kept"
        # With no score, nothing says that the task needs doing again, unless some of it was refused.
        return not outcome.refusals and (outcome.status == "unchanged" or self.rounds.best.score is None)

    async def _round(self, worker: Worker, last: Outcome) -> Outcome:
        rounds, best = self.rounds, self.rounds.best
        rounds.count += 1
        many = len(best.findings)
        rounds.run.progress(f"Round {rounds.count}: {worker.name} has {many} finding{'s' * (many != 1)} to close")
        await rounds.begin()
        await worker.work(
            Brief(
                run=rounds.run,
                app=rounds.app,
                task=self.task,
                findings=(*last.errors, *best.findings),
                may_edit=rounds.workspace.may_edit,
                shots=best.shots,
                design_shots=best.design_shots,
                guidance=() if worker.deterministic else tuple(rounds.hooks.trueup_guidance(run=rounds.run)),
                refusals=last.refusals,
            )
        )
        return await rounds.end(deterministic=worker.deterministic)
