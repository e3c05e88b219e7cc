"""A finding as a sentence for a designer. Its full selector and its source line are shown beside it."""

import re

# A colour in a finding. Reports put it into a style attribute, so it can hold no semicolon, quote or nested function.
COLOUR = re.compile(
    r"(#(?:[0-9a-f]{8}|[0-9a-f]{6}|[0-9a-f]{3,4})\b|\b(?:rgba?|hsla?|(?:ok)?l(?:ab|ch))\([-\w.,%/ ]+\))", re.I
)

_NOUNS = {
    **dict.fromkeys(("h1", "h2", "h3", "h4", "h5", "h6"), "heading"),
    **dict.fromkeys(("img", "picture", "image"), "image"),
    **dict.fromkeys(("input", "select", "textarea"), "field"),
    **dict.fromkeys(("html", "body", "page"), "page"),
    **dict.fromkeys(("ul", "ol", "dl"), "list"),
    **dict.fromkeys(("td", "th"), "cell"),
    "p": "paragraph",
    "a": "link",
    "li": "list item",
    "tr": "row",
    "svg": "icon",
    "nav": "navigation",
    "hr": "line",
    **{name: name for name in ("button", "label", "table", "form", "header", "footer", "section", "text", "box")},
}
_QUALITIES = {
    "color": "text colour",
    "background-color": "fill",
    "background-image": "fill",
    "font-size": "text size",
    "font-family": "typeface",
    "text-align": "text alignment",
    "text-transform": "letter case",
    "text-decoration-line": "text decoration",
    "padding-block": "vertical padding",
    "padding-inline": "horizontal padding",
    "margin-block": "vertical margin",
    "margin-inline": "horizontal margin",
    "box-shadow": "shadow",
    "border-radius": "corner radius",
    "gap": "gap between the items",
    "row-gap": "gap between the rows",
    "column-gap": "gap between the columns",
    "grid-template-columns": "column layout",
    "flex-direction": "direction",
    "justify-content": "distribution",
    "align-items": "alignment",
    "place beside its neighbour": "horizontal position",
    "page width": "width",
    "top": "top position",
    "left": "left position",
}
_SPACES = {
    "space above": "space above",
    "space to the left": "space to the left of",
    "space at the bottom": "space at the bottom of",
}
_SIDED = re.compile(r"(margin|padding|border)-((?:top|right|bottom|left)(?:-(?:top|right|bottom|left))*)(?:-(\w+))?")
_LABEL = re.compile(r'(?P<tag>[a-z][\w-]*)?(?P<mark>[.#:][^\s,]*)?(?: "(?P<words>.*?)"(?=$|[ ,]))?')
_NEIGHBOUR = re.compile(r'(?P<relation>.+?) (?P<other>[a-z][\w-]*(?:[.#:]\S*)?(?: ".*")?)')


def sentence(element: str, property: str, is_: str, want: str) -> str:
    thing = _thing(element)
    text = _of_structure(thing, property, is_, want) or _of_content(thing, property, is_, want)
    text = text or f"{aspect(element, property)} is {is_}, but the design has {want}."
    return text[0].upper() + text[1:]


def _thing(element: str, article: str = "this") -> str:
    """An element's label in words: `h2.title "Fares"` is the heading “Fares”."""
    label = _LABEL.match(element)
    assert label
    noun = _NOUNS.get(label["tag"] or "", "text" if label["words"] else "element")
    if label["words"]:
        return f"the {noun} “{label['words']}”"
    if noun == "element" and label["mark"]:
        return f"the element {label['mark']}"
    return "the page" if noun == "page" else f"{article} {noun}"


def _of_structure(thing: str, property: str, is_: str, want: str) -> str | None:
    if property == "presence":
        has, lacks = ("design", "app") if is_ == "missing" else ("app", "design")
        return f"{thing} is in the {has}, but not in the {lacks}."
    if property not in ("order", "arrangement"):
        return None
    if want.endswith(" it") and (beside := _NEIGHBOUR.fullmatch(is_)):
        place = f"{beside['relation']} {_thing(beside['other'], 'another')}"
        return f"{thing} is {place}, but in the design it is {want}."
    return f"{thing} is in another place in the design."


def _of_content(thing: str, property: str, is_: str, want: str) -> str | None:
    match property:
        case "words":
            return f"the app says {is_}, and the design has {want}."
        case "rows":
            return f"the app has {is_} here, and the design has {want}."
        case "image" if is_ == "not loaded":
            return f"{thing} did not load."
        case "font-family" if want == "the design's font":
            return f"{thing} is set in {is_}. The design has a font that the page does not."
        case "request":
            return f"a request for data is {is_}, so the page lacks what it would show."
        case "position":
            return f"{thing} is {is_}."
        case "lettering":
            return f"{thing} looks {is_}. Check {want.replace('the design', 'it against the design')}."
        case "weight":
            return f"{thing} is {want} in the design."
        case "line breaks":
            return f"{thing} has {is_}. The design has {want}."
        case "image":
            return f"{thing} shows another picture in the design."
        case "appearance" | "background" if ", as the design " in want:
            subject = thing if property == "appearance" else f"the background of {thing}"
            colours = is_.partition(" over ")[0], want.partition(", as the design ")[0]
            return "{} looks different: it has {} where the design has {}.".format(subject, *colours)
        case "build":
            return f"the app does not compile: {is_.rstrip('.')}."
    return None


def aspect(element: str, property: str) -> str:
    """An element's property in words, such as: the text size of the heading “Fares”."""
    thing = _thing(element)
    if property.startswith(("--", "$", "@")):
        return f"the variable {property}, which {thing} uses,"
    if property in _SPACES:
        return f"the {_SPACES[property]} {thing}"
    if sided := _SIDED.fullmatch(property):
        part, sides, detail = sided.groups("")
        words = f"{sides} corner radius" if detail == "radius" else f"{sides.replace('-', ' and ')} {part} {detail}"
    else:
        words = _QUALITIES.get(property, property.replace("-", " "))
    return f"the {words.strip().replace('color', 'colour')} of {thing}"


def plural(number: int, noun: str) -> str:
    return f"{number} {noun}{'s' * (number != 1)}"
