"""Dart. Everything is logic, but for Flutter's layout widgets and the styles that widgets are given."""

import re
from collections.abc import Iterator
from typing import TypeAlias

from attrs import frozen
from tree_sitter import Node

from trueup_guard._allowlists.flutter import CONTENT_ARGUMENT, CONTROLS, LOOK_ARGUMENT, PAINT, STYLE_TYPE, WRAPPERS
from trueup_guard._hiding import HIDING
from trueup_guard._languages.scope import Scope
from trueup_guard._languages.syntax import Source, named, parse
from trueup_guard._parts import Part, Piece, UnparsableError, group, logic

# The grammar gives `a.b(c)` as siblings: `a`, then a selector for each step.
Chain: TypeAlias = list[Node]

_CONSTRUCTED = {"const_object_expression", "new_expression"}
_HOLDERS = {
    *("static_final_declaration", "initialized_identifier", "initialized_variable_definition"),
    *("function_body", "return_statement"),
}
_THEME = re.compile(r"Theme\.of|(theme|colorScheme|textTheme)\.|double\.infinity$|\w+Button\.styleFrom$")
_STEP = re.compile(r"\??\.\w+|!|\[\d+\]")
_STYLE_IMPORT = re.compile(r"""import\s+['"]package:(google_fonts/google_fonts|flutter/cupertino)\.dart['"]\s*;""")
_NAMES = {
    "import_or_export": "an import",
    "function_body": "a function",
    **dict.fromkeys(["if_statement", "if_element", "conditional_expression", "switch_statement"], "a condition"),
    **dict.fromkeys(["for_statement", "for_element", "while_statement"], "a loop"),
    **dict.fromkeys(["additive_expression", "multiplicative_expression", "assignment_expression"], "a computation"),
}


@frozen
class _Call:
    name: str
    """The class, with any named constructor, as in `SizedBox.expand`."""
    line: int
    arguments: list[tuple[str, Chain]]

    @property
    def type(self) -> str:
        return self.name.partition(".")[0]


def read_dart(data: bytes, scope: Scope) -> Part:
    source = parse("dart", data)
    if fault := source.fault():
        raise UnparsableError(fault)
    return Part("program", 1, tuple(_Dart(source, scope).children(source.root)))


class _Dart:
    def __init__(self, source: Source, scope: Scope) -> None:
        self._text, self._line, self._show = source.text, source.line, scope.show

    def children(self, node: Node) -> list[Part]:
        return [part for chain in _chains(node.children) for part in self._held(node, chain) or self._code(chain)]

    def _held(self, holder: Node, chain: Chain) -> list[Part]:
        """Reads a colour, text style or theme as looks, if a variable starts with it or a function returns it."""
        before = chain[0].prev_sibling
        if holder.type not in _HOLDERS or not before or before.type not in {"=", "=>", "return"}:
            return []
        after = chain[-1].next_sibling
        is_whole = not after or after.type == ";"
        if not (is_whole and PAINT.match(self._text(chain[0]).removeprefix("const ")) and self._is_style(chain)):
            return []
        return [Part("style", self._line(chain[0]), tuple(logic(self._looks(chain))), "a style")]

    def _code(self, chain: Chain) -> list[Part]:
        node, line = chain[0], self._line(chain[0])
        if call := self._call(chain):
            if call.type in WRAPPERS | CONTROLS:
                widgets = group("widgets", line, self._widget(call))
                # `Center(child: body)` has the logic of `body`.
                is_wrapped = [part.word for part in widgets.parts] == ["binding"] and not widgets.texts
                return list(widgets.parts[0].parts) if is_wrapped else [widgets]
            return [self._other(call)]
        if len(chain) > 1:
            return [Part("chain", line, tuple(part for node in chain for part in self._code([node])), "a call")]
        if node.type in {"const_builtin", ","} or _STYLE_IMPORT.fullmatch(self._text(node)):
            return []
        if node.type == "string_literal" or not node.children:
            return [Part(self._text(node), line)]
        return [Part(node.type, line, tuple(self.children(node)), _NAMES.get(node.type, ""))]

    def _call(self, chain: Chain) -> _Call | None:
        """The chain as one call of a constructor, or `None` if it is not one."""
        first, last = chain[0], chain[-1]
        if len(chain) == 1 and first.type in _CONSTRUCTED:
            arguments = named(first)[-1]
            name = "".join(self._text(child) for child in first.children[1:-1])
        elif first.type == "identifier" and len(chain) in {2, 3} and (found := _arguments(last)):
            arguments = found
            name = "".join(map(self._text, chain[:-1])) + self._text(last)[: found.start_byte - last.start_byte]
        else:
            return None
        name = "".join(name.split())
        if not re.fullmatch(r"_?[A-Z]\w*(\.\w+)?(<.*>)?", name):
            return None
        return _Call(name, self._line(first), list(self._labelled(arguments)))

    def _labelled(self, arguments: Node) -> Iterator[tuple[str, Chain]]:
        for argument in named(arguments):
            nodes = [child for child in argument.children if not child.type.endswith("comment")]
            if argument.type == "named_argument":
                yield self._text(nodes[0]).rstrip(": "), nodes[1:]
            else:
                yield "", nodes

    def _widget(self, call: _Call) -> list[Piece]:
        is_wrapper = call.type in WRAPPERS
        own: list[Piece] = []
        content: list[Piece] = []
        for label, value in call.arguments:
            if value[0].type == "string_literal":
                self._show(self._text(value[0]).strip("'\"").replace("\\", ""), self._line(value[0]))
            if LOOK_ARGUMENT.fullmatch(label) or (not label and is_wrapper):
                content += self._looks(value)
            elif CONTENT_ARGUMENT.fullmatch(label):
                pieces = self._looks(value)
                is_slot = not is_wrapper and label not in {"child", "children"} and logic(pieces)
                content += [group(label, call.line, pieces)] if is_slot else pieces
            else:
                own.append(self._argument(label, value))
        if is_wrapper and not own:
            return content
        return [group("wrapper" if is_wrapper else call.name, call.line, own + content, f"the widget {call.name}")]

    def _other(self, call: _Call) -> Part:
        """Reads an unknown constructor. It may be a model, so only values of Flutter's style types are looks."""
        arguments = (
            self._argument(label, value)
            for label, value in call.arguments
            if not (LOOK_ARGUMENT.fullmatch(label) and self._is_style(value) and not logic(self._looks(value)))
        )
        return Part(call.name, call.line, tuple(arguments), f"a call of {call.name}")

    def _argument(self, label: str, value: Chain) -> Part:
        what = "a handler" if re.match("on[A-Z]", label) else f"the argument '{label}'" if label else ""
        return Part(f"{label}:", self._line(value[0]), tuple(self._code(value)), what)

    def _looks(self, chain: Chain) -> list[Piece]:
        node, line = chain[0], self._line(chain[0])
        if self._is_style(chain):
            lists = (found for node in chain if (found := _arguments(node)))
            values = (value for node in lists for _, value in self._labelled(node))
            parts = (
                part for value in values if self._text(value[0]) != "context" for part in logic(self._looks(value))
            )
            return [*parts]
        if (call := self._call(chain)) and call.type in WRAPPERS | CONTROLS:
            return self._widget(call)
        if len(chain) == 1 and (pieces := self._simple(node)) is not None:
            return pieces
        return [Part("binding", line, tuple(self._code(chain)), "a binding")]

    def _simple(self, node: Node) -> list[Piece] | None:
        kind, line = node.type, self._line(node)
        if kind == "string_literal":
            placeholders = [other for other in named(node) if other.type == "template_substitution"]
            return [
                self._text(node).strip("'\""),
                *(Part(self._text(placeholder), line, what="a binding") for placeholder in placeholders),
            ]
        if re.fullmatch(r"-?[\d.]+|0x\w+|true|false|null|\.\w+", self._text(node)[:40]):
            return []
        if kind == "list_literal":
            items = (
                chain for chain in _chains(named(node)) if chain[0].type not in {"const_builtin", "type_arguments"}
            )
            return [piece for item in items for piece in self._looks(item)]
        if kind == "conditional_expression":
            test, *branches = _chains(named(node))
            groups = (group("branch", line, [*self._looks(branch), *self._hiding(branch)]) for branch in branches)
            return [Part("?", line, (*self._code(test), *groups), "a condition")]
        if kind == "spread_element" and [other.type for other in named(node)] == ["list_literal"]:
            return [group("widgets", line, self._looks(named(node)))]
        return None

    def _hiding(self, branch: Chain) -> list[Part]:
        """A part for a branch that hides its widget with a size or opacity of 0, or with no colour."""
        hides = re.fullmatch(r"0(\.0*)?|Colors\.transparent", "".join(map(self._text, branch)))
        return [Part("hidden", self._line(branch[0]), what=HIDING)] if hides else []

    def _is_style(self, chain: Chain) -> bool:
        first = named(chain[0])[1] if chain[0].type == "const_object_expression" else chain[0]
        steps = ["".join(self._text(node).split()) for node in chain[1:] if not _arguments(node)]
        if first.type not in {"identifier", "type_identifier"} or not all(map(_STEP.fullmatch, steps)):
            return False
        return bool(STYLE_TYPE.fullmatch(self._text(first)) or _THEME.match(self._text(first) + "".join(steps)))


def _chains(nodes: list[Node]) -> list[Chain]:
    chains: list[Chain] = []
    for node in nodes:
        if node.type == "selector" and chains:
            chains[-1].append(node)
        elif not node.type.endswith("comment"):
            chains.append([node])
    return chains


def _arguments(node: Node) -> Node | None:
    while node.type in {"selector", "argument_part", *_CONSTRUCTED} and named(node):
        node = named(node)[-1]
    return node if node.type == "arguments" else None
