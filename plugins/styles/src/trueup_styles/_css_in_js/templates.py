"""Reads the CSS in a tagged template, as in styled.div`...`, and writes it back with its interpolations."""

import re
from collections.abc import Iterator

from attrs import evolve, frozen
from tree_sitter import Node

from trueup import Writer
from trueup_styles._css.model import Block, Declaration, Dialect, Edited, Line, Splice, Stretch, Stylesheet
from trueup_styles._css.parsing import parse
from trueup_styles._css.splicing import spliced, splices
from trueup_styles._css_in_js.theme import Theme
from trueup_styles._markup.creators import Module

_CALLBACK = re.compile(r"\s*(?:\(?\s*(?:\{[^{}]*\}|\w+)\s*\)?\s*=>)?\s*")
_DEFAULT = re.compile(r"""(\$\{[^\r\n]*=>\s*[\w$.?]+ *(?:\|\||\?\?) *(["']))([^"'\\;{}]+)(\2 *\})""")
"""Matches a prop with a literal fallback, `${(props) => props.tint || "#fff"}`, in three parts and a quote."""
_QUERY = re.compile(r"@(?:media|container)[^{;]*")
_HOLE = re.compile(r"/\*js-(\d+)\s*\*/|var\(--js-(\d+)\s*\)|\.js-(\d+)")
_THEME_READ = re.compile(r"var\((--theme-[\w-]+)\)")


@frozen(eq=False)
class _Template(Dialect):
    computed: frozenset[str]
    """The first word of each property whose value is code."""
    defaults: tuple[Declaration, ...]
    """The declarations whose value is a prop's fallback."""

    def takes(self, name: str) -> bool:
        return name.partition("-")[0] not in self.computed

    def settled(self, block: Block, lines: list[Line]) -> list[Line]:
        """Refuses to delete a fallback, which would delete the use of its prop too."""
        return lines if {line.origin for line in lines}.issuperset(self.defaults) else block.lines


class StyleTemplate:
    def __init__(self, module: Module, theme: Theme, label: str, node: Node, *, is_global: bool = False) -> None:
        self._theme, self._holes, self._reads = theme, list[str](), dict[str, str]()
        self._is_global = is_global
        start, end = node.start_byte + 1, node.end_byte - 1
        styles = self._with_placeholders(module, node, start, end)
        styles = styles if is_global else f"a{{{styles}}}"
        writer = Writer(start=start, end=end, styles=styles, syntax="scss", write=self._write)
        parsed = parse(Stretch(module.file, module.source, writer))
        self._parsed = evolve(parsed, blocks=tuple(self._block(block, label, styles) for block in parsed.blocks))
        self.sheet: Stylesheet = evolve(self._parsed, rewrite=self._splices)

    def _block(self, block: Block, label: str, styles: str) -> Block:
        own = tuple(declaration for declaration in block.declarations if "--js-" not in declaration.value)
        defaults = tuple(declaration for declaration in own if _is_default(declaration, styles))
        computed = frozenset(
            declaration.name.partition("-")[0]
            for declaration in block.declarations
            if declaration not in own or declaration in defaults
        )
        selector = block.selector if self._is_global else re.sub(r"^a\b", ".", block.selector)
        return evolve(
            block,
            declarations=own,
            selector=selector,
            conditions=tuple(self._theme.resolved(condition, {}) for condition in block.conditions),
            label=label * (selector == "."),
            dialect=_Template(computed, defaults),
        )

    def skeleton(self, selector: str) -> str:
        marks = ((block.start, block.start, f"--trueup-block:{n};") for n, block in enumerate(self.sheet.blocks))
        text = re.sub(r"(?m)(?<![:\w(\"'])//.*$", "", spliced(self.sheet.stretch.writer.styles, marks))
        text = _QUERY.sub(lambda query: self._theme.resolved(query[0], {}), text)  # a query reads no variables
        return text if self._is_global else selector + text[1:]

    def _with_placeholders(self, module: Module, node: Node, start: int, end: int) -> str:
        """The template as CSS: theme values become variables, and other code a comment, a variable or a class."""
        text, css, done = module.source.text, "", start
        for hole in (child for child in node.named_children if child.type == "template_substitution"):
            code, css = text[hole.start_byte : hole.end_byte], css + text[done : hole.start_byte]
            done, lines = hole.end_byte, "".join(re.findall(r"[\r\n]", code))
            is_value = bool(re.search(r"[\w-]\s*:[^;{}]*$", re.sub(r"/\*.*?\*/", "", css, flags=re.DOTALL)))
            value = self._theme.referenced(_CALLBACK.sub("", code[2:-1], 1))
            if is_value and value and not lines and not re.match(r"[\w%]", text[done]):
                self._reads.setdefault(value.name, code)
                css += f"var({value.name})"
                continue
            number = len(self._holes)
            is_whole = css.rstrip().endswith(":") and re.match(r"\s*(;|\}|$)", text[done:end])
            if is_whole and not lines and (default := _DEFAULT.fullmatch(code)):
                self._holes += default.group(1, 4)
                css += f"/*js-{number}*/{default[3]}/*js-{number + 1}*/"
                continue
            self._holes.append(code)
            if is_value:
                css += f"var(--js-{number}{lines})"
            elif re.match(r"[^;}\n]*\{", re.sub(r"\$\{[^{}]*\}", "", text[done:end])) and not lines:
                css += f".js-{number}"
            else:
                css += f"/*js-{number}{lines}*/"
        return css + text[done:end]

    def _splices(self, edited: Edited) -> list[Splice]:
        """Writes a theme value in the way this template reads others, or as a literal if it reads none."""
        model = next(iter(self._reads.items()), None)

        def spelled(found: re.Match[str]) -> str:
            was, now = (self._theme.named(name) for name in (model[0] if model else "", found[1]))
            if found[1] not in self._reads and model and was and now and f"theme.{was.path}" in model[1]:
                self._reads[found[1]] = model[1].replace(was.path, re.sub(r"\.(\d\w*)", r"[\1]", now.path))
            return found[0] if found[1] in self._reads else self._theme.resolved(found[0], edited)

        made = (
            splice
            for block in self.sheet.blocks
            if block in edited
            for splice in splices(self._parsed, block, list(self._lines(block, edited)))
        )
        return [splice._replace(text=_THEME_READ.sub(spelled, splice.text)) for splice in made]

    def _lines(self, block: Block, edited: Edited) -> Iterator[Line]:
        """A block's edited lines, with code and quotes taken out of fallbacks, as those are inside a string."""
        for line in edited[block]:
            is_default = line.origin and _is_default(line.origin, self._parsed.stretch.writer.styles)
            plain = re.sub("[\"']", "", self._theme.resolved(line.value, edited))
            yield evolve(line, value=plain) if is_default else line

    def _write(self, styles: str) -> str:
        styles = _THEME_READ.sub(
            lambda found: self._reads.get(found[1], found[0]), styles if self._is_global else styles[2:-1]
        )
        return _HOLE.sub(lambda found: self._holes[int(found[1] or found[2] or found[3])], styles)


def _is_default(declaration: Declaration, styles: str) -> bool:
    return bool(re.search(r"/\*js-\d+\*/$", styles[declaration.start : declaration.value_start]))
