"""Reads a `style` attribute or a style object as a block, and writes it back."""

import re
from collections.abc import Iterator

from attrs import evolve, frozen

from trueup_styles._css.model import Block, Declaration, Edited, Line, Splice, Stylesheet
from trueup_styles._css.parsing import parse
from trueup_styles._css.values import number_of
from trueup_styles._markup.sites import Site
from trueup_web.internal import Document

UNITLESS = re.compile(
    r"--.*|line-height|font-weight|opacity|z-index|order|flex(-grow|-shrink)?|aspect-ratio|scale|zoom"
)
_ENTRIES = "(parenthesized_expression (object (pair key: [(property_identifier) (string)] value: (_)) @it))"
_LITERAL = re.compile(r"""-?[\d.]+|"[^"\\]*"|'[^'\\]*'""")


@frozen
class _Entry:
    start: int
    end: int
    key: str
    value: str


def inline_sheet(site: Site) -> Stylesheet:
    return _attribute(site) if site.kind == "attribute" else _Object(site).sheet


def _attribute(site: Site) -> Stylesheet:
    stretch = site.stretch
    quote = stretch.source.text[stretch.writer.start - 1]

    def write(rule: str) -> str:
        inside = rule[2:-1].replace(quote, "'" if quote == '"' else '"')
        inside = inside if site.text[0].isspace() else inside.lstrip()
        return inside if site.text.rstrip().endswith(";") else inside.removesuffix(";")

    lead = " " if ": " in site.text and not site.text[0].isspace() else ""
    sheet = parse(evolve(stretch, writer=evolve(stretch.writer, styles=f"a{{{lead}{site.text}}}", write=write)))
    return evolve(sheet, blocks=tuple(evolve(block, label="style attribute") for block in sheet.blocks))


def _entries(text: str) -> Iterator[_Entry]:
    document = Document(f"({{{text}}})", ".tsx")
    for pair in document.find(document.scripts[0], _ENTRIES):
        key, value = (document.source(pair.child_by_field_name(part)) for part in ("key", "value"))
        if _LITERAL.fullmatch(value):
            yield _Entry(pair.start_byte - 2, pair.end_byte - 2, key.strip("\"'"), value)


class _Object:
    """A style object as a block. Only entries whose values are literals become declarations."""

    def __init__(self, site: Site) -> None:
        self._stretch, self._text = site.stretch, site.text
        # React adds `px` to a number. Vue does not.
        self._has_numbers = site.stretch.file.suffix != ".vue"
        self._entries = {self._declaration(entry): entry for entry in _entries(site.text)}
        key, file = site.stretch.key, site.stretch.file
        self._block = Block(
            id=f"{key}#0", file=file, selector="#", label="style object", line=site.stretch.line,
            declarations=tuple(self._entries),
        )  # fmt: skip
        self.sheet = Stylesheet(key=key, stretch=site.stretch, blocks=(self._block,), rewrite=self._splices)

    def _declaration(self, entry: _Entry) -> Declaration:
        name = entry.key if entry.key.startswith("--") else re.sub(r"[A-Z]", r"-\g<0>", entry.key).lower()
        is_string = entry.value[0] in "\"'"
        value = entry.value[1:-1] if is_string else entry.value + ("" if UNITLESS.fullmatch(name) else "px")
        line = self._stretch.line + self._text.count("\n", 0, entry.start)
        return Declaration(name=name, value=value, line=line, start=entry.start, end=entry.end)

    def _splices(self, edited: Edited) -> Iterator[Splice]:
        lines = edited[self._block]
        kept = {line.origin: line for line in lines if line.origin}
        added = [f"{self._key(line.name)}: {self._literal(line, None)}" for line in lines if not line.origin]
        for declaration, entry in self._entries.items():
            if not (line := kept.get(declaration)) and added:
                yield Splice(self._stretch, entry.start, entry.end, added.pop())
            elif not line:
                comma, before = re.match(r"\s*,", self._text[entry.end :]), self._text[: entry.start].rstrip()
                start = entry.start if "//" in before.rpartition("\n")[2] else len(before)
                yield Splice(self._stretch, start, entry.end + (comma.end() if comma else 0), "")
            elif line.value != declaration.value:
                yield Splice(self._stretch, entry.end - len(entry.value), entry.end, self._literal(line, entry.value))
        last = (
            self._entries[max(kept, key=lambda declaration: declaration.start)]
            if kept
            else next(iter(self._entries.values()))
        )
        lead = re.search(r"(\r?\n[ \t]*)?\Z", self._text[: last.start])
        for text in added:
            yield Splice(self._stretch, last.end, last.end, f",{(lead and lead[0]) or ' '}{text}")

    def _key(self, name: str) -> str:
        return self._quoted(name) if name.startswith("--") else re.sub(r"-(\w)", lambda match: match[1].upper(), name)

    def _literal(self, line: Line, like: str | None) -> str:
        number = number_of(line.value)
        is_bare = number and number[1] == ("" if UNITLESS.fullmatch(line.name) or line.value == "0" else "px")
        if is_bare and self._has_numbers and not (like and like[0] in "\"'"):
            return line.value.removesuffix("px")
        return self._quoted(line.value, like)

    def _quoted(self, value: str, like: str | None = None) -> str:
        model = re.search("[\"']", (like or "") + self._text)
        quote = model[0] if model else '"' if self._has_numbers else "'"
        inside = value.replace("\\", "\\\\").replace('"', "'" if quote == '"' or not self._has_numbers else '"')
        return quote + inside.replace(quote, "\\" + quote) + quote
