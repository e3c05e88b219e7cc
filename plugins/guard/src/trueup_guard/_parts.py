"""A file's logic, as a tree that leaves its looks out. Two files with the same key behave the same."""

from collections.abc import Iterable
from hashlib import blake2b
from typing import Literal, TypeAlias

from attrs import field, frozen

Role: TypeAlias = Literal["value", "open", "close", "fence", "else"]


@frozen(eq=False)
class Part:
    word: str
    line: int
    parts: tuple["Part", ...] = ()
    what: str = ""
    """What a verdict's reason calls it, such as "a handler"."""
    ordered: bool = True
    texts: tuple[str, ...] = ()
    """The static text that it shows. That is no part of the key."""
    role: Role = "value"
    """Whether it opens a block of a template, closes one, or may not be moved past."""
    key: bytes = field(init=False)

    @key.default
    def _digest(self) -> bytes:
        keys = [part.key for part in self.parts]
        head = f"{len(self.word)}:{self.word}".encode()
        return blake2b(head + b"".join(keys if self.ordered else sorted(keys)), digest_size=16).digest()


Piece: TypeAlias = Part | str
"""What markup holds once its wrappers are gone: logic, and static text."""


class UnparsableError(Exception):
    def __init__(self, line: int) -> None:
        super().__init__(line)
        self.line = line


def group(word: str, line: int, pieces: Iterable[Piece], what: str = "") -> Part:
    """A part whose pieces may be reordered, as long as none leaves its block or passes a statement."""
    levels: list[list[Piece]] = [[]]
    for piece in pieces:
        role = piece.role if isinstance(piece, Part) else "value"
        if role == "open":
            levels.append([])
        levels[-1].append(piece)
        if role == "close" and len(levels) > 1:
            block = levels.pop()
            first = next(piece for piece in block if isinstance(piece, Part))
            levels[-1].append(_fenced("block", first.line, block, first.what))
    return _fenced(word, line, [piece for level in levels for piece in level], what)


def _fenced(word: str, line: int, pieces: list[Piece], what: str) -> Part:
    parts: list[Part] = []
    run: list[Piece] = []
    for piece in pieces:
        if isinstance(piece, Part) and piece.role != "value":
            parts += [_bag("run", piece.line, run), piece]
            run = []
        else:
            run.append(piece)
    if not parts:
        return _bag(word, line, run, what)
    return Part(word, line, (*parts, _bag("run", parts[-1].line, run)), what)


def _bag(word: str, line: int, pieces: list[Piece], what: str = "") -> Part:
    texts = (" ".join(piece.split()) for piece in pieces if isinstance(piece, str))
    return Part(word, line, logic(pieces), what, ordered=False, texts=tuple(filter(None, texts)))


def logic(pieces: Iterable[Piece]) -> tuple[Part, ...]:
    return tuple(piece for piece in pieces if isinstance(piece, Part))
