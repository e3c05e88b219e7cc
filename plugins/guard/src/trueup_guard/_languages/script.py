"""JavaScript, TypeScript and JSX. Everything is logic, but for markup, styles and their imports."""

import re
from contextlib import suppress

from tree_sitter import Node

from trueup_guard._allowlists.web import (
    CLASS_HELPERS,
    PLAIN_TAGS,
    SHEET_BUILDERS,
    STYLE_CONSTANT,
    STYLE_HELPERS,
    THEME_METHODS,
    VARIANT_BUILDERS,
)
from trueup_guard._hiding import HIDING, hiding_in
from trueup_guard._languages.components import Template
from trueup_guard._languages.elements import selected_classes
from trueup_guard._languages.jsx import ELEMENTS, Jsx
from trueup_guard._languages.modules import Module, with_imports_unordered
from trueup_guard._languages.scope import Scope
from trueup_guard._languages.style_values import (
    hiding_entries,
    holds_looks,
    holds_only_styles,
    is_class_entry,
    is_class_list,
    only_reads,
    property_of,
)
from trueup_guard._languages.syntax import Grammar, Source, named, parse
from trueup_guard._languages.themes import Theme
from trueup_guard._parts import Part, Piece, UnparsableError, group, logic

_LONE_AMPERSAND = re.compile(rb"(?<!&)&(?!&)")
_STYLED = re.compile(r"styled(?:\.(\w+)|\(['\"]?(\w+)['\"]?\))(<.*>)?|css|keyframes|createGlobalStyle", re.S)
_CONFIGURED = re.compile(r"styled[.(].*\)(<.*>)?", re.S)
"""Matches a styled component with options, such as `styled.a.attrs({...})`."""
_THEME = re.compile(r"(\w+\.)?theme\??[.\[]")
_THEME_OR_ITS_VARIABLES = re.compile(r"\(\s*theme\.vars\s*(\|\||\?\?)\s*theme\s*\)")
"""Matches `(theme.vars || theme)`, by which MUI reads a theme that may have CSS variables."""
_LOOK_CALLS = CLASS_HELPERS | STYLE_HELPERS | SHEET_BUILDERS
_ARITHMETIC = {"*", "/", "+", "-"}
_REQUEST = re.compile(r"\b(fetch|axios|\$?http|api)\b")
_LITERALS = {"number", "true", "false", "null", "undefined"}
_NAMES = {
    "import_statement": "an import",
    "variable_declarator": "a value",
    "function_declaration": "a function",
    **dict.fromkeys(["if_statement", "ternary_expression", "switch_statement"], "a condition"),
    **dict.fromkeys(["for_statement", "for_in_statement", "while_statement"], "a loop"),
    **dict.fromkeys(["binary_expression", "assignment_expression", "update_expression"], "a computation"),
}


def parse_script(data: bytes, line: int, grammar: Grammar = "tsx") -> Source:
    source = parse(grammar, data, line)
    if source.root.has_error:  # the grammar trips on a bare & in JSX, and | is sound wherever & is
        source = parse(grammar, data, line, _LONE_AMPERSAND.sub(b"|", data))
    if fault := source.fault():
        raise UnparsableError(fault)
    return source


def parse_expression(data: bytes, line: int) -> tuple[Source, Node] | None:
    try:
        source = parse_script(b"(" + data + b"\n)", line)
    except UnparsableError:
        return None
    statements = named(source.root)
    return (source, named(statements[0])[0]) if len(statements) == 1 else None


class Script:
    def __init__(self, source: Source, scope: Scope, *, gives_classes: bool = False) -> None:
        self._source, self._scope, self._gives_classes = source, scope, gives_classes
        self._text, self._line = source.text, source.line
        self._element = Jsx(source, scope, self.code, self.looks, self.shown).element

    def program(self) -> Part:
        statements = named(self._source.root)
        module = Module(self._source, self._scope, self.code, self._is_style, _templates_in)
        # Styles are often defined below the component that uses them.
        rest = [node for node in statements if node.type != "import_statement"]
        read = {node.id: module.read_import(node) for node in statements if node.type == "import_statement"}
        self._scope.variants.update(name for node in rest for name in self._variants_in(node))
        read |= {node.id: own for node in rest if (own := self._style_constant(node)) is not None}
        read |= {node.id: [] for node in module.new_components(rest)}
        parts = (part for node in statements for part in (read[node.id] if node.id in read else self.code(node)))
        return Part("program", self._source.first_line, tuple(with_imports_unordered(parts)))

    def _variants_in(self, statement: Node) -> list[str]:
        """The constants that a statement makes with `cva`, `tv` or `makeStyles`."""
        node = statement.child_by_field_name("declaration") or statement
        return [
            self._text(other.child_by_field_name("name"))
            for other in (named(node) if node.children and node.children[0].type == "const" else ())
            if (value := other.child_by_field_name("value"))
            and self._text(value.child_by_field_name("function")) in VARIANT_BUILDERS | SHEET_BUILDERS
        ]

    def _is_style(self, arguments: Node) -> bool:
        return not any(logic(self.looks(child)) for child in named(arguments))

    def code(self, node: Node) -> list[Part]:
        """Reads a node as logic, ignoring its layout, comments and choice of quotes."""
        kind, line = node.type, self._line(node)
        if kind in {"comment", ";"}:
            return []
        if kind == "lexical_declaration" and (constant := self._style_constant(node)) is not None:
            return constant
        if kind in ELEMENTS:
            return [group("markup", line, self._element(node))]
        if kind == "parenthesized_expression":
            return [part for child in named(node) for part in self.code(child)]
        if kind == "string":
            return [self._string(node)]
        if (special := self._embedded(node)) is not None:
            return special
        if (theme := Theme(self._source, self.code, self.looks).read(node, self._scope.is_theme)) is not None:
            return theme
        if not node.children:
            self._scope.used.add(text := self._text(node))
            return [Part(text, line)]
        return [self._compound(node)]

    def _string(self, node: Node) -> Part:
        text, line = self._text(node), self._line(node)
        if is_class_list(node, self._source):
            return Part("class list", line, (*self._hiding(node, "class"), *selected_classes(text, line, self._scope)))
        return Part(f"'{text[1:-1]}", line)

    def _compound(self, node: Node) -> Part:
        children = [child for child in node.children if child.type != "comment"]
        if len(children) > 2 and children[-2].type == "," and children[-3].is_named:
            del children[-2]
        parts = [part for child in children for part in self.code(child)]
        if node.type == "object" and self._is_component_options(node):
            parts = [part for part in parts if part.word != ","]
        return Part(node.type, self._line(node), tuple(parts), self._name(node))

    def looks(self, node: Node) -> list[Piece]:
        """Reads a node as a class, a style or a text: its literals may change, but not what chooses among them."""
        kind, children = node.type, named(node)
        if kind in {"string", "string_fragment", "escape_sequence"}:
            return [self._text(node)[1:-1] if kind == "string" else self._text(node)]
        if kind in _LITERALS or self._is_look_name(node):
            return []
        if kind in ELEMENTS:
            return self._element(node)
        if kind == "ternary_expression":
            return self._choice(node, children[0], children[1:])
        if self._operator(node) in {"||", "??"} and self._is_lookup(children[0]):
            return [piece for child in children for piece in self.looks(child)]
        if kind == "binary_expression" and self._operator(node) in {"&&", "||", "??"}:
            return self._choice(node, children[0], children[1:])
        if kind == "pair":
            return self._entry(*children[:2])
        return self._computed_looks(node)

    def _computed_looks(self, node: Node) -> list[Piece]:
        kind, children = node.type, named(node)
        if self._is_lookup(node):
            table = [*logic(self.looks(children[0])), *hiding_entries(children[0], self._source, self._scope)]
            return [Part("lookup", self._line(node), (*table, *self.code(children[-1])), "a binding")]
        if self._scope.chosen_styles and (name := self._text(node)) in self._scope.chosen_styles:
            return [Part(name, self._line(node), what="a binding")]
        if kind == "arrow_function":
            return self._callback(node)
        if self._is_sum(node) and not any(map(self._varies, children)):
            return []
        if (inner := self._look_operands(node)) is not None:
            return [piece for child in inner for piece in self.looks(child)]
        return [Part("binding", self._line(node), tuple(self.code(node)), "a binding")]

    def shown(self, node: Node) -> list[Piece]:
        """Reads a node as content. A number there may be a price, so only text and markup may change."""
        if node.type == "parenthesized_expression" and len(named(node)) == 1:
            return self.shown(named(node)[0])
        if node.type in {"string", "template_string"}:
            for other in named(node):
                self._scope.show(self._text(other) if other.type == "string_fragment" else "", self._line(other))
        if node.type in {"string", "template_string", "null", *ELEMENTS}:
            return self.looks(node)
        if node.type == "ternary_expression" or self._operator(node) in {"&&", "||", "??"}:
            test, *branches = named(node)
            groups = (group("branch", self._line(branch), self.shown(branch)) for branch in branches)
            return [Part(self._operator(node) or "?", self._line(node), (*self.code(test), *groups), "a condition")]
        return [Part("binding", self._line(node), tuple(self.code(node)), "a binding")]

    def _is_lookup(self, node: Node) -> bool:
        """Whether it is a look-up such as `sizes[size]`, in a table that holds only styles."""
        table = named(node)[0] if node.type == "subscript_expression" else None
        return bool(table and (table.type == "object" or self._is_look_name(table)))

    def _is_sum(self, node: Node) -> bool:
        return node.type in {"binary_expression", "unary_expression"} and self._operator(node) in _ARITHMETIC

    def _varies(self, node: Node) -> bool:
        """Whether it is anything but numbers and values of the theme."""
        if self._is_sum(node) or node.type == "parenthesized_expression":
            return any(map(self._varies, named(node)))
        return not (node.type == "number" or _THEME.match(self._text(node))) or bool(logic(self.looks(node)))

    def _callback(self, node: Node) -> list[Piece]:
        """Reads a callback that gives a class or a style, such as `({ theme }) => ...`."""
        *head, body = named(node)
        parts = self.code(node.children[0]) if node.children[0].type == "async" else []
        for statement in named(body) if body.type == "statement_block" else [body]:
            if statement is body:
                parts += logic(self.looks(statement))
            else:
                is_result = statement.type == "return_statement" and named(statement)
                parts += logic(self.looks(named(statement)[0])) if is_result else self.code(statement)
        if any(re.search(r"[(=]", self._text(node)[1:]) for node in head) or parts:  # a default may run code
            parameters = (part for node in head for part in self.code(node))
            return [Part("callback", self._line(node), (*parameters, *parts), "the logic of a style")]
        return []

    def _choice(self, node: Node, test: Node, branches: list[Node]) -> list[Piece]:
        """Reads a condition. A new one is allowed if it only reads values, and its looks hide nothing."""
        name, line, word = property_of(node, self._source), self._line(node), self._operator(node) or "?"
        contents = [[*self.looks(branch), *self._hiding(branch, name)] for branch in branches]
        groups = (
            group("branch", self._line(branch), pieces) for branch, pieces in zip(branches, contents, strict=True)
        )
        choice = Part(word, line, (*self.code(test), *groups), "a condition")
        classes = selected_classes(" ".join(map(self._text, branches)), line, self._scope, with_states=True)
        is_harmless = word in {"?", "&&"} and only_reads(test) and not classes and not any(map(logic, contents))
        is_new = is_harmless and self._scope.is_new_condition(choice, " ".join(self._text(node).split()))
        return [piece for pieces in contents for piece in pieces] if is_new else [choice]

    def _entry(self, key: Node, value: Node) -> list[Piece]:
        """Reads an object's entry: a declaration, or a class with its condition, as in `{ hidden: !isAdmin }`."""
        parts = logic(self.looks(value))
        computed = self.looks(key) if key.type == "computed_property_name" else []
        if parts and (hiding := self._hiding(key, "class")):
            return [Part("entry", self._line(key), (*hiding, *logic(computed), *parts), HIDING)]
        name = self._text(key).strip("'\"")
        is_harmless = only_reads(value) and not computed and (self._gives_classes or is_class_entry(key, self._source))
        if parts and is_harmless and not selected_classes(name, 0, self._scope, with_states=True):
            return [part for part in parts if not self._scope.is_new_condition(part, name)]
        return [*logic(computed), *parts]

    def _hiding(self, node: Node, property_name: str) -> list[Part]:
        hiding = "" if node.type in ELEMENTS else hiding_in(self._text(node), self._scope.switches, property_name)
        return [Part(hiding, self._line(node), what=HIDING)] if hiding else []

    def _operator(self, node: Node) -> str:
        return self._text(node.child_by_field_name("operator"))

    def _look_operands(self, node: Node) -> list[Node] | None:
        """The operands of something that only puts classes or styles together."""
        children = named(node)
        match node.type:
            case "array" | "object" | "template_string" | "template_substitution":
                return children
            case "parenthesized_expression" | "computed_property_name" | "spread_element":
                return children
            case "as_expression" | "satisfies_expression":
                return children[:1]
            case "unary_expression" if children[0].type == "number":
                return []
            case "binary_expression" if self._operator(node) == "+" and self._joins_text(node):
                return children
            case "call_expression" if self._text(children[0]) in _LOOK_CALLS | self._scope.variants:
                return named(children[-1])
            case "call_expression" if self._is_theme_method(children[0]):
                return named(children[-1])
            case "call_expression" if self._text(children[0]).endswith("].join"):
                return [named(children[0])[0], *named(children[-1])]
        return None

    def _joins_text(self, node: Node) -> bool:
        """Whether a `+` joins strings. In `a + 1 + "px"` the left side does not, so it is read as a sum."""
        left, right = named(node)
        texts = {"string", "template_string"}
        return bool({left.type, right.type} & texts) or (self._operator(left) == "+" and self._joins_text(left))

    def _is_look_name(self, node: Node) -> bool:
        whole = node
        while node.type == "member_expression" or (
            node.type == "subscript_expression" and named(node)[-1].type in {"string", "number"}
        ):
            node = named(node)[0]
        if node.type != "identifier":
            return bool(_THEME_OR_ITS_VARIABLES.fullmatch(self._text(node)))
        return self._text(node) in self._scope.looks or bool(_THEME.match(self._text(whole)))

    def _is_theme_method(self, node: Node) -> bool:
        return self._is_look_name(node) and self._text(node).rpartition(".")[2] in THEME_METHODS

    def _embedded(self, node: Node) -> list[Part] | None:
        """Markup and styles that a script holds in strings."""
        line, kind = self._line(node), node.type
        if kind == "template_string" and self._holds_markup(node):
            return [group("markup", line, self._scope.read_markup(self._scope, self._text(node)[1:-1].encode(), line))]
        callee = self._text(named(node)[0]) if kind == "call_expression" else ""
        if _STYLED.fullmatch(callee) or callee in CLASS_HELPERS | SHEET_BUILDERS or _is_configured(node, callee):
            styles = [part for child in named(named(node)[-1]) for part in logic(self.looks(child))]
            styles += selected_classes(self._text(node), line, self._scope) if callee in CLASS_HELPERS - {"css"} else []
            styles += hiding_entries(node, self._source, self._scope) if callee in VARIANT_BUILDERS else []
            return [Part("styled", line, (*self.code(named(node)[0]), *styles), "the logic of a style")]
        if kind == "pair" and holds_looks(node, self._source):
            value = named(node)[-1]
            parts = [*logic(self.looks(value)), *selected_classes(self._text(value), line, self._scope)]
            parts += hiding_entries(node, self._source, self._scope)
            return [Part("classes", line, (*self.code(named(node)[0]), *parts), "a class")]
        if kind == "pair" and node.parent and self._is_component_options(node.parent):
            key, value = named(node)
            if self._text(key) in {"styles", "styleUrl", "styleUrls"}:
                return [*logic(self.looks(value))]
        return None

    def _holds_markup(self, node: Node) -> bool:
        parent = node.parent
        if not parent or "\\" in self._text(node):  # an escape could spell a tag
            return False
        before = self._text(named(parent)[0])
        if parent.type == "pair":
            return before == "template" and bool(parent.parent and self._is_component_options(parent.parent))
        if parent.type == "assignment_expression":
            return before.endswith(".innerHTML")
        return parent.type == "call_expression" and before in {"html", "svg"}

    def _is_component_options(self, node: Node) -> bool:
        call = node.parent.parent if node.parent else None
        return bool(call and self._text(call.child_by_field_name("function")) == "Component")

    def _style_constant(self, node: Node) -> list[Part] | None:
        """The logic of a constant that holds only styles, whose name is recorded. `None` for anything else."""
        if node.type != "lexical_declaration" or node.children[0].type != "const" or len(named(node)) != 1:
            return None
        scope = self._scope
        name, value = (named(node)[0].child_by_field_name(field) for field in ("name", "value"))
        if not value or (word := self._text(name)) in scope.barred:
            return None
        styled = value.type == "call_expression" and _STYLED.fullmatch(self._text(named(value)[0]))
        if styled and (styled[1] or styled[2]) in PLAIN_TAGS | scope.wrappers:
            scope.wrappers.add(word)
            return [] if self._is_style(named(value)[-1]) else None
        if node.parent and node.parent.type == "export_statement":  # other files may compute with it
            return None
        return self._style_value(named(node)[0], word, value)

    def _style_value(self, declarator: Node, word: str, value: Node) -> list[Part] | None:
        scope, line = self._scope, self._line(declarator)
        is_named = word in scope.variants or STYLE_CONSTANT.search(word)
        is_worn = word in scope.styling_names and holds_only_styles(value)
        if not (is_named or is_worn) or value.type in ELEMENTS:
            return None
        holds_classes = word in scope.variants or is_worn or re.search("class", word, re.IGNORECASE)
        parts = selected_classes(self._text(value), line, scope) if holds_classes else []
        if chosen := logic(self.looks(value)):
            if word in scope.variants or not holds_only_styles(value):
                return None
            scope.chosen_styles.add(word)
        elif parts:
            return None
        else:
            scope.looks.add(word)
        scope.constants.add(word)
        parts += [*chosen, *hiding_entries(declarator, self._source, scope)]
        return [Part(word, line, tuple(parts), "the logic of a style")] if parts else []

    def _name(self, node: Node) -> str:
        if node.type != "call_expression":
            return _NAMES.get(node.type, "")
        callee = self._text(named(node)[0])
        return (
            "a hook" if re.match(r"(React\.)?use[A-Z]", callee) else "a request" if _REQUEST.match(callee) else "a call"
        )


def _templates_in(code: str, scope: Scope) -> dict[str, Template]:
    with suppress(UnparsableError):
        Script(parse_script(code.encode(errors="replace"), 1), scope).program()
    return scope.templates


def _is_configured(call: Node, callee: str) -> bool:
    return named(call)[0].type == "call_expression" and bool(_CONFIGURED.fullmatch(callee)) if callee else False
