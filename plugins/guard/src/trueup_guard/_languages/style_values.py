"""Reads the shape of the classes and styles that a script holds."""

import re
from collections.abc import Iterator

from tree_sitter import Node

from trueup_guard._allowlists.web import UTILITY_CLASS
from trueup_guard._hiding import HIDING, standing_hiding
from trueup_guard._languages.scope import Scope
from trueup_guard._languages.syntax import Source, named
from trueup_guard._parts import Part

_BREAKPOINTS = {"base", "xs", "sm", "md", "lg", "xl"}
_OPEN_DECLARATION = re.compile(r"([\w-]+)\s*:[^;:{}]*$")
_LONGEST_DECLARATION = 80
"""Bytes. A property's name is no further than this from its value."""
_READING = {
    *("identifier", "property_identifier", "member_expression", "optional_chain", "this", "subscript_expression"),
    *("binary_expression", "unary_expression", "parenthesized_expression"),
    *("string", "string_fragment", "number", "true", "false", "null", "undefined"),
}
_HOLDERS = {"return_statement", "arrow_function", "pair", "variable_declarator", "ternary_expression"}
_SHADE = re.compile(r"(?:bg|text|border|fill|stroke)-[a-z]+-(?:[1-9]00|9?50)(?:/\d+)?")
_CLASS_KEY = re.compile(r"(?:c|\w+C)lassName")
_CLASS_JOINERS = {"clsx", "cn", "cx", "classNames", "classnames", "classMap"}
_STYLING_VALUE = re.compile(
    r"""(?:class(?:Name|:list)?|style|sx)=(\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}|"[^"{]*+\{[^"]*+")"""
    r"""|:(?:class|style)="([^"]*+)\""""
)
_LOOKUP = re.compile(r"\bconst (\w+)\s*=\s*(\w+)\[|\b(?:cn|clsx|classNames)\([^()]*?(\w+)\[")
_PAINT_KEY = re.compile(r"\w*[cC]olor|background|fill|stroke")
_COLOUR = re.compile(r"#[\da-fA-F]{3,8}|(?:rgba?|hsla?|oklch|var|color-mix)\([\w\s,.%/()#-]*\)")
_TEXTS = {"string", "template_string"}


def styling_names(source: str) -> frozenset[str]:
    """The names in a file's class and style attributes, and the tables that those are taken from."""
    values = " ".join("".join(value) for value in _STYLING_VALUE.findall(source))
    names = set(re.findall(r"(?<![\w.-])\w+(?![\w-])", values))
    tables = (table or joined for name, table, joined in _LOOKUP.findall(source) if joined or name in names)
    return frozenset({*names, *tables})


def property_of(node: Node, source: Source) -> str:
    """The property or attribute that an expression is the value of. Empty if that is not known."""
    while (parent := node.parent) and parent.type not in {"jsx_element", "statement_block", "variable_declarator"}:
        name = source.text(named(parent)[0]).strip("'\"")
        if parent.type == "jsx_attribute" or (parent.type == "pair" and name not in _BREAKPOINTS):
            return name
        if parent.type == "template_substitution":
            before = source.data[max(parent.start_byte - _LONGEST_DECLARATION, 0) : parent.start_byte]
            found = _OPEN_DECLARATION.search(before.decode(errors="replace").rpartition("`")[2])
            if found and re.search(r":\s", found[0]):
                return found[1]
        node = parent
    return ""


def holds_only_styles(value: Node) -> bool:
    """Whether it gives strings, or tables of strings and numbers. A flag or a bare number may be a condition."""
    children = named(value)
    match value.type:
        case "object" | "array":
            items = [named(item)[-1] if item.type == "pair" else item for item in children]
            return all(item.type == "number" or holds_only_styles(item) for item in items)
        case "as_expression" | "satisfies_expression" | "parenthesized_expression":
            return holds_only_styles(children[0])
        case "ternary_expression":
            return all(map(holds_only_styles, children[1:]))
    return value.type in {*_TEXTS, "subscript_expression"}


def holds_looks(pair: Node, source: Source) -> bool:
    """Whether an entry of any object gives an element its classes, its inline style or a colour."""
    key, value = source.text(named(pair)[0]), named(pair)[-1]
    is_paint = value.type in _TEXTS and _PAINT_KEY.fullmatch(key) and _COLOUR.fullmatch(source.text(value)[1:-1])
    return bool(is_paint or _CLASS_KEY.fullmatch(key)) or (key in {"style", "sx"} and value.type == "object")


def is_class_entry(key: Node, source: Source) -> bool:
    """Whether a key names a class, as in `clsx({ wide: isWide })`, and not a style property."""
    node = key
    while node.parent and node.type not in {"call_expression", "jsx_attribute"}:
        node = node.parent
    return source.text(node.child_by_field_name("function")) in _CLASS_JOINERS


def is_class_list(string: Node, source: Source) -> bool:
    """Whether a string is plainly utility classes that are returned or stored, not compared or passed on."""
    if not (parent := string.parent) or parent.type not in _HOLDERS or string == parent.child_by_field_name("key"):
        return False
    names = source.text(string)[1:-1].split()
    utilities = [name for name in names if UTILITY_CLASS.fullmatch(name) and "-" in name]
    if len(names) == 1:
        return bool(_SHADE.fullmatch(names[0]))
    return len(utilities) > max(1, len(names) / 2)


def only_reads(node: Node) -> bool:
    """Whether an expression only compares and joins values, with no call and no effect."""
    is_deletion = node.type == "unary_expression" and node.children[0].type == "delete"
    return node.type in _READING and not is_deletion and all(map(only_reads, named(node)))


def hiding_entries(node: Node, source: Source, scope: Scope) -> list[Part]:
    """The constant, or the entries of its table, that hide an element. Their names are recorded in `scope`."""
    parts = []
    for keys, value in _entries(node, source, ()):
        is_declaration = keys[-1] in {"display", "visibility"} or keys[-1].startswith(("overflow", "backface"))
        if standing_hiding(f"{keys[-1]}: {source.text(value)}" if is_declaration else source.text(value)):
            scope.switches.update(keys[: -1 if is_declaration else None][-1:])
            parts.append(Part(" ".join(keys), source.line(value), what=HIDING))
    return parts


def _entries(node: Node, source: Source, keys: tuple[str, ...]) -> Iterator[tuple[tuple[str, ...], Node]]:
    """Each string, with the name of its constant and the keys that lead to it."""
    if node.type in {"pair", "variable_declarator"}:
        yield from _entries(named(node)[-1], source, (*keys, source.text(named(node)[0]).strip("'\"")))
    elif node.type in _TEXTS:
        yield from [(keys, node)] if keys else ()
    else:
        for child in named(node):
            yield from _entries(child, source, keys)
