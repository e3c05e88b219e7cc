"""A change of one file as hunks, each of which can be taken back alone."""

from collections.abc import Iterable, Iterator, Set

from attrs import field, frozen


class Hunks(list["Hunk | str"]):
    """A whole text, as hunks and the unchanged strings between them."""

    def text(self, without: Set[object] = frozenset()) -> str:
        """The new text, `without` the hunks of those keys."""

        def text_of(part: Hunk | str) -> str:
            if isinstance(part, str):
                return part
            own = {inner.key for inner, _ in part.new.edits()} if part.key is None else {part.key}
            return part.old if own <= without else part.new.text(without)

        return "".join(map(text_of, self))

    def edits(self, line: int = 1) -> Iterator[tuple["Hunk", int]]:
        """Each hunk that has a key, outer ones first, with its line in the new text."""
        for hunk in self:
            text = Hunks([hunk]).text()
            if isinstance(hunk, Hunk):
                if hunk.key is not None:
                    yield hunk, line + text.count("\n", 0, len(text) - len(text.lstrip()))
                yield from hunk.new.edits(line)
            line += text.count("\n")


def _as_hunks(parts: Iterable["Hunk | str"]) -> Hunks:
    return Hunks(parts)


@frozen(eq=False)
class Hunk:
    old: str
    new: Hunks = field(converter=_as_hunks)
    """A hunk inside it is a smaller edit, as a declaration is in a new rule."""
    key: object = field(factory=object)
    """Hunks with one key are reverted together. With `None`, it is reverted once all hunks inside it are."""
