"""Splits a change to markup or a component into hunks. Reverting any one leaves the file well-formed."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from trueup.internal import Hunk, Hunks
from trueup_guard._allowlists.web import VOID_TAGS
from trueup_guard._splitting.salvage import CLASS_OR_STYLE, LINE, MAX_LINES, Stretch, stretches_of
from trueup_guard._splitting.stylesheet_hunks import stylesheet_hunks

_STYLE_BLOCK = re.compile(r"(<style\b[^>]*>)(.*?)(?=</style>)", re.S)
_BRACKET = re.compile(r"</?[A-Za-z][\w.:-]*|/>|[(){}\[\]]")
_CONTENT = re.compile(r'="([^"]+)"|(?:^|>)([^<>]*\w[^<>]*)', re.M)
_CLASS_LIST = re.compile(r'(\sclass(?:Name)?=")([^"{}<]*)"')


def markup_hunks(before: str, after: str) -> Hunks:
    olds, news = _STYLE_BLOCK.split(before), _STYLE_BLOCK.split(after)
    if len(olds) != len(news):
        olds, news = [before], [after]
    if max(before.count("\n"), after.count("\n")) > MAX_LINES:
        return Hunks([Hunk(before, [after])])
    pieces: list[Stretch | Hunk | str] = []
    for number, (old, new) in enumerate(zip(olds, news, strict=True)):
        if number % 3 == 2:
            pieces += stylesheet_hunks(old, new) or [Hunk(old, [new])]
        else:
            pieces += stretches_of(LINE.findall(old), LINE.findall(new), first=number * len(after))
    keys = _keys([piece for piece in pieces if isinstance(piece, Stretch)])
    return Hunks(_hunk(piece, keys, before) if isinstance(piece, Stretch) else piece for piece in pieces)


def _hunk(stretch: Stretch, keys: dict[int, object], before: str) -> Hunk | str:
    if stretch.edit is None:
        return stretch.new
    is_attribute = CLASS_OR_STYLE.fullmatch(stretch.old) and CLASS_OR_STYLE.fullmatch(stretch.new)
    return Hunk(stretch.old, [stretch.new] if is_attribute else list(_looks(stretch.new, before)), keys[stretch.edit])


def _looks(markup: str, before: str) -> Iterator[Hunk | str]:
    """Splits new markup so that each new class, inline style and declaration is a hunk."""
    for number, part in enumerate(_STYLE_BLOCK.split(markup)):
        if number % 3 == 2:
            yield from stylesheet_hunks("", part) or [part]
            continue
        for piece in CLASS_OR_STYLE.split(part):
            if piece in before or not CLASS_OR_STYLE.fullmatch(piece):
                yield piece
            elif classes := _CLASS_LIST.fullmatch(piece):
                names = [Hunk("", [name]) for name in re.findall(r"\s*\S+\s*$|\S+\s+|\s+\S+\s+", classes[2])]
                yield Hunk("", [classes[1], *names, '"']) if names else piece
            else:
                yield Hunk("", [piece])


def _keys(stretches: Sequence[Stretch]) -> dict[int, object]:
    """A hunk key for each edit. The two ends of a wrapper share one, and so do the two halves of a move."""
    sides: dict[int, list[str]] = {}
    for stretch in stretches:
        if stretch.edit is not None:
            old, new = sides.get(stretch.edit, ["", ""])
            sides[stretch.edit] = [old + stretch.old, new + stretch.new]
    keys = {edit: object() for edit in sides}
    for one, other in (*_wrappers(sides), *_moves(sides)):
        keys |= {edit: keys[one] for edit, key in keys.items() if key is keys[other]}
    return keys


def _wrappers(sides: dict[int, list[str]]) -> Iterator[tuple[int, int]]:
    start, depth = 0, 0
    for edit, (old, new) in sides.items():
        if step := _depth(new) - _depth(old):
            start, depth = start if depth else edit, depth + step
            yield start, edit


def _depth(text: str) -> int:
    marks = (found for found in _BRACKET.findall(text) if found[1:] not in VOID_TAGS)
    closed_voids = len(re.findall(rf"<(?:{'|'.join(VOID_TAGS)})\b[^<>]*/>", text))
    return closed_voids + sum(-1 if mark.startswith(("</", "/>", ")", "}", "]")) else 1 for mark in marks)


def _moves(sides: dict[int, list[str]]) -> Iterator[tuple[int, int]]:
    contents = {edit: [_contents(side) for side in both] for edit, both in sides.items()}
    lost = {content: edit for edit, (old, new) in contents.items() for content in old - new}
    yield from (
        (lost[content], edit) for edit, (old, new) in contents.items() for content in new - old if content in lost
    )


def _contents(text: str) -> Counter[str]:
    return Counter(word for found in _CONTENT.findall(CLASS_OR_STYLE.sub("", text)) for word in "".join(found).split())
