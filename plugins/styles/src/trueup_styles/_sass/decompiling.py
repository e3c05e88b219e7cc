"""Writes edits of compiled CSS into the Sass or Less that it came from."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path

from attrs import evolve, frozen

from trueup_styles._css.literals import Literal
from trueup_styles._css.model import Block, Declaration, Dialect, Edited, Line, Splice, Stretch, Stylesheet
from trueup_styles._css.splicing import splices
from trueup_styles._css.values import components, joined, number_of, simplified, written

_READ = re.compile(r"var\((--[\w-]+)\)")
_MULTIPLE = re.compile(
    r"\(?-?[\w.]*[$@][\w-]+\s*\*\s*([\d.]+)\)?|\(?([\d.]+)\s*\*\s*[\w.]*[$@][\w-]+\)?|[\w.-]+\(([\d.]+)px\)"
)


@frozen
class Origin:
    sheet: Stylesheet
    block: Block
    declaration: Declaration | None


@frozen
class Provenance:
    """Where a compiled block came from."""

    stretch: Stretch
    home: Origin | None
    """The source block that produces this block and no other."""
    own: Mapping[Declaration, Origin]
    """The declarations that are written for this block alone."""
    reads: Mapping[Declaration, Sequence[Literal]]


class _Closed(Dialect):
    """The dialect of a block that a loop or a library made. It changes only with the literals that it reads."""

    def takes(self, name: str) -> bool:
        return False

    def settled(self, block: Block, lines: list[Line]) -> list[Line]:
        return block.lines


class _OneValue(Dialect):
    def takes(self, name: str) -> bool:
        return False

    def settled(self, block: Block, lines: list[Line]) -> list[Line]:
        return [line for line in lines if line.origin and "var(" not in line.value] or block.lines


@frozen
class Mixed(Dialect):
    """The dialect of a block that uses mixins, whose declarations can be overridden but not deleted."""

    own: frozenset[Declaration]

    def settled(self, block: Block, lines: list[Line]) -> list[Line]:
        kept = {line.origin for line in lines}
        return [*(line for line in block.lines if line.origin not in kept and line.origin not in self.own), *lines]


CLOSED = _Closed()


@lru_cache(maxsize=4096)
def literal_sheet(literal: Literal) -> Stylesheet:
    """The literal as a custom property of the root, so that it is edited as any variable is."""
    stretch, key = literal.stretch, Path(f"{literal.stretch.key}?at={literal.start}")
    line = stretch.line + len(re.findall(r"\r\n?|\n", stretch.writer.styles[: literal.start]))
    setter = Declaration(name=literal.name, value=literal.text, line=line, spelled=literal.variable or literal.text)
    block = Block(
        id=f"{key}#0", file=stretch.file, selector=":root", line=line, declarations=(setter,), dialect=_OneValue()
    )

    def rewrite(edited: Edited) -> list[Splice]:
        return [Splice(stretch, literal.start, literal.start + len(literal.text), edited[block][0].value)]

    return Stylesheet(key=key, stretch=stretch, blocks=(block,), rewrite=rewrite)


class Decompiler:
    def __init__(self, provenances: Mapping[Block, Provenance], literals: Sequence[Literal]) -> None:
        self._provenances = provenances
        self._literals = {literal.name: literal for literal in literals}

    def splices(self, edited: Edited) -> Iterator[Splice]:
        now = {line.name: line.value for lines in edited.values() for line in lines if line.name in self._literals}
        for block, provenance in self._provenances.items():
            if block in edited and (home := provenance.home):
                sources = self._source_lines(block, edited[block], home, now)
                yield from (
                    splice for source, lines in sources.items() for splice in splices(home.sheet, source, lines)
                )

    def _source_lines(
        self, block: Block, lines: Sequence[Line], home: Origin, now: Mapping[str, str]
    ) -> dict[Block, list[Line]]:
        provenance = self._provenances[block]
        sources = {origin.block: origin.block.lines for origin in (home, *provenance.own.values())}
        kept = {line.origin: line for line in lines}
        for declaration, origin in provenance.own.items():
            if declaration not in kept:
                sources[origin.block] = [
                    line for line in sources[origin.block] if line.origin is not origin.declaration
                ]
        for line in lines:
            if line.origin and (line.value == line.origin.value or self._must_wait(line.origin, provenance, now)):
                continue
            if line.origin and (own := provenance.own.get(line.origin)):
                sources[own.block] = [
                    evolve(other, value=self._value(line, other.value, home, now))
                    if other.origin is own.declaration
                    else other
                    for other in sources[own.block]
                ]
            else:
                mine, family = sources[home.block], line.name.partition("-")[0]
                kin = [n for n, line in enumerate(mine) if line.name.partition("-")[0] == family]
                priority = " !important" if line.origin and line.origin.important else ""
                mine.insert(
                    kin[-1] + 1 if kin else len(mine), Line(line.name, self._value(line, "", home, now) + priority)
                )
        return sources

    def _must_wait(self, declaration: Declaration, provenance: Provenance, now: Mapping[str, str]) -> bool:
        """Whether an edited literal changes it in a way that trials cannot show, so it waits for the next round."""
        moved = [literal for literal in provenance.reads[declaration] if literal.name in now]
        return any(literal.name not in declaration.value or "hsl(from" in declaration.value for literal in moved)

    def _value(self, line: Line, source: str, home: Origin, now: Mapping[str, str]) -> str:
        """The new value in the source's syntax. Each part that has not changed keeps its spelling."""
        was, spelled, new = (
            components(line.origin.value if line.origin else ""),
            components(source),
            components(line.value),
        )
        known = dict(zip(was, spelled, strict=True)) if len(was) == len(spelled) else {}
        parts = []
        for number, part in enumerate(new):
            is_aligned = bool(known) and len(new) == len(was)
            if is_aligned and part == was[number]:
                parts.append(spelled[number])
            else:
                scaled = is_aligned and _rescaled(spelled[number], self._bare(was[number], now), self._bare(part, now))
                parts.append(known.get(part) or self._named(part, line.name, home) or scaled or self._bare(part, now))
        return joined(parts)

    def _bare(self, part: str, now: Mapping[str, str]) -> str:
        def value(read: re.Match[str]) -> str:
            return now.get(read[1], self._literals[read[1]].text) if read[1] in self._literals else read[0]

        return simplified(_READ.sub(value, part))

    def _named(self, part: str, name: str, home: Origin) -> str | None:
        """The Sass or Less variable for a part of a value, if the file is known to have access to it."""
        literal = self._literals.get(read[1]) if (read := _READ.fullmatch(part)) else None
        if not literal or not literal.variable or name.startswith("--"):
            return None
        text, defining = home.sheet.stretch.writer.styles, literal.stretch.writer.styles
        if not re.search(rf"(^|[\r\n]){re.escape(literal.variable)}\s*:\s*$", defining[: literal.start]):
            return None  # a local one
        if literal.stretch == home.sheet.stretch:
            return literal.variable if literal.start < home.block.start else None
        siblings = set(re.findall(r"(?m)^([$@][\w-]+)\s*:", defining))
        uses = (match for match in re.finditer(r"((?:\b[\w-]+\.)?)([$@][\w-]+)", text) if match[2] in siblings)
        return next((use[1] + literal.variable for use in uses), None)


def _rescaled(source: str, was: str, new: str) -> str | None:
    """Rescales an expression such as `$gap * 2` or `rem(24px)` to give `new`, if a round number does that."""
    match, old, wanted = _MULTIPLE.fullmatch(source), number_of(was), number_of(new)
    if not (match and match.lastindex and old and old[0] and wanted and wanted[0] and old[1] == wanted[1]):
        return None
    factor = float(match[match.lastindex]) * wanted[0] / old[0]
    if abs(factor * 8 - round(factor * 8)) > 0.05 or factor < 0:
        return None
    return (
        source[: match.start(match.lastindex)] + written(round(factor * 8) / 8) + source[match.end(match.lastindex) :]
    )
