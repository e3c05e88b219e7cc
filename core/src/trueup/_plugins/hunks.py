"""A change of one file as hunks, each of which can be taken back alone."""

from collections.abc import Iterator, Sequence, Set
from typing import TypeAlias

from attrs import field, frozen


@frozen(eq=False)
class Hunk:
    old: str
    new: Sequence["Hunk | str"]
    """A hunk inside it is a smaller edit, as a declaration is in a new rule."""
    key: object = field(factory=object)
    """Hunks with one key are reverted together. With `None`, it is reverted once all hunks inside it are."""


Hunks: TypeAlias = Sequence[Hunk | str]
"""A whole text, as hunks and the unchanged strings between them."""


def text_without(hunks: Hunks, keys: Set[object]) -> str:
    def text(part: Hunk | str) -> str:
        if isinstance(part, str):
            return part
        own = {inner.key for inner, _ in edits_in(part.new)} if part.key is None else {part.key}
        return part.old if own <= keys else text_without(part.new, keys)

    return "".join(map(text, hunks))


def edits_in(hunks: Hunks, line: int = 1) -> Iterator[tuple[Hunk, int]]:
    """Each hunk that has a key, outer ones first, with its line in the new text."""
    for hunk in hunks:
        text = text_without([hunk], frozenset())
        if isinstance(hunk, Hunk):
            if hunk.key is not None:
                yield hunk, line + text.count("\n", 0, len(text) - len(text.lstrip()))
            yield from edits_in(hunk.new, line)
        line += text.count("\n")
