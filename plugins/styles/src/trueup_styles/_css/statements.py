"""Reads a stylesheet's source, one top-level statement at a time."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import tinycss2
from attrs import evolve, frozen

from trueup_styles._css.model import LINE_END, Block, Declaration, Stretch

_GROUPS = {"media", "supports", "container", "layer", "scope"}
_RULES = {"theme", "utility"}
_OF_TEMPLATES = {"mixin", "each", "for", "while"}
_OF_SASS = {"include", "if", "else", "at-root", *_OF_TEMPLATES}
_BLANK = {"whitespace", "comment"}
_NOT_CSS = re.compile(
    r""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'|url\([^)"'{]*\)|(/\*.*?\*/|//[^\r\n]*)|([#@]\{(?:[^{}]|\{[^{}]*\})*\})""",
    re.DOTALL,
)


@frozen
class Piece:
    """A top-level statement, with the blanks before it."""

    end: int
    blocks: Sequence[Block]
    imports: Sequence[str]
    statements: Sequence[tuple[int, int]]


def pieces_of(stretch: Stretch) -> list[Piece]:
    reader = _Reader(stretch)
    text = stretch.writer.styles if stretch.writer.syntax == "css" else masked(stretch.writer.styles)
    reader.read(tinycss2.parse_component_value_list(text), 0, len(text), _Around(line=stretch.line), is_top=True)
    return [
        Piece(
            now[0], reader.blocks[was[1] : now[1]], reader.imports[was[2] : now[2]], reader.statements[was[3] : now[3]]
        )
        for was, now in pairwise(reader.cuts)
    ]


def masked(text: str) -> str:
    """Blanks out the comments and interpolations of Sass or Less for a CSS parser, keeping every offset."""
    return _NOT_CSS.sub(
        lambda match: re.sub(r"[^\r\n]", " " if match[1] else "_", match[0]) if match.lastindex else match[0], text
    )


@frozen(kw_only=True)
class _Around:
    line: int
    selector: str | None = None
    conditions: tuple[str, ...] = ()
    is_template: bool = False


class _Reader:
    def __init__(self, stretch: Stretch) -> None:
        self._key, self._file = stretch.key, stretch.file
        self._text = stretch.writer.styles
        self._is_css = stretch.writer.syntax == "css"
        self._lines_before = stretch.line - 1
        self._line_starts = [0, *(match.end() for match in LINE_END.finditer(self._text))]
        self.blocks: list[Block] = []
        self.imports: list[str] = []
        self.statements: list[tuple[int, int]] = []
        self.cuts = [(0, 0, 0, 0)]
        """After each top-level statement: the offset, and the lengths of those three lists."""

    def _at(self, token: Any) -> int:
        return int(self._line_starts[token.source_line - 1] + token.source_column - 1)

    def read(self, tokens: Sequence[Any], start: int, end: int, around: _Around, *, is_top: bool = False) -> None:
        """Read the inside of a sheet or a rule, which spans `start` to `end`."""
        bounds = [*map(self._at, tokens), end]
        run: list[Declaration] = []
        opening: int | None = start
        call: tuple[int, int] | None = None
        for words in _statements(tokens, nested=around.selector is not None):
            head, last = tokens[words[0]], tokens[words[-1]]
            span = bounds[words[0]], bounds[words[-1] + 1]
            if head.type == "at-keyword" and head.lower_value == "import" and len(words) > 1:
                self.imports.append(_address(tokens[words[1]]))
            elif last.type == "{} block":
                self._add(around, opening, run, call)
                run, opening, call = [], None, None
                if inner := self._inside(head, span[0], bounds[words[-1]], around):
                    self.read(last.content, bounds[words[-1]] + 1, span[1] - (self._text[span[1] - 1] == "}"), inner)
            elif around.selector is not None and (declaration := self._declaration(tokens, words, bounds)):
                run.append(declaration)
            else:
                self.statements.append(span)
                call = span if re.match(r"@include|@apply|[.#]\w", self._text[span[0] : span[1]]) else call
            if is_top:
                self.cuts.append((span[1], len(self.blocks), len(self.imports), len(self.statements)))
        self._add(around, opening, run, call)

    def _inside(self, head: Any, start: int, end: int, around: _Around) -> _Around | None:
        """The context inside the rule whose prelude spans `start` to `end`. `None` if it styles no element."""
        prelude = " ".join(self._text[start:end].split())
        name = head.lower_value if head.type == "at-keyword" else ""
        around = evolve(around, line=head.source_line + self._lines_before)
        if not self._is_css and (name == "mixin" or re.match(r"[.#][\w-]+ ?\(", prelude)):
            self.statements.append((start, end))
            return evolve(around, selector=prelude, is_template=True)
        if not name or name in _RULES:
            is_nested_property = not self._is_css and re.search(r":( |$)", prelude)
            return None if is_nested_property else evolve(around, selector=prelude)
        if name in _GROUPS or (name in _OF_SASS and not self._is_css):
            is_template = around.is_template or name in _OF_TEMPLATES
            return evolve(around, conditions=(*around.conditions, prelude), is_template=is_template)
        return None

    def _add(self, around: _Around, opening: int | None, run: list[Declaration], call: tuple[int, int] | None) -> None:
        if around.selector is None or (opening is None and not run):
            return
        line, start = (run[0].line, run[0].start) if opening is None else (around.line, opening)
        self.blocks.append(
            Block(
                id=f"{self._key}#{len(self.blocks)}", file=self._file, selector=around.selector, line=line, start=start,
                conditions=around.conditions, declarations=tuple(run), call=call, is_template=around.is_template,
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
            line=head.source_line + self._lines_before,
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
    inner = [argument for argument in getattr(token, "arguments", [token]) if argument.type in {"string", "url"}]
    return str(inner[0].value) if inner else ""
