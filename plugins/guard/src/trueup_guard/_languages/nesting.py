"""Finds plain wrappers that are logic after all: a parent inspects its children, or code walks the tree."""

import re
from collections.abc import Sequence
from itertools import islice

from trueup_guard._allowlists.web import CONTAINER, ONE_CHILD_PARENT, ORDERED_PARENT, PARENT_OF_ITEMS
from trueup_guard._languages.attributes import Attribute
from trueup_guard._languages.scope import Grip, OpenElement, Scope
from trueup_guard._parts import Part, Piece, logic
from trueup_guard._walks import Walk, walk_in

_HTMX_TARGET = re.compile(r"(?:data-)?hx-(?:target|include|indicator|disabled-elt|sync|trigger)|_")
_HTMX_CLOSEST = re.compile(r"\bclosest <?([a-z][\w-]*)")
_HTMX_SIBLING = re.compile(r"\b(?:next|previous)\b(?! <?[.#])")
_SORTABLE = re.compile(r"(?:x-|v-|data-|wire:|use:)(?:sort(?:able)?(?![\w:-])|dndzone)|cdkDropList$")
_TRANSLATED_TAG = re.compile(r"Trans|Translate|T|I18nT|i18n(?:-t)?|translate|Localized")
_TRANSLATED_ATTRIBUTE = re.compile(r"i18n|(?:v-)?translate|data-i18n")
_NATIVE_ITEMS = {"summary", "option", "optgroup", "track", "source"}
"""Tags that work only directly inside their parent."""


def grip_of(scope: Scope, tag: str, attributes: Sequence[Attribute]) -> Grip:
    """What a tag needs directly inside it. A library's component is assumed to care, unless named as a container."""
    tag = scope.aliases.get(tag, tag)
    name = "".join(word[:1].upper() + word[1:] for word in re.split(r"[-.:]", tag))
    if {attribute.plain_name for attribute in attributes} & {"aschild", "legacybehavior"}:
        return "one child"
    if any(_SORTABLE.match(attribute.name) for attribute in attributes):
        return "items"
    if tag.islower() and "-" not in tag and tag not in {"transition", "select", "datalist"}:
        return None
    if tag.partition(".")[0] in scope.headless:
        return "one child" if name in {"FormControl", "Slot"} else None
    if ONE_CHILD_PARENT.fullmatch(name) or (name == "Tooltip" and tag in scope.from_libraries):
        return "one child"
    is_foreign = tag.partition(".")[0] in scope.from_libraries - scope.wrappers and not CONTAINER.fullmatch(name)
    if ORDERED_PARENT.fullmatch(name):
        return "ordered items"
    return "items" if is_foreign or tag in scope.driving or PARENT_OF_ITEMS.fullmatch(name) else None


def is_translated(tag: str, attributes: Sequence[Attribute]) -> bool:
    marks = (mark for mark in attributes if _TRANSLATED_ATTRIBUTE.fullmatch(mark.name) and mark.literal != "no")
    return bool(_TRANSLATED_TAG.fullmatch(tag)) or any(marks)


def mark_reached(scope: Scope, element: OpenElement, attributes: Sequence[Attribute], selectors: set[str]) -> None:
    """Marks the ancestors that code walks to from this element. `selectors` are its classes and ids."""
    walks = [scope.context.usage.walks[name] for name in selectors if name in scope.context.usage.walks]
    for attribute in attributes:
        walks.append(walk_in(attribute.source))
        if _HTMX_TARGET.fullmatch(attribute.name):
            element.has_fixed_children |= bool(re.search(r"\bfind [a-z]", attribute.source))
            closest = frozenset(_HTMX_CLOSEST.findall(attribute.source))
            walks.append(Walk(closest=closest, to_sibling=bool(_HTMX_SIBLING.search(attribute.source))))
        if attribute.name in {"slot", "ngProjectAs"} or (
            element.tag == "template" and attribute.name.startswith(("#", "v-slot"))
        ):
            walks.append(Walk(parents=1))
    is_in_picture = element.parent and element.parent.tag == "picture"
    walks += [Walk(parents=1)] * (element.tag in _NATIVE_ITEMS and not is_in_picture)
    for walk in filter(None, walks):
        for ancestor in islice(element.ancestors(), walk.parents + walk.to_sibling):
            ancestor.is_reached = True
            ancestor.has_fixed_children |= walk.to_sibling
        for tag in walk.closest - {element.tag}:
            if found := next((ancestor for ancestor in element.ancestors() if ancestor.tag == tag), None):
                found.is_reached = True


def structure_of(element: OpenElement, content: Sequence[Piece], *, plain: bool) -> list[Part]:
    """The logic in an element's position. If there is any, a plain element is no longer a mere wrapper."""
    parts, parent = [], element.parent
    if plain and parent and parent.grip and (parent.grip == "one child" or logic(content)):
        parts.append(Part("wrapper", element.line, what=f"an element between <{parent.tag}> and its children"))
    if plain and element.is_reached:
        parts.append(Part(f"reached {element.tag}", element.line, what="an element that code finds by its place"))
    if element.has_fixed_children:
        parts.append(Part(" ".join(element.child_tags), element.line, what="the siblings that code finds by place"))
    if element.is_translated:
        wording = [piece.key.hex() if isinstance(piece, Part) else piece for piece in content]
        words = " ".join(f"{element.tag} {''.join(wording)} {' '.join(text.words for text in element.texts)}".split())
        parts.append(Part(words, element.line, what="a translated text"))
    return parts
