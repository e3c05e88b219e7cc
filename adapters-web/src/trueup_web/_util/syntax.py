"""Reads the tags of markup, templates and JSX, and the code among them, with tree-sitter."""

import re
from collections.abc import Iterator
from functools import cache, cached_property
from typing import Literal

from attrs import frozen
from tree_sitter import Language, Node, Parser, Query, QueryCursor, Range

_SCRIPTS = {".js": "tsx", ".jsx": "tsx", ".tsx": "tsx", ".ts": "typescript"}
BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_NOT_HTML = re.compile(
    rf"<[%?].*?[%?]>|(?:(?<==)|\$){BRACES}|\{{[{{%#:/@.][^{{}}]*\}}\}}?|<(?![a-z/!])|=>", re.IGNORECASE | re.DOTALL
)
"""Template tags and expressions, which HTML's grammar cannot read."""
_FRONT_MATTER = re.compile(r"\s*---(.*?)\n---", re.DOTALL)


@frozen
class Attribute:
    name: str
    start: int
    end: int
    """The end of its value, inside any quotes or braces."""
    form: Literal["quoted", "bare", "code"]


@frozen(kw_only=True)
class Tag:
    name: str
    start: int
    end: int
    """The end of the whole element."""
    content: int | None
    """Where its content starts, if it can have any."""
    attributes: tuple[Attribute, ...]


class Document:
    """A parsed file. The parsers see one byte for each character, so every offset is an index into `text`."""

    def __init__(self, text: str, suffix: str) -> None:
        self.text = text
        self._plain = re.sub(r"[^\x01-\x7f]", "_", text)
        self._grammar = _SCRIPTS.get(suffix.lower())

    @cached_property
    def scripts(self) -> list[Node]:
        """The syntax trees of the file: of the whole script, or of each script in markup."""
        if self._grammar:
            return [_parsed(self._grammar, self._plain)]
        spans = [node.byte_range for node in captured(self._html, "(script_element (raw_text) @it)", "html")]
        spans += [front.span(1)] if (front := _FRONT_MATTER.match(self._plain)) else []
        return [_parsed("tsx", self._plain, span) for span in spans]

    @cached_property
    def tags(self) -> list[Tag]:
        found = [] if self._grammar else [*self._html_tags(self._html)]
        for script in self.scripts:
            if self._grammar != "typescript":
                found += map(self._jsx_tag, captured(script, "[(jsx_opening_element) (jsx_self_closing_element)] @it"))
            # Lit, Angular and innerHTML keep their markup in strings.
            for string in captured(script, "[(string) (template_string)] @it", self._grammar or "tsx"):
                if re.search(r"<[a-z]", self._plain[string.start_byte : string.end_byte]):
                    span = string.start_byte + 1, string.end_byte - 1
                    found += self._html_tags(_parsed("html", self._masked(*span), span))
        return sorted({tag.start: tag for tag in found if tag.name}.values(), key=lambda tag: tag.start)

    def expression(self, start: int, end: int) -> Node:
        return _parsed("tsx", f"{'(':>{start}}{self._plain[start:end]})", (start - 1, end + 1))

    def find(self, script: Node, pattern: str) -> list[Node]:
        return captured(script, pattern, self._grammar or "tsx")

    def source(self, node: Node | None) -> str:
        return self.text[node.start_byte : node.end_byte] if node else ""

    @cached_property
    def _html(self) -> Node:
        return _parsed("html", self._masked(0, len(self.text)))

    def _masked(self, start: int, end: int) -> str:
        return " " * start + _NOT_HTML.sub(lambda found: "_" * len(found[0]), self._plain[start:end])

    def _html_tags(self, root: Node) -> Iterator[Tag]:
        for node in captured(root, "[(start_tag) (self_closing_tag)] @it", "html"):
            name, *attributes = node.named_children
            is_closed = node.parent and node.parent.children[-1].type == "end_tag" and node.parent.type != "ERROR"
            yield Tag(
                name=self.source(name),
                start=node.start_byte,
                end=(node.parent if node.parent and is_closed else node).end_byte,
                content=node.end_byte if node.type == "start_tag" else None,
                attributes=tuple(self._attributes(attributes)),
            )

    def _jsx_tag(self, node: Node) -> Tag:
        is_open = node.type == "jsx_opening_element"
        return Tag(
            name=self.source(node.child_by_field_name("name")),
            start=node.start_byte,
            end=(node.parent if node.parent and is_open else node).end_byte,
            content=node.end_byte if is_open else None,
            attributes=tuple(self._attributes(node.children_by_field_name("attribute"))),
        )

    def _attributes(self, nodes: list[Node]) -> Iterator[Attribute]:
        for node in nodes:
            if node.type.endswith("attribute") and node.named_child_count > 1:
                name, (start, end) = self.source(node.named_children[0]), node.named_children[-1].byte_range
                start += self.text.startswith("${", start)
                if self.text[start] == "{" or (self.text[start] in "\"'" and name.startswith((":", "v-bind"))):
                    yield Attribute(name, start + 1, end - 1, "code")
                elif self.text[start] in "\"'":
                    yield Attribute(name, start + 1, end - 1, "quoted")
                else:
                    yield Attribute(name, start, end, "bare")


def captured(node: Node, pattern: str, grammar: str = "tsx") -> list[Node]:
    """The nodes that a query names `@it`, in the file's order."""
    return sorted(QueryCursor(_query(grammar, pattern)).captures(node).get("it", ()), key=lambda node: node.start_byte)


def _parsed(grammar: str, text: str, span: tuple[int, int] | None = None) -> Node:
    ranges = [Range((0, span[0]), (0, span[1]), *span)] if span else []
    return Parser(_language(grammar), included_ranges=ranges).parse(text.encode()).root_node


@cache
def _query(grammar: str, pattern: str) -> Query:
    return Query(_language(grammar), pattern)


@cache
def _language(grammar: str) -> Language:
    import tree_sitter_html
    import tree_sitter_typescript as typescript

    grammars = {"html": tree_sitter_html.language, "tsx": typescript.language_tsx}
    return Language(grammars.get(grammar, typescript.language_typescript)())
