"""HTML and the templates built on it: Vue, Svelte, Astro, Angular and those of servers."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import partial

from attrs import evolve
from tree_sitter import Node

from trueup_guard._allowlists.web import OPTIONAL_END_TAGS, VOID_TAGS
from trueup_guard._hiding import HIDING, hiding_in
from trueup_guard._languages.attributes import Attribute, bound_name, is_styling
from trueup_guard._languages.elements import element, selected_classes
from trueup_guard._languages.essentials import stylesheet_link
from trueup_guard._languages.scope import Essential, Scope
from trueup_guard._languages.script import Script, parse_expression, parse_script
from trueup_guard._languages.syntax import Grammar, named, parse
from trueup_guard._languages.template_code import links_stylesheet, reduced, static_file
from trueup_guard._languages.template_masks import CLASS_BLOCK, TRANSLATED, Dialect, Placeholder, find_placeholders
from trueup_guard._parts import Part, Piece, UnparsableError, group, logic

_FRONT_MATTER = re.compile(rb"\s*---[^\S\n]*\n(.*?)^---", re.S | re.M)
_ELEMENTS = {"element", "script_element", "style_element"}
_SPACE_OUTSIDE_STRINGS = re.compile(r"""("[^"]*"|'[^']*'|`[^`]*`)|\s+""")
# A comment or a style can be cut short where the grammar sees no end, and some comments are directives.
_LIVE = re.compile(r"^<!--\s*(#|\[if|/?ko\b)|<script|</style|<[a-z][^<>]*\son\w+\s*=|^<!---?>|--!>", re.I)
_TAG = re.compile(
    rb"</[a-zA-Z][\w.:-]*>|<[a-zA-Z][^<>]*/>|<(!doctype|html|head|body|div|img|link|meta|input|[bh]r)\b", re.I
)
_CODE_IN_TEXT = re.compile(r"\)\s*[;{]\s*$|^\s*(const|let|var) \w+ =", re.M)
_STYLE_BINDING = re.compile(r"v-bind\([^)]*\)")
_UNFINISHED_DECLARATION = re.compile(r"(?:([\w-]+)\s*:|;)\s*$")
_COMMENT = re.compile(r"\{\s*/\*((?!\*/).)*\*/\s*\}", re.S)


def read_string(scope: Scope, data: bytes, first_line: int) -> list[Piece]:
    return Markup(data, "string", scope, first_line).pieces()


def read_document(data: bytes, dialect: Dialect, scope: Scope) -> Part:
    head: list[Part] = []
    line = 1
    if front := _FRONT_MATTER.match(data):
        if dialect == "astro":
            first = 1 + data.count(b"\n", 0, front.start(1))
            head.append(_program(front[1], first, "typescript", scope))
        else:
            head.append(Part(front[1].decode(), 1, what="the front matter"))
        line, data = 1 + front[0].count(b"\n"), data[front.end() :]
    head = [part for part in head if part.word != "program" or part.parts]
    if dialect in {"html", "blade"} and not _TAG.search(data):  # a template may write any language
        head += _lines(data.decode(), line, "text outside any markup")
    return group("document", 1, [*head, *Markup(data, dialect, scope, line).pieces()])


def _program(data: bytes, line: int, grammar: Grammar, scope: Scope) -> Part:
    """Reads a script. One that does not parse must stay as it is, though the markup around it may change."""
    try:
        return Script(parse_script(data, line, grammar), scope).program()
    except UnparsableError as error:
        scope.flaws.append(error.line)
        scope.used.update(re.findall(r"\w+", data.decode()))
        return Part("unread", line, (*_lines(data.decode(), line, ""),), "a script")


def _lines(text: str, first: int, what: str) -> list[Part]:
    keeps_indents = "`" in text
    lines = enumerate((part if keeps_indents else part.strip() for part in text.split("\n")), first)
    parts = tuple(Part(line, number) for number, line in lines if line.strip())
    return [Part("lines", first, parts, what)] if parts else []


class Markup:
    def __init__(self, data: bytes, dialect: Dialect, scope: Scope, first_line: int) -> None:
        self._data, self._dialect, self._scope, self._first_line = data, dialect, scope, first_line
        self._placeholders, masked = find_placeholders(data, dialect, first_line)
        self._starts = [placeholder.start for placeholder in self._placeholders]
        self._breaks = [found.start() for found in re.finditer(rb"\n", data)]
        self._source = parse("html", data, first_line, masked)
        self._text = self._source.text
        self._scripts: dict[int, Part] = {}

    def pieces(self) -> list[Piece]:
        root = self._source.root
        for node in named(root):  # the markup may come before the script that names its styles
            if node.type == "script_element":
                self._scripts[node.id] = self._script(node)
        if root.type == "ERROR":
            return [self._unreadable(root)]
        return self._content(root.children)

    def _line(self, offset: int) -> int:
        return self._first_line + bisect_left(self._breaks, offset)

    def _content(self, nodes: list[Node]) -> list[Piece]:
        pieces: list[Piece] = []
        for node in nodes:
            found = self._node(node)
            if found and isinstance(found[0], Part) and found[0].role == "else":
                _chain(pieces, found[0])
            else:
                pieces += found
        return pieces

    def _node(self, node: Node) -> list[Piece]:
        line = self._line(node.start_byte)
        if node.type in _ELEMENTS:
            return self._element(node)
        if node.type == "erroneous_end_tag":
            self._scope.flaws.append(line)
            return [Part(self._text(node), line, what="a stray end tag")]
        if node.type == "ERROR":
            return [self._unreadable(node)]
        if node.type == "text":
            if self._dialect in {"html", "blade"} and any(
                isinstance(piece, str) and _CODE_IN_TEXT.search(piece) for piece in self._split(node)
            ):
                return [Part("code", line, tuple(self._exact(node)), "text that reads as code", role="fence")]
            return list(self._run(node, content=True))
        if node.type == "doctype":
            self._scope.essentials.append(Essential("doctype", line, "the doctype"))
        # A server still runs a tag in a comment, but the page does not get what it gives.
        pieces: list[Piece] = [
            Part(node.type, part.line, (part,), part.what, role=part.role) for part in logic(self._run(node))
        ]
        if node.type in {"comment", "raw_text"} and _LIVE.search(self._text(node)):
            pieces.append(Part(_tidy(self._text(node)), line, what="a comment or style that may run"))
        if node.type == "raw_text":
            pieces += [Part(found, line, what="a binding") for found in _STYLE_BINDING.findall(self._text(node))]
        return pieces

    def _unreadable(self, node: Node) -> Part:
        self._scope.flaws.append(line := self._line(node.start_byte))
        return Part(_tidy(self._text(node)), line, what="markup that the guard cannot read")

    def _element(self, node: Node) -> list[Piece]:
        opening, *children = node.children
        line, tag = self._line(node.start_byte), self._tag(opening)
        if opening.has_error or (children and children[-1].type == "end_tag" and children[-1].has_error):
            return [self._unreadable(node)]
        if children and children[-1].type == "end_tag":
            if self._tag(children.pop()) != tag:
                self._scope.flaws.append(line)
        elif opening.type == "start_tag" and tag not in VOID_TAGS | OPTIONAL_END_TAGS:
            self._scope.flaws.append(line)
        nodes = [node for node in named(opening) if node.type == "attribute"]
        is_conditional = any(found.role != "value" for child in nodes for found in self._within(named(child)[0]))
        attributes = [found for child in nodes for found in self._attributes(child, is_conditional=is_conditional)]
        values = {attribute.name: attribute.literal for attribute in attributes}

        def content() -> list[Piece]:
            if node.type == "script_element":
                return [self._scripts.get(node.id) or self._script(node)]
            if tag == "template" and values.get("lang", "html") != "html":
                return [Part(self._text(node), line, what="a template that the guard cannot read")]
            return self._content(children)

        pieces = element(self._scope, tag, line, attributes, content, plain=tag in self._scope.wrappers)
        if values.keys() & {"v-else", "v-else-if"}:
            return [evolve(part, role="else") for part in logic(pieces)]
        return pieces

    def _tag(self, node: Node) -> str:
        tag = self._text(named(node)[0]) if named(node) else ""
        return tag.lower() if tag.isupper() and self._dialect in {"html", "blade"} else tag

    def _script(self, node: Node) -> Part:
        """Reads a `<script>`. Scripts are numbered, since they run in order."""
        self._scope.scripts += 1
        word, line = f"script {self._scope.scripts}", self._line(node.start_byte)
        body = next((child for child in node.children if child.type == "raw_text"), None)
        text, opening = self._text(body), self._text(node.children[0])
        first = self._line(body.start_byte) if body else line
        if self._dialect in {"vue", "svelte", "astro"} and "json" not in opening:
            grammar: Grammar = "tsx" if re.search(r"""lang=["']?[jt]sx""", opening) else "typescript"
            return Part(word, line, (_program(text.encode(), first, grammar, self._scope),), "a script")
        # A page's script may hold a server's tags, even in its comments, and shares its names with other scripts.
        return Part(word, line, tuple(_lines(text, first, "")), "a script")

    def _attributes(self, node: Node, *, is_conditional: bool) -> list[Attribute]:
        """Reads an attribute, and any server tags before it, which may have no space between them."""
        name_node, line = named(node)[0], self._line(node.start_byte)
        tags = self._within(name_node)
        *lead, name = self._split(name_node)
        is_named = len(named(node)) > 1 and isinstance(name, str) and is_styling(name)
        if tags and not (
            is_named and all(piece.role != "value" if isinstance(piece, Placeholder) else not piece for piece in lead)
        ):
            parts = self._exact(node)
            return [Attribute("{}", line, None, lambda: parts, list)] if any(part.word for part in parts) else []
        statements = [Attribute("{}", line, None, partial(self._statement, tag), list) for tag in tags]
        source = self._text(named(node)[-1]) if len(named(node)) > 1 else ""
        attribute = evolve(self._attribute(node, str(name)), source=source)
        if is_conditional and is_styling(attribute.name):
            looks = [*attribute.as_looks(), *self._hiding(source, line)]
            attribute = evolve(attribute, as_looks=lambda: looks)
        return [*statements, attribute]

    def _attribute(self, node: Node, name: str) -> Attribute:
        values, line = named(node)[1:], self._line(node.start_byte)
        if values and values[0].type == "quoted_attribute_value":
            values = named(values[0])
        if not values:
            literal = None if bound_name(name) else ""
            return Attribute(name, line, literal, list, lambda: [Part(name, line)] if literal is None else [])
        value = values[0]
        text = self._text(value)
        if (file := static_file(text)) and not bound_name(name):
            return Attribute(name, line, file, lambda: self._exact(value), list)
        if self._within(value):
            read = self._styles if is_styling(name) else self._run
            return Attribute(name, line, None, lambda: self._exact(value), lambda: list(read(value)))
        if bound_name(name):
            looks = partial(self._looks, text, line, gives_classes="class" in name.lower())
            return Attribute(name, line, None, lambda: self._code(text, line), looks)
        if self._dialect == "vue" and name.startswith(("@", "v-")):
            return Attribute(name, line, None, lambda: self._code(text, line), list)
        if self._dialect == "blade" and "@" in text:
            return Attribute(name, line, None, lambda: [Part(text, line)], lambda: [Part(text, line)])
        return Attribute(name, line, text, lambda: [Part(text, line)], list)

    def _within(self, node: Node) -> list[Placeholder]:
        return self._placeholders[bisect_left(self._starts, node.start_byte) : bisect_left(self._starts, node.end_byte)]

    def _split(self, node: Node) -> Iterator[str | Placeholder]:
        position = node.start_byte
        for placeholder in self._within(node):
            yield self._data[position : placeholder.start].decode()
            yield placeholder
            position = placeholder.end
        yield self._data[position : node.end_byte].decode()

    def _run(self, node: Node, *, content: bool = False) -> Iterator[Piece]:
        """Reads a run of text and the placeholders in it. Only the placeholders can be logic."""
        for placeholder in self._split(node):
            if isinstance(placeholder, str):
                yield self._scope.show(placeholder, self._line(node.start_byte)) if content else placeholder
            elif (expression := self._expression(placeholder)) is None:
                yield from self._statement(placeholder)
            elif not _COMMENT.fullmatch(f"{{{expression}}}"):
                yield from self._looks(expression, self._line(placeholder.start), content=content)

    def _styles(self, node: Node) -> Iterator[Piece]:
        """Reads a class or style value. Its text may change, unless a condition chooses it and it hides."""
        statements = [found for found in self._within(node) if found.role != "value"]
        property_name, is_chosen = "", False
        for piece in self._split(node):
            if isinstance(piece, str):
                yield from self._hiding(piece, self._line(node.start_byte), property_name) if is_chosen else ()
                if unfinished := _UNFINISHED_DECLARATION.search(piece):
                    property_name = unfinished[1] or ""
            elif (expression := self._expression(piece)) is None:
                is_chosen = piece is not statements[-1] if piece.role != "value" else is_chosen
                yield from self._statement(piece, gives_classes=piece.role == "value")
            else:
                yield from self._looks(expression, self._line(piece.start))

    def _hiding(self, source: str, line: int, property_name: str = "") -> list[Part]:
        hiding = hiding_in(source, self._scope.switches, property_name)
        return [Part(hiding, line, what=HIDING)] if hiding else []

    def _exact(self, node: Node) -> list[Part]:
        parts: list[Part] = []
        for placeholder in self._split(node):
            if isinstance(placeholder, str):
                parts.append(Part(placeholder, self._line(node.start_byte)))
            elif (expression := self._expression(placeholder)) is None:
                parts += self._statement(placeholder)
            else:
                parts += self._code(expression, self._line(placeholder.start))
        return parts

    def _expression(self, placeholder: Placeholder) -> str | None:
        """The JavaScript in a placeholder, if that is what it holds."""
        text = self._data[placeholder.start : placeholder.end].decode()
        if placeholder.role != "value" or text.startswith("{@"):
            return None
        if self._dialect == "vue":
            return text[2:-2]
        if self._dialect in {"svelte", "astro"}:
            return text[1:-1]
        return text[2:-1] if self._dialect == "string" and text.startswith("$") else None

    def _statement(self, placeholder: Placeholder, *, gives_classes: bool = False) -> list[Part]:
        text, line = self._data[placeholder.start : placeholder.end].decode(), self._line(placeholder.start)
        self._scope.used.update(re.findall(r"\w+", text))
        if TRANSLATED.fullmatch(text):  # even its indents count, unless it is trimmed
            is_trimmed = "trimmed" in text.partition("%}")[0]
            return [Part(" ".join(text.split()) if is_trimmed else text, line, what="a translated text")]
        if block := CLASS_BLOCK.fullmatch(text):
            return [*selected_classes(block["classes"], line, self._scope), *self._hiding(block["classes"], line)]
        if links_stylesheet(text):
            self._scope.essentials.append(stylesheet_link(line))
            return []
        what = "a binding" if placeholder.role == "value" else "a condition, loop or statement"
        if not (rest := reduced(text, self._scope.switches, gives_classes=gives_classes)):
            return [Part(_tidy(text), line, what=what, role=placeholder.role)]
        classes = tuple(selected_classes(rest.classes, line, self._scope))
        return [Part(rest.code, line, classes, what, role=placeholder.role)] if rest.code else [*classes]

    def _code(self, text: str, line: int) -> list[Part]:
        if parsed := parse_expression(text.encode(), line):
            return Script(parsed[0], self._scope).code(parsed[1])
        self._scope.used.update(re.findall(r"\w+", text))
        return [Part(_tidy(text), line, what="a binding")]

    def _looks(self, text: str, line: int, *, content: bool = False, gives_classes: bool = False) -> list[Piece]:
        if not (parsed := parse_expression(text.encode(), line)):
            return [*self._code(text, line)]
        script = Script(parsed[0], self._scope, gives_classes=gives_classes)
        # In a string that becomes HTML, a nested string is markup and not text.
        if self._dialect == "string" and re.search(r"""['"`][^'"`]*[<>=]|\\""", text):
            return [Part("binding", line, tuple(script.code(parsed[1])), "a binding")]
        return script.shown(parsed[1]) if content else script.looks(parsed[1])


def _chain(pieces: list[Piece], branch: Part) -> None:
    """Ties a `v-else` to the element before it."""
    if not pieces or not isinstance(last := pieces[-1], Part):
        raise UnparsableError(branch.line)
    pieces[-1] = Part("chain", last.line, (last, branch), "a condition")


def _tidy(text: str) -> str:
    return _SPACE_OUTSIDE_STRINGS.sub(lambda found: found[1] or ("\n" if "\n" in found[0] else " "), text.strip())
