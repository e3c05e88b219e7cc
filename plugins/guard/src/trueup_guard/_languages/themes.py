"""A theme's colours, lengths and type are looks. Its other settings are logic."""

import re
from collections.abc import Callable, Iterator

from attrs import frozen
from tree_sitter import Node

from trueup_guard._allowlists.web import COLOUR_OR_LENGTH, THEME_BUILDERS, THEME_KEY
from trueup_guard._languages.attributes import is_look_prop
from trueup_guard._languages.syntax import Source, named
from trueup_guard._parts import Part, Piece, logic


@frozen
class Theme:
    _source: Source
    _code: Callable[[Node], list[Part]]
    _looks: Callable[[Node], list[Piece]]

    def read(self, node: Node, is_theme_file: bool) -> list[Part] | None:
        """The logic of a theme's object or constant. `None` for any other node."""
        text, line = self._source.text, self._source.line(node)
        if node.type == "variable_declarator" and is_theme_file and (value := node.child_by_field_name("value")):
            name = named(node)[0]
            if THEME_KEY.fullmatch(text(name)) or COLOUR_OR_LENGTH.fullmatch(text(value)):
                return [Part(text(name), line, logic(self._looks(value)), "a value")]
        if node.type != "object":
            return None
        call = node.parent.parent if node.parent else None
        is_built = call and text(call.child_by_field_name("function")) in THEME_BUILDERS
        if not (is_theme_file or is_built or self._is_provided(node)):
            return None
        return [Part("theme", line, tuple(self._settings(node, "")), "a setting of the theme")]

    def _is_provided(self, node: Node) -> bool:
        """Whether it is a constant of the module that a `ThemeProvider` there is given."""
        statement = node.parent.parent if node.parent and node.parent.type == "variable_declarator" else None
        if not (node.parent and statement and statement.parent and statement.parent.type == "program"):
            return False
        name = re.escape(self._source.text(named(node.parent)[0]))
        return bool(re.search(rf"<\w*ThemeProvider\s+theme=\{{{name}\}}", self._source.text(statement.parent)))

    def _settings(self, node: Node, holder: str) -> Iterator[Part]:
        text = self._source.text
        for entry in named(node):
            if entry.type != "pair" or named(entry)[0].type == "computed_property_name":
                yield from self._code(entry)
                continue
            name, value = text(named(entry)[0]).strip("'\""), named(entry)[-1]
            is_look = is_look_prop(name) if holder == "defaultProps" else THEME_KEY.fullmatch(name)
            if is_look or COLOUR_OR_LENGTH.fullmatch(text(value)):
                parts = logic(self._looks(value))
            else:
                parts = tuple(self._settings(value, name) if value.type == "object" else self._code(value))
            if parts:
                yield Part(name, self._source.line(entry), parts)
