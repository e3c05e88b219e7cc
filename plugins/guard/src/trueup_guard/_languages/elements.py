"""Decides which parts of an element are logic. JSX and every kind of template share these rules."""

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
"""Matches the variant before an arbitrary value, so that `dark` in `dark:[color:red]` is not taken for a class."""
_SIGIL = re.compile(r"\$(?=[{a-zA-Z_])")
_SENTENCES = {"p", "small", "span"}
_UNRENDERED = {"title", "style", "desc", "defs", "symbol"}
"""Tags whose content is not shown. A binding that is moved into one is as good as gone."""
_TAG_NAMES = {"a": "a link", "form": "a form", "script": "a script"} | dict.fromkeys(
    ["button", "input", "select", "option", "textarea", "label"], "a control"
)


def selected_classes(
    source: str, line: int, scope: Scope, *, ids: Collection[str] = (), with_states: bool = False
) -> list[Part]:
    """The classes that scripts or tests rely on. A state class counts only on an element that a script can find.

    Any id or ref may lead a script to the element. A utility class that another file toggles is too common to count.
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
    """Reads an element. A plain one without logic is only a wrapper, so its content is returned in its place."""
    kept = [attribute for attribute in attributes if not is_addable(scope, tag, attribute)]
    classes, ids = _classes_and_ids(kept)
    selectors = ids | {f".{name}" for name in _CLASS.findall(classes)}
    grip, translated = grip_of(scope, tag, attributes), is_translated(tag, attributes)
    with scope.inside(tag, line, selectors, grip, is_translated=translated) as opened:
        content = inner()
    if is_look_metadata(scope, tag, line, attributes):
        return content
    plain = plain or _is_plain(scope, opened, attributes)
    with scope.apart():
        own = [*selected_classes(classes, line, scope, ids=ids), *_attributes_logic(scope, tag, kept)]
    _note_meaning(scope, opened, attributes, content, group("" if plain else tag, line, own).key.hex())
    mark_reached(scope, opened, attributes, selectors)
    own += _hiding(opened, attributes, has_logic=bool(own or logic(content) or not plain))
    own += structure_of(opened, content, plain=plain)
    if tag in _UNRENDERED and logic(content):
        own.append(Part(tag, line, what=f"the content of <{tag}>"))
    if plain and not own:
        return content
    what = own[0].what if plain else _TAG_NAMES.get(tag, f"<{tag}>")
    return [group("<>" if plain else f"<{tag}>", line, [*own, *_content(tag, line, attributes, content)], what)]


def _classes_and_ids(attributes: Sequence[Attribute]) -> tuple[str, set[str]]:
    classes = " ".join(attribute.styling for attribute in attributes if "class" in attribute.name.lower())
    return classes, {f"#{attribute.literal}" for attribute in attributes if attribute.name in ("id", "ref")}


def _is_plain(scope: Scope, opened: OpenElement, attributes: Sequence[Attribute]) -> bool:
    is_card_part = opened.tag.startswith("Card.") and "Card" in scope.wrappers
    is_decoration = opened.tag in PLAIN_TAGS or bool(ICON_TAG.fullmatch(opened.tag))
    return is_card_part or is_decoration or is_plain_label(opened, attributes)


def _note_meaning(
    scope: Scope, opened: OpenElement, attributes: Sequence[Attribute], content: list[Piece], identity: str
) -> None:
    """Records what the element tells a reader. `identity` is a digest of its own logic."""
    if opened.tag in _SENTENCES or not opened.child_tags:
        _spread_notice(opened.texts)
    for ancestor in opened.ancestors() if opened.tag in CONTROLS else ():
        ancestor.controls.append(opened.tag)
        ancestor.control_keys.append(identity)
    words = (text.words.casefold() for text in opened.texts)
    opened.subject = " ".join([*words, *sorted(part.key.hex() for part in logic(content))])
    scope.subjects.append(opened.subject)
    note_essentials(scope, opened, attributes, identity)
    note_captions(scope, opened, attributes, content)


def _spread_notice(texts: Sequence[Text]) -> None:
    """Marks a whole sentence as a legal notice if a part of it is one, such as the name after a copyright's year."""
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
    translated = {
        attribute.name.removeprefix("i18n-") for attribute in attributes if attribute.name.startswith("i18n-")
    }
    parts += [
        Part(attribute.source, attribute.line, what="a translated text")
        for attribute in attributes
        if attribute.name in translated
    ]
    if any(part.word.startswith("{") for part in parts):  # of a spread and an attribute, the later wins
        return [Part("attributes", parts[0].line, tuple(parts))]
    return parts


def _hiding(opened: OpenElement, attributes: Sequence[Attribute], *, has_logic: bool) -> list[Part]:
    """Hiding counts as logic for a control, a binding or a legal notice: it is as good as removing it."""
    styling = sorted(
        (attribute for attribute in attributes if is_styling(attribute.name)),
        key=lambda attribute: "style" in attribute.plain_name,
    )
    # Any `display` overrides the attribute `hidden`.
    marks = ["hidden" for attribute in attributes if attribute.plain_name == "hidden"]
    styles = " ".join([*marks, *(attribute.styling for attribute in styling)])
    parts = []
    if (hiding := standing_hiding(styles)) and (
        has_logic or any(is_legal(text.words, text.owners) for text in opened.texts)
    ):
        parts.append(Part(hiding, opened.line, what="what hides an element"))
    is_muted = any(attribute.plain_name == "ariahidden" and "false" not in attribute.source for attribute in attributes)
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
