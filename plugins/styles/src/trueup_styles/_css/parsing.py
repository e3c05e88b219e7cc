"""Gives the `Stylesheet` of a text. After an edit of a large one, only the statements that changed are read."""

import threading
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache
from itertools import count
from pathlib import Path

from trueup import TextFile
from trueup_styles._css.model import LINE_END, Block, Declaration, Stretch, Stylesheet
from trueup_styles._css.statements import Piece, pieces_of

_LARGE = 20_000
_MAX_LARGE = 8
_LAST_WORD = "@end;"
_lock = threading.Lock()
_latest: dict[Path, tuple[Stylesheet, list[Piece]]] = {}


def read_stylesheet(file: Path) -> Stylesheet:
    return parse(Stretch.whole(file, TextFile.read(file)))


def parse(stretch: Stretch) -> Stylesheet:
    if len(stretch.writer.styles) < _LARGE:
        return _parse_small(stretch)
    with _lock:
        sheet, pieces = _latest.pop(stretch.key, (None, []))
        if not sheet or sheet.stretch != stretch:
            pieces = (sheet and edited(sheet.stretch, pieces, stretch)) or pieces_of(stretch)
            sheet = _joined(stretch, pieces)
        _latest[stretch.key] = sheet, pieces
        if len(_latest) > _MAX_LARGE:
            del _latest[next(iter(_latest))]
    return sheet


@lru_cache(maxsize=256)
def _parse_small(stretch: Stretch) -> Stylesheet:
    return _joined(stretch, pieces_of(stretch))


def _joined(stretch: Stretch, pieces: list[Piece]) -> Stylesheet:
    return Stylesheet(
        key=stretch.key,
        stretch=stretch,
        blocks=tuple(block for piece in pieces for block in piece.blocks),
        imports=tuple(imported for piece in pieces for imported in piece.imports),
        statements=tuple(statement for piece in pieces for statement in piece.statements),
    )


def edited(before: Stretch, pieces: list[Piece], after: Stretch) -> list[Piece] | None:
    """The pieces of `after`, from those of `before`. `None` if the edit changes how the rest is to be read."""
    if (before.writer.syntax, after.writer.syntax, before.line) != ("css", "css", after.line):
        return None
    old, new = before.writer.styles, after.writer.styles
    growth = len(new) - len(old)
    cuts = [0, *(piece.end for piece in pieces[:-1])]  # the last piece may be unfinished
    first = bisect_left(cuts, True, key=lambda cut: not new.startswith(old[:cut])) - 1
    last = bisect_left(cuts, True, lo=first, key=lambda cut: cut + growth >= cuts[first] and new.endswith(old[cut:]))
    kept = pieces[last + 1 :]  # the one before may have gained blanks
    old_end = pieces[last].end if kept else len(old)
    start, end = cuts[first], old_end + growth
    text = new[start:end] + _LAST_WORD * bool(kept)
    middle = pieces_of(Stretch.whole(after.file, TextFile(text)))
    if kept:
        if [piece.end for piece in middle[-2:]] != [end - start, len(text)]:
            return None  # a comment, a string or a block is left open
        middle.pop()
    whole = pieces[:first]
    whole += _moved(middle, start, after.line - 1 + _lines_in(new[:start]), after.key, whole)
    return whole + _moved(kept, growth, _lines_in(new[start:end]) - _lines_in(old[start:old_end]), after.key, whole)


def _lines_in(text: str) -> int:
    return len(LINE_END.findall(text))


def _moved(pieces: Sequence[Piece], by: int, lines: int, key: Path, behind: Sequence[Piece]) -> list[Piece]:
    """The pieces shifted by characters and lines, with their blocks numbered on from those of `behind`."""
    names = (f"{key}#{number}" for number in count(sum(len(piece.blocks) for piece in behind)))

    def declaration(old: Declaration) -> Declaration:
        return Declaration(
            name=old.name, value=old.value, important=old.important, line=old.line + lines,
            start=old.start + by, value_start=old.value_start + by, end=old.end + by,
        )  # fmt: skip

    def block(old: Block) -> Block:
        return Block(
            id=next(names), file=old.file, selector=old.selector, conditions=old.conditions, line=old.line + lines,
            start=old.start + by, declarations=tuple(map(declaration, old.declarations)),
            call=old.call and span(old.call),
        )  # fmt: skip

    def span(old: tuple[int, int]) -> tuple[int, int]:
        return old[0] + by, old[1] + by

    return [
        Piece(piece.end + by, [*map(block, piece.blocks)], piece.imports, [*map(span, piece.statements)])
        for piece in pieces
    ]
