"""Splits a change to markup or code into hunks as small as a class, a prop or a style object's entry."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import groupby
from typing import TypeVar

from trueup.internal import Hunk

_WORD = r"""(?:[-:/]\[[^\s\]]*\]|\[[^\s\]]*[&:][^\s\]]*\]|-\([^\s)]*\)|:(?=[^\s"'`])|[^\s"'`<>{}()\[\]=,;:])+"""
"""A name, a number or a class. Tailwind's may have anything between their brackets."""
_TOKEN = re.compile(rf"{_WORD}|\S")
_ATTRIBUTE = r"""[\w:@.-]+=(?:"[^"]*"|'[^']*'|\{\{[^{}]*\}\}|\{[^{}]*\})"""
_PART = re.compile(rf"{_ATTRIBUTE}|[\w-]+:\s[^,;]+[,;]|{_WORD}")
"""Matches a part that can be added or removed alone: an attribute, an object's entry, or a word."""
_FAMILY = re.compile(r"[^=\s]+(?==|:\s)|(?:.*:)?-?[^-]*")
_COMMENT = re.compile(r"/\*.*?\*/|(?<!\S)//[^\r\n]*", re.DOTALL)
_MAX_TOKEN_PAIRS = 4_000_000
"""The comparison is quadratic. A longer run of changed lines is a rewrite, and has no drift to find."""

Pieces = list[Hunk | str]
_Item = TypeVar("_Item")


def _opcodes(
    olds: Sequence[_Item], news: Sequence[_Item], key: Callable[[_Item], str]
) -> Sequence[tuple[str, int, int, int, int]]:
    return SequenceMatcher(None, list(map(key, olds)), list(map(key, news)), autojunk=False).get_opcodes()


def split(old: str, new: str) -> Pieces:
    """Splits the change into hunks and unchanged text. A change of whitespace alone makes no hunk."""
    olds, news = old.splitlines(keepends=True), new.splitlines(keepends=True)
    pieces: Pieces = []
    for kind, start, end, new_start, new_end in _opcodes(olds, news, str.strip):
        was, now = "".join(olds[start:end]), "".join(news[new_start:new_end])
        pieces += [now] if kind == "equal" else _by_tokens(was, now)
    return pieces


def _by_tokens(old: str, new: str) -> Iterator[Hunk | str]:
    olds, news = list(_TOKEN.finditer(old)), list(_TOKEN.finditer(new))
    if len(olds) * len(news) > _MAX_TOKEN_PAIRS:
        yield new
        return
    runs = [
        (_between(olds, start, end, old), _between(news, new_start, new_end, new))
        for kind, start, end, new_start, new_end in _opcodes(olds, news, lambda token: token[0])
        if kind != "equal"
    ]
    done = 0
    for _, group in groupby(runs, key=lambda run: sum(new.count(quote, 0, run[1].start) for quote in "\"'`")):
        in_string = list(group)
        gone = Counter(word for was, _ in in_string for word in old[was].split())
        come = Counter(word for _, now in in_string for word in new[now].split())
        # A moved word's removal and insertion share a key, as reverting only one would duplicate a class.
        moved = {word: object() for word in gone if gone[word] == come[word] == 1}
        for was, now in in_string:
            yield new[done : now.start]
            yield from _by_parts(old[was], new[now], moved)
            done = now.stop
    yield new[done:]


def _between(tokens: Sequence[re.Match[str]], start: int, end: int, text: str) -> slice:
    """The slice of `text` that holds the tokens from `start` to `end`, with the whitespace on both sides."""
    return slice(tokens[start - 1].end() if start else 0, tokens[end].start() if end < len(tokens) else len(text))


def _by_parts(old: str, new: str, moved: dict[str, object]) -> Pieces:
    if old.strip() and new.strip():
        lead, trail = new[: new.index(new.strip())], new[len(new.rstrip()) :]
        if lead or trail:
            return [lead, *_by_parts(old.strip(), new.strip(), moved), trail]
    olds, news = _PART.findall(old), _PART.findall(new)
    if " ".join(olds).split() != old.split() or " ".join(news).split() != new.split():
        return [Hunk(old, [new])]
    pairs = _paired(olds, news, moved)
    # Each part carries the whitespace on one side: the side towards a part that stays, or else the side that has any.
    anchor = next((n for n, pair in enumerate(pairs) if all(pair)), -1 if (new or old)[0].isspace() else len(pairs))
    spaces = iter(_PART.split(new)[0 if anchor < 0 else 1 :])
    inner: Pieces = []
    for number, (was, now) in enumerate(pairs):
        space = "" if number == anchor else next(spaces) if now else " "
        sides = [part and (part + space if number < anchor else space + part) for part in (was, now)]
        inner.append(Hunk(sides[0], [sides[1]], object() if was and now else moved.get(was or now, object())))
    return [Hunk(old, [*inner, *spaces], key=None)]


def _paired(olds: list[str], news: list[str], moved: dict[str, object]) -> list[tuple[str, str]]:
    """In order, each old part with the new one that took its place. One that came or went has an empty partner."""
    if len(olds) == len(news) and not moved.keys() & {*olds, *news}:
        return list(zip(olds, news, strict=True))
    opcodes = _opcodes(olds, news, lambda part: part if part in moved else _FAMILY.findall(part)[0])
    pairs: list[tuple[str, str]] = []
    for _, start, end, new_start, new_end in opcodes:
        was, now = olds[start:end], news[new_start:new_end]
        if len(was) == len(now) and (was == now or not moved.keys() & {*was, *now}):
            pairs += zip(was, now, strict=True)
        else:
            pairs += [(part, "") for part in was] + [("", part) for part in now]
    return pairs


def spaced_as(earlier: str, restored: str, now: str) -> str:
    """`restored`, less the blank lines and comments that were doubled when a declaration brought its own back."""
    olds, known = earlier.splitlines(keepends=True), set(_COMMENT.findall(earlier))

    def gist(lines: Sequence[str]) -> list[str]:
        text = _COMMENT.sub(lambda comment: "" if comment[0] in known else comment[0], "".join(lines))
        return [line.strip() for line in text.replace(";}", "}").splitlines() if line.strip()]

    def idle_runs(news: Sequence[str]) -> dict[tuple[int, int], slice]:
        return {
            (start, end): slice(new_start, new_end)
            for kind, start, end, new_start, new_end in _opcodes(olds, news, str.strip)
            if kind != "equal" and gist(olds[start:end]) == gist(news[new_start:new_end])
        }

    lines, users = restored.splitlines(keepends=True), idle_runs(now.splitlines(keepends=True))
    for (start, end), run in reversed(idle_runs(lines).items()):
        if (start, end) not in users:
            lines[run] = olds[start:end]
    return "".join(lines)
