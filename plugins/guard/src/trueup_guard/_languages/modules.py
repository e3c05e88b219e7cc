"""A script's imports and components. Those that only style or decorate are no part of its logic."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import groupby

from attrs import evolve, frozen
from tree_sitter import Node

from trueup_guard._allowlists.web import (
    ASSET,
    CLASS_HELPERS,
    HEADLESS_PACKAGE,
    ICON_PACKAGE,
    KIT_CLASSES,
    KIT_LAYOUT,
    KIT_PACKAGE,
    KIT_VARIANTS,
    PALETTE_PACKAGE,
    SHEET_BUILDERS,
    STYLE_HELPERS,
    STYLE_PACKAGE,
    STYLESHEET,
)
from trueup_guard._languages.components import Template, template_of
from trueup_guard._languages.scope import Scope
from trueup_guard._languages.syntax import Source, named
from trueup_guard._parts import Part

_OWN_FILE = re.compile(r"(?!//)#?[^:?#!]+(\?\w+)?")
_PROJECT_PATH = re.compile(r"[./~$#]|@/|@?(?:src|app|components|layouts|lib)/")
_DRIVES_CHILDREN = re.compile(
    r"\bcloneElement\b|\bChildren\.\w+\(|\bchildren\??\.(?:map|filter|find|props|type)\b|\bchildren\["
)
_STYLED_COMPONENT = re.compile(r"(?:export )?const (\w+)\s*=\s*styled\(([A-Z][\w.]*)")
_MEMBERS = re.compile(r"const\s*\{([^{}]*)\}\s*=\s*([A-Z]\w*)")
_DEFAULT_EXPORT = re.compile(r"export\s+default\s+(?:function\s+(\w+)|(\w+)\s*(?:;|$))", re.MULTILINE)


@frozen
class Module:
    _source: Source
    _scope: Scope
    _code: Callable[[Node], list[Part]]
    _is_style: Callable[[Node], bool]
    _templates_in: Callable[[str, Scope], dict[str, Template]]

    def read_import(self, node: Node) -> list[Part]:
        scope, text, line = self._scope, self._source.text, self._source.line(node)
        if not (address := node.child_by_field_name("source")):
            return self._code(node)
        package, names = text(address)[1:-1], list(self._imported(node))
        if _OWN_FILE.fullmatch(package) and (STYLESHEET.search(package) or ASSET.search(package)):
            scope.looks.update(local for _, local in names)
            scope.wrappers.update(local for _, local in names if local[0].isupper())
            return []
        self._learn_origin(package, [local for _, local in names if local[0].isupper()])
        free = self._learn_looks(package, names)
        # A new component's types, and the import that older JSX needs, run nothing.
        is_inert = not scope.context.old_names and (package == "react" or text(node).startswith("import type"))
        if is_inert or (names and len(free) == len(names)):
            return []
        parts = [Part(f"{name} as {local}", line) for name, local in names if (name, local) not in free]
        parts += [Part(text(child), line) for child in node.children if child.type in {"type", "import_attribute"}]
        return [Part(f"import {package}", line, tuple(parts), "an import", ordered=False)]

    def _learn_origin(self, package: str, components: list[str]) -> None:
        """Record where components come from, which tells whether they may inspect or clone their children."""
        scope = self._scope
        if HEADLESS_PACKAGE.fullmatch(package):
            scope.headless.update(components)
        elif not _PROJECT_PATH.match(package):
            scope.from_libraries.update(set(components) - KIT_LAYOUT)
        elif components and any(map(_DRIVES_CHILDREN.search, scope.context.module(package))):
            scope.driving.update(components)

    def _learn_looks(self, package: str, names: list[tuple[str, str]]) -> set[tuple[str, str]]:
        """Record and return the imported names that only style or decorate."""
        scope = self._scope
        free = {(name, local) for name, local in names if _only_decorates(package, name, local, scope.context.old_text)}
        scope.wrappers.update(local for _, local in free)
        scope.looks.update(local for _, local in free if PALETTE_PACKAGE.fullmatch(package))
        free |= self._learn_classes(names) if KIT_PACKAGE.fullmatch(package) else set()
        return free | self._learn_templates(package, [pair for pair in names if pair[1][0].isupper()])

    def new_components(self, statements: list[Node]) -> list[Node]:
        """The statements that define components without logic, which the file did not have.

        A component that the file had before stays logic, as its users rely on what it renders.
        """
        scope, new = self._scope, {}
        for node in statements:
            if _DRIVES_CHILDREN.search(code := self._source.text(node)):
                scope.driving.update(re.findall(r"\b(?:function|const|class) ([A-Z]\w*)", code)[:1])
            if alias := _STYLED_COMPONENT.match(code):
                scope.aliases[alias[1]] = alias[2]
            elif members := _MEMBERS.match(code):
                scope.aliases |= {name: f"{members[2]}.{name}" for name in re.findall(r"\w+", members[1])}
            if found := template_of(node, self._source, scope.looks, scope.wrappers, self._is_style):
                scope.templates[found[0]] = found[1]
                if found[0] not in scope.context.old_names:
                    new[found[0]] = node
        return [*new.values(), *(node for node in statements if new and self._only_declares(node, set(new)))]

    def _only_declares(self, node: Node, components: set[str]) -> bool:
        """Whether a statement only exports `components`, or declares a new type."""
        words = set(re.findall(r"\w+", self._source.text(node))) - {"export", "default"}
        if node.type == "export_statement" and words <= components:
            return True
        inner = node.child_by_field_name("declaration") or node
        is_type = inner.type in {"interface_declaration", "type_alias_declaration"}
        return is_type and self._source.text(inner.child_by_field_name("name")) not in self._scope.context.old_names

    def _learn_classes(self, names: list[tuple[str, str]]) -> set[tuple[str, str]]:
        """Record and return the names from a UI kit that only give classes."""
        classes = {pair for pair in names if KIT_CLASSES.fullmatch(pair[0])}
        variants = {pair for pair in names if KIT_VARIANTS.fullmatch(pair[0])}
        self._scope.looks.update(local for _, local in classes)
        self._scope.variants.update(local for _, local in variants)
        return classes | variants

    def _learn_templates(self, package: str, names: list[tuple[str, str]]) -> set[tuple[str, str]]:
        """Record and return the imported components that have no logic, and had none before the worker's turn."""
        context = evolve(self._scope.context, module=lambda _: ())
        versions = []
        for code in (codes := self._scope.context.module(package) if names else ()):
            templates = self._templates_in(code, Scope(self._scope.read_markup, context))
            default = _DEFAULT_EXPORT.search(code)
            versions.append({**templates, "default": templates.get(default[1] or default[2]) if default else None})
        learnt = set()
        for name, local in names if versions else ():
            had_logic = not versions[-1].get(name) and re.search(rf"\b{re.escape(name)}\b", codes[-1])
            if (now := versions[0].get(name)) and not had_logic:
                self._scope.templates[local] = now
                learnt.add((name, local))
        return learnt

    def _imported(self, node: Node) -> Iterator[tuple[str, str]]:
        text = self._source.text
        for child in named(node):
            if child.type == "identifier":
                yield "*" if node.type == "namespace_import" else "default", text(child)
            elif child.type == "import_specifier":
                yield text(named(child)[0]), text(named(child)[-1])
            elif child.type != "import_attribute":
                yield from self._imported(child)


def with_imports_unordered(parts: Iterable[Part]) -> Iterator[Part]:
    """Sorts runs of named imports, as formatters do. An import that is only for its effect keeps its place."""
    for is_import, run in groupby(parts, lambda part: part.what == "an import" and bool(part.parts)):
        neighbours = list(run)
        yield from sorted(neighbours, key=lambda part: part.key) if is_import else neighbours


def _only_decorates(package: str, name: str, local: str, old_text: str) -> bool:
    if name in {"default", "*"}:
        name = package.rpartition("/")[2] if name == "default" else local
    if ICON_PACKAGE.fullmatch(package):
        return local[0].isupper()
    is_known_library = not _PROJECT_PATH.match(package) and re.search(rf"[\"']{re.escape(package)}[\"']", old_text)
    if PALETTE_PACKAGE.fullmatch(package) or (
        name in KIT_LAYOUT and (KIT_PACKAGE.fullmatch(package) or is_known_library)
    ):
        return True
    return local in {*CLASS_HELPERS, *STYLE_HELPERS, *SHEET_BUILDERS, "styled"} and bool(
        STYLE_PACKAGE.fullmatch(package)
    )
