"""Reads a file of stories, in Storybook's Component Story Format, without running it."""

import re
from collections.abc import Iterator
from pathlib import Path

from tree_sitter import Node

from trueup import TextFile
from trueup_web._util.syntax import Document

_WRAPPERS = {"as_expression", "satisfies_expression", "parenthesized_expression"}
_MAX_HOPS = 8  # from a name to its value; names may refer to each other in a cycle


class StoryFile:
    def __init__(self, file: Path) -> None:
        self._text = TextFile.read(file).text
        suffix = ".svelte" if file.suffix == ".svelte" else ".ts" if file.suffix.endswith("ts") else ".tsx"
        self._document = Document(self._text, suffix)
        self._values: dict[str, Node | None] = {}
        self._exports: dict[str, Node | None] = {}
        for statement in (child for program in self._document.scripts for child in program.named_children):
            self._read(statement)
        self._is_factory = "default" not in self._exports
        made = (value for value in self._values.values() if self._is_meta(value))
        self._meta = self._settings(next(made, None) if self._is_factory else self._exports.pop("default"))

    def setting(self, key: str) -> str | None:
        """A setting of the whole file, such as `title`, if it is a plain string."""
        value = self._meta.get(key)
        return self._of(value)[1:-1] if value and value.type in ("string", "template_string") else None

    def stories(self) -> Iterator[str]:
        """The export names of the file's stories."""
        for name, value in self._exports.items():
            is_made = not self._is_factory or self._method(self._resolved(value)) in ("story", "extend")
            is_included = "includeStories" not in self._meta or self._lists("includeStories", name)
            if is_made and is_included and not (name.startswith("__") or self._lists("excludeStories", name)):
                yield name

    def _of(self, node: Node | None) -> str:
        return self._text[node.start_byte : node.end_byte] if node else ""

    def _read(self, statement: Node) -> None:
        is_export = statement.type == "export_statement"
        if is_export and (default := statement.child_by_field_name("value")):
            self._exports["default"] = default
        node = statement.child_by_field_name("declaration") or statement
        for other in (node, *node.named_children):
            if other.type in ("variable_declarator", "function_declaration"):
                name, value = self._of(other.child_by_field_name("name")), other.child_by_field_name("value")
                self._values[name] = value
                self._exports |= {name: value} if is_export else {}
            elif other.type == "export_clause" and not re.match(r"export\s+type\b", self._of(statement)):
                for item in (item for item in other.named_children if item.type == "export_specifier"):
                    self._exports[self._of(item.named_children[-1])] = item.named_children[0]

    def _resolved(self, node: Node | None) -> Node | None:
        for _ in range(_MAX_HOPS):
            if node and node.type in _WRAPPERS:
                node = node.named_children[0]
            elif node and node.type == "identifier":
                node = self._values.get(self._of(node))
        return node

    def _is_meta(self, node: Node | None) -> bool:
        return self._method(node) == "meta"

    def _method(self, node: Node | None) -> str:
        """The name of the method that a node calls: `story` for `meta.story({})`."""
        callee = node and node.child_by_field_name("function")
        return self._of(callee and callee.child_by_field_name("property"))

    def _settings(self, node: Node | None) -> dict[str, Node | None]:
        if (node := self._resolved(node)) and (arguments := node.child_by_field_name("arguments")):
            node = self._resolved(next(iter(arguments.named_children), None))
        pairs = [child.named_children for child in (node.named_children if node else ()) if child.type == "pair"]
        return {self._of(pair[0]).strip("\"'"): self._resolved(pair[-1]) for pair in pairs}

    def _lists(self, key: str, name: str) -> bool:
        """Whether that setting, which is a list of names or a pattern, has the name."""
        if (value := self._meta.get(key)) is None:
            return False
        if value.type == "array":
            return name in (self._of(child)[1:-1] for child in value.named_children)
        pattern = self._of(value.child_by_field_name("pattern")) or self._of(value)[1:-1]
        try:
            return bool(re.search(pattern, name, re.I if "i" in self._of(value.child_by_field_name("flags")) else 0))
        except re.error:  # JavaScript has some that Python lacks
            return key == "includeStories"


class SvelteStories(StoryFile):
    """Svelte CSF: a `defineMeta` call, and a `<Story>` for each story."""

    def stories(self) -> Iterator[str]:
        for tag in (tag for tag in self._document.tags if tag.name == "Story"):
            plain = {own.name: self._text[own.start : own.end] for own in tag.attributes if own.form == "quoted"}
            words = re.findall(r"[^\W_]+", re.sub(r"(?=[A-Z])", " ", plain.get("name", "")))
            if name := plain.get("exportName") or "".join(word.capitalize() for word in words):
                yield name

    def _is_meta(self, node: Node | None) -> bool:
        return node is not None and (node == self._values.get("meta") or self._of(node).startswith("defineMeta"))
