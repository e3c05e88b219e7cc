"""Takes the logic edits out of a file that was so rewritten that its lines no longer pair with the old ones."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence, Set
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import pairwise

from attrs import evolve, frozen

from trueup_guard._compare import Difference
from trueup_guard._parts import UnparsableError
from trueup_guard._splitting.reversals import Splice, reversals
from trueup_guard._splitting.salvage import LINE, MAX_LINES
from trueup_guard._splitting.tags import phrases

_MAX_CHARACTERS = 4_000_000
"""The most characters read over all attempts on one file. It takes a few seconds to read this many."""
_COUNTING = 0.1
"""The cost of counting a file's phrases, as a share of the cost of parsing it."""
_IMPORT = re.compile(r"""^[ \t]*import\b([^;"']*)\bfrom\s*["'].*\n""", re.M)
_WORD = re.compile(r"\w+")
_SHORTEST_PHRASE = 3
"""Letters. A shorter phrase would be found inside many others."""


@frozen
class Distance:
    """How far a file's logic is from the old one's."""

    objection: Difference | None
    size: int
    old_lines: Set[int]
    new_lines: Set[int]


class Repair:
    def __init__(self, before: str, after: str, distance: Callable[[str], Distance]) -> None:
        self._before, self._after, self._distance = before, after, distance
        self._readings = _MAX_CHARACTERS / max(len(after), 1)
        self._failed: set[tuple[str, ...]] = set()
        sides = [phrases(text) for text in (before, after)]
        self._phrases = [phrase for phrase in {*sides[0], *sides[1]} if len(phrase) >= _SHORTEST_PHRASE]
        old, new = self._counts(before), self._counts(after)
        self._least, self._most = old & new, old | new
        self._steps: list[str] = []

    def text(self) -> str | None:
        """The worker's file with no edit of logic left, if each could be taken out."""
        steps, now = [text := self._after], self._distance(self._after)
        while now.objection:
            if text.count("\n") > MAX_LINES or not (nearer := next(self._nearer(text, now), None)):
                return None
            text, now = nearer
            steps.append(text)
        self._steps = steps
        return text

    def objections(self, between: Callable[[str, str], Difference | None]) -> list[Difference]:
        """An objection for each edit that `text` took out, with lines of the whole old and new files."""
        found = []
        for worse, better in pairwise(self._steps):
            if objection := between(better, worse):
                texts = (better, self._before) if objection.verb == "removes" else (worse, self._after)
                found.append(evolve(objection, line=_same_line(objection.line, *texts)))
        return list({(difference.verb, difference.line): difference for difference in found}.values())

    def _with_imports(self, text: str) -> str:
        """Restores the imports of pictures or styles that restored code needs, if the worker removed them."""
        lost = (found for found in _IMPORT.finditer(self._before) if found[0] not in text)
        revived = Counter(_WORD.findall(text)) - Counter(_WORD.findall(self._after))
        imported = {name for found in _IMPORT.finditer(text) for name in _WORD.findall(found[1])}
        needed = "".join(found[0] for found in lost if (revived.keys() - imported) & {*_WORD.findall(found[1])})
        start = found.start() if (found := _IMPORT.search(text)) else 0
        return text[:start] + needed + text[start:]

    def _nearer(self, text: str, now: Distance) -> Iterator[tuple[str, Distance]]:
        for group in reversals(self._before, text, now.old_lines, now.new_lines):
            if self._readings <= 0:
                return
            if better := [attempt for attempt in self._tried(text, group) if attempt[1].size < now.size]:
                yield min(better, key=lambda attempt: attempt[1].size)
            self._failed |= {_name(splice, text) for splice in group}

    def _tried(self, text: str, group: Sequence[Splice]) -> Iterator[tuple[str, Distance]]:
        for splice in dict.fromkeys(group):
            if (new := splice.on(text)) != text and _name(splice, text) not in self._failed:
                self._readings -= _COUNTING
                counts = self._counts(new)
                if not (self._least - counts or counts - self._most):  # no text is lost or doubled
                    self._readings -= 1
                    with suppress(UnparsableError):
                        yield (new := self._with_imports(new)), self._distance(new)

    def _counts(self, text: str) -> Counter[str]:
        words = " ".join(phrases(text))
        return Counter({phrase: words.count(phrase) for phrase in self._phrases})


def _same_line(line: int, text: str, other: str) -> int:
    """The line of `other` that is most like that line of `text`, and of several the nearest."""
    own, lines = "".join(LINE.findall(text)[line - 1 : line]).strip(), [*map(str.strip, LINE.findall(other))] or [""]
    likest = own if own in lines else max(lines, key=lambda line: SequenceMatcher(None, own, line).quick_ratio())
    return min(
        (number for number, line in enumerate(lines, 1) if line == likest), key=lambda number: abs(number - line)
    )


def _name(splice: Splice, text: str) -> tuple[str, ...]:
    """A key for a splice that stays the same after an edit elsewhere has moved it."""
    return text[max(splice.start - 40, 0) : splice.end + 40], splice.text
