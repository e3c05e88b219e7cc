"""Hides a server's template tags from the CSS parser, and puts them back."""

import re

from trueup import Writer

_TAG = re.compile(
    r"\{\{.*?\}\}|\{%.*?%\}|\{#\s.*?#\}|\{!!.*?!!\}|<%.*?%>|<\?.*?\?>|^[ \t]*@(?:if|else|end|unless)\w*\b[^\n{]*$",
    re.DOTALL | re.MULTILINE,
)
_HIDDEN = re.compile(r"/\*template-(\d+)\s*\*/")
_VALUE_ENDS = re.compile(r"[^;{}]*;?")


def without_tags(writer: Writer) -> Writer:
    """Turns each tag into a comment, along with any declaration around it, whose value only the server knows."""
    text, hidden = writer.styles, list[str]()
    if not (tags := list(_TAG.finditer(text))):
        return writer
    blanked = _TAG.sub(lambda tag: "_" * len(tag[0]), text)
    pieces, done = [], 0
    for tag in tags:
        start, end = tag.span()
        if start < done:
            continue
        opening = max(done, *(blanked.rfind(mark, 0, start) + 1 for mark in ";{}"))
        rest = _VALUE_ENDS.match(blanked, end)
        if rest and ":" in blanked[opening:start] and not blanked.startswith("{", rest.end()):
            start, end = start - len(text[opening:start].lstrip()), end + len(rest[0].rstrip())
        lines = "".join(re.findall(r"[\r\n]", text[start:end]))
        pieces += [text[done:start], f"/*template-{len(hidden)}{lines}*/"]
        hidden.append(text[start:end])
        done = end

    def write(styles: str) -> str:
        return _HIDDEN.sub(lambda found: hidden[int(found[1])], styles)

    styles = "".join([*pieces, text[done:]])
    return Writer(start=writer.start, end=writer.end, styles=styles, syntax=writer.syntax, write=write)
