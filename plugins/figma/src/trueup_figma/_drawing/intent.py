"""What a layer says beyond its looks: its auto layout, and the names of its variables and styles."""

from typing import Any

from trueup_figma._drawing.paint import SIDES, Css, px
from trueup_figma._frames import Frame, Node

_DIRECTIONS = {"HORIZONTAL": "row", "VERTICAL": "column"}
_ALIGNMENTS = {"CENTER": "center", "MAX": "flex-end", "SPACE_BETWEEN": "space-between", "BASELINE": "baseline"}
_TYPE = ("font-size", "line-height", "font-weight", "letter-spacing", "font-family")
_BOUND = {
    **{f"padding{side.title()}": f"padding-{side}" for side in SIDES},
    "itemSpacing": "gap", "strokes": "border-color", "effects": "box-shadow", "topLeftRadius": "border-radius",
    "rectangleCornerRadii": "border-radius", "fontSize": "font-size", "lineHeight": "line-height",
    "fontWeight": "font-weight", "letterSpacing": "letter-spacing", "fontFamily": "font-family",
    "maxWidth": "max-width",
}  # fmt: skip
"""The CSS property that each of Figma's properties stands for."""


def layout_of(node: Node) -> Css:
    """A layer's auto layout as the CSS of a flex or grid container. Empty if it has none."""
    mode = node.get("layoutMode")
    if mode not in (*_DIRECTIONS, "GRID"):
        return {}
    css = {f"padding-{side}": px(node.get(f"padding{side.title()}", 0)) for side in SIDES}
    css |= {"max-width": px(node["maxWidth"])} if node.get("maxWidth") else {}
    if mode == "GRID":
        return css | {"row-gap": px(node.get("gridRowGap", 0)), "column-gap": px(node.get("gridColumnGap", 0))}
    along, across = ("column-gap", "row-gap") if mode == "HORIZONTAL" else ("row-gap", "column-gap")
    css |= {
        "flex-direction": _DIRECTIONS[mode],
        "justify-content": _ALIGNMENTS.get(node.get("primaryAxisAlignItems", ""), "flex-start"),
        "align-items": _ALIGNMENTS.get(node.get("counterAxisAlignItems", ""), "flex-start"),
    }
    visible = (child for child in node.get("children") or () if child.get("visible", True))
    children = [child for child in visible if child.get("layoutPositioning") != "ABSOLUTE"]
    if children and all(sizing_of(child)[mode == "HORIZONTAL"] == "fill" for child in children):
        css["align-items"] = "stretch"
    if css["justify-content"] != "space-between" and len(children) > 1:
        css[along] = px(max(node.get("itemSpacing", 0), 0))
    if node.get("layoutWrap") == "WRAP":
        css |= {"flex-wrap": "wrap", across: px(node.get("counterAxisSpacing") or 0)}
    return css


def sizing_of(node: Node) -> list[str]:
    """A layer's horizontal and vertical sizing: `hug`, `fill` or `fixed`."""
    return [str(node.get(f"layoutSizing{axis}", "fixed")).lower() for axis in ("Horizontal", "Vertical")]


def names_of(node: Node, frame: Frame) -> Css:
    """The names of a layer's variables and styles, by CSS property. A variable wins over a style."""
    fill = "color" if node["type"] == "TEXT" else "background-color"
    styled = {"fill": [fill], "stroke": ["border-color"], "effect": ["box-shadow"], "text": list(_TYPE)}
    names: Css = {}
    for kind, style in (node.get("styles") or {}).items():
        if name := (frame.entry.get("styles") or {}).get(style, {}).get("name"):
            names |= dict.fromkeys(styled.get(kind.removesuffix("s"), ()), name)
    for key, alias in (node.get("boundVariables") or {}).items():
        if (target := fill if key == "fills" else _BOUND.get(key)) and (name := frame.variables.get(_id_of(alias))):
            names[target] = name
    return names


def _id_of(alias: Any) -> str:
    """The id of a bound variable: the first, where there is one for each fill or corner."""
    if isinstance(alias, dict) and "id" in alias:
        return str(alias["id"])
    return _id_of(next(iter(alias.values() if isinstance(alias, dict) else alias))) if alias else ""


def component_of(node: Node, frame: Frame) -> str:
    """The name of the component that a layer is an instance of. For a variant, that of its set."""
    if node["type"] != "INSTANCE":
        return ""
    component = (frame.entry.get("components") or {}).get(node.get("componentId"), {})
    name = (frame.entry.get("componentSets") or {}).get(component.get("componentSetId"), component).get("name", "")
    return str(name if name and "=" not in name else node.get("name", ""))
