"""Reads Sass and Less as the CSS that they compile to. Marks in the source tell where each declaration came from."""

import re
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from attrs import evolve, frozen

from trueup import TextFile
from trueup_styles._css.literals import Literal, Probes, literals_in, values_in
from trueup_styles._css.model import Block, Declaration, Stretch, Stylesheet
from trueup_styles._css.parsing import parse
from trueup_styles._css.splicing import spliced
from trueup_styles._sass.compiler import CompileError, Compiler
from trueup_styles._sass.decompiling import CLOSED, Decompiler, Mixed, Origin, Provenance, literal_sheet

_MARK = "--trueup-from"
_MAX_PROBING_SECONDS = 20


@frozen(kw_only=True)
class Compiled:
    output: Stylesheet
    ids: list[str | None]
    """For each block of `output`, the id of the editable block that stands for it."""
    sheets: list[Stylesheet]
    """The editable sheets, including one for each literal that rules share."""
    sources: list[Stretch]


def read_compiled(entry: Stretch, compiler: Compiler, stretches: Callable[[Path], list[Stretch]]) -> Compiled:
    """Compiles `entry` and traces its output. `stretches` gives nothing for a file that is not the project's."""
    plain, loaded = compiler.compile(entry, {})
    imported = [
        stretch for file in loaded for stretch in stretches(file)[:1] if stretch.writer.syntax == entry.writer.syntax
    ]
    sources = [parse(stretch) for stretch in dict.fromkeys([entry, *imported])]
    origins: list[Origin] = []
    marked = {sheet.stretch: _marked(sheet, origins) for sheet in sources}
    began = time.monotonic()
    css, _ = compiler.compile(entry, marked)
    uses = Counter(origins[int(number)] for number in re.findall(rf"{_MARK}: ?(\d+)", css))
    homes = {
        origin.block for origin, n in uses.items() if n == 1 and not origin.declaration and not origin.block.is_template
    }
    probes = Probes(
        [literal for sheet in sources for literal in literals_in(sheet.stretch, _shared_spans(sheet, homes))]
    )
    if (time.monotonic() - began) * probes.runs < _MAX_PROBING_SECONDS:
        with suppress(CompileError):  # the source checks its values, so they are left as they are
            for run in range(probes.runs):
                probes.learn(compiler.compile(entry, probes.texts(run))[0])
    return _Reading(entry, plain, probes, origins, homes).of(css, [sheet.stretch for sheet in sources])


def _marked(sheet: Stylesheet, origins: list[Origin]) -> str:
    marks = []
    for block in sheet.blocks:
        for declaration in (None, *block.declarations):
            at = (declaration or block).start
            marks.append((at, at, f"{_MARK}: {len(origins)};"))
            origins.append(Origin(sheet, block, declaration))
    return spliced(sheet.stretch.writer.styles, marks)


def _shared_spans(sheet: Stylesheet, homes: set[Block]) -> Iterator[tuple[int, int]]:
    yield from sheet.statements
    for block in sheet.blocks:
        if block not in homes:
            yield from (
                (declaration.value_start, declaration.value_start + len(declaration.value))
                for declaration in block.declarations
            )


class _Reading:
    def __init__(
        self, entry: Stretch, plain: str, probes: Probes, origins: Sequence[Origin], homes: set[Block]
    ) -> None:
        self._entry = entry
        self._probes = probes
        self._origins = origins
        self._homes = homes
        self._places = defaultdict(list)
        for place, value in values_in(plain).items():
            self._places[*place[:2], value].append(place)
        self._provenances: dict[Block, Provenance] = {}
        self._literals: dict[Literal, None] = {}

    def of(self, marked: str, sources: list[Stretch]) -> Compiled:
        output = parse(Stretch.whole(self._entry.file, TextFile(marked)))
        blocks = [self._block(number, block, marked) for number, block in enumerate(output.blocks)]
        variables = [literal_sheet(literal) for literal in self._literals]
        owned = defaultdict(list)
        for block, provenance in self._provenances.items():
            owned[provenance.stretch].append(block)
        sheets = [
            Stylesheet(
                key=self._key(stretch), stretch=stretch, blocks=tuple(own),
                rewrite=Decompiler({block: self._provenances[block] for block in own}, list(self._literals)).splices,
            )
            for stretch, own in owned.items()
        ]  # fmt: skip
        return Compiled(
            output=output, ids=[block.id if block else None for block in blocks], sheets=[*sheets, *variables],
            sources=sources,
        )  # fmt: skip

    def _key(self, stretch: Stretch) -> Path:
        return Path(f"{stretch.key}?in={self._entry.key}")

    def _block(self, number: int, output: Block, css: str) -> Block | None:
        """The editable block for a compiled one. `None` if nothing in it is the project's to change."""
        selector = css[css.rfind("\n", 0, output.start) + 1 : output.start - 1].strip()
        marks: list[Origin] = []
        origins: dict[Declaration, Origin | None] = {}
        reads: dict[Declaration, list[Literal]] = {}
        last: Origin | None = None
        for compiled in output.declarations:
            if compiled.name == _MARK:
                marks.append(last := self._origins[int(compiled.value)])
                continue
            origin, last = last if last and last.declaration else None, None
            declaration, literals = self._declaration(selector, compiled, origin)
            origins[declaration] = origin if origin and origin.block in self._homes else None
            reads[declaration] = literals
        home = next((mark for mark in reversed(marks) if mark.block in self._homes), None)
        literal = next((literal for found in reads.values() for literal in found), None)
        if not (anchor := home or next(iter(marks), None)) and not literal:
            return None
        first = literal_sheet(literal) if literal else None
        sheet, place = (anchor.sheet, anchor.block) if anchor else (first, first and first.blocks[0])
        assert sheet
        assert place
        own = {declaration: origin for declaration, origin in origins.items() if origin and origin.sheet is sheet}
        block = evolve(
            output, id=f"{self._key(sheet.stretch)}#{number}", file=sheet.file, line=place.line,
            declarations=tuple(origins), dialect=Mixed(frozenset(own)) if home else CLOSED,
        )  # fmt: skip
        self._provenances[block] = Provenance(sheet.stretch, home, own, reads)
        return block

    def _declaration(
        self, selector: str, output: Declaration, origin: Origin | None
    ) -> tuple[Declaration, list[Literal]]:
        places = self._places[selector, output.name, output.value]
        value, literals = self._probes.lifted(places.pop(0), output.value) if places else (output.value, [])
        followed = [literal for literal in literals if literal.name in value]
        self._literals |= dict.fromkeys(followed)
        if origin and origin.declaration:
            return evolve(output, value=value, line=origin.declaration.line, file=origin.sheet.file), literals
        if followed:
            [setter] = literal_sheet(followed[0]).blocks[0].declarations
            return evolve(output, value=value, line=setter.line, file=followed[0].stretch.file), literals
        return evolve(output, line=0), literals
