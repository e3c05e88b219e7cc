"""Places each layer where Figma has it. plugins/match reads the `data-layer` of each in js/extract/layers.js."""

import json
import math
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any, NamedTuple

from trueup import TrueupError
from trueup_figma._drawing import paint, text
from trueup_figma._drawing.intent import component_of, layout_of, names_of, sizing_of
from trueup_figma._drawing.paint import Css, px, shown
from trueup_figma._drawing.screen import unfolded, upright, without_phone
from trueup_figma._frames import Frame, Node
from trueup_figma._links import Link

MAX_LAYERS = 40_000
"""The most visible layers in a frame. Each becomes up to three nodes, of which a page may have 150,000."""
MAX_DEPTH = 100
"""Chromium stops nesting elements at 512."""

_VECTORS = {"VECTOR", "BOOLEAN_OPERATION", "STAR", "REGULAR_POLYGON", "LINE", "TEXT_PATH"}
_SHAPES = {"RECTANGLE", "ELLIPSE"}
_HAIRLINE = 1
"""Pixels. A vector that is thinner is a straight line, and so a divider."""
_ICON = 64
"""Pixels. A frame up to this size that holds only vectors is an icon, whose plain shapes are parts of it."""
_SCREEN = 320 * 480
"""Square pixels. A larger frame with round corners is a phone's screen, and a smaller one a card."""
_RESET = "*{box-sizing:border-box;margin:0}[data-layer],.clip{position:absolute}[dir]{flex:none}"


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    def grown(self, top: float, right: float, bottom: float, left: float) -> "Box":
        return Box(self.left - left, self.top - top, self.width + left + right, self.height + top + bottom)

    def within(self, outer: "Box") -> Css:
        lengths = self._replace(left=self.left - outer.left, top=self.top - outer.top)
        return {name: px(length) for name, length in lengths._asdict().items()}


def drawn(frame: Frame, picture: str) -> str:
    """The frame as a page of HTML. `picture` names Figma's own picture of it, beside the page, if there is one."""
    _check_size(frame)
    folded = without_phone(upright(frame.node))
    root = unfolded(folded)
    box = _box_of(root)
    picture = picture if root is folded else ""  # Figma's ends at the fold
    # A screen's own colour is the page's. A component keeps its own, and lies on white.
    is_screen = not paint.corners(root) or box.width * box.height > _SCREEN
    ground = paint.fills(root, 0, 0).get("background-color", "") if is_screen else ""
    if is_screen:
        plain = {"fills": [fill for fill in shown(root, "fills") if fill["type"] != "SOLID"], "clipsContent": True}
        root = root | plain | {"cornerRadius": 0, "rectangleCornerRadii": None, "effects": [], "strokes": []}
    body = f"position:relative;width:{px(box.width)};height:{px(box.height)};background:{ground or 'none'}"
    head = f'<meta charset="utf-8"><meta name="trueup-layers" content="{escape(picture)}"><style>{_RESET}</style>'
    layers = "".join(_Drawer(frame).layer(root, box, "", is_root=True))
    return f'<!doctype html><html><head>{head}<title>{escape(frame.name)}</title></head><body style="{body}">{layers}'


def _check_size(frame: Frame) -> None:
    waiting, count = [(frame.node, 0)], 0
    while waiting:
        (node, depth), count = waiting.pop(), count + 1
        if count > MAX_LAYERS or depth > MAX_DEPTH:
            size = f"over {MAX_LAYERS:,} layers" if count > MAX_LAYERS else f"layers over {MAX_DEPTH} deep"
            raise TrueupError(f"The frame '{frame.name}' has {size}. Link to a part of it, or flatten its drawings.")
        waiting += [(child, depth + 1) for child in _children(node)]


def _box_of(node: Node) -> Box:
    box = node["absoluteBoundingBox"]
    return Box(*(float(box[key]) for key in ("x", "y", "width", "height")))


def _children(node: Node) -> list[Node]:
    """A layer's visible children, from the bottom."""
    own = shown(node, "children") if node["type"] != "BOOLEAN_OPERATION" else []
    return [node for node in own if node.get("absoluteBoundingBox")]


def _is_line(node: Node) -> bool:
    box = _box_of(node)
    return node["type"] in _VECTORS and min(box.width, box.height) < _HAIRLINE


def _is_vector(node: Node) -> bool:
    """Whether no box of CSS has its shape."""
    arc = node.get("arcData") or {}
    is_arc = arc.get("innerRadius") or abs(arc.get("endingAngle", math.tau) - arc.get("startingAngle", 0)) < 6.28
    is_tilted = abs(math.sin(2 * (node.get("rotation") or 0))) > 0.02
    return node["type"] in _VECTORS or (node["type"] in _SHAPES and bool(is_arc or is_tilted))


class _Drawer:
    def __init__(self, frame: Frame) -> None:
        self._frame = frame
        self._leaves: dict[int, list[Node] | None] = {}

    def layer(self, node: Node, outer: Box, component: str, *, is_root: bool = False) -> Iterator[str]:
        """The HTML of a layer and its children. `outer` is the box that it is placed in."""
        component, box = component_of(node, self._frame) or component, _box_of(node)
        link = str(Link(self._frame.key, node["id"])) if self._frame.key else ""
        facts: dict[str, Any] = {"name": str(node.get("name", "")), "component": component, "link": link}
        facts |= {"names": names_of(node, self._frame), "sizing": sizing_of(node)}
        if node["type"] == "TEXT":
            css = box.within(outer) | text.placing(node) | paint.effects(node, is_box=False)
            yield f"{_opening('div', facts | {'hugs': text.hugs(node)}, css)}{text.paragraph(node)}</div>"
        elif _is_line(node):
            half = max(paint.stroke_widths(node)) / 2
            strip = box.grown(half, 0, half, 0) if box.width > box.height else box.grown(0, half, 0, half)
            colour = {"background-color": paint.colour_of(shown(node, "strokes") or shown(node, "fills"))}
            yield _opening("div", facts, strip.within(outer) | colour | paint.effects(node, is_box=True)) + "</div>"
        elif not is_root and (parts := self._parts(node)):
            yield self._drawing(node, parts, facts, outer)
        else:
            yield from self._box(node, facts | {"layout": layout_of(node)}, outer)

    def _box(self, node: Node, facts: dict[str, Any], outer: Box) -> Iterator[str]:
        box = _box_of(node).grown(*paint.outsets(node))
        fills, children = paint.fills(node, box.width, box.height), _children(node)
        css = box.within(outer) | paint.strokes(node) | paint.corners(node) | paint.effects(node, is_box=bool(fills))
        if not children and any(fill["type"] in ("IMAGE", "VIDEO") for fill in shown(node, "fills")):
            yield _opening(f'img alt="" src="{paint.PLACEHOLDER}"', facts | {"isImage": True}, css)
            return
        yield _opening("div", facts, css | fills | ({"overflow": "hidden"} if node.get("clipsContent") else {}))
        # A browser draws a border in whole pixels.
        inner = box.grown(*(-max(math.floor(width), 1) * bool(width) for width in paint.stroke_widths(node)))
        ends = ""
        for child in children:
            if child.get("isMask"):  # it cuts the layers above it to its shape
                css = (mask := _box_of(child)).within(inner) | paint.corners(child) | {"overflow": "hidden"}
                yield f'<div class="clip" style="{text.inline(css)}">'
                inner, ends = mask, "</div>" + ends
            elif pin := child.get("pin"):
                css = (own := _box_of(child)).within(inner) | {"position": "fixed", "top": "auto", pin[0]: px(pin[1])}
                yield f'<div style="{text.inline(css)}">{"".join(self.layer(child, own, facts["component"]))}</div>'
            else:
                yield from self.layer(child, inner, facts["component"])
        yield ends + "</div>"

    def _shapes(self, node: Node) -> list[Node] | None:
        """The shapes in a layer. `None` if it also holds text or an image."""
        if id(node) not in self._leaves:
            is_image = any(fill["type"] == "IMAGE" for fill in shown(node, "fills"))
            if node["type"] == "TEXT" or is_image:
                self._leaves[id(node)] = None
            elif children := [child for child in _children(node) if not child.get("isMask")]:
                inner = [self._shapes(child) for child in children]
                self._leaves[id(node)] = None if None in inner else [leaf for own in inner for leaf in own or ()]
            else:
                self._leaves[id(node)] = [node] if shown(node, "fills") or shown(node, "strokes") else []
        return self._leaves[id(node)]

    def _parts(self, node: Node) -> list[Node]:
        """The shapes of an icon or an illustration, if it is one. A row of icons, or a button around one, is not."""
        shapes, children, box = self._shapes(node), _children(node), _box_of(node)
        if not (shapes and children):
            return [node] if shapes and _is_vector(node) else []
        is_small = max(box.width, box.height) <= _ICON
        vectors = [shape for shape in shapes if _is_vector(shape) and (is_small or not _is_line(shape))]
        is_plate = not is_small or paint.corners(node) or layout_of(node)
        is_painted = any(paint.stroke_widths(node)) or (shown(node, "fills") and is_plate)
        holds_icons = any(child["type"] in ("FRAME", "INSTANCE", "COMPONENT") for child in children)
        is_row = layout_of(node) and (holds_icons or len(children) > 1)
        has_own_box = not is_small and 2 * len(vectors) <= len(shapes)
        return [] if not vectors or is_painted or is_row or has_own_box else shapes

    def _drawing(self, node: Node, parts: Sequence[Node], facts: dict[str, Any], outer: Box) -> str:
        """An icon as SVG. Nodes have no outlines, so each shape is drawn as its box. `ink` is the box of them all."""
        masks = [child for child in _children(node) if child.get("isMask")]
        box, boxes = _box_of(masks[0] if masks else node), [_box_of(part) for part in parts]
        left, top = min(box.left for box in boxes), min(box.top for box in boxes)
        right, bottom = max(box.left + box.width for box in boxes), max(box.top + box.height for box in boxes)
        ink = [left - box.left, top - box.top, right - box.left, bottom - box.top]
        stroke = max(max(paint.stroke_widths(part)) for part in parts)
        colours = {paint.colour_of(shown(part, "strokes") or shown(part, "fills")) for part in parts}
        facts = facts | {"ink": [round(edge, 2) for edge in ink], "stroke": stroke, "hasOneColour": len(colours) == 1}
        shapes = "".join(_rectangle(part, own, box) for part, own in zip(parts, boxes, strict=True))
        css = box.within(outer) | paint.effects(node, is_box=False) | {"overflow": "hidden" if masks else "visible"}
        return f"{_opening('svg', facts, css)}{shapes}</svg>"


def _rectangle(node: Node, box: Box, outer: Box) -> str:
    fill, stroke = (paint.colour_of(own) if (own := shown(node, key)) else "none" for key in ("fills", "strokes"))
    lengths = {"x": box.left - outer.left, "y": box.top - outer.top, "width": box.width, "height": box.height}
    lengths |= {"rx": min(box.width, box.height) / 3, "stroke-width": max(paint.stroke_widths(node))}
    lengths["opacity"] = node.get("opacity", 1)
    attributes = " ".join(f'{name}="{paint.number(length)}"' for name, length in lengths.items())
    return f'<rect {attributes} fill="{fill}" stroke="{stroke}"/>'


def _opening(tag: str, facts: dict[str, Any], css: Css) -> str:
    told = json.dumps({key: value for key, value in facts.items() if value}, separators=(",", ":"))
    return f"<{tag} data-layer='{escape(told, quote=False).replace(chr(39), '&#39;')}' style=\"{text.inline(css)}\">"
