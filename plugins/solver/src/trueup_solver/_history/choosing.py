"""Finds which source changes to revert so that pages match their approved look, with few reloads of the app."""

from collections import Counter
from collections.abc import Awaitable, Callable, Mapping, Sequence, Set
from typing import Generic, NamedTuple, TypeVar

from attrs import define, field

_MAX_LOOKS = 40
"""The most reloads. It takes about this many to find five culprits among a hundred changes with no hints."""

Candidate = TypeVar("Candidate")


class Difference(NamedTuple):
    """One class or declaration by which a page differs from its approval."""

    key: object
    """Identifies the difference, whichever wrong value it has."""
    word: str
    """A class or property name that the responsible source change is likely to contain."""


@define
class Chooser(Generic[Candidate]):
    words: Mapping[Candidate, Set[str]]
    start: Set[Difference]
    look: Callable[[Sequence[Candidate]], Awaitable[Set[Difference] | None]]
    """Reverts the given changes and returns what still differs, or `None` if the app is broken."""
    _taken: list[Candidate] = field(factory=list)
    _left: Set[Difference] = frozenset()
    _needed: dict[Candidate, Set[Difference]] = field(factory=dict)
    _looks: int = 0

    async def chosen(self) -> dict[Candidate, Set[Difference]]:
        """The changes to revert, each with the differences it fixes. The set was tried, and brought pages closer."""
        self._left = self.start
        likely = [candidate for candidate in self.words if self._named(candidate, self.start)]
        others = [candidate for candidate in self.words if candidate not in likely]
        # Two changes may hide each other, so revert them all together, and then drop those that are not needed.
        for tried in ([likely] if likely else []) + ([likely + others] if others else []):
            if self._left and (left := await self.look(tried)) is not None:
                self._taken, self._left = tried, left
        if self._left == self.start:
            return {}
        await self._drop_unneeded([candidate for candidate in others if candidate in self._taken])
        self._needed |= self._evident()
        await self._drop_unneeded(
            [candidate for candidate in likely if candidate not in self._needed], is_each_likely=True
        )
        left = self._left if len(self._taken) == len(self._needed) else await self.look(list(self._needed))
        return self._needed if left is not None and len(left) < len(self.start) else {}

    def _named(self, candidate: Candidate, differences: Set[Difference]) -> set[Difference]:
        return {difference for difference in differences if difference.word in self.words[candidate]}

    def _evident(self) -> dict[Candidate, Set[Difference]]:
        """The candidates that alone mention a difference which is now fixed. None, if a new difference has appeared."""
        closed = {*self.start}.difference(self._left, *self._needed.values()) if self._left <= self.start else set()
        named = {candidate: self._named(candidate, closed) for candidate in self._taken}
        counts = Counter(difference for own in named.values() for difference in own)
        return {
            candidate: own
            for candidate, own in named.items()
            if candidate not in self._needed and any(counts[difference] == 1 for difference in own)
        }

    async def _drop_unneeded(self, group: list[Candidate], *, is_each_likely: bool = False) -> None:
        """Drop the candidates that are not needed, by bisection. With `is_each_likely`, try them one at a time."""
        if not group or self._looks >= _MAX_LOOKS:
            return
        if is_each_likely:
            for candidate in group:
                await self._drop_unneeded([candidate])
            return
        self._looks += 1
        rest = [candidate for candidate in self._taken if candidate not in group]
        left = await self.look(rest) if rest else self.start
        if left is not None and (left <= self._left or (len(group) == 1 and len(left) <= len(self._left))):
            self._taken, self._left = rest, left
        elif len(group) > 1:
            await self._drop_unneeded(group[: len(group) // 2])
            await self._drop_unneeded(group[len(group) // 2 :])
        elif left is not None:
            self._needed[group[0]] = left - self._left
