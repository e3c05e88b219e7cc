"""A text layer as a paragraph, with a span for each run."""

import json
import re
from collections.abc import Iterator
from html import escape
from itertools import groupby

from trueup_figma._drawing.paint import Css, colour_of, fills, number, px, shown
from trueup_figma._frames import Node

_CASES = {"UPPER": "uppercase", "LOWER": "lowercase", "TITLE": "capitalize"}
_CAPITALS = {"SMALL_CAPS": "small-caps", "SMALL_CAPS_FORCED": "all-small-caps"}
_LINES = {"UNDERLINE": "underline", "STRIKETHROUGH": "line-through"}
_ACROSS = {"CENTER": "center", "RIGHT": "right", "JUSTIFIED": "justify"}
_ENDS = {"CENTER": "center", "RIGHT": "flex-end", "BOTTOM": "flex-end"}
_BREAK = re.compile(r"[\r\x03\u2028\u2029]")
_MARKERS = {"UNORDERED": "disc", "ORDERED": "decimal"}
_INDENT = 1.5
"""Ems, for each level of a list."""
_ONE_LINE = 1.5
"""Line heights. A lower box holds one line, which must not break where another rasteriser sets it wider."""
_SLACK = 0.5
"""Pixels. Figma rounds the width of a line before it sees whether that fits."""


def inline(css: Css) -> str:
    return escape(";".join(f"{name}:{value}" for name, value in css.items()))


def hugs(node: Node) -> bool:
    """Whether its box is as wide as its words."""
    return bool(node["style"].get("textAutoResize") == "WIDTH_AND_HEIGHT")


def placing(node: Node) -> Css:
    """The CSS that aligns the paragraph in the layer's box, which a gradient fill spans."""
    style, box = node["style"], node["absoluteBoundingBox"]
    gradient = fills(node, box["width"], box["height"]) | {"background-clip": "text"} if _has_gradient(node) else {}
    return gradient | {
        "display": "flex",
        "flex-direction": "column",
        "justify-content": _ENDS.get(style.get("textAlignVertical"), "flex-start"),
        "align-items": _ENDS.get(style.get("textAlignHorizontal"), "flex-start"),
    }


def paragraph(node: Node) -> str:
    style, box = node["style"], node["absoluteBoundingBox"]
    base = _type(style, node)
    css = base | {"text-align": _ACROSS.get(style.get("textAlignHorizontal"), "left")}
    if hugs(node) or box["height"] < _ONE_LINE * style.get("lineHeightPx", style["fontSize"]):
        css["white-space"] = "pre"
    else:
        css |= {"white-space": "pre-wrap", "overflow-wrap": "break-word", "width": px(box["width"] + _SLACK)}
    if style.get("textTruncation") == "ENDING" or style.get("textAutoResize") == "TRUNCATE":
        css |= {"max-width": "100%", "max-height": "100%", "overflow": "hidden", "text-overflow": "ellipsis"}
    if style.get("leadingTrim") == "CAP_HEIGHT":
        css["text-box"] = "trim-both cap alphabetic"
    return f'<div dir="auto" style="{inline(css)}">{"".join(_lines(node, base))}</div>'


def _has_gradient(node: Node) -> bool:
    return "characters" in node and any(paint["type"].startswith("GRADIENT") for paint in shown(node, "fills"))


def _lines(node: Node, base: Css) -> Iterator[str]:
    """Each paragraph, or item of a list, as a block."""
    style, lines = node["style"], list[list[str]]([[]])
    for words, override in _runs(node):
        own = _type(style | override, override if "fills" in override else node)
        for count, piece in enumerate(words.replace("\r\n", "\n").split("\n")):
            piece = escape(_BREAK.sub("\n", piece))
            if count:
                lines.append([])
            lines[-1].append(f'<span style="{inline(own)}">{piece}</span>' if piece and own != base else piece)
    kinds, levels = node.get("lineTypes") or [], node.get("lineIndentations") or []
    for count, pieces in enumerate(lines):
        css = {"margin-top": px(style.get("paragraphSpacing", 0) * bool(count))}
        css |= {"text-indent": px(style["paragraphIndent"])} if style.get("paragraphIndent") else {}
        if marker := count < len(kinds) and _MARKERS.get(kinds[count]):
            indent = _INDENT * max(levels[count] if count < len(levels) else 1, 1)
            css = {"display": "list-item", "list-style": marker, "margin-left": f"{number(indent)}em"}
            css["margin-top"] = px(style.get("listSpacing", 0) * bool(count and kinds[count - 1] in _MARKERS))
        yield f'<p style="{inline(css)}">{"".join(pieces) or "<br>"}</p>'


def _runs(node: Node) -> list[tuple[str, Node]]:
    """The text's runs, each with its style. Figma counts as JavaScript does, so an emoji takes two places."""
    marks, table = node.get("characterStyleOverrides") or [], node.get("styleOverrideTable") or {}
    marked, place = [], 0
    for letter in node.get("characters", ""):
        marked.append((marks[place] if place < len(marks) else 0, letter))
        place += 1 + (ord(letter) > 0xFFFF)
    groups = groupby(marked, key=lambda pair: pair[0])
    return [("".join(letter for _, letter in own), table.get(str(mark), {})) for mark, own in groups]


def _type(style: Node, painted: Node) -> Css:
    family = re.sub(r"[^\w .&+-]", "", style.get("fontFamily") or "Inter")
    generic = "monospace" if re.search(r"mono|code|courier", family, re.IGNORECASE) else "sans-serif"
    return {
        "font-family": f"{json.dumps(family, ensure_ascii=False)}, {generic}",
        "font-size": px(style["fontSize"]),
        "font-weight": number(style.get("fontWeight", 400)),
        "font-style": "italic" if style.get("italic") else "normal",
        # Figma sets each line on a whole pixel.
        "line-height": px(round(style["lineHeightPx"])) if style.get("lineHeightPx") else "normal",
        "letter-spacing": px(style.get("letterSpacing") or 0),
        "text-transform": _CASES.get(style.get("textCase", ""), "none"),
        "font-variant-caps": _CAPITALS.get(style.get("textCase", ""), "normal"),
        "text-decoration-line": _LINES.get(style.get("textDecoration", ""), "none"),
        "color": "transparent" if _has_gradient(painted) else colour_of(shown(painted, "fills")),
    }
