"""What of an element is logic. JSX and every kind of template share these rules."""

import re
from collections.abc import Callable, Collection, Sequence

from trueup_guard._allowlists.web import ICON_TAG, PLAIN_TAGS, SHOWN_ATTRIBUTE, UTILITY_CLASS
from trueup_guard._amounts import currencies
from trueup_guard._hiding import standing_hiding
from trueup_guard._languages.attributes import Attribute, bound_name, is_styling, logic_of
from trueup_guard._languages.captions import note_captions
from trueup_guard._languages.essentials import CONTROLS, is_addable, is_look_metadata, is_plain_label, note_essentials
from trueup_guard._languages.nesting import grip_of, is_translated, mark_reached, structure_of
from trueup_guard._languages.scope import OpenElement, Scope, Text
from trueup_guard._notices import is_legal
from trueup_guard._parts import Part, Piece, group, logic

_CLASS = re.compile(r"[\w-](?:[\w:/.-]*[\w-])?")
_VARIANT = re.compile(r"(?<![\w:-])[\w:-]+:(?=[\[!])")
"""As in `dark:[color:red]`, where `dark` is no class."""
_SIGIL = re.compile(r"\$(?=[{a-zA-Z_])")
_SENTENCES = {"p", "small", "span"}
_UNRENDERED = {"title", "style", "desc", "defs", "symbol"}
"""A binding that is moved into one is as good as gone."""
_TAG_NAMES = {"a": "a link", "form": "a form", "script": "a script"} | dict.fromkeys(
    ["button", "input", "select", "option", "textarea", "label"], "a control"
)


def selected_classes(
    source: str, line: int, scope: Scope, *, ids: Collection[str] = (), with_states: bool = False
) -> list[Part]:
    """Those that scripts or tests rely on. A class of state matters only on an element that a script can find.

    Any id or ref may lead a script to it, but a utility class that another file toggles is on too many to be meant.
    """
    usage = scope.context.usage
    users = {name: usage.selected.get(name) for name in _CLASS.findall(_VARIANT.sub("", source))}
    users |= {name: "a script" for name, user in users.items() if name.startswith("js-") and not user}
    is_found = with_states or any(users.values()) or any(name[1:] in usage.ids for name in ids)
    for name in users.keys() & usage.toggled.keys():
        is_meant = usage.toggled[name] == usage.path or not UTILITY_CLASS.fullmatch(name)
        if is_found or (ids and is_meant):
            users[name] = users[name] or usage.toggled[name]
    return [
        Part(f".{name}", line, what=f"the class '{name}' that {user} uses")
        for name, user in sorted(users.items())
        if user
    ]


def element(
    scope: Scope, tag: str, line: int, attributes: list[Attribute], inner: Callable[[], list[Piece]], *, plain: bool
) -> list[Piece]:
    """A plain element without logic is a wrapper, and gives way to its content."""
    classes = " ".join(f"{one.toggled_class} {one.source}" for one in attributes if "class" in one.name.lower())
    added = [attribute for attribute in attributes if is_addable(scope, tag, attribute)]
    ids = {f"#{one.literal}" for one in attributes if one.name in ("id", "ref") and one not in added}
    selectors = ids | {f".{name}" for name in _CLASS.findall(classes)}
    grip, translated = grip_of(scope, tag, attributes), is_translated(tag, attributes)
    with scope.inside(tag, line, selectors, grip, is_translated=translated) as opened:
        content = inner()
    if tag in _SENTENCES or not opened.child_tags:
        _spread_notice(opened.texts)
    if is_look_metadata(scope, tag, line, attributes):
        return content
    is_card_part = tag.startswith("Card.") and "Card" in scope.wrappers
    plain = (
        plain
        or is_card_part
        or tag in PLAIN_TAGS
        or bool(ICON_TAG.fullmatch(tag))
        or is_plain_label(opened, attributes)
    )
    own = selected_classes(classes, line, scope, ids=ids)
    with scope.apart():
        own += _attributes_logic(scope, tag, [one for one in attributes if one not in added])
    identity = group("" if plain else tag, line, own).key.hex()
    if tag in CONTROLS:
        for ancestor in opened.ancestors():
            ancestor.controls.append(tag)
            ancestor.control_keys.append(identity)
    mark_reached(scope, opened, attributes, selectors)
    words = (text.words.casefold() for text in opened.texts)
    opened.subject = " ".join([*words, *sorted(part.key.hex() for part in logic(content))])
    scope.subjects.append(opened.subject)
    note_essentials(scope, opened, attributes, identity)
    own += _hiding(opened, attributes, has_logic=bool(own or logic(content) or not plain))
    own += structure_of(opened, content, plain=plain)
    note_captions(scope, opened, attributes, content)
    if tag in _UNRENDERED and logic(content):
        own.append(Part(tag, line, what=f"the content of <{tag}>"))
    if plain and not own:
        return content
    what = own[0].what if plain else _TAG_NAMES.get(tag, f"<{tag}>")
    return [group("<>" if plain else f"<{tag}>", line, [*own, *_content(tag, line, attributes, content)], what)]


def _spread_notice(texts: Sequence[Text]) -> None:
    """A notice takes in the rest of its sentence, such as the name after the year of a copyright."""
    if len(texts) > 1 and any(is_legal(text.words, set()) for text in texts):
        for text in texts:
            text.owners.add(".legal")


def _attributes_logic(scope: Scope, tag: str, attributes: Sequence[Attribute]) -> list[Part]:
    for attribute in attributes:
        if attribute.literal and SHOWN_ATTRIBUTE.fullmatch(attribute.name):
            scope.show(attribute.literal, attribute.line)
        elif SHOWN_ATTRIBUTE.fullmatch(bound_name(attribute.name) or attribute.name):
            scope.show(" ".join(currencies(_SIGIL.sub("", attribute.source))), attribute.line)
    parts = [part for attribute in attributes for part in logic_of(tag, attribute, scope)]
    translated = {one.name.removeprefix("i18n-") for one in attributes if one.name.startswith("i18n-")}
    parts += [Part(one.source, one.line, what="a translated text") for one in attributes if one.name in translated]
    if any(part.word.startswith("{") for part in parts):  # of a spread and an attribute, the later wins
        return [Part("attributes", parts[0].line, tuple(parts))]
    return parts


def _hiding(opened: OpenElement, attributes: Sequence[Attribute], *, has_logic: bool) -> list[Part]:
    """To hide a control, a binding or a legal notice at every width is to remove it. To show one is to add it."""
    styling = sorted((one for one in attributes if is_styling(one.name)), key=lambda one: "style" in one.plain_name)
    marks = ["hidden" for one in attributes if one.plain_name == "hidden"]  # any `display` overrides the attribute
    styles = " ".join([*marks, *(f"{one.toggled_class} {one.source}" for one in styling)])
    parts = []
    if (hiding := standing_hiding(styles)) and (
        has_logic or any(is_legal(text.words, text.owners) for text in opened.texts)
    ):
        parts.append(Part(hiding, opened.line, what="what hides an element"))
    is_muted = any(one.plain_name == "ariahidden" and "false" not in one.source for one in attributes)
    if is_muted and (opened.controls or opened.tag in CONTROLS):
        parts.append(Part("aria-hidden", opened.line, what="what hides a control from screen readers"))
    return parts


def _content(tag: str, line: int, attributes: Sequence[Attribute], content: list[Piece]) -> list[Piece]:
    text = "".join(piece for piece in content if isinstance(piece, str))
    if tag.lower() in {"script", "textarea"}:
        return [Part(text, line, logic(content))]
    if tag == "option" and not any(attribute.plain_name == "value" for attribute in attributes):
        return [Part(" ".join(text.split()), line), *content]
    if tag in {"select", "optgroup", "Switch"}:  # the first option is the default
        return [Part("choices", line, logic(content))]
    return content
