"""The classes and styles that hide an element. Where a condition chooses them, they decide who gets to see it."""

import re
from collections.abc import Container, Iterator

HIDING = "what a condition hides"
"""What a verdict's reason calls this kind of change."""
_BREAKPOINT = r"(?:xs|sm|md|lg|xl|xxl|print)"
_CLASSES = {
    "hidden": re.compile(r"(?:(?:is|u|tw|uk|ng)-?)?(?:hidden|hide|invisible)|d(?:isplay)?-none", re.I),
    "hidden at a width": re.compile(rf"d-{_BREAKPOINT}-none|(?:is-)?hidden-(?:{_BREAKPOINT}|mobile|tablet|desktop)"),
    "shown": re.compile(
        r"(?:d-|tw-)?(?:(?:inline-)?(?:block|flex|grid|table)|inline|table-\w+|contents|flow-root|list-item|visible)"
    ),
    "shown at a width": re.compile(rf"d-{_BREAKPOINT}-(?!none)[\w-]+"),
    "transparent": re.compile(r"op(?:acity-)?0|sr-only|visually-?hidden", re.I),
    "inert": re.compile(r"pointer-events-none|pe-none|(?:is-?)?disabled", re.I),
    "collapsed": re.compile(r"(?:max-)?[hw]-0|(?:size|scale)-0|-?translate-[xy]-full|collapse"),
}
_DECLARATIONS = {
    "hidden": ("display|(?:content)?visibility", "none|hidden|collapse"),
    "transparent": ("opacity", "0"),
    "inert": ("pointerevents", "none"),
    "collapsed": ("(?:max)?(?:height|width)|scale", "0(?:px)?"),
}
_PROPERTIES = (
    r"display|[\w-]*[vV]isibility|opacity|pointer-?[eE]vents|(?:max-?)?(?:[hH]eight|[wW]idth)|scale|overflow[\w-]*"
)
_TOKEN = re.compile(
    rf"""(?<![\w-])(?P<property>{_PROPERTIES})["']?\s*:\s*["'`]?(?P<value>[\w.%-]+)(?![\w.]|\s*[?&|=!<>](?!imp))"""
    r"|(?P<variants>(?:[\w\[\]&=>*@/-]++:(?=[\w!\[*-]))*+!?)(?P<name>[\w-]++(?:\.\d++)?)"
)
_OF_ANOTHER_BOX = re.compile(r"before:|after:|placeholder:|marker:|file:|\[&|\*:")
_HOLDS_CLASSES = re.compile(r"|.*(?:class(?:es|names?)?|styles?)|sx|css|tw")
_BARE_VALUE = re.compile(r"""\s*["'`]?(none|0)["'`;]?\s*""")
_NAME = re.compile(r"[\w-]+")
_RULE_TOKEN = re.compile(r"/\*.*?\*/|[^{};/]*+(?:/(?!\*)[^{};/]*+)*+[{};]?", re.S)


def hiding_in(source: str, switches: Container[str] = (), property_name: str = "") -> str:
    """How one branch of a condition hides its element, in words that are the same however that is written.

    `switches` are the project's own names that hide or show. `property_name` is the property that the branch sets.
    """
    name = property_name.lower().replace("-", "")
    if not _HOLDS_CLASSES.fullmatch(name):
        kinds = (_declared(name, value) for value in re.findall(r"[\w.]+", source))
        return " ".join(sorted({kind for kind in kinds if kind and kind != "shown"}))
    marks = set(_marks(source))
    if not name and _BARE_VALUE.fullmatch(source):
        marks.add("hidden")
    hides = any("shown" not in mark for mark in marks)
    own = {word for word in _NAME.findall(source) if word in switches and not any(_marks(word))}
    return " ".join(sorted((marks if hides else set()) | own))


def standing_hiding(source: str) -> str:
    """The marks by which classes and styles hide an element at every width, or show it again, in order."""
    marks = list(_marks(source))
    if "hidden" not in marks or any("shown" in mark and mark != "shown" for mark in marks):
        return ""
    return " ".join(mark for mark in marks[marks.index("hidden") :] if mark in {"hidden", "shown"})


def is_hiding_name(name: str) -> bool:
    return bool(_CLASSES["hidden"].fullmatch(name))


def display_rules(stylesheet: str) -> Iterator[tuple[str, bool, int]]:
    """Each selector that sets `display` or `visibility` at every width: whether it hides, and its offset."""
    heads: list[str] = []
    for token in _RULE_TOKEN.finditer(stylesheet):
        text = token[0].strip()
        if text.endswith("{"):
            heads.append(text[:-1].strip())
        elif not text.startswith("/*"):
            marks = {*_marks(text)} if re.match(r"(display|visibility)\s*:|@apply\b", text) else set()
            is_always = all(not head.startswith("@") or head.startswith("@layer") for head in heads)
            if is_always and marks & {"hidden", "shown"}:
                for selector in _resolved([head for head in heads if not head.startswith("@")]):
                    yield selector, "hidden" in marks, token.end() - 1
            if text.endswith("}"):
                del heads[-1:]


def _resolved(heads: list[str]) -> list[str]:
    """The full selectors of a nested rule, except those of pseudo-elements."""
    selectors = [""]
    for head in heads:
        parts = [" ".join(part.split()) for part in head.split(",")]
        selectors = [
            part.replace("&", outer) if "&" in part else f"{outer} {part}".strip()
            for outer in selectors
            for part in parts
        ]
    return [selector for selector in selectors if not re.search(r"::|:(before|after)", selector)]


def _marks(source: str) -> Iterator[str]:
    for token in _TOKEN.finditer(source):
        if token["property"]:
            yield from filter(None, [_declared(token["property"].lower().replace("-", ""), token["value"])])
        elif not _OF_ANOTHER_BOX.search(token["variants"]):
            variants = token["variants"].removeprefix("tw:")
            variants = variants.rstrip("!") if is_hiding_name(token["name"]) else variants
            yield from (variants + kind for kind, names in _CLASSES.items() if names.fullmatch(token["name"]))


def _declared(name: str, value: str) -> str:
    for kind, (names, values) in _DECLARATIONS.items():
        if re.fullmatch(names, name):
            return kind if re.fullmatch(values, value) else "shown" * (kind == "hidden")
    return ""
