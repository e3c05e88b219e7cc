"""Finds where a file's elements are, in HTML, a template or JSX. It is rough, as the guard judges the result."""

import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise

from attrs import define, field

from trueup_guard._allowlists.web import LOOK_ATTRIBUTE, TEXT_ATTRIBUTE, VOID_TAGS

_BRACES = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*+\})*+\})*+\}"
_ATTRIBUTE = re.compile(rf"""\s*+(?:{_BRACES}|([^\s=<>/"'{{]++)(?:=(?:"[^"]*+"|'[^']*+'|{_BRACES}|[^\s<>]++))?)""")
_TAG = re.compile(
    rf"<!--.*?-->|<(?P<end>/?)(?P<tag>[A-Za-z][\w.:-]*+)(?P<all>(?:{_ATTRIBUTE.pattern})*+)\s*(?P<void>/?)>", re.S
)
_RAW = ("script", "style")


@define(eq=False, slots=False)
class Element:
    source: str
    """The whole file."""
    tag: str
    attributes: dict[str, str]
    """By name, each as it is written, with the space before it."""
    start: int
    inner_start: int
    inner_end: int
    end: int
    parent: "Element | None" = field(default=None, repr=False)

    @property
    def text(self) -> str:
        return self.source[self.start : self.end]

    @property
    def inner(self) -> str:
        return self.source[self.inner_start : self.inner_end]

    @cached_property
    def words(self) -> str:
        return " ".join(phrases(self.inner))

    @cached_property
    def lines(self) -> range:
        first = self.source.count("\n", 0, self.start) + 1
        return range(first, first + self.text.count("\n") + 1)

    @property
    def looks(self) -> dict[str, str]:
        return {name: text for name, text in self.attributes.items() if _is_about_looks(self.tag, name)}

    @property
    def logic(self) -> dict[str, str]:
        return {name: text for name, text in self.attributes.items() if not _is_about_looks(self.tag, name)}

    def lineage(self) -> Iterator["Element"]:
        """The element, and then each element around it."""
        yield self
        yield from self.parent.lineage() if self.parent else ()

    def rewritten(self, tag: str, attributes: dict[str, str]) -> str:
        if (tag, {name: text.strip() for name, text in attributes.items()}) == (
            self.tag,
            {name: text.strip() for name, text in self.attributes.items()},
        ):
            return self.text
        places = {name: number for number, name in enumerate(self.attributes)}
        written = "".join(
            attributes[name] for name in sorted(attributes, key=lambda name: places.get(name, len(places)))
        )
        rest = self.source[self.start + 1 + len(self.tag) + len("".join(self.attributes.values())) : self.inner_end]
        return f"<{tag}{written}{rest}" + f"</{tag}>" * (self.inner_end < self.end)


def _is_about_looks(tag: str, name: str) -> bool:
    plain = name.lower().replace("-", "")
    return bool(LOOK_ATTRIBUTE.fullmatch(plain) or TEXT_ATTRIBUTE.fullmatch(plain) or (tag == "img" and "src" in plain))


def elements_of(source: str) -> list[Element]:
    """A file's elements, in the order that they start. One that is never closed has no content."""
    found: list[Element] = []
    unclosed: list[Element] = []
    position = 0
    while mark := _TAG.search(source, position):
        tag, position = mark["tag"], mark.end()
        if mark["end"]:
            if element := next((element for element in reversed(unclosed) if element.tag == tag), None):
                element.inner_end, element.end = mark.span()
                del unclosed[unclosed.index(element) :]
        elif tag:
            attributes = {match[1] or match[0].strip(): match[0] for match in _ATTRIBUTE.finditer(mark["all"])}
            found.append(Element(source, tag, attributes, mark.start(), position, position, position))
            unclosed += found[-1:] * (not mark["void"] and tag not in VOID_TAGS)
            position = max(position, source.find(f"</{tag}", position)) if tag in _RAW else position
    for earlier, element in pairwise(found):
        element.parent = next((other for other in earlier.lineage() if other.end > element.start), None)
    return found


def phrases(markup: str) -> list[str]:
    """The runs of text between its tags, and the addresses of its pictures, in one case and spacing."""

    def parted(mark: re.Match[str]) -> str:
        picture = re.search(r'\ssrc="([^"]*)"', mark[0]) if mark["tag"] == "img" else None
        return f"\0{picture[1]}\0" if picture else "\0"

    runs = _TAG.sub(parted, re.sub(r"<style\b.*?</style>", "", markup, flags=re.S)).casefold().split("\0")
    return [" ".join(run.split()) for run in runs if run.strip()]
