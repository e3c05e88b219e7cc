"""The nodes of a page and of a design, as they pass between the browser and Python. js/model/nodes.js has the rest."""

import json
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, NotRequired, TypeAlias, TypedDict

from attrs import define, field, frozen

Rect: TypeAlias = Sequence[float]
"""Left, top, right and bottom."""
Row = TypedDict(
    "Row",
    {
        "element": str, "property": str, "is": str, "want": str, "box": Sequence[float],
        "nodes": Sequence[Hashable], "strengths": Sequence[float],
        "longhand": NotRequired[str], "source": NotRequired[str | None], "unmatched": NotRequired[float],
        "place": NotRequired[str], "layer": NotRequired[str], "component": NotRequired[str], "link": NotRequired[str],
        "subject": NotRequired[int], "order": NotRequired[int], "effects": NotRequired[Sequence[tuple[int, str]]],
        "is_for_person": NotRequired[bool],
        "words": NotRequired[str], "is_in_list": NotRequired[bool], "is_filler": NotRequired[bool],
    },
)  # fmt: skip
"""A difference, with the nodes that show it and how strongly each does.

`subject` is the report's index of the node whose rule or markup causes it, and `order` its document index. Each of
`effects` is a node's order, with a property or an axis. If the words differ, `words` is the app's text.
"""

Settled: TypeAlias = Mapping[int, Sequence[tuple[float, float, int]]]
"""The texts that a picture shows unchanged, by node order, with the shift of each line's start, end and baseline."""

UNKNOWN = math.nan
STRUCTURE = ("order", "arrangement", "presence")
NOT_LOADED = "not loaded"
"""What a finding says of an image that is broken."""
UNKNOWN_FONT = "the design's font"
"""What a finding wants if none of the page's fonts is the design's."""
SIDES = ("left", "top", "right", "bottom")
CORNERS = tuple(f"border-{at}-radius" for at in ("top-left", "top-right", "bottom-right", "bottom-left"))


def moved(rect: Rect, shift: Sequence[float]) -> list[float]:
    return [edge + shift[side % 2] for side, edge in enumerate(rect)]


def rect_of(box: Sequence[float]) -> list[float]:
    """From left, top, width and height."""
    return [box[0], box[1], box[0] + box[2], box[1] + box[3]]


def box_of(rect: Rect) -> list[float]:
    """Left, top, width and height."""
    return [float(length) for length in (rect[0], rect[1], rect[2] - rect[0], rect[3] - rect[1])]


class Word(NamedTuple):
    text: str
    is_spaced: bool
    """Whether a space comes before it."""
    rect: Rect | None


@define(kw_only=True, eq=False)
class Node:
    order: int
    kind: str
    parent: "Node | None"
    rect: Rect
    """On the screenshot."""
    visible: Rect
    """The part of `rect` that no ancestor clips."""
    paints: bool
    shows: bool
    is_placed: bool
    """False for the words of a control, whose `rect` is the control's."""
    css: dict[str, str]
    opacity: float
    colours: dict[str, list[float]]
    """By property: red, green, blue and alpha."""
    words: list[Word]
    is_alone: bool
    """For a text: whether no other text shares its lines."""
    is_masked: bool
    is_outside: bool
    """Whether the target is a single element, and this node is outside it."""
    image: str
    """For an image: its kind, as `imageKind` of images.js gives it."""
    lacked_font: str
    children: list["Node"] = field(factory=list)

    def ancestors(self) -> Iterator["Node"]:
        """The nearest is first."""
        at = self.parent
        while at:
            yield at
            at = at.parent

    def descendants(self) -> Iterator["Node"]:
        for child in self.children:
            yield child
            yield from child.descendants()

    def length(self, name: str) -> float:
        """A computed value in pixels, or 0 for a keyword."""
        value = self.css[name].split()[0]
        return float(value.removesuffix("px")) if value.endswith("px") else 0

    @property
    def is_textured(self) -> bool:
        return self.kind == "image" or self.css.get("background-image", "none") != "none"


@define(kw_only=True)
class Survey:
    nodes: list[Node]
    """In document order, the page first."""
    palette: list[list[float]]
    faces: dict[str, list[int]]
    """The font families that the page has, each with its weights."""
    origin: list[float]
    """Where on the page the screenshot starts."""

    @classmethod
    def parse(cls, text: str, palette: list[list[float]], faces: dict[str, list[int]]) -> "Survey":
        given = json.loads(text)
        back = [-offset for offset in given["origin"]]
        nodes: list[Node] = []
        for node in given["nodes"]:
            parent = nodes[node["parent"]] if node["parent"] >= 0 else None
            words = [Word(word, is_spaced, rect and moved(rect, back)) for word, is_spaced, rect in node["words"]]
            rects = {name: moved(node[name], back) for name in ("rect", "visible")}
            nodes.append(Node(**node | rects | {"parent": parent, "words": words}))
            if parent:
                parent.children.append(nodes[-1])
        return cls(nodes=nodes, palette=palette, faces=faces, origin=given["origin"])


@define(kw_only=True)
class DesignNode:
    """What the picture shows of one node."""

    rect: Rect
    """Where it is, as far as can be told."""
    edges: list[float]
    """Its edges, indexed as in nodes.js. `UNKNOWN` where the picture does not show one."""
    edge_doubt: list[float]
    """How far each edge may be from the truth."""
    css: dict[str, str] = field(factory=dict)
    """The values that differ from the app's."""
    doubt: dict[str, float] = field(factory=dict)
    """For each property that could be read from the picture, the margin of error of its value."""
    ground: Any = None
    lines: list[tuple[float, float, float, float]] = field(factory=list)
    """Of a text: the left, top and right of each line, and the width of its first word with a space."""
    is_content: bool = False
    """Whether the design has other words or another image there."""
    core: tuple[int, float] | None = None
    """For a drawing centred in a longer box: the long axis, and its aspect ratio. `edges` are then the drawing's."""

    @classmethod
    def of_box(cls, rect: Rect, known: list[bool], edge_doubt: float) -> "DesignNode":
        edges = [edge if is_known else UNKNOWN for edge, is_known in zip(rect, known, strict=True)]
        return cls(rect=rect, edges=[*edges, edges[0], edges[2], UNKNOWN], edge_doubt=[edge_doubt] * 7)

    def tell(self, name: str, value: str | None, doubt: float = 0) -> None:
        """Record a property's value in the design. `None` means the same value as in the app."""
        self.doubt[name] = doubt
        if value is not None:
            self.css[name] = value


@frozen(kw_only=True)
class Overlaid:
    """A node that paints, with where it is on the capture and in the design."""

    kind: str
    label: str
    parent: int
    """The index of its nearest ancestor that also paints."""
    own: Rect | None
    found: Rect | None
    is_explained: bool
    """Whether a finding, or other content, accounts for any way in which it differs."""
    image: str = ""
    """The same as `Node.image`."""

    @property
    def is_missing(self) -> bool:
        return not self.label

    @property
    def shift(self) -> tuple[float, float]:
        """How far the node has moved from the design to the capture."""
        return (self.own[0] - self.found[0], self.own[1] - self.found[1]) if self.own and self.found else (0, 0)

    @property
    def size(self) -> tuple[float, float]:
        """The node's width and height in the design."""
        return (self.found[2] - self.found[0], self.found[3] - self.found[1]) if self.found else (0, 0)


class Partner(TypedDict):
    """A `DesignNode` in the form that is sent to the browser."""

    order: int
    edges: list[float | None]
    rect: Rect
    edgeDoubt: list[float]
    lines: list[list[float]]
    isContent: bool
    core: tuple[int, float] | None
    css: dict[str, str]
    doubt: dict[str, float]
    ground: list[float] | None


class Missing(TypedDict):
    kind: str
    rect: Rect


class PictureReading(TypedDict):
    """picture.js describes its keys."""

    partners: list[Partner]
    extra: list[int]
    moved: list[int]
    replaced: list[int]
    missing: list[Missing]
    fillers: list[Rect]
    coverage: float
    judges_across: bool
