"""One round: a worker's turn of editing, which is gated and measured. The edits that pass are kept."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Self

from anyio.to_thread import run_sync
from attrs import define, evolve, field, frozen

from trueup import Change, Edit, Finding, Run, Trial, TrueupError
from trueup.internal import Hooks, Workspace, first_few, judge_path
from trueup_implement._patch import patch_of
from trueup_implement._rounds.blame import Suspect, is_closed_by
from trueup_implement._rounds.gating import GateResult, Refusal, gate_changes
from trueup_implement._rounds.judging import Judge, Judgement, passing_trials
from trueup_implement._rounds.regressions import RoundHarm, in_words
from trueup_implement._rounds.sifting import Sieve, Sifted
from trueup_runs.internal import Measurement, Observation, emit, emit_measurement, measure

_MAX_NAMED = 12
"""If more edits than this are blamed for one harm, the search did not get to its cause."""


@frozen
class Outcome:
    status: Literal["kept", "dropped", "unchanged"]
    """`kept` if any edit was."""
    refusals: tuple[str, ...] = ()
    errors: tuple[Finding, ...] = ()
    """Why the edits did not compile."""
    refused: tuple[Change, ...] = ()
    """The refused changes to files in scope, each from the file as it was kept to the file as the worker left it."""
    draft: Measurement | None = None
    """The measurement of the worker's files with the refused edits, if one was taken."""
    lowers_score: bool = False
    """Whether an edit was refused only for lowering the score."""


@define(kw_only=True)
class Rounds:
    """The state of a run's rounds. `best` measures the files that were kept, and only those reach the user."""

    hooks: Hooks
    run: Run
    app: object
    workspace: Workspace
    first: Measurement
    best: Measurement
    count: int = 0
    escalations: dict[str, Refusal] = field(factory=dict)
    """By path."""
    edits: list[Edit] = field(factory=list)
    _taken_back: list[tuple[Suspect, RoundHarm, list[Edit]]] = field(factory=list)
    _trials: list[Trial] | None = None
    _held: Sequence[Change] = ()

    @classmethod
    async def start(cls, hooks: Hooks, run: Run, app: object, workspace: Workspace) -> Self:
        run.progress("Measuring the app")
        first = await measure(hooks, run, app, "before")
        if not first.observations:
            raise TrueupError(first.failures[0].reason)
        for failure in first.failures:
            run.warn(f"{failure.reason}\nThat target was left out.")
        run = evolve(run, targets=tuple(observation.capture.target for observation in first.observations))
        if first.score is not None:
            run.progress(f"The score is {first.score}")
        emit_measurement(hooks, run, first)
        return cls(hooks=hooks, run=run, app=app, workspace=workspace, first=first, best=first)

    @property
    def is_holding(self) -> bool:
        """Whether the worker has refused edits to mend."""
        return bool(self._held)

    async def begin(self) -> None:
        """Start a turn. Changes from now on are the worker's, as are those held from the last round."""
        if self._trials is None:
            self._trials = await passing_trials(self.hooks, self.run, self.app)
        await run_sync(self.workspace.begin_turn)
        if self._held:
            await run_sync(self.workspace.write, self._held)

    async def end(self, *, deterministic: bool = False, hold: bool = False, may_lower_score: bool = False) -> Outcome:
        """Gate and judge the turn. A deterministic worker must gain; a task in words may need an edit that does not.

        With `hold`, refused edits are not kept either, but the next turn starts with them, for the worker to mend.
        """
        may_lower_score |= self.run.memo.pop("edits.restore", False)
        gated = await run_sync(gate_changes, self.hooks, self.workspace, self.run)
        judge = Judge(
            hooks=self.hooks, run=self.run, app=self.app, workspace=self.workspace, trials=self._trials or (),
            best=self.best, deterministic=deterministic, may_lower_score=may_lower_score, written=gated.allowed,
        )  # fmt: skip
        mendable = [change for change in gated.in_scope if judge_path(change.path, self.run.config).action == "allow"]
        has_draft = hold and set(mendable) != set(gated.allowed)
        draft = await judge.look(mendable, f"round-{self.count}-draft") if has_draft else None
        sifted = await self._sifted(judge, gated.allowed, hold)
        await judge.show(sifted.kept)  # if this fails too, as on a lost device, the edits were not to blame
        if sifted.kept and sifted.measurement:
            self.workspace.keep(sifted.kept)
            self.best = sifted.measurement
            emit_measurement(self.hooks, self.run, self.best)
        accounts = self.run.memo.pop("edits", [])
        self.edits += [
            edit for edit in accounts if sifted.kept and not any(suspect.is_of(edit) for suspect in sifted.blamed)
        ]
        self._taken_back += [
            (suspect, harm, [*filter(suspect.is_of, accounts)]) for suspect, harm in sifted.blamed.items()
        ]
        outcome = self._outcome(gated, sifted, draft or sifted.whole, hold)
        await self._record(gated, outcome, sifted.measurement or sifted.whole.measurement, hold)
        return outcome

    def add_reasons(self) -> None:
        """Give each finding that is left the reason that a worker has for it, or else the harm that its edit did."""
        observations = (_with_reasons(seen, self._reason_for) for seen in self.best.observations)
        self.best = evolve(self.best, observations=tuple(observations))

    def _reason_for(self, finding: Finding) -> str | None:
        explain = self.run.memo.get("reasons", {}).get(finding.target)
        if reason := explain and explain(finding):
            return str(reason)
        for suspect, harm, edits in reversed(self._taken_back):
            if any(is_closed_by(edit.closes, finding) for edit in edits) or (not edits and suspect.sets(finding)):
                return f"The edit to {suspect} was taken back: {in_words([harm])}."
        return None

    async def _sifted(self, judge: Judge, changes: Sequence[Change], hold: bool) -> Sifted:
        if not changes:
            return Sifted(Judgement(self.best))
        whole = await judge.judge(changes, f"round-{self.count}")
        if whole.measurement and whole.measurement.score is not None:
            self.run.progress(f"Round {self.count}: the score is {whole.measurement.score}")
        sifted = Sifted(whole, changes, whole.measurement)
        must_gain = judge.deterministic and not judge.may_lower_score
        if must_gain and not (whole.measurement and self._has_gained(whole.measurement)):
            return Sifted(whole)
        if whole.harms:
            sifted = await Sieve(judge, f"round-{self.count}", changes, whole).sifted(is_awaited=hold)
        is_idle = must_gain and sifted.measurement and not self._has_gained(sifted.measurement)
        return Sifted(whole, blamed=sifted.blamed) if is_idle else sifted

    def _has_gained(self, now: Measurement) -> bool:
        gain = now.gain_over(self.best)
        return gain > 0 or (gain == 0 and len(now.findings) < len(self.best.findings))

    def _outcome(self, gated: GateResult, sifted: Sifted, draft: Judgement, hold: bool) -> Outcome:
        kept = {change.path: change.after for change in sifted.kept}
        rests = (evolve(change, before=kept.get(change.path, change.before)) for change in gated.in_scope)
        refused = tuple(change for change in rests if change.before != change.after)
        held = {change.path for change in self._held} & {change.path for change in self.workspace.changes()}
        refusals = (evolve(refusal, is_part=True) if refusal.path in held else refusal for refusal in gated.refusals)
        notes = [refusal.to_mend if hold and refusal.is_in_scope else refusal.reverted for refusal in refusals]
        return Outcome(
            "kept" if sifted.kept else "dropped" if gated.allowed else "unchanged",
            (*notes, *self._harm_notes(sifted, hold)),
            draft.errors,
            refused,
            draft.measurement if hold and refused else None,
            any(harm.is_of_score for harm in sifted.blamed.values()),
        )

    def _harm_notes(self, sifted: Sifted, hold: bool) -> list[str]:
        if sifted.whole.harms and not (sifted.kept or hold or self._held):
            edits = first_few([str(suspect) for suspect in sifted.blamed])
            cause = f" To blame: {edits}." if edits else ""
            return [f"Round {self.count} made things worse, and was dropped: {in_words(sifted.whole.harms)}.{cause}"]
        by_harm: dict[RoundHarm, list[str]] = {}
        for suspect, harm in sifted.blamed.items():
            by_harm.setdefault(harm, []).append(str(suspect))
        if not hold:
            return [f"Reverted {first_few(edits)}: {in_words([harm])}." for harm, edits in by_harm.items()]
        # The worker has all its edits. It is told all that they do, and nothing that only a part of them would.
        traced = {harm: edits for harm, edits in by_harm.items() if len(edits) <= _MAX_NAMED}
        kinds = {harm.kind for harm in sifted.whole.harms}
        notes = [f"Fix {first_few(edits)}: {in_words([harm])}." for harm, edits in traced.items() if harm.kind in kinds]
        rest = [harm for harm in sifted.whole.harms if harm.kind not in {known.kind for known in traced}]
        return notes + [f"Fix this{' too' * bool(notes)}: {in_words([harm])}." for harm in rest]

    async def _record(self, gated: GateResult, outcome: Outcome, seen: Measurement | None, hold: bool) -> None:
        """Record the round. Held edits are judged again next round, so their refusal is no warning yet."""
        for change in self._held:
            self.escalations.pop(change.path, None)
        self.escalations |= {refusal.path: refusal for refusal in gated.refusals if refusal.escalated}
        was_held, self._held = self._held, outcome.refused if hold else ()
        for note in (
            [refusal.reverted for refusal in gated.refusals if not refusal.is_in_scope] if hold else outcome.refusals
        ):
            self.run.warn(note)
        if outcome.status != "unchanged" or outcome.refusals or was_held:
            escalated = {refusal.escalated: refusal.reason for refusal in gated.refusals if refusal.escalated}
            facts = {
                "number": self.count,
                "fate": outcome.status,
                "score": seen and seen.score,
                "refusals": outcome.refusals,
                "diff": await run_sync(diff_of, self.workspace.changes(), self.run),
                "escalations": await run_sync(save_escalations, escalated, self.run, self.count),
                "cleared": [change.path for change in was_held if change.path not in self.escalations],
            }
            emit(self.hooks, self.run, "round", **facts)


def _with_reasons(observation: Observation, explain: Callable[[Finding], str | None]) -> Observation:
    critiques = (
        evolve(critique, findings=tuple(evolve(finding, reason=explain(finding)) for finding in critique.findings))
        for critique in observation.critiques
    )
    return evolve(observation, critiques=tuple(critiques))


def diff_of(changes: Sequence[Change], run: Run) -> str:
    return patch_of(changes, run.folder.relative_to(run.root)).decode(errors="replace")


def save_escalations(escalated: Mapping[Change, str], run: Run, number: int) -> list[dict[str, Any]]:
    """Save both sides of each escalated change with the evidence, so that it can be accepted later."""
    entries = []
    for count, (change, reason) in enumerate(escalated.items(), 1):
        sides: dict[str, Path | None] = {"before": None, "after": None}
        for side, content in (("before", change.before), ("after", change.after)):
            if content is not None:
                sides[side] = file = run.evidence / "escalated" / f"{number}-{count}.{side}"
                file.parent.mkdir(exist_ok=True)
                file.write_bytes(content)
        entries.append({"path": change.path, "reason": reason, "diff": diff_of([change], run), **sides})
    return entries
