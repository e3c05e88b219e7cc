"""Reads a stylesheet's source into blocks of declarations that know their place in the text."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

import tinycss2
from attrs import frozen

from trueup import TextFile

_GROUPS = {"media", "supports", "container", "layer", "scope"}
_LINE_END = re.compile(r"\r\n|[\r\n\f]")
_BLANK = {"whitespace", "comment"}


@frozen(kw_only=True)
class Declaration:
    name: str
    value: str
    """As written, without `!important`."""
    important: bool
    line: int
    start: int
    value_start: int
    end: int
    """Past the semicolon, if there is one."""


@frozen(kw_only=True, eq=False)
class Block:
    """An unbroken run of declarations. A rule has one, and one more for each run that follows a nested rule."""

    id: str
    file: Path
    selector: str
    conditions: tuple[str, ...]
    """The at-rules around it, outermost first."""
    line: int
    start: int
    declarations: tuple[Declaration, ...]


@frozen(kw_only=True, eq=False)
class Stylesheet:
    file: Path
    source: TextFile
    blocks: tuple[Block, ...]
    imports: tuple[str, ...]


def read_stylesheet(file: Path) -> Stylesheet:
    return _parse(file, TextFile.read(file))


@lru_cache(maxsize=32)
def _parse(file: Path, source: TextFile) -> Stylesheet:
    reader = _Reader(file, source.text)
    reader.read(tinycss2.parse_component_value_list(source.text), 0, len(source.text), None, (), 1)
    return Stylesheet(file=file, source=source, blocks=tuple(reader.blocks), imports=tuple(reader.imports))


class _Reader:
    def __init__(self, file: Path, text: str) -> None:
        self._file = file
        self._text = text
        self._line_starts = [0, *(match.end() for match in _LINE_END.finditer(text))]
        self.blocks: list[Block] = []
        self.imports: list[str] = []

    def _at(self, token: Any) -> int:
        return int(self._line_starts[token.source_line - 1] + token.source_column - 1)

    def read(
        self, tokens: Sequence[Any], start: int, end: int, selector: str | None, conditions: tuple[str, ...], line: int
    ) -> None:
        """Read the inside of a sheet or a rule, which spans `start` to `end`."""
        bounds = [*map(self._at, tokens), end]
        run: list[Declaration] = []
        first = True

        def close_run() -> None:
            nonlocal first
            if selector is not None and (first or run):
                place = (line, start) if first else (run[0].line, run[0].start)
                self._add(selector, conditions, *place, tuple(run))
            run.clear()
            first = False

        for words in _statements(tokens, nested=selector is not None):
            head, last = tokens[words[0]], tokens[words[-1]]
            if head.type == "at-keyword" and head.lower_value == "import" and len(words) > 1:
                self.imports.append(_address(tokens[words[1]]))
            elif last.type == "{} block":
                close_run()
                prelude = " ".join(self._text[bounds[words[0]] : bounds[words[-1]]].split())
                stop = bounds[words[-1] + 1]
                inside = (last.content, bounds[words[-1]] + 1, stop - (self._text[stop - 1] == "}"))
                if head.type != "at-keyword":
                    self.read(*inside, prelude, conditions, head.source_line)
                elif head.lower_value in _GROUPS:
                    self.read(*inside, selector, (*conditions, prelude), head.source_line)
            elif selector is not None and (declaration := self._declaration(tokens, words, bounds)):
                run.append(declaration)
        close_run()

    def _add(
        self, selector: str, conditions: tuple[str, ...], line: int, start: int, run: tuple[Declaration, ...]
    ) -> None:
        name = f"{self._file}#{len(self.blocks)}"
        self.blocks.append(
            Block(
                id=name, file=self._file, selector=selector, conditions=conditions, line=line, start=start,
                declarations=run,
            )
        )  # fmt: skip

    def _declaration(self, tokens: Sequence[Any], words: list[int], bounds: list[int]) -> Declaration | None:
        head = tokens[words[0]]
        if head.type != "ident" or len(words) < 2 or tokens[words[1]] != ":":
            return None
        value = words[2:-1] if tokens[words[-1]] == ";" else words[2:]
        tail = [tokens[index] for index in value[-2:]]
        important = len(tail) == 2 and tail[0] == "!" and getattr(tail[1], "lower_value", "") == "important"
        value = value[:-2] if important else value
        value_start = bounds[value[0]] if value else bounds[words[1] + 1]
        return Declaration(
            name=head.value if head.value.startswith("--") else head.lower_value,
            value=self._text[value_start : bounds[value[-1] + 1]] if value else "",
            important=important,
            line=head.source_line,
            start=bounds[words[0]],
            value_start=value_start,
            end=bounds[words[-1] + 1],
        )


def _statements(tokens: Sequence[Any], *, nested: bool) -> Iterator[list[int]]:
    """The indices of each statement's tokens, blanks left out."""
    words: list[int] = []
    for index, token in enumerate(tokens):
        if token.type in _BLANK:
            continue
        words.append(index)
        head = tokens[words[0]]
        is_variable = nested and head.type == "ident" and head.value.startswith("--")
        if token == ";" or (token.type == "{} block" and not is_variable):
            yield words
            words = []
    if words:
        yield words


def _address(token: Any) -> str:
    inner = [each for each in getattr(token, "arguments", [token]) if each.type in {"string", "url"}]
    return str(inner[0].value) if inner else ""
