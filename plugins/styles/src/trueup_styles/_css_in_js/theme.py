"""The literal values of a project's theme. In the page, each stands as a custom property."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from attrs import frozen
from tree_sitter import Node

from trueup_styles._css.model import Block, Declaration, Dialect, Edited, Line, Splice, Stretch, Stylesheet
from trueup_styles._css.values import colour_of, number_of
from trueup_styles._markup.creators import Module
from trueup_styles._markup.index import path_from
from trueup_styles._records import Link

THEME_FILE = re.compile(r"(^|/)themes?/|(theme|tokens|colou?rs|palette|variables)(\.\w+)?\.[jt]sx?$", re.IGNORECASE)
_BUILT = '(call_expression function: (identifier) @name arguments: (arguments (object) @it) (#eq? @name "createTheme"))'
_DEFINED = (
    "[(variable_declarator value: [(object) (as_expression) (satisfies_expression)]) (export_statement (object))] @it"
)
_PROVIDED = re.compile(r"<\w*ThemeProvider\s+theme=\{\s*(\w+)\s*\}")
_REFERENCE = re.compile(r"(?:(?:\w+\.)?theme\.(?:vars\.)?)?([\w.]+)")
_MUI_DEFAULTS = {
    "palette.primary.main": "#1976d2",
    "palette.text.primary": "rgba(0, 0, 0, 0.87)",
    "palette.text.secondary": "rgba(0, 0, 0, 0.6)",
    "palette.background.default": "#fff",
    "palette.background.paper": "#fff",
    "shape.borderRadius": "4px",
}
_MUI_READERS = {
    r"palette\.background\.default": ("^background-color", "^body"),
    r"palette\.background\.paper": ("^background-color", "^(?!body)"),
    r"palette\.text\..*": ("^color", ""),
    r"palette\.divider": ("^border", ""),
    r"palette\.\w+\.(main|dark|light)": ("color$|^--|^fill", ""),
    r"shape\.borderRadius": ("radius$", ""),
    r"typography\.fontFamily": ("^font-family", ""),
}
"""By a value's path: patterns for the properties, and for the selectors, in which MUI writes it."""
_MUI_SPACING = 8


@frozen
class Value:
    path: str
    css: str
    module: Module
    node: Node | None
    """`None` for a default of MUI's that the theme does not set."""

    @property
    def name(self) -> str:
        return f"--theme-{self.path.replace('.', '-')}"


class _Setting(Dialect):
    is_read_unseen = True

    def takes(self, name: str) -> bool:
        return False

    def settled(self, block: Block, lines: list[Line]) -> list[Line]:
        return lines if len(lines) == 1 and "var(" not in lines[0].value else block.lines


def pairs_of(node: Node, module: Module) -> dict[str, Node]:
    pairs = (child for child in node.named_children if child.type == "pair")
    return {module.document.source(pair.children[0]).strip("\"'"): pair.children[-1] for pair in pairs}


class Theme:
    def __init__(self, modules: Iterable[Module], folder: Path) -> None:
        self.values: dict[str, Value] = {}
        self.mui: tuple[Module, Node] | None = None
        """The object that `createTheme` is given."""
        self.spacing: float = _MUI_SPACING
        for module in modules:
            document = module.document
            for node in document.find(document.scripts[0], _BUILT) if "createTheme" in document.text else ():
                self.mui = self.mui or (module, node)
                self._read(module, node, ())
            is_theme_file = THEME_FILE.search(path_from(folder, module.file))
            provided = _PROVIDED.findall(document.text)
            for node in document.find(document.scripts[0], _DEFINED) if is_theme_file or provided else ():
                name = document.source(node.child_by_field_name("name"))
                if is_theme_file or name in provided:
                    value = node.child_by_field_name("value") or node.named_children[-1]
                    root = () if not name or "theme" in name.lower() or name in provided else (name,)
                    self._read(module, value if value.type == "object" else value.named_children[0], root)
        if self.mui:
            module, node = self.mui
            own = number_of(module.document.source(pairs_of(node, module).get("spacing")))
            self.spacing = own[0] if own and own[0] and not own[1] else _MUI_SPACING
            absent = {path: css for path, css in _MUI_DEFAULTS.items() if self._holder(path)}
            self.values = {path: Value(path, css, module, None) for path, css in absent.items()} | self.values
        self._blocks = {path: self._block(value) for path, value in self.values.items()}

    def _read(self, module: Module, node: Node, path: tuple[str, ...]) -> None:
        for key, value in pairs_of(node, module).items():
            text, dotted = module.document.source(value), ".".join((*path, key))
            if not re.fullmatch(r"[\w-]+", key) or (
                path[:1] == ("typography",) and value.type == "object" and self.mui
            ):
                continue  # a text variant is a block of its own
            if value.type == "object" and dotted != "components":
                self._read(module, value, (*path, key))
            elif dotted == "shape.borderRadius" and value.type == "number":
                self.values.setdefault(dotted, Value(dotted, f"{text}px", module, value))
            elif value.type == "string" and _is_style(dotted, text[1:-1]):
                self.values.setdefault(dotted, Value(dotted, text[1:-1], module, value))

    def referenced(self, code: str) -> Value | None:
        """The theme value that an expression such as `props.theme.colors.link` refers to."""
        found = _REFERENCE.fullmatch(re.sub(r"""\[["']?([\w-]+)["']?\]""", r".\1", code.strip()).replace("?.", "."))
        return self.values.get(found[1]) if found else None

    def named(self, name: str) -> Value | None:
        return next((value for value in self.values.values() if value.name == name), None)

    def resolved(self, css: str, edited: Edited) -> str:
        """`css` with theme variables replaced by their values after the edits."""

        def value(found: re.Match[str]) -> str:
            if not (own := self.named(found[1])):
                return found[0]
            return edited[block][0].value if (block := self._blocks[own.path]) in edited else own.css

        return re.sub(r"var\((--theme-[\w-]+)\)", value, css)

    def links(self) -> list[Link]:
        links: list[Link] = []
        for path, value in self.values.items():
            readers = (reader for pattern, reader in _MUI_READERS.items() if self.mui and re.fullmatch(pattern, path))
            properties, selectors = next(readers, ("(?!)", ""))
            block = self._blocks[path].id
            links.append(
                Link(name=value.name, value=value.css, block=block, properties=properties, selectors=selectors)
            )
        return links

    def sheets(self) -> Iterator[Stylesheet]:
        for path, block in self._blocks.items():
            module = self.values[path].module
            yield Stylesheet(
                key=Path(block.id.rpartition("#")[0]),
                stretch=Stretch.whole(module.file, module.source),
                blocks=(block,),
                rewrite=partial(self._splices, path),
            )

    def _block(self, value: Value) -> Block:
        place = value.node or (self.mui[1] if self.mui else None)
        line = value.module.line(place.start_byte if place else 0)
        setter = Declaration(name=value.name, value=value.css, line=line, spelled=f"theme.{value.path}")
        return Block(
            id=f"{value.module.file}?at={value.path}#0", file=value.module.file, selector=":root", label="theme",
            line=line, declarations=(setter,), dialect=_Setting(),
        )  # fmt: skip

    def _holder(self, path: str) -> tuple[Node, Sequence[str]] | None:
        """For a value that is not set: the deepest object on its path, and the keys that this lacks."""
        assert self.mui
        (module, node), keys = self.mui, path.split(".")
        while (inner := pairs_of(node, module).get(keys[0])) and inner.type == "object" and keys[1:]:
            node, keys = inner, keys[1:]
        is_plain = all(child.type in ("pair", "comment") for child in node.named_children)
        return (node, keys) if is_plain and not inner else None

    def _splices(self, path: str, edited: Edited) -> Iterator[Splice]:
        """Writes an edited value. New keys may share a parent that is new too, so the first writes them all."""
        value, module = self.values[path], self.values[path].module
        quote = quote_of(module)

        def literal(own: Value) -> str:
            css = edited[self._blocks[own.path]][0].value
            is_number = (own.node.type == "number" if own.node else own.css.endswith("px")) and re.fullmatch(
                r"[\d.]+(px)?", css
            )
            if not own.node and (colour := colour_of(css)) and colour[3] == 1:
                css = "#" + "".join(f"{round(level):02x}" for level in colour[:3])
            return css.removesuffix("px") if is_number else quoted(css, quote)

        if value.node:
            yield Splice.of_file(module.file, module.source, *value.node.byte_range, literal(value))
            return
        new = [value for value in self.values.values() if not value.node and self._blocks[value.path] in edited]
        trees: dict[Node, dict[str, Any]] = {}
        for other in new if value is new[0] else ():
            if holder := self._holder(other.path):
                tree = trees.setdefault(holder[0], {})
                for key in holder[1][:-1]:
                    tree = tree.setdefault(key, {})
                tree[holder[1][-1]] = literal(other)
        yield from (appended(module, node, _entries(tree)) for node, tree in trees.items())


def _is_style(path: str, text: str) -> bool:
    return bool(colour_of(text) or (number_of(text) or (0, ""))[1] or re.search(r"font|shadow", path, re.IGNORECASE))


def _entries(tree: Mapping[str, Any]) -> list[str]:
    return [
        f"{key}: {value}" if isinstance(value, str) else f"{key}: {{ {', '.join(_entries(value))} }}"
        for key, value in tree.items()
    ]


def quote_of(module: Module) -> str:
    found = re.search(r"""from\s*(["'])""", module.source.text) or re.search(r"""(["'])""", module.source.text)
    return found[1] if found else '"'


def quoted(text: str, quote: str) -> str:
    return quote + text.replace("\\", "\\\\").replace(quote, "'" if quote == '"' else '"') + quote


def appended(module: Module, node: Node, entries: Sequence[str]) -> Splice:
    """Adds entries to an object, laid out as its last one is."""
    if not (own := [child for child in node.named_children if child.type != "comment"]):
        return Splice.of_file(module.file, module.source, *node.byte_range, f"{{ {', '.join(entries)} }}")
    lead = re.search(r"(\r?\n[ \t]*)?\Z", module.source.text[node.start_byte : own[-1].start_byte])
    text = "".join(f",{(lead and lead[0]) or ' '}{entry}" for entry in entries)
    return Splice.of_file(module.file, module.source, own[-1].end_byte, own[-1].end_byte, text)
