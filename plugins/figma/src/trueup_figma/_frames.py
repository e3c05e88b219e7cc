"""Finds the frames in what Figma's API has answered."""

from collections.abc import Iterator, Mapping
from typing import Any, TypeAlias

from attrs import field, frozen

Node: TypeAlias = dict[str, Any]

_HOLDERS = {"DOCUMENT", "CANVAS", "SECTION", "COMPONENT_SET"}
_SCREENS = {"FRAME", "COMPONENT", "INSTANCE"}


@frozen(kw_only=True, eq=False)
class Frame:
    node: Node
    name: str
    entry: Node
    """The API's entry that holds it, with its components and styles."""
    key: str = ""
    """The key of its file, if that is known."""
    variables: Mapping[str, str] = field(factory=dict)
    """The names of variables, by id."""

    @property
    def id(self) -> str:
        return str(self.node["id"])


def entries_in(answer: object) -> list[Node]:
    """The entries in an answer for nodes or a file, or in one node cut out of such. Empty for anything else."""
    if not isinstance(answer, dict):
        return []
    if isinstance(nodes := answer.get("nodes"), dict):
        return [node for node in nodes.values() if isinstance(node, dict) and _is_node(node.get("document"))]
    return [answer] if _is_node(answer.get("document")) else [{"document": answer}] if _is_node(answer) else []


def _is_node(node: object) -> bool:
    if not isinstance(node, dict) or not isinstance(node.get("type"), str):
        return False
    return node["type"].isupper() and "id" in node and bool(node.keys() & {"children", "absoluteBoundingBox"})


def node_in(root: Node, wanted: str) -> Node | None:
    waiting = [root]
    while waiting:
        if (node := waiting.pop())["id"] == wanted:
            return node
        waiting += node.get("children") or ()
    return None


def screens_in(node: Node, name: str = "") -> Iterator[tuple[Node, str]]:
    """The node itself, or the frames on it if it is a page or a section, each with its name."""
    if node["type"] not in _HOLDERS:
        yield node, name or str(node.get("name", ""))
        return
    for child in node.get("children") or ():
        if child.get("visible", True) and child["type"] in _SCREENS | _HOLDERS:
            # A variant is named after its properties alone, as in "Platform=Mobile".
            values = [part.rpartition("=")[2] for part in child["name"].split(",")]
            yield from screens_in(child, " ".join([node["name"], *values]) * (node["type"] == "COMPONENT_SET"))
