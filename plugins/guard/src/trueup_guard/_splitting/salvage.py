"""Takes the harmless part out of a change that also touches logic."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from difflib import SequenceMatcher

from attrs import frozen

from trueup_guard._parts import UnparsableError

LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
CLASS_OR_STYLE = re.compile(r"""(\s(?:class|className|style|sx)=(?:"[^"]*"|\{(?:[^{}]|\{[^{}]*\})*\}))""")
_VALUE = re.compile(r""""[^"]*"|'[^']*'|\d+""")
_WORD = re.compile(r"\w+(?:[.(]\w+)*")
"""Matches a word. `theme.spacing(2` is one, so that two edits that both read the theme are not taken for a move."""
MAX_LINES = 3000
_MAX_CHARACTERS = 1_000_000
"""Each edit costs up to two readings of the file. This bounds the edits times the file's length."""


@frozen
class Stretch:
    old: str
    new: str
    edit: int | None
    """The number of the edit that it belongs to, or `None` if it is unchanged."""


def salvage(before: str, after: str, objection: Callable[[str], object]) -> str | None:
    """`before` with the harmless edits applied. `None` if there are none, or they do not stand on their own."""
    old = LINE.findall(before)
    ending = "\r\n" if "\r\n" in before else "\r" if "\r" in before else "\n"
    new = LINE.findall(re.sub(r"\r\n?|\n", ending, after))
    if max(len(old), len(new)) > MAX_LINES:
        return None
    stretches = list(stretches_of(old, new))
    edits = sorted({stretch.edit for stretch in stretches if stretch.edit is not None})
    if len(edits) < 2 or len(edits) * len(after) > _MAX_CHARACTERS:
        return None

    def text(chosen: Collection[int]) -> str:
        return "".join(stretch.new if stretch.edit in chosen else stretch.old for stretch in stretches)

    def is_harmless(chosen: Collection[int]) -> bool | None:
        try:
            return not objection(text(chosen))
        except UnparsableError:
            return None

    kept = text(_choose(edits, is_harmless))
    return kept if kept.split() != before.split() and _is_whole(before, after, kept) else None


def _choose(edits: list[int], is_harmless: Callable[[Collection[int]], bool | None]) -> set[int]:
    alone = {edit: is_harmless({edit}) for edit in edits}
    # The two ends of a wrapper each break the file alone, so they are tried together.
    chosen = {edit for edit in edits if alone[edit] is not False}
    if not is_harmless(chosen):
        chosen = {edit for edit in edits if alone[edit]}
    if not is_harmless(chosen):
        return set()
    # A class from a new stylesheet is harmless only once its import is there.
    for edit in edits:
        if edit not in chosen and is_harmless(chosen | {edit}):
            chosen.add(edit)
    return chosen


def _is_whole(before: str, after: str, kept: str) -> bool:
    """Whether `kept` neither loses nor doubles words that both versions have, as half of a move would."""
    old, new, ours = (Counter(_WORD.findall(CLASS_OR_STYLE.sub("", text))) for text in (before, after, kept))
    return not ((old & new) - ours or ours - (old | new))


def stretches_of(old: list[str], new: list[str], first: int = 0) -> Iterator[Stretch]:
    """Splits two versions into changed and unchanged stretches. Edits are numbered upwards from `first`."""
    edit = first
    for kind, start, end, new_start, new_end in _hunks(old, new):
        pairs = list(zip(old[start:end], new[new_start:new_end], strict=False))
        if kind == "equal":  # new indents go with the edit above them
            yield from (Stretch(a, b, edit if edit > first and a.rstrip() != b.rstrip() else None) for a, b in pairs)
            continue
        if end - start != new_end - new_start or not all(_are_alike(a, b) for a, b in pairs):
            pairs = [("".join(old[start:end]), "".join(new[new_start:new_end]))]
        else:
            pairs = [piece for a, b in pairs for piece in _within_line(a, b)]
        for a, b in pairs:
            edit += a != b
            yield Stretch(a, b, edit if a != b else None)


def _shape(line: str) -> str:
    return _VALUE.sub("", CLASS_OR_STYLE.sub("", line)).strip()


def _first_word(line: str) -> str:
    return "".join(line.split()[:1])


def _hunks(
    old: list[str], new: list[str], keys: Sequence[Callable[[str], str]] = (str.strip, _shape, _first_word)
) -> Iterator[tuple[str, int, int, int, int]]:
    """Opcodes as difflib gives them, with each replacement split further by lining up lines on looser keys."""
    for kind, a, b, c, d in SequenceMatcher(None, [*map(keys[0], old)], [*map(keys[0], new)]).get_opcodes():
        if kind == "replace" and keys[1:]:
            yield from ((kind, a + e, a + f, c + g, c + h) for _, e, f, g, h in _hunks(old[a:b], new[c:d], keys[1:]))
        else:
            yield kind, a, b, c, d


def _are_alike(old: str, new: str) -> bool:
    return re.findall(r"</?\w*", old) == re.findall(r"</?\w*", new)


def _within_line(old: str, new: str) -> list[tuple[str, str]]:
    olds, news = CLASS_OR_STYLE.split(old), CLASS_OR_STYLE.split(new)
    return list(zip(olds, news, strict=True)) if len(olds) == len(news) else [(old, new)]
