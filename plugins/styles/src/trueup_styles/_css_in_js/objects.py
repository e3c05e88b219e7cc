"""Reads a style object, and the style props of a tag, as blocks. Writes edits back as entries."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from attrs import define, evolve, field, frozen
from tree_sitter import Node

from trueup_styles._css.model import (
    Block,
    Declaration,
    Dialect,
    Edited,
    Line,
    Placement,
    Splice,
    Stretch,
    Stylesheet,
)
from trueup_styles._css.values import components
from trueup_styles._css_in_js.notation import Notation, is_spacing
from trueup_styles._css_in_js.theme import appended
from trueup_styles._markup.creators import Module
from trueup_web.internal import Attribute

_BREAKPOINTS = {"xs": 0, "sm": 600, "md": 900, "lg": 1200, "xl": 1536}
"""MUI's defaults."""
_QUERIES = {f"@media (min-width: {width}px)": name for name, width in _BREAKPOINTS.items() if width}
_QUERY = re.compile(r"""\[theme\.breakpoints\.(up|down)\(["'](\w+)["']\)\]""")
_GAP = "--trueup-spacing"
SPACING_RULES = {
    "Grid": f"--Grid-columnSpacing:var({_GAP});--Grid-rowSpacing:var({_GAP});"
    f"&>*{{--Grid-parent-columnSpacing:var({_GAP});--Grid-parent-rowSpacing:var({_GAP})}}",
    "row": f"&>:not(style)~:not(style){{margin-left:var({_GAP})}}",
    "column": f"&>:not(style)~:not(style){{margin-top:var({_GAP})}}",
}
"""How MUI's `spacing` prop acts on a Grid, and on a Stack in each direction."""


@frozen
class _Entry:
    key: str
    code: str
    start: int
    value: tuple[int, int]
    """The span of its value, including the braces or quotes of an attribute."""
    is_attribute: bool = False
    is_responsive: bool = False
    """Whether its key is a breakpoint."""


@frozen(eq=False)
class _Entries(Dialect):
    notation: Notation
    closed: frozenset[str]
    """The property families that cannot be added, as code or a breakpoint decides one of them. `*` means all."""
    has_spacing: bool

    def takes(self, name: str) -> bool:
        return self.closed.isdisjoint({"*", _family(name)}) and not name.startswith("--") and name != "all"

    def settled(self, block: Block, lines: list[Line]) -> list[Line]:
        """Reduces a `gap` to one value, as a `spacing` prop holds for rows and columns alike."""
        if not self.has_spacing:
            return lines
        return [evolve(line, value=_changed_part(line)) if line.name == "gap" else line for line in lines]

    def css(self, lines: Iterable[Line]) -> str:
        return "".join(
            f"{_GAP}:{line.value};" if self.has_spacing and line.name == "gap" else str(line) for line in lines
        )

    def is_off_scale(self, name: str, pixels: float) -> bool:
        return self.notation.is_sx and is_spacing(name) and not self.notation.is_on_scale(pixels)

    def steps(self, name: str) -> Sequence[float]:
        return (
            [n * self.notation.theme.spacing / 2 for n in range(32)] if is_spacing(name) and self.notation.is_sx else ()
        )


def _family(name: str) -> str:
    return (
        "gap"
        if name.endswith("gap")
        else name.partition("-")[0]
        if is_spacing(name) or name.startswith(("background", "border"))
        else name
    )


def _changed_part(line: Line) -> str:
    return next((part for part in components(line.value) if not line.origin or part != line.origin.value), line.value)


@define
class _Rule:
    around: tuple[str, ...]
    """The selectors and queries around it, outermost first."""
    node: Node | None
    entries: dict[Declaration, _Entry] = field(factory=dict)
    closed: set[str] = field(factory=set)


class StyleObject:
    """`node` is the object. With none, new entries go into an `sx` prop at `end`, if that is given."""

    def __init__(
        self,
        module: Module,
        notation: Notation,
        label: str,
        node: Node | None,
        props: Sequence[Attribute] = (),
        end: int | None = None,
        spacing: str = "",
    ) -> None:
        self._module, self._notation, self._end, self._spacing = module, notation, end, spacing
        self._rules = [_Rule((), node, closed=set() if node or end else {"*"})]
        for prop in props:
            self._read_prop(prop)
        if node:
            self._read(node, self._rules[0])
        start = node.start_byte if node else end or props[0].start
        key = Path(f"{module.file}?js={start}")
        self._blocks = {self._block(rule, f"{key}#{n}", label, start): rule for n, rule in enumerate(self._rules)}
        stretch = Stretch.whole(module.file, module.source)
        self.sheet = Stylesheet(key=key, stretch=stretch, blocks=tuple(self._blocks), rewrite=self._splices)
        self._responsive: dict[Block, str] = {}
        if notation.is_sx:
            self.sheet = evolve(self.sheet, queries=tuple(_QUERIES), within_query=self._within_query)

    def _within_query(self, near: Block, query: str, number: int) -> Block | None:
        """A block for the values from a breakpoint up, as `md` in `p: { xs: 2, md: 4 }`."""
        if near is not self.sheet.blocks[0] or not isinstance(near.dialect, _Entries):
            return None
        placement = Placement(near=near.id, after=None, query=query)
        dialect = evolve(near.dialect, closed=near.dialect.closed | {"gap"}, has_spacing=False)
        block = evolve(
            near, id=f"{near.id}+{number}", conditions=(query,), declarations=(), placement=placement, dialect=dialect
        )
        self._responsive[block] = _QUERIES[query]
        return block

    def skeleton(self, selector: str) -> str:
        """The object's rules as CSS, each holding only a marker with its number."""
        rules = (
            "".join(f"{head}{{" for head in (selector, *rule.around))
            + f"--trueup-block:{n}"
            + "}" * (1 + len(rule.around))
            for n, rule in enumerate(self._rules)
        )
        has_spacing = any(block.dialect.css(block.lines).count(_GAP) for block in self._blocks)
        return "".join(rules) + f"{selector}{{{SPACING_RULES[self._spacing]}}}" if has_spacing else "".join(rules)

    def _block(self, rule: _Rule, id: str, label: str, start: int) -> Block:
        has_spacing = any(
            entry.key == "spacing" or (entry.is_responsive and self._spacing and declaration.name == "gap")
            for declaration, entry in rule.entries.items()
        )
        return Block(
            id=id,
            file=self._module.file,
            label=label,
            line=self._module.line(rule.node.start_byte if rule.node else start),
            selector=next((head for head in reversed(rule.around) if head[0] != "@"), "."),
            conditions=tuple(head for head in rule.around if head[0] == "@"),
            declarations=tuple(rule.entries),
            dialect=_Entries(self._notation, frozenset(rule.closed), has_spacing),
            is_unwritten=not (rule.node or rule.entries),
        )

    def _read_prop(self, prop: Attribute) -> None:
        text, span = self._module.source.text, (prop.start - 1, prop.end + 1)
        name = "gap" if prop.name == "spacing" else self._notation.name_of(prop.name)
        code = text[prop.start : prop.end].strip() if prop.form == "code" else text[span[0] : span[1]]
        if code.startswith("{"):
            [node] = (
                self._module.document.expression(prop.start, prop.end)
                .named_children[0]
                .named_children[0]
                .named_children[:1]
            )
            self._read_responsive(name, node, self._rules[0])
        else:
            self._add(
                self._rules[0],
                name,
                _Entry(prop.name, code, text.rfind(prop.name, 0, span[0]), span, is_attribute=True),
            )

    def _read(self, node: Node, rule: _Rule) -> None:
        source = self._module.document.source
        for pair in (child for child in node.named_children if child.type == "pair"):
            key, value = source(pair.children[0]).strip("\"'`"), pair.children[-1]
            is_property = bool(re.fullmatch(r"[\w-]+", key))
            if value.type != "object":
                entry = _Entry(source(pair.children[0]), source(value), pair.start_byte, value.byte_range)
                self._add(rule, self._notation.name_of(key), entry) if is_property else None
            elif is_property and self._notation.is_sx and self._is_responsive(value):
                self._read_responsive(self._notation.name_of(key), value, rule)
            elif around := _condition(key):
                self._rules.append(inner := _Rule((*rule.around, around), value))
                self._read(value, inner)

    def _is_responsive(self, node: Node) -> bool:
        return all(
            self._module.document.source(child.children[0]) in _BREAKPOINTS
            for child in node.named_children
            if child.children
        )

    def _read_responsive(self, name: str, node: Node, rule: _Rule) -> None:
        source = self._module.document.source
        rule.closed.add(_family(name))
        for pair in (child for child in node.named_children if child.type == "pair"):
            if (width := _BREAKPOINTS.get(key := source(pair.children[0]))) is not None:
                self._rules.append(inner := _Rule((*rule.around, f"@media (min-width: {width}px)"), None, closed={"*"}))
                value = pair.children[-1]
                self._add(
                    inner, name, _Entry(key, source(value), pair.start_byte, value.byte_range, is_responsive=True)
                )

    def _add(self, rule: _Rule, name: str, entry: _Entry) -> None:
        if (css := self._notation.css_of(name, entry.code)) is None:
            rule.closed.add(_family(name))
            return
        spelled = "" if entry.is_responsive else entry.key.strip("\"'")
        line = self._module.line(entry.start)
        rule.entries[Declaration(name=name, value=css, line=line, start=entry.start, spelled=spelled)] = entry

    def _splices(self, edited: Edited) -> Iterator[Splice]:
        module = self._module
        for block, rule in self._blocks.items():
            wider = self._at_breakpoints(edited) if rule is self._rules[0] else {}
            new: dict[str, str] = {}
            for line in edited.get(block, block.lines):
                entry = rule.entries[line.origin] if line.origin else None
                pairs = self._pairs(entry, line, edited)
                pairs |= {
                    key: _responsive({"xs": code} | wider.pop(key)) for key, code in pairs.items() if key in wider
                }
                if not entry:
                    new |= pairs
                elif pairs != {entry.key: entry.code}:
                    yield self._replaced(entry, pairs)
            new |= {key: _responsive(codes) for key, codes in wider.items()}
            if (entries := [f"{key}: {code}" for key, code in new.items()]) and rule.node:
                yield appended(module, rule.node, entries)
            elif entries and self._end:
                text = f" sx={{{{ {', '.join(entries)} }}}}"
                yield Splice.of_file(module.file, module.source, self._end, self._end, text)

    def _at_breakpoints(self, edited: Edited) -> dict[str, dict[str, str]]:
        """The edited code of each key, by breakpoint."""
        found: dict[str, dict[str, str]] = {}
        for block, name in sorted(self._responsive.items(), key=lambda item: _BREAKPOINTS[item[1]]):
            for line in edited.get(block, ()):
                for key, code in self._pairs(None, line, edited).items():
                    found.setdefault(key, {})[name] = code
        return found

    def _pairs(self, entry: _Entry | None, line: Line, edited: Edited) -> dict[str, str]:
        notation = self._notation
        if not entry:
            return dict(notation.entries(line.name, line.value, edited))
        if line.origin and line.value == line.origin.value:
            return {entry.key: entry.code}
        if entry.is_responsive and len(components(line.value)) > 1:
            notation = evolve(notation, is_sx=False, sees_theme=False)  # one breakpoint has one value
        return dict(notation.entries(line.name, line.value, edited, entry.key, entry.code))

    def _replaced(self, entry: _Entry, pairs: dict[str, str]) -> Splice:
        module = self._module
        if entry.is_attribute:
            text = " ".join(
                f'{key}="{code[1:-1]}"' if code[0] in "\"'" else f"{key}={{{code}}}" for key, code in pairs.items()
            )
        else:
            lead = re.search(r"(\r?\n[ \t]*)?\Z", module.source.text[max(entry.start - 200, 0) : entry.start])
            text = f",{(lead and lead[0]) or ' '}".join(f"{key}: {code}" for key, code in pairs.items())
        return Splice.of_file(module.file, module.source, entry.start, entry.value[1], text)


def _responsive(codes: dict[str, str]) -> str:
    return f"{{ {', '.join(f'{name}: {code}' for name, code in codes.items())} }}"


def _condition(key: str) -> str | None:
    """The selector or query for a key that holds nested styles. `None` if only running the code would tell."""
    if (query := _QUERY.fullmatch(key)) and query[2] in _BREAKPOINTS:
        width = _BREAKPOINTS[query[2]]
        return f"@media (min-width: {width}px)" if query[1] == "up" else f"@media (max-width: {width - 0.05}px)"
    return None if key.startswith("[") or key == "variants" or "${" in key else f"&{key}" if key[0] == ":" else key
