"""Expands a use of a component that only renders its props into the markup that it stands for."""

from collections.abc import Callable, Mapping

from attrs import evolve

from trueup_guard._languages.attributes import Attribute, is_look_prop
from trueup_guard._languages.components import Prop, Setting, Template
from trueup_guard._languages.elements import element
from trueup_guard._languages.scope import Scope
from trueup_guard._parts import Piece


def inlined(
    template: Template,
    given: Mapping[str, Attribute],
    has_children: bool,
    show: Callable[[str], list[Piece]],
    scope: Scope,
    line: int,
) -> list[Piece] | None:
    """The pieces of the expanded markup, or `None` if the component would ignore something that it is given."""
    used = template.props()
    rest = [attribute for name, attribute in given.items() if name not in used and name != "key"]
    is_passed_on = any(other.takes_rest for other in template.walk())
    if (has_children and "children" not in used) or (
        not is_passed_on and not all(is_look_prop(attribute.name) for attribute in rest)
    ):
        return None

    def attributes(setting: Setting) -> list[Attribute]:
        own = Attribute(setting.name, line, None, list, list, setting.source)
        passed = [evolve(given[prop], name=setting.name) for prop in setting.props if prop in given]
        return passed if setting.name == "src" else [own, *passed]

    def expanded(part: Template | Prop | str) -> list[Piece]:
        if not isinstance(part, Template):
            return show(part.name) if isinstance(part, Prop) else [scope.show(part, line)]
        own = [attribute for setting in part.settings for attribute in attributes(setting)] + rest * part.takes_rest
        own += [given["key"]] if part is template and "key" in given else []
        return element(
            scope,
            part.tag,
            line,
            own,
            lambda: [piece for content in part.content for piece in expanded(content)],
            plain=True,
        )

    return expanded(template)
