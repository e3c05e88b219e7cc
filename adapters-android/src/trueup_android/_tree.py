"""What `uiautomator dump` says is on the screen."""

import json
import re
from collections.abc import Iterator
from xml.etree import ElementTree

from attrs import frozen

from trueup import Box

_NO_XML = re.compile(r"&#(?:[0-8]|1[124-9]|2\d|3[01]|5[5-7]\d{3});|[\x00-\x08\x0b\x0c\x0e-\x1f]")


@frozen(kw_only=True)
class Node:
    kind: str
    id: str
    words: str
    """Its own text, description or hint."""
    label: str
    """What a screen reader says: its own words, or else those of what it holds."""
    box: Box
    """In dp."""
    is_control: bool
    scrolls: bool
    may_be_cut: bool
    """Whether it touches the edge of something that scrolls, so that more of it may be out of sight."""

    def __str__(self) -> str:
        label = self.label if self.is_control else self.words
        quoted = json.dumps(label[:40], ensure_ascii=False) if label else ""
        return f"{self.kind}{'#' * bool(self.id)}{self.id} {quoted}".strip()

    def is_called(self, name: str) -> bool:
        return bool(name) and name in (self.id, f"#{self.id}", self.words)


@frozen
class Tree:
    nodes: tuple[Node, ...]

    @property
    def names(self) -> tuple[tuple[Box, str], ...]:
        return tuple((node.box, str(node)) for node in self.nodes if node.words or node.id or node.is_control)


def read_tree(dump: str, scale: float) -> Tree | None:
    """Parse a dump. The XML may have other output around it, and characters that XML forbids."""
    if not (found := re.search(r"<hierarchy\b.*</hierarchy>", dump, re.DOTALL)):
        return None
    try:
        return Tree(tuple(_nodes(ElementTree.fromstring(_NO_XML.sub("", found[0])), scale, None)))
    except (ElementTree.ParseError, RecursionError):
        return None


def _nodes(parent: ElementTree.Element, scale: float, scroller: list[int] | None) -> Iterator[Node]:
    for element in parent:
        edges = [int(edge) for edge in re.findall(r"-?\d+", element.get("bounds", ""))]
        if len(edges) != 4:
            continue
        left, top, right, bottom = (edge / scale for edge in edges)
        name = element.get("resource-id", "")
        if left < right and top < bottom:
            yield Node(
                kind=element.get("class", "").rpartition(".")[2] or "View",
                id="" if name.startswith("android:") else name.rpartition("/")[2],
                words=_words(element),
                label=_label(element),
                box=(round(left, 1), round(top, 1), round(right - left, 1), round(bottom - top, 1)),
                is_control=_is_control(element),
                scrolls=scroller is not None,
                may_be_cut=any(own == theirs for own, theirs in zip(edges, scroller or (), strict=False)),
            )
        yield from _nodes(element, scale, edges if element.get("scrollable") == "true" else scroller)


def _is_control(element: ElementTree.Element) -> bool:
    acts = any(element.get(key) == "true" for key in ("clickable", "long-clickable", "checkable"))
    return acts and element.get("enabled") != "false"


def _words(element: ElementTree.Element) -> str:
    keys = ("content-desc", "hint") if element.get("password") == "true" else ("content-desc", "text", "hint")
    return next(filter(None, (" ".join(element.get(key, "").split()) for key in keys)), "")


def _label(element: ElementTree.Element) -> str:
    return _words(element) or " ".join(filter(None, (_label(other) for other in element if not _is_control(other))))
