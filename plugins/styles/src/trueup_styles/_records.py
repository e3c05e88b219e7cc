"""What passes between Python and the scripts in this folder. Each has a JSDoc type of the same name."""

from collections.abc import Sequence
from typing import TypedDict


class Origin(TypedDict):
    """Where a sheet came from: a URL, or the path that Vite names, or else its text."""

    url: str
    path: str
    text: str


class Source(TypedDict):
    text: str
    ids: Sequence[str | None]
    isModule: bool


class Sources(TypedDict):
    own: list[Source]
    imported: list[Source]
    isSure: bool


class Hint(TypedDict):
    file: str
    line: int | None


class Located(TypedDict):
    label: str
    selector: list[str]
    box: list[float] | None
    tag: str
    attributes: dict[str, str]
    text: str
    ordinal: list[int]
    """Its index among the elements with its tag, and how many those are."""
    hint: Hint | None


class Usage(TypedDict):
    classes: list[str]
    utilities: list[tuple[str, str]]
    inline: bool
    rem: float


class SiteData(TypedDict):
    file: str
    isPage: bool
    tag: str
    start: int
    end: int
    text: str
    classes: list[str]
    declared: list[tuple[str, str]]
    chains: list[int]
    """For a site that is still empty: the chains of creators whose elements it styles."""
    makes: list[int]
    """The chains whose innermost tag is in its file."""


class Creator(TypedDict):
    file: str
    line: int
    column: int
    is_shifted: bool
    takes_class: bool


class Creation(TypedDict):
    creators: list[Creator]
    chains: list[list[int]]
    has_css_in_js: bool


class Layer(TypedDict):
    """The rules of one place in a script. `&` in its text stands for the elements of its chains."""

    text: str
    ids: list[str]
    texts: list[str]
    chains: list[int]


class Link(TypedDict):
    """A value of a theme, and where a library's rules may hold it."""

    name: str
    value: str
    block: str
    properties: str
    selectors: str
