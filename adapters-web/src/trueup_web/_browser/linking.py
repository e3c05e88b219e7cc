"""Joins an ES module and those that it imports into one function.

A page's content security policy can refuse the browser's own `import()`, but not the evaluation of a function.
Each module becomes a generator, whose first step gives its exports and whose second runs it.
"""

import json
import re
from functools import cache
from pathlib import Path

from tree_sitter import Node

from trueup import TrueupError
from trueup_web._util.syntax import Document, captured

_EXPORT = """const $export = (to, from, isStar) => {
  const all = Object.getOwnPropertyDescriptors(from);
  if (isStar) delete all.default;
  Object.defineProperties(to, all);
};"""
_JSON_ATTRIBUTE = re.compile(r"""(?<=\.json["'])\s*with\s*\{[^{}]*\}""")
"""Matches the `with {...}` of a JSON import, which the grammar cannot read after an `export`."""
_IN_FUNCTION = ("function", "method_definition")
"""Parts of the names of the nodes in which `await` is not the module's."""


@cache
def bundled(entry: Path) -> str:
    """The source of a function that returns the module's exports. It is async only if a module awaits."""
    graph = _Graph()
    exports, modules = graph.add(entry.resolve()), graph.finished
    is_async = any(module.awaits for module in modules)
    prefix, wait = ("async ", "await ") if is_async else ("", "")
    # `with` keeps a binding live, but is slow, so it is used only where one can change after its import.
    is_live = graph.has_cycle or any(module.exports_variable for module in modules)
    lines = [f"const {name} = Object.create(null);" for name in graph.names.values()]
    for module in modules:
        copies = "".join(f"const {local} = {value};" for local, value in module.imports.items())
        body = f'"use strict"; yield {_getters(module.exports)};{"" if is_live else copies}\n{module.body}\n'
        start = f"var {module.name}Steps = ({prefix}function* () {{{body}}})();"
        lines.append(f"with ({_getters(module.imports)}) {start}" if is_live else start)
        lines += [f"$export({module.name}, {source}, true);" for source in module.stars]
        lines.append(f"$export({module.name}, ({wait}{module.name}Steps.next()).value);")
    lines += [f"{wait}{module.name}Steps.next();" for module in modules]
    return "\n".join([f"{prefix}() => {{{_EXPORT}", *lines, f"return {exports};}}"])


def _getters(values: dict[str, str]) -> str:
    getters = (f"get {json.dumps(name)}() {{return {value};}}" for name, value in values.items())
    return f"{{__proto__: null, {', '.join(getters)}}}"


class _Graph:
    def __init__(self) -> None:
        self.names: dict[Path, str] = {}
        self.finished: list[_Module] = []
        """The modules, each after those that it imports."""
        self.has_cycle = False

    def add(self, file: Path) -> str:
        """Add a module and its imports. Returns the name of the variable that holds its exports."""
        if file not in self.names:
            self.names[file] = f"$module{len(self.names)}"
            self.finished.append(_Module(file, self))
        elif all(module.name != self.names[file] for module in self.finished):
            self.has_cycle = True
        return self.names[file]


class _Module:
    def __init__(self, file: Path, graph: _Graph) -> None:
        self._file, self._graph, self.name = file, graph, graph.names[file]
        text = _JSON_ATTRIBUTE.sub("", file.read_text("utf-8-sig"))
        text = f"export default {text}" if file.suffix == ".json" else text
        self._document = Document(text, ".js")
        self.imports: dict[str, str] = {}
        self.exports: dict[str, str] = {}
        """The expression for each exported name, as `imports` has for imported ones."""
        self.stars: list[str] = []
        self._splices: list[tuple[int, int, str]] = []
        [program] = self._document.scripts
        for statement in program.named_children:
            if statement.type == "import_statement":
                self._import(statement)
            elif statement.type == "export_statement":
                self._export(statement)
            elif statement.type == "hash_bang_line":
                self._replace(statement, "")
        self.exports_variable = any(self._is_exported_variable(statement) for statement in program.named_children)
        # Queries are slow to compile, and few modules need one.
        self.awaits = "await" in text and any(map(_is_top_level, captured(program, '"await" @it')))
        if "import.meta" in text or "import(" in text:
            self._replace_expressions(program)
        for start, end, new in sorted(self._splices, reverse=True):
            text = text[:start] + new + text[end:]
        self.body = text

    def _replace(self, node: Node, text: str) -> None:
        self._splices.append((node.start_byte, node.end_byte, text))

    def _name(self, node: Node | None) -> str:
        return self._document.source(node).strip("\"'")

    def _dependency(self, source: Node | None) -> str:
        """Add an imported module to the graph. Our own plugins may import this package's modules by its name."""
        path = self._name(source)
        base = Path(__file__).parents[2] if path.startswith("trueup_web/") else self._file.parent
        if not path.startswith((".", "trueup_web/")) or not (base / path).is_file():
            raise TrueupError(f"{self._file} imports '{path}', which is not the relative path of a file. Make it one.")
        return self._graph.add((base / path).resolve())

    def _pairs(self, clause: Node) -> list[tuple[str, str]]:
        """The name and alias of each specifier in an import or export clause."""
        specifiers = (child for child in clause.named_children if child.type != "comment")
        return [(self._name(child.children[0]), self._name(child.children[-1])) for child in specifiers]

    def _import(self, statement: Node) -> None:
        source = self._dependency(statement.child_by_field_name("source"))
        clauses = (child for child in statement.named_children if child.type == "import_clause")
        for part in (part for clause in clauses for part in clause.named_children):
            if part.type == "named_imports":
                self.imports |= {alias: f"{source}[{json.dumps(name)}]" for name, alias in self._pairs(part)}
            elif part.type == "namespace_import":
                self.imports[self._name(part.children[-1])] = source
            elif part.type == "identifier":
                self.imports[self._name(part)] = f"{source}.default"
        self._replace(statement, ";")

    def _export(self, statement: Node) -> None:
        parts = {child.type: child for child in statement.children}
        if value := statement.child_by_field_name("value"):
            self.exports["default"] = "$default"
            self._splices.append((statement.start_byte, value.start_byte, "const $default = "))
            self._splices.append((value.end_byte, statement.end_byte, ";"))
        elif declaration := statement.child_by_field_name("declaration"):
            self.exports |= {"default" if "default" in parts else name: name for name in self._declared(declaration)}
            self._splices.append((statement.start_byte, declaration.start_byte, ""))
        else:
            path = statement.child_by_field_name("source")
            source = self._dependency(path) if path else ""
            if clause := parts.get("export_clause"):
                for name, alias in self._pairs(clause):
                    self.exports[alias] = f"{source}[{json.dumps(name)}]" if source else name
            elif namespace := parts.get("namespace_export"):
                self.exports[self._name(namespace.children[-1])] = source
            else:
                self.stars.append(source)
            self._replace(statement, ";")

    def _declared(self, node: Node) -> list[str]:
        """The names that a declaration or a pattern binds."""
        if node.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
            return [self._name(node)]
        inner = next(filter(None, map(node.child_by_field_name, ("name", "left", "value"))), None)
        return [name for child in ([inner] if inner else node.named_children) for name in self._declared(child)]

    def _is_exported_variable(self, statement: Node) -> bool:
        declaration = statement.child_by_field_name("declaration") or statement
        is_variable = declaration.child_count > 0 and declaration.children[0].type in ("let", "var")
        return is_variable and not {*self.exports.values()}.isdisjoint(self._declared(declaration))

    def _replace_expressions(self, program: Node) -> None:
        for node in captured(program, "(meta_property) @it"):
            if self._name(node) == "import.meta":
                self._replace(node, f"Object({{url: {json.dumps(self._file.as_uri())}}})")
        for call in captured(program, "(call_expression function: (import) arguments: (arguments . (string))) @it"):
            self._replace(call, f"Promise.resolve({self._dependency(call.children[-1].named_children[0])})")


def _is_top_level(node: Node | None) -> bool:
    while node and not any(word in node.type for word in _IN_FUNCTION):
        node = node.parent
    return node is None
