"""Removes the edits to blame from a harmful round, and keeps the rest."""

import shutil
from collections.abc import Mapping, Sequence, Set

from anyio.to_thread import run_sync
from attrs import field, frozen

from trueup import Change
from trueup.internal import decide
from trueup_implement._rounds.blame import Bisection, Split, Suspect
from trueup_implement._rounds.judging import Judge, Judgement
from trueup_implement._rounds.regressions import BROKEN, RoundHarm
from trueup_runs.internal import Measurement

_REFUSED = Judgement(None, (RoundHarm(BROKEN, "the gates refuse it without the edit that did harm"),))


@frozen
class Sifted:
    whole: Judgement
    kept: Sequence[Change] = ()
    measurement: Measurement | None = None
    """The measurement of `kept`."""
    blamed: Mapping[Suspect, RoundHarm] = field(factory=dict)


class Sieve:
    """Tries subsets of a round's edits. Each is gated and judged as the whole was."""

    def __init__(self, judge: Judge, label: str, changes: Sequence[Change], whole: Judgement) -> None:
        self._judge, self._label, self._changes, self._whole = judge, label, changes, whole
        self._split = Split(judge.hooks, changes, judge.run.config)
        self._tried = {frozenset(changes): whole, frozenset(): Judgement(judge.best)}
        self._labels: dict[frozenset[Change], str] = {}

    async def sifted(self, *, is_awaited: bool) -> Sifted:
        """Find the edits to blame and those to keep. With `is_awaited`, the worker will fix what is blamed."""
        blamed = await Bisection(self._split.suspects, self._harms_without, is_awaited).blamed(self._whole.harms)
        for suspect, harm in list(blamed.items()):
            wider = dict.fromkeys(self._split.rule_of(suspect), harm) | blamed
            blamed = wider if await self._does_as_well(wider.keys(), blamed.keys()) else blamed
        kept = self._split.without(blamed.keys())
        for part in self._labels.keys() - {frozenset(kept)}:
            shutil.rmtree(self._judge.run.evidence / self._labels[part], ignore_errors=True)
        return Sifted(self._whole, kept, self._tried[frozenset(kept)].measurement if kept else None, blamed)

    async def _does_as_well(self, wider: Set[Suspect], narrower: Set[Suspect]) -> bool:
        """Whether reverting `wider` does as well. The rest of a harmful new rule stays only if it gains something."""
        one, other = await self._without(wider), await self._without(narrower)
        if one.harms or not (one.measurement and other.measurement):
            return False
        return one.measurement.gain_over(other.measurement) >= 0

    async def _harms_without(self, suspects: Set[Suspect], traced: RoundHarm) -> Sequence[RoundHarm]:
        return (await self._without(suspects, traced)).harms

    async def _without(self, suspects: Set[Suspect], traced: RoundHarm | None = None) -> Judgement:
        if (part := frozenset(changes := self._split.without(suspects))) not in self._tried:
            if not await run_sync(self._are_allowed, part.difference(self._changes)):
                return _REFUSED
            self._judge.run.progress("Looking for the edit to blame")
            self._labels[part] = f"{self._label}-part-{len(self._labels) + 1}"
            self._tried[part] = await self._judge.judge(changes, self._labels[part], traced)
        return self._tried[part]

    def _are_allowed(self, changes: Set[Change]) -> bool:
        hooks, run = self._judge.hooks, self._judge.run
        return all(decide(hooks, change, run.config, run).action == "allow" for change in changes)
