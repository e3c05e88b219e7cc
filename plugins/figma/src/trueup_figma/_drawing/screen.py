"""Makes of a frame what a browser would show: upright, at its full length, and without the phone around it."""

import cmath
import re

from trueup_figma._drawing.paint import SIDES, shown
from trueup_figma._frames import Node

_BOX = "absoluteBoundingBox"
_STATUS_BAR = re.compile(r"status[\W_]*bar", re.IGNORECASE)
_HOME_INDICATOR = re.compile(r"home[\W_]*indicator", re.IGNORECASE)
_PHONE = 500
"""Pixels. In a wider frame, a status bar may be the app's own."""
_CHROME = 64
"""Pixels. A phone's bars are no taller, and lie within this of its top or bottom."""
_HALFWAY = 0.02
"""The most that a turn's sine or cosine is off 0, for it to count as a quarter turn."""


def upright(node: Node, turn: complex = 1) -> Node:
    """Turn the corners, sides and gradients of rotated layers. Figma gives those in a layer's own space."""
    turn *= cmath.rect(1, node.get("rotation") or 0)
    quarters = round(cmath.phase(turn) / (cmath.pi / 2)) % 4
    node = node | {"children": [upright(child, turn) for child in shown(node, "children")]}
    if not quarters or min(abs(turn.real), abs(turn.imag)) > _HALFWAY:
        return node
    if radii := node.get("rectangleCornerRadii"):
        node["rectangleCornerRadii"] = [radii[corner - quarters] for corner in range(4)]
    if weights := node.get("individualStrokeWeights"):
        node["individualStrokeWeights"] = {side: weights.get(SIDES[n - quarters], 0) for n, side in enumerate(SIDES)}
    return node | {"fills": [_turned(paint, quarters) for paint in shown(node, "fills")]}


def _turned(paint: Node, quarters: int) -> Node:
    centre = 0.5 + 0.5j
    handles = (complex(handle["x"], handle["y"]) for handle in paint.get("gradientHandlePositions", ()))
    turned = (centre + (handle - centre) * 1j**quarters for handle in handles)
    return paint | {"gradientHandlePositions": [{"x": handle.real, "y": handle.imag} for handle in turned]}


def without_phone(root: Node) -> Node:
    """The frame without a phone's status bar and home indicator. A page starts below the status bar."""
    box = root[_BOX]
    if box["width"] > _PHONE or box["height"] < box["width"]:
        return root
    top = box["y"]

    def stripped(node: Node) -> Node | None:
        nonlocal top
        own, name = node.get(_BOX) or box, str(node.get("name", ""))
        end = own["y"] + own["height"]
        if _STATUS_BAR.search(name) and end - box["y"] <= _CHROME:
            top = max(top, end)
            return None
        if _HOME_INDICATOR.search(name) and own["height"] <= _CHROME:
            return None
        return node | {"children": [*filter(None, map(stripped, shown(node, "children")))]}

    root = stripped(root) or root
    return _below(root, top) if top > box["y"] else root


def _below(node: Node, top: float) -> Node:
    """Cut off what reaches behind the status bar, so that such a box starts with the page."""
    box = node.get(_BOX)
    if not box or not box["y"] < top < box["y"] + box["height"] or node["type"] in ("TEXT", "VECTOR", "ELLIPSE"):
        return node
    cut = box | {"y": top, "height": box["y"] + box["height"] - top}
    return node | {_BOX: cut, "children": [_below(child, top) for child in node["children"]]}


def unfolded(root: Node) -> Node:
    """Make a scrolling frame as long as its content, and `pin` each fixed layer to an edge of the window."""
    box, children = root[_BOX], [child for child in shown(root, "children") if child.get(_BOX)]
    ends = (child[_BOX]["y"] + child[_BOX]["height"] for child in children if child.get("scrollBehavior") != "FIXED")
    height = max(ends, default=box["y"]) - box["y"] + root.get("paddingBottom", 0)
    if "VERTICAL" not in root.get("overflowDirection", "") or height <= box["height"]:
        return root

    def pinned(child: Node) -> Node:
        above = child[_BOX]["y"] - box["y"]
        below = box["height"] - above - child[_BOX]["height"]
        return child | {"pin": ("bottom", below) if below < above else ("top", above)}

    children = [pinned(child) if child.get("scrollBehavior") == "FIXED" else child for child in children]
    return root | {_BOX: box | {"height": height}, "children": children}
