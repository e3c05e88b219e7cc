"""Reads the tables of React Router, Vue Router and TanStack Router, in which a path may be relative to its parent's."""

from collections.abc import Iterator

from tree_sitter import Node

from trueup_web._util.syntax import Document

_HELPERS = ("route", "prefix", "createFileRoute", "createLazyFileRoute")
"""The functions that take a path first."""
_NO_PAGE = {"redirect", "prefix"}


def paths_in(code: str, *, is_root: bool) -> Iterator[str]:
    """The paths in a route table. Unless it `is_root`, its outermost relative paths cannot be resolved."""
    [program] = Document(code, ".tsx").scripts
    waiting: list[tuple[Node, str | None]] = [(program, "" if is_root else None)]
    while waiting:
        node, parent = waiting.pop()
        if "path" in (settings := _settings(node, code)):
            parent = _joined(None if "getParentRoute" in settings else parent, _literal(settings["path"], code))
            if parent is not None and not _NO_PAGE & settings.keys():
                yield parent
        waiting += [(child, parent) for child in node.named_children]


def _settings(node: Node, code: str) -> dict[str, Node]:
    """The settings of a route, whether it is an object, an element or a call."""
    if node.type == "call_expression":
        callee, arguments = node.named_children[0], node.named_children[-1].named_children
        name = _text(callee, code)
        return {"path": arguments[0], name: callee} if name in _HELPERS and arguments else {}
    holder = node.named_children[0] if node.type == "jsx_element" else node
    is_element = node.type in ("jsx_element", "jsx_self_closing_element") and holder.named_children
    if not (node.type == "object" or (is_element and _text(holder.named_children[0], code).endswith("Route"))):
        return {}
    pairs = (child.named_children for child in holder.named_children if child.type in ("pair", "jsx_attribute"))
    return {_text(pair[0], code).strip("\"'"): pair[-1] for pair in pairs}


def _text(node: Node, code: str) -> str:
    return code[node.start_byte : node.end_byte]


def _literal(node: Node, code: str) -> str | None:
    node = node.named_children[0] if node.type == "jsx_expression" and node.named_children else node
    return _text(node, code)[1:-1] if node.type in ("string", "template_string") else None


def _joined(parent: str | None, path: str | None) -> str | None:
    if path is None or path.startswith("/"):
        return path
    return None if parent is None else f"{parent.rstrip('/')}/{path}"
