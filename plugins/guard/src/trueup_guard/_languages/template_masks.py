"""Finds a template's expressions and statements, and masks them so that what is left parses as HTML."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import Literal, TypeAlias

from attrs import frozen

from trueup_guard._allowlists.web import OPTIONAL_END_TAGS, VOID_TAGS
from trueup_guard._languages.script import parse_expression
from trueup_guard._parts import Role, UnparsableError

Dialect: TypeAlias = Literal["html", "blade", "vue", "svelte", "astro", "string"]

_SCRIPT = rb"<script(?=[\s>])(?:[^>]*+(?<=/)>|.*?(?:</script\s*>|\Z))"
_RAW = _SCRIPT + rb"|<style(?=[\s>])(?:[^>]*+(?<=/)>|.*?(?:</style\s*>|\Z))|<!--.*?(?:-->|\Z)"
_SERVER = rb"\{\{\{?|\{%|\{#|\{!!|<%|<\?|\$\{|<#|</#"
_DIRECTIVE = (
    rb"(?<![\w@])@(?:(?:class|style|checked|selected|disabled|readonly|required|(?:else)?if|unless|error|js|json)\s*\("
    rb"|(?:else|endif|endunless|enderror)\b)"
)
"""The Blade directives that may stand inside a tag."""
_TRANSLATED = (
    rb"\{%-?\s*(?P<block>blocktrans(?:late)?|trans)\b(?!\s*[\"'])(?:(?!\{%-?\s*(?P=block)\b).)*?\{%-?\s*end(?P=block)\s*-?%\}"
    rb"|\{\{#(?P<helper>t|i18n|translate)\}\}.*?\{\{/(?P=helper)\}\}"
)
"""A translation block, whose content is the key of a message catalogue."""
TRANSLATED = re.compile(_TRANSLATED.decode(), re.S)
_CLASS_BLOCK = rb"\{%-?\s*block\s+[\w-]*class(?:es)?\s*-?%\}(?P<classes>[^{<]*+)\{%-?\s*endblock\b[^%]*%\}"
CLASS_BLOCK = re.compile(_CLASS_BLOCK.decode())
_STARTS = {
    dialect: re.compile(rb"(?P<skip>" + skip + rb")|" + starts, re.S | re.I)
    for dialect, skip, starts in [
        ("html", _SCRIPT, rb"(?P<whole>" + _TRANSLATED + b"|" + _CLASS_BLOCK + rb")|" + _SERVER),
        ("blade", _SCRIPT, rb"@php\b(?!\s*\()|" + _DIRECTIVE + b"|" + _SERVER),
        ("vue", _RAW, rb"\{\{"),
        ("svelte", _RAW, rb"\{"),
        ("astro", _RAW, rb"\{"),
        ("string", rb"(?!)", rb"\$\{|\{\{"),
    ]
}
_ENDS = {
    b"{#": b"#}",
    b"{{": b"}}",
    b"{{{": b"}}}",
    b"{%": b"%}",
    b"{!!": b"!!}",
    b"<%": b"%>",
    b"<?": b"?>",
    b"@php": b"@endphp",
}
_QUOTED = rb""""[^"]*+"|'[^']*+'"""
_TAG = rb"</?(?P<tag>[a-zA-Z][^\s/>]*+)(?:" + _QUOTED + rb"""|[^<>"'])*+>|<![^<>]*+>"""
_ANGULAR = (
    rb"@(?:if|else(?:\s+if)?|for|empty|switch|case|default|defer|placeholder|loading|error)\b"
    rb"(?:" + _QUOTED + rb"|[^{}@]){0,2000}+\{|@let\s[^;]{0,2000}+;|\{[^{},<]{1,200}+,\s*(?:plural|select)\s*,[^<]*\}"
)
_BLADE = rb"(?<![\w@])@\w+(?:\s*\([^\n]*\))?"
_OUTSIDE_TAGS = {
    dialect: re.compile(
        rb"(?P<raw>" + _RAW + rb")|" + _TAG + rb"|(?P<block>" + block + rb")|<(?!/?[a-z])|[>&}]", re.S | re.I
    )
    for dialect, block in [("html", _ANGULAR), ("string", _ANGULAR), ("blade", _BLADE), ("", rb"(?!)")]
}
_ONLY_WRITES = (
    rb"(?:@(?:include|livewire|lang|csrf)|\{%-?\s*(?:include|csrf_token|trans(?:late)?\s+[\"']|url|static|render_field))"
    rb"(?!.*(?:\sas\s|script|\bjs\b))"
)
"""Statements that set nothing, so that they may move as a binding may."""
_WHOLE_VALUE = re.compile(_TRANSLATED + b"|" + _CLASS_BLOCK + rb"|@(?:class|style)\b|" + _ONLY_WRITES, re.S)
_RUBY_OPENS = (
    rb"<%[=-]?\s*(?:(?:if|unless|case)\b(?!.*\bend\s*-?%>$|\s*\(.*\)\s*\{)|[^#].*\sdo\s*(?:\|[^|]*\|\s*)?-?%>$)"
)
_ROLES: dict[Role, re.Pattern[bytes]] = {
    "fence": re.compile(rb"\{#\s|\{\{[-~]?\s*(if|else|end|range|with|define|block)\b|\{\{[-~]?\s*(\^|\$\w+\s*:?=)"),
    "open": re.compile(
        rb"\{\{?~?#|\{%-?\s*(if|for|block|unless|with|macro)\b|@(if|foreach)\b|@.*\{$|" + _RUBY_OPENS, re.S
    ),
    "close": re.compile(
        rb"\{\{?~?/(?![*/])|\{%-?\s*end(if|for|block|unless|with|macro)\b|@end(if|foreach)\b|\}|<%-?\s*end\s*-?%>"
    ),
    "value": re.compile(rb"<%[=-].*[^{|\s]\s*%>|<\?=|\{@(html|render)|\{!!|\$\{|\{(?![%:@])", re.S),
}
_MAY_HIDE_BRACE = re.compile(rb"""['"`/]""")
_MAX_TRIES = 8
_DEEPEST = 500
_NEED_NO_END = VOID_TAGS | OPTIONAL_END_TAGS


@frozen
class Placeholder:
    start: int
    end: int
    role: Role


def find_placeholders(data: bytes, dialect: Dialect, first_line: int) -> tuple[list[Placeholder], bytes]:
    """The placeholders in order, and the text with them and all else that would trip the grammar masked."""
    masked = bytearray(data)
    spans = list(_delimited(data, dialect, first_line))
    for start, end in spans:
        _blank(masked, start, end)
    spans += _mask_between_tags(masked, dialect)
    placeholders: list[Placeholder] = []
    for start, end in sorted(spans):
        if not placeholders or start >= placeholders[-1].end:
            roles = (role for role, pattern in _ROLES.items() if pattern.match(data[start:end]))
            placeholders.append(
                Placeholder(start, end, "value" if _WHOLE_VALUE.match(data, start, end) else next(roles, "fence"))
            )
    return placeholders, bytes(masked)


def _mask_between_tags(masked: bytearray, dialect: Dialect) -> Iterator[tuple[int, int]]:
    """Masks the blocks of Angular and Blade, which exist only outside a tag, and yields their spans."""
    depth = nesting = 0
    for found in _OUTSIDE_TAGS.get(dialect, _OUTSIDE_TAGS[""]).finditer(bytes(masked)):
        if found["tag"]:
            if found["tag"].decode().lower() not in _NEED_NO_END and not found[0].endswith(b"/>"):
                nesting = max(0, nesting + (-1 if found[0].startswith(b"</") else 1))
            if nesting > _DEEPEST:  # the grammar's time grows with the square of the depth
                raise RecursionError
            _mask_name(masked, *found.span("tag"), cased=dialect not in {"html", "blade"})
        elif found["block"] or (found[0] == b"}" and depth):
            depth += found[0].endswith(b"{") - (found[0] == b"}")
            yield found.span()
            _blank(masked, *found.span())
        elif len(found[0]) == 1:
            _blank(masked, *found.span())


def _blank(masked: bytearray, start: int, end: int) -> None:
    masked[start:end] = b"_" * (end - start)


def _mask_name(masked: bytearray, start: int, end: int, *, cased: bool) -> None:
    """Masks a tag's name, as the grammar would take <Input> for the void <input>, and stop at <Card.Root>'s dot."""
    name = bytes(masked[start:end])
    if cased and name[:1].isupper():
        name = b"q" + name[1:]
    masked[start:end] = re.sub(rb"[^a-zA-Z0-9:]", b"-", name)


def _delimited(data: bytes, dialect: Dialect, first_line: int) -> Iterator[tuple[int, int]]:
    position, last_comment = 0, data.rfind(b"#}")
    while found := _STARTS[dialect].search(data, position):
        position = found.end()
        if found["skip"] or (found[0] == b"{#" and position > last_comment):  # as in `@media print{#menu{`
            continue
        if found[0] in {b"{", b"${"}:
            end = _closing_brace(data, position)
        elif found[0].endswith(b"("):
            end = _closing_parenthesis(data, position)
        elif found.lastgroup == "whole" or found[0].startswith(b"@e"):
            end = position
        else:
            end = _closer(data, position, _ENDS.get(found[0].lower(), b">"))
        if end is None and found[0] != b"<?":  # PHP may run to the end of the file
            raise UnparsableError(first_line + data.count(b"\n", 0, position))
        position = end or len(data)
        yield found.start(), position


def _closer(data: bytes, start: int, closer: bytes) -> int | None:
    """The offset past the first `closer` that is not in a string, or else past the first of all."""
    if (first := data.find(closer, start)) < 0:
        return None
    pattern = re.compile(rb""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'|(""" + re.escape(closer) + rb")")
    if b"'" not in (inner := data[start:first]) and b'"' not in inner:
        return first + len(closer)
    return next((found.end() for found in pattern.finditer(data, start) if found[1]), first + len(closer))


def _closing_parenthesis(data: bytes, start: int) -> int | None:
    depth = 1
    for found in re.compile(_QUOTED + rb"|[()]").finditer(data, start):
        depth += (found[0] == b"(") - (found[0] == b")")
        if not depth:
            return found.end()
    return None


def _closing_brace(data: bytes, start: int) -> int | None:
    """The offset past the closing brace. If a string or comment may hold a brace, the parser decides."""
    depth, counted = 1, None
    for found in re.compile(rb"[{}]").finditer(data, start):
        depth += 1 if found[0] == b"{" else -1
        if not depth:
            counted = found.end()
            break
    if counted and not _MAY_HIDE_BRACE.search(data, start, counted):
        return counted
    keyword = re.compile(rb"(?:[#:@]\w+(?: if)?|\.\.\.)?").match(data, start)
    start = keyword.end() if keyword else start
    others = (found.end() for found in islice(re.compile(rb"\}").finditer(data, start), _MAX_TRIES))
    ends = [counted, *others] if counted else others
    if counted and data[start : start + 1] == b"/":  # the end of a block, or a comment
        return counted
    return next((end for end in ends if parse_expression(data[start : end - 1], 1)), counted)
