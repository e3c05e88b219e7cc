"""Finds the line of a diff that an edit in the browser came from. Where it is in doubt, it names only the file."""

import re
from collections.abc import Iterator, Sequence, Set
from difflib import SequenceMatcher
from pathlib import PurePosixPath

from attrs import frozen

from trueup import Change, TextFile
from trueup.internal import STYLESHEETS
from trueup_check._pages import page_key
from trueup_check._results import PageEdit
from trueup_check._sentences import plain_selector
from trueup_styles.internal import colour_of

_MAX_BYTES = 1 << 20
"""A larger file is a bundle, whose lines tell nobody anything."""
_WORD = re.compile(r"#[0-9a-f]{3,8}\b|(?:rgba?|hsla?|oklch)\([^()]*\)|-?\d*\.?\d+[a-z%]*|[\w-]+")
_CLASS = re.compile(r"""(?:\[[^\s\]]*\]|[^\s"'`<>{},=\[(])+""")
_DECLARED = re.compile(r"""([\w-]+)["']?\s*:""")
_NOT_NAMES = {"is", "where", "not", "media", "layer", "and", "px", "min", "max", "width"}
_KIN = {"line-height": "font", "top": "inset", "right": "inset", "bottom": "inset", "left": "inset", "row-gap": "gap"}
_IDLE = re.compile(r"\s*(/\*.*|\*.*\*/|//.*|<!--.*|[{}();,\s]*)")


def is_only_styles(paths: Sequence[str]) -> bool:
    """Whether only stylesheets changed, so the markup did not. CSS Modules do change it, by renaming classes."""
    return all(path.lower().endswith(STYLESHEETS) and ".module." not in PurePosixPath(path).name for path in paths)


def _words(text: str | None) -> set[str]:
    """The words of some CSS, with each colour and number in a normal form."""

    def spelled(word: str) -> str:
        if word[0].isalpha() or word[0] == "#":
            return str([round(level, 2) for level in colour]) if (colour := colour_of(word)) else word
        return re.sub(r"^(-?)0(?=\.)", r"\1", "0" if word == "0px" else word)

    return {spelled(word) for word in _WORD.findall((text or "").lower())}


def _names(text: str) -> set[str]:
    """The names within selectors and queries, which survive nesting and a bundler's prefixes."""
    return set(re.findall(r"[a-z]+\d*|\d+", text.lower())) - _NOT_NAMES


def _share(wanted: Set[str], found: Set[str]) -> float:
    return len(wanted & found) / len(wanted) if wanted else 0


@frozen(kw_only=True)
class _Line:
    """A line that a diff adds or removes."""

    path: str
    number: int
    """Its line number in the new file."""
    is_removed: bool
    is_edited: bool
    """Whether it has something that its counterpart lacks, and so has not just moved or been indented."""
    declared: Set[str]
    applies: bool
    """Whether it is Tailwind's `@apply`, which may declare anything."""
    words: Set[str]
    new_words: Set[str]
    """The words that its counterpart on the other side of the diff lacks."""
    classes: Set[str]
    new_classes: Set[str]
    new_names: Set[str]
    around: Set[str]
    """The names in the selectors and at-rules of the blocks that it is in."""


class Diff:
    def __init__(self, changes: Sequence[Change]) -> None:
        self._lines = [line for change in changes for line in _lines_of(change)]
        self._paths = [change.path for change in changes]
        self._known: dict[PageEdit, list[_Line]] = {}

    @property
    def authored(self) -> list[str]:
        """The names that people typed, as against those that a bundler made."""
        return sorted({name for line in self._lines if not line.is_removed for name in line.classes | line.words})

    def source_of(self, edit: PageEdit, route: str) -> str | None:
        if edit not in self._known:
            scores = [_score(edit, line) for line in self._lines]
            best = max(scores, default=0)
            self._known[edit] = [line for line, score in zip(self._lines, scores, strict=True) if score == best > 0]
        if not (lines := self._known[edit]):
            is_of_markup = edit.kind != "style" and not is_only_styles(self._paths)
            return self.only_source if edit.kind == "style" or (is_of_markup and edit.property != "text") else None
        # The pages of a static site repeat each other's lines.
        own = [line for line in lines if page_key(line.path).endswith(page_key(route))] or lines
        return _common([line for line in own if not line.is_removed] or own, may_pick=edit.kind != "style")

    @property
    def only_source(self) -> str | None:
        """The diff's only line, or else its only file. `None` if several files changed."""
        edited = [line for line in self._lines if line.is_edited] or self._lines
        return (_common(edited) if edited else self._paths[0]) if len(self._paths) == 1 else None


def _common(lines: Sequence[_Line], *, may_pick: bool = False) -> str | None:
    """The lines' shared `file:line`, or else their file. With `may_pick` any line will do, so it takes the first."""
    if len({line.path for line in lines}) > 1:
        return None
    is_sure = may_pick or len({line.number for line in lines}) == 1
    return f"{lines[0].path}:{lines[0].number}" if is_sure else lines[0].path


def _score(edit: PageEdit, line: _Line) -> float:
    value, other = (edit.was, edit.now) if line.is_removed else (edit.now, edit.was)
    if value is None:
        return 0
    lead = 0 if line.is_removed else 0.01
    if edit.kind == "style":
        return (score := _style_score(edit, line, _words(value) - _words(other) or _words(value))) and score + lead
    if edit.property == "class":
        found = _share(set(value.split()), line.new_classes)
    else:
        found = _share(_words(value) - _words(other) or _words(value), line.new_words)
    return found and 3 * found + _share(_words(edit.context), line.words) + lead


def _style_score(edit: PageEdit, line: _Line, value: Set[str]) -> float:
    name, selector = edit.property, _names(plain_selector(edit.subject))
    family = {name.split("-")[0] or name, _KIN.get(name)}
    named = 3 if name in line.declared else 2 * any(own.split("-")[0] in family for own in line.declared)
    declares = named or line.applies * (1 + _share(_names(" ".join(value)), line.new_names))
    has_value, is_inside = _share(value, line.new_words), _share(selector, line.around)
    utilities = {own.replace("\\", "") for own in re.findall(r"\.((?:\\.|[\w-])+)", edit.subject)}
    is_utility = bool(utilities & line.new_classes)
    is_new_head = bool((selector | _names(edit.context)) & line.new_names) and not line.declared - selector
    heads = selector | _names(edit.context)
    is_head = _share(line.around, heads)
    # A line that matches only by position must match that well to outweigh a variable that has the value.
    weight = 1 if has_value or is_utility or is_new_head else bool(declares) * is_inside * is_head
    return weight * (declares + 2 * has_value + 3 * is_inside + 2 * is_utility + is_head + _share(heads, line.around))


def _lines_of(change: Change) -> Iterator[_Line]:
    sides = [change.before or b"", change.after or b""]
    if any(
        len(side) > _MAX_BYTES or b"\0" in side[:1000] for side in sides if side[:2] not in (b"\xff\xfe", b"\xfe\xff")
    ):
        return
    old, new = (re.split(r"\r\n|\r|\n", TextFile.decode(side).text) for side in sides)
    is_indented = PurePosixPath(change.path).suffix in (".sass", ".styl")
    heads = [_heads(lines, is_indented) for lines in (old, new)]
    matcher = SequenceMatcher(None, [line.strip() for line in old], [line.strip() for line in new])
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        spans = (range(start, end), range(new_start, new_end)) if kind != "equal" else (range(0), range(0))
        for side, (own, other) in enumerate([(old, new), (new, old)]):
            is_paired = len(spans[0]) == len(spans[1])
            for place, n in enumerate(spans[side]):
                counterpart = (
                    other[spans[1 - side][place]]
                    if is_paired
                    else _most_similar(own[n], [other[m] for m in spans[1 - side]])
                )
                number = n + 1 if side else min(new_start + 1 + place * is_paired, len(new))
                if not _IDLE.fullmatch(own[n]):
                    yield _line(change.path, number, own[n], counterpart, heads[side][n], is_removed=not side)


def _most_similar(line: str, others: Sequence[str]) -> str:
    """The line that `line` is an edit of: the one of `others` that shares most words, if over half of them."""
    words = set(line.split())
    best = max(others, key=lambda other: len(words.intersection(other.split())), default="")
    return best if 2 * len(words.intersection(best.split())) > len(words) else ""


def _line(path: str, number: int, text: str, counterpart: str, heads: str, *, is_removed: bool) -> _Line:
    classes = set(_CLASS.findall(text))
    return _Line(
        path=path,
        number=number,
        is_removed=is_removed,
        is_edited=text.split() != counterpart.split(),
        declared={re.sub(r"(?<=[a-z])(?=[A-Z])", "-", name).lower() for name in _DECLARED.findall(text)},
        applies="@apply" in text,
        words=_words(text),
        new_words=_words(text) - _words(counterpart) or _words(text),
        classes=classes,
        new_classes=classes - set(_CLASS.findall(counterpart)),
        new_names=_names(text) - _names(counterpart),
        around=_names(heads),
    )


def _heads(lines: Sequence[str], is_indented: bool) -> list[str]:
    """For each line, the selectors and at-rules of the blocks that are open anywhere on it."""
    found, pending = [], ""
    stack: list[tuple[int, str]] = []
    for line in lines:
        depth = len(line) - len(line.lstrip())
        if is_indented and line.strip():
            stack = [*(head for head in stack if head[0] < depth), (depth, line)]
        seen = [head for _, head in stack]
        for text, sign in re.findall(r"([^{};]*)([{};]|$)", re.sub(r"/\*.*?\*/|.*<style[^>]*>", "", line)):
            if sign == "{":
                stack.append((depth, pending + text))
                seen.append(pending + text)
            stack = stack[:-1] if sign == "}" else stack
            pending = "" if sign else f"{pending} {text}"[-200:]
        found.append(" ".join(seen))
    return found
