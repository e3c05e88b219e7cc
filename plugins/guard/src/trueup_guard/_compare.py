"""Finds where two files' logic differs."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Literal

from attrs import frozen

from trueup_guard._parts import Part

_VAGUE = {"a binding", "a call", "a computation", "a value"}
_SPECIFIC = {"a binding", "a condition", "a form action", "a handler", "a link", "a request"}


@frozen
class Difference:
    verb: Literal["adds", "removes", "changes", "moves text to"]
    what: str
    line: int
    """The line in the old file for a removal, and otherwise in the new one."""
    advice: str = ""


def difference(old: Part, new: Part) -> Difference | None:
    return _first(old, new, "code") if old.key != new.key else _moved_text(old, new)


def strays(part: Part, other: Part) -> list[Part]:
    """The parts of a tree, at any depth, that the other has fewer of."""
    keys = Counter(part.key for _, part in _places(other, 0))
    own = [inner for _, inner in _places(part, 0)]
    spare = Counter(part.key for part in own) - keys
    return [part for part in own if part.key in spare]


def count_strays(one: Part, other: Part) -> int:
    ours, theirs = (Counter(part.key for _, part in _places(side, 0)) for side in (one, other))
    return (ours - theirs).total() + (theirs - ours).total()


def _first(old: Part, new: Part, what: str) -> Difference:
    if old.word != new.word:
        return Difference("changes", _name(what, old.what or new.what), new.line)
    what = _name(what, new.what)
    gone, come = _unmatched(old, new), _unmatched(new, old)
    if not gone and not come:
        line = next((b.line for a, b in zip(old.parts, new.parts, strict=False) if a.key != b.key), new.line)
        return Difference("changes", f"the order of {what}", line)
    if not new.ordered and (holder := _new_holder(come, gone)):
        return Difference("adds", _name(what, _inner_name(holder)), holder.line)
    if not new.ordered and (holder := _new_holder(gone, come)):
        return Difference("removes", _name(what, _inner_name(holder)), holder.line)
    if len(gone) == len(come):
        twin = next((part for part in come if part.word == gone[0].word), come[0])
        return _first(gone[0], twin, what if new.ordered else twin.what or what)
    return _surplus(gone, come, what)


def _surplus(gone: list[Part], come: list[Part], what: str) -> Difference:
    more, fewer = (come, gone) if len(come) > len(gone) else (gone, come)
    words = {part.word for part in fewer}
    odd = next((part for part in more if part.word not in words and part.what), more[0])
    return Difference("adds" if more is come else "removes", _name(what, _inner_name(odd)), odd.line)


def _new_holder(parts: list[Part], others: list[Part]) -> Part | None:
    """The wrapper that has gained logic, if any. It is then reported as the change, and its content is not."""
    keys, words = {part.key for part in others}, {part.word for part in others}
    holders = (part for part in parts if part.word not in words or (part.word == "<>" and len(parts) < len(others)))
    return next((part for part in holders if any(other.key in keys for other in part.parts)), None)


def _name(outer: str, inner: str) -> str:
    """What to call a change: the inner part's name, unless the outer's says more."""
    return outer if not inner or (inner in _VAGUE and outer in _SPECIFIC) else inner


def _inner_name(part: Part) -> str:
    return part.what or next(filter(None, map(_inner_name, part.parts)), "")


def _unmatched(part: Part, other: Part) -> list[Part]:
    """The children of `part` that `other` lacks. Of equal ones, those that kept their line are matched first."""
    left, stayed = Counter(part.key for part in other.parts), {(part.key, part.line) for part in other.parts}
    found = []
    for inner in sorted(part.parts, key=lambda part: (part.key, part.line) not in stayed):
        left[inner.key] -= 1
        if left[inner.key] < 0:
            found.append(inner)
    return sorted(found, key=lambda part: part.line)


def _moved_text(old: Part, new: Part) -> Difference | None:
    """Detects labels that moved to another control, which is how swapping two buttons' handlers shows."""
    before, after = _owners(old), _owners(new)
    for text, owners in after.items():
        gained = [part for place, part in owners.items() if place not in before[text]]
        if gained and before[text].keys() - owners.keys():
            return Difference("moves text to", "another control or branch", gained[0].line)
    return None


def _owners(root: Part) -> defaultdict[str, dict[int, Part]]:
    owners: defaultdict[str, dict[int, Part]] = defaultdict(dict)
    for place, part in _places(root, 0):
        for text in part.texts:
            if any(letter.isalnum() for letter in text):
                owners[text][place] = part
    return owners


def _places(part: Part, place: int) -> Iterator[tuple[int, Part]]:
    yield place, part
    for index, other in enumerate(part.parts):
        yield from _places(other, hash((place, index if part.ordered else other.key)))
