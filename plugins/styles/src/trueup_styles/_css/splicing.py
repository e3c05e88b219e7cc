"""Writes edited blocks into their files, and leaves every other character as it was."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from trueup_styles._css.additions import additions
from trueup_styles._css.model import Block, Declaration, Edited, Line, Splice, Stretch, Stylesheet

_Splice = tuple[int, int, str]
_BLANKS = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"(?:[ \t]*/\*[^\r\n]*?\*/)*[ \t]*(?://[^\r\n]*)?(?=[\r\n])")


def rewritten(sheets: Iterable[Stylesheet], edited: Edited) -> dict[Path, bytes]:
    """The new content of each file that changes when those blocks get those lines."""
    inner: dict[Stretch, list[_Splice]] = defaultdict(list)
    has_new = any(block.placement for block in edited)
    for sheet in sheets:
        if sheet.within_query and sheet.rewrite:
            is_edited = any(block.id.startswith(f"{sheet.key}#") for block in edited)
            for stretch, start, end, text in sheet.rewrite(edited) if is_edited else ():
                inner[stretch].append((start, end, text))
            continue
        if own := [block for block in sheet.blocks if block in edited]:
            plain = (splice for block in own for splice in splices(sheet, block, edited[block]))
            for stretch, start, end, text in sheet.rewrite(edited) if sheet.rewrite else plain:
                inner[stretch].append((start, end, text))
        for stretch, start, end, text in additions(sheet, edited) if has_new else ():
            inner[stretch].append((start, end, text))
    outer: dict[Path, list[_Splice]] = defaultdict(list)
    for stretch, made in inner.items():
        writer = stretch.writer
        outer[stretch.file].append((writer.start, writer.end, writer.write(spliced(writer.styles, made))))
    sources = {stretch.file: stretch.source for stretch in inner}
    texts = {file: spliced(sources[file].text, made) for file, made in outer.items()}
    return {file: sources[file].encode(text) for file, text in texts.items() if text != sources[file].text}


def spliced(text: str, made: Iterable[_Splice]) -> str:
    """Applies splices. Insertions at one place keep their order, and of two that overlap the later is left out."""
    pieces, done = [], 0
    for start, end, new in sorted(made, key=lambda edit: edit[:2]):
        if start >= done or not new or start == end:
            pieces += [text[done:start], new]
            done = max(done, end)
    return "".join([*pieces, text[done:]])


def splices(sheet: Stylesheet, block: Block, lines: Sequence[Line]) -> list[Splice]:
    """The splices that give a block of plain CSS these lines."""
    return [Splice(sheet.stretch, *splice) for splice in _Splicer(sheet, block).splices(lines)]


class _Splicer:
    def __init__(self, sheet: Stylesheet, block: Block) -> None:
        self._text = sheet.stretch.writer.styles
        self._block = block
        every = (declaration for other in sheet.blocks for declaration in other.declarations)
        self._model = next(iter(block.declarations), None) or next(every, None)

    def splices(self, lines: Sequence[Line]) -> Iterator[_Splice]:
        for declaration in self._block.declarations:
            if not any(line.origin is declaration for line in lines):
                yield self._removal(declaration)
        last: Declaration | None = None
        is_closed = True
        for line in lines:
            if line.origin:
                last, is_closed = line.origin, self._text[line.origin.end - 1] == ";"
                if line.value != last.value:
                    yield last.value_start, last.value_start + len(last.value), line.value
                continue
            if last and not is_closed:
                yield last.end, last.end, ";"
                is_closed = True
            yield self._addition(line, last)

    def _lead(self, at: int) -> str:
        """The blanks before a place, from the last line end among them."""
        start = at
        while start and self._text[start - 1] in " \t":
            start -= 1
        ending = next((end for end in ("\r\n", "\n", "\r") if self._text.endswith(end, 0, start)), "")
        return ending + self._text[start:at]

    def _removal(self, declaration: Declaration) -> _Splice:
        lead = self._lead(declaration.start)
        after = _BLANKS.match(self._text, declaration.end)
        if lead.strip(" \t") and after and not self._text.startswith(("\r", "\n"), after.end()):
            return declaration.start, after.end(), ""  # what shares its line keeps the indent
        return declaration.start - len(lead), declaration.end, ""

    def _addition(self, line: Line, after: Declaration | None) -> _Splice:
        model = after or self._model
        colon = " " if not model or self._text[model.value_start - 1].isspace() else ""
        at = after.end if after else self._block.start
        lead = self._lead(model.start) if model and self._block.declarations else self._lead_in_empty_block(colon)
        if (call := self._block.call) and call[1] > at and self._text[call[1] - 1] == ";":
            at, lead = call[1], self._lead(call[0])
        if lead.strip(" \t") and (rest := _REST_OF_LINE.match(self._text, at)):
            at = rest.end()  # a comment stays with its line
        return at, at, f"{lead}{line.name}:{colon}{line.value};"

    def _lead_in_empty_block(self, space: str) -> str:
        start = self._block.start
        if not (rest := _REST_OF_LINE.match(self._text, start)):
            return space
        ending = "\r\n" if self._text.startswith("\r\n", rest.end()) else self._text[rest.end()]
        opening = self._text[max(self._text.rfind(end, 0, start) for end in "\r\n") + 1 : start]
        step = re.search(r"^[^\s].*\{[ \t]*\r?\n([ \t]+)\S", self._text, re.MULTILINE)
        return ending + opening[: len(opening) - len(opening.lstrip())] + (step[1] if step else "  ")
