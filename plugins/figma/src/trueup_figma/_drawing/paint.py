"""A layer's fills, strokes, corners and effects, as CSS."""

import math
from collections.abc import Sequence
from functools import reduce
from typing import Any, TypeAlias

from trueup_figma._frames import Node

Css: TypeAlias = dict[str, str]
SIDES = ("top", "right", "bottom", "left")
PLACEHOLDER = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'%3E"
    "%3Crect width='100%25' height='100%25' fill='%23e3e3e3'/%3E%3C/svg%3E"
)
"""Stands in for an image, which the nodes only name."""

_Colour: TypeAlias = tuple[float, float, float, float]
_OUTSIDE = {"OUTSIDE": 1.0, "CENTER": 0.5}
"""The share of a stroke that lies outside its layer."""
_SHADOWS = {"DROP_SHADOW": "", "INNER_SHADOW": " inset"}
_BLURS = {"LAYER_BLUR": "filter", "BACKGROUND_BLUR": "backdrop-filter"}


def number(value: float) -> str:
    return f"{round(float(value), 2) + 0:g}"


def px(value: float) -> str:
    return f"{number(value)}px"


def shown(node: Node, key: str) -> list[Node]:
    """A layer's visible fills, strokes, effects or children, from the bottom."""
    return [paint for paint in node.get(key) or () if paint.get("visible", True) and paint.get("opacity", 1)]


def colour_of(paints: Sequence[Node]) -> str:
    """The colour that the paints make together. A gradient counts as its first stop."""
    colours = [
        _colour(paint.get("color") or paint["gradientStops"][0]["color"], paint)
        for paint in paints
        if paint.keys() & {"color", "gradientStops"}
    ]
    return _written(reduce(_over, colours, (0.0, 0.0, 0.0, 0.0)))


def fills(node: Node, width: float, height: float) -> Css:
    paints = shown(node, "fills")
    solid = next((number for number, paint in enumerate(paints) if paint["type"] != "SOLID"), len(paints))
    css = {"background-color": colour_of(paints[:solid])} if solid else {}
    if images := [_image(paint, width, height) for paint in reversed(paints[solid:])]:
        css["background-image"] = ", ".join(images)
    return css


def stroke_widths(node: Node) -> list[float]:
    """The stroke's width on each side."""
    if not shown(node, "strokes"):
        return [0] * 4
    own: Node = node.get("individualStrokeWeights") or dict.fromkeys(SIDES, node.get("strokeWeight", 1))
    return [float(own.get(side, 0)) for side in SIDES]


def outsets(node: Node) -> list[float]:
    """How far its stroke reaches past each side."""
    return [width * _OUTSIDE.get(node.get("strokeAlign", ""), 0) for width in stroke_widths(node)]


def strokes(node: Node) -> Css:
    style = "dashed" if node.get("strokeDashes") else "solid"
    return {
        f"border-{side}": f"{px(width)} {style} {colour_of(shown(node, 'strokes'))}"
        for side, width in zip(SIDES, stroke_widths(node), strict=True)
        if width
    }


def corners(node: Node) -> Css:
    if node["type"] == "ELLIPSE":
        return {"border-radius": "50%"}
    radii, outset = node.get("rectangleCornerRadii") or [node.get("cornerRadius") or 0], max(outsets(node))
    return {"border-radius": " ".join(px(radius and radius + outset) for radius in radii)} if any(radii) else {}


def effects(node: Node, *, is_box: bool) -> Css:
    """A layer's shadows, blurs and opacity. Unless it is a filled box, it casts the shadow of its own shape."""
    own = shown(node, "effects")
    blurs = [(_BLURS.get(effect["type"]), effect.get("radius", 0) / 2) for effect in own]
    filters = {name: [f"blur({px(radius)})" for kind, radius in blurs if kind == name] for name in _BLURS.values()}
    shadows = []
    for other in (effect for effect in reversed(own) if effect["type"] in _SHADOWS):
        offset, colour = f"{px(other['offset']['x'])} {px(other['offset']['y'])}", _written(_colour(other["color"], {}))
        if is_box:
            blur = f"{px(other['radius'])} {px(other.get('spread', 0))}"
            shadows.append(f"{offset} {blur} {colour}{_SHADOWS[other['type']]}")
        elif other["type"] == "DROP_SHADOW":
            filters["filter"].append(f"drop-shadow({offset} {px(other['radius'] / 2)} {colour})")
    css = {"box-shadow": ", ".join(shadows), **{name: " ".join(parts) for name, parts in filters.items()}}
    css["opacity"] = number(node["opacity"]) if node.get("opacity", 1) < 1 else ""
    return {name: value for name, value in css.items() if value}


def _colour(levels: Node, paint: Node) -> _Colour:
    return levels["r"], levels["g"], levels["b"], levels.get("a", 1) * paint.get("opacity", 1)


def _over(below: _Colour, above: _Colour) -> _Colour:
    rest = below[3] * (1 - above[3])
    alpha = above[3] + rest
    red, green, blue = ((above[n] * above[3] + below[n] * rest) / (alpha or 1) for n in range(3))
    return red, green, blue, alpha


def _written(colour: _Colour) -> str:
    return f"rgba({', '.join(str(round(255 * level)) for level in colour[:3])}, {round(colour[3], 3):g})"


def _image(paint: Node, width: float, height: float) -> str:
    if paint["type"] == "SOLID":
        return f"linear-gradient({colour_of([paint])}, {colour_of([paint])})"
    if not paint["type"].startswith("GRADIENT"):
        return f'url("{PLACEHOLDER}")'
    start, end, *side = (
        complex(handle["x"] * width, handle["y"] * height) for handle in paint["gradientHandlePositions"]
    )
    centre = f"at {px(start.real)} {px(start.imag)}"
    if paint["type"] == "GRADIENT_LINEAR":
        return _linear(paint, start - complex(width, height) / 2, end - start, width, height)
    if paint["type"] == "GRADIENT_ANGULAR":
        return f"conic-gradient(from {number(_degrees(end - start))}deg {centre}, {_stops(paint, 0, 1)})"
    arms = sorted([end - start, (side or [end])[0] - start], key=lambda arm: abs(arm.imag) / (abs(arm) or 1))
    return f"radial-gradient({px(abs(arms[0]))} {px(abs(arms[1]))} {centre}, {_stops(paint, 0, 1)})"


def _linear(paint: Node, start: complex, way: complex, width: float, height: float) -> str:
    """A linear gradient. `start` is from the centre, through which CSS measures its stops from corner to corner."""
    unit = way / abs(way) if way else 1j
    length = abs(width * unit.real) + abs(height * unit.imag) or 1
    first = 0.5 + (start / unit).real / length
    return f"linear-gradient({number(_degrees(unit))}deg, {_stops(paint, first, abs(way) / length)})"


def _degrees(way: complex) -> float:
    return round(math.degrees(math.atan2(way.real, -way.imag)), 1) % 360


def _stops(paint: dict[str, Any], first: float, span: float) -> str:
    return ", ".join(
        f"{_written(_colour(stop['color'], paint))} {number(round(100 * (first + span * stop['position']), 1))}%"
        for stop in paint["gradientStops"]
    )
