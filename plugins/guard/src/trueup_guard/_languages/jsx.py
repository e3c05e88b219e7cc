"""JSX elements, with their attributes and children."""

from collections.abc import Callable

from attrs import frozen
from tree_sitter import Node

from trueup_guard._languages.attributes import Attribute
from trueup_guard._languages.elements import element
from trueup_guard._languages.inlining import inlined
from trueup_guard._languages.scope import Scope
from trueup_guard._languages.syntax import Source, named
from trueup_guard._parts import Part, Piece, UnparsableError

ELEMENTS = {"jsx_element", "jsx_self_closing_element"}


@frozen
class Jsx:
    _source: Source
    _scope: Scope
    _code: Callable[[Node], list[Part]]
    _looks: Callable[[Node], list[Piece]]
    _shown: Callable[[Node], list[Piece]]

    def element(self, node: Node) -> list[Piece]:
        opening, *children = named(node) if node.type == "jsx_element" else [node]
        name = opening.child_by_field_name("name")
        tag = self._source.text(name)
        if children and self._source.text(children[-1].child_by_field_name("name")) != tag:
            raise UnparsableError(self._source.line(children[-1]))
        attributes = [self._attribute(node) for node in named(opening) if node.type.startswith("jsx_") and node != name]

        def content() -> list[Piece]:
            return [piece for child in children[:-1] for piece in self._child(child)]

        if template := self._scope.templates.get(tag):
            given = {attribute.name: attribute for attribute in attributes}
            shown = {
                self._source.text(named(node)[0]): named(node)[1:]
                for node in named(opening)
                if node.type == "jsx_attribute"
            }

            def show(prop: str) -> list[Piece]:
                values = shown.get(prop, ())
                pieces = [
                    piece
                    for value in values
                    for piece in (self._shown if value.type == "string" else self._child)(value)
                ]
                return pieces + (content() if prop == "children" else [])

            if (
                pieces := inlined(template, given, bool(children[:-1]), show, self._scope, self._source.line(node))
            ) is not None:
                return pieces
        plain = not tag or tag == "React.Fragment" or tag in self._scope.wrappers
        return element(self._scope, tag, self._source.line(node), attributes, content, plain=plain)

    def _child(self, node: Node) -> list[Piece]:
        if node.type in ELEMENTS:
            return self.element(node)
        if node.type == "jsx_expression":
            return [piece for child in named(node) for piece in self._shown(child)]
        return [self._scope.show(self._source.text(node), self._source.line(node))]

    def _attribute(self, node: Node) -> Attribute:
        name, values = ("{...}", named(node)) if node.type == "jsx_expression" else (None, named(node)[1:])
        if values and values[0].type == "jsx_expression":
            values = named(values[0])
        literal = "" if not values else self._source.text(values[0])[1:-1] if values[0].type == "string" else None
        return Attribute(
            name or self._source.text(named(node)[0]),
            self._source.line(node),
            literal,
            lambda: [part for value in values for part in self._code(value)],
            lambda: [piece for value in values for piece in self._looks(value)],
            " ".join(map(self._source.text, values)),
        )
