"""Finds the places in markup that style one element: lists of classes, `style` attributes and style objects."""

import re
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path
from typing import Literal

from attrs import frozen
from tree_sitter import Node

from trueup import TextFile, Writer
from trueup_styles._css.model import Stretch
from trueup_web.internal import BRACES, Attribute, Document, Tag

_HELPERS = """(call_expression function: (identifier) @name arguments: (_) @it
  (#any-of? @name "clsx" "cn" "cx" "classNames" "classnames" "twMerge" "twJoin" "cva" "tv"))"""
_CONSTANTS = "(lexical_declaration (variable_declarator name: (identifier) value: (_)) @it)"
_CLASSES_NAME = re.compile(r"\w*[cC]lass(es|Names?)")
_STYLES_NAME = re.compile(r"(s|\w*S)tyles?")
_HOLE = re.compile(rf"<[%?].*?>|\$?{BRACES}", re.DOTALL)
"""A template tag or an expression, inside an attribute."""

Kind = Literal["classes", "attribute", "object"]
_Span = tuple[Kind, int, int]


@frozen(kw_only=True)
class Holder:
    """The tag that a site is on."""

    tag: str = ""
    """Empty for a component, and for a site that is on no tag."""
    start: int = 0
    end: int = 0
    """The end of the element, past its content."""
    text: str = ""


@frozen(kw_only=True)
class Site:
    kind: Kind
    stretch: Stretch
    holder: Holder

    @property
    def text(self) -> str:
        return self.stretch.writer.styles


@lru_cache(maxsize=8192)
def sites_in(file: Path, source: TextFile) -> list[Site]:
    text, document = source.text, Document(source.text, file.suffix)
    found: dict[int, tuple[Kind, int, Holder]] = {}
    for tag in document.tags:
        for attribute in tag.attributes:
            found |= {start: (kind, end, _holder(tag, text)) for kind, start, end in _in_attribute(attribute, document)}
    for script in document.scripts:
        for kind, start, end in _in_script(script, document):
            found.setdefault(start, (kind, end, Holder(start=start - (kind == "object"))))
    return [
        Site(
            kind=kind,
            stretch=Stretch(file, source, Writer(start=start, end=end, styles=text[start:end])),
            holder=holder,
        )
        for start, (kind, end, holder) in sorted(found.items())
        if text[start:end].strip()
    ]


def _holder(tag: Tag, text: str) -> Holder:
    content = text[tag.content : tag.end][:120] if tag.content else ""
    words = " ".join(re.split(r"[<{$&]", content)[0].split())
    return Holder(tag=tag.name if tag.name.islower() else "", start=tag.start, end=tag.end, text=words)


def _in_attribute(attribute: Attribute, document: Document) -> Iterator[_Span]:
    name, start, end = attribute.name.lower().removeprefix("v-bind").lstrip(":"), attribute.start, attribute.end
    is_code = attribute.form == "code"
    if name in {"class", "classname", "class:list"}:
        yield from _strings(document.expression(start, end), document) if is_code else _words(document, start, end)
    elif name == "style" and is_code:
        yield from _objects(document.expression(start, end))
    elif name == "style" and attribute.form == "quoted" and not re.search(r"[{<]|&\w+;", document.text[start:end]):
        yield "attribute", start, end


def _in_script(script: Node, document: Document) -> Iterator[_Span]:
    for arguments in document.find(script, _HELPERS):
        yield from _strings(arguments, document)
    for constant in document.find(script, _CONSTANTS):
        name, value = document.source(constant.children[0]), constant.children[-1]
        if constant.parent and constant.parent.parent and constant.parent.parent.type == "export_statement":
            continue  # another file may compute with it
        if _CLASSES_NAME.fullmatch(name) and value.type in ("string", "template_string"):
            yield from _strings(value, document)
        elif _STYLES_NAME.fullmatch(name) and value.type in ("object", "as_expression", "satisfies_expression"):
            yield from _objects(value)


def _objects(node: Node) -> list[_Span]:
    """The spans of the innermost object literals in a node."""
    inner = [span for child in node.named_children for span in _objects(child)]
    is_filled = node.type == "object" and any(child.type == "pair" for child in node.named_children)
    return inner or ([("object", node.start_byte + 1, node.end_byte - 1)] if is_filled else [])


def _strings(node: Node, document: Document) -> Iterator[_Span]:
    """The class lists in an expression's strings, except strings that something is compared with."""
    if node.type in ("string", "template_string"):
        yield from _words(document, node.start_byte + 1, node.end_byte - 1)
    elif document.source(node.child_by_field_name("operator")) not in ("==", "===", "!=", "!=="):
        for child in node.named_children:
            yield from _strings(child, document)


def _words(document: Document, start: int, end: int) -> Iterator[_Span]:
    """The class lists in a string: the words that touch no `${}` expression, and the strings inside those."""
    text = document.text
    for hole in _HOLE.finditer(text, start, end):
        yield "classes", start, hole.start() - len(re.split(r"\s", text[start : hole.start()])[-1])
        yield from _strings(document.expression(hole.start() + 1 + (hole[0][0] == "$"), hole.end() - 1), document)
        start = hole.end() + len(re.split(r"\s", text[hole.end() : end])[0])
    yield "classes", start, end
