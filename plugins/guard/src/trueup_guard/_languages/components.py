"""Finds JSX components that only render their props and children. Using one is as good as writing its markup."""

import re
from collections.abc import Callable, Container, Iterator
from typing import TypeAlias

from attrs import frozen
from tree_sitter import Node

from trueup_guard._allowlists.web import CLASS_HELPERS, LOOK_ATTRIBUTE, PLAIN_TAGS, TEXT_ATTRIBUTE
from trueup_guard._languages.syntax import Source, named

_FUNCTIONS = {"function_declaration", "function_expression", "arrow_function"}
_ELEMENTS = {"jsx_element", "jsx_self_closing_element"}
_EFFECTS = {
    "assignment_expression",
    "augmented_assignment_expression",
    "update_expression",
    "new_expression",
    *_FUNCTIONS,
}
_STYLED = re.compile(r"styled(?:\.(\w+)|\(['\"](\w+)['\"]\))")


@frozen
class Prop:
    name: str


@frozen
class Setting:
    """An attribute of an element in a template."""

    name: str
    source: str
    props: tuple[str, ...]


Content: TypeAlias = "Template | Prop | str"


@frozen
class Template:
    tag: str
    settings: tuple[Setting, ...]
    content: tuple[Content, ...]
    takes_rest: bool = False
    """Whether it gets the props that the component does not name."""

    def walk(self) -> Iterator["Template"]:
        yield self
        for content in self.content:
            yield from content.walk() if isinstance(content, Template) else ()

    def props(self) -> set[str]:
        shown = {content.name for part in self.walk() for content in part.content if isinstance(content, Prop)}
        return shown | {name for part in self.walk() for setting in part.settings for name in setting.props}


class _HasLogicError(Exception):
    pass


def template_of(
    statement: Node, source: Source, looks: Container[str], wrappers: Container[str], is_style: Callable[[Node], bool]
) -> tuple[str, Template] | None:
    """The name and the markup of the component that a top-level statement defines, if it has no logic."""
    node = named(statement)[-1] if statement.type == "export_statement" and named(statement) else statement
    if node.type == "lexical_declaration" and len(named(node)) == 1:
        node = named(node)[0]
    name, value = source.text(node.child_by_field_name("name")), node.child_by_field_name("value") or node
    if not name[:1].isupper():
        return None
    if value.type == "call_expression" and (styled := _STYLED.fullmatch(source.text(named(value)[0]))):
        is_plain = (tag := styled[1] or styled[2]) in PLAIN_TAGS and is_style(named(value)[-1])
        return (name, Template(tag, (), (Prop("children"),), takes_rest=True)) if is_plain else None
    try:
        return (name, _Reader(source, looks, wrappers).function(value)) if value.type in _FUNCTIONS else None
    except _HasLogicError:
        return None


class _Reader:
    def __init__(self, source: Source, looks: Container[str], wrappers: Container[str]) -> None:
        self._text, self._looks, self._wrappers = source.text, looks, wrappers
        self._props: set[str] = set()
        self._rest: str | None = None

    def function(self, node: Node) -> Template:
        parameter = node.child_by_field_name("parameter")
        for other in [parameter] if parameter else named(node.child_by_field_name("parameters")):
            self._parameter(other.child_by_field_name("pattern") or other)
        body = node.child_by_field_name("body")
        while body and body.type in {"statement_block", "return_statement", "parenthesized_expression"}:
            body = named(body)[0] if len(named(body)) == 1 else None
        if not body or body.type not in _ELEMENTS or node.children[0].type == "async":
            raise _HasLogicError
        return self._element(body)

    def _parameter(self, node: Node) -> None:
        if node.type == "identifier":
            self._rest = self._text(node)
        elif node.type in {"object_pattern", "rest_pattern"}:
            for child in named(node):
                self._parameter(child)
        elif node.type == "shorthand_property_identifier_pattern":
            self._props.add(self._text(node))
        elif node.type == "object_assignment_pattern" and named(node)[1].type in {"string", "number", "true", "false"}:
            self._parameter(named(node)[0])
        else:
            raise _HasLogicError

    def _element(self, node: Node) -> Template:
        opening, *children = named(node) if node.type == "jsx_element" else [node]
        tag = self._text(name := opening.child_by_field_name("name"))
        if tag and tag not in PLAIN_TAGS and tag not in self._wrappers:
            raise _HasLogicError
        attributes = [node for node in named(opening) if node != name]
        spreads = [
            attribute for attribute in attributes if self._text(attribute).replace(" ", "") == f"{{...{self._rest}}}"
        ]
        content = [piece for child in children[:-1] for piece in self._content(child)]
        if spreads and not children and "children" not in self._props:
            content = [Prop("children")]
        settings = tuple(self._setting(tag, attribute) for attribute in attributes if attribute not in spreads)
        return Template(tag, settings, tuple(content), bool(spreads))

    def _setting(self, tag: str, node: Node) -> Setting:
        name, *value = named(node) if node.type == "jsx_attribute" else [node]
        plain = self._text(name).lower().replace("-", "")
        is_picture = tag == "img" and plain == "src" and value and self._prop(value[0])
        if not (is_picture or LOOK_ATTRIBUTE.fullmatch(plain) or TEXT_ATTRIBUTE.fullmatch(plain)):
            raise _HasLogicError
        props = dict.fromkeys(prop for node in value for prop in self._inputs(node))
        return Setting(self._text(name), self._text(value[0]) if value else "", tuple(props))

    def _inputs(self, node: Node) -> Iterator[str]:
        """The props that a class or a style is made from. Raises if it reads or does anything else."""
        if prop := self._prop(node):
            yield prop
        elif node.type == "call_expression" and self._text(named(node)[0]) in CLASS_HELPERS:
            yield from self._inputs(named(node)[-1])
        elif (
            self._text(node.child_by_field_name("operator")) == "delete"
            or node.type in {*_EFFECTS, "call_expression", "await_expression", "this"}
            or (node.type in {"identifier", "shorthand_property_identifier"} and self._text(node) not in self._looks)
        ):
            raise _HasLogicError
        else:
            yield from (prop for child in named(node) for prop in self._inputs(child))

    def _prop(self, node: Node) -> str | None:
        text = self._text(node).strip("{ }") if node.type == "jsx_expression" else self._text(node)
        if node.type in {"identifier", "shorthand_property_identifier", "jsx_expression"} and text in self._props:
            return text
        member = re.fullmatch(rf"{self._rest}\.(\w+)", text)
        return member[1] if member else None

    def _content(self, node: Node) -> list[Content]:
        if node.type in _ELEMENTS:
            return [self._element(node)]
        if prop := self._prop(node):
            return [Prop(prop)]
        if node.type in {"jsx_expression", "parenthesized_expression"}:
            return [piece for child in named(node) for piece in self._content(child)]
        if node.type in {"jsx_text", "html_character_reference", "string"}:
            return [self._text(node).strip("'\"")]
        if self._text(node.child_by_field_name("operator")) == "&&" and (test := self._prop(named(node)[0])):
            inner = self._content(named(node)[1])
            if Template("", (), tuple(inner)).props() == {test}:  # as in `title && <h2>{title}</h2>`
                return inner
        raise _HasLogicError
