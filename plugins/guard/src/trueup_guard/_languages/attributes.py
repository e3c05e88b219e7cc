"""Tells which attributes are about looks, and which parts of their values are logic all the same."""

import re
from collections.abc import Callable, Sequence

from attrs import frozen

from trueup_guard._allowlists.web import (
    ASSET,
    ICON_TAG,
    LOOK_ATTRIBUTE,
    LOOK_PROP,
    PICTURE_ATTRIBUTE,
    TEXT_ATTRIBUTE,
    UTILITY_ATTRIBUTE,
)
from trueup_guard._hiding import hiding_in
from trueup_guard._languages.scope import Scope
from trueup_guard._parts import Part, Piece, logic

_BOUND = re.compile(r"(?:v-bind:|x-bind:|:)(.+)|\[(?:attr\.)?([^(].*)\]")
_ELSEWHERE = re.compile(r"[:&]|[/\\]\s*[/\\]")
_EFFECT = re.compile(r"[(`]|(?<![=!<>])=(?!=)|\+\+|--|(?<!\|)\|(?!\|)|\b(?:await|delete|new)\b")
_STYLING = re.compile(r"class[:.].+|.*class(?:es|names?|list)?|(?:ng)?style(?:[:.].+)?|sx|tw|css")
_LOOK_VALUES = {"loading": ("eager", "lazy"), "position": ("absolute", "fixed", "relative", "sticky")}
"""The values at which these attributes are about looks. With others, they may be a state or a place on a map."""
_NAMES = {
    "a handler": re.compile(r"on|@|v-on|x-on|\("),
    "a condition": re.compile(r"(v-|x-|\*ng|th:)(if|else|show)|disabled|hidden", re.I),
    "a loop": re.compile(r"(v-|x-|\*ng)for", re.I),
    "a link": re.compile(r"[:\[]?(href|to|target|routerlink)\]?$", re.I),
    "a form action": re.compile(r":?(form)?(action|method)$", re.I),
    "a request": re.compile(r"src|hx-"),
    "a binding": re.compile(r"[:\[{]|v-|bind:"),
}


@frozen
class Attribute:
    name: str
    line: int
    literal: str | None
    """Its value, if that is plain text."""
    as_logic: Callable[[], Sequence[Part]]
    """Reads its whole value as logic."""
    as_looks: Callable[[], Sequence[Piece]]
    """Reads its value as looks, in which only the conditions and bindings are logic."""
    source: str = ""
    """Its value as written."""

    @property
    def plain_name(self) -> str:
        return plain_name(self.name)

    @property
    def styling(self) -> str:
        """The classes or styles that the attribute names, as written."""
        return f"{self.toggled_class} {self.source}"

    @property
    def toggled_class(self) -> str:
        """`open` for `class:open` and `[class.open]`."""
        found = re.fullmatch(r"class[:.](.+)", bound_name(self.name) or self.name)
        return found[1] if found else ""


def bound_name(name: str) -> str | None:
    """The attribute that a binding sets: `class` for `:class` or `[class]`. `None` if it is no binding."""
    found = _BOUND.fullmatch(name)
    return found and (found[1] or found[2])


def plain_name(name: str) -> str:
    """An attribute's name in lower case, without hyphens or the marks of a binding."""
    return (bound_name(name) or name).lower().replace("-", "")


def is_styling(name: str) -> bool:
    """Whether an attribute of that name holds classes or styles."""
    return bool(_STYLING.fullmatch(plain_name(name)))


def is_look_prop(name: str) -> bool:
    return is_about_looks("Component", Attribute(name, 0, None, list, list))


def logic_of(tag: str, attribute: Attribute, scope: Scope) -> list[Part]:
    if is_about_looks(tag, attribute):
        parts = logic(attribute.as_looks())
        hiding = hiding_in(name := attribute.toggled_class, scope.switches)
        whole = Part(f"looks {hiding}", attribute.line, parts, "the logic of a class, style or label")
        is_used = name in scope.context.usage.selected or name in scope.context.usage.toggled or name.startswith("js-")
        is_harmless = name and not (hiding or is_used) and not _EFFECT.search(attribute.source)
        return [whole] if parts and not (is_harmless and scope.is_new_condition(whole, name)) else []
    names = (what for what, pattern in _NAMES.items() if pattern.match(attribute.name))
    what = next(names, f"the attribute '{attribute.name}'")
    return [Part(attribute.name, attribute.line, tuple(attribute.as_logic()), what)]


def is_about_looks(tag: str, attribute: Attribute) -> bool:
    name, is_component = attribute.plain_name, not tag.islower() or "-" in tag
    if name.startswith(("class:", "style:")) and attribute.literal == "":  # Svelte's shorthand for a binding
        return False
    if "</" in (attribute.literal or "") and not is_component:  # inside <title>, a browser would end the element there
        return False
    if attribute.literal in _LOOK_VALUES.get(name, ()) or (name == "name" and ICON_TAG.fullmatch(tag)):
        return True
    if LOOK_ATTRIBUTE.fullmatch(name) or TEXT_ATTRIBUTE.fullmatch(name):
        return not (is_component and name in {"loading", "role", "rows", "offset", "points", "lang", "transform"})
    return _is_look_of_its_tag(tag, attribute, is_component=is_component)


def _is_look_of_its_tag(tag: str, attribute: Attribute, *, is_component: bool) -> bool:
    name = attribute.plain_name
    if PICTURE_ATTRIBUTE.fullmatch(name) and tag in {"img", "source", "Image"}:
        if attribute.literal is None:
            return not attribute.as_looks()
        return all(map(_is_own_picture, re.split(r"(?<!base64),", attribute.literal)))
    if tag == "use" and name in {"href", "xlink:href", "xlinkhref"}:
        return attribute.literal is not None and not _ELSEWHERE.search(attribute.literal)
    if tag == "style" or tag.endswith("Gradient") or tag in {"clipPath", "mask", "pattern", "filter", "symbol"}:
        return name in {"id", "scoped", "media", "type", "is:global"}
    if is_component and LOOK_PROP.fullmatch(name):
        return True
    is_utility = attribute.literal == "" or (attribute.literal is not None and not is_component)
    return is_utility and bool(UTILITY_ATTRIBUTE.fullmatch(attribute.name))


def _is_own_picture(address: str) -> bool:
    """Whether an address is a picture of the project's, or a placeholder, which requests no other host either."""
    address = address.strip().partition(" ")[0]
    if address in {"", "#"} or address.startswith("data:image/"):
        return True
    return bool(ASSET.search(address) and not _ELSEWHERE.search(address) and "?" not in address)
