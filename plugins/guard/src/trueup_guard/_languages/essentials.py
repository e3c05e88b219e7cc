"""Markup that may be added freely, but not lost: roles, labels, and the tags that set how a page is shown."""

import re
from collections.abc import Sequence

from trueup_guard._languages.attributes import Attribute
from trueup_guard._languages.scope import Essential, OpenElement, Scope

_LOOK_LINK = re.compile(r"stylesheet|(shortcut |apple-touch-)?icon|preconnect")
_LINK_ATTRIBUTES = {"rel", "href", "type", "media", "sizes", "crossorigin", "integrity", "referrerpolicy"}
_LOOK_META = {"viewport", "theme-color", "color-scheme", "description"}
_FONTS = re.compile(r"font|typekit|rsms\.me", re.I)
_ADDABLE = {
    "role",
    "lang",
    "dir",
    "scope",
    "arialabelledby",
    "ariadescribedby",
    "arialive",
    "ariaatomic",
    "ariacurrent",
}
_IMPLIED_ROLES = {"nav": "navigation", "main": "main", "fieldset": "group"}
_PICTURE_TAGS = {"svg", "img", "title", "desc", "g", "path", "rect", "circle", "i", "hr"}
_DECORATIVE_ROLES = {"none", "presentation", "img", "separator"}
FIELDS = {"input", "select", "textarea"}
CONTROLS = {"a", "button", *FIELDS}
_REFERENCE = re.compile(r"""(?:\b(?:html)?for|aria-(?:labelled|described)by)=["']([\w -]+)["']""", re.I)
_ID_IN_USE = re.compile(r"""\b(?:id|form|list|\w*target|aria-controls)=\{?["']?([\w-]+)|#([\w-]+)""", re.I)


def new_label_ids(before: str, after: str) -> frozenset[str]:
    """The ids by which labels name elements, and which the old file did not have or use."""
    named = {name for names in _REFERENCE.findall(after) for name in names.split()}
    return frozenset(named - {name or fragment for name, fragment in _ID_IN_USE.findall(before)})


def is_look_metadata(scope: Scope, tag: str, line: int, attributes: Sequence[Attribute]) -> bool:
    """Whether it is a `<link>` or `<meta>` about looks. Those that the page must keep are recorded in `scope`."""
    values = {attribute.name.lower(): attribute.literal for attribute in attributes}
    if None in values.values():
        return False
    if tag == "link" and values.keys() <= _LINK_ATTRIBUTES and _LOOK_LINK.fullmatch(values.get("rel") or ""):
        if values["rel"] == "stylesheet" and not _FONTS.search(values.get("href") or ""):
            scope.essentials.append(stylesheet_link(line, values.get("media") or "all"))
        return True
    if tag == "link" and values.get("rel") == "preload" and values.keys() <= {*_LINK_ATTRIBUTES, "as"}:
        return values.get("as") in {"font", "style"}
    if tag == "meta" and values.keys() <= {"name", "content", "media"} and (name := values.get("name")) in _LOOK_META:
        scope.essentials.append(Essential(f"meta {name}", line, f"the <meta> '{name}'"))
        if width := re.search(r"\bwidth\s*=\s*([\w-]+)", values.get("content") or ""):
            scope.essentials.append(Essential(f"{name} {width[1]}", line, "the width of the viewport"))
        return True
    return False


def stylesheet_link(line: int, media: str = "all") -> Essential:
    """A stylesheet link that must stay, though its address may change."""
    return Essential(f"stylesheet {media.replace('screen', 'all')}", line, "the link to a stylesheet")


def is_plain_label(element: OpenElement, attributes: Sequence[Attribute]) -> bool:
    """Whether it is a label of at most one field. Around anything else, a label would pass its clicks on."""
    names_one = len(element.controls) <= 1 and set(element.controls) <= FIELDS
    return (
        element.tag == "label"
        and names_one
        and all(attribute.literal for attribute in attributes if _is_for(attribute))
    )


def is_addable(scope: Scope, tag: str, attribute: Attribute) -> bool:
    """Whether an attribute may be added freely, since it only describes the element, as `role` does."""
    if attribute.literal is None:
        return False
    if attribute.name == "id":
        return attribute.literal in scope.label_ids and attribute.literal not in scope.context.usage.ids
    is_native = tag.islower() and "-" not in tag
    if attribute.plain_name in {"role", "lang", "dir", "scope"}:
        return is_native and tag not in {"script", "style", "template"}
    return attribute.plain_name in _ADDABLE or (tag == "label" and _is_for(attribute))


def note_essentials(scope: Scope, element: OpenElement, attributes: Sequence[Attribute], identity: str) -> None:
    """Record the roles, labels and names that the element must keep. `identity` is a digest of its own logic."""
    tag, line = element.tag, element.line
    values = {attribute.plain_name: attribute.source.strip("\"'") for attribute in attributes}
    is_picture = tag in _PICTURE_TAGS and (tag != "title" or element.is_in("svg"))
    if is_picture and values.get("role", "img") in _DECORATIVE_ROLES:
        return

    def note(word: str, what: str, *, is_needed: bool = True) -> None:
        covers = frozenset(scope.subjects[element.first_subject :] if word.startswith("role") else ())
        scope.essentials.append(Essential(word, line, what, is_needed, element.subject if covers else "", covers))

    if role := values.pop("role", _IMPLIED_ROLES.get(tag)):
        note(f"role {role} {identity}", f"the role '{role}'", is_needed=role not in _DECORATIVE_ROLES)
    elif tag in CONTROLS:
        note(f"own role {identity}", f"the role of <{tag}>")
    for attribute in attributes:
        if (name := attribute.plain_name) in _ADDABLE - {"role"} and tag not in {"script", "style", "template"}:
            note(f"{name} {values[name]} {identity}", f"the attribute '{attribute.name}'")
    if tag == "title":
        note("title", "the page's title")
    if tag == "label":
        target = values.get("for") or values.get("htmlfor") or " ".join(element.control_keys)
        note(f"label {target}", "the label of a field", is_needed=bool(target))
    has_label = bool(values.get("arialabel"))
    if has_label or element.texts or "arialabelledby" in values or element.is_in("label"):
        note(f"name {identity}", "the name that a screen reader gives", is_needed=has_label and tag in CONTROLS)


def _is_for(attribute: Attribute) -> bool:
    return attribute.plain_name in {"for", "htmlfor"}
