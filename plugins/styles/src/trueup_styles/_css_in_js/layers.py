"""Finds the places in scripts that style a page's elements, in the order in which they win over each other."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeAlias

from tree_sitter import Node

from trueup import TextFile
from trueup_styles._css.model import Stylesheet
from trueup_styles._css_in_js.notation import Notation
from trueup_styles._css_in_js.objects import StyleObject
from trueup_styles._css_in_js.templates import StyleTemplate
from trueup_styles._css_in_js.theme import THEME_FILE, Theme, pairs_of, quote_of
from trueup_styles._markup.creators import Made, Module, module_of
from trueup_styles._markup.index import markup_files, path_from
from trueup_styles._records import Layer

Styles: TypeAlias = StyleObject | StyleTemplate

_STYLES = re.compile(r"styled[.(]|css`|createTheme|createGlobalStyle|ThemeProvider")
_DEFINITIONS = "(variable_declarator name: (identifier) value: (call_expression)) @it"
_STYLED = re.compile(r"styled(?:\.\w+|\(\s*([\w.]*))")
_SYSTEM_PROP = re.compile(
    r"[mp][trblxy]?|(margin|padding)(Top|Right|Bottom|Left|X|Y)?|gap|(row|column)Gap|bgcolor|color|display|borderRadius"
    r"|font(Size|Weight)|lineHeight|letterSpacing|textAlign|(min|max)?(Width|Height)|width|height|justifyContent|alignItems"
)
_TAKE_SYSTEM_PROPS = {"Box", "Stack", "Typography", "Link", "Grid", "Grid2"}
_DRAW_NOTHING = re.compile(r"\w*(Provider|Baseline|Styles|Listener)|Fade|Grow|Slide|Zoom|Tooltip|Portal|NoSsr")
_MAX_DEPTH = 6
"""How far to follow styled components that are made from each other."""


class Layers:
    def __init__(self, folder: Path, chains: Sequence[Sequence[Made]]) -> None:
        modules = list(_modules(folder))
        self.theme = Theme(modules, folder)
        self._definitions: dict[str, list[tuple[Module, Node]]] = defaultdict(list)
        for module in modules:
            for node in module.document.find(module.document.scripts[0], _DEFINITIONS):
                self._definitions[module.document.source(node.children[0])].append((module, node.children[-1]))
        self._styles: dict[tuple[Module, int], Styles | None] = {}
        self._ranks: dict[Styles, int] = {}
        self._chains: dict[Styles, list[int]] = defaultdict(list)
        self._fixed = [*self._of_theme(), *self._global()]
        for number, chain in enumerate(chains):
            own = [styles for made in chain for styles in self._of_styled(made.module, made.tag.name, _MAX_DEPTH)]
            for rank, styles in enumerate([*own, *filter(None, map(self._of_tag, chain))]):
                self._ranks[styles] = max(self._ranks.get(styles, 0), rank + 100 * (styles not in own))
                self._chains[styles].append(number)

    def sheets(self) -> list[Stylesheet]:
        return [
            *(source.sheet for source, _ in self._fixed),
            *(styles.sheet for styles in self._chains),
            *self.theme.sheets(),
        ]

    def described(self) -> list[Layer]:
        bound = sorted(self._chains, key=self._ranks.__getitem__)
        every = [
            *self._fixed,
            *((source, f'[data-trueup-js~="{len(self._fixed) + n}"]') for n, source in enumerate(bound)),
        ]
        return [
            {
                "text": styles.skeleton(selector),
                "ids": [block.id for block in styles.sheet.blocks],
                "texts": [block.dialect.css(block.lines) for block in styles.sheet.blocks],
                "chains": self._chains.get(styles, []),
            }
            for styles, selector in every
        ]

    def _of_theme(self) -> Iterator[tuple[Styles, str]]:
        """The MUI theme's style objects, each with the class that MUI gives that text variant or component part."""
        if not self.theme.mui:
            return
        module, node = self.theme.mui

        def objects(holder: Node | None) -> dict[str, Node]:
            return (
                {key: pair for key, pair in pairs_of(holder, module).items() if pair.type == "object"} if holder else {}
            )

        notation = self._notation(module, node, is_sx=False)
        for variant, style in objects(objects(node).get("typography")).items():
            yield StyleObject(module, notation, f"theme.typography.{variant}", style), f".MuiTypography-{variant}"
        for name, component in objects(objects(node).get("components")).items():
            for slot, override in objects(objects(component).get("styleOverrides")).items():
                yield StyleObject(module, notation, f"theme {name}.{slot}", override), f".{name}-{slot}"

    def _global(self) -> Iterator[tuple[Styles, str]]:
        for name, found in self._definitions.items():
            for module, call in found:
                if (
                    module.document.source(call).startswith("createGlobalStyle")
                    and call.children[-1].type == "template_string"
                ):
                    yield StyleTemplate(module, self.theme, name, call.children[-1], is_global=True), ""

    def _definition(self, module: Module, name: str) -> tuple[Module, Node] | None:
        """Finds a name's definition in `module`, or else where its import points. `S.Card` is `Card` there."""
        root, found = name.partition(".")[0], self._definitions.get(name.rpartition(".")[2], [])
        if own := [entry for entry in found if entry[0] is module and root == name]:
            return own[0]
        imported = re.search(rf"""import\b[^;"']*\b{re.escape(root)}\b[^;"']*["']([^"']+)""", module.source.text)
        if not imported or not imported[1].startswith((".", "@/", "~/", "src/", "components/", "styles/")):
            return None
        path = str((module.file.parent / imported[1]).resolve()) if imported[1][0] == "." else imported[1].lstrip("@~")
        fitting = [entry for entry in found if path in str(entry[0].file)]
        return next(iter(fitting or found), None) if len(fitting or found) == 1 else None

    def _of_styled(self, module: Module, name: str, depth: int) -> list[Styles]:
        if not (depth and name[:1].isupper() and (found := self._definition(module, name))):
            return []
        home, call = found
        if not (styled := _STYLED.match(home.document.source(call))):
            return []
        own = self._read(home, name, call.children[-1], is_sx=False)
        return [*self._of_styled(home, styled[1] or "", depth - 1), *([own] if own else [])]

    def _of_tag(self, made: Made) -> Styles | None:
        module, tag = made.module, made.tag
        if (module, tag.start) not in self._styles:
            self._styles[module, tag.start] = self._read_tag(made)
        return self._styles[module, tag.start]

    def _read_tag(self, made: Made) -> Styles | None:
        module, tag, text = made.module, made.tag, made.module.source.text
        props, label = {attribute.name: attribute for attribute in tag.attributes}, f"<{tag.name}>"
        if (css := props.get("css")) and css.form == "code":
            named = self._definition(module, text[css.start : css.end].strip())
            home, holder = named or (module, module.document.expression(css.start, css.end))
            return self._read(home, label, holder, is_sx=False)
        is_mui = re.search(rf"""import\b[^;"']*\b{re.escape(tag.name)}\b[^;"']*["']@mui/(?!icons)""", text)
        if "sx" not in props and (not is_mui or _DRAW_NOTHING.fullmatch(tag.name)):
            return None
        sx = props.get("sx")
        whole = module.document.expression(sx.start, sx.end) if sx else None
        node = _styles_in(whole) if whole else None
        system = [
            attribute
            for attribute in tag.attributes
            if tag.name in _TAKE_SYSTEM_PROPS and _SYSTEM_PROP.fullmatch(attribute.name)
        ]
        spacing = _spacing_of(made)
        system += [props["spacing"]] if spacing else []
        # A spread may bring an `sx` of its own, which a new one would replace.
        end = None if sx or "{..." in text[tag.start : tag.content or tag.end] else made.attributes_end
        if not (node or system or end) or (node and node.type != "object"):
            return None
        return StyleObject(module, self._notation(module, whole, is_sx=True), label, node, system, end, spacing)

    def _read(self, module: Module, label: str, holder: Node, *, is_sx: bool) -> Styles | None:
        if not (node := _styles_in(holder)):
            return None
        if (module, node.start_byte) not in self._styles:
            self._styles[module, node.start_byte] = (
                StyleObject(module, self._notation(module, holder, is_sx=is_sx), label, node)
                if node.type == "object"
                else StyleTemplate(module, self.theme, label, node)
            )
        return self._styles[module, node.start_byte]

    def _notation(self, module: Module, holder: Node | None, *, is_sx: bool) -> Notation:
        sees_theme = bool(
            re.match(r"[(\s]*(\{[^{}]*\btheme\b[^{}]*\}|theme)[^=]{0,40}=>", module.document.source(holder))
        )
        return Notation(theme=self.theme, quote=quote_of(module), is_sx=is_sx, sees_theme=sees_theme)


def _modules(folder: Path) -> Iterator[Module]:
    for file in (path for path in markup_files(folder) if path.suffix in (".js", ".jsx", ".ts", ".tsx")):
        with suppress(OSError):
            source = TextFile.read(file)
            if _STYLES.search(source.text) or THEME_FILE.search(path_from(folder, file)):
                yield module_of(file, source)


def _styles_in(node: Node) -> Node | None:
    """The object or the template that an expression is, or returns, or has first."""
    if node.type in ("object", "template_string"):
        return node
    if node.type in ("arrow_function", "call_expression", "statement_block"):
        inner = node.named_children[-1:]
    else:
        holders = (
            "program",
            "expression_statement",
            "parenthesized_expression",
            "arguments",
            "array",
            "return_statement",
        )
        inner = [child for child in node.named_children if child.type != "comment"][: node.type in holders]
    return _styles_in(inner[0]) if inner else None


def _spacing_of(made: Made) -> str:
    """The key of `SPACING_RULES` for a tag's `spacing` prop, if it has one that is understood."""
    tag, text = made.tag, made.module.source.text
    props = {attribute.name: text[attribute.start : attribute.end] for attribute in tag.attributes}
    if "spacing" not in props or "useFlexGap" in text[tag.start : tag.content or tag.end]:
        return ""
    direction = props.get("direction", "column")
    return (
        "Grid"
        if tag.name in ("Grid", "Grid2")
        else direction * (tag.name == "Stack" and direction in ("row", "column"))
    )
