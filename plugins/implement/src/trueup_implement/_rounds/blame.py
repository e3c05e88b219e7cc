"""Finds the edits that are to blame for a round's harm, by bisecting its hunks."""

import math
import re
from collections.abc import Awaitable, Callable, Iterator, Sequence, Set
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Literal

import anyio
from attrs import define, evolve, field, frozen

from trueup import Change, Config, Edit, Finding, TextFile, TrueupError
from trueup.internal import STYLESHEETS, Hooks, Hunk, Hunks
from trueup_implement._rounds.regressions import RoundHarm

_MAX_STEPS = 40
"""The most bisection steps, each as slow as a check. One culprit in 250 hunks takes 8, so this finds about five."""
_MAX_SECONDS = {False: 600, True: 45}
"""When the search gives up, as where each step runs a test suite. The key is whether a worker is waiting to fix the
edits: it is told the harm either way, and loses nothing if more of them are named.
"""
_MAX_BYTES = 1 << 20
"""A larger file is a bundle or a picture, and is kept or reverted whole."""
_LONGEST_QUOTE = 80


@frozen(eq=False)
class Suspect:
    """One edit of a round."""

    path: str
    key: object = None
    """The key of its hunks. `None` stands for the whole file."""
    line: int | None = None
    words: str = ""

    def is_of(self, edit: Edit) -> bool:
        """Whether this is the edit that a worker reported. Lines of a stylesheet may have moved since."""
        path, _, line = edit.source.rpartition(":")
        if path != self.path or self.key is None:
            return path == self.path
        if not path.endswith(STYLESHEETS):
            return line == str(self.line)
        return bool(
            re.search(rf"`{re.escape(edit.property)}: ?{re.escape((edit.now or edit.was or '')[:30])}", self.words)
        )

    def sets(self, finding: Finding) -> bool:
        """Whether it is an edit of the finding's property, in the file that decides it."""
        is_there = (finding.source or "").rpartition(":")[0] == self.path
        return is_there and (self.key is None or f"`{finding.property}:" in self.words)

    def __str__(self) -> str:
        return f"{self.path}:{self.line} ({self.words})" if self.line else self.path


class Split:
    """A round's changes, split into single edits. Stylesheets come last, and so are suspected first."""

    def __init__(self, hooks: Hooks, changes: Sequence[Change], config: Config) -> None:
        ordered = sorted(changes, key=lambda change: change.path.endswith(STYLESHEETS))
        self._hunks = {change: _hunks_of(hooks, change, config) for change in ordered}
        self.suspects = [suspect for change, hunks in self._hunks.items() for suspect in _suspects(change.path, hunks)]

    def rule_of(self, suspect: Suspect) -> list[Suspect]:
        """If the suspect is a declaration of a new rule, all that rule's declarations."""
        keys = next((own for hunks in self._hunks.values() for own in rules_in(hunks) if suspect.key in own), set())
        return [suspect for suspect in self.suspects if suspect.key in keys]

    def without(self, suspects: Set[Suspect]) -> list[Change]:
        changes = []
        for change, hunks in self._hunks.items():
            keys = {suspect.key for suspect in suspects if suspect.path == change.path}
            if not keys:
                changes.append(change)
            elif any(hunk.key not in keys for hunk, _ in hunks.edits()):
                changes.append(
                    evolve(change, after=TextFile.decode(change.after or b"").encode(hunks.text(without=keys)))
                )
        return [change for change in changes if change.after != change.before]


def _hunks_of(hooks: Hooks, change: Change, config: Config) -> Hunks:
    """A change's hunks. Code that no guard reads is not split, as half a change would be code that nobody wrote."""
    if change.after is None or max(len(change.before or b""), len(change.after)) > _MAX_BYTES:
        return Hunks()
    with suppress(TrueupError, UnicodeEncodeError, RecursionError):
        old, new = TextFile.decode(change.before or b""), TextFile.decode(change.after)
        new.encode(old.text)
        if "\0" not in new.text and (change.path.endswith(STYLESHEETS) or not config.is_unguarded(change.path)):
            hunks = hooks.trueup_internal_hunks(path=change.path, before=old.text, after=new.text)
            return by_lines(old.text, new.text) if hunks is None else hunks
    return Hunks()


def _suspects(path: str, hunks: Hunks) -> list[Suspect]:
    firsts: dict[object, Suspect] = {}
    for hunk, line in hunks.edits():
        firsts.setdefault(hunk.key, Suspect(path, hunk.key, line, _quoted(hunk)))
    return list(firsts.values()) or [Suspect(path)]


def _quoted(hunk: Hunk) -> str:
    new = hunk.new.text().split()
    words = " ".join(new or hunk.old.split())
    return f"{'' if new else 'removes '}`{words[:_LONGEST_QUOTE]}{'...' * (len(words) > _LONGEST_QUOTE)}`"


class _OutOfTimeError(Exception):
    pass


@define
class Bisection:
    suspects: Sequence[Suspect]
    harms_without: Callable[[frozenset[Suspect], RoundHarm], Awaitable[Sequence[RoundHarm]]]
    """Returns the harms of the round without those edits. It is told which harm is being traced."""
    is_awaited: bool = False
    _deadline: float = math.inf
    _seen: dict[frozenset[Suspect], Sequence[RoundHarm]] = field(factory=dict)

    async def blamed(self, harms: Sequence[RoundHarm]) -> dict[Suspect, RoundHarm]:
        """Edits without which the round does no harm, each with the harm that it did. At worst, all of them."""
        self._seen = {frozenset(): harms, frozenset(self.suspects): ()}
        blamed: dict[Suspect, RoundHarm] = {}
        left, self._deadline = harms, anyio.current_time() + _MAX_SECONDS[self.is_awaited]
        with suppress(_OutOfTimeError):
            while left and len(self._seen) < _MAX_STEPS:
                blamed[await self._culprit(frozenset(blamed), left[0])] = left[0]
                left = await self._harms(frozenset(blamed), left[0])
        if left:
            fewest = min((out for out, found in self._seen.items() if not found), key=len)
            return {suspect: blamed.get(suspect, harms[0]) for suspect in self.suspects if suspect in fewest}
        # One that was blamed early may only have worked with the true culprit.
        for suspect in list(blamed)[:-1]:
            if not await self._harms(frozenset(blamed) - {suspect}, blamed[suspect]):
                del blamed[suspect]
        return blamed

    async def _culprit(self, out: frozenset[Suspect], harm: RoundHarm) -> Suspect:
        """Bisect for the edit behind a harm. Half a rewrite often does a similar harm, so only the very same counts."""
        left = [suspect for suspect in self.suspects if suspect not in out]
        while len(left) > 1:
            if anyio.current_time() > self._deadline:
                raise _OutOfTimeError
            first, last = left[: len(left) // 2], left[len(left) // 2 :]
            fate = await self._fate(harm, out.union(last))
            other = await self._fate(harm, out.union(first)) if fate == "unclear" else None
            if fate == "gone":
                left = last
            elif other == "gone":
                left = first
            elif other == "same":
                left, out = last, out.union(first)
            else:
                left, out = first, out.union(last)
        return left[0]

    async def _fate(self, harm: RoundHarm, out: frozenset[Suspect]) -> Literal["gone", "same", "unclear"]:
        found = await self._harms(out, harm)
        if harm in found:
            return "same"
        return "unclear" if any(other.kind == harm.kind or other.hides_others for other in found) else "gone"

    async def _harms(self, out: frozenset[Suspect], traced: RoundHarm) -> Sequence[RoundHarm]:
        if out not in self._seen:
            self._seen[out] = await self.harms_without(out, traced)
        return self._seen[out]


def rules_in(hunks: Hunks) -> Iterator[set[object]]:
    """The keys of the hunks right inside each hunk that has no key, such as a new rule."""
    for other in (hunk for hunk in hunks if isinstance(hunk, Hunk)):
        if other.key is None:
            yield {inner.key for inner in other.new if isinstance(inner, Hunk)} - {None}
        yield from rules_in(other.new)


def by_lines(before: str, after: str) -> Hunks:
    """Hunks for a language that no plugin knows: one for each line, unless lines replace more or fewer lines."""
    old, new = before.splitlines(keepends=True), after.splitlines(keepends=True)
    hunks = Hunks()
    for kind, start, end, new_start, new_end in SequenceMatcher(None, old, new).get_opcodes():
        gone, come = old[start:end], new[new_start:new_end]
        if kind == "equal":
            hunks += come
        elif not gone or len(gone) == len(come):
            hunks += [Hunk(was, [now]) for was, now in zip(gone or [""] * len(come), come, strict=True)]
        else:
            hunks.append(Hunk("".join(gone), come))
    return hunks


def is_closed_by(closes: Sequence[str], finding: Finding) -> bool:
    """Whether an edit's `closes` names that difference, on its target."""
    ending = f"] {finding.element}: {finding.property}"
    return any(line.endswith(ending) and f", {finding.target}, " in f", {line[1 : -len(ending)]}, " for line in closes)
